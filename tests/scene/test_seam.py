import numpy as np
import pytest
from support.sewn import circle

from balloon_app import Skin
from balloon_app.draw.surface import Surface
from balloon_app.draw.topology import Topology

RING = Skin.from_outline([circle(0.2), circle(0.1)], 900)


def test_the_seam_follows_both_rims_of_a_ring():
    radii, side = np.hypot(*RING.vertices[:, :2].T), np.sign(RING.vertices[:, 2])
    depths = Topology(RING.vertices, RING.faces).seam[:, 2]
    assert depths == pytest.approx(side * np.minimum(0.2 - radii, radii - 0.1) / 0.05, abs=0.04)


def test_the_hem_stands_out_from_both_rims_and_has_two_sides():
    filled = RING.vertices * (1, 1, 1000)
    hem = Surface(Topology(RING.vertices, RING.faces), filled).hem()
    radii = np.hypot(*hem.vertices[:, :2].T)
    assert radii.min() < 0.098 and radii.max() > 0.202
    assert hem.normals[:, 2].reshape(2, -1).mean(axis=1) == pytest.approx((1, -1), abs=0.01)


def test_a_ball_has_no_rim():
    ball = Skin.icosphere(2)
    assert len(Topology(ball.vertices, ball.faces).rim) == 0
