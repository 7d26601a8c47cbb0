from dataclasses import replace

import numpy as np
import pytest
from scipy import ndimage
from support.posed import RADIUS, Shot, balloon, frame, on_skin, ring_skin

from balloon_app.mesh.skin import Skin, vertex_towards
from balloon_app.render.quality import BUDGETS, Quality
from balloon_app.scene.frame import Touch
from balloon_app.scene.looks import LOOKS
from balloon_app.toy.rules import room_plan
from balloon_app.toy.rules.debris import Debris

FRONT = on_skin((0, 0, 1))


def paleness(colour):
    return colour.min() / colour.max()


@pytest.mark.parametrize("look", LOOKS.values(), ids=str)
@pytest.mark.parametrize(("colour", "channel"), [("red", 0), ("green", 1), ("blue", 2)])
def test_shows_its_colour(renderer, look, colour, channel):
    shot = Shot(renderer, frame(balloon(look, colour)))
    assert shot.at(FRONT, reach=20).argmax() == channel


@pytest.mark.parametrize("look", [LOOKS["classic"], LOOKS["latex"]])
def test_the_highlight_is_a_window_with_panes_on_the_lit_side(renderer, look):
    shot = Shot(renderer, frame(balloon(look), focus_radius=0.16), size=(480, 480))
    green = shot.pixels[90:390, 90:390, 1]
    bright = green > 0.72 * green.max()
    rows, columns = np.nonzero(bright)
    assert green.max() > 200 and rows.mean() < 150 and columns.mean() < 150
    assert ndimage.label(bright)[1] >= 4


@pytest.mark.parametrize("look", [LOOKS["classic"], LOOKS["latex"]])
def test_a_coarse_skin_is_shaded_like_a_fine_one(renderer, look):
    coarse, fine = (
        Shot(renderer, frame(balloon(look, skin=Skin.icosphere(level)), focus_radius=0.16))
        for level in (3, 5)
    )
    assert coarse.changes(fine, least=6)[45:195, 85:235].mean() < 0.03


@pytest.mark.parametrize("look", LOOKS.values(), ids=str)
def test_a_dent_shows_from_the_front(renderer, look):
    plain = balloon(look)
    dented = replace(plain, positions=balloon(lumps=[((0, 0, 1), -0.15)]).positions)
    assert Shot(renderer, frame(dented)).changes(Shot(renderer, frame(plain)), least=20).sum() > 60


@pytest.mark.parametrize(
    ("look", "seen"), [(LOOKS["latex"], True), (LOOKS["classic"], False), (LOOKS["foil"], False)]
)
def test_only_latex_shows_what_is_behind_it(renderer, look, seen):
    front = balloon(look, "yellow")
    dark, light = (
        Shot(renderer, frame(front, balloon(colour=(grey,) * 3, center=(0, 0.32, -0.4)))).at(FRONT)
        for grey in (0.0, 1.0)
    )
    assert ((light - dark).min() > 8) == seen


def test_latex_pales_with_inflation(renderer):
    shots = [
        Shot(
            renderer,
            frame(
                balloon(LOOKS["latex"], center=(0, 1, 0), inflation=size),
                focus=(0, 1, 0),
                focus_radius=0.3 * size,
            ),
        )
        for size in (0.5, 1.0, 2.0)
    ]
    slack, usual, taut = (paleness(shot.at((0, 1, 0), reach=10)) for shot in shots)
    assert slack + 0.05 < usual < taut - 0.05


def test_latex_pales_on_a_bump(renderer):
    plain, bumped = (Shot(renderer, frame(balloon(LOOKS["latex"], lumps=[((0, 0, 1), h)]))) for h in (0, 0.4))
    assert paleness(bumped.at(on_skin((0, 0, 1), radius=1.4 * RADIUS))) > paleness(plain.at(FRONT)) + 0.03


def test_the_knot_hangs_from_the_neck_and_opens(renderer):
    below = np.array(room_plan.HOME) - (0, RADIUS + 0.01, 0)
    tied, untied = (Shot(renderer, frame(balloon(colour="blue", open_neck=state))) for state in (False, True))
    assert tied.at(below).argmax() == 2
    assert tied.at(below + np.array([0.04, 0, 0])).argmax() == 0  # the floor beside it
    assert tied.changes(untied).sum() > 10


