"""Two plump skins meet on a *partition*: a plane between them, which has no mass.

That is how balloons that are alike do meet. It needs no search for faces, lets no edges cross, and is solved
eight vertices at a time. The plane lies where the two push it equally, and tilts until they push it at the
same point. Each vertex obeys the law of `contacts`, and friction acts on the patch as a whole.
All of it is solved exactly: an error that lay along a steady push would drive a pressed cluster like a motor.

A stiff skin's frame is light, so one neighbour would toss it against the next. Each partition therefore
counts on the pushes that are still `awaited` in this substep: those that came in the last one.
"""

import math

import numpy as np

from balloon_app.base.jit import inline, lean_kernel, stage
from balloon_app.base.records import Array, Record, array_at, array_getter
from balloon_app.base.simd.access import (
    at_most,
    direction,
    length,
    load,
    load3,
    maximum,
    minimum,
    read,
    store,
    store3,
    write,
)
from balloon_app.base.simd.vectors import (
    LANES,
    Vec3,
    cross,
    dot,
    if_less,
    largest,
    splat,
    total,
    vec3,
    where_less,
)
from balloon_app.base.tick import TICK
from balloon_app.physics.kernels.collision.contacts import (
    friction_between,
    note_push,
    parting_speed,
    reserve_contacts,
    skins_parting,
)
from balloon_app.physics.kernels.collision.records import CONTACT
from balloon_app.physics.kernels.impulses import feel_torque, frame_give, push_frame
from balloon_app.physics.kernels.state import (
    FIELDS,
    GRADIENT,
    KEPT_PARTITIONS,
    PARTITION,
    POSITION,
    SHARE,
    VELOCITY,
    balloon_at,
)

# A plump skin holds at least these shares of the ball that encloses it, and of the ball of its area.
FILLS_BALL, FILLS_AREA = 0.38, 0.82
FINEST = 1024  # vertices: a finer skin shows how the true surface curves and ripples
UNLIKENESS = 500.0  # Over the vertex count, by how much the ratio of two sizes or stiffnesses may exceed 1.
LENIENCE = 0.8  # eases those limits for two that already have a partition, so that they keep it
DEEPEST_START = 0.7  # of the smaller radius: two that overlap by more are pushed apart whole, unless held
CLEARANCE = 0.02  # grains
TOUCHING = 0.01  # grains
# Between things that are held in place:
PLAY = 0.3  # grains by which the two pushes may miss each other before the plane tilts, or it would creep
GENTLY = 0.3  # times the usual speed, at which an overlap is undone: the pushes that are awaited repeat it
URGING, MOST_URGING = 0.03, 3.0  # the share of that which each substep adds while the overlap lasts; m/s
TILTING = 0.4  # of the tilt that would even the pushes out, were the patches as wide as the skins
AIMS = 3  # tries at a new partition's normal
MOST_GUESSES = 4  # at which vertices it touches
FAR = 1e30
_ROWS_PER_CONTACT = CONTACT.itemsize // 4
_SCRATCH_BYTES = 2 * 4 * LANES  # for each listed block


@inline
def _is_plump(balloon: Record, lenience: float) -> bool:
    gas, lean = balloon.gas, balloon.gas.volume / lenience
    return bool(
        lean > FILLS_BALL * 4 / 3 * math.pi * balloon.undo.radius**3
        and 36 * math.pi * lean**2 > FILLS_AREA**2 * gas.area**3
        and gas.molar_volume + balloon.identity.banded + balloon.stays.any == 0
        and (balloon.pressure.real or not balloon.identity.tie_count)  # A tie draws a soft skin to a point.
    )


@inline
def _are_alike(one: Record, other: Record, lenience: float) -> bool:
    """Whether the surface on which they would truly meet is flat, as far as their meshes can tell."""
    vertices = max(one.mesh.vertex_count, other.mesh.vertex_count)
    sizes = math.sqrt(one.gas.area / other.gas.area)
    tensions = one.membrane.stiffness * one.membrane.firmness
    tensions /= other.membrane.stiffness * other.membrane.firmness
    most = (1 + UNLIKENESS / vertices) / lenience
    return bool(vertices <= FINEST and 1 / most < sizes < most and 1 / most < tensions < most)


