"""What the solver's contacts mean in play: taps, squeaks, sparks, and spikes that pop a neighbour."""

import numpy as np

from balloon_app.base.tick import TICK
from balloon_app.base.vectors import norm, unit
from balloon_app.physics.contact import Contact
from balloon_app.physics.obstacle import Sphere
from balloon_app.scene.events import EventKind
from balloon_app.toy.rules.room import Room
from balloon_app.toy.rules.toy_balloon import ToyBalloon

QUIETEST_TAP = 0.12  # m/s of closing speed
LOUDEST_TAP = 0.07  # N·s of momentum brought to a stop
QUIETEST_RUB = 0.25  # m/s of slip
PIERCING_SPEED = 1.0  # m/s, along the spike
PIERCING_HEIGHT = 0.5  # of a full spike
PIERCING_REACH = 0.25  # of the neighbour's radius, from the tip to its skin


class Impacts:
    def __init__(self) -> None:
        self._touching: set[tuple[object, object]] = set()

    def react(self, room: Room) -> list[tuple[ToyBalloon, int]]:
        """Returns what was pierced, and where. The balloons must still hold their state from before."""
        balloons: dict[object, ToyBalloon] = {balloon.body: balloon for balloon in room.balloons}
        before, self._touching = (
            self._touching,
            {(contact.balloon, contact.other) for contact in room.contacts},
        )
        pierced = []
        for contact in room.contacts:
            if isinstance(contact.other, Sphere):  # The fingertip makes its own sounds.
                continue
            balloon, other = balloons[contact.balloon], balloons.get(contact.other)
            if (contact.balloon, contact.other) not in before:
                _tap(room, contact, balloon, other)
            elif other and contact.slip > QUIETEST_RUB:
                room.events.append(balloon.event(EventKind.RUB, 0.3 * contact.slip, contact.position))
            if other:
                pierced += _pierce(balloon, other) + _pierce(other, balloon)
        return pierced


def _tap(room: Room, contact: Contact, balloon: ToyBalloon, other: ToyBalloon | None) -> None:
    closing = float(((other.velocity if other else 0) - balloon.velocity) @ unit(contact.impulse))
    if closing < QUIETEST_TAP:
        return
    inertia = 1 / (1 / balloon.body.inertia + (1 / other.body.inertia if other else 0))
    strength = min(inertia * closing / LOUDEST_TAP, 1.0)
    room.events.append(balloon.event(EventKind.TAP, strength, contact.position))
    for struck in filter(None, (balloon, other)):
        struck.touch(contact.position, strength)
        if struck.look.glows:
            room.debris.spark(contact.position, strength, struck.colour)


def _pierce(balloon: ToyBalloon, victim: ToyBalloon) -> list[tuple[ToyBalloon, int]]:
    closing = balloon.velocity - victim.velocity
    if norm(closing) < PIERCING_SPEED:
        return []
    spikes = np.array(balloon.body.regions)[:, 1] >= PIERCING_HEIGHT
    for tip in balloon.positions[balloon.body.skin.region_centers[spikes]]:
        vertex = victim.vertex_near(tip)
        near = norm(victim.positions[vertex] - tip) < PIERCING_REACH * victim.radius + norm(closing) * TICK
        if near and closing @ unit(tip - balloon.center) > PIERCING_SPEED:
            return [(victim, vertex)]
    return []
