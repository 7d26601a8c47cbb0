"""Follows a guide with the commands that a player would give."""

from collections.abc import Callable, Iterator
from itertools import repeat

from balloon_app.base.vectors import Ray, as_vector
from balloon_app.mesh.geometry import Floats
from balloon_app.scene.balloon import LiveBalloon
from balloon_app.toy.features.twisting.actions import AddLongBalloon, PumpUp
from balloon_app.toy.features.twisting.rules.lesson import NextMove
from balloon_app.toy.features.twisting.rules.ties import point_on
from balloon_app.toy.features.twisting.rules.workbench import Workbench
from balloon_app.toy.rules.command import Command

CLICK, DRAG, GLANCE, SETTLING = 6, 24, 18, 45  # ticks
TRIES = 3  # at one step


def show(bench: Workbench, upcoming: Callable[[], NextMove | None], wait: int) -> Iterator[Command]:
    tried: list[int] = []
    yield from repeat(Command(), wait)
    while (move := upcoming()) and not move.trouble and tried.count(move.number) < TRIES:
        tried.append(move.number)
        if move.drag:
            yield from _drag(upcoming)
        elif move.bubble and move.needs_pin:
            yield _prick(bench, move.bubble, move.station)
        elif move.bubble and move.step.twist:
            yield from repeat(_press("twist", point_on(move.bubble, move.station)), CLICK)
        else:
            yield Command(actions=(PumpUp() if move.bubble else AddLongBalloon(),))
        yield Command()
        while bench.fold or bench.pump.working:
            yield Command()
        yield from repeat(Command(), GLANCE if move.step.twist or move.step.pump else SETTLING)


def _drag(upcoming: Callable[[], NextMove | None]) -> Iterator[Command]:
    for tick in range(DRAG):
        if (move := upcoming()) and move.drag:
            (start, goal), share = move.drag, min(tick / (DRAG - CLICK), 1)
            yield _press("twist", start + (goal - start) * share * share * (3 - 2 * share))


def _prick(bench: Workbench, bubble: LiveBalloon, station: float) -> Command:
    """Where no other bubble is in the way."""
    for share in (1.0, 1.15, 1.3, 0.8):
        press = _press("pin", point_on(bubble, share * station))
        if press.pointer and (picked := bench.room.balloons.pick(press.pointer)) and picked[0] is bubble:
            return press
    return Command()


def _press(tool: str, point: Floats) -> Command:
    return Command(Ray(as_vector(point + (0, 0, 1)), (0.0, 0.0, -1.0)), tool)
