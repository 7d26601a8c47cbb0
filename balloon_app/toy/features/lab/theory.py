"""What the textbook says of a ball of Gent rubber. Nothing here asks the solver."""

import math
from dataclasses import dataclass
from functools import lru_cache

import numpy as np
from numpy.typing import ArrayLike

from balloon_app.mesh.geometry import Floats
from balloon_app.physics.aging import AIR_SHARE
from balloon_app.physics.laws.rubber import DENSITY, PERMEABILITY, Rubber
from balloon_app.physics.material import AIR_DENSITY, AIR_PRESSURE, CONTENTS, GAS_CONSTANT

FREEZING = 273.15  # K


@dataclass(frozen=True)
class RubberBall:
    """The methods take stretches, and give SI units."""

    rubber: Rubber
    radius: float  # m, unstretched

    def volume(self, stretch: ArrayLike) -> Floats:
        return 4 / 3 * math.pi * (self.radius * np.asarray(stretch)) ** 3

    def overpressure(self, stretch: ArrayLike) -> Floats:
        s, rubber = np.asarray(stretch), self.rubber
        stiffening = 1 - (2 * s**2 + s**-4 - 3) / rubber.limit
        return np.asarray(
            2 * rubber.shear_modulus * rubber.thickness / self.radius * (1 / s - s**-7) / stiffening
        )

    def outside_pressure(self, stretch: ArrayLike, moles: float) -> Floats:
        return moles * GAS_CONSTANT * self.rubber.temperature / self.volume(stretch) - self.overpressure(
            stretch
        )

    def temperature(self, stretch: ArrayLike, moles: float) -> Floats:
        return (AIR_PRESSURE + self.overpressure(stretch)) * self.volume(stretch) / (moles * GAS_CONSTANT)

    def lift(self, stretch: ArrayLike) -> Floats:
        """In kg: the displaced air, less the gas and the skin."""
        rubber = self.rubber
        molar_volume = GAS_CONSTANT * rubber.temperature / (AIR_PRESSURE + self.overpressure(stretch))
        skin = DENSITY * rubber.thickness * 4 * math.pi * self.radius**2
        return (AIR_DENSITY - CONTENTS[rubber.contents].molar_mass / molar_volume) * self.volume(
            stretch
        ) - skin


@lru_cache(maxsize=4)
def fading_lift(ball: RubberBall, stretch: float, hours: float) -> tuple[Floats, Floats]:
    """Hours, and the lift in kg, of a ball that starts full of helium at this stretch.

    By Fick's law, a gas passes as the area, over the thickness, times the drop in its partial pressure.
    """
    rubber, stretches = ball.rubber, np.linspace(1, 1.01 * stretch, 200)
    pressures = AIR_PRESSURE + ball.overpressure(stretches)
    amounts = pressures * ball.volume(stretches) / (GAS_CONSTANT * rubber.temperature)
    area, (times, step) = 4 * math.pi * ball.radius**2, np.linspace(0, hours, 400, retstep=True)
    held, lifts = np.array([np.interp(stretch, stretches, amounts), 0.0]), []  # moles of helium and of air
    for _ in times:
        now, pressure = (np.interp(held.sum(), amounts, values) for values in (stretches, pressures))
        gas = held @ (CONTENTS["helium"].molar_mass, CONTENTS["air"].molar_mass)
        lifts.append(AIR_DENSITY * ball.volume(now) - gas - DENSITY * rubber.thickness * area)
        passing = PERMEABILITY * np.array([1, AIR_SHARE]) * (area * now**2) / (rubber.thickness / now**2)
        held -= 3600 * step * passing * (pressure * held / held.sum() - (0, AIR_PRESSURE))
    return times, np.array(lifts)
