"""A skin rearranged for the kernels. Balloons of one skin share it."""

import math
from collections.abc import Callable, Hashable
from dataclasses import dataclass
from functools import cached_property, lru_cache
from weakref import WeakValueDictionary

import numpy as np
from numpy.typing import NDArray

from balloon_app.base.simd.access import POINT_BYTES
from balloon_app.base.simd.spans import SPAN, WIDTH
from balloon_app.base.simd.vectors import LANES
from balloon_app.mesh.geometry import (
    Floats,
    Indices,
    edge_keys,
    edge_lengths,
    enclosed_volume,
    face_vectors,
    unit_rows,
    vertex_areas,
    vertex_rings,
    volume_gradient,
)
from balloon_app.mesh.regions import Feature, features_of, spike_stays
from balloon_app.mesh.skin import Skin
from balloon_app.physics.storage import aligned

WEIGHT_RANGE = (0.2, 2.5)  # Slivers would otherwise give springs of negative or enormous stiffness.
LEAST_SHARE = 0.5  # of the mean mass: a lighter vertex would need shorter substeps
SIDE_DISTANCE = 1.8  # edges: in sorting, normals at right angles count as about this far apart
ROUND = 0.99  # A skin that holds this share of a sphere's volume needs no help to keep its shape.

Table = NDArray[np.float32]
_TABLES: WeakValueDictionary[Hashable, Table] = WeakValueDictionary()
# All that are in use, by their skin's id.
_LAYOUTS: "WeakValueDictionary[int, Layout]" = WeakValueDictionary()


@dataclass(frozen=True)
class Weighting:
    """How inertia and stiffness are spread over a skin."""

    shares: Floats  # (n,), summing to 1
    weights: Floats  # (m,), about 1
    top_mode: float  # No mode's ω² exceeds this times stiffness / inertia.
    spring_area: float  # m²: Σ weight · length²


