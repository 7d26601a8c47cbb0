import numpy as np
import pytest
from support.posed import RADIUS, Shot, balloon, frame, on_skin, ring_skin

from balloon_app.scene.looks import LOOKS
from balloon_app.toy.draw.room import SUN
from balloon_app.toy.rules import room_plan

FROM_ABOVE = {"orbit": (0, 1.0)}
WIDE = {"focus": (0.3, 0.1, -0.2), "focus_radius": 0.6}


def thrown(point):
    """Where the sun puts a point's shadow on the floor."""
    return np.array(point) - SUN * point[1] / SUN[1]


def darkening(renderer, balloons, point, orbit=(0, 0), **view):
    empty, filled = (Shot(renderer, frame(*some, **view), orbit) for some in ((), balloons))
    return 1 - filled.at(point).sum() / empty.at(point).sum()


def test_the_shadow_falls_along_the_sunlight_with_a_soft_edge(renderer):
    empty, filled = (Shot(renderer, frame(*some, **WIDE), **FROM_ABOVE) for some in ((), [balloon()]))
    row, column = filled.place(thrown(room_plan.HOME))
    across = 1 - filled.pixels[row:, column].sum(axis=1) / empty.pixels[row:, column].sum(axis=1)
    assert across[0] > 0.2 and across[-1] < 0.03
    assert np.sum((across > 0.25 * across[0]) & (across < 0.85 * across[0])) >= 4


def test_the_opening_view_shows_a_shadow_on_the_floor_below_the_balloon(renderer):
    assert darkening(renderer, [balloon()], (0.03, 0, -0.35)) > 0.15


def test_the_shadow_has_the_skins_shape(renderer):
    side = np.cross(SUN, (0, 1, 0))
    spot = thrown(on_skin(side, radius=1.35 * RADIUS))
    plain, bumped = ([balloon(lumps=[(side, height)])] for height in (0, 0.8))
    shades = [darkening(renderer, some, spot, **FROM_ABOVE, **WIDE) for some in (plain, bumped)]
    assert shades[1] > shades[0] + 0.06


def test_light_falls_through_a_ring(renderer):
    ring = [balloon(skin=ring_skin(minor=0.04))]
    hole, tube = (thrown(np.add(room_plan.HOME, (0, 0, z))) for z in (0, 0.15))
    shades = [darkening(renderer, ring, spot, **FROM_ABOVE, **WIDE) for spot in (hole, tube)]
    assert shades[1] > shades[0] + 0.08


def test_a_ring_on_the_floor_shades_the_floor_under_its_tube_more_than_in_its_hole(renderer):
    ring = [balloon(skin=ring_skin(major=0.2, minor=0.03), center=(0, 0.03, 0))]
    view = {"orbit": (0, 1.3), "focus": (0, 0, 0)}
    hole, beside = (darkening(renderer, ring, (x, 0, 0), **view) for x in (0.0, -0.238))
    assert beside > hole + 0.04


def test_latex_tints_its_shadow(renderer):
    red, blue = (
        Shot(renderer, frame(balloon(LOOKS["latex"], colour), **WIDE), **FROM_ABOVE).at(
            thrown(room_plan.HOME)
        )
        for colour in ("red", "blue")
    )
    assert red[0] > blue[0] + 5 and blue[2] > red[2] + 5


@pytest.mark.parametrize(("level", "inward", "pitch"), [(0.0, 1, 0.2), (room_plan.HEIGHT, -1, -0.45)])
def test_contact_shadows_deepen_as_a_balloon_nears_the_floor_or_ceiling(renderer, level, inward, pitch):
    spot = (-0.06, level, 0.08)
    near, far = (
        darkening(
            renderer,
            [balloon(center=(0, level + inward * gap, 0))],
            spot,
            (0, pitch),
            focus=(0, level + inward * 0.2, 0),
        )
        for gap in (RADIUS, 4 * RADIUS)
    )
    assert near > 0.15 and near > 2.5 * far > 0


def test_balloons_shade_each_other(renderer):
    neighbour = balloon(center=tuple(on_skin(SUN * (1, 1, 0), radius=2 * RADIUS)))
    alone, paired = (Shot(renderer, frame(balloon(), *others)) for others in ((), [neighbour]))
    spot = on_skin((-0.65, 0.3, 0.6))
    assert paired.at(spot).sum() < 0.95 * alone.at(spot).sum()
    assert paired.at(on_skin((0.6, -0.4, 0.6))) == pytest.approx(alone.at(on_skin((0.6, -0.4, 0.6))), abs=2)
