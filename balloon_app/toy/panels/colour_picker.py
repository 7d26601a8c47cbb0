"""Chooses any colour: swatches, a field of hue and lightness, and a bar for how vivid it is."""

import colorsys
from functools import lru_cache

import numpy as np
from PIL import Image, ImageDraw

from balloon_app.scene.colours import COLOURS, METALS, Colour
from balloon_app.ui import theme, widgets
from balloon_app.ui.canvas import Canvas, Rect

HEIGHT = 46.0  # points; it needs at least 240 of width
SWATCHES: dict[str, Colour] = {
    **COLOURS,
    "brown": (0.52, 0.32, 0.20),
    **METALS,
    "white": (1.0, 1.0, 1.0),
    "black": (0.09, 0.08, 0.11),
}
_LIGHTNESS = (0.94, 0.08)  # at the top and the bottom of the field
_GREY = 0.2  # With less saturation than this, a press on the field would seem to do nothing.
_BAR = 14.0  # points
_GAP = 7.0


def colour_picker(ui: Canvas, box: Rect, colour: Colour | None) -> Colour | None:
    """Returns the colour that is being chosen, if it is another."""
    side, columns = box.h / 2, len(SWATCHES) // 2
    picked = None
    for index, (name, swatch) in enumerate(SWATCHES.items()):
        cell = Rect(box.x + index % columns * side, box.y + index // columns * side, side, side)
        press = ui.press(name, cell)
        radius = side / 2 - 1.5 + 1.2 * press.glow
        ui.disc(cell.center, radius, theme.packed(np.multiply(swatch, 0.85).tolist()))
        ui.disc(cell.center, radius - 1, theme.packed(swatch))
        if swatch == colour:
            ui.icon("tick", cell.center, theme.INK if min(swatch) > 0.55 else theme.WHITE, 0.62 * side)
        if press.clicked:
            picked = swatch
    left = box.x + columns * side + _GAP
    field = Rect(left, box.y, box.right - left - _BAR - _GAP, box.h)
    picked = _free_choice(ui, field, Rect(box.right - _BAR, box.y, _BAR, box.h), colour) or picked
    return None if picked == colour else picked


def _free_choice(ui: Canvas, field: Rect, bar: Rect, colour: Colour | None) -> Colour | None:
    hue, lightness, saturation = colorsys.rgb_to_hls(*colour or (0.5, 0.5, 0.5))
    on_field, on_bar = ui.press("hue", field), ui.press("saturation", bar)
    across, down = np.clip((np.array(ui.pointer) - (field.x, field.y)) / (field.w, field.h), 0, 1).tolist()
    if on_field.held:
        hue, lightness = 0.999 * across, float(np.interp(down, (0, 1), _LIGHTNESS))
        saturation = saturation if saturation >= _GREY else 1.0
    if on_bar.held:
        saturation = max(1 - down, 0.01)  # A perfect grey would forget its hue.
    shown = round(saturation, 1) if saturation >= _GREY else 1.0
    ui.image("hue", _gradient(round(2 * field.w), round(2 * field.h), None, None, shown), field)
    ui.image(
        "saturation",
        _gradient(round(2 * bar.w), round(2 * bar.h), hue, min(max(lightness, 0.2), 0.8), None),
        bar,
    )
    now = colorsys.hls_to_rgb(hue, lightness, saturation)
    if colour:
        depth = float(np.interp(lightness, _LIGHTNESS[::-1], (1, 0)))
        _knob(ui, field, hue, depth, now)
        _knob(ui, bar, 0.5, 1 - saturation, now)
    if on_bar.hovered and not on_bar.held:
        widgets.tooltip(ui, bar, "Vivid or muted")
    return now if on_field.held or on_bar.held else None


def _knob(ui: Canvas, box: Rect, across: float, down: float, colour: Colour) -> None:
    inner = box.inset(3)
    at = inner.x + across * inner.w, inner.y + down * inner.h
    for radius, paint in (
        (7.5, theme.faded(theme.SHADOW, 0.45)),
        (6.5, theme.WHITE),
        (4.3, theme.packed(colour)),
    ):
        ui.disc(at, radius, paint)


@lru_cache(maxsize=8)
def _gradient(
    width: int, height: int, hue: float | None, lightness: float | None, saturation: float | None
) -> Image.Image:
    """What is None varies: hue across, and the others down."""
    hues = np.linspace(0, 1, 37) if hue is None else [hue]
    lightnesses = np.linspace(*_LIGHTNESS, 13) if lightness is None else [lightness] * 13
    saturations = np.linspace(1, 0, 13) if saturation is None else [saturation] * 13
    rows = [
        [colorsys.hls_to_rgb(one, *rest) for one in hues]
        for rest in zip(lightnesses, saturations, strict=True)
    ]
    image = Image.fromarray(np.rint(255 * np.array(rows)).astype(np.uint8))
    image, mask = image.resize((width, height), Image.Resampling.BILINEAR), Image.new("L", (width, height))
    ImageDraw.Draw(mask).rounded_rectangle((0, 0, width - 1, height - 1), 13, 255)
    image.putalpha(mask)
    return image
