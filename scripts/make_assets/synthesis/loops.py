"""Sounds that last. Each function makes one variant, which loops."""

import numpy as np
from numpy.random import Generator

from synthesis.dsp import (
    TAU,
    Signal,
    clock,
    curve,
    cycles,
    filtered,
    high_pass,
    impulses,
    low_pass,
    noise,
    resonances,
    unit,
    wander,
)
from synthesis.instruments import pitch
from synthesis.rubber import cavity, membrane, stick_slip

NECK = [(1750, 5, 1.0), (3500, 6, 0.8), (5300, 6, 0.5), (7100, 6, 0.3)]  # an open pipe of 10 cm: Hz, Q, gain
LIPS = [(330, 3, 0.8), (880, 5, 1.0), (2250, 8, 0.35), (3300, 8, 0.2)]  # rounded, as for "oo"
OPEN_MOUTH = [(720, 5, 0.6), (1350, 7, 1.0), (2600, 9, 0.7), (3700, 9, 0.45)]  # as for "ah"


def rub(rng: Generator, variant: int) -> Signal:
    """A finger's squeak glides with its speed, jumps between registers, and breaks into a judder."""
    t = clock(3.2)
    register = np.tanh(6 * wander(rng, t, 2.5))
    hz = (520, 620, 450)[variant] * np.exp(
        0.2 * wander(rng, t, 3) + 0.16 * register + 0.02 * wander(rng, t, 25)
    )
    singing = 0.5 + 0.5 * np.tanh(2.2 * wander(rng, t, 3) + 1.3)
    squeak = stick_slip(rng, hz, singing * np.exp(0.2 * wander(rng, t, 12)), roughness=0.22, loop=True)
    judder = stick_slip(rng, hz / 7, 1.1 - singing, roughness=0.9, loop=True)
    return squeak + 0.4 * judder + 0.05 * noise(rng, t, cavity(rng, 8, floor=0.3), low_pass(4000))


def creak(rng: Generator, variant: int) -> Signal:
    """Overstretched rubber gives in slow, hard slips, under a thin whine."""
    t = clock(3.0)
    strain = wander(rng, t, 2)
    slips = stick_slip(rng, 42 * np.exp(0.45 * strain), np.exp(0.3 * strain), roughness=0.8, loop=True)
    whining = np.maximum(np.tanh(strain), 0) ** 2
    whine = stick_slip(rng, 1050 * np.exp(0.09 * strain), whining, roughness=0.3, loop=True)
    return np.tanh(0.3 * (unit(filtered(slips, high_pass(420, 1))) + 0.25 * whine))


def inflate(rng: Generator, variant: int) -> Signal:
    """Two long breaths through pursed lips into the ringing cavity, each followed by a quick one in."""
    t = clock(3.4)
    split = rng.uniform(1.6, 1.8)
    blowing, gasping, lips_part = np.zeros((3, len(t)))
    for start, end in ((0.0, split), (split, 3.4)):
        since, out = t - start, end - start - 0.36
        blowing += curve(since, (0, 0), (0.05, 0.9), (0.25, 1), (out - 0.2, 0.7), (out, 0))
        gasping += curve(since, (out - 0.02, 0), (out + 0.2, 1), (out + 0.33, 0))
        lips_part += curve(since, (0, 0), (0.012, 1), (0.09, 0))
    stream = noise(rng, t, resonances(LIPS, 0.08), high_pass(150), low_pass(6000))
    # The cavity's ring falls a little through each breath, as the balloon grows.
    growth = np.where(t < split, t / split, (t - split) / (3.4 - split))
    warped = cycles(1.04 - 0.08 * growth)
    hollow = np.interp(warped / warped[-1] * t[-1], t, noise(rng, t, cavity(rng, 70), low_pass(3500, 1)))
    jet = noise(rng, t, resonances(NECK, 0.1), low_pass(7000))
    blow = (0.7 * stream + 0.9 * hollow + 0.25 * jet * blowing) * np.exp(0.13 * wander(rng, t, 22))
    gasp = noise(rng, t, resonances(OPEN_MOUTH, 0.04), high_pass(400), low_pass(7000))
    return (
        blow * blowing
        + 0.42 * gasp * gasping
        + 0.9 * noise(rng, t, membrane(rng, 8), low_pass(400)) * lips_part
    )


