"""Words as soft bodies in lines, and all that can be done to them."""

import json
from itertools import combinations

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from support.banners import photo_skin, spell, toy_saying
from support.toy_play import do, names, press, run

from balloon_app.making.pictures.fitting import Fit
from balloon_app.mesh.skin import Skin
from balloon_app.scene.colours import COLOURS, METALS
from balloon_app.toy.features.arranging import rules as arranging
from balloon_app.toy.features.cards.card import Card, ChangeCard
from balloon_app.toy.features.cards.rules import edits
from balloon_app.toy.features.cards.rules.banner import LETTER_HEIGHT, Banner, LineStyle, Piece, Words
from balloon_app.toy.features.cards.rules.layout import laid_out
from balloon_app.toy.features.cards.rules.prints import Source
from balloon_app.toy.rules import room_plan
from balloon_app.toy.rules.command import SimpleAction
from balloon_app.toy.rules.history import take_snapshot
from balloon_app.toy.rules.toy import Toy
from balloon_app.toy.scene_file import from_data, to_data

OVERHANGS = {"y": (0.05, 0.0), "É": (0.0, 0.06)}


def banner_of(text, ornaments=0, aspect=16 / 9):
    letters = (Piece((), (0.15, LETTER_HEIGHT), one, overhang=OVERHANGS.get(one, (0, 0))) for one in text)
    return laid_out(Banner(tuple(letters), (Piece((), (0.4, 0.4)),) * ornaments, aspect=aspect))


def boxes(banner):
    inked = [piece for piece in banner.letters + banner.ornaments if not piece.character.isspace()]
    return np.array(
        [
            piece.slot
            + piece.scale * np.array([(0, -piece.overhang[0]), np.add(piece.size, (0, piece.overhang[1]))])
            for piece in inked
        ]
    )


@given(st.text("AyÉ \n-", max_size=59), st.integers(0, 2), st.sampled_from([16 / 9, 1, 9 / 16]))
def test_any_text_reads_in_order_inside_the_room_and_nothing_overlaps(text, ornaments, aspect):
    banner = banner_of(text + "A", ornaments, aspect)
    all_boxes = boxes(banner)
    assert abs(all_boxes[..., 0]).max() < room_plan.HALF_WIDTH
    assert all_boxes[..., 1].min() > 0 and all_boxes[..., 1].max() < room_plan.HEIGHT
    for first, second in combinations(all_boxes, 2):
        assert np.any(np.minimum(first[1], second[1]) <= np.maximum(first[0], second[0]))
    order = [(-round(one.slot[1], 6), one.slot[0]) for one in banner.letters if not one.character.isspace()]
    assert order == sorted(order)


def test_lines_break_between_words_and_pictures_stack_to_suit_the_card():
    for aspect, lines in ((6, 1), (16 / 9, 2), (9 / 16, 3)):
        assert len({piece.slot[1] for piece in banner_of("AAAA AAAA AA", aspect=aspect).letters}) == lines
    width, height = np.ptp(boxes(banner_of("AAAA", 3, 9 / 16)).reshape(-1, 2), axis=0)
    assert height > width


@pytest.mark.parametrize("aspect", [16 / 9, 1, 9 / 16])
@pytest.mark.parametrize("names", ["Anna & José", "Anastasia Maria & José Francisco"])
def test_typed_lines_stay_whole_and_a_date_is_smaller_than_the_names(names, aspect):
    banner = banner_of(f"{names}\n12 June 2027", aspect=aspect)
    first, second = banner.letters[: len(names)], banner.letters[len(names) + 1 :]
    assert len({one.slot[1] for one in first}) == len({one.slot[1] for one in second}) == 1
    assert second[0].scale < 0.7 * first[0].scale and abs(boxes(banner)[..., 0]).max() < room_plan.HALF_WIDTH


def test_large_letters_shrink_before_a_word_is_cut_in_two():
    banner = laid_out(banner_of("A" * 14).styled(0, LineStyle(size=2.0)))
    assert len({piece.slot[1] for piece in banner.letters}) == 1 and 1 < banner.letters[0].scale < 2


def test_hebrew_is_set_from_the_right_and_its_number_from_the_left():
    letters = toy_saying("רו 17", ticks=0).room.parts[Banner].letters
    assert "".join(one.character for one in sorted(letters, key=lambda one: one.slot[0])) == "17 ור"


def test_fixing_a_typo_keeps_the_other_letters_and_where_they_were_moved():
    toy = toy_saying("LILIL", ticks=0)
    do(toy, arranging.NudgeBalloon((0, 0.1, 0)))
    before = {one.key: one.held_at.position for one in toy.room.balloons}
    do(toy, spell("LILlL"))
    after = {one.key: one.held_at.position for one in toy.room.balloons}
    assert len(after) == 5 and len(kept := before.keys() & after.keys()) == 4
    assert all(after[key] == pytest.approx(before[key], abs=0.015) for key in kept)


def test_each_line_has_its_size_and_colour_which_later_letters_take():
    toy = toy_saying("L\nL")
    do(toy, edits.SizeLine(1, 0.5), edits.ColourWords((COLOURS["blue"],), 1), spell("L\nLL"))
    run(toy, 70)
    balloons = toy.room.balloons.found(toy.room.parts[Banner].identities)
    assert [np.ptp(one.positions[:, 1]) / LETTER_HEIGHT for one in balloons] == pytest.approx(
        [1, 0.5, 0.5], abs=0.06
    )
    assert [one.colour for one in balloons] == [METALS["gold"], COLOURS["blue"], COLOURS["blue"]]
    assert balloons[1].center[1] == pytest.approx(balloons[2].center[1], abs=0.003)


