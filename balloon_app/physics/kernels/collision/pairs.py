"""A contact pair through one tick: its contacts are listed now and then, and solved in each substep."""

import math

import numpy as np

from balloon_app.base.jit import inline, stage
from balloon_app.base.native import fetch_add, reallocate, release
from balloon_app.base.records import Record, array_at, call_linked, record_at
from balloon_app.base.simd.access import direction, length, read, write
from balloon_app.base.simd.vectors import Vec3, dot, vec3, xyz
from balloon_app.base.tick import TICK
from balloon_app.physics.kernels.collision.area import contact_area
from balloon_app.physics.kernels.collision.contacts import solve_contacts
from balloon_app.physics.kernels.collision.flats import collide_flat
from balloon_app.physics.kernels.collision.folds import open_travel
from balloon_app.physics.kernels.collision.rebound import absorb_rebound
from balloon_app.physics.kernels.collision.records import (
    BOX,
    CAPSULE,
    MAX_REPORTS,
    PAIR,
    PLANE,
    REPORT,
    SKIN,
    SPHERE,
    collider_at,
    solid_at,
)
from balloon_app.physics.kernels.collision.shapes import (
    comes_within,
    distance_to,
    locate,
    surface_speed,
    to_local,
    to_world,
)
from balloon_app.physics.kernels.state import balloon_at

# A list of contacts is made for enough travel to last the rest of the tick, within these margins.
LEAST_MARGIN = 0.02  # grains
SOLID_MARGIN = 0.15  # grains, at most, against a solid
SKIN_MARGIN = 0.3  # grains, at most, against a skin
SPIN_HASTE = 20.0  # A list does not follow a solid's turning, so that uses it up this much faster.
SLACK = 0.01  # grains: contacts are swept again while any would move something further than this in a substep
_PAIR_BYTES, _REPORT_BYTES = PAIR.itemsize, REPORT.itemsize


@inline
def pair_at(pairs: int, number: int) -> Record:
    return record_at(pairs + number * _PAIR_BYTES, PAIR)


@inline
def open_pair(pair: Record) -> None:
    pair.travel, pair.swallowed, pair.partitioned, pair.blocks, pair.area = -1.0, -1, -1, 0, 0.0
    pair.contacts = pair.count = pair.capacity = pair.pressing = 0


@inline
def _is_finite(pair: Record) -> bool:
    """It may not be after a tick that was undone."""
    return math.isfinite(length(read(pair.place)) + length(read(pair.impulse)) + pair.slip)


@stage
def close_pair(pair: Record, work: Record, reported: bool) -> None:
    first = collider_at(pair.first).identity
    if pair.pressing:
        absorb_rebound(pair, work.h)
    if reported and pair.pressing and first.kind == SKIN and _is_finite(pair):
        number = fetch_add(array_at(work.report_count, 1, np.int64), 0, 1)
        report = record_at(work.reports + number * _REPORT_BYTES, REPORT)
        report.first, report.second = first.id, collider_at(pair.second).identity.id
        report.slip = max(pair.slip / pair.weight, 0.0)
        write(report.position, read(pair.place) / pair.weight)
        write(report.impulse, read(pair.impulse))
        write(report.normal, direction(read(pair.push)))
        report.area = contact_area(pair, work)
    release(pair.contacts)
    pair.blocks = 0


@stage
def closing_speed(pair: Record) -> float:
    """No point of the first moves faster than this past the second or, if that is a plane, towards it."""
    first, second = collider_at(pair.first).frame, solid_at(pair.second)
    drift, own = read(first.velocity) - read(second.frame.velocity), second.frame.speed
    if second.identity.kind != SKIN:
        own = surface_speed(second, length(read(first.origin) - read(second.frame.origin)) + first.radius)
    if second.identity.kind == PLANE:
        return abs(dot(drift, to_world(second.axes, read(second.size)))) + first.speed + own
    return (length(drift) if pair.first != pair.second else 0.0) + first.speed + own


@inline
def _flat_side(pair: Record, work: Record, stride: float) -> tuple[float, Vec3]:
    """The height of a balloon's origin over the only side of an obstacle that it can reach, and that side's
    normal, which is 0 if there is no such side."""
    solid, radius = solid_at(pair.second), collider_at(pair.first).frame.radius + 2 * stride
    center = to_local(work.axes, read(work.apart))
    height, normal = distance_to(solid, center)
    if solid.identity.kind == BOX:
        footprint = math.sqrt(max(radius**2 - max(height, 0.0) ** 2, 0.0))
        sides, middle, half = xyz(normal), xyz(center), solid.size
        for axis in range(3):
            if abs(sides[axis]) < 1 - 1e-9 and abs(middle[axis]) + footprint >= half[axis]:
                return height, vec3(0, 0, 0)
    return height, to_world(work.axes, normal)


@inline
def _list_contacts(pair: Record, work: Record, stride: float, pace: float, grain: float) -> None:
    second = solid_at(pair.second)
    kernel, most = work.list_skins, SKIN_MARGIN * grain
    if second.identity.kind != SKIN:
        kernel, most = work.list_solid, SOLID_MARGIN * grain
        if second.identity.kind in (SPHERE, CAPSULE):
            most = min(most, 0.3 * second.size[0])
    wanted = 1.2 * pace * (TICK - work.time) / work.h + 1.3 * (stride - pace)
    work.margin = max(min(wanted, most), LEAST_MARGIN * grain, 1.3 * stride)
    pair.count = pair.blocks = 0
    write(pair.listed_apart, read(work.apart))
    call_linked(kernel, pair, work)
    pair.travel = work.margin  # which the kernel raises if the two are further apart


