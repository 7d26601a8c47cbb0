"""One press of a tool, from button down to button up."""

from balloon_app.balloon.arithmetic import as_vector
from balloon_app.base.vectors import Ray
from balloon_app.mesh.geometry import Floats
from balloon_app.toy.rules.command import Tool
from balloon_app.toy.rules.frame import PointerView
from balloon_app.toy.rules.playroom import Stage


class Press:
    def __init__(self, stage: Stage, tool: Tool, focus: Floats) -> None:
        self.stage, self.tool, self.focus = stage, tool, focus
        self.pointer: PointerView | None = None
        self.ticks = 0

    def act(self, ray: Ray) -> None:
        raise NotImplementedError

    def lift(self) -> None:
        """The press ends."""

    def _show(self, position: Floats, direction: Floats, radius: float) -> None:
        self.pointer = PointerView(self.tool, as_vector(position), as_vector(direction), radius)
