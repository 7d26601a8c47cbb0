"""What a game with a clock of its own needs."""

import warnings

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx

from balloon_app import Rubber, Skin, World

SKIN = Skin.icosphere(2)


@given(st.lists(st.floats(0, 0.5) | st.just(1 / 60) | st.just(1 / 144), max_size=12))
def test_any_frame_times_give_the_same_ticks(frames):
    world, twin, alpha = World(), World(), 0
    balloon, other = world.add(SKIN), twin.add(SKIN)
    for seconds in frames:
        alpha = world.advance(seconds)
        assert 0 <= alpha < 1
    assert world.time + alpha / 60 == approx(sum(frames), abs=1e-7)
    twin.step(round(world.time * 60))
    assert np.array_equal(balloon.positions, other.positions)


def test_positions_at_runs_from_the_tick_before_to_the_last():
    world = World()
    balloon = world.add(SKIN, position=(0, 0.16, 0), velocity=(1, -3, 0))
    assert balloon.positions_at(0.3) == approx(balloon.positions)
    world.step()
    before = balloon.positions
    world.step()
    assert np.abs(balloon.positions - before).max() > 0.01
    for alpha in (0, 0.25, 1):
        assert balloon.positions_at(alpha) == approx(before + alpha * (balloon.positions - before), abs=1e-7)
    balloon.set_state(balloon.positions + 5, balloon.velocities)
    assert balloon.positions_at(0) == approx(balloon.positions), "a jump is not swept"


def test_bad_times_are_refused():
    world = World()
    for seconds in (-1, float("nan"), "1"):
        with pytest.raises(ValueError, match="seconds"):
            world.advance(seconds)
    with pytest.raises(ValueError, match="alpha"):
        world.add(SKIN).positions_at(2)
    assert world.time == 0


def test_the_floor_can_be_read():
    world = World(floor=-2)
    assert (world.floor, World(floor=None).floor) == (-2, None)
    world.remove(world.obstacles[0])
    assert world.floor is None


def test_a_materials_field_on_a_balloon_warns_but_a_users_own_does_not():
    world = World()
    for balloon, name in ((world.add(SKIN), "stiffness"), (world.add(SKIN, Rubber()), "temperature")):
        with pytest.warns(UserWarning, match=f"replace.balloon.material, {name}=") as caught:
            setattr(balloon, name, 300)
        assert getattr(balloon, name) == 300 and caught[0].filename == __file__
        with warnings.catch_warnings(action="error"):
            balloon.name, balloon.force = "red", (0, 1, 0)


USES = [
    lambda balloon: setattr(balloon, "inflation", 2),
    lambda balloon: setattr(balloon, "force", (1, 0, 0)),
    lambda balloon: balloon.apply_impulse((0, 0.01, 0)),
    lambda balloon: balloon.set_region(0, 1),
    lambda balloon: balloon.grab(0),
    lambda balloon: balloon.tie(0, None, 1),
]


@pytest.mark.parametrize("use", USES)
def test_a_removed_balloon_warns_when_it_is_used_but_not_when_it_is_read(use):
    world = World()
    balloon = world.add(SKIN)
    world.remove(balloon)
    with warnings.catch_warnings(action="error"):
        balloon.score = balloon.volume
    with pytest.warns(UserWarning, match="removed.*world.add") as caught:
        use(balloon)
    assert caught[0].filename == __file__
