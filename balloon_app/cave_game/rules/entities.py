"""Everything in a level that moves or reacts, made from its assets."""

from collections.abc import Collection

from balloon_app.cave import Kind
from balloon_app.cave.level import TrialKind
from balloon_app.cave_game.rules.campaign import Topic
from balloon_app.cave_game.rules.cavern import Cavern
from balloon_app.cave_game.rules.fireflies import Fireflies
from balloon_app.cave_game.rules.flood.flood import Flood
from balloon_app.cave_game.rules.frame import HazardState
from balloon_app.cave_game.rules.hazards.draughts import draughts_of
from balloon_app.cave_game.rules.hazards.mud import MudPool
from balloon_app.cave_game.rules.hazards.spiders import Spider
from balloon_app.cave_game.rules.hazards.stalactites import Stalactite
from balloon_app.cave_game.rules.hazards.vents import GasVent
from balloon_app.cave_game.rules.hero.aiming import Threat
from balloon_app.cave_game.rules.hero.flyer import Flyer
from balloon_app.cave_game.rules.landmarks import Checkpoint, DeadEnd, Drip
from balloon_app.cave_game.rules.space import nearest_on
from balloon_app.cave_game.rules.trials.barrier import Barrier
from balloon_app.cave_game.rules.trials.bramble import Bramble
from balloon_app.cave_game.rules.trials.cracks import Crack, cracks_of
from balloon_app.cave_game.rules.trials.gate import Gate
from balloon_app.cave_game.rules.trials.geyser import Geyser
from balloon_app.cave_game.rules.trials.headwind import Headwind
from balloon_app.cave_game.rules.trials.web import Web

_BARRIERS: dict[TrialKind, type[Barrier]] = {
    TrialKind.GEYSER: Geyser,
    TrialKind.GATE: Gate,
    TrialKind.HEADWIND: Headwind,
    TrialKind.BRAMBLE: Bramble,
    TrialKind.WEB: Web,
}
_THREAT_RANGE = 2.5  # m from where a hazard lives


class Entities:
    """`flyer` is None wherever the balloon is out of play: not yet started, popped, or escaped."""

    def __init__(self, cavern: Cavern, spares: Collection[Topic]) -> None:
        self._cavern = cavern
        falls = Topic.FALLING not in spares
        self.stalactites = [Stalactite(cavern, *found, falls) for found in cavern.assets(Kind.STALACTITE)]
        self.muds = [MudPool(cavern, *found) for found in cavern.assets(Kind.MUD_BUBBLE)]
        self.spiders = [Spider(cavern, *found) for found in cavern.assets(Kind.SPIDER)]
        self.vents = [GasVent(cavern, *found) for found in cavern.assets(Kind.GAS_VENT)]
        self.draughts = draughts_of(cavern, Topic.GUSTS not in spares)
        trials = cavern.level.trials
        self.barriers = [_BARRIERS[trial.kind](cavern, trial) for trial in trials if trial.kind in _BARRIERS]
        self.brambles = [barrier for barrier in self.barriers if isinstance(barrier, Bramble)]
        self.flood = Flood(cavern, self.barriers) if cavern.level.floods else None
        self.cracks = [Crack(cavern, *crack) for crack in cracks_of(cavern.level)]
        self.fireflies = Fireflies(cavern)
        self.checkpoints = [Checkpoint(cavern, *found) for found in cavern.assets(Kind.CHECKPOINT)]
        self.dead_ends = [DeadEnd(cavern, *found) for found in cavern.assets(Kind.DEAD_END)]
        self.drips = [Drip(cavern, *found) for found in cavern.assets(Kind.DRIP)]

    def blow(self, flyer: Flyer | None) -> tuple[complex, bool]:
        """A tick of the air. Returns the wind at the balloon, and whether a gust is on or coming there."""
        wind = sum((vent.tick(flyer) for vent in self.vents if self._cavern.near(vent.mouth)), 0j)
        stirring = False
        for draught in self.draughts:
            draught.tick()
            if flyer and (flow := draught.flow(flyer.body.center)):
                wind += flow * draught.speed
                stirring |= not draught.steady and draught.state != HazardState.IDLE
        if flyer:
            wind += sum(barrier.blow(flyer) for barrier in self.barriers)
        return wind, stirring

    def threats(self, here: complex) -> list[Threat]:
        """Those in plain sight."""
        found = [
            Threat(
                nearest_on(one.place, one.place - 1j * one.length, here),
                soft=False,
                falling=one.state != HazardState.IDLE and abs((one.place - here).real) < 0.3,
            )
            for one in self.stalactites
            if abs(one.home - here) < _THREAT_RANGE and one.state != HazardState.RECOVERING
        ]
        found += [Threat(one.place, soft=True) for one in self.spiders if one.state != HazardState.KNOCKED]
        found += [Threat(one.place, soft=True) for one in self.muds if one.state == HazardState.STRIKING]
        near = [one for one in found if abs(one.point - here) < _THREAT_RANGE / 2]
        return [one for one in near if self._cavern.rock.in_sight(here, here + 0.9 * (one.point - here))]

    def tick(self, flyer: Flyer | None, time: float) -> None:
        """A tick of everything but the air. Hazards that are far away fall asleep."""
        for hazard in (*self.stalactites, *self.muds, *self.spiders):
            if self._cavern.near(hazard.home) or hazard.state != HazardState.IDLE:
                hazard.tick(flyer)
        for barrier in self.barriers:
            barrier.tick(flyer)
        if self.flood:
            self.flood.tick(flyer)
        for crack in self.cracks:
            crack.tick(flyer)
        for drip in self.drips:
            drip.tick(time)
        for dead_end in self.dead_ends:
            dead_end.tick(flyer.body.center if flyer else None, time)
