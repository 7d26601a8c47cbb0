"""Drag, the air that a balloon carries along, and the way that pressure grows with depth."""

import math

from balloon_app.base.jit import inline, stage
from balloon_app.base.records import Record
from balloon_app.base.simd.access import at_most, length, load3, read, store3, write
from balloon_app.base.simd.vectors import Vec3, cross, dot, root, splat, total, vec3, xyz
from balloon_app.base.tick import TICK
from balloon_app.physics.kernels.fetching import fetch_block
from balloon_app.physics.kernels.forces.gas import ADDED_MASS
from balloon_app.physics.kernels.frame import is_mangled
from balloon_app.physics.kernels.impulses import spin_inertia
from balloon_app.physics.kernels.state import DRAG, FIELDS, GRADIENT, POSITION

# On a sphere these add up to a drag coefficient of 4/3 · FORM_DRAG + 4 · SKIN_DRAG = 0.4.
FORM_DRAG = 0.21
SKIN_DRAG = 0.03
# A sheet's add up to 1.17 face on. A ball's skin drag stands for its wake too, and a sleeker shape has less.
SHEET_FORM_DRAG = 0.579
SLEEK_SKIN_DRAG = 0.006
SLEEK = 0.4  # the flatness from which that holds
STILL_AIR_SPEED = 0.15  # m/s: below this, drag is linear, so that a drift comes to an end
FASTEST_AIR = 1e7  # m/s: keeps the drag within float32
WEATHERVANE = 0.1  # radii that drag may move the balloon in a tick before its torque is held back
# The mean of n·nᵀ over a skin is a third of the identity for a ball. How far it is from that, by Frobenius:
ROUND, NOT_ROUND, FLAT = 0.05, 0.12, 0.75  # A sheet's is 0.82, but for its rim.
# Added mass is ρ·area·N·(a + b·N) / √trace(gyration⁻¹), for that N. It is exact for a ball and a disc.
ADDED_BY_AREA, ADDED_BY_FACING = 0.92, 0.422
WIDEST_RIM = 0.4  # of the area that is left
LIGHTEST = 0.6  # of the inertia that a ball of its volume would have
CIRCULATION = 1.2  # of the added mass: the lift of a turning sheet, which makes it flutter


@inline
def times(matrix: Record, vector: Vec3) -> Vec3:
    return vec3(dot(read(matrix[0]), vector), dot(read(matrix[1]), vector), dot(read(matrix[2]), vector))


@inline
def _unit(axis: int) -> Vec3:
    return vec3(axis == 0, axis == 1, axis == 2)


@inline
def _eigenvalue_range(matrix: Record) -> tuple[float, float]:
    """The least and the greatest of a symmetric matrix, by the roots of its cubic."""
    mean = (matrix[0, 0] + matrix[1, 1] + matrix[2, 2]) / 3
    a, b, c = (
        read(matrix[0]) - _unit(0) * mean,
        read(matrix[1]) - _unit(1) * mean,
        read(matrix[2]) - _unit(2) * mean,
    )
    spread = math.sqrt((dot(a, a) + dot(b, b) + dot(c, c)) / 6) + 1e-60
    angle = math.acos(min(max(dot(a, cross(b, c)) / (2 * spread**3), -1.0), 1.0)) / 3
    return mean + 2 * spread * math.cos(angle + 2 * math.pi / 3), mean + 2 * spread * math.cos(angle)


@stage
def _follow_shape(balloon: Record, density: float, squares: Vec3, products: Vec3) -> float:
    """Set the flatness and the added mass, from the sums of area × n·nᵀ.

    Returns what multiplies the vertices' areas: at a sheet's rim, those of its two sides cancel.
    """
    air, frame, (xx, yy, zz) = balloon.air, balloon.frame, xyz(squares)
    area = xx + yy + zz + 1e-30
    (xx, yy, zz), (xy, yz, zx) = xyz(squares / area), xyz(products / area)
    facing = vec3(xx, xy, zx), vec3(xy, yy, yz), vec3(zx, yz, zz)
    uneven = math.sqrt(max(xx**2 + yy**2 + zz**2 + 2 * (xy**2 + yz**2 + zx**2) - 1 / 3, 0.0))
    air.flatness = air.broadside = 0.0
    if is_mangled(frame) or not (air.shaped and uneven > ROUND and density > 0 and area > 1e-20):
        return 1.0
    air.flatness, share = (
        min((uneven - ROUND) / (FLAT - ROUND), 1.0),
        min((uneven - ROUND) / (NOT_ROUND - ROUND), 1.0),
    )
    tensor, extra = frame.inverse_tensor, air.extra_mass
    cover = 1 + air.flatness * min(max(balloon.mesh.rest_size**2 / area - 1, 0.0), WIDEST_RIM)
    scale = share * density * cover * area / math.sqrt(tensor[0, 0] + tensor[1, 1] + tensor[2, 2])
    ball = share * min(ADDED_MASS * density * max(balloon.gas.volume, 0.0), frame.inertia)
    for axis in range(3):
        row = facing[axis]
        squared = vec3(dot(row, facing[0]), dot(row, facing[1]), dot(row, facing[2]))
        write(extra[axis], (row * ADDED_BY_AREA + squared * ADDED_BY_FACING) * scale - _unit(axis) * ball)
    least, most = _eigenvalue_range(extra)
    lacking = max((LIGHTEST - 1) * frame.inertia - least, 0.0)
    for axis in range(3):
        extra[axis, axis] += lacking
    air.broadside = most + lacking
    a, b, c = (
        read(extra[0]) + _unit(0) * frame.inertia,
        read(extra[1]) + _unit(1) * frame.inertia,
        read(extra[2]) + _unit(2) * frame.inertia,
    )
    inverse, determinant = (cross(b, c), cross(c, a), cross(a, b)), dot(a, cross(b, c))
    for axis in range(3):
        write(air.extra_give[axis], inverse[axis] / determinant - _unit(axis) / frame.inertia)
    return float(cover)


