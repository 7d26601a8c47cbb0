"""The state of rubber that no gas holds taut: scraps, and the wrinkles of an empty balloon.

Both are few, and may be drawn with a finer mesh than they are simulated with, so they are made one by one.
"""

from functools import lru_cache

import numpy as np
from numpy.typing import ArrayLike

from balloon_app.draw import skins
from balloon_app.draw.records import COLUMNS, HOLLOW, NORMAL, SLACK, STRETCH
from balloon_app.draw.topology import Floats, Topology, topology_of
from balloon_app.scene.frame import BalloonView, Points, ScrapView

WRINKLE_DEPTH = 0.1  # radii, from the floor of a crease to the top of a fold
RUCK = 0.13  # radii by which both layers together rise off the floor, here and there
PLEATS = 4  # pairs, that run from the neck
_NORMAL = slice(NORMAL, NORMAL + 3)


def measured_state(topology: Topology, positions: ArrayLike) -> tuple[Floats, Floats]:
    """The state of a mesh that is stretched as usual and nowhere hollow; and each vertex's area."""
    state = np.empty((len(topology.rest), COLUMNS), np.float32)
    state[:, :3], state[:, STRETCH], state[:, HOLLOW] = positions, 1, -1
    areas = np.empty(len(state), np.float32)
    skins.measure_faces(state, topology.faces, areas)
    return state, areas


def scrap_state(scrap: ScrapView, topology: Topology, center: Points) -> tuple[Floats, Floats]:
    """With each vertex's area. In a close-up, these are for the vertices of `topology.finer`."""
    state, areas = measured_state(topology, scrap.positions - center)
    if scrap.stretches is not None:
        state[:, STRETCH] = np.maximum(scrap.stretches, SLACK)
    if scrap.normals is not None:
        state[:, _NORMAL] = scrap.normals
    if scrap.parted is None:
        return state, areas
    # Cut the corners off the edges that a crack has parted.
    finer, count = _subdivided(topology, state), len(state)
    free = np.flatnonzero(topology.hinges[:, 3] < 0)
    points, moves = finer[:, :3], np.zeros((count, 3), np.float32)
    for ends in topology.hinges[free, :2].T:
        moves[ends] += 0.3 * (points[count + free] - points[ends])
    points[:count] += moves * scrap.parted[:, None]
    return finer, np.pad(areas, (0, len(finer) - count))


def wrinkled_state(balloon: BalloonView, splits: int) -> tuple[Floats, Floats]:
    """With each vertex's area, on a mesh that has been subdivided `splits` times."""
    topology, points = topology_of(balloon.skin), balloon.positions - np.array(balloon.center, np.float32)
    points += balloon.funnel * topology.funnel(balloon.neck)[:, None] * points[balloon.neck]
    state, areas = measured_state(topology, points)
    rings, width, scratch = topology.rings, topology.ring_width, np.empty_like(state)
    skins.measure_skin(state, rings, width, areas, topology.rest_areas, float(balloon.radius), scratch)
    for _ in range(splits):
        topology, state = topology.finer, _subdivided(topology, state)

    folds, amount = _folds(topology), balloon.slack * balloon.radius
    points = state[:, :3] + state[:, _NORMAL] * (WRINKLE_DEPTH * amount * folds)[:, None]
    x, y, _ = (points @ (balloon.rotation / balloon.radius).astype(np.float32)).T
    points[:, 1] += RUCK * amount * (0.5 + 0.5 * np.sin(3.4 * x + 1.7 * np.sin(1.9 * y) + balloon.key)) ** 2
    creased, areas = measured_state(topology, points)
    for column, empty in ((STRETCH, 0.95 * SLACK), (HOLLOW, 4.5 * (1 - folds) ** 2 - 0.7)):
        creased[:, column] = state[:, column] + balloon.slack * (empty - state[:, column])
    return creased, areas


def _subdivided(topology: Topology, state: Floats) -> Floats:
    finer = np.empty((len(state) + len(topology.hinges), COLUMNS), np.float32)
    finer[: len(state)] = state
    skins.split_edges(state, topology.hinges, finer[len(state) :])
    return finer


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
