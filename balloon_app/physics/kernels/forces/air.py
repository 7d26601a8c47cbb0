"""Drag, and the way that pressure grows with depth."""

from balloon_app.base.jit import inline, stage
from balloon_app.base.records import Record
from balloon_app.base.simd.access import at_most, length, load3, read, store3, write
from balloon_app.base.simd.vectors import Vec3, cross, dot, root, splat, total, vec3
from balloon_app.base.tick import TICK
from balloon_app.physics.kernels.state import DRAG, FIELDS, GRADIENT, POSITION

# On a sphere these add up to a drag coefficient of 4/3 · FORM_DRAG + 4 · SKIN_DRAG = 0.4.
FORM_DRAG = 0.21
SKIN_DRAG = 0.03
STILL_AIR_SPEED = 0.15  # m/s: below this, drag is linear, so that a drift comes to an end
FASTEST_AIR = 1e7  # m/s: keeps the drag within float32
WEATHERVANE = 0.1  # radii that drag may move the balloon in a tick before its torque is held back


@inline
def _head(gas: Record, air: Record, environment: Record) -> Vec3:
    """Pa/m. A liquid presses on the skin only as far as something holds the balloon up."""
    gravity = read(environment.gravity)
    felt = read(air.felt_gravity) if gas.molar_volume > 0 else gravity
    return (felt * gas.density - gravity * environment.density) * air.hydrostatic


@stage
def feel_air(balloon: Record, environment: Record) -> tuple[Vec3, Vec3, Vec3]:
    """Work out this tick's drag on each vertex. Returns its sum, its torque, and the head's torque.

    Drag follows the rigid motion only, so a balloon cannot swim by changing shape.
    """
    air = balloon.air
    state, frame = balloon.mesh.state, balloon.frame
    breeze = at_most(read(environment.wind) + read(balloon.loads.wind) - read(frame.velocity), FASTEST_AIR)
    spin = read(frame.spin)
    head, zero = _head(balloon.gas, air, environment), splat(vec3(0, 0, 0))
    drags, drag_torques, head_torques, grips = zero, zero, zero, splat(0)
    for block in range(balloon.mesh.block_count):
        row = block * FIELDS
        position, gradient = load3(state, row + POSITION), load3(state, row + GRADIENT)
        flow = breeze - cross(spin, position)
        flux = root(dot(flow, flow) + STILL_AIR_SPEED**2) * (0.5 * environment.density)
        area = root(dot(gradient, gradient))
        drag = (
            gradient * (FORM_DRAG * dot(flow, gradient) / (area + 1e-20)) + flow * (SKIN_DRAG * area)
        ) * flux
        store3(state, row + DRAG, drag)
        drags += drag
        drag_torques += cross(position, drag)
        head_torques += cross(position, gradient) * dot(head, position)
        grips += flux * area
    # Drag fades as it slows the balloon. This factor is exact for a sphere and never lets it overshoot.
    rate = total(grips) * (FORM_DRAG / 3 + SKIN_DRAG) / frame.inertia
    air.drag_scale = 1 / max(1 + rate * TICK, 3 * rate * TICK)
    write(air.drag, total(drags) * air.drag_scale)
    write(air.head, head)
    # In a gale, a torque held for a whole tick would swing the balloon further each time, as a weathervane.
    swing = length(read(air.drag)) * TICK**2 / (WEATHERVANE * frame.inertia * frame.radius + 1e-30)
    return read(air.drag), total(drag_torques) * (air.drag_scale / max(swing, 1.0)), total(head_torques)
