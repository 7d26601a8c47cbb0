"""Real latex: a small rubber skin, stretched tight by a kilopascal of gas, or by water."""

import math
from dataclasses import replace
from functools import lru_cache
from typing import ClassVar, cast

import numpy as np
from numpy.typing import ArrayLike

from balloon_app.mesh.geometry import Floats, enclosed_volume
from balloon_app.mesh.skin import Skin
from balloon_app.physics.laws.rubber import Rubber
from balloon_app.physics.material import AIR_PRESSURE, CONTENTS, GAS_CONSTANT, ROOM_TEMPERATURE
from balloon_app.physics.openings import Vent
from balloon_app.physics.world import World
from balloon_app.scene.definition import USUAL_TUNING
from balloon_app.scene.events import EventKind
from balloon_app.scene.form import Form
from balloon_app.scene.frame import USUAL_STRETCH
from balloon_app.scene.kinds.kind import WORRYING, BalloonKind, Limits, Sizing
from balloon_app.scene.needs import Need, Refusals
from balloon_app.scene.tuning import Tuning, slide

LATEX = Rubber(shear_modulus=6e5, thickness=1.2e-4)  # 3.5 g and 1.1 kPa at the usual size
PEAR_SUBSTEPS = 16  # True inertia would take 80 to 180. With these it still rings above 15 Hz.
MODEL_STRETCH = 1.12  # Much more, and a model's fattest part would swell into a ball.
FILLED = 0.95  # of its volume: a saved shape with less was still filling
FLOPPY = 1.04  # of the unstretched size, which is where an open neck leaves it


@lru_cache(maxsize=32)
def _shrunk(skin: Skin, stretch: float) -> Skin:
    return Skin(skin.vertices / stretch, skin.faces, skin.colours)


