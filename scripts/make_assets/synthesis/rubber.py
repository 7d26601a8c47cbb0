"""The acoustics of a 30 cm latex balloon, which every balloon sound is played through."""

import numpy as np
from numpy.random import Generator
from scipy.special import eval_legendre

from balloon_app.scene.frame import BALLOON_RADIUS
from synthesis.dsp import (
    TAU,
    Response,
    Signal,
    cycles,
    filtered,
    high_pass,
    impulses,
    low_pass,
    resonances,
    struck,
    unit,
)

SOUND_SPEED = 343.0  # m/s
AIR_DENSITY = 1.2  # kg/m³
SKIN_DENSITY = 0.012  # kg/m²
PRESSURE = 2200.0  # Pa above the outside

# Where the derivatives of the spherical Bessel functions vanish: the standing waves of air in a sphere.
CAVITY_ROOTS = np.array([2.082, 3.342, 4.493, 4.514, 5.647, 5.940, 6.756, 7.290, 7.725, 7.851, 8.584, 9.206])
CAVITY_HZ = CAVITY_ROOTS * SOUND_SPEED / (TAU * BALLOON_RADIUS)

# A taut shell with air on both sides, as Lamb's drop: ω² = (l − 1)(l + 2)·T / (R²·mass per area).
ORDERS = np.arange(2, 19)
_MOVING_MASS = SKIN_DENSITY + AIR_DENSITY * BALLOON_RADIUS * (1 / ORDERS + 1 / (ORDERS + 1))
_TENSION = PRESSURE * BALLOON_RADIUS / 2
MEMBRANE_HZ = np.sqrt((ORDERS - 1) * (ORDERS + 2) * _TENSION / _MOVING_MASS) / (TAU * BALLOON_RADIUS)


def cavity(rng: Generator, q: float, floor: float = 0.0) -> Response:
    """The hollow ring. A real balloon is no sphere, so each mode is a little off."""
    tuned = CAVITY_HZ * rng.normal(1, 0.008, len(CAVITY_HZ))
    return resonances(((hz, q, rng.uniform(0.6, 1) * (tuned[0] / hz) ** 0.5) for hz in tuned), floor)


def membrane(rng: Generator, q: float, floor: float = 0.0) -> Response:
    return resonances(((hz, q, rng.uniform(0.5, 1)) for hz in MEMBRANE_HZ[1:]), floor)


def ring(rng: Generator, t: Signal, bend: Signal, contact: float, decay: float = 1.0) -> Signal:
    """The modes after a blow of `contact` seconds. `bend` scales their pitch as the tension changes."""
    turns = cycles(bend)
    angle = np.cos(rng.uniform(0.05, 0.4))  # between the blow and the listener
    sound = np.zeros(len(t))
    for order, hz in zip(ORDERS, MEMBRANE_HZ, strict=True):
        radiated = hz**2 / (hz**2 + 260**2)  # slow modes only push air from side to side
        level = radiated * (0.3 + abs(eval_legendre(order, angle))) / (1 + (hz * contact) ** 2)
        for twin, split in ((1, 0.0), (0.4, rng.uniform(0.01, 0.03))):  # an egg's modes come in close pairs
            envelope = struck(t, contact / 4, decay * 0.075 * (200 / hz) ** 0.6)
            sound += twin * level * envelope * np.sin(TAU * hz * (1 + split) * turns + rng.normal(0, 0.5))
    for hz in CAVITY_HZ * rng.normal(1, 0.006, len(CAVITY_HZ)):
        level = 0.26 * rng.uniform(0.5, 1) / (1 + (hz * contact / 3) ** 2)
        envelope = struck(t, 0.0006, decay * 0.075 * (750 / hz) ** 0.5)
        sound += level * envelope * np.sin(TAU * hz * cycles(bend**0.2) + rng.uniform(0, TAU))
    return filtered(sound, high_pass(90))


def stick_slip(rng: Generator, hz: Signal, grip: Signal, *, roughness: float, loop: bool = False) -> Signal:
    """Rubber that catches and lets go `hz` times a second. Each slip kicks the skin and the air inside."""
    jitter = unit(filtered(rng.standard_normal(len(hz)), low_pass(float(hz.mean()) / 2)))
    turns = cycles(hz * np.exp(0.06 * roughness * jitter), loop=loop)
    count = int(turns[-1]) + 1
    # Near its limit the contact slips long and short by turns, which adds the octave below.
    sizes = 1 + roughness * (0.35 * rng.standard_normal(count) + 0.3 * (-1) ** np.arange(count))
    slips = impulses(turns, sizes) * grip / np.sqrt(hz)
    hollow = filtered(slips, cavity(rng, 22, floor=0.12))
    return unit(filtered(hollow + 0.6 * filtered(slips, membrane(rng, 14)), low_pass(5200), high_pass(140)))
