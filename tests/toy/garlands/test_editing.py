"""Changing pieces and their balloons, and undoing it."""

from collections import Counter

import numpy as np
import pytest
from support.decor import deepest_crossing, piece, pieces_of, planned
from support.decor_play import CROSSING, EYE, drag, front_balloon, scene
from support.toy_play import do, ray_to, run

from balloon_app.scene.colours import COLOURS
from balloon_app.toy.features.arranging.rules import ResizeBalloon
from balloon_app.toy.features.garlands import edits
from balloon_app.toy.features.garlands.composing import settle
from balloon_app.toy.features.garlands.design import Design
from balloon_app.toy.features.garlands.edits import (
    AddPiece,
    ChangeBalloon,
    ChangePiece,
    SetLength,
)
from balloon_app.toy.features.garlands.lengths import INCH
from balloon_app.toy.features.garlands.palettes import PALETTES, Swatch
from balloon_app.toy.features.garlands.rules.builder import Builder
from balloon_app.toy.features.garlands.rules.plans import plan_of
from balloon_app.toy.features.garlands.status import status_of
from balloon_app.toy.rules import room_plan
from balloon_app.toy.rules.command import Command, SetColour, SetKind, SimpleAction
from balloon_app.toy.rules.history import take_snapshot
from balloon_app.toy.rules.toy import Toy


def test_balloons_follow_a_dragged_handle_and_keep_the_colours_that_they_were_given():
    toy = scene()
    balloons, (old,) = toy.room.balloons, pieces_of(toy)
    toy.room.selected, depth = balloons[3], plan_of(old).line.points[0, 2]
    key = Builder.of(toy.room).place_of(balloons[3])[1]
    do(toy, SetColour(COLOURS["blue"]))
    end, last = np.array([*old.handles[-1], depth]), balloons[len(balloons) - 1]
    height = last.center[1]
    for point in np.linspace(end, end + (0.2, 0.5, 0), 30).tolist() + [end + (0.2, 0.5, 0)] * 15:
        toy.tick(Command(ray_to(point, EYE), "garland"))
    assert last.center[1] > height + 0.12  # Its place rises 0.18 m, and its neighbours grip it on the way.
    toy.tick(Command())
    settle(toy)
    (new,) = pieces_of(toy)
    assert new.handles[-1] == pytest.approx((end + (0.2, 0.5, 0))[:2], abs=1e-3)
    assert len(new.members) == len(balloons) > len(old.members)
    assert len(set(new.members) & set(old.members)) > len(old.members) / 2
    assert balloons.find(dict(new.members)[key]).colour == COLOURS["blue"]
    assert all(one.physics.grabs for one in balloons) and deepest_crossing(toy) < CROSSING


def test_one_balloon_is_clicked_recoloured_resized_and_taken_away():
    toy = scene()
    chosen = front_balloon(toy)
    drag(toy, chosen.center)
    keys = toy.room.balloons.column("key").tolist()
    do(toy, ChangeBalloon({"swatch": Swatch(COLOURS["teal"], "chrome")}))
    assert (chosen.colour, chosen.look.name) == (COLOURS["teal"], "chrome")
    assert toy.room.balloons.column("key").tolist() == keys
    do(toy, SimpleAction.UNDO, SimpleAction.REDO)
    assert toy.room.balloons.column("key").tolist() == keys and chosen.colour == COLOURS["teal"]
    do(toy, ChangeBalloon({"inches": 16}))
    settle(toy)
    larger = toy.room.selected
    assert (
        larger.colour == COLOURS["teal"] and larger.volume > 2.3 * 0.011 and deepest_crossing(toy) < CROSSING
    )
    count = len(toy.room.balloons)
    assert "pop" not in [str(event.name) for event in do(toy, edits.RemoveBalloon())]
    do(toy, ChangePiece({"palette": PALETTES["desert"]}, afresh=True))
    settle(toy)
    assert len(toy.room.balloons) == count - 1
    assert {one.colour for one in toy.room.balloons} <= {one.colour for one in PALETTES["desert"]}


def test_the_panel_changes_only_the_balloon_that_was_clicked():
    toy = scene()
    drag(toy, (clicked := front_balloon(toy)).center)
    assert status_of(toy.room).balloon
    toy.room.pop(clicked)  # That selects another.
    count = len(toy.room.balloons)
    do(toy, edits.RemoveBalloon())
    assert status_of(toy.room).balloon is None and len(toy.room.balloons) == count


def test_arrange_plucks_a_balloon_out_and_a_new_palette_leaves_it_where_it_was_put():
    toy = scene()
    chosen, count = front_balloon(toy), len(toy.room.balloons)
    toy.room.selected, start = chosen, chosen.center
    do(toy, ResizeBalloon(1.5))
    assert "Garland tool" in toy.room.notice.text
    drag(toy, *np.linspace(start, start + (0.4, 0, 0), 15), tool="arrange")
    do(toy, ChangePiece({"palette": PALETTES["desert"]}, afresh=True))
    run(toy, 40)
    assert chosen in toy.room.balloons and len(toy.room.balloons) == count
    assert chosen.center[0] > start[0] + 0.3 and deepest_crossing(toy) < CROSSING


