"""How far pulls move each vertex of a skin's rest shape."""

from functools import lru_cache

import numpy as np

from balloon_app.mesh.geometry import Floats, unit_rows
from balloon_app.mesh.skin import Skin
from balloon_app.scene.decor.decoration import Pull
from balloon_app.scene.decor.home import HomeSkin, home_skin

FURTHEST = 1.5  # girths that a vertex can be pulled
DEEPEST = 0.7  # of the way to the middle of its part that it can be pushed, so that two dents never meet
_PROBES = 500  # vertices that thickness is measured to


def sculpted_offsets(skin: Skin, pulls: tuple[Pull, ...]) -> Floats:
    """(n, 3) in the skin's own metres."""
    if not pulls:
        return np.zeros_like(skin.vertices)
    home = home_skin(skin)
    offsets = _summed(home, pulls[:-1]) + _offsets(home, pulls[-1])  # Only the last changes during a drag.
    normals, deepest = unit_rows(home.normals), DEEPEST * _half_thickness(home)
    depths = np.maximum(-np.einsum("ij,ij->i", offsets, normals), 0)
    offsets += normals * (depths - _limited(depths, deepest))[:, None]
    lengths = np.linalg.norm(offsets, axis=1, keepdims=True)
    return unit_rows(offsets) * _limited(lengths, FURTHEST * home.girth) * home.radius


def _limited(lengths: Floats, limit: Floats | float) -> Floats:
    """Short ones stay as they are, and long ones near the limit with no crease."""
    return np.asarray(lengths / (1 + (lengths / limit) ** 4) ** 0.25)


@lru_cache(maxsize=4)
def _summed(home: HomeSkin, pulls: tuple[Pull, ...]) -> Floats:
    return sum((_offsets(home, pull) for pull in pulls), np.zeros_like(home.points))


def _offsets(home: HomeSkin, pull: Pull) -> Floats:
    away = home.points - pull.center
    near = np.maximum(1 - np.einsum("ij,ij->i", away, away) / pull.radius**2, 0)
    facing = np.clip(1.3 + 1.5 * home.normals @ pull.normal, 0, 1)  # The far side of a thin part stays.
    return np.outer(near * near * facing, pull.offset)


@lru_cache(maxsize=4)
def _half_thickness(home: HomeSkin) -> Floats:
    """The radius of the largest ball inside the skin that touches each vertex."""
    normals, radii = unit_rows(home.normals), np.full(len(home.points), home.girth)
    for probe in home.points[:: max(len(home.points) // _PROBES, 1)]:
        away = home.points - probe
        depths = np.einsum("ij,ij->i", away, normals)
        radii = np.minimum(radii, (np.einsum("ij,ij->i", away, away) + 1e-6) / np.maximum(2 * depths, 1e-9))
    return radii
