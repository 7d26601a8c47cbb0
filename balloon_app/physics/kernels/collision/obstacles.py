"""A balloon against planes, spheres, boxes and distance fields."""

import math

import numpy as np

from balloon_app.base.jit import inline, stage
from balloon_app.base.tick import TICK
from balloon_app.physics.kernels.addresses import array_at
from balloon_app.physics.kernels.collision.lists import (
    bounds_of,
    exposed_of,
    obstacle_at,
)
from balloon_app.physics.kernels.collision.records import (
    BOX,
    FIELD,
    PLANE,
    SPHERE,
    Meetings,
)
from balloon_app.physics.kernels.collision.response import (
    open_touch,
    record_touch,
    shortfall,
    with_friction,
)
from balloon_app.physics.kernels.collision.shapes import depth_in, distance_to
from balloon_app.physics.kernels.fields import Array, Record
from balloon_app.physics.kernels.frame import park_spare_slots
from balloon_app.physics.kernels.impulses import (
    add_velocity,
    frame_give,
    frame_velocity,
    inverse_mass,
    push_frame,
)
from balloon_app.physics.kernels.simd.access import direction, length, load3, read, write
from balloon_app.physics.kernels.simd.vectors import LANES, Vec3, dot, largest, total
from balloon_app.physics.kernels.state import (
    FIELDS,
    POSITION,
    VELOCITY,
    get,
    ring_rows,
)

EDGE_REACH = 1.5  # spacings: a vertex this near a solid may have an edge across one of its corners
EDGE_BISECTIONS = 6
FLAT_SLOPE = 0.05  # An edge that dips less than this towards a solid is held by its ends.


@stage
def bound_blocks(balloon: Record) -> None:
    state = balloon.mesh.state
    bounds = bounds_of(balloon)
    park_spare_slots(balloon)
    for block in range(balloon.mesh.block_count):
        positions = load3(state, block * FIELDS + POSITION)
        middle = total(positions) * (1 / LANES)
        offsets = positions - middle
        write(bounds[block], middle + read(balloon.frame.origin))
        bounds[block, 3] = math.sqrt(largest(dot(offsets, offsets)))


@inline
def _clearance(balloon: Record, obstacle: Record, point: Vec3, time: float) -> float:
    """How far this point of the skin can travel during the tick before the obstacle matters."""
    reach = 0.0 if obstacle.kind == PLANE else EDGE_REACH * balloon.mesh.spacing
    return distance_to(obstacle, point, time)[0] - reach - length(read(obstacle.velocity)) * TICK


@inline
def _swallowed(balloon: Record, obstacle: Record, time: float) -> bool:
    """A small solid that has got inside is ignored until it is out, or it would be trapped there."""
    small = (
        obstacle.kind in (SPHERE, BOX)
        and max(obstacle.size[0], obstacle.size[1], obstacle.size[2]) < balloon.frame.radius
    )
    return small and depth_in(balloon, read(obstacle.position) + read(obstacle.velocity) * time) > 0


@stage
def find_obstacles(
    balloon: Record, index: int, obstacles: Array, meetings: Meetings, margin: float, time: float
) -> None:
    balloon.nearby.obstacle_count = 0
    for number in range(len(obstacles)):
        obstacle = obstacle_at(obstacles, number)
        near = _clearance(balloon, obstacle, read(balloon.frame.origin), time) < balloon.frame.radius + margin
        if near and not _swallowed(balloon, obstacle, time):
            meetings.obstacles[index, balloon.nearby.obstacle_count, 0] = number
            meetings.obstacles[index, balloon.nearby.obstacle_count, 1] = open_touch(
                balloon, meetings.touches[index], -1 - number
            )
            balloon.nearby.obstacle_count += 1


@stage
def _is_exposed(
    balloon: Record, listed: Array, obstacles: Array, point: Vec3, margin: float, time: float
) -> bool:
    for entry in range(balloon.nearby.obstacle_count):
        if _clearance(balloon, obstacle_at(obstacles, listed[entry, 0]), point, time) < margin:
            return True
    return False


@stage
def find_exposed(
    balloon: Record, index: int, obstacles: Array, meetings: Meetings, margin: float, time: float
) -> None:
    """List the vertices that could meet an obstacle by travelling `margin`."""
    state = balloon.mesh.state
    listed, bounds, exposed = meetings.obstacles[index], bounds_of(balloon), exposed_of(balloon)
    balloon.nearby.exposed_count = 0
    for block in range(balloon.mesh.block_count):
        if _is_exposed(balloon, listed, obstacles, read(bounds[block]), margin + bounds[block, 3], time):
            for slot in range(block * LANES, min((block + 1) * LANES, balloon.mesh.vertex_count)):
                if _is_exposed(
                    balloon,
                    listed,
                    obstacles,
                    get(state, slot, POSITION) + read(balloon.frame.origin),
                    margin,
                    time,
                ):
                    exposed[balloon.nearby.exposed_count] = slot
                    balloon.nearby.exposed_count += 1


