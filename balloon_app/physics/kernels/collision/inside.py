"""Whether a point, given from a balloon's origin, is inside it."""

import math

from balloon_app.base.jit import stage
from balloon_app.base.records import Record
from balloon_app.base.simd.access import direction, length, load3, maximum, minimum
from balloon_app.base.simd.vectors import LANES, Vec3, cross, dot, if_less, largest, splat, total, vec3
from balloon_app.physics.kernels.collision.bounds import corners_of, lay_out_points
from balloon_app.physics.kernels.frame import park_spare_slots
from balloon_app.physics.kernels.state import FIELDS, GRADIENT, POSITION, get


@stage
def depth_in(frame: Record, mesh: Record, point: Vec3) -> float:
    """How far it lies behind the nearest vertex; 0 or less if it is outside. A fold can fool it."""
    state = mesh.state
    if length(point) > frame.radius:
        return 0.0
    park_spare_slots(mesh)
    least, nearest = splat(math.inf), splat(0)
    for block in range(mesh.block_count):
        offsets = load3(state, block * FIELDS + POSITION) - point
        squared = dot(offsets, offsets)
        least, nearest = if_less(squared, least, squared, least), if_less(squared, least, block, nearest)
    first = LANES * int(largest(if_less(-largest(0 - least), least, 0, nearest)))
    depth, closest = 0.0, math.inf
    for slot in range(first, min(first + LANES, mesh.vertex_count)):
        offset = get(state, slot, POSITION) - point
        if dot(offset, offset) < closest:
            depth, closest = dot(offset, direction(get(state, slot, GRADIENT))), dot(offset, offset)
    return depth


@stage
def encloses(mesh: Record, patches: Record, point: Vec3, work: Record) -> bool:
    """Whether a ray from it leaves by more faces than it enters by."""
    lay_out_points(mesh, work)
    ray, crossings = vec3(0.531, 0.347, 0.773), splat(0)  # along no line that a mesh is likely to have
    for patch in range(patches.count):
        a, b, c = corners_of(patches, patch, work)
        a, b, c = a - point, b - point, c - point
        u, v, w = dot(cross(b, c), ray), dot(cross(c, a), ray), dot(cross(a, b), ray)
        volume = dot(cross(b - a, c - a), a)
        crossings += if_less(0, minimum(minimum(u, v), minimum(w, volume)), 1, splat(0))
        crossings -= if_less(maximum(maximum(u, v), maximum(w, volume)), 0, 1, splat(0))
    return total(crossings) > 0
