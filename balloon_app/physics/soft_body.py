"""One balloon, laid out for the kernels. A law fills in its coefficients; `Balloon` is its public face."""

from collections.abc import Callable

import numpy as np

from balloon_app.mesh.geometry import Floats, edge_lengths, volume_gradient
from balloon_app.physics.kernels import state
from balloon_app.physics.kernels.collision.records import PAIR
from balloon_app.physics.kernels.fields import Record
from balloon_app.physics.kernels.simd.vectors import LANES
from balloon_app.physics.kernels.step import measure
from balloon_app.physics.layout import Layout
from balloon_app.physics.storage import Storage, addresses_of

_SEED_SCALE = 1e-4  # of the rest shape


class SoftBody:
    shares: Floats  # of the inertia, per vertex
    shape: Floats  # m: the rest shape about its centre of mass, before any scale

    def __init__(self, layout: Layout) -> None:
        self.layout = layout
        self.ties: list[Storage] = []
        self.ease: Callable[[], None] | None = None  # called before each tick, while a control is on its way
        self._unmeasured = self._retied = True
        count, blocks = len(layout.skin.vertices), layout.block_count
        self.storage = storage = Storage(state.BALLOON)
        storage["mesh.state"] = np.zeros((blocks, state.FIELDS, LANES), np.float32)
        storage["mesh.rows"], storage["mesh.neighbours"] = layout.rows, layout.neighbours
        storage["nearby.bounds"], storage["nearby.shortlist"] = (
            np.zeros((blocks, 7)),
            np.zeros(blocks, np.int32),
        )
        storage["nearby.exposed"], storage["nearby.pairs"] = np.zeros(count, np.int32), np.zeros(count, PAIR)
        self.record["mesh"]["vertex_count"], self.record["mesh"]["block_count"] = count, blocks
        self.record["form"]["spike_slots"] = layout.slot_of[layout.spike_vertices]
        if not layout.round:
            self.write(state.REST_POSITION, layout.skin.vertices - layout.skin.vertices[0])
            self.write(state.REST_NORMAL, layout.normals)

    @property
    def record(self) -> Record:
        return self.storage.record

    @property
    def frame(self) -> Record:
        return self.storage.record["frame"]

    def read(self, field: int) -> Floats:
        """A vector for each vertex, in the skin's order."""
        return self.layout.by_vertex(self.storage["mesh.state"][:, field : field + 3])

    def write(self, field: int, per_vertex: Floats) -> None:
        self.storage["mesh.state"][:, field : field + per_vertex.shape[1]] = self.layout.by_block(per_vertex)

    def positions(self) -> Floats:
        return self.read(state.POSITION) + self.frame["origin"]

    def velocities(self) -> Floats:
        return self.read(state.VELOCITY) + self.frame["velocity"]

    def rotation(self) -> Floats:
        """The matrix that best turns the rest shape into the present one."""
        blocks = self.storage["mesh.state"][:, state.POSITION : state.POSITION + 3]
        left, _, right = np.linalg.svd(blocks.transpose(1, 0, 2).reshape(3, -1) @ self._moments)
        left[:, 2] *= np.sign(np.linalg.det(left @ right))
        return left @ right

    def spread_inertia(self, shares: Floats) -> None:
        self.shares = shares
        self.write(state.SHARE, np.stack([shares, 1 / shares], axis=1))

    def set_shape(self, vertices: Floats) -> None:
        self.shape = vertices - self.shares @ vertices
        self._moments = (
            self.layout.by_block(self.shape * self.shares[:, None]).transpose(0, 2, 1).reshape(-1, 3)
        )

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
        record["gas"]["volume"] = np.sum(offsets * gradient) / 3
        record["mesh"]["spacing"] = edge_lengths(offsets, skin.edges).mean()
        record["nearby"]["support"], record["form"]["turn"] = 0, self.rotation().T
        self._unmeasured = True

    def fasten(self, tie: Storage) -> None:
        self.ties.append(tie)
        self._retied = True

    def unfasten(self, tie: Storage) -> None:
        if tie in self.ties:
            self.ties.remove(tie)
            self._retied = True

    def prepare(self) -> None:
        """Take in what has been changed from outside since the last tick."""
        if self._unmeasured:
            measure(self.storage.address)
            self._unmeasured = False
        if self.ease:
            self.ease()
        if self._retied:
            self.storage["nearby.ties"] = addresses_of(self.ties)
            self.record["nearby"]["tie_count"] = len(self.ties)
            self._retied = False

    def __setstate__(self, saved: dict[str, object]) -> None:
        vars(self).update(saved, _retied=True)  # The copy's ties lie at other addresses.
