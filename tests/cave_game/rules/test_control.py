import math
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import Phase, given, settings
from hypothesis import strategies as st
from support.cave_arena import (
    BOTTOM,
    HALL,
    LEFT,
    RIGHT,
    TOP,
    Player,
    arena,
    set_in_a_tunnel,
    standing,
    to_cells,
)

from balloon_app import Skin
from balloon_app.cave import Kind, generate_level
from balloon_app.cave_game.rules.hero import body, shove
from balloon_app.cave_game.rules.space import CELL
from balloon_app.mesh.shapes import load_shape
from balloon_app.scene.decor.decoration import Decoration, PenLine
from balloon_app.scene.decor.home import home_skin
from balloon_app.scene.definition import BalloonDef
from balloon_app.scene.form import Form

KEYS = [("steer", 0, 1), ("steer", 0, -1), ("inflate", 1, 1), ("inflate", 1, -1)]


def tilt(player):
    return math.degrees(math.acos(min((np.trace(player.frame.balloon.rotation) - 1) / 2, 1)))


def depth_in_rock(player):
    """Of the deepest vertex, in m."""
    return -CELL * player.flight.level.distance.at(to_cells(player.frame.balloon.positions)).min()


def test_it_hovers_with_no_keys_and_the_clock_waits():
    player = Player(arena())
    player.hold(3)
    assert player.place == pytest.approx((22, 40), abs=0.1)
    assert (player.frame.phase, player.frame.seconds) == ("ready", 0)
    player.hold(0.5, steer=1)
    assert (player.frame.phase, player.frame.seconds) == ("flying", pytest.approx(0.5))


@pytest.mark.parametrize(("key", "axis", "sign"), KEYS)
def test_input_shows_on_the_next_frame(key, axis, sign):
    player = Player(arena())
    player.hold(1 / 60, **{key: sign})
    assert sign * player.velocity[axis] > 0.012
    if key == "inflate":
        assert sign * (player.frame.balloon.inflation - 1) > 0.02


@pytest.mark.parametrize("feature", ["bumps", "spikes"])
def test_each_region_key_raises_its_own_side_at_once(feature):
    player = Player(arena())
    for region in range(6):
        way = (math.cos(region * math.pi / 3), math.sin(region * math.pi / 3), 0)
        reaches = []
        for seconds in (0, 1 / 60, 0.35):  # A tap is enough.
            player.hold(seconds, **{feature: [region] if seconds < 0.1 else []})
            balloon = player.frame.balloon
            reaches.append(((balloon.positions - balloon.center) @ way).max() / balloon.radius)
        assert reaches[1] > reaches[0] + 0.003
        assert reaches[2] > (1.25 if feature == "bumps" else 1.55)
        player.hold(0.9, lambda: not np.any(player.frame.regions))
        player.hold(0.2)


@pytest.mark.parametrize(("key", "axis", "sign"), KEYS)
def test_it_reverses_from_full_speed_within_six_tenths_of_a_second(key, axis, sign):
    player = Player(arena())
    player.hold(1.2, **{key: -sign})
    backwards = -sign * player.velocity[axis]
    stopped = player.hold(1, lambda: sign * player.velocity[axis] > 0, **{key: sign})
    player.hold(0.6 - stopped, **{key: sign})
    assert backwards > 0.55
    assert stopped <= 0.25
    assert sign * player.velocity[axis] > 0.8 * backwards


def test_it_coasts_less_than_its_own_width():
    player = Player(arena())
    player.hold(1.5, steer=1)
    before = player.place[1]
    player.hold(2)
    assert 1 < player.place[1] - before < 2.5


def test_half_a_stick_gives_half_the_speed():
    speeds = []
    for steer in (0.5, 1, 7):
        player = Player(arena())
        player.hold(1.5, steer=steer)
        speeds.append(player.velocity[0])
    assert speeds == pytest.approx([speeds[1] / 2, speeds[1], speeds[1]], rel=0.05)


def test_up_swells_it_and_down_shrinks_it():
    player = Player(arena())
    widths = []
    for inflate in (1, 0, -1):
        player.hold(1, inflate=inflate)
        widths.append(np.ptp(player.frame.balloon.positions[:, 0]) / CELL)
    assert widths == pytest.approx([3.2, 2.5, 1.5], rel=0.04)


