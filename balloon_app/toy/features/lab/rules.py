"""The lab's experiments: real latex, measured beside the theory while a control sweeps."""

import math
from abc import ABC, abstractmethod
from collections import deque
from dataclasses import replace
from typing import ClassVar

import numpy as np

from balloon_app.base.tick import TICK
from balloon_app.base.vectors import Ray, norm
from balloon_app.mesh.geometry import Floats
from balloon_app.physics.laws.rubber import Rubber
from balloon_app.physics.material import AIR_PRESSURE
from balloon_app.physics.openings import Pipe
from balloon_app.scene.balloon import LiveBalloon
from balloon_app.scene.definition import Pose
from balloon_app.scene.frame import USUAL_STRETCH
from balloon_app.scene.rays import across
from balloon_app.toy.features.lab.readings import Reading, Readings
from balloon_app.toy.features.lab.saved import Control
from balloon_app.toy.features.lab.theory import FREEZING, RubberBall, fading_lift
from balloon_app.toy.rules import prop_sizes
from balloon_app.toy.rules.basket import Basket
from balloon_app.toy.rules.frame import PropView, Scenery
from balloon_app.toy.rules.room import Room
from balloon_app.toy.rules.room_plan import GRAVITY
from balloon_app.toy.rules.scene import SceneRules
from balloon_app.toy.rules.tool import Tool, ToolPress

MOST_READINGS = 2000
THEORY_POINTS = 400


class Experiment(SceneRules, ABC):
    setup_kind = Control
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
        self._work_out_theory(self.subjects[0])
        self._hold()

    @property
    def subjects(self) -> list[LiveBalloon]:
        """Its balloons, or none once one of them is no longer a shut ball of latex."""
        rows = self.room.balloons.rows
        fit = rows["identity"][(rows["kind"] == "latex") & ~rows["open"] & ~rows["model"]]
        oldest = self.room.balloons.found(np.sort(fit)[: len(self.stands)].tolist())
        return oldest if len(oldest) == len(self.stands) else []

    @property
    def spent(self) -> bool:
        return not self.subjects

    @property
    def caption(self) -> str:
        return "This experiment needs its round latex balloon. Start again" if self.spent else ""

    @abstractmethod
    def turn(self, balloons: list[LiveBalloon]) -> None:
        """Make `setting` so."""

    @abstractmethod
    def predict(self, stretch: Floats, moles: float) -> tuple[Floats, Floats]:
        """x and y for `ball`."""

    @abstractmethod
    def measure(self, balloon: LiveBalloon) -> tuple[float, float]: ...

    @abstractmethod
    def show_setting(self) -> str: ...

    def _work_out_theory(self, balloon: LiveBalloon) -> None:
        rubber = balloon.physics.material
        assert isinstance(rubber, Rubber)
        self.ball = RubberBall(rubber, balloon.form.radius / USUAL_STRETCH)
        x, y = self.predict(np.geomspace(*self.stretches, THEORY_POINTS), balloon.physics.moles)
        self._theory = np.stack([x, y], axis=1)[np.argsort(x)]

    def stretch_of(self, balloon: LiveBalloon) -> float:
        return math.cbrt(max(balloon.physics.volume, 0.0) / self.ball.volume(1.0))

    def _hold(self) -> None:
        for balloon, x in zip(self.subjects, self.stands, strict=False):
            balloon.change(
                tapers=False, held_at=Pose((x, prop_sizes.NOZZLE_HEIGHT + round(balloon.radius, 3), 0.0))
            )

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

    def _log(self, balloons: list[LiveBalloon]) -> None:
        """Only what has changed, or a rest would push the curve out of the log."""
        self._work_out_theory(balloons[0])
        readings = [self.measure(balloon) for balloon in balloons]
        last = [self._taken[index][2:] for index in range(-len(balloons), 0) if self._taken]
        if not (last and np.allclose(readings, last, rtol=1e-3)):
            self._taken.extend((self._ticks * TICK, number, *one) for number, one in enumerate(readings))

    @property
    def status(self) -> Readings:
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

    def setup(self) -> Control:
        return Control(self.automatic, self.wanted)

    def set_up(self, setup: Control) -> None:
        self.automatic, self.wanted, self.setting = setup.automatic, setup.setting, setup.setting
        if balloons := self.subjects:
            self.turn(balloons)


TAP, TAP_REACH = np.array([0, prop_sizes.PIPE_HEIGHT, 0]), 0.05  # m
SETTLING = 66  # ticks for the solver to bring about a new pressure or temperature


