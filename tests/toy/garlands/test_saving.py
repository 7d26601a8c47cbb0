"""Pieces in a saved scene."""

import json
from pathlib import Path

import numpy as np
import pytest
from support.decor import deepest_crossing, piece
from support.decor_play import CROSSING
from support.toy_play import run

from balloon_app.base.errors import UserError
from balloon_app.toy.features.garlands.composing import settle
from balloon_app.toy.features.garlands.rules import plans
from balloon_app.toy.features.garlands.rules.builder import Builder
from balloon_app.toy.features.garlands.rules.plans import plan_of
from balloon_app.toy.files import open_scene
from balloon_app.toy.rules.toy import Toy
from balloon_app.toy.scene_file import from_data, to_data

FIXTURE = Path(__file__).parents[2] / "fixtures" / "scene-decor-v3.json"


def test_a_scene_that_is_saved_half_blown_up_is_finished_when_it_is_opened():
    toy = Toy(subdivisions=3)
    Builder.of(toy.room).put(column := piece("column", height=0.8))
    run(toy, 10)
    opened = from_data(json.loads(json.dumps(to_data(toy))))
    assert 0 < len(opened.room.balloons) < len(plan_of(column).members)
    settle(opened)
    assert len(opened.room.balloons) == len(plan_of(column).members) and deepest_crossing(opened) < CROSSING


def test_a_saved_design_opens_whole():
    toy = open_scene(FIXTURE)
    design, balloons = Builder.of(toy.room).design, toy.room.balloons
    assert [(one.kind, len(one.members)) for one in design.pieces] == [("column", 8), ("bouquet", 3)]
    assert (design.hours, design.metric, design.wall.width, design.wall.floor) == (6.0, True, 12.0, 0.2)
    assert (
        balloons[3].center[0] > 4 and balloons[4].look.name == "clear" and balloons[0].definition.hours == 6
    )
    saved = balloons.state.centers
    run(toy, 30)
    assert len(balloons) == 11 and np.abs(balloons.state.centers - saved).max() < 0.1


@pytest.mark.parametrize(
    ("change", "said"),
    [
        ({"sizes": [400]}, "from 5 to 36"),
        ({"handles": [[0, 0]] * 3}, "handles must be 2"),
        ({"handles": [[0, 0], [0, 0]]}, "needs a height"),
        ({"kind": "tower"}, "kind must be one of"),
        ({"kind": "garland", "handles": [[0, 0], [0, 0.15], [0, 0]]}, "needs a line"),
        ({"members": []}, "must have balloons"),
        ({"members": [[0, 2]]}, "two places"),
    ],
)
def test_a_damaged_design_is_named(change, said):
    data = json.loads(FIXTURE.read_text("utf-8"))
    data["parts"]["decor"]["design"]["pieces"][0] |= change
    with pytest.raises(UserError, match=said):
        from_data(data)


def test_a_saved_design_that_is_far_too_large_is_refused_before_it_is_all_laid_out(monkeypatch):
    data = json.loads(FIXTURE.read_text("utf-8"))
    design, laid = data["parts"]["decor"]["design"], set()
    long = design["pieces"][0] | {"kind": "garland", "members": [], "due": [0]}
    design["pieces"] = [long | {"number": n, "handles": [[0, 1], [2 + n / 99, 1]]} for n in range(100)]
    monkeypatch.setattr(plans, "MOST_PLANNED", 100)
    monkeypatch.setattr(plans, "plan_of", lambda one: laid.add(one.number) or plan_of(one))
    with pytest.raises(UserError, match="the most that a scene holds"):
        from_data(data)
    assert len(laid) < 6