def deflate(rng: Generator, variant: int) -> Signal:
    """A jet of 60 m/s through a 4 mm gap peaks near 3 kHz. The neck colours it, and sometimes sings."""
    t = clock(3.0)
    narrow = 0.5 + 0.5 * np.tanh(wander(rng, t, 2))
    wide_jet = noise(rng, t, resonances(NECK, 0.12), high_pass(900), low_pass(7000))
    narrow_jet = noise(
        rng, t, resonances(((1.2 * hz, q, g) for hz, q, g in NECK), 0.12), high_pass(1500), low_pass(8000)
    )
    jet = (wide_jet * np.sqrt(1 - narrow) + narrow_jet * np.sqrt(narrow)) * np.exp(0.12 * wander(rng, t, 45))
    turns = cycles((1150 + 140 * variant) * np.exp(0.16 * narrow + 0.005 * wander(rng, t, 60)), loop=True)
    whistle = sum(np.sin(TAU * harmonic * turns) / harmonic**1.5 for harmonic in range(1, 5))
    return jet + 0.55 * whistle * narrow**2 + 0.4 * noise(rng, t, cavity(rng, 45), low_pass(1800))


def flutter(rng: Generator, variant: int) -> Signal:
    """The slack neck is a reed: it opens, lets out a puff, and slaps shut, while the balloon whirls."""
    t = clock(2.6)
    whirl = np.sin(TAU * cycles(6.5 * np.exp(0.25 * wander(rng, t, 1.5)), loop=True))
    drift = 0.1 * wander(rng, t, 3) + 0.05 * whirl + 0.035 * wander(rng, t, 50)
    turns = cycles((74, 86, 66)[variant] * np.exp(drift), loop=True)
    lopsided = 1 + 0.22 * np.cos(np.pi * turns)  # it flaps to each side by turns
    opening = np.maximum(np.sin(TAU * turns - 1.3) + 0.3, 0) ** 1.3 * lopsided
    puffs = unit(filtered(opening, high_pass(400, 2), resonances([(260, 2.5, 1.5), (620, 4, 1.2)], 0.4)))
    slaps = impulses(turns, rng.lognormal(0, 0.25, 400)) * lopsided
    slaps = unit(filtered(slaps, resonances([(480, 4, 2), (980, 5, 1.6), *NECK], 0.05), low_pass(4200)))
    rush = unit(noise(rng, t, resonances(NECK, 0.2), low_pass(6000)) * opening)
    sound = 0.8 * puffs + slaps + 0.35 * rush
    return np.tanh(0.3 * (sound + filtered(sound, cavity(rng, 20))) * (1 + 0.22 * whirl))


def hum(rng: Generator, variant: int) -> Signal:
    """A rubbed glass bowl in the music's key: every partial is a close pair that beats, under a shimmer."""
    seconds = 6.0
    t = clock(seconds)
    root = pitch("F3")
    sound = np.zeros(len(t))
    for ratio, level in (
        (0.5, 0.3),
        (1, 1),
        (1.5, 0.55),
        (2, 0.7),
        (3, 0.3),
        (4, 0.15),
        (4.5, 0.06),
        (6, 0.035),
    ):
        turns = round(root * ratio * seconds)
        swell = np.exp(0.1 * min(ratio, 4) * wander(rng, t, 0.6))
        for beats, share in ((0, 1), (int(rng.integers(2, int(5 + 2 * ratio))), 0.35)):
            sound += level * share * swell * np.sin(TAU * ((turns + beats) * t / seconds + rng.random()))
    for ratio in (8, 9, 10, 12, 13.5, 16, 18):
        glint = noise(rng, t, resonances([(root * ratio, 900, 1)]), resonances([(root * ratio, 60, 1)]))
        sound += 0.022 * glint * np.exp(0.6 * wander(rng, t, 1.2))
    return sound + 0.03 * noise(rng, t, high_pass(300), low_pass(900)) * np.exp(0.4 * wander(rng, t, 0.8))


def fan(rng: Generator, variant: int) -> Signal:
    """Five blades chop a gusty stream, over the motor's whir."""
    t = clock(3.0)
    shaft = cycles((23 + variant) * np.exp(0.004 * wander(rng, t, 1.5)), loop=True)
    blades = sum(
        np.sin(TAU * (5 * harmonic * shaft + rng.random())) / harmonic**0.8 for harmonic in range(1, 9)
    )
    chop = 1 + 0.25 * np.sin(TAU * 5 * shaft) + 0.1 * np.sin(TAU * shaft)
    gust = wander(rng, t, 2)
    stream = noise(rng, t, high_pass(130), low_pass(650, 1), low_pass(3200)) * np.exp(0.12 * gust)
    grille = noise(rng, t, resonances([(1150, 6, 1), (1900, 7, 0.7), (3100, 6, 0.4)]), low_pass(5000))
    return (
        chop * (stream + 0.25 * grille * np.exp(0.35 * gust)) + 0.5 * blades + 0.04 * np.sin(TAU * 54 * shaft)
    )
