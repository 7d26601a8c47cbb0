"""What the trials share."""

from balloon_app.base.tick import TICK
from balloon_app.cave.course.stonework import THROATS
from balloon_app.cave.level import Trial
from balloon_app.cave_game.rules.cavern import Cavern
from balloon_app.cave_game.rules.frame import TrialView
from balloon_app.cave_game.rules.hero.flyer import REFILL_SECONDS, Flyer
from balloon_app.cave_game.rules.space import CELL, in_space, point_at
from balloon_app.physics.obstacle import Box

_DEPTH = 2.0  # m along z, so that nothing slips round a solid
_FRICTION = 0.1


class Barrier:
    """A trial, at work. In its own frame, real parts run along its heading and imaginary ones to the left."""

    def __init__(self, cavern: Cavern, trial: Trial) -> None:
        self.cavern, self.trial = cavern, trial
        self.center, self.way = point_at(trial.position), point_at(trial.heading) / CELL
        throat = THROATS[trial.kind]
        self.half_width, self.half_length = CELL * throat.half_width, CELL * throat.half_length
        self.strain = 0.0  # see TrialView
        self.beaten_for: float | None = None  # s

    @property
    def beaten(self) -> bool:
        return self.beaten_for is not None

    def local(self, point: complex) -> complex:
        return (point - self.center) / self.way

    def placed(self, local: complex) -> complex:
        return self.center + local * self.way

    def add_box(self, middle: complex, length: float, width: float) -> Box:
        """A solid, in its own frame."""
        x, y = self.way.real, self.way.imag
        turn = ((x, -y, 0), (y, x, 0), (0, 0, 1))
        box = Box(in_space(self.placed(middle)), (length, width, _DEPTH), rotation=turn, friction=_FRICTION)
        self.cavern.world.add_obstacle(box)
        return box

    def blow(self, flyer: Flyer) -> complex:
        """The wind that the balloon feels from it."""
        return 0j

    def tick(self, flyer: Flyer | None) -> None:
        if self.beaten_for is not None:
            self.beaten_for += TICK
            if flyer and self.beaten_for < REFILL_SECONDS:  # It took gas, and may stand where a vent did.
                flyer.refill()
        self.perform(flyer)

    def perform(self, flyer: Flyer | None) -> None:
        raise NotImplementedError

    def view(self) -> TrialView:
        left, right = (CELL * side for side in self.trial.sides)
        center, way = in_space(self.center), in_space(self.way)
        return TrialView(self.trial.kind, center, way, (left, right), self.strain, self.beaten_for)
