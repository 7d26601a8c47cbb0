"""One tick of the islands that are awake, shared among any number of threads. `islands` plans it."""

from balloon_app.base.jit import inline, lean_kernel, stage
from balloon_app.base.native import fetch_add, give_way
from balloon_app.base.records import Array, Record, call_linked, record_at
from balloon_app.base.simd.access import at_most, length, load3, read, store3, write
from balloon_app.base.simd.vectors import vec3
from balloon_app.base.tick import TICK
from balloon_app.physics.kernels.collision.pairs import (
    close_pair,
    close_surroundings,
    collide,
    collide_surroundings,
    open_pair,
    pair_at,
    pair_with_obstacles,
)
from balloon_app.physics.kernels.collision.pinch import plan_pinch, steady_frame
from balloon_app.physics.kernels.collision.rebound import plan_rebound
from balloon_app.physics.kernels.collision.records import SKIN, WORKSPACE, collider_at, solid_at
from balloon_app.physics.kernels.fetching import fetch_members, fetch_pairs
from balloon_app.physics.kernels.forces.air import times
from balloon_app.physics.kernels.frame import TOP_SPEED, limit_speeds
from balloon_app.physics.kernels.islands import (
    BATCH_END,
    BATCH_START,
    CLAIMED,
    DONE,
    END,
    FEWEST,
    MOST,
    NEEDS,
    START,
)
from balloon_app.physics.kernels.pacing import pace_pair, period_of, rounds_for
from balloon_app.physics.kernels.skin import accelerate, begin_tick, end_tick, move
from balloon_app.physics.kernels.sleep import end_standing, note_calm
from balloon_app.physics.kernels.state import ENVIRONMENT, FIELDS, VELOCITY, balloon_at
from balloon_app.physics.kernels.ties import TIE

THRASHING = (
    0.5  # spacings per substep: a skin whose vertices move faster in its frame takes twice the substeps
)
LAG_LIMIT = 0.1  # grains per tick by which a frame may fall behind its centre of mass
BODY_SUBSTEPS = 8
CACHED = 128  # movers: a larger island goes through more memory in a round than a core keeps near
# Two rounds come before the others. BEGIN chooses their number, and PRIME finds the first substep's forces.
BEGIN, PRIME = -2, -1
UNPLANNED = 1 << 20  # rounds, until BEGIN is done


@inline
def _begin(address: int, work: Record) -> int:
    """Returns the substeps that it needs."""
    collider, substeps = collider_at(address), BODY_SUBSTEPS
    identity, contact, surroundings = collider.identity, collider.contact, collider.surroundings
    if identity.kind == SKIN:
        collider.surface.grain = balloon_at(address).mesh.spacing
    else:
        call_linked(work.move_body, solid_at(address), work, 0.0, 0.0)
    surroundings.scan_travel, surroundings.fold_travel = -1.0, -1.0
    pair_with_obstacles(address, work)
    for number in range(surroundings.pair_count):
        pace_pair(pair_at(surroundings.pairs, number))
    if identity.kind == SKIN:
        balloon = balloon_at(address)
        begin_tick(balloon, record_at(work.environment, ENVIRONMENT))
        # A thrashing skin has edges so long that the gas stiffens it past the bound, and keeps it going.
        thrashing = balloon.frame.speed * TICK > THRASHING * balloon.mesh.spacing * balloon.stepping.substeps
        substeps = balloon.stepping.substeps * (1 + thrashing)
        balloon.folds.loosened = max(balloon.folds.loosened - 1, 0)
        plan_pinch(balloon)
        plan_rebound(balloon)
    contact.grounded = contact.support > 0 and (identity.kind != SKIN or identity.tie_count == 0)
    contact.support, collider.pacing.drift = 0.0, UNPLANNED
    collider.pacing.substeps = max(collider.pacing.substeps, substeps)
    return int(collider.pacing.substeps)


@inline
def _catch_up(frame: Record, contact: Record, mesh: Record) -> None:
    """Keep the frame with the centre of mass, from which contact judges where the skin is."""
    state, lag = mesh.state, read(contact.lag)
    for block in range(mesh.block_count):
        store3(state, block * FIELDS + VELOCITY, load3(state, block * FIELDS + VELOCITY) - lag)
    write(frame.velocity, read(frame.velocity) + lag)
    write(contact.lag, vec3(0, 0, 0))


