"""The list as a CSV and the plan as a PDF.

Each call reads the room at once, and returns what writes the file. That may be run later, on any thread.
"""

from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING

from balloon_app.base.errors import UserError
from balloon_app.toy.features.cards.rules.banner import Banner
from balloon_app.toy.features.garlands import shopping
from balloon_app.toy.features.garlands.sheet.elevation import elevation
from balloon_app.toy.rules.room import Room
from balloon_app.toy.rules.toy import Toy

if TYPE_CHECKING:
    from balloon_app.toy.draw.renderer import Renderer

Write = Callable[[Path], object]
PICTURE_PIXELS = 1800  # across, which prints at 250 dpi


def require_something_to_buy(room: Room) -> None:
    pieces = shopping.design_of(room).pieces
    if not (
        any(one.members or one.due for one in pieces) or room.balloons.found(room.parts[Banner].identities)
    ):
        raise UserError("there is nothing to buy: the scene has no garland, other piece or foil words")


def csv_writer(room: Room) -> Write:
    require_something_to_buy(room)
    table = shopping.as_csv(shopping.shopping_list(room))
    return lambda path: path.write_bytes(table)


def pdf_writer(toy: Toy, renderer: "Renderer", pixels: int = PICTURE_PIXELS) -> Write:
    room = toy.room
    require_something_to_buy(room)
    design, lines, words = shopping.design_of(room), shopping.shopping_list(room), room.parts[Banner].title
    balloons = [shopping.balloons_of(room, piece) for piece in design.pieces]
    view = elevation(toy, renderer, pixels)

    def write(path: Path) -> None:
        from balloon_app.toy.features.garlands.sheet.document import (
            as_pdf,
        )  # Late, as ReportLab is slow to load.

        path.write_bytes(as_pdf(design, balloons, lines, view, words))

    return write
