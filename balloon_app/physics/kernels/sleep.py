"""A thing sleeps once it and its neighbours have stayed in place for a while, for as long as nothing changes.

Nobody has to say that something changed. Every number that a tick would read goes into a hash, and a hash
that differs wakes the collider.
"""

from collections.abc import Iterator

import numpy as np

from balloon_app.base.jit import inline, lean_kernel, stage
from balloon_app.base.records import Array, Record, array_at
from balloon_app.base.simd.access import length, load, load3, maximum, read, store3, write
from balloon_app.base.simd.vectors import dot, if_less, largest, splat, vec3, xyz
from balloon_app.base.tick import TICK
from balloon_app.physics.kernels.collision.folds import is_limp
from balloon_app.physics.kernels.collision.records import SKIN, SOLID, collider_at, solid_at
from balloon_app.physics.kernels.collision.shapes import comes_within
from balloon_app.physics.kernels.state import (
    BALLOON,
    ENVIRONMENT,
    FIELDS,
    POSE,
    POSITION,
    PREVIOUS,
    SHARE,
    VELOCITY,
    balloon_at,
)

CALM_TICKS = 30  # for which a thing and its neighbours must be calm before it sleeps
WEDGED_CALM_TICKS = 15  # A wedged skin swings far faster than a loose one, so it shows sooner if it is still.
# To be calm, a thing moves no further during those ticks than the largest of these that applies to it.
CALM_DISTANCE = 0.002  # radii
PILED_DISTANCE = 0.01  # radii, among other balloons, since a pile creeps
LEAST_DISTANCE = 2e-4  # m
STIFF_DISTANCE = 4e-4  # m, for a skin with extra inertia, which creeps on a floor at up to 0.5 mm/s
CREASE_DISTANCE = 0.25  # grains, for a limp skin, whose creases never quite stop working
CALM_FLOW = 1e-6  # the share of its contents that a calm balloon may gain or lose
# A sleeper wakes if the push of its waking neighbours changes by more than the sum of these.
WAKING_ACCELERATION = 0.01  # m/s², times its inertia
WAKING_SHARE = 0.01  # of their pushes' sizes
WEDGED_WAKING_SHARE = 0.2  # It would have given by a fifth of its dents at most, which is about 2 mm.
_MIX = 0x2545F4914F6CDD1D


