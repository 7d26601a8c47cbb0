"""Seeded random edits, drags, pops, undoing and saving."""

import json

import numpy as np
import pytest
from support.decor import deepest_crossing, piece, pieces_of, planned
from support.toy_play import do, names, ray_to, run

from balloon_app.toy.features.garlands import edits
from balloon_app.toy.features.garlands.composing import settle
from balloon_app.toy.features.garlands.palettes import PALETTES
from balloon_app.toy.features.garlands.rules.plans import line_of
from balloon_app.toy.features.garlands.shopping import shopping_list
from balloon_app.toy.rules.command import Command, SimpleAction
from balloon_app.toy.rules.history import take_snapshot
from balloon_app.toy.scene_file import from_data, to_data

EYE = np.array([0.0, 1.4, 4.0])
STEPS = 12
EDITS = (
    edits.ChangePiece({"seed": 7}),
    edits.ChangePiece({"sizes": (11, 16)}),
    edits.ChangePiece({"fullness": 0.2}),
    edits.ChangePiece({"palette": PALETTES["berry"]}, afresh=True),
    edits.ChangeDesign({"hours": 12.0}),
    edits.AddPiece("bouquet"),
)
BALLOON_EDITS = (
    edits.ChangeBalloon({"inches": 24}),
    edits.ChangeBalloon({"inches": 9}),
    edits.RemoveBalloon(),
)


def drag(toy, points):
    events = [event for point in points for event in run(toy, 3, Command(ray_to(point, EYE), "garland"))]
    return events + run(toy, 1)


@pytest.mark.parametrize(
    ("seed", "first"),
    [(0, piece(width=0.9)), (1, piece("column", height=0.7)), (2, piece("pearls", 1.8, 1.1))],
)
def test_nothing_bursts_or_crosses_and_the_list_is_the_room(seed, first):
    random, toy = np.random.default_rng(seed), planned(first)
    run(toy, 5)

    def any_of(things):
        return things[random.integers(len(things))]

    for _ in range(STEPS):
        balloon, last, events = any_of(list(toy.room.balloons)), pieces_of(toy)[-1], []
        match random.integers(6):
            case 0:
                events = do(toy, any_of(EDITS))
            case 1:
                events = drag(toy, [balloon.center]) + do(toy, any_of(BALLOON_EDITS))
            case 2:
                edits.choose(toy.room, key=None, number=last.number)
                handle = np.array([*any_of(last.handles), line_of(last).points[0, 2]])
                events = drag(toy, [handle, *(handle + random.normal(0, 0.3, (2, 3)) * (1, 1, 0))])
            case 3:
                toy.room.pop(balloon)
            case 4 if not any(one.due for one in pieces_of(toy)):
                before = take_snapshot(toy.rules)
                events = do(toy, edits.RemovePiece()) + do(toy, SimpleAction.UNDO)
                assert take_snapshot(toy.rules) == before
            case _:
                toy = from_data(json.loads(json.dumps(to_data(toy))))
        assert "pop" not in names(events + run(toy, any_of((2, 30))))
        listed = sum(line.count for line in shopping_list(toy.room) if line.inches)
        assert listed == len(toy.room.balloons) + sum(len(one.due) for one in pieces_of(toy))
    settle(toy)
    assert deepest_crossing(toy) < 0.002
