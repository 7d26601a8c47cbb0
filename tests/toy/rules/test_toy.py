from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx
from support.toy_play import do, names, only, press, radii, ray_to, run

from balloon_app.base.tick import Ticker
from balloon_app.mesh.shapes import load_shape
from balloon_app.render.camera import Camera
from balloon_app.scene.colours import COLOURS
from balloon_app.scene.frame import BALLOON_RADIUS
from balloon_app.scene.looks import LOOKS
from balloon_app.scene.tuning import PRESETS, Tuning
from balloon_app.toy.rules import room_plan
from balloon_app.toy.rules.command import (
    Command,
    Puff,
    SetColour,
    SetHelium,
    SetKind,
    SetLook,
    SetRegion,
    SetSkin,
    SetTuning,
    SimpleAction,
    ToggleRegion,
)
from balloon_app.toy.rules.toy import Toy
from balloon_app.toy.scenes import SCENES
from balloon_app.toy.scenes.demo import DEMO_TICKS
from balloon_app.toy.tools import TOOLS

HOME = np.array(room_plan.HOME)
RADIUS = BALLOON_RADIUS


def off_its_shape(toy):
    """In radii, against a new balloon of the same size that has been left alone."""
    view, fresh = only(toy), Toy()
    fresh.room.selected.inflation = view.inflation
    run(fresh, 200)
    return np.abs(radii(view) - radii(only(fresh))).max()


def test_it_opens_on_one_balloon_with_a_neck_at_rest():
    toy = Toy()
    assert run(toy, 120) == []
    assert only(toy).center == approx(room_plan.HOME, abs=1e-3)
    view = only(toy)
    assert off_its_shape(toy) < 0.002
    assert np.argmax(radii(view)) == np.argmin(view.positions[:, 1]) == view.neck
    assert radii(view)[view.neck] > 1.2 * np.median(radii(view))


def test_frame_rate_and_stalls_change_nothing():
    def play(frame_times):
        toy, ticker = Toy("demo", subdivisions=3), Ticker()
        for seconds in frame_times:
            run(toy, ticker.advance(seconds))
            toy.frame(ticker.blend)
        assert toy.ticks == 120
        return only(toy).positions.tobytes()

    stalled = [0.01] * 90 + [30, 0, float("nan"), -1] + [0.01] * 90  # The stall counts as 0.2 s.
    assert play([1 / 15] * 30) == play([1 / 144] * 288) == play(stalled)


def test_frames_between_ticks_lie_between_them():
    toy = Toy()
    run(toy, 10, Command(inflate=1))
    before = only(toy).positions
    run(toy, 1, Command(inflate=1))
    assert toy.frame(0).balloons[0].positions == approx(before)
    assert toy.frame(0.5).balloons[0].positions == approx((before + only(toy).positions) / 2, abs=1e-6)


@pytest.mark.parametrize("notches", [-13, 0, 20])
def test_a_poke_dents_follows_the_pointer_and_springs_back(notches):
    toy = Toy()
    do(toy, Puff(notches))
    run(toy, 240)
    center, radius = np.array(only(toy).center), only(toy).radius
    eye = center + (0, 0, 1.5)
    for x in (0.5, -0.5):
        ray = ray_to(center + (x * radius, 0, 0), eye)
        run(toy, 40, Command(ray, "poke"))
        view = only(toy)
        dent = view.positions[np.argmin(radii(view))]
        assert radii(view).min() < 0.8
        assert np.linalg.norm(np.cross(dent - eye, ray.direction)) < 0.25 * radius
    run(toy, 240)
    assert off_its_shape(toy) < 0.005
    assert only(toy).center == approx(center, abs=0.01)


def test_the_background_is_not_the_balloon():
    toy = Toy()
    assert toy.hit(ray_to(HOME + (0.14, 0, 0)))
    assert not toy.hit(ray_to(HOME + (0.16, 0, 0)))
    assert press(toy, "poke", HOME + (0.3, 0, 0), 20) == []


def test_a_pinch_stretches_carries_and_throws_and_the_balloon_comes_home_upright():
    toy, longest = Toy(), 0
    for tick in range(25):
        press(toy, "pinch", HOME + (0.1 + 0.0012 * tick**2, 0.08, 0))
        longest = max(longest, radii(only(toy)).max())
    released = only(toy).center[0]
    run(toy, 10)
    assert longest > 1.3
    assert only(toy).center[0] > released + 0.15 > 0.4
    run(toy, 420)
    assert only(toy).center == approx(room_plan.HOME, abs=0.01)
    assert only(toy).rotation == approx(np.eye(3), abs=0.02)


