"""A long balloon, or the part of one between two twists: a rubber tube that keeps its own gas."""

import math
from dataclasses import replace
from typing import Any, ClassVar

import numpy as np
from numpy.typing import ArrayLike

from balloon_app.base.tick import TICK
from balloon_app.mesh.geometry import Floats
from balloon_app.mesh.skin import Skin
from balloon_app.physics.laws.rubber import Rubber
from balloon_app.physics.world import World
from balloon_app.scene.events import EventKind
from balloon_app.scene.form import Form
from balloon_app.scene.kinds.kind import WORRYING, BalloonKind, Limits, Sizing
from balloon_app.scene.needs import Need
from balloon_app.scene.tube import AROUND, SHORTEST_LOOP, tube_of
from balloon_app.scene.tuning import Tuning

SHORT = (0.1, 0.2)  # m, unstretched: a tube that counts as short, and one that counts as long
SUBSTEPS = (20, 48)  # the most that each of those takes
LIVELY_DAMPING = 3.0  # 1/s. A long one bends so slowly that, with a ball's damping, it would only creep back.


# Far softer than latex. The shapes are the same, and it needs far less extra inertia.
RUBBER = Rubber(shear_modulus=2e4, friction=0.4, bounce=0.95)
CREASE_RESISTANCE = 3.0  # With less, a tail that meets a wall folds through itself.
TAIL_ROOT = 0.03  # m of unstretched tube, at the end of the bulge
WHIPPING = 0.1  # m/s, from which a tail is damped
TAIL_DAMPING = 0.6  # of that motion, in a tick
SLIPPERY = 0.05
BURSTING_MOLES = 0.0065  # more than fills it: between what one twist and two displace
STRAINING_RATE = 0.6  # of that, each second: slow enough to be seen, and undone
BURSTING_PRESSURE = 15_000.0  # Pa
UNNOTICED = 0.1


class BubbleKind(BalloonKind):
    """Its inflation is its gas, over that which swells it from end to end."""

    name = "bubble"
    inflation_range, gauge_range = (1e-3, 4.0), (0.0, 1.0)
    sounds: ClassVar = {EventKind.TAP: EventKind.PING}
    hangs = False
    refusals: ClassVar = {
        Need.SHAPING: "A long balloon is shaped by twisting it",
        **dict.fromkeys(
            (Need.MATERIAL, Need.TUNING, Need.MEMORY), "A long balloon comes in one kind of rubber"
        ),
        Need.RESIZING: "A long balloon comes in one size",
        Need.MODEL: "Use Stand it up for a long balloon",
    }

    def __init__(self, world: World, form: Form, position: ArrayLike, inflation: float) -> None:
        self._form, self.tube = form, tube_of(form.skin)
        # A dog has ten skins that never stop touching, so a short one takes fewer substeps.
        substeps = round(np.interp(self.tube.length, SHORT, SUBSTEPS))
        kinks = self.tube.tail or self.tube.length >= SHORTEST_LOOP
        self._rubber = replace(RUBBER, substeps=substeps, crease_resistance=CREASE_RESISTANCE * kinks)
        self.physics = world.add(self.tube.skin, self._rubber, position)
        noticed = 1 + UNNOTICED * BURSTING_MOLES / self.tube.full_moles
        self.limits = Limits(size=math.cbrt(noticed), overpressure=BURSTING_PRESSURE)
        self.inflation = inflation
        self._strain, self._lively = min(self._excess, 1.0), False

    def refill(self, helium: bool, tuning: Tuning) -> None:
        self._use(contents="helium" if helium else "air")

    @property
    def inflation(self) -> float:
        return self._inflation

    @inflation.setter
    def inflation(self, inflation: float) -> None:
        self._inflation = inflation
        self.physics.moles = inflation * self.tube.full_moles

    @property
    def sizing(self) -> Sizing:
        return Sizing(least=math.cbrt(self._inflation))

    @property
    def skin(self) -> Skin:
        return self._form.skin

    def hold(self, held: bool, bent: bool) -> None:
        """In the hands it slides on its neighbours, to be arranged, and is steadied unless bent."""
        self._lively = lively = (bent or not held) and self.tube.length > SHORT[1]
        self._use(
            friction=SLIPPERY if held else RUBBER.friction,
            damping=LIVELY_DAMPING if lively else RUBBER.damping,
            damping_ratio=0.0 if lively else RUBBER.damping_ratio,
        )

    @property
    def whips(self) -> bool:
        """Whether it needs `damp_tail` before each step."""
        return self._lively and self.tube.tail

    def damp_tail(self) -> None:
        """Damp the thin tail's motion about the bulge. Rubber this soft would crumple through itself."""
        past = self.tube.stations[self.tube.ring_of] - self.tube.bulge(self.physics.moles)
        root, tail = (past > -TAIL_ROOT) & (past < 0), past >= 0
        if min(root.sum(), tail.sum()) < 2 * AROUND:
            return
        positions, velocities = self.physics.positions, self.physics.velocities.copy()
        arms, drift = positions - positions[root].mean(axis=0), velocities[root].mean(axis=0)
        inertia = np.sum(arms[root] ** 2) * np.eye(3) - arms[root].T @ arms[root]
        spin = np.linalg.solve(inertia, np.cross(arms[root], velocities[root] - drift).sum(axis=0))
        whipping = velocities[tail] - drift - np.cross(spin, arms[tail])
        if np.abs(whipping).max() > WHIPPING:
            velocities[tail] -= TAIL_DAMPING * whipping
            self.physics.set_state(positions, velocities)

    def _use(self, **changes: Any) -> None:
        if (rubber := replace(self._rubber, **changes)) != self._rubber:
            self.physics.material = self._rubber = rubber

    @property
    def _excess(self) -> float:
        """The gas that has no tail to go to, over as much as bursts it."""
        return (self._inflation - 1) * self.tube.full_moles / BURSTING_MOLES

    @property
    def strained(self) -> bool:
        return self._excess > UNNOTICED

    @property
    def cause_of_burst(self) -> str:
        return "It burst: its air had nowhere to go" if self._excess >= 1 else "It burst: it was crushed"

    def strains(self, positions: Floats, size: float) -> Floats | None:
        """Too much gas strains it, worst beside the twist. So does a crushing."""
        load = max(self._excess, float(self.physics.overpressure > BURSTING_PRESSURE))
        self._strain = strain = min(max(self._strain, UNNOTICED) + STRAINING_RATE * TICK, load)
        if strain < UNNOTICED:
            return None
        return np.where(self.tube.ring_of == 3, WORRYING + (1 - WORRYING) * strain, 0.0)
