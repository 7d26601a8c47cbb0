"""Small settled pieces, and pointing at them."""

import json
from functools import cache

import numpy as np
from support.decor import built, piece
from support.toy_play import ray_to, run

from balloon_app.toy.features.garlands.lengths import INCH
from balloon_app.toy.rules.command import Command
from balloon_app.toy.scene_file import from_data, to_data

CROSSING = 0.002  # m: under a hundredth of a width, and a tenth of an edge
EYE = np.array([0.0, 1.4, 4.0])


@cache
def _saved(kind):
    small = {
        "garland": piece(width=1.3),
        "column": piece("column", height=1.0),
        "pearls": piece("pearls", 2.4, 1.6),
    }
    return json.dumps(to_data(built(small.get(kind) or piece("bouquet", fullness=0.3, topper="round"))))


def scene(kind="garland"):
    toy = from_data(json.loads(_saved(kind)))
    run(toy, 2)
    return toy


def drag(toy, *points, tool="garland", ticks=1):
    for point in points:
        run(toy, ticks, Command(ray_to(point, EYE), tool, in_hand=tool))
    run(toy, 1, Command(in_hand=tool))


def front_balloon(toy):
    """One of the usual size in the middle of the piece, which the eye can see."""
    middle = toy.room.balloons.state.centers.mean(axis=0)
    seen = [
        one for one in toy.room.balloons if toy.room.balloons.pick(ray_to(one.center, EYE)).balloon is one
    ]
    return min(
        (one for one in seen if round(one.form.width / INCH) == 11),
        key=lambda one: abs(one.center - middle)[:2].sum(),
    )
