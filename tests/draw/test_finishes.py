"""The finishes that decorators buy, in the hall."""

from dataclasses import replace

import numpy as np
import pytest
from support.posed import RADIUS, Shot, balloon, frame, on_skin

from balloon_app.mesh.skin import Skin
from balloon_app.scene.frame import StringArrays
from balloon_app.scene.looks import FINISHES, LOOKS
from balloon_app.toy.rules.frame import HallView, Scenery

CENTER = np.array([0, 1.0, 0])
SKIN = Skin.icosphere(2)
WHITE, BLACK, GREY = ((shade,) * 3 for shade in (1.0, 0.05, 0.5))


def shot(renderer, look, colour, *others, skin=SKIN, size=(200, 200)):
    first = balloon(LOOKS[look], colour, CENTER, skin=skin)
    shown = frame(first, *others, focus=CENTER, focus_radius=0.17, scenery=Scenery(hall=HallView()))
    return Shot(renderer, shown, size=size)


def disc(picture, share=0.9):
    """The brightness of the pixels within this share of the balloon's radius."""
    half = picture.size[0] / 2
    ranges = np.hypot(*np.indices(picture.size) - half + 0.5)
    return picture.pixels.mean(axis=2)[ranges < share * half * RADIUS / 0.175]


def unseen_crowd(look):
    return [balloon(LOOKS[look], skin=SKIN, center=(0, 1, 5))] * 70


def test_chrome_has_the_most_contrast_and_matt_the_least(renderer):
    matt, pearl, chrome = (
        disc(shot(renderer, look, (0.75,) * 3)).std() for look in ("matt", "pearl", "chrome")
    )
    assert 1.1 * matt < pearl < chrome / 1.3


def test_matt_has_a_broad_sheen_where_pearl_has_a_sharp_highlight(renderer):
    matt, pearl = (disc(shot(renderer, look, BLACK)) for look in ("matt", "pearl"))
    assert 80 < matt.max() < pearl.max() - 10
    assert np.sum(matt > 0.75 * matt.max()) > 1.3 * np.sum(pearl > 0.75 * pearl.max())


@pytest.mark.parametrize("look", ["matt", "pearl", "chrome"])
def test_white_is_bright_black_is_dark_and_both_keep_their_form(renderer, look):
    white, black = (disc(shot(renderer, look, colour)) for colour in (WHITE, BLACK))
    assert np.median(white) > 190 and np.median(black) < 75
    assert np.ptp(white) > 25 and np.ptp(black) > 60


def test_chrome_mirrors_a_neighbour_that_hardly_tints_matt(renderer):
    def redness(look):
        way = np.array([1, 0, 0.25])
        beside = balloon(LOOKS["matt"], (1, 0, 0), on_skin(way, CENTER, 2.4 * RADIUS), skin=SKIN)
        seen = shot(renderer, look, WHITE, beside).at(on_skin((0.6, 0, 0.8), CENTER))
        return seen[0] - seen[1]

    assert redness("chrome") > 60 > 2 * redness("matt")


@pytest.mark.parametrize("crowded", [False, True], ids=["alone", "in a crowd"])
@pytest.mark.parametrize("look", FINISHES, ids=str)
def test_only_clear_shows_what_is_behind_it(renderer, look, crowded):
    others = unseen_crowd(look.name) if crowded else []
    dark, light = (
        shot(renderer, look.name, WHITE, balloon(LOOKS["matt"], colour, (0, 0.92, -0.9), skin=SKIN), *others)
        for colour in (BLACK, WHITE)
    )
    difference = (light.at(CENTER) - dark.at(CENTER)).min()
    assert difference > 110 if look.name == "clear" else abs(difference) < 3


def test_clear_has_a_bright_rim(renderer):
    big = Skin.icosphere(2, 3 * RADIUS)
    behind = replace(balloon(LOOKS["matt"], BLACK, (0, 0.93, -0.8), skin=big), radius=3 * RADIUS)
    picture = shot(renderer, "clear", WHITE, behind)
    inner, whole = disc(picture, 0.85), disc(picture, 1.0)
    rim = (whole.sum() - inner.sum()) / (whole.size - inner.size)
    assert rim > np.median(inner) + 30


@pytest.mark.parametrize("look", FINISHES, ids=str)
def test_162_vertices_in_a_crowd_are_drawn_like_2562_alone(renderer, look):
    coarse = shot(renderer, look.name, GREY, *unseen_crowd(look.name))
    fine = shot(renderer, look.name, GREY, skin=Skin.icosphere(4))
    assert np.mean(np.abs(disc(coarse, 0.95) - disc(fine, 0.95)) > 12) < 0.02


@pytest.mark.parametrize(("look", "seen"), [("clear", True), ("matt", False)])
def test_a_string_shows_through_clear(renderer, look, seen):
    shown = frame(balloon(LOOKS[look], WHITE, CENTER, skin=SKIN), focus=CENTER, focus_radius=0.17)
    string = StringArrays.of([np.linspace((0, 0.5, -0.3), (0, 1.5, -0.3), 4)], tied=False)
    changes = Shot(renderer, replace(shown, strings=string)).changes(Shot(renderer, shown))
    assert changes[80:160].any() == seen
