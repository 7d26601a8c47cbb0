"""A rigid body's own part in a tick."""

import math

from balloon_app.base.jit import inline, lean_kernel
from balloon_app.base.records import Record, record_at
from balloon_app.base.simd.access import at_most, direction, length, read, write
from balloon_app.base.simd.vectors import Vec3, cross, dot, vec3, xyz
from balloon_app.physics.kernels.collision.records import SPHERE
from balloon_app.physics.kernels.collision.shapes import turn_axes
from balloon_app.physics.kernels.state import ENVIRONMENT

ROLLING_RESISTANCE = 0.02  # the lever arm of the force that supports a sphere, in radii
FASTEST = 1e5  # m/s, and rad/s


@inline
def _bounded(rate: Vec3) -> Vec3:
    """A body stops if a balloon's tick, too violent to follow, left it no finite motion."""
    return at_most(rate, FASTEST) if math.isfinite(length(rate)) else vec3(0, 0, 0)


@lean_kernel
def move_body(body: Record, work: Record, moving: float, falling: float) -> None:
    """Go on for `moving` seconds, then gain the speed of `falling` seconds."""
    frame, axes = body.frame, body.axes
    write(frame.velocity, _bounded(read(frame.velocity)))
    spin, (x, y, z) = _bounded(read(frame.twist)), xyz(read(body.size) * read(body.size))
    gyration = vec3(y + z, z + x, x + y) * (1 / 3)
    if moving > 0:
        if body.identity.kind == SPHERE:
            spin -= at_most(
                spin,
                ROLLING_RESISTANCE * length(read(body.new_ground)) * frame.rigid_give / (0.4 * frame.radius),
            )
        write(body.ground, read(body.new_ground))
        write(body.new_ground, vec3(0, 0, 0))
        write(frame.origin, read(frame.origin) + read(frame.velocity) * moving)
        write(frame.twist, spin)
        write(body.last_twist, spin)
        write(body.contact.heading, read(frame.velocity))
        turn_axes(axes, spin * moving, axes)
        first, second = direction(read(axes[0])), read(axes[1])
        second = direction(second - first * dot(first, second))
        third = cross(first, second)
        write(axes[0], first)
        write(axes[1], second)
        write(axes[2], third if dot(third, read(axes[2])) > 0 else third * -1)
    x, y, z = xyz(1 / (vec3(x, x, x) * 0.4 if body.identity.kind == SPHERE else gyration))
    for row in range(3):
        column = read(axes[0]) * (axes[0, row] * x) + read(axes[1]) * (axes[1, row] * y)
        write(frame.inverse_tensor[row], column + read(axes[2]) * (axes[2, row] * z))
    frame.speed = length(spin) * frame.radius
    write(
        frame.velocity,
        read(frame.velocity) + read(record_at(work.environment, ENVIRONMENT).gravity) * falling,
    )
