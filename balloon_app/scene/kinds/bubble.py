"""A long balloon, or the part of one between two twists: a rubber tube that keeps its own gas."""

import math
from dataclasses import dataclass, replace
from typing import ClassVar

import numpy as np

from balloon_app.base.tick import TICK
from balloon_app.base.vectors import Vector
from balloon_app.mesh.geometry import Floats
from balloon_app.mesh.skin import Skin
from balloon_app.physics.laws.real import Film
from balloon_app.physics.laws.rubber import Rubber
from balloon_app.physics.layout import Layout
from balloon_app.physics.world import World
from balloon_app.scene.events import EventKind
from balloon_app.scene.form import Form
from balloon_app.scene.kinds.kind import WORRYING, BalloonKind
from balloon_app.scene.tube import tube_of
from balloon_app.scene.tuning import Tuning

SHORT = (0.1, 0.2)  # m, unstretched: a tube that counts as short, and one that counts as long
FEW_SUBSTEPS = 20
LIVELY_DAMPING = 3.0  # 1/s


@dataclass(frozen=True)
class ModellingRubber(Rubber):
    """A dog has ten skins that never stop touching, so a short one takes fewer substeps."""

    lively: bool = False  # A long one bends so slowly that, with a ball's damping, it would only creep back.

    def _film(self, layout: Layout, shape: Floats) -> Film:
        film, length = super()._film(layout, shape), np.ptp(shape[:, 0])
        if self.lively and length > SHORT[1]:
            film = film._replace(damping=LIVELY_DAMPING, damping_ratio=0.0)
        return film._replace(substeps=round(np.interp(length, SHORT, (FEW_SUBSTEPS, film.substeps))))


# Far softer than latex. The shapes are the same, and it needs far less extra inertia.
RUBBER = ModellingRubber(shear_modulus=2e4, friction=0.4, bounce=0.95)
SLIPPERY = 0.05
BURSTING_MOLES = 0.0065  # more than fills it: between what one twist and two displace
STRAINING_RATE = 1.5  # of that, each second
BURSTING_PRESSURE = 15_000.0  # Pa
UNNOTICED = 0.1


class BubbleKind(BalloonKind):
    """Its inflation is its gas, over that which swells it from end to end."""

    name = "bubble"
    inflation_range = (1e-3, 4.0)
    sounds: ClassVar = {EventKind.TAP: EventKind.PING}
    has_regions = hangs = False

    def __init__(self, world: World, form: Form, position: Vector, inflation: float) -> None:
        self._form, self.tube = form, tube_of(form.skin)
        self.body = world.add(self.tube.skin, RUBBER, position)
        self.inflation, self._strain = inflation, 0.0

    def refill(self, helium: bool, tuning: Tuning) -> None:
        if (contents := "helium" if helium else "air") != self.body.material.contents:
            self.body.material = replace(self.body.material, contents=contents)

    @property
    def inflation(self) -> float:
        return self._inflation

    @inflation.setter
    def inflation(self, inflation: float) -> None:
        self._inflation = inflation
        self.body.moles = inflation * self.tube.full_moles

    @property
    def size(self) -> float:
        return math.cbrt(self._inflation)

    @property
    def skin(self) -> Skin:
        return self._form.skin

    def hold(self, held: bool, bent: bool) -> None:
        """In the hands it slides on its neighbours, to be arranged, and is steadied unless bent."""
        material = self.body.material
        assert isinstance(material, ModellingRubber)
        friction, lively = SLIPPERY if held else RUBBER.friction, bent or not held
        if (material.friction, material.lively) != (friction, lively):
            self.body.material = replace(material, friction=friction, lively=lively)

    def strains(self, positions: Floats) -> Floats | None:
        """Gas that has no tail to go to strains it, worst beside the twist. So does a crushing."""
        excess = (self._inflation - 1) * self.tube.full_moles / BURSTING_MOLES
        self._strain = min(self._strain + STRAINING_RATE * TICK, excess) if excess > 0 else 0.0
        strain = max(self._strain, float(self.body.overpressure > BURSTING_PRESSURE))
        if strain < UNNOTICED:
            return None
        return np.where(self.tube.ring_of == 3, WORRYING + (1 - WORRYING) * strain, 0.0)
