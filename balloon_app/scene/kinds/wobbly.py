"""A skin far softer than rubber, so that its wobble can be seen. It stands for a latex balloon.

So it is taken to be stretched as that would be, and the jet of one that is let go has that rubber's pressure.
"""

import math
from dataclasses import replace

import numpy as np
from numpy.typing import ArrayLike

from balloon_app.base.tick import TICK
from balloon_app.base.vectors import unit
from balloon_app.mesh.geometry import Floats
from balloon_app.physics.balloon import INFLATION_RANGE
from balloon_app.physics.material import MATERIALS, ROOM_TEMPERATURE, Material
from balloon_app.physics.world import World
from balloon_app.scene.form import Form
from balloon_app.scene.frame import USUAL_STRETCH
from balloon_app.scene.kinds.kind import BalloonKind, Limits, Sizing
from balloon_app.scene.kinds.latex import LATEX
from balloon_app.scene.tuning import Tuning, slide

# The solver's rest lengths follow the inflation between these. Beyond them only the gas changes.
SMALLEST, LARGEST = INFLATION_RANGE
BURSTING_SIZE = 2.9
UNEVENNESS = (
    0.25  # Real rubber would spread a load that this skin takes in one spot: peaks count by this power.
)
LAST_BREATH = 25.0  # Pa, with which a slack skin gives up the rest of its gas


def soft_material(tuning: Tuning, helium: bool = False, coarse: bool = False) -> Material:
    """Every setting gives a material well within the solver's ranges."""
    middle = MATERIALS["helium" if helium else "latex"]
    if coarse:  # It is seen only in a crowd, where a softer skin saves substeps and a slippery one flows.
        middle = replace(middle, mass=0.0008, stiffness=0.6, bounce=0.5, friction=0.3)
    mass = slide(tuning.weight, 0.0004, middle.mass, 0.02)
    # A heavier skin is a thicker one, which also keeps it from sagging into a puddle.
    stiffness = middle.stiffness * (1 + (mass - middle.mass) / 0.02)
    return replace(
        middle,
        mass=mass,
        memory=round(tuning.memory, 3),
        stiffness=slide(tuning.softness, 3 * stiffness, stiffness, 0.35 * stiffness),
        damping=slide(tuning.bounce, 25, middle.damping, 1.2),
        bounce=slide(tuning.bounce, 0.1, middle.bounce, 0.95),
        temperature=slide(tuning.temperature, 268, middle.temperature, 400, digits=5),
    )


def rubber_pressure(size: float, usual_radius: float) -> float:
    """Pa in a ball of real latex, by Gent's law."""
    stretch = min(max(USUAL_STRETCH * size, 1.0), 6.5)
    room = 1 - (2 * stretch**2 + stretch**-4 - 3) / LATEX.limit
    tension = LATEX.shear_modulus * LATEX.thickness * (1 - stretch**-6) / room
    return 2 * tension * USUAL_STRETCH / (stretch * usual_radius)


class WobblyKind(BalloonKind):
    name = "wobbly"
    label, hint = "Wobbly", "Far softer than rubber, so that you see it wobble"
    inflation_range, taut_from, floppy_below = (0.2, 2.95), LARGEST, 0.98 * SMALLEST
    keeps_points, limits = False, Limits(size=0.6 * BURSTING_SIZE)
    soft, dent = True, 0.45  # Any deeper, and it buckles past the fingertip.

    def __init__(self, world: World, form: Form, position: ArrayLike, inflation: float) -> None:
        self._form, self._inflation = form, inflation
        self.physics = world.add(
            form.skin, position=position, inflation=min(max(inflation, SMALLEST), LARGEST)
        )
        self._material = MATERIALS["latex"]
        self.inflation = inflation

    def refill(self, helium: bool, tuning: Tuning) -> None:
        if not self._form.model:  # Shape memory does nothing to a ball, and easing it would cost every tick.
            tuning = replace(tuning, memory=1.0)
        self.physics.material = self._material = soft_material(tuning, helium, self._form.coarse)

    @property
    def inflation(self) -> float:
        return self._inflation

    @inflation.setter
    def inflation(self, inflation: float) -> None:
        self._inflation = inflation
        self.physics.inflation = scale = min(max(inflation, SMALLEST), LARGEST)
        self.physics.fill = (inflation / scale) ** 3

    @property
    def sizing(self) -> Sizing:
        return Sizing(per_scale=math.cbrt(self._material.temperature / ROOM_TEMPERATURE))

    def calm_shape(self) -> Floats:
        return self.physics.rest_shape * (self.sizing.per_scale * math.cbrt(max(self.physics.fill, 1)))

    def taper(self, amount: float) -> None:
        self.physics.taper = amount

    def strains(self, positions: Floats, size: float) -> Floats | None:
        stretches = self._stretches(positions)
        if self._form.model:  # Its shape memory leaves some parts stretched for good, so only its size tells.
            return stretches / stretches.max() * (size / BURSTING_SIZE)
        mean = self.physics.scale * stretches.mean() / (1 + self._material.stretch)
        return np.asarray((stretches / stretches.mean()) ** UNEVENNESS * (mean / BURSTING_SIZE))

    def vent(self, vertex: int, area: float) -> float:
        if self._inflation <= self.inflation_range[0]:
            return 0.0
        pressure = max(rubber_pressure(self._inflation, self._form.radius), LAST_BREATH)
        flow = area * math.sqrt(2 * pressure / self._material.gas_density)  # m³/s, by Bernoulli
        left = self._inflation**3 - flow * TICK / (4 / 3 * math.pi * self._form.radius**3)
        self.inflation = max(math.cbrt(left), self.inflation_range[0])
        thrust = 2 * pressure * area
        self.physics.apply_impulse(
            unit(self.physics.center - self.physics.positions[vertex]) * (thrust * TICK)
        )
        return thrust
