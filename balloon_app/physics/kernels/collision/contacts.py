"""Making contacts, and the one law that they all obey."""

import math

from balloon_app.base.jit import inline, stage
from balloon_app.base.native import reallocate
from balloon_app.base.records import Record, record_at
from balloon_app.base.simd.access import at_most, direction, length, peek, peek_number, poke, read, write
from balloon_app.base.simd.vectors import LANES, Vec3, cross, dot, vec3
from balloon_app.physics.kernels.collision.records import CONTACT, SKIN, collider_at
from balloon_app.physics.kernels.impulses import feel_torque, frame_give, frame_velocity, push_frame
from balloon_app.physics.kernels.state import INVERSE_SHARE, POSITION, VELOCITY, flat_index

PARTING_SPEED = 0.6  # m/s: things that overlap part no faster, so that they do not explode
PARTING_SHARE = 0.3  # of the overlap, per substep
CLEARING_RATE = 10.0  # 1/s
PINCHED_SHARE = 0.6
MOST_SWEEPS = 8
_CONTACT_BYTES = CONTACT.itemsize
_VELOCITY = (VELOCITY - POSITION) * LANES
_INVERSE_SHARE = (INVERSE_SHARE - POSITION) * LANES


@inline
def contact_of(pair: Record, number: int) -> Record:
    return record_at(pair.contacts + number * _CONTACT_BYTES, CONTACT)


@inline
def reserve_contacts(pair: Record, count: int) -> None:
    if count > pair.capacity:
        pair.capacity = max(8, count, 2 * pair.capacity)
        pair.contacts = reallocate(pair.contacts, pair.capacity * _CONTACT_BYTES)


@stage
def add_contact(pair: Record, arm: Vec3, normal: Vec3, gap: float) -> Record:
    """A contact between two solids, until `add_vertex` says otherwise."""
    reserve_contacts(pair, pair.count + 1)
    contact = contact_of(pair, pair.count)
    pair.count += 1
    contact.count, contact.offset, contact.parting = 0, gap, PARTING_SPEED
    write(contact.normal, normal)
    write(contact.arm, arm)
    return contact


@stage
def add_vertex(contact: Record, state: int, slot: int, weight: float) -> None:
    if weight != 0:
        vertex, place = state + 4 * flat_index(slot, POSITION), contact.count
        contact.vertices[place], contact.weights[place] = vertex, weight
        contact.gives[place] = weight * peek_number(vertex, _INVERSE_SHARE)
        contact.offset -= dot(peek(vertex, 0), read(contact.normal)) * contact.weights[place]
        contact.count += 1


@inline
def friction_between(one: Record, other: Record) -> float:
    return math.sqrt(one.friction * other.friction) * (1 - max(one.slipping, other.slipping))


@inline
def parting_speed(depth: float, usual: float, pinch: float) -> float:
    """For an overlap of `depth` per substep. A pinched frame must be tossed back as fast as it comes."""
    return min(min(depth * PARTING_SHARE, usual) + pinch, depth * PINCHED_SHARE)


@inline
def skins_parting(one: Record, other: Record, depth: float, clearance: float) -> float:
    """m/s at most, for two skins that are `depth` within their clearance.

    A new contact may start within it. In a ringing skin's short substeps, the usual push would be a blow.
    """
    slight = depth < clearance and one.stepping.ringing + other.stepping.ringing > 0
    # Bands would draw them in until the overlap was no longer slight, and so keep them ringing.
    slight &= one.identity.banded + other.identity.banded == 0
    return max(depth, 0.1 * clearance) * CLEARING_RATE if slight else PARTING_SPEED


@stage
def feel_push(identity: Record, frame: Record, contact: Record, impulse: Vec3, support: float) -> None:
    frame.pushed = 1
    contact.support += support
    if identity.kind == SKIN:
        write(contact.lag, read(contact.lag) + impulse / frame.skin_inertia)
        write(contact.pushes, read(contact.pushes) + impulse)
        contact.pushing += length(impulse)


@stage
def note_push(pair: Record, weight: float, push: Vec3, impulse: Vec3, leverage: Vec3, slip: float) -> None:
    """Add a substep's sums to the tick's. `leverage` is the sum of arms, weighted like `slip`."""
    first, second = collider_at(pair.first), collider_at(pair.second)
    if not pair.pressing:  # Most pairs come to nothing, and never touch this memory.
        pair.pressing, pair.weight, pair.slip = 1, 0.0, 0.0
        for axis in range(3):
            pair.impulse[axis] = pair.push[axis] = pair.place[axis] = pair.owed[axis] = 0.0
    pair.weight += weight
    pair.slip += slip
    write(pair.owed, read(pair.owed) + push)
    write(pair.push, read(pair.push) + push)
    write(pair.impulse, read(pair.impulse) + impulse)
    write(pair.place, read(pair.place) + leverage + read(first.frame.origin) * weight)
    if second.identity.kind != SKIN and second.frame.rigid_give == 0:
        feel_push(first.identity, first.frame, first.contact, impulse, weight)
        first.contact.braced += weight
        write(first.contact.foreseen, read(first.contact.foreseen) + impulse)
    else:
        feel_push(first.identity, first.frame, first.contact, impulse, weight * second.contact.grounded)
        feel_push(
            second.identity, second.frame, second.contact, impulse * -1, weight * first.contact.grounded
        )


