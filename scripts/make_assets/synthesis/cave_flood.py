"""The sounds of the flood, and the music of the chase."""

import numpy as np
from numpy.random import Generator

from synthesis.cave import bubbling, chips, thud
from synthesis.cave_music import harmony, twice
from synthesis.dsp import Signal, clock, curve, ended, high_pass, low_pass, noise, peaked, resonances, wander
from synthesis.instruments import celesta, felt_piano, marimba, pad, plucked, shaker
from synthesis.music import OfflineRender, notes


def flood_breaks(rng: Generator, variant: int) -> Signal:
    """Rock gives way far below, with a boom and a slide of stones, and water comes after it."""
    t = clock(3.2)
    rumble = peaked(noise(rng, t, high_pass(45), low_pass(190, 3)) * np.exp(0.5 * wander(rng, t, 9)))
    gush = peaked(noise(rng, t, high_pass(250), low_pass(2200)))
    return (
        0.8 * thud(rng, t, 55, 0.35)
        + rumble * curve(t, (0, 0.4), (0.4, 1), (3.2, 0))
        + 0.45 * chips(rng, t, rng.uniform(0, 1.3, 40), (350, 1900), 0.8)
        + 0.45 * gush * curve(t, (0.4, 0), (1.4, 1), (3.2, 0))
    )


def flood(rng: Generator, variant: int) -> Signal:
    """Rushing water is countless bubbles, the small ones far outnumbering the large, over a heaving roar."""
    t = clock(6.0)
    bubbles = (
        0.6 * bubbling(rng, t, 90, (160, 420), 0.03)
        + 0.6 * bubbling(rng, t, 600, (400, 1200), 0.012)
        + 0.35 * bubbling(rng, t, 1800, (1100, 3400), 0.004)
    )
    roar = noise(rng, t, high_pass(60), low_pass(420)) + 0.4 * noise(rng, t, high_pass(700), low_pass(3800))
    return bubbles + roar * np.exp(0.3 * wander(rng, t, 1.2))


def held_under(rng: Generator, variant: int) -> Signal:
    """Gulps of escaping gas. The bank raises their pitch as the time runs out."""
    t = clock(2.0)
    gulps = (0.5 + 0.5 * np.cos(2 * np.pi * 5 * t)) ** 2
    return gulps * (bubbling(rng, t, 90, (480, 760), 0.022) + 0.4 * noise(rng, t, resonances([(587, 14, 1)])))


def _drum(rng: Generator, hz: float, seconds: float, force: float) -> Signal:
    return force * ended(thud(rng, clock(seconds), hz, 0.09))


def torrent(rng: Generator, variant: int) -> Signal:
    """The Long Climb's rising tune in the minor and in a hurry, over drums that go three, three, two."""
    bars = twice(
        "Dm D4:.5 F4:.5 A4:.5 D5:1.5 A4 | Dm D5:.5 E5:.5 F5:.5 E5:1.5 D5 | Bb F4:.5 A4:.5 D5:.5 F5:1.5 D5 |"
        "C G4:.5 C5:.5 E5:.5 G5:1.5 E5 | Dm A4:.5 D5:.5 F5:.5 A5:1.5 F5 | Bb D5:.5 F5:.5 A5:.5 Bb5:1.5 A5 |"
        "C G5:1.5 A5:1.5 C6 | Asus A5:1.5 E5:1.5 C#5",
        4,
    )
    show = OfflineRender(rng, 64, tempo=160)
    for beat, hz, length in notes(bars, 4):
        show.play(felt_piano, hz, beat, length + 0.5, 0.9, 0.9, 0.1)
        if beat >= 32:
            show.play(celesta, 2 * hz, beat, length + 1.5, 0.6, 0.25, 0.5)
    for beat, bass, hand in harmony(bars, 4):
        show.play(pad, hand[0], beat - 0.5, 5.2, 0.9, 0.1, -0.5)
        for eighth in range(8):
            accent = eighth in (0, 3, 6)
            show.play(
                plucked, bass * (1 if accent else 2), beat + eighth / 2, 0.7, 0.5 + 0.35 * accent, 0.6, -0.1
            )
            show.play(shaker, 5200, beat + eighth / 2, 0.3, 0.6 - 0.3 * accent, 0.06, 0.5)
            if accent:
                show.play(
                    _drum, (73.4, 110, 98)[eighth // 3], beat + eighth / 2, 1.2, 0.8, 0.4, 0.05 * eighth
                )
        for sixteenth in range(16) if beat >= 16 else ():
            show.play(
                marimba, hand[sixteenth % 4], beat + sixteenth / 4, 0.8, 0.5, 0.3, 0.08 * sixteenth - 0.6
            )
    return show.in_hall(2.2, 0.3)
