"""Ink as it is drawn, against where geometry says that it should be."""

from dataclasses import replace
from itertools import pairwise

import numpy as np
import pytest
from PIL import Image
from scipy import ndimage
from support.posed import RADIUS, Shot, balloon, frame, on_skin

from balloon_app.mesh.geometry import unit_rows
from balloon_app.mesh.shapes import load_shape
from balloon_app.mesh.skin import Skin
from balloon_app.scene.decor.art import art_image, photo_of, refusal
from balloon_app.scene.decor.decoration import Decoration, Footprint, Lettering, PenLine, Stamp, Sticker
from balloon_app.scene.decor.home import front_of, home_skin
from balloon_app.scene.decor.stickers import STICKERS
from balloon_app.scene.looks import LOOKS
from balloon_app.toy.rules import room_plan
from balloon_app.toy.rules.debris import Debris

BALL = Skin.icosphere(3)
BLUE, GREEN = (0.0, 0.1, 1.0), (0.0, 1.0, 0.0)
FRONT = on_skin((0, 0, 1))


def line(*points, radius=0.08, colour=BLUE):
    places = unit_rows(np.vstack([np.linspace(a, b, 12) for a, b in pairwise(points)]))
    return PenLine(np.stack([places, places], axis=1).astype(np.float32), radius, colour)


def inked(*marks, skin=BALL, **more):
    return balloon(skin=skin, decoration=Decoration(marks), **more)


def blueness(shot):
    return shot.pixels[..., 2] - shot.pixels[..., 0]


ACROSS = line((-0.6, 0, 1), (0.6, 0, 1))
EVERYWHERE = PenLine(np.zeros((1, 2, 3), np.float32), 50.0, BLUE)


@pytest.mark.parametrize("subdivisions", [2, 4])
def test_a_line_is_as_sharp_and_as_wide_on_any_mesh(renderer, subdivisions):
    shot = Shot(renderer, frame(inked(ACROSS, skin=Skin.icosphere(subdivisions)), focus_radius=0.16))
    (top, column), (bottom, _) = (shot.place(on_skin((0.1, y, 1))) for y in (0.08, -0.08))
    profile = blueness(shot)[top - 8 : bottom + 8, column]
    assert (profile > 0).sum() == pytest.approx(bottom - top, abs=2.5)
    assert (np.abs(profile) < 90).sum() <= 3


@pytest.mark.parametrize("look", LOOKS.values(), ids=str)
def test_ink_shows_on_every_look_and_only_where_it_was_put(renderer, look):
    one = inked(ACROSS, look=look)
    bare, marked = Shot(renderer, frame(replace(one, decoration=Decoration()))), Shot(renderer, frame(one))
    rows = np.flatnonzero(marked.changes(bare).any(axis=1))
    assert marked.at(FRONT).argmax() == 2 and np.ptp(rows) < 14


def sewn_disc():
    angles = np.linspace(0, 2 * np.pi, 40, endpoint=False)
    return Skin.from_outline([0.15 * np.column_stack([np.cos(angles), np.sin(angles)])], 400)


@pytest.mark.parametrize(
    "make",
    [lambda: Skin.icosphere(0), lambda: load_shape("dog"), lambda: Skin.tube(0.3, 0.03, 400), sewn_disc],
    ids=["icosahedron", "dog", "tube", "sewn"],
)
def test_no_part_of_any_skin_lacks_a_tile(renderer, make):
    skin = make()
    for orbit in ((0.3, 0.2), (2.5, 0.7)):
        blue, red, painted = (
            Shot(renderer, frame(one, focus_radius=0.2), orbit)
            for one in (balloon(colour=BLUE, skin=skin), balloon(skin=skin), inked(EVERYWHERE, skin=skin))
        )
        body = ndimage.binary_erosion(blueness(blue) - blueness(red) > 150, iterations=2)
        # What stays bare is the knot, and the outline of one limb before another.
        assert body.sum() > 1500 and (blueness(painted)[body] < 0).mean() < 0.025


def test_ink_on_the_front_of_a_flat_skin_stays_off_its_back(renderer):
    skin = sewn_disc()
    dot = PenLine(np.float32([[(0, 0, 0), (0, 0, 1)]]), 0.4, BLUE)
    print_ = Stamp(photo_of(Image.new("RGB", (40, 40), "blue")), front_of(skin, 0.5))
    for mark in (dot, print_):
        views = (Shot(renderer, frame(inked(mark, skin=skin)), (turn, 0)) for turn in (0, np.pi))
        assert [shot.at(room_plan.HOME).argmax() for shot in views] == [2, 0]


