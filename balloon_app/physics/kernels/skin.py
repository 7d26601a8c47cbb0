"""One balloon's own part in a tick: `begin_tick`, then `accelerate` and `move` in turn, then `end_tick`."""

import math

from balloon_app.base.jit import inline, lean_kernel, stage
from balloon_app.base.records import Record, call_linked
from balloon_app.base.simd.access import at_most, length, load, load3, maximum, read, scatter, store3, write
from balloon_app.base.simd.vectors import LANES, dot, largest, splat, vec3
from balloon_app.base.tick import TICK
from balloon_app.physics.kernels.forces.air import carry_air, feel_air, times
from balloon_app.physics.kernels.forces.gas import SETTLING_TIME, settle, weigh
from balloon_app.physics.kernels.frame import (
    FASTEST_TURN,
    TOP_SPEED,
    carry_round,
    damp_and_turn,
    fold_twist,
    is_mangled,
    is_steadied,
    recenter,
    slow_down,
    take_torsion,
    turn_heavily,
)
from balloon_app.physics.kernels.holds import begin_holding, pull_holds
from balloon_app.physics.kernels.impulses import spin_from, spin_give, spin_inertia
from balloon_app.physics.kernels.pressure import set_pressure
from balloon_app.physics.kernels.stability import keep_stable, plan_tick
from balloon_app.physics.kernels.state import FIELDS, FORCE, GRADIENT, INVERSE_SHARE, POSITION, VELOCITY
from balloon_app.physics.kernels.undo import undo_if_failed

# A skin firms under a load of more than its stiffness times its rest size times these.
SUDDEN_LOAD, LASTING_LOAD = 5.0, 0.4
LASTING_TIME = 0.8  # s over which a lasting load is averaged
FASTEST_STRIDE = 0.3  # rest sizes a substep, within the frame
SLOW_SPIN = 0.3  # rad/s: at less, extra inertia flings the skin outward too little to matter
WOBBLE = 16 * math.pi  # A sphere's slowest wobble has ω² = this × tension / inertia.
HARDEST_PULL = 200.0  # m/s² that a liquid is taken to feel of a steady force or a hold
SLOSHING_TIME = (
    0.6  # s over which it comes to feel those. They act on no part of the skin, so must not shake it.
)


@inline
def _kept_wobble(frame: Record, stepping: Record, gas: Record, wedged: int) -> float:
    """The share that outlasts a tick. Inertia that was added to the skin must bring no energy with it."""
    tension = max(gas.overpressure, 0.0) * math.sqrt(gas.area / (16 * math.pi))
    wobble = math.sqrt(WOBBLE * tension / (frame.inertia if wedged else frame.skin_inertia))
    damping = max(stepping.damping * stepping.haste, 2 * stepping.damping_ratio * wobble)
    before, stepping.damped_inertia = max(stepping.damped_inertia, frame.inertia), frame.skin_inertia
    return math.exp(-damping * TICK) * math.sqrt(min(before / frame.skin_inertia, 1.0))


@inline
def _limit_speed(frame: Record, loads: Record) -> None:
    velocity = read(frame.velocity)
    reached = velocity + read(loads.acceleration) * TICK
    if length(reached) > TOP_SPEED:
        write(loads.acceleration, (at_most(reached, TOP_SPEED) - velocity) / TICK)


@stage
def begin_tick(balloon: Record, environment: Record) -> None:
    firming, gas, settling = balloon.firming, balloon.gas, balloon.settling
    loads, holding, undo = balloon.loads, balloon.holding, balloon.undo
    frame = balloon.frame
    if settling.outside != environment.pressure:
        settling.outside, settling.time_left = environment.pressure, SETTLING_TIME
    turning = spin_inertia(frame)
    weigh(frame, balloon.membrane, gas, loads, environment.density)
    if is_steadied(balloon.identity, frame, balloon.contact) or is_mangled(frame):
        frame.nimbleness = 0.0
    drag, drag_torque, weight_torque = feel_air(balloon, environment)
    write(balloon.air.head, read(balloon.air.head) + read(balloon.liquid.head))
    torque, applied = drag_torque + weight_torque, read(loads.torque)
    if holding.count:
        applied += begin_holding(balloon, weight_torque)
    steady = read(environment.gravity) * (0.0 if holding.carried else loads.apparent_mass) + read(loads.force)
    write(loads.acceleration, (steady + drag) / frame.inertia)
    if balloon.air.flatness > 0:
        applied += carry_air(frame, balloon.air, read(environment.wind) + read(loads.wind))
        write(loads.acceleration, read(loads.acceleration) + times(balloon.air.extra_give, steady + drag))
    _limit_speed(frame, loads)
    undo.radius, undo.moles, undo.mass = frame.radius, gas.moles, gas.mass
    write(undo.origin, read(frame.origin))
    borne = length(drag)
    if frame.pushed or balloon.identity.tie_count:  # Only then does a steady force pass through the skin.
        borne = max(borne, length(steady + read(holding.force)))
    write(holding.force, vec3(0, 0, 0))
    if firming.far_radius > 0:
        firming.peak_strain = math.log(frame.radius / firming.far_radius + 1e-9)
    firming.lasting_load += (borne - firming.lasting_load) * (TICK / LASTING_TIME)
    borne = max(borne / SUDDEN_LOAD, firming.lasting_load / LASTING_LOAD)
    plan_tick(balloon, borne)
    if balloon.pacing.wedged:
        turn_heavily(frame, balloon.mesh, turning)
    damp_and_turn(balloon, _kept_wobble(frame, balloon.stepping, gas, balloon.pacing.wedged), applied)
    write(frame.momentum, read(frame.momentum) + torque * (TICK / spin_inertia(frame)))
    write(frame.twist, spin_from(frame, torque) * (TICK * spin_give(frame)))
    balloon.pressure.squeezed, frame.pushed = frame.pushed, 0


