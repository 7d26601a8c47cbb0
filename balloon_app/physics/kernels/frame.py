"""The rigid part of a balloon's motion."""

import math

from balloon_app.base.jit import inline, stage
from balloon_app.base.records import Record
from balloon_app.base.simd.access import at_most, direction, length, load, load3, maximum, read, store3, write
from balloon_app.base.simd.vectors import LANES, Vec3, cross, dot, largest, root, splat, total, vec3, xyz
from balloon_app.base.tick import TICK
from balloon_app.physics.kernels.fetching import fetch_block
from balloon_app.physics.kernels.impulses import spin_from, spin_inertia
from balloon_app.physics.kernels.state import FIELDS, POSITION, PREVIOUS, SHARE, VELOCITY, get, put

FASTEST_TURN = 0.25  # rad a substep
TOP_SPEED = 1e4  # m/s, of the frame and within it. The greatest load would near the speed of light in a tick.
ROLLING_RESISTANCE = 0.04  # the lever arm of the supporting force, in radii
CLINGING_SPEED = 0.3  # radii/s: a piled balloon that is slower clings to its place
CLINGING = 0.03  # the share of its support with which it clings
CLINGING_RESISTANCE = 0.12  # radii: its lever arm against rolling, while it clings
WEDGED_RESISTANCE = 0.08  # radii: the same for a wedged skin, which has wide flats to roll over
RETURN_RATE = 10.0  # 1/s, at which it goes back to where it came to rest
CLAMPING = 20.0  # m/s², times its inertia, of opposite pushes
MANGLING = 0.25  # radii a tick, of its wobble
GRIPPED = 0.25  # of a skin, times its nimbleness: held by more, its late turn would overshoot
SETTLING = 0.1  # the share of its vertical speed that it loses each tick


@stage
def park_spare_slots(mesh: Record) -> None:
    """Put the spare slots on the last vertex, where they widen no bound."""
    state = mesh.state
    last = mesh.vertex_count - 1
    for slot in range(last + 1, mesh.block_count * LANES):
        put(state, slot, POSITION, get(state, last, POSITION))
        put(state, slot, VELOCITY, get(state, last, VELOCITY))


@stage
def _invert_tensor(frame: Record, squares: Vec3, products: Vec3) -> None:
    xx, yy, zz = xyz(squares)
    xy, yz, zx = xyz(products)
    trace = (xx + yy + zz) * (1 + 1e-5) + 1e-18  # Still invertible with every vertex on one line.
    a, b, c = vec3(trace - xx, -xy, -zx), vec3(-xy, trace - yy, -yz), vec3(-zx, -yz, trace - zz)
    determinant = dot(a, cross(b, c))
    write(frame.inverse_tensor[0], cross(b, c) / determinant)
    write(frame.inverse_tensor[1], cross(c, a) / determinant)
    write(frame.inverse_tensor[2], cross(a, b) / determinant)


@stage
def recenter(frame: Record, mesh: Record, pose: Record) -> None:
    """Put the frame back on the centre of mass and measure the rigid motion.

    If nothing pushed the skin, any change of momentum within the frame is round-off, and is taken out.
    """
    state = mesh.state
    pose.revision += 1
    park_spare_slots(mesh)
    zero = splat(vec3(0, 0, 0))
    centers, drifts, turns, squares, products = zero, zero, zero, zero, zero
    for block in range(mesh.block_count):
        row = block * FIELDS
        fetch_block(mesh, block, False)
        position, velocity = load3(state, row + POSITION), load3(state, row + VELOCITY)
        share = load(state, row + SHARE)
        weighted = position * share
        x, y, z = xyz(position)
        centers += weighted
        drifts += velocity * share
        turns += cross(weighted, velocity)
        squares += weighted * position
        products += weighted * vec3(y, z, x)
    center, drift = total(centers), total(drifts)
    cx, cy, cz = xyz(center)
    _invert_tensor(frame, total(squares) - center * center, total(products) - center * vec3(cy, cz, cx))
    momentum = total(turns) - cross(center, drift)
    if frame.on_centroid:
        center = drift = vec3(0, 0, 0)
    if frame.pushed:
        write(frame.origin, read(frame.origin) + center)
        write(frame.velocity, read(frame.velocity) + drift)
        write(frame.momentum, momentum)
    write(frame.spin, spin_from(frame, read(frame.momentum)))
    correction = spin_from(frame, read(frame.momentum) - momentum)

    furthest, fastest, wobbles, spin = splat(0), splat(0), splat(0), splat(read(frame.spin))
    for block in range(mesh.block_count):
        row = block * FIELDS
        position = load3(state, row + POSITION) - center
        velocity = load3(state, row + VELOCITY) - drift + cross(correction, position)
        store3(state, row + POSITION, position)
        store3(state, row + VELOCITY, velocity)
        furthest = maximum(furthest, dot(position, position))
        fastest = maximum(fastest, dot(velocity, velocity))
        wobble = velocity - cross(spin, position)
        wobbles += dot(wobble, wobble) * load(state, row + SHARE)
    frame.wobble, mesh.next_balloon = math.sqrt(total(wobbles)), 0
    frame.radius, frame.speed = math.sqrt(largest(furthest)), math.sqrt(largest(fastest))


