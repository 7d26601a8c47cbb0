from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support.posed import balloon, ring_skin

from balloon_app.mesh.geometry import face_vectors
from balloon_app.mesh.skin import Skin, vertex_towards
from balloon_app.scene.looks import LOOKS
from balloon_app.toy.rules import room_plan
from balloon_app.toy.rules.debris import Debris

SKIN = Skin.icosphere(3)
HALF_ROOM = np.array([room_plan.HALF_WIDTH, room_plan.HEIGHT / 2, room_plan.HALF_DEPTH])


def popped(view=None, vertex=0, velocity=(0, 0, 0), seed=1, ticks=0):
    view = view or balloon(skin=SKIN)
    debris = Debris(seed)
    debris.burst(view, vertex, np.tile(velocity, (len(view.positions), 1)))
    return run(debris, ticks)


def run(debris, ticks):
    for _ in range(ticks):
        debris.tick()
    return debris


def everything(debris, blend=1.0):
    scraps = [scrap.positions for scrap in debris.scraps(blend)]
    return np.vstack(
        [
            *scraps,
            debris.particles.arrays(blend).confetti[:, :3],
            debris.particles.arrays(blend).sparks[:, :3],
        ]
    )


def area(scrap):
    return np.linalg.norm(face_vectors(scrap.positions, scrap.faces), axis=1).sum()


def test_the_scrap_starts_as_the_balloon_was():
    view = balloon(LOOKS["foil"], "teal", skin=SKIN, lumps=[((1, 0, 0), 0.5)])
    (scrap,) = popped(view).scraps()
    moved = np.linalg.norm(scrap.positions[scrap.faces] - view.positions[SKIN.faces], axis=2)
    assert np.median(moved) < 1e-6 and moved.max() < 0.03  # Vertices slide on to the cracks.
    assert area(scrap) == pytest.approx(
        area(replace(scrap, positions=view.positions, faces=SKIN.faces)), rel=0.02
    )
    assert (scrap.look, scrap.colour) == (view.look, view.colour)


@pytest.mark.parametrize("direction", [(0, 0, 1), (-1, 0.3, 0), (0, 1, 0)])
def test_the_tear_spreads_from_the_pin(direction):
    debris = popped(vertex=vertex_towards(SKIN, direction))
    (before,), (after,) = debris.scraps(), run(debris, 2).scraps()
    moved = np.linalg.norm(after.positions - before.positions, axis=1)
    towards_pin = (before.positions - room_plan.HOME) @ direction
    assert moved[towards_pin > 0.14].mean() > 0.005 and moved[towards_pin < -0.1].max() < 1e-5


def test_scraps_snap_back_land_lie_still_and_go():
    debris = popped()
    whole = area(debris.scraps()[0])
    assert area(run(debris, 12).scraps()[0]) < 0.25 * whole
    landed = run(debris, 240).scraps()[0]
    assert landed.positions[:, 1].max() < 0.06 and debris.particles.arrays().confetti[:, 1].max() < 0.06
    assert run(debris, 30).scraps()[0].positions == pytest.approx(landed.positions, abs=1e-4)
    last = landed
    while debris.scraps():
        last = debris.scraps()[0]
        debris.tick()
    assert area(last) < 0.01 * area(landed)
    assert len(everything(run(debris, 120))) == 0


def test_scraps_keep_the_balloons_momentum_and_confetti_falls_more_slowly():
    view = balloon(skin=SKIN, center=(0, 1.5, 0))
    still, thrown = (popped(view, velocity=(speed, 0, 0), ticks=60) for speed in (0, 2))
    assert thrown.scraps()[0].positions[:, 0].mean() > still.scraps()[0].positions[:, 0].mean() + 0.3
    assert still.particles.arrays().confetti[:, 1].mean() > still.scraps()[0].positions[:, 1].mean() + 0.5


@settings(max_examples=12)
@given(
    st.sampled_from([Skin.icosphere(0), SKIN, ring_skin()]),
    st.sampled_from(list(LOOKS.values())),
    st.integers(0, 11),
    st.tuples(*[st.floats(-1, 1)] * 3),
    st.tuples(*[st.floats(-20, 20)] * 3),
)
def test_everything_stays_in_the_room(skin, look, vertex, place, velocity):
    middle = np.array([0, room_plan.HEIGHT / 2, 0])
    debris = popped(balloon(look, skin=skin, center=middle + place * (HALF_ROOM - 0.15)), vertex, velocity)
    for _ in range(20):
        assert (np.abs(everything(run(debris, 3), 0.5) - middle) <= HALF_ROOM).all()


def test_blending_runs_from_the_last_tick_to_this_one():
    debris = popped(ticks=3)
    before = everything(debris)
    assert everything(run(debris, 1), 0.0) == pytest.approx(before, abs=1e-6)
    assert np.abs(everything(debris, 1.0) - before).max() > 0.01


def test_a_seed_decides_everything():
    first, again, other = (everything(popped(seed=seed, ticks=20))[-50:] for seed in (1, 1, 2))
    assert np.array_equal(first, again) and not np.allclose(first, other)


def test_sparks_grow_with_strength_and_fade():
    weak, strong = Debris(), Debris()
    weak.spark(room_plan.HOME, 0.0, (1, 0, 0))
    strong.spark(room_plan.HOME, 1.0, (1, 0, 0))
    assert 0 < len(weak.particles.arrays().sparks) < len(strong.particles.arrays().sparks)
    bright = strong.particles.arrays().sparks[:, 7].mean()
    assert run(strong, 30).particles.arrays().sparks[:, 7].mean() < 0.8 * bright
    assert len(run(strong, 120).particles.arrays().sparks) == 0


def test_any_number_of_pops_stays_bounded():
    debris, view, sizes = Debris(), balloon(skin=Skin.icosphere(1)), []
    for _ in range(3):
        for _ in range(40):
            debris.burst(view, 0, np.zeros((42, 3)))
            debris.spark(room_plan.HOME, 1.0, view.colour)
            debris.tick()
        sizes.append(
            (
                len(debris.scraps()),
                len(debris.particles.arrays().confetti),
                len(debris.particles.arrays().sparks),
            )
        )
    assert sizes[1] == sizes[2]


def test_pops_in_one_tick_take_turns_to_tear():
    debris, view = Debris(), balloon(skin=SKIN)
    for _ in range(30):
        debris.burst(view, 0, np.zeros((1, 3)))
    torn = [sum(scrap.normals is not None for scrap in run(debris, 1).scraps()) for _ in range(12)]
    assert torn[0] == 1 and torn[-1] > 5 and max(np.diff(torn)) == 1


def test_all_that_burst_together_are_torn_within_a_second():
    debris, view = Debris(), balloon(skin=Skin.icosphere(2))
    for _ in range(30):
        debris.burst(view, 0, np.zeros(3))
    whole = area(debris.scraps()[-1])
    areas = [area(scrap) for scrap in run(debris, 60).scraps()]
    assert len(areas) == 30 and max(areas) < 0.5 * whole
