"""One tick of the islands that are awake, shared among any number of threads. `islands` plans it."""

import math

from balloon_app.base.jit import inline, lean_kernel, stage
from balloon_app.base.native import fetch_add, give_way
from balloon_app.base.records import Array, Record, call_linked, record_at
from balloon_app.base.simd.access import length, load3, read, store3, write
from balloon_app.base.simd.vectors import vec3
from balloon_app.base.tick import TICK
from balloon_app.physics.kernels.collision.meetings import (
    close_meeting,
    closing_speed,
    leave_surroundings,
    look_around,
    meet,
    meet_surroundings,
    meeting_at,
    open_meeting,
)
from balloon_app.physics.kernels.collision.pinch import plan_pinch, steady_frame
from balloon_app.physics.kernels.collision.records import SKIN, WORKSPACE, collider_at, solid_at
from balloon_app.physics.kernels.islands import (
    BATCH_END,
    BATCH_START,
    CLAIMED,
    DONE,
    END,
    NEEDS,
    START,
    SUBSTEPS,
)
from balloon_app.physics.kernels.skin import accelerate, begin_tick, end_tick, move
from balloon_app.physics.kernels.sleep import note_calm
from balloon_app.physics.kernels.state import FIELDS, VELOCITY, WEATHER, balloon_at

THRASHING = 0.5  # spacings per substep, within the frame
TRAVEL_LIMIT = 0.5  # grains per substep, near anything
MAX_HURRIED_SUBSTEPS = 200
LAG_LIMIT = 0.1  # grains per tick
BODY_SUBSTEPS = 8
BEGIN, PRIME = -2, -1  # the rounds before the first substep


@stage
def _hurry(meeting: Record) -> int:
    """The substeps in which neither of two things skips past a vertex or a corner of the other."""
    if meeting.tie:
        return 1
    first, second = collider_at(meeting.first).nearby, collider_at(meeting.second).nearby
    grain = min(first.grain, second.grain) if second.kind == first.kind else first.grain
    return math.ceil(
        min(closing_speed(meeting) * TICK / (TRAVEL_LIMIT * grain + 1e-12), MAX_HURRIED_SUBSTEPS)
    )


@inline
def _begin(address: int, work: Record) -> int:
    """Returns the substeps that it needs."""
    nearby, substeps = collider_at(address).nearby, BODY_SUBSTEPS
    if nearby.kind == SKIN:
        balloon = balloon_at(address)
        begin_tick(balloon, record_at(work.weather, WEATHER))
        # A thrashing skin has edges so long that the gas stiffens it past the bound, and keeps it going.
        thrashing = balloon.frame.speed * TICK > THRASHING * balloon.mesh.spacing * balloon.film.substeps
        substeps, nearby.grain = balloon.film.substeps * (1 + thrashing), balloon.mesh.spacing
        nearby.loosened = max(nearby.loosened - 1, 0)
        plan_pinch(balloon)
    else:
        call_linked(work.move_body, solid_at(address), work, 0.0, 0.0)
    nearby.grounded = nearby.support > 0 and (nearby.kind != SKIN or nearby.tie_count == 0)
    nearby.support, nearby.scan_travel, nearby.fold_travel = 0.0, -1.0, -1.0
    look_around(address, work)
    for number in range(nearby.meeting_count):
        substeps = max(substeps, _hurry(meeting_at(nearby.meetings, number)))
    return substeps


@inline
def _catch_up(balloon: Record) -> None:
    """Keep the frame with the centre of mass, from which contact judges where the skin is."""
    state, lag = balloon.mesh.state, read(balloon.nearby.lag)
    for block in range(balloon.mesh.block_count):
        store3(state, block * FIELDS + VELOCITY, load3(state, block * FIELDS + VELOCITY) - lag)
    write(balloon.frame.velocity, read(balloon.frame.velocity) + lag)
    write(balloon.nearby.lag, vec3(0, 0, 0))


