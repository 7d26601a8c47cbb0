"""The real window under Xvfb, with real keys and mouse. Its own exports show what happened."""

import signal
import subprocess
import sys
import time
from pathlib import Path

import numpy as np
import pytest
import trimesh
from PIL import Image
from support.desktop import SCREEN, App, Desktop

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="needs Xvfb and xdotool")

RADIUS = 0.15
WIDTH, HEIGHT = 480, 320
SMALL = ("--size", f"{WIDTH}x{HEIGHT}", "--mute")


@pytest.fixture(scope="module")
def desktop(tmp_path_factory):
    desktop = Desktop(tmp_path_factory.mktemp("home"))
    yield desktop
    desktop.close()


@pytest.fixture(scope="module")
def running(desktop, tmp_path_factory):
    with App(desktop, tmp_path_factory.mktemp("window") / "out put é", *SMALL) as app:
        yield app.loaded()


@pytest.fixture
def app(running):
    """The shared window, with a plain balloon."""
    running.focus()
    running.do("keyup Up keyup ctrl mouseup 1 mouseup 3 key r")
    running.wait_for(lambda: np.ptp(radii(running.skin())) < 0.03)
    return running


def radii(skin):
    """Each vertex's distance from the middle, in usual radii. The taper to the neck counts as round."""
    offsets = (skin - np.median(skin, axis=0)) / RADIUS
    distances, tapered = np.linalg.norm(offsets, axis=1), offsets[:, 1] < -0.3
    return np.where(tapered, np.median(distances[~tapered]), distances)


def size(app):
    return np.median(radii(app.skin()))


def reach(skin, degrees):
    """How far the skin sticks out this way round the hexagon."""
    way = np.array([np.cos(np.radians(degrees)), np.sin(np.radians(degrees)), 0])
    return ((skin - np.median(skin, axis=0)) @ way).max() / RADIUS


def red(image):
    pixels = np.asarray(image.convert("RGB"), int)
    return (pixels[..., 0] > 2.5 * pixels[..., 1]) & (pixels[..., 0] > 90)


def picture(app):
    with Image.open(app.saved("p")) as image:
        return image.convert("RGB")


def differs(first, second):
    return np.abs(np.asarray(first, int) - np.asarray(second, int)).mean() > 4


def assert_a_press_dents_the_middle(app):
    assert app.size == picture(app).size == (WIDTH, HEIGHT)
    app.point(WIDTH / 2, HEIGHT / 2, "mousedown 1")
    app.wait_for(lambda: np.median(found := radii(app.skin())) - found.min() > 0.15)
    skin = app.skin()
    assert np.abs((skin - np.median(skin, axis=0))[radii(skin).argmin(), :2]).max() < 0.25 * RADIUS
    app.do("mouseup 1")


def test_it_opens_on_a_round_balloon_in_the_middle(app):
    image = picture(app)
    assert image.size == (WIDTH, HEIGHT)
    rows, columns = np.nonzero(red(image))
    # In a window this narrow the hint lies under the top bar, and the balloon keeps below it.
    assert (np.median(columns), np.median(rows)) == pytest.approx((WIDTH / 2, HEIGHT / 2 + 10), abs=12)
    assert red(app.screen()).sum() > 0.9 * len(rows) > 5000


def test_each_export_is_a_new_closed_skin(app):
    app.do("key --delay 5 o o")
    first, second = app.saved(), app.saved()
    assert first != second and first.parent.name == "out put é"
    mesh = trimesh.load(first)
    assert mesh.is_watertight and len(mesh.vertices) == 2562
    assert mesh.volume == pytest.approx(4 / 3 * np.pi * RADIUS**3, rel=0.08)


def test_keys_raise_bumps_and_spikes_and_s_flattens_them(app):
    app.do("key --delay 0 d shift+3")
    app.wait_for(lambda: 1.25 < reach(skin := app.skin(), 0) < 1.55 and reach(skin, 120) > 1.6)
    assert reach(app.skin(), 240) < 1.15
    app.do("key s")
    app.wait_for(lambda: radii(app.skin()).max() < 1.05)