def test_ink_stretches_and_pales_with_the_skin(renderer):
    black = line((-0.6, 0, 1), (0.6, 0, 1), colour=(0, 0, 0))
    small, large = (
        Shot(renderer, frame(inked(black, inflation=size), focus_radius=0.2 * size)) for size in (1, 2.2)
    )
    widths = [(shot.pixels[90:150, 165, 0] < 170).sum() for shot in (small, large)]
    assert widths[0] > 8 and widths[1] == pytest.approx(widths[0], abs=2)
    assert large.at(on_skin((0, 0, 1), radius=2.2 * RADIUS)).sum() > small.at(FRONT).sum() + 80


def test_scraps_carry_the_ink(renderer):
    counts = []
    for marks in ((), (line((-1, -0.3, 0.4), (1, -0.3, 0.4), radius=0.5, colour=GREEN),)):
        debris = Debris()
        debris.burst(inked(*marks), 0, np.zeros_like(BALL.vertices))
        red, green, blue = Shot(renderer, frame(scraps=debris.scraps())).pixels.transpose(2, 0, 1)
        counts.append((green > 2 * np.maximum(red, blue) + 20).sum())
    assert counts[0] == 0 and counts[1] > 500


def test_any_way_of_reaching_some_marks_gives_the_same_picture(renderer):
    star = Stamp(Sticker("star"), front_of(BALL, 0.4))
    eraser = line((0, -0.5, 1), (0, 0.5, 1), colour=None)
    start = replace(ACROSS, path=ACROSS.path[:5])
    drawn = inked()
    for marks in ((start,), (ACROSS,), (ACROSS, EVERYWHERE), (ACROSS, star), (star,), (star, start)):
        Shot(renderer, frame(replace(drawn, decoration=Decoration(marks))), size=(32, 24))
    for marks in ((star, ACROSS), (star, ACROSS, eraser)):
        stepwise = Shot(renderer, frame(replace(drawn, decoration=Decoration(marks))))
        afresh = Shot(renderer, frame(inked(*marks, skin=Skin(BALL.vertices, BALL.faces))))
        assert not stepwise.changes(afresh, 1).any()
    aside = Stamp(star.art, replace(star.footprint, center=(0, 0, -1)))  # Any stamp softens the highlights.
    assert np.array_equal(stepwise.at(FRONT), Shot(renderer, frame(inked(aside))).at(FRONT))


def test_balloons_of_one_skin_keep_their_own_ink(renderer):
    pair = [
        inked(replace(ACROSS, colour=colour), center=np.add(room_plan.HOME, (x, 0, 0)))
        for x, colour in ((-0.17, BLUE), (0.17, GREEN))
    ]
    for _ in range(2):
        shot = Shot(renderer, frame(*pair))
        assert [shot.at(on_skin((0, 0, 1), one.center)).argmax() for one in pair] == [2, 1]


def test_a_photo_is_upright_and_not_mirrored(renderer):
    quarters = (
        np.uint8([[(0, 0, 255), (0, 255, 0)], [(255, 255, 255), (0, 0, 0)]]).repeat(60, 0).repeat(60, 1)
    )
    footprint = Footprint((0, 0, 1), (0.5, 0, 0), (0, 0.5, 0))
    shot = Shot(renderer, frame(inked(Stamp(photo_of(Image.fromarray(quarters)), footprint))))
    blue, green, white, black = (shot.at(on_skin((x, y, 1))) for y in (0.15, -0.2) for x in (-0.15, 0.2))
    assert (blue.argmax(), green.argmax()) == (2, 1) and white.min() > 170 and black.max() < 60


@pytest.mark.parametrize("name", STICKERS)
def test_a_sticker_is_whole_within_its_square(name):
    alpha = np.asarray(art_image(Sticker(name)))[..., 3]
    assert 0.2 < (alpha == 255).mean() < 0.8 and max(alpha[[0, -1]].max(), alpha[:, [0, -1]].max()) == 0


def test_words_wrap_to_a_block_in_any_built_in_script_and_name_what_is_missing():
    for text in ("Happy birthday to you, Zoë", "С днём рождения, Ана", "Χρόνια πολλά Μαρία"):
        width, height = art_image(Lettering(text, BLUE)).size
        assert refusal(text) == "" and 0.9 < width / height < 3
    assert "U+732B" in refusal("a 猫") and "60" in refusal("a" * 61) and refusal(" ")


@pytest.mark.parametrize("name", ["heart", "star", "ring", "dog"])
def test_the_front_lies_on_skin_that_faces_the_viewer(name):
    home = home_skin(load_shape(name))
    nearest = np.argmin(np.linalg.norm(home.points - home.front.center, axis=1))
    assert home.normals[nearest, 2] > 0.85 and home.front.right[0] > 0.2
