"""The named scenes, as plain data."""

import math
from dataclasses import dataclass

from balloon_app.balloon.colours import COLOURS, Colour
from balloon_app.balloon.look import Look
from balloon_app.balloon.looks import DEFAULT_LOOK, LOOKS
from balloon_app.base.vectors import Vector
from balloon_app.toy.rules import room


@dataclass(frozen=True)
class Placement:
    position: Vector = room.HOME
    colour: Colour = COLOURS["red"]
    helium: bool = False
    inflation: float = 1.0
    anchor: Vector | None = None
    look: Look | None = None  # None: the scene's


@dataclass(frozen=True)
class Scene:
    title: str
    look: Look = DEFAULT_LOOK
    placements: tuple[Placement, ...] = (Placement(),)
    view: tuple[Vector, float] | None = (
        None  # A fixed focus and radius. Without one, a balloon hovers in view.
    )
    scripted: bool = False
    scored: bool = False


def _party() -> tuple[Placement, ...]:
    spots: list[tuple[Vector, bool, Vector | None]] = []
    for index in range(11):  # under the ceiling
        spots.append(
            (
                (-1.3 + 0.26 * index, room.HEIGHT - 0.22 - 0.1 * (index % 3), -0.75 + 0.42 * (index * 2 % 3)),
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
        Placement(
            position,
            colours[index * 3 % len(colours)],
            helium,
            0.85 + 0.05 * (index * 2 % 5),
            anchor,
            LOOKS["foil"] if index in (13, 20) else None,
        )
        for index, (position, helium, anchor) in enumerate(spots)
    )


SCENES = {
    "balloon": Scene("One balloon"),
    "demo": Scene("Demo", scripted=True),
    "party": Scene("Party", LOOKS["latex"], _party(), view=((0.0, 0.92, 0.0), 1.28)),
    "keepy-uppy": Scene(
        "Keepy-uppy",
        LOOKS["latex"],
        (Placement((0.0, 1.5, 0.0), COLOURS["yellow"]),),
        ((0.0, 0.85, 0.0), 1.2),
        scored=True,
    ),
    "lab": Scene("Lab", placements=(Placement(colour=COLOURS["teal"]),)),
}
