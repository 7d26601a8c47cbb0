"""A room in play: the attempt that is under way, and starting again, rewinding and the hint."""

from collections import deque
from dataclasses import dataclass
from enum import StrEnum

from balloon_app.base.tick import TICK
from balloon_app.cave_game.puzzles.rules.attempt import Attempt
from balloon_app.cave_game.puzzles.rules.carving import carve
from balloon_app.cave_game.puzzles.rules.command import NO_COMMAND, PuzzleCommand
from balloon_app.cave_game.puzzles.rules.pilot import Pilot
from balloon_app.cave_game.puzzles.rules.room import Room, Size
from balloon_app.cave_game.rules.frame import CaveFrame, Phase
from balloon_app.scene.definition import PLAIN, BalloonDef
from balloon_app.scene.events import Event

SNAPSHOT_TICKS = 15
REWIND_SECONDS = 3.0  # for each press
MEMORY_SECONDS = 15.0  # A snapshot takes 0.7 MB.
TICKS_SHOWN = 2  # for which each snapshot shows on the way back
POP_SECONDS = 1.2  # after a pop, until it rewinds by itself


class Control(StrEnum):
    """What moves the balloon."""

    PLAYER = "player"
    HINT = "hint"
    AUTOPILOT = "autopilot"
    REWIND = "rewind"
    WAITING = "waiting"  # Time stands still after a rewind or a hint, until the player does something.


@dataclass(frozen=True)
class PuzzleView:
    """What the screens show of it, besides its frame."""

    room: Room
    control: Control
    size: Size
    held: PuzzleCommand
    spilled: bool


def _rehearse(attempt: Attempt) -> None:
    """The solver compiles some of its work when it first meets it, which must not be in mid-play."""
    for tick in range(12):
        attempt.tick(PuzzleCommand(spikes=frozenset({0}), resize=-(tick == 2)))


class Puzzle:
    def __init__(self, room: Room, outfit: BalloonDef = PLAIN, piloted: bool = False) -> None:
        self.room, self.level = room, carve(room)
        self._start = Attempt(room, self.level, outfit)
        _rehearse(self._start.copy())
        self._past: deque[Attempt] = deque(maxlen=round(MEMORY_SECONDS / TICK / SNAPSHOT_TICKS))
        self._rewinding = 0  # ticks left
        self.restart()
        if piloted:
            self.control, self._pilot = Control.AUTOPILOT, Pilot(self.attempt, room.solution)

    @property
    def phase(self) -> Phase:
        return self.attempt.phase

    def restart(self, hint: bool = False) -> None:
        """A `hint` plays the start of the solution, and leaves the player to go on from there."""
        self.attempt, self.control = self._start.copy(), Control.HINT if hint else Control.PLAYER
        self._pilot = Pilot(self.attempt, self.room.solution[: self.room.hint])
        self.held = NO_COMMAND  # what was last asked for

    def rewind(self) -> None:
        """Asking again goes further, and from the start into the attempt before."""
        if self._past and self.phase != Phase.ESCAPED:
            if self.attempt.spilled and self.control != Control.REWIND:  # It counts from the drop.
                while len(self._past) > 1 and not self._past[-1].carrying:
                    self._past.pop()
            under_way = self._rewinding * (self.control == Control.REWIND)
            self._rewinding = under_way + TICKS_SHOWN * round(REWIND_SECONDS / TICK / SNAPSHOT_TICKS)
            self.control = Control.REWIND

    def go_on(self) -> None:
        """Take over from a hint or a wait, changing nothing."""
        if self.control in (Control.HINT, Control.WAITING):
            self.control = Control.PLAYER

    def tick(self, command: PuzzleCommand = NO_COMMAND) -> list[Event]:
        """While the player is not in control, any command but `held` takes over from a hint or a wait."""
        if self.control == Control.REWIND:
            self._go_back()
            return []
        if command != self.held:
            self.go_on()
        if self.control == Control.WAITING:
            return []
        if self.control != Control.PLAYER:
            command = self._pilot.command()
            if self.control == Control.HINT and self._pilot.finished:
                self.control = Control.WAITING
        attempt = self.attempt
        moving = attempt.phase == Phase.FLYING and attempt.ticks % SNAPSHOT_TICKS == 0 and not attempt.spilled
        if moving or (attempt.phase == Phase.READY and command != NO_COMMAND):
            self._past.append(attempt.copy())
        self.held = PuzzleCommand(command.bumps, command.spikes)
        events = attempt.tick(command)
        if attempt.phase == Phase.POPPED and attempt.phase_seconds > POP_SECONDS:
            self.rewind()
        return events

    def _go_back(self) -> None:
        if self._rewinding % TICKS_SHOWN == 0:
            self.attempt = self._past.pop()
            self.held = self.attempt.player.lasting()
        self._rewinding -= 1
        if self.phase == Phase.READY:  # It stops at the start of an attempt, where nothing is moving.
            self.control = Control.PLAYER
        elif not (self._rewinding and self._past):
            self.control = Control.WAITING

    def frame(self, blend: float = 1.0) -> CaveFrame:
        return self.attempt.frame(1.0 if self.control in (Control.REWIND, Control.WAITING) else blend)

    def view(self) -> PuzzleView:
        return PuzzleView(self.room, self.control, self.attempt.player.size, self.held, self.attempt.spilled)
