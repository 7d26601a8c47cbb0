"""A bear in a basket: a body in the solver, which balloons are tied to."""

import numpy as np

from balloon_app.mesh.geometry import Floats
from balloon_app.physics.balloon import Balloon
from balloon_app.physics.obstacle import Box
from balloon_app.physics.ties import String
from balloon_app.scene.frame import StringArrays
from balloon_app.toy.rules import prop_sizes
from balloon_app.toy.rules.room import Room
from balloon_app.toy.rules.scenery import PropView

STRING_LENGTHS = (0.42, 0.3, 0.54)  # m, by turns, so that a bunch has room
SWAY_KEPT = 0.97  # of its spin each tick: a body feels no air


class Basket:
    def __init__(self, room: Room, mass: float) -> None:
        self._room = room
        self.body = room.world.add_body(Box((0, prop_sizes.BASKET[1] / 2, 0), prop_sizes.BASKET), mass)
        self.tied: list[int] = []  # the balloons' identities
        self._strings: dict[Balloon, String] = {}
        self._before = np.array(self.body.position)

    def put(self, position: Floats) -> None:
        body = self.body
        body.position, body.rotation, self._before = position, np.eye(3), position
        body.velocity = body.angular_velocity = (0, 0, 0)

    @property
    def aloft(self) -> bool:
        return bool(self.body.position[1] > 0.25)

    @property
    def tension(self) -> float:
        """Of all its strings, in N."""
        return sum(string.tension for string in self._strings.values())

    def string_of(self, body: Balloon) -> String | None:
        return self._strings.get(body)

    def tick(self) -> None:
        """Make the strings match `tied`, since an undo or a new material makes a balloon anew."""
        balloons = [one for one in map(self._room.find, self.tied) if one and one.jet is None]
        self.tied = [balloon.identity for balloon in balloons]
        for body in self._strings.keys() - {balloon.body for balloon in balloons}:
            self._strings.pop(body).release()
        for index, balloon in enumerate(balloons):
            balloon.drop_string()
            if balloon.body not in self._strings:
                length = STRING_LENGTHS[index % len(STRING_LENGTHS)]
                self._strings[balloon.body] = balloon.body.tie(
                    balloon.neck, (self.body, prop_sizes.BASKET_HOOK), length
                )
        self._before = np.array(self.body.position)
        if self.aloft:
            self.body.angular_velocity = self.body.angular_velocity * SWAY_KEPT

    def view(self, blend: float) -> PropView:
        position = self._before + (self.body.position - self._before) * blend
        return PropView("basket", position, np.array(self.body.rotation))

    def string_views(self) -> StringArrays:
        return StringArrays.of([string.points for string in self._strings.values()], tied=True)
