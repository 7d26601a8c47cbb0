"""The cave's controls are pale on dark glass, where the toy's are ink on paper."""

import math
from collections.abc import Sequence

import numpy as np

from balloon_app.ui import theme, widgets
from balloon_app.ui.canvas import Canvas, Rect
from balloon_app.ui.inputs import Point

NIGHT = (0.03, 0.027, 0.07)  # as in shaders/cave/veil.frag
GLASS = theme.packed((0.07, 0.07, 0.15), 0.78)
DEEP = theme.packed((0.06, 0.05, 0.13), 0.92)
PALE = theme.PAPER
DIM = theme.packed((0.74, 0.73, 0.84))
FAINT = theme.packed((1.0, 1.0, 1.0), 0.14)
GOLD = theme.SUN
GAS = theme.packed((0.36, 1.0, 0.75))
FIREFLY = theme.packed((0.88, 1.0, 0.45))
ALARM = theme.packed((1.0, 0.38, 0.32))

_ARROWS = {"Right": 0, "Up": 1, "Left": 2, "Down": 3}  # quarter turns anticlockwise
_ARROW = np.array([-5, 5, 1 + 4j, 5, 1 - 4j])
_OVAL = np.array(
    [complex(0.5 * math.cos(turn), 0.2 * math.sin(turn)) for turn in np.arange(16) * math.pi / 8]
)


def clock(seconds: float) -> str:
    minutes, tenths = divmod(int(10 * seconds + 1e-6), 600)
    return f"{minutes}:{tenths // 10:02}.{tenths % 10}"


def count(number: int, noun: str) -> str:
    return f"{number or 'no'} {noun}{'s' * (number != 1)}"


def headline(ui: Canvas, text: str, at: Point, size: float, colour: int = PALE, align: float = 0.5) -> float:
    """Large text with a shadow, so that it reads over anything. Returns its width."""
    shadow = theme.faded(theme.SHADOW, 0.55 * (colour >> 24) / 255)
    ui.text(text, (at[0], at[1] + 1 + size / 28), shadow, size, align, display=True)
    return ui.text(text, at, colour, size, align, display=True)


def keys_width(ui: Canvas, keys: Sequence[str]) -> float:
    return sum(widgets.key_width(ui, " " if key in _ARROWS else key) + 4 for key in keys if key)


def keycaps(ui: Canvas, keys: Sequence[str], at: Point) -> None:
    x, y = at
    for key in filter(None, keys):
        width = widgets.keycap(ui, " " if key in _ARROWS else key, (x, y), on_dark=True)
        if key in _ARROWS:
            arrow = _ARROW * (-1j) ** _ARROWS[key] + complex(x + width / 2, y - 1)
            points = np.stack([arrow.real, arrow.imag], axis=1)
            ui.line(points[:2], theme.INK, 2)
            ui.line(points[2:], theme.INK, 2)
        x += width + 4


def balloon(ui: Canvas, center: Point, radius: float, colour: int) -> None:
    x, y = center
    ui.polygon(np.array([(0, 0.8), (0.24, 1.3), (-0.24, 1.3)]) * radius + center, colour)
    ui.disc(center, radius, colour)
    ui.disc(
        (x - 0.36 * radius, y - 0.38 * radius),
        0.22 * radius,
        theme.faded(theme.WHITE, 0.7 * (colour >> 24) / 255),
    )


def firefly(ui: Canvas, center: Point, radius: float, colour: int, wings: int) -> None:
    x, y = center
    for side in (-1, 1):
        wing = (_OVAL + 0.5) * np.exp(1j * (np.pi / 2 - side * 1.15)) - 0.42j
        ui.polygon(radius * np.stack([wing.real, wing.imag], axis=1) + center, wings)
        ui.line(radius * np.array([(0.06 * side, -0.7), (0.3 * side, -1.05)]) + center, colour, 0.09 * radius)
    ui.disc((x, y - 0.55 * radius), 0.23 * radius, colour)
    ui.polygon(radius * np.stack([-1.6 * _OVAL.imag, 1.25 * _OVAL.real + 0.3], axis=1) + center, colour)


def loading_sign(ui: Canvas, center: Point, radius: float, colour: int) -> None:
    """A balloon that bobs in a ring of fairy lights."""
    x, y = center
    balloon(ui, (x, y - 0.1 * radius + 0.08 * radius * math.sin(4 * ui.time)), 0.46 * radius, colour)
    for light in range(9):
        angle = 4.5 * ui.time - 0.42 * light
        glow = theme.faded(GOLD, (1 - light / 9) * (colour >> 24) / 255)
        ui.disc(
            (x + radius * math.cos(angle), y + radius * math.sin(angle)),
            radius * (0.12 - 0.008 * light),
            glow,
        )


def pill(ui: Canvas, box: Rect, colour: int = GLASS) -> None:
    ui.rect(box, colour, box.h / 2)
