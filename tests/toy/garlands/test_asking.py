"""The Garland panel and the flags."""

import time

import numpy as np
import pytest
from PIL import Image
from support.decor import pieces_of
from support.toy_window import Player

from balloon_app.cli import main
from balloon_app.toy.features.garlands.palettes import PALETTES
from balloon_app.toy.features.garlands.rules.builder import Builder
from balloon_app.toy.rules.room_plan import HALL
from balloon_app.ui.inputs import Button, Click, Drop, Move, Typed


@pytest.fixture
def player(ctx, tmp_path):
    player = Player(ctx.simple_framebuffer((560, 400)), tmp_path / "output")
    player.click("make", "garland")
    yield player
    player.shell.close()


def test_a_piece_is_added_measured_and_coloured_from_the_panel(player):
    player.click("add column", "type height")
    player.play(Typed("2' 6\"\n"), frames=3)
    player.click("garland tab Colour", "palette seaside", "finish Clear", "pattern Bands", "garland tab Buy")
    (column,) = pieces_of(player.mode.toy)
    assert column.height == pytest.approx(0.762, abs=1e-3) and column.pattern == "bands"
    assert column.palette[1:] == PALETTES["seaside"][1:] and column.palette[0].finish == "clear"
    assert player.mode.pointing.tool == "garland"
    listed = player.mode.panel_status().of_tool.lines
    assert sum(line.count for line in listed if line.inches) == len(column.members) + len(column.due)


def test_a_photo_of_the_wall_is_scaled_by_one_known_length(player, tmp_path):
    Image.new("RGB", (120, 90), "teal").save(tmp_path / "wall.jpg")
    builder, deadline = Builder.of(player.mode.toy.room), time.monotonic() + 200
    player.play(Drop(tmp_path / "wall.jpg"))
    while not builder.design.wall:
        assert time.monotonic() < deadline, player.said
        time.sleep(0.05)
        player.play()
    player.play(frames=40)

    def pixel(across, up):
        left, bottom, right, top = builder.design.wall.edges
        point = left + across * (right - left), bottom + up * (top - bottom), HALL.low[2]
        return tuple(np.multiply(player.mode.camera.project(point, 560 / 400), player.size))

    start, end = pixel(0.4, 0.7), pixel(0.65, 0.7)
    assert player.picture().getpixel(tuple(map(round, start))) == pytest.approx((0, 128, 128), abs=12)
    player.play(
        Move(start), Click(start, Button.LEFT, True), Move(end), Click(end, Button.LEFT, False), frames=8
    )
    player.play(Typed("150 cm\n"), frames=3)
    assert builder.design.wall.width == pytest.approx(6.0, rel=0.02)
    player.play(frames=40)
    player.play(Click(at := pixel(0.5, 0.3), Button.LEFT, True), Click(at, Button.LEFT, False), frames=5)
    assert builder.design.wall.floor == pytest.approx(0.3, abs=0.01)


@pytest.mark.parametrize(
    ("arguments", "said"),
    [
        ("--decor tower", "garland"),
        ("--decor arch --width 8", "like 8ft"),
        ("--decor arch --width 0m", "more than nothing"),
        ("--decor arch --width 500ft", "at most 100 ft"),
        ("--decor arch --width 2ft", "needs a width of at least 4 ft 10 in"),
        ("--decor arch --width 0.6m", "needs a width of at least 1.48 m"),
        ("--decor garland --sizes 5,0", "from 5 to 36"),
        ("--decor garland --sizes 5,,11", "from 5 to 36"),
        ("--decor garland --palette blush,blurple", "blurple"),
        ("--decor garland --pattern spiral", "blocks or mixed"),
        ("--decor garland --seed -1", "from 0"),
        ("--decor pearls --sizes 5", "does not float"),
        ("--decor garland --width 100ft --height 24ft", "at most 23 ft"),
        ("--decor arch --scene party", "no bare wall"),
        ("--width 8ft", "goes with --decor"),
    ],
)
def test_flags_that_make_no_sense_get_one_line_and_no_file(arguments, said, tmp_path, capsys):
    try:
        status = main(["render", "-o", str(tmp_path / "out.png"), *arguments.split()])
    except SystemExit as stop:
        status = stop.code
    assert status and said in capsys.readouterr().err.splitlines()[-1] and not list(tmp_path.glob("*.png"))
