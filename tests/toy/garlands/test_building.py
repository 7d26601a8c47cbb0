"""Pieces in the room: how they settle, play, change, undo and save."""

import json
from collections import Counter
from dataclasses import replace
from functools import cache
from pathlib import Path

import numpy as np
import pytest
from scipy.optimize import curve_fit
from support.banners import spell
from support.decor import built, deepest_crossing, piece, pieces_of, planned
from support.toy_play import do, ray_to, run

from balloon_app.base.errors import UserError
from balloon_app.scene.balloon import NECK_SLACK
from balloon_app.scene.colours import COLOURS
from balloon_app.toy.features.arranging.rules import ResizeBalloon
from balloon_app.toy.features.cards.card import Card
from balloon_app.toy.features.cards.rules.banner import Banner
from balloon_app.toy.features.cards.rules.card_play import CardPlay
from balloon_app.toy.features.garlands import edits
from balloon_app.toy.features.garlands.composing import settle
from balloon_app.toy.features.garlands.design import Design, Piece
from balloon_app.toy.features.garlands.edits import (
    AddPiece,
    ChangeBalloon,
    ChangeDesign,
    ChangePiece,
    SetLength,
)
from balloon_app.toy.features.garlands.lengths import INCH
from balloon_app.toy.features.garlands.palettes import PALETTES, Swatch
from balloon_app.toy.features.garlands.rules import plans
from balloon_app.toy.features.garlands.rules.builder import Builder
from balloon_app.toy.features.garlands.rules.clusters import FIRST_TUCKED
from balloon_app.toy.features.garlands.rules.plans import plan_of
from balloon_app.toy.features.garlands.shopping import shopping_list
from balloon_app.toy.features.garlands.status import status_of
from balloon_app.toy.files import open_scene
from balloon_app.toy.rules import room_plan
from balloon_app.toy.rules.command import Command, SetColour, SetKind, SimpleAction
from balloon_app.toy.rules.history import take_snapshot
from balloon_app.toy.rules.toy import Toy
from balloon_app.toy.scene_file import from_data, to_data

CROSSING = 0.002  # m: under a hundredth of a width, and a tenth of an edge
EYE = np.array([0.0, 1.4, 4.0])
FIXTURE = Path(__file__).parents[2] / "fixtures" / "scene-decor-v3.json"


@cache
def _saved(kind):
    small = {
        "garland": piece(width=1.3),
        "column": piece("column", height=1.0),
        "pearls": piece("pearls", 2.4, 1.6),
    }
    return json.dumps(to_data(built(small.get(kind) or piece("bouquet", fullness=0.3, topper="round"))))


def scene(kind="garland"):
    toy = from_data(json.loads(_saved(kind)))
    run(toy, 2)
    return toy


def drag(toy, *points, tool="garland", ticks=1):
    for point in points:
        run(toy, ticks, Command(ray_to(point, EYE), tool, in_hand=tool))
    run(toy, 1, Command(in_hand=tool))


def front_balloon(toy):
    """One of the usual size in the middle of the piece, which the eye can see."""
    middle = toy.room.balloons.state.centers.mean(axis=0)
    seen = [
        one for one in toy.room.balloons if toy.room.balloons.pick(ray_to(one.center, EYE)).balloon is one
    ]
    return min(
        (one for one in seen if round(one.form.width / INCH) == 11),
        key=lambda one: abs(one.center - middle)[:2].sum(),
    )


def test_a_drawn_line_inflates_one_balloon_after_another_and_is_at_rest_in_three_seconds():
    toy = Toy(subdivisions=3)
    drag(toy, *np.linspace((-0.7, 1.2, -0.96), (0.7, 1.7, -0.96), 12))
    counts = []
    for _ in range(180):
        toy.tick(Command())
        counts.append(len(toy.room.balloons))
    balloons = toy.room.balloons
    assert np.diff(counts).max() <= 2 and counts[-1] > 35 and toy.room.hero is None
    assert np.corrcoef(balloons.state.centers[:, 0], np.arange(len(balloons)))[0, 1] > 0.9
    assert balloons.state.asleep.all()


