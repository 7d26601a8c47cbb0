"""The sounds of the cave's trials and fireflies."""

import numpy as np
from numpy.random import Generator

from synthesis.cave import chips, run, thud, whoosh
from synthesis.dsp import TAU, Signal, clock, cycles, high_pass, low_pass, noise, peaked, struck
from synthesis.instruments import celesta, marimba, pitch, plucked


def firefly(rng: Generator, variant: int) -> Signal:
    return run(rng, celesta, ("C6 F6 A6", "D6 G6 C7", "F6 A6 D7")[variant], 0.055, 1.0)


def squeezed(rng: Generator, variant: int) -> Signal:
    """A cork that comes out."""
    t = clock(0.25)
    return np.sin(TAU * cycles(260 + 620 * np.minimum(t / 0.07, 1))) * struck(t, 0.003, 0.04)


def geyser_blast(rng: Generator, variant: int) -> Signal:
    t = clock(1.4)
    steam = peaked(noise(rng, t, high_pass(900), low_pass(6000))) * struck(t, 0.01, 0.3)
    return (
        1.2 * thud(rng, t, 70, 0.14)
        + 0.8 * steam
        + 0.4 * chips(rng, t, rng.uniform(0, 0.7, 14), (700, 3000), 0.4)
    )


def gate_click(rng: Generator, variant: int) -> Signal:
    t = clock(0.2)
    return chips(rng, t, np.array([0, 0.03]), (900, 2200), 1.0) + 0.5 * thud(rng, t, 190, 0.025)


def gate_open(rng: Generator, variant: int) -> Signal:
    """The ratchet runs away, and the gate hits its stop."""
    t = clock(1.5)
    rattle = chips(rng, t, 0.6 * np.linspace(0, 1, 14) ** 0.7, (800, 2000), 2.0)
    stop = np.roll(thud(rng, t, 80, 0.1), len(clock(0.62)))
    return 0.7 * rattle + stop + 0.4 * run(rng, marimba, "F4 A4 C5 F5", 0.12, 1.5)


def lantern_taken(rng: Generator, variant: int) -> Signal:
    t = clock(1.0)
    return 0.3 * peaked(whoosh(rng, t, 0.12)) + run(rng, plucked, "C4 F4 C5", 0.07, 1.0)


def bramble_wither(rng: Generator, variant: int) -> Signal:
    t = clock(1.6)
    twigs = chips(rng, t, rng.uniform(0, 0.9, 45), (1500, 5000), 0.6)
    return 0.6 * twigs + 0.6 * run(rng, celesta, "F5 G5 A5 C6 D6 F6", 0.07, 1.6)


def web_twang(rng: Generator, variant: int) -> Signal:
    t = clock(0.6)
    turns = cycles(pitch("D3") * (1 + 0.12 * np.sin(TAU * 11 * t) * np.exp(-t / 0.25)))
    return sum(np.sin(TAU * n * turns) / n for n in range(1, 6)) * struck(t, 0.004, 0.13)


def web_tear(rng: Generator, variant: int) -> Signal:
    t = clock(0.7)
    threads = chips(rng, t, rng.uniform(0, 0.22, 40), (2000, 6500), 0.3)
    return threads + 0.5 * run(rng, plucked, "D5 A5 D6", 0.04, 0.7)
