"""The ties that hold a figure together."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import combinations

import numpy as np

from balloon_app.base.vectors import norm
from balloon_app.mesh.geometry import Floats
from balloon_app.physics.ties import Band
from balloon_app.scene.balloon import LiveBalloon
from balloon_app.scene.tube import Tube, tube_of
from balloon_app.toy.features.twisting.rules.figure import Figure, Joint, Tip, tips_of

Bubbles = Mapping[int, LiveBalloon]  # by identity
Ends = Sequence[tuple[int, int]]  # two bubbles, and a vertex of each

TWIST_LENGTH = 0.004  # m of twisted rubber between two bubbles, unstretched
TIGHTENING = 0.003  # m a tick
TWIST_SPRING = (30.0, 0.1)  # N/m and N·s/m
GRIP_SPRING = (30.0, 0.1)
EASE = 0.0015  # m that every band gives as the hands let go
MOST_PARTNERS = 3  # that a tip is tied to further on in its joint
SIDE_STATION = 0.003  # m of unstretched tube from a tip: where two bubbles that lie side by side meet
GRIP_STATION = 0.012  # m likewise: where the bubbles of a lock cling to one another


def tube_in(bubble: LiveBalloon) -> Tube:
    return tube_of(bubble.form.skin)


def point_on(bubble: LiveBalloon, station: float) -> Floats:
    """The middle of its tube here."""
    return tube_in(bubble).points_at(bubble.positions, np.array(station))


def ring_near(bubbles: Bubbles, tip: Tip, station: float) -> np.ndarray:
    tube = tube_in(bubbles[tip.bubble])
    return tube.ring_at(tube.length - station if tip.end else station)


def tie(bubbles: Bubbles, ends: Ends, spring: tuple[float, float], slack: float = 0.0) -> Band:
    """Join two bubbles as they lie."""
    (near, vertex), (far, far_vertex) = ends
    return bubbles[near].physics.band(
        vertex, bubbles[far].physics, far_vertex, _span(bubbles, ends) + slack, *spring
    )


def _span(bubbles: Bubbles, ends: Ends) -> float:
    near, far = (bubbles[bubble].positions[vertex] for bubble, vertex in ends)
    return norm(near - far)


class Ties:
    """They start from the pose that the bubbles have, so nothing but the figure need be stored."""

    def __init__(self, figure: Figure, bubbles: Bubbles) -> None:
        self._figure, self._bubbles, self.age = figure, bubbles, 0
        self._grips: list[Band] = []
        self.vertices = {tip: self._vertex(tip) for joint in figure.joints for tip in tips_of(joint)}
        self._ends = [
            [(tip.bubble, self.vertices[tip]) for tip in pair]
            for joint in figure.joints
            for pair in _neighbours(joint)
        ]
        self._twists = [tie(bubbles, ends, TWIST_SPRING) for ends in self._ends]
        self._gripping = False

    def position(self, joint: Joint) -> Floats:
        tips = tips_of(joint)
        return np.mean([self._bubbles[tip.bubble].positions[self.vertices[tip]] for tip in tips], axis=0)

    def tighten(self) -> None:
        """In the hands, the twists draw the bubbles together until they press on one another."""
        self.loosen()
        for band in self._twists:
            if band.length != TWIST_LENGTH:
                band.length = max(band.length - TIGHTENING, TWIST_LENGTH)

    def grip(self, ease: float) -> None:
        """Rubber clings to rubber, so a lock keeps the angles that it is left with.

        The solver's friction creeps under such a load, so bands take the load over from it.
        """
        if self._gripping:
            return
        self._gripping = True
        for band, ends in zip(self._twists, self._ends, strict=True):
            band.length = _span(self._bubbles, ends) + ease
        for joint in self._figure.joints:
            tips = tips_of(joint) if joint[1:] else []
            for a, b in zip(tips, tips[1:] + tips[:1], strict=True):
                if a.bubble != b.bubble:
                    ours, theirs = (self._tripod(tip) for tip in (a, b))
                    pairs = zip(2 * ours, theirs + theirs[1:] + theirs[:1], strict=True)
                    self._grips += [tie(self._bubbles, ends, GRIP_SPRING, ease) for ends in pairs]

    def _tripod(self, tip: Tip) -> list[tuple[int, int]]:
        """Three (bubble, vertex) round a bubble's shoulder."""
        ring = ring_near(self._bubbles, tip, GRIP_STATION)
        _, y, z = tube_in(self._bubbles[tip.bubble]).skin.vertices[ring].T
        turn = ring[np.argsort(np.arctan2(y, z))]
        return [(tip.bubble, int(turn[third * len(turn) // 3])) for third in range(3)]

    def loosen(self) -> None:
        self._gripping = False
        while self._grips:
            self._grips.pop().release()

    def release(self) -> None:
        self.loosen()
        for band in self._twists:
            band.release()

    def _side_by_side(self, a: Tip, b: Tip) -> bool:
        return self._figure.joint_of(a.opposite) is self._figure.joint_of(b.opposite)

    def _vertex(self, tip: Tip) -> int:
        """A twist slips round to the side of an end that lies against another."""
        for other in tips_of(self._figure.joint_of(tip)):
            if other != tip and self._side_by_side(tip, other):
                return self._nearest(tip, other, SIDE_STATION)[0][1]
        return int(ring_near(self._bubbles, tip, 0)[0])

    def _nearest(self, a: Tip, b: Tip, station: float) -> tuple[tuple[int, int], tuple[int, int]]:
        ours, theirs = (ring_near(self._bubbles, tip, station) for tip in (a, b))
        offsets = self._bubbles[a.bubble].positions[ours, None] - self._bubbles[b.bubble].positions[theirs]
        row, column = divmod(int(np.linalg.norm(offsets, axis=2).argmin()), len(theirs))
        return (a.bubble, int(ours[row])), (b.bubble, int(theirs[column]))


def _neighbours(joint: Joint) -> Iterator[tuple[Tip, Tip]]:
    for (first, a), (second, b) in combinations(enumerate(tips_of(joint)), 2):
        if second - first <= MOST_PARTNERS:
            yield a, b