class OnRubbersCurve(Experiment):
    axes = ("Stretch (times its slack width)", "Pressure (kPa)")

    def predict(self, stretch: Floats, moles: float) -> tuple[Floats, Floats]:
        return stretch, self.ball.overpressure(stretch) / 1000

    def measure(self, balloon: LiveBalloon) -> tuple[float, float]:
        return self.stretch_of(balloon), balloon.physics.overpressure / 1000


class RubberCurve(OnRubbersCurve):
    name, control, stretches = "rubber-curve", "Air", (1.0, 5.8)
    sentence = "A balloon is hardest to blow up at the very start, and again just before it bursts."
    inflations = (0.345, 1.85)

    def turn(self, balloons: list[LiveBalloon]) -> None:
        low, high = self.inflations
        balloons[0].inflation = low * (high / low) ** self.setting

    def show_setting(self) -> str:
        return "".join(f"{balloon.physics.moles:.3f} mol" for balloon in self.subjects)


class TwoBalloons(OnRubbersCurve):
    name, control, stretches = "two-balloons", "Tap", (1.0, 4.0)
    sentence = "Open the tap: the small balloon has the higher pressure, so it blows the large one up."
    stands = (-prop_sizes.PIPE_REACH, prop_sizes.PIPE_REACH)
    widest, opens_at = 2.5e-5, 2.5  # m² and s
    _pipe: Pipe | None = None
    _ends: tuple[object, ...] = ()

    def hit(self, ray: Ray) -> bool:
        return norm(across(ray, TAP)) < TAP_REACH

    def press(self, tool: Tool, focus: Floats, ray: Ray) -> ToolPress:
        if self.hit(ray):
            self.automatic, self.wanted = False, float(self.wanted < 0.5)
        return super().press(tool, focus, ray)

    def sweep(self) -> None:
        self.wanted = min(max(2 * (self._ticks * TICK - self.opens_at), 0.0), 1.0)

    def turn(self, balloons: list[LiveBalloon]) -> None:
        first, second = (balloon.physics for balloon in balloons)
        if self._ends != (first, second):  # An undo makes them anew.
            self._pipe, self._ends = self.room.world.connect(first, second, 0.0), (first, second)
        assert self._pipe
        self._pipe.area = self.widest * self.setting

    def show_setting(self) -> str:
        return f"{1e6 * self.widest * self.setting:.0f} mm²" if self.setting else "shut"

    def apparatus(self) -> tuple[PropView, ...]:
        cosine, sine = np.cos(self.wanted * np.pi / 2), np.sin(self.wanted * np.pi / 2)
        turned = np.array([(cosine, sine, 0), (-sine, cosine, 0), (0, 0, 1)])
        return PropView("pipe", np.zeros(3)), PropView("tap", TAP, turned)


class VacuumJar(Experiment):
    name, control, stretches = "vacuum-jar", "Pump", (1.47, 3.1)
    sentence = "Pump the air out of the jar, and the gas in the balloon swells, as Boyle's law says."
    axes = ("Jar's pressure (kPa)", "Volume (litres)")
    period, lowest = SETTLING, 0.12  # of an atmosphere

    def start(self) -> None:
        super().start()
        self.turn(self.subjects)

    def turn(self, balloons: list[LiveBalloon]) -> None:
        self.room.world.air_pressure = AIR_PRESSURE * self.lowest**self.setting

    def predict(self, stretch: Floats, moles: float) -> tuple[Floats, Floats]:
        return self.ball.outside_pressure(stretch, moles) / 1000, 1000 * self.ball.volume(stretch)

    def measure(self, balloon: LiveBalloon) -> tuple[float, float]:
        return self.room.world.air_pressure / 1000, 1000 * balloon.physics.volume

    def show_setting(self) -> str:
        return f"{self.room.world.air_pressure / 1000:.0f} kPa"

    def apparatus(self) -> tuple[PropView, ...]:
        return PropView("plinth", np.zeros(3)), PropView("jar", np.zeros(3))


