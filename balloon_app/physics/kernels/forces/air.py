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
def _head(balloon: Record, weather: Record) -> Vec3:
    """Pa/m. A liquid presses on the skin only as far as something holds the balloon up."""
    gas, gravity = balloon.gas, read(weather.gravity)
    felt = read(balloon.load.felt_gravity) if gas.molar_volume > 0 else gravity
    return (felt * gas.density - gravity * weather.density) * balloon.load.hydrostatic


@stage
def feel_air(balloon: Record, weather: Record) -> tuple[Vec3, Vec3, Vec3]:
    """Work out this tick's drag on each vertex. Returns its sum, its torque, and the head's torque.

    Drag follows the rigid motion only, so a balloon cannot swim by changing shape.
    """
    state, frame, outer = balloon.mesh.state, balloon.frame, balloon.load
    breeze, spin = (
        at_most(read(weather.wind) + read(outer.wind) - read(frame.velocity), FASTEST_AIR),
        read(frame.spin),
    )
    head, zero = _head(balloon, weather), splat(vec3(0, 0, 0))
    drags, drag_torques, head_torques, grips = zero, zero, zero, splat(0)
    for block in range(balloon.mesh.block_count):
        row = block * FIELDS
        position, gradient = load3(state, row + POSITION), load3(state, row + GRADIENT)
        flow = breeze - cross(spin, position)
        flux = root(dot(flow, flow) + STILL_AIR_SPEED**2) * (0.5 * weather.density)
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
    outer.drag_scale = 1 / max(1 + rate * TICK, 3 * rate * TICK)
    write(outer.drag, total(drags) * outer.drag_scale)
    write(outer.head, head)
    # In a gale, a torque held for a whole tick would swing the balloon further each time, as a weathervane.
    swing = length(read(outer.drag)) * TICK**2 / (WEATHERVANE * frame.inertia * frame.radius + 1e-30)
    return read(outer.drag), total(drag_torques) * (outer.drag_scale / max(swing, 1.0)), total(head_torques)
