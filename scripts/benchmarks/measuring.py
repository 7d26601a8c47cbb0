"""What the benchmarks share: one core, the wall clock, and tables ready for docs/performance.md."""

import os
import platform
import sys
import time
import timeit
from collections.abc import Callable, Sequence
from typing import Protocol

import numpy as np

UNDISTURBED = 0.9  # of the wall clock's time, at least, goes to this process on a quiet machine


class Stepping(Protocol):
    def step(self) -> None: ...


def pin_to_one_core() -> None:
    """Holds for the threads and processes that start after it, so a peer gets no second core either."""
    if sys.platform == "linux":
        os.sched_setaffinity(0, {max(os.sched_getaffinity(0))})
    else:
        print("Only Linux can pin a process: a peer may use more cores here.")


def print_machine() -> None:
    print(platform.system(), platform.machine(), os.cpu_count(), "cores, Python", platform.python_version())


def print_row(*cells: object) -> None:
    print("| " + " | ".join(map(str, cells)) + " |", flush=True)


def print_heading(*columns: str) -> None:
    print()
    print_row(*columns)
    print("|---" * len(columns) + "|")


def tick_times(makers: Sequence[Callable[[], Stepping]], ticks: int, rounds: int = 5) -> list[float]:
    """Mean milliseconds per tick, by the wall clock. The solvers take turns, so all meet the same machine.

    Every round does the same work, so each tick counts at its best: what else the machine did drops out.
    """
    wall, working = time.perf_counter(), time.process_time()
    seconds = np.array([[_time_ticks(make(), ticks) for make in makers] for _ in range(rounds)])
    if time.process_time() - working < UNDISTURBED * (time.perf_counter() - wall):
        print("Do not trust the next row: other programs were using the core.")
    return list(1e3 * seconds.min(axis=0).mean(axis=1))


def _time_ticks(solver: Stepping, ticks: int) -> list[float]:
    solver.step()
    return timeit.repeat(solver.step, number=1, repeat=ticks)
