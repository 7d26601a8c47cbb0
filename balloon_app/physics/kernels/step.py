"""One tick of the islands that are awake, shared among any number of threads. `islands` plans it."""

import math

from balloon_app.base.jit import inline, lean_kernel, stage
from balloon_app.base.native import fetch_add, give_way
from balloon_app.base.records import Array, Record, call_linked, record_at
from balloon_app.base.simd.access import length, load3, read, store3, write
from balloon_app.base.simd.vectors import vec3
from balloon_app.base.tick import TICK
from balloon_app.physics.kernels.collision.pairs import (
    close_pair,
    close_surroundings,
    closing_speed,
    collide,
    collide_surroundings,
    open_pair,
    pair_at,
    pair_with_obstacles,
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
from balloon_app.physics.kernels.state import ENVIRONMENT, FIELDS, VELOCITY, balloon_at

THRASHING = (
    0.5  # spacings per substep: a skin whose vertices move faster in its frame takes twice the substeps
)
TRAVEL_LIMIT = 0.5  # grains that a thing may move in a substep, near anything
MOST_SUBSTEPS_FOR_SPEED = 200
LAG_LIMIT = 0.1  # grains per tick by which a frame may fall behind its centre of mass
BODY_SUBSTEPS = 8
# Before its substeps, a tick has two rounds. BEGIN chooses their number; PRIME finds the first one's forces.
BEGIN, PRIME = -2, -1


@stage
def _substeps_for_speed(pair: Record) -> int:
    """The substeps in which neither of two things skips past a vertex or a corner of the other."""
    if pair.tie:
        return 1
    first, second = collider_at(pair.first), collider_at(pair.second)
    alike = second.identity.kind == first.identity.kind
    grain = min(first.surface.grain, second.surface.grain) if alike else first.surface.grain
    return math.ceil(
        min(closing_speed(pair) * TICK / (TRAVEL_LIMIT * grain + 1e-12), MOST_SUBSTEPS_FOR_SPEED)
    )


@inline
def _begin(address: int, work: Record) -> int:
    """Returns the substeps that it needs."""
    collider, substeps = collider_at(address), BODY_SUBSTEPS
    identity, contact, surroundings = collider.identity, collider.contact, collider.surroundings
    if identity.kind == SKIN:
        balloon = balloon_at(address)
        begin_tick(balloon, record_at(work.environment, ENVIRONMENT))
        # A thrashing skin has edges so long that the gas stiffens it past the bound, and keeps it going.
        thrashing = balloon.frame.speed * TICK > THRASHING * balloon.mesh.spacing * balloon.stepping.substeps
        substeps, collider.surface.grain = balloon.stepping.substeps * (1 + thrashing), balloon.mesh.spacing
        balloon.folds.loosened = max(balloon.folds.loosened - 1, 0)
        plan_pinch(balloon)
    else:
        call_linked(work.move_body, solid_at(address), work, 0.0, 0.0)
    contact.grounded = contact.support > 0 and (identity.kind != SKIN or identity.tie_count == 0)
    contact.support, surroundings.scan_travel, surroundings.fold_travel = 0.0, -1.0, -1.0
    pair_with_obstacles(address, work)
    for number in range(surroundings.pair_count):
        substeps = max(substeps, _substeps_for_speed(pair_at(surroundings.pairs, number)))
    return substeps


@inline
def _catch_up(frame: Record, contact: Record, mesh: Record) -> None:
    """Keep the frame with the centre of mass, from which contact judges where the skin is."""
    state, lag = mesh.state, read(contact.lag)
    for block in range(mesh.block_count):
        store3(state, block * FIELDS + VELOCITY, load3(state, block * FIELDS + VELOCITY) - lag)
    write(frame.velocity, read(frame.velocity) + lag)
    write(contact.lag, vec3(0, 0, 0))


@inline
def _advance(address: int, work: Record, duration: float, last: bool) -> None:
    """Move a collider. A balloon then finds its next substep's forces, while it is still in the cache."""
    if collider_at(address).identity.kind != SKIN:
        call_linked(work.move_body, solid_at(address), work, duration, 0.0 if last else work.h)
        return
    balloon = balloon_at(address)
    frame, contact = balloon.frame, balloon.contact
    gain = (
        read(contact.pushes) * (frame.rigid_give + 1 / frame.skin_inertia)
        + read(balloon.loads.acceleration) * work.h
    )
    write(contact.heading, read(frame.velocity) + read(contact.lag) + gain)
    contact.pinch = (contact.pushing - length(read(contact.pushes))) / 2
    if not last:  # The next tick begins from the same guess.
        contact.pushing = 0.0
        write(contact.pushes, vec3(0, 0, 0))
    if length(read(contact.lag)) * TICK > LAG_LIMIT * balloon.surface.grain:
        _catch_up(frame, contact, balloon.mesh)
    move(frame, balloon.mesh, balloon.membrane, work.points, duration)
    balloon.patches.drift += frame.pace * duration
    if last:
        before = read(frame.origin)
        write(contact.lag, vec3(0, 0, 0))
        end_tick(balloon, record_at(work.environment, ENVIRONMENT))
        balloon.patches.drift += length(read(frame.origin) - before)
    else:
        accelerate(balloon, work.points, work.h)
        steady_frame(frame, balloon.surface, contact, work.h)


@stage
def _run_round(
    members: Array, firsts: Array, pairs: int, work: Record, start: int, end: int, substep: int, substeps: int
) -> int:
    """One round, for the places from `start` to `end` in the plan.

    Each place has contact pairs and, unless it lies past the members, a collider.

    In the round BEGIN, returns the substeps that they need.
    """
    work.h, work.parts, needed = TICK / substeps, 1, 1
    work.time = max(substep, 0) * work.h
    for place in range(start, min(end, len(members)) if substep >= 0 else start):
        work.parts = max(work.parts, collider_at(members[place]).contact.parts)
    for part in range(work.parts):
        work.part, moves = part, part + 1 == work.parts
        last = moves and substep + 1 == substeps
        for place in range(start, end):
            for number in range(firsts[place], firsts[place + 1]):
                pair = pair_at(pairs, number)
                if substep == BEGIN:
                    open_pair(pair)
                    needed = max(needed, _substeps_for_speed(pair))
                elif substep != PRIME:
                    collide(pair, work)
                    if last:
                        close_pair(pair, work, True)
            if place >= len(members):
                continue
            if substep == BEGIN:
                needed = max(needed, _begin(members[place], work))
                continue
            if substep != PRIME:
                collide_surroundings(members[place], work)
            if moves:
                _advance(members[place], work, 0.0 if substep == PRIME else work.h, last)
            if last:
                close_surroundings(members[place], work)
                note_calm(members[place], work)
    return needed


@inline
def _wait(island: Array, done: int) -> None:
    while fetch_add(island, DONE, 0) < done:
        give_way()


@lean_kernel
def step_islands(
    islands: Array, batches: Array, members: Array, firsts: Array, pairs: int, workspace: int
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
                    needed = _run_round(
                        members, firsts, pairs, work, island[START], island[END], substep, substeps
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
            needed = _run_round(
                members, firsts, pairs, work, batch[START], batch[END], substep, substeps or 1000
            )
            if substep == BEGIN:
                batch[SUBSTEPS] = needed
            fetch_add(island, DONE, 1)
