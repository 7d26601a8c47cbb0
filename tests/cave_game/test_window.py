"""`balloon cave` as a program: with no window, and in a real one with real keys."""

import json
import subprocess
import sys

import numpy as np
import pytest
from PIL import Image
from support.desktop import COMPILE_PATIENCE, App, Desktop, without_display

from balloon_app.cli import main


def test_with_no_window_it_loads_no_gl_and_ends_with_a_line_of_json():
    script = (
        "import sys; from balloon_app.cli import main;"
        "assert main('cave --seed 9 --autopilot --no-window'.split()) == 0;"
        "assert not {'moderngl', 'glfw', 'miniaudio'} & sys.modules.keys()"
    )
    done = subprocess.run(
        [sys.executable, "-c", script], env=without_display(), capture_output=True, text=True
    )
    assert done.returncode == 0, done.stderr
    outcome = json.loads(done.stdout.splitlines()[-1])
    assert outcome.keys() == {"escaped", "seconds", "pops", "squeezes", "fireflies"}
    assert outcome["escaped"] is True and outcome["seconds"] > 10


@pytest.mark.parametrize(
    ("arguments", "status", "complaint"),
    [("--seed -1", 2, "seed must be"), ("--sample nowhere.png", 1, "does not exist")],
)
def test_bad_arguments_are_refused_before_a_window_opens(capsys, arguments, status, complaint):
    assert main(["cave", *arguments.split()]) == status
    assert complaint in capsys.readouterr().err


def balloon_extent(app):
    """The width and height of the red balloon in a screenshot."""
    red, green, blue = np.moveaxis(np.asarray(Image.open(app.saved("p")).convert("RGB"), int), 2, 0)
    rubber = (red > 170) & (red > 2.6 * green) & (red > 2.6 * blue)
    return np.array([(rubber.sum(axis=axis) > 1).sum() for axis in (0, 1)])


def has_finished_swelling(app):
    """Each screenshot is of a later frame, however slowly they come."""
    extents = np.array([balloon_extent(app) for _ in range(6)])
    return extents.min() > 30 and np.ptp(extents, axis=0).max() <= 1


@pytest.mark.skipif(sys.platform != "linux", reason="needs Xvfb and xdotool")
def test_the_real_window_is_played_with_real_keys(tmp_path):
    desktop = Desktop(tmp_path)
    command = (sys.executable, "-m", "balloon_app", "cave")
    try:
        with App(desktop, tmp_path / "output", "--size", "480x320", "--mute", command=command) as app:
            app.wait_for(lambda: app.title == "Balloon: Cave Escape", COMPILE_PATIENCE)
            app.do("key Return")
            app.wait_for(lambda: app.title == "Balloon: First Breath")
            app.wait_for(lambda: has_finished_swelling(app))
            usual = balloon_extent(app)

            app.do("keydown shift keydown d")
            app.wait_for(lambda: (balloon_extent(app) / usual) @ (1, -1) > 0.15)
            app.do("keyup d keyup shift keydown Down")
            app.wait_for(lambda: balloon_extent(app).max() < 0.85 * usual[0])
            app.do("keyup Down keydown Up")
            app.wait_for(lambda: balloon_extent(app)[0] > 1.12 * usual[0])
            app.do("keyup Up key Escape")
            app.wait_for(lambda: app.title.endswith("(paused)"))
            app.do("key Down key Return key ctrl+q")  # Quits while the level is being made again.
            assert app.exit_status() == 0
            assert not [line for line in app.said if "Traceback" in line]
    finally:
        desktop.close()
