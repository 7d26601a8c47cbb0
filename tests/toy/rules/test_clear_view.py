"""Whatever must show, and whatever the controls leave free, the one lies inside the other."""

from types import SimpleNamespace

import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st
from support.toy_play import do, run

from balloon_app.render.camera import Camera
from balloon_app.toy.rules.clear_view import FreeArea, cleared
from balloon_app.toy.rules.command import SetKind
from balloon_app.toy.rules.toy import Toy


@settings(max_examples=150)
@given(
    seed=st.integers(0, 10**6),
    height=st.floats(0.05, 1.0),
    left=st.floats(0, 0.4),
    bottom=st.floats(0.5, 0.85),
    centred=st.tuples(st.booleans(), st.booleans()),
)
def test_subjects_lie_in_the_free_area_even_where_the_camera_stoops(seed, height, left, bottom, centred):
    points = np.random.default_rng(seed).uniform((-0.8, 0, -0.8), (0.8, height, 0.3), (6, 3))
    free = FreeArea(left, 0.13, 0.9, bottom, 16 / 9, centred)
    view = cleared(np.append(points.mean(axis=0), 0.36), np.insert(points, 3, 0.0, axis=1), free)
    camera = Camera()
    camera.follow(SimpleNamespace(focus=view[:3], focus_radius=view[3]))
    places = np.array([camera.project(point, free.aspect) for point in points])
    assert np.all(places > np.subtract(free[:2], 0.01)) and np.all(places < np.add(free[2:4], 0.01))


def test_a_water_balloon_lands_above_the_toolbar():
    toy, camera = Toy(subdivisions=3), Camera()
    toy.room.free_area = free = FreeArea(0.02, 0.13, 0.78, 0.83, 16 / 9, (True, True))  # as at 800 by 450
    run(toy, 60)
    do(toy, SetKind("water"))
    for _ in range(60):
        run(toy, 1)
        camera.follow(toy.frame())
        skin = toy.room.balloons[0].positions
        assert camera.project(skin[skin[:, 1].argmin()], free.aspect)[1] < free.bottom
    assert skin[:, 1].min() < 0.05


def test_a_wall_that_is_shifted_above_a_tall_panel_is_still_seen_nearly_level():
    corners = np.array([(x, y, -1, 0) for x in (-2, 2) for y in (0, 2.5)])
    view = cleared(np.array([0, 1.25, -1, 2.0]), corners, FreeArea(0, 0.13, 1, 0.46, 16 / 9, (True, True)))
    camera = Camera()
    camera.follow(SimpleNamespace(focus=view[:3], focus_radius=view[3]))
    assert view[1] < 0.05 and np.degrees(np.arcsin(camera.axes[2, 1])) < 8
