from dataclasses import replace

import numpy as np
import pytest
from support.posed import Shot, balloon, frame
from support.sewn import circle

from balloon_app import Skin
from balloon_app.draw.topology import Topology
from balloon_app.scene.looks import LOOKS
from balloon_app.toy.rules.room_plan import HOME

RING = Skin.from_outline([circle(0.2), circle(0.1)], 900)


def test_the_seam_follows_both_rims_of_a_ring():
    radii, side = np.hypot(*RING.vertices[:, :2].T), np.sign(RING.vertices[:, 2])
    depths = Topology(RING.vertices, RING.faces).seam[:, 2]
    assert depths == pytest.approx(side * np.minimum(0.2 - radii, radii - 0.1) / 0.05, abs=0.04)


@pytest.mark.parametrize("orbit", [(0, 0), (np.pi, 0)], ids=["front", "back"])
def test_the_hem_stands_out_from_both_rims_and_has_two_sides(renderer, orbit):
    thick = np.sqrt(np.maximum(0.05**2 - (np.hypot(*RING.vertices[:, :2].T) - 0.15) ** 2, 0))
    filled = np.column_stack([RING.vertices[:, :2], thick * np.sign(RING.vertices[:, 2])]) + HOME
    ring = replace(balloon(LOOKS["classic"], "blue", skin=RING), positions=filled.astype(np.float32))
    shot = Shot(renderer, frame(ring, focus_radius=0.25), orbit, size=(640, 640))
    # The hem is 2 mm wide.
    seen = [shot.at(np.add(HOME, (x, 0, 0)), reach=0) for x in (0.096, 0.099, 0.201, 0.204)]
    assert [bool(blue > 1.5 * red) for red, _, blue in seen] == [False, True, True, False]


def test_a_ball_has_no_rim():
    ball = Skin.icosphere(2)
    assert len(Topology(ball.vertices, ball.faces).rim) == 0
