"""Points, rays and boxes as plain tuples, for the records that pass between rules, drawing and sound."""

from dataclasses import dataclass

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
