"""A meeting through one tick: its contacts are listed now and then, and solved in each substep."""

import math

import numpy as np

from balloon_app.base.jit import inline, stage
from balloon_app.base.native import fetch_add, reallocate, release
from balloon_app.base.records import Record, array_at, call_linked, record_at
from balloon_app.base.simd.access import direction, length, read, write
from balloon_app.base.simd.vectors import Vec3, dot, vec3, xyz
from balloon_app.base.tick import TICK
from balloon_app.physics.kernels.collision.contacts import solve_contacts
from balloon_app.physics.kernels.collision.flats import meet_flat
from balloon_app.physics.kernels.collision.folds import open_travel
from balloon_app.physics.kernels.collision.rebound import absorb_rebound
from balloon_app.physics.kernels.collision.records import (
    BOX,
    MAX_REPORTS,
    MEETING,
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

# In grains, the travel that a list of contacts is made for: enough for the rest of the tick, within these.
LEAST_MARGIN = 0.02
SOLID_MARGIN = 0.15
SKIN_MARGIN = 0.3
SPIN_HASTE = 20.0  # A list does not follow a solid's turning, so that uses it up this much faster.
SLACK = 0.01  # grains: contacts are swept again while any would move something further than this in a substep
_MEETING_BYTES, _REPORT_BYTES = MEETING.itemsize, REPORT.itemsize


@inline
def meeting_at(meetings: int, number: int) -> Record:
    return record_at(meetings + number * _MEETING_BYTES, MEETING)


@inline
def open_meeting(meeting: Record) -> None:
    meeting.travel, meeting.swallowed = -1.0, -1
    meeting.contacts = meeting.count = meeting.capacity = meeting.pressing = meeting.complete = 0


@inline
def _is_finite(meeting: Record) -> bool:
    """It may not be after a tick that was undone."""
    return math.isfinite(length(read(meeting.place)) + length(read(meeting.impulse)) + meeting.slip)


@stage
def close_meeting(meeting: Record, work: Record, told: bool) -> None:
    release(meeting.contacts)
    first = collider_at(meeting.first).nearby
    if meeting.pressing:
        absorb_rebound(meeting, work.h)
    if told and meeting.pressing and first.kind == SKIN and _is_finite(meeting):
        number = fetch_add(array_at(work.report_count, 1, np.int64), 0, 1)
        report = record_at(work.reports + number * _REPORT_BYTES, REPORT)
        report.first, report.second = first.serial, collider_at(meeting.second).nearby.serial
        report.slip = max(meeting.slip / meeting.weight, 0.0)
        write(report.position, read(meeting.place) / meeting.weight)
        write(report.impulse, read(meeting.impulse))
        write(report.normal, direction(read(meeting.push)))


@stage
def closing_speed(meeting: Record) -> float:
    """No point of the first moves faster than this past the second or, if that is a plane, towards it."""
    first, second = collider_at(meeting.first).frame, solid_at(meeting.second)
    drift, own = read(first.velocity) - read(second.frame.velocity), second.frame.speed
    if second.nearby.kind != SKIN:
        own = surface_speed(second, length(read(first.origin) - read(second.frame.origin)) + first.radius)
    if second.nearby.kind == PLANE:
        return abs(dot(drift, to_world(second.axes, read(second.size)))) + first.speed + own
    return (length(drift) if meeting.first != meeting.second else 0.0) + first.speed + own


@inline
def _flat_side(meeting: Record, work: Record, stride: float) -> tuple[float, Vec3]:
    """The height of a balloon's origin over the only side of an obstacle that it can reach, and that side's
    normal, which is 0 if there is no such side."""
    solid, radius = solid_at(meeting.second), collider_at(meeting.first).frame.radius + 2 * stride
    center = to_local(work.axes, read(work.apart))
    height, normal = distance_to(solid, center)
    if solid.nearby.kind == BOX:
        footprint = math.sqrt(max(radius**2 - max(height, 0.0) ** 2, 0.0))
        sides, middle, half = xyz(normal), xyz(center), solid.size
        for axis in range(3):
            if abs(sides[axis]) < 1 - 1e-9 and abs(middle[axis]) + footprint >= half[axis]:
                return height, vec3(0, 0, 0)
    return height, to_world(work.axes, normal)


@inline
def _list_contacts(meeting: Record, work: Record, stride: float, pace: float, grain: float) -> None:
    second = solid_at(meeting.second)
    kernel, most = (
        work.list_folds if meeting.first == meeting.second else work.list_skins,
        SKIN_MARGIN * grain,
    )
    if second.nearby.kind != SKIN:
        kernel, most = work.list_solid, SOLID_MARGIN * grain
        if second.nearby.kind == SPHERE:
            most = min(most, 0.3 * second.size[0])
    wanted = 1.2 * pace * (TICK - work.time) / work.h + 1.3 * (stride - pace)
    work.margin = max(min(wanted, most), LEAST_MARGIN * grain, 1.3 * stride)
    work.stride = stride
    if meeting.first != meeting.second:  # A skin may keep its contacts with itself.
        meeting.count = 0
    write(meeting.listed_apart, read(work.apart))
    call_linked(kernel, meeting, work)
    meeting.travel = work.margin  # which the kernel raises if the two are further apart


@stage
def meet(meeting: Record, work: Record) -> None:
    """One substep."""
    if meeting.tie:
        call_linked(work.pull_tie, meeting, work)
        return
    if meeting.pressing and work.part == 0:
        absorb_rebound(meeting, work.h)
    first, second = collider_at(meeting.first), solid_at(meeting.second)
    kind, grain, stride = second.nearby.kind, first.nearby.grain, closing_speed(meeting) * work.h
    pace = stride
    if kind == SKIN and meeting.first != meeting.second and work.part == 0:
        # `stride` counts speed that a tie or a contact is about to take away, as at a string's knot. So two
        # skins use up their list only by what they did move, which is known a substep later.
        pace = length(read(first.frame.velocity) - read(second.frame.velocity))
        pace = (pace + first.frame.pace + second.frame.pace) * work.h
        meeting.travel -= pace
    spent = stride if kind != SKIN or meeting.first == meeting.second else 0.0
    if kind == SKIN:
        if meeting.count == 0 and (stride <= meeting.travel or work.part):
            meeting.travel -= spent * (work.part == 0)
            return
        grain = min(grain, second.nearby.grain)
        write(work.apart, read(first.frame.origin) - read(second.frame.origin))
    else:
        locate(second, read(first.frame.origin), work)
    if first.nearby.kind != SKIN:
        if work.part + 1 == work.parts:
            parts, work.margin, work.part, work.parts = work.parts, 2 * stride + LEAST_MARGIN * grain, 0, 1
            call_linked(work.meet_rigid, meeting, work)
            work.part, work.parts = parts - 1, parts
        return
    height, normal = 0.0, vec3(0, 0, 0)
    if kind == PLANE or (kind == BOX and second.frame.rigid_give == 0):
        height, normal = _flat_side(meeting, work, stride)
    flat = dot(normal, normal) > 0
    if flat:
        meeting.travel, meeting.count = -1.0, 0
        if height > first.frame.radius + 2 * stride + grain:
            return
    elif work.part == 0:
        if stride > meeting.travel:
            _list_contacts(meeting, work, stride, min(pace, stride), grain)
        meeting.travel -= spent
        if kind != SKIN:
            spun = surface_speed(second, length(read(work.apart)) + first.frame.radius) * work.h
            meeting.travel -= SPIN_HASTE * spun
    if flat:
        meet_flat(meeting, work, normal, height)
    else:
        solve_contacts(meeting, work, SLACK * grain / work.h)


@stage
def _join(address: int, other: int) -> None:
    """Add a meeting to a collider's own, unless it is there."""
    nearby = collider_at(address).nearby
    for number in range(nearby.meeting_count):
        if meeting_at(nearby.meetings, number).second == other:
            return
    nearby.meetings = reallocate(nearby.meetings, (nearby.meeting_count + 1) * _MEETING_BYTES)
    meeting = meeting_at(nearby.meetings, nearby.meeting_count)
    meeting.first, meeting.second, meeting.tie = address, other, 0
    open_meeting(meeting)
    nearby.meeting_count += 1


@stage
def look_around(address: int, work: Record) -> None:
    """Make sure that a collider has a meeting with each obstacle that it can reach in this substep."""
    collider = collider_at(address)
    frame, nearby = collider.frame, collider.nearby
    speed = frame.speed + length(read(frame.velocity))
    if speed * work.h > nearby.scan_travel:
        nearby.scan_travel = 1.5 * speed * (TICK - work.time) + 0.1 * frame.radius
        reach = frame.radius + nearby.scan_travel + 0.5 * nearby.grain
        for obstacle in array_at(work.obstacles, work.obstacle_count, np.int64):
            if comes_within(solid_at(obstacle), read(frame.origin), reach, TICK):
                _join(address, obstacle)
    nearby.scan_travel -= speed * work.h


@stage
def meet_surroundings(address: int, work: Record) -> None:
    """One substep of a collider against itself, then obstacles. Planes have the last word."""
    nearby = collider_at(address).nearby
    if work.part == 0:
        look_around(address, work)
    if nearby.kind == SKIN and work.part == 0:
        balloon = balloon_at(address)
        stride = 2 * balloon.frame.speed * work.h
        if stride > nearby.fold_travel:
            nearby.fold_travel = open_travel(balloon)
            if stride >= nearby.fold_travel:
                nearby.fold_travel = math.inf
                _join(address, address)
            else:
                nearby.folded = nearby.tangled = nearby.loosened = 0
        nearby.fold_travel -= stride
    for turn in range(3):
        for number in range(nearby.meeting_count):
            meeting = meeting_at(nearby.meetings, number)
            if turn == (
                0 if meeting.second == address else 1 + (solid_at(meeting.second).nearby.kind == PLANE)
            ):
                meet(meeting, work)


@inline
def leave_surroundings(address: int, work: Record) -> None:
    nearby, told = collider_at(address).nearby, 0
    for number in range(nearby.meeting_count):
        meeting = meeting_at(nearby.meetings, number)
        close_meeting(meeting, work, told < MAX_REPORTS)
        told += meeting.pressing
    release(nearby.meetings)
    nearby.meetings = nearby.meeting_count = 0
