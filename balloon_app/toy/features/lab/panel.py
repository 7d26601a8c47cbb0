"""The lab: the material in plain terms, what the gas is doing, and where the time goes."""

import math
from collections import deque
from collections.abc import Iterator
from dataclasses import replace
from functools import lru_cache

import numpy as np

from balloon_app.mesh.geometry import Floats, face_vectors
from balloon_app.mesh.skin import Skin
from balloon_app.physics.laws.rubber import DENSITY, Rubber
from balloon_app.physics.material import Material
from balloon_app.scene.frame import BALLOON_RADIUS, USUAL_STRETCH
from balloon_app.scene.needs import Need
from balloon_app.scene.tuning import PRESETS, Tuning
from balloon_app.shell.panels.actions import CopyText
from balloon_app.toy.features.lab import experiment_panel as experiment
from balloon_app.toy.features.lab.plot import Plot
from balloon_app.toy.features.lab.readings import Readings
from balloon_app.toy.features.lab.theory import FREEZING, RubberBall
from balloon_app.toy.panels.actions import PanelAction, SetOverlay
from balloon_app.toy.panels.status import PanelStatus
from balloon_app.toy.rules.command import SetKind, SetTuning
from balloon_app.toy.rules.status import BalloonStatus
from balloon_app.toy.scenes import SCENES
from balloon_app.ui import theme, widgets
from balloon_app.ui.canvas import Canvas, Rect
from balloon_app.ui.inputs import Intent

_SLIDERS = {"softness": "Stiffness", "bounce": "Bounce", "weight": "Weight", "temperature": "Temperature"}
_TRAIL = 300  # points of the plot
_HEIGHT = 628.0  # points. With less room, it has pages.
_LEAST_HEIGHT = 330.0
_PAGES = {"Measure": 430.0, "Presets": 270.0, "View": 240.0}  # and their heights
_TIMINGS = (("physics", theme.ACCENT), ("upload", theme.SUN), ("draw", theme.TEAL), ("panel", theme.MUTED))


def _figure(value: float) -> str:
    return f"{value:,.0f}" if abs(value) >= 100 else f"{value:.1f}" if abs(value) >= 10 else f"{value:.2f}"


@lru_cache(maxsize=1)
def _area(skin: Skin) -> float:
    return float(np.linalg.norm(face_vectors(skin.vertices, skin.faces), axis=1).sum())


def in_units(balloon: BalloonStatus, slider: str) -> str:
    """What a slider has set, where this material has such a thing."""
    material = balloon.material
    match slider, material:
        case "temperature", _:
            return f"{material.temperature - FREEZING:.0f} °C"
        case "bounce", _:
            return f"{material.bounce:.0%}"
        case "softness", Rubber():
            return f"{material.shear_modulus / 1e6:.2f} MPa"
        case "softness", Material():
            return f"{material.stiffness:.1f} N/m"
        case "weight", Rubber():
            return f"{1000 * DENSITY * material.thickness * _area(balloon.skin):.1f} g"
        case "weight", Material():
            return f"{1000 * material.mass:.1f} g"
    return ""


def _theory(balloon: BalloonStatus) -> Floats | None:
    """Centimetres across and Pa, for a ball of real rubber."""
    if balloon.kind != "latex" or balloon.form.model or not isinstance(balloon.material, Rubber):
        return None
    ball, stretches = RubberBall(balloon.material, BALLOON_RADIUS / USUAL_STRETCH), np.geomspace(1, 5.6, 60)
    return np.stack([200 * ball.radius * stretches, ball.overpressure(stretches)], axis=1)


