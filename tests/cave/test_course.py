import numpy as np
import pytest
from cave.level_check import HAZARDS, along, fine, hazard_sweep
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import ndimage

from balloon_app.cave import CAVES, generate_level
from balloon_app.cave.course.build import make_course
from balloon_app.cave.level import TrialKind


@settings(max_examples=8)
@given(
    st.integers(0, 2**32),
    st.sampled_from(CAVES),
    st.floats(0, 1),
    st.permutations(TrialKind),
    st.integers(32, 96),
)
def test_a_course_only_adds_stone_and_leaves_a_safe_way_to_everything(seed, sample, difficulty, kinds, side):
    plain = generate_level(seed, (side, side), sample, difficulty=difficulty)
    level = make_course(plain, kinds, any_of=3)
    assert np.array_equal(level.walls, plain.walls) and (level.distance.values <= plain.distance.values).all()
    assert set(level.assets) <= set(plain.assets) and len(level.trials) <= 3

    free = level.distance.values >= level.balloon_radius
    for trial in level.trials:
        run = along(trial.position + np.outer((-3.5, 2.5), trial.heading))
        shrunk = 0.55 * level.balloon_radius * np.array([trial.heading[1], -trial.heading[0]])
        assert level.distance.at([run - shrunk, run, run + shrunk]).min() > -0.05
        free[tuple(np.rint(2 * run).astype(int).T)] = True
        for hazard in (asset for asset in level.assets if asset.kind in HAZARDS):
            assert np.linalg.norm(hazard_sweep(hazard)[:, None] - run, axis=2).min() > 4
    labels, _ = ndimage.label(free, np.ones((3, 3)))
    reachable = np.argwhere(labels == labels[fine(level.start)]) / 2
    for place in (
        level.finish,
        *level.fireflies,
        *(trial.lantern for trial in level.trials if trial.lantern),
    ):
        assert np.linalg.norm(reachable - place, axis=1).min() < 1.5


@pytest.mark.parametrize(("seed", "sample"), [(1, None), (16, "warren")])
def test_dead_ends_hold_fireflies(seed, sample):
    level = make_course(generate_level(seed, sample=sample), ())
    ends = np.array([asset.position for asset in level.assets if asset.kind == "dead_end"])
    gaps = np.linalg.norm(np.array(level.fireflies)[:, None] - ends, axis=2)
    assert gaps.min(axis=0).max() < 11, "each has one, or shares its neighbour's"
    assert (gaps < 1).sum(axis=0).max() == 3 and gaps.min(axis=1).max() > 4


def test_a_first_trial_has_no_hazard_near_it_or_its_lantern():
    level = make_course(generate_level(16, (112, 120), "warren", difficulty=0.8), [TrialKind.BRAMBLE])
    sweeps = np.concatenate([hazard_sweep(asset) for asset in level.assets if asset.kind in HAZARDS])
    for place in (level.start, level.trials[0].lantern, level.trials[0].position):
        assert np.linalg.norm(sweeps - place, axis=1).min() > 6.5
