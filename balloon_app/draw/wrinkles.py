"""The creases of a skin that has lost its gas. They are too fine for the solver's mesh, so are only drawn."""

from functools import lru_cache

import numpy as np

from balloon_app.draw.kernels import HOLLOW, NORMAL, STRETCH, Floats
from balloon_app.draw.surface import SLACK, DrawnMesh, Surface
from balloon_app.draw.topology import Topology
from balloon_app.scene.frame import BalloonView

DEPTH = 0.1  # radii, from the floor of a crease to the top of a fold
RUCK = 0.13  # radii by which both layers together rise off the floor, here and there
PLEATS = 4  # pairs, that run from the neck


def wrinkled(surface: DrawnMesh, balloon: BalloonView) -> Surface:
    folds, amount = _folds(surface.topology), balloon.slack * balloon.radius
    points = surface.vertices[:, :3] + surface.normals * (DEPTH * amount * folds)[:, None]
    x, y, _ = ((points - balloon.center) @ balloon.rotation / balloon.radius).T
    points[:, 1] += RUCK * amount * (0.5 + 0.5 * np.sin(3.4 * x + 1.7 * np.sin(1.9 * y) + balloon.key)) ** 2
    creased = Surface(surface.topology, points)
    creased.vertices[:, NORMAL + 3 :] = surface.vertices[:, NORMAL + 3 :]
    stretches, hollows = creased.vertices[:, STRETCH], creased.vertices[:, HOLLOW]
    stretches += balloon.slack * (0.95 * SLACK - stretches)
    hollows += balloon.slack * (4.5 * (1 - folds) ** 2 - 0.7 - hollows)
    return creased


@lru_cache(maxsize=8)
def _folds(topology: Topology) -> Floats:
    """0 in a crease and 1 on a fold. Pleats gather at the neck, and give way to a crumple further up."""
    random, home = np.random.default_rng(3), topology.home.astype(np.float64)

    def waves(frequency: float) -> np.ndarray:
        phases = home @ random.normal(0, frequency, (3, 6)) + random.uniform(0, 7, 6)
        return np.asarray(np.sin(phases).sum(axis=1) / 3**0.5)

    pleats = np.abs(np.sin(PLEATS * np.arctan2(home[:, 0], home[:, 2]) + 0.9 * waves(1.6)))
    crumple = np.tanh(2.6 * np.abs(waves(1.7)))
    low = np.clip(0.45 - 0.6 * home[:, 1], 0, 1)
    folds = low * np.tanh(2 * pleats) + (1 - low) * crumple
    return np.asarray(folds, dtype=np.float32)
