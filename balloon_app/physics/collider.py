"""What balloons, bodies and obstacles have in common, on the solver's side."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from balloon_app.base.records import Record
from balloon_app.physics.storage import Storage


class Registry:
    """What the things of one world share: their ids, ties and holds, and which of them have changed."""

    def __init__(self) -> None:
        self.changed: dict[Collider, None] = {}
        self.ties: dict[Collider, list[Any]] = {}  # each `Tie` is listed at both of its ends
        self.ties_changed = True
        self.holds: dict[int, Any] = {}  # each `Hold`, by its id
        self.hold_table: NDArray[np.int64] | None = None  # see `Solver.find_holds`; None once it is stale
        self.state: Any = None  # the `WorldState`; None once it is stale
        self._last_id = 0

    def new_id(self) -> int:
        self._last_id += 1
        return self._last_id

    def __getstate__(self) -> dict[str, Any]:
        """What a copy's ties and holds refer to lies at other addresses."""
        return vars(self) | {"ties_changed": True, "hold_table": None, "state": None}


class Collider:
    def __init__(self, dtype: np.dtype[np.void]) -> None:
        self.storage = Storage(dtype)
        self.registry: Registry | None = None  # of the world that it is in

    @property
    def record(self) -> Record:
        return self.storage.record

    @property
    def frame(self) -> Record:
        return self.storage.record["frame"]

    @property
    def id(self) -> int:
        return int(self.storage.record["identity"]["id"])

    def set(self, part: str, **fields: Any) -> None:
        """Write fields of one part of the record. `kernels/state.py` describes them."""
        record = self.storage.record[part]
        for name, value in fields.items():
            record[name] = value

    def end_calm(self) -> None:
        """Stay awake for the next tick."""
        self.storage.record["sleep"]["calm"] = 0

    def wake(self) -> None:
        """Have `prepare` called before the next tick, and stay awake for that tick."""
        self.end_calm()
        if self.registry:
            self.registry.changed[self] = None

    def prepare(self) -> bool:
        """Take in what has been changed from outside. Returns whether to be asked again next tick."""
        return False
