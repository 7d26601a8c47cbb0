"""`show`: what keys and the mouse do, and a real window."""

import subprocess
import sys

import numpy as np
import pytest
from support.desktop import App, Desktop, without_display
from support.seeing import BALL, green, latex

from balloon_app import Box, World
from balloon_app.ui.inputs import Button, Click, Focus, Key, Move, Wheel
from balloon_app.view import Camera
from balloon_app.view.snapshot import Reader
from balloon_app.view.viewer import Viewer

SIZE, MIDDLE = (400, 300), (200, 150)
MAKERS = {
    "soft": lambda world: world.add(BALL, position=(0, 0, 0)),
    "rubber": lambda world: latex(world, position=(0, 0, 0)),
    "body": lambda world: world.add_body(Box((0, 0, 0), (0.2, 0.2, 0.2)), mass=5),
}


def watching(world, each_tick=None, camera=None):
    return Viewer(Reader(world, None, camera or Camera((0, 0, 0), 2, 0, 0)), each_tick, SIZE)


def play(viewer, *events, ticks=0):
    for event in events:
        viewer.handle(event)
    for _ in range(ticks):
        viewer.update(1 / 60)


def press(at, down=True, button=Button.LEFT):
    return Click(at, button, down)


def place_of(thing):
    return thing.center if hasattr(thing, "center") else thing.position


def test_it_pauses_and_steps_and_calls_each_tick_once_a_tick():
    times = []
    viewer = watching(world := World(), lambda it: times.append(round(60 * it.time)))
    play(viewer, ticks=3)
    play(viewer, Key("Space", True), Key("Space", False), ticks=5)
    assert not viewer.update(1 / 60)
    play(viewer, Key(".", True), Key(".", True), ticks=5)
    assert times == [0, 1, 2, 3, 4] and world.time == 5 / 60


@pytest.mark.parametrize("kind", MAKERS)
def test_a_click_pokes_it_away(kind):
    thing = MAKERS[kind](world := World(gravity=(0, 0, 0), floor=None))
    play(watching(world), press(MIDDLE), press(MIDDLE, False), ticks=20)
    assert -1.0 < place_of(thing)[2] < -0.1 and not getattr(thing, "grabs", ())


@pytest.mark.parametrize("kind", MAKERS)
def test_a_drag_carries_it_under_the_pointer(kind):
    thing = MAKERS[kind](world := World(gravity=(0, 0, 0), floor=None))
    viewer = watching(world)
    play(viewer, press(MIDDLE), Move((330, 150)), ticks=60)
    sight = viewer.pose.eye + viewer.pose.direction((330, 150), SIZE) * np.linspace(1, 4, 300)[:, None]
    assert np.linalg.norm(sight - place_of(thing), axis=1).min() < 0.17 < place_of(thing)[0]
    play(viewer, Focus(False))
    assert not getattr(thing, "grabs", ()) and viewer.pose.azimuth == 0


def test_a_balloon_may_be_removed_while_it_is_held():
    balloon = MAKERS["soft"](world := World(floor=None))
    viewer = watching(world)
    play(viewer, press(MIDDLE), ticks=2)
    world.remove(balloon)
    play(viewer, Move((0, 0)), ticks=2)
    play(viewer, press((0, 0), False), ticks=2)
    assert not len(viewer.shot.balloons)


def test_the_view_turns_pans_and_zooms_and_comes_back():
    MAKERS["soft"](world := World(gravity=(0, 0, 0), floor=None))
    viewer = watching(world, camera=Camera(azimuth=0, elevation=0))
    first = viewer.pose
    play(viewer, press((0, 0)), Move((-150, 50)), press((0, 0), False), ticks=1)
    assert (viewer.pose.azimuth, viewer.pose.elevation) == pytest.approx((90, 30))
    play(viewer, Wheel(5), press((0, 0), button=Button.RIGHT), Move((900, 0)), ticks=1)
    play(viewer, press((900, 0), False, Button.RIGHT), ticks=30)
    assert viewer.pose.distance < 0.6 * first.distance and not viewer.pose.sees(np.zeros((1, 3)), SIZE)
    play(viewer, Key("F", True), ticks=120)
    assert viewer.pose.distance == pytest.approx(first.distance, rel=0.05)
    assert viewer.pose.sees(viewer.shot.layout.subject, SIZE)


def test_the_camera_keeps_up_with_what_leaves():
    MAKERS["soft"](world := World(floor=None, air=False))
    viewer = watching(world, camera=Camera())
    play(viewer, ticks=120)
    assert world.balloons[0].center[1] < -15 and viewer.pose.sees(viewer.shot.layout.subject, SIZE)


PROGRAM = """
from balloon_app import Skin, World
from balloon_app.view import Camera, picture, show
world = World(gravity=(0, 0, 0), floor=None)
balloon = world.add(Skin.icosphere(2), position=(0, 0, 0))
def each_tick(world):
    if not world.time:
        picture(world, (8, 8))
    if balloon.center[0] > 0.2:
        print("carried", flush=True)
show(world, each_tick, size=(400, 300), colours={balloon: "lime"}, camera=Camera((0, 0, 0), 2, 0, 0))
print("grabs", len(balloon.grabs))
"""


@pytest.mark.skipif(sys.platform != "linux", reason="needs Xvfb and xdotool")
def test_a_real_window_is_dragged_in_and_closed(tmp_path):
    desktop = Desktop(tmp_path)
    try:
        with App(desktop, tmp_path / "out", command=[sys.executable, "-c", PROGRAM]) as app:
            app.wait_for(lambda: green(app.screen()).sum() > 2000, 400)
            app.point(*MIDDLE, "mousedown 1")
            app.point(330, 150)
            app.wait_for(lambda: "carried" in app.said, 400)
            app.do("key s")
            app.wait_for(lambda: not green(app.screen()).any())
            app.do("key Escape mouseup 1")
            assert app.exit_status() == 0 and app.said[-1] == "grabs 0"
    finally:
        desktop.close()


@pytest.mark.skipif(sys.platform != "linux", reason="only there can a display be taken away")
def test_with_no_display_it_says_what_works_without_one():
    code = "from balloon_app import World; from balloon_app.view import show; show(World())"
    done = subprocess.run([sys.executable, "-c", code], env=without_display(), capture_output=True, text=True)
    assert done.stderr.splitlines()[-1].endswith(
        "no display was found; `picture` and `record` work without one"
    )
