"""Where the controls lie, in windows of any size."""

import numpy as np
import pytest

from balloon_app.scene.kinds import OFFERED
from balloon_app.scene.looks import LOOKS
from balloon_app.toy.features.lab.panel import in_units
from balloon_app.toy.panels.pictures import picture
from balloon_app.toy.panels.topics import MAKING, TOPICS
from balloon_app.toy.scenes import SCENES
from balloon_app.ui.inputs import Intent, Move, Wheel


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
