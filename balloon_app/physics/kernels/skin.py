"""One balloon's own part in a tick: `begin_tick`, then `accelerate` and `move` in turn, then `end_tick`."""

import math

from balloon_app.base.jit import inline, lean_kernel, stage
from balloon_app.base.records import Record, call_linked
from balloon_app.base.simd.access import at_most, length, load, load3, maximum, read, scatter, store3, write
from balloon_app.base.simd.vectors import LANES, dot, largest, splat, vec3
from balloon_app.base.tick import TICK
from balloon_app.physics.kernels.forces.air import feel_air
from balloon_app.physics.kernels.forces.gas import SETTLING_TIME, settle, wanted_overpressure, weigh
from balloon_app.physics.kernels.frame import carry_round, damp_and_turn, fold_twist, recenter, slow_down
from balloon_app.physics.kernels.holds import begin_holding, pull_holds
from balloon_app.physics.kernels.impulses import spin_from
from balloon_app.physics.kernels.rescue import rescue
from balloon_app.physics.kernels.stability import held_pressure, keep_stable, plan_tick
from balloon_app.physics.kernels.state import FIELDS, FORCE, GRADIENT, INVERSE_SHARE, POSITION, VELOCITY
from balloon_app.physics.material import GAS_CONSTANT

# A skin firms under a load of more than its stiffness times its rest size times:
SUDDEN_LOAD, LASTING_LOAD = 5.0, 0.4
LASTING_TIME = 0.8  # s
FASTEST_STRIDE = 0.3  # rest sizes a substep, within the frame
COLLAPSE_RATE = 30.0  # 1/s: suction shrinks the volume no faster
BRAKING = 200.0  # 1/s, of a skin that swells past what its gas fills...
TAUT_STRAIN = 0.1  # ...if it is stretched by this much
LEARNING = 0.25  # per substep
MOST_PINNED = 0.9
CRUSHED = 0.02  # of the volume
SUDDEN_RISE = 3.0  # a factor, per substep
EASING_OFF = 4.0
CRUSH = 0.2  # of the volume, per substep
QUICK_RISE, SLOW_RISE = 400.0, 20.0  # 1/s, of the pressure that a real skin and a soft one are allowed
SLOW_SPIN = 0.3  # rad/s
WOBBLE = 16 * math.pi  # A sphere's slowest wobble has ω² = this × tension / inertia.
HARDEST_JOLT = 200.0  # m/s²
SLOSHING_TIME = 0.6  # s over which a liquid comes to feel what holds it up. Sooner, it would never rest.


@inline
def _kept_wobble(balloon: Record) -> float:
    """The share that outlasts a tick. Inertia that was added to the skin must bring no energy with it."""
    frame, film, gas = balloon.frame, balloon.film, balloon.gas
    tension = max(gas.overpressure, 0.0) * math.sqrt(gas.area / (16 * math.pi))
    damping = max(film.damping, 2 * film.damping_ratio * math.sqrt(WOBBLE * tension / frame.skin_inertia))
    before, frame.damped_inertia = max(frame.damped_inertia, frame.inertia), frame.skin_inertia
    return math.exp(-damping * TICK) * math.sqrt(min(before / frame.skin_inertia, 1.0))


@stage
def begin_tick(balloon: Record, weather: Record) -> None:
    frame, film, gas, outer = balloon.frame, balloon.film, balloon.gas, balloon.load
    if gas.final_outside != weather.pressure:
        gas.final_outside, gas.settling = weather.pressure, SETTLING_TIME
    weigh(balloon, weather.density)
    drag, drag_torque, weight_torque = feel_air(balloon, weather)
    torque, applied = drag_torque + weight_torque, read(outer.torque)
    if balloon.holding.count:
        applied += begin_holding(balloon, weight_torque)
    steady = read(weather.gravity) * (0.0 if balloon.holding.carried else outer.apparent_mass) + read(
        outer.force
    )
    write(outer.acceleration, (steady + drag) / frame.inertia)
    outer.start_radius, outer.start_moles, outer.start_mass = frame.radius, gas.moles, gas.mass
    write(outer.start_origin, read(frame.origin))
    write(outer.start_velocity, read(frame.velocity))
    borne = length(drag)
    if frame.pushed or balloon.nearby.tie_count:  # Only then does a steady force pass through the skin.
        borne = max(borne, length(steady + read(balloon.holding.force)))
    write(balloon.holding.force, vec3(0, 0, 0))
    if film.far_radius > 0:
        film.peak_strain = math.log(frame.radius / film.far_radius + 1e-9)
    outer.lasting += (borne - outer.lasting) * (TICK / LASTING_TIME)
    borne = max(borne / SUDDEN_LOAD, outer.lasting / LASTING_LOAD)
    plan_tick(balloon, borne)
    damp_and_turn(balloon, _kept_wobble(balloon), applied)
    write(frame.momentum, read(frame.momentum) + torque * (TICK / frame.inertia))
    write(frame.twist, spin_from(frame, torque) * (TICK * frame.rigid_give))
    gas.squeezed, frame.pushed = frame.pushed, 0


