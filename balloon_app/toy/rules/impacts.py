"""What the solver's contacts mean in play: taps, squeaks, sparks, and spikes that pop a neighbour."""

import numpy as np

from balloon_app.balloon.arithmetic import norm, unit
from balloon_app.balloon.events import EventKind
from balloon_app.base.tick import TICK
from balloon_app.physics.contact import Contact
from balloon_app.physics.obstacle import Sphere
from balloon_app.toy.rules.balloons.toy_balloon import Piece
from balloon_app.toy.rules.playroom import Stage

QUIETEST_TAP = 0.12  # m/s of closing speed
LOUDEST_TAP = 0.07  # N·s of momentum brought to a stop
QUIETEST_RUB = 0.25  # m/s of slip
PIERCING_SPEED = 1.0  # m/s, along the spike
PIERCING_HEIGHT = 0.5  # of a full spike
PIERCING_REACH = 0.25  # of the neighbour's radius, from the tip to its skin


class Impacts:
    def __init__(self) -> None:
        self._touching: set[tuple[object, object]] = set()

    def react(self, stage: Stage) -> list[tuple[Piece, int]]:
        """Returns what was pierced, and where. The pieces must still hold their state from before."""
        pieces: dict[object, Piece] = {piece.body: piece for piece in stage.pieces}
        before, self._touching = (
            self._touching,
            {(contact.balloon, contact.other) for contact in stage.contacts},
        )
        pierced = []
        for contact in stage.contacts:
            if isinstance(contact.other, Sphere):  # The fingertip makes its own sounds.
                continue
            piece, other = pieces[contact.balloon], pieces.get(contact.other)
            if (contact.balloon, contact.other) not in before:
                _tap(stage, contact, piece, other)
            elif other and contact.slip > QUIETEST_RUB:
                stage.events.append(piece.event(EventKind.RUB, 0.3 * contact.slip, contact.position))
            if other:
                pierced += _pierce(piece, other) + _pierce(other, piece)
        return pierced


def _tap(stage: Stage, contact: Contact, piece: Piece, other: Piece | None) -> None:
    closing = float(((other.velocity if other else 0) - piece.velocity) @ unit(contact.impulse))
    if closing < QUIETEST_TAP:
        return
    inertia = 1 / (1 / piece.body.inertia + (1 / other.body.inertia if other else 0))
    strength = min(inertia * closing / LOUDEST_TAP, 1.0)
    stage.events.append(piece.event(EventKind.TAP, strength, contact.position))
    for struck in filter(None, (piece, other)):
        struck.touch(contact.position, strength)
        if struck.look.glows:
            stage.debris.spark(contact.position, strength, struck.colour)


def _pierce(piece: Piece, victim: Piece) -> list[tuple[Piece, int]]:
    closing = piece.velocity - victim.velocity
    if norm(closing) < PIERCING_SPEED:
        return []
    spikes = np.array(piece.body.regions)[:, 1] >= PIERCING_HEIGHT
    for tip in piece.positions[piece.body.skin.region_centers[spikes]]:
        vertex = victim.vertex_near(tip)
        near = norm(victim.positions[vertex] - tip) < PIERCING_REACH * victim.radius + norm(closing) * TICK
        if near and closing @ unit(tip - piece.center) > PIERCING_SPEED:
            return [(victim, vertex)]
    return []
