"""The weights of bouquets. They are bodies, so one that is too light lifts off."""

from collections.abc import Mapping

import numpy as np

from balloon_app.base.vectors import Vector, as_vector
from balloon_app.physics.body import Body
from balloon_app.physics.obstacle import Box
from balloon_app.toy.features.garlands.design import Design, Piece
from balloon_app.toy.features.garlands.rules.plans import WEIGHT_SIZE, line_of, plan_of, weight_name
from balloon_app.toy.rules.frame import PropView
from balloon_app.toy.rules.room import Room

HELIUM_LIFT = 1.03  # g for each litre, before the skin's own weight
SAFETY = 2.0  # times that, for a weight that no draught will shift
SOLD_IN = 10.0  # g
_TOP = (0.0, WEIGHT_SIZE[1] / 2, 0.0)


def helium_litres(piece: Piece) -> float:
    made = [member.definition for member in plan_of(piece).members.values()]
    return sum(4000 / 3 * np.pi * (one.form.radius * one.inflation) ** 3 for one in made if one.helium)


def grams_of(piece: Piece) -> float:
    """Of a bouquet's weight, or of each of the two that hold down pearls."""
    enough = SOLD_IN * np.ceil(SAFETY * HELIUM_LIFT * helium_litres(piece) / SOLD_IN)
    return float(piece.weight if piece.weight and piece.kind == "bouquet" else max(enough, SOLD_IN))


class Weights:
    def __init__(self, room: Room) -> None:
        self._room = room
        self._bodies: dict[str, Body] = {}

    @property
    def places(self) -> dict[str, Vector]:
        return {name: as_vector(body.position) for name, body in self._bodies.items()}

    def follow(self, design: Design, places: Mapping[str, Vector]) -> None:
        """Have one for each bouquet, and stand those that are named at these places."""
        room, props = self._room, self._room.balloons.ties.props
        wanted = {weight_name(piece): piece for piece in design.pieces if piece.kind == "bouquet"}
        for name in self._bodies.keys() - wanted.keys():
            for balloon in room.balloons.where(room.balloons.column("tied")):
                balloon.ties = tuple(tie for tie in balloon.ties if tie.far != name)
            room.world.remove(self._bodies.pop(name))
            del props[name]
        for name, piece in wanted.items():
            if name not in self._bodies:
                self._bodies[name] = room.world.add_body(Box(foot_of(piece), WEIGHT_SIZE, friction=0.9), 1.0)
                props[name] = self._bodies[name], _TOP
            body = self._bodies[name]
            if body.mass != (mass := grams_of(piece) / 1000):
                body.mass = mass
            if name in places:
                body.position = room.inside(places[name], WEIGHT_SIZE[1] / 2)
                body.rotation, body.velocity, body.angular_velocity = np.eye(3), np.zeros(3), np.zeros(3)

    def views(self) -> list[PropView]:
        return [
            PropView("weight", np.array(body.position - body.rotation @ _TOP), np.array(body.rotation))
            for body in self._bodies.values()
        ]


def foot_of(piece: Piece) -> Vector:
    return as_vector(line_of(piece).points[0] + _TOP)
