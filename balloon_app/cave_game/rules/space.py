"""Where a level lies in the world: x to the right, y up, and play in the plane z = 0."""

import numpy as np
from numpy.typing import ArrayLike, NDArray

from balloon_app.base.vectors import Floats, Vector

CELL = 0.12  # m, which gives the balloon the toy's radius of 0.15 m

Points = NDArray[np.complex128]


def to_world(places: ArrayLike) -> Floats:
    """(..., 2) rows and columns, or steps in them, as (..., 3) metres. Cell (0, 0) is at the origin."""
    cells = np.asarray(places, np.float64)
    return CELL * np.stack([cells[..., 1], -cells[..., 0], np.zeros(cells.shape[:-1])], axis=-1)


# The rules hold points and vectors of the plane as complex numbers, x + iy, in metres.


def point_at(place: ArrayLike) -> complex:
    row, column = np.asarray(place, np.float64).tolist()
    return CELL * complex(column, -row)


def points_at(places: ArrayLike) -> Points:
    cells = np.asarray(places, np.float64)
    return np.asarray(CELL * (cells[:, 1] - 1j * cells[:, 0]), np.complex128)


def cell_at(point: complex) -> tuple[int, int]:
    return round(-point.imag / CELL), round(point.real / CELL)


def in_space(point: complex) -> Vector:
    return point.real, point.imag, 0.0


def in_plane(vector: Vector | Floats) -> complex:
    return complex(vector[0], vector[1])


def heading(vector: complex) -> complex:
    """The vector at length 1; straight up if it has no length."""
    return vector / abs(vector) if vector else 1j


def along(vector: complex, direction: complex) -> float:
    return vector.real * direction.real + vector.imag * direction.imag


def clamp(value: float, low: float = 0.0, high: float = 1.0) -> float:
    return low if value < low else high if value > high else value


def nearest_on(start: complex, end: complex, point: complex) -> complex:
    """The nearest point of a segment."""
    span = end - start
    return start + span * clamp(along(point - start, span) / max(along(span, span), 1e-12))
