"""One balloon, laid out for the kernels. A law fills in its coefficients; `Balloon` is its public face."""

from collections.abc import Callable
from typing import Any

import numpy as np

from balloon_app.base.records import address_of
from balloon_app.base.simd.vectors import LANES
from balloon_app.mesh.geometry import Floats, edge_lengths, enclosed_volume, volume_gradient
from balloon_app.physics.collider import Collider
from balloon_app.physics.kernels import state
from balloon_app.physics.kernels.collision.bounds import BOUND_ROWS
from balloon_app.physics.kernels.forces.flow import let_flow
from balloon_app.physics.kernels.forces.gas import masses_in
from balloon_app.physics.kernels.skin import measure
from balloon_app.physics.kernels.stability import PRESSURE_MARGIN
from balloon_app.physics.layout import Layout
from balloon_app.physics.material import GAS_CONSTANT
from balloon_app.physics.storage import Storage, addresses_of

_SEED_SCALE = 1e-4  # of the rest shape


class BalloonCollider(Collider):
    shares: Floats = np.zeros(0)  # of the inertia, per vertex
    shape: Floats  # m: the rest shape about its centre of mass, before any scale
    shape_volume: float  # m³, of that shape
    shape_key: bytes | None = None  # differs whenever that shape does
    sculpting: Floats | None = None  # (2, n, 3) m: offsets in the rest shape, as they were and will be
    link: Callable[[], None]  # called before a tick, after `relink`

    def __init__(self, layout: Layout, environment: Storage) -> None:
        super().__init__(state.BALLOON)
        self.layout, self._environment = layout, environment
        self.openings: dict[Storage, BalloonCollider | None] = {}  # and where each leads
        self.piped_from: list[BalloonCollider] = []
        self.holds: list[Any] = []  # each `Hold`
        self.lengths: Floats = np.zeros(0)  # m, of the rest shape's edges, before any scale
        self.removed = False
        self.ease: Callable[[], None] | None = None  # called before each tick, while a control is on its way
        self._unmeasured = self._unlinked = True
        count, blocks = len(layout.skin.vertices), layout.block_count
        storage = self.storage
        storage["mesh.state"] = np.zeros((blocks, state.FIELDS, LANES), np.float32)
        storage["mesh.rows"], storage["mesh.neighbours"] = layout.rows, layout.neighbours
        storage["mesh.offsets"] = layout.offsets
        storage["mesh.span_rows"], storage["mesh.span_offsets"] = layout.span_rows, layout.span_offsets
        storage["pose.real_edges"], storage["pose.slots"] = layout.real_edges, layout.slot_of
        storage["pose.shape"] = np.zeros((blocks, state.SHAPE_ROWS, LANES), np.float32)
        storage["patches.faces"], storage["folds.rest"] = layout.patches, layout.rest_points
        storage["patches.bounds"] = np.zeros(
            (-(-len(layout.patches) // LANES), BOUND_ROWS, LANES), np.float32
        )
        storage["patches.partitions"] = np.zeros(state.KEPT_PARTITIONS, state.PARTITION)
        storage["folds.fans"] = layout.fans
        for name in ("folds.searched", "sleep.points"):
            storage[name] = np.zeros((blocks, 3, LANES), np.float32)
        self.set("mesh", vertex_count=count, block_count=blocks)
        self.set("patches", count=len(layout.patches))
        self.record["gas"]["outside"] = self.record["settling"]["outside"] = self.air_pressure

    @property
    def air_pressure(self) -> float:
        return float(self._environment.record["pressure"])

    def masses(self) -> tuple[float, float, float]:
        """The contents' density, the apparent mass and the inertia, as of now."""
        return masses_in(self.record["membrane"], self.record["gas"], self._environment.record["density"])

    def weigh(self) -> None:
        record = self.record
        record["gas"]["density"], record["loads"]["apparent_mass"], record["frame"]["inertia"] = self.masses()

    def read(self, field: int) -> Floats:
        """A vector for each vertex, in the skin's order."""
        return self.layout.by_vertex(self.storage["mesh.state"][:, field : field + 3])

    def write(self, field: int, per_vertex: Floats) -> None:
        self.storage["mesh.state"][:, field : field + per_vertex.shape[1]] = self.layout.by_block(per_vertex)

    def positions(self) -> Floats:
        return self.read(state.POSITION) + self.frame["origin"]

    def previous_positions(self) -> Floats:
        """As the last tick began."""
        if self._unmeasured:  # It has been put where it is since then.
            return self.positions()
        return self.read(state.PREVIOUS) + self.record["undo"]["origin"]

    def velocities(self) -> Floats:
        return self.read(state.VELOCITY) + self.frame["velocity"]

    def radius(self) -> float:
        """No vertex is further from the centre."""
        if self._unmeasured:
            return float(np.linalg.norm(self.read(state.POSITION), axis=1).max())
        return float(self.frame["radius"])

    def rotation(self) -> Floats:
        """The matrix that best turns the rest shape into the present one."""
        left, _, right = np.linalg.svd(self.read(state.POSITION).T * self.shares @ self.shape)
        left[:, 2] *= np.sign(np.linalg.det(left @ right))
        return left @ right

    def spread_inertia(self, shares: Floats) -> None:
        """`set_shape` must follow, since the rest shape lies about the centre of mass."""
        if shares is not self.shares:
            self.shares, self.shape_key = shares, None
            self.write(state.SHARE, np.stack([shares, 1 / shares], axis=1))

    def set_shape(self, vertices: Floats, key: bytes) -> None:
        if key == self.shape_key:
            return
        self.shape, self.shape_key = vertices - self.shares @ vertices, key
        self.shape_volume = enclosed_volume(self.shape, self.layout.skin.faces)
        edges, pose, before = self.layout.skin.edges, self.record["pose"], self.lengths
        plain = vertices is self.layout.skin.vertices
        self.lengths = self.layout.lengths if plain else edge_lengths(vertices, edges)
        girths = np.maximum(np.bincount(edges.ravel(), self.lengths.repeat(2)), 1e-30)
        columns = np.column_stack([self.shape * self.shares[:, None], 1 / girths])
        self.storage["pose.shape"][:] = self.layout.by_block(columns)
        pose["revision"] += 1
        pose["shape_revision"] += not np.array_equal(self.lengths, before)

    def place(self, positions: Floats, velocities: Floats) -> None:
        record, frame, skin = self.record, self.frame, self.layout.skin
        frame["origin"], frame["velocity"] = self.shares @ positions, self.shares @ velocities
        offsets = positions - frame["origin"]
        gradient = volume_gradient(offsets, skin.faces)
        if np.abs(gradient).sum() < (_SEED_SCALE * record["mesh"]["rest_size"]) ** 2:
            # On one point or one line there is no area for the gas to push on, so leave it a little.
            offsets += _SEED_SCALE * self.shape
            gradient = volume_gradient(offsets, skin.faces)
        self.write(state.POSITION, np.hstack([offsets, velocities - frame["velocity"], gradient]))
        gas, volume = record["gas"], np.sum(offsets * gradient) / 3
        self.set("gas", volume=volume, area=np.linalg.norm(gradient, axis=1).sum())
        self.set("pressure", expected=volume, blocked=0)
        if volume > 0 and not gas["molar_volume"]:
            gas["overpressure"] = gas["moles"] * GAS_CONSTANT * gas["temperature"] / volume - gas["outside"]
            gas["peak_overpressure"] = min(gas["overpressure"], 0.1 * gas["outside"])
            if record["pressure"]["real"]:
                gas["peak_overpressure"] = max(gas["overpressure"], 0) * PRESSURE_MARGIN
                self.set("pressure", allowance=gas["peak_overpressure"])
        record["mesh"]["spacing"] = record["surface"]["grain"] = edge_lengths(offsets, skin.edges).mean()
        self.set("memory", turn=self.rotation().T)
        self.set("contact", support=0, awaited=0)
        self.storage["patches.partitions"]["other"] = 0
        self.set("patches", drift=np.inf)
        self.set("folds", folded=False)
        record["pose"]["revision"] += 1
        self._unmeasured = True
        self.wake()

    def add_hold(self, hold: Any) -> int:
        """Returns its id, which is 0 outside a world."""
        if not self.registry:
            return 0
        self.holds.append(hold)
        number = self.registry.new_id()
        self.registry.holds[number], self.registry.hold_table = hold, None
        self._link_holds()
        self.end_calm()
        return number

    def drop_hold(self, hold: Any) -> None:
        if self.registry and hold in self.holds:
            self.holds.remove(hold)
            del self.registry.holds[hold.id]
            self.registry.hold_table = None
            self.set("holding", anchored=False, carried=False)
            self._link_holds()
            self.end_calm()

    def open(self, opening: Storage, other: "BalloonCollider | None") -> None:
        self.openings[opening] = other
        if other:
            other.piped_from.append(self)
        self.relink()

    def close(self, opening: Storage) -> None:
        if other := self.openings.pop(opening, None):
            other.piped_from.remove(self)
        opening.record["flow"] = opening.record["thrust"] = 0
        self.relink()

    def remove(self) -> None:
        """It has left its world, and with that its pipes."""
        self.removed = True
        for hold in list(self.holds):
            hold.release()
        for collider in {self, *self.piped_from}:
            for opening, other in list(collider.openings.items()):
                if other and self in (collider, other):
                    collider.close(opening)

    def outdate_state(self) -> None:
        if self.registry:
            self.registry.state = None

    def wake(self) -> None:
        super().wake()
        self.outdate_state()

    def relink(self) -> None:
        """The kernels or openings that it needs may have changed."""
        self._unlinked = True
        self.wake()

    def prepare(self) -> bool:
        if self._unmeasured:
            measure(self.record)
            self._unmeasured = False
        if self.ease:
            self.ease()
        if self._unlinked:
            self.link()
            self._link_openings()
            self._link_holds()
            self._unlinked = False
        return self.ease is not None

    def _link_holds(self) -> None:
        self.record["holding"]["count"] = len(self.holds)
        if self.holds:
            self.storage["holding.holds"] = addresses_of(hold._storage for hold in self.holds)

    def _link_openings(self) -> None:
        self.record["openings"]["count"] = len(self.openings)
        if self.openings:
            for opening, other in self.openings.items():
                opening.record["other"] = other.storage.address if other else 0
            self.storage["openings.addresses"] = addresses_of(self.openings)
            self.record["openings"]["kernel"] = address_of(let_flow, self.record, 0.0)

    def __setstate__(self, saved: dict[str, object]) -> None:
        vars(self).update(saved, _unlinked=True)  # What a copy refers to lies at other addresses.
