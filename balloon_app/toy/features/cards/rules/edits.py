"""What the player can do to the banner."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from difflib import SequenceMatcher
from itertools import takewhile
from operator import eq
from typing import NamedTuple

import numpy as np

from balloon_app.base.vectors import as_vector
from balloon_app.mesh.geometry import MeshArrays
from balloon_app.mesh.skin import Skin
from balloon_app.scene.balloon import LiveBalloon
from balloon_app.scene.colours import Colour
from balloon_app.scene.definition import Pose, Posture
from balloon_app.scene.events import EventKind
from balloon_app.scene.form import Form
from balloon_app.toy.features.cards.card import Card
from balloon_app.toy.features.cards.rules.banner import LETTER_HEIGHT, Banner, Letter, Piece, Words
from balloon_app.toy.features.cards.rules.prints import Prints, Source
from balloon_app.toy.features.cards.rules.setting import (
    adopt_ornaments,
    clear_stage,
    depth_of,
    inflate_foil,
    set_out,
)
from balloon_app.toy.features.cards.templates import Template
from balloon_app.toy.rules.command import Edit
from balloon_app.toy.rules.room import Room
from balloon_app.toy.rules.scene import SceneRules


class Glyph(NamedTuple):
    form: Form | None  # None for a space. Its origin is the middle of the baseline.
    advance: float  # m

    @staticmethod
    def of(mesh: MeshArrays | None, advance: float) -> "Glyph":
        if mesh is None or mesh.filled is None:
            return Glyph(None, advance)
        middle = (advance / 2, 0, 0)
        centred = mesh._replace(vertices=mesh.vertices - middle, filled=mesh.filled - middle)
        return Glyph(Form(4, Skin(*centred)), advance)

    def piece(self, letter: Letter) -> Piece:
        filled = self.form.skin.filled if self.form else None
        heights = np.zeros(1) if filled is None else filled[:, 1]
        overhang = max(-float(heights.min()), 0.0), max(float(heights.max()) - LETTER_HEIGHT, 0.0)
        return Piece((), (self.advance, LETTER_HEIGHT), letter.text, overhang=overhang, key=letter.key)


def _shared_start(first: list[str], second: list[str]) -> int:
    return sum(takewhile(bool, map(eq, first, second)))


def kept_letters(banner: Banner, letters: Sequence[Letter], font: str) -> dict[int, int]:
    """For each of these letters that the banner has already, its place there."""
    if font != banner.font:
        return {}
    keys = {letter.text: letter.key for letter in letters}
    old = [piece.key or keys.get(piece.character, "") for piece in banner.letters]
    new = [letter.key for letter in letters]
    # One edit leaves the two ends as they were, however alike the letters between may be.
    head = _shared_start(old, new)
    tail = _shared_start(old[head:][::-1], new[head:][::-1])
    middle = SequenceMatcher(None, new[head : len(new) - tail], old[head : len(old) - tail], autojunk=False)
    runs = [(0, 0, head), (len(new) - tail, len(old) - tail, tail)]
    # One letter alone is there by chance, and would have to fly through the new ones.
    runs += [(head + at, head + was, count) for at, was, count in middle.get_matching_blocks() if count > 1]
    return {at + step: was + step for at, was, count in runs for step in range(count)}


@dataclass(frozen=True)
class Spell(Edit):
    """Letters that the banner has already stay. New ones wait, from the first whose glyph is not given."""

    letters: tuple[Letter, ...]
    glyphs: Mapping[str, Glyph]  # by key
    font: str = ""

    @property
    def gesture(self) -> object:
        return Spell

    def apply(self, rules: SceneRules) -> None:
        room, old = rules.room, rules.room.parts[Banner]
        kept = kept_letters(old, self.letters, self.font)
        for index in set(range(len(old.letters))) - set(kept.values()):
            for balloon in room.balloons.found(old.letters[index].identities):
                room.balloons.remove(balloon)
        pieces, places = [], []  # with the place that each had
        waiting = False
        for index, letter in enumerate(self.letters):
            waiting |= index not in kept and letter.key not in self.glyphs
            if index in kept or not waiting:
                piece = old.letters[kept[index]] if index in kept else self.glyphs[letter.key].piece(letter)
                pieces.append(replace(piece, level=letter.level))
                places.append(kept.get(index))
        if pieces and not old.letters:
            clear_stage(room)
            adopt_ornaments(room)
        set_out(room, replace(room.parts[Banner], letters=tuple(pieces), font=self.font))
        banner = room.parts[Banner]
        pieces = list(banner.letters)
        for index, (piece, place) in enumerate(zip(banner.letters, places, strict=True)):
            if place is None:
                pieces[index] = _inflated(room, piece, self.glyphs[piece.key], banner.colour_of(index))
            elif old.colours_of(old.line_numbers[place]) != banner.colours_of(banner.line_numbers[index]):
                _recolour(room, index)
        room.parts.put(replace(banner, letters=tuple(pieces)))


def _inflated(room: Room, piece: Piece, glyph: Glyph, colour: Colour) -> Piece:
    if not (glyph.form and room.balloons.has_room()):
        return piece
    origin = np.array([piece.slot[0] + piece.scale * glyph.advance / 2, piece.slot[1], depth_of(room)])
    form = glyph.form if piece.scale == 1 else replace(glyph.form, scale=piece.scale)
    balloon = inflate_foil(room, form, origin, colour)
    assert balloon.held_at
    x, y = np.subtract(balloon.held_at.position[:2], piece.slot) / piece.scale
    return replace(piece, identities=(balloon.identity,), rest=(float(x), float(y)))


def _recolour(room: Room, index: int) -> None:
    for balloon in room.balloons.found(room.parts[Banner].letters[index].identities):
        balloon.colour = room.parts[Banner].colour_of(index)


@dataclass(frozen=True)
class ColourWords(Edit):
    colours: tuple[Colour, ...]
    line: int | None = None  # None is all of them

    @property
    def gesture(self) -> object:
        return ColourWords, self.line

    def apply(self, rules: SceneRules) -> None:
        room, banner = rules.room, rules.room.parts[Banner]
        if self.line is None:
            lines = tuple(replace(style, colours=None) for style in banner.lines)
            room.parts.put(replace(banner, colours=self.colours, lines=lines))
            for balloon in filter(_rimmed, room.balloons):
                balloon.colour = self.colours[0]
        else:
            room.parts.put(
                banner.styled(self.line, replace(banner.style_of(self.line), colours=self.colours))
            )
        for index, line in enumerate(banner.line_numbers):
            if self.line in (None, line):
                _recolour(room, index)


@dataclass(frozen=True)
class SizeLine(Edit):
    line: int
    size: float

    @property
    def gesture(self) -> object:
        return SizeLine, self.line

    def apply(self, rules: SceneRules) -> None:
        banner = rules.room.parts[Banner]
        set_out(rules.room, banner.styled(self.line, replace(banner.style_of(self.line), size=self.size)))


@dataclass(frozen=True)
class StartFrom(Edit):
    """A template's words and look take the place of those there are. Pictures, and the card's size, stay."""

    template: Template

    @property
    def gesture(self) -> object:
        return Spell

    def apply(self, rules: SceneRules) -> None:
        room, template, card = rules.room, self.template, rules.room.options[Card]
        Spell((), {}, template.font).apply(rules)
        ColourWords(template.colours).apply(rules)
        room.parts.put(replace(room.parts[Banner], lines=template.lines))
        room.options.put(Words(template.text, font=template.font))
        own = {name: getattr(card, name) for name in ("shape", "resolution", "seconds", "photo", "tune")}
        Card.put(rules, replace(template.card, **own))


def _rimmed(balloon: LiveBalloon) -> bool:
    """A photo has bare foil round it, which matches the words."""
    texture = balloon.form.skin.texture
    return bool(texture and texture.partial)


@dataclass(frozen=True)
class FreeWords(Edit):
    """Set the letters free, or call them back into their lines."""

    free: bool

    def apply(self, rules: SceneRules) -> None:
        room = rules.room
        for piece in room.parts[Banner].letters:
            for balloon in room.balloons.found(piece.identities):
                place = as_vector(
                    np.array([*piece.slot + piece.scale * np.array(piece.rest), depth_of(room)])
                )
                balloon.held_at = None if self.free else Pose(place)
                if self.free:
                    toss = room.random.normal((0, 0.8, 0.3), 0.3)
                    balloon.physics.apply_impulse(balloon.physics.mass_matrix @ toss)


@dataclass(frozen=True)
class FillWords(Edit):
    """Blow the letters up, or let them down."""

    full: bool

    def apply(self, rules: SceneRules) -> None:
        room = rules.room
        for balloon in room.balloons.found(room.parts[Banner].identities):
            balloon.inflate(9 if self.full else -9)
            room.events.append(balloon.event(EventKind.CRINKLE, 0.5))


class PopWords(Edit):
    def apply(self, rules: SceneRules) -> None:
        room = rules.room
        for balloon in room.balloons.found(room.parts[Banner].identities):
            room.pop(balloon)
        room.options.put(Words(font=room.parts[Banner].font))
        set_out(room, replace(room.parts[Banner], letters=()))


@dataclass(frozen=True)
class FitWords(Edit):
    """Lay the banner out for a picture of this width over height."""

    aspect: float

    def apply(self, rules: SceneRules) -> None:
        if rules.room.parts[Banner].letters:
            adopt_ornaments(rules.room)
        set_out(rules.room, replace(rules.room.parts[Banner], aspect=self.aspect))


@dataclass(frozen=True)
class AddPicture(Edit):
    """A flat, printed skin joins the banner, or takes the place of the balloon that its source names."""

    skin: Skin
    source: Source | None = None

    def apply(self, rules: SceneRules) -> None:
        room, source = rules.room, self.source
        if source and source.identity:
            known = any(one.identity == source.identity for one in room.parts[Prints].sources)
            if not (known and (balloon := room.balloons.find(source.identity))):
                return  # It went while the picture was being cut.
            balloon = self._reprint(room, balloon)
        elif room.balloons.has_room():
            clear_stage(room)
            if not room.parts[Banner].letters:
                adopt_ornaments(room)
            balloon = _add_ornament(room, Form(4, self.skin), room.parts[Banner].colours[0])
        else:
            return
        balloon.painted, room.selected = not _rimmed(balloon), balloon
        if source:
            others = [one for one in room.parts[Prints].sources if one.identity != balloon.identity]
            room.parts.put(Prints((*others, replace(source, identity=balloon.identity))))

    def _reprint(self, room: Room, old: LiveBalloon) -> LiveBalloon:
        """It stays full, where it was and as large as it was."""
        form, banner = Form(4, self.skin, scale=old.form.scale), room.parts[Banner]
        posture = Posture(old.center, old.rotation, points=form.full_shape @ old.rotation.T)
        balloon = room.balloons.remake(old, form=form, posture=posture)
        size = np.ptp(form.full_shape[:, :2], axis=0) / form.scale
        ornaments = list(banner.ornaments)
        for index, piece in enumerate(ornaments):
            if piece.identities == (balloon.identity,):
                x, y = (piece.slot + (piece.size - size) / 2).tolist()
                ornaments[index] = replace(piece, slot=(x, y), size=tuple(size.tolist()))
        set_out(room, replace(banner, ornaments=tuple(ornaments)))
        return balloon


def _add_ornament(room: Room, form: Form, colour: Colour) -> LiveBalloon:
    full = form.full_shape + form.skin.vertices.mean(axis=0)
    low, high = full.min(axis=0), full.max(axis=0)
    piece = Piece((), as_vector(high - low)[:2])
    set_out(room, replace(room.parts[Banner], ornaments=(*room.parts[Banner].ornaments, piece)))
    *others, piece = room.parts[Banner].ornaments
    middle = np.array([*np.add(piece.slot, np.divide(piece.size, 2)), depth_of(room)])
    balloon = inflate_foil(room, form, middle - (low + high) / 2, colour)
    piece = replace(piece, identities=(balloon.identity,))
    room.parts.put(replace(room.parts[Banner], ornaments=(*others, piece)))
    return balloon


@dataclass(frozen=True)
class AddDrawing(Edit):
    """A flat skin inflates where it lies in x-y, and stays. One that would hide the words joins them."""

    skin: Skin
    colour: Colour

    def apply(self, rules: SceneRules) -> None:
        room = rules.room
        if room.balloons.has_room():
            clear_stage(room)
            middle = self.skin.vertices.mean(axis=0) * (1, 1, 0)  # Its seam stays at z = 0 exactly.
            form = Form(4, Skin(self.skin.vertices - middle, self.skin.faces))
            low, high = (middle[:2] + ends(form.full_shape[:, :2], axis=0) for ends in (np.min, np.max))
            letters = [one.center[:2] for one in room.balloons.found(room.parts[Banner].identities)]
            if any(np.all((low < letter) & (letter < high)) for letter in letters):
                _add_ornament(room, form, self.colour)
            else:
                balloon = inflate_foil(room, form, middle + (0, 0, depth_of(room)), self.colour)
                balloon.held_at = Pose(as_vector(balloon.center))