def test_a_balloon_upside_down_rights_itself():
    toy = Toy(subdivisions=3)
    body = toy.room.balloons[0].physics
    body.set_state((body.positions - HOME) * (-1, -1, 1) + HOME, body.velocities)
    run(toy, 300)
    assert only(toy).rotation == approx(np.eye(3), abs=0.02)


def test_region_keys_toggle_and_plain_clears():
    toy = Toy(subdivisions=3)
    assert names(do(toy, ToggleRegion(1), ToggleRegion(4, spike=True))) == ["bump", "spike"]
    assert toy.status().balloon.regions == ((0, 0), (1, 0), (0, 0), (0, 0), (0, 1), (0, 0))
    assert names(do(toy, ToggleRegion(1), ToggleRegion(4))) == ["flatten", "bump"]
    do(toy, SimpleAction.PLAIN)
    assert toy.status().balloon.regions == ((0, 0),) * 6


def test_overinflating_warns_then_pops_and_a_new_one_is_one_action_away():
    toy, heard = Toy(subdivisions=3), []
    while toy.status().balloon and toy.ticks < 600:
        heard += names(run(toy, 1, Command(inflate=1)))
    assert heard.count("pop") == 1
    assert heard.count("creak") > 120
    assert toy.frame().scraps and len(toy.frame().particles.confetti)
    do(toy, SimpleAction.ADD_BALLOON)
    run(toy, 180)
    assert only(toy).radius == approx(RADIUS)
    assert only(toy).center == approx(room_plan.HOME, abs=0.01)


def test_letting_off_in_time_saves_it():
    toy = Toy(subdivisions=3)
    run(toy, 190, Command(inflate=1))
    run(toy, 60)
    warning = toy.status().balloon.warning
    assert warning > 0.3
    assert run(toy, 240) == [] and toy.status().balloon.warning == approx(warning, abs=0.02)
    run(toy, 20, Command(inflate=-1))
    run(toy, 60)
    assert toy.status().balloon.warning == 0


def test_a_pin_pops_only_what_it_touches():
    toy = Toy(subdivisions=3)
    assert press(toy, "pin", HOME + (0.3, 0, 0), 5) == []
    assert names(press(toy, "pin", HOME, 5)) == ["pop"]


def throw_neighbour(region, offset, velocity):
    """At a hero with this region raised. Returns the toy."""
    toy = Toy(subdivisions=3)
    do(toy, region, SimpleAction.ADD_BALLOON)
    run(toy, 60)
    hero, other = (balloon.physics for balloon in toy.room.balloons)
    other.set_state(other.rest_shape + HOME + offset, np.tile(velocity, (642, 1)))
    assert "tap" in names(run(toy, 40))
    assert toy.room.balloons[0].physics is hero
    return toy


@pytest.mark.parametrize(("spike", "speed", "left"), [(1, 3.0, 1), (1, 0.6, 2), (0, 3.0, 2)])
def test_a_spike_pops_a_neighbour_that_it_hits_hard(spike, speed, left):
    toy = throw_neighbour(SetRegion(0, spike=spike), (0.48, 0.01, 0), (-speed, 0, 0))
    assert toy.status().balloon_count == left


def test_a_bump_pops_nothing():
    assert throw_neighbour(SetRegion(0, bump=1), (0.48, 0.01, 0), (-3, 0, 0)).status().balloon_count == 2


def test_a_blow_across_a_spike_pops_nothing():
    assert throw_neighbour(SetRegion(0, spike=1), (0.36, 0.3, 0), (0, -3, 0)).status().balloon_count == 2


def test_the_pin_pops_the_nearer_of_two_in_line():
    toy = throw_neighbour(SetRegion(0), (0.31, 0, 0), (-1, 0, 0))
    hero, other = (balloon.physics for balloon in toy.room.balloons)
    toy.tick(Command(ray_to(hero.center, eye=3 * other.center - 2 * hero.center), "pin"))
    assert [balloon.physics for balloon in toy.room.balloons] == [hero]


def test_let_go_sets_off_away_from_its_neck():
    toy = Toy(look=LOOKS["latex"], subdivisions=3)
    do(toy, SimpleAction.LET_GO)
    run(toy, 6)
    assert only(toy).center[1] > HOME[1] + 0.02


