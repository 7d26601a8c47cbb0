"""Pools of mud. A bubble swells, rises and bursts; one that meets the balloon weighs it down."""

import math

from balloon_app.cave import Asset
from balloon_app.cave_game.rules import effects
from balloon_app.cave_game.rules.events import CaveEventKind
from balloon_app.cave_game.rules.frame import Act, MudView
from balloon_app.cave_game.rules.hazards.hazard import Hazard, Meeting
from balloon_app.cave_game.rules.hero.flyer import Flyer
from balloon_app.cave_game.rules.scene import Scene
from balloon_app.cave_game.rules.space import CELL, in_space, point_at

REST_SECONDS = (1.6, 0.4)  # between bubbles, at difficulty 0 and 1; up to a second more by chance
RISE_SPEED = (0.32, 0.46)  # m/s
BURST_SECONDS = 0.25
WOBBLE = 0.03  # m
LOAD = 0.65  # of the most that the balloon can carry
CUSHIONED_LOAD = 0.2
SPLAT_SPEED = 0.35  # m/s, downward


class MudPool(Hazard):
    def __init__(self, scene: Scene, index: int, asset: Asset) -> None:
        super().__init__(scene, index, point_at(asset.anchor))
        self._radius = asset.radius * CELL
        self._rise = asset.reach * CELL - self._radius
        self.begin(Act.IDLE, scene.random.uniform(0.1, 3.0))

    def perform(self, finished: bool, flyer: Flyer | None) -> None:
        scene = self.scene
        scene.emit(CaveEventKind.MUD_SIMMER, self.home, source=self.index)
        if self.act == Act.IDLE and finished:
            self.warn(CaveEventKind.MUD_SWELL)
        elif self.act == Act.WARNING:
            self.place = self.home + 1j * self._radius * self.progress**2
            if finished:
                self.begin(Act.STRIKING, self._rise / scene.scaled(RISE_SPEED))
        elif self.act == Act.STRIKING:
            sway = WOBBLE * math.sin(4 * self.elapsed)
            self.place = self.home + complex(sway, self._radius + self._rise * self.progress)
            if finished or (flyer and self._strike(flyer)):
                scene.emit(CaveEventKind.MUD_BURST, self.place, source=self.index)
                scene.effects.spray(effects.MUD, self.place, 0.3j, self._radius)
                self.begin(Act.RECOVERING, BURST_SECONDS)
        elif finished:
            self.place = self.last_place = self.home
            self.begin(Act.IDLE, scene.scaled(REST_SECONDS) + scene.random.random())

    def view(self, blend: float) -> MudView:
        grown = {Act.WARNING: math.sqrt(self.progress), Act.STRIKING: 1.0}.get(self.act, 0.0)
        center = in_space(self.place_at(blend))
        return MudView(self.index, in_space(self.home), center, self._radius * grown, self.act, self.progress)

    def _strike(self, flyer: Flyer) -> bool:
        """Returns whether the bubble met the balloon."""
        met = self.meet(flyer, self.place, self.place, (self._radius, self._radius))
        if met is None:
            return False
        part, point = met
        if part == Meeting.SPIKE:
            self.scene.effects.spray(effects.STARS, point)
            return True
        load = LOAD if part == Meeting.SKIN else CUSHIONED_LOAD
        flyer.mud = min(flyer.mud + load, 1.0)
        flyer.body.push(-1j * SPLAT_SPEED * load / LOAD)
        flyer.body.touch(point, load)
        flyer.emit(CaveEventKind.MUD_SPLAT, load / LOAD, point)
        return True
