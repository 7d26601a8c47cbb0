"""Thirty balloons: on the ceiling, in two bunches, and drifting down."""

import math

from balloon_app.base.vectors import Vector
from balloon_app.scene.colours import COLOURS
from balloon_app.scene.definition import BalloonDef, TieDef
from balloon_app.scene.looks import LOOKS
from balloon_app.toy.rules import room_plan
from balloon_app.toy.rules.scene import ToyScene


def _party() -> tuple[BalloonDef, ...]:
    spots: list[tuple[Vector, bool, Vector | None]] = []
    for index in range(11):  # under the ceiling
        spots.append(
            (
                (
                    -1.3 + 0.26 * index,
                    room_plan.HEIGHT - 0.22 - 0.1 * (index % 3),
                    -0.75 + 0.42 * (index * 2 % 3),
                ),
                True,
                None,
            )
        )
    for side in (-1, 1):  # two bunches, tied to the floor
        for index in range(5):
            turn = index * 2.4
            position = (0.92 * side + 0.2 * math.cos(turn), 0.8 + 0.125 * index, -0.35 + 0.2 * math.sin(turn))
            spots.append((position, True, (0.92 * side, 0.0, -0.35)))
    for index in (0, 1, 2, 4, 5, 6, 7, 8, 3):  # drifting down; the last, which may be a model, in plain view
        spots.append(
            ((-1.2 + 0.3 * index, 0.3 + 0.17 * (index * 4 % 5), 0.1 + 0.25 * (index * 2 % 3)), False, None)
        )
    colours = list(COLOURS.values())
    return tuple(
        BalloonDef(
            colour=colours[index * 3 % len(colours)],
            helium=helium,
            inflation=0.85 + 0.05 * (index * 2 % 5),
            ties=(TieDef(anchor, length=None),) if anchor else (),
            look=LOOKS["foil" if index in (13, 20) else "latex"],
        ).at(position)
        for index, (position, helium, anchor) in enumerate(spots)
    )


SCENE = ToyScene(
    "party",
    "Party",
    order=30,
    blurb="A room full of them",
    balloons=_party(),
    view=room_plan.WHOLE,
    landmarks=room_plan.corners(front=0.9),
    topics=("fan", "sweep", "string", "length", "pinch", "material"),
    hint="Try the pin or the fan below",
    hint_until=("pin", "fan"),
)
