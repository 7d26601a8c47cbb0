"""A net on the ceiling lets 300 balloons go."""

import numpy as np

from balloon_app.base.vectors import rotations_by
from balloon_app.scene.colours import COLOURS
from balloon_app.scene.definition import BalloonDef, Posture
from balloon_app.scene.form import Form
from balloon_app.scene.frame import BALLOON_RADIUS
from balloon_app.scene.looks import LOOKS
from balloon_app.toy.rules import room_plan
from balloon_app.toy.rules.prop_sizes import NET_HEIGHT
from balloon_app.toy.rules.scene import ToyScene, rules_from

COUNT, RADIUS = 300, 0.092  # m
PALETTE = (*COLOURS.values(), (0.98, 0.96, 0.92))


def _packed() -> tuple[BalloonDef, ...]:
    """Two layers of hexagons, of the coarsest skin."""
    layer, row, column = np.indices((2, 10, 16)).reshape(3, -1)[:, :COUNT]
    x = (column - 7.75 + (row + layer) % 2 / 2) * 0.192
    y, z = NET_HEIGHT + RADIUS + 0.004 + 0.19 * layer, room_plan.STAGE_FRONT - 0.105 - 0.195 * row
    random, form = np.random.default_rng(1), Form(1, scale=RADIUS / BALLOON_RADIUS)
    dyes, turns = random.permutation(COUNT) % len(PALETTE), rotations_by(random.normal(0, 1.5, (COUNT, 3)))
    return tuple(
        BalloonDef(form=form, look=LOOKS["latex"], colour=PALETTE[dye], posture=Posture(center, turn))
        for dye, center, turn in zip(dyes, np.column_stack([x, y, z]), turns, strict=True)
    )


SCENE = ToyScene(
    "drop",
    "Balloon drop",
    order=32,
    blurb="300 at once",
    tips=(
        "Here they come! Drag through them",
        "Blow them about with the fan",
        "Sweep the pin through them. Start again to fill the net",
    ),
    balloons=_packed(),
    view=room_plan.STAGE,
    landmarks=room_plan.corners(front=room_plan.STAGE_FRONT),
    topics=("wade", "fan", "sweep"),
    misses_turn_view=False,
    has_regions=False,
    rules=rules_from("drop.rules", "Drop"),
    tool="poke",
    seconds=9.0,
)