def test_it_squashes_against_the_rock():
    player = Player(arena(start=(22, RIGHT - 6)))
    widths = []
    player.hold(1.5, lambda: widths.append(np.ptp(player.frame.balloon.positions[:, 0])), steer=1)
    assert min(widths) < 0.9 * widths[0]
    assert len(player.times("tap")) >= 1


MASHING = st.lists(
    st.tuples(
        st.sampled_from([0.1, 0.4, 0.8]),
        st.sampled_from([-1, 0, 1]),
        st.sampled_from([-1, 0, 1]),
        st.sets(st.integers(0, 5), max_size=3),
        st.sets(st.integers(0, 5), max_size=2),
        st.sampled_from([{}, {}, {"spike": True}, {"bump": True}, {"dash": True}]),
    ),
    min_size=12,
    max_size=12,
)


@settings(max_examples=6, phases=[Phase.generate])  # Shrinking a flight takes minutes.
@given(st.integers(0, 99), MASHING)
def test_whatever_is_pressed_it_stays_upright_out_of_the_rock_and_free(seed, presses):
    player = Player(generate_level(seed, (40, 40), difficulty=0))

    def check():
        if player.ticks % 3 == 0 and player.frame.balloon:
            assert tilt(player) < 30  # half the angle between two regions
            assert depth_in_rock(player) < 0.002
            assert abs(player.frame.position[2]) < 0.03

    for seconds, steer, inflate, bumps, spikes, buttons in presses:
        player.hold(seconds, check, steer, inflate, bumps, spikes, **buttons)
    player.hold(1.5, lambda: player.frame.balloon and np.abs(player.velocity).max() < 0.1)
    rest = player.place

    def moved():
        return np.abs(player.place - rest).max() > 1

    for keys in ({"steer": 1}, {"steer": -1}, {"inflate": -1}):
        player.hold(0.6, moved, **keys)
        if moved():
            return
    pytest.fail("it is stuck")


def test_a_shove_does_not_carry_it_through_a_thin_wall():
    blade = [
        (TOP, LEFT),
        (TOP, 40),
        (BOTTOM - 4, 40),
        (BOTTOM - 4, 41),
        (TOP, 41),
        (TOP, LEFT + 80),
        *HALL[2:],
    ]
    blade[0], blade[-1] = (TOP, 35), (BOTTOM, 35)
    player = Player(arena(start=(15, 37), outline=blade, finish=(30, 80)))
    columns = []
    player.hold(4, lambda: columns.append(player.place[1]), steer=1, bumps=[0, 3])
    assert len(player.times("shove")) >= 5
    assert 35.5 < min(columns) < max(columns) < 39.5


def crack(width):
    """Two halls, joined at column 40 to 46 by a level crack with a funnel on the left."""
    high, low = 22 - width / 2, 22 + width / 2
    upper = [(TOP, LEFT), (TOP, 37), (high - 2, 37), (high, 40), (high, 46), (TOP, 46), (TOP, RIGHT)]
    lower = [(BOTTOM, RIGHT), (BOTTOM, 46), (low, 46), (low, 40), (low + 2, 37), (BOTTOM, 37), (BOTTOM, LEFT)]
    return arena(start=(22, 36), outline=upper + lower)


def test_a_crack_holds_the_balloon_because_it_is_taut(monkeypatch):
    monkeypatch.setattr(body, "MATERIAL", replace(body.MATERIAL, stiffness=1.6, stretch=0.05))
    player = Player(crack(1.9))
    player.hold(4, lambda: player.place[1] > 44, steer=1)
    assert player.place[1] > 44, "a slack one oozes in: no rule brakes it"


def test_a_crack_holds_the_balloon_until_it_deflates():
    player = Player(crack(1.9))
    player.hold(4, steer=1)
    assert player.place[1] < 42
    assert player.frame.balloon.expression.screwed > 0.5, "it winces"
    player.hold(2, lambda: player.place[1] > 47, steer=1, inflate=-1)
    assert player.place[1] > 47


