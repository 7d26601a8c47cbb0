"""What the real materials share: conserved contents, in a skin whose rest shape is unstretched."""

import math
from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import Any, ClassVar, NamedTuple

import numpy as np

from balloon_app.base.errors import checked_number
from balloon_app.base.records import address_of
from balloon_app.base.simd.vectors import LANES
from balloon_app.mesh.geometry import Floats
from balloon_app.physics.kernels.forces.bending import resist_bending
from balloon_app.physics.kernels.forces.gas import SETTLING_TIME
from balloon_app.physics.kernels.stability import LOOK_AHEAD, PRESSURE_STIFFNESS
from balloon_app.physics.laws.law import FILL, INFLATION, Law
from balloon_app.physics.laws.pump import SOFT_STRAIN, Pump
from balloon_app.physics.layout import Layout, Table
from balloon_app.physics.material import CONTENTS, GAS_CONSTANT, RANGES, ROOM_TEMPERATURE
from balloon_app.physics.soft_body import SoftBody

FEWEST_SUBSTEPS = 8
REFERENCE_VERTICES = 2562  # A finer skin takes more substeps than its law names, by the square root.
PRESSURE_SHARE = 0.1  # of a skin's stiffness, set aside for the pressure
SUCTION = 2.0  # times the resistance to wrinkling over √area: enough to crumple a skin round what it holds
WRINKLES = 400.0  # (2π·√area / wavelength)², for wrinkles that bending holds out
TAUT = 1.05  # times the volume at rest
DAMPING_RATIO = 0.06
SLOSHING = 0.5  # Spread over its skin, a drop needs half its mass again to wobble at Rayleigh's frequency.
LIQUID_DAMPING = 2.0  # 1/s


class Film(NamedTuple):
    """A material's answer for one rest shape."""

    columns: list[Table]  # for its kernel
    top_mode: float  # No mode's ω² exceeds this times the stiffness, over the inertia.
    stiffness: float  # N/m, the real one
    areal_density: float  # kg/m²
    firming_strain: float  # A slack skin firms by a factor of e for each this much.
    substeps: int  # the most that are worth taking
    damping: float  # 1/s
    wrinkling: float  # of its softest stiffness, with which it resists compression at the least
    rigidity: float = 0.0  # N·m, in bending
    limit: float = 0.0  # for its kernel
    damping_ratio: float = DAMPING_RATIO  # of a ball's slowest wobble, where that is more than `damping`


@dataclass(frozen=True, kw_only=True)
class RealMaterial(ABC):
    """Change a copy with `dataclasses.replace`."""

    contents: str = "air"  # or "helium", or "water"
    temperature: float = ROOM_TEMPERATURE  # K, of the contents
    friction: float = 0.6
    bounce: float = 0.7

    _kernel: ClassVar[Any]
    _ranges: ClassVar[dict[str, tuple[float, float, str]]]
    _feature_height: ClassVar[float] = 1.0  # of bumps and spikes in the rest shape; 0 refuses them

    def __post_init__(self) -> None:
        if not isinstance(self.contents, str) or self.contents not in CONTENTS:
            raise ValueError(f"contents must be one of {', '.join(CONTENTS)}, not {self.contents!r}")
        shared = {
            "temperature": (50.0, 1000.0, "K"),
            "friction": RANGES["friction"],
            "bounce": RANGES["bounce"],
        }
        for name, allowed in (shared | self._ranges).items():
            object.__setattr__(self, name, checked_number(name, getattr(self, name), *allowed))

    @abstractmethod
    def _film(self, layout: Layout, shape: Floats) -> Film: ...

    def _filling(self) -> float:
        """Pa to which a new balloon is pumped; 0 leaves it just full."""
        return 0.0

    def _stretch_holding(self, volume: float, area: float, nrt: float, outside: float) -> float | None:
        """By about how much this gas stretches a skin of this volume and area at rest, if that is known."""
        return None


