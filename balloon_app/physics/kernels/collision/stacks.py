"""The contacts of bodies with solids, all of an island's at once.

A stack stands only if each contact bears the whole load above it. So a substep starts from the last one's
impulses, and sweeps until they agree. Between sweeps it goes on in the way that they have been changing, as
conjugate gradients do, which a heavy body on a light one needs.
"""

import math

from balloon_app.base.jit import inline, lean_kernel, stage
from balloon_app.base.native import reallocate, release
from balloon_app.base.records import (
    ADDRESS,
    VECTOR,
    Array,
    Record,
    array_at,
    array_getter,
    record_at,
    record_type,
)
from balloon_app.base.simd.access import at_most, direction, length, read, write
from balloon_app.base.simd.vectors import Vec3, cross, dot, vec3, xyz
from balloon_app.physics.kernels.collision.contacts import PARTING_SPEED
from balloon_app.physics.kernels.collision.records import solid_at
from balloon_app.physics.kernels.impulses import frame_give, frame_velocity, push_frame

TOLERANCE = 2e-6  # m/s
MOST_SWEEPS, FEWEST_SWEEPS = 400, 20
SWEPT_CONTACTS = 20_000  # in a substep: among many bodies the sweeps are fewer, and later substeps finish
PARTING_SHARE = 0.1  # of an overlap, per substep
# A gap or an overlap less than both of these counts as none, so that all of a side's contacts can be met.
FLUSH, MOST_FLUSH = 1e-3, 5e-5  # grains, and m
LEAST_BOUNCE = 0.25  # m/s: a slower meeting ends in rest
SAME_PLACE = 0.05  # radii within which a contact is taken for one of the last substep's
KEPT_CONTACTS = 48

# A contact that bore load in the last substep. The smaller body keeps it.
KEPT = record_type(other=int, arm=VECTOR, force=VECTOR)  # an id; m from the keeper's centre; N on the keeper
ROW = record_type(
    first=ADDRESS,
    second=ADDRESS,
    arm=VECTOR,  # m, from the first's centre
    far_arm=VECTOR,  # m, from the second's
    normal=VECTOR,  # out of the second
    least=float,  # m/s at which the two must part
    friction=float,
    mass=float,  # kg, along the normal
    sliding_mass=float,  # kg, across it
    impulse=VECTOR,  # N·s on the first
    change=VECTOR,  # of `impulse`, in the last sweep
    trend=VECTOR,  # of `impulse`, over the last sweeps
)
_ROW_BYTES = ROW.itemsize


@inline
def _row(work: Record, number: int) -> Record:
    return record_at(work.body_rows + number * _ROW_BYTES, ROW)


@array_getter
def _kept_by(body: Record) -> Array:
    return array_at(body.kept, KEPT_CONTACTS, KEPT)


@inline
def _velocity(row: Record) -> Vec3:
    first, second = solid_at(row.first).frame, solid_at(row.second).frame
    return frame_velocity(first, read(row.arm)) - frame_velocity(second, read(row.far_arm))


@stage
def _give(row: Record, way: Vec3) -> float:
    first, second = solid_at(row.first).frame, solid_at(row.second).frame
    return frame_give(first, read(row.arm), way) + frame_give(second, read(row.far_arm), way)


@stage
def _push(row: Record, impulse: Vec3) -> None:
    write(row.impulse, read(row.impulse) + impulse)
    push_frame(solid_at(row.first).frame, read(row.arm), impulse)
    if solid_at(row.second).frame.rigid_give > 0:
        push_frame(solid_at(row.second).frame, read(row.far_arm), impulse * -1)


@stage
def add_row(pair: Record, work: Record, arm: Vec3, normal: Vec3, gap: float) -> None:
    if work.body_row_count == work.body_row_room:
        work.body_row_room = max(16, 2 * work.body_row_room)
        work.body_rows = reallocate(work.body_rows, work.body_row_room * _ROW_BYTES)
    row, first, second = _row(work, work.body_row_count), solid_at(pair.first), solid_at(pair.second)
    work.body_row_count += 1
    row.first, row.second = pair.first, pair.second
    write(row.arm, arm)
    write(row.far_arm, arm + read(work.apart))
    write(row.normal, normal)
    for vector in (row.impulse, row.trend):
        write(vector, vec3(0, 0, 0))
    row.friction = math.sqrt(first.surface.friction * second.surface.friction)
    across = direction(cross(normal, vec3(1, 0, 0) if abs(xyz(normal)[0]) < 0.6 else vec3(0, 1, 0)))
    row.mass = 1 / _give(row, normal)
    row.sliding_mass = 1 / (0.75 * (_give(row, across) + _give(row, cross(normal, across))))
    flush = min(FLUSH * first.surface.grain, MOST_FLUSH)
    row.least = -gap / work.h
    if gap < flush:
        row.least = min(-gap * PARTING_SHARE / work.h, PARTING_SPEED) if gap < -flush else 0.0
    bounce, closing = max(first.surface.bounce, second.surface.bounce), -dot(_velocity(row), normal)
    if bounce > 0 and closing > max(LEAST_BOUNCE, gap / work.h):
        row.least = max(row.least, bounce * closing)