@inline
def _stop(
    balloon: Record, obstacle: Record, touch: Record, slot: int, gap: float, normal: Vec3, rate: float
) -> bool:
    """Keep one vertex on the open side of a plane that is `gap` away. Returns whether that took a push."""
    state = balloon.mesh.state
    frame, arm = balloon.frame, get(state, slot, POSITION)
    velocity = get(state, slot, VELOCITY) + frame_velocity(frame, arm) - read(obstacle.velocity)
    push = shortfall(gap, normal, velocity, rate)
    if push <= 0:
        return False
    change, slip = with_friction(
        push, normal, velocity, math.sqrt(balloon.nearby.friction * obstacle.friction)
    )
    give = inverse_mass(balloon, slot)
    mass = 1 / give
    if frame.rigid_give > 0:
        mass = 1 / (give + max(frame_give(frame, arm, normal), frame_give(frame, arm, direction(change))))
        push_frame(frame, arm, change * mass)
    add_velocity(state, slot, change * (mass * give))
    point = get(state, slot, POSITION) + read(balloon.frame.origin) - normal * gap
    record_touch(touch, point, normal, change * mass, push * mass, slip)
    balloon.nearby.support += push * mass
    balloon.frame.pushed = 1
    return True


@stage
def _stop_edge(
    balloon: Record, obstacle: Record, touch: Record, a: int, b: int, time: float, h: float
) -> None:
    """Keep a corner of a solid from cutting between two vertices. It slides freely, so nothing snags."""
    state = balloon.mesh.state
    start = get(state, a, POSITION) + read(balloon.frame.origin)
    edge = get(state, b, POSITION) - get(state, a, POSITION)
    gap, normal = distance_to(obstacle, start + edge, time)
    if dot(normal, edge) <= 0:
        return
    along, stride = 0.5, 0.25
    for _ in range(EDGE_BISECTIONS):
        normal = distance_to(obstacle, start + edge * along, time)[1]
        along -= math.copysign(stride, dot(normal, edge))
        stride /= 2
    gap, normal = distance_to(obstacle, start + edge * along, time)
    normal -= edge * (dot(normal, edge) / dot(edge, edge))
    if length(normal) < 0.1:  # The edge runs straight through: its ends must find their own way out.
        return
    normal /= length(normal)
    velocity = get(state, a, VELOCITY) * (1 - along) + get(state, b, VELOCITY) * along
    push = shortfall(gap, normal, velocity + read(balloon.frame.velocity) - read(obstacle.velocity), 1 / h)
    if push > 0:
        give_a, give_b = inverse_mass(balloon, a) * (1 - along), inverse_mass(balloon, b) * along
        arm = start + edge * along - read(balloon.frame.origin)
        impulse = push / (give_a * (1 - along) + give_b * along + frame_give(balloon.frame, arm, normal))
        push_frame(balloon.frame, arm, normal * impulse)
        add_velocity(state, a, normal * (impulse * give_a))
        add_velocity(state, b, normal * (impulse * give_b))
        record_touch(touch, start + edge * along, normal, normal * impulse, impulse, 0.0)
        balloon.frame.pushed = 1


@stage
def _meet_solid(
    balloon: Record, obstacle: Record, touch: Record, exposed: Array, time: float, h: float
) -> None:
    state = balloon.mesh.state
    rows = ring_rows(balloon)
    rings = array_at(balloon.mesh.neighbours, (rows[-1, 1], LANES), np.int32)
    for slot in exposed:
        here = get(state, slot, POSITION)
        gap, normal = distance_to(obstacle, here + read(balloon.frame.origin), time)
        for ring in range(rows[slot // LANES, 0], rows[slot // LANES, 1]):
            neighbour = rings[ring, slot % LANES]
            edge = get(state, neighbour, POSITION) - here
            span = length(edge)
            if gap < span and dot(edge, normal) < -FLAT_SLOPE * span:
                _stop_edge(balloon, obstacle, touch, slot, neighbour, time, h)
    for slot in exposed:
        here = get(state, slot, POSITION) + read(balloon.frame.origin)
        gap, normal = distance_to(obstacle, here, time)
        _stop(balloon, obstacle, touch, slot, gap, normal, 1 / h)
        if obstacle.kind == FIELD:  # In a hollow, sliding along one wall can lead into another.
            travel = (get(state, slot, VELOCITY) + read(balloon.frame.velocity) - read(obstacle.velocity)) * h
            if gap < length(travel):
                gap, normal = distance_to(obstacle, here + travel, time)
                _stop(balloon, obstacle, touch, slot, gap - dot(travel, normal), normal, 1 / h)


@stage
def meet_obstacles(
    balloon: Record, index: int, obstacles: Array, meetings: Meetings, time: float, h: float
) -> None:
    state = balloon.mesh.state
    exposed = exposed_of(balloon)[: balloon.nearby.exposed_count]
    for entry in range(balloon.nearby.obstacle_count):
        obstacle = obstacle_at(obstacles, meetings.obstacles[index, entry, 0])
        touch = meetings.touches[index, meetings.obstacles[index, entry, 1]]
        if obstacle.kind == PLANE:
            height, normal = distance_to(obstacle, read(balloon.frame.origin), time)
            rate = 1 / h
            for slot in exposed:
                _stop(
                    balloon,
                    obstacle,
                    touch,
                    slot,
                    height + dot(get(state, slot, POSITION), normal),
                    normal,
                    rate,
                )
        else:
            _meet_solid(balloon, obstacle, touch, exposed, time, h)