@inline
def _advance(address: int, work: Record, moving: float, last: bool) -> None:
    """A balloon goes straight on into its next substep, while it is still in the cache."""
    nearby = collider_at(address).nearby
    if nearby.kind != SKIN:
        call_linked(work.move_body, solid_at(address), work, moving, 0.0 if last else work.h)
        return
    balloon = balloon_at(address)
    gain = (
        read(nearby.pushes) * (balloon.frame.rigid_give + 1 / balloon.frame.skin_inertia)
        + read(balloon.load.acceleration) * work.h
    )
    write(nearby.heading, read(balloon.frame.velocity) + read(nearby.lag) + gain)
    nearby.pinch = (nearby.pushing - length(read(nearby.pushes))) / 2
    if not last:  # The next tick begins from the same guess.
        nearby.pushing = 0.0
        write(nearby.pushes, vec3(0, 0, 0))
    if length(read(nearby.lag)) * TICK > LAG_LIMIT * nearby.grain:
        _catch_up(balloon)
    move(balloon, work.points, moving)
    balloon.nearby.drift += balloon.frame.pace * moving
    if last:
        before, nearby.lag[0], nearby.lag[1], nearby.lag[2] = read(balloon.frame.origin), 0.0, 0.0, 0.0
        end_tick(balloon, record_at(work.weather, WEATHER))
        balloon.nearby.drift += length(read(balloon.frame.origin) - before)
    else:
        accelerate(balloon, work.points, work.h)
        steady_frame(balloon, work.h)


@stage
def _play(
    members: Array,
    firsts: Array,
    meetings: int,
    work: Record,
    start: int,
    end: int,
    substep: int,
    substeps: int,
) -> int:
    """One round of some places. Each has meetings and, unless it lies past the members, a collider.

    In the round BEGIN, returns the substeps that they need.
    """
    work.h, work.parts, needed = TICK / substeps, 1, 1
    work.time = max(substep, 0) * work.h
    for place in range(start, min(end, len(members)) if substep >= 0 else start):
        work.parts = max(work.parts, collider_at(members[place]).nearby.parts)
    for part in range(work.parts):
        work.part, moves = part, part + 1 == work.parts
        last = moves and substep + 1 == substeps
        for place in range(start, end):
            for number in range(firsts[place], firsts[place + 1]):
                meeting = meeting_at(meetings, number)
                if substep == BEGIN:
                    open_meeting(meeting)
                    needed = max(needed, _hurry(meeting))
                elif substep != PRIME:
                    meet(meeting, work)
                    if last:
                        close_meeting(meeting, work, True)
            if place >= len(members):
                continue
            if substep == BEGIN:
                needed = max(needed, _begin(members[place], work))
                continue
            if substep != PRIME:
                meet_surroundings(members[place], work)
            if moves:
                _advance(members[place], work, 0.0 if substep == PRIME else work.h, last)
            if last:
                leave_surroundings(members[place], work)
                note_calm(members[place], work)
    return needed


@inline
def _wait(island: Array, done: int) -> None:
    while fetch_add(island, DONE, 0) < done:
        give_way()


@lean_kernel
def step_islands(
    islands: Array, batches: Array, members: Array, firsts: Array, meetings: int, workspace: int
) -> None:
    """Every thread runs this, and takes what no other has yet.

    An island is taken whole, unless it has batches. Those are taken one at a time, round after round, and
    each waits for the earlier ones that it may share a collider with. So threads cannot change the result.
    """
    work = record_at(workspace, WORKSPACE)
    for number in range(len(islands)):
        island = islands[number]
        count, substeps = island[BATCH_END] - island[BATCH_START], 0
        if count == 0:
            if fetch_add(island, CLAIMED, 1) == 0:
                substeps, substep = 1000, BEGIN
                while substep < substeps:
                    needed = _play(
                        members, firsts, meetings, work, island[START], island[END], substep, substeps
                    )
                    substeps, substep = needed if substep == BEGIN else substeps, substep + 1
            continue
        while True:
            ticket = fetch_add(island, CLAIMED, 1)
            substep, batch = BEGIN + ticket // count, batches[island[BATCH_START] + ticket % count]
            if substep > BEGIN and substeps == 0:
                _wait(island, count)
                for other in range(island[BATCH_START], island[BATCH_END]):
                    substeps = max(substeps, batches[other, SUBSTEPS])
            if substep >= substeps:
                break
            _wait(island, ticket - ticket % count + batch[NEEDS])
            needed = _play(
                members, firsts, meetings, work, batch[START], batch[END], substep, substeps or 1000
            )
            if substep == BEGIN:
                batch[SUBSTEPS] = needed
            fetch_add(island, DONE, 1)
