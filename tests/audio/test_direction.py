import numpy as np
import pytest

from balloon_app.audio.soundtrack import Cue, Listener


@pytest.fixture
def drone(studio):
    return studio.soundtrack(drone={"files": studio.tone(200), "loop": True, "near": 1, "range": 20})


def settled(studio, track, position, listener=None, hz=200):
    frames = studio.play(track, 24, held=[Cue("drone", position)], listener=listener)
    return studio.level(frames[-4800:], hz)


def test_pan_follows_the_angle_at_constant_power(studio, drone):
    angles = np.radians([-90, -45, -20, 0, 20, 45, 90])
    levels = np.array([settled(studio, drone, (np.sin(a), 0, -np.cos(a))) for a in angles])
    right_over_left = 20 * np.log10(levels[:, 1] / levels[:, 0])
    assert np.all(np.diff(right_over_left) > 1)
    assert right_over_left == pytest.approx(-right_over_left[::-1], abs=0.05)
    assert right_over_left[4] > 4  # the edge of the screen is plainly to one side
    assert right_over_left[-1] > 12
    assert (levels**2).sum(axis=1) == pytest.approx(2 * 0.25**2, rel=0.01)


def test_turning_round_swaps_the_ears(studio, drone):
    facing = settled(studio, drone, (2, 0, 0))
    away = settled(studio, drone, (2, 0, 0), Listener((0, 0, 0), (0, 0, 5)))
    assert away == pytest.approx(facing[::-1], rel=0.01)


def test_facing_along_x_puts_z_on_the_right(studio, drone):
    ahead = settled(studio, drone, (2, 0, 0))
    turned = settled(studio, drone, (0, 0, 2), Listener((0, 0, 0), (1, 0, 0)))
    assert turned == pytest.approx(ahead, rel=0.01)


def test_only_the_relative_position_matters(studio, drone):
    here = settled(studio, drone, (1, 0, -2))
    there = settled(studio, drone, (1001, 50, -2), Listener((1000, 50, 0)))
    assert there == pytest.approx(here, rel=1e-3)


def test_loudness_follows_the_inverse_distance_law(studio, drone):
    levels = [settled(studio, drone, (0, 0, -metres))[0] for metres in (0, 1, 2, 4, 8, 19.9, 21)]
    assert levels == pytest.approx([0.25, 0.25, 0.125, 0.0625, 0.03125, 0, 0], abs=5e-4)


def test_a_source_behind_is_duller(studio):
    track = studio.soundtrack(drone={"files": studio.tone(8000), "loop": True})
    ahead, behind = (settled(studio, track, (0, 0, z), hz=8000)[0] for z in (-1, 1))
    assert behind < 0.6 * ahead


def test_jumps_of_source_and_listener_make_no_click(studio, drone):
    rng = np.random.default_rng(1)
    blocks = []
    for _ in range(60):
        listener = Listener(rng.normal(size=3), rng.normal(size=3))
        cue = Cue("drone", tuple(rng.normal(size=3)), strength=rng.uniform(0.1, 1))
        blocks.append(studio.play(drone, 1, held=[cue], listener=listener))
    frames = np.concatenate(blocks)
    assert frames.std() > 0.03
    assert studio.click(frames) < 0.004


def test_a_one_shot_stays_put_while_the_listener_walks_past(studio):
    track = studio.soundtrack(bell={"files": studio.tone(200)})
    before = studio.level(studio.play(track, 12, once=[Cue("bell", (1, 0, 0))]), 200)
    after = studio.level(studio.play(track, 24, listener=Listener((2, 0, 0)))[-4800:], 200)
    assert before[1] > 3 * before[0]
    assert after == pytest.approx(before[::-1], rel=0.02)


@pytest.mark.parametrize("forward", [(0, -1, 0), (0, 0, 0)])
def test_a_listener_with_no_heading_still_hears(studio, drone, forward):
    left, right = settled(studio, drone, (1, 0, 0), Listener((0, 0, 0), forward))
    assert right > 3 * left > 0


def test_ambient_loops_start_and_stop_as_the_listener_passes(studio):
    track = studio.soundtrack(vent={"files": studio.tone(200), "loop": True, "range": 5, "bus": "ambience"})
    track.set_emitters([Cue("vent", (0, 0, -1))])
    walk = [studio.play(track, 1, listener=Listener((x, 0, 0))) for x in np.linspace(-9, 9, 181)]
    loudness = np.array([block.std() for block in walk])
    assert loudness[:40].max() == 0
    assert loudness[90] > 0.15
    assert loudness[160:].max() == 0
    assert studio.click(np.concatenate(walk)) < 0.001
    assert studio.play(track, 12, listener=Listener((0, 0, 0))).std() > 0.1
    track.set_emitters([])
    assert not studio.play(track, 20)[-800:].any()


def test_ambient_one_shots_repeat_at_their_interval_only_in_range(studio):
    track = studio.soundtrack(drip={"files": studio.tone(1000, 0.01), "every": [0.2, 0.4], "range": 5})
    track.set_emitters([Cue("drip", (0, 0, -1))])
    ticks = np.flatnonzero(studio.play(track, 300).reshape(300, -1).std(axis=1) > 0.01)
    assert len(ticks) >= 12
    assert 12 <= np.diff(ticks).min() < np.diff(ticks).max() <= 25
    assert not studio.play(track, 60, listener=Listener((9, 0, 0)))[800:].any()
