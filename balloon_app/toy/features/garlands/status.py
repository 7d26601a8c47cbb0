"""What the Garland tool's panel is told."""

from typing import NamedTuple

from balloon_app.toy.features.garlands.choices import Designing
from balloon_app.toy.features.garlands.design import Design, Piece
from balloon_app.toy.features.garlands.lengths import INCH
from balloon_app.toy.features.garlands.palettes import Swatch, swatch_of
from balloon_app.toy.features.garlands.rules.builder import Builder
from balloon_app.toy.features.garlands.rules.plans import plan_of
from balloon_app.toy.features.garlands.rules.weights import grams_of
from balloon_app.toy.features.garlands.shopping import Line, shopping_list
from balloon_app.toy.rules.room import Room


class DesignStatus(NamedTuple):
    design: Design
    chosen: Designing
    bare: bool  # whether the scene has a wall for it
    piece: Piece | None
    length: float  # m, of its line
    grams: float  # of its weight
    balloon: tuple[Swatch, int] | None  # the one that is being changed, and its inches if it is latex
    lines: tuple[Line, ...]  # to buy, while that tab is open


class _Listed(NamedTuple):
    """The list as it was last made."""

    of: object = None
    lines: tuple[Line, ...] = ()


def status_of(room: Room) -> DesignStatus:
    design, chosen, clicked = Builder.of(room).design, room.options[Designing], Builder.of(room).clicked
    piece, balloon, listed = chosen.piece_in(design), None, room.parts[_Listed]
    if clicked:
        inches = round(clicked.form.width / INCH) if clicked.form.pear else 0
        balloon = swatch_of(clicked.colour, clicked.look), inches
    if chosen.tab == "Buy" and listed.of != (room.balloons.revision, design):
        room.parts.put(listed := _Listed((room.balloons.revision, design), shopping_list(room)))
    length = plan_of(piece).line.length if piece else 0.0
    grams = grams_of(piece) if piece and piece.kind == "bouquet" else 0.0
    return DesignStatus(design, chosen, room.has_bare_wall, piece, length, grams, balloon, listed.lines)
