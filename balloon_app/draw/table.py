"""Kernels that fill in what the shaders read of each row: its place, colour, knots and touches."""

import math

import numpy as np
from numpy.typing import NDArray

from balloon_app.base.jit import inline, lean_kernel, stage
from balloon_app.base.records import Record
from balloon_app.base.simd.access import direction, length, read, write
from balloon_app.base.simd.vectors import Vec3, cross, dot, xyz
from balloon_app.draw.knots import CROWD_KNOT, FAR_KNOT, KNOT, OPEN_NECK, TUBE_KNOT, TUBE_KNOT_SCALE, TWIST
from balloon_app.draw.records import (
    ENDS,
    HOME,
    OPAQUE,
    RIPPLES,
    STRETCH,
    Lens,
    Meshes,
    Records,
)
from balloon_app.draw.skins import normal_at
from balloon_app.draw.topology import Floats
from balloon_app.scene.frame import BALLOON_RADIUS, MOST_TOUCHES, TOUCH_MEMORY

FINE_KNOT_ABOVE = 60.0  # px of the balloon's radius
SCRAP_KNOT_ABOVE = 30.0  # px of the whole balloon's radius, under which a knot is a speck among the scraps
HIDDEN_BEYOND = -0.8  # the cosine to the eye past which an opaque ball hides its own knot
SLOSH_SLOPE, SLOSH_FADING, SLOSH_RATE = 0.3, 2.5, 11.0  # of water after a full touch; 1/s; rad/s
FLAP_RATE = 95.0  # rad/s, of an open neck


@lean_kernel
def fill_table(rows: Records, table: Records, meshes: Meshes, state: Floats, lens: Lens) -> None:
    for index in range(len(rows)):
        row, entry = rows[index], table[index]
        mesh = meshes.records[row.mesh]
        for axis in range(3):
            entry.parts[0, axis, 3] = entry.ball[axis] = row.center[axis]
            entry.colour[axis] = row.own_colour[axis] if entry.colour[3] else _linear(row.colour[axis])
        if not row.loose:
            entry.ball[3] = row.radius if mesh.round else mesh.rest_reach * row.inflation
            _note_touches(row, entry, meshes.rest[mesh.first_vertex :])
            write(entry.presence[0], read(row.center))
            write(entry.presence[1], read(entry.colour))
            entry.presence[0, 3] = row.radius
        for end in range(ENDS):
            _place_end(row, entry, end, meshes, state[row.first_vertex :], lens)


@inline
def _linear(encoded: float) -> float:
    """From sRGB."""
    return encoded / 12.92 if encoded < 0.04045 else ((encoded + 0.055) / 1.055) ** 2.4


@inline
def pixels_in_a_metre(row: Record, lens: Lens) -> float:
    return 1 / (lens.pixel_angle * max(length(read(row.center) - read(lens.eye)), 1e-3))


@inline
def _felt(touch: NDArray[np.float64]) -> bool:
    return bool(touch[2] > 0 and touch[1] < TOUCH_MEMORY)


@stage
def _note_touches(row: Record, entry: Record, rest: Floats) -> None:
    """The newest few ripple an orb, and rock water."""
    for slot in range(RIPPLES):
        entry.touch_strengths[slot] = 0.0
    slosh = 0.0
    for one in range(MOST_TOUCHES):
        if not _felt(row.touches[one]):
            continue
        vertex, age, strength = xyz(read(row.touches[one]))
        newer = 0
        for other in range(MOST_TOUCHES):
            other_age = row.touches[other, 1]
            newer += _felt(row.touches[other]) and (other_age < age or (other_age == age and other > one))
        if newer < RIPPLES:
            write(entry.touches[newer], read(rest[int(vertex), HOME:]))
            entry.touches[newer, 3], entry.touch_strengths[newer] = age, strength
            slosh += strength * math.exp(-SLOSH_FADING * age) * math.sin(SLOSH_RATE * age)
    entry.mood[3] = SLOSH_SLOPE * slosh


@stage
def _place_end(row: Record, entry: Record, end: int, meshes: Meshes, state: Floats, lens: Lens) -> None:
    """Stand a knot or a twist on its vertex, along the skin's normal."""
    shape, vertex, part = row.end_meshes[end], row.end_vertices[end], entry.parts[1 + end]
    row.drawn_ends[end], entry.gathers[end] = -1, 0.0
    if shape < 0:
        return
    pixels, normal = row.radius * pixels_in_a_metre(row, lens), normal_at(state, vertex)
    if not length(normal) > 1e-6 or (row.loose and pixels < SCRAP_KNOT_ABOVE):
        return
    normal = normal / length(normal)
    behind = dot(normal, direction(read(lens.eye) - read(row.center))) < HIDDEN_BEYOND
    if row.crowded and row.layer == OPAQUE and behind and meshes.records[row.mesh].round:
        return
    if shape == KNOT and pixels <= FINE_KNOT_ABOVE:
        shape = CROWD_KNOT if row.crowded and pixels < FINE_KNOT_ABOVE * 2 / 3 else FAR_KNOT
    row.drawn_ends[end] = shape
    at_rest = meshes.records[row.mesh].first_vertex + vertex
    if shape in (TUBE_KNOT, TWIST):
        scale, sink = TUBE_KNOT_SCALE if shape == TUBE_KNOT else 1.0, 0.0
        entry.gathers[end] = 0.6 if shape == TUBE_KNOT else 1.0
        entry.gathers[ENDS + end] = meshes.rest[at_rest, HOME]
    else:  # Rubber this thick hardly stretches, so a knot grows much less than its balloon.
        usual = row.radius / (row.inflation * BALLOON_RADIUS)
        scale, sink = row.knot_size * usual**row.knot_growth * row.inflation**0.3, row.knot_sink
    across = _across(normal, entry.rotation)
    _set_column(part, 0, across * scale)
    _set_column(part, 1, cross(normal, across) * scale)
    _set_column(part, 2, normal * scale)
    _set_column(part, 3, read(row.center) + read(state[vertex]) - normal * (sink * scale))
    flapping = shape == OPEN_NECK and row.pressure > 0
    part[3, 0], part[3, 1] = meshes.records[shape].first_vertex, at_rest
    part[3, 2] = state[vertex, STRETCH]
    part[3, 3] = 5 * math.sin(FLAP_RATE * lens.time + row.phase) if flapping else 0.0


@inline
def _across(normal: Vec3, own_axes: Floats) -> Vec3:
    """A unit vector square to the normal, that turns with the balloon.

    It is the balloon's own z axis, turned as its y axis would have to turn to meet the normal's line.
    """
    up, front = read(own_axes[1]), read(own_axes[2])
    if dot(normal, up) < 0:
        up = up * -1.0
    return front - (normal + up) * (dot(normal, front) / (1 + dot(normal, up)))


@inline
def _set_column(matrix: Floats, column: int, vector: Vec3) -> None:
    matrix[0, column], matrix[1, column], matrix[2, column] = xyz(vector)
