"""Real latex: a small rubber skin, stretched tight by a kilopascal of gas, or by water."""

import math
from dataclasses import replace
from functools import lru_cache
from typing import ClassVar

from balloon_app.base.vectors import Vector
from balloon_app.mesh.geometry import Floats
from balloon_app.mesh.skin import Skin
from balloon_app.physics.laws.rubber import Rubber
from balloon_app.physics.material import AIR_PRESSURE, CONTENTS, GAS_CONSTANT, ROOM_TEMPERATURE
from balloon_app.physics.openings import Vent
from balloon_app.physics.world import World
from balloon_app.scene.events import EventKind
from balloon_app.scene.form import Form
from balloon_app.scene.frame import USUAL_STRETCH
from balloon_app.scene.kinds.kind import BalloonKind
from balloon_app.scene.tuning import LATEX, Tuning

MODEL_STRETCH = 1.12  # Much more, and a model's fattest part would swell into a ball.
FLOPPY = 1.04  # of the unstretched size, which is where an open neck leaves it


@lru_cache(maxsize=32)
def _shrunk(skin: Skin, stretch: float) -> Skin:
    return Skin(skin.vertices / stretch, skin.faces, skin.colours)


class LatexKind(BalloonKind):
    name = "latex"
    look = "latex"
    label, hint = "Latex", "Real rubber: drum-tight, and quick to burst"
    icon = "M12 18 C5 14 4 2.5 12 2.5 C20 2.5 19 14 12 18 L10 21 L14 21 Z"
    inflation_range, taut_from = (0.15, 2.4), 1.8
    sounds: ClassVar = {EventKind.TAP: EventKind.PING}
    dent = 0.28
    limit: ClassVar[float] = 6.5  # the stretch at which it tears
    usual_size: ClassVar[float] = 1.0  # at an inflation of 1
    usual_molar_volume: ClassVar[float] = GAS_CONSTANT * ROOM_TEMPERATURE / (AIR_PRESSURE + 1200)  # m³/mol

    def __init__(self, world: World, form: Form, position: Vector, inflation: float) -> None:
        self._form = form
        self._slack_size = self.usual_size / MODEL_STRETCH if form.model else 1 / USUAL_STRETCH
        self._form_volume = 4 / 3 * math.pi * form.radius**3
        self._usual_moles = self._form_volume * self.usual_size**3 / self.usual_molar_volume
        self._vent: Vent | None = None
        self.body = world.add(
            _shrunk(form.skin, 1 / self._slack_size), self._rubber(False, Tuning()), position
        )
        self.inflation = inflation
        self._size = max(inflation * self.usual_size, self._slack_size)

    def _rubber(self, helium: bool, tuning: Tuning) -> Rubber:
        return tuning.rubber(replace(LATEX, contents="helium" if helium else "air"))

    def refill(self, helium: bool, tuning: Tuning) -> None:
        self.body.material = self._rubber(helium, tuning)

    @property
    def inflation(self) -> float:
        low, high = self.inflation_range
        return min(max(round(math.cbrt(self.body.moles / self._usual_moles), 9), low), high)

    @inflation.setter
    def inflation(self, inflation: float) -> None:
        self.body.moles = self._usual_moles * inflation**3

    @property
    def size(self) -> float:
        return self._size

    @property
    def floppy_below(self) -> float:
        return FLOPPY * self._slack_size / self.usual_size

    @property
    def skin(self) -> Skin:
        return self._form.skin

    @property
    def funnel(self) -> float:
        """A real neck stays narrow by being a tube, which is finer than the mesh. This skin's swells out."""
        return self.body.taper * min((self._size / self._slack_size - 1) / 1.5, 1.0)

    def taper(self, amount: float) -> None:
        self.body.taper = amount

    def tick(self) -> None:
        self._size = max(math.cbrt(max(self.body.volume, 0.0) / self._form_volume), self._slack_size)

    def strains(self, positions: Floats) -> Floats | None:
        if self._size < 0.5 * self.limit * self._slack_size and not (self._form.model or self.liquid):
            return None
        return self._stretches(positions) / self.limit

    def vent(self, vertex: int, area: float) -> float:
        self._vent = self._vent or self.body.vent(vertex, area)
        return self._vent.thrust

    def shut(self) -> None:
        if self._vent:
            self._vent.release()
        self._vent = None


WATER_BOMB = Rubber(shear_modulus=6e5, thickness=2.5e-4, contents="water", bounce=0.2)


class WaterKind(LatexKind):
    name = "water"
    label, hint = "Water", "Heavy, quivering, and it splashes"
    icon = "M12 2.5 C14.5 7 19 10.5 19 15 C19 23.5 5 23.5 5 15 C5 10.5 9.5 7 12 2.5 Z"
    inflation_range, taut_from = (0.2, 2.2), 1.18
    sounds: ClassVar = {
        EventKind.TAP: EventKind.SLOSH,
        EventKind.APPEAR: EventKind.SLOSH,
        **dict.fromkeys((EventKind.INFLATE, EventKind.DEFLATE, EventKind.FLUTTER), EventKind.POUR),
    }
    liquid = True
    limit, usual_size = 4.25, 0.66
    usual_molar_volume = CONTENTS["water"].molar_volume
    neck_area = 9e-4

    def _rubber(self, helium: bool, tuning: Tuning) -> Rubber:
        return WATER_BOMB