@stage
def accelerate(balloon: Record, ahead: int, h: float) -> None:
    """By every force but contact and ties. `ahead` is scratch, as `move` left it."""
    mesh, gas, bending = balloon.mesh, balloon.gas, balloon.bending
    state, frame = mesh.state, balloon.frame
    if balloon.settling.time_left > 0:
        settle(mesh, balloon.membrane, gas, balloon.settling, h)
    if balloon.memory.strength > 0:
        call_linked(balloon.memory.kernel, balloon, ahead, h)
    if bending.crease_resistance > 0 or (bending.stiffness > 0 and gas.volume < bending.taut_volume):
        call_linked(bending.kernel, balloon, ahead, h)
    call_linked(balloon.membrane.kernel, balloon, ahead)
    lighter = frame.skin_inertia
    keep_stable(balloon)
    if frame.skin_inertia > lighter:  # The added inertia must bring no energy.
        share = math.sqrt(lighter / frame.skin_inertia)
        slow_down(frame, mesh, share)
        balloon.pressure.growth *= share
        balloon.stepping.damped_inertia /= share**2
    kept = set_pressure(balloon, h)
    overpressure, kick = splat(gas.overpressure), splat(h / frame.skin_inertia)
    # The frame takes the sum of the forces from outside, so the skin must not take it again.
    net = splat(read(balloon.air.drag) + read(balloon.air.head) * gas.volume)
    fastest = splat(0)
    for block in range(mesh.block_count):
        row = block * FIELDS
        force = load3(state, row + FORCE) + load3(state, row + GRADIENT) * overpressure
        velocity = load3(state, row + VELOCITY) + (force * load(state, row + INVERSE_SHARE) - net) * kick
        store3(state, row + VELOCITY, velocity)
        fastest = maximum(fastest, dot(velocity, velocity))
    frame.speed = math.sqrt(largest(fastest))
    kept = min(kept, min(FASTEST_STRIDE * mesh.rest_size / h, TOP_SPEED) / (frame.speed + 1e-30))
    if kept < 1:
        slow_down(frame, mesh, kept)
    if frame.rigid_give > 0 and length(read(frame.turning)) > SLOW_SPIN:
        carry_round(frame, mesh, h)
    if balloon.holding.count:
        pull_holds(balloon, h)
    write(frame.velocity, read(frame.velocity) + read(balloon.loads.acceleration) * h)
    if balloon.stays.any:
        call_linked(balloon.stays.kernel, balloon, h)
    if balloon.openings.count:
        call_linked(balloon.openings.kernel, balloon, h)


@stage
def move(frame: Record, mesh: Record, membrane: Record, ahead: int, h: float) -> None:
    """Advance the positions, and leave `ahead` ready for this balloon's next `accelerate`."""
    state = mesh.state
    take_torsion(frame)
    if dot(read(frame.twist), read(frame.twist)) > 0:
        # A vertex moves along its tangent, so a faster turn would fling the skin apart.
        write(frame.twist, at_most(read(frame.twist), FASTEST_TURN / h))
        fold_twist(frame, mesh)
    look_ahead, fastest = splat(membrane.look_ahead), splat(0)
    for block in range(mesh.block_count):
        row = block * FIELDS
        velocity = load3(state, row + VELOCITY)
        position = load3(state, row + POSITION) + velocity * h
        store3(state, row + POSITION, position)
        scatter(ahead, block * LANES, position + velocity * look_ahead)
        fastest = maximum(fastest, dot(velocity, velocity))
    frame.pace = math.sqrt(largest(fastest))
    write(frame.velocity, at_most(read(frame.velocity), TOP_SPEED))
    write(frame.origin, read(frame.origin) + read(frame.velocity) * h)
    frame.radius += frame.speed * h


@stage
def end_tick(balloon: Record, environment: Record) -> None:
    frame, air = balloon.frame, balloon.air
    recenter(frame, balloon.mesh, balloon.pose)
    if undo_if_failed(balloon):
        recenter(frame, balloon.mesh, balloon.pose)
    # A hold carries every drop of a liquid alike, which leaves it weightless.
    gravity = read(environment.gravity) * (1 - balloon.holding.carried)
    felt = gravity - read(balloon.loads.acceleration) - read(balloon.holding.force) / frame.inertia
    felt = at_most(felt, HARDEST_PULL + 2 * length(read(environment.gravity)))
    write(air.felt_gravity, read(air.felt_gravity) + (felt - read(air.felt_gravity)) * (TICK / SLOSHING_TIME))


@lean_kernel
def measure(balloon: Record) -> None:
    """Bring the measured fields up to date after the state was set from outside."""
    frame = balloon.frame
    frame.pushed = 1
    recenter(frame, balloon.mesh, balloon.pose)
    frame.pushed = 0
