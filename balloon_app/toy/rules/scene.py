"""What a scene is: the balloons that it starts with, and any rules of its own."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from importlib import import_module
from typing import TYPE_CHECKING, Any, ClassVar

from balloon_app.base import codec
from balloon_app.base.vectors import Bounds, Ray, Vector
from balloon_app.mesh.geometry import Floats
from balloon_app.scene.definition import BalloonDef
from balloon_app.scene.needs import Need, Refusals
from balloon_app.toy.rules import room_plan
from balloon_app.toy.rules.command import Command, Edit
from balloon_app.toy.rules.frame import NO_SCENERY, Scenery
from balloon_app.toy.rules.tool import Tool, ToolPress

if TYPE_CHECKING:
    from balloon_app.toy.rules.room import Room

_NO_BALLOON: Refusals = {need: "There is no balloon. Add one with New" for need in Need if need != Need.SPACE}
_NONE_CHOSEN: Refusals = dict.fromkeys(_NO_BALLOON, "Touch a balloon first")


class Part:
    """What a feature keeps beside the balloons: a frozen dataclass, which its saved.py sets as PART.

    It is put back after the balloons, and names them by their identity. Fields that tell only how things
    happen to lie take no part in comparing. Unless `take` and `put` are overridden, it is the `setup` of a
    scene's rules.
    """

    name: ClassVar[str]  # its key in a saved scene
    order: ClassVar[float] = 50  # in which parts are put back
    # Undoing a change to it makes every balloon anew, posed as it was.
    binds_balloons: ClassVar[bool] = False
    comes_first: ClassVar[bool] = False  # It is put back before the balloons, which may be tied to its props.
    bounds: ClassVar[Bounds] = room_plan.BOUNDS  # of a room that has it

    @property
    def is_work(self) -> bool:
        """Whether it holds anything that the player would be sorry to lose."""
        return False

    @property
    def title(self) -> str:
        """For the scene that it is in, if it can name that."""
        return ""

    @classmethod
    def take(cls, rules: SceneRules) -> Part | None:
        return rules.setup() if rules.setup_kind is cls else None

    @classmethod
    def put(cls, rules: SceneRules, part: Any) -> None:
        if part and rules.setup_kind is cls:
            rules.set_up(part)

    def to_data(self) -> Any:
        """May run on another thread."""
        return self

    @classmethod
    def from_data(cls, data: Any) -> Part:
        """Raises ValueError if it is damaged."""
        return codec.convert(data, cls, cls.name)


class SceneRules:
    """One play of a scene. These add nothing to the toy's own rules; a scene overrides what it needs."""

    setup_kind: ClassVar[type[Part] | None] = None

    def __init__(self, room: Room) -> None:
        self.room = room
        self.score = self.best = 0

    @property
    def caption(self) -> str:
        """A line for the top of the window."""
        return ""

    @property
    def status(self) -> object:
        """For the scene's own panel, such as an experiment's readings."""
        return None

    @property
    def spent(self) -> bool:
        """Whether there is nothing left to play with. After a pop, the toy then soon brings more."""
        return not self.room.balloons

    @property
    def refusals(self) -> Refusals:
        """Why the controls that cannot act now cannot."""
        balloons = self.room.balloons
        refusals = (
            balloons.selected.refusals if balloons.selected else _NONE_CHOSEN if balloons else _NO_BALLOON
        )
        return refusals if balloons.has_room() else {**refusals, Need.SPACE: "The room is full"}

    def setup(self) -> Part | None:
        """The scene's own things, as a `setup_kind`."""
        return None

    def set_up(self, setup: Any) -> None:
        """Put back what `setup` gave."""

    def copied(self, identities: Mapping[int, int]) -> None:
        """A group has been copied. `identities` are its balloons', and their copies'."""

    def start(self) -> None:
        """The scene's balloons have just been set out, for the first time or again."""

    def steer(self, command: Command) -> Command:
        """The command that this tick is to follow, given the player's."""
        return command

    def hit(self, ray: Ray) -> bool:
        """Whether something of the scene's own, which a tool can work on, lies along a ray."""
        return False

    def press(self, tool: Tool, focus: Floats, ray: Ray) -> ToolPress:
        """A tool goes down along a ray."""
        return tool.press(self.room, tool.name, focus)

    def tick(self) -> None:
        """After the tools have acted, and before the solver steps."""

    def observe(self) -> None:
        """After the solver has stepped."""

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
    # A ball of the usual form takes the player's.
    balloons: tuple[BalloonDef, ...] = (BalloonDef().at(room_plan.HOME),)
    view: tuple[Vector, float] | None = None  # a fixed focus and radius; without one, a balloon hovers
    landmarks: tuple[
        tuple[float, ...], ...
    ] = ()  # x, y, z and radius of what a fixed view keeps in the clear
    topics: tuple[str, ...] = ("poke", "pinch", "size", "bumps", "pop", "material")  # see panels/topics.py
    rules: Callable[[Room], SceneRules] = SceneRules
    tool: str = ""  # put in hand at the start
    misses_turn_view: bool = True  # Otherwise only the middle button and the keys do.
    scored: bool = False
    opens_lab: bool = False
    takes_models: bool = True  # Otherwise it starts with plain balls, whatever shape has been chosen.
    has_regions: bool = True  # Otherwise the control for bumps and spikes is left out.
    showpiece: Edit | None = None  # what sets it going in `balloon render`
    seconds: float = 8.0  # of a clip from `balloon render`
