"""The flat skins that the toy inflates, at the toy's sizes. Their makers are imported late."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

from balloon_app.base.errors import UserError
from balloon_app.mesh.geometry import Floats, MeshArrays
from balloon_app.toy.features.cards.rules.banner import LETTER_HEIGHT

if TYPE_CHECKING:
    from PIL import Image

    from balloon_app.making.pictures.printing import Blank

PICTURE_SIZE = 0.66  # m along its longest side, as cut
PICTURE_VERTICES = 2000
DRAWING_VERTICES = 1500
KEPT_PHOTO = 1600  # px a side


def cut_letter(character: str, font: Path | None) -> tuple[MeshArrays | None, float]:
    from balloon_app.making.letters import letter

    mesh, advance = letter(character, LETTER_HEIGHT, font)
    return mesh, advance


def cut_drawing(stroke: Floats, mirror: float | None) -> MeshArrays:
    from balloon_app.making.drawing import drawn_outline
    from balloon_app.making.sewing import sew_outline

    return sew_outline(drawn_outline(stroke, mirror, DRAWING_VERTICES), DRAWING_VERTICES)


@contextmanager
def _picture_file(path: Path) -> Iterator[bytes]:
    from balloon_app.making.formats.references import read_file

    try:
        yield read_file(path)
    except UserError as error:
        raise UserError(f"cannot use {path}: {error}") from None


def cut_picture(path: Path, blank: "Blank" = "outline") -> tuple[MeshArrays, list[str]]:
    """With what the user should be told of it."""
    from balloon_app.making.pictures.printing import printed_skin

    with _picture_file(path) as data:
        printed = printed_skin(data, path.suffix.lower(), PICTURE_VERTICES, PICTURE_SIZE, blank)
    return printed.mesh, [f"{path.name}: {note}" for note in printed.notes]


def read_photo(path: Path) -> "Image.Image":
    from balloon_app.making.pictures.reading import read_picture

    with _picture_file(path) as data:
        if path.suffix.lower() == ".svg":
            from balloon_app.making.pictures.svg import read_svg

            image = read_svg(data)[0]
        else:
            image = read_picture(data, 2 * KEPT_PHOTO)
    image.thumbnail((KEPT_PHOTO, KEPT_PHOTO))
    return image
