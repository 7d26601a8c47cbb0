"""What makes a bounce lose speed."""

import math

from balloon_app.base.jit import inline, stage
from balloon_app.base.records import Record
from balloon_app.base.simd.access import at_most, direction, length, read, write
from balloon_app.base.simd.vectors import Vec3, cross, dot, vec3
from balloon_app.base.tick import TICK
from balloon_app.physics.kernels.collision.records import SKIN, collider_at, solid_at
from balloon_app.physics.kernels.impulses import frame_give, frame_velocity, push_frame, spin_from

EASING_SPEED = 0.15  # radii/s: a slower parting is only damped, or a dull balloon would stay squashed
EASING_TIME = TICK / 2  # s, of that damping
CRUSHING = 5.0  # of heaviness: past this a skin is followed too roughly to be trusted with what it took in
LEAST_ARRIVAL = 0.2  # radii/s: a slower meeting is no bounce
CUSHIONING = 0.01  # the share of its load, and of that times its radius, with which a skin steadies a body
ALIGNED = 0.7  # the cosine within which a push belongs to the bounce that a skin is in


@inline
def plan_rebound(balloon: Record) -> None:
    """As a tick begins, forget a bounce that is over."""
    if not (balloon.contact.bouncing and balloon.stepping.ringing):
        write(balloon.contact.arrival, vec3(0, 0, 0))
    balloon.contact.bouncing = 0


@inline
def _arrival(contact: Record, normal: Vec3, parting: float, gained: float, least: float) -> float:
    """The speed with which this bounce began, or 0. The last push made `gained` of the speed of `parting`."""
    arrival, before = dot(read(contact.arrival), normal), gained - parting
    ours = arrival > ALIGNED * length(read(contact.arrival))
    if before > max(length(read(contact.arrival)), least) or (ours and contact.rebounding and parting < 0):
        arrival, ours, contact.rebounding = before * (before > least), True, 0
        write(contact.arrival, normal * arrival)
    if not ours:
        return 0.0
    contact.bouncing = 1
    contact.rebounding |= parting > gained
    return float(arrival)


@inline
def _cushion(balloon: Record, body: Record, normal: Vec3, load: float) -> None:
    """A real skin that lies between a body and an obstacle resists the body's rocking and bobbing.

    It stands for hysteresis in the film. The skin's own damping has only its slight inertia to work on.
    """
    frame, most = body.frame, CUSHIONING * load
    axis = direction(read(frame.twist))
    turn = spin_from(frame, axis) * frame.rigid_give
    resisted = min(length(read(frame.twist)) / dot(axis, turn), most * balloon.frame.radius)
    write(frame.twist, read(frame.twist) - turn * resisted)
    bobbing = normal * dot(read(body.contact.heading), normal)
    write(frame.velocity, read(frame.velocity) - at_most(bobbing * 0.5, most * frame.rigid_give))


@stage
def absorb_rebound(pair: Record, h: float) -> None:
    """Take back part of the push that a balloon received in the last substep, if it is already moving away.

    A bounce hardly stretches the skin, so its damping barely touches it. This stands for the losses in the
    rubber and the air, and makes the speed out about `bounce` times the speed in.
    A taut real skin remembers the speed in, and loses just what would take it past that.
    """
    balloon, other = collider_at(pair.first), solid_at(pair.second)
    contact = balloon.contact
    first, second, push = balloon.frame, other.frame, read(pair.owed)
    size = length(push)
    if not 0 < size < math.inf or balloon.identity.kind != SKIN:
        return
    write(pair.owed, push * 0)
    if balloon.pacing.wedged or other.pacing.wedged:  # It is in no bounce, and is damped as it is.
        return
    normal, arm = push / size, read(pair.place) / pair.weight - read(second.origin)
    first_give = 1 / first.skin_inertia + first.rigid_give
    second_give = 1 / second.skin_inertia + second.rigid_give
    give, bounce = first_give, balloon.surface.bounce
    parting = dot(read(contact.heading) - read(other.contact.heading), normal)
    if other.identity.kind == SKIN:
        give, bounce = give + second_give, (bounce + other.surface.bounce) / 2
        if balloon.identity.tie_count and other.identity.tie_count:
            # Ties may hold them together, and then a guess that they will part feeds on itself.
            drift = read(first.velocity) - read(second.velocity)
            drift += read(contact.lag) - read(other.contact.lag)
            parting = min(parting, dot(drift, normal))
    elif second.rigid_give > 0:
        parting -= dot(cross(read(other.last_twist), arm), normal)
        give += frame_give(second, arm, normal)
        if balloon.pacing.adapts and contact.braced > 0 and contact.pinch > 0:
            _cushion(balloon, other, normal, min(size, contact.pinch))
    else:
        parting = dot(read(contact.heading) - frame_velocity(second, arm), normal)
    arrival = speed = 0.0
    if balloon.pacing.adapts and (other.pacing.adapts or other.identity.kind != SKIN):
        drift = read(first.velocity) + read(contact.lag) - read(other.contact.lag)
        speed = dot(
            drift - frame_velocity(second, arm * (0.0 if other.identity.kind == SKIN else 1.0)), normal
        )
        arrival = _arrival(contact, normal, speed, size * give, LEAST_ARRIVAL * first.radius)
        parting = min(parting, speed)  # Its substeps are too short to need a guess, which could add energy.
    bounce *= min(CRUSHING / max(contact.heaviness, other.contact.heaviness, 1.0), 1.0)
    if arrival > 0:
        taken = min(size, (speed - max(bounce * arrival, EASING_SPEED * first.radius)) / give)
    else:
        parting -= min(parting, EASING_SPEED * first.radius) * max(1 - h / EASING_TIME, 0.0)
        taken = min((1 - bounce**2) * size, parting / give)
    if not (taken > 0 and math.isfinite(parting + speed)):  # They are NaN after a tick that was undone.
        return
    impulse = normal * taken
    write(pair.impulse, read(pair.impulse) - impulse)
    write(first.velocity, read(first.velocity) - impulse * first_give)
    write(contact.taken, read(contact.taken) + impulse)
    if other.identity.kind == SKIN:
        write(other.contact.taken, read(other.contact.taken) - impulse)
        write(second.velocity, read(second.velocity) + impulse * second_give)
    elif second.rigid_give > 0:
        push_frame(second, arm, impulse)
