"""The lab: the material in plain terms, what the gas is doing, and where the time goes."""

from collections import deque
from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from balloon_app.shell.panels.actions import CopyText
from balloon_app.toy.panels.actions import PanelAction, SetOverlay
from balloon_app.toy.panels.status import PanelStatus
from balloon_app.toy.rules.balloons.tuning import PRESETS, Tuning
from balloon_app.toy.rules.command import SetTuning
from balloon_app.toy.rules.status import BalloonStatus
from balloon_app.ui import theme, widgets
from balloon_app.ui.canvas import Canvas, Rect
from balloon_app.ui.inputs import Intent

_SLIDERS = {"softness": "Softness", "bounce": "Bounce", "weight": "Weight", "temperature": "Gas temperature"}
_TRAIL = 300  # points of the P–V plot
_HEIGHT = 608.0
_TIMINGS = (("physics", theme.ACCENT), ("upload", theme.SUN), ("draw", theme.TEAL), ("panel", theme.MUTED))


def _figure(value: float) -> str:
    return f"{value:,.0f}" if abs(value) >= 100 else f"{value:.1f}" if abs(value) >= 10 else f"{value:.2f}"


class Lab:
    WIDTH = 320.0

    def __init__(self) -> None:
        self._trail: deque[tuple[float, float]] = deque(maxlen=_TRAIL)  # litres, Pa
        self._subject: object = None
        self._sums = np.zeros(6)  # seconds of each of _TIMINGS and in all, and frames
        self._means = np.zeros(5)
        self._time = 0.0

    def draw(self, ui: Canvas, status: PanelStatus, room: Rect) -> Iterator[PanelAction]:
        balloon = status.toy.balloon
        slide = 24 * (1 - ui.ease("lab shown", 1, start=0))
        with ui.panel(
            "lab panel", room._replace(x=room.x - slide, h=min(room.h, _HEIGHT)), 20, _HEIGHT
        ) as page:
            column = widgets.Column(page.inset(16))
            widgets.heading(ui, "Material", column.row(20, 6))
            yield from self._material(ui, status, column, balloon)
            widgets.heading(ui, "Gas", row := column.row(24, 4))
            if balloon:
                readout = (
                    f"{_figure(balloon.pressure)} Pa above outside    {_figure(1000 * balloon.volume)} litres"
                )
                ui.text(readout, (row.right, row.center[1]), size=16, align=1)
            if (subject := (status.play, balloon and balloon.key)) != self._subject:
                self._subject = subject
                self._trail.clear()
            self._plot(ui, column.row(124, 10), balloon)
            widgets.heading(ui, "View", column.row(24, 4))
            yield from self._view(ui, status, column)
            self._timings(ui, status, column)

    def _material(
        self, ui: Canvas, status: PanelStatus, column: widgets.Column, balloon: BalloonStatus | None
    ) -> Iterator[PanelAction]:
        before = tuning = balloon.tuning if balloon else Tuning()
        chosen = next(
            (name for name, preset in PRESETS.items() if preset == replace(tuning, memory=preset.memory)), ""
        )
        names = list(PRESETS)
        for start in range(0, len(names), 3):
            if name := widgets.choice(ui, "preset", column.row(28, 5), names[start : start + 3], chosen):
                tuning = replace(PRESETS[name], memory=tuning.memory)
        for field, label in _SLIDERS.items():
            value, _ = widgets.slider(ui, label, column.row(27), getattr(tuning, field), 112)
            tuning = replace(tuning, **{field: value})
        if tuning != before:
            yield SetTuning(tuning)
        column.row(4)
        if widgets.button(ui, "Copy Material(...) as Python", column.row(28, 10), name="copy") and balloon:
            yield CopyText(repr(balloon.material))

    def _plot(self, ui: Canvas, box: Rect, balloon: BalloonStatus | None) -> None:
        """Pressure against volume, with a tail that shows the way it came."""
        if balloon:
            point = (1000 * balloon.volume, balloon.pressure)
            if not self._trail or not np.allclose(point, self._trail[-1], rtol=1e-3):
                self._trail.append(point)
        area = Rect(box.x + 42, box.y, box.w - 42, box.h - 18)
        ui.rect(area, theme.WELL, 8)
        for share in (0.25, 0.5, 0.75):
            ui.rect(Rect(area.x + share * area.w, area.y, 1, area.h), theme.PAPER)
            ui.rect(Rect(area.x, area.y + share * area.h, area.w, 1), theme.PAPER)
        ui.text("P, Pa", (area.x - 6, area.center[1]), theme.MUTED, 14, 1)
        ui.text("V, litres", (area.center[0], box.bottom - 8), theme.MUTED, 14, 0.5)
        if not self._trail:
            return
        trail = np.array(self._trail)
        middle = (trail.min(axis=0) + trail.max(axis=0)) / 2
        half = np.maximum(0.58 * np.ptp(trail, axis=0), np.abs(middle) * (0.02, 0.05) + 1e-3)
        for side in (0, 1):
            volume, pressure = middle + (2 * side - 1) * half
            ui.text(_figure(volume), (area.x + side * area.w, box.bottom - 8), theme.MUTED, 14, side)
            ui.text(
                _figure(pressure), (area.x - 6, area.y + 7 if side else area.bottom - 7), theme.MUTED, 14, 1
            )
        points = area.center + (trail - middle) / half * (area.w / 2, -area.h / 2)
        ui.line(points, theme.mixed(theme.WELL, theme.ACCENT, 0.4), 1.5)
        ui.line(points[-40:], theme.ACCENT, 2)
        ui.disc(tuple(points[-1]), 4, theme.INK)

    def _view(self, ui: Canvas, status: PanelStatus, column: widgets.Column) -> Iterator[PanelAction]:
        overlay = status.overlay
        springs, pressure = widgets.split(column.row(28, 5), 2, 5)
        if widgets.button(ui, "Springs by strain", springs, overlay.springs):
            yield SetOverlay(replace(overlay, springs=not overlay.springs))
        if widgets.button(ui, "Pressure arrows", pressure, overlay.pressure):
            yield SetOverlay(replace(overlay, pressure=not overlay.pressure))
        buttons = (
            ("slow", "Slow motion", status.slow),
            ("pause", "Pause", status.paused),
            ("step", "Single step", False),
        )
        for (action, label, on), cell in zip(buttons, widgets.split(column.row(28, 10), 3, 5), strict=True):
            if widgets.button(ui, label, cell, on):
                yield Intent(action)

    def _timings(self, ui: Canvas, status: PanelStatus, column: widgets.Column) -> None:
        self._sums += (*status.timings, min(ui.time - self._time, 0.5), 1)
        self._time = ui.time
        if self._sums[4] >= 0.5:  # Figures that change on every frame cannot be read.
            self._means, self._sums = 1000 * self._sums[:5] / self._sums[5], np.zeros(6)
        total = max(self._means[4], self._means[:4].sum(), 1e-3)
        widgets.heading(ui, "Frame", row := column.row(24, 2))
        ui.text(
            f"{total:.1f} ms    {1000 / total:.0f} a second", (row.right, row.center[1]), size=16, align=1
        )
        bar = column.row(8, 6)
        ui.rect(bar, theme.WELL, 4)
        x = bar.x
        for (name, colour), spent, cell in zip(
            _TIMINGS, self._means, widgets.split(column.row(32), 4), strict=False
        ):
            width = bar.w * spent / total
            ui.rect(bar._replace(x=x, w=width), colour, 4)
            x += width
            ui.disc((cell.x + 4, cell.y + 8), 4, colour)
            ui.text(name, (cell.x + 13, cell.y + 8), theme.MUTED, 15)
            ui.text(f"{spent:.1f} ms", (cell.x + 13, cell.y + 24), size=15)
