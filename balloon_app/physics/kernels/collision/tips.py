"""What keeps each kind of solid from passing between vertices.

Each kernel takes the slots of a face or, with the last two alike, of an edge. See `solids`.
"""

import math

from balloon_app.base.jit import inline, lean_kernel
from balloon_app.base.records import Record
from balloon_app.base.simd.access import direction, length, read
from balloon_app.base.simd.vectors import Vec3, cross, dot, vec3, xyz
from balloon_app.physics.kernels.collision.nearest import closest_weights
from balloon_app.physics.kernels.collision.records import solid_at
from balloon_app.physics.kernels.collision.shapes import distance_to, from_spine
from balloon_app.physics.kernels.collision.solids import (
    GAP,
    LEAST_RADIUS,
    POINT,
    add_solid_contact,
    probes_of,
)
from balloon_app.physics.kernels.state import balloon_at

CHORD_DEPTH = 0.02  # radii by which a face may cut into a sphere: most then need no contact of their own
CORNER_GAP = 0.02  # grains kept between a face and a corner of a box
DEEPEST = 0.5  # grains: an edge or a face that is further inside a box is left to its vertices
LEANING = 0.1  # the sine of the angle by which a face may lean past a corner's side and still rest on it
BISECTIONS = 6
PROJECTIONS = 5


@inline
def _corners(pair: Record, work: Record, i: int, j: int, k: int) -> tuple[Vec3, Vec3, Vec3]:
    probes = probes_of(balloon_at(pair.first).mesh, work)
    return read(probes[i, POINT]), read(probes[j, POINT]), read(probes[k, POINT])


@inline
def _rest_on_round(pair: Record, work: Record, i: int, j: int, k: int, weights: Vec3, way: Vec3) -> None:
    """`way` leads to the point of the skin from the middle of a sphere, or from the spine of a capsule."""
    balloon, radius = balloon_at(pair.first), solid_at(pair.second).size[0]
    probes, grain = probes_of(balloon.mesh, work), balloon.surface.grain
    gap = length(way) - max(radius - CHORD_DEPTH * min(radius, 3 * grain), LEAST_RADIUS * grain)
    if gap < min(probes[i, GAP, 0], probes[j, GAP, 0], probes[k, GAP, 0]):
        add_solid_contact(pair, work, (i, j, k), weights, direction(way), gap)


@lean_kernel
def add_round_contacts(pair: Record, work: Record, i: int, j: int, k: int) -> None:
    """For a capsule, or a sphere, which is one whose caps have the same centre."""
    solid, (a, b, c) = solid_at(pair.second), _corners(pair, work, i, j, k)
    half, edge = solid.size[1] - solid.size[0], b - a
    if j == k:
        across, height = edge * vec3(1, 0, 1), 0.0
        if half > 0:
            along = min(max(-dot(a, across) / (dot(across, across) + 1e-30), 0.0), 1.0)
            height = min(max(xyz(a + edge * along)[1], -half), half)
        along = dot(vec3(0, height, 0) - a, edge) / dot(edge, edge)
        if 0 < along < 1:
            way = from_spine(solid, a + edge * along)
            _rest_on_round(pair, work, i, j, k, vec3(1 - along, along, 0), way)
        return
    for cap in range(2 if half > 0 else 1):
        u, v, w = closest_weights(vec3(0, half * (1 - 2 * cap), 0), a, b, c)
        if u * v * w != 0:
            _rest_on_round(pair, work, i, j, k, vec3(u, v, w), from_spine(solid, a * u + b * v + c * w))