@inline
def _sum_pushes(balloon: Record, h: float, fresh: bool) -> None:
    """What the next substep's contacts want to know of this one's. They are not `fresh` as a tick begins."""
    frame, contact, pushes = balloon.frame, balloon.contact, read(balloon.contact.pushes)
    held = read(balloon.holding.pull) * (h * (balloon.holding.count > 0))
    gain = pushes * (frame.rigid_give + 1 / frame.skin_inertia) + held / frame.inertia
    write(
        contact.heading,
        read(frame.velocity) + read(contact.lag) + gain + read(balloon.loads.acceleration) * h,
    )
    if not fresh:
        return
    contact.pinch = max((contact.pushing - length(pushes)) / 2 - contact.cushioned, 0.0)
    contact.pinched += contact.pinch
    contact.wedging += min((contact.pushing + length(held) - length(pushes + held)) / 2, contact.cushioned)
    write(contact.awaited, read(contact.foreseen) * ((balloon.pacing.kick == balloon.pacing.drift) / h))
    write(contact.foreseen, vec3(0, 0, 0))
    contact.cushioned = 0.0


@inline
def _advance(address: int, work: Record, duration: float, kick: float, last: bool) -> None:
    """Move a balloon. It then feels `kick` seconds of its forces, while it is still in the cache."""
    balloon = balloon_at(address)
    frame, contact = balloon.frame, balloon.contact
    _sum_pushes(balloon, work.h, duration > 0)
    if balloon.gas.molar_volume > 0:
        call_linked(balloon.liquid.kernel, balloon, duration)
    if contact.pushing * balloon.mesh.vertex_count > TOP_SPEED * frame.skin_inertia:
        limit_speeds(balloon.mesh)
        write(contact.lag, at_most(read(contact.lag), TOP_SPEED))
    swerve = vec3(0, 0, 0)
    if balloon.air.flatness > 0:  # Contacts and ties took its added mass to be a ball's.
        swerve = times(balloon.air.extra_give, read(contact.pushes) - read(contact.taken))
        swerve *= (not balloon.pacing.wedged) / max(contact.heaviness, 1.0)
    if not last:  # The next tick begins from the same guess.
        contact.pushing = 0.0
        write(contact.pushes, vec3(0, 0, 0))
        write(contact.taken, vec3(0, 0, 0))
    exact = balloon.holding.count and not frame.on_centroid  # A hold pulls by where the frame is.
    if length(read(contact.lag)) * TICK > (
        0.0 if exact or balloon.pacing.wedged else LAG_LIMIT * balloon.surface.grain
    ):
        _catch_up(frame, contact, balloon.mesh)
    move(frame, balloon.mesh, balloon.membrane, work.points, duration)
    balloon.patches.drift += frame.pace * duration
    if last:
        before = read(frame.origin)
        write(contact.lag, vec3(0, 0, 0))
        end_tick(balloon, record_at(work.environment, ENVIRONMENT))
        balloon.patches.drift += length(read(frame.origin) - before)
    else:
        write(frame.velocity, at_most(read(frame.velocity) + swerve, TOP_SPEED))
        if kick > 0:
            accelerate(balloon, work.points, kick)
        steady_frame(frame, balloon.surface, contact, work.h)


@inline
def _advance_bodies(members: Array, work: Record, start: int, end: int, duration: float, last: bool) -> None:
    """After all else that pushes them, so that what they stand on has the last word."""
    if work.body_row_count:
        call_linked(work.solve_bodies, work)
    for place in range(start, min(end, len(members))):
        if collider_at(members[place]).identity.kind != SKIN:
            call_linked(work.move_body, solid_at(members[place]), work, duration, 0.0 if last else work.h)
            if last:
                close_surroundings(members[place], work)
                note_calm(members[place], work)


@stage
def _plan_places(
    members: Array, firsts: Array, pairs: int, work: Record, start: int, end: int
) -> tuple[int, int]:
    """The round BEGIN. Returns the fewest substeps that a skin needs, and the most that anything does."""
    work.h, work.time, fewest, most = TICK / 1000, 0.0, UNPLANNED, 1
    for place in range(start, end):
        if work.crowded:
            fetch_members(members, place, min(end, len(members)))
        for number in range(firsts[place], firsts[place + 1]):
            if work.crowded:
                fetch_pairs(pairs, number, firsts[end], False)
            open_pair(pair_at(pairs, number))
            pace_pair(pair_at(pairs, number))
        if place < len(members) and collider_at(members[place]).sleep.asleep:
            collider_at(members[place]).pacing.drift = UNPLANNED
        elif place < len(members):
            needed = _begin(members[place], work)
            most = max(most, needed)
            if collider_at(members[place]).identity.kind == SKIN:
                fewest = min(fewest, needed)
    return fewest, most