@array_getter
def _kept_by(balloon: Record) -> Array:
    return array_at(balloon.patches.partitions, KEPT_PARTITIONS, PARTITION)


@inline
def _copy(source: Record, target: Record) -> None:
    write(target.normal, read(source.normal))
    write(target.tilt, read(source.tilt))
    write(target.force, read(source.force))
    target.urging = source.urging


@inline
def _recall(pair: Record) -> bool:
    """Take the partition that the two had as the last tick ended, if they touched."""
    other = balloon_at(pair.second).identity.id
    for kept in _kept_by(balloon_at(pair.first)):
        if kept.other == other:
            _copy(kept, pair.partition)
            kept.other = 0
            return True
    return False


@inline
def _keep(pair: Record) -> None:
    kept, other = _kept_by(balloon_at(pair.first)), balloon_at(pair.second).identity.id
    place = other % KEPT_PARTITIONS
    for free in range(KEPT_PARTITIONS):
        place = free if kept[free].other == 0 else place
    _copy(pair.partition, kept[place])
    kept[place].other = other


@stage
def _tip(mesh: Record, toward: Vec3, radius: float) -> tuple[float, Vec3]:
    """How far it reaches this way, and about where it would if it were smooth."""
    state, scale = mesh.state, splat(1 / radius)
    furthest, weights, places = splat(0), splat(0), splat(vec3(0, 0, 0))
    for row in range(0, mesh.block_count * FIELDS, FIELDS):
        position, share = load3(state, row + POSITION), load(state, row + SHARE)
        reach = if_less(0, share, dot(position, toward), 0)
        weight = maximum(reach * scale, splat(0.1))
        for _ in range(4):
            weight *= weight
        furthest, weights, places = maximum(furthest, reach), weights + weight, places + position * weight
    return largest(furthest), total(places) / total(weights)


@inline
def _aim(pair: Record, apart: Vec3, tries: int, margin: float) -> tuple[float, float]:
    """Turn the normal so as to part them further. Returns how far each reaches towards the other along it."""
    first, second, normal = balloon_at(pair.first), balloon_at(pair.second), read(pair.partition.normal)
    widest, reaches = -math.inf, (0.0, 0.0)
    for _ in range(tries):
        ours, our_tip = _tip(first.mesh, normal * -1, first.frame.radius)
        theirs, their_tip = _tip(second.mesh, normal, second.frame.radius)
        gap, aside = dot(apart, normal) - ours - theirs, apart + our_tip - their_tip
        if not gap > widest:
            break
        widest, reaches = gap, (ours, theirs)
        write(pair.partition.normal, normal)
        if gap > margin:
            break
        normal = direction(normal + (aside - normal * dot(aside, normal)) / (ours + theirs))
    return reaches


@stage
def _list_blocks(pair: Record, mesh: Record, toward: Vec3, beyond: float, count: int) -> int:
    """Add the first row of each block that reaches `beyond` to the pair's `count`, and return their sum."""
    rows = array_at(pair.contacts, count + mesh.block_count, np.int32)
    for row in range(0, mesh.block_count * FIELDS, FIELDS):
        rows[count] = row
        count += where_less(beyond, dot(load3(mesh.state, row + POSITION), toward)) != 0
    return count


