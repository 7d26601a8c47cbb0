"""Line icons, drawn at the size that they are shown. They also make the cursors and the window's icon.

An icon is one of the names below, or a path on a 24-unit square. M, L, C and Z are as in SVG; "O x y r" is a
circle; F fills the shape before it; "P x y" is where it points as a cursor, if not with its middle.
"""

import math
import re

import numpy as np
from PIL import Image, ImageDraw, ImageFilter

Outline = list[tuple[float, float]]

_SPEAKER = "M3.5 9.5 L7 9.5 L11.5 5.5 L11.5 18.5 L7 14.5 L3.5 14.5 Z F"
_BALLOON = (
    "M12 2 C15.8 2 18.4 4.8 18.4 8.4 C18.4 12.4 15 15.6 12 15.6 "
    "C9 15.6 5.6 12.4 5.6 8.4 C5.6 4.8 8.2 2 12 2 Z"
)
_TAIL = " M12 16.2 L11.2 17.6 L12.8 17.6 Z F M12 18 C10.2 20 13.8 20.6 12 22.6"
_ICONS = {
    "add_balloon": _BALLOON + _TAIL + " M12 6.2 L12 11.2 M9.5 8.7 L14.5 8.7",
    "let_go": "M20 4 C22.4 6.4 22 10 19.8 12.2 C17.4 14.6 13.4 14.8 11.3 12.7 "
    "C9.2 10.6 9.4 6.6 11.8 4.2 C14 2 17.6 1.6 20 4 Z M11 13 L9 13.6 L10.4 15 Z F "
    "M6.6 17.4 L3 21 M5.2 14.2 L2.5 14.8 M9.8 18.8 L9.2 21.5",
    "balloon": _BALLOON + _TAIL,
    "ball": "O12 12 9 M7 10.6 C7.4 8.8 8.8 7.4 10.6 7",
    "heart": "M12 20.5 C6 16 2.5 13 2.5 8.8 C2.5 3.4 9.6 2 12 7.2 C14.4 2 21.5 3.4 21.5 8.8 "
    "C21.5 13 18 16 12 20.5 Z",
    "star": "M12 2.5 L15 8.8 L21.8 9.7 L16.8 14.5 L18 21.3 L12 18 L6 21.3 L7.2 14.5 L2.2 9.7 L9 8.8 Z",
    "ring": "O12 12 9.4 O12 12 3.8",
    "dog": "M2 8.5 L6 5.5 L8 2.5 L10 10.5 L17.5 10.5 L21.5 6.5 L20.5 13 L21 21 L17.5 21 L16.5 16.5 "
    "L10 16.5 L9 21 L5.5 21 L5.8 11.2 L3 11.2 Z",
    "cave": "M1.8 20 L5.5 9 L9 6.5 L12.5 3.5 L17.5 8 L22.2 20 Z M8.5 20 C8.5 10.5 15.5 10.5 15.5 20 Z F",
    "look": "M10 5 C10.8 10.5 12.5 12.2 18 13 C12.5 13.8 10.8 15.5 10 21 C9.2 15.5 7.5 13.8 2 13 "
    "C7.5 12.2 9.2 10.5 10 5 Z F M18.5 3 L18.5 8 M16 5.5 L21 5.5",
    "menu": "M4.5 6.5 L19.5 6.5 M4.5 12 L19.5 12 M4.5 17.5 L19.5 17.5",
    "close": "M6.5 6.5 L17.5 17.5 M17.5 6.5 L6.5 17.5",
    "plus": "M12 5.5 L12 18.5 M5.5 12 L18.5 12",
    "minus": "M5.5 12 L18.5 12",
    "tick": "M5 12.5 L10 17.5 L19 7",
    "alert": "O12 12 9.5 M12 7 L12 12.6 O12 16.6 0.3 F",
    "help": "O12 12 9.5 M9 9.4 C9.4 5.8 15 6.2 15 9.6 C15 11.8 12 11.6 12 13.6 O12 17 0.3 F",
    "lab": "M8.5 3 L15.5 3 M10 3 L10 9.5 L4.6 18.6 C4 19.8 4.6 21 6 21 L18 21 C19.4 21 20 19.8 19.4 18.6 "
    "L14 9.5 L14 3 M7 15 L17 15",
    "screenshot": "M4.5 7 L7.5 7 L9.2 4.5 L14.8 4.5 L16.5 7 L19.5 7 C21 7 21.5 7.8 21.5 9 L21.5 17.5 "
    "C21.5 18.7 21 19.5 19.5 19.5 L4.5 19.5 C3 19.5 2.5 18.7 2.5 17.5 L2.5 9 C2.5 7.8 3 7 4.5 7 Z O12 13 3.2",
    "record": "O12 12 9.5 O12 12 3.6 F",
    "stop": "M7.5 7.5 L16.5 7.5 L16.5 16.5 L7.5 16.5 Z F",
    "sound": _SPEAKER + " M15.5 9 C17 10.6 17 13.4 15.5 15 M18.5 6 C22 9.2 22 14.8 18.5 18",
    "mute": _SPEAKER + " M16 9.5 L21 14.5 M21 9.5 L16 14.5",
    "reset": "M4.5 8.8 C8 1.5 20 3 20 12 C20 21 8 22.5 4.6 15.6 M4 4 L4 9.2 L9.2 9.2",
    "save": "M12 3.5 L12 15 M7.5 10.8 L12 15.3 L16.5 10.8 M4 16 L4 20 L20 20 L20 16",
    "open": "M3 5.5 L9 5.5 L11.2 8.2 L21 8.2 L21 19 L3 19 Z",
    "export": "M12 2.8 L20.2 7.2 L20.2 16.8 L12 21.2 L3.8 16.8 L3.8 7.2 Z M3.8 7.2 L12 11.8 L20.2 7.2 "
    "M12 11.8 L12 21.2",
    "printer": "M3.5 20.5 L3.5 4 L20.5 4 L20.5 20.5 Z M9.5 4 L9.5 7.5 L12 10.5 L14.5 7.5 L14.5 4 Z F "
    "M8 17 L16 17 M8 14 L12 14",
    "settings": "M3.5 7.5 L12 7.5 M18 7.5 L20.5 7.5 O15 7.5 2.8 "
    "M3.5 16.5 L6 16.5 M12 16.5 L20.5 16.5 O9 16.5 2.8",
    "fullscreen": "M4 9 L4 4 L9 4 M15 4 L20 4 L20 9 M20 15 L20 20 L15 20 M9 20 L4 20 L4 15",
    "quit": "M12 3 L12 11.5 M7 6 C1 11 4.6 20.8 12 20.8 C19.4 20.8 23 11 17 6",
    "up": "M12 19 L12 5 M6.5 10.5 L12 5 L17.5 10.5",
}
_STROKE = 1.9  # units
_SUPERSAMPLE = 4
_INK, _PAPER, _RED = (61, 48, 80), (255, 250, 242), (238, 54, 72)


