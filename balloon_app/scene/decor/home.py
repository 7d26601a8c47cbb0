"""A skin in home space, and where on it there is room for a face or a print."""

from dataclasses import replace
from functools import cached_property, lru_cache

import numpy as np
from numpy.typing import NDArray

from balloon_app.base.vectors import as_vector
from balloon_app.mesh.geometry import Floats, face_vectors, unit_rows, vertex_areas, volume_gradient
from balloon_app.mesh.skin import Skin
from balloon_app.scene.decor.decoration import Footprint

_CANDIDATES = 600  # vertices that are tried as the middle of the front
_LEAST_FACING = 0.05  # the cosine below which the skin has turned away from the front
_FACE_SPILL = 1.4
_HIGHER = 0.12  # how much roomier a place counts as, for each radius of height


class HomeSkin:
    def __init__(self, skin: Skin) -> None:
        self.skin, self.faces = skin, skin.faces
        self._middle = skin.vertices.mean(axis=0)
        offsets = skin.vertices - self._middle
        self.radius = float(np.linalg.norm(offsets, axis=1).mean())  # m in one unit
        self.points = offsets / self.radius
        areas = vertex_areas(self.points, self.faces)
        self.girth = float(np.sqrt(areas.sum() / (4 * np.pi)))  # the radius of a ball of this area
        # Shorter where the skin folds, and nothing at the rim of two flat sheets.
        self.normals = volume_gradient(self.points, self.faces) / areas[:, None]
        self.face_normals = unit_rows(face_vectors(self.points, self.faces))

    def of(self, rest: Floats) -> Floats:
        """From the skin's own coordinates."""
        return (rest - self._middle) / self.radius

    @cached_property
    def corner_spots(self) -> NDArray[np.float32]:
        """(f, 3, 6): the place and the normal of each face's corners. At a fold, that is the face's own."""
        normals, own = self.normals[self.faces], self.face_normals[:, None]
        smooth = np.sum(normals * own, axis=2, keepdims=True) > 0.5
        return np.dstack([self.points[self.faces], np.where(smooth, normals, own)]).astype(np.float32)

    @property
    def slimness(self) -> float:
        """What tools are sized by: 1 for a ball, and less for a skin with less room on it."""
        return min(self.girth, 2 * self.front.right[0])

    @cached_property
    def front(self) -> Footprint:
        """The square round the largest disc that can be seen from +z, upright."""
        points, facing = self.points, self.normals[:, 2] > _LEAST_FACING
        if facing.all() or not facing.any():
            facing = points[:, 2] == points[:, 2].max()
        edges = self.skin.edges[facing[self.skin.edges].sum(axis=1) == 1]
        outline = points[np.unique(edges[~facing[edges]])]
        tried = points[facing][:: max(int(facing.sum()) // _CANDIDATES, 1)]
        sparse = outline[:: max(len(outline) // 400, 1)]
        squares = (np.square(sparse).sum(axis=1) - 2 * tried @ sparse.T).min(axis=1) + np.square(tried).sum(
            axis=1
        )
        rooms = np.sqrt(np.maximum(squares, 0))
        scores = rooms * (1 + _HIGHER * tried[:, 1] - _HIGHER / 3 * np.abs(tried[:, 0]))
        best = tried[np.argmax(scores)]
        near = (scores > 0.9 * scores.max()) & (np.linalg.norm(tried - best, axis=1) < 0.6 * rooms.max())
        center = np.append(tried[near, :2].mean(axis=0), best[2])
        if np.linalg.norm(center[:2]) < 0.2 * rooms.max():
            center[:2] = 0
        beside = outline[np.linalg.norm(outline - center, axis=1) < 1.5 * rooms.max()]
        reach = float(np.linalg.norm(beside[:, :2] - center[:2], axis=1).min())
        reach = max(reach, 0.6 * float(rooms[np.argmax(scores)]))
        return Footprint(as_vector(center), (reach, 0.0, 0.0), (0.0, reach, 0.0))


@lru_cache(maxsize=64)
def home_skin(skin: Skin) -> HomeSkin:
    return HomeSkin(skin)


def front_of(skin: Skin, share: float = 1.0) -> Footprint:
    """Where a face or a print goes unless it is put somewhere, `share` as wide as there is room for."""
    front = home_skin(skin).front
    return Footprint(front.center, *map(as_vector, share * np.array([front.right, front.up])))


def face_place(skin: Skin, rotation: Floats | None = None) -> Footprint:
    """A face fills only the middle of its square, so on a slim skin it may be larger than `front_of`.

    With a `rotation`, it is upright and in front once a plump skin has been turned so.
    """
    home = home_skin(skin)
    place = front_of(skin, min(max(0.95 * home.girth / home.front.right[0], 1.0), _FACE_SPILL))
    if rotation is None:
        return place
    return replace(
        place.turned(rotation), center=as_vector(home.points[(home.points @ rotation[2]).argmax()])
    )


def projection(footprint: Footprint) -> Floats:
    """(3, 4): takes (x, y, z, 1) to right, up and out of the square, whose edges lie at ±1."""
    across = np.cross(footprint.right, footprint.up)
    out = across / np.sqrt(np.linalg.norm(across))
    inverse = np.linalg.inv(np.column_stack([footprint.right, footprint.up, out]))
    return np.column_stack([inverse, -inverse @ footprint.center])
