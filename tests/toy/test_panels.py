"""The on-screen controls, clicked and dragged in whole frames with no window."""

import json
import sys

import av
import numpy as np
import pytest
import trimesh
from support.toy_window import Player

import balloon_app
from balloon_app.render.quality import Quality
from balloon_app.scene.colours import COLOURS
from balloon_app.scene.kinds import OFFERED
from balloon_app.scene.looks import LOOKS
from balloon_app.scene.tuning import PRESETS
from balloon_app.shell.input.gamepad import Gamepad
from balloon_app.shell.mode import Activity
from balloon_app.shell.settings import Settings
from balloon_app.shell.sound import make_soundtrack
from balloon_app.toy.features.lab.panel import in_units
from balloon_app.toy.keys import ACTIONS
from balloon_app.toy.panels.coach import Coach
from balloon_app.toy.panels.pictures import picture
from balloon_app.toy.panels.topics import MAKING, TOPICS
from balloon_app.toy.scenes import SCENES
from balloon_app.ui.inputs import Button, Click, Drop, Focus, Intent, Key, Move, PadState, Wheel


@pytest.fixture(scope="module")
def target(ctx):
    return ctx.simple_framebuffer((1280, 720))


@pytest.fixture
def player(target, tmp_path):
    player = Player(target, tmp_path / "out")
    yield player
    player.shell.close()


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


def test_a_saved_scene_opens_from_the_list(player):
    player.play(Intent("region_5", shift=True), Intent("save"))
    player.finish()
    player.play(Intent("plain"), Intent("open"), frames=10)
    player.click("file 0")
    player.finish()
    assert player.balloon.regions[4] == (0, 1)


def test_a_dropped_file_that_is_bad_is_named_and_changes_nothing(player, tmp_path):
    player.play(Intent("save"))
    player.finish()
    good = (tmp_path / "out" / "scene-001.json").read_text()
    toy = player.mode.toy
    newer = json.dumps(json.loads(good) | {"version": 999})
    for index, text in enumerate((good[:200], newer, "", "[]", "{}", "[" * 10**5)):
        path = tmp_path / f"100%s ## {index}.json"
        path.write_text(text)
        player.play(Drop(path))
        player.finish()
        assert str(path) in player.said and path.read_text() == text and player.mode.toy is toy
    (tmp_path / "Windows.JSON").write_text(good, "utf-16", newline="\r\n")
    player.play(Drop(tmp_path / "Windows.JSON"))
    player.finish()
    assert player.mode.toy is not toy


def test_a_folder_that_cannot_be_written_is_named_and_play_goes_on(player, tmp_path):
    (tmp_path / "out").write_text("a file")
    for action in ("screenshot", "export", "save", "record"):
        player.services.toasts.showing.clear()
        player.play(Intent(action))
        player.finish()
        assert player.said.startswith("Cannot write") and str(tmp_path / "out") in player.said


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


def test_the_wheel_scrolls_a_panel_that_does_not_fit_instead_of_inflating(player):
    player.density = 1
    player.play(Intent("help"), frames=10)
    player.click("page All controls")
    assert player.shell.ui.spots["key quit"][1] > player.size[1]
    player.play(Move((280, 200)), Wheel(-20), frames=4)
    assert player.shell.ui.spots["key quit"][1] < player.size[1]
    assert player.balloon.inflation == pytest.approx(1)


def test_a_short_window_s_lab_has_pages_and_its_sliders_read_as_they_are_named(player):
    player.size, player.density = (800, 450), 1
    player.play(Intent("lab"), frames=10)
    stiffness = player.balloon.material.stiffness
    player.drag("Stiffness", dx=40)
    assert player.balloon.material.stiffness > stiffness
    assert "lab panel scroll" not in player.shell.ui.spots
    player.click("lab Presets", "Real latex", "lab View", "Single step")
    assert player.mode.clock.paused
    assert in_units(player.balloon, "weight") == "3.5 g"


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


def hidden(player):
    """How many of the balloons' vertices lie under a control or a hint, or outside the window."""
    balloons, aspect = player.mode.frame.balloons, player.size[0] / player.size[1]
    points = np.vstack([balloons.positions(row)[::21] for row in range(len(balloons))])
    pixels = np.array([player.mode.camera.project(point, aspect) for point in points]) * player.size
    ui, slot = player.shell.ui, player.services.toasts.slot
    return sum(
        ui.covers(pixel) or slot.holds(pixel / ui.scale) or not ui.window.holds(pixel / ui.scale)
        for pixel in pixels
    )