@pytest.mark.parametrize("kind", ["garland", "column"])
def test_they_are_real_latex_tied_by_the_knot_and_flatten_without_crossing(kind):
    toy = scene(kind)
    balloons = toy.room.balloons
    assert deepest_crossing(toy) < CROSSING
    assert balloons.state.overpressures.min() > 1200 and balloons.state.burst_risks.max() < 0.85
    misses = [np.linalg.norm(one.positions[one.knot] - one.physics.grabs[0].target) for one in balloons]
    assert (misses < NECK_SLACK * balloons.column("stem") + 0.005).all()
    dents = [
        (
            np.linalg.norm(one.form.skin.vertices, axis=1) * one.inflation
            - np.linalg.norm(one.positions - one.center, axis=1)
        ).max()
        for one in balloons
    ]
    assert np.median(dents) > 0.004


@pytest.mark.parametrize(
    "crowded",
    [
        Piece(handles=((0.49, 1.44), (0.73, 0.6), (0.77, 0.63), (0.66, 0.76), (0.2, 1.1))),
        piece("arch", 1.5, 1.2).changed(5, inches=24),
    ],
    ids=["hairpin", "narrow arch with a giant"],
)
def test_no_knot_is_pulled_through_a_neighbour_in_a_tight_place(crowded):
    toy = built(crowded)
    assert len(toy.room.balloons) == len(plan_of(crowded).members) and deepest_crossing(toy) < CROSSING


def test_the_neighbours_of_a_popped_balloon_close_the_gap_and_undo_brings_it_back():
    toy = scene()
    balloons, victim = toy.room.balloons, front_balloon(toy)
    hole, count, before = victim.center, len(balloons), take_snapshot(toy.rules)
    nearest = sorted(balloons, key=lambda one: np.linalg.norm(one.center - hole))[1:6]
    was = np.mean([np.linalg.norm(one.center - hole) for one in nearest])
    drag(toy, victim.center, tool="pin")
    run(toy, 60)
    assert len(balloons) == count - 1 and deepest_crossing(toy) < CROSSING
    assert np.mean([np.linalg.norm(one.center - hole) for one in nearest]) < was - 0.015
    do(toy, SimpleAction.UNDO)
    run(toy, 10)
    assert take_snapshot(toy.rules) == before and deepest_crossing(toy) < CROSSING


def test_the_fan_sways_a_column_most_at_the_top_and_it_comes_back():
    toy = scene("column")
    balloons = toy.room.balloons
    rest, furthest = balloons.state.centers, 0
    for _ in range(40):
        toy.tick(Command(ray_to((-0.9, 0.8, -0.85), EYE), "fan"))
        furthest = np.maximum(furthest, np.linalg.norm(balloons.state.centers - rest, axis=1))
    assert furthest[-4:].mean() > max(0.015, 3 * furthest[:4].mean())
    run(toy, 260)
    assert np.abs(balloons.column("hold_position") - [one.held_at.position for one in balloons]).max() == 0
    assert np.linalg.norm(balloons.state.centers - rest, axis=1).mean() < 0.01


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


def test_a_pearl_that_is_let_go_leaves_the_line_whole():
    toy = scene("pearls")
    before, toy.room.selected, after = list(toy.room.balloons)[2:5]
    do(toy, SimpleAction.LET_GO)
    assert [tie.far.balloon for tie in after.ties] == [before.identity]
    assert sum(line.count for line in shopping_list(toy.room) if line.inches) == len(toy.room.balloons) - 1


def test_pearls_find_a_catenary_and_the_line_holds_when_one_is_popped():
    toy = scene("pearls")
    balloons = toy.room.balloons

    def knots():
        return np.array([one.positions[one.knot] for one in balloons])

    x, y, _ = knots().T
    (top, size), _ = curve_fit(lambda x, top, size: top - size * (np.cosh(x / size) - 1), x, y, (1.3, 0.6))
    assert np.abs(top - size * (np.cosh(x / size) - 1) - y).max() < 0.05 and len(balloons.ties.weights) == 2
    toy.room.pop(balloons[3])
    run(toy, 150)
    assert knots()[:, 1].max() == pytest.approx(y.max(), abs=0.2) and len(balloons.ties.weights) == 2


