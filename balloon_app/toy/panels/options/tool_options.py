"""The card that shows above the toolbar while a tool is in hand."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

from balloon_app.toy.panels.actions import PanelAction
from balloon_app.toy.panels.status import PanelStatus
from balloon_app.ui.canvas import Canvas, Rect


@dataclass(frozen=True)
class ToolOptions:
    name: str  # the tool's
    width: float  # points inside the card's margins; the narrowest window has room for 530
    height: float
    draw: Callable[[Canvas, PanelStatus, Rect], Iterator[PanelAction]]
    order: float = 0