def _shapes(path: str) -> list[tuple[Outline, bool]]:
    """Each shape's outline, and whether it is filled."""
    shapes: list[tuple[Outline, bool]] = []
    for verb, rest in re.findall(r"([MLCZOF])([^A-Z]*)", path):
        numbers = [float(word) for word in rest.split()]
        points = list(zip(numbers[::2], numbers[1::2], strict=False))
        if verb == "M":
            shapes.append((points, False))
        elif verb == "O":
            x, y, radius = numbers
            turns = np.linspace(0, math.tau, 41)
            shapes.append(([(x + radius * math.cos(a), y + radius * math.sin(a)) for a in turns], False))
        elif verb == "F":
            shapes[-1] = (shapes[-1][0], True)
        else:
            outline = shapes[-1][0]
            if verb == "C":
                t = np.linspace(0, 1, 13)[1:, None]
                weights = np.hstack([(1 - t) ** 3, 3 * t * (1 - t) ** 2, 3 * t**2 * (1 - t), t**3])
                points = [(x, y) for x, y in (weights @ [outline[-1], *points]).tolist()]
            outline += [outline[0]] if verb == "Z" else points
    return shapes


def _mask(
    path: str, size: int, stroke: float = _STROKE, border: float = 0.0, solid: bool = False
) -> Image.Image:
    """Coverage at `size` pixels, with `border` units of room all round. `solid` fills each closed shape."""
    image = Image.new("L", (size * _SUPERSAMPLE,) * 2)
    pen = ImageDraw.Draw(image)
    scale = image.width / (24 + 2 * border)
    width = max(round(stroke * scale), 1)
    cap = (width - 1) / 2
    for outline, filled in _shapes(path):
        points = [((x + border) * scale, (y + border) * scale) for x, y in outline]
        if filled or (solid and math.dist(points[0], points[-1]) < 1):
            pen.polygon(points, 255)
        pen.line(points, 255, width)
        for x, y in points:  # Round caps and joins.
            pen.ellipse((x - cap, y - cap, x + cap, y + cap), 255)
    return image.reduce(_SUPERSAMPLE)


def _tinted(mask: Image.Image, colour: tuple[int, int, int]) -> Image.Image:
    image = Image.new("RGBA", mask.size, colour)
    image.putalpha(mask)
    return image


def icon(name: str, size: int) -> Image.Image:
    """White on clear, to be tinted."""
    return _tinted(_mask(_ICONS.get(name, name), size), (255, 255, 255))


def cursor(name: str, size: int) -> tuple[Image.Image, tuple[int, int]]:
    """Dark lines with a light edge, which show on anything; and the pixel that points."""
    path, border = _ICONS.get(name, name), 2
    hotspot = re.search(r"P(\S+) (\S+)", path)
    image = _tinted(_mask(path, size, 3.8, border, solid=True), _PAPER)
    image.alpha_composite(_tinted(_mask(path, size, 1.5, border), _INK))
    at = map(float, hotspot.groups()) if hotspot else (12, 12)
    x, y = (round((value + border) * size / (24 + 2 * border)) for value in at)
    return image, (x, y)


def window_icon(size: int = 64) -> Image.Image:
    """A red balloon with a glint."""
    image = _tinted(_mask(_BALLOON + " M12 16 L11 18.4 L13 18.4 Z", size, 2.4, solid=True), _RED)
    glint = _mask("M8.2 8 C8.3 6.4 9.3 5.2 10.8 4.8", size, 1.6).filter(ImageFilter.GaussianBlur(size / 200))
    image.alpha_composite(_tinted(glint, (255, 225, 225)))
    return image
