"""What a scene is: the balloons that it starts with, and any rules of its own."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, field
from importlib import import_module
from typing import TYPE_CHECKING

from balloon_app.base.vectors import Ray, Vector
from balloon_app.mesh.geometry import Floats
from balloon_app.scene.looks import DEFAULT_LOOK, Look
from balloon_app.toy.features.lab.readings import Readings
from balloon_app.toy.rules.command import Command, Edit
from balloon_app.toy.rules.scenery import NO_SCENERY, Scenery
from balloon_app.toy.rules.spec import BalloonSpec
from balloon_app.toy.rules.tool import Tool, ToolPress

if TYPE_CHECKING:
    from balloon_app.physics.contact import Contact
    from balloon_app.toy.rules.room import Room


@dataclass(frozen=True)
class Setup:
    """A scene's own things, as numbers to undo and save. Two are equal however their things happen to lie."""

    choices: tuple[float, ...]
    poses: Floats = field(compare=False)


class SceneRules:
    """One play of a scene. These add nothing to the toy's own rules; a scene overrides what it needs."""

    def __init__(self, room: Room) -> None:
        self.room = room
        self.score = self.best = 0

    @property
    def caption(self) -> str:
        """A line for the top of the window."""
        return ""

    @property
    def readings(self) -> Readings | None:
        """For the lab, if the scene is an experiment."""
        return None

    @property
    def spent(self) -> bool:
        """Whether there is nothing left to play with. After a pop, the toy then soon brings more."""
        return not self.room.balloons

    @property
    def setup(self) -> Setup | None:
        return None

    def set_up(self, setup: Setup) -> None:
        """Put back what `setup` gave. It may come from a file: raise ValueError if it is damaged."""

    def start(self) -> None:
        """The scene's balloons have just been set out, for the first time or again."""

    def steer(self, command: Command) -> Command:
        """The command that this tick is to follow, given the player's."""
        return command

    def hit(self, ray: Ray) -> bool:
        """Whether something of the scene's own, which a tool can work on, lies along a ray."""
        return False

    def press(self, tool: Tool, focus: Floats) -> ToolPress:
        """A tool goes down."""
        return tool.press(self.room, tool.name, focus)

    def tick(self) -> None:
        """After the tools have acted, and before the solver steps."""

    def contacts(self) -> list[Contact]:
        """Those of the last step that the toy should know of."""
        return self.room.world.contacts

    def observe(self) -> None:
        """After the solver has stepped, and the balloons have been observed."""

    def scenery(self, blend: float) -> Scenery:
        return NO_SCENERY


def rules_from(module: str, name: str) -> Callable[[Room], SceneRules]:
    """Rules under toy/features/ that need the solver, so are loaded only when the scene starts."""
    return lambda room: getattr(import_module(f"balloon_app.toy.features.{module}"), name)(room)


@dataclass(frozen=True)
class ToyScene:
    name: str  # for --scene and saved files
    title: str  # in the menu and the help
    order: float  # in the menu
    icon: str = "balloon"  # see ui/icons.py
    blurb: str = ""  # under its picture in the gallery
    key: str = ""
    hint: str = ""  # shown in place of the first lessons, until there is a score...
    hint_until: tuple[str, ...] = ()  # ...or one of these tools has been tried
    tips: tuple[str, ...] = ()  # shown once each, one after another, in place of `hint`
    look: Look = DEFAULT_LOOK
    balloons: tuple[BalloonSpec, ...] = (BalloonSpec(),)
    view: tuple[Vector, float] | None = None  # a fixed focus and radius; without one, a balloon hovers
    rules: Callable[[Room], SceneRules] = SceneRules
    tool: str = ""  # put in hand at the start
    misses_turn_view: bool = True  # Otherwise only the middle button and the keys do.
    scored: bool = False
    opens_lab: bool = False
    takes_models: bool = True  # Otherwise it starts with plain balls, whatever shape has been chosen.
    has_regions: bool = True  # Otherwise the control for bumps and spikes is left out.
    showpiece: Edit | None = None  # what sets it going in `balloon render`
    seconds: float = 8.0  # of a clip from `balloon render`