@inline
def _keeper(row: Record) -> tuple[int, int, Vec3, float]:
    """Its address, the other's id, its arm, and the sign of its impulse."""
    first, second = solid_at(row.first), solid_at(row.second)
    if second.frame.rigid_give > 0 and second.frame.radius < first.frame.radius:
        return row.second, first.identity.id, read(row.far_arm), -1.0
    return row.first, second.identity.id, read(row.arm), 1.0


@inline
def _recall(row: Record, h: float) -> None:
    address, other, arm, sign = _keeper(row)
    body = solid_at(address)
    kept, best, nearest = _kept_by(body), -1, (SAME_PLACE * body.frame.radius) ** 2
    for number in range(body.kept_count):
        way = read(kept[number].arm) - arm
        if kept[number].other == other and dot(way, way) < nearest:
            best, nearest = number, dot(way, way)
    if best >= 0:
        kept[best].other = 0
        _push(row, read(kept[best].force) * (sign * h))


@inline
def _keep(row: Record, h: float) -> None:
    """Also tell each body what bears it."""
    first, second = solid_at(row.first), solid_at(row.second)
    pressed = dot(read(row.impulse), read(row.normal))
    if not 0 < pressed < math.inf:
        return
    first.borne += pressed
    if second.frame.rigid_give > 0:
        second.borne += pressed
        first.contact.support += pressed * second.contact.grounded
        second.contact.support += pressed * first.contact.grounded
    else:
        first.contact.support += pressed
    address, other, arm, sign = _keeper(row)
    body = solid_at(address)
    if body.kept_count < KEPT_CONTACTS:
        kept = _kept_by(body)[body.kept_count]
        kept.other = other
        body.kept_count += 1
        write(kept.arm, arm)
        write(kept.force, read(row.impulse) * (sign / h))


@stage
def _sweep(work: Record) -> tuple[float, float]:
    """Returns twice the energy of the changes, and the square of the greatest change of speed."""
    energy = greatest = 0.0
    for number in range(work.body_row_count):
        row = _row(work, number)
        normal, before = read(row.normal), read(row.impulse)
        was = dot(before, normal)
        pressed = max(was + (row.least - dot(_velocity(row), normal)) * row.mass, 0.0)
        if pressed > 0 or dot(before, before) > 0:
            _push(row, normal * (pressed - was))
            velocity, rubbed = _velocity(row), before - normal * was
            holding = rubbed - (velocity - normal * dot(velocity, normal)) * row.sliding_mass
            _push(row, at_most(holding, row.friction * pressed) - rubbed)
        change = read(row.impulse) - before
        write(row.change, change)
        energy += dot(change, change) / row.mass
        greatest = max(greatest, dot(change, change) / row.mass**2)
    return energy, greatest


@lean_kernel
def solve_bodies(work: Record) -> None:
    """Solve the rows that `collide_rigid` has listed in this substep, and forget them."""
    count, last = work.body_row_count, 0.0
    for number in range(count):
        _recall(_row(work, number), work.h)
    sweeps = min(max(SWEPT_CONTACTS // count, FEWEST_SWEEPS), MOST_SWEEPS)
    for sweep in range(sweeps):
        energy, greatest = _sweep(work)
        if not greatest > TOLERANCE**2 or sweep + 1 == sweeps:
            break
        share = energy / last if energy < last else 0.0
        for number in range(count):
            row = _row(work, number)
            step = read(row.trend) * (share if length(read(row.impulse)) > 0 else 0.0)
            write(row.trend, step + read(row.change))
            if share > 0:
                _push(row, step)
        last = energy
    for number in range(count):
        solid_at(_keeper(_row(work, number))[0]).kept_count = 0
    for number in range(count):
        _keep(_row(work, number), work.h)
    release(work.body_rows)
    work.body_rows = work.body_row_count = work.body_row_room = 0
