"""A card's picture: in the room, on a colour, or on nothing."""

from functools import lru_cache

import numpy as np
from PIL import Image, ImageFilter

from balloon_app.render.camera import Camera
from balloon_app.scene.colours import Colour
from balloon_app.toy.draw.renderer import Renderer
from balloon_app.toy.rules.frame import Frame

_SHADOW_PIXELS = 120  # across the shorter side: it is worked out small
_SHADOW_OFFSET = (2, 3)  # of those pixels
_SHADOW_BLUR = 2.2


def card_picture(
    renderer: Renderer, frame: Frame, camera: Camera, size: tuple[int, int], backdrop: Colour | str
) -> Image.Image:
    """RGBA if the backdrop is clear, and otherwise RGB."""
    if backdrop == "room":
        return renderer.capture(frame, camera, size)
    figures = renderer.cut_out(frame, camera, size)
    if isinstance(backdrop, str):
        return figures
    alpha, picture = figures.getchannel("A"), _paper(backdrop, size).copy()
    small = alpha.reduce(max(min(size) // _SHADOW_PIXELS, 1))
    shadow = small.rotate(0, translate=_SHADOW_OFFSET).filter(ImageFilter.GaussianBlur(_SHADOW_BLUR))
    dark = tuple(round(255 * 0.55 * channel**1.8) for channel in backdrop)
    picture.paste(dark, mask=shadow.point(lambda level: level * 0.5).resize(size, Image.Resampling.BILINEAR))
    picture.paste(figures, mask=alpha)
    return picture


@lru_cache(maxsize=2)
def _paper(colour: Colour, size: tuple[int, int]) -> Image.Image:
    """Lit in the middle, and deeper in tone towards the corners."""
    x, y = np.linspace(-1, 1, size[0], dtype=np.float32), np.linspace(-0.85, 1.15, size[1], dtype=np.float32)
    depth = 0.72 + 0.42 * (x**2 + y[:, None] ** 2)
    grain = np.random.default_rng(0).random(depth.shape, np.float32)  # against banding
    pixels = 255 * np.array(colour, np.float32).clip(0.02, 0.98) ** depth[..., None] + grain[..., None]
    return Image.fromarray(pixels.astype(np.uint8))
