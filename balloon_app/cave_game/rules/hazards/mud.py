"""Pools of mud. A bubble swells, rises and bursts; one that meets the balloon weighs it down."""

import math

from balloon_app.cave import Asset
from balloon_app.cave_game.rules import effects
from balloon_app.cave_game.rules.cavern import Cavern
from balloon_app.cave_game.rules.events import CaveEventKind
from balloon_app.cave_game.rules.frame import HazardState, MudView
from balloon_app.cave_game.rules.hazards.hazard import Hazard, Touch
from balloon_app.cave_game.rules.hero.flyer import Flyer
from balloon_app.cave_game.rules.space import CELL, in_space, point_at

REST_SECONDS = (1.6, 0.4)  # between bubbles, at difficulty 0 and 1; up to a second more by chance
RISE_SPEED = (0.32, 0.46)  # m/s
BURST_SECONDS = 0.25
WOBBLE = 0.03  # m
LOAD = 0.65  # of the most that the balloon can carry
CUSHIONED_LOAD = 0.2
SPLAT_SPEED = 0.35  # m/s, downward


class MudPool(Hazard):
    def __init__(self, cavern: Cavern, index: int, asset: Asset) -> None:
        super().__init__(cavern, index, point_at(asset.anchor))
        self._radius = asset.radius * CELL
        self.spiked = 0  # bubbles
        self._rise = asset.reach * CELL - self._radius
        self.begin(HazardState.IDLE, cavern.random.uniform(0.1, 3.0))

    def perform(self, finished: bool, flyer: Flyer | None) -> None:
        cavern = self.cavern
        cavern.emit(CaveEventKind.MUD_SIMMER, self.home, source=self.index)
        if self.state == HazardState.IDLE and finished:
            self.warn(CaveEventKind.MUD_SWELL)
        elif self.state == HazardState.WARNING:
            self.place = self.home + 1j * self._radius * self.progress**2
            if finished:
                self.begin(HazardState.STRIKING, self._rise / cavern.scaled(RISE_SPEED))
        elif self.state == HazardState.STRIKING:
            sway = WOBBLE * math.sin(4 * self.elapsed)
            self.place = self.home + complex(sway, self._radius + self._rise * self.progress)
            if finished or (flyer and self._strike(flyer)):
                cavern.emit(CaveEventKind.MUD_BURST, self.place, source=self.index)
                cavern.effects.spray(effects.MUD, self.place, 0.3j, self._radius)
                self.begin(HazardState.RECOVERING, BURST_SECONDS)
        elif finished:
            self.place = self.last_place = self.home
            self.begin(HazardState.IDLE, cavern.scaled(REST_SECONDS) + cavern.random.random())

    def view(self, blend: float) -> MudView:
        grown = {HazardState.WARNING: math.sqrt(self.progress), HazardState.STRIKING: 1.0}.get(
            self.state, 0.0
        )
        center = in_space(self.place_at(blend))
        return MudView(
            self.index, in_space(self.home), center, self._radius * grown, self.state, self.progress
        )

    def _strike(self, flyer: Flyer) -> bool:
        """Returns whether the bubble met the balloon."""
        met = self.touching(flyer, self.place, self.place, (self._radius, self._radius))
        if met is None:
            return False
        part, vertex = met
        point = flyer.body.point(vertex)
        if part == Touch.SPIKE:
            self.cavern.effects.spray(effects.STARS, point)
            self.spiked += 1
            return True
        load = LOAD if part == Touch.SKIN else CUSHIONED_LOAD
        flyer.mud.stick(vertex, load)
        flyer.body.push(-1j * SPLAT_SPEED * load / LOAD)
        flyer.body.touch(point, load)
        flyer.emit(CaveEventKind.MUD_SPLAT, load / LOAD, point)
        return True
