"""A rigid body's own part in a tick: its loads, the air, and its free motion."""

import math

from balloon_app.base.jit import inline, lean_kernel, stage
from balloon_app.base.records import Record, record_at
from balloon_app.base.simd.access import at_most, direction, length, read, write
from balloon_app.base.simd.vectors import Vec3, cross, dot, vec3, xyz
from balloon_app.physics.kernels.collision.records import BOX, CAPSULE
from balloon_app.physics.kernels.collision.shapes import to_local, to_world, turn_axes
from balloon_app.physics.kernels.forces.air import STILL_AIR_SPEED
from balloon_app.physics.kernels.state import ENVIRONMENT

ROLLING_RESISTANCE = 0.02  # the lever arm of the force that supports a sphere or a capsule, in radii
FASTEST = 1e5  # m/s, and rad/s


@inline
def _bounded(rate: Vec3) -> Vec3:
    """A body stops if a balloon's tick, too violent to follow, left it no finite motion."""
    return at_most(rate, FASTEST) if math.isfinite(length(rate)) else vec3(0, 0, 0)


@stage
def _tumble(body: Record, spin: Vec3, time: float) -> Vec3:
    """Turn freely, keeping the angular momentum. Returns the new spin.

    A body turns about its momentum as a ball would, and about its own axes by how far it is from a ball.
    """
    axes, (x, y, z) = body.axes, xyz(read(body.gyration))
    momentum = to_world(axes, to_local(axes, spin) * read(body.gyration))
    middle = x + y + z - min(x, y, z) - max(x, y, z)
    turn_axes(axes, momentum * (time / middle), axes)
    for number in (0, 1, 2, 1, 0):
        axis, excess = read(axes[number]), 1 / body.gyration[number] - 1 / middle
        if abs(excess) * middle > 1e-9:
            turn_axes(axes, axis * (dot(axis, momentum) * excess * (time if number == 2 else time / 2)), axes)
    first, second = direction(read(axes[0])), read(axes[1])
    second = direction(second - first * dot(first, second))
    third = cross(first, second)
    write(axes[0], first)
    write(axes[1], second)
    write(axes[2], third if dot(third, read(axes[2])) > 0 else third * -1)
    return to_world(axes, to_local(axes, momentum) / read(body.gyration))


@inline
def _roll(body: Record, spin: Vec3) -> Vec3:
    """The spin that is left after the resistance to rolling."""
    if body.identity.kind == BOX:
        return spin
    axis = read(body.axes[1])
    rolling = axis * dot(axis, spin) if body.identity.kind == CAPSULE else spin
    return spin - at_most(
        rolling, ROLLING_RESISTANCE * body.size[0] * body.borne * body.frame.rigid_give / body.gyration[1]
    )


@inline
def _accelerate(body: Record, environment: Record, h: float) -> None:
    """Drag is implicit along each of its own axes, so it never overshoots."""
    frame, axes, kick = body.frame, body.axes, h * body.frame.rigid_give
    drift = read(frame.velocity) - read(environment.wind)
    flux = 0.5 * environment.density * math.sqrt(dot(drift, drift) + STILL_AIR_SPEED**2) * kick
    drift += read(environment.gravity) * h + read(body.force) * kick
    if environment.density > 0:
        drift = to_world(axes, to_local(axes, drift) / (1 + read(body.drag_areas) * flux))
    write(frame.velocity, drift + read(environment.wind))
    flux += 0.25 * environment.density * frame.speed * kick
    spin = to_local(axes, read(frame.twist)) * read(body.gyration) + to_local(axes, read(body.torque)) * kick
    write(frame.twist, to_world(axes, spin / (read(body.gyration) + read(body.drag_moments) * flux)))


@lean_kernel
def move_body(body: Record, work: Record, moving: float, falling: float) -> None:
    """Go on for `moving` seconds, then gain the speed of `falling` seconds."""
    frame, axes = body.frame, body.axes
    write(frame.velocity, _bounded(read(frame.velocity)))
    spin = _bounded(read(frame.twist))
    if moving > 0:
        write(frame.origin, read(frame.origin) + read(frame.velocity) * moving)
        write(body.contact.heading, read(frame.velocity))
        write(body.last_twist, spin)
        spin, body.borne = _tumble(body, _roll(body, spin), moving), 0.0
    write(frame.twist, spin)
    x, y, z = xyz(1 / read(body.gyration))
    for row in range(3):
        column = read(axes[0]) * (axes[0, row] * x) + read(axes[1]) * (axes[1, row] * y)
        write(frame.inverse_tensor[row], column + read(axes[2]) * (axes[2, row] * z))
    frame.speed = length(spin) * frame.radius
    if falling > 0:
        _accelerate(body, record_at(work.environment, ENVIRONMENT), falling)