@pytest.mark.parametrize(
    ("scene", "clicks"),
    [
        ("balloon", ["lab"]),
        ("balloon", ["looks"]),
        ("playroom", []),
        ("party", []),
        ("twist", ["twist Add balloon", "twist Add balloon"]),
        ("two-balloons", []),
    ],
)
def test_in_the_smallest_window_no_balloon_is_under_a_control(player, scene, clicks):
    player.size, player.density = (800, 450), 1
    player.mode.start_scene(scene)
    player.finish()
    player.play(frames=4)
    player.click(*clicks)
    player.play(frames=14, seconds=0.1)
    assert hidden(player) == 0


@pytest.mark.parametrize("scene", ["balloon", "party", "twist"])
def test_replay_and_reset_view_lie_outside_the_play_and_do_not_move_the_view(player, scene):
    player.size, player.density = (800, 450), 1
    player.mode.start_scene(scene)
    player.finish()
    player.play(Wheel(1, ctrl=True), *[Intent("inflate")] * (scene == "twist"), frames=10)
    free = player.mode.toy.room.free_area
    player.play(Intent("pop"), frames=8)
    ui = player.shell.ui
    assert {"replay", "Reset view"} <= ui.spots.keys()
    across, down = np.linspace(free.left, free.right, 60), np.linspace(free.top, free.bottom, 40)
    assert not any(ui.covers((800 * x, 450 * y)) for x in across for y in down)
    assert player.mode.toy.room.free_area[::2] == free[::2]
    player.click("replay")
    assert player.mode.replay


def test_a_tooltip_that_would_hide_a_balloon_takes_the_hint_s_place(player):
    player.size, player.density = (800, 450), 1
    ui = player.shell.ui
    player.play(frames=2)
    player.play(Move(ui.spots["let_go"]), frames=2)
    assert not ui.displaced_tip
    player.play(Move((20, 200)), Wheel(6, ctrl=True), Move(ui.spots["let_go"]), frames=3)
    assert ui.displaced_tip == ("Open its neck", "G")


def test_every_topic_and_material_has_its_picture():
    named = {*MAKING, *(name for scene in SCENES.values() for name in scene.topics)}
    assert named == TOPICS.keys()
    assert all(picture("help", topic.picture or name) for name, topic in TOPICS.items())
    assert all(picture("materials", kind.name) for kind in OFFERED)
    assert not {kind.label for kind in OFFERED} & {look.label for look in LOOKS.values()}


@pytest.mark.parametrize(
    ("size", "density"), [((320, 240), 1), ((360, 700), 1), ((1200, 200), 1), ((1280, 720), 2)]
)
def test_every_control_can_be_reached_in_any_window(player, size, density):
    player.size, player.density = size, density
    player.play(frames=2)
    spots = player.shell.ui.spots
    assert all(0 < x < size[0] and 0 < y < size[1] for x, y in spots.values())
    assert not player.shell.ui.covers((size[0] / 2, size[1] / 2))
    player.click("region_6", "fan")
    assert (player.balloon.regions[5], player.mode.pointing.tool) == ((1, 0), "fan")


def test_a_kept_picture_of_a_panel_matches_its_triangles(player):
    player.play(Intent("pause"), frames=12)
    kept = np.asarray(player.picture(), int)
    player.size = (500, 300)
    player.play()
    player.size = (560, 400)
    player.play()
    assert np.abs(np.asarray(player.picture()) - kept).max() <= 3


def test_a_recorded_mp4_keeps_real_time_and_carries_the_pop(player, tmp_path):
    player.services.settings["files.clip_format"] = "mp4"
    player.services.settings["sound.music"] = 0
    player.services.speakers.live = make_soundtrack(player.services.settings, live=False)
    player.play(Intent("record"), frames=10)
    player.size = (400, 400)
    player.play(Intent("pop"), frames=10)
    player.play(Intent("record"))
    player.finish()
    with av.open(tmp_path / "out" / "clip-001.mp4") as clip:
        frames = list(clip.decode(video=0))
    assert (frames[-1].width, frames[-1].time) == (560, pytest.approx(1, abs=0.05))
    with av.open(tmp_path / "out" / "clip-001.mp4") as clip:
        sound = np.concatenate([block.to_ndarray()[0] for block in clip.decode(audio=0)])
    assert np.abs(sound).max() > 0.1
    assert np.abs(sound).argmax() / 48_000 == pytest.approx(0.5, abs=0.1)


