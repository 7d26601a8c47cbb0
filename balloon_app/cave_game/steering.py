"""From keys, the mouse and the gamepad to one FlightCommand a tick, and to steps through a menu."""

import math

from balloon_app.cave_game.rules.command import FlightCommand
from balloon_app.shell.input.keys import REGION_ACTIONS, Keymap
from balloon_app.ui.inputs import Button, Intent, PadState

DEAD_ZONE = 0.2  # of a stick's travel
FULL_TILT = 0.9
FIRM = 0.55  # far enough to choose a region or a menu's row
SHORTEST_SHAPE = 14  # ticks that a tapped bump or spike stays up, so that it has time to rise

# What each press of the pad stands for.
_PAD_ACTS = {"start": "menu", "back": "help", "y": "reset", "a": "confirm", "b": "cancel"}
_PAD_ACTS |= {"up": "previous", "down": "next", "left": "left", "right": "right", "x": "rewind"}
_KEY_ACTS = {"add_balloon": "confirm", "pause": "confirm", "inflate": "previous", "deflate": "next"}
_SHAPES = (*REGION_ACTIONS, "plain", "bump")
_PAD_LABELS = {
    "steer": ("Left stick",),
    "up": ("RT",),
    "down": ("LT",),
    "bump": ("B",),
    "spike": ("A",),
    "dash": ("X",),
    "regions": ("Right stick", "RB"),
    "give_up": ("Y",),
    "pause": ("Start",),
    "confirm": ("A",),
}
_KEY_ACTIONS = {
    "steer": ("left", "right"),
    "up": ("inflate",),
    "down": ("deflate",),
    "bump": ("bump",),
    "spike": ("plain",),
    "dash": ("let_go",),
    "regions": REGION_ACTIONS,
    "give_up": ("reset",),
    "pause": ("menu",),
    "confirm": ("pause",),
}
_MOUSE_ACTS = {Button.LEFT: "plain", Button.RIGHT: "bump", Button.MIDDLE: "let_go"}


def menu_act(name: str) -> str:
    """What an action means in a menu."""
    return _KEY_ACTS.get(name, name)


def _tilt(axis: float) -> float:
    return math.copysign(min(max(abs(axis) - DEAD_ZONE, 0) / (FULL_TILT - DEAD_ZONE), 1), axis)


class Steering:
    def __init__(self, pad: PadState) -> None:
        self.on_pad = False  # whether the pad was touched more lately than the keys
        self.pointer = 0j  # the way from the balloon to the mouse
        self._pad = pad
        self._by_mouse = False  # whether the last bump, spike or dash came from it
        self._held: dict[str, bool] = {}  # each action that is down, and whether Shift was
        self._tapped: dict[str, tuple[bool, int]] = {}  # by action: whether Shift was down, and ticks left

    def act(self, act: Intent) -> None:
        if act.down:
            self._by_mouse &= act.name not in _MOUSE_ACTS.values()
            self._held[act.name] = act.shift
            self._tapped[act.name] = (act.shift, SHORTEST_SHAPE if act.name in _SHAPES else 1)
        else:
            self._held.pop(act.name, None)

    def click(self, button: Button, down: bool) -> None:
        self.act(Intent(_MOUSE_ACTS[button], down))
        self._by_mouse = True

    def forget_taps(self) -> None:
        self._tapped.clear()

    def let_go(self) -> None:
        self._held.clear()
        self._tapped.clear()

    def take_pad(self, pad: PadState) -> list[str]:
        """Returns the actions of the buttons that have just gone down."""
        before, self._pad = self._pad, pad
        self.on_pad |= bool(pad.held - before.held) or math.hypot(*pad.left, *pad.right) > FIRM
        return [_PAD_ACTS[name] for name in sorted(_presses(pad) - _presses(before)) if name in _PAD_ACTS]

    def command(self) -> FlightCommand:
        """A key that went down and up between two ticks still counts."""
        tapped, pad = self._tapped, self._pad
        down = {name: shift for name, (shift, _) in tapped.items()} | self._held
        self._tapped = {name: (shift, left - 1) for name, (shift, left) in tapped.items() if left > 1}

        def axis(more: str, less: str, pad_more: set[str], pad_less: set[str], stick: float) -> float:
            """Keys come first, so that no pad, whatever it reports, can cancel them."""
            keys, buttons = (
                (more in down) - (less in down),
                bool(pad.held & pad_more) - bool(pad.held & pad_less),
            )
            return float(keys or buttons) or _tilt(stick)

        shapes = {region: down[name] for region, name in enumerate(REGION_ACTIONS) if name in down}
        if math.hypot(*pad.right) > FIRM:
            region = round(math.atan2(-pad.right[1], pad.right[0]) / (math.pi / 3)) % 6
            shapes[region] = bool(pad.held & {"lb", "rb"})
        bump, spike, dash = (
            key in down or button in pad.held
            for key, button in (("bump", "b"), ("plain", "a"), ("let_go", "x"))
        )
        return FlightCommand(
            steer=axis("right", "left", {"right"}, {"left"}, pad.left[0]),
            inflate=axis("inflate", "deflate", {"rt", "up"}, {"lt", "down"}, -pad.left[1]),
            bumps=frozenset(region for region, spike in shapes.items() if not spike),
            spikes=frozenset(region for region, spike in shapes.items() if spike),
            give_up="reset" in tapped,
            bump=bump,
            spike=spike,
            dash=dash,
            aim=self.pointer if self._by_mouse and {*_MOUSE_ACTS.values()} & down.keys() else 0j,
        )


def _presses(pad: PadState) -> frozenset[str]:
    """The buttons that are down, with the left stick standing in for the D-pad."""
    x, y = pad.left
    return pad.held | {
        name for name, tilt in (("up", -y), ("down", y), ("left", -x), ("right", x)) if tilt > FIRM
    }


def control_labels(control: str, keymap: Keymap, on_pad: bool) -> tuple[str, ...]:
    """The keys or buttons for one of a Prompt's controls, on the device in hand."""
    return pad_labels(control) if on_pad else key_labels(control, keymap)


def pad_labels(control: str) -> tuple[str, ...]:
    return _PAD_LABELS[control]


def key_labels(control: str, keymap: Keymap) -> tuple[str, ...]:
    return tuple(keymap.label(action) for action in _KEY_ACTIONS[control])
