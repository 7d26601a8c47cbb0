import dataclasses
import doctest
import zlib
from collections import Counter
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from cave.level_check import HAZARDS, SiteFinder, faults, fine, flights
from hypothesis import given
from hypothesis import strategies as st

from balloon_app.cave import CAVES, Kind, generate, generate_level

STRIPES = np.tile([1, 1, 1, 1, 0, 0, 0, 0], (8, 1))
DOT = np.pad([[1]], 20)
AWKWARD = {
    "shafts": STRIPES,
    "corridors": STRIPES.T,
    "nearly empty": DOT,
    "nearly solid": 1 - DOT,
    "chequered": np.indices((4, 4)).sum(axis=0) % 2,
    "red faces": np.tile([1, 2, 0, 0, 0, 0, 0, 0, 0, 2], (4, 1)).T,
}


@pytest.fixture(scope="module")
def level():
    return generate_level(1)


@pytest.mark.parametrize(
    ("arguments", "digest"),
    [
        ((0,), 4057533098),
        ((1,), 988156854),
        ((5595227450766711103, (98, 81), "grotto"), 1661631365),
        ((8624520845998120950, (50, 87), "warren"), 3477293744),
        ((7908158628957485816, (69, 34), "chasms"), 1758463232),
        ((1620137139182015443, (38, 90), "galleries"), 3421373666),
    ],
)
def test_a_seed_gives_the_rock_that_it_gave_in_the_first_release(arguments, digest):
    assert zlib.crc32(generate_level(*arguments).walls.tobytes()) == digest


def first(level, kind):
    return next(asset for asset in level.assets if asset.kind == kind)


@given(
    seed=st.integers(0, 2**64 - 1),
    size=st.tuples(st.integers(32, 110), st.integers(32, 110)),
    sample=st.sampled_from([*CAVES, "classic"]),
    difficulty=st.floats(0, 1),
    joining=st.sampled_from(["kruskal", "salesman"]),
)
def test_every_level_keeps_its_promises(seed, size, sample, difficulty, joining):
    level = generate_level(seed, size, sample, difficulty=difficulty, joining=joining)
    assert level.walls.shape == size
    assert faults(level) == []


@pytest.mark.parametrize("name", AWKWARD)
def test_an_awkward_sample_still_gives_a_sound_level(name):
    assert faults(generate_level(3, sample=AWKWARD[name], difficulty=1)) == []


def test_the_check_notices_what_is_broken(level):
    def broken(**changes):
        return " ".join(faults(dataclasses.replace(level, **changes)))

    def moved(kind, **changes):
        return broken(assets=(*level.assets, dataclasses.replace(first(level, kind), **changes)))

    leaking, slit = level.walls.copy(), level.walls.copy()
    leaking[0, 40] = False
    top, left = np.subtract(
        level.start, 4
    )  # a box round the start, with doors that only a point gets through
    slit[top : top + 9, [left, left + 8]] = slit[[top, top + 8], left : left + 9] = True
    slit[level.start[0]] = level.walls[level.start[0]]
    assert "not enclosed" in broken(walls=leaking)
    assert "cannot reach the finish" in broken(walls=slit)
    vents = [asset for asset in level.assets if asset.kind == "gas_vent"]
    assert "gas is" in broken(assets=tuple(asset for asset in level.assets if asset not in vents[1:]))
    assert "inside rock" in moved("drip", position=(1, 1))
    assert "floats" in moved("crystal", position=level.start)
    assert "threatens" in moved("stalactite", anchor=(level.start[0] - 4.0, level.start[1] + 0.0), reach=1.0)


def test_a_level_has_every_kind_of_asset(level):
    assert {asset.kind for asset in level.assets} == set(Kind)


def test_the_same_seed_gives_the_same_level_on_any_thread(level):
    with ThreadPoolExecutor(2) as pool:
        again, other = pool.map(generate_level, (1, 5))
    assert again.to_dict() == level.to_dict()
    assert (other.walls != level.walls).mean() > 0.2


def test_difficulty_adds_hazards_and_takes_away_help():
    easy, hard = (
        Counter(
            asset.kind for seed in range(8) for asset in generate_level(seed, difficulty=difficulty).assets
        )
        for difficulty in (0, 1)
    )
    assert all(hard[kind] > 1.3 * easy[kind] for kind in HAZARDS)
    assert all(hard[kind] < easy[kind] for kind in ("checkpoint", "gas_vent"))


@pytest.mark.parametrize("seed", range(4))
def test_a_squeeze_is_a_short_cut_for_a_deflated_balloon(seed):
    level = generate_level(seed)
    finder = SiteFinder(level)
    mouth, far_mouth = first(level, "squeeze").path

    def flight(inflation):
        region = finder.room >= inflation * level.balloon_radius
        points = np.argwhere(region) / 2
        near_mouth = np.zeros_like(region)
        near_mouth[region] = np.linalg.norm(points - mouth, axis=1) < 1
        return flights(region, near_mouth)[region][np.linalg.norm(points - far_mouth, axis=1) < 1].min()

    assert flight(0.65) + 8 < flight(1.0) < np.inf


def test_checkpoints_come_in_the_order_of_the_route(level):
    stops = [
        level.start,
        *(asset.position for asset in level.assets if asset.kind == "checkpoint"),
        level.finish,
    ]
    left = [level.to_finish[stop] for stop in stops]
    assert left[-1] == 0
    assert (np.diff(left) < -20).all()


def test_a_dead_end_is_off_the_route_and_its_path_leads_back(level):
    finder = SiteFinder(level)
    reachable = finder.reachable(level.balloon_radius)
    on_route = np.zeros_like(reachable)
    on_route[tuple(np.rint(2 * level.route).astype(int).T)] = True
    to_route = flights(reachable, on_route)
    for asset in (asset for asset in level.assets if asset.kind == "dead_end"):
        assert asset.path[0] == asset.position
        assert to_route[fine(asset.position)] > 10
        assert to_route[fine(asset.path[-1])] < 1
        assert all(reachable[fine(point)] for point in asset.path)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"seed": 1.5}, "seed must be a whole number"),
        ({"size": (31, 96)}, "from 32 to 512, not 31"),
        ({"size": (96, 10**6)}, "from 32 to 512"),
        ({"difficulty": float("nan")}, "difficulty must be a number from 0 to 1"),
        ({"joining": "prim"}, "kruskal or salesman"),
        ({"sample": np.full((5, 5), 7)}, "0 .empty., 1 .wall. and 2"),
    ],
)
def test_bad_arguments_are_named(arguments, message):
    with pytest.raises(ValueError, match=message):
        generate_level(**{"seed": 0} | arguments)


def test_the_docstring_example_runs():
    assert doctest.testmod(generate) == (0, 2)