@inline
def _next_allowance(gas: Record, limit: float, wanted: float, h: float) -> float:
    """Gas that gave way at a low pressure and came back at a high one would be an engine. So a soft skin that
    is being crushed resists at once, and eases off as it swells again."""
    if gas.insistent:
        return limit * (1 + QUICK_RISE * h)
    missing = gas.moles * GAS_CONSTANT * gas.temperature / (gas.outside + limit) - gas.volume
    swelling = gas.growth * h
    if swelling < 0 and missing > CRUSHED * gas.volume:
        return min(wanted, SUDDEN_RISE * limit)
    return limit * (1 + SLOW_RISE * h) * math.exp(-EASING_OFF * max(swelling, 0.0) / max(missing, 1e-30))


@inline
def _outruns_its_gas(balloon: Record) -> bool:
    """Real air would stop such a skin at once. Our slight suction would leave it bouncing for ever."""
    gas = balloon.gas
    if not (gas.insistent and gas.growth > 0 and balloon.film.strain > TAUT_STRAIN):
        return False
    return bool(gas.volume * gas.outside > gas.moles * GAS_CONSTANT * gas.temperature)


@inline
def _press(balloon: Record, h: float) -> float:
    """Set the overpressure, within what is stable. Returns the share of the skin's motion that may go on.

    Where the contents want more pressure, later substeps are made ready for it.
    """
    gas, kick = balloon.gas, h / balloon.frame.skin_inertia
    volume = gas.volume - gas.growth * balloon.film.look_ahead
    # Contact comes after the gas, and stops part of the skin. It will hold back about what it did last time.
    missed = min(volume - gas.expected, 0.0) if balloon.frame.pushed or gas.squeezed else 0.0
    gas.blocked += (missed - gas.blocked) * LEARNING
    gas.blocked_at += (gas.overpressure - gas.blocked_at) * LEARNING
    unblocked = volume + gas.growth * h + gas.squeeze * kick * h
    whole_give, held = kick * h * gas.area**2 + 1e-30, held_pressure(balloon)
    # More pressure than last time will move only the part that no solid holds.
    give = whole_give * (1 - MOST_PINNED * min(balloon.nearby.pinned, 1.0))
    free_volume, balloon.nearby.pinned = unblocked + gas.blocked + (whole_give - give) * gas.blocked_at, 0.0
    wanted, limit = wanted_overpressure(balloon, free_volume, give), max(held, gas.allowance)
    imploding = max(free_volume - gas.volume * (1 - COLLAPSE_RATE * h), 0.0) / give
    gas.overpressure = min(max(wanted, -min(held, gas.suction, imploding)), limit)
    gas.expected = unblocked + whole_give * gas.overpressure
    gas.peak_overpressure = max(gas.peak_overpressure, gas.overpressure)
    if wanted <= limit:
        return math.exp(-BRAKING * h) if wanted < gas.overpressure and _outruns_its_gas(balloon) else 1.0
    if gas.squeezed or gas.insistent:
        gas.allowance = _next_allowance(gas, limit, wanted, h)
    # Gas that cannot push back in time must still not let the skin turn inside out.
    loss, bearable = gas.volume - unblocked - whole_give * limit, CRUSH * gas.volume
    return bearable / loss if loss > bearable > 0 else 1.0


