"""What balloons, bodies and obstacles have in common, on the solver's side."""

from functools import lru_cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from balloon_app.base.records import Record
from balloon_app.base.simd.vectors import LANES
from balloon_app.mesh.geometry import face_vectors
from balloon_app.physics.kernels.collision.bounds import BOUND_ROWS
from balloon_app.physics.kernels.collision.folds import KEPT_FACES
from balloon_app.physics.layout import Layout
from balloon_app.physics.storage import Storage, aligned


class Noticeboard:
    """Where the things of one world leave word of changes, so that a tick need not ask each of them."""

    def __init__(self) -> None:
        self.changed: dict[Collider, None] = {}
        self.ties: dict[Collider, list[Any]] = {}  # each `Tie` is listed at both of its ends
        self.retied = True
        self.holds: dict[int, Any] = {}  # each `Hold`, by its id
        self.hold_table: NDArray[np.int64] | None = None  # see `Arena.find_holds`; None once it is stale
        self.state: Any = None  # the `WorldState`; None once it is stale
        self._last_id = 0

    def new_id(self) -> int:
        self._last_id += 1
        return self._last_id

    def __getstate__(self) -> dict[str, Any]:
        """What a copy's ties and holds refer to lies at other addresses."""
        return vars(self) | {"retied": True, "hold_table": None, "state": None}


class Collider:
    def __init__(self, dtype: np.dtype[np.void]) -> None:
        self.storage = Storage(dtype)
        self.board: Noticeboard | None = None  # of the world that it is in

    @property
    def record(self) -> Record:
        return self.storage.record

    @property
    def frame(self) -> Record:
        return self.storage.record["frame"]

    @property
    def id(self) -> int:
        return int(self.storage.record["nearby"]["serial"])

    def end_calm(self) -> None:
        """Stay awake for the next tick."""
        self.storage.record["nearby"]["calm"] = 0

    def outdate_state(self) -> None:
        if self.board:
            self.board.state = None

    def wake(self) -> None:
        """Have `prepare` called before the next tick, and stay awake for that tick."""
        self.end_calm()
        if self.board:
            self.board.changed[self] = self.board.state = None

    def prepare(self) -> bool:
        """Take in what has been changed from outside. Returns whether to be asked again next tick."""
        return False


@lru_cache(maxsize=8)
def contact_tables(layout: Layout) -> tuple[NDArray[np.int32], NDArray[np.float32]]:
    vertices, faces = layout.skin.vertices, layout.skin.faces
    slots = layout.slot_of[
        faces[layout.sort_near(vertices[faces].mean(axis=1), face_vectors(vertices, faces))]
    ]
    spare = np.full((-len(slots) % LANES, 3), slots[-1, 0])  # faces with no area
    patches = np.vstack([slots, spare]).reshape(-1, LANES, 3).transpose(0, 2, 1)
    rest = np.hstack([vertices - vertices[0], layout.normals])[layout.vertex_at]
    return aligned(patches.astype(np.int32)), aligned(rest.astype(np.float32))


def make_room_for_contact(storage: Storage, layout: Layout) -> None:
    """Give a balloon the arrays that `kernels/collision/nearby.py` describes."""
    faces, storage["nearby.rest"] = contact_tables(layout)
    storage["nearby.faces"], storage.record["nearby"]["patch_count"] = faces, len(faces)
    storage["nearby.bounds"] = np.zeros((-(-len(faces) // LANES), BOUND_ROWS, LANES), np.float32)
    storage["nearby.pressed"] = np.zeros((len(layout.vertex_at), KEPT_FACES), np.int32)
    storage["nearby.found"] = np.zeros((len(layout.vertex_at), 2), np.int32)
    for name in ("nearby.searched", "nearby.calm_points"):
        storage[name] = np.zeros((layout.block_count, 3, LANES), np.float32)