@stage
def collide(pair: Record, work: Record) -> None:
    """One substep of a pair. Its `stride` is how far the two can close in that time."""
    if pair.tie:
        call_linked(work.pull_tie, pair, work)
        return
    if pair.first == pair.second:
        call_linked(work.collide_folds, pair, work)
        return
    if pair.pressing and work.part == 0:
        absorb_rebound(pair, work.h)
    first, second = collider_at(pair.first), solid_at(pair.second)
    kind, grain, stride = second.identity.kind, first.surface.grain, closing_speed(pair) * work.h
    # The list of contacts is used up by `spent` in this substep, and is made to last for `pace` in each.
    pace = spent = stride
    if kind == SKIN and work.part == 0:
        # `stride` counts speed that a tie or a contact is about to take away, as at a string's knot. So two
        # skins use up their list only by what they did move, which is known a substep later.
        drift = length(read(first.frame.velocity) - read(second.frame.velocity))
        pace, spent = (drift + first.frame.pace + second.frame.pace) * work.h, 0.0
        pair.travel -= pace
    if kind == SKIN:
        if pair.count + pair.blocks == 0 and (stride <= pair.travel or work.part):
            pair.travel -= spent * (work.part == 0)
            return
        grain = min(grain, second.surface.grain)
        write(work.apart, read(first.frame.origin) - read(second.frame.origin))
    else:
        locate(second, read(first.frame.origin), work)
    if first.identity.kind != SKIN:
        if work.part + 1 == work.parts:
            work.margin = 2 * stride + LEAST_MARGIN * grain
            call_linked(work.collide_rigid, pair, work)
        return
    height, normal = 0.0, vec3(0, 0, 0)
    if kind == PLANE or (kind == BOX and second.frame.rigid_give == 0):
        height, normal = _flat_side(pair, work, stride)
    flat = dot(normal, normal) > 0
    if flat:
        pair.travel, pair.count = -1.0, 0
        if height > first.frame.radius + 2 * stride + grain:
            return
    elif work.part == 0:
        if stride > pair.travel:
            _list_contacts(pair, work, stride, min(pace, stride), grain)
        pair.travel -= spent
        if kind != SKIN:
            spun = surface_speed(second, length(read(work.apart)) + first.frame.radius) * work.h
            pair.travel -= SPIN_HASTE * spun
    if flat:
        collide_flat(pair, work, normal, height)
    elif pair.blocks and work.part == 0:
        call_linked(work.press_partition, pair, work)
    elif pair.count:
        solve_contacts(pair, work, SLACK * grain / work.h)


@stage
def _add_pair(address: int, other: int) -> None:
    """Add a pair to a collider's own, unless it is there."""
    collider = collider_at(address)
    surroundings = collider.surroundings
    for number in range(surroundings.pair_count):
        if pair_at(surroundings.pairs, number).second == other:
            return
    surroundings.pairs = reallocate(surroundings.pairs, (surroundings.pair_count + 1) * _PAIR_BYTES)
    pair = pair_at(surroundings.pairs, surroundings.pair_count)
    pair.first, pair.second, pair.tie = address, other, 0
    open_pair(pair)
    surroundings.pair_count += 1


@stage
def pair_with_obstacles(address: int, work: Record) -> None:
    """Make sure that a collider has a pair with each obstacle that it can reach in this substep."""
    collider = collider_at(address)
    surroundings = collider.surroundings
    frame = collider.frame
    speed = frame.speed + length(read(frame.velocity))
    if speed * work.h > surroundings.scan_travel:
        surroundings.scan_travel = 1.5 * speed * (TICK - work.time) + 0.1 * frame.radius
        reach = frame.radius + surroundings.scan_travel + 0.5 * collider.surface.grain
        for obstacle in array_at(work.obstacles, work.obstacle_count, np.int64):
            if comes_within(solid_at(obstacle), read(frame.origin), reach, TICK):
                _add_pair(address, obstacle)
    surroundings.scan_travel -= speed * work.h


@stage
def collide_surroundings(address: int, work: Record) -> None:
    """One substep of a collider against itself, then obstacles. Planes have the last word."""
    collider = collider_at(address)
    surroundings = collider.surroundings
    if work.part == 0:
        pair_with_obstacles(address, work)
    if collider.identity.kind == SKIN and work.part == 0:
        balloon = balloon_at(address)
        stride = 2 * balloon.frame.speed * work.h
        if stride > surroundings.fold_travel:
            surroundings.fold_travel = open_travel(balloon)
            if stride >= surroundings.fold_travel:
                surroundings.fold_travel = math.inf
                _add_pair(address, address)
            else:
                balloon.folds.folded = balloon.folds.tangled = balloon.folds.loosened = 0
        surroundings.fold_travel -= stride
    for turn in range(3):
        for number in range(surroundings.pair_count):
            pair = pair_at(surroundings.pairs, number)
            if turn == (0 if pair.second == address else 1 + (solid_at(pair.second).identity.kind == PLANE)):
                collide(pair, work)


@inline
def close_surroundings(address: int, work: Record) -> None:
    collider, reported = collider_at(address), 0
    surroundings = collider.surroundings
    for number in range(surroundings.pair_count):
        pair = pair_at(surroundings.pairs, number)
        close_pair(pair, work, reported < MAX_REPORTS)
        reported += pair.pressing
    release(surroundings.pairs)
    surroundings.pairs = surroundings.pair_count = 0