class Lab:
    WIDTH = 320.0

    def __init__(self) -> None:
        self._trail: deque[tuple[float, float]] = deque(maxlen=_TRAIL)  # cm across, Pa
        self._subject: object = None
        self._page = "Measure"
        self._sums = np.zeros(6)  # seconds of each of _TIMINGS and in all, and frames
        self._means = np.zeros(5)
        self._time = 0.0

    def draw(self, ui: Canvas, status: PanelStatus, room: Rect) -> Iterator[PanelAction]:
        readings = status.toy.of_scene if isinstance(status.toy.of_scene, Readings) else None
        slide = 24 * (1 - ui.ease("lab shown", 1, start=0))
        fitted = min(max(room.h, experiment.LEAST_HEIGHT), experiment.HEIGHT)
        paged = room.h < _HEIGHT
        height = (
            fitted if readings else min(max(room.h, _LEAST_HEIGHT), _PAGES[self._page] if paged else _HEIGHT)
        )
        with ui.panel(
            "lab panel", room._replace(x=room.x - slide, h=min(room.h, height)), 20, height
        ) as page:
            column = widgets.Column(page.inset(16))
            if readings:
                widgets.heading(ui, SCENES[status.toy.scene].title, column.row(16))
                yield from experiment.draw(ui, readings, column, height)
                return
            if paged:
                self._page = widgets.choice(ui, "lab", column.row(28, 8), [*_PAGES], self._page) or self._page
            else:
                widgets.heading(ui, "Material", column.row(20, 6))
            if not paged or self._page == "Presets":
                yield from self._presets(ui, status, column)
            if not paged or self._page != "View":
                yield from self._sliders(ui, status, column)
            if not paged or self._page == "Measure":
                self._gas(ui, status, column, page.bottom - column.y - 38 if paged else 150)
            if not paged or self._page == "View":
                widgets.heading(ui, "View", column.row(24, 4))
                yield from self._view(ui, status, column)
                self._timings(ui, status, column)

    def _presets(self, ui: Canvas, status: PanelStatus, column: widgets.Column) -> Iterator[PanelAction]:
        balloon, refusals = status.toy.balloon, status.toy.refusals
        tuning = balloon.tuning if balloon else Tuning()
        chosen = next(
            (name for name, preset in PRESETS.items() if preset == replace(tuning, memory=preset.memory)), ""
        )
        names = list(PRESETS)
        for start in range(0, len(names), 3):
            row = column.row(28, 5)
            if name := widgets.choice(
                ui, "preset", row, names[start : start + 3], chosen, refusals.get(Need.TUNING, "")
            ):
                yield SetTuning(replace(PRESETS[name], memory=tuning.memory))
        latex, copy = widgets.split(column.row(28, 8), 2, 5)
        real = balloon is not None and balloon.kind == "latex"
        if widgets.button(ui, "Real latex", latex, real, refusal=refusals.get(Need.MATERIAL, "")):
            yield SetKind("wobbly" if real else "latex")
        if (
            widgets.button(ui, "Copy as Python", copy, name="copy", refusal=refusals.get(Need.BALLOON, ""))
            and balloon
        ):
            yield CopyText(repr(balloon.material))

    def _sliders(self, ui: Canvas, status: PanelStatus, column: widgets.Column) -> Iterator[PanelAction]:
        balloon, refusal = status.toy.balloon, status.toy.refusals.get(Need.TUNING, "")
        tuning = balloon.tuning if balloon else Tuning()
        for field, label in _SLIDERS.items():
            row, now = column.row(25), getattr(tuning, field)
            # Like its reading, it rises to the right.
            shown = round(1 - now, 2) if field == "softness" else now
            value, _ = widgets.slider(ui, label, row._replace(w=row.w - 70), shown, 92, refusal)
            if balloon:
                ui.text(in_units(balloon, field), (row.right, row.center[1]), size=15, align=1)
            if value != shown:
                yield SetTuning(
                    replace(tuning, **{field: round(1 - value, 2) if field == "softness" else value})
                )
        column.row(4)

    def _gas(self, ui: Canvas, status: PanelStatus, column: widgets.Column, plot_height: float) -> None:
        balloon = status.toy.balloon
        widgets.heading(ui, "Gas", row := column.row(24, 2))
        if balloon:
            readout = (
                f"{_figure(balloon.pressure)} Pa above outside    {_figure(1000 * balloon.volume)} litres"
            )
            ui.text(readout, (row.right, row.center[1]), size=16, align=1)
        if (subject := (status.play, balloon and balloon.key)) != self._subject:
            self._subject = subject
            self._trail.clear()
        self._plot(ui, column.row(plot_height, 4), balloon)

    def _plot(self, ui: Canvas, box: Rect, balloon: BalloonStatus | None) -> None:
        """Pressure against the width of a ball of that volume, with a tail that shows the way it came."""
        if balloon:
            point = (100 * math.cbrt(6 / math.pi * max(balloon.volume, 0.0)), balloon.pressure)
            if not self._trail or not np.allclose(point, self._trail[-1], rtol=1e-3):
                self._trail.append(point)
        trail = np.array(self._trail or [(1.0, 1.0)])
        theory = _theory(balloon) if balloon else None
        shown = np.vstack([trail, (10, 0), 1.5 * trail[0]] if theory is None else [trail, theory])
        low, high = shown.min(axis=0), shown.max(axis=0)
        margin = np.maximum(0.06 * (high - low), np.abs(high) * 0.03 + 1e-3)
        label = "Pressure (Pa)" + (", over rubber's curve" if theory is not None else "")
        plot = Plot(ui, box, low - margin, high + margin, ("Width (cm)", label))
        if theory is not None:
            ui.line(plot.place(theory), theme.MUTED, 1.5)
        elif balloon and balloon.kind == "wobbly":
            ui.text(
                "Wobbly is far softer than real latex",
                (plot.area.center[0], plot.area.y + 12),
                theme.MUTED,
                14,
                0.5,
            )
        if self._trail:
            points = plot.place(trail)
            ui.line(points, theme.ACCENT, 2)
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
