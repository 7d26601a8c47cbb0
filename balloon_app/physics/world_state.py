"""All of a world's balloons, strings and contacts at one moment, as arrays."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any, NoReturn

import numpy as np
from numpy.typing import NDArray

from balloon_app.mesh.geometry import Floats
from balloon_app.physics.kernels import bulk
from balloon_app.physics.kernels.ties import STRING_POINTS

Integers = NDArray[np.int64]
Flags = NDArray[np.bool_]


def frozen(array: NDArray[Any]) -> NDArray[Any]:
    array.setflags(write=False)
    return array


@dataclass(frozen=True, eq=False)
class ContactArrays:
    """The last tick's `World.contacts`, a row for each, in the order of the two things' ids."""

    rows: Integers  # of the balloon, in the state's arrays
    other_rows: Integers  # -1 if the other is no balloon
    other_ids: Integers
    positions: Floats  # m, the centre of pressure
    impulses: Floats  # N·s on the balloon
    slips: Floats  # m/s
    normals: Floats  # from the other to the balloon
    areas: Floats  # m²


class WorldState:
    """Made by `World.state`. It never changes, so it can be kept. Every array is read-only and contiguous.

    Row i is `world.balloons[i]`, and most arrays are the plural of a property of `Balloon`.
    """

    ids: Integers  # rising
    centers: Floats
    velocities: Floats
    rotations: Floats  # (n, 3, 3)
    angular_velocities: Floats
    volumes: Floats
    overpressures: Floats
    moles: Floats
    inertias: Floats
    inertia_tensors: Floats  # (n, 3, 3) kg·m², about the centre, in the world's axes
    apparent_masses: Floats
    scales: Floats
    fills: Floats  # how far `fill` has got
    rest_scales: Floats  # what multiplies the lengths of the unscaled rest shape's edges
    reaches: Floats  # m, from the centre to the furthest vertex
    stretches: Floats  # the largest, among the vertices, of their edges' lengths over their rest lengths
    burst_risks: Floats  # each one's `burst_risk`
    asleep: Flags  # whether it slept through the last tick
    revisions: Integers  # changes whenever the vertices do
    shape_revisions: Integers  # changes whenever the unscaled rest lengths do
    starts: Integers  # (n + 1,): balloon i has the vertices from starts[i] up to starts[i + 1]
    offsets: NDArray[np.float32]  # (vertices, 3) m, from each balloon's centre, in its skin's order
    string_ids: Integers  # rising
    string_rows: Integers  # of the balloon whose `tie` made it
    string_points: Floats  # (strings, points, 3) m
    string_tied: Flags  # False if the far end dangles
    _reports: NDArray[np.void]

    def __init__(self, **arrays: NDArray[Any]) -> None:
        vars(self).update(arrays)

    def __setattr__(self, name: str, value: object) -> NoReturn:
        raise AttributeError(f"a WorldState is a reading, so its `{name}` cannot be set")

    @cached_property
    def contacts(self) -> ContactArrays:
        firsts, seconds = self._reports["first"], self._reports["second"]
        order = np.lexsort((seconds, firsts))
        other_ids = seconds[order]
        other_rows = self.ids.searchsorted(other_ids)
        other_rows[self.ids.take(other_rows, mode="clip") != other_ids] = -1
        values = (self._reports[name][order] for name in ("position", "impulse", "slip", "normal", "area"))
        return ContactArrays(
            *map(frozen, (self.ids.searchsorted(firsts[order]), other_rows, other_ids)),
            *(frozen(value.astype(np.float64, copy=False)) for value in values),
        )


class StateReader:
    """Reads one set of balloons, for as long as none joins or leaves."""

    def __init__(self, ids: Integers, addresses: Integers, vertex_counts: Integers) -> None:
        self.addresses, self._ids = addresses, frozen(ids)
        self._starts = frozen(np.concatenate([[0], np.cumsum(vertex_counts)]))
        self._revisions = frozen(np.full(len(ids), -1))
        self._offsets = frozen(np.empty((0, 3), np.float32))
        self._strings: Integers | None = None

    def read(self, air_density: float, strings: Integers, reports: NDArray[np.void]) -> WorldState:
        """`strings` has three rows: their ids, their balloons' ids, and their addresses."""
        count = len(self._ids)
        groups = (
            np.empty((len(bulk.VECTORS), count, 3)),
            np.empty((len(bulk.MATRICES), count, 3, 3)),
            np.empty((len(bulk.NUMBERS), count)),
            np.empty((len(bulk.COUNTS), count), np.int64),
        )
        asleep, offsets = np.empty(count, np.bool_), np.empty((self._starts[-1], 3), np.float32)
        bulk.read_balloons(self.addresses, air_density, *groups, asleep)
        if bulk.read_vertices(self.addresses, self._starts, self._revisions, self._offsets, offsets):
            self._offsets = frozen(offsets)
        arrays: dict[str, NDArray[Any]] = {}
        for names, group in zip(
            (bulk.VECTORS, bulk.MATRICES, bulk.NUMBERS, bulk.COUNTS), groups, strict=True
        ):
            arrays.update(zip(names, frozen(group), strict=True))
        self._revisions = arrays["revisions"]

        if strings is not self._strings:
            self._strings, self._string_rows = strings, frozen(self._ids.searchsorted(strings[1]))
        points, tied = np.empty((strings.shape[1], STRING_POINTS, 3)), np.empty(strings.shape[1], np.bool_)
        bulk.read_strings(strings[2], points, tied)
        return WorldState(
            **arrays,
            ids=self._ids,
            asleep=frozen(asleep),
            starts=self._starts,
            offsets=self._offsets,
            string_ids=strings[0],
            string_rows=self._string_rows,
            string_points=frozen(points),
            string_tied=frozen(tied),
            _reports=reports,
        )
