import unicodedata

import font_fredoka_one
import font_source_sans_pro
import numpy as np
import pytest
from fontTools.ttLib import TTFont
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import Image, ImageDraw
from scipy import ndimage
from support.sewn import holes

from balloon_app import Foil, Skin, World
from balloon_app.making import outline
from balloon_app.making.letters import designs, drawn_outline, inflated_outline, letter, stroke_of
from balloon_app.making.text.fonts import typeface
from balloon_app.mesh.geometry import edge_lengths

PIXELS = 100  # to a capital


def silhouette(polygons):
    """Each polygon that runs clockwise is cut out again."""
    image = Image.new("1", (3 * PIXELS, 3 * PIXELS))
    for ring in polygons:
        ImageDraw.Draw(image).polygon((PIXELS * (ring + 1)).ravel().tolist(), outline.area([ring]) > 0)
    return np.asarray(image)


def as_drawn(character):
    return drawn_outline(typeface(None), designs(character)[0][0][0].glyphs)


def inflated(character, height=0.35, **options):
    """Seen from the front, in capitals, where it was cut."""
    skin, world = Skin.letter(character, height, **options), World(gravity=(0, 0, 0), floor=None)
    balloon = world.add(skin, Foil())
    world.step(45)
    points = (balloon.positions - balloon.positions.mean(axis=0) + skin.vertices.mean(axis=0))[:, :2] / height
    return points, silhouette(face for face in points[skin.faces] if outline.area([face]) > 0)


@pytest.mark.parametrize(
    ("character", "open_holes"),
    list(zip("AOBS4g@=ÉЖ", (1, 1, 2, 0, 1, 2, 1, 0, 0, 0), strict=True)),
)
def test_the_solver_inflates_a_pattern_to_the_letter_that_was_wanted(character, open_holes):
    points, seen = inflated(character)
    shape = inflated_outline(as_drawn(character), stroke_of(typeface(None)))
    wanted = silhouette(sorted(shape, key=lambda ring: -outline.area([ring])))
    assert (seen & wanted).sum() / (seen | wanted).sum() > 0.88
    assert (np.bincount(ndimage.label(~seen)[0].ravel())[2:] > 12).sum() >= open_holes
    assert points[:, 1].min() == pytest.approx(outline.bounds(shape)[0][1], abs=0.03)
    assert points[:, 0].mean() == pytest.approx(letter(character, 1.0).advance / 2, abs=0.12)


def test_a_letter_starts_flat_and_its_film_is_gathered_but_never_stretched():
    skin, world = Skin.letter("B"), World(gravity=(0, 0, 0), floor=None)
    balloon = world.add(skin, Foil())
    assert np.ptp(balloon.positions[:, 2]) < 1e-3
    world.step(45)
    stretches = edge_lengths(balloon.positions, skin.edges) / edge_lengths(skin.vertices, skin.edges)
    assert np.ptp(balloon.positions[:, 2]) > 0.08
    assert np.percentile(stretches, 99) < 1.03 and np.percentile(stretches, 5) < 0.85


def test_a_filled_form_must_suit_its_skin():
    skin = Skin.letter("I")
    for filled in (skin.filled[1:], skin.filled * (1, 1, -1), 10 * skin.filled):
        with pytest.raises(ValueError, match="filled"):
            Skin(skin.vertices, skin.faces, filled=filled)


@pytest.mark.parametrize(
    ("height", "options"),
    [(0.1, {}), (1.0, {"vertices": 1200}), (0.35, {"font": font_fredoka_one.FredokaOne})],
)
def test_the_height_is_the_inflated_capitals(height, options):
    assert np.ptp(inflated("E", height, **options)[0][:, 1]) == pytest.approx(1, abs=0.05)


@settings(max_examples=20)
@given(st.characters(min_codepoint=0x21, max_codepoint=0x45F, categories=["L", "N", "P", "S"]))
def test_a_character_is_one_skin_with_its_holes_or_is_named(character):
    try:
        skin = Skin.letter(character)
    except ValueError as error:
        assert f"U+{ord(unicodedata.normalize('NFC', character)):04X}" in str(error)
    else:
        drawn = as_drawn(character)
        assert holes(skin) >= len(drawn) - len(outline.parts(drawn))


def test_an_accent_is_the_same_composed_or_not_and_sits_on_any_letter():
    assert np.array_equal(Skin.letter("é").vertices, Skin.letter("e\u0301").vertices)
    assert Skin.letter("Q\u0308").vertices[:, 1].max() > Skin.letter("Q").vertices[:, 1].max() + 0.05
    assert np.array_equal(Skin.letter("!").vertices, Skin.letter("\ufeff!\ufe0f").vertices)


@pytest.mark.parametrize("character", "♥⭐")
def test_a_heart_and_a_star_come_with_any_font(character):
    points = letter(character, 1.0, font_fredoka_one.FredokaOne).mesh.filled
    assert np.ptp(points[:, 1]) == pytest.approx(1.1, abs=0.03)
    middle = points[abs(points[:, 0] - points[:, 0].mean()) < 0.04, 1]
    assert (middle.max() < 0.98, middle.min() > 0.05) == (character == "♥", character == "⭐")


def test_a_space_only_takes_room():
    assert letter(" ", 0.2).mesh is None and 0.05 < letter(" ", 0.2).advance < 0.15


@pytest.mark.parametrize("flavor", [None, "woff2"])
def test_a_font_is_known_by_its_contents(tmp_path, flavor):
    font = TTFont(font_fredoka_one.FredokaOne, recalcBBoxes=False)
    font.flavor = flavor
    font.save(tmp_path / "Schön.FONT")
    skins = [Skin.letter("L", font=path) for path in (tmp_path / "Schön.FONT", font_fredoka_one.FredokaOne)]
    assert np.array_equal(skins[0].vertices, skins[1].vertices)


def test_a_font_of_cubic_curves_keeps_its_holes():
    assert holes(Skin.letter("B", font=font_source_sans_pro.font_files_otf["SourceSansProBlack"])) == 2


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ({"character": "猫"}, "no '猫' .U.732B"),
        ({"character": "Ж", "font": font_fredoka_one.FredokaOne}, "FredokaOne.* no 'Ж'"),
        ({"character": "AB"}, "one character"),
        ({"character": ""}, "one character"),
        ({"character": 7}, "one character"),
        ({"character": " "}, "blank"),
        ({"height": 0}, "height"),
        ({"vertices": 10}, "vertices"),
        ({"font": "missing.ttf"}, "missing.ttf"),
        ({"font": __file__}, "not a TrueType"),
    ],
)
def test_a_letter_that_cannot_be_made_is_refused_by_cause(arguments, cause):
    with pytest.raises(ValueError, match=cause):
        Skin.letter(**{"character": "A", **arguments})
