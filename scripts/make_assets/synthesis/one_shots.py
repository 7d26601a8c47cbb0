"""Sounds that happen once. Each function makes one variant."""

import numpy as np
from numpy.random import Generator

from balloon_app.scene.frame import BALLOON_RADIUS
from synthesis.dsp import (
    TAU,
    Signal,
    add_at,
    clock,
    curve,
    filtered,
    high_pass,
    low_pass,
    noise,
    peaked,
    resonances,
    room_tail,
    struck,
)
from synthesis.instruments import celesta, marimba, pitch, plucked
from synthesis.rubber import SOUND_SPEED, cavity, ring, stick_slip


def _slap(rng: Generator, t: Signal, decay: float) -> Signal:
    """Air squeezed out from between the skin and whatever meets it."""
    return peaked(noise(rng, t, high_pass(700), low_pass(4500)) * struck(t, 0.0002, decay))


def _blow(rng: Generator, t: Signal, contact: float, decay: float = 1.0, tension: float = 1.0) -> Signal:
    bend = tension * (1 + rng.uniform(0.06, 0.12) * np.exp(-t / 0.025))  # the dent tightens the skin
    return peaked(ring(rng, t, bend, contact, decay))


def tap(rng: Generator, variant: int) -> Signal:
    t = clock(0.5)
    return _blow(rng, t, rng.uniform(0.0022, 0.0036)) + rng.uniform(0.16, 0.26) * _slap(rng, t, 0.004)


def pop(rng: Generator, variant: int) -> Signal:
    """A freed ball of air makes an N-wave as long as sound takes to cross it. The rest is room and rubber."""
    t = clock(0.8)
    crossing = 2 * BALLOON_RADIUS / SOUND_SPEED * rng.uniform(0.9, 1.25)
    phase = (t - 0.0008) / crossing
    n_wave = filtered(np.where((phase >= 0) & (phase < 1), 1 - 2 * phase, 0), low_pass(14_000))
    sound = n_wave + 0.5 * _slap(rng, t, 0.0025)  # the tear runs round the skin
    for delay in np.sort(rng.uniform(0.003, 0.03, 14)):  # floor, walls and ceiling
        add_at(
            sound, delay, filtered(n_wave, low_pass(rng.uniform(3000, 9000), 1)) * 0.0028 / (delay + 0.002)
        )
    tail = filtered(room_tail(rng, t, 0.8), high_pass(170), low_pass(1700, 1))
    sound += 0.42 * peaked(tail * struck(t - 0.002, 0.003, 0.6))
    sound += 0.3 * _blow(rng, t, 0.005, decay=0.35, tension=0.8)
    for flap in range(4):  # the scraps whip against themselves
        add_at(sound, 0.03 + 0.024 * flap + rng.uniform(0, 0.015), 0.2 * 0.6**flap * _slap(rng, t, 0.003))
    return np.tanh(2.4 * sound)  # as an ear or a microphone gives way under a real one


def bump(rng: Generator, variant: int) -> Signal:
    """The skin bellies out: its modes slide up as it tightens."""
    t = clock(0.5)
    rise = rng.uniform(0.09, 0.13)
    wobble = 1 + 0.05 * np.sin(TAU * 13 * t) * np.exp(-t / 0.15)
    swell = peaked(ring(rng, t, curve(t, (0, 1.2), (rise, 2.3), (0.3, 2.5)) * wobble, 0.009, decay=1.3))
    grip = curve(t, (0, 0), (0.03, 1), (rise + 0.04, 0))
    stretch = stick_slip(rng, curve(t, (0, 70), (rise, 210)), grip, roughness=0.6)
    return swell * curve(t, (0, 0), (0.025, 0.7), (rise, 1.5)) + 0.3 * peaked(stretch)


def spike(rng: Generator, variant: int) -> Signal:
    """A fast, tight stretch that ends in a taut ping."""
    t = clock(0.45)
    end = rng.uniform(0.07, 0.095)
    hz = curve(t, (0, 330), (end * 0.6, 720), (end, rng.uniform(1350, 1700)))
    grip = curve(t, (0, 0), (0.012, 0.6), (end - 0.012, 1), (end + 0.008, 0))
    sound = 0.7 * peaked(stick_slip(rng, hz, grip, roughness=0.2))
    ping = clock(0.34)
    add_at(sound, end, _blow(rng, ping, 0.0013, decay=0.7, tension=2.1) + 0.25 * _slap(rng, ping, 0.002))
    return sound