@pytest.mark.parametrize(
    ("kind", "edit", "said"),
    [
        ("column", SetLength("height", "lots"), "A length must be like"),
        ("column", SetLength("height", "0 m"), "more than nothing"),
        ("column", SetLength("height", "9 m"), "can reach no higher than 23 ft"),
        ("column", SetLength("height", "2in"), "needs a height of at least"),
        ("pearls", SetLength("width", "200 ft"), "must fit on a wall"),
        ("pearls", ChangePiece({"sizes": (5,)}), "A 5-inch balloon does not float"),
        ("garland", SetLength("length", "1cm"), "needs a line of at least"),
    ],
)
def test_what_makes_no_sense_is_refused_in_a_line_and_changes_nothing(kind, edit, said):
    toy = scene(kind)
    before = take_snapshot(toy.rules)
    do(toy, edit)
    assert said in toy.room.notice.text and take_snapshot(toy.rules) == before


def test_a_scene_holds_no_more_than_its_limit(monkeypatch):
    monkeypatch.setattr("balloon_app.toy.features.garlands.rules.builder.MAX_BALLOONS", 60)
    toy = scene("column")
    before = take_snapshot(toy.rules)
    do(toy, AddPiece("arch"))
    assert (
        "which is the most that a scene holds" in toy.room.notice.text and take_snapshot(toy.rules) == before
    )


def test_a_scene_with_its_own_things_takes_no_decorations():
    toy = Toy("keepy-uppy", subdivisions=3)
    do(toy, AddPiece("column"))
    assert "no bare wall" in toy.room.notice.text and toy.room.bounds == room_plan.BOUNDS


def test_redo_outlasts_the_blowing_up_that_an_undo_goes_back_to():
    toy = planned(piece("column", height=0.6))
    run(toy, 6)
    do(toy, ChangePiece({"seed": 2}))
    do(toy, SimpleAction.UNDO)
    run(toy, 30)
    do(toy, SimpleAction.REDO)
    assert pieces_of(toy)[0].seed == 2


def test_undo_takes_a_piece_away_and_closes_the_hall_and_redo_brings_both_back():
    toy = Toy(subdivisions=3)
    do(toy, AddPiece("bouquet"))
    run(toy, 45)
    made = take_snapshot(toy.rules)
    do(toy, SimpleAction.UNDO)
    assert toy.room.hero and not toy.room.world.bodies and toy.frame().scenery.hall is None
    assert toy.room.bounds == room_plan.BOUNDS
    do(toy, SimpleAction.REDO)
    assert take_snapshot(toy.rules) == made and toy.frame().scenery.hall
    do(toy, SimpleAction.RESET)
    assert Builder.of(toy.room).design == Design() and not toy.room.world.bodies


def test_a_face_is_put_on_the_side_that_shows():
    for balloon in list(scene().room.balloons)[::5]:
        balloon.toggle_face()
        face, turn = balloon.decoration.face, balloon.held_at.rotation
        assert (turn @ face.center)[2] > 0.8 and turn @ face.up / np.linalg.norm(face.up) == pytest.approx(
            (0, 1, 0), abs=1e-3
        )


@pytest.mark.parametrize(
    ("kind", "edit"),
    [
        ("garland", SetLength("length", "2m")),
        ("garland", ChangePiece({"seed": 9})),
        ("column", SetLength("height", "0.7m")),
        ("bouquet", ChangePiece({"sizes": (9,)})),
    ],
)
def test_what_was_made_of_one_balloon_outlasts_a_new_layout(kind, edit):
    toy = scene(kind)
    room = toy.room
    *_, faced, foil = (one for one in room.balloons if one.form.pear)
    faced.toggle_face()
    room.selected, colour = foil, faced.colour
    do(toy, SetKind("foil"))
    made = Counter(one.kind.name for one in room.balloons)["foil"]
    do(toy, edit)
    settle(toy)
    assert faced not in room.balloons or kind == "garland"
    (heir,) = (one for one in room.balloons if one.decoration.face)
    assert heir.colour == colour and (
        kind == "bouquet" or (heir.rotation @ heir.decoration.face.center)[2] > 0.7
    )
    assert Counter(one.kind.name for one in room.balloons)["foil"] == made
    assert room.fixtures == {one.identity for one in room.balloons}


def test_redo_is_dimmed_once_something_else_is_done():
    toy = Toy(subdivisions=3)
    for edit in (AddPiece("column"), SimpleAction.UNDO):
        do(toy, edit)
    assert toy.status().can_redo
    do(toy, AddPiece("bouquet"))
    assert not toy.status().can_redo


def test_a_balloon_keeps_its_face_when_it_is_resized():
    toy = scene()
    drag(toy, (balloon := front_balloon(toy)).center)
    balloon.toggle_face()
    do(toy, ChangeBalloon({"inches": 16}))
    assert [round(one.form.width / INCH) for one in toy.room.balloons if one.decoration.face] == [16]
    assert toy.room.selected.decoration.face
