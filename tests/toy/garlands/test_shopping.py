"""The list of what to buy, and its CSV."""

import csv
import io
import json
import math
from collections import Counter
from dataclasses import replace

import pytest
from support.banners import toy_saying
from support.decor import piece, pieces_of, planned
from support.toy_play import do, run

from balloon_app.cli import main
from balloon_app.scene.definition import BalloonDef, TieDef
from balloon_app.toy.features.garlands.edits import ChangeDesign
from balloon_app.toy.features.garlands.lengths import FOOT
from balloon_app.toy.features.garlands.palettes import SHADES, swatch_named
from balloon_app.toy.features.garlands.rules.builder import Builder
from balloon_app.toy.features.garlands.rules.plans import pear_form
from balloon_app.toy.features.garlands.shopping import as_csv, shopping_list
from balloon_app.toy.rules.toy import Toy
from balloon_app.toy.scene_file import to_data

HEADING = ["item", "inches", "colour", "finish", "contents", "count", "spare"]
RED = (swatch_named("red"),)


def counts(toy):
    return {line.wording: line.count for line in shopping_list(toy.room)}


def rows_of(data):
    heading, *rows = csv.reader(io.StringIO(data.decode("utf-8-sig")))
    assert heading == HEADING
    return [dict(zip(heading, row, strict=True)) for row in rows]


def test_the_list_is_the_same_before_during_and_after_the_blowing_up():
    toy = planned(piece(width=0.9))
    before = shopping_list(toy.room)
    run(toy, 10)
    assert 0 < len(toy.room.balloons) < sum(line.count for line in before if line.inches)
    assert shopping_list(toy.room) == before
    while Builder.of(toy.room).blowing:
        run(toy, 1)
    assert shopping_list(toy.room) == before
    there = Counter((round(one.form.width / 0.0254), one.colour, one.look.name) for one in toy.room.balloons)
    assert there == {(line.inches, line.swatch, line.finish): line.count for line in before if line.inches}


def test_it_follows_what_is_done_to_the_balloons_in_play():
    toy = planned(piece("bouquet", fullness=0.3, palette=RED, topper=""))
    balloons = toy.room.balloons
    whole = len(balloons)
    balloons[0].colour = (1.0, 0x88 / 255, 0.0)
    balloons[1].helium = False
    balloons.remake(balloons[2], form=pear_form(16))
    balloons.remove(balloons[2])
    balloons.add(
        BalloonDef(colour=SHADES["sage"], helium=True, ties=(TieDef((2.0, 0.0, 0.0), 1.0),)).at((2, 1, 0))
    )
    listed = counts(toy)
    assert {name: count for name, count in listed.items() if name[0].isdigit()} == {
        "11 in #ff8800, helium": 1,
        "11 in red": 1,
        "11 in red, helium": whole - 4,
        "12 in glossy sage, helium": 1,
        "16 in red, helium": 1,
    }
    assert listed["Weight, 30 g"] == 1  # twice the 14.6 g that the ball's 14.1 litres lift


def test_spare_is_a_tenth_rounded_up_and_hardware_has_none():
    toy = planned(piece("arch", palette=RED), piece("column", palette=RED, sizes=(5,), topper="heart"))
    lines = shopping_list(toy.room)
    assert all(line.spare == (math.ceil(line.count / 10) if line.inches else 0) for line in lines)
    listed = counts(toy)
    assert listed["Base plate"] == 3 and listed["18 in gold foil heart"] == 1
    assert [name.split(",")[0] for name in listed if " ft" in name] == ["Arch frame", "Column pole"]
    assert not any("Helium" in name for name in listed)


@pytest.mark.parametrize("topper", ["round", "star"])
def test_the_helium_is_what_the_solver_holds_and_the_trade_expects_at_any_hour(topper):
    toy = planned(piece("bouquet", fullness=0.3, topper=topper))
    do(toy, ChangeDesign({"metric": True}))
    run(toy, 40)
    litres, latex = counts(toy)["Helium (litres)"], len(toy.room.balloons) - 1
    assert litres == pytest.approx(1000 * toy.room.balloons.state.volumes.sum(), rel=0.04)
    assert litres == pytest.approx(14 * (latex + 1), rel=0.15)
    do(toy, ChangeDesign({"hours": 20.0}))
    assert counts(toy)["Helium (litres)"] == litres
    do(toy, ChangeDesign({"metric": False}))
    assert counts(toy)["Helium (cubic feet)"] == math.ceil(litres / 28.317)


def test_line_and_ribbon_are_enough_for_the_strings_that_are_there():
    for kind, item, weights in (("pearls", "Line (feet)", 2), ("bouquet", "Ribbon (feet)", 1)):
        toy = planned(piece(kind, topper=""))
        used = sum(string.length for one in toy.room.balloons for _, string in one.strings) / FOOT
        listed = counts(toy)
        assert used + 2 < listed[item] < 1.5 * used
        assert [count for name, count in listed.items() if name.startswith("Weight")] == [weights]
    Builder.of(toy.room).put(replace(pieces_of(toy)[0], weight=15.0))
    assert counts(toy)["Weight, 15 g"] == 1


def test_no_letter_can_become_a_formula_or_a_number():
    text = '=+-@1",é1'
    rows = rows_of(data := as_csv(shopping_list(toy_saying(text, ticks=0).room)))
    assert data.startswith(b"\xef\xbb\xbf")
    assert {row["item"].split("“")[1][:-1]: int(row["count"]) for row in rows} == Counter(text)
    assert all(row["item"].startswith("foil ") and int(row["inches"]) > 0 for row in rows)


def test_a_csv_is_written_with_nothing_played_or_drawn(tmp_path, monkeypatch, capsys):
    path, saved = tmp_path / "list.CSV", tmp_path / "scene.json"
    toy = planned(piece(width=2.0))
    saved.write_text(json.dumps(to_data(toy)))
    monkeypatch.delattr(Toy, "tick")
    monkeypatch.delattr("balloon_app.render.context.headless_context")
    assert main(["render", str(saved), "-o", str(path)]) == 0
    assert path.read_bytes() == as_csv(shopping_list(toy.room))

    flags = [
        "render",
        "--decor",
        "pearls",
        "--width",
        "3m",
        "--palette",
        "pearl white,#123456",
        "-o",
        str(path),
    ]
    assert main(flags) != 0 and "--force" in capsys.readouterr().err
    assert main([*flags, "--force"]) == 0
    rows = rows_of(path.read_bytes())
    balloons = {
        (row["inches"], row["colour"], row["finish"], row["contents"]) for row in rows if row["inches"]
    }
    assert balloons == {("11", "white", "pearl", "helium"), ("11", "#123456", "matt", "helium")}
    assert [row["item"] for row in rows[2:4]] == ["helium (litres)", "line (metres)"]
    assert all(row["count"].isdigit() and row["spare"].isdigit() for row in rows)


@pytest.mark.parametrize("name", ["list.csv", "plan.pdf"])
def test_with_nothing_to_buy_there_is_one_line_and_no_file(name, tmp_path, capsys):
    (saved := tmp_path / "scene.json").write_text(json.dumps(to_data(Toy(subdivisions=3))))
    for source in ([], [str(saved)]):
        assert main(["render", *source, "-o", str(tmp_path / name)]) != 0
        assert "there is nothing to buy" in capsys.readouterr().err.splitlines()[-1]
    assert {path.name for path in tmp_path.iterdir() if path.is_file()} == {"scene.json"}
