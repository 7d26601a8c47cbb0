"""Flow through an opening, by Bernoulli's law: into another balloon, or out as a jet."""

import math

import numpy as np

from balloon_app.base.jit import inline, lean_kernel
from balloon_app.base.records import Record, array_at, record_at
from balloon_app.base.simd.access import direction, length, read, write
from balloon_app.base.simd.vectors import cross
from balloon_app.physics.kernels.frame import FASTEST_TURN
from balloon_app.physics.kernels.impulses import spin_from
from balloon_app.physics.kernels.state import BALLOON, GRADIENT, OPENING, POSITION, get
from balloon_app.physics.material import GAS_CONSTANT

CREEPING = 0.05  # Pa: below this, flow is in proportion to pressure, so that it comes to an end
STEADINESS = 0.9  # The skin is taken to go on following this much of the last flow. At 1 the flow would ring.
CAUTION = 2.0  # The pressures are a substep old, so they are taken to answer this much more strongly.
CHOKING = 0.25  # of a gas's pressure: a greater difference drives no more mass through


@inline
def opening_of(openings: Record, number: int) -> Record:
    return record_at(array_at(openings.addresses, openings.count, np.int64)[number], OPENING)


@inline
def _molar_volume(gas: Record) -> float:
    if gas.molar_volume > 0:
        return gas.molar_volume
    return GAS_CONSTANT * gas.temperature / max(gas.outside + gas.overpressure, 1e-6)


@inline
def _conductance(source: Record, area: float, difference: float) -> float:
    """m³/s for each pascal."""
    drive = difference = max(abs(difference), CREEPING)
    if source.molar_volume == 0:
        drive = min(drive, CHOKING * max(source.outside + source.overpressure, 1e-6))
    density = source.mass / (source.moles * _molar_volume(source))
    return area * math.sqrt(2 * drive / density) / difference


@inline
def _drain(
    source: Record, opening: Record, difference: float, resistance: float, h: float
) -> tuple[float, float]:
    """Take a substep's moles and mass from the source, which loses `resistance` pascals for each m³."""
    # The far end of a new pipe may not have been measured yet.
    if min(source.moles, source.mass, opening.area) < 1e-30 or not math.isfinite(resistance + difference):
        opening.flow = 0.0
        return 0.0, 0.0
    passing = _conductance(source, opening.area, difference) * h
    last = opening.flow * math.copysign(h, difference)
    steady = STEADINESS * (last if last > 0 else 0.0)  # Also after a tick that was undone.
    volume = passing * (abs(difference) + resistance * steady) / (1 + passing * resistance)
    moles = min(volume / _molar_volume(source), 0.5 * source.moles)
    mass = source.mass * moles / source.moles
    opening.flow = math.copysign(moles * _molar_volume(source) / h, difference)
    source.moles, source.mass = source.moles - moles, source.mass - mass
    return moles, mass


@inline
def _pipe(gas: Record, other: Record, opening: Record, h: float) -> None:
    difference = gas.outside + gas.overpressure - other.outside - other.overpressure
    source, sink = (gas, other) if difference > 0 else (other, gas)
    moles, mass = _drain(
        source, opening, difference, CAUTION * (1 / gas.compliance + 1 / other.compliance), h
    )
    sink.moles, sink.mass = sink.moles + moles, sink.mass + mass


@inline
def _jet(frame: Record, mesh: Record, gas: Record, opening: Record, h: float) -> None:
    state = mesh.state
    _, mass = _drain(gas, opening, max(gas.overpressure, 0.0), CAUTION / gas.compliance, h)
    impulse = mass * opening.flow / max(opening.area, 1e-30)
    opening.thrust = impulse / h
    kick = direction(get(state, opening.slot, GRADIENT)) * (-impulse / frame.inertia)
    turn = cross(get(state, opening.slot, POSITION), kick) * (1 + frame.nimbleness)
    write(frame.velocity, read(frame.velocity) + kick)
    spin = read(frame.turning) + spin_from(frame, turn)
    if length(spin) * h > FASTEST_TURN:
        return
    write(frame.momentum, read(frame.momentum) + turn)
    write(frame.twist, read(frame.twist) + spin_from(frame, turn))


@lean_kernel
def let_flow(balloon: Record, h: float) -> None:
    """A pipe is listed at one of its two ends."""
    for number in range(balloon.openings.count):
        opening = opening_of(balloon.openings, number)
        if opening.other:
            _pipe(balloon.gas, record_at(opening.other, BALLOON).gas, opening, h)
        else:
            _jet(balloon.frame, balloon.mesh, balloon.gas, opening, h)
