"""The demo: a script of the same commands that a player gives."""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from balloon_app.balloon.arithmetic import as_vector, unit
from balloon_app.balloon.views import BALLOON_RADIUS
from balloon_app.base.tick import TICKS_PER_SECOND
from balloon_app.base.vectors import Ray
from balloon_app.toy.rules import room
from balloon_app.toy.rules.command import Action, Command, SetRegion, SimpleAction
from balloon_app.toy.rules.scenes.scene import SceneRules, ToyScene

_EYE = np.add(room.HOME, (0.0, 0.11, 1.05))


@dataclass(frozen=True)
class DemoStep:
    caption: str
    ticks: int
    play: Callable[[int], Command]  # given the ticks since the step began


def _aim(tool: str, x: float, y: float) -> Command:
    """Press at a point measured in radii from where the balloon hovers."""
    point = np.add(room.HOME, np.array([x, y, 0.0]) * BALLOON_RADIUS)
    return Command(Ray(as_vector(_EYE), as_vector(unit(point - _EYE))), tool)


def _smooth(tick: int, start: int, end: int) -> float:
    return 0.5 - 0.5 * math.cos(math.pi * min(max((tick - start) / (end - start), 0), 1))


def _poke(tick: int) -> Command:
    turn = 0.6 + 3.6 * _smooth(tick, 35, 90)
    return _aim("poke", 0.62 * math.cos(turn), 0.62 * math.sin(turn)) if 18 <= tick < 95 else Command()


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
        _aim("pinch", 0.75 + 1.3 * out - 2.3 * back, 0.3 + 0.6 * out + 0.2 * back)
        if 4 <= tick < 68
        else Command()
    )


def _pop(tick: int) -> Command:
    actions: tuple[Action, ...] = (SimpleAction.ADD_BALLOON,) if tick == 100 else ()
    return _aim("pin", 0.3, 0.2) if 4 <= tick < 10 else Command(actions=actions)


STEPS = (
    DemoStep("Poke it", 125, _poke),
    DemoStep("Raise bumps", 80, _raise_in_turn(1, 0)),
    DemoStep("…or spikes", 85, _raise_in_turn(0, 1)),
    DemoStep("Blow it up", 145, _breathe),
    DemoStep("Pinch and throw", 175, _pinch),
    DemoStep("Pop!", 170, _pop),
)
DEMO_TICKS = sum(step.ticks for step in STEPS)


def step_at(tick: int) -> tuple[DemoStep, int]:
    """The step that is on at this tick of the endless loop, and the ticks since it began."""
    tick %= DEMO_TICKS
    for step in STEPS[:-1]:
        if tick < step.ticks:
            return step, tick
        tick -= step.ticks
    return STEPS[-1], tick


class Demo(SceneRules):
    def start(self) -> None:
        self._elapsed = 0  # ticks

    @property
    def caption(self) -> str:
        return step_at(self._elapsed)[0].caption

    def steer(self, command: Command) -> Command:
        """The player may join in, and takes the pointer by pressing."""
        step, tick = step_at(self._elapsed)
        script = step.play(tick)
        if self._elapsed == DEMO_TICKS:
            script = replace(script, actions=(SimpleAction.RESET,))
        hand = command if command.tool else script
        return Command(
            hand.pointer, hand.tool, command.inflate or script.inflate, script.actions + command.actions
        )

    def tick(self) -> None:
        self._elapsed += 1


SCENE = ToyScene(
    "demo", "Demo", blurb="Watch it play itself", order=20, rules=Demo, seconds=DEMO_TICKS / TICKS_PER_SECOND
)
