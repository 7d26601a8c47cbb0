"""Keeps the banner in step with what has been typed, as fast as letters can be cut."""

from collections.abc import Callable, Iterator
from concurrent.futures import Future
from itertools import chain, islice, takewhile
from pathlib import Path

from balloon_app.base.errors import UserError
from balloon_app.base.text import characters
from balloon_app.base.tick import TICK
from balloon_app.base.worker import Worker
from balloon_app.draw.topology import topology_of
from balloon_app.mesh.geometry import MeshArrays
from balloon_app.physics.layout import layout_of
from balloon_app.toy.features.cards.patterns import cut_letter
from balloon_app.toy.features.cards.rules.banner import Banner, Words
from balloon_app.toy.features.cards.rules.edits import Glyph, Spell, shared_start
from balloon_app.toy.rules.toy import Toy

PACE = 0.05  # s between two letters, so that a pasted text spreads its cost and its sound
MOST_AT_ONCE = 3
STAGE_SECONDS = TICK / 2  # A frame readies a letter by one stage for each of these that it lasts.


class Typesetter:
    def __init__(
        self, cutter: Callable[[], Worker], font: Path | None, complain: Callable[[object], None]
    ) -> None:
        self._cutter, self._font, self._complain = cutter, font, complain
        self._glyphs: dict[str, Glyph] = {}
        self._cutting: dict[str, Future[tuple[MeshArrays | None, float]]] = {}
        self._stages: dict[str, Iterator[object]] = {}
        self._last_time = -PACE  # s

    def behind(self, toy: Toy) -> bool:
        return tuple(characters(toy.room.options[Words].text)) != toy.room.parts[Banner].characters

    def next_edit(self, toy: Toy, time: float, seconds: float) -> Spell | None:
        """A frame of many `seconds` gets several letters, so that a slow machine does not fall behind."""
        options, shown = toy.room.options, toy.room.parts[Banner].characters
        wanted = tuple(characters(options[Words].text))
        same = shared_start(shown, wanted)
        for character in dict.fromkeys(wanted[same:]):
            try:
                self._cut(character)
            except UserError as error:
                self._complain(error)
                options.put(
                    Words("".join((*wanted[:same], *(one for one in wanted[same:] if one != character))))
                )
                return None
        due = wanted[same : same + min(max(int(seconds / PACE), 1), MOST_AT_ONCE)]
        stages = chain.from_iterable(self._stages.get(one, ()) for one in wanted[same:][:MOST_AT_ONCE])
        list(islice(stages, max(round(seconds / STAGE_SECONDS), 1)))
        ready = len(list(takewhile(self._glyphs.__contains__, due)))
        if time - self._last_time < PACE or not (ready or same < len(shown)):
            return None
        self._last_time = time
        return Spell(wanted[: same + ready], self._glyphs)

    def _cut(self, character: str) -> None:
        if character not in self._glyphs and character not in self._stages:
            if character not in self._cutting:
                self._cutting[character] = self._cutter().submit(cut_letter, character, self._font)
            if self._cutting[character].done():
                self._stages[character] = self._readied(character, *self._cutting.pop(character).result())

    def _readied(self, character: str, mesh: MeshArrays | None, advance: float) -> Iterator[object]:
        """Fill the caches that adding and drawing a letter read, a few ms at a time."""
        glyph = Glyph.of(mesh, advance)
        if form := glyph.form:
            yield form.radius, form.reach
            yield layout_of(form.skin)
            yield layout_of(form.skin).patches
            topology = topology_of(form.skin)
            yield topology.seam, topology.round, topology.rest_reach
            yield topology.rings, topology.rest_edge, topology.lobes
        self._glyphs[character] = glyph
        del self._stages[character]
