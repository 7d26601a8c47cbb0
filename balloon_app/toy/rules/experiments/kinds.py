"""The five experiments."""

from dataclasses import replace

import numpy as np

from balloon_app.balloon.arithmetic import norm
from balloon_app.base.tick import TICK
from balloon_app.base.vectors import Ray
from balloon_app.mesh.geometry import Floats
from balloon_app.physics.material import AIR_PRESSURE
from balloon_app.physics.openings import Pipe
from balloon_app.toy.rules.balloons.hover import GRAVITY
from balloon_app.toy.rules.balloons.toy_balloon import ToyBalloon
from balloon_app.toy.rules.command import Command
from balloon_app.toy.rules.experiments.experiment import Experiment
from balloon_app.toy.rules.experiments.theory import FREEZING
from balloon_app.toy.rules.furniture import sizes
from balloon_app.toy.rules.furniture.basket import Basket
from balloon_app.toy.rules.playroom import Playroom
from balloon_app.toy.rules.scenery import PropView, Scenery
from balloon_app.toy.rules.spatial import across
from balloon_app.toy.rules.tools.tool import Tool, ToolPress

TAP, TAP_REACH = np.array([0, sizes.PIPE_HEIGHT, 0]), 0.05  # m
SETTLING = 66  # ticks for the solver to bring about a new pressure or temperature


class OnRubbersCurve(Experiment):
    axes = ("Stretch (times its slack width)", "Pressure (kPa)")

    def predict(self, stretch: Floats, moles: float) -> tuple[Floats, Floats]:
        return stretch, self.ball.overpressure(stretch) / 1000

    def measure(self, balloon: ToyBalloon) -> tuple[float, float]:
        return self.stretch_of(balloon), balloon.body.overpressure / 1000


class RubberCurve(OnRubbersCurve):
    name, control, stretches = "rubber-curve", "Air", (1.0, 5.8)
    sentence = "A balloon is hardest to blow up at the very start, and again just before it bursts."
    inflations = (0.345, 1.85)

    def turn(self, balloons: list[ToyBalloon]) -> None:
        low, high = self.inflations
        balloons[0].stuff.inflation = low * (high / low) ** self.setting

    def show_setting(self) -> str:
        return "".join(f"{balloon.body.moles:.3f} mol" for balloon in self.subjects)


class TwoBalloons(OnRubbersCurve):
    name, control, stretches = "two-balloons", "Tap", (1.0, 4.0)
    sentence = "Open the tap: the small balloon has the higher pressure, so it blows the large one up."
    stands = (-sizes.PIPE_REACH, sizes.PIPE_REACH)
    widest, opens_at = 2.5e-5, 2.5  # m² and s
    _pipe: Pipe | None = None
    _ends: tuple[object, ...] = ()
    _ray: Ray | None = None

    def steer(self, command: Command) -> Command:
        self._ray = command.pointer
        return command

    def hit(self, ray: Ray) -> bool:
        return norm(across(ray, TAP)) < TAP_REACH

    def press(self, tool: Tool, focus: Floats) -> ToolPress:
        if self._ray and self.hit(self._ray):
            self.automatic, self.wanted = False, float(self.wanted < 0.5)
        return super().press(tool, focus)

    def sweep(self) -> None:
        self.wanted = min(max(2 * (self._ticks * TICK - self.opens_at), 0.0), 1.0)

    def turn(self, balloons: list[ToyBalloon]) -> None:
        first, second = (balloon.body for balloon in balloons)
        if self._ends != (first, second):  # An undo makes them anew.
            self._pipe, self._ends = self.playroom.world.connect(first, second, 0.0), (first, second)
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

    def turn(self, balloons: list[ToyBalloon]) -> None:
        self.playroom.world.air_pressure = AIR_PRESSURE * self.lowest**self.setting

    def predict(self, stretch: Floats, moles: float) -> tuple[Floats, Floats]:
        return self.ball.outside_pressure(stretch, moles) / 1000, 1000 * self.ball.volume(stretch)

    def measure(self, balloon: ToyBalloon) -> tuple[float, float]:
        return self.playroom.world.air_pressure / 1000, 1000 * balloon.body.volume

    def show_setting(self) -> str:
        return f"{self.playroom.world.air_pressure / 1000:.0f} kPa"

    def apparatus(self) -> tuple[PropView, ...]:
        return PropView("plinth", np.zeros(3)), PropView("jar", np.zeros(3))


class HotAndCold(Experiment):
    name, control, stretches = "hot-and-cold", "Heat", (2.1, 3.66)
    sentence = "Warm gas swells and cold gas shrinks, on a line that reaches zero at −273 °C."
    axes = ("Temperature (°C)", "Volume (litres)")
    period, first_setting, points_to = SETTLING, 0.5, (-FREEZING, 0.0)
    coldest, hottest = -160.0, 200.0  # °C

    def turn(self, balloons: list[ToyBalloon]) -> None:
        body = balloons[0].body
        body.material = replace(body.material, temperature=FREEZING + self._celsius)

    @property
    def _celsius(self) -> float:
        return self.coldest + (self.hottest - self.coldest) * self.setting

    def predict(self, stretch: Floats, moles: float) -> tuple[Floats, Floats]:
        return self.ball.temperature(stretch, moles) - FREEZING, 1000 * self.ball.volume(stretch)

    def measure(self, balloon: ToyBalloon) -> tuple[float, float]:
        return balloon.body.material.temperature - FREEZING, 1000 * balloon.body.volume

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

    def __init__(self, playroom: Playroom) -> None:
        super().__init__(playroom)
        self._basket, self._pull = Basket(playroom, self.load), 0.0

    def start(self) -> None:
        self._basket.put(np.array([0, sizes.BASKET[1] / 2, 0]))
        super().start()

    def _hold(self) -> None:
        self._basket.tied = [balloon.identity for balloon in self.subjects]
        self._basket.tick()
        self._pull += (self._basket.tension - self._pull) / 10  # as a spring balance smooths it

    def predict(self, stretch: Floats, moles: float) -> tuple[Floats, Floats]:
        return 1000 * self.ball.volume(stretch), 1000 * self.ball.lift(stretch).clip(0, self.load)

    def measure(self, balloon: ToyBalloon) -> tuple[float, float]:
        return 1000 * balloon.body.volume, 1000 * self._pull / GRAVITY

    def scenery(self, blend: float) -> Scenery:
        return Scenery(
            (self._basket.view(blend),), strings=self._basket.string_views() if self.subjects else ()
        )
