"""Forces that keep a form which edge springs and gas alone would lose."""

from balloon_app.base.jit import inline, lean_kernel
from balloon_app.base.records import Record
from balloon_app.base.simd.access import at_most, direction, length, load, load3, read, scatter, store3, write
from balloon_app.base.simd.vectors import LANES, Vec3, cross, dot, if_less, splat, total, vec3, xyz
from balloon_app.physics.kernels.impulses import (
    add_velocity,
    inverse_mass,
)
from balloon_app.physics.kernels.state import (
    FIELDS,
    GRADIENT,
    INVERSE_SHARE,
    POSITION,
    RECALL,
    SHARE,
    SPIKES,
    STAYS,
    VELOCITY,
    get,
)

STAY_STIFFNESS = 1.0  # of an edge's
TURN_ITERATIONS = 2
LARGEST_TURN = 0.5  # rad per iteration


@lean_kernel
def brace_spikes(balloon: Record, h: float) -> None:
    """Springs from each tip to its spike's foot, which are slack unless the spike is crushed.

    A cone's tip has the same edge lengths when it is turned inside out, and is too small for the gas to push
    back.
    """
    state = balloon.mesh.state
    stiffness = STAY_STIFFNESS * balloon.film.stiffness * balloon.film.firmness
    for spike in range(SPIKES):
        if balloon.form.stay_lengths[spike, 0] == 0:
            continue
        tip = balloon.form.spike_slots[spike, 0]
        rise, outward = get(state, tip, POSITION) * STAYS, vec3(0, 0, 0)
        for stay in range(STAYS):
            foot = balloon.form.spike_slots[spike, 1 + stay]
            rise -= get(state, foot, POSITION)
            outward += get(state, foot, GRADIENT)
        if dot(rise, outward) < 0:  # Pushed right in: stays would hold it there, and the gas can turn it out.
            continue
        for stay in range(STAYS):
            foot = balloon.form.spike_slots[spike, 1 + stay]
            span = get(state, tip, POSITION) - get(state, foot, POSITION)
            crushed = balloon.form.stay_lengths[spike, stay] * balloon.film.scale - length(span)
            if crushed > 0:
                along = direction(span)
                opening = dot(get(state, tip, VELOCITY) - get(state, foot, VELOCITY), along)
                tip_give, foot_give = inverse_mass(balloon, tip), inverse_mass(balloon, foot)
                # Implicit, so that stays do not add to the number of substeps.
                impulse = max(crushed - h * opening, 0.0) / (1 / (h * stiffness) + h * (tip_give + foot_give))
                add_velocity(state, tip, along * (impulse * tip_give))
                add_velocity(state, foot, along * (-impulse * foot_give))


@inline
def _newton(axis: Vec3, torque: Vec3, curvature: float) -> Vec3:
    """The step about one axis. From a poor start the curvature can be anything, and it takes the largest."""
    slope = dot(torque, axis)
    return axis * (slope / max(curvature, abs(slope) / LARGEST_TURN, 1e-30))


@inline
def _fit_turn(balloon: Record, along_x: Vec3, along_y: Vec3, along_z: Vec3) -> None:
    """Turn the axes towards the rotation that best matches these three vectors."""
    x, y, z = read(balloon.form.turn[0]), read(balloon.form.turn[1]), read(balloon.form.turn[2])
    for _ in range(TURN_ITERATIONS):
        torque = cross(x, along_x) + cross(y, along_y) + cross(z, along_z)
        a, b, c = dot(x, along_x), dot(y, along_y), dot(z, along_z)
        step = _newton(x, torque, b + c) + _newton(y, torque, a + c) + _newton(z, torque, a + b)
        step = at_most(step, LARGEST_TURN)
        x = direction(x + cross(step, x))
        z = direction(cross(x, y + cross(step, y)))
        y = cross(z, x)
    write(balloon.form.turn[0], x)
    write(balloon.form.turn[1], y)
    write(balloon.form.turn[2], z)


@lean_kernel
def recall_shape(balloon: Record, ahead: int, h: float) -> None:
    """Draw each vertex to its place in the best-fitting copy of the rest shape.

    The fit minimises the same energy that the forces come from, so they add up to no force and no torque.
    """
    state = balloon.mesh.state
    zero = splat(vec3(0, 0, 0))
    centers, along_x, along_y, along_z = zero, zero, zero, zero
    for block in range(balloon.mesh.block_count):
        row = block * FIELDS
        here = load3(state, row + POSITION) + load3(state, row + VELOCITY) * balloon.film.look_ahead
        x, y, z = xyz(load3(state, row + RECALL))
        centers += here * load(state, row + SHARE)
        along_x, along_y, along_z = along_x + here * x, along_y + here * y, along_z + here * z
    _fit_turn(balloon, total(along_x), total(along_y), total(along_z))

    kick = (
        h * balloon.form.recall * balloon.film.stiffness * balloon.film.firmness / balloon.frame.skin_inertia
    )
    center, inward, look_ahead = (
        splat(total(centers)),
        splat(kick * balloon.form.memory),
        splat(balloon.film.look_ahead),
    )
    x_axis, y_axis, z_axis = (
        splat(read(balloon.form.turn[0]) * (kick * balloon.film.scale)),
        splat(read(balloon.form.turn[1]) * (kick * balloon.film.scale)),
        splat(read(balloon.form.turn[2]) * (kick * balloon.film.scale)),
    )
    for block in range(balloon.mesh.block_count):
        row = block * FIELDS
        position, velocity = load3(state, row + POSITION), load3(state, row + VELOCITY)
        offset, lightness = position + velocity * look_ahead - center, load(state, row + INVERSE_SHARE)
        x, y, z = xyz(load3(state, row + RECALL) * lightness)
        # A spare slot that was drawn inward would pass for a fast vertex.
        velocity += x_axis * x + y_axis * y + z_axis * z - offset * if_less(0, lightness, inward, 0)
        store3(state, row + VELOCITY, velocity)
        scatter(ahead, block * LANES, position + velocity * look_ahead)
