"""A skin far softer than rubber, so that its wobble can be seen. It stands for a latex balloon.

So it is taken to be stretched as that would be, and the jet of one that is let go has that rubber's pressure.
"""

import math
from dataclasses import replace

import numpy as np

from balloon_app.base.tick import TICK
from balloon_app.base.vectors import Vector, unit
from balloon_app.mesh.geometry import Floats
from balloon_app.physics.balloon import INFLATION_RANGE
from balloon_app.physics.material import RANGES, ROOM_TEMPERATURE
from balloon_app.physics.world import World
from balloon_app.scene.form import Form
from balloon_app.scene.frame import USUAL_STRETCH
from balloon_app.scene.kinds.kind import BalloonKind
from balloon_app.scene.tuning import LATEX, Tuning

# The solver's rest lengths follow the inflation between these. Beyond them only the gas changes.
SMALLEST, LARGEST = INFLATION_RANGE
BURSTING_SIZE = 2.9
UNEVENNESS = (
    0.25  # Taut rubber spreads a load that this skin takes in one spot: its peaks count by this power.
)
LAST_BREATH = 25.0  # Pa, with which a slack skin gives up the rest of its gas


def rubber_pressure(size: float, usual_radius: float) -> float:
    """Pa in a ball of real latex, by Gent's law."""
    stretch = min(max(USUAL_STRETCH * size, 1.0), 6.5)
    room = 1 - (2 * stretch**2 + stretch**-4 - 3) / LATEX.limit
    tension = LATEX.shear_modulus * LATEX.thickness * (1 - stretch**-6) / room
    return 2 * tension * USUAL_STRETCH / (stretch * usual_radius)


class WobblyKind(BalloonKind):
    name = "wobbly"
    label, hint = "Wobbly", "Far softer than rubber, so that you see it wobble"
    icon = (
        "M12 4 C15 4 15 6 18 6.5 C22 7.5 19.5 11 20.5 14 C21.5 18 17 18 15 19.5 "
        "C12 21.5 10 19 7 19 C2.5 18.5 4.5 14.5 3.7 12 C2.5 8 6 7.5 7.5 6 C9 4.6 10 4 12 4 Z"
    )
    inflation_range, taut_from, floppy_below = (0.2, 2.95), LARGEST, 0.98 * SMALLEST
    keeps_points = False
    soft, dent = True, 0.45  # Any deeper, and it buckles past the fingertip.

    def __init__(self, world: World, form: Form, position: Vector, inflation: float) -> None:
        self._form, self._inflation = form, inflation
        self.body = world.add(form.skin, position=position, inflation=min(max(inflation, SMALLEST), LARGEST))
        self._material = self.body.material
        self.inflation = inflation

    def refill(self, helium: bool, tuning: Tuning) -> None:
        self._material = tuning.material(helium)
        self._overfill()

    @property
    def inflation(self) -> float:
        return self._inflation

    @inflation.setter
    def inflation(self, inflation: float) -> None:
        overfilled, self._inflation = max(inflation, self._inflation) > LARGEST, inflation
        self.body.inflation = min(max(inflation, SMALLEST), LARGEST)
        self.body.fill = min(inflation / SMALLEST, 1.0) ** 3
        if overfilled:
            self._overfill()

    def _overfill(self) -> None:
        """A gas that is both hotter and denser by one factor is, to the solver, that much more gas."""
        usual = self._material
        temperature = min(
            usual.temperature * max(self._inflation / LARGEST, 1.0) ** 3, RANGES["temperature"][1]
        )
        density = usual.gas_density * (temperature / usual.temperature)
        self.body.material = replace(usual, temperature=temperature, gas_density=density)

    @property
    def size(self) -> float:
        return float(self.body.scale * (self.body.material.temperature / ROOM_TEMPERATURE) ** (1 / 3))

    @property
    def swelling(self) -> float:
        return self.body.scale

    def calm_shape(self) -> Floats:
        return self.body.rest_shape * (self.size / self.body.scale)

    def taper(self, amount: float) -> None:
        self.body.taper = amount

    def strains(self, positions: Floats) -> Floats | None:
        if self.size < 0.6 * BURSTING_SIZE:
            return None
        stretches = self._stretches(positions)
        if self._form.model:  # Its shape memory leaves some parts stretched for good, so only its size tells.
            return stretches / stretches.max() * (self.size / BURSTING_SIZE)
        size = self.body.scale * stretches.mean() / (1 + self._material.stretch)
        return np.asarray((stretches / stretches.mean()) ** UNEVENNESS * (size / BURSTING_SIZE))

    def vent(self, vertex: int, area: float) -> float:
        if self._inflation <= self.inflation_range[0]:
            return 0.0
        pressure = max(rubber_pressure(self._inflation, self._form.radius), LAST_BREATH)
        flow = area * math.sqrt(2 * pressure / self._material.gas_density)  # m³/s, by Bernoulli
        left = self._inflation**3 - flow * TICK / (4 / 3 * math.pi * self._form.radius**3)
        self.inflation = max(math.cbrt(left), self.inflation_range[0])
        thrust = 2 * pressure * area
        self.body.apply_impulse(unit(self.body.center - self.body.positions[vertex]) * (thrust * TICK))
        return thrust
