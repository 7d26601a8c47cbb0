"""What the camera should keep in view."""

import math

import numpy as np

from balloon_app.base.tick import TICK
from balloon_app.base.vectors import Vector, as_vector, norm
from balloon_app.mesh.geometry import Floats
from balloon_app.toy.rules import room_plan
from balloon_app.toy.rules.hover import home_of
from balloon_app.toy.rules.room import Room
from balloon_app.toy.rules.spatial import UP, inside_room
from balloon_app.toy.rules.toy_balloon import ToyBalloon

CLOSE_UP = 0.3  # m of view round a balloon of no size; it grows more slowly than the balloon does
LIMP_CLOSE_UP = 0.13  # m, likewise, for empty skins
WHOLE_ROOM = np.array([*room_plan.WHOLE[0], room_plan.WHOLE[1]])
CHASING = np.array([0.25, 0.4, 0.3])  # of the way from there to a balloon that has been let go
RISING = 0.1  # m/s, from which the view takes in the ceiling that helium is bound for
WIDEST_SCRAPS = 0.6  # m
RADIUS_PER_DISTANCE = 0.326  # of the camera, which just fits the sphere
ABOVE_TOOLBAR = 0.262  # the slope down from the line of sight to the toolbar's top
HEADROOM = 0.16  # m, and more for a wider view, which keeps the eye under the ceiling
RATE = 4.5  # rad/s, critically damped


class Framing:
    """A sphere, as x, y, z and radius, that glides after the balloons."""

    def __init__(self, room: Room, fixed: tuple[Vector, float] | None) -> None:
        self._fixed = np.array([*fixed[0], fixed[1]]) if fixed else None
        self._goal = np.array([*room_plan.HOME, CLOSE_UP])
        self._before = self._now = self._goal = self._wanted(room)
        self._speed = np.zeros(4)

    @property
    def focus(self) -> Floats:
        return self._now[:3]

    @property
    def radius(self) -> float:
        return float(self._now[3])

    def tick(self, room: Room, steady: bool) -> None:
        """While `steady` it takes no new goal, because a moving view would move the player's aim."""
        if not steady or self._losing(room):
            self._goal = self._wanted(room)
        self._speed += (RATE**2 * (self._goal - self._now) - 2 * RATE * self._speed) * TICK
        self._before, self._now = self._now, self._now + self._speed * TICK

    def at(self, blend: float) -> tuple[Vector, float]:
        sphere = self._before + (self._now - self._before) * blend
        return as_vector(sphere[:3]), float(sphere[3])

    def _wanted(self, room: Room) -> Floats:
        if room.view:
            return np.array([*room.view[0], room.view[1]])
        if self._fixed is not None:
            return self._fixed
        if flying := [_ahead(balloon) for balloon in room.balloons if balloon.flying]:
            return WHOLE_ROOM + np.append(CHASING * (np.mean(flying, axis=0) - WHOLE_ROOM[:3]), 0)
        balls = [
            (*(home_of(one) if room.hovers(one) else _ahead(one)), one.extent)
            for one in room.balloons
            if not one.limp
        ] or [(*one.center, 0.6 * np.ptp(one.positions[::4], axis=0).max()) for one in room.balloons]
        if (one := room.selected) and one.helium and not one.tied and one.velocity[1] > RISING:
            balls.append((one.center[0], room_plan.HEIGHT - one.radius, one.center[2], one.extent))
        if one and one.string and one.tied and len(room.balloons) == 1:
            balls.append((*one.string.points[-1], 0.03))
        # Water is on the floor before the view could follow it.
        balls += [
            (x, 0.1, z, 0.15)
            for x, _, z in (one.center for one in room.balloons if one.kind.liquid and not one.limp)
        ]
        if scraps := room.debris.focus:
            balls.append((*scraps[0], min(scraps[1], WIDEST_SCRAPS)))
        limp = not scraps and all(one.limp for one in room.balloons)
        return _view_of(np.array(balls), LIMP_CLOSE_UP if limp else CLOSE_UP) if balls else self._goal

    def _losing(self, room: Room) -> bool:
        """Whether the balloon in play is on its way out of the picture, as one given helium is."""
        balloon = room.selected
        return bool(balloon and balloon.helium and _ahead(balloon)[1] > self._goal[1] + self._goal[3])


def _ahead(balloon: ToyBalloon) -> Floats:
    """Where it will be once the view has caught up with it."""
    return inside_room(balloon.center + UP * (balloon.velocity[1] * 2 / RATE), min(balloon.radius, 0.9))


def _view_of(balls: Floats, closest: float) -> Floats:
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
