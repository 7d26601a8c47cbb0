"""The command that "Copy the seed" gives, run by this system's own shell."""

import json
import subprocess
import sys

import pytest

from balloon_app.cave_game.journey import GameMode, Journey

NAMES = ["my cave.png", "Tom's (2) & Jo;.png", "-steep.png", "~höhle.png"]
if sys.platform != "win32":
    NAMES += ['the "big" $HOME `one`!.png', "back\\slash*.png"]


@pytest.mark.parametrize("name", NAMES)
def test_the_copied_command_names_the_same_picture(name, tmp_path):
    (tmp_path / name).touch()
    (tmp_path / "show.py").write_text("import json, sys; print(json.dumps(sys.argv[1:]))")
    command = Journey(GameMode.SINGLE, 0, 7, str(tmp_path / name)).command
    shown = subprocess.check_output(
        command.replace("balloon", f'"{sys.executable}" show.py', 1), shell=True, cwd=tmp_path
    )
    *flags, sample = json.loads(shown)
    assert flags == ["cave", "--seed", "7", "--sample"]
    assert sample[0] not in "-~" and (tmp_path / sample).samefile(tmp_path / name)
