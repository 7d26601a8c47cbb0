"""Hands a world's balloons and obstacles to the kernels, on as many threads as pay."""

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import cache, partial

import numpy as np
from numpy.typing import NDArray

from balloon_app.physics.kernels.collision.records import MAX_TOUCHES, TOUCH, Meetings
from balloon_app.physics.kernels.fields import Record
from balloon_app.physics.kernels.simd.vectors import LANES
from balloon_app.physics.kernels.step import count_touches, count_work, find_islands, step_islands
from balloon_app.physics.kernels.ties import swing_strings
from balloon_app.physics.soft_body import SoftBody
from balloon_app.physics.storage import Storage, addresses_of, aligned

WORK_PER_THREAD = 40_000  # vertex-substeps: with less, waking a thread costs more than it saves


@cache
def _pool() -> ThreadPoolExecutor:
    return ThreadPoolExecutor(thread_name_prefix="balloon-solver")


class Arena:
    """Valid for one list of balloons and one of obstacles, which must be sorted by kind."""

    def __init__(self, balloons: Sequence[SoftBody], obstacles: Sequence[Storage]) -> None:
        self._owners = tuple(balloons), tuple(obstacles)
        self._balloons = addresses_of(balloon.storage for balloon in balloons)
        self._obstacles = addresses_of(obstacles)
        self._most_blocks = max(balloon.layout.block_count for balloon in balloons)
        self._aheads: list[NDArray[np.float32]] = []  # xyzw scratch for one balloon, per thread
        self._members = np.zeros(len(balloons), np.int64)
        self._starts = np.zeros(len(balloons) + 1, np.int64)
        self._meetings = Meetings(
            obstacles=np.zeros((len(balloons), len(obstacles), 2), np.int32),
            touches=np.zeros((len(balloons), MAX_TOUCHES + 1), TOUCH),
        )

    def step(self, weather: Record, threads: int) -> None:
        for balloon in self._owners[0]:
            balloon.prepare()
        islands = find_islands(self._balloons, self._members, self._starts)
        workers = min(threads, islands)
        if workers > 1:
            workers = max(min(workers, count_work(self._balloons) // WORK_PER_THREAD), 1)
        while len(self._aheads) < workers:
            self._aheads.append(aligned(np.zeros((self._most_blocks * 4, LANES), np.float32)))
        advance = partial(
            step_islands,
            self._balloons,
            self._obstacles,
            self._meetings,
            weather,
            self._members,
            self._starts[: islands + 1],
        )
        others = [
            _pool().submit(advance, self._aheads[worker].ctypes.data, worker, workers)
            for worker in range(1, workers)
        ]
        try:
            advance(self._aheads[0].ctypes.data, 0, workers)
        finally:
            for other in others:
                other.result()
        if any(balloon.ties for balloon in self._owners[0]):
            swing_strings(self._balloons, weather, self._obstacles)

    def touches(self) -> tuple[NDArray[np.int64], NDArray[np.uint8]]:
        """How many things each balloon met in the last tick, and a copy of their TOUCH records."""
        counts = np.empty(len(self._balloons), np.int64)
        most = count_touches(self._balloons, counts)
        # Plain bytes copy many times faster than records.
        return counts, self._meetings.touches.view(np.uint8)[:, : most * TOUCH.itemsize].copy()