class LatexKind(BalloonKind):
    name = "latex"
    look = "latex"
    label, hint = "Latex", "Real rubber: drum-tight, and quick to burst"
    inflation_range, taut_from = (0.15, 2.4), 1.8
    gauge_range = (0.33, 2.1)
    sounds: ClassVar = {EventKind.TAP: EventKind.PING}
    refusals: ClassVar[Refusals] = {Need.MEMORY: "Only the wobbly skin has a shape memory"}
    dent, conserves_gas = 0.28, True
    limits = Limits(risk=WORRYING)
    usual_size: ClassVar[float] = 1.0  # at an inflation of 1
    usual_molar_volume: ClassVar[float] = GAS_CONSTANT * ROOM_TEMPERATURE / (AIR_PRESSURE + 1200)  # m³/mol

    def __init__(self, world: World, form: Form, position: ArrayLike, inflation: float) -> None:
        self._form = form
        self._form_volume = 4 / 3 * math.pi * form.radius**3
        self._vent: Vent | None = None
        self._kept = 1.0  # the share of its gas that has not leaked away with age
        if form.pear and not self.liquid:
            self.physics = world.add_latex(form.width, position=position, subdivisions=form.subdivisions)
            slack = self.physics.skin
            self._slack_size = math.cbrt(enclosed_volume(slack.vertices, slack.faces) / self._form_volume)
            self._latex = replace(cast(Rubber, self.physics.material), substeps=PEAR_SUBSTEPS)
            self._usual_moles = self.physics.moles
        else:
            self._slack_size = self.usual_size / MODEL_STRETCH if form.model else 1 / USUAL_STRETCH
            self._latex = LATEX
            self._usual_moles = self._form_volume * self.usual_size**3 / self.usual_molar_volume
            self.physics = world.add(
                _shrunk(form.skin, 1 / self._slack_size), self._rubber(False, Tuning()), position
            )
        self.inflation = inflation

    def _rubber(self, helium: bool, tuning: Tuning) -> Rubber:
        usual = replace(self._latex, contents="helium" if helium else "air")
        if tuning == USUAL_TUNING:
            return usual
        modulus, thickness = usual.shear_modulus, usual.thickness
        return replace(
            usual,
            shear_modulus=slide(tuning.softness, 2 * modulus, modulus, modulus / 4),
            thickness=slide(tuning.weight, thickness / 3, thickness, 5 * thickness),
            bounce=slide(tuning.bounce, 0.1, usual.bounce, 0.95),
            temperature=slide(tuning.temperature, 268, usual.temperature, 400, digits=5),
        )

    def refill(self, helium: bool, tuning: Tuning) -> None:
        if (rubber := self._rubber(helium, tuning)) != self.physics.material:
            self.physics.material = rubber

    def settle(self) -> None:
        """A slack pear is not a small full one, so scaling it would give the wrong shape."""
        center = self.physics.center
        super().settle()
        if self._form.pear and not self.liquid and not self.limp:
            points = self._form.skin.vertices * self.inflation + center
            self.physics.set_state(points, np.zeros_like(points))

    def suit(self, points: Floats) -> None:
        """With all its gas in too small a skin it would burst, so the rest is let flow in."""
        physics, moles = self.physics, self.physics.moles
        if not self.limp and (share := enclosed_volume(points, physics.skin.faces) / physics.volume) < FILLED:
            physics.moles = moles * max(share, 0)
            physics.finish_easing()
            physics.moles = moles

    def age(self, hours: float) -> None:
        if self.liquid or not (hours or self._kept != 1):
            return
        physics, rubber = self.physics, cast(Rubber, self.physics.material)
        blown = physics.moles / self._kept
        # A change of gas and back leaves none of the air that had seeped in.
        physics.material, physics.material = replace(rubber, contents="air"), rubber
        physics.moles = blown
        physics.age(hours)
        self._kept = physics.moles / blown

    @property
    def inflation(self) -> float:
        """As it was blown up, whatever it has lost with age."""
        low, high = self.inflation_range
        share = self.physics.moles / (self._kept * self._usual_moles)
        return min(max(round(math.cbrt(share), 9), low), high)

    @inflation.setter
    def inflation(self, inflation: float) -> None:
        self.physics.moles = self._kept * self._usual_moles * inflation**3

    @property
    def sizing(self) -> Sizing:
        return Sizing(per_length=1 / math.cbrt(self._form_volume), least=self._slack_size)

    @property
    def floppy_below(self) -> float:
        return FLOPPY * self._slack_size / self.usual_size

    @property
    def skin(self) -> Skin:
        return self._form.skin

    @property
    def drawn_neck(self) -> float:
        """A real neck stays narrow by being a tube, which is finer than the mesh. This skin's swells out."""
        return self.physics.taper

    def taper(self, amount: float) -> None:
        self.physics.taper = amount

    def strains(self, positions: Floats, size: float) -> Floats | None:
        return self.physics.burst_risks

    def vent(self, vertex: int, area: float) -> float:
        self._vent = self._vent or self.physics.vent(vertex, area)
        return self._vent.thrust

    def shut(self) -> None:
        if self._vent:
            self._vent.release()
        self._vent = None


WATER_BOMB = Rubber(shear_modulus=6e5, thickness=2.5e-4, contents="water", bounce=0.2, tearing_stretch=3.6)


class WaterKind(LatexKind):
    name = "water"
    label, hint = "Water", "Heavy, quivering, and it splashes"
    inflation_range, taut_from = (0.2, 2.2), 1.18
    gauge_range = (0.5, 1.4)
    sounds: ClassVar = {
        EventKind.TAP: EventKind.SLOSH,
        EventKind.APPEAR: EventKind.SLOSH,
        **dict.fromkeys((EventKind.INFLATE, EventKind.DEFLATE, EventKind.FLUTTER), EventKind.POUR),
    }
    liquid = True
    refusals: ClassVar = {
        **LatexKind.refusals,
        Need.GAS: "It is full of water. Choose another material for helium",
        Need.TUNING: "A water balloon comes in one kind. Wobbly and latex can be tuned",
    }
    usual_size = 0.66
    usual_molar_volume = CONTENTS["water"].molar_volume
    neck_area = 9e-4

    def _rubber(self, helium: bool, tuning: Tuning) -> Rubber:
        return WATER_BOMB
