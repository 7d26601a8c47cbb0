"""The sheet over the room that a shape is drawn on, and its mirror and colour."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from balloon_app.scene.colours import COLOURS, Colour
from balloon_app.toy.panels.actions import InflateDrawing, PanelAction
from balloon_app.toy.panels.colour_picker import colour_picker
from balloon_app.toy.panels.status import PanelStatus
from balloon_app.toy.panels.tool_options import ToolOptions, above
from balloon_app.toy.rules.command import SetOption
from balloon_app.ui import theme, widgets
from balloon_app.ui.canvas import Canvas, Rect
from balloon_app.ui.inputs import Point

_SHORTEST = 24.0  # points across: anything smaller was a click
_MOST_POINTS = 5000


@dataclass(frozen=True)
class Sketch:
    mirrored: bool = False
    colour: Colour = COLOURS["red"]
    stroke: tuple[Point, ...] = ()


def _draw(ui: Canvas, status: PanelStatus, box: Rect) -> Iterator[PanelAction]:
    chosen = sketch = status.toy.options[Sketch]
    mirrored, colour, stroke = sketch.mirrored, sketch.colour, sketch.stroke
    if widgets.button(ui, "Mirror", box._replace(w=90), mirrored, tip="Draw one half, beside the line"):
        chosen = replace(chosen, mirrored=not mirrored)
    if picked := colour_picker(ui, Rect(box.x + 102, box.y, box.w - 102, box.h), colour):
        chosen = replace(chosen, colour=picked)
    with ui.panel("drawing sheet", above(ui, box), None) as sheet:
        press = ui.press("sheet", sheet)
        if press.held or press.ended:
            stroke = tuple(ui.trail[:_MOST_POINTS])
        if press.ended and len(stroke) > 2 and np.ptp(stroke, axis=0).max() > _SHORTEST:
            shares = tuple((x / ui.window.w, y / ui.window.h) for x, y in stroke)
            yield InflateDrawing(shares, mirrored, colour)
        elif not press.held and not status.studio.cutting:
            stroke = ()
        yield SetOption(replace(chosen, stroke=stroke))
        for y in np.arange(sheet.y, sheet.bottom - 10, 20) if mirrored else ():
            ui.rect(Rect(ui.window.w / 2 - 1.5, y, 3, 11), theme.faded(theme.WHITE, 0.85), 1.5)
        if len(stroke) > 1:
            _show(ui, np.array(stroke), colour)
            if mirrored:
                _show(ui, np.array(stroke) * (-1, 1) + (ui.window.w, 0), colour)


def _show(ui: Canvas, stroke: np.ndarray, colour: Colour) -> None:
    for tint, width in ((theme.WHITE, 9), (theme.packed(colour), 5)):
        ui.line(stroke, tint, width)
        for end in stroke[[0, -1]]:
            ui.disc(tuple(end), math.ceil(width / 2), tint)


OPTIONS = ToolOptions("draw", 400, 46, _draw)
