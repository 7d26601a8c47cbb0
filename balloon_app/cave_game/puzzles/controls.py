"""From keys, the mouse and the gamepad to one PuzzleCommand a tick. Each reaches a side in one move."""

import cmath
import math

from balloon_app.base.tick import TICK
from balloon_app.cave_game.puzzles.rules.command import NO_COMMAND, PuzzleCommand
from balloon_app.cave_game.puzzles.rules.puzzle import Control, Puzzle
from balloon_app.cave_game.rules.hero.regions import region_towards
from balloon_app.cave_game.steering import FIRM
from balloon_app.scene.events import Event
from balloon_app.shell.input.keys import REGION_ACTIONS
from balloon_app.ui.inputs import Button, Intent, PadState

STRAIGHT = 0.2  # rad each side of straight up or down, within which both sides there are meant
LOYALTY = 0.6  # rad that a stick may stray from where it chose its side
LONG_PRESS = 0.6  # s of a mouse button, after which its side stays up
_SIZE_KEYS = {"inflate": 1, "deflate": -1}
_SIZE_BUTTONS = {"rt": 1, "up": 1, "lt": -1, "down": -1}

Sides = dict[int, bool]  # those that are up, and whether each is a spike


def sides_towards(way: complex) -> tuple[int, ...]:
    if abs(abs(cmath.phase(way)) - math.pi / 2) < STRAIGHT:
        return (1, 2) if way.imag > 0 else (4, 5)
    return (region_towards(way),)


class PuzzleControls:
    def __init__(self) -> None:
        self.pointer = 0j  # the way from the balloon to the mouse
        self.by_mouse = False  # whether that was used more lately than the keys or the pad
        self.kept: Sides = {}  # Each stays up with nothing held, until it is next pressed.
        self._held: dict[str, Sides] = {}  # by key, button or stick
        self._tapped: Sides = {}  # since the last tick, so that the shortest press still counts
        self._clicked_for: dict[str, float] = {}  # s, by mouse button
        self._stick_ways: dict[str, complex] = {}
        self._pad = PadState()
        self._resize = 0
        self._wheel = 0.0  # notches

    def act(self, act: Intent) -> None:
        if not act.down:
            self._held.pop(act.name, None)
            return
        self.by_mouse = False
        self._resize += _SIZE_KEYS.get(act.name, 0)
        if act.name in REGION_ACTIONS:
            self._press(act.name, (REGION_ACTIONS.index(act.name),), act.shift)
        elif act.name == "plain":
            self._keep_or_drop()

    def click(self, button: Button, down: bool) -> None:
        """As in flight, the left button is the spike and the right one the bump."""
        self.by_mouse, sides = True, sides_towards(self.pointer)
        if not down:
            released = self._held.pop(button.name, {})
            self.kept |= released if self._clicked_for.pop(button.name, 0.0) >= LONG_PRESS else {}
        elif button == Button.MIDDLE:
            self._keep_or_drop()
        elif self.kept.keys() >= set(sides):
            self.kept = {side: spike for side, spike in self.kept.items() if side not in sides}
        else:
            self._press(button.name, sides, button == Button.LEFT)
            self._clicked_for[button.name] = 0.0

    def scroll(self, notches: float) -> None:
        self.by_mouse, self._wheel = True, self._wheel + notches
        self._resize += int(self._wheel)
        self._wheel -= int(self._wheel)

    def take_pad(self, pad: PadState, playing: bool) -> None:
        """Each stick raises the side that it points at: a spike, if a bumper is down by then."""
        pressed, self._pad = pad.held - self._pad.held, pad
        self.by_mouse &= not pressed
        if not playing:
            return
        self._resize += sum(_SIZE_BUTTONS.get(name, 0) for name in pressed)
        if "a" in pressed:
            self._keep_or_drop()
        for stick, (x, y) in (("left stick", pad.left), ("right stick", pad.right)):
            way, chosen = complex(x, -y), self._stick_ways.get(stick)
            if abs(way) < FIRM:
                self._held.pop(stick, None)
                self._stick_ways.pop(stick, None)
            elif chosen is None or abs(cmath.phase(way / chosen)) > LOYALTY:
                self.by_mouse, self._stick_ways[stick] = False, way
                self._press(stick, sides_towards(way), bool(pad.held & {"lb", "rb"}))

    def take_over(self, command: PuzzleCommand = NO_COMMAND) -> None:
        """Forget what is held, and keep up what this holds, as after a rewind."""
        self._held.clear()
        self._clicked_for.clear()
        self._forget_taps()
        self.kept = dict.fromkeys(command.bumps, False) | dict.fromkeys(command.spikes, True)

    def _forget_taps(self) -> None:
        self._tapped, self._resize = {}, 0

    def play(self, puzzle: Puzzle) -> list[Event]:
        """One tick. What a hint or a rewind leaves up is kept up, so that a pebble is not dropped."""
        before = puzzle.control
        events = puzzle.tick(self.command())
        if before == Control.REWIND or (before != Control.WAITING and puzzle.control != Control.PLAYER):
            self.take_over(puzzle.held)
        return events

    def command(self) -> PuzzleCommand:
        sides = self.kept | self._tapped | self._pressed()
        spikes = frozenset(side for side, spike in sides.items() if spike)
        command = PuzzleCommand(frozenset(sides) - spikes, spikes, self._resize)
        self._clicked_for = {button: seconds + TICK for button, seconds in self._clicked_for.items()}
        self._forget_taps()
        return command

    def _pressed(self) -> Sides:
        return {side: spike for sides in self._held.values() for side, spike in sides.items()}

    def _press(self, source: str, sides: tuple[int, ...], spike: bool) -> None:
        self._held[source] = dict.fromkeys(sides, spike)
        self._tapped |= self._held[source]
        self.kept = {side: kind for side, kind in self.kept.items() if side not in sides}

    def _keep_or_drop(self) -> None:
        """Keep the sides that are held; with none held, let all down."""
        self.kept = self.kept | pressed if (pressed := self._pressed()) else {}