@inline
def _set_pair_period(pair: Record, rounds: int) -> None:
    first, second = collider_at(pair.first), collider_at(pair.second)
    pair.period = min(period_of(first, rounds), period_of(second, rounds))
    if pair.tie and record_at(pair.tie, TIE).net:  # All of a net must be at the same moment.
        pair.period = 1
    first.pacing.drift = min(first.pacing.drift, pair.period)
    second.pacing.drift = min(second.pacing.drift, pair.period)


@inline
def _set_own_periods(address: int, rounds: int) -> None:
    """Its pairs come before it in a round, so they have had their say."""
    collider = collider_at(address)
    pacing = collider.pacing
    pacing.kick = period_of(collider, rounds)
    pacing.drift = min(pacing.drift, pacing.kick)
    if collider.identity.kind == SKIN and balloon_at(address).gas.molar_volume > 0:
        pacing.kick = pacing.drift  # A liquid answers each push at once.
    pacing.substeps = pacing.touched = 0
    pacing.blow = 0.0


@stage
def _run_round(
    members: Array, firsts: Array, pairs: int, work: Record, start: int, end: int, now: int, rounds: int
) -> None:
    """Round number `now`, for the places from `start` to `end` in the plan.

    Each place has contact pairs and, unless it lies past the members, a collider.
    """
    h, work.parts = TICK / rounds, 1
    work.time = max(now, 0) * h
    for place in range(start, min(end, len(members)) if now >= 0 else start):
        collider = collider_at(members[place])
        if now & (collider.pacing.drift - 1) == 0:
            work.parts = max(work.parts, collider.contact.parts)
    for part in range(work.parts):
        work.part, moves = part, part + 1 == work.parts
        for place in range(start, end):
            if work.crowded:
                fetch_members(members, place, min(end, len(members)))
            for number in range(firsts[place], firsts[place + 1]):
                pair = pair_at(pairs, number)
                if work.crowded:
                    fetch_pairs(pairs, number, firsts[end], now > 0)
                if now == PRIME:
                    _set_pair_period(pair, rounds)
                elif now & (pair.period - 1) == 0:
                    work.h = pair.period * h
                    collide(pair, work)
                    if moves and now + pair.period == rounds:
                        close_pair(pair, work, True)
            if place >= len(members):
                continue
            address, then = members[place], 0
            pacing = collider_at(address).pacing
            if now == PRIME:
                _set_own_periods(address, rounds)
            elif now & (pacing.drift - 1):
                continue
            if collider_at(address).sleep.asleep:
                if moves and now != PRIME and now + pacing.drift == rounds:
                    end_standing(address, work.environment)
                continue
            work.h = pacing.drift * h
            if now != PRIME:
                collide_surroundings(address, work)
                then = now + pacing.drift
            if moves and collider_at(address).identity.kind == SKIN:
                kick = 0.0 if then & (pacing.kick - 1) else pacing.kick * h
                _advance(address, work, work.h if then else 0.0, kick, then == rounds)
                if then == rounds:
                    close_surroundings(address, work)
                    note_calm(address, work)
    if work.move_body:
        work.h = h
        _advance_bodies(members, work, start, end, 0.0 if now == PRIME else h, now + 1 == rounds)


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
        count, rounds = island[BATCH_END] - island[BATCH_START], 0
        work.crowded = island[END] - island[START] > CACHED
        if count == 0:
            if fetch_add(island, CLAIMED, 1) == 0:
                fewest, most = _plan_places(members, firsts, pairs, work, island[START], island[END])
                rounds = rounds_for(fewest, most)
                for now in range(PRIME, rounds):
                    _run_round(members, firsts, pairs, work, island[START], island[END], now, rounds)
            continue
        while True:
            ticket = fetch_add(island, CLAIMED, 1)
            now, batch = BEGIN + ticket // count, batches[island[BATCH_START] + ticket % count]
            if now > BEGIN and rounds == 0:
                _wait(island, count)
                fewest, most = UNPLANNED, 1
                for other in range(island[BATCH_START], island[BATCH_END]):
                    fewest, most = min(fewest, batches[other, FEWEST]), max(most, batches[other, MOST])
                rounds = rounds_for(fewest, most)
            if now >= rounds:
                break
            _wait(island, ticket - ticket % count + batch[NEEDS])
            if now == BEGIN:
                batch[FEWEST], batch[MOST] = _plan_places(
                    members, firsts, pairs, work, batch[START], batch[END]
                )
            else:
                _run_round(members, firsts, pairs, work, batch[START], batch[END], now, rounds)
            fetch_add(island, DONE, 1)
