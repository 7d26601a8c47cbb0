"""Opens any picture. It is decoded in a second process, so that no file can crash or hang this one."""

from functools import cache

from PIL import Image

from balloon_app.base.worker import Limits, Worker
from balloon_app.making.pictures.reading import KEPT_SIDE, read_picture

LIMITS = Limits(seconds=20, memory=2 * 2**30)


def open_picture(data: bytes, suffix: str, side: int = KEPT_SIDE) -> tuple[Image.Image, list[str]]:
    """RGBA, of at most this many pixels a side, and what the user should be told."""
    return _decoder().call_within(LIMITS, _decode, data, suffix, side)


@cache
def _decoder() -> Worker:
    return Worker("it cannot be drawn", urgent=True)


def _decode(data: bytes, suffix: str, side: int) -> tuple[Image.Image, list[str]]:
    if suffix != ".svg":
        return read_picture(data, side), []
    from balloon_app.making.pictures.svg import read_svg

    return read_svg(data, side)
