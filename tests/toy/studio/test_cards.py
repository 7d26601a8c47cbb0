"""Cards: how they play, and the files that are made of them."""

import json

import av
import numpy as np
import pytest
import trimesh
from PIL import Image, ImageSequence
from support.banners import photo, toy_saying
from support.toy_play import names

from balloon_app.base.errors import UserError
from balloon_app.cli import main
from balloon_app.toy.features.cards.card import Card
from balloon_app.toy.features.cards.rules.card_play import CardPlay
from balloon_app.toy.features.cards.writer import write_card
from balloon_app.toy.rules.history import take_snapshot
from balloon_app.toy.scene_file import from_data, to_data


@pytest.fixture(scope="module")
def toy():
    return toy_saying("IL")


def centers(room):
    return np.array([balloon.center for balloon in room.balloons])


def played(toy, card, seconds):
    play = CardPlay("balloon", take_snapshot(toy.rules), card)
    return play, names([event for _ in range(round(60 * seconds)) for event in play.tick()])


@pytest.mark.parametrize("motion", ["inflate", "float"])
def test_the_letters_come_in_one_by_one_and_end_full_in_their_places_under_confetti(toy, motion):
    play, heard = played(toy, Card(motion=motion), 0.1)
    (first,) = play.toy.room.balloons
    if motion == "float":
        assert first.positions[:, 1].max() < play.points[:, 1].min()
    else:
        assert first.physics.volume < 0.7 * toy.room.balloons[0].physics.volume and "crinkle" in heard
    while play.seconds < play.best_moment:
        play.tick()
    assert centers(play.toy.room) == pytest.approx(centers(toy.room), abs=0.02)
    for shown, made in zip(play.toy.room.balloons, toy.room.balloons, strict=True):
        assert shown.physics.volume == pytest.approx(made.physics.volume, rel=0.1)
    assert len(play.frame().particles.confetti) > 200


def test_a_card_that_pops_stays_empty_and_leaves_the_scene_as_it_was(toy):
    before = take_snapshot(toy.rules)
    play, heard = played(toy, Card(motion="pop", seconds=0.5), 5)
    assert heard.count("pop") == 2 and not play.toy.room.balloons
    assert take_snapshot(toy.rules) == before


def test_a_swaying_card_ends_as_it_began(toy):
    play, _ = played(toy, Card(motion="sway", seconds=3), 0)
    start, furthest = play.frame().balloons[1].positions.copy(), 0
    for _ in range(180):
        play.tick()
        gap = np.abs(play.frame().balloons[1].positions - start).max()
        furthest = max(furthest, gap)
    assert furthest > 0.008 and gap < 0.002


@pytest.fixture
def render(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    photo().save("photo.jpg")

    def render(arguments):
        assert main(["render", "--quality", "low", *arguments.split()]) == 0
        return tmp_path / arguments.split()[-1]

    return render


def test_one_line_makes_a_tall_video_with_words_a_photo_and_sound(render):
    path = render("--text IL --print photo.jpg --size 90x160 --seconds 1.2 --backdrop black -o card.mp4")
    with av.open(str(path)) as video:
        first, *_, last = (np.asarray(frame.to_image()).astype(int) for frame in video.decode(video=0))
    with av.open(str(path)) as video:
        sound = np.hstack([frame.to_ndarray() for frame in video.decode(audio=0)])
    assert last.shape == (160, 90, 3) and first.max() < 40 and 0.1 < abs(sound).max() < 1
    red, green, blue = last.transpose(2, 0, 1)
    gold, printed = (green > blue + 50) & (red > green), blue > red + 50
    assert gold[110:].sum() > 40 and printed[:110].sum() > 200


def test_a_saved_card_loops_on_a_clear_backdrop_as_it_was_chosen(render, toy, tmp_path):
    data = to_data(toy) | {"card": vars(Card("wide", "clear", 1.5, "inflate"))}
    (tmp_path / "scene.json").write_text(json.dumps(data))
    with Image.open(render("scene.json --size 96x54 -o card.webp")) as clip:
        cover = [np.asarray(one.convert("RGBA"))[..., 3].mean() for one in ImageSequence.Iterator(clip)]
        assert clip.info["loop"] == 0
    assert cover[0] == 0 and max(cover) > 25 and cover[-1] < 0.35 * max(cover)


def test_a_glb_has_each_balloon_in_its_colour(render):
    scene = trimesh.load(render("--text IL --colour #00f --motion sway --seconds 0.1 -o clip.glb"))
    colours = [tuple(mesh.visual.material.baseColorFactor) for mesh in scene.geometry.values()]
    assert colours == [(0, 0, 255, 255)] * 2


def test_the_window_s_writer_saves_a_framed_loop_beside_an_older_card(toy, tmp_path):
    (tmp_path / "card-001.gif").write_text("older")
    card = Card("square", "clear", 0.05, "sway")
    path = write_card(lambda: to_data(toy), card, tmp_path, ".gif").result()
    assert (path.name, (tmp_path / "card-001.gif").read_text()) == ("card-002.gif", "older")
    with Image.open(path) as picture:
        left, top, right, bottom = np.array(picture.convert("RGBA").getbbox()) / 450
    assert max(right - left, bottom - top) > 0.7 and (left + right, top + bottom) == pytest.approx(
        (1, 1), abs=0.1
    )


@pytest.mark.parametrize("damage", [{"shape": "oval"}, {"backdrop": [2, 0, 0]}, {"seconds": 1e9}])
def test_a_damaged_card_is_named(toy, damage):
    with pytest.raises(UserError, match=next(iter(damage))):
        from_data(to_data(toy) | {"card": vars(Card()) | damage})