def test_up_inflates_and_the_wheel_deflates(app):
    app.do("keydown Up")
    app.wait_for(lambda: size(app) > 1.15)
    app.do("keyup Up")
    app.point(WIDTH / 2, HEIGHT / 2)
    app.wait_for(lambda: app.do("click --repeat 3 --delay 1 5") or size(app) < 0.9)


def test_a_press_dents_it_and_it_springs_back(app):
    assert_a_press_dents_the_middle(app)
    app.wait_for(lambda: np.ptp(radii(app.skin())) < 0.03)


def test_a_right_drag_carries_it_and_it_drifts_home(app):
    app.point(WIDTH / 2, HEIGHT / 2, "mousedown 3")
    app.point(WIDTH / 2 - 170, HEIGHT / 2 - 30)
    app.wait_for(lambda: app.skin()[:, 0].mean() < -RADIUS)
    app.do("mouseup 3")
    app.wait_for(lambda: abs(app.skin()[:, 0].mean()) < 0.3 * RADIUS)


def test_an_instant_click_with_the_pin_pops_it_and_n_brings_another(app):
    app.do("key j")
    app.point(WIDTH / 2, HEIGHT / 2, "click 1 mousemove 0 0 key k")
    app.wait_for(lambda: red(picture(app))[140:180, 220:260].mean() < 0.2)
    app.do("key n")
    app.wait_for(lambda: red(picture(app))[140:180, 220:260].mean() > 0.8)


def test_a_pop_is_replayed_under_a_black_bar_until_a_key_is_pressed(app):
    def black_share():
        return (np.asarray(app.screen().convert("L")) < 14).mean()

    app.do("key BackSpace")
    app.wait_for(lambda: red(picture(app))[140:180, 220:260].mean() < 0.2)
    before = black_share()
    app.do("key slash")
    app.wait_for(lambda: black_share() > before + 0.15 * WIDTH * HEIGHT / np.prod(SCREEN))
    app.do("key k")
    app.wait_for(lambda: black_share() < before + 0.002)


def test_dragging_the_room_orbits_and_ctrl_wheel_zooms(app):
    app.wait_for(
        lambda: abs(red(picture(app)).sum() - red(picture(app)).sum()) < 10
    )  # until the view is home
    before = picture(app)
    app.point(40, 150, "mousedown 1 mousemove_relative 90 20 mouseup 1")
    assert differs(picture(app), before)
    app.do("keydown ctrl click --repeat 3 --delay 1 4 keyup ctrl")
    assert red(picture(app)).sum() > 1.5 * red(before).sum()
    assert size(app) == pytest.approx(1, abs=0.03)


def test_space_stops_time(app):
    app.do("key shift+d")
    app.wait_for(lambda: radii(app.skin()).max() > 1.05)
    app.do("key space")
    app.wait_for(lambda: "paused" in app.title)
    frozen = app.skin()
    app.do("key Up")
    assert np.array_equal(app.skin(), frozen)
    app.do("key period")
    assert not np.array_equal(app.skin(), frozen)


def test_h_shows_and_hides_the_help(app):
    def paper():
        return (np.asarray(app.screen().convert("RGB")).min(axis=2) > 230).sum() / (WIDTH * HEIGHT)

    bars = paper()
    app.do("key h")
    app.wait_for(lambda: paper() > bars + 0.1)
    app.do("key Escape")
    app.wait_for(lambda: paper() < bars + 0.05)


def test_minimising_lets_go_of_held_keys(app):
    app.do("keydown Up")
    app.wait_for(lambda: size(app) > 1.02)
    app.do("windowminimize --sync WINDOW keyup Up")
    app.focus()

    def has_stopped():
        before = size(app)
        time.sleep(0.3)
        return abs(size(app) - before) < 0.003

    app.wait_for(has_stopped)
    assert size(app) < 2.4


