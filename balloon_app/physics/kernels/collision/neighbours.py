"""Skin against skin: each vertex stays outside the tangent plane of the nearest vertex that it could hit."""

import math

from balloon_app.base.jit import inline, stage
from balloon_app.physics.kernels.collision.lists import (
    bounds_of,
    pairs_of,
    shortlist_of,
)
from balloon_app.physics.kernels.collision.response import (
    PARTING_SPEED,
    open_touch,
    record_touch,
    shortfall,
    with_friction,
)
from balloon_app.physics.kernels.collision.shapes import depth_in
from balloon_app.physics.kernels.fields import Array, Record
from balloon_app.physics.kernels.impulses import (
    add_velocity,
    frame_give,
    inverse_mass,
    push_frame,
)
from balloon_app.physics.kernels.simd.access import direction, load, load3, maximum, read, store, write
from balloon_app.physics.kernels.simd.vectors import (
    LANES,
    Lanes,
    Vec3,
    dot,
    if_less,
    root,
    splat,
    total,
    vec3,
)
from balloon_app.physics.kernels.state import (
    FIELDS,
    GRADIENT,
    NEAREST_OWNER,
    NEAREST_SLOT,
    NEAREST_SQUARED,
    POSITION,
    REST_NORMAL,
    REST_POSITION,
    SHARE,
    VELOCITY,
    balloon_at,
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
def _tangled(balloon: Record, other: Record) -> bool:
    """Whether either centre, or the point between them, is well inside both."""
    deep = TANGLE_DEPTH * min(balloon.mesh.spacing, other.mesh.spacing)
    for share in (balloon.frame.radius / (balloon.frame.radius + other.frame.radius), 0.0, 1.0):
        point = read(balloon.frame.origin) + (read(other.frame.origin) - read(balloon.frame.origin)) * share
        shared = _within(point, read(balloon.frame.origin), balloon.frame.radius) and _within(
            point, read(other.frame.origin), other.frame.radius
        )
        if shared and depth_in(balloon, point) > deep and depth_in(other, point) > deep:
            return True
    return False


@stage
def _push_apart(balloon: Record, other: Record, turn: float) -> None:
    """Part two balloons that overlap too deeply for their skins to tell which way is out."""
    nudge = vec3(math.cos(turn), 0.3 * math.sin(3 * turn), math.sin(turn)) * (1e-3 * balloon.frame.radius)
    normal = direction(read(balloon.frame.origin) - read(other.frame.origin) + nudge)
    speed = max(PARTING_SPEED, UNTANGLING_RATE * min(balloon.frame.radius, other.frame.radius))
    push = speed - dot(read(balloon.frame.velocity) - read(other.frame.velocity), normal)
    if push > 0:
        impulse = normal * (push / (1 / balloon.frame.inertia + 1 / other.frame.inertia))
        write(balloon.frame.velocity, read(balloon.frame.velocity) + impulse / balloon.frame.inertia)
        write(other.frame.velocity, read(other.frame.velocity) - impulse / other.frame.inertia)


@stage
def _shortlist(balloon: Record, other: Record, reach: float) -> int:
    """List the blocks of `balloon` that come within reach of the sphere round `other`."""
    bounds, shortlist, count = bounds_of(balloon), shortlist_of(balloon), 0
    for block in range(balloon.mesh.block_count):
        shortlist[count] = block
        count += _within(
            read(bounds[block]), read(other.frame.origin), bounds[block, 3] + other.frame.radius + reach
        )
    return count


@inline
def _keep_nearest(state: int, row: int, least: Lanes, nearest: Lanes, owner: int) -> None:
    owners = if_less(least, load(state, row + NEAREST_SQUARED), owner, load(state, row + NEAREST_OWNER))
    store(state, row + NEAREST_OWNER, owners)
    store(state, row + NEAREST_SQUARED, least)
    store(state, row + NEAREST_SLOT, nearest)


@inline
def _compare_blocks(
    state: int, block: int, other_state: int, other_block: int, owner: int, shift: Vec3
) -> None:
    row = block * FIELDS
    positions = load3(state, row + POSITION) + shift
    least, nearest = load(state, row + NEAREST_SQUARED), load(state, row + NEAREST_SLOT)
    for lane in range(LANES):
        slot = other_block * LANES + lane
        offsets = positions - get(other_state, slot, POSITION)
        squared = dot(offsets, offsets)
        nearest = if_less(squared, least, slot, nearest)
        least = if_less(squared, least, squared, least)
    _keep_nearest(state, row, least, nearest, owner)


@stage
def _find_nearest(balloons: Array, index: int, other_index: int, reach: float) -> None:
    balloon, other = balloon_at(balloons, index), balloon_at(balloons, other_index)
    ours, theirs = _shortlist(balloon, other, reach), _shortlist(other, balloon, reach)
    bounds, other_bounds, state, other_state = (
        bounds_of(balloon),
        bounds_of(other),
        balloon.mesh.state,
        other.mesh.state,
    )
    shift = read(balloon.frame.origin) - read(other.frame.origin)
    for block in shortlist_of(balloon)[:ours]:
        center, radius = read(bounds[block]), bounds[block, 3] + reach
        for other_block in shortlist_of(other)[:theirs]:
            if _within(center, read(other_bounds[other_block]), radius + other_bounds[other_block, 3]):
                _compare_blocks(state, block, other_state, other_block, other_index, shift)
                _compare_blocks(other_state, other_block, state, block, index, shift * -1)


@inline
def _compare_folds(state: int, block: int, other_block: int, owner: int, crease: float) -> None:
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
    _keep_nearest(state, row, least, nearest, owner)


@stage
def _find_folds(balloon: Record, index: int, reach: float) -> None:
    state = balloon.mesh.state
    bounds = bounds_of(balloon)
    crease = CREASE * balloon.mesh.spacing / balloon.film.scale
    for block in range(balloon.mesh.block_count):
        gradients = load3(state, block * FIELDS + GRADIENT)
        write(bounds[block, 4:], total(gradients) / (total(root(dot(gradients, gradients))) + 1e-30))
    for block in range(balloon.mesh.block_count):
        center, radius, normal = read(bounds[block]), bounds[block, 3] + reach, read(bounds[block, 4:])
        for other_block in range(block):
            other = bounds[other_block]
            if _within(center, read(other), radius + other[3]) and dot(normal, read(other[4:])) < ALIGNED:
                _compare_folds(state, block, other_block, index, crease)
                _compare_folds(state, other_block, block, index, crease)


@stage
def _list_pairs(balloons: Array, index: int, touches: Array, margin: float) -> None:
    balloon = balloon_at(balloons, index)
    state = balloon.mesh.state
    for slot in range(balloon.mesh.vertex_count):
        other_slot = int(get_number(state, slot, NEAREST_SLOT))
        if other_slot < 0:
            continue
        other_index = int(get_number(state, slot, NEAREST_OWNER))
        other = balloon_at(balloons, other_index)
        other_state = other.mesh.state
        # A spare slot stands for the last vertex, on which it is parked.
        other_slot = min(other_slot, other.mesh.vertex_count - 1)
        mutual = (
            get_number(other_state, other_slot, NEAREST_SLOT) == slot
            and get_number(other_state, other_slot, NEAREST_OWNER) == index
        )
        if mutual and (other_index, other_slot) < (index, slot):
            continue  # Two vertices that chose each other need only one pair.
        offset = (
            get(state, slot, POSITION)
            - get(other_state, other_slot, POSITION)
            + read(balloon.frame.origin)
            - read(other.frame.origin)
        )
        normal = direction(get(other_state, other_slot, GRADIENT))
        if mutual:
            normal = direction(normal - direction(get(state, slot, GRADIENT)))
        gap = dot(offset, normal)
        spacing = max(balloon.mesh.spacing, other.mesh.spacing)
        if (
            gap < margin + SKIN_GAP * spacing
            and dot(offset, offset) - gap * gap < (PATCH_RADIUS * spacing) ** 2
        ):
            pair = pairs_of(balloon)[balloon.nearby.pair_count]
            pair.slot, pair.other_slot, pair.other = slot, other_slot, other_index
            pair.touch = open_touch(balloon, touches, other_index)
            write(pair.normal, normal)
            pair.friction = math.sqrt(balloon.nearby.friction * other.nearby.friction)
            balloon.nearby.pair_count += 1


@stage
def find_pairs(balloons: Array, members: Array, touches: Array, margin: float) -> None:
    """List the vertices of an island that could meet another balloon once the two close by `margin`."""
    widest = 0.0
    for index in members:
        widest = max(widest, balloon_at(balloons, index).mesh.spacing)
    for index in members:
        balloon = balloon_at(balloons, index)
        state, balloon.nearby.pair_count = balloon.mesh.state, 0
        for block in range(balloon.mesh.block_count):
            store(state, block * FIELDS + NEAREST_SQUARED, splat(margin**2 + (PATCH_RADIUS * widest) ** 2))
            store(state, block * FIELDS + NEAREST_SLOT, splat(-1))
    for place, index in enumerate(members):
        balloon = balloon_at(balloons, index)
        if balloon.nearby.folds:
            _find_folds(balloon, index, math.hypot(margin, PATCH_RADIUS * balloon.mesh.spacing))
        for other_index in members[:place]:
            other = balloon_at(balloons, other_index)
            reach = math.hypot(margin, PATCH_RADIUS * max(balloon.mesh.spacing, other.mesh.spacing))
            if not _within(
                read(balloon.frame.origin),
                read(other.frame.origin),
                balloon.frame.radius + other.frame.radius + reach,
            ):
                continue
            if _tangled(balloon, other):
                _push_apart(balloon, other, GOLDEN_ANGLE * (index + other_index))
            else:
                _find_nearest(balloons, index, other_index, reach)
    for index in members:
        _list_pairs(balloons, index, touches[index], margin)


@stage
def meet_neighbours(balloons: Array, index: int, touches: Array, h: float) -> None:
    balloon, rate = balloon_at(balloons, index), 1 / h
    state = balloon.mesh.state
    for pair in pairs_of(balloon)[: balloon.nearby.pair_count]:
        other, normal = balloon_at(balloons, pair.other), read(pair.normal)
        here = get(state, pair.slot, POSITION) + read(balloon.frame.origin)
        gap = dot(here - get(other.mesh.state, pair.other_slot, POSITION) - read(other.frame.origin), normal)
        velocity = get(state, pair.slot, VELOCITY) - get(other.mesh.state, pair.other_slot, VELOCITY)
        velocity += read(balloon.frame.velocity) - read(other.frame.velocity)
        push = shortfall(
            gap - SKIN_GAP * min(balloon.mesh.spacing, other.mesh.spacing), normal, velocity, rate
        )
        if pair.other == index:
            push = min(push, UNFOLDING_SPEED - dot(velocity, normal))
        if push > 0:
            change, slip = with_friction(push, normal, velocity, pair.friction)
            give, other_give = inverse_mass(balloon, pair.slot), inverse_mass(other, pair.other_slot)
            mass = 1 / (give + other_give)
            if pair.other != index and balloon.frame.rigid_give + other.frame.rigid_give > 0:
                arm, other_arm, along = (
                    here - read(balloon.frame.origin),
                    here - read(other.frame.origin),
                    direction(change),
                )
                mass = 1 / (
                    1 / mass
                    + frame_give(balloon.frame, arm, along)
                    + frame_give(other.frame, other_arm, along)
                )
                push_frame(balloon.frame, arm, change * mass)
                push_frame(other.frame, other_arm, change * -mass)
            add_velocity(state, pair.slot, change * (mass * give))
            add_velocity(other.mesh.state, pair.other_slot, change * (-mass * other_give))
            record_touch(touches[pair.touch], here, normal, change * mass, push * mass, slip)
            if pair.other != index:  # A skin cannot turn itself: `recenter` takes out any torque.
                balloon.frame.pushed = other.frame.pushed = 1
