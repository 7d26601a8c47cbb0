"""Everything in a level that acts, brought to life from its assets."""

from balloon_app.cave import Kind
from balloon_app.cave_game.rules.cavern import Cavern
from balloon_app.cave_game.rules.frame import HazardState
from balloon_app.cave_game.rules.hazards.air import GasVent
from balloon_app.cave_game.rules.hazards.draughts import draughts_of
from balloon_app.cave_game.rules.hazards.mud import MudPool
from balloon_app.cave_game.rules.hazards.spiders import Spider
from balloon_app.cave_game.rules.hazards.stalactites import Stalactite
from balloon_app.cave_game.rules.hero.flyer import Flyer
from balloon_app.cave_game.rules.waymarks import Checkpoint, DeadEnd, Drip


class Furnishings:
    """`flyer` is None wherever the balloon is out of play: not yet started, popped, or escaped."""

    def __init__(self, cavern: Cavern) -> None:
        self._cavern = cavern
        self.stalactites = [Stalactite(cavern, *found) for found in cavern.assets(Kind.STALACTITE)]
        self.muds = [MudPool(cavern, *found) for found in cavern.assets(Kind.MUD_BUBBLE)]
        self.spiders = [Spider(cavern, *found) for found in cavern.assets(Kind.SPIDER)]
        self.vents = [GasVent(cavern, *found) for found in cavern.assets(Kind.GAS_VENT)]
        self.draughts = draughts_of(cavern)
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
                stirring |= not draught.steady and draught.act != HazardState.IDLE
        return wind, stirring

    def live(self, flyer: Flyer | None, time: float) -> None:
        """A tick of all the rest. Hazards that are far away fall asleep."""
        for hazard in (*self.stalactites, *self.muds, *self.spiders):
            if self._cavern.near(hazard.home) or hazard.act != HazardState.IDLE:
                hazard.tick(flyer)
        for drip in self.drips:
            drip.tick(time)
        for dead_end in self.dead_ends:
            dead_end.tick(flyer.body.center if flyer else None, time)
