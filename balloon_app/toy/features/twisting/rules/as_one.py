"""What is done to one bubble by the toy's usual tools is done to the whole of its figure."""

from collections.abc import Collection

import numpy as np

from balloon_app.toy.rules.station import Station
from balloon_app.toy.rules.toy_balloon import ToyBalloon
from balloon_app.toy.tools.poke import Poke

BATTED = 0.6  # of the speed that a tap gives its bubble, which the rest gain too


class FigurePoke(Poke):
    """A bubble is a tenth of a dog, so a tap that moved it alone would hardly show."""

    def lift(self) -> None:
        if (bubble := self._balloon) not in self.room.balloons or bubble is None:
            return super().lift()
        before = bubble.body.velocity
        super().lift()
        kick = BATTED * (bubble.body.velocity - before)
        for other in bubble.company:
            if other is not bubble and other in self.room.balloons:
                other.body.apply_impulse(kick * other.body.inertia)
        return None


class Stations:
    """When one bubble is held in a new place, or let go, the others follow it."""

    def __init__(self) -> None:
        self._known: dict[ToyBalloon, Station | None] = {}

    def tick(self, bubbles: Collection[ToyBalloon]) -> None:
        changed = [one for one in bubbles if one.station != self._known.get(one, one.station)]
        if len(changed) == 1:
            self._follow(changed[0])
        self._known = {one: one.station for one in bubbles}

    def _follow(self, leader: ToyBalloon) -> None:
        old, new = self._known[leader] or _here(leader), leader.station
        for other in leader.company:
            if new is None:
                other.station = None
            elif other is not leader:
                turn, was = new.rotation @ old.rotation.T, other.station or _here(other)
                arm = turn @ np.subtract(was.position, old.position)
                other.station = Station.at(arm + new.position, turn @ was.rotation)


def _here(bubble: ToyBalloon) -> Station:
    return Station.at(bubble.center, bubble.rotation)
