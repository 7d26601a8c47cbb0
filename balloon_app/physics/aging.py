"""Hours at a stroke: helium and air pass through a skin, each towards where it has less pressure."""

import numpy as np

from balloon_app.mesh.geometry import Floats
from balloon_app.physics.laws.real import RealLaw
from balloon_app.physics.material import CONTENTS, GAS_CONSTANT
from balloon_app.physics.ties import ties_on

MAX_HOURS = 1e6
AIR_SHARE = 0.35  # Air passes this readily, beside helium: so it does through rubber, and through pinholes.
LARGEST_CHANGE = 0.02  # of the contents, in one step
MOST_STEPS = 600  # of that size; then it is so near its end that the rest is one step
HELIUM, AIR = CONTENTS["helium"].molar_mass, CONTENTS["air"].molar_mass


def _pass_gas(
    helium: float,
    air: float,
    seconds: float,
    outside: float,
    amounts: Floats,
    pressures: Floats,
    rates: Floats,
) -> tuple[float, float]:
    """The moles of each that are left. For each of the `amounts` in all: the Pa, and helium's mol/(s·Pa)."""
    for step in range(MOST_STEPS + 1):
        moles = helium + air
        if seconds <= 0 or moles < 1e-15:
            break
        pressure, rate = float(np.interp(moles, amounts, pressures)), float(np.interp(moles, amounts, rates))
        leaving = rate * pressure / moles  # 1/s, of the helium
        entering = AIR_SHARE * (rate * outside - leaving * air)  # mol/s
        time = seconds
        if step < MOST_STEPS:
            time = min(time, LARGEST_CHANGE * moles / (leaving * helium + abs(entering) + 1e-300))
        helium /= 1 + leaving * time + (leaving * time) ** 2 / 2
        # Air alone, it stops leaving where the skin goes slack.
        floor = min(air, amounts[pressures <= outside].max(initial=0.0))
        air = max(air + entering * time, floor) if step < MOST_STEPS else air
        seconds -= time
    return helium, air


def age(law: RealLaw, hours: float) -> None:
    """A skin that stretches shrinks at once, towards its ties. Film is left to sag as the world goes on."""
    collider, material, gas = law.collider, law.material, law.collider.record["gas"]
    if gas["molar_volume"] or gas["pump"] or law.moles <= 0:
        return
    added = law.moles - gas["moles"]  # What is on its way in or out arrives first.
    molar_mass = (gas["mass"] + max(added, 0) * gas["molar_mass"]) / (gas["moles"] + max(added, 0))
    helium = law.moles * min(max((AIR - molar_mass) / (AIR - HELIUM), 0.0), 1.0)
    outside, thermal = collider.air_pressure, GAS_CONSTANT * material.temperature
    area, positions = collider.layout.area, collider.positions()
    volume = max(float(gas["volume"]), 1e-3 * collider.shape_volume)
    stretches, nrts, pressures = material._states(
        collider.shape_volume, area, outside, volume, gas["overpressure"]
    )
    rates = material._permeability * area * stretches**4 / material._wall  # Stretched, it is thinner.
    left = _pass_gas(helium, law.moles - helium, 3600 * hours, outside, nrts / thermal, pressures, rates)

    before, after = np.interp([gas["moles"] * thermal, sum(left) * thermal], nrts, stretches)
    collider.set("gas", moles=sum(left), mass=left[0] * HELIUM + left[1] * AIR)
    collider.set("settling", moles=0)
    tied = [tie.vertex for tie in ties_on(collider) if tie._near is collider]
    middle = positions[tied].mean(axis=0) if tied else collider.frame["origin"]
    collider.place(middle + (positions - middle) * (after / before), collider.velocities())
    collider.set("gas", overpressure=np.interp(sum(left) * thermal, nrts, pressures) - outside)
    collider.weigh()
