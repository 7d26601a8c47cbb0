"""Stalactites pop the balloon. Cracked ones shake as it comes below them, fall, and grow back."""

import math

from balloon_app.base.tick import TICK
from balloon_app.cave import Asset, Kind
from balloon_app.cave_game.rules import effects
from balloon_app.cave_game.rules.campaign import Topic
from balloon_app.cave_game.rules.cavern import Cavern
from balloon_app.cave_game.rules.events import CaveEventKind
from balloon_app.cave_game.rules.frame import HazardState, StalactiteView
from balloon_app.cave_game.rules.hazards.hazard import Hazard, Touch
from balloon_app.cave_game.rules.hero.flyer import Flyer
from balloon_app.cave_game.rules.space import CELL, clamp, in_space, nearest_on, point_at

LOOSE_SHARE = (0.5, 0.8)  # at difficulty 0 and 1
NOTICE = 0.75  # m to either side, from where the balloon's coming cracks one
LONGEST_FALL = 1.1  # m from the tip to a balloon that it will fall for: the shaking must be in view
SAFE_SPOT_GAP = 0.9  # m: none falls nearer to where the balloon appears
GRAVITY = 4.5  # m/s²
SHAKE = 0.012  # m
GONE_SECONDS, GROW_SECONDS = 5.0, 1.5
QUAKE_RANGE = 2.2  # m from the balloon, within which a quake shakes the loose ones down ahead of it
GLINT_RANGE = 0.9  # m
TIP_RADIUS = 0.015  # m


class Stalactite(Hazard):
    def __init__(self, cavern: Cavern, index: int, asset: Asset, may_fall: bool) -> None:
        super().__init__(cavern, index, point_at(asset.anchor))
        self._length, self._radius = asset.reach * CELL, asset.radius * CELL
        tip = self.home - 1j * self._length
        self._fall = cavern.rock.cast(tip, -1j, math.inf) or 0.0
        safe_spots = [cavern.level.start, *(asset.position for _, asset in cavern.assets(Kind.CHECKPOINT))]
        gap = min(
            abs(nearest_on(tip, tip - 1j * self._fall, spot) - spot) for spot in map(point_at, safe_spots)
        )
        self.loose = bool(cavern.random.random() < cavern.scaled(LOOSE_SHARE)) and gap > SAFE_SPOT_GAP
        self.loose &= may_fall
        self._glint = 0.0

    @property
    def length(self) -> float:
        if self.state != HazardState.RECOVERING:
            return self._length
        return self._length * clamp((self.elapsed - GONE_SECONDS) / GROW_SECONDS)

    def perform(self, finished: bool, flyer: Flyer | None) -> None:
        tip = self.place - 1j * self._length
        distance = abs(flyer.body.center - tip) if flyer else math.inf
        self._glint = clamp(1.4 * (1 - distance / GLINT_RANGE))
        if self.state == HazardState.IDLE:
            ready = self.loose and Topic.FALLING not in self.cavern.held_back
            shaken = self.cavern.quaking and distance < QUAKE_RANGE
            if ready and (shaken or self.sees_below(flyer, tip, NOTICE, min(self._fall, LONGEST_FALL))):
                self.warn(CaveEventKind.STALACTITE_CRACK)
        elif self.state == HazardState.WARNING:
            self.place = self.home + SHAKE * (0.4 + 0.6 * self.progress) * math.sin(70 * self.elapsed)
            if round(self.elapsed / TICK) % 9 == 1:
                self.cavern.effects.spray(effects.GRIT, self.home - 0.04j, 0j, self._radius)
            if finished:
                self.begin(HazardState.STRIKING, math.sqrt(2 * self._fall / GRAVITY))
        elif self.state == HazardState.STRIKING:
            self.place = self.home - 1j * self._fall * self.progress**2
            if finished:
                self._shatter()
        elif finished:
            self.begin(HazardState.IDLE)
        elif distance < 0.45 or self.cavern.quaking:  # It never grows into the balloon, or into its way.
            self.elapsed = max(self.elapsed - 2 * TICK, min(self.elapsed - TICK, GONE_SECONDS))
        if flyer and self.state != HazardState.RECOVERING:
            self._strike(flyer)

    def view(self, blend: float) -> StalactiteView:
        radius = self._radius * math.sqrt(self.length / self._length)
        root = in_space(self.place_at(blend))
        return StalactiteView(
            self.index, root, self.length, radius, self.loose, self.state, self.progress, self._glint
        )

    def _strike(self, flyer: Flyer) -> None:
        tip = self.place - 1j * self._length
        match self.touching(flyer, self.place, tip, (self._radius, TIP_RADIUS), spikes=False):
            case Touch.BUMP, vertex:
                self.cushion(flyer, vertex)
                if self.state == HazardState.STRIKING:
                    self._shatter()
            case Touch.SKIN, vertex:
                flyer.pierced = vertex

    def _shatter(self) -> None:
        tip = self.place - 1j * self._length
        self.cavern.emit(CaveEventKind.STALACTITE_SHATTER, tip, source=self.index)
        for share in (0.1, 0.6):
            self.cavern.effects.spray(effects.SHARDS, tip + 1j * share * self._length, 0.6j, 0.03)
        self.cavern.effects.jolt(0.4 * clamp(1.5 - abs(tip - self.cavern.listener)))
        self.place = self.last_place = self.home
        self.begin(HazardState.RECOVERING, GONE_SECONDS + GROW_SECONDS)