def _float_words(dtype: np.dtype[np.void], start: int = 0) -> Iterator[int]:
    """Only floats are hashed: addresses differ between a world and its copy. A pose is only a reading."""
    for kind, offset, *_ in (dtype.fields or {}).values():
        if kind == POSE:
            continue
        if kind.names:
            yield from _float_words(kind, start + offset)
        elif kind.base == np.float64:
            yield from range((start + offset) // 8, (start + offset + kind.itemsize) // 8)


def _masks(dtype: np.dtype[np.void]) -> Array:
    """All ones for each word that is hashed. With no gaps, the compiler can take several at once."""
    return -np.bincount(np.fromiter(_float_words(dtype), np.int64)).astype(np.int64)


_BALLOON_WORDS, _SOLID_WORDS, _ENVIRONMENT_WORDS = map(_masks, (BALLOON, SOLID, ENVIRONMENT))


@inline
def mix(number: int) -> int:
    number = (number ^ number >> 31) * _MIX
    return number ^ number >> 29


@inline
def calm_ticks(collider: Record) -> int:
    return WEDGED_CALM_TICKS if collider.pacing.wedged else CALM_TICKS


@stage
def _hash(address: int, masks: Array) -> int:
    memory, summed = array_at(address, len(masks), np.int64), 0
    for word in range(len(masks)):
        summed += mix((memory[word] & masks[word]) + word)
    return summed


@stage
def _own_hash(address: int, environment: int) -> int:
    words = _BALLOON_WORDS if collider_at(address).identity.kind == SKIN else _SOLID_WORDS
    return mix(_hash(address, words)) + _hash(environment, _ENVIRONMENT_WORDS)


@inline
def _strayed(frame: Record, sleep: Record, mesh: Record, start: bool) -> float:
    """How far any vertex is from where it was when this stretch of calm began, which is now if `start`."""
    state, points, furthest = mesh.state, sleep.points, splat(0)
    shift = read(frame.origin) - read(sleep.origin)
    for block in range(mesh.block_count):
        positions = load3(state, block * FIELDS + POSITION)
        if start:
            store3(points, 3 * block, positions)
        way = positions - load3(points, 3 * block) + shift
        furthest = maximum(furthest, if_less(0, load(state, block * FIELDS + SHARE), dot(way, way), 0))
    return largest(furthest) ** 0.5


@stage
def note_calm(address: int, work: Record) -> None:
    """At the end of a tick. Each stretch of calm is judged afresh, or a thousand would never all be calm."""
    collider = collider_at(address)
    identity, contact, sleep = collider.identity, collider.contact, collider.sleep
    frame, start = collider.frame, sleep.calm % calm_ticks(collider) == 0
    sleep.piled = identity.kind == SKIN and contact.grounded and contact.support > 1.01 * contact.braced
    crowded = identity.kind == SKIN and sleep.neighbour_hash != 0
    # On a string alone, it would stop in mid-swing.
    crowded &= identity.tie_count == 0 or identity.banded > 0 or contact.pinch + contact.wedging > 0
    limit = max((PILED_DISTANCE if crowded else CALM_DISTANCE) * frame.radius, LEAST_DISTANCE)
    speed = length(read(frame.velocity)) + length(read(frame.spin) + read(frame.twist)) * frame.radius
    if length(read(frame.velocity)) * TICK > limit and not collider.pacing.wedged:  # which may buzz in place
        sleep.calm = 0
        return
    if start:
        write(sleep.origin, read(frame.origin))
    if identity.kind == SKIN:
        balloon = balloon_at(address)
        sleep.moles = balloon.gas.moles if start else sleep.moles
        steady = abs(balloon.gas.moles - sleep.moles) <= CALM_FLOW * sleep.moles + 1e-15
        if frame.rigid_give > 0:
            limit = max(limit, STIFF_DISTANCE)
        if balloon.folds.folded and is_limp(balloon):
            limit = max(limit, CREASE_DISTANCE * collider.surface.grain)
        steady &= (
            _strayed(balloon.frame, balloon.sleep, balloon.mesh, start) < limit
            and balloon.settling.time_left + balloon.gas.pump == 0
            and not balloon.folds.tangled + balloon.folds.loosened
        )
    else:
        body, strayed = solid_at(address), length(read(frame.origin) - read(sleep.origin))
        for axis in range(3):
            if start:
                write(body.calm_axes[axis], read(body.axes[axis]))
            strayed += length(read(body.axes[axis]) - read(body.calm_axes[axis])) * frame.radius
        steady = strayed < limit
    sleep.gaining, sleep.speed = start or (sleep.gaining > 0 and speed > sleep.speed), speed
    steady &= not (sleep.gaining and (sleep.calm + 1) % calm_ticks(collider) == 0)  # A force is at work.
    sleep.calm = sleep.calm + 1 if steady else 0
    sleep.own_hash = _own_hash(address, work.environment)


@stage
def fall_asleep(address: int, environment: int) -> None:
    collider, zero = collider_at(address), vec3(0, 0, 0)
    frame = collider.frame
    for axis in range(3):
        frame.velocity[axis] = frame.twist[axis] = frame.spin[axis] = 0.0
        frame.momentum[axis] = frame.start_momentum[axis] = frame.turning[axis] = 0.0
    if collider.identity.kind == SKIN:
        balloon = balloon_at(address)
        state = balloon.mesh.state
        write(balloon.undo.origin, read(frame.origin))
        for row in range(0, balloon.mesh.block_count * FIELDS, FIELDS):
            store3(state, row + VELOCITY, splat(zero))
            store3(state, row + PREVIOUS, load3(state, row + POSITION))
    frame.speed, collider.sleep.asleep = 0.0, 1
    write(collider.sleep.imbalance, zero)
    collider.sleep.own_hash = _own_hash(address, environment)


@inline
def begin_standing(collider: Record) -> None:
    """For one tick, a sleeping skin is a wall to its neighbours that are awake."""
    frame, contact = collider.frame, collider.contact
    write(collider.sleep.kept, vec3(frame.skin_inertia, frame.rigid_give, contact.support))
    frame.skin_inertia, frame.rigid_give, frame.pace = np.inf, 0.0, 0.0
    contact.pushing, contact.pinch, contact.parts = 0.0, 0.0, 1
    write(contact.pushes, vec3(0, 0, 0))
    write(contact.heading, vec3(0, 0, 0))


@stage
def end_standing(address: int, environment: int) -> None:
    """Wake it if they have come to push it differently."""
    collider = collider_at(address)
    frame, contact, sleep = collider.frame, collider.contact, collider.sleep
    frame.skin_inertia, frame.rigid_give, contact.support = xyz(read(sleep.kept))
    if sleep.usual_hash != sleep.awake_hash:
        sleep.usual_hash = sleep.awake_hash
        write(sleep.usual_push, read(contact.pushes))
    share = WEDGED_WAKING_SHARE if collider.pacing.wedged else WAKING_SHARE
    slight = WAKING_ACCELERATION * frame.inertia * TICK + share * contact.pushing
    if collider.pacing.wedged:  # It may be the nearest to a disturbance, and have stood through its start.
        slight = max(slight, share * contact.last_wedging)
    change = length(read(contact.pushes) - read(sleep.usual_push))
    if not max(change, length(read(sleep.imbalance)) * TICK * collider.pacing.wedged) <= slight:
        sleep.nudged = calm_ticks(collider)
    if length(read(frame.velocity)):
        sleep.calm = 0
    contact.pushing = contact.pinned = 0.0
    write(contact.pushes, vec3(0, 0, 0))
    write(contact.lag, vec3(0, 0, 0))
    write(contact.taken, vec3(0, 0, 0))
    sleep.own_hash = _own_hash(address, environment)


@lean_kernel
def wake_changed(movers: Array, obstacles: Array, hashes: Array, environment: int) -> int:
    """End the calm of whatever was changed, or is near an obstacle that was. Returns how many are awake."""
    awake, hashed = 0, False
    for address in movers:
        collider = collider_at(address)
        sleep = collider.sleep
        if sleep.calm:
            summed, reach = 0, 1.1 * collider.frame.radius
            for number in range(len(obstacles)):
                obstacle = solid_at(obstacles[number])
                if not hashed:
                    hashes[number] = mix(_hash(obstacles[number], _SOLID_WORDS) + obstacle.identity.id)
                if comes_within(obstacle, read(sleep.origin), reach, TICK):
                    summed += hashes[number]
            if sleep.own_hash != _own_hash(address, environment) or (
                sleep.calm > 1 and sleep.obstacle_hash != summed
            ):
                sleep.calm = 0
            sleep.obstacle_hash, hashed = summed, True
        awake += not (sleep.asleep and sleep.calm)
    return awake