@inline
def list_partition(pair: Record, work: Record) -> bool:
    """List the blocks that may touch the partition. Returns False if the two can have none in this tick."""
    first, second, apart = balloon_at(pair.first), balloon_at(pair.second), read(work.apart)
    partition, tries, fresh = pair.partition, 2, False
    if pair.partitioned < 0:
        fresh = not _recall(pair)
        lenience = 1.0 if fresh else LENIENCE
        pair.partitioned = (
            _is_plump(first, lenience) and _is_plump(second, lenience) and _are_alike(first, second, lenience)
        )
    if not pair.partitioned:
        return False
    if fresh:
        write(partition.normal, direction(apart))
        write(partition.tilt, vec3(0, 0, 0))
        write(partition.force, vec3(0, 0, 0))
        partition.urging, tries = 0.0, AIMS
    elif length(read(partition.force)) > 0:  # Their pushes keep it aimed.
        tries = 1
    ours, theirs = _aim(pair, apart, tries, work.margin)
    normal, grain = read(partition.normal), min(first.surface.grain, second.surface.grain)
    gap = dot(apart, normal) - ours - theirs - CLEARANCE * grain
    held = first.holding.anchored and second.holding.anchored and length(apart) > grain
    deepest = DEEPEST_START * min(first.frame.radius, second.frame.radius)
    if not (gap > -deepest or held):
        pair.partitioned = 0
        return False
    if gap > work.margin:
        work.margin = gap
        return True
    reserve_contacts(pair, (first.mesh.block_count + second.mesh.block_count) // _ROWS_PER_CONTACT + 1)
    depth = work.margin - max(gap, 0.0)
    pair.first_blocks = _list_blocks(pair, first.mesh, normal * -1, ours - depth - 1e-3 * grain, 0)
    pair.blocks = _list_blocks(pair, second.mesh, normal, theirs - depth - 1e-3 * grain, pair.first_blocks)
    return True


# The scratch has two rows for each listed block: its vertices' shares, and their leads. A *lead* is the speed
# with which the plane could follow a vertex, and just meet it by the end of the substep.


@inline
def _measure(
    balloon: Record, rows: Array, scratch: int, before: Vec3, inward: Vec3, h: float
) -> tuple[float, float]:
    """Returns the least height over the origin, and the least lead. The normal turns from `before`."""
    state, lowest, least = balloon.mesh.state, splat(FAR), splat(FAR)
    leading = inward / h + cross(inward, read(balloon.frame.twist))
    for number in range(len(rows)):
        row = rows[number]
        position, share = load3(state, row + POSITION), load(state, row + SHARE)
        lead = if_less(0, share, dot(position, leading) + dot(load3(state, row + VELOCITY), inward), FAR)
        store(scratch, 2 * number, share)
        store(scratch, 2 * number + 1, lead)
        lowest, least = minimum(lowest, if_less(0, share, dot(position, before), FAR)), minimum(least, lead)
    return -largest(0 - lowest), -largest(0 - least)


@inline
def _caught(scratch: int, count: int, least: float, push: float) -> tuple[float, float]:
    """The share of the vertices whose lead is within `push` of the least, and their mean lead over that."""
    shares, leads = splat(0), splat(0)
    for number in range(count):
        lead = load(scratch, 2 * number + 1) - least
        share = if_less(lead, push, load(scratch, 2 * number), 0)
        shares, leads = shares + share, leads + share * lead
    return total(shares), total(leads) / total(shares)


@inline
def _patch(
    balloon: Record, rows: Array, scratch: int, least: float, push: float
) -> tuple[Vec3, Vec3, float, float]:
    """Weigh each vertex by how hard it is pushed, from 1 down to 0, and leave that in place of its lead.

    Returns the means of position, velocity and weight over the push, and the share of the skin that it moves.
    """
    state, zero = balloon.mesh.state, splat(vec3(0, 0, 0))
    places, velocities, shares, weights = zero, zero, splat(0), splat(0)
    for number in range(len(rows)):
        weight = maximum(1 - (load(scratch, 2 * number + 1) - least) * (1 / push), splat(0))
        store(scratch, 2 * number + 1, weight)
        share = load(scratch, 2 * number) * weight
        places += load3(state, rows[number] + POSITION) * share
        velocities += load3(state, rows[number] + VELOCITY) * share
        shares, weights = shares + share, weights + share * weight
    scale = 1 / total(shares)
    place = total(places) * scale
    velocity = total(velocities) * scale + cross(read(balloon.frame.twist), place)
    return place, velocity, total(weights) * scale, total(shares)


@inline
def _push(balloon: Record, rows: Array, scratch: int, place: Vec3, impulse: Vec3, share: float) -> None:
    """Spread an impulse by the weights that `_patch` left."""
    state, frame = balloon.mesh.state, balloon.frame
    change = splat(impulse * (1 / (share * frame.skin_inertia)))
    for number in range(len(rows)):
        row = rows[number] + VELOCITY
        store3(state, row, load3(state, row) + change * load(scratch, 2 * number + 1))
    push_frame(frame, place, impulse)
    feel_torque(frame, cross(place, impulse), share * frame.skin_inertia)


@inline
def _is_in_step(pair: Record, balloon: Record) -> bool:
    """Whether the pair pushes it in each of its substeps, and so about as hard in each."""
    pacing = balloon.pacing
    return bool(pair.period == pacing.kick and pacing.kick == pacing.drift and not balloon.sleep.asleep)


@inline
def _foreseen_velocity(pair: Record, balloon: Record, own: Vec3, h: float) -> Vec3:
    """Of its frame, once all but this pair have pushed it. This one pushed with `own` N last time."""
    frame, contact = balloon.frame, balloon.contact
    if balloon.sleep.asleep:
        write(balloon.sleep.imbalance, read(balloon.sleep.imbalance) - own)
    if not _is_in_step(pair, balloon):
        return read(frame.velocity)
    write(contact.awaited, read(contact.awaited) - own)
    return read(frame.velocity) + read(contact.awaited) * (h * frame.rigid_give)


@inline
def _settle(pair: Record, balloon: Record, impulse: Vec3, aside: Vec3, h: float) -> None:
    """`aside` acts on its centre."""
    frame, contact = balloon.frame, balloon.contact
    if _is_in_step(pair, balloon):
        write(contact.foreseen, read(contact.foreseen) + impulse)
    if balloon.sleep.asleep:
        write(balloon.sleep.imbalance, read(balloon.sleep.imbalance) + impulse / h)
    else:
        contact.cushioned += length(impulse)
        write(frame.velocity, read(frame.velocity) + aside / frame.inertia)


@stage
def _area(balloon: Record, rows: Array, inward: Vec3, lowest: float) -> float:
    state, areas, near = balloon.mesh.state, splat(0), lowest + TOUCHING * balloon.surface.grain
    for row in rows:
        facing = dot(load3(state, row + GRADIENT), inward)
        areas -= if_less(dot(load3(state, row + POSITION), inward), near, facing, 0)
    return total(areas)


@inline
def _share_out(
    first: Record,
    second: Record,
    sides: tuple[int, int],
    counts: tuple[int, int],
    leasts: tuple[float, float],
    lack: float,
) -> tuple[float, float]:
    """How fast the plane must push the foremost vertex of each, for the two pushes to be equal.

    With the frames' answer, those speeds make up `lack`. Each guess is exact if it caught the right vertices.
    """
    ours, theirs, caught, frames = lack, lack, 0.0, first.frame.rigid_give + second.frame.rigid_give
    for _ in range(MOST_GUESSES):
        our_share, our_lead = _caught(sides[0], counts[0], leasts[0], ours)
        their_share, their_lead = _caught(sides[1], counts[1], leasts[1], theirs)
        if our_share + their_share == caught:
            break
        caught = our_share + their_share
        our_give = 1 / (our_share * first.frame.skin_inertia)
        their_give = 1 / (their_share * second.frame.skin_inertia)
        impulse = max(lack - our_lead - their_lead, 0.0) / (our_give + their_give + frames)
        ours = our_lead * (our_give > 0) + impulse * our_give + 1e-6 * lack
        theirs = their_lead * (their_give > 0) + impulse * their_give + 1e-6 * lack
    return ours, theirs


@inline
def _parting(partition: Record, depth: float, usual: float, carried: bool) -> float:
    """m/s with which to undo an overlap of `depth` a substep. That is below 0 for a gap."""
    parting = parting_speed(max(depth, 0.0), usual, 0.0) * (1.0 if carried else GENTLY)
    urging = partition.urging + URGING * (parting + min(depth, 0.0))
    partition.urging = 0.0 if carried else min(max(urging, 0.0), MOST_URGING)
    return float(parting + partition.urging)


@inline
def _rub(
    first: Record, second: Record, arms: tuple[Vec3, Vec3], sliding: Vec3, give: float, pressed: float
) -> tuple[Vec3, float]:
    """The impulse of friction on the first, and the speed with which they still slide."""
    along, most = direction(sliding), friction_between(first.surface, second.surface) * pressed
    give += frame_give(first.frame, arms[0], along) + frame_give(second.frame, arms[1], along)
    return at_most(sliding * (-1 / give), most), max(length(sliding) - most * give, 0.0)


@lean_kernel
def press_partition(pair: Record, work: Record) -> None:
    """One substep. The normal points from the second to the first."""
    first, second, partition, h = balloon_at(pair.first), balloon_at(pair.second), pair.partition, work.h
    one, other, apart = first.frame, second.frame, read(work.apart)
    walled = first.sleep.asleep + second.sleep.asleep  # A sleeper holds the plane still.
    # Unless they are held in place, the plane also turns with the line between their centres.
    carried = not walled + first.pacing.wedged + second.pacing.wedged
    force, grain = read(partition.force), min(first.surface.grain, second.surface.grain)
    drift = _foreseen_velocity(pair, first, force, h) - _foreseen_velocity(pair, second, force * -1, h)
    squared = dot(apart, apart) + 1e-30
    before, swing = read(partition.normal), cross(apart, drift) * (carried * h / squared)
    normal = direction(before + read(partition.tilt) + cross(swing, before))
    write(partition.normal, normal)
    write(partition.tilt, vec3(0, 0, 0))
    write(partition.force, vec3(0, 0, 0))

    our_rows = array_at(pair.contacts, pair.first_blocks, np.int32)
    their_rows = array_at(pair.contacts + 4 * pair.first_blocks, pair.blocks - pair.first_blocks, np.int32)
    ours, theirs = work.rows, work.rows + _SCRATCH_BYTES * pair.first_blocks
    our_lowest, our_least = _measure(first, our_rows, ours, before, normal, h)
    their_lowest, their_least = _measure(second, their_rows, theirs, before * -1, normal * -1, h)
    depth = (CLEARANCE * grain - dot(apart, before) - our_lowest - their_lowest) / h
    usual = skins_parting(first, second, max(depth, 0.0) * h, CLEARANCE * grain)
    lack = _parting(partition, depth, usual, carried) - max(depth, 0.0)
    lack -= (dot(apart, normal) - CLEARANCE * grain) / h + our_least + their_least + dot(drift, normal)
    if not lack > 1e-12:  # m/s by which the foremost vertices would close too fast
        return
    counts = len(our_rows), len(their_rows)
    our_push, their_push = _share_out(first, second, (ours, theirs), counts, (our_least, their_least), lack)
    here, our_velocity, our_weight, our_share = _patch(first, our_rows, ours, our_least, our_push)
    there, their_velocity, their_weight, their_share = _patch(
        second, their_rows, theirs, their_least, their_push
    )
    give = our_weight / (our_share * one.skin_inertia) + their_weight / (their_share * other.skin_inertia)
    lack -= our_push * (1 - our_weight) + their_push * (1 - their_weight)
    if walled:
        here, there = (there - apart, there) if first.sleep.asleep else (here, here + apart)
    way = apart + here - there
    pressed = lack / (give + frame_give(one, here, normal) + frame_give(other, there, normal))
    if not pressed > 0:
        return

    sliding = drift + our_velocity - their_velocity
    rubbed, slip = _rub(first, second, (here, there), sliding - normal * dot(sliding, normal), give, pressed)
    impulse = normal * pressed + rubbed
    if not first.sleep.asleep:
        _push(first, our_rows, ours, here, impulse, our_share)
    if not second.sleep.asleep:
        _push(second, their_rows, theirs, there, impulse * -1, their_share)

    # Pushes that miss each other would turn the pair. The centres carry the plane, so they take that.
    couple = cross(apart, cross(way, impulse)) * (carried / squared)
    _settle(pair, first, impulse, couple, h)
    _settle(pair, second, impulse * -1, couple * -1, h)
    note_push(pair, pressed, normal * pressed, impulse + couple, here * pressed, slip * pressed)
    write(partition.force, impulse / h)
    if not walled:
        aside = way - normal * dot(way, normal)
        aside -= at_most(aside, 0.0 if carried else PLAY * grain)
        pushed = min((our_push + their_push) * h, grain)
        write(partition.tilt, aside * (TILTING * pushed / (one.radius * other.radius)))
    if work.time + 1.5 * h > TICK:
        _keep(pair)
        pair.area = (
            _area(first, our_rows, before, our_lowest) + _area(second, their_rows, before * -1, their_lowest)
        ) / 2
