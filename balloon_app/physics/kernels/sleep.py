"""An island sleeps once all of it has stayed in place for a while, for as long as nothing changes.

Nobody has to say that something changed. Every number that a tick would read is summed into a stamp, and a
stamp that differs wakes the collider.
"""

from collections.abc import Iterator

import numpy as np

from balloon_app.base.jit import inline, lean_kernel, stage
from balloon_app.base.records import Array, Record, array_at
from balloon_app.base.simd.access import length, load, load3, maximum, read, store3, write
from balloon_app.base.simd.vectors import dot, if_less, largest, splat, vec3
from balloon_app.base.tick import TICK
from balloon_app.physics.kernels.collision.folds import is_limp
from balloon_app.physics.kernels.collision.records import SKIN, SOLID, collider_at, solid_at
from balloon_app.physics.kernels.collision.shapes import comes_within
from balloon_app.physics.kernels.state import (
    BALLOON,
    FIELDS,
    POSE,
    POSITION,
    PREVIOUS,
    SHARE,
    VELOCITY,
    WEATHER,
    balloon_at,
)

CALM_TICKS = 30  # for which nothing in an island...
CALM_DISTANCE = 0.002  # ...may move by this many of its radii...
PILED_DISTANCE = 0.01  # ...or this many, among others, since a pile creeps...
LEAST_DISTANCE = 2e-4  # ...or m, if that is more...
CREASE_DISTANCE = 0.25  # ...or grains, for a limp skin, whose creases never quite stop working...
CALM_FLOW = 1e-6  # ...or gain or lose this share of its contents
_MIX = 0x2545F4914F6CDD1D


def _float_words(dtype: np.dtype[np.void], start: int = 0) -> Iterator[int]:
    """Only these are stamped: addresses differ between a world and its copy."""
    for kind, offset, *_ in (dtype.fields or {}).values():
        if kind == POSE:
            continue
        if kind.names:
            yield from _float_words(kind, start + offset)
        elif kind.base == np.float64:
            yield from range((start + offset) // 8, (start + offset + kind.itemsize) // 8)


_BALLOON_WORDS, _SOLID_WORDS, _WEATHER_WORDS = (
    np.fromiter(_float_words(kind), np.int64) for kind in (BALLOON, SOLID, WEATHER)
)


@inline
def mix(number: int) -> int:
    number = (number ^ number >> 31) * _MIX
    return number ^ number >> 29


@stage
def _stamp(address: int, words: Array) -> int:
    memory, stamp = array_at(address, words[-1] + 1, np.int64), 0
    for word in words:
        stamp += mix(memory[word] + word)
    return stamp


@stage
def _own_stamp(address: int, weather: int) -> int:
    words = _BALLOON_WORDS if collider_at(address).nearby.kind == SKIN else _SOLID_WORDS
    return mix(_stamp(address, words)) + _stamp(weather, _WEATHER_WORDS)


@inline
def _strayed(balloon: Record, start: bool) -> float:
    """How far any vertex is from where it was when this stretch of calm began, which is now if `start`."""
    state, points, furthest = balloon.mesh.state, balloon.nearby.calm_points, splat(0)
    shift = read(balloon.frame.origin) - read(balloon.nearby.calm_origin)
    for block in range(balloon.mesh.block_count):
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
    frame, nearby, start = collider.frame, collider.nearby, collider.nearby.calm % CALM_TICKS == 0
    nearby.piled = nearby.kind == SKIN and nearby.grounded and nearby.support > 1.01 * nearby.braced
    crowded = nearby.kind == SKIN and nearby.neighbour_stamp != 0 and nearby.tie_count == 0
    limit = max((PILED_DISTANCE if crowded else CALM_DISTANCE) * frame.radius, LEAST_DISTANCE)
    speed = length(read(frame.velocity)) + length(read(frame.spin) + read(frame.twist)) * frame.radius
    if length(read(frame.velocity)) * TICK > limit:
        nearby.calm = 0
        return
    if start:
        write(nearby.calm_origin, read(frame.origin))
    if nearby.kind == SKIN:
        balloon = balloon_at(address)
        nearby.calm_moles = balloon.gas.moles if start else nearby.calm_moles
        steady = abs(balloon.gas.moles - nearby.calm_moles) <= CALM_FLOW * nearby.calm_moles + 1e-15
        if nearby.folded and is_limp(balloon):
            limit = max(limit, CREASE_DISTANCE * nearby.grain)
        steady &= (
            _strayed(balloon, start) < limit
            and balloon.gas.settling + balloon.gas.pump == 0
            and not nearby.tangled + nearby.loosened
        )
    else:
        body, strayed = solid_at(address), length(read(frame.origin) - read(nearby.calm_origin))
        for axis in range(3):
            if start:
                write(body.calm_axes[axis], read(body.axes[axis]))
            strayed += length(read(body.axes[axis]) - read(body.calm_axes[axis])) * frame.radius
        steady = strayed < limit
    nearby.gaining, nearby.calm_speed = start or (nearby.gaining > 0 and speed > nearby.calm_speed), speed
    steady &= not (nearby.gaining and (nearby.calm + 1) % CALM_TICKS == 0)  # A slight force is at work.
    nearby.calm = nearby.calm + 1 if steady else 0
    nearby.own_stamp = _own_stamp(address, work.weather)


@stage
def fall_asleep(address: int, weather: int) -> None:
    collider, zero = collider_at(address), vec3(0, 0, 0)
    frame = collider.frame
    for axis in range(3):
        frame.velocity[axis] = frame.twist[axis] = frame.spin[axis] = 0.0
        frame.momentum[axis] = frame.rolling[axis] = 0.0
    if collider.nearby.kind == SKIN:
        balloon = balloon_at(address)
        state = balloon.mesh.state
        write(balloon.load.start_origin, read(frame.origin))
        for row in range(0, balloon.mesh.block_count * FIELDS, FIELDS):
            store3(state, row + VELOCITY, splat(zero))
            store3(state, row + PREVIOUS, load3(state, row + POSITION))
    frame.speed, collider.nearby.asleep = 0.0, 1
    collider.nearby.own_stamp = _own_stamp(address, weather)


@lean_kernel
def rouse(movers: Array, obstacles: Array, stamps: Array, weather: int) -> int:
    """End the calm of whatever was changed, or is near an obstacle that was. Returns how many are awake."""
    awake, stamped = 0, False
    for address in movers:
        collider = collider_at(address)
        nearby = collider.nearby
        if nearby.calm:
            stamp, reach = 0, 1.1 * collider.frame.radius
            for number in range(len(obstacles)):
                obstacle = solid_at(obstacles[number])
                if not stamped:
                    stamps[number] = mix(_stamp(obstacles[number], _SOLID_WORDS) + obstacle.nearby.serial)
                if comes_within(obstacle, read(nearby.calm_origin), reach, TICK):
                    stamp += stamps[number]
            if nearby.own_stamp != _own_stamp(address, weather) or (
                nearby.calm > 1 and nearby.obstacle_stamp != stamp
            ):
                nearby.calm = 0
            nearby.obstacle_stamp, stamped = stamp, True
        awake += not (nearby.asleep and nearby.calm)
    return awake
