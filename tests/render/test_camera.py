import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from support.posed import frame

from balloon_app.render.camera import Camera

moves = st.lists(st.tuples(st.floats(-4, 4), st.floats(-4, 4), st.floats(-30, 30)), max_size=4)
shares = st.floats(0, 1)
aspects = st.floats(0.3, 4)


def moved(steps):
    camera = Camera()
    for dx, dy, notches in steps:
        camera.orbit(dx, dy)
        camera.zoom(notches)
    return camera


def test_starts_in_front_of_the_focus_and_a_little_above():
    camera = Camera()
    camera.follow(frame(focus=(0.3, 0.8, -0.2)))
    assert camera.project((0.3, 0.8, -0.2), 1.5) == pytest.approx((0.5, 0.5))
    x, y, z = camera.eye - (0.3, 0.8, -0.2)
    assert x == pytest.approx(0) and 0 < math.degrees(math.atan2(y, z)) < 10
    right, down = camera.project((0.4, 0.7, -0.2), 1.5)
    assert right > 0.5 and down > 0.5


@given(moves, shares, shares, aspects, st.floats(0.1, 5))
def test_rays_projection_and_the_gl_matrix_agree(steps, x, y, aspect, distance):
    camera = moved(steps)
    ray = camera.ray(x, y, aspect)
    point = np.array(ray.origin) + distance * np.array(ray.direction)
    clip = np.append(point, 1) @ camera.matrix(aspect)
    assert np.linalg.norm(ray.direction) == pytest.approx(1)
    assert camera.project(tuple(point), aspect) == pytest.approx((x, y), abs=1e-9)
    assert clip[:2] / clip[3] == pytest.approx((2 * x - 1, 1 - 2 * y), abs=1e-9)


@given(aspects, st.floats(0.1, 2))
def test_the_focus_sphere_just_fits_any_window(aspect, radius):
    camera = Camera()
    camera.follow(frame(focus=(0, 1, 0), focus_radius=radius))
    misses = []
    for x, y in ((0, 0.5), (1, 0.5), (0.5, 0), (0.5, 1)):
        ray = camera.ray(x, y, aspect)
        misses.append(np.linalg.norm(np.cross(np.subtract((0, 1, 0), ray.origin), ray.direction)))
    assert min(misses) == pytest.approx(radius)


@given(moves, st.floats(0, 2))
def test_never_goes_under_the_floor(steps, height):
    camera = moved(steps)
    camera.follow(frame(focus=(0, height, 0)))
    assert camera.eye[1] > 0.03


def test_comes_straight_back_up_after_being_dragged_against_the_floor():
    camera = moved([(0, -3, 0)])
    low = camera.eye[1]
    camera.orbit(0, 0.05)
    assert camera.eye[1] > low + 0.02


def test_zooms_in_and_resets():
    camera = moved([(1, 0.4, 3)])
    focus = np.array(frame().focus)
    assert np.linalg.norm(camera.eye - focus) < np.linalg.norm(Camera().eye - focus)
    camera.reset()
    assert camera.eye == pytest.approx(Camera().eye)


def test_a_point_behind_the_camera_is_off_screen():
    x, _ = Camera().project((0.1, 0.4, 9), 1.5)
    assert not 0 <= x <= 1
