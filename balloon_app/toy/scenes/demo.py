"""The demo: a script of the same commands that a player gives."""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from balloon_app.base.tick import TICKS_PER_SECOND
from balloon_app.base.vectors import Ray, as_vector, unit
from balloon_app.scene.frame import BALLOON_RADIUS
from balloon_app.toy.features.decorating.rules import ToggleFace
from balloon_app.toy.rules import room_plan
from balloon_app.toy.rules.command import Action, Command, SetRegion, SimpleAction
from balloon_app.toy.rules.scene import SceneRules, ToyScene

_EYE = np.add(room_plan.HOME, (0.0, 0.11, 1.05))


@dataclass(frozen=True)
class DemoStep:
    caption: str
    ticks: int
    play: Callable[[int], Command]  # given the ticks since the step began


def _aim(tool: str, x: float, y: float) -> Command:
    """Press at a point measured in radii from where the balloon hovers."""
    point = np.add(room_plan.HOME, np.array([x, y, 0.0]) * BALLOON_RADIUS)
    return Command(Ray(as_vector(_EYE), as_vector(unit(point - _EYE))), tool)


def _smooth(tick: int, start: int, end: int) -> float:
    return 0.5 - 0.5 * math.cos(math.pi * min(max((tick - start) / (end - start), 0), 1))


def _poke(tick: int) -> Command:
    turn = 0.75 - 1.5 * _smooth(tick, 55, 90)
    if 30 <= tick < 95:
        return _aim("poke", 0.75 * math.cos(turn), 0.75 * math.sin(turn))
    return Command(actions=(ToggleFace(),) * (tick == 0))


def _raise_in_turn(bump: float, spike: float) -> Callable[[int], Command]:
    def play(tick: int) -> Command:
        region, wait = divmod(tick, 7)
        return Command(actions=(SetRegion(region, bump, spike),) if region < 6 and not wait else ())

    return play


def _breathe(tick: int) -> Command:
    return Command(inflate=-1.0 if tick < 25 else 1.0 if 35 <= tick < 105 else 0.0)


def _fan(tick: int) -> Command:
    return _aim("fan", -2.3, -0.3 - 0.5 * _smooth(tick, 0, 45)) if tick < 45 else Command()


def _pinch(tick: int) -> Command:
    out, back = _smooth(tick, 8, 40), _smooth(tick, 48, 76)
    return (
        _aim("pinch", 0.75 + 1.3 * out - 2.3 * back, 0.3 + 0.6 * out + 0.2 * back)
        if 4 <= tick < 68
        else Command(actions=(SimpleAction.PLAIN,) * (tick == 0))
    )


def _pop(tick: int) -> Command:
    actions: tuple[Action, ...] = (SimpleAction.ADD_BALLOON,) if tick == 165 else ()
    if tick < 75:
        return _aim("pin", 3.0 - 1.1 * _smooth(tick, 0, 45) - 0.9 * _smooth(tick, 60, 72), 1.0)
    return Command(actions=actions)


STEPS = (
    DemoStep("Poke it", 125, _poke),
    DemoStep("Raise bumps", 65, _raise_in_turn(1, 0)),
    DemoStep("…or spikes", 75, _raise_in_turn(0, 1)),
    DemoStep("Pinch and throw", 150, _pinch),
    DemoStep("Fan it", 90, _fan),
    DemoStep("Blow it up", 125, _breathe),
    DemoStep("Pop!", 235, _pop),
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
            script = replace(script, actions=(SimpleAction.RESET, *script.actions))
        hand = command if command.tool else script
        return Command(
            hand.pointer, hand.tool, command.inflate or script.inflate, script.actions + command.actions
        )

    def tick(self) -> None:
        self._elapsed += 1


SCENE = ToyScene(
    "demo", "Demo", blurb="Watch it play itself", order=45, rules=Demo, seconds=DEMO_TICKS / TICKS_PER_SECOND
)
