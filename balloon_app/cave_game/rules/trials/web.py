"""A web across the way. It throws back a balloon that flies into it, and tears under one that dashes."""

from balloon_app.base.tick import TICK
from balloon_app.cave.level import Trial
from balloon_app.cave_game.rules import effects
from balloon_app.cave_game.rules.cavern import Cavern
from balloon_app.cave_game.rules.events import CaveEventKind
from balloon_app.cave_game.rules.hero.flyer import Flyer
from balloon_app.cave_game.rules.trials.barrier import Barrier

SPRING = 110.0  # m/s² for each m that it is stretched
BREAKING = 0.165  # m of stretch; flying into it gives about 0.1
RINGING = 0.8  # of its stretch is left after each tick


class Web(Barrier):
    def __init__(self, cavern: Cavern, trial: Trial) -> None:
        super().__init__(cavern, trial)
        self._side = 0  # 1 while the balloon pushes on it along the heading, and -1 against

    def perform(self, flyer: Flyer | None) -> None:
        if self.beaten:
            return
        here = self.local(flyer.body.center) if flyer else 1 + 0j
        clear = (
            flyer is None or (-self._side * here.real if self._side else abs(here.real)) > flyer.body.radius
        )
        if flyer is None or clear or abs(here.imag) > 2 * self.half_width:
            self._side, self.strain = 0, -RINGING * self.strain
            return
        if not self._side:
            self._side = -1 if here.real > 0 else 1
            self.cavern.emit(CaveEventKind.WEB_TWANG, self.center)
        self.strain = here.real + self._side * flyer.body.radius
        flyer.body.push(-self.way * SPRING * self.strain * TICK)
        if abs(self.strain) > BREAKING:
            self.beaten_for = 0.0
            self.cavern.emit(CaveEventKind.WEB_TEAR, self.center)
            self.cavern.effects.spray(effects.SILK, self.center, 0.8 * self._side * self.way, 0.15)
            self.cavern.effects.jolt(0.4)
