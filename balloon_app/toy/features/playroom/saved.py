"""Where the playroom's things stand."""

from dataclasses import dataclass, field
from typing import Annotated

from balloon_app.base.codec import Count, between
from balloon_app.toy.rules import room_plan
from balloon_app.toy.rules.scene import Part

PLACES = {  # All but the stool stand in the lane that a carried balloon keeps to.
    "table": (-0.62, 0, 0.0),
    "stool": (0.12, 0, -0.62),
    "cactus": (1.39, 0, 0.05),
    "fan": (-1.24, 0, 0.0),
    "hoop": (0.94, 0, -0.2),
}

Metres = Annotated[float, between(-room_plan.HEIGHT, room_plan.HEIGHT, "m")]


@dataclass(frozen=True)
class Furnishing(Part):
    name = "furniture"

    places: dict[str, tuple[Metres, Metres]]  # x and z, by the piece's name
    fan_on: bool
    basket_moves: Count  # It drifts by itself, so only being carried counts as a change.
    basket: tuple[Metres, Metres, Metres] = field(compare=False)
    charges: list[tuple[Count, Annotated[float, between(0, 1)]]] = field(compare=False)  # by identity

    @property
    def is_work(self) -> bool:
        return self.places != {name: place[::2] for name, place in PLACES.items()}


PART = Furnishing
