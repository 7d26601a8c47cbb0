"""The stone that each trial is set in. It adds to the rock, and never takes any away.

Places here are complex numbers of cells, column - i·row. In a trial's own frame the real part runs along
its heading and the imaginary part to the left.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from balloon_app.cave.cells import Floats, Point
from balloon_app.cave.distance import RockDistance
from balloon_app.cave.level import Trial, TrialKind

Places = NDArray[np.complex128]

PAD_FACE = -5.0  # cells along a headwind, to the face that the balloon bumps off
PAD_HALF_WIDTH, PAD_DEPTH = 1.5, 3.5  # cells
SILL = -4.4  # cells along a gate, to where its flat floor begins
_KEYED_IN = 1.2  # cells that stone runs on into the rock at each side
_BLEND = 0.5  # cells over which it flows into that rock


class Throat(NamedTuple):
    """Lengths are in cells. `before` and `after` are of the straight, clear run that the trial needs."""

    half_width: float
    half_length: float
    flare: float  # cells wider for each cell further out
    before: float
    after: float


THROATS = {
    TrialKind.SQUEEZE: Throat(0.74, 0.5, 0.5, 3.5, 3.0),
    TrialKind.GEYSER: Throat(1.45, 1.7, 1.3, 4.0, 7.0),
    TrialKind.GATE: Throat(1.8, 0.7, 3.0, 5.5, 2.5),
    TrialKind.HEADWIND: Throat(np.inf, 1.25, 0.0, 3.7, 4.5),
    TrialKind.BRAMBLE: Throat(2.3, 0.6, 1.5, 3.0, 2.5),
    TrialKind.WEB: Throat(2.2, 0.4, 1.5, 5.0, 4.0),
}


def as_places(points: ArrayLike) -> Places:
    cells = np.asarray(points, np.float64)
    return np.asarray(cells[..., 1] - 1j * cells[..., 0])


def as_points(places: ArrayLike) -> Floats:
    return np.stack([-np.imag(np.asarray(places)), np.real(np.asarray(places))], axis=-1)


def as_point(place: complex) -> Point:
    return -float(place.imag), float(place.real)


def local(trial: Trial, places: Places) -> Places:
    return (places - as_places(trial.position)) / as_places(trial.heading)


def sample_places(distance: RockDistance) -> Places:
    rows, columns = np.indices(distance.values.shape) / distance.samples_per_cell
    return np.asarray(columns - 1j * rows)


def stone_distance(trial: Trial, places: Places) -> Floats:
    """Cells to a trial's stone, negative inside it."""
    here = local(trial, places)
    along, across, throat = here.real, here.imag, THROATS[trial.kind]
    if trial.kind == TrialKind.HEADWIND:
        middle = PAD_FACE - PAD_DEPTH / 2
        return _corner(np.abs(along - middle) - PAD_DEPTH / 2, np.abs(across) - PAD_HALF_WIDTH)
    beside = np.maximum(across - trial.sides[0], -across - trial.sides[1]) - _KEYED_IN
    inner, beyond = throat.half_width - np.abs(across), np.abs(along) - throat.half_length
    cheeks = np.maximum(inner, (inner + throat.flare * beyond) / np.hypot(1, throat.flare))
    if trial.kind == TrialKind.GATE:
        floor = throat.half_width + across * np.sign(trial.heading[1])
        ramp = (floor + 0.6 * np.maximum(SILL - along, along - throat.half_length)) / np.hypot(1, 0.6)
        cheeks = np.minimum(cheeks, np.maximum(floor, ramp))
    return _corner(cheeks, beside)


def with_stone(distance: RockDistance, trial: Trial) -> RockDistance:
    rock, stone = distance.values, stone_distance(trial, sample_places(distance))
    fillet = np.maximum(_BLEND - np.abs(rock - stone), 0) ** 2 / (4 * _BLEND)
    return RockDistance((np.minimum(rock, stone) - fillet).astype(np.float32), distance.samples_per_cell)


def _corner(first: Floats, second: Floats) -> Floats:
    """The distance to where two solids overlap, if their faces meet squarely."""
    outside = np.hypot(np.maximum(first, 0), np.maximum(second, 0))
    return np.asarray(outside + np.minimum(np.maximum(first, second), 0))
