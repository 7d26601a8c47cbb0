"""The shapes that a skin can be asked to take: six bumps, six spikes, and a taper to the neck.

These only describe a displaced copy of the skin. The solver takes rest lengths from that copy, and the gas
does the rest.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from balloon_app.mesh.geometry import Floats, Indices, unit_rows, vertex_areas, vertex_rings, volume_gradient
from balloon_app.mesh.skin import REGION_WAYS, Skin, is_ball, vertex_towards

BUMP_WIDTH = 0.43  # rad from the centre to the foot; regions are 1.05 rad apart
BUMP_HEIGHT = 0.44  # radii
SPIKE_WIDTH = 0.36  # rad
SPIKE_HEIGHT = 0.92  # radii
LEAN = 2.0  # On a model, a region's own way counts this many times as much as the skin's normal.
TAPER_WIDTH = 1.7  # rad
TAPER_HEIGHT = 0.42  # radii


@dataclass(frozen=True)
class Feature:
    vertices: Indices
    offsets: Floats  # (len(vertices), 3) m, at full height


def neck_vertex(skin: Skin) -> int:
    return vertex_towards(skin, (0, -1, 0))


def _dome(across: Floats) -> Floats:
    return (1 - across**2) ** 0.75


def _cone(across: Floats) -> Floats:
    return (1 - across) ** 1.3


def _teardrop(across: Floats) -> Floats:
    return 0.8 * (1 - across) ** 2.6 + 0.2 * (1 - across) ** 14


def _raise(
    skin: Skin,
    gradient: Floats,
    center: int,
    profile: Callable[[Floats], Floats],
    width: float,
    height: float,
    lean: Floats | float = 0.0,
) -> Feature:
    """Treat the skin round `center` as part of a sphere of the skin's own area, and push it out from that."""
    areas = np.linalg.norm(gradient, axis=1)
    radius = math.sqrt(areas.sum() / (4 * math.pi))
    offsets = skin.vertices - skin.vertices[center]
    across = 2 * np.arcsin(np.minimum(np.linalg.norm(offsets, axis=1) / (2 * radius), 1)) / width
    inside = np.flatnonzero(across < 1)
    normal = unit_rows(gradient[center] + (1 - across[inside]) @ gradient[inside])
    if np.any(lean):
        normal = unit_rows(normal + lean)
    # The far side of a thin part stays where it is.
    facing = np.clip(1.6 + 2 * (unit_rows(gradient[inside]) @ normal), 0, 1)
    heights = height * radius * profile(across[inside]) * facing
    return Feature(inside, unit_rows(offsets[inside] + radius * normal) * heights[:, None])


def features_of(skin: Skin) -> list[Feature]:
    """Six bumps, six spikes, then the taper."""
    gradient = volume_gradient(skin.vertices, skin.faces)
    regions = list(zip(skin.region_centers, (0 if is_ball(skin) else LEAN) * REGION_WAYS, strict=True))
    return [
        *(_raise(skin, gradient, center, _dome, BUMP_WIDTH, BUMP_HEIGHT, lean) for center, lean in regions),
        *(_raise(skin, gradient, center, _cone, SPIKE_WIDTH, SPIKE_HEIGHT, lean) for center, lean in regions),
        _raise(skin, gradient, neck_vertex(skin), _teardrop, TAPER_WIDTH, TAPER_HEIGHT),
    ]


def spike_stays(skin: Skin) -> Indices:
    """For each region, its centre and then six vertices round the foot of its spike."""
    rings = vertex_rings(skin.faces)
    reach = 0.8 * SPIKE_WIDTH * math.sqrt(vertex_areas(skin.vertices, skin.faces).sum() / (4 * math.pi))
    stays = []
    for center in skin.region_centers:
        tip, ring = skin.vertices[center], rings[center][rings[center] >= 0]
        feet = tip + reach * unit_rows(skin.vertices[np.resize(ring, 6)] - tip)
        distances = np.linalg.norm(skin.vertices - feet[:, None], axis=2)
        distances[:, center] = np.inf
        stays.append([center, *np.argmin(distances, axis=1)])
    return np.array(stays)


def displaced(skin: Skin, features: list[Feature], heights: Floats) -> Floats:
    """The skin's vertices with each feature raised by its height, 0..1."""
    vertices = skin.vertices.copy()
    for feature, height in zip(features, heights, strict=True):
        if height:
            vertices[feature.vertices] += height * feature.offsets
    return vertices