def test_a_letter_crinkles_as_it_fills_and_drifts_back_from_a_shove():
    toy = Toy(subdivisions=3)
    assert "crinkle" in names(do(toy, spell("IL")))
    letter, _ = toy.room.balloons
    flat = letter.physics.volume
    run(toy, 70)
    assert letter.physics.volume > 5 * flat
    place = letter.center
    letter.physics.apply_impulse(np.array([-1.5, 0, 0]) * letter.physics.inertia)
    run(toy, 10)
    assert np.linalg.norm(letter.center - place) > 0.03
    run(toy, 80)
    assert np.linalg.norm(letter.center - place) < 0.01


def test_a_letter_that_is_caught_beyond_its_neighbour_finds_its_way_back():
    toy = toy_saying("LIL")
    _, letter, last = toy.room.balloons
    lying = (letter.positions - letter.center)[:, [1, 0, 2]] * (-1, 1, 1)
    letter.place(lying + last.center + (0.1, 0.03, 0), np.zeros_like(lying))
    run(toy, 170)
    assert letter.center == pytest.approx(letter.held_at.position, abs=0.01)


def test_freed_letters_fall_and_come_back_when_they_are_called():
    toy = toy_saying("IL")
    places = np.array([one.center for one in toy.room.balloons])
    do(toy, edits.FreeWords(True))
    run(toy, 110)
    assert max(one.center[1] for one in toy.room.balloons) < 0.4
    do(toy, edits.FreeWords(False))
    run(toy, 130)
    assert np.array([one.center for one in toy.room.balloons]) == pytest.approx(places, abs=0.015)


def test_a_heart_stays_red_and_the_rim_of_a_photo_matches_the_words():
    toy = toy_saying("I ♥L", ticks=0)
    do(toy, edits.AddPicture(photo_skin()), edits.ColourWords((METALS["silver"], COLOURS["blue"])))
    silver = METALS["silver"]
    assert [one.colour for one in toy.room.balloons] == [silver, COLOURS["red"], silver, silver]
    assert toy.frame().balloons[-1].texture is photo_skin().texture


@pytest.mark.parametrize(("x", "moved"), [(0, True), (0.8, False)])
def test_a_drawing_stays_where_it_was_drawn_unless_it_would_hide_the_words(x, moved):
    toy = toy_saying("IL", ticks=0)
    kite = Skin.from_outline([np.add([(0, -0.2), (0.2, 0.1), (0, 0.2), (-0.2, 0.1)], (x, 1))], 200)
    do(toy, edits.AddDrawing(kite, COLOURS["blue"]))
    *letters, drawn = toy.room.balloons
    assert (drawn.held_at.position[0] != pytest.approx(x, abs=0.01)) == moved
    assert (
        min(np.linalg.norm(np.subtract(one.held_at.position, drawn.held_at.position)) for one in letters)
        > 0.2
    )
    assert np.any(drawn.form.skin.vertices[:, 2] == 0)  # which is how its seam is found


def test_all_that_is_made_is_undone_and_redone_step_by_step():
    toy = Toy(subdivisions=3)
    steps = [take_snapshot(toy.rules)]
    kite = Skin.from_outline([[(0.5, 0.4), (0.6, 0.55), (0.5, 0.6), (0.4, 0.55)]], 200)
    for action in (
        spell("IL"),
        edits.ColourWords((COLOURS["green"],)),
        edits.SizeLine(0, 1.5),
        ChangeCard({"backdrop": "satin"}),
        edits.AddPicture(photo_skin(), Source(b"photo", Fit())),
        edits.AddDrawing(kite, COLOURS["blue"]),
        arranging.NudgeBalloon((0.1, 0, 0)),
        arranging.TurnBalloon((0, 0, 1), 0.3),
        arranging.ResizeBalloon(1.2),
        arranging.CopyBalloon(),
        arranging.ToggleHold(),
        arranging.DeleteBalloon(),
        edits.FitWords(9 / 16),
        edits.FillWords(False),
        edits.FreeWords(True),
        edits.PopWords(),
    ):
        do(toy, action)
        steps.append(take_snapshot(toy.rules))
        assert steps[-1] != steps[-2], action
    for action, expected in [(SimpleAction.UNDO, step) for step in steps[-2::-1]] + [
        (SimpleAction.REDO, step) for step in steps[1:]
    ]:
        do(toy, action)
        assert take_snapshot(toy.rules) == expected
        assert toy.room.options[Words].text == toy.room.parts[Banner].text


def test_a_dragged_letter_stays_and_a_saved_scene_holds_it_all():
    toy = toy_saying("IL", ticks=0)
    do(toy, edits.AddPicture(photo_skin()))
    run(toy, 150)  # The letters jostle as they make way for it.
    letter = toy.room.balloons[0]
    start = letter.center
    for drop in (0, 0.1, 0.2):
        press(toy, "arrange", start - (0, drop, 0), 5)
    run(toy, 50)
    assert letter.center[1] == pytest.approx(start[1] - 0.2, abs=0.02)

    toy.room.options.put(
        card := Card("tall", (0.1, 0.2, 0.3), 4, "pop", "a5", "off", "own", "Love", (1, 0, 0), tune=b"la")
    )
    do(toy, edits.ColourWords((COLOURS["blue"],), 0))
    copy = from_data(json.loads(json.dumps(to_data(toy))))
    assert copy.room.parts[Banner] == toy.room.parts[Banner] and copy.room.options[Card] == card
    run(copy, 50)
    for old, new in zip(toy.frame().balloons, copy.frame().balloons, strict=True):
        assert np.abs(new.positions - old.positions).max() < 0.01 and new.colour == old.colour
    assert np.array_equal(new.texture.pixels, old.texture.pixels)
