"""Spiders walk the ceiling, rear up when the balloon comes, and drop on a thread. Their bite pops it."""

import math

import numpy as np

from balloon_app.base.tick import TICK
from balloon_app.cave import Asset
from balloon_app.cave_game.rules import effects
from balloon_app.cave_game.rules.campaign import Topic
from balloon_app.cave_game.rules.cavern import Cavern
from balloon_app.cave_game.rules.events import CaveEventKind
from balloon_app.cave_game.rules.frame import HazardState, SpiderView
from balloon_app.cave_game.rules.hazards.hazard import Hazard, Touch
from balloon_app.cave_game.rules.hero.flyer import Flyer
from balloon_app.cave_game.rules.space import CELL, clamp, heading, in_space, points_at

WALK_SPEED = 0.16  # m/s
NOTICE = 0.85  # m to either side
DROP_SPEED = (1.3, 1.9)  # m/s on average, at difficulty 0 and 1
DANGLE_SECONDS = (0.6, 1.0)
CLIMB_SPEED = 0.6  # m/s
REST_SECONDS = (2.2, 1.2)  # back on the ceiling, before it looks again: the time to slip by
KNOCK_SPEED = 1.7  # m/s
GRAVITY = 4.5  # m/s²
TUMBLE_SECONDS, AWAY_SECONDS = 1.3, 9.0
RETURN_GAP = 1.2  # m: it does not come back with the balloon this near


class Spider(Hazard):
    def __init__(self, cavern: Cavern, index: int, asset: Asset) -> None:
        self._beat = points_at(asset.path)  # along the ceiling, from left to right
        self._radius, self._reach = asset.radius * CELL, asset.reach * CELL
        self._across = float(cavern.random.uniform(self._beat[0].real, self._beat[-1].real))
        super().__init__(cavern, index, self._ceiling())
        self.place = self.last_place = self.home - 1j * self._radius
        self._heading = 1.0
        self._stride = 0.0  # m
        self._rest = 0.0  # s
        self._depth = 0.0  # m of thread
        self._drop = 0.0  # m of thread that it means to let out
        self._velocity = 0j  # once knocked

    @property
    def present(self) -> bool:
        return self.state != HazardState.KNOCKED or self.elapsed < TUMBLE_SECONDS

    def perform(self, finished: bool, flyer: Flyer | None) -> None:
        if self.state == HazardState.KNOCKED:
            self._tumble(finished, flyer)
            return
        if self.state == HazardState.IDLE:
            self._patrol(flyer)
        elif self.state == HazardState.WARNING and finished:
            self._let_go(flyer)
        elif self.state == HazardState.STRIKING:
            fallen = clamp(self.elapsed * self.cavern.scaled(DROP_SPEED) / self._drop)
            self._depth = self._drop * fallen * fallen * (3 - 2 * fallen)
            if finished:
                self._climb()
        elif self.state == HazardState.RECOVERING:
            self._depth = max(self._depth - CLIMB_SPEED * TICK, 0.0)
            self._stride += CLIMB_SPEED * TICK
            if finished:
                self._depth, self._rest = 0.0, self.cavern.scaled(REST_SECONDS)
                self.begin(HazardState.IDLE)
        self.place = self.home - 1j * (self._radius + self._depth)
        if flyer:
            self._strike(flyer)

    def view(self, blend: float) -> SpiderView:
        knocked = self.state == HazardState.KNOCKED
        tumbled = clamp(self.elapsed / TUMBLE_SECONDS) if knocked else 0.0
        return SpiderView(
            asset=self.index,
            center=in_space(self.place_at(blend)),
            radius=self._radius * clamp(4 * (1 - tumbled)),
            thread=in_space(self.home) if self._depth and not knocked else None,
            heading=self._heading,
            stride=self._stride,
            angle=-14 * self._heading * tumbled,
            state=self.state,
            progress=tumbled if knocked else self.progress,
        )

    def _ceiling(self) -> complex:
        return complex(self._across, np.interp(self._across, self._beat.real, self._beat.imag))

    def _patrol(self, flyer: Flyer | None) -> None:
        self._rest = max(self._rest - TICK, 0.0)
        if self._rest:
            return
        hunting = Topic.SPIDERS not in self.cavern.held_back
        if (
            flyer
            and hunting
            and self.sees_below(flyer, self.place, NOTICE, self._reach + 2 * flyer.body.radius)
        ):
            self._heading = math.copysign(1, flyer.body.center.real - self._across)
            self.warn(CaveEventKind.SPIDER_HISS)
            return
        left, right = self._beat[0].real, self._beat[-1].real
        self._across = clamp(self._across + self._heading * WALK_SPEED * TICK, left, right)
        if self._across in (left, right):
            self._heading = 1.0 if self._across == left else -1.0
        self.home = self._ceiling()
        self._stride += WALK_SPEED * TICK
        self.cavern.emit(CaveEventKind.SPIDER_WALK, self.place, source=self.index)

    def _let_go(self, flyer: Flyer | None) -> None:
        """It drops to the height where the balloon is now."""
        aim = (self.place - flyer.body.center).imag if flyer else self._reach
        self._drop = clamp(aim, 0.4 * self._reach, self._reach)
        scaled = self.cavern.scaled
        self.begin(HazardState.STRIKING, self._drop / scaled(DROP_SPEED) + scaled(DANGLE_SECONDS))
        self.cavern.emit(CaveEventKind.SPIDER_DROP, self.place, source=self.index)

    def _climb(self) -> None:
        self.begin(HazardState.RECOVERING, self._depth / CLIMB_SPEED)

    def _strike(self, flyer: Flyer) -> None:
        match self.touching(flyer, self.place, self.place, (self._radius, self._radius)):
            case Touch.SPIKE, vertex:
                point = flyer.body.point(vertex)
                self._velocity = KNOCK_SPEED * heading(self.place - flyer.body.center) + 0.4j
                self.begin(HazardState.KNOCKED, AWAY_SECONDS)
                self.cavern.emit(CaveEventKind.SPIDER_KNOCKED, point, source=self.index)
                self.cavern.effects.spray(effects.STARS, point)
                self.cavern.effects.jolt(0.3)
            case Touch.BUMP, vertex:
                self.cushion(flyer, vertex)
                self._climb()
            case Touch.SKIN, vertex:
                flyer.pierced = vertex

    def _tumble(self, finished: bool, flyer: Flyer | None) -> None:
        rock = self.cavern.rock
        if self.present:
            self._velocity -= 1j * GRAVITY * TICK
            self.place += self._velocity * TICK
            if (overlap := 0.8 * self._radius - rock.clearance(self.place)) > 0:
                normal = rock.away(self.place)
                turned = self._velocity / normal
                self._velocity = complex(0.5 * abs(turned.real), 0.8 * turned.imag) * normal
                self.place += normal * overlap
        elif finished and not (flyer and abs(flyer.body.center - self.home) < RETURN_GAP):
            self._depth, self._rest = 0.0, self.cavern.scaled(REST_SECONDS)
            self.place = self.last_place = self.home - 1j * self._radius
            self.cavern.effects.spray(effects.GRIT, self.place)
            self.begin(HazardState.IDLE)
