"""Twisting from a test, with a player's commands, and what must hold of the work."""

from itertools import permutations

import numpy as np
import trimesh
from support.solver_checks import crossings

from balloon_app.base.vectors import Ray
from balloon_app.render.camera import Camera
from balloon_app.toy.features.twisting.actions import AddLongBalloon, ChooseGuide, PickUp, PumpUp, ShowMe
from balloon_app.toy.features.twisting.rules.figure import tips_of
from balloon_app.toy.features.twisting.rules.ties import point_on, tube_in
from balloon_app.toy.rules.command import Command, SimpleAction
from balloon_app.toy.rules.toy import Toy


class Twister:
    """`watch` is called after every tick."""

    def __init__(self, toy=None, guide=None, watch=lambda twister: None):
        self.toy, self.watch, self.events = toy or Toy("twist"), watch, []
        self.bench, self.bubbles = self.toy.rules.bench, self.toy.room.balloons
        if toy is None:
            self.do(ChooseGuide(guide))

    def tick(self, command, ticks=1):
        for _ in range(ticks):
            self.events += self.toy.tick(command)
            self.watch(self)

    def wait(self, ticks):
        self.tick(Command(), ticks)

    def do(self, *actions):
        self.tick(Command(actions=actions))

    def finish_moving(self):
        self.wait(1)
        while self.bench.fold or self.bench.pump.working:
            self.wait(1)

    def drag(self, tool, start, end, ticks):
        for point in np.linspace(start, end, ticks):
            self.tick(Command(Ray((*point[:2], point[2] + 1), (0.0, 0.0, -1.0)), tool))
        self.finish_moving()

    def click(self, point, tool="twist"):
        self.drag(tool, point, point, 2)

    def pump(self):
        self.do(PumpUp())
        self.finish_moving()

    def twist(self, station):
        """The last bubble, this many m of unstretched tube along it."""
        self.click(point_on(self.bench.bubbles[self.bench.figure.strands[-1][-1]], station))

    def joint(self, number):
        return self.bench.ties.position(self.bench.figure.joints[number])

    def lock(self, first, second):
        self.drag("twist", self.joint(first), self.joint(second), 4)

    def show(self, most_ticks=2400):
        self.do(ShowMe())
        while not self.toy.rules.finished and self.toy.ticks < most_ticks:
            self.wait(1)

    def follow_sloppily(self, random, error):
        """The guide's marks, each missed by up to this many m."""
        for _ in range(2 * len(self.toy.rules.guide.steps)):
            if (move := self.toy.rules.upcoming()) is None or move.trouble:
                return
            miss = np.append(random.uniform(-1, 1, 2) * (error, error / 2), 0)
            if move.drag:
                self.drag("twist", move.drag[0] + miss / 2, move.drag[1] - miss, 4)
            else:
                self.click(point_on(move.bubble, move.station) + miss)
            self.wait(40 if move.drag else 8)

    def throw(self, bubble, way):
        self.drag("pinch", bubble.center, bubble.center + way, 10)

    def play_at_random(self, random):
        """One deed. Returns its name."""
        deeds = ["twist", "lock", "untwist", "throw", "poke", "undo", "pin", "add"]
        deed = random.choice(deeds, p=[0.38, 0.24, 0.08, 0.14, 0.05, 0.06, 0.02, 0.03])
        if deed == "add" or not self.bubbles:
            self.do(AddLongBalloon())
            self.pump()
            return "add"
        if deed in ("twist", "lock", "untwist") and not self.bench.holding:
            self.do(PickUp())
            self.wait(60)
        lengths = np.array([tube_in(one).length for one in self.bubbles])
        bubble = self.bubbles[random.choice(len(lengths), p=lengths**2 / (lengths @ lengths))]
        joints = random.permutation(len(self.bench.figure.joints) - 1).repeat(2)[[0, -1]]
        match deed:
            case "twist":
                self.click(point_on(bubble, random.uniform(0.02, 0.08)))
            case "lock":
                self.lock(*joints)
            case "untwist":
                self.click(self.joint(joints[0]))
            case "throw":
                self.throw(bubble, random.uniform((-0.7, -0.5, 0), (0.7, 0.7, 0)))
                self.wait(30)
            case "undo":
                self.do(SimpleAction.UNDO)
            case _:
                self.click(bubble.center, deed)
        self.wait(20)
        return deed

    @property
    def moles(self):
        """From the solver's own books."""
        return sum(bubble.physics.moles for bubble in self.bubbles)

    @property
    def points(self):
        return np.vstack([bubble.positions for bubble in self.bubbles])

    def widest_joint(self):
        """How far any tip is from the middle of its twist or lock, in m."""
        ties, bubbles = self.bench.ties, self.bench.bubbles
        return max(
            np.linalg.norm(bubbles[tip.bubble].positions[ties.vertices[tip]] - ties.position(joint))
            for joint in self.bench.figure.joints
            for tip in tips_of(joint)
        )

    def under_controls(self):
        """How far the work or a mark reaches above or below the free area, in heights of the window."""
        frame, camera, free = self.toy.frame(), Camera(), self.toy.room.free_area
        camera.follow(frame)
        points = np.vstack([frame.scenery.cords[:, :3], self.points[::40]])
        downs = [camera.project(point, free.aspect)[1] for point in points]
        return max(free.top - min(downs), max(downs) - free.bottom)

    def crossings(self):
        return sum(crossings(bubble.positions, bubble.physics.skin) for bubble in self.bubbles)

    def deepest_overlap(self):
        """How far any vertex lies inside another bubble, in m."""
        return max((_depth(a.positions, b) for a, b in permutations(self.bubbles, 2)), default=0.0)


def _depth(points, bubble):
    low, high = bubble.positions.min(axis=0), bubble.positions.max(axis=0)
    points = points[((low < points) & (points < high)).all(axis=1)]
    if not len(points):
        return 0.0
    triangles = bubble.positions[bubble.physics.skin.faces]
    corners = triangles - points[:, None, None]
    a, b, c = np.moveaxis(corners / np.linalg.norm(corners, axis=3, keepdims=True), 2, 0)
    solid_angles = 2 * np.arctan2((a * np.cross(b, c)).sum(axis=2), 1 + (a * b + b * c + c * a).sum(axis=2))
    inside = points[solid_angles.sum(axis=1) > 2 * np.pi]
    nearest = (trimesh.triangles.closest_point(triangles, [p] * len(triangles)) - p for p in inside)
    return max((np.linalg.norm(ways, axis=1).min() for ways in nearest), default=0.0)
