"""One balloon, laid out for the kernels. A law fills in its coefficients; `Balloon` is its public face."""

from collections.abc import Callable
from typing import Any

import numpy as np

from balloon_app.base.records import address_of
from balloon_app.base.simd.vectors import LANES
from balloon_app.mesh.geometry import Floats, edge_lengths, enclosed_volume, volume_gradient
from balloon_app.physics.collider import Collider, make_room_for_contact
from balloon_app.physics.kernels import state
from balloon_app.physics.kernels.forces.flow import let_flow
from balloon_app.physics.kernels.forces.gas import masses_in
from balloon_app.physics.kernels.skin import measure
from balloon_app.physics.kernels.stability import PRESSURE_MARGIN
from balloon_app.physics.layout import Layout
from balloon_app.physics.material import GAS_CONSTANT
from balloon_app.physics.storage import Storage, addresses_of

_SEED_SCALE = 1e-4  # of the rest shape


class SoftBody(Collider):
    shares: Floats  # of the inertia, per vertex
    shape: Floats  # m: the rest shape about its centre of mass, before any scale
    sculpting: Floats | None = None  # (2, n, 3) m: offsets in the rest shape, as they were and will be
    link: Callable[[], None]  # called before a tick, after `relink`

    def __init__(self, layout: Layout, weather: Storage) -> None:
        super().__init__(state.BALLOON)
        self.layout, self._weather = layout, weather
        self.openings: dict[Storage, SoftBody | None] = {}  # and where each leads
        self.piped_from: list[SoftBody] = []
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
        storage["pose.real_edges"], storage["pose.slots"] = layout.real_edges, layout.slot_of
        storage["pose.shape"] = np.zeros((blocks, state.SHAPE_ROWS, LANES), np.float32)
        make_room_for_contact(storage, layout)
        self.record["mesh"]["vertex_count"], self.record["mesh"]["block_count"] = count, blocks
        self.record["gas"]["outside"] = self.record["gas"]["final_outside"] = self.air_pressure

    @property
    def air_pressure(self) -> float:
        return float(self._weather.record["pressure"])

    def masses(self) -> tuple[float, float, float]:
        """The contents' density, the apparent mass and the inertia, as of now."""
        return masses_in(self.record, self._weather.record["density"])

    def weigh(self) -> None:
        record = self.record
        record["gas"]["density"], record["load"]["apparent_mass"], record["frame"]["inertia"] = self.masses()

    def shape_volume(self) -> float:
        return enclosed_volume(self.shape, self.layout.skin.faces)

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
        return self.read(state.PREVIOUS) + self.record["load"]["start_origin"]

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
        self.shares = shares
        self.write(state.SHARE, np.stack([shares, 1 / shares], axis=1))

    def set_shape(self, vertices: Floats) -> None:
        self.shape = vertices - self.shares @ vertices
        edges, pose, before = self.layout.skin.edges, self.record["pose"], self.lengths
        self.lengths = edge_lengths(vertices, edges)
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
        gas["volume"], gas["area"] = volume, np.linalg.norm(gradient, axis=1).sum()
        gas["expected"], gas["blocked"] = volume, 0
        if volume > 0 and not gas["molar_volume"]:
            gas["overpressure"] = gas["moles"] * GAS_CONSTANT * gas["temperature"] / volume - gas["outside"]
            gas["peak_overpressure"] = min(gas["overpressure"], 0.1 * gas["outside"])
            if gas["insistent"]:
                gas["allowance"] = gas["peak_overpressure"] = max(gas["overpressure"], 0) * PRESSURE_MARGIN
        record["mesh"]["spacing"] = record["nearby"]["grain"] = edge_lengths(offsets, skin.edges).mean()
        record["nearby"]["support"], record["form"]["turn"] = 0, self.rotation().T
        record["nearby"]["drift"], record["nearby"]["folded"] = np.inf, False
        record["pose"]["revision"] += 1
        self._unmeasured = True
        self.wake()

    def add_hold(self, hold: Any) -> int:
        """Returns its id, which is 0 outside a world."""
        if not self.board:
            return 0
        self.holds.append(hold)
        number = self.board.new_id()
        self.board.holds[number], self.board.hold_table = hold, None
        self._link_holds()
        self.end_calm()
        return number

    def drop_hold(self, hold: Any) -> None:
        if self.board and hold in self.holds:
            self.holds.remove(hold)
            del self.board.holds[hold.id]
            self.board.hold_table = None
            self.record["holding"]["anchored"] = self.record["holding"]["carried"] = 0
            self._link_holds()
            self.end_calm()

    def open(self, opening: Storage, other: "SoftBody | None") -> None:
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
        for body in {self, *self.piped_from}:
            for opening, other in list(body.openings.items()):
                if other and self in (body, other):
                    body.close(opening)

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
        gas = self.record["gas"]
        gas["opening_count"] = len(self.openings)
        if self.openings:
            for opening, other in self.openings.items():
                opening.record["other"] = other.storage.address if other else 0
            self.storage["gas.openings"] = addresses_of(self.openings)
            gas["flow_kernel"] = address_of(let_flow, self.record, 0.0)

    def __setstate__(self, saved: dict[str, object]) -> None:
        vars(self).update(saved, _unlinked=True)  # What a copy refers to lies at other addresses.
