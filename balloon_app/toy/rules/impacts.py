"""What a step of the solver means in play: taps, squeaks, spikes that pierce, and skins that give way."""

import numpy as np

from balloon_app.base.tick import TICK
from balloon_app.base.vectors import norm, unit
from balloon_app.mesh.geometry import Floats, Indices
from balloon_app.physics.obstacle import Sphere
from balloon_app.scene.balloon import LiveBalloon
from balloon_app.scene.events import EventKind
from balloon_app.scene.kinds.kind import WORRYING
from balloon_app.toy.rules.room import GRACE, Room

QUIETEST_TAP = 0.12  # m/s of closing speed
LOUDEST_TAP = 0.07  # N·s of momentum brought to a stop, at the usual size
QUIETEST_RUB = 0.25  # m/s of slip
MOST_HEARD = 2  # of the taps in one tick, and of the rubs: the loudest would mask the rest
PIERCING_SPEED = 1.0  # m/s, along the spike
PIERCING_HEIGHT = 0.5  # of a full spike
PIERCING_REACH = 0.25  # of the neighbour's radius, from the tip to its skin
RELIEF = 0.02  # of its inflation, each tick
CREAKING = 1e-4  # of the limit: a rise in one tick that is heard


class Impacts:
    def __init__(self) -> None:
        self._touching = np.zeros(1, np.int64)  # a number for each pair that touched in the last tick, rising

    def react(self, room: Room) -> None:
        """Straight after a step."""
        state = room.balloons.state
        if state.asleep.all():
            return
        contacts, before = state.contacts, self._touching
        if not len(contacts.rows):
            self._touching = np.zeros(1, np.int64)
            return
        self._touching = state.ids[contacts.rows] << 32 | contacts.other_ids
        lasting = before.take(before.searchsorted(self._touching), mode="clip") == self._touching
        if not lasting.all():
            _tap(room, (~lasting).nonzero()[0])
        slips = contacts.slips * (lasting & (contacts.other_rows >= 0))
        for index in _loudest(slips, QUIETEST_RUB):
            balloon = room.balloons[contacts.rows[index]]
            room.events.append(balloon.event(EventKind.RUB, 0.3 * slips[index], contacts.positions[index]))
        if room.balloons.column("spiked").any():
            _pierce(room)


def _loudest(levels: Floats, least: float) -> list[int]:
    heard = (levels > least).nonzero()[0]
    return heard[levels[heard].argsort()[-MOST_HEARD:]].tolist()


def _tap(room: Room, begun: Indices) -> None:
    balloons, before = room.balloons, room.balloons.before
    contacts = balloons.state.contacts
    rows, others, impulses = contacts.rows[begun], contacts.other_rows[begun], contacts.impulses[begun]
    paired = others >= 0
    approaches = before.velocities[others] * paired[:, None] - before.velocities[rows]
    closing = np.einsum("ij,ij->i", approaches, impulses) / (np.linalg.norm(impulses, axis=1) + 1e-30)
    momenta = (
        closing / (1 / before.inertias[rows] + paired / before.inertias[others]) * (closing >= QUIETEST_TAP)
    )
    for index in _loudest(momenta, 0.0):
        contact = begun[index]
        if not paired[index] and contacts.other_ids[contact] in _balls(room):
            continue
        struck = [balloons[row] for row in (rows[index], others[index]) if row >= 0]
        strength = min(momenta[index] / (LOUDEST_TAP * min(struck[0].form.scale, 1) ** 3), 1.0)
        room.events.append(struck[0].event(EventKind.TAP, strength, contacts.positions[contact]))
        for balloon in struck:
            balloon.touch(contacts.positions[contact], strength)
            if balloon.look.glows:
                room.debris.spark(contacts.positions[contact], strength, balloon.colour)


def _balls(room: Room) -> list[int]:
    """Such as the fingertip, which makes its own sounds."""
    return [one.id for one in room.world.obstacles if isinstance(one, Sphere)]


def _pierce(room: Room) -> None:
    balloons, velocities = room.balloons, room.balloons.before.velocities
    contacts = balloons.state.contacts
    pairs = np.column_stack([contacts.rows, contacts.other_rows])[contacts.other_rows >= 0]
    spiky, victims = np.vstack([pairs, pairs[:, ::-1]]).T
    closing = velocities[spiky] - velocities[victims]
    likely = balloons.column("spiked")[spiky] & (np.linalg.norm(closing, axis=1) >= PIERCING_SPEED)
    pierced = {
        balloons[victim]: vertex
        for row, victim, way in zip(spiky[likely], victims[likely], closing[likely], strict=True)
        if (vertex := _pierced_at(balloons[row], balloons[victim], way)) is not None
    }
    for balloon, vertex in pierced.items():
        room.prick(balloon, vertex)


def _pierced_at(balloon: LiveBalloon, victim: LiveBalloon, closing: Floats) -> int | None:
    spikes = np.array(balloon.regions)[:, 1] >= PIERCING_HEIGHT
    for tip in balloon.positions[balloon.physics.skin.region_centers[spikes]]:
        vertex = victim.vertex_near(tip)
        near = norm(victim.positions[vertex] - tip) < PIERCING_REACH * victim.radius + norm(closing) * TICK
        if near and closing @ unit(tip - balloon.center) > PIERCING_SPEED:
            return vertex
    return None


def burst_the_overstretched(room: Room) -> bool:
    """A skin gives way where it is stretched past its limit, whatever has stretched it.

    One that an undo has brought back lets some gas out instead. Returns whether any did.
    """
    relieved = False
    balloons, state, limits = room.balloons, room.balloons.state, room.balloons.column("limits")
    swollen = (balloons.sizes > limits["size"]) | (state.burst_risks > limits["risk"])
    crushed = state.overpressures > limits["overpressure"]
    for balloon in balloons.where(swollen | crushed | (balloons.column("warning") > 0)):
        before, strains = balloon.warning, balloon.kind.strains(balloon.positions, balloon.size)
        worst = 0.0 if strains is None else float(strains.max())
        balloon.warning = min(max((worst - WORRYING) / (1 - WORRYING), 0.0), 1.0)
        if strains is not None and balloon.warning == 1:
            if room.grace:
                balloon.inflate(-RELIEF)
                room.grace, relieved = GRACE, True
            else:
                room.tell(balloon.kind.cause_of_burst)
                room.pop(balloon, int(strains.argmax()))
        elif balloon.warning > before + CREAKING:
            room.events.append(balloon.event(EventKind.CREAK, balloon.warning))
            room.grace = room.grace and GRACE
    return relieved
