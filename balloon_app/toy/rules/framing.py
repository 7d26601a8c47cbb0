"""What the camera should keep in view."""

import math
from functools import lru_cache

import numpy as np

from balloon_app.base.tick import TICK
from balloon_app.base.vectors import UP, Vector, as_vector, norm
from balloon_app.mesh.geometry import Floats
from balloon_app.scene.table import BalloonTable
from balloon_app.toy.rules import room_plan
from balloon_app.toy.rules.clear_view import cleared
from balloon_app.toy.rules.hover import home_of
from balloon_app.toy.rules.room import Room
from balloon_app.toy.rules.room_plan import inside_room
from balloon_app.toy.rules.scene import ToyScene

CLOSE_UP = 0.3  # m of view round a balloon of no size; it grows more slowly than the balloon does
LIMP_CLOSE_UP = 0.13  # m, likewise, for empty skins
WHOLE_ROOM = np.array([*room_plan.WHOLE[0], room_plan.WHOLE[1]])
CHASING = np.array([0.25, 0.4, 0.3])  # of the way from there to a balloon that has been let go
RISING = 0.1  # m/s, from which the view takes in the ceiling that helium is bound for
FALLING = 0.3  # m/s
WEIGHT_RADIUS = 0.04  # m
WIDEST_SCRAPS = 0.6  # m
RADIUS_PER_DISTANCE = 0.326  # of the camera, which just fits the sphere
ABOVE_TOOLBAR = 0.262  # the slope down from the line of sight to the toolbar's top
HEADROOM = 0.16  # m, and more for a wider view, which keeps the eye under the ceiling
RATE = 4.5  # rad/s, critically damped
LAG = 2 / RATE  # s by which the view follows a steady motion
HASTE, CRAMPED = 2.5, 1.1  # It is this much faster while water falls, or the rules want this much more.
GOAL_TICKS = 3  # between choices of a goal; the glide hides the steps


class Framing:
    """A sphere, as x, y, z and radius, that glides after the balloons."""

    def __init__(self, room: Room, scene: ToyScene) -> None:
        self._fixed = np.array([*scene.view[0], scene.view[1]]) if scene.view else None
        self._landmarks = np.reshape(scene.landmarks, (-1, 4))
        # A view, and what must show in it.
        self._chosen = np.array([*room_plan.HOME, CLOSE_UP]), self._landmarks
        self._cleared: tuple[object, Floats] = None, self._chosen[0]  # and from what that was worked out
        self._before = self._now = self._goal = self._wanted(room)
        self._speed = np.zeros(4)
        self._ticks = 0

    @property
    def focus(self) -> Floats:
        return self._now[:3]

    @property
    def radius(self) -> float:
        return float(self._now[3])

    def tick(self, room: Room, steady: bool) -> None:
        """While `steady` it takes no new goal, because a moving view would move the player's aim."""
        self._ticks += 1
        if self._ticks % GOAL_TICKS == 1 and (not steady or self._losing(room)):
            self._goal = self._wanted(room)
        cramped = room.view and self._goal[3] > CRAMPED * self._now[3]
        rate = HASTE * RATE if cramped or _water_falls(room.balloons) else RATE
        self._speed += (rate**2 * (self._goal - self._now) - 2 * rate * self._speed) * TICK
        self._before, self._now = self._now, self._now + self._speed * TICK

    def at(self, blend: float) -> tuple[Vector, float]:
        sphere = self._before + (self._now - self._before) * blend
        return as_vector(sphere[:3]), float(sphere[3])

    def _wanted(self, room: Room) -> Floats:
        sphere, subjects = self._chosen = self._choose(room)
        if room.free_area is None or not len(subjects):
            return sphere
        if self._cleared[0] != (given := (sphere.tobytes(), subjects.tobytes(), room.free_area)):
            self._cleared = given, cleared(sphere, subjects, room.free_area)
        return self._cleared[1]

    def _choose(self, room: Room) -> tuple[Floats, Floats]:
        if room.view:
            return np.array([*room.view[0], room.view[1]]), room.subjects
        if self._fixed is not None:
            return self._fixed, self._landmarks
        balloons = room.balloons
        rows, selected = balloons.rows, room.selected
        if rows["flying"].any():
            ahead = _ahead(balloons)[rows["flying"]].mean(axis=0)
            return WHOLE_ROOM + np.append(CHASING * (ahead - WHOLE_ROOM[:3]), 0), self._landmarks
        balls, scraps = [_balls_round(room)], room.debris.focus
        if selected and selected.helium and not selected.tied and selected.velocity[1] > RISING:
            x, _, z = selected.center
            balls.append(np.array([(x, room_plan.HEIGHT - selected.radius, z, selected.extent)]))
        if weights := balloons.ties.weights:
            balls.append(np.insert(weights, 3, WEIGHT_RADIUS, axis=1))
        if rows["liquid"].any():  # Water is on the floor before the view could follow it.
            landings = balloons.state.centers[rows["liquid"]][:, [0, 1, 2, 1]]
            balls.append(landings * (1, 0, 1, 0) + (0, 0.1, 0, 0.15))
        if scraps:
            balls.append(np.array([(*scraps[0], min(scraps[1], WIDEST_SCRAPS))]))
        if not (scraps or balloons):
            return self._chosen
        limp = not scraps and rows["limp"].all()
        subjects = np.concatenate(balls)
        return _view_of(subjects.tobytes(), LIMP_CLOSE_UP if limp else CLOSE_UP), subjects

    def _losing(self, room: Room) -> bool:
        """Whether the balloon in play is on its way out of the picture, as one given helium is."""
        one, top = room.selected, self._chosen[0][1] + self._chosen[0][3]
        return bool(one and one.helium and _ahead(room.balloons)[one.row, 1] > top)


