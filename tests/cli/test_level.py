import argparse
import json
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

from balloon_app.base.errors import UserError
from balloon_app.cave import generate_level
from balloon_app.cave.map.sheets import draw_map
from balloon_app.cli import level

VERSION_1 = Path(__file__).parents[1] / "fixtures" / "level-v1.json"


def run(*arguments):
    parser = argparse.ArgumentParser()
    level.add_arguments(parser)
    return level.run(parser.parse_args([str(argument) for argument in arguments]))


def layout(data):
    """The names and types in some JSON, without the values."""
    if isinstance(data, dict):
        return {name: layout(value) for name, value in data.items()}
    return [layout(item) for item in data[:1]] if isinstance(data, list) else type(data)


def test_joining_is_named_in_any_letter_case(tmp_path):
    assert run("-o", tmp_path / "a.json", "--seed", 9, "--size", "50x40", "--joining", "Kruskal") == 0
    walls = json.loads((tmp_path / "a.json").read_bytes())["walls"]
    assert np.array_equal(walls, generate_level(9, (40, 50), joining="KRUSKAL").walls)


def test_json_holds_the_level(tmp_path):
    assert run("-o", tmp_path / "a.JSON", "--seed", 9, "--size", "50x40", "--sample", "Warren") == 0
    data = json.loads((tmp_path / "a.JSON").read_bytes())
    level = generate_level(9, (40, 50), "warren")
    assert np.array_equal(data["walls"], level.walls)
    assert [(a["kind"], tuple(a["position"])) for a in data["assets"]] == [
        (a.kind, a.position) for a in level.assets
    ]
    assert np.allclose(data["distance"]["values"], level.distance.values, atol=1e-3)


def test_json_keeps_the_layout_of_version_1():
    old, new = json.loads(VERSION_1.read_bytes()), json.loads(json.dumps(generate_level(1).to_dict()))
    assert new["version"] == old["version"] == 1
    assert layout(new) == layout(old)


def test_a_random_seed_is_reported_and_repeats(tmp_path, capsys):
    run("-o", tmp_path / "a.json", "--size", "32x32")
    run("-o", tmp_path / "b.json", "--size", "32x32", "--seed", capsys.readouterr().out.split()[-1])
    assert (tmp_path / "a.json").read_bytes() == (tmp_path / "b.json").read_bytes()


def test_the_map_and_the_stages_are_drawn(tmp_path):
    run("-o", tmp_path / "map.png", "--seed", 2, "--size", "40x32")
    run("-o", tmp_path / "stages.png", "--seed", 2, "--size", "40x32", "--stages")
    with Image.open(tmp_path / "map.png") as chart, Image.open(tmp_path / "stages.png") as stages:
        assert chart.width > 40 * 20 + 200, "no room for the legend"
        assert stages.width > 4 * 400
        assert min(len(picture.getcolors(10**6)) for picture in (chart, stages)) > 1000


def test_the_map_shows_rock_where_the_level_has_it():
    level = generate_level(0, (48, 64), "grotto")
    pixels = np.asarray(draw_map(level, 5)).astype(int)[2::5, 2::5]
    brown = pixels[..., 0] > pixels[..., 2]
    assert (brown == level.walls).mean() > 0.92
    assert pixels[level.start][0] > 2 * pixels[level.start][1], "the red balloon is not at the start"


def test_an_existing_file_is_kept_unless_forced(tmp_path):
    path = tmp_path / "a.json"
    path.write_text("mine")
    with pytest.raises(UserError, match="--force"):
        run("-o", path)
    assert path.read_text() == "mine"
    run("-o", path, "--force", "--size", "32x32")
    assert json.loads(path.read_bytes())["size"] == [32, 32]


@pytest.mark.parametrize(
    ("name", "arguments", "message"),
    [
        ("a.txt", (), "must end in .png"),
        ("a.json", ("--stages",), "--stages draws a picture"),
        ("a.png", ("--size", "big"), "--size must be like 96x96"),
        ("a.png", ("--size", "9999x40"), "from 32 to 512"),
        ("a.png", ("--difficulty", "2"), "from 0 to 1"),
        ("a.png", ("--seed", "-1"), "seed"),
        ("a.png", ("--sample", "nowhere.png"), "does not exist"),
    ],
)
def test_bad_input_is_named_and_writes_nothing(tmp_path, name, arguments, message):
    with pytest.raises(UserError, match=message):
        run("-o", tmp_path / name, *arguments)
    assert not list(tmp_path.iterdir())


def test_the_command_is_light_to_import():
    code = "import sys, balloon_app.cli.level; sys.exit('numba' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0
