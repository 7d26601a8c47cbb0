"""What a key asks of the balloons, or of the choice of tool."""

from collections.abc import Sequence
from typing import TypeVar

from balloon_app.scene.colours import COLOURS
from balloon_app.scene.definition import PLAIN, BalloonDef
from balloon_app.scene.kinds import KINDS, OFFERED
from balloon_app.scene.looks import LOOKS
from balloon_app.shell.input.keys import REGION_ACTIONS
from balloon_app.toy.features.decorating.rules import ToggleFace
from balloon_app.toy.rules.command import (
    Action,
    SetColour,
    SetHelium,
    SetKind,
    SetLook,
    SimpleAction,
    ToggleRegion,
)
from balloon_app.toy.tools import TOOLS, tools_behind
from balloon_app.ui.inputs import Intent

Item = TypeVar("Item")

_DEEDS: dict[str, Action] = {
    "toggle_face": ToggleFace(),
    "plain": SimpleAction.PLAIN,
    "add_balloon": SimpleAction.ADD_BALLOON,
    "pop": SimpleAction.POP,
    "let_go": SimpleAction.LET_GO,
    "tie": SimpleAction.TOGGLE_STRING,
    "undo": SimpleAction.UNDO,
    "redo": SimpleAction.REDO,
}


def _after(current: Item, items: Sequence[Item]) -> Item:
    return items[(items.index(current) + 1) % len(items)] if current in items else items[0]


def action_meant(intent: Intent, balloon: BalloonDef | None, tool: str) -> Action | None:
    balloon = balloon or PLAIN  # With none, the toy refuses the action and says so.
    match intent.name:
        case name if name in REGION_ACTIONS:
            return ToggleRegion(REGION_ACTIONS.index(name), spike=intent.shift)
        case "pop" if TOOLS[tool].on_delete:
            return TOOLS[tool].on_delete
        case "stuff":
            return SetKind(_after(KINDS[balloon.kind], OFFERED).name)
        case "look":
            return SetLook(_after(balloon.look, list(LOOKS.values())))
        case "colour":
            return SetColour(_after(balloon.colour, list(COLOURS.values())))
        case "helium":
            return SetHelium(not balloon.helium)
    return _DEEDS.get(intent.name)


def announcement(action: Action) -> str:
    """For a change by key that the picture may not show."""
    match action:
        case SetKind(name):
            return f"{KINDS[name].label}. {KINDS[name].hint}"
        case SetHelium(helium):
            return "Filled with helium" if helium else "Filled with air"
    return ""


def tool_meant(intent: Intent, tool: str) -> str | None:
    door = TOOLS[tool].door
    match intent.name:
        case name if name in TOOLS:
            return name
        case "next_tool":
            return _after(tool, [one.name for one in tools_behind(door)][:: -1 if intent.shift else 1])
        case "make" if tools := tools_behind("" if door == "make" else "make"):
            return tools[0].name
    return None
