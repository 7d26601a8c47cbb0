"""The cave's effects. They are dry, as the mixer adds the echo, and the tuned ones keep to F pentatonic."""

import numpy as np
from numpy.random import Generator

from synthesis.dsp import (
    TAU,
    Signal,
    add_at,
    bubble,
    clock,
    curve,
    cycles,
    filtered,
    high_pass,
    impulses,
    low_pass,
    noise,
    peaked,
    resonances,
    struck,
    unit,
    wander,
)
from synthesis.instruments import celesta, felt_piano, marimba, pad, pitch, plucked
from synthesis.music import Instrument

HIGH_NOTES = ("D6", "F6", "G6", "A6", "C7", "D7")


def run(rng: Generator, instrument: Instrument, notes: str, step: float, seconds: float) -> Signal:
    """Notes `step` seconds apart, all ringing to the end."""
    sound = np.zeros(len(clock(seconds)))
    for index, note in enumerate(notes.split()):
        add_at(sound, index * step, instrument(rng, pitch(note), seconds - index * step - 0.01, 0.9))
    return sound


def chips(rng: Generator, t: Signal, times: Signal, hz: tuple[float, float], fading: float) -> Signal:
    """Small stones that click at these times."""
    sound, short = np.zeros(len(t)), clock(0.06)
    for time in times:
        ring = resonances((rng.uniform(*hz), 22, 1) for _ in range(3))
        click = peaked(noise(rng, short, ring) * struck(short, 0.0002, rng.uniform(0.002, 0.008)))
        add_at(sound, time, click * rng.uniform(0.3, 1) * np.exp(-time / fading))
    return sound


def thud(rng: Generator, t: Signal, hz: float, decay: float) -> Signal:
    tone = np.sin(TAU * cycles(hz * (1 + np.exp(-t / 0.02))))
    return (tone + 0.4 * noise(rng, t, high_pass(hz), low_pass(5 * hz))) * struck(t, 0.001, decay)


def whoosh(rng: Generator, t: Signal, top: float) -> Signal:
    """Air that swells and brightens until `top` seconds."""
    swell = curve(t, (0, 0), (top, 1), (t[-1], 0))
    low, high = (noise(rng, t, resonances([(hz, 2, 1)]), low_pass(3 * hz)) for hz in (450, 1400))
    return swell * (low + swell**2 * high)


# Rewards and signals


def checkpoint(rng: Generator, variant: int) -> Signal:
    """A soft thump, a harp's sweep, and a bell-like chord that hangs in a shower of sparkles."""
    t = clock(3.4)
    sound = 0.5 * thud(rng, t, 87, 0.16) + 0.5 * run(rng, felt_piano, "F2 C3 A3", 0.0, 3.4)
    sound += 0.4 * run(rng, plucked, "F4 A4 C5 D5 F5 G5 A5 C6", 0.034, 3.4)
    sound += 0.6 * run(rng, celesta, ("C5 F5 A5 C6 F6", "A4 D5 G5 C6 F6")[variant], 0.085, 3.4)
    for note in ("F4", "C5", "A5"):
        add_at(sound, 0, pad(rng, pitch(note), 2.6, 0.22))
    for time in np.sort(rng.uniform(0.4, 1.9, 14)):
        add_at(sound, time, celesta(rng, pitch(rng.choice(HIGH_NOTES)), 1.0, 0.4 * np.exp(-0.9 * time)))
    return sound


def escape(rng: Generator, variant: int) -> Signal:
    """The first three notes of the toy's waltz, and the chord that they lead to."""
    sound = np.zeros(len(clock(3.6)))
    for instrument in (marimba, celesta):
        add_at(sound, 0, run(rng, instrument, "C5 F5 G5", 0.15, 1.4))
    add_at(sound, 0.45, 0.8 * run(rng, felt_piano, "F2 F3 C4 A4 F5 A5", 0.012, 3.1))
    add_at(sound, 0.45, 0.6 * run(rng, celesta, "A5 C6 F6 G6 A6 C7", 0.075, 3.1))
    return sound


def dead_end(rng: Generator, variant: int) -> Signal:
    return run(rng, celesta, ("A6 G6 D6 C6 G6", "G6 F6 D6 A5 F6")[variant], 0.11, 1.6)


def lesson(rng: Generator, variant: int) -> Signal:
    return run(rng, marimba, "A5 D6", 0.09, 0.7) + 0.4 * run(rng, celesta, "A5 D6", 0.09, 0.7)


def gas_low(rng: Generator, variant: int) -> Signal:
    return run(rng, marimba, "A4 F4 A4 F4", 0.16, 1.0)


def gas_full(rng: Generator, variant: int) -> Signal:
    return run(rng, marimba, "F5 A5 C6", 0.06, 0.7)


def menu(rng: Generator, variant: int) -> Signal:
    return marimba(rng, pitch("D5"), 0.35, 0.8)


