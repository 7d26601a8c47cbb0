"""A bear in a basket: a body in the solver, which balloons are tied to."""

import numpy as np

from balloon_app.mesh.geometry import Floats
from balloon_app.physics.obstacle import Box
from balloon_app.physics.ties import String
from balloon_app.scene.balloon import LiveBalloon
from balloon_app.scene.definition import TieDef
from balloon_app.toy.rules import prop_sizes
from balloon_app.toy.rules.frame import PropView
from balloon_app.toy.rules.room import Room

NAME = "basket"  # in a tie
STRING_LENGTHS = (0.42, 0.3, 0.54)  # m, by turns, so that a bunch has room


class Basket:
    def __init__(self, room: Room, mass: float) -> None:
        self._balloons = room.balloons
        self.body = room.world.add_body(Box((0, prop_sizes.BASKET[1] / 2, 0), prop_sizes.BASKET), mass)
        room.balloons.ties.props[NAME] = self.body, prop_sizes.BASKET_HOOK
        self._before = np.array(self.body.position)

    def put(self, position: Floats) -> None:
        body = self.body
        body.position, body.rotation, self._before = position, np.eye(3), position
        body.velocity = body.angular_velocity = (0, 0, 0)

    @property
    def aloft(self) -> bool:
        return bool(self.body.position[1] > 0.25)

    @property
    def strings(self) -> list[String]:
        return [
            string
            for owned in self._balloons.ties.strings.values()
            for tie, string in owned
            if tie.far == NAME
        ]

    @property
    def tension(self) -> float:
        """Of all its strings, in N."""
        return sum(string.tension for string in self.strings)

    def holds(self, balloon: LiveBalloon) -> bool:
        return any(tie.far == NAME for tie in balloon.ties)

    @property
    def next_length(self) -> float:
        return STRING_LENGTHS[len(self.strings) % len(STRING_LENGTHS)]

    def tie(self, balloon: LiveBalloon) -> None:
        balloon.set_string(TieDef(NAME, self.next_length))

    def tick(self) -> None:
        self._before = np.array(self.body.position)

    def view(self, blend: float) -> PropView:
        position = self._before + (self.body.position - self._before) * blend
        return PropView("basket", position, np.array(self.body.rotation))
