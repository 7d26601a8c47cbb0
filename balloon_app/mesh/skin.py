"""The frozen shape and topology that any number of balloons can share."""

import os
import warnings
from collections.abc import Callable, Iterable
from functools import cached_property, lru_cache

import numpy as np
from numpy.typing import ArrayLike

from balloon_app.base.errors import checked_array, checked_integer, checked_number
from balloon_app.mesh.checks import MAX_COORDINATE, RADIUS_RANGE, VERTEX_RANGE, checked_colours, checked_faces
from balloon_app.mesh.geometry import (
    Floats,
    Indices,
    edge_lengths,
    enclosed_volume,
    unit_rows,
    vertex_areas,
    vertex_rings,
    volume_gradient,
)
from balloon_app.mesh.icosphere import MAX_SUBDIVISIONS, load_icosphere
from balloon_app.mesh.texture import SkinTexture, checked_texture
from balloon_app.mesh.tube import tube

REGION_COUNT = 6
_ANGLES = np.arange(REGION_COUNT) * 2 * np.pi / REGION_COUNT
REGION_WAYS = np.column_stack([np.cos(_ANGLES), np.sin(_ANGLES), 0 * _ANGLES])
MAX_VERTICES = 200_000
MAX_VALENCE = 512  # edges at one vertex


class Skin:
    """A closed triangle mesh, in metres. Faces that all wind inward are turned outward."""

    def __init__(
        self,
        vertices: ArrayLike,
        faces: ArrayLike,
        colours: ArrayLike | None = None,
        texture: SkinTexture | None = None,
        filled: ArrayLike | None = None,
    ) -> None:
        points = checked_array("vertices", vertices, (-1, 3), MAX_COORDINATE, "m")
        checked_integer("the number of vertices", len(points), 4, MAX_VERTICES)
        triangles = checked_faces(faces, len(points))
        edges = _closed_edges(triangles, len(points))
        _check_fans(triangles)
        size = float(np.ptp(points, axis=0).max())
        if edge_lengths(points, edges).min() <= 1e-7 * size:
            raise ValueError("vertices joined by an edge must be apart, but two of them coincide")
        volume = enclosed_volume(points, triangles)
        if abs(volume) <= 1e-7 * size**3:
            raise ValueError(f"the mesh must enclose a volume, not {abs(volume):g} m³")
        if volume < 0:
            triangles = triangles[:, ::-1].copy()
        for array in (points, triangles, edges):
            array.flags.writeable = False
        self._vertices, self._faces, self._edges = points, triangles, edges
        self._colours = checked_colours(colours, len(points))
        self._texture = checked_texture(texture, len(triangles), flipped=volume < 0)
        self._filled = None if filled is None else _checked_filled(filled, points, triangles)

    @staticmethod
    def icosphere(subdivisions: int = 4, radius: float = 0.15) -> "Skin":
        """A sphere of 10·4^subdivisions + 2 vertices about the origin."""
        return _icosphere(
            checked_integer("subdivisions", subdivisions, 0, MAX_SUBDIVISIONS),
            checked_number("radius", radius, *RADIUS_RANGE, "m"),
        )

    @staticmethod
    def tube(length: float = 0.2, radius: float = 0.006, vertices: int = 1200) -> "Skin":
        """An unstretched long balloon along x, about the origin, `length` from one round tip to the other."""
        radius = checked_number("radius", radius, RADIUS_RANGE[0] / 5, RADIUS_RANGE[1], "m")
        length = checked_number("length", length, 2 * radius, 1000 * radius, "m")
        return Skin(*tube(length, radius, checked_integer("vertices", vertices, *VERTEX_RANGE)))

    @staticmethod
    def from_outline(rings: Iterable[ArrayLike], vertices: int = 2562) -> "Skin":
        """Two flat sheets in x-y, cut along (n, 2) rings by the even-odd rule and sewn at the rim."""
        from balloon_app.making.sewing import sew_outline

        return Skin(*sew_outline(rings, vertices))

    @staticmethod
    def letter(
        character: str,
        height: float = 0.35,
        *,
        font: str | os.PathLike[str] | None = None,
        vertices: int | None = None,
    ) -> "Skin":
        """The flat pattern that `Foil` inflates to a character, in a size whose capitals are `height` tall.

        `font` names a TrueType, OpenType or WOFF file. By default a capital has about 500 vertices.
        """
        from balloon_app.making.letters import letter

        mesh = letter(character, height, font, vertices).mesh
        if mesh is None:
            raise ValueError(f"character must have a shape, but {character!r} is blank")
        return Skin(*mesh)

    @staticmethod
    def load(
        path: str | os.PathLike[str],
        vertices: int = 2562,
        size: float = 0.3,
        *,
        up: str = "y",
        progress: Callable[[float], object] | None = None,
    ) -> "Skin":
        """An even, closed skin in the shape of a model: OBJ, STL, PLY, OFF, glTF, FBX, DAE, 3MF or a zip.

        A picture gives its outline, as two flat sheets for `Foil`, upright in x-y and in its colours.
        It is centred on the origin, and its longest side is `size` metres. The file's axes are kept, unless
        `up` is "z". `progress` is told the share done. A file that cannot be used raises a ValueError.
        Where colour is left out, a UserWarning says why.
        """
        from balloon_app.making.loading import load_model  # Late: making/ lies above mesh/.

        arrays, notes = load_model(path, vertices, size, up, progress)
        for note in notes:
            warnings.warn(note, stacklevel=2)
        return Skin(*arrays)

    @property
    def vertices(self) -> Floats:
        """(n, 3) positions."""
        return self._vertices

    @property
    def faces(self) -> Indices:
        """(f, 3) vertex indices, anticlockwise seen from outside."""
        return self._faces

    @property
    def edges(self) -> Indices:
        """(m, 2) vertex indices, each edge once."""
        return self._edges

    @property
    def colours(self) -> Floats | None:
        """(n, 3) sRGB from 0 to 1, or None for a skin that has none of its own."""
        return self._colours

    @property
    def texture(self) -> SkinTexture | None:
        """A loaded model's or picture's colours in full detail: `.pixels`, and `.uv` for each face."""
        return self._texture

    @property
    def filled(self) -> Floats | None:
        """(n, 3) positions of a full letter, or None. `Foil` gathers the edges that are shorter there."""
        return self._filled

    @cached_property
    def region_centers(self) -> Indices:
        """Six vertex indices, 60° apart, anticlockwise from +x seen from +z, and on a model's outline."""
        if is_ball(self):
            centers = np.array([vertex_towards(self, way) for way in REGION_WAYS])
        else:
            centers = _outermost(self)
        centers.flags.writeable = False
        return centers

    def __repr__(self) -> str:
        return f"<Skin of {len(self._vertices)} vertices>"


