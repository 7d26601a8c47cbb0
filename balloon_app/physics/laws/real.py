"""What the real materials share: conserved contents, in a skin whose rest shape is unstretched."""

import math
from abc import ABC, abstractmethod
from collections.abc import Hashable
from dataclasses import dataclass
from typing import Any, ClassVar, NamedTuple
from weakref import WeakKeyDictionary

import numpy as np

from balloon_app.base.errors import checked_integer, checked_number
from balloon_app.base.records import address_of
from balloon_app.base.simd.vectors import LANES
from balloon_app.mesh.geometry import Floats, enclosed_volume
from balloon_app.physics.balloon_collider import BalloonCollider
from balloon_app.physics.kernels.forces.bending import resist_bending
from balloon_app.physics.kernels.forces.gas import SETTLING_TIME
from balloon_app.physics.kernels.forces.liquid import carry_liquid
from balloon_app.physics.kernels.forces.shape_matching import pull_to_rest_shape
from balloon_app.physics.kernels.stability import LOOK_AHEAD, PRESSURE_STIFFNESS
from balloon_app.physics.kernels.state import MEMORY_PULL
from balloon_app.physics.laws.law import FILL, INFLATION, Law
from balloon_app.physics.laws.pump import SOFT_STRAIN, Pump
from balloon_app.physics.layout import Layout, Table
from balloon_app.physics.material import CONTENTS, GAS_CONSTANT, RANGES, ROOM_TEMPERATURE

FEWEST_SUBSTEPS, MAX_SUBSTEPS = 8, 1000
REFERENCE_VERTICES = 2562  # A finer skin takes more substeps than its law names, by the square root.
PRESSURE_SHARE = 0.1  # of a skin's stiffness, set aside for the pressure
SUCTION = 2.0  # times the resistance to wrinkling over √area: enough to crumple a skin round what it holds
WRINKLES = 400.0  # (2π·√area / wavelength)², for wrinkles that bending holds out
FORM_STIFFNESS = 80.0  # of an edge's, shared among all the vertices
TAUT = 1.05  # times the volume at rest
DAMPING_RATIO = 0.06
# A ball's slowest wobble moves 3/2 of its contents and all the air that it displaces, by Lamb. Its inertia
# has 1 and 1/2 of those.
SLOSHING = 0.5
LIQUID_DAMPING = 2.0  # 1/s


class Membrane(NamedTuple):
    """How a material resists stretching, for one rest shape."""

    columns: list[Table]  # for its kernel
    top_mode: float  # No mode's ω² exceeds this times the stiffness, over the inertia.
    stiffness: float  # N/m, the real one
    areal_density: float  # kg/m²
    firming_strain: float  # A slack skin firms by a factor of e for each this much.
    substeps: int  # the most that are worth taking while it is limp or still
    damping: float  # 1/s
    wrinkling: float  # of its softest stiffness, with which it resists compression at the least
    rigidity: float = 0.0  # N·m, in bending
    crease_resistance: float = 0.0  # see Rubber
    limit: float = 0.0  # for its kernel
    damping_ratio: float = DAMPING_RATIO  # of a ball's slowest wobble, where that is more than `damping`
    sloshing: float = 0.0  # SLOSHING, if a wobble of gas moves the skin only along its normals
    form: Floats | None = None  # vertices that shape memory draws it to, as strongly as its kernel says


@dataclass(frozen=True, kw_only=True)
class RealMaterial(ABC):
    """Change a copy with `dataclasses.replace`."""

    contents: str = "air"  # or "helium", or "water"
    temperature: float = ROOM_TEMPERATURE  # K, of the contents
    friction: float = 0.6
    bounce: float = 0.7
    substeps: int | None = None  # the most that it takes. With too few it is cheaper, and rings too slowly.

    _kernel: ClassVar[Any]
    _ranges: ClassVar[dict[str, tuple[float, float, str]]]
    _permeability: ClassVar[float]  # mol/(m·s·Pa), to helium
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
        if self.substeps is not None:
            substeps = checked_integer("substeps", self.substeps, FEWEST_SUBSTEPS, MAX_SUBSTEPS)
            object.__setattr__(self, "substeps", substeps)

    @abstractmethod
    def _membrane(self, layout: Layout, shape: Floats) -> Membrane: ...

    @property
    @abstractmethod
    def _wall(self) -> float:
        """Its thickness in m, unstretched."""

    @abstractmethod
    def _states(
        self, volume: float, area: float, outside: float, full_volume: float, overpressure: float
    ) -> tuple[Floats, Floats, Floats]:
        """Its stretch, nRT and pressure at rest, from empty upwards.

        `volume` and `area` are the rest shape's. It now has `full_volume` and `overpressure`.
        """

    @abstractmethod
    def _tearing(self) -> tuple[float, float]:
        """The stretch at which it tears, or else 0 and the tension in N/m."""

    def _filling(self) -> float:
        """Pa to which a new balloon is pumped; 0 leaves it just full."""
        return 0.0

    def _stretch_holding(self, volume: float, area: float, nrt: float, outside: float) -> float | None:
        """By about how much this gas stretches a skin of this volume and area at rest, if that is known."""
        return None


