"""What the experiments share: a control that sweeps until it is touched, and a log of readings."""

import math
from abc import ABC, abstractmethod
from collections import deque
from typing import ClassVar

import numpy as np

from balloon_app.balloon.views import USUAL_STRETCH
from balloon_app.base.errors import checked_array
from balloon_app.base.tick import TICK
from balloon_app.mesh.geometry import Floats
from balloon_app.toy.rules.balloons.station import Station
from balloon_app.toy.rules.balloons.toy_balloon import ToyBalloon
from balloon_app.toy.rules.experiments.readings import Reading, Readings
from balloon_app.toy.rules.experiments.theory import RubberBall
from balloon_app.toy.rules.furniture import sizes
from balloon_app.toy.rules.scenery import PropView, Scenery
from balloon_app.toy.rules.scenes.scene import SceneRules, Setup

MOST_READINGS = 2000
THEORY_POINTS = 400


def _fit(balloon: ToyBalloon) -> bool:
    return balloon.stuff.name == "latex" and balloon.jet is None and not balloon.form.model


class Experiment(SceneRules, ABC):
    name: ClassVar[str]
    sentence: ClassVar[str]
    axes: ClassVar[tuple[str, str]]
    control: ClassVar[str]
    stretches: ClassVar[tuple[float, float]]  # over which the theory is drawn
    stands: ClassVar[tuple[float, ...]] = (0.0,)  # m along x, one for each balloon
    points_to: ClassVar[tuple[float, float] | None] = None  # where the theory's low end leads
    first_setting: ClassVar[float] = 0.0
    sweep_time: ClassVar[float] = 12.0  # s from one end to the other
    period: ClassVar[int] = 8  # ticks from a setting to its reading

    def start(self) -> None:
        self.wanted = self.setting = self.first_setting
        self.automatic, self._rising, self._ticks = True, True, 0
        self._taken: deque[Reading] = deque(maxlen=MOST_READINGS)
        self._colours = tuple(balloon.colour for balloon in self.subjects)
        for balloon in self.subjects:  # The theory is a ball's.
            balloon.stuff.taper(0.0)
            balloon.body.finish_easing()
            balloon.observe(jumped=True)
        self._work_out_theory(self.subjects[0])
        self._hold()

    @property
    def subjects(self) -> list[ToyBalloon]:
        """Its balloons, or none once one of them is no longer a shut ball of latex."""
        rubber = [one for one in self.playroom.balloons if _fit(one)]
        oldest = sorted(rubber, key=lambda balloon: balloon.identity)[: len(self.stands)]
        return oldest if len(oldest) == len(self.stands) else []

    @property
    def spent(self) -> bool:
        return not self.subjects

    @property
    def caption(self) -> str:
        return "This experiment needs its round latex balloon. Start again" if self.spent else ""

    @abstractmethod
    def turn(self, balloons: list[ToyBalloon]) -> None:
        """Make `setting` so."""

    @abstractmethod
    def predict(self, stretch: Floats, moles: float) -> tuple[Floats, Floats]:
        """x and y for `ball`."""

    @abstractmethod
    def measure(self, balloon: ToyBalloon) -> tuple[float, float]: ...

    @abstractmethod
    def show_setting(self) -> str: ...

    def _work_out_theory(self, balloon: ToyBalloon) -> None:
        self.ball = RubberBall(balloon.body.material, balloon.form.radius / USUAL_STRETCH)
        x, y = self.predict(np.geomspace(*self.stretches, THEORY_POINTS), balloon.body.moles)
        self._theory = np.stack([x, y], axis=1)[np.argsort(x)]

    def stretch_of(self, balloon: ToyBalloon) -> float:
        return math.cbrt(max(balloon.body.volume, 0.0) / self.ball.volume(1.0))

    def _hold(self) -> None:
        for balloon, x in zip(self.subjects, self.stands, strict=False):
            balloon.stuff.taper(0.0)
            balloon.station = Station((x, sizes.NOZZLE_HEIGHT + round(balloon.radius, 3), 0.0))

    def sweep(self) -> None:
        self._rising = self.wanted <= 0 or (self._rising and self.wanted < 1)
        step = self.period * TICK / self.sweep_time
        self.wanted = min(max(round(self.wanted + (step if self._rising else -step), 9), 0.0), 1.0)

    def tick(self) -> None:
        if not (balloons := self.subjects):
            return
        self._hold()
        self._ticks += 1
        if self._ticks % self.period == 0:
            self._log(balloons)
            if self.automatic:
                self.sweep()
            if self.setting != self.wanted:
                self.setting = self.wanted
                self.turn(balloons)

    def _log(self, balloons: list[ToyBalloon]) -> None:
        """Only what has changed, or a rest would push the curve out of the log."""
        self._work_out_theory(balloons[0])
        readings = [self.measure(balloon) for balloon in balloons]
        last = [self._taken[index][2:] for index in range(-len(balloons), 0) if self._taken]
        if not (last and np.allclose(readings, last, rtol=1e-3)):
            self._taken.extend((self._ticks * TICK, number, *one) for number, one in enumerate(readings))

    @property
    def readings(self) -> Readings:
        return Readings(
            self.name,
            self.sentence,
            self.axes,
            self._theory,
            tuple(self._taken),
            self._colours,
            self.control,
            self.wanted,
            self.show_setting(),
            self.automatic,
            self.points_to,
        )

    def apparatus(self) -> tuple[PropView, ...]:
        return ()

    def scenery(self, blend: float) -> Scenery:
        nozzles = (PropView("nozzle", np.array([x, 0.0, 0.0])) for x in self.stands)
        return Scenery((*nozzles, *self.apparatus()))

    @property
    def setup(self) -> Setup:
        return Setup((float(self.automatic), self.wanted), np.zeros(0))

    def set_up(self, setup: Setup) -> None:
        automatic, wanted = checked_array("an experiment's choices", setup.choices, (2,), 1).clip(0)
        self.automatic, self.wanted, self.setting = bool(automatic), float(wanted), float(wanted)
        if balloons := self.subjects:
            self.turn(balloons)
