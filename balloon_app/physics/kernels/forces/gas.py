"""What a balloon holds: an ideal gas or a liquid, conserved, and solved for implicitly."""

import math

from balloon_app.base.jit import inline, stage
from balloon_app.base.records import Record
from balloon_app.physics.material import GAS_CONSTANT

BULK_MODULUS = 2.2e9  # Pa, of water
SETTLING_TIME = 0.8  # s that a change of amount, temperature or outside pressure is spread over
BACKFLOW = 1e-3  # of the contents, per substep
PUMP_SPEED = 0.003  # edges a substep, of the whole skin: any faster, and coming taut would jerk it
EASING = 2.5  # What is left of the change falls as this power of the time that is left.
SLACK_SPEED, TAUT_SPEED = 0.004, 0.05  # edges a substep that a skin is let down at: slack, and per strain
ADDED_MASS = 0.5  # of the displaced air, as for a sphere
ROOMIEST = 1.0  # m³ over area^1.5, ten times a ball's: the most that a skin is taken to displace
NIMBLEST = 30.0  # more than any gas gives. A skin that holds almost nothing would turn too fast to follow.
# The share of the contents that turns as if it lay on the skin: 3/5 for a full ball. A gas slips a little.
TURNING_LIQUID, TURNING_GAS = 0.6, 0.5


def masses_in(membrane: Record, gas: Record, air_density: float) -> tuple[float, float, float]:
    """The contents' density, the apparent mass and the inertia. Kernels call it as `masses_of`."""
    if gas["molar_volume"] > 0:
        volume = gas["moles"] * gas["molar_volume"]
    else:
        pressure = gas["outside"] + max(min(gas["overpressure"], gas["peak_overpressure"]), 0.0)
        volume = gas["moles"] * GAS_CONSTANT * gas["temperature"] / pressure if pressure > 0 else 0.0
        if gas["area"] > 0:  # Gas that has yet to feel a rise from a vacuum would otherwise fill a world.
            volume = min(volume, ROOMIEST * gas["area"] ** 1.5)
    mass = membrane["mass"] + gas["mass"]
    density = gas["mass"] / volume if volume > 1e-25 else 0.0
    return density, mass - air_density * volume, mass + ADDED_MASS * air_density * volume


masses_of = stage(masses_in)


@inline
def turning_mass(membrane: Record, gas: Record) -> float:
    """kg. A ball that turns displaces no air."""
    return float(membrane.mass + gas.mass * (TURNING_LIQUID if gas.molar_volume > 0 else TURNING_GAS))


@inline
def weigh(frame: Record, membrane: Record, gas: Record, loads: Record, air_density: float) -> None:
    """Weight and inertia follow the contents."""
    gas.density, loads.apparent_mass, frame.inertia = masses_of(membrane, gas, air_density)
    frame.nimbleness = min(frame.inertia / turning_mass(membrane, gas) - 1, NIMBLEST)


@inline
def add_moles(gas: Record, moles: float) -> None:
    """Fresh contents come in, and whatever mixture is there goes out."""
    moles = max(moles, -gas.moles)
    gas.mass += moles * (gas.molar_mass if moles >= 0 else gas.mass / gas.moles)
    gas.mass = max(gas.mass, 0.0)
    gas.moles += moles


@stage
def settle(mesh: Record, membrane: Record, gas: Record, settling: Record, h: float) -> None:
    """Take a substep's share of the changes that were asked for. All at once, they would be an explosion."""
    share = min(EASING * h / settling.time_left, 1.0)
    settling.time_left = max(settling.time_left - h, 0.0)
    moles = settling.moles * share
    # A skin that came slack at speed would crush itself, with the extra inertia that it has.
    travel = (SLACK_SPEED + TAUT_SPEED * membrane.strain) * mesh.spacing
    if 0 < gas.volume * gas.density < 2 * gas.mass and moles * gas.volume < -gas.moles * travel * gas.area:
        moles, settling.time_left = -gas.moles * travel * gas.area / gas.volume, max(settling.time_left, h)
    add_moles(gas, moles)
    settling.moles -= moles
    gas.temperature += (settling.temperature - gas.temperature) * share
    gas.outside += (settling.outside - gas.outside) * share


@inline
def _gas_pressure(nrt: float, outside: float, free_volume: float, give: float) -> float:
    """The P for which P·V = nRT at the end of the substep, where V = free_volume + give·(P − outside)."""
    empty_volume = free_volume - give * outside
    radical = math.sqrt(empty_volume**2 + 4 * give * nrt)
    if empty_volume > 0:  # Two forms of one root, each free of cancellation on its side.
        return 2 * nrt / (radical + empty_volume)
    return (radical - empty_volume) / (2 * give) if give > 0 else outside


@stage
def wanted_overpressure(mesh: Record, gas: Record, free_volume: float, give: float) -> float:
    """With none, the substep would end at `free_volume`. Each pascal adds `give` to that."""
    thermal, liquid = GAS_CONSTANT * gas.temperature, gas.molar_volume > 0
    modulus = BULK_MODULUS if liquid else max(gas.outside + gas.overpressure, 1e-6)
    gas.compliance = give + max(gas.volume, 0.0) / modulus + 1e-30
    if liquid:
        wanted = (gas.moles * gas.molar_volume - free_volume) / gas.compliance
    else:
        wanted = _gas_pressure(gas.moles * thermal, gas.outside, free_volume, give) - gas.outside
    if gas.pump > 0:
        fullest = gas.volume + PUMP_SPEED * mesh.spacing * gas.area
        pumped = min(max((fullest - free_volume) / (give + 1e-30), 0.0), gas.pump)
        # What overfills it a little may flow back, but a blow cannot empty it.
        volume = max(free_volume + give * pumped, 0.0)
        moles = volume / gas.molar_volume if liquid else (gas.outside + pumped) * volume / thermal
        add_moles(gas, max(moles - gas.moles, -BACKFLOW * gas.moles))
        if gas.moles <= moles * (1 + 1e-9):
            return pumped
    return wanted
