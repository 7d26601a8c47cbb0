"""Cracks, and the recoil of the rubber."""

import numpy as np
import pytest
from support.posed import balloon

from balloon_app.base.vectors import Bounds
from balloon_app.mesh.geometry import edge_lengths, face_vectors, unit_rows
from balloon_app.mesh.skin import Skin, vertex_towards
from balloon_app.scene.debris.scraps import TornSkin
from balloon_app.scene.debris.tear.cutting import cut_open
from balloon_app.scene.frame import USUAL_STRETCH

OPEN_AIR = Bounds((-np.inf, -9, -np.inf), (np.inf, 9, np.inf))


def cut(inflation, seed, **more):
    view = balloon(inflation=inflation, **more)
    return cut_open(view, vertex_towards(view.skin, (0.2, 0.3, 1)), np.random.default_rng(seed))


def torn(inflation, skin=None):
    view = balloon(inflation=inflation, skin=skin)
    return TornSkin(view, 7, np.zeros(3), OPEN_AIR, np.random.default_rng(0))


def free_edges(faces):
    edges = {tuple(edge) for edge in np.stack([faces, np.roll(faces, -1, axis=1)], 2).reshape(-1, 2).tolist()}
    return np.array([edge for edge in edges if edge[::-1] not in edges])


@pytest.mark.parametrize("seed", range(4))
def test_a_slack_skin_opens_along_one_line_and_a_taut_one_shreds(seed):
    slack, usual, taut = (cut(inflation, seed).crack_count for inflation in (0.6, 1.0, 2.2))
    assert slack == 2 < usual < 14 and taut >= 24


@pytest.mark.parametrize("inflation", [0.6, 1.0])
def test_a_torn_edge_has_no_saw_teeth(inflation):
    pieces = cut(inflation, 1)
    starts, ends = free_edges(pieces.faces).T
    ways = np.zeros_like(pieces.points)
    ways[starts] = unit_rows(pieces.points[ends] - pieces.points[starts])
    turns = np.degrees(np.arccos(np.clip(np.sum(ways[starts] * ways[ends], axis=1), -1, 1)))
    assert np.percentile(turns, 80) < 20  # Along the mesh's own edges, about half would be 60°.


def test_a_crack_turns_across_the_greater_stress():
    view = balloon(inflation=0.5)
    view.positions[:, 0] *= 1.7
    for seed in range(4):
        pieces = cut_open(view, vertex_towards(view.skin, (0, 0, 1)), np.random.default_rng(seed))
        near = pieces.points[pieces.opens < 14]
        assert np.ptp(near[:, 1]) > np.ptp(near[:, 0])


@pytest.mark.parametrize("inflation", [0.5, 1.0, 2.4])
def test_rubber_snaps_back_to_its_unstretched_size(inflation):
    skin = torn(inflation)
    edges = skin.cut.faces[:, :2]
    for _ in range(40):
        skin.tick()
    shrinking = edge_lengths(skin.cut.points, edges) / edge_lengths(skin.view(1).positions, edges)
    assert np.median(shrinking) == pytest.approx(USUAL_STRETCH * inflation, rel=0.1)


def test_a_rewound_skin_tears_in_the_same_way_at_any_pace():
    skin = torn(1.5)
    skin.tick()
    slow, fast = skin.rewound(), skin.rewound()
    for _ in range(60):
        slow.run(1)
    fast.run(60)
    assert np.array_equal(slow.view(1).positions, fast.view(1).positions)


def test_a_very_fine_ball_is_torn_as_a_coarser_one_in_the_same_place():
    scrap = torn(1.0, Skin.icosphere(5)).view(1)
    assert len(scrap.faces) == 5120
    area = np.linalg.norm(face_vectors(scrap.positions, scrap.faces), axis=1).sum()
    assert area == pytest.approx(4 * np.pi * 0.15**2, rel=0.01)
    assert scrap.rest == pytest.approx(scrap.positions - scrap.whole.center, abs=1e-6)
