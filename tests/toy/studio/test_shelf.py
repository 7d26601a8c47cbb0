"""The gallery's shelf of drafts and saved scenes."""

import shutil
from datetime import datetime
from pathlib import Path

import numpy as np
import pytest
from support.toy_play import run
from support.toy_window import Player

from balloon_app.shell.jobs import Jobs
from balloon_app.toy.features.arranging.rules import ToggleHold
from balloon_app.toy.features.drafts import drafts
from balloon_app.toy.features.drafts.shelf import NOTICE
from balloon_app.toy.panels.gallery import when
from balloon_app.toy.rules.toy import Toy
from balloon_app.ui.inputs import Intent


@pytest.fixture
def start(ctx, tmp_path):
    """Quits, if it is running, and starts the toy."""
    target, players = ctx.simple_framebuffer((560, 400)), []

    def start():
        if players:
            players.pop().shell.close()
        players.append(player := Player(target, tmp_path / "out"))
        player.mode.shelf.greet()
        return player

    yield start
    players.pop().shell.close()


def work(player):
    player.mode.perform(ToggleHold())
    player.play(frames=2)


def gallery(player):
    player.play(Intent("menu"), frames=8)
    player.finish()
    return player.mode.shelf.items


def test_a_draft_is_mentioned_once_shown_with_its_picture_and_taken_up_again(start):
    work(start())
    assert start().said == NOTICE
    player = start()
    assert not player.said
    (item,) = gallery(player)
    red, green, _ = np.median(np.asarray(item.thumbnail)[52:92, 100:140], axis=(0, 1))
    assert item.draft and red > 2 * green
    player.click("work 0")
    player.finish()
    assert player.balloon.held_at
    player.play(Intent("save"))
    player.finish()
    assert [(one.draft, one.path.name) for one in gallery(player)] == [(False, "scene-001.json")]


def test_discarding_can_be_undone(start):
    work(start())
    player = start()
    gallery(player)
    player.click("discard work 0")
    player.finish()
    assert not drafts.left_over() and not player.balloon.held_at
    player.play(frames=30)
    player.click("put back work 0")
    player.finish()
    assert len(drafts.left_over()) == 1
    player.click("discard work 0")
    player.play(Intent("menu"))
    assert not gallery(player)


def test_new_work_after_a_reset_leaves_the_old_draft_alone(start):
    player = start()
    for colours in range(2):
        player.play(Intent("reset"), *[Intent("colour")] * colours, frames=2)
        player.mode.shelf.draft.keep()
        work(player)
        player.mode.shelf.draft.keep()
    assert len(gallery(player)) == 2


def test_the_scenes_of_earlier_releases_are_shown_in_pages_and_other_files_are_not(start, tmp_path):
    old = next((Path(__file__).parents[2] / "fixtures").glob("scene*1*.json"))
    (tmp_path / "out").mkdir()
    for number in range(9):
        shutil.copy(old, tmp_path / "out" / f"{number}.json")
    for name, text in (("list", "[]"), ("cut", '{"format": "balloon-sc'), ("deep", "[" * 10**5)):
        (tmp_path / "out" / f"{name}.json").write_text(text)
    player = start()
    toy = player.mode.toy
    assert len(gallery(player)) == 9
    player.click("older work", "work 0")
    player.finish()
    assert player.mode.toy is not toy


@pytest.mark.parametrize("scene", ["drop", "playroom", "rubber-curve", "twist"])
def test_a_scene_that_only_played_by_itself_leaves_no_draft(scene):
    toy = Toy(scene, subdivisions=3)
    draft = drafts.Draft(toy, Jobs(print))
    run(toy, 95 if scene == "drop" else 20)
    draft.keep()
    assert not draft.unsaved


def test_times_are_said_as_a_person_would():
    now = datetime(2030, 3, 15, 9, 0)
    times = (now, datetime(2030, 3, 14, 23, 5), datetime(2030, 1, 2), datetime(2029, 12, 31))
    assert [when(time, now) for time in times] == ["Today 09:00", "Thu 23:05", "2 Jan", "31 Dec 2029"]
