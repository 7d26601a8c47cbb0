"""What the textbook says of a ball of Gent rubber. Nothing here asks the solver."""

import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from balloon_app.mesh.geometry import Floats
from balloon_app.physics.laws.rubber import DENSITY, Rubber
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