@pytest.mark.parametrize("seed", [0, 2])
def test_a_generated_squeeze_needs_down(seed):
    level = generate_level(seed)
    squeeze = next(asset for asset in level.assets if asset.kind == Kind.SQUEEZE)
    mouth, far_mouth = np.array(squeeze.path)
    way = np.sign(far_mouth - mouth)
    roomy = np.argwhere(np.isfinite(level.to_finish))
    near_throat = tuple(roomy[np.linalg.norm(roomy - (squeeze.position - 4 * way), axis=1).argmin()].tolist())
    player = Player(replace(level, start=near_throat))
    player.hold(2.5, steer=way[1], inflate=-way[0])
    assert (player.place - squeeze.position) @ way < 0.5
    assert player.frame.prompt.controls == ("down",)
    player.hold(1.5, steer=way[1], inflate=-1)
    assert (player.place - squeeze.position) @ way > 2.5


@pytest.mark.parametrize("let_go", [-0.5, 0.5])
def test_letting_go_of_down_in_the_throat_does_not_wedge_it(let_go):
    player = Player(set_in_a_tunnel("squeeze"))
    player.hold(1, steer=1)
    player.hold(2, lambda: player.place[1] > 40 + let_go, steer=1, inflate=-1)
    assert player.hold(2, lambda: player.place[1] > 43, steer=1) < 1


def test_a_shrunk_balloon_can_be_steered_up_a_slope():
    ramp = [*HALL[:2], (10, RIGHT), (10, 70), (BOTTOM, 34), (BOTTOM, LEFT)]  # 40°
    player = Player(arena((BOTTOM - 2, 33), outline=ramp))
    player.hold(2, steer=1, inflate=-1)
    assert player.velocity[1] > 0.15 and player.frame.balloon.inflation < 0.65


def test_swelling_inside_a_crack_does_not_trap_it():
    player = Player(crack(1.9))
    player.hold(0.5, steer=1)
    player.hold(4, lambda: player.place[1] > 42, steer=1, inflate=-1)
    player.hold(2, inflate=1, bumps=[1, 4], spikes=[2, 5])
    assert depth_in_rock(player) < 0.002
    player.hold(4, lambda: player.place[1] > 47, steer=1, inflate=-1)
    assert player.place[1] > 47


def test_a_bump_shoves_only_once_its_skin_is_on_the_rock():
    player = Player(arena(start=(22, LEFT + 2)))  # The bump falls 3 cm short.
    player.hold(1, bumps=[3])
    assert not player.times("shove")
    depths = []
    player.hold(1, lambda: depths.append(depth_in_rock(player)) or player.times("shove"), -0.3, bumps=[3])
    assert max(depths) > -0.004 and player.times("shove")


def test_a_shove_is_the_rebound_of_the_squashed_skin(monkeypatch):
    def width_and_speed():
        player, widths = Player(arena(start=(22, LEFT + 2))), []
        player.hold(1, steer=-1)
        player.hold(0.35, lambda: widths.append(np.ptp(player.frame.balloon.positions[:, 0])), bumps=[3])
        return min(widths) / widths[0], player.velocity

    width, velocity = width_and_speed()
    assert width < 0.87 and velocity[0] > 1.4 and abs(velocity[1]) < 0.1
    monkeypatch.setattr(shove, "BOUNCE", 0.1)
    assert width_and_speed()[1][0] < 0.6 * velocity[0], "a dead skin shoves feebly: no rule sets the speed"


def test_one_button_bumps_off_the_rock_that_is_behind_the_steering():
    player = Player(arena(start=(TOP + 2, LEFT + 2)))
    player.hold(1, steer=-1)
    player.hold(0.3, "shove", steer=0.2, bump=True)
    player.hold(0.05)
    assert player.velocity[0] > 1.4


@pytest.mark.parametrize("by", ["steering", "mouse"])
def test_one_button_points_a_spike_any_way(by):
    player = Player(arena())
    for way in np.exp(1j * np.radians([0, 200, 45, 270, 90])):
        aim = {"aim": way} if by == "mouse" else {"steer": way.real, "inflate": way.imag}
        player.hold(0.6, spike=True, **aim)
        balloon = player.frame.balloon
        skin = (balloon.positions - balloon.center) @ (1, 1j, 0)
        assert abs(np.angle(skin[np.abs(skin).argmax()] / way)) < math.radians(10)
        assert tilt(player) < 30


