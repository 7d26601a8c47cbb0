"""Static electricity: a balloon that is rubbed on the rug clings to a wall, and picks up confetti."""

import math

import numpy as np

from balloon_app.base.tick import TICK
from balloon_app.base.vectors import UP, Bounds, norm
from balloon_app.scene.balloon import LiveBalloon
from balloon_app.scene.colours import COLOURS
from balloon_app.scene.debris.particles import CLEARANCE, ParticleKind, Particles
from balloon_app.scene.events import EventKind
from balloon_app.toy.rules import prop_sizes, room_plan
from balloon_app.toy.rules.room import Room

RUG_CENTER = np.array([0.0, 0.0, 0.15])  # m
PILE = 0.03  # m above the floor within which it rubs: a pinched balloon skips as it is dragged
FULL_RUB = 1.0  # m of rubbing for a full charge, which is 1
LEAK_TIME = 45.0  # s, for a charge to fall by a factor of e
CLINGING = 0.3  # the least charge that holds a balloon up
PULL = 0.06  # N, towards a wall that a full charge touches
PULL_REACH = 0.16  # m of gap at which that has fallen to a quarter
SLIPS = 220
PICK_UP_REACH = 0.1  # m from the skin, at a full charge
LEAP_SPEED = 1.6  # m/s, of a slip
FLOOR = 0.003  # m, the height at which slips lie
_ABOVE_THE_RUG = Bounds((-math.inf, FLOOR - CLEARANCE, -math.inf), room_plan.BOUNDS.high)
_SLIP = ParticleKind(shape="confetti", size=(0.014, 0.014), life=(1e9, 1e9), spin=(9, 9), drag=30, fall=0.39)
_INWARDS = np.array([(1.0, 0, 0), (-1, 0, 0), (0, 0, 1)])  # from the left, right and back walls


class Static:
    def __init__(self, room: Room) -> None:
        self._room = room
        self.charges: dict[int, float] = {}  # by identity
        random = np.random.default_rng(2)
        places = random.normal(RUG_CENTER, (0.42, 0, 0.2), (SLIPS, 3)).clip(-1.2, 0.68)
        colours = random.choice(list(COLOURS.values()), SLIPS) * random.uniform(0.9, 1, (SLIPS, 3))
        self.slips = Particles(random, _ABOVE_THE_RUG)
        self.slips.add(_SLIP, places, np.zeros((SLIPS, 3)), colours)
        self.holders = np.zeros(SLIPS, int)  # the identity of the balloon that each is on, or 0
        self._vertices = np.zeros(SLIPS, int)

    def tick(self) -> None:
        room, leak = self._room, math.exp(-TICK / LEAK_TIME)
        self.charges = {who: charge * leak for who, charge in self.charges.items() if charge > CLINGING / 2}
        gripped = room.balloons.column("grips") > 0
        for balloon in room.balloons.where(gripped) if gripped.any() else ():
            if balloon.positions[:, 1].min() < PILE:
                self._rub(balloon)
        for balloon in room.balloons.found(self.charges):
            self._cling(balloon, self.charges[balloon.identity])

    def _rub(self, balloon: LiveBalloon) -> None:
        speed = math.hypot(balloon.velocity[0], balloon.velocity[2])
        if speed > 0.1 and norm((balloon.center - RUG_CENTER)[[0, 2]] / prop_sizes.RUG) < 1:
            room, foot = self._room, balloon.center * (1, 0, 1) + 0.02 * UP
            charge = min(self.charges.get(balloon.identity, CLINGING / 2) + speed * TICK / FULL_RUB, 1.0)
            self.charges[balloon.identity] = charge
            room.events.append(balloon.event(EventKind.RUB, 0.5 * speed, foot))
            room.debris.spark(foot, 0.1 * charge, (0.6, 0.8, 1.0))

    def _cling(self, balloon: LiveBalloon, charge: float) -> None:
        gaps = (
            _INWARDS @ balloon.center
            + (room_plan.HALF_WIDTH, room_plan.HALF_WIDTH, room_plan.HALF_DEPTH)
            - balloon.radius
        )
        wall, body = int(np.argmin(gaps)), balloon.physics
        gap = max(float(gaps[wall]), 0.0)
        if gap > 4 * PULL_REACH or balloon.gripped:
            return
        balloon.force -= _INWARDS[wall] * min(PULL * charge / (1 + gap / PULL_REACH) ** 2, 4 * body.inertia)
        if gap < 0.03 and charge > CLINGING:
            # The charge stays on the patch that touches, so the balloon cannot roll down. Friction bears it.
            balloon.spin_up(-30 * body.angular_velocity)

    def observe(self) -> None:
        points = self.slips.positions("confetti")
        charged = self._room.balloons.found(who for who, charge in self.charges.items() if charge > CLINGING)
        self.holders *= np.isin(self.holders, [balloon.identity for balloon in charged])
        for balloon in charged:
            reach = balloon.radius + PICK_UP_REACH * self.charges[balloon.identity]
            near = (self.holders == 0) & (np.linalg.norm(points - balloon.center, axis=1) < reach)
            for slip in np.flatnonzero(near)[:2]:  # Like charges spread them out.
                spot = points[slip] + self._room.random.normal(0, balloon.radius, 3) + balloon.radius * UP
                self.holders[slip], self._vertices[slip] = balloon.identity, balloon.vertex_near(spot)
            held = self.holders == balloon.identity
            spots = balloon.positions[self._vertices[held] % len(balloon.positions)]
            ways = spots + 0.05 * (spots - balloon.center) - points[held]
            leap = (LEAP_SPEED + 2 * norm(balloon.velocity)) * TICK
            points[held] += ways * np.minimum(leap / (np.linalg.norm(ways, axis=1, keepdims=True) + 1e-9), 1)
        if (points[:, 1] > FLOOR + 1e-6).any():
            self.slips.tick(held=self.holders > 0)
