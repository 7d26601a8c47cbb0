"""Pictures of the cave, checked against the level that they show."""

from dataclasses import replace
from itertools import combinations

import numpy as np
import pytest
from support import posed
from support.cave_arena import to_cells

from balloon_app.cave import Kind, generate_level
from balloon_app.cave_game.draw.renderer import CaveRenderer, Veil, side_view
from balloon_app.cave_game.draw.scenery import build_scenery
from balloon_app.cave_game.draw.sprites import Shape
from balloon_app.cave_game.draw.themes import THEMES, CaveColours
from balloon_app.cave_game.rules.flood.basins import Basins, Water
from balloon_app.cave_game.rules.frame import (
    CaveFrame,
    CheckpointView,
    DraughtView,
    HazardState,
    MudView,
    Phase,
    SpiderView,
    StalactiteView,
    VentView,
)
from balloon_app.cave_game.rules.space import CELL, point_at, to_world
from balloon_app.render.quality import Quality
from balloon_app.scene.looks import LOOKS

SIZE = (320, 180)
CLEAR = Veil()
LEVEL = generate_level(4, (56, 64), "grotto")
SCENERY = build_scenery(LEVEL)
ROOMIEST = to_world(
    np.array(np.unravel_index(LEVEL.distance.values.argmax(), LEVEL.distance.values.shape)) / 2
)


def frame(focus=ROOMIEST, **more):
    focus = tuple(focus)
    plain = CaveFrame(
        3.0, Phase.FLYING, 3.0, focus, 1.3, focus, None, 3.0, 0, 1.0, False, 0.0, 0.0, LEVEL.walls
    )
    return replace(plain, **more)


def points(focus, size=SIZE):
    """Where each pixel's middle lies in the plane of play, by the view's own matrix."""
    matrix = side_view(tuple(focus), 1.3, size, 0).matrix
    clip = np.array([[*focus, 1], [*np.add(focus, (1, 1, 0)), 1]]) @ matrix
    middle, stepped = clip[:, :2] / clip[:, 3:]
    across, up = np.meshgrid(*((np.arange(side) + 0.5) / side * 2 - 1 for side in size))
    return (np.stack([across, up], axis=2) - middle) / (stepped - middle) + focus[:2]


def near(place, radius):
    return np.linalg.norm(points(ROOMIEST) - place[:2], axis=2) < radius


@pytest.fixture(scope="module")
def cave(ctx):
    made = CaveRenderer(ctx, Quality.LOW)
    yield made
    made.release()


@pytest.fixture
def shoot(ctx, cave):
    def picture(shown, scenery=SCENERY, renderer=cave, size=SIZE, veil=CLEAR):
        """Rows run from the bottom up."""
        target = ctx.simple_framebuffer(size)
        renderer.draw(scenery, shown, target, size, veil)
        return np.frombuffer(target.read(), np.uint8).reshape(size[1], size[0], 3).astype(float)

    return picture


