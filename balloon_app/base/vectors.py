"""Points, rays and boxes as plain tuples, and small pieces of vector arithmetic."""

import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike, NDArray

Floats = NDArray[np.float64]
Vector = tuple[float, float, float]
UP = np.array([0.0, 1.0, 0.0])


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


def axes_round(direction: ArrayLike) -> Floats:
    """Rows: two unit vectors square to a unit `direction`, then that direction. They are right-handed."""
    x, y, z = np.asarray(direction, dtype=np.float64).tolist()
    sign = 1.0 if z >= 0 else -1.0
    a = -1 / (sign + z)
    b = x * y * a
    return np.array([(1 + sign * x * x * a, sign * b, -sign * x), (b, sign + y * y * a, -y), (x, y, z)])


def cross(a: Floats, b: Floats) -> Floats:
    """Of two single vectors, for which `np.cross` is thirty times as slow."""
    (ax, ay, az), (bx, by, bz) = a.tolist(), b.tolist()
    return np.array([ay * bz - az * by, az * bx - ax * bz, ax * by - ay * bx])


def turn_back(rotations: Floats) -> Floats:
    """The axis times the angle of the turn that undoes a rotation, or each of a stack of them."""
    axes = rotations[..., (1, 2, 0), (2, 0, 1)] - rotations[..., (2, 0, 1), (1, 2, 0)]
    sines = np.sqrt((axes * axes).sum(axis=-1, keepdims=True))
    angles = np.arctan2(sines, rotations.trace(axis1=-2, axis2=-1)[..., None] - 1)
    if angles.max() > 3.1:
        # Near half a turn the antisymmetric part vanishes, and the symmetric has the axis.
        column = rotations.diagonal(axis1=-2, axis2=-1).argmax(axis=-1)[..., None, None]
        axes = np.where(angles > 3.1, np.take_along_axis(rotations + np.eye(3), column, -1)[..., 0], axes)
        sines = np.linalg.norm(axes, axis=-1, keepdims=True)
    return axes * (angles / np.maximum(sines, 1e-12))


def rotations_by(turns: Floats) -> Floats:
    """The matrices that turn about these axes, each by its length in radians."""
    angles = np.linalg.norm(turns, axis=-1)[..., None, None]
    skew = np.cross(np.eye(3), turns[..., None, :])
    return np.eye(3) + np.sinc(angles / np.pi) * skew + np.sinc(angles / math.tau) ** 2 / 2 * (skew @ skew)


def gyration(vertices: Floats) -> Floats:
    """The inertia tensor of evenly spread vertices over their mass, in m².

    A rod turns far more easily about its length, so a torque sized by one number would whirl it apart.
    """
    spread = np.cov(vertices.T, bias=True)
    return np.trace(spread) * np.eye(3) - spread
