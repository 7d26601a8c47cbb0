"""The tool and the scene in docs/recipes.md, added as files and played."""

import re
import subprocess
import sys
from pathlib import Path

TESTS = Path(__file__).parents[1]
PAGE = (TESTS.parent / "docs" / "recipes.md").read_text("utf-8")

# Each package also looks in a folder of the test's, so that nothing is written into the source.
PLAY = """
import importlib.util, pathlib, sys
home = pathlib.Path(sys.argv[1])
sys.path.append(sys.argv[2])
for name in ("tools", "scenes"):
    spec = importlib.util.find_spec(f"balloon_app.toy.{name}")
    spec.submodule_search_locations.append(str(home / name))
    sys.modules[spec.name] = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(sys.modules[spec.name])

from balloon_app.cli import main
try:
    main(["--help"])
except SystemExit:
    assert "numba" not in sys.modules

from support.toy_window import Player
from balloon_app.render.context import headless_context
from balloon_app.toy.panels.coach import Coach
from balloon_app.ui.inputs import Button, Click, Intent, Key

player = Player(headless_context().simple_framebuffer((560, 400)), home / "out")
hint = lambda: Coach().words(player.mode.panel_status(), 0)
assert "magnet" in player.shell.ui.spots
player.play(Key("Q", True))
assert hint() == ("Hold the button down beside a balloon",) and player.mode.cursor.startswith("M5 3")
player.play(Click((60, 200), Button.LEFT, True), frames=15)
assert player.mode.frame.balloons[0].center[0] < -0.2
player.play(Click((60, 200), Button.LEFT, False), Intent("poke"), Key("F6", True))
player.finish()
player.play(frames=25)
assert hint() == ("Cut a string",) and player.mode.frame.balloons[1].center[0] > 0.1
player.play(Intent("help"), frames=10)
player.click("page All controls")
assert {"key magnet", "key scene_breeze"} <= set(player.shell.ui.spots)
player.play(Intent("menu"), Intent("menu"), frames=2)
assert "scene breeze" in player.shell.ui.spots
"""


def test_a_tool_and_a_scene_are_one_file_each(tmp_path):
    for kind in ("tools", "scenes"):
        name, code = re.search(rf"toy/{kind}/(\w+\.py)`.*?```python\n(.*?)```", PAGE, re.DOTALL).groups()
        (tmp_path / kind).mkdir()
        (tmp_path / kind / name).write_text(code, "utf-8")
    done = subprocess.run([sys.executable, "-c", PLAY, tmp_path, TESTS], capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    assert "breeze" in done.stdout
