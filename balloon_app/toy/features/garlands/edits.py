"""What the Garland tool's panel can do. Light to import: the builder is loaded when one is applied."""

import math
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any, ClassVar

from balloon_app.base.errors import UserError
from balloon_app.mesh.texture import decoded
from balloon_app.toy.features.cards.card import KEPT_BACKDROP
from balloon_app.toy.features.garlands import starters
from balloon_app.toy.features.garlands.choices import Designing, Measure
from balloon_app.toy.features.garlands.design import PHOTO_WIDTHS, Kind, Piece, Wall
from balloon_app.toy.features.garlands.lengths import FOOT, length_shown, length_typed
from balloon_app.toy.rules.command import Edit
from balloon_app.toy.rules.scene import SceneRules

if TYPE_CHECKING:
    from balloon_app.toy.features.garlands.rules.builder import Builder
    from balloon_app.toy.rules.room import Room

PHOTO_HEIGHT, PHOTO_FLOOR = 2.9, 0.1  # m, and the share of it that is floor, until the player says
_RESHAPING = {"sizes", "seed"}  # After a change to these, its balloons are other balloons.


def builder_of(room: "Room") -> "Builder":
    from balloon_app.toy.features.garlands.rules.builder import Builder

    return Builder.of(room)


def choose(room: "Room", **changes: Any) -> None:
    room.options.put(replace(room.options[Designing], **changes))


def tell_refusal(room: "Room", error: UserError) -> None:
    room.tell(str(error)[:1].upper() + str(error)[1:])


class DesignEdit(Edit):
    """One that makes no sense is refused in a line, and changes nothing."""

    def apply(self, rules: SceneRules) -> None:
        builder = builder_of(rules.room)
        try:
            self.edit(builder, rules.room.options[Designing].piece_in(builder.design))
        except UserError as error:
            tell_refusal(rules.room, error)

    def edit(self, builder: "Builder", piece: Piece | None) -> None:
        """`piece` is the one that was last touched."""
        raise NotImplementedError


@dataclass(frozen=True)
class AddPiece(DesignEdit):
    """Round the words if it is the first, and otherwise beside the others."""

    kind: Kind

    def edit(self, builder: "Builder", piece: Piece | None) -> None:
        like = piece or builder.room.options[Designing].like
        new = starters.starter(self.kind, like)
        if piece:
            new = starters.beside(new, builder.stage.span)
        elif (words := builder.stage.words) is not None:
            new = starters.round_words(self.kind, like, *words)
        choose(builder.room, number=builder.put(new).number, key=None)


@dataclass(frozen=True)
class ChangePiece(DesignEdit):
    changes: dict[str, Any]
    afresh: bool = False  # whether balloons that were recoloured one by one follow the palette again

    @property
    def gesture(self) -> object:
        return None if self.changes.keys() & _RESHAPING else (ChangePiece, self.afresh, *self.changes)

    def edit(self, builder: "Builder", piece: Piece | None) -> None:
        if piece is None:
            return choose(builder.room, like=replace(builder.room.options[Designing].like, **self.changes))
        kept = () if self.changes.keys() & _RESHAPING else builder.as_it_is(piece).changes
        if self.afresh:
            kept = tuple(replace(one, swatch=None) for one in kept if one.inches or one.removed)
        builder.put(replace(piece, **self.changes, changes=kept), recolouring=self.afresh)


class RemovePiece(DesignEdit):
    def edit(self, builder: "Builder", piece: Piece | None) -> None:
        if piece:
            choose(builder.room, like=piece)
            builder.remove(piece.number)


@dataclass(frozen=True)
class ChangeBalloon(DesignEdit):
    """The one that was clicked: its `swatch` or its `inches`."""

    changes: dict[str, Any]

    @property
    def gesture(self) -> object:
        return ChangeBalloon if "swatch" in self.changes else None

    def edit(self, builder: "Builder", piece: Piece | None) -> None:
        if place := (balloon := builder.clicked) and builder.place_of(balloon):
            piece, key = place
            builder.put(builder.as_it_is(piece).changed(key, **self.changes))
            builder.select(piece.number, key)


class RemoveBalloon(DesignEdit):
    """The one that was clicked, with no bang."""

    def edit(self, builder: "Builder", piece: Piece | None) -> None:
        room = builder.room
        if balloon := builder.clicked:
            room.balloons.remove(balloon)
            room.selected = None
        else:
            room.tell("Click the balloon to take away")


@dataclass(frozen=True)
class ChangeDesign(DesignEdit):
    changes: dict[str, Any]

    @property
    def gesture(self) -> object:
        return ChangeDesign if "hours" in self.changes else None

    def edit(self, builder: "Builder", piece: Piece | None) -> None:
        builder.change(replace(builder.design, **self.changes))


@dataclass(frozen=True)
class HangPhoto(DesignEdit):
    photo: bytes

    def edit(self, builder: "Builder", piece: Piece | None) -> None:
        if not builder.room.has_bare_wall:
            raise UserError("this scene has no bare wall to decorate")
        width, height = decoded(self.photo, "JPEG", KEPT_BACKDROP, "the wall's photo").size
        across = min(max(PHOTO_HEIGHT * width / height, PHOTO_WIDTHS[0]), PHOTO_WIDTHS[1])
        builder.change(replace(builder.design, wall=Wall(self.photo, width / height, across, PHOTO_FLOOR)))
        builder.stage.clear()
        choose(builder.room, tab="Wall", mark=None, typing="", key=None)


@dataclass(frozen=True)
class SetLength(DesignEdit):
    measure: Measure
    text: str
    _FITTINGS: ClassVar[int] = 3  # A line's length is nearly, but not quite, in proportion to its handles.

    def edit(self, builder: "Builder", piece: Piece | None) -> None:
        design = builder.design
        if not (length := length_typed(self.text, 1.0 if design.metric else FOOT)):
            raise UserError("a length must be more than nothing")
        if self.measure == "mark":
            return self._scale_photo(builder, length)
        if piece is None:
            return None
        new = builder.as_it_is(piece)
        if self.measure == "length":
            for _ in range(self._FITTINGS):
                new = starters.scaled(new, *[length / builder.length_of(new)] * 2)
        elif self.measure == "width":
            new = starters.scaled(new, across=length / max(piece.width, 1e-3))
        else:
            new = starters.scaled(new, upward=length / max(piece.height, 1e-3))
        builder.put(new)
        return None

    def _scale_photo(self, builder: "Builder", length: float) -> None:
        design, mark = builder.design, builder.room.options[Designing].mark
        if design.wall and mark:
            width = design.wall.width * length / math.dist(*mark)
            if not PHOTO_WIDTHS[0] <= width <= PHOTO_WIDTHS[1]:
                least, most = (length_shown(limit, design.metric) for limit in PHOTO_WIDTHS)
                raise UserError(f"the whole photo must come to between {least} and {most} across")
            builder.change(replace(design, wall=replace(design.wall, width=width)))
            choose(builder.room, mark=None)
