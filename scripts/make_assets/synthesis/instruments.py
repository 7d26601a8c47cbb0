"""Instruments, each a function of pitch, length in seconds and force from 0 to 1."""

from collections.abc import Iterable

import numpy as np
from numpy.random import Generator

from synthesis.dsp import TAU, Signal, clock, curve, ended, high_pass, low_pass, noise, struck

HIGHEST_PARTIAL = 11_000  # Hz


def pitch(note: str) -> float:
    """Hz of a name such as "A4", "Bb2" or "F#5"."""
    semitone = "C.D.EF.G.A.B".index(note[0]) + note.count("#") - note[1:].count("b")
    return 440 * 2 ** (int(note[-1]) - 4 + (semitone - 9) / 12)


def _modes(t: Signal, attack: float, modes: Iterable[tuple[float, float, float]]) -> Signal:
    """Decaying partials, each (Hz, level, time constant)."""
    sound = np.zeros(len(t))
    for hz, level, decay in modes:
        if hz < HIGHEST_PARTIAL:
            sound += level * np.exp(-t / decay) * np.sin(TAU * hz * t)
    return sound * -np.expm1(-t / attack)


def _knock(rng: Generator, t: Signal, cutoff: float, decay: float) -> Signal:
    return noise(rng, t, high_pass(cutoff / 5), low_pass(cutoff, 3)) * struck(t, 0.001, decay)


def felt_piano(rng: Generator, hz: float, seconds: float, force: float) -> Signal:
    """Stiff strings under a soft hammer. Each partial falls fast, then lingers on a slightly flat twin."""
    t = clock(seconds)
    sustain = 2.4 * (220 / hz) ** 0.55
    stiffness = 2.2e-4 * max(hz / 220, 0.5)
    modes = []
    for n in range(1, 19):
        partial = n * hz * np.sqrt(1 + stiffness * n * n)
        hammer = abs(np.sin(np.pi * n / 8.3)) / np.sin(np.pi / 8.3) / n**1.4
        level = hammer / (1 + (partial / (600 + 2200 * force + 0.8 * hz)) ** 2.5)
        decay = sustain / (1 + 0.12 * n + (partial / 2200) ** 2)
        modes += [
            (partial, 0.6 * level, decay / 3.5),
            (partial * rng.uniform(0.9991, 0.9997), 0.4 * level, 1.4 * decay),
        ]
    return force * ended(_modes(t, 0.003, modes) + 0.03 * _knock(rng, t, 700, 0.02), 0.3)


def celesta(rng: Generator, hz: float, seconds: float, force: float) -> Signal:
    """A steel bar over a wooden box, which holds the fundamental while the bar's overtones die."""
    t = clock(seconds)
    decay = 0.55 * (880 / hz) ** 0.4
    overtones = (
        (1, 1, 1),
        (1.0012, 0.25, 1.2),
        (2, 0.12, 0.5),
        (2.756, 0.1 * force, 0.12),
        (4, 0.04, 0.3),
        (5.404, 0.05 * force, 0.05),
    )
    modes = [(hz * ratio, level, decay * share) for ratio, level, share in overtones]
    return force * ended(_modes(t, 0.0012, modes) + 0.04 * _knock(rng, t, 2500, 0.005), seconds / 2)


def marimba(rng: Generator, hz: float, seconds: float, force: float) -> Signal:
    """A wooden bar, carved so that its overtones lie near four and ten times its pitch."""
    t = clock(seconds)
    decay = 0.3 * (440 / hz) ** 0.6
    modes = [
        (hz, 1, decay),
        (2 * hz, 0.05, decay / 2),
        (3.99 * hz, 0.35 * force, decay / 5),
        (9.9 * hz, 0.09 * force, decay / 14),
    ]
    return force * ended(_modes(t, 0.0012, modes) + 0.12 * _knock(rng, t, 1600, 0.005), seconds / 3)


def plucked(rng: Generator, hz: float, seconds: float, force: float) -> Signal:
    """A nylon string, plucked with the thumb about a fifth of the way along."""
    t = clock(seconds)
    decay = 0.5 * (110 / hz) ** 0.4
    modes = [
        (n * hz, np.sin(np.pi * n * 0.19) / n**1.5 / 0.56, decay / (1 + 0.4 * (n - 1))) for n in range(1, 15)
    ]
    return force * ended(_modes(t, 0.003, modes) + 0.03 * _knock(rng, t, 1200, 0.008), 0.12)


def pad(rng: Generator, hz: float, seconds: float, force: float) -> Signal:
    """Three soft, slightly mistuned reeds that swell and die away."""
    t = clock(seconds)
    sound = np.zeros(len(t))
    for cents in (-5, 0, 4):
        turns = hz * 2 ** (cents / 1200) * t + 0.05 * np.sin(TAU * (rng.uniform(3.5, 5) * t + rng.random()))
        for n in range(1, 7):
            sound += np.sin(TAU * (n * turns + rng.random())) / n**1.4 / (1 + (n * hz / 1200) ** 2)
    return force * sound * curve(t, (0, 0), (0.35 * seconds, 1), (0.65 * seconds, 0.8), (seconds, 0)) / 3


def shaker(rng: Generator, hz: float, seconds: float, force: float) -> Signal:
    t = clock(seconds)
    return force * ended(noise(rng, t, high_pass(hz, 4), low_pass(1.6 * hz, 4)) * struck(t, 0.02, 0.022))