def test_a_dash_is_thrice_as_fast_costs_gas_and_comes_once_for_each_press():
    player = Player(arena())
    player.hold(0.3, steer=-1, dash=True)
    assert player.velocity[0] < -2 and player.frame.balloon.open_neck
    player.hold(2, dash=True)
    assert player.frame.gas == pytest.approx(0.84, abs=0.01)
    assert abs(player.velocity[0]) < 0.05


def test_a_bump_in_the_open_moves_nothing():
    player = Player(arena())
    player.hold(1, bumps=[3])
    assert player.place == pytest.approx((22, 40), abs=0.15)


def test_gas_runs_out_and_a_vent_refills_it_and_blows_upward():
    player = Player(arena(start=(BOTTOM - 3, 30), assets=[standing(Kind.GAS_VENT, 40, 8, 3)]))
    assert player.hold(9, lambda: player.frame.gas == 0, inflate=-1, spikes=[0, 1, 2, 3]) > 5
    assert len(player.times("gas_low")) == 1
    player.hold(0.1)
    assert "gas" in player.frame.prompt.text
    player.hold(1.5, inflate=1, spikes=range(6))
    assert 0.1 < player.velocity[1] < 0.3  # It is feeble, but not trapped.
    assert sum(spike > 0 for _, spike in player.frame.regions) == 1

    player.hold(3, lambda: player.place[1] > 38.5, steer=1)
    row = player.place[0]
    player.hold(3, "gas_full")
    assert player.frame.gas > 0.99
    assert player.place[0] < row - 1


def test_rising_uses_gas_and_steering_does_not():
    player = Player(arena())
    player.hold(1, steer=1, inflate=-1)
    assert player.frame.gas == 1
    player.hold(2, inflate=1)
    assert 0.75 < player.frame.gas < 0.9


def test_a_model_flies_like_the_ball():
    dog = load_shape("dog")
    ball, model = Player(crack(1.9)), Player(crack(1.9), outfit=BalloonDef(form=Form(model=dog)))
    assert np.array_equal(model.frame.balloon.skin.faces, dog.faces)
    for player in (ball, model):
        player.hold(1, steer=-1)
    assert model.velocity == pytest.approx(ball.velocity, abs=0.12)
    model.hold(2, lambda: model.place[1] > 38, steer=1)
    model.hold(4, lambda: model.place[1] > 47, steer=1, inflate=-1)
    assert model.place[1] > 47
    assert tilt(model) < 30


def test_a_drawn_balloon_flies_full_with_its_ink_on_its_front():
    turns = np.linspace(0, 2 * np.pi, 60, endpoint=False)
    outline = 0.15 * (1 + 0.2 * np.cos(5 * turns))[:, None] * np.column_stack([np.sin(turns), np.cos(turns)])
    line = PenLine(np.array([[(x, 0, 0), (0, 0, 1)] for x in (-0.3, 0.3)], np.float32), 0.05, (0, 0, 0))
    player = Player(
        arena(),
        outfit=BalloonDef(form=Form(model=Skin.from_outline([outline], 400)), decoration=Decoration((line,))),
    )
    player.hold(0.7, steer=1)
    balloon = player.frame.balloon
    assert player.velocity[0] > 0.6 and np.ptp(balloon.positions[:, 2]) > 0.1
    ink = balloon.decoration.marks[0].path[:, 0]
    gaps = np.linalg.norm(home_skin(balloon.skin).points[:, None] - ink, axis=2).min(axis=0)
    assert gaps.max() < 0.15 < ink[:, 2].min()


@pytest.mark.parametrize("axes", [(1, 0.12, 0.12), (0.12, 1, 0.12)])
def test_a_long_thin_model_keeps_its_shape(axes):
    ball = Skin.icosphere(3)
    player = Player(crack(1.9), outfit=BalloonDef(form=Form(model=Skin(ball.vertices * axes, ball.faces))))
    player.hold(1, steer=-1)
    view = player.frame.balloon
    rest = (view.skin.vertices - view.skin.vertices.mean(axis=0)) @ view.rotation.T
    assert np.abs(view.positions - view.center - rest).max() < 0.03 * np.ptp(rest, axis=0).max()