def test_a_bouquet_lifts_a_weight_just_when_that_is_lighter_than_its_lift():
    toy = scene("bouquet")
    lift = -1000 * toy.room.balloons.state.apparent_masses.sum()

    def height_with(grams):
        do(toy, ChangePiece({"weight": grams}))
        run(toy, 90)
        return toy.room.balloons.ties.place_of_end("weight 1")[1]

    assert 40 < lift < 70 and height_with(1.15 * lift) < 0.06 and height_with(0.8 * lift) > 0.4


def test_hours_later_latex_has_sunk_and_foil_has_not_and_the_slider_goes_back():
    toy = scene("bouquet")
    balloons = toy.room.balloons
    fresh, made = balloons.state.apparent_masses, [one.inflation for one in balloons]
    for hours, floats in ((8.0, True), (24.0, False)):
        do(toy, ChangeDesign({"hours": hours}))
        assert ((balloons.state.apparent_masses[:-1] < 0) == floats).all()
    run(toy, 240)
    assert balloons.state.centers[:-1, 1].max() < 0.5 and balloons.state.centers[-1, 1] > 1.2
    assert [one.inflation for one in balloons] == pytest.approx(made)
    again = from_data(to_data(toy))
    run(again, 5)
    assert again.room.balloons.state.apparent_masses[:-1] == pytest.approx(
        balloons.state.apparent_masses[:-1], abs=1e-4
    )
    do(toy, ChangeDesign({"hours": 0.0}))
    run(toy, 60)
    assert balloons.state.apparent_masses[:-1] == pytest.approx(fresh[:-1], rel=0.02)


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


def test_pieces_in_one_place_make_room_for_one_another():
    crossing = replace(piece(sizes=(11,)), handles=((-0.7, 0.6), (0.7, 0.6)))
    toy = built(piece("column", height=1.0), crossing, piece("column", height=0.6))
    _, garland, second = pieces_of(toy)
    assert 5 < len(garland.members) < len(plan_of(garland).members) and second.forward > 0.5
    assert deepest_crossing(toy) < CROSSING


@pytest.mark.parametrize("change", [{"palette": PALETTES["desert"]}, {"fullness": 0.6}])
def test_a_column_stays_where_it_is_when_a_garland_has_been_pressed_up_against_it(change):
    toy = planned(piece("column", height=1.0), replace(piece(), handles=((-0.9, 0.6), (0.9, 0.6))))
    assert Builder.of(toy.room).put(replace(pieces_of(toy)[0], **change)).forward == 0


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


def test_a_scene_that_is_saved_half_blown_up_is_finished_when_it_is_opened():
    toy = Toy(subdivisions=3)
    Builder.of(toy.room).put(column := piece("column", height=0.8))
    run(toy, 10)
    opened = from_data(json.loads(json.dumps(to_data(toy))))
    assert 0 < len(opened.room.balloons) < len(plan_of(column).members)
    settle(opened)
    assert len(opened.room.balloons) == len(plan_of(column).members) and deepest_crossing(opened) < CROSSING


def test_a_saved_design_opens_whole():
    toy = open_scene(FIXTURE)
    design, balloons = Builder.of(toy.room).design, toy.room.balloons
    assert [(one.kind, len(one.members)) for one in design.pieces] == [("column", 8), ("bouquet", 3)]
    assert (design.hours, design.metric, design.wall.width, design.wall.floor) == (6.0, True, 12.0, 0.2)
    assert (
        balloons[3].center[0] > 4 and balloons[4].look.name == "clear" and balloons[0].definition.hours == 6
    )
    saved = balloons.state.centers
    run(toy, 30)
    assert len(balloons) == 11 and np.abs(balloons.state.centers - saved).max() < 0.1


@pytest.mark.parametrize(
    ("change", "said"),
    [
        ({"sizes": [400]}, "from 5 to 36"),
        ({"handles": [[0, 0]] * 3}, "handles must be 2"),
        ({"handles": [[0, 0], [0, 0]]}, "needs a height"),
        ({"kind": "tower"}, "kind must be one of"),
        ({"kind": "garland", "handles": [[0, 0], [0, 0.15], [0, 0]]}, "needs a line"),
        ({"members": []}, "must have balloons"),
        ({"members": [[0, 2]]}, "two places"),
    ],
)
def test_a_damaged_design_is_named(change, said):
    data = json.loads(FIXTURE.read_text("utf-8"))
    data["parts"]["decor"]["design"]["pieces"][0] |= change
    with pytest.raises(UserError, match=said):
        from_data(data)


