"""What can be done to the balloon last touched."""

import math
from collections.abc import Iterator

from balloon_app.toy.features.arranging import rules
from balloon_app.toy.features.arranging.rules import Arranging
from balloon_app.toy.panels.actions import PanelAction
from balloon_app.toy.panels.status import PanelStatus
from balloon_app.toy.panels.tool_options import ToolOptions
from balloon_app.toy.rules.command import SetOption
from balloon_app.ui import widgets
from balloon_app.ui.canvas import Canvas, Rect

_TILT = math.radians(15)
_GROWTH = 1.2
_CLOCKWISE = "M19.5 8.8 C16 1.5 4 3 4 12 C4 21 16 22.5 19.4 15.6 M20 4 L20 9.2 L14.8 9.2"
_SPIN = "M9 15.8 C-1 14 2 7.5 12 7.5 C22 7.5 25 14 14 16 M16.8 12.8 L13.6 16 L16.8 19.2"
_COPY = "M8.5 8.5 L20.5 8.5 L20.5 20.5 L8.5 20.5 Z M15.5 8.5 L15.5 3.5 L3.5 3.5 L3.5 15.5 L8.5 15.5"
_BIN = "M4 6.5 L20 6.5 M9 6.5 L9.5 3.5 L14.5 3.5 L15 6.5 M6 6.5 L7 20.5 L17 20.5 L18 6.5"
_TACK = "M8 3.5 L16 3.5 M9.5 3.5 L9.5 10 L6 14.5 L18 14.5 L14.5 10 L14.5 3.5 M12 14.5 L12 21.5"

# Each button's label, icon, tip and action.
_BUTTONS = (
    ("Left", "reset", "Tilt it to the left", rules.TurnBalloon((0, 0, 1), _TILT)),
    ("Right", _CLOCKWISE, "Tilt it to the right", rules.TurnBalloon((0, 0, 1), -_TILT)),
    ("Spin", _SPIN, "Turn it round", rules.TurnBalloon((0, 1, 0), 2 * _TILT)),
    ("Smaller", "minus", "Or scroll", rules.ResizeBalloon(1 / _GROWTH)),
    ("Larger", "plus", "Or scroll", rules.ResizeBalloon(_GROWTH)),
    ("Copy", _COPY, "Put a copy beside it", rules.CopyBalloon()),
    ("Delete", _BIN, "Take it away, with no bang", rules.DeleteBalloon()),
    ("Hold", _TACK, "Hold it in place, or let it go", rules.ToggleHold()),
)


def _draw(ui: Canvas, status: PanelStatus, box: Rect) -> Iterator[PanelAction]:
    balloon, together = status.toy.balloon, status.toy.options[Arranging].together
    *cells, last = widgets.split(box, len(_BUTTONS) + 1, 2)
    for (label, icon, tip, action), cell in zip(_BUTTONS, cells, strict=True):
        on = label == "Hold" and balloon is not None and balloon.held_at is not None
        refusal = status.toy.refusals.get(action.need, "")
        if widgets.icon_button(
            ui, f"arrange {label}", cell, icon, tip, on=on, label=label, refusal=refusal
        ).clicked:
            yield action
    tip = "Drag all the letters as one"
    if widgets.icon_button(ui, "arrange together", last, '"abc"', tip, on=together, label="As one").clicked:
        yield SetOption(Arranging(not together))


OPTIONS = ToolOptions("arrange", 520, 54, _draw)