class Layout:
    def __init__(self, skin: Skin) -> None:
        count = len(skin.vertices)
        self.skin = skin
        self.volume = enclosed_volume(skin.vertices, skin.faces)
        self.lengths = edge_lengths(skin.vertices, skin.edges)
        self.block_count = math.ceil(count / LANES)
        gradient = volume_gradient(skin.vertices, skin.faces)
        self.vertex_at = self.sort_near(skin.vertices, gradient)
        self.slot_of = aligned(np.argsort(self.vertex_at))
        self.rows, self.neighbours, self._ring_edges = self._tabulate_rings()

        self.offsets = aligned(self.neighbours * POINT_BYTES)
        self.span_rows, self._span_rings, self._span_is_ring = self._tabulate_spans()
        self.span_offsets = aligned(self.offsets[self._span_rings].reshape(-1, WIDTH))
        # A last span may lack a block. Rings that never leave one vertex have no area, as for spare slots.
        self.span_offsets[self.span_rows[-1, 0] :, (self.block_count - 1) % SPAN * LANES + LANES :] = 0
        self.real_edges = aligned((self._ring_edges >= 0).astype(np.float32))

        areas = vertex_areas(skin.vertices, skin.faces)
        self.area = float(areas.sum())
        self._sides = sides = self._edge_numbers(
            np.roll(skin.faces, -1, axis=1), np.roll(skin.faces, -2, axis=1)
        )
        self.normals = gradient / np.maximum(
            np.linalg.norm(gradient, axis=1, keepdims=True), 1e-12 * self.area
        )
        self.ball_volume = self.area**1.5 / (6 * math.sqrt(math.pi))  # of the sphere with the same area
        self.radius = float(np.linalg.norm(skin.vertices - skin.vertices.mean(axis=0), axis=1).max())
        self.extent = float(np.ptp(skin.vertices, axis=0).max())
        self.fullness = self.volume / self.ball_volume
        self.round = self.fullness > ROUND
        self.classic = self._weighting(np.ones(count), np.ones(len(skin.edges)))
        self.even = self._weighting(
            np.maximum(areas, LEAST_SHARE * areas.mean()), self._cotangent_weights(sides)
        )

        # The force on each vertex if every spring pulled with weight × length against the matching pressure.
        starts, ends = skin.edges.T
        pulls = (skin.vertices[ends] - skin.vertices[starts]) * self.even.weights[:, None]
        self.imbalance = gradient * (self.even.spring_area / (3 * self.volume))
        np.add.at(self.imbalance, starts, pulls)
        np.add.at(self.imbalance, ends, -pulls)
        # The radius of gyration about its longest axis, over the size of that imbalance.
        girth = np.linalg.eigvalsh(np.cov(skin.vertices.T, aweights=self.even.shares, ddof=0))[:2].sum()
        self.steadiness = math.sqrt(girth / (np.sum(self.imbalance**2 / self.even.shares[:, None]) + 1e-300))

    @cached_property
    def features(self) -> list[Feature]:
        return features_of(self.skin)

    @cached_property
    def spike_vertices(self) -> Indices:
        return spike_stays(self.skin)

    @cached_property
    def patches(self) -> NDArray[np.int32]:
        """The faces' slots, as (patches, 3, LANES): each patch is LANES faces that lie close together."""
        vertices, faces = self.skin.vertices, self.skin.faces
        order = self.sort_near(vertices[faces].mean(axis=1), face_vectors(vertices, faces))
        slots = self.slot_of[faces[order]]
        spare = np.full((-len(slots) % LANES, 3), slots[-1, 0])  # faces with no area
        return aligned(np.vstack([slots, spare]).reshape(-1, LANES, 3).transpose(0, 2, 1).astype(np.int32))

    @cached_property
    def fans(self) -> NDArray[np.int32]:
        """Where in this table each slot's ring begins and the last one ends, then the rings, then padding.

        A ring has its last slot before its first, and its first again after its last.
        """
        slots = np.arange(len(self.vertex_at))
        firsts, lanes = self.rows[slots // LANES, 0], slots % LANES
        counts = np.bincount(self.skin.edges.ravel())[self.vertex_at]
        starts = np.append(0, np.cumsum(counts + 2))
        owners = slots.repeat(counts + 2)
        steps = (np.arange(starts[-1]) - starts[owners] - 1) % counts[owners]
        rings = self.neighbours[firsts[owners] + steps, lanes[owners]]
        return aligned(np.concatenate([starts + len(starts), rings, np.zeros(LANES)]).astype(np.int32))

    @cached_property
    def rest_points(self) -> Table:
        """Each slot's position and normal."""
        vertices = self.skin.vertices
        return aligned(np.hstack([vertices - vertices[0], self.normals])[self.vertex_at].astype(np.float32))

    def sort_near(self, points: Floats, outward: Floats) -> Indices:
        """An order in which each run of LANES lies close together, and on one side of a thin skin."""
        sides = unit_rows(outward) * (SIDE_DISTANCE * self.lengths.mean())
        return cluster(np.hstack([points, sides]), np.arange(len(points)))

    def ring_faces(self, shape: Floats) -> tuple[Floats, Floats, NDArray[np.bool_]]:
        """For each step round the rings: an edge of `shape`, the next, and whether they span a face."""
        points = self.by_block(shape).transpose(0, 2, 1)
        centers = np.repeat(points, np.diff(self.rows)[:, 0], axis=0)
        edges = points.reshape(-1, 3)[self.neighbours] - centers
        following = np.arange(1, len(edges) + 1)
        following[self.rows[:, 1] - 1] = self.rows[:, 0]
        return edges, edges[following], self._ring_edges >= 0

    def top_mode(self, weights: Floats, shares: Floats) -> float:
        """No mode of springs with these weights has an ω² above this times stiffness / inertia."""
        # However it is bent, a spring is no stiffer than k in any direction. So the weighted graph Laplacian
        # bounds the stiffness matrix, and the top eigenvalue of each face's part bounds the Laplacian.
        a, b, c = weights[self._sides].T / 2
        per_face = a + b + c + np.sqrt(((a - b) ** 2 + (b - c) ** 2 + (c - a) ** 2) / 2)
        return float(np.max(np.bincount(self.skin.faces.ravel(), np.repeat(per_face, 3)) / shares))

    def shared_table(self, key: Hashable, columns: Callable[[], list[Table]]) -> Table:
        """The columns as (rows, columns, lanes). Balloons with one key share one table."""
        table = _TABLES.get((self, key))
        if table is None:
            table = _TABLES[self, key] = aligned(np.stack(columns(), axis=1))
        return table

    def by_span(self, column: Table) -> Table:
        """A (rows, LANES) table as the laws take it: (span's rows, WIDTH), with 0 for padding."""
        return (column[self._span_rings] * self._span_is_ring[..., None]).reshape(-1, WIDTH)

    def by_ring(self, per_edge: Floats) -> Table:
        """One value per edge as a (rows, LANES) table, with 0 for padding."""
        return np.append(per_edge, 0).astype(np.float32).take(self._ring_edges)

    def by_block(self, per_vertex: Floats) -> Floats:
        """(n, k) values as (blocks, k, LANES), with 0 in the spare slots."""
        padded = np.zeros((self.block_count * LANES, per_vertex.shape[1]))
        padded[self.slot_of] = per_vertex
        return padded.reshape(self.block_count, LANES, -1).transpose(0, 2, 1)

    def by_vertex(self, blocks: NDArray[np.float32]) -> Floats:
        """The inverse of `by_block`."""
        return (
            blocks.transpose(0, 2, 1)
            .reshape(-1, blocks.shape[1])
            .take(self.slot_of, axis=0)
            .astype(np.float64)
        )

    def _edge_numbers(self, starts: Indices, ends: Indices) -> Indices:
        keys = edge_keys(np.minimum(starts, ends), np.maximum(starts, ends))
        return np.searchsorted(edge_keys(*self.skin.edges.T), keys)

    def _tabulate_rings(self) -> tuple[NDArray[np.int32], NDArray[np.int32], Indices]:
        rings = vertex_rings(self.skin.faces)[self.vertex_at]
        count, width = rings.shape
        edges = np.full((self.block_count * LANES, width), -1)
        edges[:count] = np.where(
            rings < 0, -1, self._edge_numbers(self.vertex_at[:, None], np.maximum(rings, 0))
        )
        # A ring that never leaves one vertex has no area, which suits the spare slots.
        slots = np.zeros_like(edges)
        slots[:count] = self.slot_of[np.where(rings < 0, rings[:, :1], rings)]
        ring_edges, ring_slots = (
            table.reshape(-1, LANES, width).transpose(0, 2, 1) for table in (edges, slots)
        )
        used = (ring_edges >= 0).any(axis=2)
        ends = np.cumsum(used.sum(axis=1))
        return (
            aligned(np.stack([ends - used.sum(axis=1), ends], axis=1).astype(np.int32)),
            aligned(ring_slots[used].astype(np.int32)),
            ring_edges[used],
        )

    def _tabulate_spans(self) -> tuple[NDArray[np.int32], Indices, NDArray[np.bool_]]:
        """Each span's first and end row. For each such row, its blocks' own rows and whether those are real.

        A block with shorter rings repeats its first row.
        """
        firsts, ends = (
            np.pad(self.rows, ((0, -len(self.rows) % SPAN), (0, 0))).reshape(-1, SPAN, 2).transpose(2, 0, 1)
        )
        counts = (ends - firsts).max(axis=1)
        starts, spans = np.cumsum(counts) - counts, np.repeat(np.arange(len(counts)), counts)
        rings = firsts[spans] + (np.arange(len(spans)) - starts[spans])[:, None]
        real = rings < ends[spans]
        return (
            aligned(np.column_stack([starts, starts + counts]).astype(np.int32)),
            np.where(real, rings, firsts[spans]),
            real,
        )

    def _cotangent_weights(self, sides: Indices) -> Floats:
        """Cotangent weights. An even stretch then pulls alike in all directions, so a sphere stays smooth."""
        squares = self.lengths[sides] ** 2
        areas = np.linalg.norm(face_vectors(self.skin.vertices, self.skin.faces), axis=1, keepdims=True)
        cotangents = (squares.sum(axis=1, keepdims=True) - 2 * squares) / np.maximum(
            4 * areas, 1e-12 * self.area
        )
        return np.clip(np.bincount(sides.ravel(), cotangents.ravel()) * math.sqrt(3) / 2, *WEIGHT_RANGE)

    def _weighting(self, masses: Floats, weights: Floats) -> Weighting:
        shares = masses / masses.sum()
        return Weighting(
            shares, weights, self.top_mode(weights, shares), float(np.sum(weights * self.lengths**2))
        )


@lru_cache(maxsize=8)
def layout_of(skin: Skin) -> Layout:
    layout = _LAYOUTS[id(skin)] = _LAYOUTS.get(id(skin)) or Layout(skin)
    return layout


def cluster(vertices: Floats, members: Indices) -> Indices:
    """Order vertices so that each run of LANES lies close together, by halving along the longest side."""
    starts, sizes = np.array([0]), np.array([len(members)])
    while sizes.max() > LANES:  # All the runs at once.
        points, runs = vertices[members], np.repeat(np.arange(len(sizes)), sizes)
        axes = (np.maximum.reduceat(points, starts) - np.minimum.reduceat(points, starts)).argmax(axis=1)
        along = points[np.arange(len(runs)), axes[runs]] * (sizes > LANES)[runs]
        members = members[np.lexsort((along, runs))]
        starts = np.union1d(starts, (starts + -(-sizes // (2 * LANES)) * LANES)[sizes > LANES])
        sizes = np.diff(starts, append=len(members))
    return members
