"""The on-screen controls, clicked and dragged."""

import numpy as np
import pytest

import balloon_app
from balloon_app.render.quality import Quality
from balloon_app.scene.colours import COLOURS
from balloon_app.scene.looks import LOOKS
from balloon_app.scene.tuning import PRESETS
from balloon_app.shell.input.gamepad import Gamepad
from balloon_app.shell.mode import Activity
from balloon_app.shell.settings import Settings
from balloon_app.shell.sound import make_soundtrack
from balloon_app.toy.keys import ACTIONS
from balloon_app.toy.panels.coach import Coach
from balloon_app.toy.scenes import SCENES
from balloon_app.ui.inputs import Button, Click, Focus, Intent, Key, Move, PadState


def test_clicks_step_a_region_through_bump_spike_and_flat(player):
    for wanted in ((1, 0), (0, 1), (0, 0)):
        player.click("region_3")
        assert list(player.balloon.regions) == [(0, 0)] * 2 + [wanted] + [(0, 0)] * 3
    player.drag("region_1", button=Button.RIGHT)
    player.drag("region_2", shift=True)
    assert list(player.balloon.regions[:2]) == [(0, 1), (0, 1)]
    player.click("plain")
    assert not np.any(player.balloon.regions)


def test_a_drag_sets_a_region_part_way_and_leaves_the_camera_alone(player):
    eye = player.mode.camera.axes
    player.drag("region_4", dx=-18)
    assert player.balloon.regions[3] == pytest.approx((0.5, 0), abs=0.06)
    player.drag("region_4", dx=-400)
    assert player.balloon.regions[3] == (1, 0)
    assert np.allclose(player.mode.camera.axes, eye)


def test_the_toolbar_changes_look_colour_and_gas_and_pops(player):
    player.click("looks", "look foil", "teal", "helium")
    assert (player.balloon.look, player.balloon.colour, player.balloon.helium) == (
        LOOKS["foil"],
        COLOURS["teal"],
        True,
    )
    player.play(Intent("menu"))
    player.click("pin")
    x, y = player.mode.camera.project(player.mode.frame.balloons[0].center, player.size[0] / player.size[1])
    at = (x * player.size[0], y * player.size[1])
    player.play(Click(at, Button.LEFT, True), Click(at, Button.LEFT, False), frames=3)
    assert player.balloon is None
    player.play(Intent("export"))
    assert "no balloon" in player.said
    player.click("add_balloon")
    assert player.mode.status.balloon_count == 1


def test_the_gauge_inflates_while_it_is_held(player):
    at = player.shell.ui.spots["inflate"]
    player.play(Click(at, Button.LEFT, True), frames=12)
    player.play(Click(at, Button.LEFT, False), frames=25)
    grown = player.balloon.inflation
    player.play(frames=10)
    assert 1.1 < grown == pytest.approx(player.balloon.inflation, abs=0.01)


def test_losing_focus_ends_a_press(player):
    player.play(Intent("inflate"), Click((280, 200), Button.LEFT, True), frames=3)
    assert player.mode.frame.pointer is not None
    player.play(Focus(False), frames=30)
    assert player.mode.frame.pointer is None and player.balloon.inflation < 1.3


def test_two_taps_in_one_frame_count_twice(player):
    player.play(*[Key("L", True), Key("L", False)] * 2)
    assert player.balloon.look == list(LOOKS.values())[2]


def test_the_lab_tunes_the_balloon_and_copies_its_material(player):
    assert "Stiffness" not in player.shell.ui.spots
    player.click("lab")
    player.play(frames=8)
    player.click("lab Presets", "preset Jelly")
    assert player.balloon.tuning == PRESETS["Jelly"]
    player.drag("Weight", dx=-900)
    assert (player.balloon.tuning.weight, player.balloon.tuning.bounce) == (0, PRESETS["Jelly"].bounce)
    player.click("copy")
    assert (
        eval(player.services.desktop.clipboard, {"Material": balloon_app.Material}) == player.balloon.material
    )

    middle = (240, 160, 320, 240)
    plain = np.asarray(player.picture().crop(middle), int)
    player.click("lab View", "Springs by strain")
    assert np.abs(np.asarray(player.picture().crop(middle)) - plain).mean() > 10


def test_slow_motion_and_single_step(player):
    start = player.mode.frame.time
    player.play(Intent("slow"), frames=10)
    assert player.mode.frame.time - start == pytest.approx(0.1, abs=0.02)
    player.play(Intent("pause"))
    start = player.mode.frame.time
    player.play(Intent("step"), Intent("step"), frames=5)
    assert player.mode.frame.time - start == pytest.approx(2 / 60)


def test_the_menu_starts_each_scene(player):
    for name in SCENES:
        player.click("menu", f"scene {name}")
        player.finish()
        assert (player.mode.status.scene, player.mode.lab_open) == (name, SCENES[name].opens_lab)


