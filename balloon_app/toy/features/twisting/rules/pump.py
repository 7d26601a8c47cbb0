"""Fills a long balloon that has no twist in it yet."""

import numpy as np

from balloon_app.base.tick import TICK
from balloon_app.base.vectors import at_most, unit
from balloon_app.mesh.geometry import Floats
from balloon_app.physics.ties import Grab
from balloon_app.scene.balloon import LiveBalloon
from balloon_app.scene.events import EventKind
from balloon_app.scene.tube import RADIUS
from balloon_app.toy.features.twisting.rules.ties import tube_in
from balloon_app.toy.rules.room import Room
from balloon_app.toy.rules.room_plan import inside_room

USUAL_TAIL = 0.13  # m
RATE = 0.26  # of what fills it, each second
FURTHER = 0.08  # of what fills it: one more stroke
FLOWING = 0.4  # s that gas takes to arrive
HARD_PUMPING = 0.12  # of any gas goes in, once there is no tail
SHORTEST_TAIL = 0.025  # m that fingers can hold
SHOULDER_RINGS = 9
TAIL_STRETCH = 1.03
TAIL_LEASH = 0.015  # m: a harder pull would drag it through whatever is in its way


class HandPump:
    def __init__(self, room: Room) -> None:
        self._room = room
        self.balloon: LiveBalloon | None = None
        self.tail = USUAL_TAIL  # that it leaves
        self._goal = 0.0  # gas that is still to go in, or out
        self._flowing = 0.0  # s

    @property
    def working(self) -> bool:
        """Or its gas is still flowing in."""
        return self._goal != 0 or self._flowing > 0

    def attach(self, balloon: LiveBalloon | None) -> None:
        if balloon is not self.balloon:
            self.balloon, self._goal, self._flowing = balloon, 0.0, 0.0

    def start(self) -> None:
        """Go on until only the tail is left thin, or one stroke further if it is past that."""
        if balloon := self.balloon:
            missing = tube_in(balloon).inflation_leaving(self.tail) - balloon.inflation
            self._goal = missing if missing > FURTHER / 5 else FURTHER

    def open_neck(self) -> None:
        if balloon := self.balloon:
            self._goal = min(tube_in(balloon).empty - balloon.inflation, 0.0)

    def blow(self, share: float) -> None:
        """Add this share of a full balloon's gas, or let it out. It pauses as the last of the tail goes."""
        if not (balloon := self.balloon):
            return
        now = balloon.inflation
        wanted = now + share * HARD_PUMPING if share > 0 and now >= 1 else min(now + share, max(now, 1))
        balloon.inflation = max(wanted, tube_in(balloon).empty)
        if now < 1 <= wanted:
            self._goal = 0.0
        if balloon.inflation != now:
            self._flowing = FLOWING
            self._room.events.append(balloon.event(EventKind.INFLATE if share > 0 else EventKind.DEFLATE))

    def tick(self) -> None:
        self._flowing = max(self._flowing - TICK, 0.0)
        if share := min(max(self._goal, -2 * RATE * TICK), RATE * TICK):
            self._goal -= share
            self.blow(share)


class TailHolder:
    """Fingers keep a thin tail out straight. It would buckle as the bulge drives it along."""

    def __init__(self) -> None:
        self._held: tuple[LiveBalloon, Grab] | None = None

    def hold(self, balloon: LiveBalloon | None) -> None:
        target = _place_for_tail(balloon) if balloon else None
        if self._held and (target is None or self._held[0] is not balloon):
            self._held[1].release()
            self._held = None
        if balloon and target is not None:
            self._held = self._held or (balloon, balloon.physics.grab(len(balloon.positions) - 1))
            self._held[1].target = target


def _place_for_tail(balloon: LiveBalloon) -> Floats | None:
    tube, tip = tube_in(balloon), balloon.positions[-1]
    spine = tube.spine(balloon.positions)
    swollen = np.linalg.norm(balloon.positions - spine[tube.ring_of], axis=1) > 2 * RADIUS
    root = int(tube.ring_of[swollen].max(initial=0))
    length = tube.length - tube.stations[root]
    if length < SHORTEST_TAIL or root < SHOULDER_RINGS:
        return None
    way = unit(spine[root - SHOULDER_RINGS // 3] - spine[root - SHOULDER_RINGS])
    lead = balloon.physics.velocities[tube.ring_of == root + 2].mean(axis=0) * (
        1 / Grab.CLOSING_RATE + TICK / 2
    )
    return inside_room(
        tip + at_most(spine[root] + way * length * TAIL_STRETCH - tip, TAIL_LEASH) + lead, 0.01
    )