@inline
def _cross_box_edges(
    pair: Record, work: Record, i: int, j: int, a: Vec3, b: Vec3, half: Vec3, deepest: float
) -> None:
    """Seen along each axis in turn, the edge is a line that must pass outside a rectangle."""
    edge = b - a
    for number in range(3):
        axis = vec3(number == 0, number == 1, number == 2)
        normal = cross(edge, axis)
        if dot(normal, normal) < 0.0025 * dot(edge, edge):
            continue
        normal = direction(normal) * math.copysign(1.0, dot(normal, a))
        x, y, z = xyz(normal * half)
        if dot(normal, a) - abs(x) - abs(y) - abs(z) < -deepest:
            continue
        flat = edge - axis * dot(edge, axis)
        one, other = vec3(number == 2, number == 0, number == 1), vec3(number == 1, number == 2, number == 0)
        for corner in range(4):
            point = half * (one * (2 * (corner & 1) - 1) + other * ((corner & 2) - 1))
            along = dot(point - a, flat) / dot(flat, flat)
            if 0 < along < 1 and abs(dot(a + edge * along, axis)) < dot(half, axis):
                add_solid_contact(
                    pair, work, (i, j, j), vec3(1 - along, along, 0), normal, dot(a - point, normal)
                )


@lean_kernel
def add_box_contacts(pair: Record, work: Record, i: int, j: int, k: int) -> None:
    grain, size = balloon_at(pair.first).surface.grain, solid_at(pair.second).size
    blunt = LEAST_RADIUS * grain
    half = vec3(max(size[0], blunt), max(size[1], blunt), max(size[2], blunt))
    deepest, (a, b, c) = min(min(xyz(half)), DEEPEST * grain), _corners(pair, work, i, j, k)
    if j == k:
        _cross_box_edges(pair, work, i, j, a, b, half, deepest)
        return
    across = direction(cross(b - a, c - a))
    for number in range(8):
        signs = vec3(2 * (number & 1) - 1, (number & 2) - 1, (number >> 2) * 2 - 1)
        corner, normal = half * signs, across * math.copysign(1.0, dot(across, signs))
        gap = dot(a - corner, normal)
        if -deepest < gap < work.margin + CORNER_GAP * grain and min(xyz(normal * signs)) > -LEANING:
            u, v, w = closest_weights(corner, a, b, c)
            if length(a * u + b * v + c * w - corner - normal * gap) < work.margin:
                add_solid_contact(pair, work, (i, j, k), vec3(u, v, w), normal, gap - CORNER_GAP * grain)


@inline
def _rest_on_tip(pair: Record, work: Record, slots: tuple[int, int, int], a: Vec3, b: Vec3, c: Vec3) -> None:
    """Go back and forth between the nearest point of the field and the nearest of the face."""
    field, blunt = solid_at(pair.second), LEAST_RADIUS * balloon_at(pair.first).surface.grain
    inward, (u, v, w) = direction(cross(c - a, b - a)), (1 / 3, 1 / 3, 1 / 3)
    tip = normal = inward
    for _ in range(PROJECTIONS):
        point = a * u + b * v + c * w + inward * (2 * blunt)  # clear of a tip that is a little way in
        gap, normal = distance_to(field, point)
        tip = point - normal * gap
        u, v, w = closest_weights(tip, a, b, c)
    way = a * u + b * v + c * w - tip
    gap = dot(way, inward)
    if gap > -2 * blunt and length(way - inward * gap) < work.margin and dot(normal, inward) > 0.5:
        add_solid_contact(pair, work, slots, vec3(u, v, w), inward, gap)


@lean_kernel
def add_field_contacts(pair: Record, work: Record, i: int, j: int, k: int) -> None:
    field, (a, b, c) = solid_at(pair.second), _corners(pair, work, i, j, k)
    if j == k:
        along, stride, edge = 0.5, 0.25, b - a
        for _ in range(BISECTIONS):
            along -= math.copysign(stride, dot(distance_to(field, a + edge * along)[1], edge))
            stride /= 2
        gap, normal = distance_to(field, a + edge * along)
        normal -= edge * (dot(normal, edge) / dot(edge, edge))
        if length(normal) > 0.1:
            # Or else the edge runs straight through, and its ends must find their way out.
            add_solid_contact(pair, work, (i, j, j), vec3(1 - along, along, 0), direction(normal), gap)
    elif field.shape[2] > 1:  # A shape that runs on for ever has no tips.
        _rest_on_tip(pair, work, (i, j, k), a, b, c)
