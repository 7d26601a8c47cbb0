"""Each substep's overpressure: what the contents want, within what the skin can bear and stay stable."""

import math

from balloon_app.base.jit import inline
from balloon_app.base.records import Record
from balloon_app.physics.kernels.forces.gas import wanted_overpressure
from balloon_app.physics.kernels.stability import held_pressure
from balloon_app.physics.kernels.undo import INSIDE_OUT
from balloon_app.physics.material import GAS_CONSTANT

COLLAPSE_RATE = 30.0  # 1/s: suction shrinks the volume no faster
BRAKING = 200.0  # 1/s, of a taut skin that swells past what its gas fills
TAUT_STRAIN = 0.1  # above which a skin counts as taut
LEARNING = 0.25  # per substep, of the means of how far contact holds the volume back
MOST_PINNED = 0.9  # the share of a skin that solids are taken to hold, at most
CRUSHED = 0.02  # of the volume: a shrinking soft skin that lacks this much is being crushed
SUDDEN_RISE = 3.0  # a factor per substep, of the pressure that a crushed skin is allowed
EASING_OFF = 4.0  # factors of e by which that pressure falls as the skin regains what it lacks
CRUSH = 0.2  # of the volume: the most that may be lost in a substep
CREASED_VOLUME = 2e-5  # times area^1.5: creases may take an empty skin this far below no volume
SPREAD = 1.3  # times its area at rest: a soft skin that is stretched further begins to slip
GRIPPING = 0.1  # of what its springs can hold: a higher pressure then adds nothing to its friction
QUICK_RISE, SLOW_RISE = 400.0, 20.0  # 1/s, of the pressure that a real skin and a soft one are allowed


@inline
def _next_allowance(gas: Record, pressure: Record, limit: float, wanted: float, h: float) -> float:
    """The overpressure to be ready for in the next substep.

    Gas that gave way at a low pressure and came back at a high one would add energy. So a soft skin that is
    being crushed resists at once, and eases off as it swells again.
    """
    if pressure.real:
        return limit * (1 + QUICK_RISE * h)
    missing = gas.moles * GAS_CONSTANT * gas.temperature / (gas.outside + limit) - gas.volume
    swelling = pressure.growth * h
    if swelling < 0 and missing > CRUSHED * gas.volume:
        return min(wanted, SUDDEN_RISE * limit)
    return limit * (1 + SLOW_RISE * h) * math.exp(-EASING_OFF * max(swelling, 0.0) / max(missing, 1e-30))


@inline
def _outruns_its_gas(membrane: Record, gas: Record, pressure: Record) -> bool:
    """Real air would stop such a skin at once. Our slight suction would leave it bouncing for ever."""
    if not (pressure.real and pressure.growth > 0 and membrane.strain > TAUT_STRAIN):
        return False
    return bool(gas.volume * gas.outside > gas.moles * GAS_CONSTANT * gas.temperature)


@inline
def _slipping(mesh: Record, gas: Record, held: float) -> float:
    """As a real skin is crushed, its tension drags it over the plates. A soft one would stick and tear."""
    spread = min(max(2 * (gas.area / mesh.rest_size**2 - SPREAD), 0.0), 1.0)
    return spread * (1 - min(GRIPPING * held / (abs(gas.overpressure) + 1e-30), 1.0))


@inline
def set_pressure(balloon: Record, h: float) -> float:
    """Set the overpressure, within what is stable. Returns the share of the skin's motion that may go on.

    Where the contents want more pressure, later substeps are made ready for it.
    """
    membrane, gas, pressure = balloon.membrane, balloon.gas, balloon.pressure
    kick = h / balloon.frame.skin_inertia
    volume = gas.volume - pressure.growth * membrane.look_ahead
    # Contact comes after the gas, and stops part of the skin. It will hold back about what it did last time.
    missed = min(volume - pressure.expected, 0.0) if balloon.frame.pushed or pressure.squeezed else 0.0
    pressure.blocked += (missed - pressure.blocked) * LEARNING
    pressure.blocked_at += (gas.overpressure - pressure.blocked_at) * LEARNING
    unblocked = volume + pressure.growth * h + pressure.squeeze * kick * h
    whole_give, held = kick * h * gas.area**2 + 1e-30, held_pressure(membrane, gas, pressure)
    # More pressure than last time will move only the part that no solid holds.
    # Beside a finer skin, contact has counted that part several times since the gas last acted.
    pinned = balloon.contact.pinned * balloon.pacing.drift / balloon.pacing.kick
    give = whole_give * (1 - MOST_PINNED * min(pinned, 1.0))
    free_volume = unblocked + pressure.blocked + (whole_give - give) * pressure.blocked_at
    balloon.contact.pinned = 0.0
    wanted, limit = wanted_overpressure(balloon.mesh, gas, free_volume, give), max(held, pressure.allowance)
    imploding = max(free_volume - gas.volume * (1 - COLLAPSE_RATE * h), 0.0) / give
    gas.overpressure = min(max(wanted, -min(held, pressure.suction, imploding)), limit)
    pressure.expected = unblocked + whole_give * gas.overpressure
    gas.peak_overpressure = max(gas.peak_overpressure, gas.overpressure)
    balloon.surface.slipping = 0.0 if pressure.real else _slipping(balloon.mesh, gas, held)
    if wanted <= limit:
        braked = wanted < gas.overpressure and _outruns_its_gas(membrane, gas, pressure)
        return math.exp(-BRAKING * h) if braked else 1.0
    if pressure.squeezed or pressure.real:
        pressure.allowance = _next_allowance(gas, pressure, limit, wanted, h)
    # Gas that cannot push back in time must still not let the skin turn inside out.
    loss = volume - unblocked - whole_give * limit
    bearable = CRUSH * max(volume + CREASED_VOLUME * gas.area**1.5, 0.0)
    inverted = volume < INSIDE_OUT * balloon.frame.radius**3  # It must be left free to find its way back.
    return bearable / loss if loss > bearable and not inverted else 1.0