@stage
def accelerate(balloon: Record, ahead: int, h: float) -> None:
    """By every force but contact and ties. `ahead` is scratch, as `move` left it."""
    state, frame, gas = balloon.mesh.state, balloon.frame, balloon.gas
    if gas.settling > 0:
        settle(balloon, h)
    if balloon.form.recall > 0:
        call_linked(balloon.form.recall_kernel, balloon, ahead, h)
    if balloon.form.bending > 0 and gas.volume < balloon.form.taut_volume:
        call_linked(balloon.form.bending_kernel, balloon, ahead, h)
    call_linked(balloon.film.kernel, balloon, ahead)
    lighter = frame.skin_inertia
    keep_stable(balloon)
    if frame.skin_inertia > lighter:  # The added inertia must bring no energy.
        share = math.sqrt(lighter / frame.skin_inertia)
        slow_down(balloon, share)
        gas.growth, frame.damped_inertia = gas.growth * share, frame.damped_inertia / share**2
    kept = _press(balloon, h)
    overpressure, kick = splat(gas.overpressure), splat(h / frame.skin_inertia)
    # The frame takes the sum of the forces from outside, so the skin must not take it again.
    net = splat(read(balloon.load.drag) + read(balloon.load.head) * gas.volume)
    fastest = splat(0)
    for block in range(balloon.mesh.block_count):
        row = block * FIELDS
        force = load3(state, row + FORCE) + load3(state, row + GRADIENT) * overpressure
        velocity = load3(state, row + VELOCITY) + (force * load(state, row + INVERSE_SHARE) - net) * kick
        store3(state, row + VELOCITY, velocity)
        fastest = maximum(fastest, dot(velocity, velocity))
    frame.speed = math.sqrt(largest(fastest))
    kept = min(kept, FASTEST_STRIDE * balloon.mesh.rest_size / (frame.speed * h + 1e-30))
    if kept < 1:
        slow_down(balloon, kept)
    if frame.rigid_give > 0 and length(read(frame.turning)) > SLOW_SPIN:
        carry_round(balloon, h)
    if balloon.holding.count:
        pull_holds(balloon, h)
    write(frame.velocity, read(frame.velocity) + read(balloon.load.acceleration) * h)
    if balloon.form.spiked:
        call_linked(balloon.form.stay_kernel, balloon, h)
    if gas.opening_count:
        call_linked(gas.flow_kernel, balloon, h)


@stage
def move(balloon: Record, ahead: int, h: float) -> None:
    """Advance the positions, and leave `ahead` ready for this balloon's next `accelerate`."""
    state, frame = balloon.mesh.state, balloon.frame
    if dot(read(frame.twist), read(frame.twist)) > 0:
        fold_twist(balloon)
    look_ahead, fastest = splat(balloon.film.look_ahead), splat(0)
    for block in range(balloon.mesh.block_count):
        row = block * FIELDS
        velocity = load3(state, row + VELOCITY)
        position = load3(state, row + POSITION) + velocity * h
        store3(state, row + POSITION, position)
        scatter(ahead, block * LANES, position + velocity * look_ahead)
        fastest = maximum(fastest, dot(velocity, velocity))
    frame.pace = math.sqrt(largest(fastest))
    write(frame.origin, read(frame.origin) + read(frame.velocity) * h)
    frame.radius += frame.speed * h


@stage
def end_tick(balloon: Record, weather: Record) -> None:
    recenter(balloon)
    if rescue(balloon):
        recenter(balloon)
    outer = balloon.load
    # A hold carries every drop of a liquid alike, which leaves it weightless.
    gravity = read(weather.gravity) * (1 - balloon.holding.carried)
    felt = gravity - (read(balloon.frame.velocity) - read(outer.start_velocity)) / TICK
    felt = at_most(felt, HARDEST_JOLT + 2 * length(read(weather.gravity)))
    write(
        outer.felt_gravity,
        read(outer.felt_gravity) + (felt - read(outer.felt_gravity)) * (TICK / SLOSHING_TIME),
    )


@lean_kernel
def measure(balloon: Record) -> None:
    """Bring the measured fields up to date after the state was set from outside."""
    balloon.frame.pushed = 1
    recenter(balloon)
    balloon.frame.pushed = 0