# Each skin's last membrane, with its material and shape. Adding one balloon asks for it several times.
_LATEST: WeakKeyDictionary[Layout, tuple[RealMaterial, Hashable, Membrane]] = WeakKeyDictionary()


class RealLaw(Law):
    material: RealMaterial

    def __init__(self, collider: BalloonCollider, contents: str, volume: float, temperature: float) -> None:
        """It starts with `volume` of its contents, at the outside pressure."""
        super().__init__(collider)
        self._pump: Pump | None = None
        self._has_material = False
        held, outside = CONTENTS[contents], max(collider.record["gas"]["outside"], 1e-30)
        moles = max(volume, 0.0) / (held.molar_volume or GAS_CONSTANT * temperature / outside)
        collider.set("gas", moles=moles, mass=moles * held.molar_mass, temperature=temperature)
        collider.set("gas", molar_mass=held.molar_mass, molar_volume=held.molar_volume, overpressure=0)
        collider.set("settling", moles=0, time_left=0)

    def set_material(self, material: RealMaterial) -> None:
        collider, self.material = self.collider, material
        gas, held = collider.record["gas"], CONTENTS[material.contents]
        if gas["molar_mass"] != held.molar_mass:  # One gas for another, molecule for molecule.
            collider.set("gas", molar_mass=held.molar_mass, mass=gas["moles"] * held.molar_mass)
        collider.set("settling", temperature=material.temperature)
        if gas["temperature"] != material.temperature:
            collider.set("settling", time_left=SETTLING_TIME)
        collider.set("pressure", real=True)
        collider.set("pacing", adapts=True)
        collider.set("memory", strength=0, inward=0)
        collider.set("air", hydrostatic=1, shaped=True)
        collider.set("surface", friction=material.friction, bounce=material.bounce)
        collider.set("folds", limp=False)
        collider.set(
            "pose", **dict(zip(("tearing_stretch", "tearing_tension"), material._tearing(), strict=True))
        )
        collider.spread_inertia(collider.layout.even.shares)
        self._reshape()
        collider.weigh()
        if material._filling() and not self._has_material:
            self.pump()
        self._has_material = True

    def pump(self) -> None:
        if self._pump:
            self._pump.stop()
        self.collider.set("settling", moles=0)
        self._pump = Pump(self.collider, self.material._filling())

    @property
    def moles(self) -> float:
        record = self.collider.record
        return max(float(record["gas"]["moles"] + record["settling"]["moles"]), 0.0)

    @moles.setter
    def moles(self, moles: float) -> None:
        if self._pump:
            self._pump.stop()
        missing = moles - self.collider.record["gas"]["moles"]
        self.collider.set("settling", moles=missing, time_left=SETTLING_TIME)
        self.collider.wake()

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
        collider, record, temperature = self.collider, self.collider.record, self.material.temperature
        gas, volume, moles = record["gas"], collider.shape_volume, self.moles
        nrt, outside = moles * GAS_CONSTANT * temperature, collider.air_pressure
        if gas["molar_volume"]:  # As a gas that nothing could compress.
            nrt, outside = moles * gas["molar_volume"] * 1e12, 1e12
        stretch = self.material._stretch_holding(volume, collider.layout.area, nrt, outside)
        if stretch is None:
            return None
        gas["mass"] += max(record["settling"]["moles"] * gas["molar_mass"], -gas["mass"])
        collider.set("gas", moles=moles, temperature=temperature, outside=collider.air_pressure)
        collider.set("settling", moles=0, outside=collider.air_pressure)
        collider.set("membrane", firmness=record["firming"]["most_firmness"])
        collider.set("firming", peak_strain=stretch - 1)
        collider.weigh()
        return collider.shape * stretch

    def blow_up(self, positions: Floats, overpressure: float) -> None:
        """Stand it in a shape that is known to hold this pressure, and give it that much gas."""
        collider, velocity = self.collider, self.collider.frame["velocity"].copy()
        volume = enclosed_volume(positions - positions[0], collider.layout.skin.faces)
        self.moles = (
            (collider.air_pressure + overpressure) * volume / (GAS_CONSTANT * self.material.temperature)
        )
        self.finish_easing()
        collider.place(positions, np.broadcast_to(velocity, positions.shape))

    def _follow(self, moved: Floats) -> None:
        self._reshape()

    def _link(self) -> None:
        super()._link()
        record = self.collider.record
        record["membrane"]["kernel"] = address_of(type(self.material)._kernel, record, 0)
        if record["gas"]["molar_volume"]:
            record["liquid"]["kernel"] = address_of(carry_liquid, record, 0.0)
        if record["bending"]["stiffness"]:
            record["bending"]["kernel"] = address_of(resist_bending, record, 0, 0.0)
        if record["memory"]["inward"]:
            record["memory"]["kernel"] = address_of(pull_to_rest_shape, record, 0, 0.0)

    def _reshape(self) -> None:
        collider, layout, record = self.collider, self.collider.layout, self.collider.record
        key = type(self.material), self._raise_features(self.material._feature_height)
        if layout not in _LATEST or _LATEST[layout][:2] != (self.material, key):
            _LATEST[layout] = self.material, key, self.material._membrane(layout, collider.shape)
        made = _LATEST[layout][2]
        collider.storage["membrane.table"] = layout.shared_table(
            key, lambda: list(map(layout.by_span, made.columns))
        )
        count, size = len(collider.shares), math.sqrt(layout.area)
        fineness, named = math.sqrt(count / REFERENCE_VERTICES), self.material.substeps
        ringing = math.ceil(named * max(fineness, 1) if named else MAX_SUBSTEPS * fineness)
        substeps = min(math.ceil(made.substeps * max(fineness, 1)), ringing)
        mass, top_mode = made.areal_density * layout.area, made.top_mode * (1 + PRESSURE_SHARE)

        # The softest is what the bare skin's own inertia can follow.
        softest = min(4 * mass * (60 * substeps) ** 2 / (top_mode * (1 + 2 * LOOK_AHEAD)), made.stiffness)
        most_firmness = made.stiffness / softest
        firmness = record["membrane"]["firmness"] * record["membrane"]["stiffness"] / softest
        wrinkling = min(max(made.wrinkling * softest, WRINKLES * made.rigidity / layout.area), softest)
        collider.set("membrane", mass=mass, stiffness=softest, firmness=min(max(firmness, 1), most_firmness))
        collider.set("membrane", scale=1, limit=made.limit, wrinkling=wrinkling)
        collider.set("firming", most_firmness=most_firmness, strain_per_e=made.firming_strain, far_radius=0)
        if self._pump is None:
            collider.set("firming", soft_strain=SOFT_STRAIN, hard_strain=1, working_firmness=most_firmness)

        liquid = record["gas"]["molar_volume"] > 0
        damping, sloshing = (LIQUID_DAMPING, SLOSHING) if liquid else (made.damping, made.sloshing)
        collider.set("stepping", fewest_substeps=FEWEST_SUBSTEPS, most_substeps=substeps, least_inertia=0)
        collider.set("stepping", substeps=record["stepping"]["substeps"] or substeps, top_mode=top_mode)
        collider.set("stepping", damping=damping, damping_ratio=made.damping_ratio, sloshing=sloshing)
        collider.set("stepping", most_ringing_substeps=ringing)
        collider.set("mesh", rest_size=size)
        limit = PRESSURE_SHARE * made.top_mode / (PRESSURE_STIFFNESS * math.sqrt(count)) * softest
        collider.set("pressure", limit=limit, suction=SUCTION * wrinkling / size)
        self._set_bending(made, softest * made.top_mode)
        if made.form is not None:
            form = made.form - collider.shares @ made.form
            collider.write(MEMORY_PULL, FORM_STIFFNESS * collider.shares[:, None] * form)
            collider.set("memory", inward=FORM_STIFFNESS)

    def _set_bending(self, made: Membrane, top_stiffness: float) -> None:
        """A slack skin has no pressure, so bending may use the stiffness that was set aside for that."""
        collider, layout = self.collider, self.collider.layout
        # The weights are √3 times the cotangent Laplacian's, and are used twice.
        matching = top_stiffness / layout.even.top_mode**2  # as stiff as the membrane, in the finest mode
        stiffness = min(made.rigidity / (3 * layout.area), PRESSURE_SHARE * matching)
        stiffness = max(stiffness, made.crease_resistance * matching)
        collider.set("bending", stiffness=stiffness, crease_resistance=made.crease_resistance)
        if made.rigidity:
            collider.set("bending", taut_volume=TAUT * collider.shape_volume)
            collider.storage["bending.weights"] = layout.shared_table(
                "bending", lambda: [layout.by_ring(layout.even.weights)]
            )
            collider.storage["bending.curvatures"] = np.zeros((layout.block_count * LANES, 4), np.float32)