@stage
def solve_contacts(pair: Record, work: Record, tolerance: float) -> Vec3:
    """Let no gap close further than to nothing by the end of the substep, with Coulomb friction.

    Acting before a gap closes is what stops tunnelling at any speed. The contacts are swept again while
    any speed changes by more than `tolerance`. Returns the first's impulse along the normals.
    """
    one, other = collider_at(pair.first), collider_at(pair.second)
    first, second = one.frame, other.frame
    friction, rate = friction_between(one.surface, other.surface), 1 / work.h
    first_give, second_give = 1 / first.skin_inertia, 1 / second.skin_inertia
    apart = read(work.apart)
    moved, drift = apart - read(pair.listed_apart), read(first.velocity) - read(second.velocity)
    turning = dot(read(first.twist), read(first.twist)) + dot(read(second.twist), read(second.twist))
    rigid = first.rigid_give + second.rigid_give + turning > 0
    zero = vec3(0, 0, 0)
    pinch = (one.contact.pinch * first.rigid_give + other.contact.pinch * second.rigid_give) * rigid
    weight, slip, push, total, leverage = 0.0, 0.0, zero, zero, zero
    turn, gripped = zero, 0.0
    pinned = 0.0  # the share of a skin's vertices that a solid holds back
    for sweep in range(MOST_SWEEPS if work.parts == 1 else 2):
        greatest = 0.0
        for number in range(work.part, pair.count, work.parts):
            contact = contact_of(pair, number)
            if sweep == 0:
                contact.pressed = 0
                write(contact.rubbed, zero)
            normal, arm = read(contact.normal), read(contact.arm)
            position, velocity, give = moved, drift, 0.0
            if rigid:
                velocity = frame_velocity(first, arm) - frame_velocity(second, arm + apart)
            for place in range(contact.count):
                share = contact.weights[place]
                position += peek(contact.vertices[place], 0) * share
                velocity += peek(contact.vertices[place], _VELOCITY) * share
                give += contact.gives[place] * share * (first_give if share > 0 else second_give)
            gap, speed = dot(position, normal) + contact.offset, dot(velocity, normal)
            wanted = (-gap * rate if gap > 0 else parting_speed(-gap * rate, contact.parting, pinch)) - speed
            if wanted <= 0 and contact.pressed == 0:
                continue
            sliding, across = velocity - normal * speed, give
            if rigid:
                along = direction(sliding)
                across += frame_give(first, arm, along) + frame_give(second, arm + apart, along)
                give += frame_give(first, arm, normal) + frame_give(second, arm + apart, normal)
            pressed = max(wanted / give, -contact.pressed)
            contact.pressed += pressed
            if sweep == 0 and contact.count == 1:
                pinned += 1 / contact.gives[0]
            holding = read(contact.rubbed) - sliding * (1 / across)
            rubbed = at_most(holding, friction * contact.pressed)
            impulse = normal * pressed + rubbed - read(contact.rubbed)
            write(contact.rubbed, rubbed)
            for place in range(contact.count):
                vertex, share = contact.vertices[place], contact.gives[place]
                change = impulse * (share * (first_give if share > 0 else second_give))
                poke(vertex, _VELOCITY, peek(vertex, _VELOCITY) + change)
            if rigid:
                push_frame(first, arm, impulse)
                if second.rigid_give > 0:
                    push_frame(second, arm + apart, impulse * -1)
            greatest = max(greatest, dot(impulse, impulse) * give * give)
            weight, push, total = weight + pressed, push + normal * pressed, total + impulse
            leverage, turn = leverage + arm * pressed, turn + cross(arm, impulse)
            gripped += (sweep == 0 and abs(contact.weights[0]) == 1) / give
            slip += math.sqrt(dot(holding - rubbed, holding - rubbed)) * across * pressed
        if greatest <= tolerance * tolerance:
            break
    if weight > 0:
        note_push(pair, weight, push, total, leverage, slip)
        feel_torque(first, turn, gripped)
        feel_torque(second, cross(total, apart) - turn, gripped)
        one.contact.pinned += pinned / (1 + pinned * first.skin_inertia * second.rigid_give)
    return push