def glint(rng: Generator, variant: int) -> Signal:
    return celesta(rng, pitch(HIGH_NOTES[variant]), 1.4, 0.7)


# Rock, mud and spiders


def shove(rng: Generator, variant: int) -> Signal:
    t = clock(0.4)
    spring = np.sin(TAU * cycles(curve(t, (0, 170), (0.12, 420 + 40 * variant)) + 25 * np.sin(TAU * 28 * t)))
    return thud(rng, t, 130, 0.05) + 0.7 * spring * struck(t, 0.01, 0.08) + 0.12 * whoosh(rng, t, 0.08)


def grip(rng: Generator, variant: int) -> Signal:
    t = clock(0.25)
    return chips(rng, t, np.array([0, 0.014, 0.05, 0.09]), (1500, 4500), 0.06) + 0.4 * thud(rng, t, 260, 0.02)


def stalactite_crack(rng: Generator, variant: int) -> Signal:
    """A snap, then ticks that crowd together as it works loose."""
    t = clock(0.8)
    snap = noise(rng, t, high_pass(900), low_pass(6000)) * struck(t, 0.0003, 0.009)
    groan = noise(rng, t, resonances([(190, 9, 1), (330, 9, 0.7)])) * curve(t, (0, 0), (0.55, 1), (0.8, 0))
    return 0.5 * snap + chips(rng, t, 0.7 * np.sqrt(rng.random(26)), (900, 3800), 9) + 0.08 * groan


def stalactite_shatter(rng: Generator, variant: int) -> Signal:
    t = clock(0.9)
    crash = noise(rng, t, high_pass(400), low_pass(3500)) * struck(t, 0.0005, 0.035)
    shards = chips(rng, t, 0.8 * rng.random(45) ** 2, (1200, 6000), 0.3)
    return thud(rng, t, 95, 0.07) + 0.5 * crash + shards


def drip(rng: Generator, variant: int) -> Signal:
    t = clock(0.22)
    return bubble(t, (980, 1250, 1500, 1130)[variant], 0.028, 0.2) + 0.15 * chips(
        rng, t, t[:1], (3e3, 6e3), 1
    )


def mud_swell(rng: Generator, variant: int) -> Signal:
    t = clock(0.8)
    gurgle = filtered(
        impulses(cycles(curve(t, (0, 14), (0.8, 38))), rng.uniform(0.3, 1, 40)),
        resonances([(300, 9, 1), (620, 7, 0.5)]),
    )
    tone = np.sin(
        TAU * cycles(curve(t, (0, 130), (0.8, 290 + 30 * variant)) * (1 + 0.06 * wander(rng, t, 18)))
    )
    return (peaked(gurgle) + 0.3 * tone) * curve(t, (0, 0), (0.55, 1), (0.8, 0))


def mud_burst(rng: Generator, variant: int) -> Signal:
    t = clock(0.45)
    sound = bubble(t, 230 + 35 * variant, 0.04, 0.45)
    sound += 0.2 * noise(rng, t, high_pass(500), low_pass(2200)) * struck(t, 0.001, 0.02)
    for time in rng.uniform(0.06, 0.3, 6):
        add_at(sound, time, 0.16 * bubble(clock(0.1), rng.uniform(500, 1200), 0.01, 0.2))
    return sound


def mud_splat(rng: Generator, variant: int) -> Signal:
    t = clock(0.45)
    squelch = noise(rng, t, resonances([(650, 3, 1), (1500, 4, 0.6)])) * np.exp(0.7 * wander(rng, t, 60))
    return 0.3 * squelch * struck(t, 0.003, 0.08) + thud(rng, t, 120, 0.05) + 0.5 * mud_burst(rng, variant)


def spider_hiss(rng: Generator, variant: int) -> Signal:
    t = clock(0.6)
    rattle = 0.6 + 0.4 * np.sin(TAU * cycles(curve(t, (0, 24), (0.6, 46))))
    breath = noise(rng, t, resonances([(3100, 4, 1), (5200, 5, 0.8)]), high_pass(1500), low_pass(8000))
    return breath * rattle * curve(t, (0, 0), (0.06, 0.7), (0.4, 1), (0.6, 0))


def spider_drop(rng: Generator, variant: int) -> Signal:
    """Silk running out, like a zip."""
    t = clock(0.45)
    turns = cycles(curve(t, (0, 1500 + 150 * variant), (0.45, 420)))
    return (np.sin(TAU * turns) * (1 + 0.7 * np.sin(TAU * turns / 12)) + 0.2 * whoosh(rng, t, 0.1)) * struck(
        t, 0.02, 0.15
    )