@inline
def is_steadied(identity: Record, frame: Record, contact: Record) -> bool:
    """Whether it is clamped, or all but still against something. It is steadier if all its inertia turns."""
    speed = length(read(frame.velocity)) + length(read(frame.spin)) * frame.radius
    held = identity.banded or contact.support + contact.pinch + contact.wedging > 1e-20
    clamped = contact.pinched + contact.wedging > CLAMPING * frame.inertia * TICK
    return bool(clamped or (held and speed < CLINGING_SPEED * frame.radius))


@inline
def is_mangled(frame: Record) -> bool:
    """Whether it changes shape too fast for a tick's measure of that shape to hold."""
    return bool(frame.wobble * TICK > MANGLING * frame.radius)


@inline
def take_torsion(frame: Record) -> None:
    """Turn a soft skin by what its pushes have left for the frame."""
    if dot(read(frame.torsion), read(frame.torsion)) > 0:
        share = GRIPPED / max(frame.gripped * frame.nimbleness, GRIPPED)
        write(frame.twist, read(frame.twist) + spin_from(frame, read(frame.torsion)) * share)
        write(frame.torsion, vec3(0, 0, 0))
    frame.gripped = 0.0


@stage
def fold_twist(frame: Record, mesh: Record) -> None:
    """Pass the frame's twist on to the vertices, and measure the tensor again for the next twist."""
    state, twist = mesh.state, splat(read(frame.twist))
    squares, products = splat(vec3(0, 0, 0)), splat(vec3(0, 0, 0))
    for block in range(mesh.block_count):
        row = block * FIELDS
        position = load3(state, row + POSITION)
        store3(state, row + VELOCITY, load3(state, row + VELOCITY) + cross(twist, position))
        weighted = position * load(state, row + SHARE)
        x, y, z = xyz(position)
        squares += weighted * position
        products += weighted * vec3(y, z, x)
    _invert_tensor(frame, total(squares), total(products))
    write(frame.turning, read(frame.turning) + read(frame.twist))
    write(frame.twist, vec3(0, 0, 0))


@stage
def carry_round(frame: Record, mesh: Record, h: float) -> None:
    """Swing the skin's extra inertia round with the spin, so that only its true inertia flings it outward."""
    state = mesh.state
    turning = at_most(read(frame.turning), FASTEST_TURN / h)
    spin, kick = splat(turning), splat(h * frame.rigid_give * frame.inertia)
    turns = splat(vec3(0, 0, 0))
    for block in range(mesh.block_count):
        row = block * FIELDS
        position = load3(state, row + POSITION)
        change = cross(spin, cross(spin, position)) * kick
        store3(state, row + VELOCITY, load3(state, row + VELOCITY) + change)
        turns += cross(position, change) * load(state, row + SHARE)
    # By Euler's equations the spin changes no faster than this, however thin the balloon is.
    write(frame.twist, read(frame.twist) - at_most(spin_from(frame, total(turns)), h * dot(turning, turning)))