@pytest.mark.parametrize("size", [(1, 1), (1280, 3), (5, 720)])
def test_every_panel_survives_a_sliver_of_a_window(player, size):
    toy, before = player.mode.toy, player.size
    player.size = size
    player.play(Intent("lab"))
    for popup in ("menu", "looks", "help", "settings", "open", ""):
        player.services.popup = popup
        player.play(frames=2)
    player.size = before
    player.play(frames=2)
    player.click("region_2")
    assert toy.status().balloon.regions[1] == (1, 0)


def proportions(player):
    extents = np.ptp(player.mode.frame.balloons[0].positions, axis=0)
    return extents / extents.max()


def test_a_dropped_model_becomes_the_balloon_says_what_it_lost_and_can_be_turned_upright(player, tmp_path):
    box = trimesh.creation.box((1, 1, 3)).export(file_type="obj")
    (tmp_path / "Brück.OBJ").write_text("mtllib gone.mtl\nusemtl paint\n" + box)
    player.play(Drop(tmp_path / "Brück.OBJ"))
    assert player.mode.desk.loader and not player.balloon.form.model
    player.finish()
    assert "'gone.mtl' is missing" in player.said
    player.play(frames=30)
    assert player.balloon.form.model and proportions(player) == pytest.approx((1, 1 / 3, 1 / 3), abs=0.15)
    player.click("shapes")
    player.play(frames=8)
    player.click(*["Turn upright"] * 4)  # The fourth turn brings its x axis to the top.
    player.play(frames=30)
    assert proportions(player) == pytest.approx((1 / 3, 1, 1 / 3), abs=0.15)


def test_a_refused_model_is_named_and_the_balloon_stays(player, tmp_path):
    key = player.balloon.key
    for name in ("empty.glb", "notes.txt"):
        (tmp_path / name).touch()
        player.play(Drop(tmp_path / name))
        player.finish()
        assert f"Cannot inflate {tmp_path / name}" in player.said and player.balloon.key == key


def test_a_shape_from_the_menu_puffs_up_exports_and_goes_to_the_next_scene(player, tmp_path):
    player.click("shapes")
    player.play(frames=8)
    player.click("shape ring")
    player.drag("Shape memory", dx=-900)
    assert player.balloon.tuning.memory == 0
    for name in ("OBJ", "STL", "GLB"):
        player.click("menu", f"export {name}")
        player.finish()
        mesh = trimesh.load_mesh(tmp_path / "out" / f"balloon-001.{name.lower()}")
        assert mesh.is_watertight and mesh.euler_number == 0
    player.click("menu", "scene lab")
    player.finish()
    assert player.balloon.form.model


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


def test_mp4_cannot_be_chosen_without_its_encoder(player, monkeypatch):
    monkeypatch.setitem(sys.modules, "av", None)
    player.click("menu", "settings")
    player.play(frames=8)
    player.click("Clips MP4")
    assert "pip install av" in player.said and player.services.settings["files.clip_format"] == "gif"


def test_the_toy_knows_when_it_is_still_and_when_it_is_paused(player):
    def after(*events, frames=16):
        player.play(*events, frames=frames)
        return player.mode.activity

    assert after(frames=40) == Activity.STILL  # once the gas has rounded its neck
    assert after(Intent("region_1"), frames=2) == Activity.MOVING
    assert after(Intent("pause")) == Activity.PAUSED
    assert after(Intent("left")) == Activity.MOVING  # The view turns.


def test_the_printer_s_stl_is_in_millimetres_and_stands_on_the_bed(player, tmp_path):
    player.play(Intent("region_2", shift=True), frames=20)
    player.click("menu", "print", "menu", "export STL")
    player.finish()
    printed, plain = (
        trimesh.load_mesh(tmp_path / "out" / f"{name}-001.stl") for name in ("print", "balloon")
    )
    assert printed.is_volume and printed.volume == pytest.approx(1e9 * plain.volume, rel=0.01)
    assert printed.extents == pytest.approx(1000 * plain.extents[[0, 2, 1]], rel=0.02)
    assert printed.bounds[0, 2] == pytest.approx(0, abs=1e-3)
    assert printed.center_mass[2] == pytest.approx(1000 * (plain.center_mass - plain.bounds[0])[1], abs=2)
