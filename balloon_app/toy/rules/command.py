"""All the input for one tick, the same from a player, the demo or a test."""

from __future__ import annotations

from dataclasses import dataclass
from enum import StrEnum
from typing import Any, ClassVar

from balloon_app.base.vectors import Ray
from balloon_app.mesh.skin import Skin
from balloon_app.scene.colours import Colour
from balloon_app.scene.looks import Look
from balloon_app.scene.needs import Need
from balloon_app.scene.tuning import Tuning


@dataclass(frozen=True)
class SetRegion:
    """Ease one region towards these heights, 0..1 each."""

    region: int
    bump: float = 0.0
    spike: float = 0.0


@dataclass(frozen=True)
class ToggleRegion:
    """Raise a region's full bump or spike, or flatten it if that is already up."""

    region: int
    spike: bool = False


@dataclass(frozen=True)
class Puff:
    """Inflate by this many wheel notches; negative deflates."""

    notches: float


@dataclass(frozen=True)
class SetLook:
    look: Look


@dataclass(frozen=True)
class SetColour:
    colour: Colour


@dataclass(frozen=True)
class SetHelium:
    helium: bool


@dataclass(frozen=True)
class SetKind:
    kind: str  # its name in scene/kinds/


@dataclass(frozen=True)
class SetTuning:
    tuning: Tuning


@dataclass(frozen=True)
class SetSkin:
    """Swap the balloon for one of this shape; None is the plain ball."""

    skin: Skin | None


class Edit:
    """An action that carries itself out, so that a feature needs no line elsewhere."""

    need: ClassVar[Need | None] = None  # It is refused unless the selected balloon meets this.
    sets_example = False  # whether new balloons will be like the selected one is afterwards

    def apply(self, rules: Any) -> None:
        """`rules` are the SceneRules, which hold the room."""
        raise NotImplementedError

    @property
    def gesture(self) -> object:
        """Edits with one gesture that come in quick succession, as from a slider, are undone as one."""
        return None


@dataclass(frozen=True)
class SetOption:
    """Choose something for a tool, which finds it in `room.options` by its class."""

    value: object


class SimpleAction(StrEnum):
    """Actions that take no argument."""

    PLAIN = "plain"  # flatten every region
    RESET = "reset"  # start the scene again
    ADD_BALLOON = "add_balloon"
    POP = "pop"
    LET_GO = "let_go"
    TOGGLE_STRING = "toggle_string"
    TURN_UPRIGHT = "turn_upright"  # stand a model on the next of its six sides
    UNDO = "undo"
    REDO = "redo"


Action = (
    SetRegion
    | ToggleRegion
    | Puff
    | SetLook
    | SetColour
    | SetHelium
    | SetKind
    | SetTuning
    | SetSkin
    | SetOption
    | Edit
    | SimpleAction
)


_NEEDS: dict[object, Need] = {  # by the action or its class
    **dict.fromkeys((SetRegion, ToggleRegion, SimpleAction.PLAIN), Need.SHAPING),
    **dict.fromkeys((SetLook, SetColour, SimpleAction.POP), Need.BALLOON),
    **dict.fromkeys((SimpleAction.LET_GO, SimpleAction.TOGGLE_STRING), Need.KNOT),
    SetHelium: Need.GAS,
    SetKind: Need.MATERIAL,
    SetTuning: Need.TUNING,
    SimpleAction.ADD_BALLOON: Need.SPACE,
    SimpleAction.TURN_UPRIGHT: Need.MODEL,
}


def need_of(action: Action) -> Need | None:
    match action:
        case Edit():
            return action.need
        case Puff(notches):
            return Need.FILLING if notches > 0 else Need.EMPTYING
    return _NEEDS.get(action if isinstance(action, SimpleAction) else type(action))


@dataclass(frozen=True)
class Command:
    """`pointer`, `tool` and `inflate` are held states; `actions` happen once, to the balloon last touched."""

    pointer: Ray | None = None
    tool: str | None = None  # the name of the tool being pressed at the pointer, if any
    inflate: float = 0.0  # -1..1
    actions: tuple[Action, ...] = ()
    in_hand: str | None = None  # the tool that a press would use
