"""Keeps the banner in step with what has been typed, as fast as letters can be cut."""

from collections.abc import Callable, Iterator
from concurrent.futures import Future
from dataclasses import replace
from itertools import chain, islice, takewhile

from balloon_app.base.errors import UserError
from balloon_app.base.tick import TICK
from balloon_app.base.worker import Worker
from balloon_app.draw.topology import topology_of
from balloon_app.making.text.design import Design
from balloon_app.mesh.geometry import MeshArrays
from balloon_app.physics.layout import layout_of
from balloon_app.toy.features.cards.patterns import Spelling, cut_letter, spelling_of
from balloon_app.toy.features.cards.rules.banner import Banner, Words
from balloon_app.toy.features.cards.rules.edits import Glyph, Spell, kept_letters
from balloon_app.toy.rules.toy import Toy
from balloon_app.toy.text_entry import without

PACE = 0.05  # s between two letters, so that a pasted text spreads its cost and its sound
MOST_AT_ONCE = 3
STAGE_SECONDS = TICK / 2  # A frame readies a letter by one stage for each of these that it lasts.
_MOST_GLYPHS = 400  # that are kept


class Typesetter:
    def __init__(self, cutter: Callable[[], Worker], font: str, complain: Callable[[object], None]) -> None:
        """`font` is for words that have none of their own."""
        self._cutter, self._font, self._complain = cutter, font, complain
        self._spelling: tuple[tuple[str, str], Future[Spelling]] | None = None  # of a text in a font
        self._glyphs: dict[str, Glyph] = {}  # by key, as are the next
        self._cutting: dict[str, Future[tuple[MeshArrays | None, float]]] = {}
        self._stages: dict[str, Iterator[object]] = {}
        self._last_time = -PACE  # s

    def behind(self, toy: Toy) -> bool:
        words, banner = toy.room.options[Words], toy.room.parts[Banner]
        return (words.text, words.font) != (banner.text, banner.font)

    def next_edit(self, toy: Toy, time: float, seconds: float) -> Spell | None:
        """A frame of many `seconds` gets several letters, so that a slow machine does not fall behind."""
        if not self.behind(toy) or not (spelling := self._spelt(toy)):
            return None
        options, banner = toy.room.options, toy.room.parts[Banner]
        font = options[Words].font
        kept = kept_letters(banner, spelling.letters, font)
        wanted = [letter for index, letter in enumerate(spelling.letters) if index not in kept]
        for letter in wanted[: 2 * MOST_AT_ONCE]:  # More would keep the next keystroke waiting.
            try:
                self._cut(spelling.designs[letter.key])
            except UserError as error:
                self._complain(error)
                options.put(without(options[Words], letter.text))
                return None
        due = [letter.key for letter in wanted[: min(max(int(seconds / PACE), 1), MOST_AT_ONCE)]]
        stages = chain.from_iterable(self._stages.get(one.key, ()) for one in wanted[:MOST_AT_ONCE])
        list(islice(stages, max(round(seconds / STAGE_SECONDS), 1)))
        ready = list(takewhile(self._glyphs.__contains__, due))
        if time - self._last_time < PACE or (wanted and not ready):
            return None
        self._last_time = time
        return Spell(spelling.letters, {key: self._glyphs[key] for key in ready}, font)

    def _spelt(self, toy: Toy) -> Spelling | None:
        """None until the words have been shaped, and have nothing in them that cannot be."""
        options = toy.room.options
        words = options[Words]
        asked = words.text, words.font or self._font
        if self._spelling is None or (self._spelling[0] != asked and self._spelling[1].done()):
            self._spelling = asked, self._cutter().submit(spelling_of, *asked)
        if self._spelling[0] != asked or not self._spelling[1].done():
            return None
        try:
            spelling = self._spelling[1].result()
        except UserError as error:  # such as for a scene whose font is on another computer
            self._complain(error)
            self._spelling, self._font = None, self._font if words.font else ""
            options.put(
                replace(words, font="") if asked[1] else replace(words, text=toy.room.parts[Banner].text)
            )
            return None
        for character, problem in spelling.lacking.items():
            self._complain(problem)
            options.put(without(options[Words], character))
        return None if spelling.lacking else spelling

    def _cut(self, design: Design) -> None:
        key = design.key
        if key not in self._glyphs and key not in self._stages:
            if key not in self._cutting:
                self._cutting[key] = self._cutter().submit(cut_letter, design)
            if self._cutting[key].done():
                self._stages[key] = self._readied(key, *self._cutting.pop(key).result())

    def _readied(self, key: str, mesh: MeshArrays | None, advance: float) -> Iterator[object]:
        """Fill the caches that adding and drawing a letter read, a few ms at a time."""
        glyph = Glyph.of(mesh, advance)
        if form := glyph.form:
            yield form.radius, form.reach
            yield layout_of(form.skin)
            yield layout_of(form.skin).patches
            topology = topology_of(form.skin)
            yield topology.seam, topology.round, topology.rest_reach
            yield topology.rings, topology.rest_edge, topology.lobes
        if len(self._glyphs) == _MOST_GLYPHS:
            del self._glyphs[next(iter(self._glyphs))]
        self._glyphs[key] = glyph
        del self._stages[key]
