"""The Make door, through its controls."""

import os
import sys
import time

import numpy as np
import pytest
from PIL import Image, ImageDraw
from support.banners import photo
from support.toy_window import Player

from balloon_app.toy.features.cards.card import Card
from balloon_app.toy.features.cards.rules.banner import Banner, Words
from balloon_app.toy.features.cards.rules.prints import Prints
from balloon_app.toy.features.decorating.rules import PrintedPhoto
from balloon_app.toy.features.drafts import drafts
from balloon_app.toy.scene_file import from_data, to_data
from balloon_app.ui.inputs import Button, Click, Drop, Intent, Key, Move, TextKey, Typed


@pytest.fixture(scope="module")
def target(ctx):
    return ctx.simple_framebuffer((560, 400))


@pytest.fixture
def player(target, tmp_path):
    player = Player(target, tmp_path / "output")
    player.click("make")
    yield player
    player.shell.close()


def wait_until(player, condition):
    deadline = time.monotonic() + 200
    while not condition():
        assert time.monotonic() < deadline, player.said
        player.mode.update(1 / 60, player.size)
        player.services.jobs.collect()
        time.sleep(0.01)
    player.play()


def spelt(player):
    return player.mode.toy.room.parts[Banner].text


def keystroke(position, text, **modifiers):
    return Key(position, True, **modifiers), *[Typed(text)] * bool(text), Key(position, False)


def test_words_are_typed_pasted_undone_and_kept_when_the_scene_changes(player):
    room = player.mode.toy.room
    player.play(*keystroke("M", "M"), *keystroke("Space", " "), *keystroke("P", "Pé"), Typed("\b"))
    player.services.desktop.clipboard = "\r\n猫"
    player.play(*keystroke("V", "", ctrl=True))
    wait_until(player, lambda: spelt(player) == "M P\n" and "猫" in player.said)
    assert not player.services.speakers.muted and not player.mode.clock.paused
    assert not player.services.capture.recording and not player.services.output.path.exists()
    assert [balloon.kind.name for balloon in room.balloons] == ["foil", "foil"]

    player.click("Pop")
    assert not room.balloons
    player.play(*keystroke("Z", "", ctrl=True), frames=2)
    assert (spelt(player), room.options[Words].text, len(room.balloons)) == ("M P\n", "M P\n", 2)

    player.mode.start_scene("balloon")
    player.finish()
    wait_until(player, drafts.left_over)
    assert spelt(player) == ""
    player.play(Intent("menu"), frames=8)
    player.finish()
    player.click("work 0")
    player.finish()
    assert spelt(player) == "M P\n" and len(drafts.left_over()) == 1
    player.play(Intent("save"))
    wait_until(player, lambda: not drafts.left_over())
    assert len(list(player.services.output.path.glob("scene-*.json"))) == 1


def test_a_mirrored_drawing_and_a_dropped_picture_inflate_and_go_on_a_card(player, tmp_path):
    room = player.mode.toy.room
    player.click("draw", "Mirror")
    half = [(280 + 70 * np.sin(turn), 150 - 50 * np.cos(turn)) for turn in np.linspace(0, np.pi, 20)]
    player.play(Move(half[0]))
    player.play(
        Click(half[0], Button.LEFT, True), *map(Move, half), Click(half[-1], Button.LEFT, False), frames=3
    )
    wait_until(player, lambda: room.balloons[0].form.sewn)
    width, height, _ = np.ptp(room.balloons[0].form.skin.vertices, axis=0)
    assert width / height == pytest.approx(1.4, rel=0.08)

    picture = Image.new("RGB", (120, 120), "white")
    ImageDraw.Draw(picture).polygon([(60, 10), (110, 110), (10, 110)], "blue")
    picture.save(tmp_path / "sail.png")
    player.play(Drop(tmp_path / "sail.png"))
    wait_until(player, lambda: len(room.balloons) == 2)

    player.click("card")
    player.click("card Clear", "card MP4")
    assert "cannot be clear" in player.said
    player.click("card Tall", "card tab Motion", "card Sway")
    player.mode.studio._jobs.collect(patiently=True)
    player.play()
    wait_until(player, lambda: player.mode.studio.preview.progress > 0.02)
    preview = np.asarray(player.mode.studio.preview.picture)
    assert preview.shape[1] / preview.shape[0] == pytest.approx(9 / 16, abs=0.01)
    solid = preview[..., 3] > 200
    assert not (solid[0].any() or solid[-1].any() or solid[:, 0].any() or solid[:, -1].any())
    red, _, blue, _ = preview[solid].astype(int).T
    assert (red > blue + 60).mean() > 0.05 and (blue > red + 60).mean() > 0.05