@stage
def carry_air(frame: Record, air: Record, wind: Vec3) -> Vec3:
    """A tick of Kirchhoff's equations, for a skin that is not round. Returns the torque in N·m.

    The added mass turns with the skin, which bends its path, and the air tries to turn it broadside.
    Together those do no work, nor does the lift of its circulation.
    """
    drift, spin, tensor = read(frame.velocity) - wind, read(frame.spin), frame.inverse_tensor
    carried, lightness = times(air.extra_mass, drift), tensor[0, 0] + tensor[1, 1] + tensor[2, 2]
    # Where it would swing or turn too fast for a tick to follow, all of this is held back alike.
    swing = length(carried) * length(drift) * lightness * TICK**2 / spin_inertia(frame)
    swing *= max(air.broadside / frame.inertia, 1.0)
    held = 1 / (1 + swing + (length(spin) * TICK) ** 2 * (1 + air.broadside / frame.inertia))
    torque = cross(carried, drift) * held
    swirl = spin * air.broadside - times(air.extra_mass, spin)
    force = (
        times(air.extra_mass, cross(spin, drift))
        - cross(spin, carried)
        + cross(swirl, drift) * (CIRCULATION * air.flatness)
    )
    turned = drift + (force / frame.inertia + times(air.extra_give, force)) * (held * TICK)
    energy = max(dot(drift, drift * frame.inertia + carried) - 4 * dot(torque, spin) * TICK, 0.0)
    reached = dot(turned, turned * frame.inertia + times(air.extra_mass, turned))
    write(frame.velocity, wind + turned * math.sqrt(min(energy / (reached + 1e-60), 1.0)))
    return torque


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
    squares, products, leverages = zero, zero, splat(0)
    form = FORM_DRAG + (SHEET_FORM_DRAG - FORM_DRAG) * air.flatness
    friction = SKIN_DRAG + (SLEEK_SKIN_DRAG - SKIN_DRAG) * min(air.flatness / SLEEK, 1.0)
    for block in range(balloon.mesh.block_count):
        row = block * FIELDS
        fetch_block(balloon.mesh, block, True)
        position, gradient = load3(state, row + POSITION), load3(state, row + GRADIENT)
        flow = breeze - cross(spin, position)
        flux = root(dot(flow, flow) + STILL_AIR_SPEED**2) * (0.5 * environment.density)
        area = root(dot(gradient, gradient))
        normal = gradient / (area + 1e-20)
        drag = (gradient * (form * dot(flow, normal)) + flow * (friction * area)) * flux
        store3(state, row + DRAG, drag)
        drags += drag
        drag_torques += cross(position, drag)
        lever, (x, y, z) = cross(position, gradient), xyz(normal)
        head_torques += lever * dot(head, position)
        grips += flux * area
        leverages += flux * (
            form * dot(lever, cross(position, normal)) + friction * area * dot(position, position)
        )
        squares, products = squares + gradient * normal, products + gradient * vec3(y, z, x)
    cover = _follow_shape(balloon, environment.density, total(squares), total(products))
    # Drag fades as it slows the balloon. This factor is exact for a ball or a sheet, and never overshoots.
    facing = form * (1 + 2 * air.flatness) / 3
    rate = total(grips) * max((facing + friction) / (frame.inertia + air.broadside), friction / frame.inertia)
    air.drag_scale = cover / max(1 + cover * rate * TICK, 3 * cover * rate * TICK)
    write(air.drag, total(drags) * air.drag_scale)
    write(air.head, head)
    # In a gale, a torque held for a whole tick would swing the balloon further each time, as a weathervane.
    turning, tensor = spin_inertia(frame), frame.inverse_tensor
    swing = length(read(air.drag)) * TICK**2 / (WEATHERVANE * turning * frame.radius + 1e-30)
    braking = total(leverages) * (tensor[0, 0] + tensor[1, 1] + tensor[2, 2]) * TICK / (4 * turning)
    held = max(swing, braking * air.drag_scale, 1.0)
    return read(air.drag), total(drag_torques) * (air.drag_scale / held), total(head_torques)