@stage
def slow_down(frame: Record, mesh: Record, share: float) -> None:
    """Keep this share of all motion within the frame. The frame takes up the momentum of the rest."""
    state, drifts = mesh.state, splat(vec3(0, 0, 0))
    for block in range(mesh.block_count):
        row = block * FIELDS
        velocity = load3(state, row + VELOCITY)
        drifts += velocity * load(state, row + SHARE)
        store3(state, row + VELOCITY, velocity * share)
    if frame.pushed and not frame.on_centroid:
        write(frame.velocity, read(frame.velocity) + total(drifts) * (1 - share))
    frame.speed *= share
    write(frame.turning, read(frame.turning) * share)


@stage
def limit_speeds(mesh: Record) -> None:
    """After pushes so hard that a vertex may have been flung. It can still stop a frame at its top speed."""
    for row in range(0, mesh.block_count * FIELDS, FIELDS):
        velocity = load3(mesh.state, row + VELOCITY)
        share = 2 * TOP_SPEED / maximum(root(dot(velocity, velocity)), splat(2 * TOP_SPEED))
        store3(mesh.state, row + VELOCITY, velocity * share)


@inline
def turn_heavily(frame: Record, mesh: Record, before: float) -> None:
    """For a tick, let its extra inertia turn with it, which changes no state of rest.

    A light frame would rock between its neighbours. `before` is the kg that turned with it in the last tick.
    """
    frame.nimbleness = frame.inertia / frame.skin_inertia - 1
    if before > 0.9 * frame.skin_inertia:
        return
    share = math.sqrt(before / frame.skin_inertia)  # The added inertia must bring no energy.
    slow_down(frame, mesh, share)
    write(frame.spin, read(frame.spin) * share)
    write(frame.momentum, read(frame.momentum) * share)
    write(frame.start_momentum, read(frame.start_momentum) * share)


@inline
def _cling(frame: Record, contact: Record, sleep: Record, loads: Record) -> bool:
    """Hold a piled balloon that is all but still. Friction alone lets a pile creep, and so never rest."""
    velocity = read(frame.velocity)
    if not sleep.piled or length(velocity) > CLINGING_SPEED * frame.radius:
        return False
    strayed = (read(frame.origin) - read(sleep.origin)) * (RETURN_RATE * (sleep.calm > 0))
    down = direction(read(loads.acceleration))
    # Up and down it is only damped, so that at rest its contacts alone bear its weight.
    way = velocity + strayed - down * dot(velocity * (1 - SETTLING) + strayed, down)
    write(frame.velocity, velocity - at_most(way, CLINGING * contact.support / frame.inertia))
    return True


@stage
def damp_and_turn(balloon: Record, keep: float, torque: Vec3) -> None:
    """Keep a share of the motion that is not rigid, and apply the torque and the resistance to rolling."""
    frame = balloon.frame
    state = balloon.mesh.state
    spin, momentum = read(frame.spin), read(frame.momentum)
    change = torque * (TICK / spin_inertia(frame))
    # A slope or a lopsided weight adds about as much each tick as the last. Starting half of that behind
    # leaves no turn at all over the tick, so a resting balloon does not creep.
    creep = (momentum - read(frame.start_momentum)) * 0.5
    clings = _cling(frame, balloon.contact, balloon.sleep, balloon.loads)
    lever = (
        CLINGING_RESISTANCE if clings else WEDGED_RESISTANCE if balloon.pacing.wedged else ROLLING_RESISTANCE
    )
    borne = max(balloon.contact.support, balloon.contact.last_wedging * balloon.pacing.wedged)
    change -= at_most(momentum + change + creep, lever * frame.radius * borne / spin_inertia(frame))
    new_spin = spin + spin_from(frame, change)
    held = min(FASTEST_TURN * balloon.stepping.substeps / TICK / (length(new_spin) + 1e-30), 1.0)
    new_spin, momentum = new_spin * held, (momentum + change) * held
    write(frame.start_momentum, momentum)
    write(frame.momentum, momentum)
    write(frame.turning, new_spin)
    for block in range(balloon.mesh.block_count):
        row = block * FIELDS
        position = load3(state, row + POSITION)
        store3(state, row + PREVIOUS, position)
        wobble = load3(state, row + VELOCITY) - cross(spin, position)
        store3(state, row + VELOCITY, cross(new_spin, position) + wobble * keep)