def test_a_saved_design_that_is_far_too_large_is_refused_before_it_is_all_laid_out(monkeypatch):
    data = json.loads(FIXTURE.read_text("utf-8"))
    design, laid = data["parts"]["decor"]["design"], set()
    long = design["pieces"][0] | {"kind": "garland", "members": [], "due": [0]}
    design["pieces"] = [long | {"number": n, "handles": [[0, 1], [2 + n / 99, 1]]} for n in range(100)]
    monkeypatch.setattr(plans, "MOST_PLANNED", 100)
    monkeypatch.setattr(plans, "plan_of", lambda one: laid.add(one.number) or plan_of(one))
    with pytest.raises(UserError, match="the most that a scene holds"):
        from_data(data)
    assert len(laid) < 6


def test_a_garland_stands_still_on_a_card_while_the_words_that_it_frames_inflate():
    toy = scene()
    count, rest = len(toy.room.balloons), toy.room.balloons.state.centers
    do(toy, spell("I"))
    assert not toy.room.parts[Banner].ornaments
    play = CardPlay(toy.scene.name, take_snapshot(toy.rules), Card())
    for _ in range(10):
        play.tick()
    frame = play.frame()
    assert len(frame.balloons) == count + 1 and np.abs(frame.balloons.centers[:count] - rest).max() < 0.02
    assert play.points[:, 1].max() > rest[:, 1].max() and not frame.scenery.props


@pytest.mark.parametrize("kind", ["pearls", "bouquet"])
def test_a_helium_piece_that_is_fanned_swings_and_comes_to_rest(kind):
    toy = scene(kind)
    rest = toy.room.balloons.state.centers
    run(toy, 30, Command(ray_to((-0.7, 1.1, -0.6), EYE), "fan"))
    assert np.abs(toy.room.balloons.state.centers - rest).max() > 0.08
    run(toy, 900)
    assert np.abs(toy.room.balloons.state.velocities).max() < 0.005


def test_words_that_come_later_find_a_bare_place_or_else_stand_in_front():
    toy = built(piece("garland", 1.5, 1.5))
    garland, rest = list(toy.room.balloons), toy.room.balloons.state.centers
    skins = np.vstack([balloon.positions for balloon in garland])
    for text, in_front in (
        ("I", False),
        ("\n".join(["ILLIIILLIIILLIIILLII"] + ["I"] * 6), True),
        ("IL", False),
    ):
        do(toy, spell(text))
        run(toy, 70)
        letters = toy.room.balloons.found(toy.room.parts[Banner].identities)
        assert all(letter.center == pytest.approx(letter.held_at.position, abs=0.02) for letter in letters)
        for letter in letters:
            low, high = letter.positions.min(axis=0), letter.positions.max(axis=0)
            behind = skins[((low < skins) & (skins < high))[:, :2].all(axis=1)]
            assert (behind[:, 2] < low[2]).all() if in_front else not len(behind)
        assert bool(toy.room.parts[Banner].forward) == in_front
        assert np.abs([balloon.center for balloon in garland] - rest).max() < 0.005


def test_words_shrink_to_fit_inside_an_arch():
    toy = planned(piece("arch"))
    while Builder.of(toy.room).blowing:
        run(toy, 1)
    do(toy, spell("ILLINILLINILLINIL"))
    banner = toy.room.parts[Banner]
    assert not banner.forward and {letter.scale for letter in banner.letters} < {0.85, 0.7, 0.58}
    assert max(abs(letter.center[0]) for letter in toy.room.balloons.found(banner.identities)) < 0.7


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


def test_small_balloons_fall_once_all_that_they_were_stuck_to_are_popped():
    toy = scene()
    room, (whole,) = toy.room, pieces_of(toy)
    on_line = room.balloons.found(identity for key, identity in whole.members if key < FIRST_TUCKED)
    room.pop(on_line[0])
    run(toy, 1)
    assert len(room.fixtures) > len(whole.members) - 4
    for balloon in on_line[1:]:
        room.pop(balloon)
    run(toy, 200)
    assert len(room.balloons) > 3 and not pieces_of(toy) and room.balloons.state.centers[:, 1].max() < 0.4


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
