"""Turns moving meshes into one stream of vertices and triangles for the frame."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from balloon_app.draw import kernels
from balloon_app.draw.kernels import HOLLOW, HOME, NORMAL, PAINT, SEAM, STRETCH, VERTEX_COLUMNS, Floats
from balloon_app.draw.topology import Topology
from balloon_app.render.view import View

Span = tuple[int, int]  # the first triangle of a run, and how many there are
SLACK = 0.35  # the stretch of rubber that holds no gas
HEM = (-0.01, 0.032)  # of the skin's mean radius: from where to where, outside its rim
_HEM_REACHES = np.array(2 * HEM, np.float32)[:, None, None]  # for its front, and its back
FEATHER_TRIANGLES = np.array([(0, 2, 1), (1, 2, 3)], np.int32)


class DrawnMesh:
    """One mesh at one instant, with what shading needs at each vertex."""

    def __init__(self, topology: Topology, vertices: Floats) -> None:
        self.topology, self.vertices = topology, vertices

    @property
    def normals(self) -> Floats:
        """Unit length or a little less."""
        return self.vertices[:, NORMAL : NORMAL + 3]

    def hem(self) -> "Surface":
        """The flat margin that is left where two sheets are welded."""
        rim, topology = self.topology.hem
        rows = self.vertices[rim]
        outward = rows[:, NORMAL : NORMAL + 3] * self.topology.rest_radius
        hem = Surface(topology, (rows[:, :3] + _HEM_REACHES * outward).reshape(-1, 3))
        hem.vertices.reshape(4, len(rim), -1)[..., HOME:] = rows[:, HOME:]
        return hem

    def subdivided(self) -> "DrawnMesh":
        """Four times the faces, which follow the curve that its normals describe."""
        topology, count = self.topology.finer, len(self.vertices)
        finer = DrawnMesh(topology, np.empty((len(topology.rest), VERTEX_COLUMNS), np.float32))
        finer.vertices[:count] = self.vertices
        kernels.split_edges(self.vertices, self.topology.hinges, finer.vertices[count:])
        finer.relax(normals=True)
        return finer

    def relax(self, normals: bool) -> None:
        scratch = np.empty((len(self.vertices), HOLLOW + 1 - NORMAL), np.float32)
        kernels.relax(self.vertices, self.topology.rings, normals, scratch)


class Surface(DrawnMesh):
    """A mesh whose normals and areas are measured from its positions."""

    def __init__(self, topology: Topology, positions: ArrayLike, paint: ArrayLike | None = None) -> None:
        """`paint` is linear colour: one, or one for each vertex. Without it, white."""
        super().__init__(topology, topology.blank.copy())
        self.vertices[:, :3] = positions
        if paint is not None:
            self.vertices[:, PAINT:] = np.asarray(paint, np.float32)
        self.areas = np.empty(len(topology.rest), np.float32)
        kernels.measure_faces(self.vertices, topology.faces, self.areas)

    def measure_skin(self, radius: float) -> None:
        """Find where the skin is stretched and where it is hollow, and smooth out the mesh's grain."""
        rings = self.topology.rings
        kernels.measure_skin(self.vertices, rings, self.areas, self.topology.rest_areas, float(radius))
        self.relax(normals=True)
        for _ in range(min(len(rings) // 1000, 4)):
            self.relax(normals=False)

    def balls(self) -> Floats:
        """Rows of centre and radius: a few balls that together have this shape and area, roughly."""
        lobes = self.topology.lobes
        centers = lobes @ self.vertices[:, :3] / lobes.sum(axis=1, keepdims=True)
        return np.column_stack([centers, np.sqrt(lobes @ self.areas / (4 * np.pi)) + 1e-6])

    def bulge(self, radius: float) -> float:
        """Metres between the middle of an edge and the curve that it stands for, where that is greatest."""
        curves = np.abs(self.vertices[:, HOLLOW]) * self.vertices[:, STRETCH] ** 2
        return float(curves.max()) * self.topology.rest_edge**2 / (8 * radius)

    def thicken(self, skin: "Surface", vertex: int, amounts: ArrayLike) -> None:
        """Shade as `skin` is at `vertex` where the amount is 0, and as slack, thick rubber from 1 up."""
        joint = skin.vertices[vertex]
        self.vertices[:, STRETCH] = np.interp(np.asarray(amounts), (0.0, 1.0), (joint[STRETCH], SLACK))
        self.vertices[:, HOME : HOME + 3] = joint[HOME : HOME + 3]
        self.vertices[:, SEAM:] = joint[SEAM:]


@dataclass(frozen=True)
class Spans:
    body: Span
    feather: Span  # the fading strip round the outline


class Batch:
    """Collects the faces that the eye sees. Its arrays are kept from frame to frame, and only grow."""

    def __init__(self) -> None:
        self._vertices = np.empty((0, VERTEX_COLUMNS), np.float32)
        self._triangles = np.empty((0, 3), np.int32)
        self._feather_triangles = np.empty((0, 3), np.int32)
        self.clear()

    def clear(self) -> None:
        self._vertex_count = self._triangle_count = 0

    @property
    def vertices(self) -> Floats:
        return self._vertices[: self._vertex_count]

    @property
    def triangles(self) -> kernels.Indices:
        return self._triangles[: self._triangle_count]

    def add(
        self, surfaces: list[DrawnMesh], view: View, two_sided: bool = False, sort: bool = False
    ) -> Spans:
        """Append surfaces that are shaded alike. `sort` puts far faces first, for near ones to blend over."""
        self._reserve(surfaces)
        eye = view.eye.astype(np.float32)
        first = self._triangle_count
        facings = [self._add_body(surface, eye, two_sided) for surface in surfaces]
        body = (first, self._triangle_count - first)
        if sort:
            faces = self.triangles[first:]
            faces[:] = faces[
                np.argsort((self.vertices[:, :3] @ view.axes[2].astype(np.float32))[faces[:, 0]])
            ]
        base = self._vertex_count
        for surface, facing in zip(surfaces, facings, strict=True):
            self._vertex_count += kernels.feather_outline(
                surface.vertices,
                surface.topology.hinges,
                facing,
                eye,
                view.pixel_angle,
                self._vertices[self._vertex_count :][: 4 * len(surface.topology.hinges)],
            )
        first, count = self._triangle_count, (self._vertex_count - base) // 2
        self._triangles[first : first + count] = self._feather_triangles[:count] + base
        self._triangle_count += count
        return Spans(body, (first, count))

    def _add_body(self, surface: DrawnMesh, eye: Floats, two_sided: bool) -> Floats:
        faces, base = surface.topology.faces, self._vertex_count
        facing = np.empty(len(faces), np.float32)
        self._vertex_count += len(surface.vertices)
        self._vertices[base : self._vertex_count] = surface.vertices
        self._triangle_count += kernels.list_seen_faces(
            surface.vertices, faces, eye, two_sided, base, facing, self._triangles[self._triangle_count :]
        )
        return facing

    def _reserve(self, surfaces: list[DrawnMesh]) -> None:
        """Make room for a quad on every edge, which is far more than an outline needs."""
        hinges = sum(len(surface.topology.hinges) for surface in surfaces)
        vertices = self._vertex_count + sum(len(surface.vertices) for surface in surfaces) + 4 * hinges
        triangles = self._triangle_count + 3 * hinges
        if vertices > len(self._vertices):
            self._vertices = np.resize(self._vertices, (2 * vertices, VERTEX_COLUMNS))
        if triangles > len(self._triangles):
            self._triangles = np.resize(self._triangles, (2 * triangles, 3))
        if 2 * hinges > len(self._feather_triangles):
            bases = 4 * np.arange(hinges, dtype=np.int32)
            self._feather_triangles = (FEATHER_TRIANGLES + bases[:, None, None]).reshape(-1, 3)