def flatten(rng: Generator, variant: int) -> Signal:
    t = clock(0.42)
    fall = rng.uniform(0.12, 0.17)
    sag = peaked(ring(rng, t, curve(t, (0, 2.4), (fall, 1.35), (0.3, 1.2)), 0.009, decay=1.2))
    sigh = noise(rng, t, cavity(rng, 9, floor=0.1), low_pass(1800)) * struck(t, 0.03, 0.05)
    return sag * curve(t, (0, 0), (0.02, 1)) + 0.25 * peaked(sigh)


def appear(rng: Generator, variant: int) -> Signal:
    """One quick puff, and the skin snaps round."""
    t = clock(0.7)
    full = rng.uniform(0.1, 0.13)
    puff = noise(rng, t, cavity(rng, 14, floor=0.15), low_pass(3500), high_pass(300))
    sound = 0.4 * peaked(puff * curve(t, (0, 0), (full * 0.8, 1), (full + 0.05, 0)))
    after = clock(0.55)
    add_at(sound, full, peaked(ring(rng, after, curve(after, (0, 1.3), (0.07, 2.0)), 0.006, decay=1.4)))
    return sound


def tie(rng: Generator, variant: int) -> Signal:
    """Two pulls on the neck, and the knot snaps home."""
    t = clock(0.62)
    hz = curve(t, (0, 380), (0.08, 640), (0.12, 470), (0.22, 980)) * rng.uniform(0.88, 1.15)
    grip = curve(t, (0, 0), (0.03, 0.7), (0.09, 0), (0.12, 0), (0.17, 1), (0.235, 0))
    sound = 0.5 * peaked(stick_slip(rng, hz, grip, roughness=0.5))
    snap = clock(0.35)
    add_at(sound, 0.25, 0.8 * _blow(rng, snap, 0.002, decay=0.7) + 0.6 * _slap(rng, snap, 0.003))
    return sound


def snip(rng: Generator, variant: int) -> Signal:
    """Blades slide, the fibres part, and the handles meet. Steel rings in the ratios of a free bar."""
    t = clock(0.3)
    shut = rng.uniform(0.055, 0.075)
    blades = np.outer(rng.normal(1, 0.03, 2) * (1150, 1420), (1, 2.756, 5.404, 8.933)).ravel()
    steel = resonances((hz, 180, 1) for hz in blades)
    rasp = noise(rng, t, high_pass(2500), low_pass(9000)) + 0.8 * noise(rng, t, steel, high_pass(2000))
    sound = 0.35 * peaked(rasp * curve(t, (0, 0), (shut * 0.8, 1), (shut + 0.004, 0)))
    for fibre in rng.uniform(0.55, 0.95, 5):
        add_at(sound, shut * fibre, 0.3 * _slap(rng, t, 0.0005))
    click = _slap(rng, t, 0.0012)
    add_at(sound, shut, 0.7 * click + 0.5 * peaked(filtered(click, steel)))
    return sound


def score(rng: Generator, variant: int) -> Signal:
    """Notes of the music's pentatonic scale, so that any run of them is a tune."""
    hz = pitch(("F5", "G5", "A5", "C6", "D6")[variant])
    sound = marimba(rng, hz, 0.9, 1.0) + 0.3 * plucked(rng, hz / 2, 0.9, 1.0)
    for step, ratio in enumerate((2, 4), 1):  # a quick sparkle of octaves
        add_at(sound, 0.05 * step, 0.45**step * celesta(rng, hz * ratio, 0.7, 1.0))
    return sound


def drop(rng: Generator, variant: int) -> Signal:
    sound = np.zeros(len(clock(1.3)))
    for beat, note in enumerate((("C5", "A4", "D4"), ("D5", "G4", "D4"), ("A4", "F4", "D4"))[variant]):
        for instrument in (marimba, plucked):
            add_at(sound, 0.14 * beat, instrument(rng, pitch(note), 1.0, 0.9 - 0.08 * beat))
    return sound
