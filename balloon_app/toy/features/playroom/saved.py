"""Where the playroom's things stand."""

from dataclasses import dataclass, field
from typing import Annotated

from balloon_app.base.codec import Count, between
from balloon_app.toy.rules import room_plan
from balloon_app.toy.rules.scene import Part

Metres = Annotated[float, between(-room_plan.HEIGHT, room_plan.HEIGHT, "m")]


@dataclass(frozen=True)
class Furnishing(Part):
    name = "furniture"

    places: dict[str, tuple[Metres, Metres]]  # x and z, by the piece's name
    fan_on: bool
    basket_moves: Count  # It drifts by itself, so only being carried counts as a change.
    basket: tuple[Metres, Metres, Metres] = field(compare=False)
    charges: list[tuple[Count, Annotated[float, between(0, 1)]]] = field(compare=False)  # by identity


PART = Furnishing