class RealLaw(Law):
    material: RealMaterial

    def __init__(self, body: SoftBody, contents: str, volume: float, temperature: float) -> None:
        """It starts with `volume` of its contents, at the outside pressure."""
        super().__init__(body)
        self._pump: Pump | None = None
        self._dressed = False
        gas, held = body.record["gas"], CONTENTS[contents]
        gas["temperature"], gas["pending_moles"], gas["overpressure"] = temperature, 0, 0
        gas["settling"] = 0
        molar_volume = held.molar_volume or GAS_CONSTANT * temperature / max(gas["outside"], 1e-30)
        gas["moles"] = max(volume, 0.0) / molar_volume
        gas["mass"] = gas["moles"] * held.molar_mass
        gas["molar_mass"], gas["molar_volume"] = held

    def dress(self, material: RealMaterial) -> None:
        body, self.material = self.body, material
        record, gas, held = body.record, body.record["gas"], CONTENTS[material.contents]
        if gas["molar_mass"] != held.molar_mass:  # One gas for another, molecule for molecule.
            gas["molar_mass"], gas["mass"] = held.molar_mass, gas["moles"] * held.molar_mass
        gas["final_temperature"], gas["insistent"] = material.temperature, True
        if gas["temperature"] != material.temperature:
            gas["settling"] = SETTLING_TIME
        record["form"]["recall"], record["load"]["hydrostatic"] = 0, 1
        nearby = record["nearby"]
        nearby["friction"], nearby["bounce"], nearby["limp"] = material.friction, material.bounce, False
        body.spread_inertia(body.layout.even.shares)
        self._reshape()
        body.weigh()
        if material._filling() and not self._dressed:
            self.pump()
        self._dressed = True

    def pump(self) -> None:
        if self._pump:
            self._pump.stop()
        self.body.record["gas"]["pending_moles"] = 0
        self._pump = Pump(self.body, self.material._filling())

    @property
    def moles(self) -> float:
        gas = self.body.record["gas"]
        return max(float(gas["moles"] + gas["pending_moles"]), 0.0)

    @moles.setter
    def moles(self, moles: float) -> None:
        if self._pump:
            self._pump.stop()
        gas = self.body.record["gas"]
        gas["pending_moles"], gas["settling"] = moles - gas["moles"], SETTLING_TIME
        self.body.wake()

    def refusal(self, control: int, value: float) -> str | None:
        kind = type(self.material).__name__
        if control in (INFLATION, FILL) and value != 1:
            return f"a {kind} balloon swells by what it holds: set `moles`"
        if control < INFLATION and value and not self.material._feature_height:
            return f"{kind} does not stretch, so it has only the shape that it was cut to"
        return None

    def finish_easing(self) -> Floats | None:
        self.controls[:] = self.targets
        self._reshape()
        body, gas = self.body, self.body.record["gas"]
        volume, moles = body.shape_volume(), self.moles
        nrt, outside = moles * GAS_CONSTANT * self.material.temperature, body.air_pressure
        if gas["molar_volume"]:  # As a gas that nothing could compress.
            nrt, outside = moles * gas["molar_volume"] * 1e12, 1e12
        stretch = self.material._stretch_holding(volume, body.layout.area, nrt, outside)
        if stretch is None:
            return None
        gas["mass"] += max(gas["pending_moles"] * gas["molar_mass"], -gas["mass"])
        gas["moles"], gas["pending_moles"], gas["temperature"] = moles, 0, self.material.temperature
        gas["outside"] = gas["final_outside"] = body.air_pressure
        body.record["film"]["firmness"] = body.record["film"]["most_firmness"]
        body.record["film"]["peak_strain"] = stretch - 1
        body.weigh()
        return body.shape * stretch

    def _follow(self, moved: Floats) -> None:
        self._reshape()

    def _link(self) -> None:
        super()._link()
        self.body.record["film"]["kernel"] = address_of(type(self.material)._kernel, self.body.record, 0)
        if self.body.record["form"]["bending"]:
            self.body.record["form"]["bending_kernel"] = address_of(resist_bending, self.body.record, 0, 0.0)

    def _reshape(self) -> None:
        body, layout, record = self.body, self.body.layout, self.body.record
        key = type(self.material), self._raise_features(self.material._feature_height)
        made = self.material._film(layout, body.shape)
        body.storage["film.table"] = layout.shared_table(key, lambda: made.columns)
        film, gas, count = record["film"], record["gas"], len(body.shares)
        substeps = math.ceil(made.substeps * math.sqrt(max(count / REFERENCE_VERTICES, 1)))
        mass, top_mode = made.areal_density * layout.area, made.top_mode * (1 + PRESSURE_SHARE)
        # The softest is what the bare skin's own inertia can follow.
        softest = min(4 * mass * (60 * substeps) ** 2 / (top_mode * (1 + 2 * LOOK_AHEAD)), made.stiffness)
        most_firmness = made.stiffness / softest
        firmness = film["firmness"] * film["stiffness"] / softest
        film["mass"], film["stiffness"], film["top_mode"] = mass, softest, top_mode
        film["firmness"], film["most_firmness"] = min(max(firmness, 1), most_firmness), most_firmness
        film["far_radius"], film["scale"], film["limit"] = 0, 1, made.limit
        film["firming_strain"] = made.firming_strain
        if self._pump is None:
            film["soft_strain"], film["hard_strain"], film["working_firmness"] = SOFT_STRAIN, 1, most_firmness
        film["fewest_substeps"], film["most_substeps"], film["least_inertia"] = FEWEST_SUBSTEPS, substeps, 0
        film["substeps"] = film["substeps"] or substeps
        liquid = gas["molar_volume"] > 0
        film["damping"], film["sloshing"] = (LIQUID_DAMPING, SLOSHING) if liquid else (made.damping, 0)
        film["damping_ratio"] = made.damping_ratio
        record["mesh"]["rest_size"] = size = math.sqrt(layout.area)
        gas["pressure_limit"] = (
            PRESSURE_SHARE * made.top_mode / (PRESSURE_STIFFNESS * math.sqrt(count)) * softest
        )
        wrinkling = max(made.wrinkling * softest, WRINKLES * made.rigidity / layout.area)
        film["wrinkling"] = min(wrinkling, softest)
        gas["suction"] = SUCTION * film["wrinkling"] / size
        self._set_bending(made.rigidity, PRESSURE_SHARE * softest * made.top_mode)

    def _set_bending(self, rigidity: float, spare_stiffness: float) -> None:
        """A slack skin has no pressure, so bending may use the stiffness that was set aside for that."""
        body, layout, form = self.body, self.body.layout, self.body.record["form"]
        # The weights are √3 times the cotangent Laplacian's, and are used twice.
        form["bending"] = min(rigidity / (3 * layout.area), spare_stiffness / layout.even.top_mode**2)
        if rigidity:
            form["taut_volume"] = TAUT * body.shape_volume()
            body.storage["form.bending_weights"] = layout.shared_table(
                "bending", lambda: [layout.by_ring(layout.even.weights)]
            )
            body.storage["form.curvatures"] = np.zeros((layout.block_count * LANES, 4), np.float32)
