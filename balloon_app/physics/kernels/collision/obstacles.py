"""A balloon against planes, spheres, boxes and distance fields."""

import math

from balloon_app.base.jit import inline, stage
from balloon_app.base.tick import TICK
from balloon_app.physics.kernels.collision.response import (
    add_velocity,
    inverse_mass,
    open_touch,
    record_touch,
    shortfall,
    with_friction,
)
from balloon_app.physics.kernels.collision.shapes import depth_in, distance_to
from balloon_app.physics.kernels.forces.motion import park_spare_slots
from balloon_app.physics.kernels.simd.access import length, load3, read, write
from balloon_app.physics.kernels.simd.vectors import LANES, Vec3, dot, largest, total
from balloon_app.physics.kernels.state import (
    BOX,
    FIELD,
    FIELDS,
    PLANE,
    POSITION,
    SPHERE,
    VELOCITY,
    Array,
    Nearby,
    Record,
    Scenery,
    Springs,
    blocks_of,
    get,
)

EDGE_REACH = 1.5  # spacings: a vertex this near a solid may have an edge across one of its corners
EDGE_BISECTIONS = 6
FLAT_SLOPE = 0.05  # An edge that dips less than this towards a solid is held by its ends.


@stage
def bound_blocks(body: Record, state: Array, bounds: Array) -> None:
    park_spare_slots(body, state)
    for block in blocks_of(body):
        positions = load3(state, block * FIELDS + POSITION)
        middle = total(positions) * (1 / LANES)
        offsets = positions - middle
        write(bounds[block], middle + read(body.origin))
        bounds[block, 3] = math.sqrt(largest(dot(offsets, offsets)))


@inline
def _clearance(body: Record, obstacle: Record, samples: Array, point: Vec3, time: float) -> float:
    """How far this point of the skin can travel during the tick before the obstacle matters."""
    reach = 0.0 if obstacle.kind == PLANE else EDGE_REACH * body.spacing
    return distance_to(obstacle, samples, point, time)[0] - reach - length(read(obstacle.velocity)) * TICK


@inline
def _swallowed(body: Record, state: Array, obstacle: Record, time: float) -> bool:
    """A small solid that has got inside is ignored until it is out, or it would be trapped there."""
    small = (
        obstacle.kind in (SPHERE, BOX)
        and max(obstacle.size[0], obstacle.size[1], obstacle.size[2]) < body.radius
    )
    return small and depth_in(body, state, read(obstacle.position) + read(obstacle.velocity) * time) > 0


@stage
def find_obstacles(
    body: Record, index: int, state: Array, scenery: Scenery, nearby: Nearby, margin: float, time: float
) -> None:
    body.obstacle_count = 0
    for number, obstacle in enumerate(scenery.obstacles):
        near = _clearance(body, obstacle, scenery.samples, read(body.origin), time) < body.radius + margin
        if near and not _swallowed(body, state, obstacle, time):
            nearby.obstacles[index, body.obstacle_count, 0] = number
            nearby.obstacles[index, body.obstacle_count, 1] = open_touch(
                body, nearby.touches[index], -1 - number
            )
            body.obstacle_count += 1


@stage
def _is_exposed(
    body: Record, listed: Array, scenery: Scenery, point: Vec3, margin: float, time: float
) -> bool:
    for entry in range(body.obstacle_count):
        if _clearance(body, scenery.obstacles[listed[entry, 0]], scenery.samples, point, time) < margin:
            return True
    return False


@stage
def find_exposed(
    body: Record, index: int, state: Array, scenery: Scenery, nearby: Nearby, margin: float, time: float
) -> None:
    """List the vertices that could meet an obstacle by travelling `margin`."""
    first, listed = body.first_block * LANES, nearby.obstacles[index]
    body.exposed_count = 0
    for block in blocks_of(body):
        if _is_exposed(
            body, listed, scenery, read(nearby.bounds[block]), margin + nearby.bounds[block, 3], time
        ):
            for slot in range(block * LANES, min((block + 1) * LANES, first + body.vertex_count)):
                if _is_exposed(
                    body, listed, scenery, get(state, slot, POSITION) + read(body.origin), margin, time
                ):
                    nearby.exposed[first + body.exposed_count] = slot
                    body.exposed_count += 1


