"""What taut latex, foil and water sound like."""

import numpy as np
from numpy.random import Generator

from synthesis.dsp import (
    Signal,
    add_at,
    bubble,
    clock,
    curve,
    high_pass,
    low_pass,
    noise,
    peaked,
    resonances,
    struck,
    wander,
)
from synthesis.rubber import cavity, ring


def _buckles(rng: Generator, t: Signal, times: Signal, fading: float) -> Signal:
    """Each crease that snaps through is a click. As in crumpled paper, most are faint and a few are loud."""
    sound, short = np.zeros(len(t)), clock(0.02)
    for time in times:
        film = resonances(((rng.uniform(1800, 8500), 6, 1) for _ in range(3)), 0.1)
        click = peaked(noise(rng, short, film, high_pass(900)) * struck(short, 5e-5, rng.uniform(4e-4, 2e-3)))
        add_at(sound, time, click * min(0.12 * rng.pareto(1.4) + 0.08, 1) * np.exp(-time / fading))
    return sound


def _bubbles(rng: Generator, t: Signal, times: Signal, hz: tuple[float, float], fading: float) -> Signal:
    sound, short = np.zeros(len(t)), clock(0.12)
    for time in times:
        pitch = np.exp(rng.uniform(*np.log(hz)))
        level = rng.uniform(0.2, 1) * (hz[0] / pitch) ** 0.4 * np.exp(-time / fading)
        add_at(sound, time, level * bubble(short, pitch, min(9 / pitch, 0.022), rng.uniform(0.03, 0.14)))
    return sound


def ping(rng: Generator, variant: int) -> Signal:
    """A knuckle on a drum-tight skin: a short blow reaches the high modes, and the air inside rings."""
    t = clock(0.6)
    knock = ring(rng, t, 1.5 + 0.05 * np.exp(-t / 0.015), rng.uniform(0.0009, 0.0013), decay=1.4)
    return peaked(knock) + 0.3 * peaked(noise(rng, t, cavity(rng, 120)) * struck(t, 0.0004, 0.09))


def crinkle(rng: Generator, variant: int) -> Signal:
    """Film has a dull knock, which does not ring, and then its creases settle."""
    t = clock(0.45)
    knock = peaked(ring(rng, t, np.full(len(t), 1.3), 0.003, decay=0.22))
    return 0.45 * knock + peaked(_buckles(rng, t, 0.4 * rng.random(90) ** 2, 0.16))


def slosh(rng: Generator, variant: int) -> Signal:
    """A heavy slap, and the little air that is trapped inside glugs with the wobble."""
    t = clock(0.6)
    thud = bubble(t, rng.uniform(125, 150), 0.045, -0.06)
    slap = peaked(noise(rng, t, high_pass(300), low_pass(1500)) * struck(t, 0.0006, 0.012))
    glugs = np.repeat([0.03, 0.2, 0.37], 3) + rng.uniform(0, 0.06, 9)
    return 0.6 * thud + 0.8 * slap + 0.75 * peaked(_bubbles(rng, t, glugs, (280, 750), 0.2))


def splash(rng: Generator, variant: int) -> Signal:
    """The slap of the mass, the hiss of its sheet, and the patter of what it threw up."""
    t = clock(1.3)
    slap = peaked(noise(rng, t, high_pass(140), low_pass(1100)) * struck(t, 0.002, 0.035))
    sheet = noise(rng, t, high_pass(900), low_pass(6000)) * np.exp(0.45 * wander(rng, t, 70))
    sheet = peaked(sheet * curve(t, (0, 0), (0.025, 1), (0.18, 0.5), (0.5, 0.12), (1.0, 0)))
    patter = peaked(_bubbles(rng, t, 0.03 + 1.1 * rng.random(170) ** 1.7, (500, 5000), 0.45))
    return 0.8 * slap + 0.9 * sheet + 0.5 * patter


def hiss(rng: Generator, variant: int) -> Signal:
    """Gas sighs out of a rip in film, which ticks as it sags."""
    t = clock(2.4)
    sigh = noise(rng, t, resonances([(3100 + 300 * variant, 1.6, 1), (6400, 2.5, 0.6)]), low_pass(11_000))
    return sigh * np.exp(0.12 * wander(rng, t, 9)) + 9 * _buckles(rng, t, rng.uniform(0, 2.4, 110), np.inf)


def pour(rng: Generator, variant: int) -> Signal:
    """A stream of water is a crowd of bubbles."""
    t = clock(2.4)
    stream = noise(rng, t, high_pass(800), low_pass(4500)) * np.exp(0.3 * wander(rng, t, 40))
    return 0.16 * stream + _bubbles(rng, t, rng.uniform(0, 2.4, 520), (380, 3200), np.inf)