def _water_falls(balloons: BalloonTable) -> bool:
    """At the usual pace, its landing would be behind the toolbar."""
    liquid = balloons.column("liquid")
    return bool(liquid.any() and balloons.state.velocities[liquid, 1].min() < -FALLING)


def _ahead(balloons: BalloonTable) -> Floats:
    """Where each will be once the view has caught up with it."""
    state = balloons.state
    return inside_room(state.centers + state.velocities * UP * LAG, np.minimum(balloons.radii, 0.9)[:, None])


def _balls_round(room: Room) -> Floats:
    """Rows of x, y, z and radius, for those that hold their shape or, if none does, for all."""
    balloons, limp = room.balloons, room.balloons.column("limp")
    hovering = hero if (hero := room.hero) and room.hovers(hero) else None
    if hovering and len(balloons) == 1:
        return np.array([(*home_of(hovering), hovering.extent)])
    if limp.all():
        low, high = balloons.boxes()
        return np.column_stack([balloons.state.centers, 0.6 * (high - low).max(axis=1)])
    places = _ahead(balloons)
    if hovering:
        places[hovering.row] = home_of(hovering)
    return np.column_stack([places, balloons.extents])[~limp]


@lru_cache(maxsize=1)
def _view_of(packed: bytes, closest: float) -> Floats:
    """The balls come as bytes so that the view of a balloon that only hovers is worked out once."""
    balls = np.frombuffer(packed).reshape(-1, 4)
    centers, extents = balls[:, :3], balls[:, 3]
    low, high = (centers - extents[:, None]).min(axis=0), (centers + extents[:, None]).max(axis=0)
    middle = (low + high) / 2
    middle[1] = min(middle[1], max(room_plan.HEIGHT - HEADROOM - norm(high - low) / 4, WHOLE_ROOM[1]))
    offsets = centers - middle
    spread = float(np.max(np.linalg.norm(offsets, axis=1) + extents))
    # What is low or near shows low in the picture, where the toolbar is.
    depth = float(np.max(offsets[:, 2] + (0.1 * offsets[:, 2] - offsets[:, 1] + extents) / ABOVE_TOOLBAR))
    radius = max(math.hypot(closest, 1.1 * spread), depth * RADIUS_PER_DISTANCE)
    return np.array([*middle, min(radius, 1.15 * WHOLE_ROOM[3])])
