"""What the player can do to the banner."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from itertools import takewhile
from typing import NamedTuple

import numpy as np

from balloon_app.base.vectors import as_vector
from balloon_app.mesh.geometry import MeshArrays
from balloon_app.mesh.skin import Skin
from balloon_app.scene.balloon import LiveBalloon
from balloon_app.scene.colours import METALS, Colour
from balloon_app.scene.definition import Pose
from balloon_app.scene.events import EventKind
from balloon_app.scene.form import FILLED, Form
from balloon_app.toy.features.cards.rules.banner import LETTER_HEIGHT, Banner, Piece, Words
from balloon_app.toy.features.cards.rules.layout import MIDDLE
from balloon_app.toy.features.cards.rules.setting import (
    adopt_ornaments,
    clear_stage,
    inflate_foil,
    set_out,
)
from balloon_app.toy.rules.command import Edit
from balloon_app.toy.rules.room import Room
from balloon_app.toy.rules.scene import SceneRules


class Glyph(NamedTuple):
    form: Form | None  # None for a space. Its origin is the left end of the baseline.
    advance: float  # m

    @staticmethod
    def of(mesh: MeshArrays | None, advance: float) -> "Glyph":
        return Glyph(mesh and Form(4, Skin(*mesh)), advance)

    def piece(self, character: str) -> Piece:
        filled = self.form.skin.filled if self.form else None
        heights = np.zeros(1) if filled is None else filled[:, 1]
        overhang = max(-float(heights.min()), 0.0), max(float(heights.max()) - LETTER_HEIGHT, 0.0)
        return Piece((), (self.advance, LETTER_HEIGHT), character, overhang=overhang)


def shared_start(first: tuple[str, ...], second: tuple[str, ...]) -> int:
    return sum(1 for _ in takewhile(lambda pair: pair[0] == pair[1], zip(first, second, strict=False)))


@dataclass(frozen=True)
class Spell(Edit):
    """Letters that the banner begins with already stay. It ends early where a glyph is lacking."""

    characters: tuple[str, ...]
    glyphs: Mapping[str, Glyph]

    @property
    def gesture(self) -> object:
        return Spell

    def apply(self, rules: SceneRules) -> None:
        room, old = rules.room, rules.room.parts[Banner]
        same = shared_start(old.characters, self.characters)
        for piece in old.letters[same:]:
            for balloon in room.balloons.found(piece.identities):
                room.balloons.remove(balloon)
        added = list(takewhile(self.glyphs.__contains__, self.characters[same:]))
        if added and not old.letters:
            clear_stage(room)
            adopt_ornaments(room)
        new = (self.glyphs[one].piece(one) for one in added)
        set_out(room, replace(room.parts[Banner], letters=(*old.letters[:same], *new)))
        letters = list(room.parts[Banner].letters)
        for index, piece in enumerate(letters[same:], same):
            if (form := self.glyphs[piece.character].form) and room.balloons.has_room():
                colour = room.parts[Banner].colour_of(index)
                balloon = inflate_foil(room, form, np.array([*piece.slot, MIDDLE[2]]), colour)
                letters[index] = replace(
                    piece, identities=(balloon.identity,), rest=_rest(balloon.held_at, piece)
                )
        room.parts.put(replace(room.parts[Banner], letters=tuple(letters)))


def _rest(pose: Pose | None, piece: Piece) -> tuple[float, float]:
    assert pose
    return pose.position[0] - piece.slot[0], pose.position[1] - piece.slot[1]


@dataclass(frozen=True)
class ColourWords(Edit):
    colours: tuple[Colour, ...]

    @property
    def gesture(self) -> object:
        return ColourWords

    def apply(self, rules: SceneRules) -> None:
        room = rules.room
        room.parts.put(replace(room.parts[Banner], colours=self.colours))
        for index, piece in enumerate(room.parts[Banner].letters):
            for balloon in room.balloons.found(piece.identities):
                balloon.colour = room.parts[Banner].colour_of(index)
        for balloon in filter(_rimmed, room.balloons):
            balloon.colour = self.colours[0]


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
                place = as_vector(np.array([*np.add(piece.slot, piece.rest), MIDDLE[2]]))
                balloon.held_at = None if self.free else Pose(place)
                if self.free:
                    toss = room.random.normal((0, 0.8, 0.3), 0.3)
                    balloon.physics.apply_impulse(toss * balloon.physics.inertia)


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
        room.options.put(Words())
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
    """A flat, printed skin joins the banner, or takes the place of the balloon that had `instead_of`."""

    skin: Skin
    instead_of: Skin | None = None

    def apply(self, rules: SceneRules) -> None:
        room = rules.room
        for balloon in [
            one for one in room.balloons if self.instead_of and one.form.model is self.instead_of
        ]:
            room.balloons.remove(balloon)
        if not room.balloons.has_room():
            return
        clear_stage(room)
        if not room.parts[Banner].letters:
            adopt_ornaments(room)
        balloon = _add_ornament(room, Form(4, self.skin), METALS["silver"])
        if _rimmed(balloon):
            balloon.change(colour=room.parts[Banner].colours[0], painted=False)


def _add_ornament(room: Room, form: Form, colour: Colour) -> LiveBalloon:
    low, high = form.skin.vertices.min(axis=0), form.skin.vertices.max(axis=0)
    piece = Piece((), as_vector(FILLED * (high - low))[:2])
    set_out(room, replace(room.parts[Banner], ornaments=(*room.parts[Banner].ornaments, piece)))
    *others, piece = room.parts[Banner].ornaments
    middle = np.array([*np.add(piece.slot, np.divide(piece.size, 2)), MIDDLE[2]])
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
                balloon = inflate_foil(room, form, middle + (0, 0, MIDDLE[2]), self.colour)
                balloon.held_at = Pose(as_vector(balloon.center))
