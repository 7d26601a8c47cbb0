"""One press of the twisting tool."""

import numpy as np

from balloon_app.base.vectors import Ray, norm
from balloon_app.mesh.geometry import Floats
from balloon_app.scene.balloon import LiveBalloon
from balloon_app.scene.rays import across, on_plane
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


class TwistPress(ToolPress):
    """A click twists a bubble, or untwists a twist. A drag from one twist to another locks them."""

    def __init__(self, bench: Workbench, tool: str, focus: Floats) -> None:
        super().__init__(bench.room, tool, focus)
        self._bench = bench
        self._held: Tip | None = None
        self._target: Tip | None = None
        self._untwists = self._dragged = False
        self._start: Floats | None = None
        self.drag: tuple[Floats, Floats] | None = None

    def act(self, ray: Ray) -> None:
        bench, forward = self._bench, np.array(ray.direction)
        point = on_plane(ray, self.focus, forward)
        if self._start is None and not bench.fold:  # A press waits for the last fold.
            self._start = point
            self._begin(ray)
        if self._held and self._held.bubble in bench.bubbles and self._start is not None:
            joint = bench.ties.position(bench.figure.joint_of(self._held))
            self._dragged |= norm(point - self._start) > DRAGGED
            left = self._dragged and norm(across(ray, joint)) > REACH
            self._target = joint_at(bench, ray, SNAP, self._held) if left else None
            point = on_plane(ray, joint, forward)
            end = bench.ties.position(bench.figure.joint_of(self._target)) if self._target else point
            self.drag = (joint, end) if self._dragged else None
        self._show(point, forward, 0.03)

    def lift(self) -> None:
        bench, self.drag = self._bench, None
        if self._held and self._held.bubble in bench.bubbles:
            if self._target and self._target.bubble in bench.bubbles:
                bench.lock(self._held, self._target)
            elif self._untwists and not self._dragged:
                bench.untwist(self._held)

    def _begin(self, ray: Ray) -> None:
        bench = self._bench
        if not bench.holding:
            bench.pick_up()
        elif tip := joint_at(bench, ray, REACH):
            self._held, self._untwists = tip, bench.ties.age > DOUBLE_CLICK
        elif hit := station_at(bench, ray):
            if hit[0] in bench.untwisted and not bench.pump.working:
                bench.pump.attach(hit[0])
                self.room.selected = hit[0]
            self._held = bench.twist(*hit)
            if not self._held and hit[0] is bench.pump.balloon and not bench.pump.working:
                bench.pump.start()
