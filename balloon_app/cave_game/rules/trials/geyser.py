"""A nozzle with a stone lid. Steam streams through it, until a swollen balloon plugs it and is shot out."""

from balloon_app.base.tick import TICK
from balloon_app.cave.level import Trial
from balloon_app.cave_game.rules import effects
from balloon_app.cave_game.rules.cavern import Cavern
from balloon_app.cave_game.rules.events import CaveEventKind
from balloon_app.cave_game.rules.hero.flyer import LARGEST, Flyer
from balloon_app.cave_game.rules.space import along, clamp
from balloon_app.cave_game.rules.trials.barrier import Barrier
from balloon_app.scene.events import EventKind

LID = 0.07  # m thick
INTAKE = 0.62  # m before its middle, from where the steam draws the balloon in
STREAM_SPEED = 0.55  # m/s: less than the balloon can back out against
CENTRING = 7.0  # 1/s
SEALED = 0.985  # of the nozzle's width that the skin must fill
CHARGE_SECONDS, LEAK_SECONDS = 1.0, 0.33  # for the pressure to rise, and to fall
THRUST = 2.2  # N, at full pressure
LID_STRENGTH = 1.4  # N
JET_SPEED, JET_LENGTH = 5.0, 0.4  # m/s, and m past the mouth over which it fades
FLIGHT_SECONDS = 0.3


class Geyser(Barrier):
    def __init__(self, cavern: Cavern, trial: Trial) -> None:
        super().__init__(cavern, trial)
        self._lid = self.add_box(self.half_length + LID / 2, LID, 4 * self.half_width)

    def blow(self, flyer: Flyer) -> complex:
        here = self.local(flyer.body.center)
        if not (-INTAKE < here.real < self.half_length and abs(here.imag) < 0.4):
            return 0j
        strength = clamp((here.real + INTAKE) / 0.25)
        flyer.refill()
        return strength * complex(STREAM_SPEED, -CENTRING * here.imag) * self.way

    def perform(self, flyer: Flyer | None) -> None:
        cavern = self.cavern
        if flyer and self._plugged_by(flyer):
            self.strain = min(self.strain + TICK / CHARGE_SECONDS, 1.0)
            flyer.emit(EventKind.CREAK, self.strain)
            cavern.effects.jolt(0.25 * self.strain)
        else:
            self.strain = max(self.strain - TICK / LEAK_SECONDS, 0.0)
            cavern.emit(CaveEventKind.VENT, self.center, source=id(self))
        if flyer and (self.strain or flyer.afloat):
            self._press(flyer)

    def _press(self, flyer: Flyer) -> None:
        """The steam or a flood pushes the balloon, and the balloon the lid."""
        body, here = flyer.body, self.local(flyer.body.center)
        reached = clamp(1 - (here.real - self.half_length) / JET_LENGTH) * (abs(here.imag) < self.half_width)
        lagging = clamp(1 - along(body.velocity, self.way) / JET_SPEED)
        body.push(self.way * THRUST * self.strain * reached * lagging * TICK / body.physics.inertia)
        if self.beaten:
            flyer.glide(FLIGHT_SECONDS * reached)
        elif -along(body.force_from(self._lid), self.way) > LID_STRENGTH:
            self._blow_the_lid()

    def _blow_the_lid(self) -> None:
        cavern, mouth = self.cavern, self.placed(self.half_length)
        self.beaten_for = 0.0
        cavern.world.remove(self._lid)
        cavern.emit(CaveEventKind.GEYSER_BLAST, mouth)
        cavern.effects.spray(effects.SHARDS, mouth, 1.6 * self.way, 0.1)
        cavern.effects.spray(effects.STEAM, mouth, 1.8 * self.way, 0.08)
        cavern.effects.jolt(0.9)

    def _plugged_by(self, flyer: Flyer) -> bool:
        """A narrow model never touches both walls, so for that it is enough to swell fully."""
        here = self.local(flyer.body.center)
        if abs(here.real) > self.half_length or abs(here.imag) > self.half_width:
            return False
        across = ((flyer.body.points() - self.center) / self.way).imag
        filled = bool(across.max() - across.min() > SEALED * 2 * self.half_width)
        return flyer.body.physics.scale > (1.1 if filled else 0.98 * LARGEST)
