"""What the toy makes of text and files, at its own sizes. It is slow, so its makers are imported late."""

import io
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from PIL import Image, ImageFilter, ImageOps

from balloon_app.base.errors import UserError
from balloon_app.making.pictures.fitting import Fit
from balloon_app.making.text.design import Design
from balloon_app.mesh.geometry import Floats, MeshArrays
from balloon_app.toy.features.cards.card import KEPT_BACKDROP, LONGEST, MUSIC, Card
from balloon_app.toy.features.cards.rules.banner import LETTER_HEIGHT, Letter
from balloon_app.toy.features.cards.rules.prints import Source

if TYPE_CHECKING:
    from balloon_app.audio.clips import Recording

PICTURE_SIZE = 0.7  # m along its longest side, as cut
PICTURE_VERTICES = 2000
DRAWING_VERTICES = 1500
KEPT_PHOTO = 1600  # px a side, for a stamp
KEPT_SOURCE = 3072
PROOF_SIDE = 480


class Spelling(NamedTuple):
    letters: tuple[Letter, ...]
    designs: dict[str, Design]  # by key
    lacking: dict[str, str]  # characters, and what to tell of each


def spelling_of(text: str, font: str) -> Spelling:
    from balloon_app.making.letters import designs
    from balloon_app.making.text.shaping import named

    found, lacking = designs(text, font)
    return Spelling(
        tuple(Letter(design.text, design.key, level) for design, level in found),
        {design.key: design for design, _ in found},
        {one: f"{named(one)} is left out: no font here can draw it" for one in lacking},
    )


def cut_letter(design: Design) -> tuple[MeshArrays | None, float]:
    from balloon_app.making.letters import cut

    mesh, advance = cut(design, LETTER_HEIGHT)
    return mesh, advance


def cut_drawing(stroke: Floats, mirror: float | None) -> MeshArrays:
    from balloon_app.making.drawing import drawn_outline
    from balloon_app.making.sewing import sew_outline

    return sew_outline(drawn_outline(stroke, mirror, DRAWING_VERTICES), DRAWING_VERTICES)


@contextmanager
def _naming(path: Path) -> Iterator[None]:
    try:
        yield
    except UserError as error:
        raise UserError(f"cannot use {path}: {error}") from None


def _opened(path: Path, side: int) -> tuple[Image.Image, list[str]]:
    from balloon_app.making.formats.references import read_file
    from balloon_app.making.pictures.opening import open_picture

    with _naming(path):
        image, notes = open_picture(read_file(path), path.suffix.lower(), min(2 * side, 4096))
    image.thumbnail((side, side))
    return image, [f"{path.name}: {note}" for note in notes]


def read_photo(path: Path) -> Image.Image:
    return _opened(path, KEPT_PHOTO)[0]


def _encoded(image: Image.Image) -> bytes:
    """A JPEG, unless it is clear anywhere or has so few colours that it is a drawing."""
    file = io.BytesIO()
    if image.mode == "RGBA" and (image.getchannel("A").getextrema() != (255, 255) or image.getcolors(1000)):
        image.save(file, "PNG", compress_level=3)
    else:
        image.convert("RGB").save(file, "JPEG", quality=93, subsampling=0)
    return file.getvalue()


def read_backdrop(path: Path) -> bytes:
    image, _ = _opened(path, KEPT_BACKDROP)
    image = image.crop(image.getbbox())
    return _encoded(Image.alpha_composite(Image.new("RGBA", image.size, "white"), image).convert("RGB"))


def read_tune(path: Path) -> bytes:
    """The file or, if that is smaller, as much of it as a card can play."""
    from balloon_app.audio.clips import beginning_of

    return beginning_of(path, LONGEST)


def music_of(card: Card) -> "str | Recording":
    """For `Soundtrack.set_scene`."""
    from balloon_app.audio.clips import Recording

    return Recording(card.tune, "the card's music") if card.music == "own" else MUSIC[card.music]


@dataclass(frozen=True, eq=False)
class Proof:
    """A small copy of a picture that shows how it was cut."""

    picture: Image.Image  # RGBA. What was cut away is veiled.
    window: Image.Image | None  # the mask of a blank, if it went on one


class Cutting(NamedTuple):
    source: Source
    mesh: MeshArrays
    proof: Proof
    notes: tuple[str, ...] = ()  # for the user


def cut_picture(path: Path, fit: Fit) -> Cutting:
    image, notes = _opened(path, KEPT_SOURCE)
    with _naming(path):
        return _cut(image, Source(_encoded(image), fit))._replace(notes=tuple(notes))


def cut_again(source: Source) -> Cutting:
    from balloon_app.making.pictures.opening import open_picture

    return _cut(open_picture(source.picture, ".png")[0], source)


def _cut(image: Image.Image, source: Source) -> Cutting:
    from balloon_app.making.pictures.printing import print_picture, window

    mesh, cut = print_picture(image, PICTURE_VERTICES, PICTURE_SIZE, source.fit)
    small = ImageOps.contain(image, (PROOF_SIDE, PROOF_SIDE))
    small = Image.alpha_composite(Image.new("RGBA", small.size, "white"), small)
    if cut is None:
        return Cutting(source, mesh, Proof(small, window(source.fit.blank, PROOF_SIDE)))
    kept = Image.fromarray(cut).convert("L").resize(small.size, Image.Resampling.BILINEAR)
    return Cutting(source, mesh, Proof(veiled(small, kept), None))


def veiled(picture: Image.Image, kept: Image.Image) -> Image.Image:
    """Dimmed outside a mask, with a bright line round that."""
    shown = Image.blend(picture, Image.new("RGBA", picture.size, (61, 48, 80)), 0.6)
    shown.paste((255, 194, 71, 255), mask=kept.filter(ImageFilter.BoxBlur(2)).point(lambda level: 6 * level))
    shown.paste(picture, mask=kept)
    return shown
