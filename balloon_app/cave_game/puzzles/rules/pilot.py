"""Plays a room's solution through a player's commands, waiting only on what a player can see."""

import itertools
from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from balloon_app.base.tick import TICK
from balloon_app.cave_game.puzzles.rules.attempt import Attempt
from balloon_app.cave_game.puzzles.rules.command import NO_COMMAND, PuzzleCommand
from balloon_app.cave_game.puzzles.rules.player import sizes_between
from balloon_app.cave_game.puzzles.rules.room import Cue, Step
from balloon_app.cave_game.rules.frame import HazardState

REACTION = 0.1  # s from making up its mind to pressing or releasing a key
PRESS_SECONDS = 0.3
TAP_PERIOD, KICK_PERIOD = 0.7, 1.8  # s
STILL_SPEED, STILL_SECONDS = 0.06, 0.25  # m/s and s
PATIENCE = 60.0  # s for a whole solution


class Pilot:
    """`errors` puts off each press or release in turn by that many seconds, down to -REACTION."""

    def __init__(self, attempt: Attempt, steps: Sequence[Step], errors: Iterable[float] = ()) -> None:
        self._attempt, self._size = attempt, attempt.player.size
        self._errors = itertools.chain(errors, itertools.repeat(0.0))
        self._wishes = itertools.chain.from_iterable(map(self._follow, steps))
        self._wish = self._held = NO_COMMAND
        self._coming: deque[tuple[int, PuzzleCommand]] = deque()  # each with the tick when it is due
        self._still_for = 0.0  # s
        self.presses = 0  # and releases, so far
        self.finished = False

    def command(self) -> PuzzleCommand:
        """For the next tick. Once it has finished, it keeps holding what the last step held."""
        attempt = self._attempt
        self._still_for = self._still_for + TICK if abs(attempt.player.body.velocity) < STILL_SPEED else 0.0
        wish = next(self._wishes, None)
        if wish is not None and wish != self._wish:
            self._wish = replace(wish, resize=0)
            self._coming.append((attempt.ticks + round((REACTION + next(self._errors)) / TICK), wish))
            self.presses += 1
        resize = 0
        while self._coming and self._coming[0][0] <= attempt.ticks:
            self._held = self._coming.popleft()[1]
            resize += self._held.resize
        self.finished = wish is None and not self._coming
        return replace(self._held, resize=resize)

    def _follow(self, step: Step) -> Iterator[PuzzleCommand]:
        bumps, spikes = (frozenset(side - 1 for side in sides) for sides in (step.bumps, step.spikes))
        resize, self._size = sizes_between(self._size, step.size or self._size), step.size or self._size
        opened = sum(door.open for door in self._attempt.doors)
        for tick in itertools.count():
            if tick * TICK >= step.seconds and self._sees(step, opened):
                return
            tapped, kicked = (
                {side - 1} if side and tick * TICK % period < PRESS_SECONDS else set()
                for side, period in ((step.tap, TAP_PERIOD), (step.kick, KICK_PERIOD))
            )
            yield PuzzleCommand(bumps | tapped, spikes | kicked, 0 if tick else resize)

    def _sees(self, step: Step, opened: int) -> bool:
        attempt, room = self._attempt, self._attempt.room
        here = 100 * (attempt.player.body.center - room.place((0, 0)))
        calm = all(wind.state == HazardState.IDLE for wind in attempt.winds if not wind.steady)
        cues = {
            None: True,
            Cue.STILL: self._still_for >= STILL_SECONDS,
            Cue.OPEN: sum(door.open for door in attempt.doors) > opened,
            Cue.STIR: not calm,
            Cue.CALM: calm,
        }
        return (
            cues[step.until]
            and (step.right_of is None or here.real > step.right_of)
            and (step.left_of is None or here.real < step.left_of)
            and (step.above is None or here.imag > step.above)
            and (step.below is None or here.imag < step.below)
        )


def solve(attempt: Attempt, errors: Iterable[float] = ()) -> Pilot:
    """Play the room's solution until the attempt is over, or the pilot's patience is."""
    pilot = Pilot(attempt, attempt.room.solution, errors)
    while not attempt.over and attempt.ticks * TICK < PATIENCE:
        attempt.tick(pilot.command())
    return pilot
