"""The demo: a script of the same commands that a player gives."""

import math
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from balloon_app.balloon.arithmetic import as_vector, unit
from balloon_app.balloon.views import BALLOON_RADIUS
from balloon_app.base.tick import TICKS_PER_SECOND
from balloon_app.base.vectors import Ray
from balloon_app.toy.rules import room
from balloon_app.toy.rules.command import Action, Command, SetRegion, SimpleAction, Tool

_EYE = np.add(room.HOME, (0.0, 0.11, 1.05))


@dataclass(frozen=True)
class Act:
    caption: str
    ticks: int
    play: Callable[[int], Command]  # given the ticks since the act began


def _aim(tool: Tool, x: float, y: float) -> Command:
    """Press at a point measured in radii from where the balloon hovers."""
    point = np.add(room.HOME, np.array([x, y, 0.0]) * BALLOON_RADIUS)
    return Command(Ray(as_vector(_EYE), as_vector(unit(point - _EYE))), tool)


def _smooth(tick: int, start: int, end: int) -> float:
    return 0.5 - 0.5 * math.cos(math.pi * min(max((tick - start) / (end - start), 0), 1))


def _poke(tick: int) -> Command:
    turn = 0.6 + 3.6 * _smooth(tick, 35, 90)
    return _aim(Tool.POKE, 0.62 * math.cos(turn), 0.62 * math.sin(turn)) if 18 <= tick < 95 else Command()


def _raise_in_turn(bump: float, spike: float) -> Callable[[int], Command]:
    def play(tick: int) -> Command:
        region, wait = divmod(tick, 7)
        return Command(actions=(SetRegion(region, bump, spike),) if region < 6 and not wait else ())

    return play


def _breathe(tick: int) -> Command:
    return Command(
        inflate=1.0 if 10 <= tick < 62 else -1.0 if 80 <= tick < 132 else 0.0,
        actions=(SimpleAction.PLAIN,) * (tick == 0),
    )


def _pinch(tick: int) -> Command:
    out, back = _smooth(tick, 8, 40), _smooth(tick, 48, 76)
    return (
        _aim(Tool.PINCH, 0.75 + 1.3 * out - 2.3 * back, 0.3 + 0.6 * out + 0.2 * back)
        if 4 <= tick < 68
        else Command()
    )


def _pop(tick: int) -> Command:
    actions: tuple[Action, ...] = (SimpleAction.ADD_BALLOON,) if tick == 100 else ()
    return _aim(Tool.PIN, 0.3, 0.2) if 4 <= tick < 10 else Command(actions=actions)


ACTS = (
    Act("Poke it", 125, _poke),
    Act("Raise bumps", 80, _raise_in_turn(1, 0)),
    Act("…or spikes", 85, _raise_in_turn(0, 1)),
    Act("Blow it up", 145, _breathe),
    Act("Pinch and throw", 175, _pinch),
    Act("Pop!", 170, _pop),
)
DEMO_TICKS = sum(act.ticks for act in ACTS)
DEMO_SECONDS = DEMO_TICKS / TICKS_PER_SECOND


def act_at(tick: int) -> tuple[Act, int]:
    """The act that is on at this tick of the endless loop, and the ticks since it began."""
    tick %= DEMO_TICKS
    for act in ACTS[:-1]:
        if tick < act.ticks:
            return act, tick
        tick -= act.ticks
    return ACTS[-1], tick
