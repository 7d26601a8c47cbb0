"""Lengths and colours, as people type them."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from balloon_app.base.errors import UserError
from balloon_app.scene.looks import LOOKS
from balloon_app.toy.features.garlands.lengths import FOOT, length_shown, length_typed
from balloon_app.toy.features.garlands.palettes import FINISHES, PALETTES, SHADES, colour_name, swatch_named


@pytest.mark.parametrize(
    ("text", "metres"),
    [
        *((text, 2.4384) for text in ("8ft", " 8 FT ", "8 feet", "8'", "8’", "96in", '96"', "8.0ft")),
        *(
            (text, 1.6764)
            for text in ("5ft6in", "5' 6\"", "5'6", "5 ft 6", "5′6″", "5'-6\"", "5.5ft", "5’6”")
        ),
        *((text, 1.8) for text in ("1.8m", "1,8 m", "180cm", "1800 mm", "1m80", "1 m 80 cm", "1.8 Metres")),
        (".5m", 0.5),
    ],
)
def test_a_length_is_read_however_it_is_written(text, metres):
    assert length_typed(text) == pytest.approx(metres)


@pytest.mark.parametrize(
    "text",
    [
        "",
        "8",
        "ft",
        "-3ft",
        "nan m",
        "inf ft",
        "1e9m",
        "8 furlongs",
        "5ft 6cm",
        "6in 5ft",
        "1,800 mm",
        "1.2.3m",
    ],
)
def test_what_is_no_length_or_is_ambiguous_is_refused(text):
    with pytest.raises(UserError, match="a length must be like"):
        length_typed(text)


def test_a_bare_number_is_in_the_unit_that_is_shown():
    assert (length_typed("12", FOOT), length_typed("2.5", 1.0)) == pytest.approx((3.6576, 2.5))


@settings(max_examples=100, derandomize=True)
@given(st.floats(0, 150), st.booleans())
def test_a_length_that_is_shown_can_be_typed_back(length, metric):
    assert abs(length_typed(length_shown(length, metric)) - length) <= (0.005 if metric else 0.0127) + 1e-9


@pytest.mark.parametrize(
    ("text", "name", "finish"),
    [
        ("blush", "blush", "matt"),
        (" Dusty-Rose ", "dusty rose", "matt"),
        ("gold", "gold", "chrome"),
        ("matte gold", "gold", "matt"),
        ("white_pearl", "white", "pearl"),
        ("clear", "white", "clear"),
        ("SeaGreen", "seagreen", "matt"),
        ("chrome #1e3", "#11ee33", "chrome"),
    ],
)
def test_a_colour_is_bought_by_the_name_that_was_typed(text, name, finish):
    swatch = swatch_named(text)
    assert (colour_name(swatch.colour), swatch.finish) == (name, finish)


@pytest.mark.parametrize("text", ["", "blurple", "pearl chrome red", "#12"])
def test_what_is_no_colour_is_refused(text):
    with pytest.raises(UserError, match="a colour must be"):
        swatch_named(text)


def test_there_are_eight_palettes_of_named_colours_and_each_finish_is_a_look():
    assert len(set(PALETTES.values())) == 8 and set(FINISHES) <= LOOKS.keys()
    assert all(colour_name(one.colour) in SHADES for palette in PALETTES.values() for one in palette)