def spider_knocked(rng: Generator, variant: int) -> Signal:
    t = clock(0.55)
    hz = curve(t, (0, 1300), (0.07, 2100 + 200 * variant), (0.55, 800)) * (1 + 0.05 * np.sin(TAU * 24 * t))
    return thud(rng, t, 240, 0.03) + 0.45 * np.sin(TAU * cycles(hz)) * struck(t, 0.03, 0.17)


def gust_warning(rng: Generator, variant: int) -> Signal:
    t = clock(1.2)
    moan = np.sin(TAU * cycles(curve(t, (0, 300), (1.2, 520)) * (1 + 0.015 * wander(rng, t, 30))))
    return whoosh(rng, t, 0.9) + 0.8 * moan * curve(t, (0, 0), (0.9, 1), (1.2, 0))


# Loops


def bubbling(rng: Generator, t: Signal, count: int, hz: tuple[float, float], decay: float) -> Signal:
    sound = np.zeros(len(t))
    for time in rng.uniform(0, t[-1], count):
        add_at(sound, time, rng.uniform(0.3, 1) * bubble(clock(8 * decay), rng.uniform(*hz), decay, 0.25))
    return unit(sound)


def vent(rng: Generator, variant: int) -> Signal:
    t = clock(4.0)
    jet = noise(rng, t, resonances([(700, 3, 1), (1900, 3, 0.6)], floor=0.15), high_pass(200), low_pass(4500))
    return jet * np.exp(0.18 * wander(rng, t, 5)) + 0.3 * bubbling(rng, t, 30, (500, 1100), 0.014)


def refill(rng: Generator, variant: int) -> Signal:
    """A bottle filling. The bank raises its pitch with the level."""
    t = clock(2.0)
    return bubbling(rng, t, 70, (750, 1050), 0.016) + 0.5 * noise(rng, t, resonances([(880, 30, 1)]))


def draught(rng: Generator, variant: int) -> Signal:
    t = clock(5.0)
    howls = sum(
        noise(rng, t, resonances([(hz, 24, 1)])) * np.exp(0.6 * wander(rng, t, 0.9)) for hz in (390, 540, 810)
    )
    return noise(rng, t, high_pass(120), low_pass(1100)) * np.exp(0.25 * wander(rng, t, 2)) + 0.3 * howls


def spider_walk(rng: Generator, variant: int) -> Signal:
    t = clock(2.4)
    return chips(rng, t, np.arange(30) * 0.08 + rng.uniform(0, 0.035, 30), (2200, 5200), np.inf)


def mud_simmer(rng: Generator, variant: int) -> Signal:
    return bubbling(rng, clock(4.0), 20, (170, 460), 0.03)


def fairy(rng: Generator, variant: int) -> Signal:
    sound = np.zeros(len(clock(3.0)))
    for step in range(24):
        add_at(sound, step / 8, celesta(rng, pitch(rng.choice(HIGH_NOTES)), 0.8, rng.uniform(0.3, 0.8)))
    return sound


def crystal(rng: Generator, variant: int) -> Signal:
    """Glass that sings an open fifth, slowly beating."""
    t = clock(4.0)
    partials = ((587.25, 1), (587.75, 0.6), (880, 0.6), (880.75, 0.4), (1760.25, 0.12))  # whole turns in 4 s
    return np.sum([level * np.sin(TAU * (hz * t + rng.random())) for hz, level in partials], axis=0)


def cave_air(rng: Generator, variant: int) -> Signal:
    """The breath of a large hollow, different in each ear."""
    t = clock(12.0)
    hollow = resonances([(73.4, 8, 1), (147, 12, 0.9), (220, 14, 0.7), (440, 16, 0.3)], floor=0.08)
    ears = [
        noise(rng, t, hollow, high_pass(50), low_pass(900)) * np.exp(0.3 * wander(rng, t, 0.25)) for _ in "LR"
    ]
    return np.stack(ears, axis=1)


def daylight(rng: Generator, variant: int) -> Signal:
    """A breeze in leaves, and three birds that each have a call of their own."""
    t = clock(10.0)
    sound = 0.05 * noise(rng, t, high_pass(300), low_pass(2000)) * np.exp(0.4 * wander(rng, t, 0.4))
    # Hz from and to, s, repeats.
    calls = ((2600, 3900, 0.09, 4), (4300, 3100, 0.16, 2), (3300, 3700, 0.045, 9))
    for phrase in range(8):
        start, end, seconds, repeats = calls[phrase % 3]
        short, time, level = clock(seconds), 1.25 * phrase + rng.uniform(0, 0.5), rng.uniform(0.2, 0.6)
        for repeat in range(repeats):
            hz = curve(short, (0, start), (seconds, end)) * rng.uniform(0.96, 1.04) + 90 * np.sin(
                TAU * 55 * short
            )
            chirp = np.sin(TAU * cycles(hz)) * np.sin(np.pi * short / seconds) ** 2
            add_at(sound, time + 1.5 * seconds * repeat, level * chirp)
    return sound