def test_a_miss_turns_the_view_except_in_a_game_and_a_button_turns_it_back(player):
    miss = Click((60, 200), Button.LEFT, True), Move((120, 200)), Click((120, 200), Button.LEFT, False)
    player.play(*miss, frames=2)
    assert player.mode.camera.moved
    player.click("Reset view")
    assert not player.mode.camera.moved
    player.mode.start_scene("keepy-uppy")
    player.finish()
    player.play(*miss)
    assert not player.mode.camera.moved


def test_settings_act_at_once_and_are_kept(player):
    sound = player.services.speakers.live = make_soundtrack(player.services.settings, live=False)
    player.click("mute", "menu", "settings")
    player.play(frames=8)
    player.drag("Music", dx=-900)
    player.click("Quality Medium")
    assert (sound.muted, sound.volumes["music"], player.mode.renderer.quality) == (True, 0, Quality.MEDIUM)
    kept = Settings(actions=ACTIONS)
    assert (kept["sound.mute"], kept["sound.music"], kept["window.quality"]) == (True, 0, "medium")


def test_the_help_lists_every_action_and_rebinds_keys(player):
    player.play(Intent("help"), frames=10)
    assert not any(name.startswith("key ") for name in player.shell.ui.spots)
    player.click("page All controls")
    assert {f"key {action}" for action in ACTIONS} <= set(player.shell.ui.spots)
    player.click("key region_1")
    player.play(Key("R", True), Key("R", False))
    assert not np.any(player.balloon.regions)
    player.play(Key("R", True), Key("R", False), Key("D", True))
    assert player.balloon.regions[0] == (1, 0)
    assert list(Settings(actions=ACTIONS).keys) == ["region_1"]


def test_a_control_that_cannot_act_says_why_and_claims_nothing(player):
    player.click("looks", "stuff water")
    player.play(Intent("helium"), frames=2)
    assert "full of water" in player.said and "Filled" not in player.said and not player.balloon.helium
    player.click("stuff foil")
    player.play(Intent("region_1"), frames=2)
    assert "no bumps" in player.said


@pytest.mark.parametrize("scene", ["balloon", "party", "drop"])
def test_the_pin_sweeps_and_never_turns_the_view(player, scene):
    player.mode.start_scene(scene)
    player.finish()
    player.play(Intent("pin"))
    count = player.mode.status.balloon_count
    x, y = player.mode.camera.project(player.mode.frame.balloons[0].center, player.size[0] / player.size[1])
    at = x * player.size[0], y * player.size[1]
    player.play(Click((5, 200), Button.LEFT, True), frames=2)
    player.play(Move(at), frames=3)
    assert player.mode.status.balloon_count < count and not player.mode.camera.moved


def test_a_gamepad_reaches_the_toolbar(player):
    pad = Gamepad()
    pad.pointer = player.shell.ui.spots["helium"]
    for held in ({"a"}, {"rt"}, {"rt"}, {"rt"}, set()):
        player.play(*pad.events(PadState(frozenset(held)), 1 / 20, player.size))
    assert player.balloon.helium and player.balloon.inflation > 1.02


def test_hints_skip_what_was_done_early_and_explain_a_limp_balloon(player):
    coach = Coach()
    player.click("region_1")
    coach.words(player.mode.panel_status(), 1)
    player.play(Intent("plain"), frames=2)
    player.services.tried.add("poke")
    said = {" ".join(coach.words(player.mode.panel_status(), time)) for time in range(2, 200)}
    assert any("spike" in line for line in said) and not any("bump" in line for line in said)
    player.play(Intent("let_go"), frames=60, seconds=0.1)
    assert "blow it up again" in " ".join(coach.words(player.mode.panel_status(), 200))


def test_no_hint_asks_for_what_the_balloon_would_refuse(player):
    coach = Coach()
    player.services.tried.add("poke")
    player.click("looks", "stuff foil")
    said = {" ".join(coach.words(player.mode.panel_status(), time)) for time in range(1, 200)}
    assert not any("bump" in line or "size" in line for line in said)
    player.click("stuff wobbly")
    assert "size" in " ".join(coach.words(player.mode.panel_status(), 200))


def test_keepy_uppy_begins_with_the_finger(player):
    player.play(Intent("pin"))
    assert player.mode.pointing.tool == "pin"
    player.mode.start_scene("keepy-uppy")
    player.finish()
    assert (player.mode.status.scene, player.mode.pointing.tool) == ("keepy-uppy", "poke")


def test_the_toy_knows_when_it_is_still_and_when_it_is_paused(player):
    def after(*events, frames=16):
        player.play(*events, frames=frames)
        return player.mode.activity

    assert after(frames=40) == Activity.STILL  # once the gas has rounded its neck
    assert after(Intent("region_1"), frames=2) == Activity.MOVING
    assert after(Intent("pause")) == Activity.PAUSED
    assert after(Intent("left")) == Activity.MOVING  # The view turns.