@pytest.mark.parametrize("size", [SIZE, (120, 240), (400, 100)])
@pytest.mark.parametrize("place", [LEVEL.start, LEVEL.route[len(LEVEL.route) // 2], (0, 0)], ids=str)
def test_the_rock_is_drawn_where_the_balloon_meets_it_and_nothing_shows_through(shoot, place, size):
    # Black rock before bright air. Only the front sheet has no haze on it.
    dark, bright = np.zeros(3), np.array([0, 0, 30.0])
    palette = CaveColours(dark, dark, dark, dark + (0, 0, 1e-4), bright, dark, dark, dark)
    scenery = replace(
        SCENERY,
        theme=replace(SCENERY.theme, colours=palette, ripples=0.0),
        props={shape: rows[:0] for shape, rows in SCENERY.props.items()},
    )
    focus = to_world(place)
    blue = shoot(frame(focus), scenery, size=size)[..., 2]
    room = CELL * LEVEL.distance.at(to_cells(points(focus, size)))
    pixel = np.ptp(points(focus, size)[0, :2, 0])
    assert (blue[room < -0.04 - pixel] < 22).mean() > 0.995
    assert (blue[room > 0.03 + pixel] > 22).all()


def test_a_picture_does_not_depend_on_where_the_camera_came_from(shoot):
    fresh = shoot(frame())
    for step in ((0.12, 0, 0), (-0.12, 0.12, 0), (0, -0.12, 0)):
        shoot(frame(ROOMIEST + 5))
        shoot(frame(ROOMIEST + step))
        assert (np.abs(shoot(frame()) - fresh).max(axis=2) > 6).mean() < 0.001


def test_the_background_slides_by_more_slowly_than_the_rock(shoot):
    moved = ROOMIEST + (20 * 2.6 / SIZE[1], 0, 0)
    before, after = shoot(frame())[:, 20:], shoot(frame(moved))[:, :-20]
    room = LEVEL.distance.at(to_cells(points(ROOMIEST)))[:, 20:]
    change = np.abs(before - after).max(axis=2)
    assert np.median(change[room > 2]) > 1.5 * np.median(change[(room < -0.3) & (room > -1)])


@pytest.mark.parametrize("look", LOOKS.values(), ids=str)
def test_the_balloon_shows_and_casts_its_colour_on_the_rock(shoot, look):
    rock = (LEVEL.distance.at(to_cells(points(ROOMIEST))) < 0) & near(ROOMIEST, 1.3)
    empty = shoot(frame())
    red, blue = (
        shoot(frame(balloon=posed.balloon(look, name, ROOMIEST))) - empty for name in ("red", "blue")
    )
    assert np.abs(red[near(ROOMIEST, 0.13)]).max(axis=1).mean() > 60
    assert red[rock, 0].mean() > max(1.5 * red[rock, 2].mean(), 2)
    assert blue[rock, 2].mean() > 1.5 * red[rock, 2].mean()


def test_a_checkpoint_flares_gold_in_its_own_corner_and_then_settles(shoot):
    asset = next(asset for asset in LEVEL.assets if asset.kind == Kind.CHECKPOINT)
    center = tuple(to_world(asset.position))
    dark, *lit = (
        shoot(
            frame(center, checkpoints=(CheckpointView(0, tuple(to_world(asset.anchor)), center, age, True),))
        )
        for age in (None, 0.15, 0.4, 0.8, 6.0)
    )
    gains = np.subtract(lit, dark)
    assert (gains.max(axis=3) > 25).mean(axis=(1, 2)).max() < 0.12, "of the screen"
    flaring, *_, settled = gains[:, np.linalg.norm(points(center) - center[:2], axis=2) < 0.6].mean(axis=1)
    assert flaring[0] > settled[0] + 8 > 14
    assert flaring[0] > 2 * flaring[2]


def lightness(picture):
    """CIE L*, from 0 to 100."""
    shown = picture / 255
    light = np.where(shown > 0.04045, ((shown + 0.055) / 1.055) ** 2.4, shown / 12.92) @ (
        0.2126,
        0.7152,
        0.0722,
    )
    return np.where(light > 0.008856, 116 * np.cbrt(light) - 16, 903.3 * light)


@pytest.fixture(scope="module", params=THEMES)
def dressed(request):
    return build_scenery(LEVEL, request.param)


def test_lightness_alone_tells_rock_from_air_in_every_look(shoot, dressed):
    """With the balloon's lamp, and all that grows. The verge is the 25 cm on each side of the edge."""
    for place in LEVEL.route[5 :: len(LEVEL.route) // 5]:
        focus = to_world(place)
        seen = lightness(shoot(frame(focus, balloon=posed.balloon(center=focus)), dressed))
        seen *= 1 if dressed.theme.backlit else -1
        room = CELL * LEVEL.distance.at(to_cells(points(focus)))
        room[np.linalg.norm(points(focus) - focus[:2], axis=2) < 0.2] = 0
        air, rock = seen[room > 0.03], seen[room < -0.03]
        whole = np.median(air) - np.median(rock)
        verge = np.median(seen[(room > 0.03) & (room < 0.25)]) - np.median(
            seen[(room < -0.03) & (room > -0.25)]
        )
        sorted_right = max((air > cut).mean() + (rock < cut).mean() for cut in range(-100, 100, 2)) / 2
        print(f"{dressed.theme.name}: {whole:.0f} and {verge:.0f} L* apart; {sorted_right:.1%} sorted right")
        assert whole > 30 and verge > 20 and sorted_right > 0.92


def lime(picture):
    red, green, blue = np.moveaxis(picture, 2, 0)
    return (green > 225) & (red < green - 15) & (red > 150) & (blue < 110)


def test_only_a_firefly_that_can_be_gathered_is_lime(shoot, dressed):
    beside = ROOMIEST + np.outer((-0.6, -0.3, 0.3, 0.6), (1, 0, 0))
    guides = np.array([[*place, 1, 0, 0, 1] for place in beside[:2]], np.float32)
    others = frame(followers=tuple(map(tuple, beside[2:])), guides=guides)
    size = (640, 360)
    assert lime(shoot(others, dressed, size=size)).sum() < 10
    assert lime(shoot(replace(others, fireflies=(tuple(ROOMIEST),)), dressed, size=size)).sum() > 100


def test_each_look_has_a_crisp_exit_of_its_own(shoot):
    hole = SCENERY.exit * (1, 1, 0)
    within = np.linalg.norm(points(hole) - hole[:2], axis=2) < 0.3
    rows, pictures = SCENERY.props[Shape.DAYLIGHT].copy(), []
    for theme in THEMES.values():
        rows[:, 12] = theme.vista
        pictures.append(shoot(frame(hole), replace(SCENERY, props={**SCENERY.props, Shape.DAYLIGHT: rows})))
        assert (np.abs(np.diff(lightness(pictures[-1]), axis=0))[within[1:]] > 12).mean() > 0.03
    assert min(np.abs(one - other)[within].mean() for one, other in combinations(pictures, 2)) > 25


HERE = tuple(ROOMIEST)
THINGS = {
    "stalactites": StalactiteView(0, tuple(ROOMIEST + (0, 0.1, 0)), 0.3, 0.06, True, HazardState.IDLE, 0, 0),
    "muds": MudView(0, tuple(ROOMIEST - (0, 0.3, 0)), HERE, 0.09, HazardState.STRIKING, 0.5),
    "spiders": SpiderView(0, HERE, 0.08, tuple(ROOMIEST + (0, 0.3, 0)), 1, 0, 0, HazardState.IDLE, 0),
    "vents": VentView(0, tuple(ROOMIEST - (0, 0.1, 0)), (0, 1, 0), 0.4, False),
}


@pytest.mark.parametrize("kind", THINGS)
def test_each_thing_is_drawn_in_its_place(shoot, kind):
    change = np.abs(shoot(frame(**{kind: (THINGS[kind],)})) - shoot(frame())).max(axis=2)
    assert change[near(ROOMIEST, 0.04)].mean() > 35
    assert not change[~near(ROOMIEST, 0.5)].any()


@pytest.mark.parametrize("kind", ["stalactites", "spiders"])
def test_a_warning_glows_red(shoot, kind):
    calm, active = (
        shoot(frame(**{kind: (replace(THINGS[kind], state=state, progress=0.5),)}))
        for state in (HazardState.IDLE, HazardState.WARNING)
    )
    red, _, blue = (active - calm)[near(ROOMIEST, 0.3)].mean(axis=0)
    assert red > 4 and red > 2 * blue


def test_water_is_drawn_up_to_the_surface_that_bears_the_balloon_and_not_on_the_rock(shoot):
    basins = Basins(LEVEL, point_at(LEVEL.finish), ROOMIEST[1] - 1)
    water = Water(basins, 1.0, np.zeros(basins.places.shape[1]))
    dawn = replace(SCENERY, theme=THEMES["dawn"])
    change = np.abs(shoot(frame(water=water), dawn) - shoot(frame(), dawn)).max(axis=2)
    depth, room = ROOMIEST[1] - points(ROOMIEST)[..., 1], CELL * LEVEL.distance.at(to_cells(points(ROOMIEST)))
    assert (change[(depth > 0.02) & (room > 0.02)] > 25).mean() > 0.98
    assert not change[(depth < -0.04) | (room < -0.06)].any()


def test_a_gust_shows_more_than_the_calm(shoot):
    path = (ROOMIEST + np.outer(np.linspace(-1, 1, 9), (1, 0, 0))).astype(np.float32)
    calm, gust = (
        (
            shoot(frame(draughts=(DraughtView(path, 0.3, strength, HazardState.IDLE, 0),))) - shoot(frame())
        ).sum()
        for strength in (0, 1)
    )
    assert gust > 4 * calm > 0


def test_a_rough_picture_is_the_same_picture_with_a_sharp_balloon(shoot, cave, monkeypatch):
    shown = frame(balloon=posed.balloon(center=ROOMIEST))
    sharp = shoot(shown)
    monkeypatch.setattr(cave, "sharpness", 0.5)
    change = np.abs(shoot(shown) - sharp)
    assert 0.2 < change.mean() < 4
    assert not change[near(ROOMIEST, 0.13)].any()


def test_the_iris_closes_on_the_balloon(shoot):
    change = np.abs(shoot(frame(), veil=Veil(iris=0.3)) - shoot(frame())).max(axis=2)
    assert not change[near(ROOMIEST, 0.35)].any()
    assert (
        shoot(frame(), veil=Veil(iris=0.3))[~near(ROOMIEST, 0.6)].max()
        < 25
        > shoot(frame(), veil=Veil(iris=0)).max()
    )


@pytest.mark.parametrize("quality", [Quality.MEDIUM, Quality.HIGH])
def test_higher_qualities_add_detail_to_the_same_picture(ctx, shoot, quality):
    renderer = CaveRenderer(ctx, quality)
    assert 0.2 < np.abs(shoot(frame(), renderer=renderer) - shoot(frame())).mean() < 5
    renderer.release()


def test_the_smallest_and_the_emptiest_caves_have_scenery(shoot):
    sample = np.zeros((8, 8), int)
    sample[0, 0] = 1
    for level in (generate_level(0, (32, 32), "warren"), generate_level(1, (32, 90), sample)):
        scenery = build_scenery(level)
        assert all(np.isfinite(sheet.vertices).all() for sheet in scenery.sheets)
        assert shoot(frame(to_world(level.start)), scenery).std() > 10
