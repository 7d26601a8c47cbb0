"""Packs a world's objects into the flat arrays that the kernels run on."""

from collections.abc import Hashable, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import cache, partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from balloon_app.physics.balloon import Balloon
from balloon_app.physics.kernels import state
from balloon_app.physics.kernels.simd.vectors import LANES
from balloon_app.physics.kernels.step import find_islands, measure, step_islands
from balloon_app.physics.kernels.ties import swing_strings
from balloon_app.physics.obstacle import Obstacle
from balloon_app.physics.tether import Tether

CACHE_LINE = 64  # bytes
WORK_PER_THREAD = 40_000  # vertex-substeps: with less, waking a thread costs more than it saves


@cache
def _pool() -> ThreadPoolExecutor:
    return ThreadPoolExecutor(thread_name_prefix="balloon-solver")


def _stack(tables: Sequence[NDArray[Any]], dtype: type) -> NDArray[Any]:
    """The tables end to end as rows of LANES, aligned so that no row straddles two cache lines."""
    size = sum(table.size for table in tables) * np.dtype(dtype).itemsize
    memory = np.empty(size + CACHE_LINE, np.uint8)
    start = -memory.ctypes.data % CACHE_LINE
    stacked: NDArray[Any] = memory[start : start + size].view(dtype).reshape(-1, LANES)
    return np.concatenate([table.reshape(-1, LANES) for table in tables], out=stacked)


def _adopt_records(owners: Sequence[Any], dtype: np.dtype[np.void]) -> NDArray[np.void]:
    """One array of the owners' records, of which each owner then holds a view."""
    records = np.zeros(len(owners), dtype)
    for index, owner in enumerate(owners):
        records[index] = owner._record
        owner._record = records[index]
    return records


class Arena:
    """Valid for one list of balloons, who from then on keep their state in it."""

    def __init__(self, balloons: Sequence[Balloon], obstacles: Sequence[Obstacle]) -> None:
        self.balloons = tuple(balloons)
        layouts = [balloon._layout for balloon in balloons]
        blocks = np.cumsum([0] + [layout.block_count for layout in layouts])
        rows = np.cumsum([0] + [len(layout.neighbours) for layout in layouts])
        self.bodies = _adopt_records(balloons, state.BODY)
        self.bodies["first_block"] = blocks[:-1]
        self._state = _stack([balloon._state for balloon in balloons], np.float32)
        self._aheads: list[NDArray[np.float32]] = []  # xyzw scratch for one balloon, per thread
        self._first_rows = rows[:-1].tolist()
        self._springs = state.Springs(
            np.concatenate([layout.rows for layout in layouts]),
            _stack([layout.neighbours for layout in layouts], np.int32),
            _stack([balloon._weights for balloon in balloons], np.float32),
            _stack([balloon._rest for balloon in balloons], np.float32),
        )
        for index, balloon in enumerate(balloons):
            balloon._state = self._state.reshape(-1, state.FIELDS, LANES)[blocks[index] : blocks[index + 1]]
            balloon._weights = self._springs.weights[rows[index] : rows[index + 1]]
            balloon._rest = self._springs.rest[rows[index] : rows[index + 1]]
        self._members = np.zeros(len(balloons), np.int64)
        self._starts = np.zeros(len(balloons) + 1, np.int64)
        self.nearby = state.Nearby(
            bounds=np.zeros((blocks[-1], 7)),
            owners=np.repeat(np.arange(len(balloons), dtype=np.int32), np.diff(blocks)),
            shortlist=np.zeros(blocks[-1], np.int32),
            obstacles=None,
            exposed=np.zeros(blocks[-1] * LANES, np.int32),
            pairs=np.zeros(blocks[-1] * LANES, state.PAIR),
            touches=np.zeros((len(balloons), state.MAX_TOUCHES + 1), state.TOUCH),
        )
        self._share_tables()
        self.furnish(obstacles)
        self._fasten(self._tethers_in_use())

    def furnish(self, obstacles: Sequence[Obstacle]) -> None:
        self.obstacles = sorted(obstacles, key=lambda obstacle: obstacle._record["kind"])
        records = _adopt_records(self.obstacles, state.OBSTACLE)
        samples = [np.zeros(0, np.float32), *(obstacle._samples for obstacle in self.obstacles)]
        records["first_sample"] = np.cumsum([len(grid) for grid in samples[:-1]])
        self._scenery = state.Scenery(records, np.concatenate(samples))
        self.nearby = self.nearby._replace(
            obstacles=np.zeros((len(self.balloons), len(records), 2), np.int32)
        )

    def step(self, weather: NDArray[np.void], threads: int) -> None:
        for index, balloon in enumerate(self.balloons):
            if balloon._unmeasured:
                measure(self.bodies[index : index + 1], self._state)
                balloon._unmeasured = False
            if balloon._easing:
                balloon._ease()
        if any(balloon._retabled for balloon in self.balloons):
            self._share_tables()
        if (tethers := self._tethers_in_use()) != self._fastened:
            self._fasten(tethers)

        islands = find_islands(self.bodies, self._members, self._starts)
        workers = min(threads, islands)
        if workers > 1:
            work = int(self.bodies["vertex_count"] @ self.bodies["substeps"])
            workers = max(min(workers, work // WORK_PER_THREAD), 1)
        while len(self._aheads) < workers:
            self._aheads.append(_stack([np.zeros((self.bodies["block_count"].max() * 4, LANES))], np.float32))
        advance = partial(
            step_islands,
            self.bodies,
            self._state,
            self._springs,
            self._scenery,
            self.nearby,
            self._tethers,
            self._grips,
            weather,
            self._members,
            self._starts[: islands + 1],
        )
        others = [
            _pool().submit(advance, self._aheads[worker], worker, workers) for worker in range(1, workers)
        ]
        try:
            advance(self._aheads[0], 0, workers)
        finally:
            for other in others:
                other.result()
        if tethers:
            swing_strings(self.bodies, self._state, self._tethers, self._grips, weather, self._scenery)

    def _share_tables(self) -> None:
        """Point each balloon at the first copy of each of its tables."""
        firsts: dict[Hashable, int] = {}
        for balloon, row in zip(self.balloons, self._first_rows, strict=True):
            for field, key in balloon._table_keys().items():
                balloon._record[field] = firsts.setdefault((field, balloon._layout, key), row)
            balloon._retabled = False

    def _tethers_in_use(self) -> list[Tether]:
        return [tether for balloon in self.balloons for tether in balloon._tethers]

    def _fasten(self, tethers: list[Tether]) -> None:
        self._fastened = tethers
        self._tethers = _adopt_records(tethers, state.TETHER)
        self._grips = np.concatenate([np.zeros(0, state.GRIP), *(tether._grips for tether in tethers)])
        sizes, counts = self._tethers["grip_count"], [len(balloon._tethers) for balloon in self.balloons]
        self._tethers["first_grip"] = np.cumsum(sizes) - sizes
        self._grips["slot"] += np.repeat(np.repeat(self.bodies["first_block"] * LANES, counts), sizes)
        self.bodies["tether_count"], self.bodies["first_tether"] = counts, np.cumsum(counts) - counts
