"""The shape controls: a hexagon of six regions round a little portrait of the balloon, and the air gauge."""

import math
from collections.abc import Sequence

import numpy as np
from PIL import Image

from balloon_app.shell.input.keys import REGION_ACTIONS, Keymap
from balloon_app.toy.rules.command import Action, SetRegion, SimpleAction
from balloon_app.ui import theme, widgets
from balloon_app.ui.canvas import (
    SHADOW_BLUR,
    SHADOW_COLOUR,
    SHADOW_DROP,
    Canvas,
    Rect,
    coverage,
    shadow_at,
)
from balloon_app.ui.inputs import Point
from balloon_app.ui.portrait import Heights, glint, outline

WIDTH, HEIGHT = 172.0, 156.0  # points, as are the next four
_SPRITE = 200.0
_ROUNDING = 24.0
_KEY_DISTANCE = 62.0
_KEY_RADIUS = 14.0
_TRAVEL = 36.0  # of a drag from flat to full


def _paint(name: str, pixels: int) -> Image.Image:
    """The rounded hexagon or its shadow."""
    axis = ((np.arange(pixels) + 0.5) / pixels - 0.5) * _SPRITE
    angle = np.arctan2(axis[:, None], axis) % (math.pi / 3) - math.pi / 6  # from the nearest side's normal
    radius = np.hypot(axis[:, None], axis)
    apothem = HEIGHT / 2 - _ROUNDING
    across = radius * np.cos(angle) - apothem
    along = np.maximum(np.abs(radius * np.sin(angle)) - apothem / math.sqrt(3), 0)
    distance = np.sign(across) * np.hypot(across, along) - _ROUNDING
    return (
        shadow_at(distance, SHADOW_BLUR) if name == "shadow" else coverage(0.5 - distance * pixels / _SPRITE)
    )


class Hexagon:
    """A click steps a region through flat, bump and spike; Shift or the right button toggles its spike.

    A drag, outwards or inwards, sets the height in between.
    """

    def __init__(self) -> None:
        self._start: Point = (0, 0)
        self._before: Heights = (0, 0)
        self._wants_spike = False
        self._dragged = False

    def draw(
        self, ui: Canvas, box: Rect, regions: Sequence[Heights], colour: int, keymap: Keymap, refusal: str
    ) -> list[Action]:
        actions: list[Action] = []
        x, y = center = box.center
        with ui.panel("hexagon", box, None):
            ui.picture("shadow", (x, y + SHADOW_DROP), _SPRITE, SHADOW_COLOUR, _paint)
            ui.picture("hexagon", center, _SPRITE, theme.PAPER, _paint)
            shown = [
                (ui.ease(f"bump {index}", bump), ui.ease(f"spike {index}", spike))
                for index, (bump, spike) in enumerate(regions)
            ]
            if refusal:  # It takes the pointer from all that follows.
                veil = ui.press("hexagon", box)
            plain = ui.press("plain", Rect.around(center, 36, 36))
            for ghost, strength in (((0.0, 1.0), 0.16), ((1.0, 0.0), 0.36)):  # what each key would raise
                ui.polygon(outline(center, [ghost] * 6)[::2], theme.mixed(theme.PAPER, colour, strength))
            if not (refusal or any(map(any, regions))):
                self._label(ui, box)
            ui.polygon(outline(center, shown), theme.mixed(colour, theme.WHITE, 0.2 * plain.glow))
            ui.line(glint(center), theme.faded(theme.WHITE, 0.55), 2.5)
            ui.text(keymap.label("plain"), center, theme.WHITE, 19, 0.5, display=True)
            if plain.clicked:
                actions.append(SimpleAction.PLAIN)
            if plain.hovered:
                widgets.tooltip(ui, box, "Plain shape", keymap.label("plain"))
            for index, heights in enumerate(regions):
                actions += self._region(ui, box, index, heights, keymap.label(REGION_ACTIONS[index]))
            if refusal:
                ui.picture("hexagon", center, _SPRITE, theme.faded(theme.PAPER, widgets.VEIL), _paint)
                if veil.hovered:
                    widgets.tooltip(ui, box, refusal)
        return actions

    def _label(self, ui: Canvas, box: Rect) -> None:
        label = Rect(box.x - 2, box.y - 30, 120, 24)
        ui.card(label, 12)
        ui.text("Bumps and spikes", label.center, theme.MUTED, 15, 0.5)

    def _region(self, ui: Canvas, box: Rect, index: int, heights: Heights, key: str) -> list[Action]:
        x, y = box.center
        dx, dy = math.cos(index * math.pi / 3), -math.sin(index * math.pi / 3)
        press = ui.press(REGION_ACTIONS[index], Rect.around((x + 54 * dx, y + 56 * dy), 52, 46))
        bump, spike = heights
        fill = theme.INK if spike > 0 else theme.TEAL if bump > 0 else theme.WELL
        at = (x + _KEY_DISTANCE * dx, y + _KEY_DISTANCE * dy)
        ui.disc(at, _KEY_RADIUS + 2 * press.glow, fill)
        ui.text(key, at, theme.INK if fill == theme.WELL else theme.WHITE, 17 if len(key) < 3 else 10, 0.5)
        if press.hovered and not press.held:
            widgets.tooltip(ui, box, "Click for a bump, again for a spike. Drag for less.", key)

        if press.began:
            self._start, self._before, self._dragged = ui.pointer, heights, False
            self._wants_spike = ui.shift or ui.right_button
        if not press.held:
            return []
        self._dragged |= math.dist(ui.pointer, self._start) > 5
        if self._dragged:
            pulled = (ui.pointer[0] - self._start[0]) * dx + (ui.pointer[1] - self._start[1]) * dy
            height = min(max(max(self._before) + pulled / _TRAVEL, 0.0), 1.0)
            wanted = (0.0, height) if self._wants_spike or self._before[1] > 0 else (height, 0.0)
        elif press.clicked:
            wanted = (0.0, 0.0) if spike > 0 else (0.0, 1.0) if bump > 0 or self._wants_spike else (1.0, 0.0)
        else:
            return []
        return [SetRegion(index, *wanted)] if wanted != tuple(heights) else []


def gauge(
    ui: Canvas,
    box: Rect,
    level: float,
    warning: float,
    colour: int,
    keymap: Keymap,
    refusals: tuple[str, str],
) -> float:
    """How full the balloon is, 0..1, between two buttons to hold. Returns -1, 0 or 1 for the one held."""
    with ui.panel("gauge", box):
        side = box.w - 8
        more, less = (
            widgets.icon_button(
                ui, name, Rect(box.x + 4, y, side, side), icon, tip, keymap.label(name), refusal=refusal
            ).held
            for name, y, icon, tip, refusal in (
                ("inflate", box.y + 4, "plus", "Hold to inflate", refusals[0]),
                ("deflate", box.bottom - 4 - side, "minus", "Hold to deflate", refusals[1]),
            )
        )
        track = Rect.around(box.center, 12, box.h - 2 * box.w)
        ui.rect(track, theme.WELL, 6)
        height = 12 + (track.h - 12) * min(max(ui.ease("level", level), 0), 1)
        alarm = min(1.0, 3 * warning) * (0.5 + 0.5 * math.sin(14 * ui.time)) if warning else 0.0
        filled = Rect(track.x, track.bottom - height, track.w, height).inset(-2 * alarm)
        ui.rect(filled, theme.mixed(colour, theme.SUN, alarm), 8)
    return float(more) - float(less)
