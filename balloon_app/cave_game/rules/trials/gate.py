"""A stone gate on a ratchet. The balloon slips under its shelf, and lifts it by swelling."""

import numpy as np

from balloon_app.base.tick import TICK
from balloon_app.cave.level import Trial
from balloon_app.cave_game.rules import effects
from balloon_app.cave_game.rules.cavern import Cavern
from balloon_app.cave_game.rules.events import CaveEventKind
from balloon_app.cave_game.rules.hero.flyer import Flyer
from balloon_app.cave_game.rules.space import in_space
from balloon_app.cave_game.rules.trials.barrier import Barrier

THICKNESS = 0.09  # m, of the gate
SHELF_LENGTH, SHELF_THICKNESS = 0.4, 0.045  # m
HEADROOM = 0.225  # m under the shelf: a shrunk balloon fits, and no other
WEIGHT = 0.3  # N: three times what the balloon can lift by flying
LOW_WEIGHT = 0.03  # N, for a model that is too flat to reach the latch by swelling
DRAG = 3.0  # N·s/m, of its runners
TOOTH = 0.025  # m
LATCH = 0.115  # m of lift, past which its counterweight opens it
RISE_SPEED = 0.5  # m/s, at most
SINK_SPEED = 0.15  # m/s, when it is left short of the latch


class Gate(Barrier):
    def __init__(self, cavern: Cavern, trial: Trial) -> None:
        super().__init__(cavern, trial)
        up = 1j * self.way.real  # in its own frame
        shelf = -SHELF_LENGTH / 2 + up * (HEADROOM + SHELF_THICKNESS / 2 - self.half_width)
        self._parts = [
            (self.add_box(0j, THICKNESS, 3 * self.half_width), self.center),
            (self.add_box(shelf, SHELF_LENGTH, SHELF_THICKNESS), self.placed(shelf)),
        ]

    def perform(self, flyer: Flyer | None) -> None:
        before = self.strain
        if self.beaten:
            self.strain = min(self.strain + RISE_SPEED * TICK, 2 * self.half_width)
            return
        if flyer and abs(flyer.body.center - self.center) < 0.7 and (push := self._push(flyer)):
            skin = flyer.body.physics.skin
            tall = np.ptp(skin.vertices[:, 1]) > 1.9 * flyer.body.usual_radius
            self.strain += TICK * min(max(push - (WEIGHT if tall else LOW_WEIGHT), 0.0) / DRAG, RISE_SPEED)
        else:
            self.strain = max(self.strain - SINK_SPEED * TICK, 0.0)
        if self.strain // TOOTH > before // TOOTH:
            self.cavern.emit(CaveEventKind.GATE_CLICK, self.center, self.strain / LATCH)
            self.cavern.effects.spray(effects.GRIT, self.center + 1j * self.half_width, 0j, 0.05)
        for box, home in self._parts if self.strain != before else ():
            box.position = in_space(home + 1j * self.strain)
        if self.strain > LATCH:
            self.beaten_for = 0.0
            for box, _ in self._parts:
                self.cavern.world.remove(box)
            self.cavern.emit(CaveEventKind.GATE_OPEN, self.center)
            self.cavern.effects.spray(effects.STARS, self.center)
            self.cavern.effects.jolt(0.4)

    def _push(self, flyer: Flyer) -> float:
        """In N, upward on the shelf."""
        return -flyer.body.force_from(self._parts[1][0]).imag
