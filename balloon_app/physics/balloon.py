"""One balloon: its controls and its state."""

import numpy as np
from numpy.typing import ArrayLike

from balloon_app.base.errors import checked_array, checked_integer, checked_number
from balloon_app.mesh.geometry import Floats, edge_lengths, enclosed_volume, volume_gradient
from balloon_app.mesh.regions import displaced
from balloon_app.mesh.skin import MAX_COORDINATE, REGION_COUNT, Skin
from balloon_app.physics import coefficients
from balloon_app.physics.attributes import MAX_SPEED, Absent, VectorField
from balloon_app.physics.kernels import state
from balloon_app.physics.kernels.simd.vectors import LANES
from balloon_app.physics.layout import layout_of
from balloon_app.physics.material import AIR_DENSITY, AIR_PRESSURE, Material
from balloon_app.physics.tether import Grab, String, Tether

INFLATION_RANGE = (0.4, 2.5)
MAX_FORCE = 1e6  # N, and N·m
MAX_SPREAD = 1e4  # m, from the centre to a vertex

# `_controls` holds six bumps, six spikes, and then:
_TAPER, _INFLATION, _FILL, _MEMORY = range(2 * REGION_COUNT, 2 * REGION_COUNT + 4)
_STAY_SLACK = 0.96  # of the length in the rest shape
_SEED_SCALE = 1e-4  # of the rest shape
_EASE_SHARE = 0.16  # of the way that is left, per tick...
_EASE_STEP = (0.002, 0.07)  # ...within these bounds, so that it starts gently and does arrive
_MEMORY_STEP = 0.015  # per tick: gas that came all at once would blast a thin model into a tangle


