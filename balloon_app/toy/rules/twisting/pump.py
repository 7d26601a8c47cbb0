"""Fills a long balloon that has no twist in it yet."""

from balloon_app.balloon.events import EventKind
from balloon_app.base.tick import TICK
from balloon_app.toy.rules.balloons.toy_balloon import ToyBalloon
from balloon_app.toy.rules.playroom import Playroom
from balloon_app.toy.rules.twisting.ties import tube_in

USUAL_TAIL = 0.13  # m
RATE = 0.26  # of what fills it, each second
FURTHER = 0.08  # of what fills it: one more stroke
FLOWING = 0.4  # s that gas takes to arrive
HARD_PUMPING = 0.12  # of any gas goes in, once there is no tail


class HandPump:
    def __init__(self, playroom: Playroom) -> None:
        self._playroom = playroom
        self.balloon: ToyBalloon | None = None
        self.tail = USUAL_TAIL  # that it leaves
        self._goal = 0.0  # gas that is still to go in, or out
        self._flowing = 0.0  # s

    @property
    def working(self) -> bool:
        """Or its gas is still flowing in."""
        return self._goal != 0 or self._flowing > 0

    def attach(self, balloon: ToyBalloon | None) -> None:
        if balloon is not self.balloon:
            self.balloon, self._goal, self._flowing = balloon, 0.0, 0.0

    def start(self) -> None:
        """Go on until only the tail is left thin, or one stroke further if it is past that."""
        if balloon := self.balloon:
            missing = tube_in(balloon).inflation_leaving(self.tail) - balloon.stuff.inflation
            self._goal = missing if missing > FURTHER / 5 else FURTHER

    def open_neck(self) -> None:
        if balloon := self.balloon:
            self._goal = min(tube_in(balloon).empty - balloon.stuff.inflation, 0.0)

    def blow(self, share: float) -> None:
        """Add this share of a full balloon's gas, or let it out. It pauses as the last of the tail goes."""
        if not (balloon := self.balloon):
            return
        now = balloon.stuff.inflation
        wanted = now + share * HARD_PUMPING if share > 0 and now >= 1 else min(now + share, max(now, 1))
        balloon.stuff.inflation = max(wanted, tube_in(balloon).empty)
        if now < 1 <= wanted:
            self._goal = 0.0
        if balloon.stuff.inflation != now:
            self._flowing = FLOWING
            self._playroom.events.append(balloon.event(EventKind.INFLATE if share > 0 else EventKind.DEFLATE))

    def tick(self) -> None:
        self._flowing = max(self._flowing - TICK, 0.0)
        if share := min(max(self._goal, -2 * RATE * TICK), RATE * TICK):
            self._goal -= share
            self.blow(share)