@pytest.mark.parametrize("helium", [False, True])
def test_let_go_rockets_about_then_drops_limp(helium):
    toy = Toy(look=LOOKS["latex"], subdivisions=3)
    do(toy, SetHelium(helium), SimpleAction.LET_GO)
    path = np.array([(run(toy, 1), only(toy).center)[1] for _ in range(600)])
    assert np.linalg.norm(np.diff(path, axis=0), axis=1).sum() > 3
    assert path[-1, 1] < 0.06
    assert toy.status().balloon.volume < 0.05 * 4 / 3 * np.pi * RADIUS**3
    run(toy, 90, Command(inflate=1))
    assert not only(toy).open_neck


def test_the_fan_blows_it_away_until_it_is_lifted():
    toy = Toy(subdivisions=3)
    assert "fan" in names(press(toy, "fan", HOME + (-0.35, 0, 0), 90))
    assert only(toy).center[0] > 0.15
    run(toy, 360)
    assert only(toy).center == approx(room_plan.HOME, abs=0.01)


def test_helium_strains_at_a_string_and_rises_when_it_is_cut():
    toy = Toy(subdivisions=3)
    assert names(do(toy, SetHelium(True), SimpleAction.TOGGLE_STRING)) == ["tie"]
    run(toy, 240)
    assert 0.6 < only(toy).center[1] < 0.8
    on_string = toy.frame().strings.points[0, 10]
    heard = press(toy, "string", on_string + np.array([-0.2, 0, 0])) + press(
        toy, "string", on_string + np.array([0.2, 0, 0])
    )
    assert names(heard) == ["snip"]
    run(toy, 300)
    assert only(toy).positions[:, 1].max() == approx(room_plan.HEIGHT, abs=0.01)


def test_controls_act_on_the_balloon_last_touched(monkeypatch):
    toy = Toy(subdivisions=3)
    do(toy, SimpleAction.ADD_BALLOON, SetColour(COLOURS["blue"]))
    run(toy, 60)
    press(toy, "poke", HOME)
    do(toy, SetLook(LOOKS["foil"]))
    assert [(view.look, view.colour, view.selected) for view in toy.frame().balloons] == [
        (LOOKS["foil"], COLOURS["red"], True),
        (LOOKS["classic"], COLOURS["blue"], False),
    ]
    monkeypatch.setattr("balloon_app.scene.table.MAX_BALLOONS", 6)
    do(toy, *[SimpleAction.ADD_BALLOON] * 9)
    assert toy.status().balloon_count == 6


def test_party_has_thirty_with_some_on_the_ceiling_and_falls_quiet():
    toy = Toy("party")
    run(toy, 480)
    tops = np.array([view.positions[:, 1].max() for view in toy.frame().balloons])
    assert len(tops) == 30
    assert np.count_nonzero(tops > room_plan.HEIGHT - 0.01) >= 8
    assert len(run(toy, 60)) < 5


def test_keepy_uppy_counts_hits_until_it_lands():
    toy = Toy("keepy-uppy", subdivisions=3)
    for _ in range(4):
        while toy.rules.score and only(toy).center[1] > 0.8:
            run(toy, 1)
        press(toy, "poke", only(toy).center, 20)
        run(toy, 20)
    assert toy.status().score == 4
    assert "drop" in names(run(toy, 420))
    assert (toy.status().score, toy.status().best) == (0, 4)


def test_the_demo_shows_everything_and_loops():
    toy = Toy("demo", subdivisions=3)
    first = names(run(toy, DEMO_TICKS))
    assert set(first) >= {"tap", "rub", "bump", "spike", "inflate", "deflate", "pop", "appear"}
    assert {"giggle", "fan"} <= set(first)
    assert only(toy).center == approx(room_plan.HOME, abs=0.01)
    assert names(run(toy, DEMO_TICKS)).count("pop") == 1


def test_a_taps_strength_follows_its_impulse():
    strengths = []
    for speed in (0.5, 1.0):
        toy = Toy("keepy-uppy", LOOKS["classic"], 3)
        balloon = toy.room.balloons[0]
        balloon.place(balloon.physics.rest_shape + (0, 0.155, 0), np.tile((0, -speed, 0), (642, 1)))
        (tap,) = run(toy, 5)
        strengths.append(tap.strength)
    assert strengths[1] == approx(2 * strengths[0], rel=0.05)


