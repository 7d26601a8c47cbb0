"""A balloon that is yet to be made."""

from dataclasses import dataclass

from balloon_app.base.vectors import Vector
from balloon_app.scene.colours import COLOURS, Colour
from balloon_app.scene.looks import Look
from balloon_app.toy.rules import room_plan


@dataclass(frozen=True)
class BalloonSpec:
    position: Vector = room_plan.HOME
    colour: Colour = COLOURS["red"]
    helium: bool = False
    inflation: float = 1.0
    anchor: Vector | None = None
    look: Look | None = None  # None: the scene's
    kind: str = "wobbly"  # see stuffs/; a sewn skin is always foil
