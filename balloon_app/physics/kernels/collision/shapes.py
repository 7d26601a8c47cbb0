"""Signed distance and outward normal of each kind of obstacle."""

import math

import numpy as np

from balloon_app.base.jit import inline, stage
from balloon_app.physics.kernels.addresses import array_at
from balloon_app.physics.kernels.collision.records import (
    BOX,
    PLANE,
    SPHERE,
)
from balloon_app.physics.kernels.fields import Record
from balloon_app.physics.kernels.simd.access import direction, length, load3, read
from balloon_app.physics.kernels.simd.vectors import LANES, Vec3, dot, if_less, largest, splat, vec3, xyz
from balloon_app.physics.kernels.state import (
    FIELDS,
    GRADIENT,
    POSITION,
    get,
)


@inline
def _to_box(box: Record, offset: Vec3) -> tuple[float, Vec3]:
    outside, deepest, face = vec3(0, 0, 0), -math.inf, vec3(0, 0, 0)
    for index in range(3):
        axis = read(box.axes[index])
        along = dot(offset, axis)
        outward = axis * math.copysign(1.0, along)
        beyond = abs(along) - box.size[index]
        outside += outward * max(beyond, 0.0)
        if beyond > deepest:
            deepest, face = beyond, outward
    return (length(outside), direction(outside)) if deepest > 0 else (deepest, face)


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
def _to_solid(obstacle: Record, offset: Vec3) -> tuple[float, Vec3]:
    if obstacle.kind == SPHERE:
        return length(offset) - obstacle.size[0], direction(offset)
    if obstacle.kind == BOX:
        return _to_box(obstacle, offset)
    return _to_field(obstacle, offset)


@inline
def distance_to(obstacle: Record, point: Vec3, time: float) -> tuple[float, Vec3]:
    """At `time` seconds into the tick."""
    offset = point - read(obstacle.position) - read(obstacle.velocity) * time
    if obstacle.kind == PLANE:
        normal = read(obstacle.axes[0])
        return dot(offset, normal), normal
    return _to_solid(obstacle, offset)


@stage
def depth_in(balloon: Record, point: Vec3) -> float:
    """How far a point lies behind a balloon's nearest vertex; 0 or less if it is outside."""
    state = balloon.mesh.state
    local = point - read(balloon.frame.origin)
    if length(local) > balloon.frame.radius:
        return 0.0
    least, nearest = splat(math.inf), splat(0)
    for block in range(balloon.mesh.block_count):
        offsets = load3(state, block * FIELDS + POSITION) - local
        squared = dot(offsets, offsets)
        least, nearest = if_less(squared, least, squared, least), if_less(squared, least, block, nearest)
    first = LANES * int(largest(if_less(-largest(0 - least), least, 0, nearest)))
    depth, closest = 0.0, math.inf
    for slot in range(first, min(first + LANES, balloon.mesh.vertex_count)):
        offset = get(state, slot, POSITION) - local
        if dot(offset, offset) < closest:
            depth, closest = dot(offset, direction(get(state, slot, GRADIENT))), dot(offset, offset)
    return depth
