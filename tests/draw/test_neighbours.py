"""Which balloons shade which, and how that looks."""

from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support.posed import RADIUS, Shot, balloon, frame, on_skin

from balloon_app.draw.neighbours import TURNS, Neighbours
from balloon_app.draw.records import NEIGHBOUR_REACH, NEIGHBOURS, TABLE
from balloon_app.mesh.skin import Skin
from balloon_app.scene.looks import LOOKS
from balloon_app.toy.rules.frame import HallView, Scenery

WHITE = (1.0, 1.0, 1.0)


def scattered(count, spread, seed=0):
    """A table of balloons from 5 to 24 inches wide."""
    random, table = np.random.default_rng(seed), np.zeros(count, TABLE)
    table["presence"] = random.uniform(0.2, 1, (count, 2, 4))
    table["presence"][:, 0, :3] = random.uniform(-1, 1, (count, 3)) * spread
    table["presence"][:, 0, 3] = random.choice([0.064, 0.14, 0.3], count, p=[0.4, 0.55, 0.05])
    return table


def listed(table, row):
    return table["neighbours"][row].ravel()[: int(table["crowding"][row, 1, 3])].astype(int).tolist()


def sought_afresh(table):
    table = table.copy()
    Neighbours(len(table)).update(table, live=False)
    return table


@settings(max_examples=12, deadline=None, derandomize=True)
@given(count=st.integers(2, 200), length=st.floats(0.3, 60), seed=st.integers(0, 99))
def test_the_nearest_are_listed_and_the_rest_summed_as_if_all_pairs_were_tried(count, length, seed):
    table = sought_afresh(scattered(count, (length, 0.5, 0.5), seed))
    balls, paints = table["presence"].astype(float).transpose(1, 0, 2)
    for row, ball in enumerate(balls):
        ways, radii = balls[:, :3] - ball[:3], balls[:, 3]
        ranges, reaches = np.linalg.norm(ways, axis=1), NEIGHBOUR_REACH * (ball[3] + radii)
        near = np.flatnonzero((ranges > 0) & (ranges < reaches))
        near = near[np.argsort((ranges[near] - ball[3]) / radii[near])]
        assert listed(table, row) == near[:NEIGHBOURS].tolist()
        rest = near[NEIGHBOURS:]
        weights = np.minimum(radii[rest] / ranges[rest], 1) ** 2 * (1 - (ranges / reaches)[rest] ** 2)
        weights *= paints[rest, 3]
        lobe = (*(weights / ranges[rest]) @ ways[rest], weights.sum())
        assert table["crowding"][row, 0] == pytest.approx(lobe, abs=1e-4)
        assert table["crowding"][row, 1, :3] * weights.sum() == pytest.approx(
            weights @ paints[rest, :3], abs=1e-4
        )


def test_only_those_near_a_balloon_that_moves_are_sought_again_and_they_catch_up():
    table, neighbours = scattered(1000, (15, 0.3, 0.3)), Neighbours(1000)

    def sought_in_a_round():
        return sum(neighbours.update(table, live=True) or neighbours.sought for _ in range(2 * TURNS))

    assert sought_in_a_round() == 1000 and sought_in_a_round() == 0
    table["presence"][7, 0, 0] *= -1  # It jumps to the other half of the garland.
    assert 1 < sought_in_a_round() < 150 and sought_in_a_round() == 0
    exact = sought_afresh(table)
    assert listed(table, 7) == listed(exact, 7)
    assert all(listed(table, row) == listed(exact, row) for row in range(1000) if 7 in listed(exact, row))


@pytest.mark.parametrize("crowd", [0, 80], ids=["alone", "in a crowd"])
def test_a_crease_is_darker_than_the_open_skin_and_takes_the_neighbours_hue(renderer, crowd):
    skin, center = Skin.icosphere(2), np.array([0, 1.0, 0])
    white = balloon(LOOKS["matt"], WHITE, center, skin=skin)
    beside = replace(white, center=(2 * RADIUS, 1, 0), positions=white.positions + (2 * RADIUS, 0, 0))
    unseen = [balloon(LOOKS["matt"], skin=skin, center=(0, 1, 5))] * crowd
    view = {"focus": center, "scenery": Scenery(hall=HallView())}
    alone, red, blue = (
        Shot(renderer, frame(white, *others, *unseen, **view))
        for others in ((), [replace(beside, colour=(1, 0.1, 0.1))], [replace(beside, colour=(0.1, 0.1, 1))])
    )
    crease, far_side = on_skin((0.85, 0, 0.5), center), on_skin((-0.8, 0, 0.6), center)
    assert red.at(crease).sum() < 0.94 * alone.at(crease).sum() < red.at(far_side).sum()
    assert (red.at(crease) - blue.at(crease))[0] > 8 and (blue.at(crease) - red.at(crease))[2] > 8
    assert red.at(far_side) == pytest.approx(alone.at(far_side), abs=1)
