"""A gamepad as a second mouse and keyboard: it sends the same events, so it reaches every control."""

import math

import glfw

from balloon_app.shell.input.keys import REGION_ACTIONS
from balloon_app.ui.inputs import Button, Click, Input, Intent, Move, PadState, Point, Turn

DEAD_ZONE = 0.2  # of a stick's travel
FLICK = 0.6  # of a stick's travel: far enough to choose a region
TRIGGER_PRESSED = -0.4  # from -1 to 1
POINTER_SPEED = 1.1  # window heights a second
TURN_SPEED = 0.7  # window heights of drag a second

_BUTTONS = (
    "a",
    "b",
    "x",
    "y",
    "lb",
    "rb",
    "back",
    "start",
    "guide",
    "ls",
    "rs",
    "up",
    "right",
    "down",
    "left",
)
_CLICKS = {"a": Button.LEFT, "x": Button.RIGHT}
_ACTIONS = {
    **{"rt": "inflate", "lt": "deflate", "b": "plain", "y": "add_balloon", "back": "help", "start": "menu"},
    **{"up": "look", "left": "colour", "right": "next_tool", "down": "let_go", "ls": "pause", "rs": "reset"},
}


class PadReader:
    def __init__(self) -> None:
        # A trigger rests at -1. One that the pad lacks, or that has not reported yet, reads 0: half pressed.
        self._real_triggers: set[tuple[int, str]] = set()

    def read(self) -> PadState:
        """The first gamepad that is plugged in now, or one at rest."""
        for joystick in range(glfw.JOYSTICK_LAST + 1):
            if glfw.joystick_is_gamepad(joystick) and (state := glfw.get_gamepad_state(joystick)):
                axes = state.axes
                held = {name for name, down in zip(_BUTTONS, state.buttons, strict=True) if down}
                for name, axis in (("lt", axes[4]), ("rt", axes[5])):
                    if abs(axis) > DEAD_ZONE:
                        self._real_triggers.add((joystick, name))
                    if axis > TRIGGER_PRESSED and (joystick, name) in self._real_triggers:
                        held.add(name)
                return PadState(frozenset(held), (axes[0], axes[1]), (axes[2], axes[3]))
        self._real_triggers.clear()
        return PadState()


def is_touched(pad: PadState) -> bool:
    return bool(pad.held) or max(math.hypot(*pad.left), math.hypot(*pad.right)) > DEAD_ZONE


def _eased(stick: Point, full: float) -> Point | None:
    """Fine near the middle and `full` at the rim; None inside the dead zone."""
    tilt = math.hypot(*stick)
    if tilt <= DEAD_ZONE:
        return None
    gain = full * ((min(tilt, 1) - DEAD_ZONE) / (1 - DEAD_ZONE)) ** 2 / tilt
    return stick[0] * gain, stick[1] * gain


class Gamepad:
    def __init__(self) -> None:
        self.pointer: Point | None = None  # shown while the pad, not the mouse, is pointing
        self._held: frozenset[str] = frozenset()
        self._flicked: int | None = None

    def events(self, state: PadState, seconds: float, size: tuple[int, int]) -> list[Input]:
        events: list[Input] = []
        width, height = size
        step = _eased(state.left, POINTER_SPEED * height * seconds)
        if step or (self.pointer is None and state.held & _CLICKS.keys()):
            (x, y), (dx, dy) = self.pointer or (width / 2, height / 2), step or (0, 0)
            self.pointer = (min(max(x + dx, 0), width - 1), min(max(y + dy, 0), height - 1))
            events.append(Move(self.pointer))

        for name in sorted(state.held ^ self._held):
            if name in _CLICKS:
                events.append(Click(self.pointer or (0, 0), _CLICKS[name], name in state.held))
            elif name in _ACTIONS:
                events.append(Intent(_ACTIONS[name], name in state.held))
        self._held = state.held

        shaping = bool(state.held & {"lb", "rb"})
        tilt = math.hypot(*state.right)
        if tilt < DEAD_ZONE:
            self._flicked = None
        elif shaping and tilt > FLICK and self._flicked is None:
            self._flicked = round(math.atan2(-state.right[1], state.right[0]) / (math.pi / 3)) % 6
            events.append(Intent(REGION_ACTIONS[self._flicked], shift="rb" in state.held))
        elif not shaping and self._flicked is None and (by := _eased(state.right, TURN_SPEED * seconds)):
            events.append(Turn(by))
        return events
