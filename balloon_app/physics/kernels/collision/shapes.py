"""Where a solid is, and the signed distance and outward normal of each kind in its own axes."""

import math

import numpy as np

from balloon_app.base.jit import inline, stage
from balloon_app.base.records import Array, Record, array_at
from balloon_app.base.simd.access import direction, length, read, write
from balloon_app.base.simd.vectors import Vec3, cross, dot, vec3, xyz
from balloon_app.physics.kernels.collision.records import BOX, CAPSULE, PLANE, SPHERE


@inline
def to_local(axes: Array, vector: Vec3) -> Vec3:
    return vec3(dot(read(axes[0]), vector), dot(read(axes[1]), vector), dot(read(axes[2]), vector))


@inline
def to_world(axes: Array, vector: Vec3) -> Vec3:
    x, y, z = xyz(vector)
    return read(axes[0]) * x + read(axes[1]) * y + read(axes[2]) * z


@stage
def turn_axes(axes: Array, turn: Vec3, turned: Array) -> None:
    """By the length of `turn` in radians, about it."""
    angle = length(turn)
    for index in range(3):
        axis = read(axes[index])
        if angle > 0:
            side = cross(turn, axis) / angle
            axis += side * math.sin(angle) + cross(turn, side) * ((1 - math.cos(angle)) / angle)
        write(turned[index], axis)


@stage
def locate(solid: Record, point: Vec3, work: Record) -> None:
    """Set `work.axes` to the solid's at `work.time`, and `work.apart` to the way from it to a point."""
    time = work.time if solid.frame.rigid_give == 0 else 0.0
    write(work.apart, point - read(solid.frame.origin) - read(solid.frame.velocity) * time)
    turn_axes(solid.axes, read(solid.frame.twist) * time, work.axes)


@inline
def _to_box(half: Vec3, point: Vec3) -> tuple[float, Vec3]:
    x, y, z = xyz(point)
    signs = vec3(math.copysign(1.0, x), math.copysign(1.0, y), math.copysign(1.0, z))
    x, y, z = xyz(point * signs - half)
    deepest = max(x, y, z)
    if deepest > 0:
        outside = vec3(max(x, 0.0), max(y, 0.0), max(z, 0.0))
        return length(outside), direction(outside * signs)
    return deepest, signs * (vec3(1, 0, 0) if x == deepest else vec3(0, y == deepest, y != deepest))


@inline
def from_spine(capsule: Record, point: Vec3) -> Vec3:
    """The way to a point from the nearest on the line between the centres of a capsule's caps."""
    half = capsule.size[1] - capsule.size[0]
    return point - vec3(0, min(max(xyz(point)[1], -half), half), 0)


@inline
def _cell(coordinate: float, count: int) -> tuple[int, float, float]:
    """The lower sample, the fraction past it, and how far the coordinate lies beyond the grid."""
    clamped = min(coordinate, count - 1.0) if coordinate > 0 else 0.0
    lower = max(min(int(clamped), count - 2), 0)
    return lower, clamped - lower, coordinate - clamped if count > 1 else 0.0


@inline
def _to_field(field: Record, offset: Vec3) -> tuple[float, Vec3]:
    """Trilinear. A grid one sample deep stands for a shape that runs on for ever along z."""
    spacing, rows, layers = field.size[0], field.shape[1], field.shape[2]
    x, y, z = xyz(offset / spacing)
    i, u, past_x = _cell(x, field.shape[0])
    j, v, past_y = _cell(y, rows)
    k, w, past_z = _cell(z, layers)
    samples = array_at(field.samples, field.shape[0] * rows * layers, np.float32)
    distance, slope = 0.0, vec3(0, 0, 0)
    for corner in range(8 if layers > 1 else 4):
        di, dj, dk = corner & 1, corner >> 1 & 1, corner >> 2
        sample = samples[((i + di) * rows + j + dj) * layers + k + dk]
        a, b, c = u if di else 1 - u, v if dj else 1 - v, w if dk else 1 - w
        distance += sample * a * b * c
        slope += (
            vec3((2 * di - 1) * b * c, (2 * dj - 1) * a * c, (2 * dk - 1) * a * b * min(layers - 1, 1))
            * sample
        )
    past = vec3(past_x, past_y, past_z) * spacing
    if dot(past, past) > 0:  # Nothing is solid beyond the grid.
        away = past + direction(slope) * max(distance, 0.0)
        return math.hypot(length(past), max(distance, 0.0)), direction(away)
    return distance, direction(slope)


@stage
def distance_to(solid: Record, point: Vec3) -> tuple[float, Vec3]:
    if solid.identity.kind == PLANE:
        return dot(point, read(solid.size)), read(solid.size)
    if solid.identity.kind == SPHERE:
        return length(point) - solid.size[0], direction(point)
    if solid.identity.kind == BOX:
        return _to_box(read(solid.size), point)
    if solid.identity.kind == CAPSULE:
        way = from_spine(solid, point)
        return length(way) - solid.size[0], direction(way) if length(way) > 1e-12 else vec3(1, 0, 0)
    return _to_field(solid, point)


@inline
def surface_speed(solid: Record, distance: float) -> float:
    """By its spin, no part of a solid within this distance of its origin is faster."""
    return length(read(solid.frame.twist)) * min(distance, solid.frame.radius)


@stage
def comes_within(solid: Record, point: Vec3, reach: float, time: float) -> bool:
    """Whether an obstacle can come this near to a point within `time` of the tick's start."""
    offset = point - read(solid.frame.origin)
    reach += length(read(solid.frame.velocity)) * time
    if dot(offset, offset) > (solid.frame.radius + reach) ** 2:
        return False
    reach += surface_speed(solid, length(offset) + reach) * time
    return distance_to(solid, to_local(solid.axes, offset))[0] < reach
