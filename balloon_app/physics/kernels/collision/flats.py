"""A skin against a plane, or a side of a box that is too wide for its edges to matter.

The law is that of `contacts`. Here every contact is one vertex and all share a normal, so eight are solved at
once and none need be listed.
"""

from balloon_app.base.jit import inline, stage
from balloon_app.base.records import Record
from balloon_app.base.simd.access import direction, load, load3, maximum, minimum, read, store3, write
from balloon_app.base.simd.vectors import (
    Lanes,
    Vec3,
    cross,
    dot,
    if_less,
    root,
    splat,
    total,
    vec3,
    where_less,
)
from balloon_app.physics.kernels.collision.contacts import (
    PARTING_SHARE,
    PARTING_SPEED,
    PINCHED_SHARE,
    friction_between,
    note_push,
)
from balloon_app.physics.kernels.collision.records import solid_at
from balloon_app.physics.kernels.impulses import feel_torque, frame_give, frame_velocity, spin_from, spin_give
from balloon_app.physics.kernels.state import FIELDS, POSITION, SHARE, VELOCITY, balloon_at

STIFF_SWEEPS = 2  # Where the frame takes part of each impulse, one block's push moves all the others.
OVERSHOOT = 1.5  # times the best impulse: under 2, it adds no energy
DEEPEST_DIP = 0.01  # grains


@inline
def _stop_dips(balloon: Record, normal: Vec3, height: float, drift: Vec3, twist: Vec3, rate: float) -> None:
    """Later pushes on the frame can carry a vertex down again. Let none go on through the side."""
    state, height = balloon.mesh.state, height + DEEPEST_DIP * balloon.surface.grain
    for row in range(0, balloon.mesh.block_count * FIELDS, FIELDS):
        position, own = load3(state, row + POSITION), load3(state, row + VELOCITY)
        least = minimum((dot(position, normal) + height) * -rate, splat(0))
        speed = dot(own, normal) + dot(position, cross(normal, twist)) + dot(drift, normal)
        if where_less(speed, least):
            store3(state, row + VELOCITY, own + normal * maximum(least - speed, splat(0)))
            balloon.frame.pushed = 1


@inline
def _safe_share(frame: Record, positions: Vec3, masses: Lanes, changes: Vec3, amiss: Vec3) -> float:
    """Of a block's changes of velocity, which are to make good `amiss`.

    They allow for the frame's answer at their mean place alone. Their couple turns it too, and a frame
    that is far lighter than they are would overshoot by more with each block.
    """
    impulses = changes * masses
    push, turn = total(impulses), total(cross(positions, impulses))
    answer = total(dot(impulses, changes)) + dot(push, push) * frame.rigid_give
    answer += dot(turn, spin_from(frame, turn)) * spin_give(frame)
    return min(max(OVERSHOOT * total(dot(impulses, amiss)) / (answer + 1e-300), 0.0), 1.0)


@stage
def collide_flat(pair: Record, work: Record, normal: Vec3, height: float) -> None:
    """`height` is that of the balloon's origin."""
    balloon, solid = balloon_at(pair.first), solid_at(pair.second)
    state, frame, rate = balloon.mesh.state, balloon.frame, 1 / work.h
    friction, stiff = friction_between(balloon.surface, solid.surface), frame.rigid_give > 0
    surface = frame_velocity(solid.frame, read(work.apart))
    drift, twist = read(frame.velocity) - surface, read(frame.twist) - read(solid.frame.twist)
    zero = splat(0)
    weights, slips, impulses, leverages = zero, zero, splat(vec3(0, 0, 0)), splat(vec3(0, 0, 0))
    pinned, turns = zero, splat(vec3(0, 0, 0))
    # A vertex can be stopped only if it would end below the side, which this tells from its place and speed.
    leading, below = splat(normal * rate + cross(normal, twist)), splat(-height * rate - dot(drift, normal))
    for sweep in range(STIFF_SWEEPS if stiff and work.parts == 1 else 1):
        for block in range(work.part, balloon.mesh.block_count, work.parts):
            row = block * FIELDS
            position, own = load3(state, row + POSITION), load3(state, row + VELOCITY)
            if not where_less(dot(position, leading) + dot(own, normal), below):
                continue
            closing = (dot(position, normal) + height) * -rate
            least = (
                minimum(closing * PARTING_SHARE, splat(PARTING_SPEED))
                + balloon.contact.pinch * frame.rigid_give
            )
            least = minimum(least, minimum(closing, closing * PINCHED_SHARE))
            speed = dot(own, normal) + dot(position, cross(normal, twist)) + dot(drift, normal)
            if not where_less(speed, least):
                continue
            wanted, velocity = least - speed, own + drift + cross(twist, position)
            sliding = velocity - normal * speed
            amiss = normal * wanted - sliding
            masses = if_less(0, wanted, load(state, row + SHARE) * frame.skin_inertia, 0)
            if stiff and total(masses) > 0:  # Leave to the frame what it will do for the whole block.
                arm = total(position * masses) / total(masses)
                give, lift = frame_give(frame, arm, normal), 0.0
                for _ in range(3):
                    lift = give * total(masses * wanted) / (1 + give * total(masses))
                    masses = if_less(lift, wanted, masses, 0)
                wanted -= lift
                mean = total(sliding * masses)
                give = frame_give(frame, arm, direction(mean))
                sliding -= mean * (give / (1 + give * total(masses)))
            wanted = if_less(0, masses, wanted, 0)
            slide = root(dot(sliding, sliding))
            held = minimum(slide, wanted * friction)
            change = normal * wanted - sliding * (held / maximum(slide, splat(1e-12)))
            if stiff:
                share = _safe_share(frame, position, masses, change, amiss)
                change, wanted, held = change * share, wanted * share, held * share
            store3(state, row + VELOCITY, own + change)
            pressed = wanted * masses
            if sweep == 0:
                pinned += masses
            weights, slips = weights + pressed, slips + (slide - held) * pressed
            impulses, leverages = impulses + change * masses, leverages + position * pressed
            turns += cross(position, change * masses)
            if stiff:
                drift += total(change * masses) * frame.rigid_give
                twist += spin_from(frame, total(cross(position, change * masses))) * spin_give(frame)
                leading = splat(normal * rate + cross(normal, twist))
                below = splat(-height * rate - dot(drift, normal))
    if stiff and work.part + 1 == work.parts and (work.parts > 1 or balloon.identity.tie_count):
        _stop_dips(balloon, normal, height, drift, twist, rate)
    weight = total(weights)
    if weight > 0:
        balloon.contact.pinned += total(pinned) / frame.skin_inertia
        note_push(pair, weight, normal * weight, total(impulses), total(leverages), total(slips))
        feel_torque(frame, total(turns), total(pinned))
        if stiff:
            write(frame.velocity, drift + surface)
            write(frame.twist, twist + read(solid.frame.twist))