def test_a_typo_is_selected_with_the_mouse_and_pasted_over_and_the_font_is_changed(player):
    room = player.mode.toy.room
    player.play(Typed("mind"))
    wait_until(player, lambda: spelt(player) == "mind")
    first = room.balloons[0]
    player.drag("text", -400)
    player.play(
        *keystroke("C", "", ctrl=True), TextKey("end"), TextKey("left"), *keystroke("V", "", ctrl=True)
    )
    wait_until(player, lambda: spelt(player) == "minmindd")
    assert room.balloons[0] is first
    player.click("Font…", "font Test Script")
    wait_until(player, lambda: room.parts[Banner].font == "Test Script" and spelt(player) == "minmindd")
    assert len(room.balloons) == 1


def test_a_photo_is_dragged_within_its_balloon_and_its_crop_is_saved(player, tmp_path):
    room = player.mode.toy.room
    photo().save(tmp_path / "mum.png")
    player.click("picture", "blank heart")
    player.play(Drop(tmp_path / "mum.png"))
    wait_until(player, lambda: player.mode.studio.status().proof)
    (before,) = room.balloons
    player.drag("proof", 30)
    wait_until(player, lambda: room.balloons[0] is not before)
    (source,) = from_data(to_data(player.mode.toy)).room.parts[Prints].sources
    assert source.fit.blank == "heart" and source.fit.middle[0] < 0.4 and len(room.balloons) == 1


def test_a_template_is_changed_on_the_card_s_page_and_undone(player):
    player.size, player.density = (560, 315), 560 / 960
    player.play()
    room = player.mode.toy.room
    player.click("templates", "template anniversary")
    assert room.options[Words].text == "25\nYEARS" and room.options[Card].backdrop == "satin"
    player.play(TextKey("all"), Typed("I"))
    wait_until(player, lambda: spelt(player) == "I")
    player.click("card", "card Room", "white")
    assert room.options[Card].backdrop == (1, 1, 1)
    assert (
        player.shell.ui.spots["card PNG"][1] + 17 * player.density
        < player.shell.ui.spots["undo"][1] - 35 * player.density
    )
    player.click("card tab Message")
    player.play(TextKey("all"), Typed("Love, Jo"), frames=3)
    assert room.options[Card].message == "Love, Jo"
    player.play(Intent("undo"), frames=3)
    assert room.options[Card].message == "And here is to many more"


def test_a_picture_is_chosen_from_thumbnails_among_damaged_files(player, tmp_path, monkeypatch):
    monkeypatch.setattr("platformdirs.user_pictures_path", lambda: tmp_path)
    (tmp_path / "broken.jpg").write_text("no picture")
    Image.new("RGB", (60, 40), (255, 0, 255)).save(tmp_path / "mum.png")
    os.utime(tmp_path / "broken.jpg", (1, 1))
    player.click("marker", "tab photo", "Choose a photo…")

    def shown():
        player.play()
        return player.picture().getpixel(tuple(map(round, player.shell.ui.spots["file 0"]))) == (255, 0, 255)

    wait_until(player, shown)
    player.click("file 0")
    wait_until(player, lambda: player.mode.toy.room.options[PrintedPhoto].image)
    assert player.mode.toy.room.options[PrintedPhoto].image.size == (60, 40)


def test_the_card_page_offers_only_what_can_be_written(player, monkeypatch):
    monkeypatch.setitem(sys.modules, "av", None)
    player.click("card")
    offered = [name for name in ("MP4", "GIF", "WebP", "PNG") if f"card {name}" in player.shell.ui.spots]
    assert offered == ["GIF", "WebP", "PNG"]