class Balloon:
    """Made by `World.add`. Arrays are fresh copies, in the skin's order and in world space."""

    force = VectorField("force", MAX_FORCE, "N", "A steady force on the whole balloon, in N.")
    torque = VectorField("torque", MAX_FORCE, "N·m", "A steady torque on the whole balloon, in N·m.")
    wind = VectorField("wind", MAX_SPEED, "m/s", "A breeze that only this balloon feels, in m/s.")
    position = Absent("read `center`, and move it with `set_state`")

    def __init__(
        self, skin: Skin, material: Material, air: bool, position: Floats, velocity: Floats, inflation: float
    ) -> None:
        self._layout = layout = layout_of(skin)
        self._air = air
        self._controls = np.zeros(_MEMORY + 1)
        self._controls[[_INFLATION, _FILL, _MEMORY]] = inflation, 1, 1
        self._targets = self._controls.copy()
        self._easing = False
        self._tethers: list[Tether] = []
        # The world's arena swaps these four for views of its own arrays.
        self._record = np.zeros(1, state.BODY)[0]
        self._state = np.zeros((layout.block_count, state.FIELDS, LANES), np.float32)
        self._weights = np.zeros(layout.neighbours.shape, np.float32)
        self._rest = np.zeros(layout.neighbours.shape, np.float32)

        self._record["vertex_count"], self._record["block_count"] = len(skin.vertices), layout.block_count
        self._record["spike_slots"] = layout.slot_of[layout.spike_vertices]
        if not layout.round:
            at_rest = np.hstack([skin.vertices - skin.vertices[0], layout.normals])
            self._state[:, state.REST_POSITION :] = layout.by_block(at_rest)
        self._material = material
        self._aim_memory()
        self._dress()
        self._place(skin.vertices * inflation + position, np.broadcast_to(velocity, skin.vertices.shape))

    @property
    def skin(self) -> Skin:
        return self._layout.skin

    @property
    def material(self) -> Material:
        """Can be replaced at any time."""
        return self._material

    @material.setter
    def material(self, material: Material) -> None:
        if not isinstance(material, Material):
            raise ValueError(f"material must be a Material, not {material!r}")
        respread = (material.nrt is None) != (self._material.nrt is None)
        self._material = material
        self._aim_memory()
        self._dress()
        if respread:
            self._place(self.positions, self.velocities)

    @property
    def inflation(self) -> float:
        """The scale that the rest lengths ease towards, from 0.4 to 2.5."""
        return float(self._targets[_INFLATION])

    @inflation.setter
    def inflation(self, scale: float) -> None:
        self._aim(_INFLATION, checked_number("inflation", scale, *INFLATION_RANGE))

    @property
    def scale(self) -> float:
        """How far the inflation has got."""
        return float(self._controls[_INFLATION])

    @property
    def taper(self) -> float:
        """From 0, the skin's own shape, to 1, drawn down to a neck like a party balloon. Eased towards."""
        return float(self._targets[_TAPER])

    @taper.setter
    def taper(self, amount: float) -> None:
        self._aim(_TAPER, checked_number("taper", amount, 0, 1))

    @property
    def fill(self) -> float:
        """The share of its gas that the balloon holds. Below 1 it goes limp. Eased towards."""
        return float(self._targets[_FILL])

    @fill.setter
    def fill(self, share: float) -> None:
        self._aim(_FILL, checked_number("fill", share, 0, 1))

    def set_region(self, region: int, bump: float = 0.0, spike: float = 0.0) -> None:
        """Ease one of the six regions towards these heights, 0..1 each."""
        region = checked_integer("region", region, 0, REGION_COUNT - 1)
        bump, spike = checked_number("bump", bump, 0, 1), checked_number("spike", spike, 0, 1)
        self._aim(region, bump)
        self._aim(REGION_COUNT + region, spike)

    @property
    def regions(self) -> tuple[tuple[float, float], ...]:
        """The (bump, spike) that each region eases towards."""
        return tuple(zip(*self._targets[:_TAPER].reshape(2, -1).tolist(), strict=True))

    def finish_easing(self) -> None:
        """Jump every control but memory to its target, and stand the skin in that shape, moving as one."""
        center, velocity = self.center, self.velocity
        self._controls[:] = self._targets
        self._controls[_MEMORY] = 1  # The rest shape holds only this much gas.
        self._aim_memory()
        self._dress()
        self._place(self.rest_shape + center, np.broadcast_to(velocity, self._shape.shape))

    @property
    def positions(self) -> Floats:
        return self._read(state.POSITION) + self._record["origin"]

    @property
    def velocities(self) -> Floats:
        return self._read(state.VELOCITY) + self._record["velocity"]

    @property
    def masses(self) -> Floats:
        """Inertia per vertex in kg: the skin, the gas, and the air that is carried along."""
        return self._shares * self._record["inertia"]

    @property
    def rest_lengths(self) -> Floats:
        return self._shape_lengths * self._record["scale"]

    @property
    def rest_shape(self) -> Floats:
        """The vertices that the rest lengths are taken from: upright, about the centre of mass."""
        return self._shape * self.scale

    @property
    def apparent_mass(self) -> float:
        """Skin and gas less the displaced air, in kg. A balloon rises if this is negative."""
        record = self._record
        displaced_volume = min(max(record["volume"], 0.0), record["nrt"] / AIR_PRESSURE)
        return float(record["mass"] - self._air * AIR_DENSITY * displaced_volume)

    @property
    def inertia(self) -> float:
        """The sum of `masses`."""
        return float(self._record["inertia"])

    @property
    def center(self) -> Floats:
        """The centre of mass."""
        return self._record["origin"].copy()

    @property
    def velocity(self) -> Floats:
        """Of the centre of mass."""
        return self._record["velocity"].copy()

    @property
    def angular_velocity(self) -> Floats:
        """In rad/s, as of the last tick."""
        return self._record["spin"].copy()

    @property
    def rotation(self) -> Floats:
        """The 3×3 matrix that best turns the rest shape into the present one."""
        blocks = self._state[:, state.POSITION : state.POSITION + 3]
        left, _, right = np.linalg.svd(
            blocks.transpose(1, 0, 2).reshape(3, -1) @ self._moments.reshape(-1, 3)
        )
        left[:, 2] *= np.sign(np.linalg.det(left @ right))
        return left @ right

    @property
    def volume(self) -> float:
        """In m³, measured from the mesh."""
        return enclosed_volume(self._read(state.POSITION), self.skin.faces)

    @property
    def pressure(self) -> float:
        """Of the gas, nRT/V in Pa."""
        volume = self.volume
        return float(
            self._record["nrt"] / volume if volume > 0 else self._air * AIR_PRESSURE + self.overpressure
        )

    @property
    def overpressure(self) -> float:
        """How far the gas stood above the outside air in the last substep, in Pa."""
        return float(self._record["overpressure"])

    @property
    def substeps(self) -> int:
        """Per tick, derived from stiffness and inertia. Fast motion near other things takes more."""
        return int(self._record["substeps"])

    def set_state(self, positions: ArrayLike, velocities: ArrayLike) -> None:
        shape = self.skin.vertices.shape
        points = checked_array("positions", positions, shape, MAX_COORDINATE, "m")
        checked_array("positions, from their mean,", points - points.mean(axis=0), shape, MAX_SPREAD, "m")
        self._place(points, checked_array("velocities", velocities, shape, MAX_SPEED, "m/s"))

    def apply_impulse(self, impulse: ArrayLike) -> None:
        """Add this momentum, in N·s, to the balloon as a whole."""
        inertia = self._record["inertia"]
        self._record["velocity"] += (
            checked_array("impulse", impulse, (3,), MAX_SPEED * inertia, "N·s") / inertia
        )

    def grab(self, vertex: int) -> Grab:
        """Pinch the patch of skin round a vertex."""
        return Grab(self._tethers, self._layout, self._checked_vertex(vertex), self.positions[vertex])

    def tie(self, vertex: int, anchor: ArrayLike | None, length: float) -> String:
        """Tie a string to a vertex. With no anchor it dangles."""
        return String(
            self._tethers, self._layout, self._checked_vertex(vertex), self.positions[vertex], anchor, length
        )

    def _checked_vertex(self, vertex: int) -> int:
        return checked_integer("vertex", vertex, 0, len(self.skin.vertices) - 1)

    def _read(self, field: int) -> Floats:
        return self._layout.by_vertex(self._state[:, field : field + 3])

    def _place(self, positions: Floats, velocities: Floats) -> None:
        record = self._record
        record["origin"], record["velocity"] = self._shares @ positions, self._shares @ velocities
        offsets = positions - record["origin"]
        gradient = volume_gradient(offsets, self.skin.faces)
        if np.abs(gradient).sum() < (_SEED_SCALE * record["rest_size"]) ** 2:
            # On one point or one line there is no area for the gas to push on, so leave it a little.
            offsets += _SEED_SCALE * self._shape
            gradient = volume_gradient(offsets, self.skin.faces)
        moving = np.hstack([offsets, velocities - record["velocity"], gradient])
        self._state[:, state.POSITION : state.GRADIENT + 3] = self._layout.by_block(moving)
        record["volume"] = np.sum(offsets * gradient) / 3
        record["spacing"] = edge_lengths(offsets, self.skin.edges).mean()
        record["support"], record["turn"] = 0, self.rotation.T
        self._unmeasured = True

    def _aim(self, control: int, value: float) -> None:
        self._targets[control] = value
        self._easing = True

    def _aim_memory(self) -> None:
        self._targets[_MEMORY] = 1.0 if self._memory() is None else self._material.memory
        self._easing |= bool(self._targets[_MEMORY] != self._controls[_MEMORY])

    def _memory(self) -> float | None:
        """How far shape memory has eased, or None where it plays no part."""
        if coefficients.has_memory(self._layout, self._material):
            return float(self._controls[_MEMORY])
        return None

    def _ease(self) -> None:
        left = self._targets - self._controls
        step = np.clip(np.abs(left) * _EASE_SHARE, *_EASE_STEP)
        step[_INFLATION] = min(step[_INFLATION], 0.5 * _EASE_STEP[1] * self.scale)
        step[_MEMORY] = min(step[_MEMORY], _MEMORY_STEP)
        self._easing = bool(np.any(np.abs(left) > step))
        self._controls = np.where(
            np.abs(left) <= step, self._targets, self._controls + np.copysign(step, left)
        )
        if left[:_INFLATION].any():
            self._reshape()
        elif left[_MEMORY]:
            self._recall()
        self._configure()

    def _reshape(self) -> None:
        """Take the rest lengths from a copy of the skin with its features raised."""
        self._shape = displaced(self.skin, self._layout.features, self._controls[:_INFLATION])
        self._shape -= self._shares @ self._shape
        self._moments = self._layout.by_block(self._shape * self._shares[:, None]).transpose(0, 2, 1).copy()
        self._shape_lengths = edge_lengths(self._shape, self.skin.edges)
        self._shape_volume = enclosed_volume(self._shape, self.skin.faces)
        self._rest[:] = self._layout.by_ring(self._shape_lengths)
        self._retabled = True
        ends = self._shape[self._layout.spike_vertices]
        raised = self._controls[REGION_COUNT:_TAPER, None] > 0
        self._record["stay_lengths"] = (
            _STAY_SLACK * raised * np.linalg.norm(ends[:, 1:] - ends[:, :1], axis=2)
        )
        self._recall()

    def _recall(self) -> None:
        if not self._layout.round:
            recall = coefficients.recall_field(self._layout, self._material, self._shape, self._memory())
            self._state[:, state.RECALL : state.RECALL + 3] = self._layout.by_block(recall)

    def _table_keys(self) -> dict[str, object]:
        """Balloons of one skin have the same table where these are equal."""
        shape = self._controls[:_INFLATION].tobytes()
        return {"ring_row": None, "weight_row": self._material.nrt is None, "rest_row": shape}

    def _dress(self) -> None:
        fabric = coefficients.fabric_of(self._layout, self._material)
        self._shares = fabric.shares
        self._weights[:] = self._layout.by_ring(fabric.weights)
        shares = np.stack([fabric.shares, 1 / fabric.shares], axis=1)
        self._state[:, state.SHARE : state.INVERSE_SHARE + 1] = self._layout.by_block(shares)
        self._reshape()
        self._configure()

    def _configure(self) -> None:
        coefficients.configure(
            self._record,
            self._layout,
            self._material,
            self._air,
            inflation=self.scale,
            shape_volume=self._shape_volume,
            fill=float(self._controls[_FILL]),
            memory=self._memory(),
        )

    def __repr__(self) -> str:
        return f"<Balloon of {len(self.skin.vertices)} vertices at {self.center.round(3).tolist()}>"
