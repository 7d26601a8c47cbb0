"""Cards: how they play, and the files that are made of them."""

import json

import av
import numpy as np
import pytest
import trimesh
from PIL import Image, ImageSequence
from support.banners import photo, toy_saying
from support.toy_play import do, names, run

from balloon_app import Skin
from balloon_app.audio.clips import read_sound, write_wav
from balloon_app.base.errors import UserError
from balloon_app.cli import main
from balloon_app.scene.colours import METALS
from balloon_app.toy.features.cards.backdrops import backdrop_picture
from balloon_app.toy.features.cards.card import Card
from balloon_app.toy.features.cards.card_view import CardView
from balloon_app.toy.features.cards.patterns import spelling_of
from balloon_app.toy.features.cards.rules import edits
from balloon_app.toy.features.cards.rules.card_play import CardPlay
from balloon_app.toy.features.cards.templates import TEMPLATES
from balloon_app.toy.features.cards.writer import write_card
from balloon_app.toy.panels.pictures import picture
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
        assert play.frame().balloons[0].positions[:, 1].max() < play.points[:, 1].min()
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
    assert last.shape == (160, 90, 3) and 0.1 < abs(sound).max() < 1
    for red, green, blue in (first.transpose(2, 0, 1), last.transpose(2, 0, 1)):  # A chat shows the first.
        gold, printed = (green > blue + 50) & (red > green), blue > red + 50
        assert gold[110:].sum() > 40 and printed[:110].sum() > 200


def test_a_saved_card_loops_on_a_clear_backdrop_as_it_was_chosen(render, toy, tmp_path):
    data = to_data(toy) | {
        "card": {"shape": "wide", "backdrop": "clear", "seconds": 1.5, "motion": "inflate"}
    }
    (tmp_path / "scene.json").write_text(json.dumps(data))
    with Image.open(render("scene.json --size 96x54 -o card.webp")) as clip:
        cover = [np.asarray(one.convert("RGBA"))[..., 3].mean() for one in ImageSequence.Iterator(clip)]
        assert clip.info["loop"] == 0
    assert cover[0] > 25 and min(cover) < 0.35 * cover[0] and cover[-1] == pytest.approx(cover[0], rel=0.15)


def test_a_print_is_a5_at_300_dpi_and_a_clip_can_be_full_hd(render):
    with Image.open(render("--text I --shape tall --resolution a5 --backdrop clear -o a5.png")) as picture:
        assert np.divide(picture.size, picture.info["dpi"]) * 25.4 == pytest.approx((148, 210), abs=0.1)
    assert Card("wide", resolution="5x7").size(".png") == (2100, 1500)
    assert Card("tall", resolution="hd").size(".mp4") == (1080, 1920)


def test_a_message_lies_beneath_the_balloons_on_the_user_s_photo(render):
    path = render(
        "--text IL --message Love --ink #0f0 --colour red --backdrop photo.jpg --size 240x240 -o card.png"
    )
    pixels = np.asarray(Image.open(path)).astype(int)
    differs = abs(pixels - np.asarray(photo().resize((240, 240))))
    words = np.nonzero((pixels[..., 1] > 200) & (differs[..., 1] > 60) & (pixels[..., 2] < 70))[0]
    letters = np.nonzero((pixels[..., 0] > 200) & (differs[..., 0] > 80) & (pixels[..., 1] < 90))[0]
    assert differs[:8].max() < 12 and len(words) > 10 and letters.max() < words.min() < words.max() < 230


def test_odd_characters_are_named_and_left_out_and_unseen_ones_make_no_card(render, capsys):
    render("--text I猫🎂 --size 32x32 -o card.png")
    assert "U+732B" in capsys.readouterr().err
    assert main(["render", "--text", "猫", "-o", "none.png"]) == 1
    with pytest.raises(SystemExit):
        main(["render", "--text", "\u200b\u2060", "-o", "none.png"])
    assert "nothing in them" in (said := capsys.readouterr().err) and "characters that show" in said


def test_the_music_is_none_or_the_user_s_own(render):
    write_wav("tone.wav", np.sin(np.arange(48000) * 2 * np.pi * 440 / 48000)[:, None].repeat(2, 1) / 2)
    heard = [
        read_sound(render(f"--text I --motion sway --seconds 1 --music {music} -o {name}.wav"))[0][:, 0]
        for music, name in (("none", "quiet"), ("tone.wav", "own"))
    ]
    assert abs(heard[0]).max() < 0.01 < abs(heard[1][6000:12000]).max()
    assert abs(np.fft.rfft(heard[1])).argmax() == 440


@pytest.mark.parametrize("aspect", [16 / 9, 9 / 16])
def test_the_frame_holds_a_pointed_picture_and_its_words_throughout(aspect):
    toy = toy_saying("IL", ticks=0)
    spike = Skin.from_outline([[(0.4, 0.7), (0.8, 0.7), (0.6, 1.5)]], 300)
    do(toy, edits.AddDrawing(spike, (1, 0, 0)), edits.FitWords(aspect))
    run(toy, 90)
    card = Card(seconds=2)
    view = CardView(
        play := CardPlay("balloon", take_snapshot(toy.rules), card), card, (round(90 * aspect), 90)
    )
    reach = []
    for _ in range(120):
        play.tick()
        points = np.vstack([one.positions for one in view.frame().balloons])
        x, y, _, w = (np.column_stack([points, np.ones(len(points))]) @ view.camera.matrix(aspect)).T
        reach.append(max(abs(x / w).max(), abs(y / w).max()))
    assert max(reach) < 0.98 and reach[-1] > 0.78


def test_confetti_is_off_or_matches_and_keeps_off_the_words_at_the_best_moment(toy):
    assert not len(played(toy, Card(confetti="off"), 1)[0].frame().particles.confetti)
    play, _ = played(toy, card := Card(confetti="matching"), 1)
    while play.seconds < play.best_moment:
        play.tick()
    view = CardView(play, card, (160, 90))
    confetti = view.frame().particles.confetti
    assert confetti[:, 3:6] == pytest.approx(np.tile(METALS["gold"], (len(confetti), 1)), abs=0.07)
    shown = np.array([view.camera.project(one[:3], 16 / 9) for one in confetti if one[6] < 0])  # of metal
    assert len(shown) > 100
    for balloon in play.toy.room.balloons:
        seen = np.array([view.camera.project(point, 16 / 9) for point in balloon.positions])
        assert not ((seen.min(axis=0) < shown) & (shown < seen.max(axis=0))).all(axis=1).any()


@pytest.mark.parametrize("name", TEMPLATES)
def test_a_template_has_its_picture_and_needs_no_other_font(name, monkeypatch):
    monkeypatch.setenv("BALLOON_FONT_DIRS", "")
    template = TEMPLATES[name]
    assert picture("cards", name) and not spelling_of(template.text, template.font).lacking
    assert backdrop_picture(template.card.backdrop, b"", (64, 36)).size == (64, 36)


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


@pytest.mark.parametrize(
    "damage",
    [{"shape": "oval"}, {"music": "own"}, {"photo": "AAAA"}, {"backdrop": [2, 0, 0]}, {"seconds": 1e9}],
)
def test_a_damaged_card_is_named(toy, damage):
    with pytest.raises(UserError, match=next(iter(damage))):
        from_data(to_data(toy) | {"card": vars(Card()) | damage})
