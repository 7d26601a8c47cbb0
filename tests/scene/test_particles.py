from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from balloon_app.base.tick import TICK
from balloon_app.base.vectors import Bounds
from balloon_app.scene.debris.particles import CLEARANCE, CONFETTI, DROPS, SOAKING, ParticleKind, Particles

ROOM = Bounds((-50, -CLEARANCE, -50), (50, 50, 50))


def one(kind, velocity, **more):
    particles = Particles(np.random.default_rng(0), ROOM)
    particles.add(kind, (0, 1, 0), np.array([velocity], float), **more)
    return particles


@settings(max_examples=25, deadline=None, derandomize=True)
@given(rise=st.floats(-3, 5), delay=st.floats(0, 0.2), ticks=st.integers(13, 80))
def test_a_drop_flies_on_a_parabola_whether_it_is_ticked_or_filmed(rise, delay, ticks):
    played = one(DROPS, (2, rise, 0), delays=delay)
    filmed = played.after(ticks * TICK)
    for _ in range(ticks):
        played.tick()
    age, flight = ticks * TICK - delay, (rise + np.sqrt(rise**2 + 2 * 9.81)) / 9.81
    flown = min(age, flight)
    for particles in (played, filmed):
        drops = particles.arrays().drops
        drops = drops[drops[:, 6] > 0]
        assert len(drops) == (age < flight + SOAKING)
        assert np.allclose(drops[:, :3], (2 * flown, 1 + rise * flown - 9.81 / 2 * flown**2, 0), atol=1e-5)


def test_a_particle_is_unseen_until_its_delay_is_over():
    particles = Particles(np.random.default_rng(0), ROOM)
    particles.join(one(DROPS, (0, 0, 0), delays=0.1), delay=0.2)
    assert [len(particles.after(seconds).arrays().drops) for seconds in (0.29, 0.31)] == [0, 1]


def test_drag_and_gravity_give_a_terminal_speed():
    flake = one(ParticleKind(shape="confetti", life=(9, 9), gravity=0.6, drag=6), (1, 0, 0))
    for _ in range(120):
        flake.tick()
    step = flake.arrays(1.0).confetti[0, :3] - flake.arrays(0.0).confetti[0, :3]
    assert step / TICK == pytest.approx((0, -0.1, 0), abs=0.006)  # A tick's error is drag * TICK / 2.


def test_one_that_is_held_neither_falls_nor_tumbles():
    slips = one(replace(CONFETTI, life=(1e9, 1e9)), (0, 0, 0))
    slips.join(slips)
    before = slips.arrays().confetti
    for _ in range(30):
        slips.tick(held=np.array([True, False]))
    after = slips.arrays().confetti
    assert np.array_equal(after[0], before[0]) and after[1, 1] < 0.95 and after[1, 7] > before[1, 7]
