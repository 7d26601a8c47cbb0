"""Skin against skin: each vertex stays outside the tangent plane of the nearest vertex that it could hit."""

import math

from balloon_app.base.jit import inline, stage
from balloon_app.physics.kernels.collision.response import (
    PARTING_SPEED,
    add_velocity,
    inverse_mass,
    open_touch,
    record_touch,
    shortfall,
    with_friction,
)
from balloon_app.physics.kernels.collision.shapes import depth_in, direction
from balloon_app.physics.kernels.simd.access import load, load3, maximum, read, store, write
from balloon_app.physics.kernels.simd.vectors import LANES, Vec3, dot, if_less, root, splat, total, vec3
from balloon_app.physics.kernels.state import (
    FIELDS,
    GRADIENT,
    NEAREST_SLOT,
    NEAREST_SQUARED,
    POSITION,
    REST_NORMAL,
    REST_POSITION,
    SHARE,
    VELOCITY,
    Array,
    Nearby,
    Record,
    blocks_of,
    get,
    get_number,
)

SKIN_GAP = 0.05  # spacings kept between two skins, so that their facets do not show through
PATCH_RADIUS = 1.0  # spacings: how far sideways a vertex's tangent plane counts
TANGLE_DEPTH = 0.4  # spacings
UNTANGLING_RATE = 2.0  # radii per second, where that is more than the parting speed
OPPOSED = -0.3  # Two parts of one skin collide only if the cosine between their normals is below this...
BEHIND = -0.4  # ...and at rest neither lies behind the other by an angle with this sine...
CREASE = 2.0  # ...measured from this many spacings away, which leaves out neighbours across a crease.
UNFOLDING_SPEED = 0.03  # m/s: any faster, and a spike that grows into a limb would buzz against it
ALIGNED = 0.2  # Blocks whose mean normals agree this well hold no such pair.
GOLDEN_ANGLE = 2.399963  # rad: spreads the ways out for balloons made at one and the same point


@inline
def _within(center: Vec3, other_center: Vec3, distance: float) -> bool:
    offset = center - other_center
    return dot(offset, offset) < distance * distance


@stage
def _tangled(body: Record, other: Record, state: Array) -> bool:
    """Whether either centre, or the point between them, is well inside both."""
    deep = TANGLE_DEPTH * min(body.spacing, other.spacing)
    for share in (body.radius / (body.radius + other.radius), 0.0, 1.0):
        point = read(body.origin) + (read(other.origin) - read(body.origin)) * share
        shared = _within(point, read(body.origin), body.radius) and _within(
            point, read(other.origin), other.radius
        )
        if shared and depth_in(body, state, point) > deep and depth_in(other, state, point) > deep:
            return True
    return False


@stage
def _push_apart(body: Record, other: Record, turn: float) -> None:
    """Part two balloons that overlap too deeply for their skins to tell which way is out."""
    nudge = vec3(math.cos(turn), 0.3 * math.sin(3 * turn), math.sin(turn)) * (1e-3 * body.radius)
    normal = direction(read(body.origin) - read(other.origin) + nudge)
    speed = max(PARTING_SPEED, UNTANGLING_RATE * min(body.radius, other.radius))
    push = speed - dot(read(body.velocity) - read(other.velocity), normal)
    if push > 0:
        impulse = normal * (push / (1 / body.inertia + 1 / other.inertia))
        write(body.velocity, read(body.velocity) + impulse / body.inertia)
        write(other.velocity, read(other.velocity) - impulse / other.inertia)


@stage
def _shortlist(body: Record, other: Record, bounds: Array, shortlist: Array, reach: float) -> int:
    """List the blocks of `body` that come within reach of the sphere round `other`."""
    count = 0
    for block in blocks_of(body):
        shortlist[body.first_block + count] = block
        count += _within(read(bounds[block]), read(other.origin), bounds[block, 3] + other.radius + reach)
    return count


