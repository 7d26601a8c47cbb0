"""The pictures of scenes, help, materials and templates. scripts/make_assets/ draws them."""

from functools import cache
from pathlib import Path

from PIL import Image, ImageDraw

from balloon_app.base.resources import ASSETS

SIZES = {
    "scenes": (320, 192),
    "help": (320, 192),
    "materials": (160, 160),
    "cards": (240, 240),
}  # px, by their folder
ASPECT = SIZES["scenes"][0] / SIZES["scenes"][1]


def path_of(folder: str, name: str) -> Path:
    return ASSETS / folder / f"{name}.webp"


@cache
def picture(folder: str, name: str) -> Image.Image | None:
    return rounded(Image.open(path)) if (path := path_of(folder, name)).exists() else None


def rounded(image: Image.Image) -> Image.Image:
    mask = Image.new("L", (2 * image.width, 2 * image.height))
    ImageDraw.Draw(mask).rounded_rectangle((0, 0, *mask.size), 0.23 * image.height, 255)
    image = image.convert("RGBA")
    image.putalpha(mask.reduce(2))
    return image
