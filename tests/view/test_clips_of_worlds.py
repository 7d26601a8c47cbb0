"""What `record` writes, and what it refuses."""

import base64
import copy
import os
import re

import numpy as np
import pytest
from PIL import Image, ImageSequence
from support.seeing import BALL, GREEN, green

from balloon_app import World
from balloon_app.render import context
from balloon_app.view import record
from balloon_app.view.snapshot import Reader

SIZE = (96, 54)


@pytest.fixture
def world():
    made = World(air=False)
    made.add(BALL, position=(0, 1.5, 0))
    return made


def test_a_fall_is_all_in_view_and_the_world_moves_on_as_if_stepped(world, tmp_path):
    twin, times = copy.deepcopy(world), []
    colours = {world.balloons[0]: GREEN}
    clip = record(world, tmp_path / "fall.GIF", 0.5, SIZE, lambda it: times.append(it.time), colours=colours)
    twin.step(30)
    assert times == [tick / 60 for tick in range(30)]
    assert np.array_equal(world.balloons[0].positions, twin.balloons[0].positions)
    with Image.open(clip) as opened:
        masks = [green(image) for image in ImageSequence.Iterator(opened)]
    assert not any(mask[[0, -1]].any() for mask in masks)
    fallen = np.array([np.nonzero(mask)[0].mean() for mask in masks])
    assert fallen[-1] > fallen[0] + 15
    assert np.corrcoef(fallen, np.arange(10) ** 2)[0, 1] > 0.995
    assert os.listdir(tmp_path) == ["fall.GIF"]


def test_mp4_has_its_length_and_plays_in_a_notebook(world, tmp_path):
    av = pytest.importorskip("av")
    clip = record(world, str(tmp_path / "fall.mp4"), seconds=0.2, size=SIZE, colours="stretch")
    with av.open(os.fspath(clip)) as container:
        assert [(one.width, one.height) for one in container.decode(video=0)] == [SIZE] * 6
    assert base64.b64decode(re.search('^<video src=".*?,(.*?)"', clip._repr_html_())[1]) == clip.data


def test_balloons_may_come_and_go_and_no_file_is_needed(world, tmp_path, monkeypatch):
    def swap(world):
        world.remove(world.balloons[0]) if world.balloons else world.add(BALL)

    monkeypatch.chdir(tmp_path)
    clip = record(world, seconds=0.15, size=SIZE, each_tick=lambda it: round(60 * it.time) % 2 or swap(it))
    assert clip.data[8:12] == b"WEBP" and clip._repr_html_().startswith('<img src="data:image/webp')
    assert clip.path is None and not os.listdir(tmp_path)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"path": "a.avi"}, "must end in .gif, .webp, .mp4"),
        ({"path": "nowhere/a.gif"}, "there is no folder"),
        ({"path": "folder.gif"}, "it is a folder"),
        ({"path": "mine.gif"}, "overwrite=True"),
        ({"path": "mine.gif/a.gif"}, "there is no folder"),
        ({"path": 300 * "a" + ".gif"}, "cannot write"),
        ({"path": "a\0.gif"}, "path must be"),
        ({"path": 3}, "path must be"),
        *(({"seconds": seconds}, "seconds must be") for seconds in (0, -1, np.nan, 1e9, "3")),
        ({"size": (0, 0)}, "size must be"),
        ({"size": (4000, 4000), "seconds": 60}, "GIF would be too large"),
        ({"each_tick": 3}, "each_tick must be"),
        ({"each_tick": lambda: None}, "takes the world"),
        ({}, "OpenGL 3.3 is not available"),
    ],
)
def test_a_refusal_leaves_the_world_and_the_folder_alone(world, tmp_path, monkeypatch, arguments, message):
    for name in ("_egl_context", "_hidden_window_context"):
        monkeypatch.setattr(context, name, lambda: 1 / 0)
    monkeypatch.chdir(tmp_path)
    (tmp_path / "folder.gif").mkdir()
    (tmp_path / "mine.gif").write_text("mine")
    with pytest.raises(ValueError, match=message):
        record(world, **{"path": "a.gif", **arguments})
    assert world.time == 0 and sorted(os.listdir()) == ["folder.gif", "mine.gif"]
    assert (tmp_path / "mine.gif").read_text() == "mine"


def test_an_error_in_each_tick_comes_out_as_it_is_and_spares_the_old_clip(world, tmp_path):
    (path := tmp_path / "old.webp").write_text("old")
    with pytest.raises(FileNotFoundError):
        record(world, path, 0.1, SIZE, lambda _: (tmp_path / "missing").read_text(), overwrite=True)
    assert path.read_text() == "old"
    assert record(world, path, 0.1, SIZE, overwrite=True).data == path.read_bytes() != b"old"


def test_a_balloon_that_bursts_leaves_scraps_that_fall_to_the_floor_and_go():
    world = World(floor=500.0)
    world.add_latex(0.28, position=(9e5, 500.5, 0), subdivisions=2).moles *= 10
    world.bursting, reader = True, Reader(world, None, None)

    def scraps_after(ticks):
        for _ in range(ticks):
            world.step()
            reader.note_tick()
        return [scrap.seen_from(np.array([9e5, 500, 0])).positions for scrap in reader.read().scraps]

    (points,) = scraps_after(200)
    assert not world.balloons and points[:, 1].min() >= 0 and points[:, 1].mean() < 0.05
    assert np.abs(points).max() < 3 and scraps_after(300) == []