class HotAndCold(Experiment):
    name, control, stretches = "hot-and-cold", "Heat", (2.1, 3.66)
    sentence = "Warm gas swells and cold gas shrinks, on a line that reaches zero at −273 °C."
    axes = ("Temperature (°C)", "Volume (litres)")
    period, first_setting, points_to = SETTLING, 0.5, (-FREEZING, 0.0)
    coldest, hottest = -160.0, 200.0  # °C

    def turn(self, balloons: list[LiveBalloon]) -> None:
        physics = balloons[0].physics
        physics.material = replace(physics.material, temperature=FREEZING + self._celsius)

    @property
    def _celsius(self) -> float:
        return self.coldest + (self.hottest - self.coldest) * self.setting

    def predict(self, stretch: Floats, moles: float) -> tuple[Floats, Floats]:
        return self.ball.temperature(stretch, moles) - FREEZING, 1000 * self.ball.volume(stretch)

    def measure(self, balloon: LiveBalloon) -> tuple[float, float]:
        return balloon.physics.material.temperature - FREEZING, 1000 * balloon.physics.volume

    def show_setting(self) -> str:
        return f"{self._celsius:.0f} °C"

    def apparatus(self) -> tuple[PropView, ...]:
        glows = ((0.3, 0.8, 2.2), (0.5, 0.5, 0.5), (3.0, 0.4, 0.06))  # cold, off and hot
        red, green, blue = (
            float(np.interp(self.setting, (0, 0.5, 1), part)) for part in zip(*glows, strict=True)
        )
        return (PropView("coil", np.zeros(3), tint=(red, green, blue)),)


class LiftingALoad(RubberCurve):
    name, control, stretches = "lifting", "Helium", (2.2, 4.6)
    sentence = "Each litre of helium lifts about a gram, so the 32 g bear takes off at 34 litres."
    axes = ("Volume (litres)", "String's pull (g)")
    inflations, load, period = (0.8, 1.42), 0.032, 20  # The load is in kg.

    def __init__(self, room: Room) -> None:
        super().__init__(room)
        self._basket, self._pull = Basket(room, self.load), 0.0

    def start(self) -> None:
        self._basket.put(np.array([0, prop_sizes.BASKET[1] / 2, 0]))
        super().start()

    def _hold(self) -> None:
        for balloon in self.subjects:
            balloon.change(tapers=False)
            if not self._basket.holds(balloon):
                self._basket.tie(balloon)
        self._basket.tick()
        self._pull += (self._basket.tension - self._pull) / 10  # as a spring balance smooths it

    def predict(self, stretch: Floats, moles: float) -> tuple[Floats, Floats]:
        return 1000 * self.ball.volume(stretch), 1000 * self.ball.lift(stretch).clip(0, self.load)

    def measure(self, balloon: LiveBalloon) -> tuple[float, float]:
        return 1000 * balloon.physics.volume, 1000 * self._pull / GRAVITY

    def scenery(self, blend: float) -> Scenery:
        return Scenery((self._basket.view(blend),))


class MorningAfter(Experiment):
    name, control, stretches = "morning-after", "Hours", (1.0, USUAL_STRETCH)
    sentence = (
        "Helium seeps out through latex, and air seeps in, so it is down by morning. The foil stays up."
    )
    axes = ("Time since it was filled (hours)", "Lift (g)")
    sweep_time, longest = 14.0, 24.0  # s, and hours
    inflation = 0.8  # 24 cm across

    def start(self) -> None:
        self._hours = 0.0  # that have been let pass
        super().start()

    def _hold(self) -> None:
        """Its string is all that holds it."""

    def scenery(self, blend: float) -> Scenery:
        return Scenery()

    def sweep(self) -> None:
        """Time runs one way, and stops at the end."""
        self.wanted = min(round(self.wanted + self.period * TICK / self.sweep_time, 9), 1.0)

    def turn(self, balloons: list[LiveBalloon]) -> None:
        """An earlier hour is reached by filling them afresh."""
        hours, table = self.longest * self.setting, self.room.balloons
        if hours < self._hours:
            self._hours = 0.0
            for balloon in table.where(table.column("helium")):
                balloon.helium = False  # A change of gas flushes out the mixture.
                balloon.helium = True
                balloon.blow_up()
            balloons[0].inflation = self.inflation
        self.room.world.age(hours - self._hours)
        self._hours, table.moves = hours, table.moves + 1

    def set_up(self, setup: Control) -> None:
        self._hours = math.inf  # A saved balloon does not say how much air has got in.
        super().set_up(setup)

    def predict(self, stretch: Floats, moles: float) -> tuple[Floats, Floats]:
        hours, lifts = fading_lift(self.ball, USUAL_STRETCH * self.inflation, self.longest)
        return hours, 1000 * lifts

    def measure(self, balloon: LiveBalloon) -> tuple[float, float]:
        return self.longest * self.setting, -1000 * balloon.physics.apparent_mass

    def show_setting(self) -> str:
        return f"{self.longest * self.setting:.1f} h"
