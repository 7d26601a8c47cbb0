"""What makes a bounce lose speed."""

from balloon_app.base.jit import inline, stage
from balloon_app.base.tick import TICK
from balloon_app.physics.kernels.collision.records import SKIN, collider_at
from balloon_app.physics.kernels.fields import Record
from balloon_app.physics.kernels.impulses import frame_give, push_frame
from balloon_app.physics.kernels.simd.access import length, read, write
from balloon_app.physics.kernels.simd.vectors import Vec3, cross, dot

EASING_SPEED = (
    0.15  # radii per second: a slower parting is only damped, or a dull balloon would stay squashed
)
EASING_TIME = TICK / 2  # s, of that damping


@inline
def mean_velocity(meeting: Record) -> Vec3:
    """Of the first's centre of mass past the second's."""
    first, second = collider_at(meeting.first), collider_at(meeting.second)
    return (
        read(first.frame.velocity)
        + read(first.nearby.lag)
        - read(second.frame.velocity)
        - read(second.nearby.lag)
    )


@stage
def absorb_rebound(meeting: Record, work: Record, push: Vec3, before: Vec3) -> float:
    """Take back part of the push that a balloon received in this substep, if it is already moving away.

    A bounce hardly stretches the skin, so its damping barely touches it. This stands for the losses in the
    rubber and the air, and makes the speed out about `bounce` times the speed in.

    `before` is the `mean_velocity` before the push. Returns the speed that was taken.
    """
    balloon, other = collider_at(meeting.first), collider_at(meeting.second)
    first, second, size = balloon.frame, other.frame, length(push)
    normal, arm = push / size, read(meeting.place) / meeting.weight - read(first.origin) + read(work.apart)
    give, bounce = 1 / first.inertia, balloon.nearby.bounce
    parting = min(dot(before, normal), dot(mean_velocity(meeting), normal))
    if other.nearby.kind == SKIN:
        give, bounce = give + 1 / second.inertia, (bounce + other.nearby.bounce) / 2
    else:
        parting -= dot(cross(read(second.twist), arm), normal)
        give += frame_give(second, arm, normal)
    if parting <= 0:
        return 0.0
    parting -= min(parting, EASING_SPEED * first.radius) * max(1 - work.h / EASING_TIME, 0.0)
    impulse = normal * min((1 - bounce**2) * size, parting / give)
    write(meeting.impulse, read(meeting.impulse) - impulse)
    write(first.velocity, read(first.velocity) - impulse / first.inertia)
    if other.nearby.kind == SKIN:
        write(second.velocity, read(second.velocity) + impulse / second.inertia)
    elif second.rigid_give > 0:
        push_frame(second, arm, impulse)
    return length(impulse) * give
