"""Each stage against scipy, brute force or plain geometry."""

import itertools

import numpy as np
import pytest
from cave.grids import blobs
from cave.level_check import along
from hypothesis import given
from hypothesis import strategies as st
from scipy import ndimage
from scipy.sparse.csgraph import minimum_spanning_tree
from scipy.spatial import KDTree, distance_matrix

from balloon_app.cave import Tile, generate_level
from balloon_app.cave.carve.digging import dig_tunnel
from balloon_app.cave.carve.rooms import find_rooms
from balloon_app.cave.carve.route import longest_crossing
from balloon_app.cave.carve.surface import march
from balloon_app.cave.carve.tunnels import kruskal, room_graph, salesman
from balloon_app.cave.generate import generate_stages

seeds = st.integers(0, 10**6)


def body_labels(walls):
    return ndimage.label(ndimage.binary_erosion(~walls, np.ones((3, 3))))[0]


def test_small_rooms_are_filled_and_a_crack_joins_nothing():
    walls = np.ones((47, 47), bool)
    walls[9:19, 8:18] = walls[9:19, 24:34] = walls[13:15, 18:24] = False
    walls[21:25, 8:12] = walls[26:38, 26:38] = False
    rooms, count = find_rooms(walls, np.random.default_rng(0))
    assert count == 3
    assert 0 < rooms[14, 12] != rooms[14, 28] > 0
    assert walls[21:25, 8:12].all()


@given(seeds)
def test_the_room_graph_holds_the_true_gaps(seed):
    rooms, count = ndimage.label(blobs(seed, 0.25))
    gaps, doors = room_graph(rooms, count)
    for a, b in itertools.permutations(range(count), 2):
        least = distance_matrix(np.argwhere(rooms == a + 1), np.argwhere(rooms == b + 1)).min()
        assert gaps[a, b] == pytest.approx(least)
        assert rooms[tuple(doors[a, b])] == a + 1


@given(seeds, st.integers(1, 7))
def test_kruskal_and_the_salesman_are_optimal(seed, count):
    places = np.random.default_rng(seed).random((count, 2))
    gaps = distance_matrix(places, places)
    assert sum(gaps[pair] for pair in kruskal(gaps)) == pytest.approx(minimum_spanning_tree(gaps).sum())
    tours = np.array(list(itertools.permutations(range(count))))
    assert sum(gaps[pair] for pair in salesman(gaps)) == pytest.approx(
        gaps[tours[:, :-1], tours[:, 1:]].sum(1).min()
    )


def test_the_salesman_is_used_only_below_eleven_rooms():
    runs = [generate_stages(seed, (80, 80), "warren", 0.5, "salesman") for seed in range(6)]
    runs += [generate_stages(seed, (48, 48), "warren", 0.5, "salesman") for seed in range(2)]
    assert {(bool(run.rooms.max() < 11), run.joining) for run in runs} == {
        (True, "salesman"),
        (False, "kruskal"),
    }
    for run in runs:
        assert len(np.unique(body_labels(run.joined)[run.rooms > 0])) == 1


@given(seeds)
def test_a_tunnel_winds_and_lets_a_body_through(seed):
    random = np.random.default_rng(seed)
    walls = np.ones((60, 60), bool)
    start, end = (int(random.integers(12, 48)), 4), (int(random.integers(12, 48)), 55)
    middle = dig_tunnel(walls, start, end, random)
    labels = body_labels(walls)
    assert labels[start] == labels[end] > 0
    assert KDTree(along([start, end])).query(middle)[0].max() > 2


def test_the_route_joins_the_corners_farthest_apart_on_foot():
    walls = np.ones((40, 40), bool)  # a C, open to the right
    walls[5:10, 5:35] = walls[30:35, 5:35] = walls[5:35, 5:10] = False
    assert [corner for corner, _ in longest_crossing(walls)] == [(32, 32), (7, 32)]


def test_tiles_are_styled_by_the_way_they_face():
    walls = np.ones((4, 4), bool)
    walls[1:3, 1:3] = False
    cases, tiles = march(walls)
    assert cases.tolist() == [[13, 12, 14], [9, 0, 6], [11, 3, 7]]
    assert tiles.tolist() == [
        [Tile.OVERHANG, Tile.CEILING, Tile.OVERHANG],
        [Tile.SIDE, Tile.OPEN, Tile.SIDE],
        [Tile.SLOPE, Tile.FLOOR, Tile.SLOPE],
    ]


def test_farther_layers_scroll_less_and_each_has_holes():
    layers = generate_level(1).layers
    assert len(layers) == 3
    for near, far in itertools.pairwise(layers):
        assert near.depth < far.depth
        assert 1 > near.scroll > far.scroll > 0
    for layer in layers:
        assert 0.2 < layer.rock.mean() < 0.8
        assert all(np.array_equal(loop[0], loop[-1]) for loop in layer.outlines)
