"""The shapes that a skin can be asked to take: six bumps, six spikes, and a taper to the neck.

These only describe a displaced copy of the skin. The solver takes rest lengths from that copy, and the gas
does the rest.
"""

from dataclasses import dataclass

import numpy as np

from balloon_app.mesh.geometry import Floats, Indices
from balloon_app.mesh.skin import Skin, vertex_towards

BUMP_WIDTH = 0.46  # rad from the centre to the foot; regions are 1.05 rad apart
BUMP_HEIGHT = 0.44  # radii
SPIKE_WIDTH = 0.36  # rad
SPIKE_HEIGHT = 0.92  # radii
TAPER_WIDTH = 1.7  # rad
TAPER_HEIGHT = 0.42  # radii


@dataclass(frozen=True)
class Feature:
    vertices: Indices
    offsets: Floats  # (len(vertices), 3) m, at full height


def neck_vertex(skin: Skin) -> int:
    return vertex_towards(skin, (0, -1, 0))


def _dome(across: Floats) -> Floats:
    return (1 - across**2) ** 1.25


def _cone(across: Floats) -> Floats:
    return (1 - across) ** 1.3


def _teardrop(across: Floats) -> Floats:
    return 0.8 * (1 - across) ** 2.6 + 0.2 * (1 - across) ** 14


def features_of(skin: Skin) -> list[Feature]:
    """Six bumps, six spikes, then the taper."""
    outward = skin.vertices - skin.vertices.mean(axis=0)
    distances = np.linalg.norm(outward, axis=1)
    radius = float(distances.mean())
    outward /= np.maximum(distances, 1e-9 * radius)[:, None]
    kinds = [
        (skin.region_centers, _dome, BUMP_WIDTH, BUMP_HEIGHT),
        (skin.region_centers, _cone, SPIKE_WIDTH, SPIKE_HEIGHT),
        (np.array([neck_vertex(skin)]), _teardrop, TAPER_WIDTH, TAPER_HEIGHT),
    ]
    features = []
    for centers, profile, width, height in kinds:
        for center in centers:
            chords = np.linalg.norm(skin.vertices - skin.vertices[center], axis=1) / radius
            across = 2 * np.arcsin(np.minimum(chords / 2, 1)) / width
            inside = np.flatnonzero(across < 1)
            features.append(
                Feature(inside, outward[inside] * (height * radius * profile(across[inside]))[:, None])
            )
    return features


def displaced(skin: Skin, features: list[Feature], heights: Floats) -> Floats:
    """The skin's vertices with each feature raised by its height, 0..1."""
    vertices = skin.vertices.copy()
    for feature, height in zip(features, heights, strict=True):
        if height:
            vertices[feature.vertices] += height * feature.offsets
    return vertices