def test_the_outline_of_a_coarse_skin_is_bowed_out_to_its_curve(renderer, monkeypatch):
    monkeypatch.setitem(
        BUDGETS, Quality.LOW, replace(BUDGETS[Quality.LOW], facet_pixels=1e9)
    )  # Faces stay flat.
    coarse, fine = (
        Shot(renderer, frame(balloon(colour=(0, 0, 1), skin=Skin.icosphere(level)), focus_radius=0.16)).pixels
        for level in (2, 5)
    )
    areas = [np.sum(pixels[..., 2] > pixels[..., 1] + 50) for pixels in (coarse, fine)]
    assert areas[0] == pytest.approx(areas[1], rel=0.012)  # The flat faces alone fall 2% short.


@pytest.mark.parametrize("look", LOOKS.values(), ids=str)
def test_a_painted_skin_shows_its_own_colours_whole_and_torn(renderer, look):
    ball = Skin.icosphere(3)
    skin = Skin(
        ball.vertices, ball.faces, np.where(ball.vertices[:, :1] < 0, (0.1, 0.9, 0.1), (0.1, 0.1, 0.9))
    )
    painted, debris = balloon(look, skin=skin, painted=True), Debris()
    debris.burst(painted, 0, np.zeros_like(skin.vertices))
    shown = (frame(painted), frame(scraps=debris.scraps()), frame(replace(painted, painted=False)))
    channels = [
        [Shot(renderer, one).at(on_skin((x, -0.1, 1)), reach=10).argmax() for x in (-0.5, 0.5)]
        for one in shown
    ]
    assert channels == [[1, 2], [1, 2], [0, 0]]


def test_foil_mirrors_the_floor_below_and_the_wall_above(renderer):
    shot = Shot(renderer, frame(balloon(LOOKS["foil"], (1.0, 1.0, 1.0))))
    floor, wall = shot.at(on_skin((0, -0.35, 1))), shot.at(on_skin((-0.03, 0.17, 1)))
    assert floor[0] / floor[2] > wall[0] / wall[2] + 0.15


def test_an_orb_swirls_while_rubber_stays_still(renderer):
    def motion(look):
        view = balloon(look)
        first, later = (Shot(renderer, frame(view, time=time)) for time in (1.0, 2.0))
        return first.changes(later)[80:160, 120:200].mean()

    assert motion(LOOKS["orb"]) > 0.3 and motion(LOOKS["classic"]) == 0


def test_a_touch_on_an_orb_spreads_as_a_ring_and_dies_away(renderer):
    orb = balloon(LOOKS["orb"])
    still = Shot(renderer, frame(orb))
    vertex = vertex_towards(orb.skin, (0, 0, 1))

    def reach(age):
        rippled = Shot(renderer, frame(replace(orb, touches=(Touch(vertex, age, 1.0),))))
        return np.linalg.norm(np.argwhere(rippled.changes(still)) - still.place(FRONT), axis=1).max(initial=0)

    assert 0 < reach(0.1) < 0.7 * reach(0.4)
    assert reach(1.9) == 0


def test_an_orb_dims_the_room_and_lights_the_floor_in_its_colour(renderer):
    day, red, green = (
        Shot(renderer, frame(view))
        for view in (balloon(), balloon(LOOKS["orb"], "red"), balloon(LOOKS["orb"], "green"))
    )
    assert red.pixels[:100, :60].mean() < 0.5 * day.pixels[:100, :60].mean()
    assert red.at((0, 0, -0.1)).argmax() == 0 and green.at((0, 0, -0.1)).argmax() == 1
    assert red.at((0, 0, -0.1))[0] > 1.4 * red.at((-0.7, 0, -1.0))[0]


def test_dusk_falls_gradually_in_play(renderer):
    Shot(renderer, frame(balloon(), time=5.0))
    light = [
        Shot(renderer, frame(balloon(LOOKS["orb"]), time=time)).pixels[:100, :60].mean()
        for time in (5.02, 5.2, 7)
    ]
    assert light[0] > light[1] + 15 > light[2] + 30


@pytest.mark.parametrize("look", LOOKS.values(), ids=str)
def test_any_closed_mesh_is_drawn_hole_and_all(renderer, look):
    ring = Shot(renderer, frame(balloon(look, "blue", skin=ring_skin())), orbit=(0, 1.3))
    tube, hole = ring.at(np.add(room_plan.HOME, (0.15, 0.05, 0))), ring.at(room_plan.HOME)
    assert tube.argmax() == 2 and np.abs(tube - hole).max() > 25
