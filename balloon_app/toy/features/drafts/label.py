"""What a scene file says of itself, so that it can be shown without being opened."""

import base64
import io
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

import msgspec
import numpy as np
from PIL import Image, ImageOps

from balloon_app.base.codec import Table
from balloon_app.base.errors import UserError
from balloon_app.base.text import read_text
from balloon_app.toy.files import SCENE_LIMIT
from balloon_app.toy.rules.clear_view import LEAST_SHARE, FreeArea
from balloon_app.toy.rules.history import take_snapshot
from balloon_app.toy.rules.toy import Toy
from balloon_app.toy.scene_file import FORMAT, prepare_data

THUMBNAIL_SIZE = (240, 144)  # px
WIDEST = 2.6  # times as wide as the free area is high: in more, one balloon would be lost
LONGEST_TITLE = 60  # characters

# Reads the screen at once. The slow rest, which makes an image of that, may be called on any thread.
Photograph = Callable[[], Callable[[], Image.Image] | None]


class Label(NamedTuple):
    scene: str  # its name
    title: str
    thumbnail: Image.Image | None


class _StoredLabel(msgspec.Struct):
    format: str
    scene: str
    title: str = ""
    thumbnail: bytes = b""  # JPEG


def prepare_labelled(toy: Toy, photograph: Photograph) -> Callable[[], Table]:
    """As `prepare_data`, with a title and a thumbnail."""
    data, picture, free = prepare_data(toy), photograph(), toy.room.free_area
    title = next((part.title for part in take_snapshot(toy.rules).parts.values() if part.title), "")

    def finish() -> Table:
        jpeg = io.BytesIO()
        if picture:
            ImageOps.fit(_cropped(picture(), free), THUMBNAIL_SIZE).save(jpeg, "JPEG", quality=82)
        return data() | {
            "title": title[:LONGEST_TITLE],
            "thumbnail": base64.b64encode(jpeg.getvalue()).decode(),
        }

    return finish


def _cropped(image: Image.Image, free: FreeArea | None) -> Image.Image:
    """Round what the controls left in view. Words may fill that from side to side."""
    if free is None or free.bottom - free.top < LEAST_SHARE:
        return image
    left, top, right, bottom = np.multiply(free[:4], 2 * image.size)
    size = min(right - left, WIDEST * (bottom - top)) / THUMBNAIL_SIZE[0] * np.array(THUMBNAIL_SIZE)
    size = np.minimum(np.maximum(size, (0, bottom - top)), image.size)
    corner = np.clip(((left + right, top + bottom) - size) / 2, 0, image.size - size)
    return image.crop((*corner, *(corner + size)))


def read_label(path: Path) -> Label | None:
    """None if it is not a scene."""
    try:
        stored = msgspec.json.decode(read_text(path, SCENE_LIMIT), type=_StoredLabel)
    except (UserError, ValueError, RecursionError):
        return None
    if stored.format != FORMAT:
        return None
    return Label(stored.scene.lower(), stored.title[:LONGEST_TITLE], _thumbnail(stored.thumbnail))


def _thumbnail(jpeg: bytes) -> Image.Image | None:
    try:
        picture = Image.open(io.BytesIO(jpeg), formats=["JPEG"])
        return picture.convert("RGB") if picture.size == THUMBNAIL_SIZE else None
    except (OSError, Image.DecompressionBombError):  # Earlier releases saved none.
        return None