def vertex_towards(skin: Skin, direction: ArrayLike) -> int:
    """The vertex that lies furthest out along a unit direction from the skin's middle, and near that line."""
    offsets = skin.vertices - skin.vertices.mean(axis=0)
    along = offsets @ np.asarray(direction, dtype=float)
    aside = np.linalg.norm(offsets - np.outer(along, np.asarray(direction)), axis=1)
    return int(np.argmax(along - 3 * aside))


def is_ball(skin: Skin) -> bool:
    radii = np.linalg.norm(skin.vertices - skin.vertices.mean(axis=0), axis=1)
    return bool(radii.std() < 0.01 * radii.mean())


def _outermost(skin: Skin) -> Indices:
    """For each region, a vertex from which a spike stands clear of the rest, and of the other spikes."""
    offsets = skin.vertices - skin.vertices.mean(axis=0)
    gradient = volume_gradient(skin.vertices, skin.faces)
    girth = np.sqrt(vertex_areas(skin.vertices, skin.faces).sum() / (4 * np.pi))
    along = REGION_WAYS @ offsets.T
    aside = np.linalg.norm(offsets - along[:, :, None] * REGION_WAYS[:, None], axis=2)
    scores = along - 0.25 * aside + 0.3 * girth * (REGION_WAYS @ unit_rows(gradient).T)
    centers = np.zeros(REGION_COUNT, np.int64)
    # Where two regions want one limb, it goes to the one that it points most nearly towards.
    best = np.arange(REGION_COUNT), scores.argmax(axis=1)
    for region in np.argsort(np.arctan2(aside[best], along[best]), kind="stable"):
        centers[region] = np.argmax(scores[region])
        scores -= np.maximum(0.5 * girth - np.linalg.norm(offsets - offsets[centers[region]], axis=1), 0) * 2
    return centers


@lru_cache(maxsize=16)
def _icosphere(subdivisions: int, radius: float) -> Skin:
    vertices, faces = load_icosphere(subdivisions)
    return Skin(vertices * radius, faces)


def _closed_edges(faces: Indices, vertex_count: int) -> Indices:
    """The edges of a mesh in which each one is walked exactly once in each direction."""
    starts, ends = faces.ravel(), np.roll(faces, -1, axis=1).ravel()
    walked, counts = np.unique(starts * vertex_count + ends, return_counts=True)
    starts, ends = np.divmod(walked, vertex_count)
    faulty = (counts > 1) | (starts == ends) | ~np.isin(ends * vertex_count + starts, walked)
    if faulty.any():
        first = np.argmax(faulty)
        raise ValueError(
            "the mesh must be closed, with two faces of the same winding on every edge, "
            f"but edge {starts[first]}–{ends[first]} is not like that"
        )
    return np.stack([starts, ends], axis=1)[starts < ends]


def _checked_filled(filled: ArrayLike, points: Floats, faces: Indices) -> Floats:
    filled = checked_array("filled", filled, points.shape, MAX_COORDINATE, "m")
    if enclosed_volume(filled, faces) <= 0 or np.ptp(filled, axis=0).max() > 2 * np.ptp(points, axis=0).max():
        raise ValueError("filled must be the same skin with gas in it")
    filled.flags.writeable = False
    return filled


def _check_fans(faces: Indices) -> None:
    checked_integer("the number of edges at a vertex", int(np.bincount(faces.ravel()).max()), 2, MAX_VALENCE)
    rings = vertex_rings(faces)
    pinched = np.flatnonzero((rings[:, 1:] == rings[:, :1]).any(axis=1))
    if len(pinched):
        raise ValueError(
            f"the faces round a vertex must form one fan, but two sheets meet at vertex {pinched[0]}"
        )
