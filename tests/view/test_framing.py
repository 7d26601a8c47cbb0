"""Cameras, and the surfaces of solids. No GL."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from support.seeing import BALL

from balloon_app import Box, DistanceField, World
from balloon_app.mesh.geometry import enclosed_volume
from balloon_app.view import Camera, surfaces
from balloon_app.view.camera import FILL, Layout, frame, frame_clip, half_view
from balloon_app.view.snapshot import Reader

SIZE = (640, 360)
NO_BOXES = np.zeros((0, 8, 3))


@given(
    st.integers(0, 99),
    st.floats(-2.5, 2.5),
    st.floats(-360, 360),
    st.floats(-90, 90),
    st.tuples(st.integers(1, 2000), st.integers(1, 2000)),
    st.booleans(),
)
def test_any_points_just_fit(seed, power, azimuth, elevation, size, aimed):
    random = np.random.default_rng(seed)
    points = random.normal(size=(9, 3)) * 10**power + random.uniform(-1e6, 1e6, 3)
    target = points[0] if aimed else None
    pose = frame(Layout(points, NO_BOXES, None, target), Camera(target, None, azimuth, elevation), size)
    seen = (points - pose.eye) @ pose.axes.T
    assert (np.abs(seen[:, :2]) / -seen[:, 2:] / half_view(size)).max() == pytest.approx(FILL, rel=1e-3)
    assert not aimed or np.allclose(pose.target, target, rtol=0)


def test_what_is_near_is_framed_and_what_is_vast_or_far_is_not():
    world = World()
    world.add(BALL, position=(0, 1, 0))
    for position, size in (((1, 1, 0), (0.5, 2, 0.5)), ((0, -1, 0), (500, 1, 500)), ((90, 1, 0), (1, 1, 1))):
        world.add_obstacle(Box(position, size))
    pose = frame(layout := Reader(world, None, None).read().layout, Camera(), SIZE)
    assert pose.sees(np.vstack([layout.subject, layout.obstacles[0], (0, 0, 0)]), SIZE) and pose.distance < 6


@pytest.mark.parametrize(("travel", "follows"), [(2, False), (200, True)])
def test_a_clips_camera_stands_still_unless_the_subject_goes_far(travel, follows):
    heights = travel * np.linspace(0, 1, 90) ** 2
    layouts = [Layout(BALL.vertices + (0, height, 0), NO_BOXES, None, None) for height in heights]
    poses = frame_clip(layouts, Camera(), SIZE, 30)
    assert all(pose.sees(layout.subject, SIZE) for pose, layout in zip(poses, layouts, strict=True))
    assert np.ptp([pose.target for pose in poses], axis=0).any() == follows
    assert poses[0].distance < 8


@pytest.mark.parametrize(
    "arguments",
    [{"target": (0, 0)}, {"distance": 0}, {"elevation": 91}, {"azimuth": np.nan}, {"target": "x"}],
)
def test_a_camera_refuses_what_is_out_of_range(arguments):
    with pytest.raises(ValueError, match=next(iter(arguments))):
        Camera(**arguments)


def _volume(mesh):
    return enclosed_volume(mesh.vertices[:, :3].astype(float), mesh.faces.reshape(-1, 3))


def test_a_fields_surface_holds_its_volume_and_is_closed_at_the_grids_border(monkeypatch):
    def ball(cut):
        return DistanceField(np.linalg.norm(np.mgrid[:41, :41, :cut] - 20, axis=0) - 15, (0, 0, 0), 1.0)

    whole = 4 / 3 * np.pi * 15**3
    assert _volume(surfaces.surface_of(ball(41)).mesh) == pytest.approx(whole, rel=0.01)
    assert _volume(surfaces.surface_of(ball(21)).mesh) == pytest.approx(whole / 2, rel=0.01)
    monkeypatch.setattr(surfaces, "MOST_QUADS", 2000)
    coarse = surfaces.surface_of(ball(41)).mesh
    assert len(coarse.faces) <= 2000 and _volume(coarse) == pytest.approx(whole, rel=0.03)


def test_a_field_with_nothing_solid_is_left_out():
    world = World()
    world.add_obstacle(DistanceField(np.ones((3, 3, 3)), (0, 0, 0), 1.0))
    assert Reader(world, None, None).read().fields == []