def test_it_stays_round_and_centred_through_resizes_and_fullscreen(app):
    def shows(width, height):
        app.wait_for(lambda: app.size == picture(app).size == (width, height))
        rows, columns = np.nonzero(red(picture(app))[height // 4 :])
        assert np.median(columns) == pytest.approx(width / 2, abs=8)
        assert rows.std() / columns.std() == pytest.approx(1.15, abs=0.07)  # Its neck makes it taller.

    app.do("windowsize WINDOW 1 1")
    app.wait_for(lambda: picture(app).width < 100)
    app.do("windowsize WINDOW 300 500")
    shows(300, 500)
    app.do(f"windowsize WINDOW {WIDTH} {HEIGHT}")
    shows(WIDTH, HEIGHT)
    app.do("key F11")
    shows(*SCREEN)
    assert not differs(app.screen().crop((650, 100, 700, 300)), picture(app).crop((650, 100, 700, 300)))
    app.do("key alt+Return")
    shows(WIDTH, HEIGHT)


def test_a_saved_scene_reopens_at_125_percent_and_quitting_finishes_a_clip(app, desktop, tmp_path):
    app.do("key shift+a")
    app.wait_for(lambda: reach(app.skin(), 180) > 1.6)
    scene = str(app.saved("ctrl+s"))
    with desktop.scaled(125), App(desktop, tmp_path / "out", scene, *SMALL) as second:
        assert reach(second.loaded().skin(), 180) > 1.5
        second.do("key v key s")
        second.wait_for(lambda: radii(second.skin()).max() < 1.05)
        assert_a_press_dents_the_middle(second)
        second.do("key ctrl+q")
        second.wait_for(lambda: "saving the clip" in second.title)
        assert second.exit_status() == 0
    with Image.open(tmp_path / "out" / "clip-001.gif") as clip:
        assert clip.size == (WIDTH, HEIGHT) and clip.n_frames > 1
    assert [line for line in second.said if not line.startswith("Sav")] == []


def test_clicks_land_at_150_percent(desktop, tmp_path):
    with desktop.scaled(150), App(desktop, tmp_path / "out", *SMALL) as app:
        assert_a_press_dents_the_middle(app.loaded())


def test_on_a_french_keyboard_at_200_percent_the_hexagon_keeps_its_place_and_clicks_land(tmp_path):
    french = Desktop(tmp_path)
    try:
        french.xdotool("key shift")  # The first fake key press brings a layout of its own.
        subprocess.run(["setxkbmap", "fr"], env=french.env, check=True)
        with french.scaled(200), App(french, tmp_path / "out", *SMALL) as app:
            assert_a_press_dents_the_middle(app.loaded())
            app.do("key q")  # where a US keyboard has A
            app.wait_for(lambda: reach(app.skin(), 180) > 1.25)
            app.do("key ctrl+q")
            assert app.exit_status() == 0
    finally:
        french.close()


@pytest.mark.parametrize("how", ["key", "signal"])
def test_while_kernels_compile_it_shows_progress_and_can_be_closed(desktop, tmp_path, how):
    with App(desktop, tmp_path / "out", *SMALL, env={"NUMBA_CACHE_DIR": str(tmp_path / "cold")}) as app:

        def shows_a_balloon_and_a_bar():
            counts = {colour: count for count, colour in app.screen().getcolors(2**24)}
            return counts.get((243, 233, 220), 0) > WIDTH * HEIGHT / 2 and counts.get((238, 74, 90), 0) > 500

        app.wait_for(shows_a_balloon_and_a_bar)
        assert "loading" in app.title
        app.do("key ctrl+q") if how == "key" else app.process.send_signal(signal.SIGINT)
        assert app.exit_status() == 0


def test_without_opengl_3_3_it_says_so_in_one_line(desktop):
    old = desktop.env | {"MESA_GL_VERSION_OVERRIDE": "2.1"}
    done = subprocess.run([sys.executable, "-m", "balloon_app"], env=old, capture_output=True, text=True)
    assert done.returncode == 1
    (line,) = done.stderr.splitlines()
    assert "OpenGL 3.3" in line


def test_a_paused_window_draws_nothing_until_it_is_touched(app):
    def cpu_ticks():
        return sum(map(int, Path(f"/proc/{app.process.pid}/stat").read_text().split()[13:15]))

    def rests():
        before = cpu_ticks()
        time.sleep(0.5)
        return cpu_ticks() - before <= 1

    app.do("key space")
    app.wait_for(rests)
    shown = red(app.screen()).sum()
    app.do("key c")
    app.wait_for(lambda: red(app.screen()).sum() < 0.8 * shown)
