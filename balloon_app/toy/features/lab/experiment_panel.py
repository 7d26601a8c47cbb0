"""The lab during an experiment: one sentence, the readings over the theory, and its control."""

from collections.abc import Iterator

import numpy as np

from balloon_app.toy.features.lab.plot import Plot
from balloon_app.toy.features.lab.readings import Readings, TurnControl
from balloon_app.toy.panels.actions import ExportReadings, PanelAction
from balloon_app.ui import theme, widgets
from balloon_app.ui.canvas import Canvas, Rect
from balloon_app.ui.inputs import Intent

HEIGHT, LEAST_HEIGHT = 468.0, 300.0  # points
_REST = 152.0  # points that all but the sentence and the plot take
_DOTS = 180  # the newest readings that are shown
_FEW = 40  # So few are drawn larger.


def draw(ui: Canvas, readings: Readings, column: widgets.Column, height: float) -> Iterator[PanelAction]:
    """The plot gives up what the panel's `height` lacks."""
    row = column.row(ui.measure(readings.sentence, 17, wrap=column.row(0).w)[1] + 10, 2)
    ui.text(readings.sentence, (row.x, row.center[1]), size=17, wrap=row.w)
    _plot(ui, readings, column.row(height - _REST - row.h, 4))
    _legend(ui, readings, column.row(22, 6))
    row = column.row(30, 8)
    setting, press = widgets.slider(ui, readings.control, row._replace(w=row.w - 74), readings.setting, 52)
    ui.text(readings.shown_setting, (row.right, row.center[1]), size=16, align=1)
    if press.held and (readings.automatic or setting != readings.setting):
        yield TurnControl(setting)
    automatic, again, export = widgets.split(column.row(32), 3, 5)
    if widgets.button(ui, "By itself", automatic, readings.automatic):
        yield TurnControl(readings.setting if readings.automatic else None)
    if widgets.button(ui, "Start again", again):
        yield Intent("reset")
    if widgets.button(ui, "Export CSV", export):
        yield ExportReadings(readings)


def _plot(ui: Canvas, readings: Readings, box: Rect) -> None:
    theory = readings.theory
    low, high = theory.min(axis=0), theory.max(axis=0)
    low[1] = min(low[1], 0)
    if readings.points_to:
        low = np.minimum(low, readings.points_to)
    margin = (high - low) * (0.04, 0.05) + 1e-6
    plot = Plot(ui, box, low - margin, high + margin * (1, 2), readings.axes)
    ui.line(plot.place(theory[::3]), theme.MUTED, 2)
    if readings.points_to:
        for dash in plot.place(np.linspace(readings.points_to, theory[0], 12)).reshape(-1, 2, 2):
            ui.line(dash, theme.MUTED, 2)
    taken = readings.taken[-_DOTS:]
    colours = [theme.mixed(theme.packed(colour), theme.INK, 0.1) for colour in readings.colours]
    places = plot.place(np.array(taken).reshape(-1, 4)[:, 2:]).tolist()
    for age, (reading, place) in enumerate(zip(taken, places, strict=True), 1 - len(taken)):
        newest = age > -len(colours)
        if newest:
            ui.disc(place, 7.5, theme.WHITE)
        ui.disc(place, 5.5 if newest else 3 if len(taken) > _FEW else 4.2, colours[reading[1]])


def _legend(ui: Canvas, readings: Readings, row: Rect) -> None:
    x, y = row.x, row.center[1]
    ui.rect(Rect(x, y - 1, 16, 2), theme.MUTED)
    x += 34 + ui.text("Theory", (x + 21, y), theme.MUTED, 15)
    for colour in readings.colours:
        ui.disc((x + 4, y), 4, theme.packed(colour))
        x += 11
    ui.text("Measured", (x + 2, y), theme.MUTED, 15)
    if readings.taken:
        latest = readings.taken[-len(readings.colours) :]
        figures, unit = " and ".join(f"{one[3]:.2f}" for one in latest), readings.axes[1].split("(")[1][:-1]
        ui.text(f"{figures} {unit}", (row.right, y), size=16, align=1)
