"""The contact law, and the record of what each contact did."""

import math

from balloon_app.base.jit import inline, stage
from balloon_app.physics.kernels.collision.lists import (
    obstacle_at,
)
from balloon_app.physics.kernels.collision.records import (
    MAX_TOUCHES,
)
from balloon_app.physics.kernels.fields import Array, Record
from balloon_app.physics.kernels.simd.access import length, read, write
from balloon_app.physics.kernels.simd.vectors import Vec3, dot, vec3
from balloon_app.physics.kernels.state import (
    balloon_at,
)

PARTING_SPEED = 0.6  # m/s: things that overlap part no faster, so that they do not explode
PARTING_SHARE = 0.3  # of the overlap, per substep


@inline
def shortfall(gap: float, normal: Vec3, velocity: Vec3, rate: float) -> float:
    """The speed to add along the normal so that the substep ends with no overlap. `rate` is 1/h.

    Acting before the gap closes is what stops tunnelling at any speed.
    """
    least = -gap * rate if gap > 0 else min(-gap * rate * PARTING_SHARE, PARTING_SPEED)
    return least - dot(velocity, normal)


@inline
def with_friction(push: float, normal: Vec3, velocity: Vec3, friction: float) -> tuple[Vec3, float]:
    """The whole change of velocity under Coulomb's law, and the speed of the slip that remains."""
    sliding = velocity - normal * dot(velocity, normal)
    grip, squared = friction * push, dot(sliding, sliding)
    if squared <= grip * grip:
        return normal * push - sliding, 0.0
    speed = math.sqrt(squared)
    return normal * push - sliding * (grip / speed), speed - grip


@stage
def open_touch(balloon: Record, touches: Array, other: int) -> int:
    """The index of this tick's record for `other` in a balloon's row of touches."""
    for index in range(balloon.nearby.touch_count):
        if touches[index].other == other:
            return index
    if balloon.nearby.touch_count == MAX_TOUCHES:
        return MAX_TOUCHES
    touch = touches[balloon.nearby.touch_count]
    touch.other, touch.weight, touch.slip_sum = other, 0.0, 0.0
    write(touch.impulse, vec3(0, 0, 0))
    write(touch.push, vec3(0, 0, 0))
    write(touch.position_sum, vec3(0, 0, 0))
    balloon.nearby.touch_count += 1
    return balloon.nearby.touch_count - 1


@inline
def record_touch(
    touch: Record, position: Vec3, normal: Vec3, impulse: Vec3, weight: float, slip: float
) -> None:
    touch.weight += weight
    touch.slip_sum += slip * weight
    write(touch.push, read(touch.push) + normal * weight)
    write(touch.impulse, read(touch.impulse) + impulse)
    write(touch.position_sum, read(touch.position_sum) + position * weight)


@stage
def absorb_rebound(balloons: Array, index: int, touches: Array, obstacles: Array) -> None:
    """Take back part of each push that the balloon received while it was already moving away.

    A bounce hardly stretches the springs, so their damping barely touches it. This stands for the losses in
    the rubber and the air, and makes the speed out about `bounce` times the speed in.
    """
    balloon = balloon_at(balloons, index)
    for touch in touches[: balloon.nearby.touch_count]:
        push = length(read(touch.push))
        if push == 0:
            continue
        normal, give, bounce = read(touch.push) / push, 1 / balloon.frame.inertia, balloon.nearby.bounce
        if touch.other < 0:
            parting = dot(
                read(balloon.frame.velocity) - read(obstacle_at(obstacles, -1 - touch.other).velocity), normal
            )
        else:
            other = balloon_at(balloons, touch.other)
            parting = dot(read(balloon.frame.velocity) - read(other.frame.velocity), normal)
            give, bounce = give + 1 / other.frame.inertia, (bounce + other.nearby.bounce) / 2
        if parting > 0:
            impulse = normal * -min((1 - bounce**2) * push, parting / give)
            write(touch.impulse, read(touch.impulse) + impulse)
            write(balloon.frame.velocity, read(balloon.frame.velocity) + impulse / balloon.frame.inertia)
            if touch.other >= 0:
                other = balloon_at(balloons, touch.other)
                write(other.frame.velocity, read(other.frame.velocity) - impulse / other.frame.inertia)
