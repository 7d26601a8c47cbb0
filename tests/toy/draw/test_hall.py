import io

import numpy as np
import pytest
from PIL import Image
from support.posed import RADIUS, Shot, balloon, frame

from balloon_app.base.errors import UserError
from balloon_app.mesh.skin import Skin
from balloon_app.scene.looks import LOOKS
from balloon_app.toy.draw import hall, prop_models, room
from balloon_app.toy.rules import room_plan
from balloon_app.toy.rules.frame import HallView, Scenery

WALL = room_plan.HALL.low[2]
SKIN = Skin.icosphere(1)
QUARTERS = np.array([[(250, 250, 245), (200, 40, 60)], [(20, 30, 90), (120, 160, 110)]], np.uint8)
BARE = HallView()


def shot(renderer, *balloons, shown=BARE):
    return Shot(renderer, frame(*balloons, focus=(0, 0.8, -1), focus_radius=1.4, scenery=Scenery(hall=shown)))


def matt(center, look="matt"):
    return balloon(LOOKS[look], (0.8, 0.8, 0.8), center, skin=SKIN)


def thrown(center, light):
    return center - light * (center[2] - WALL) / light[2]


def photo():
    file = io.BytesIO()
    Image.fromarray(QUARTERS.repeat(32, axis=0).repeat(32, axis=1)).save(file, "JPEG", quality=98)
    return HallView(file.getvalue(), (-1.0, -0.4, 1.0, 1.6))


def test_a_photo_keeps_its_place_and_its_colours_even_below_the_floor_and_takes_shadows(renderer):
    bare, hung = shot(renderer), shot(renderer, shown=photo())
    seen = [[hung.at((x, y, WALL)) for x in (-0.5, 0.5)] for y in (1.2, -0.2)]
    assert np.abs(np.array(seen) - QUARTERS).max() < 3
    assert hung.at((1.3, 1, WALL)) == pytest.approx(bare.at((1.3, 1, WALL)))
    center = np.array([-0.7, 1.3, WALL + 0.3])
    spot = thrown(center, hall.LIGHT)
    assert shot(renderer, matt(center), shown=photo()).at(spot).sum() < 0.93 * hung.at(spot).sum()
    assert not shot(renderer).changes(bare, least=0).any()


def test_a_broken_photo_is_refused_by_name(renderer):
    with pytest.raises(UserError, match="the wall's photo"):
        shot(renderer, shown=HallView(b"not a picture", (0, 0, 1, 1)))


def test_a_shadow_fades_with_its_length_and_a_clear_balloons_is_faint(renderer):
    bare = shot(renderer)

    def darkening(gap, look="matt"):
        center = np.array([-0.3, 1.5, WALL + gap])
        spot = thrown(center, hall.LIGHT)
        return 1 - shot(renderer, matt(center, look)).at(spot).sum() / bare.at(spot).sum()

    assert darkening(0.3) > 1.5 * darkening(1.2) > 0.02
    assert 0 < darkening(0.3, "clear") < 0.4 * darkening(0.3)


def test_a_balloon_darkens_the_floor_that_it_rests_on(renderer):
    spot = (-0.08, 0, -0.42)
    assert shot(renderer, matt((0, RADIUS, -0.5))).at(spot, 0).sum() < 0.9 * shot(renderer).at(spot, 0).sum()


@pytest.mark.parametrize(("scenery", "light"), [(Scenery(), room.SUN), (Scenery(hall=BARE), hall.LIGHT)])
def test_a_balloon_of_a_crowd_shades_the_wall_as_a_lone_one_does(renderer, scenery, light):
    center = np.array([0, 1.3, WALL + 0.25])
    one, unseen = matt(center), [matt((0, 1, 30))] * 70
    empty, alone, crowded = (
        Shot(renderer, frame(*some, focus=center, focus_radius=0.7, scenery=scenery))
        .at(thrown(center, light))
        .sum()
        for some in ((), [one], [one, *unseen])
    )
    assert empty - alone > 0.04 * empty and empty - crowded == pytest.approx(empty - alone, rel=0.3)


def test_the_hall_is_lit_alike_from_end_to_end(renderer):
    def seen(x):
        return Shot(renderer, frame(matt((x, 5, -0.5)), focus=(x, 5, -0.5), scenery=Scenery(hall=BARE)))

    assert not seen(-14).changes(seen(14), least=3).any()


def test_the_figure_for_scale_is_170_cm_tall():
    heights = prop_models.MODELS["person"]().vertices[:, 1]
    assert (heights.min(), heights.max()) == pytest.approx((0, 1.70))


def test_a_crowds_outline_has_no_steps_without_multisampling(renderer):
    skin, center = Skin.icosphere(2), (0, 1, 0)
    black = [balloon(LOOKS["matt"], (0, 0, 0), at, skin=skin) for at in [center, *[(0, 1, 30)] * 70]]
    pixels = Shot(renderer, frame(*black, focus=center, focus_radius=0.2, scenery=Scenery(hall=BARE))).pixels
    edges = pixels[60:180, :130, 1]  # Each of these lines crosses the left of the outline.
    assert ((edges > 105) & (edges < 190)).any(axis=1).mean() > 0.5