def test_a_model_takes_the_balloons_place_and_turns_through_six_sides():
    toy, star = Toy(subdivisions=3), load_shape("star")
    do(toy, SetSkin(star))
    run(toy, 60)
    assert only(toy).skin is star
    assert toy.status().balloon.form.model
    tops = []
    for _ in range(6):
        do(toy, SimpleAction.TURN_UPRIGHT)
        tops.append(int(np.argmax(only(toy).skin.vertices[:, 1])))
    assert len(set(tops)) == 6
    assert only(toy).skin.vertices == approx(star.vertices)
    do(toy, SetSkin(None))
    assert len(only(toy).positions) == 642


def test_a_poke_dents_a_model_without_going_through():
    ring = load_shape("ring")
    toy = Toy(skin=ring)
    run(toy, 60)
    before = only(toy)
    front = np.argmax(before.positions[:, 2])
    press(toy, "poke", before.positions[front], 40)
    now = only(toy)
    sunk = ((before.positions[front] - before.center) - (now.positions[front] - now.center) @ now.rotation)[2]
    assert 0.01 < sunk < 0.7 * np.ptp(ring.vertices[:, 2])


SLIDER = st.sampled_from([0.0, 1.0]) | st.floats(0, 1)
TUNINGS = st.builds(Tuning, SLIDER, SLIDER, SLIDER, SLIDER, SLIDER) | st.sampled_from(list(PRESETS.values()))
ACTIONS = st.one_of(
    st.sampled_from(SimpleAction),
    st.builds(SetTuning, TUNINGS),
    st.builds(SetKind, st.sampled_from(["wobbly", "latex", "foil", "water"])),
    st.builds(SetHelium, st.booleans()),
    st.builds(SetLook, st.sampled_from(list(LOOKS.values()))),
    st.builds(Puff, st.floats(-30, 30)),
    st.builds(ToggleRegion, st.integers(0, 5), st.booleans()),
)
RAYS = st.tuples(st.floats(-0.4, 0.4), st.floats(0, 0.8), st.just(0.0)).map(ray_to)
COMMANDS = st.builds(
    Command,
    RAYS,
    st.none() | st.sampled_from(list(TOOLS)),
    st.floats(-1, 1),
    st.lists(ACTIONS, max_size=3).map(tuple),
)


@given(
    st.sampled_from([name for name in SCENES if name not in ("party", "drop")]),
    st.lists(COMMANDS, min_size=4, max_size=12),
)
def test_no_play_gets_a_balloon_out_of_the_room(scene, commands):
    toy = Toy(scene, subdivisions=3)
    for command in commands:
        toy.tick(command)
        run(toy, 9, replace(command, actions=()))
        toy.status()
    run(toy, 45)
    for view in toy.frame(0.5).balloons:
        inside = np.abs(view.positions - (0, room_plan.HEIGHT / 2, 0)) - (
            room_plan.HALF_WIDTH,
            room_plan.HEIGHT / 2,
            room_plan.HALF_DEPTH,
        )
        assert inside.max() < 0.01


@given(TUNINGS, st.booleans())
def test_no_slider_explodes_the_balloon(tuning, helium):
    toy = Toy(subdivisions=3)
    do(toy, SetTuning(tuning), SetHelium(helium))
    for _ in range(10):
        run(toy, 6)
        on_the_ceiling = (
            only(toy).positions[:, 1].max() > room_plan.HEIGHT - 0.01
        )  # The softest spreads there.
        assert radii(only(toy)).max() < (1.5 if on_the_ceiling else 1.4)


@pytest.mark.parametrize(("action", "inflate"), [(SetHelium(True), 1), (SimpleAction.LET_GO, 0)])
def test_the_view_keeps_up_with_a_balloon_that_takes_off(action, inflate):
    toy, camera, places = Toy(subdivisions=3), Camera(), []
    do(toy, action)
    for _ in range(150):
        run(toy, 1, Command(inflate=inflate))
        camera.follow(toy.frame())
        places.append(camera.project(only(toy).center, 16 / 9))
    assert np.abs(np.subtract(places, 0.5)).max() < 0.5


@pytest.mark.parametrize("notches", [-9, 0, 9])
def test_the_view_of_a_balloon_on_the_ceiling_is_from_below_it(notches):
    toy, camera = Toy(subdivisions=3), Camera()
    for action in (SetHelium(True), SimpleAction.POP, SimpleAction.ADD_BALLOON, Puff(notches)):
        do(toy, action)
    run(toy, 420)
    camera.follow(toy.frame())
    assert only(toy).positions[:, 1].max() == approx(room_plan.HEIGHT, abs=0.01)
    assert camera.eye[1] < room_plan.HEIGHT - 0.05