@inline
def _compare_blocks(state: Array, block: int, other_block: int, shift: Vec3) -> None:
    row = block * FIELDS
    positions = load3(state, row + POSITION) + shift
    least, nearest = load(state, row + NEAREST_SQUARED), load(state, row + NEAREST_SLOT)
    for lane in range(LANES):
        slot = other_block * LANES + lane
        offsets = positions - get(state, slot, POSITION)
        squared = dot(offsets, offsets)
        nearest = if_less(squared, least, slot, nearest)
        least = if_less(squared, least, squared, least)
    store(state, row + NEAREST_SQUARED, least)
    store(state, row + NEAREST_SLOT, nearest)


@stage
def _find_nearest(
    body: Record, other: Record, state: Array, bounds: Array, shortlist: Array, reach: float
) -> None:
    ours, theirs = (
        _shortlist(body, other, bounds, shortlist, reach),
        _shortlist(other, body, bounds, shortlist, reach),
    )
    shift = read(body.origin) - read(other.origin)
    for block in shortlist[body.first_block : body.first_block + ours]:
        center, radius = read(bounds[block]), bounds[block, 3] + reach
        for other_block in shortlist[other.first_block : other.first_block + theirs]:
            if _within(center, read(bounds[other_block]), radius + bounds[other_block, 3]):
                _compare_blocks(state, block, other_block, shift)
                _compare_blocks(state, other_block, block, shift * -1)


@inline
def _compare_folds(state: Array, block: int, other_block: int, crease: float) -> None:
    """As `_compare_blocks`, among vertices that can meet across the outside.

    The two sides of a thin part also have opposed normals, but at rest each lies behind the other.
    """
    row = block * FIELDS
    positions, gradients = load3(state, row + POSITION), load3(state, row + GRADIENT)
    rest_positions, rest_normals = load3(state, row + REST_POSITION), load3(state, row + REST_NORMAL)
    opposed = root(dot(gradients, gradients)) * OPPOSED
    least, nearest = load(state, row + NEAREST_SQUARED), load(state, row + NEAREST_SLOT)
    for lane in range(LANES):
        slot = other_block * LANES + lane
        if get_number(state, slot, SHARE) == 0:  # A spare slot has no normal and no place at rest.
            break
        offsets, apart = (
            positions - get(state, slot, POSITION),
            rest_positions - get(state, slot, REST_POSITION),
        )
        in_front = maximum(dot(apart, get(state, slot, REST_NORMAL)), 0 - dot(apart, rest_normals))
        squared = if_less((root(dot(apart, apart)) - crease) * BEHIND, in_front, dot(offsets, offsets), least)
        squared = if_less(dot(gradients, direction(get(state, slot, GRADIENT))), opposed, squared, least)
        nearest = if_less(squared, least, slot, nearest)
        least = if_less(squared, least, squared, least)
    store(state, row + NEAREST_SQUARED, least)
    store(state, row + NEAREST_SLOT, nearest)


@stage
def _find_folds(body: Record, state: Array, bounds: Array, reach: float) -> None:
    crease = CREASE * body.spacing / body.scale
    for block in blocks_of(body):
        gradients = load3(state, block * FIELDS + GRADIENT)
        write(bounds[block, 4:], total(gradients) / (total(root(dot(gradients, gradients))) + 1e-30))
    for block in blocks_of(body):
        center, radius, normal = read(bounds[block]), bounds[block, 3] + reach, read(bounds[block, 4:])
        for other_block in range(body.first_block, block):
            other = bounds[other_block]
            if _within(center, read(other), radius + other[3]) and dot(normal, read(other[4:])) < ALIGNED:
                _compare_folds(state, block, other_block, crease)
                _compare_folds(state, other_block, block, crease)


