"""Forces that keep a form which edge springs and gas alone would lose."""

from balloon_app.base.jit import inline, lean_kernel
from balloon_app.base.records import Record
from balloon_app.base.simd.access import at_most, direction, length, load, load3, read, scatter, store3, write
from balloon_app.base.simd.vectors import LANES, Vec3, cross, dot, if_less, splat, total, vec3, xyz
from balloon_app.physics.kernels.impulses import add_velocity, inverse_mass
from balloon_app.physics.kernels.state import (
    FIELDS,
    GRADIENT,
    INVERSE_SHARE,
    MEMORY_PULL,
    POSITION,
    SHARE,
    SPIKES,
    STAYS_PER_SPIKE,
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
    mesh, membrane, stays = balloon.mesh, balloon.membrane, balloon.stays
    state = mesh.state
    stiffness = STAY_STIFFNESS * membrane.stiffness * membrane.firmness
    for spike in range(SPIKES):
        if stays.lengths[spike, 0] == 0:
            continue
        tip = stays.slots[spike, 0]
        rise, outward = get(state, tip, POSITION) * STAYS_PER_SPIKE, vec3(0, 0, 0)
        for stay in range(STAYS_PER_SPIKE):
            foot = stays.slots[spike, 1 + stay]
            rise -= get(state, foot, POSITION)
            outward += get(state, foot, GRADIENT)
        if dot(rise, outward) < 0:  # Pushed right in: stays would hold it there, and the gas can turn it out.
            continue
        for stay in range(STAYS_PER_SPIKE):
            foot = stays.slots[spike, 1 + stay]
            span = get(state, tip, POSITION) - get(state, foot, POSITION)
            crushed = stays.lengths[spike, stay] * membrane.scale - length(span)
            if crushed > 0:
                along = direction(span)
                opening = dot(get(state, tip, VELOCITY) - get(state, foot, VELOCITY), along)
                tip_give = inverse_mass(balloon.frame, mesh, tip)
                foot_give = inverse_mass(balloon.frame, mesh, foot)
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
def _fit_turn(memory: Record, along_x: Vec3, along_y: Vec3, along_z: Vec3) -> None:
    """Turn the axes towards the rotation that best matches these three vectors."""
    x, y, z = read(memory.turn[0]), read(memory.turn[1]), read(memory.turn[2])
    for _ in range(TURN_ITERATIONS):
        torque = cross(x, along_x) + cross(y, along_y) + cross(z, along_z)
        a, b, c = dot(x, along_x), dot(y, along_y), dot(z, along_z)
        step = _newton(x, torque, b + c) + _newton(y, torque, a + c) + _newton(z, torque, a + b)
        step = at_most(step, LARGEST_TURN)
        x = direction(x + cross(step, x))
        z = direction(cross(x, y + cross(step, y)))
        y = cross(z, x)
    write(memory.turn[0], x)
    write(memory.turn[1], y)
    write(memory.turn[2], z)


@lean_kernel
def pull_to_rest_shape(balloon: Record, ahead: int, h: float) -> None:
    """Draw each vertex to its place in the best-fitting copy of the rest shape.

    The fit minimises the same energy that the forces come from, so they add up to no force and no torque.
    """
    mesh, membrane, memory = balloon.mesh, balloon.membrane, balloon.memory
    state = mesh.state
    zero = splat(vec3(0, 0, 0))
    centers, along_x, along_y, along_z = zero, zero, zero, zero
    for block in range(mesh.block_count):
        row = block * FIELDS
        here = load3(state, row + POSITION) + load3(state, row + VELOCITY) * membrane.look_ahead
        x, y, z = xyz(load3(state, row + MEMORY_PULL))
        centers += here * load(state, row + SHARE)
        along_x, along_y, along_z = along_x + here * x, along_y + here * y, along_z + here * z
    _fit_turn(memory, total(along_x), total(along_y), total(along_z))

    kick = h * memory.strength * membrane.stiffness * membrane.firmness / balloon.frame.skin_inertia
    center = splat(total(centers))
    inward = splat(kick * memory.inward)
    look_ahead = splat(membrane.look_ahead)
    x_axis = splat(read(memory.turn[0]) * (kick * membrane.scale))
    y_axis = splat(read(memory.turn[1]) * (kick * membrane.scale))
    z_axis = splat(read(memory.turn[2]) * (kick * membrane.scale))
    for block in range(mesh.block_count):
        row = block * FIELDS
        position, velocity = load3(state, row + POSITION), load3(state, row + VELOCITY)
        offset, lightness = position + velocity * look_ahead - center, load(state, row + INVERSE_SHARE)
        x, y, z = xyz(load3(state, row + MEMORY_PULL) * lightness)
        # A spare slot that was drawn inward would pass for a fast vertex.
        velocity += x_axis * x + y_axis * y + z_axis * z - offset * if_less(0, lightness, inward, 0)
        store3(state, row + VELOCITY, velocity)
        scatter(ahead, block * LANES, position + velocity * look_ahead)
