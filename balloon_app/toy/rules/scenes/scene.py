"""What a scene is: the balloons that it starts with, and any rules of its own."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING

from balloon_app.balloon.look import Look
from balloon_app.balloon.looks import DEFAULT_LOOK
from balloon_app.base.vectors import Vector
from balloon_app.mesh.geometry import Floats
from balloon_app.toy.rules.balloons.spec import BalloonSpec
from balloon_app.toy.rules.command import Command
from balloon_app.toy.rules.tools.tool import Tool, ToolPress

if TYPE_CHECKING:
    from balloon_app.toy.rules.playroom import Playroom


class SceneRules:
    """One play of a scene. These add nothing to the toy's own rules; a scene overrides what it needs."""

    def __init__(self, playroom: Playroom) -> None:
        self.playroom = playroom
        self.score = self.best = 0

    @property
    def caption(self) -> str:
        """A line for the top of the window."""
        return ""

    def start(self) -> None:
        """The scene's balloons have just been set out, for the first time or again."""

    def steer(self, command: Command) -> Command:
        """The command that this tick is to follow, given the player's."""
        return command

    def press(self, tool: Tool, focus: Floats) -> ToolPress:
        """A tool goes down."""
        return tool.press(self.playroom, tool.name, focus)

    def tick(self) -> None:
        """After the tools have acted, and before the solver steps."""


@dataclass(frozen=True)
class ToyScene:
    name: str  # for --scene and saved files
    title: str  # in the menu and the help
    order: float  # in the menu
    icon: str = "balloon"  # see ui/icons.py
    key: str = ""
    hint: str = ""  # shown in place of the first lessons, until there is a score...
    hint_until: tuple[str, ...] = ()  # ...or one of these tools has been tried
    look: Look = DEFAULT_LOOK
    balloons: tuple[BalloonSpec, ...] = (BalloonSpec(),)
    view: tuple[Vector, float] | None = None  # a fixed focus and radius; without one, a balloon hovers
    rules: type[SceneRules] = SceneRules
    tool: str = ""  # put in hand at the start
    scored: bool = False
    opens_lab: bool = False
    seconds: float = 8.0  # of a clip from `balloon render`