@stage
def _list_pairs(bodies: Array, index: int, state: Array, nearby: Nearby, margin: float) -> None:
    body = bodies[index]
    first = body.first_block * LANES
    for slot in range(first, first + body.vertex_count):
        other_slot = int(get_number(state, slot, NEAREST_SLOT))
        if other_slot < 0:
            continue
        other_index = nearby.owners[other_slot // LANES]
        other = bodies[other_index]
        # A spare slot stands for the last vertex, on which it is parked.
        other_slot = min(other_slot, other.first_block * LANES + other.vertex_count - 1)
        mutual = get_number(state, other_slot, NEAREST_SLOT) == slot
        if mutual and other_slot < slot:
            continue  # Two vertices that chose each other need only one pair.
        offset = (
            get(state, slot, POSITION)
            - get(state, other_slot, POSITION)
            + read(body.origin)
            - read(other.origin)
        )
        normal = direction(get(state, other_slot, GRADIENT))
        if mutual:
            normal = direction(normal - direction(get(state, slot, GRADIENT)))
        gap = dot(offset, normal)
        spacing = max(body.spacing, other.spacing)
        if (
            gap < margin + SKIN_GAP * spacing
            and dot(offset, offset) - gap * gap < (PATCH_RADIUS * spacing) ** 2
        ):
            pair = nearby.pairs[first + body.pair_count]
            pair.slot, pair.other_slot, pair.other = slot, other_slot, other_index
            pair.touch = open_touch(body, nearby.touches[index], other_index)
            write(pair.normal, normal)
            give, other_give = inverse_mass(body, state, slot), inverse_mass(other, state, other_slot)
            pair.mass, pair.share = 1 / (give + other_give), give / (give + other_give)
            pair.friction = math.sqrt(body.friction * other.friction)
            body.pair_count += 1


@stage
def find_pairs(bodies: Array, members: Array, state: Array, nearby: Nearby, margin: float) -> None:
    """List the vertices of an island that could meet another balloon once the two close by `margin`."""
    widest = 0.0
    for index in members:
        widest = max(widest, bodies[index].spacing)
    for index in members:
        bodies[index].pair_count = 0
        for block in blocks_of(bodies[index]):
            store(state, block * FIELDS + NEAREST_SQUARED, splat(margin**2 + (PATCH_RADIUS * widest) ** 2))
            store(state, block * FIELDS + NEAREST_SLOT, splat(-1))
    for place, index in enumerate(members):
        body = bodies[index]
        if body.folds:
            _find_folds(body, state, nearby.bounds, math.hypot(margin, PATCH_RADIUS * body.spacing))
        for other_index in members[:place]:
            other = bodies[other_index]
            reach = math.hypot(margin, PATCH_RADIUS * max(body.spacing, other.spacing))
            if not _within(read(body.origin), read(other.origin), body.radius + other.radius + reach):
                continue
            if _tangled(body, other, state):
                _push_apart(body, other, GOLDEN_ANGLE * (index + other_index))
            else:
                _find_nearest(body, other, state, nearby.bounds, nearby.shortlist, reach)
    for index in members:
        _list_pairs(bodies, index, state, nearby, margin)


@stage
def meet_neighbours(bodies: Array, index: int, state: Array, pairs: Array, touches: Array, h: float) -> None:
    body, rate = bodies[index], 1 / h
    first = body.first_block * LANES
    for number in range(first, first + body.pair_count):
        pair = pairs[number]
        other, normal = bodies[pair.other], read(pair.normal)
        here = get(state, pair.slot, POSITION) + read(body.origin)
        gap = dot(here - get(state, pair.other_slot, POSITION) - read(other.origin), normal)
        velocity = get(state, pair.slot, VELOCITY) - get(state, pair.other_slot, VELOCITY)
        velocity += read(body.velocity) - read(other.velocity)
        push = shortfall(gap - SKIN_GAP * min(body.spacing, other.spacing), normal, velocity, rate)
        if pair.other == index:
            push = min(push, UNFOLDING_SPEED - dot(velocity, normal))
        if push > 0:
            change, slip = with_friction(push, normal, velocity, pair.friction)
            add_velocity(state, pair.slot, change * pair.share)
            add_velocity(state, pair.other_slot, change * (pair.share - 1))
            record_touch(touches[pair.touch], here, normal, change * pair.mass, push * pair.mass, slip)
            if pair.other != index:  # A skin cannot turn itself: `recenter` takes out any torque.
                body.pushed = other.pushed = 1