@inline
def _stop(
    body: Record,
    state: Array,
    obstacle: Record,
    touch: Record,
    slot: int,
    gap: float,
    normal: Vec3,
    rate: float,
) -> bool:
    """Keep one vertex on the open side of a plane that is `gap` away. Returns whether that took a push."""
    velocity = get(state, slot, VELOCITY) + read(body.velocity) - read(obstacle.velocity)
    push = shortfall(gap, normal, velocity, rate)
    if push <= 0:
        return False
    change, slip = with_friction(push, normal, velocity, math.sqrt(body.friction * obstacle.friction))
    add_velocity(state, slot, change)
    mass = 1 / inverse_mass(body, state, slot)
    point = get(state, slot, POSITION) + read(body.origin) - normal * gap
    record_touch(touch, point, normal, change * mass, push * mass, slip)
    body.support += push * mass
    body.pushed = 1
    return True


@stage
def _stop_edge(
    body: Record,
    state: Array,
    obstacle: Record,
    samples: Array,
    touch: Record,
    a: int,
    b: int,
    time: float,
    h: float,
) -> None:
    """Keep a corner of a solid from cutting between two vertices. It slides freely, so nothing snags."""
    start = get(state, a, POSITION) + read(body.origin)
    edge = get(state, b, POSITION) - get(state, a, POSITION)
    gap, normal = distance_to(obstacle, samples, start + edge, time)
    if dot(normal, edge) <= 0:
        return
    along, stride = 0.5, 0.25
    for _ in range(EDGE_BISECTIONS):
        normal = distance_to(obstacle, samples, start + edge * along, time)[1]
        along -= math.copysign(stride, dot(normal, edge))
        stride /= 2
    gap, normal = distance_to(obstacle, samples, start + edge * along, time)
    normal -= edge * (dot(normal, edge) / dot(edge, edge))
    if length(normal) < 0.1:  # The edge runs straight through: its ends must find their own way out.
        return
    normal /= length(normal)
    velocity = get(state, a, VELOCITY) * (1 - along) + get(state, b, VELOCITY) * along
    push = shortfall(gap, normal, velocity + read(body.velocity) - read(obstacle.velocity), 1 / h)
    if push > 0:
        give_a, give_b = inverse_mass(body, state, a) * (1 - along), inverse_mass(body, state, b) * along
        impulse = push / (give_a * (1 - along) + give_b * along)
        add_velocity(state, a, normal * (impulse * give_a))
        add_velocity(state, b, normal * (impulse * give_b))
        record_touch(touch, start + edge * along, normal, normal * impulse, impulse, 0.0)
        body.pushed = 1


@stage
def _meet_solid(
    body: Record,
    state: Array,
    springs: Springs,
    obstacle: Record,
    samples: Array,
    touch: Record,
    exposed: Array,
    time: float,
    h: float,
) -> None:
    for slot in exposed:
        here = get(state, slot, POSITION)
        gap, normal = distance_to(obstacle, samples, here + read(body.origin), time)
        for ring in range(springs.rows[slot // LANES, 0], springs.rows[slot // LANES, 1]):
            neighbour = body.first_block * LANES + springs.neighbours[body.ring_row + ring, slot % LANES]
            edge = get(state, neighbour, POSITION) - here
            span = length(edge)
            if gap < span and dot(edge, normal) < -FLAT_SLOPE * span:
                _stop_edge(body, state, obstacle, samples, touch, slot, neighbour, time, h)
    for slot in exposed:
        here = get(state, slot, POSITION) + read(body.origin)
        gap, normal = distance_to(obstacle, samples, here, time)
        _stop(body, state, obstacle, touch, slot, gap, normal, 1 / h)
        if obstacle.kind == FIELD:  # In a hollow, sliding along one wall can lead into another.
            travel = (get(state, slot, VELOCITY) + read(body.velocity) - read(obstacle.velocity)) * h
            if gap < length(travel):
                gap, normal = distance_to(obstacle, samples, here + travel, time)
                _stop(body, state, obstacle, touch, slot, gap - dot(travel, normal), normal, 1 / h)


@stage
def meet_obstacles(
    body: Record,
    index: int,
    state: Array,
    springs: Springs,
    scenery: Scenery,
    nearby: Nearby,
    time: float,
    h: float,
) -> None:
    first = body.first_block * LANES
    exposed = nearby.exposed[first : first + body.exposed_count]
    for entry in range(body.obstacle_count):
        obstacle = scenery.obstacles[nearby.obstacles[index, entry, 0]]
        touch = nearby.touches[index, nearby.obstacles[index, entry, 1]]
        if obstacle.kind == PLANE:
            height, normal = distance_to(obstacle, scenery.samples, read(body.origin), time)
            rate = 1 / h
            for slot in exposed:
                _stop(
                    body,
                    state,
                    obstacle,
                    touch,
                    slot,
                    height + dot(get(state, slot, POSITION), normal),
                    normal,
                    rate,
                )
        else:
            _meet_solid(body, state, springs, obstacle, scenery.samples, touch, exposed, time, h)
