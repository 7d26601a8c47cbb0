"""One balloon: its controls and its state."""

import numpy as np
from numpy.typing import ArrayLike

from balloon_app.base.errors import checked_array, checked_integer, checked_number
from balloon_app.mesh.checks import MAX_COORDINATE
from balloon_app.mesh.geometry import Floats, enclosed_volume
from balloon_app.mesh.skin import REGION_COUNT, Skin
from balloon_app.physics.attributes import MAX_SPEED, Absent, VectorField
from balloon_app.physics.kernels import state
from balloon_app.physics.kernels.fields import Record
from balloon_app.physics.laws.soft import FILL, INFLATION, TAPER, SoftLaw
from balloon_app.physics.material import AIR_DENSITY, AIR_PRESSURE, Material
from balloon_app.physics.soft_body import SoftBody
from balloon_app.physics.ties import Grab, String

INFLATION_RANGE = (0.4, 2.5)
MAX_FORCE = 1e6  # N, and N·m
MAX_SPREAD = 1e4  # m, from the centre to a vertex


class Balloon:
    """Made by `World.add`. Arrays are fresh copies, in the skin's order and in world space."""

    force = VectorField("force", MAX_FORCE, "N", "A steady force on the whole balloon, in N.")
    torque = VectorField("torque", MAX_FORCE, "N·m", "A steady torque on the whole balloon, in N·m.")
    wind = VectorField("wind", MAX_SPEED, "m/s", "A breeze that only this balloon feels, in m/s.")
    position = Absent("read `center`, and move it with `set_state`")

    def __init__(
        self,
        body: SoftBody,
        material: Material,
        air: bool,
        position: Floats,
        velocity: Floats,
        inflation: float,
    ) -> None:
        self._body, self._air = body, air
        self._law = SoftLaw(body, material, air, inflation)
        vertices = self.skin.vertices
        body.place(vertices * inflation + position, np.broadcast_to(velocity, vertices.shape))

    @property
    def skin(self) -> Skin:
        return self._body.layout.skin

    @property
    def material(self) -> Material:
        """Can be replaced at any time."""
        return self._law.material

    @material.setter
    def material(self, material: Material) -> None:
        if not isinstance(material, Material):
            raise ValueError(f"material must be a Material, not {material!r}")
        respread = (material.nrt is None) != (self.material.nrt is None)
        self._law.dress(material)
        if respread:
            self._body.place(self.positions, self.velocities)

    @property
    def inflation(self) -> float:
        """The scale that the rest lengths ease towards, from 0.4 to 2.5."""
        return float(self._law.targets[INFLATION])

    @inflation.setter
    def inflation(self, scale: float) -> None:
        self._law.aim(INFLATION, checked_number("inflation", scale, *INFLATION_RANGE))

    @property
    def scale(self) -> float:
        """How far the inflation has got."""
        return float(self._law.controls[INFLATION])

    @property
    def taper(self) -> float:
        """From 0, the skin's own shape, to 1, drawn down to a neck like a party balloon. Eased towards."""
        return float(self._law.targets[TAPER])

    @taper.setter
    def taper(self, amount: float) -> None:
        self._law.aim(TAPER, checked_number("taper", amount, 0, 1))

    @property
    def fill(self) -> float:
        """The share of its gas that the balloon holds. Below 1 it goes limp. Eased towards."""
        return float(self._law.targets[FILL])

    @fill.setter
    def fill(self, share: float) -> None:
        self._law.aim(FILL, checked_number("fill", share, 0, 1))

    def set_region(self, region: int, bump: float = 0.0, spike: float = 0.0) -> None:
        """Ease one of the six regions towards these heights, 0..1 each."""
        region = checked_integer("region", region, 0, REGION_COUNT - 1)
        bump, spike = checked_number("bump", bump, 0, 1), checked_number("spike", spike, 0, 1)
        self._law.aim(region, bump)
        self._law.aim(REGION_COUNT + region, spike)

    @property
    def regions(self) -> tuple[tuple[float, float], ...]:
        """The (bump, spike) that each region eases towards."""
        return tuple(zip(*self._law.targets[:TAPER].reshape(2, -1).tolist(), strict=True))

    def finish_easing(self) -> None:
        """Jump every control but memory to its target, and stand the skin in that shape, moving as one."""
        center, velocity = self.center, self.velocity
        self._law.finish_easing()
        self._body.place(self.rest_shape + center, np.broadcast_to(velocity, self._body.shape.shape))

    @property
    def positions(self) -> Floats:
        return self._body.positions()

    @property
    def velocities(self) -> Floats:
        return self._body.velocities()

    @property
    def masses(self) -> Floats:
        """Inertia per vertex in kg: the skin, the gas, and the air that is carried along."""
        return self._body.shares * self._body.frame["inertia"]

    @property
    def rest_lengths(self) -> Floats:
        return self._law.lengths * self._body.record["film"]["scale"]

    @property
    def rest_shape(self) -> Floats:
        """The vertices that the rest lengths are taken from: upright, about the centre of mass."""
        return self._body.shape * self.scale

    @property
    def apparent_mass(self) -> float:
        """Skin and gas less the displaced air, in kg. A balloon rises if this is negative."""
        record = self._body.record
        displaced_volume = min(max(record["gas"]["volume"], 0.0), record["gas"]["nrt"] / AIR_PRESSURE)
        return float(record["load"]["mass"] - self._air * AIR_DENSITY * displaced_volume)

    @property
    def inertia(self) -> float:
        """The sum of `masses`."""
        return float(self._body.frame["inertia"])

    @property
    def center(self) -> Floats:
        """The centre of mass."""
        return self._body.frame["origin"].copy()

    @property
    def velocity(self) -> Floats:
        """Of the centre of mass."""
        return self._body.frame["velocity"].copy()

    @property
    def angular_velocity(self) -> Floats:
        """In rad/s, as of the last tick."""
        return self._body.frame["spin"].copy()

    @property
    def rotation(self) -> Floats:
        """The 3×3 matrix that best turns the rest shape into the present one."""
        return self._body.rotation()

    @property
    def volume(self) -> float:
        """In m³, measured from the mesh."""
        return enclosed_volume(self._body.read(state.POSITION), self.skin.faces)

    @property
    def pressure(self) -> float:
        """Of the gas, nRT/V in Pa."""
        volume = self.volume
        return float(
            self._body.record["gas"]["nrt"] / volume
            if volume > 0
            else self._air * AIR_PRESSURE + self.overpressure
        )

    @property
    def overpressure(self) -> float:
        """How far the gas stood above the outside air in the last substep, in Pa."""
        return float(self._body.record["gas"]["overpressure"])

    @property
    def substeps(self) -> int:
        """Per tick, derived from stiffness and inertia. Fast motion near other things takes more."""
        return int(self._body.record["film"]["substeps"])

    def set_state(self, positions: ArrayLike, velocities: ArrayLike) -> None:
        shape = self.skin.vertices.shape
        points = checked_array("positions", positions, shape, MAX_COORDINATE, "m")
        checked_array("positions, from their mean,", points - points.mean(axis=0), shape, MAX_SPREAD, "m")
        self._body.place(points, checked_array("velocities", velocities, shape, MAX_SPEED, "m/s"))

    def apply_impulse(self, impulse: ArrayLike) -> None:
        """Add this momentum, in N·s, to the balloon as a whole."""
        inertia = self._body.frame["inertia"]
        self._body.frame["velocity"] += (
            checked_array("impulse", impulse, (3,), MAX_SPEED * inertia, "N·s") / inertia
        )

    def grab(self, vertex: int) -> Grab:
        """Pinch the patch of skin round a vertex."""
        return Grab(self._body, self._checked_vertex(vertex), self.positions[vertex])

    def tie(self, vertex: int, anchor: ArrayLike | None, length: float) -> String:
        """Tie a string to a vertex. With no anchor it dangles."""
        return String(self._body, self._checked_vertex(vertex), self.positions[vertex], anchor, length)

    def _checked_vertex(self, vertex: int) -> int:
        return checked_integer("vertex", vertex, 0, len(self.skin.vertices) - 1)

    @property
    def _record(self) -> Record:
        return self._body.record["load"]

    def __repr__(self) -> str:
        return f"<Balloon of {len(self.skin.vertices)} vertices at {self.center.round(3).tolist()}>"
