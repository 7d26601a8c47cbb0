"""One press of the twisting tool."""

from collections.abc import Callable
from functools import partial

import numpy as np

from balloon_app.base.vectors import Ray, norm
from balloon_app.mesh.geometry import Floats
from balloon_app.scene.balloon import LiveBalloon
from balloon_app.scene.rays import across, on_plane
from balloon_app.scene.tube import SHORTEST_BUBBLE
from balloon_app.toy.features.twisting.rules.figure import Tip
from balloon_app.toy.features.twisting.rules.ties import tube_in
from balloon_app.toy.features.twisting.rules.workbench import Workbench
from balloon_app.toy.rules.tool import ToolPress

REACH = 0.033  # m from a twist, within which a press takes hold of it...
SNAP = 0.06  # ...and a drag lands on it
DOUBLE_CLICK = 20  # ticks after a twist in which a click does not undo it
DRAGGED = 0.02  # m: a press that moves less is a click


def joint_at(bench: Workbench, ray: Ray, reach: float, other_than: Tip | None = None) -> Tip | None:
    joints = [
        one for one in bench.figure.joints if not other_than or one is not bench.figure.joint_of(other_than)
    ]
    distances = {
        one[0][0]: norm(across(ray, bench.ties.position(one)))
        for one in joints
        if not bench.is_tail(one[0][0])
    }
    return min((tip for tip in distances if distances[tip] < reach), key=distances.__getitem__, default=None)


def station_at(bench: Workbench, ray: Ray) -> tuple[LiveBalloon, float] | None:
    """The bubble along a ray, and where on its tube. A near miss counts, since a tail is so thin."""
    hits = []
    for bubble in bench.bubbles.values():
        tube = tube_in(bubble)
        stations = np.arange(0, tube.length, 0.0005)
        points = tube.points_at(bubble.positions, stations)
        distances = np.linalg.norm(across(ray, points), axis=1)
        nearest = int(distances.argmin())
        hits.append((float(distances[nearest]), bubble, float(stations[nearest])))
    hit = min(hits, key=lambda each: each[0], default=None)
    return hit[1:] if hit and hit[0] < 1.3 * REACH else None


def twist_beside(bench: Workbench, bubble: LiveBalloon, station: float) -> Tip | None:
    """The twist or knot that is nearer to this place than the shortest bubble is long."""
    length = tube_in(bubble).length
    tip = Tip(bubble.identity, int(station > length / 2))
    return tip if min(station, length - station) < SHORTEST_BUBBLE and not bench.is_tail(tip) else None


class TwistPress(ToolPress):
    """A click twists a bubble, or untwists a twist. A drag from one twist to another locks them.

    A press on a bubble twists it at once, so that the new twist can be dragged on. Where that may not be
    what was meant, close to a twist or where it would burst the bubble, only a click twists.
    """

    def __init__(self, bench: Workbench, tool: str, focus: Floats) -> None:
        super().__init__(bench.room, tool, focus)
        self._bench = bench
        self._held: Tip | None = None
        self._target: Tip | None = None
        self._on_click: Callable[[], object] | None = None
        self._dragged = False
        self._start: Floats | None = None
        self.drag: tuple[Floats, Floats] | None = None

    def act(self, ray: Ray) -> None:
        bench, forward = self._bench, np.array(ray.direction)
        point = on_plane(ray, self.focus, forward)
        if self._start is None and not bench.fold:  # A press waits for the last fold.
            self._start = point
            self._begin(ray)
        self._dragged |= self._start is not None and norm(point - self._start) > DRAGGED
        if self._held and self._held.bubble in bench.bubbles:
            joint = bench.ties.position(bench.figure.joint_of(self._held))
            left = self._dragged and norm(across(ray, joint)) > REACH
            self._target = joint_at(bench, ray, SNAP, self._held) if left else None
            point = on_plane(ray, joint, forward)
            end = bench.ties.position(bench.figure.joint_of(self._target)) if self._target else point
            self.drag = (joint, end) if self._dragged else None
        self._show(point, forward, 0.03)

    def lift(self) -> None:
        bench, self.drag = self._bench, None
        if self._held and self._target:
            bench.lock(self._held, self._target)
        elif self._on_click and not self._dragged:
            self._on_click()
        elif self._on_click and not self._held:
            self.room.tell("A twist there would burst it. To lock, drag from a twist")

    def _begin(self, ray: Ray) -> None:
        bench = self._bench
        if not bench.holding:
            bench.pick_up()
        elif tip := joint_at(bench, ray, REACH):
            self._held = tip
            self._on_click = partial(bench.untwist, tip) if bench.ties.age > DOUBLE_CLICK else None
        elif hit := station_at(bench, ray):
            self._held = twist_beside(bench, *hit)
            if self._held or bench.would_burst(*hit):
                self._on_click = partial(self._twist, *hit)
            else:
                self._held = self._twist(*hit)

    def _twist(self, bubble: LiveBalloon, station: float) -> Tip | None:
        """Or pump it, if it is too flat there."""
        bench = self._bench
        if bubble not in bench.bubbles.values():  # It burst during the press.
            return None
        if bubble in bench.untwisted and not bench.pump.working:
            bench.pump.attach(bubble)
            self.room.selected = bubble
        made = bench.twist(bubble, station)
        if not made and bubble is bench.pump.balloon and not bench.pump.working:
            bench.pump.start()
        return made
