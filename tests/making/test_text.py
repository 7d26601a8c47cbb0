"""Text in any script: its order, its joins, its fonts and its emoji."""

import os
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import Image, ImageDraw
from scipy import ndimage

from balloon_app import Foil, Skin, World
from balloon_app.base.text import graphemes
from balloon_app.making.letters import cut, designs
from balloon_app.making.text import bidi, emoji, fonts, plain_type
from balloon_app.making.text.shaping import shape_line

HEBREW = str.maketrans("ABCDEF", "אבגדהו")


# Capitals stand for Hebrew, and ~ for an Arabic letter. FriBidi 1.0.8 gives the same orders.
@pytest.mark.parametrize(
    ("typed", "seen"),
    [
        ("ABC DEF", "FED CBA"),
        ("ABC 25!", "!25 CBA"),
        ("ABC 12.06.2027 DEF", "FED 12.06.2027 CBA"),
        ("ABC 1-2 50%", "50% 1-2 CBA"),
        ("~ 1-2", "2-1 ~"),
        ("ABC tom & ann, DEF", "FED ,tom & ann CBA"),
        ("for ABC 7 DEF!", "for FED 7 CBA!"),
        ("AB (cd) ef", "ef )cd( BA"),
        ("ab CD (EF) gh", "ab )FE( DC gh"),
    ],
)
def test_mixed_directions_are_ordered_as_unicode_says(typed, seen):
    order = bidi.visual_order(bidi.levels(typed.translate(HEBREW).replace("~", "ب")))
    assert "".join(typed[index] for index in order) == seen


def glyph_names(design):
    shaper = fonts.opened(design.font).shaper
    return [shaper.get_glyph_name(glyph.id) for glyph in design.glyphs]


def test_arabic_letters_that_join_are_one_balloon_in_their_joined_forms():
    found, lacking = designs("بباب 25")
    assert [(one.text, level) for one, level in found] == [("ببا", 1), ("ب", 1), (" ", 1), ("2", 2), ("5", 2)]
    assert glyph_names(found[0][0]) == ["alef.fina", "beh.medi", "beh.init"] and not lacking


def test_hebrew_letters_stay_apart_and_a_devanagari_vowel_goes_before_its_consonant():
    assert [one.text for one, _ in designs("רו")[0]] == ["ר", "ו"]
    ((syllables, _),), _ = designs("किक")
    assert glyph_names(syllables) == ["i", "ka", "ka"]


def test_a_script_font_gives_a_balloon_for_each_word_unless_that_is_very_long():
    assert [one.text for one, _ in designs("in mine", "test script")[0]] == ["in", " ", "mine"]
    pieces = [one.text for one, _ in designs("m" * 60, "Test Script")[0]]
    assert "".join(pieces) == "m" * 60 and 3 < len(pieces) < 8


def inflated(text, **options):
    """The filled form and the skin as the solver fills it, in capitals; and its faces."""
    mesh = cut(designs(text, **options)[0][0][0], 0.18).mesh
    world = World(gravity=(0, 0, 0), floor=None)
    balloon = world.add(Skin(*mesh), Foil(webbed=True))
    world.step(45)
    filled, points = (one - one.mean(axis=0) for one in (mesh.filled, balloon.positions))
    return filled / 0.18, points / 0.18, mesh.faces


def test_a_long_word_keeps_its_shape_when_it_is_full():
    filled, points, _ = inflated("بببببا")
    assert np.ptp(filled[:, 0]) > 5 and np.abs(points - filled).max() < 0.12


def test_a_dense_character_keeps_every_stroke():
    _, points, faces = inflated("誕")
    seen = Image.new("1", (400, 400))
    for face in 200 + 200 * points[faces][..., :2]:
        ImageDraw.Draw(seen).polygon(face.ravel().tolist(), 1)
    assert [ndimage.label(np.asarray(seen)[:, column])[1] for column in (120, 280)] == [7, 7]


@pytest.mark.parametrize("character", ["🎂", "🎉", "💖", "🥳", "👶🏽", "🦄"])
def test_an_emoji_is_a_balloon_in_its_own_colours(character):
    ((design, _),), lacking = designs(character)
    mesh, advance = cut(design, 1.0)
    assert not lacking and mesh.texture and np.ptp(mesh.colours, axis=0).max() > 0.4
    assert mesh.filled[:, 0].min() > 0 and mesh.filled[:, 0].max() < advance


def test_every_emoji_that_is_built_in_has_its_drawing():
    for characters in emoji.DRAWINGS.values():
        assert np.asarray(emoji.drawing(characters[0], 32))[..., 3].mean() > 50


def test_a_colour_font_gives_its_emoji_and_lends_nothing_else():
    font = Path(os.environ["BALLOON_FONT_DIRS"], "emoji.ttf")
    colours = Skin.letter("🦄", font=font).colours
    assert colours[:, 0].max() > 0.9 and colours[:, 1].max() > 0.9
    assert [one.font.path == str(font) for one, _ in designs("A🦄", font)[0]] == [False, True]


@pytest.mark.parametrize("character", ["\u2011", "\u2010", "a\u0301\u0302\u0303\u0304\u0308", "𝐀", "Ａ"])
def test_an_odd_character_has_a_balloon(character):
    ((design, _),), lacking = designs(character)
    assert not lacking and cut(design, 1.0).mesh


def test_what_no_font_has_is_reported_and_what_is_unseen_takes_no_room():
    heap = "a" + "\u0301" * 30
    assert designs(f"猫a猫{heap}\ue9f0")[1] == ["猫", heap, "\ue9f0"]
    assert cut(designs("\u200b")[0][0][0], 1.0) == (None, 0)


@settings(max_examples=15)
@given(
    st.text(
        st.characters(min_codepoint=0x20) | st.sampled_from("ابר कि1(\u200d"),
        max_size=12,
    )
)
def test_shaping_loses_nothing_and_the_cursor_can_stand_at_each_character(text):
    assert "".join(one.text for one in shape_line(text, fonts.typeface(None))) == text
    assert "".join(one.text for one, _ in designs(text)[0]) == text
    line = plain_type.Line(text, fonts.typeface(None))
    assert len(line.carets()) == len(graphemes(text)) + 1 and line.picture(9, (0, 0, 0))[0].width


def test_the_picker_offers_fonts_that_have_the_letters():
    assert fonts.font_names("mind 7") == [*fonts.BUILT_IN, "Test Script"]
    assert fonts.font_names("با") == [*fonts.BUILT_IN, "Test World"]
    with pytest.raises(ValueError, match="no font of that name"):
        fonts.typeface("Test Nothing")


def test_plain_type_reads_from_the_right_and_wraps_evenly():
    font = fonts.built_in("SourceSansPro-Regular")
    carets = plain_type.Line("רו 12", font).carets()
    assert carets[0] > carets[1] > carets[2] and carets[4] < carets[5] < carets[2]
    lines = plain_type.wrapped("one two three four five six seven\nend", font, 19)
    assert [text[1:] for text, _ in lines] == ["one two three", "four five six seven", "end"]
