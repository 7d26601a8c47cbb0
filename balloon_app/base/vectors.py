"""Points, rays and boxes as plain tuples, and small pieces of vector arithmetic."""

import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Vector = tuple[float, float, float]


@dataclass(frozen=True)
class Ray:
    origin: Vector  # m
    direction: Vector  # unit length


@dataclass(frozen=True)
class Bounds:
    """A box along the axes, in m. A side may be at infinity."""

    low: Vector
    high: Vector


def as_vector(array: Floats) -> Vector:
    x, y, z = array.tolist()
    return x, y, z


def norm(vector: Floats) -> float:
    return math.sqrt(vector @ vector)


def unit(vector: Floats) -> Floats:
    return vector / max(norm(vector), 1e-12)


def at_most(vector: Floats, limit: float) -> Floats:
    return vector * (limit / max(norm(vector), limit))


def turn_back(rotation: Floats) -> Floats:
    """The axis times the angle of the turn that undoes this rotation."""
    x, y, z = rotation.tolist()
    axis = np.array([y[2] - z[1], z[0] - x[2], x[1] - y[0]])
    angle = math.atan2(norm(axis), x[0] + y[1] + z[2] - 1)
    if angle > 3.1:  # Near half a turn the antisymmetric part vanishes, and the symmetric part has the axis.
        axis = (rotation + np.eye(3))[:, np.argmax(np.diag(rotation))]
    return unit(axis) * angle


def gyration(vertices: Floats) -> Floats:
    """The inertia tensor of evenly spread vertices over their mass, in m².

    A rod turns far more easily about its length, so a torque sized by one number would whirl it apart.
    """
    spread = np.cov(vertices.T, bias=True)
    return np.trace(spread) * np.eye(3) - spread
