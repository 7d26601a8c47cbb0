"""Show that the puzzle rooms forgive poor timing, and need more than size or luck. Exits with 1 on a miss."""

import argparse
import itertools
import random
import sys
from collections import deque
from collections.abc import Iterator

from balloon_app.base.tick import TICK
from balloon_app.cave_game.puzzles.rules.attempt import Attempt
from balloon_app.cave_game.puzzles.rules.carving import carve
from balloon_app.cave_game.puzzles.rules.command import NO_COMMAND, PuzzleCommand
from balloon_app.cave_game.puzzles.rules.pilot import solve
from balloon_app.cave_game.puzzles.rules.player import sizes_between
from balloon_app.cave_game.puzzles.rules.room import Size, rooms
from balloon_app.cave_game.rules.frame import Phase

ERROR = 0.1  # s
RANDOM_TIMINGS = 10
MASHER_RUNS, MOST_LUCK = 20, 1
MASHING_SECONDS = 30.0
PRESSES_A_SECOND = 4.0
HOLD_SECONDS = (0.1, 1.0)
SEARCH_SECONDS = 0.4  # between two choices of size
MOST_STATES = 1500
LONG_RUNS = 10  # of random sizes, where the search stops only a few seconds deep
LEAST_HARD_ROOMS = 10


def solves(start: Attempt, errors: Iterator[float] | list[float]) -> bool:
    solve(attempt := start.copy(), errors)
    return attempt.phase == Phase.ESCAPED


def random_errors(seed: int) -> Iterator[float]:
    """Every press and release is a whole tenth early or late."""
    chance = random.Random(seed)
    return (chance.choice((-ERROR, ERROR)) for _ in itertools.count())


def timings(presses: int) -> Iterator[Iterator[float] | list[float]]:
    """All early, all late, each one alone either way, and some with every one astray."""
    for error in (-ERROR, ERROR):
        yield itertools.repeat(error)
        yield from ([0.0] * press + [error] for press in range(presses))
    yield from map(random_errors, range(RANDOM_TIMINGS))


def mashing(seed: int) -> Iterator[PuzzleCommand]:
    """Any of the eight keys at random, several at once, and half of the sides with Shift."""
    chance = random.Random(seed)
    held: dict[int, tuple[bool, float]] = {}  # by side: whether it is a spike, and until when
    for time in itertools.count(0.0, TICK):
        held = {side: press for side, press in held.items() if press[1] > time}
        key = chance.randrange(8) if chance.random() < PRESSES_A_SECOND * TICK else None
        if key is not None and key < 6:
            held[key] = chance.random() < 0.5, time + chance.uniform(*HOLD_SECONDS)
        spikes = frozenset(side for side, (spike, _) in held.items() if spike)
        yield PuzzleCommand(frozenset(held) - spikes, spikes, (key == 6) - (key == 7))


def masher_escapes(start: Attempt, seed: int, seconds: float = MASHING_SECONDS, sides: bool = True) -> bool:
    """After a pop it starts again at once, with the time that is left. Without `sides`, it only resizes."""
    attempt = start.copy()
    for command in itertools.islice(mashing(seed), round(seconds / TICK)):
        attempt.tick(command if sides else PuzzleCommand(resize=command.resize))
        if attempt.phase == Phase.ESCAPED:
            return True
        if attempt.over:
            attempt = start.copy()
    return False


def _state(attempt: Attempt) -> tuple[object, ...]:
    """Attempts that agree in this are taken to be the same: to 4 cm, 0.3 m/s and 0.4 s of a wind's cycle."""
    body = attempt.player.body
    places = [body.center, *(pebble.center for pebble in attempt.pebbles)]
    numbers = [*(place / 0.04 for place in places), body.velocity / 0.3]
    numbers += [2 * switch.travel for switch in attempt.switches] + [2 * one.charge for one in attempt.doors]
    cycles = [wind.calm + wind.gust for wind in attempt.room.winds if wind.calm]
    numbers += [attempt.ticks * TICK % cycle / SEARCH_SECONDS for cycle in cycles]
    return attempt.player.size, *((round(one.real), round(one.imag)) for one in numbers)


def search_sizes(start: Attempt, most_states: int = MOST_STATES) -> tuple[bool, int]:
    """Breadth first over every sequence of sizes. Returns whether one escapes, and the states that it saw."""
    waiting, seen = deque([start]), {_state(start)}
    while waiting and len(seen) < most_states:
        before = waiting.popleft()
        for size in Size:
            attempt = before.copy()
            attempt.tick(PuzzleCommand(resize=sizes_between(before.player.size, size)))
            for _ in range(round(SEARCH_SECONDS / TICK) - 1):
                attempt.tick(NO_COMMAND)
            if attempt.phase == Phase.ESCAPED:
                return True, len(seen)
            if not attempt.over and _state(attempt) not in seen:
                seen.add(_state(attempt))
                waiting.append(attempt)
    return False, len(seen)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    numbers = range(1, len(rooms()) + 1)
    parser.add_argument("rooms", type=int, nargs="*", metavar="N", help="which rooms (default: all)")
    parser.add_argument("--only", choices=("timing", "size", "masher"), help="one of the three checks")
    options = parser.parse_args()
    if not set(options.rooms) <= set(numbers):
        parser.error(f"a room must be from 1 to {len(numbers)}")

    unforgiving, easy = set(), set()
    for number in options.rooms or numbers:
        room = list(rooms().values())[number - 1]
        start, found = Attempt(room, carve(room)), []
        if options.only in (None, "timing"):
            presses = solve(exact := start.copy()).presses
            solved = [exact.phase == Phase.ESCAPED, *(solves(start, one) for one in timings(presses))]
            found.append(f"{exact.seconds:4.1f} s, and solved with {sum(solved)} timings of {len(solved)}")
            found += [f"timing {index} fails" for index, good in enumerate(solved) if not good]
            unforgiving |= set() if all(solved) else {number}
        if options.only in (None, "size"):
            escapes, states = search_sizes(start)
            if cut_short := f" and {LONG_RUNS} long runs" * (states >= MOST_STATES):
                escapes = any(masher_escapes(start, seed, sides=False) for seed in range(LONG_RUNS))
            found.append(f"size alone {'escapes' if escapes else 'fails'} in {states} states{cut_short}")
            easy |= {number} if escapes else set()
        if options.only in (None, "masher"):
            lucky = sum(masher_escapes(start, seed) for seed in range(MASHER_RUNS))
            found.append(f"the masher escapes in {lucky} runs of {MASHER_RUNS}")
            easy |= {number} if lucky > MOST_LUCK else set()
        print(f"{number:2} {room.title:16} {'; '.join(found)}", flush=True)
    if options.only in (None, "timing"):
        print(f"Rooms that poor timing fails: {sorted(unforgiving) or 'none'} (target: none)")
    most_easy = len(numbers) - LEAST_HARD_ROOMS
    if options.only != "timing":
        print(f"Rooms that are too easy: {sorted(easy) or 'none'} (target: at most {most_easy} of them)")
    return int(bool(unforgiving) or len(easy) > most_easy)


if __name__ == "__main__":
    sys.exit(main())
