"""The voice of a balloon with a face."""

import numpy as np
from numpy.random import Generator

from synthesis.dsp import TAU, Signal, add_at, clock, curve, cycles, filtered, noise, peaked, resonances


def giggle(rng: Generator, variant: int) -> Signal:
    """A run of short "hee"s on helium. Each starts with a breath and arches in pitch, and the run falls."""
    sound, t = np.zeros(len(clock(0.95))), clock(0.125)
    vowel = resonances([(800, 3, 1), (3300 + 120 * variant, 7, 0.7), (4500, 8, 0.3)], 0.04)
    count, top, start = 5 + variant % 2, rng.uniform(700, 800), 0.0
    for syllable in range(count):
        pitch = top * (0.88 if syllable == 0 else 0.945 ** (syllable - 1)) * rng.uniform(0.985, 1.015)
        phase = TAU * cycles(pitch * curve(t, (0, 0.9), (0.05, 1.07), (0.125, 0.86)))
        buzz = np.sum([np.sin(harmonic * phase) / harmonic**1.3 for harmonic in range(1, 10)], axis=0)
        voiced = peaked(filtered(buzz, vowel)) * curve(t, (0.015, 0), (0.04, 1), (0.07, 0.7), (0.115, 0))
        breath = 0.05 * noise(rng, t, vowel) * curve(t, (0, 0), (0.015, 1), (0.05, 0.2), (0.12, 0))
        add_at(sound, start, (voiced + breath) * 0.86 ** abs(syllable - 1))
        start += rng.uniform(0.115, 0.13) + 0.005 * syllable
    return sound
