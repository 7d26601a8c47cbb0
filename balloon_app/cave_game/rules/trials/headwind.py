"""A band of wind that no balloon can fly against. A bump off the pad before it carries one across."""

from balloon_app.cave.course.stonework import PAD_FACE
from balloon_app.cave_game.rules.events import CaveEventKind
from balloon_app.cave_game.rules.hero.flyer import Flyer
from balloon_app.cave_game.rules.space import CELL, clamp
from balloon_app.cave_game.rules.trials.barrier import Barrier

WIND_SPEED = 2.2  # m/s
EDGE = 0.06  # m over which it rises
BREEZE = 0.3  # m/s, on from there to the pad, where it leaves the balloon
CENTRING = 2.0  # 1/s


class Headwind(Barrier):
    def blow(self, flyer: Flyer) -> complex:
        here, (left, right) = self.local(flyer.body.center), self.trial.sides
        if not -CELL * (right + 1) < here.imag < CELL * (left + 1):
            return 0j
        if CELL * PAD_FACE < here.real < -self.half_length and abs(here.imag) < 0.3:
            return -complex(BREEZE, CENTRING * here.imag) * self.way
        return -self.way * WIND_SPEED * clamp((self.half_length - abs(here.real)) / EDGE)

    def perform(self, flyer: Flyer | None) -> None:
        self.cavern.emit(CaveEventKind.DRAUGHT, self.center, 0.7, source=id(self))
        if flyer and not self.beaten and abs(self.local(flyer.body.center) - 0.5) < 0.5 - self.half_length:
            self.beaten_for = 0.0
