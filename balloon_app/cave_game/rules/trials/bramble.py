"""A thicket that shrinks from light, and the lantern that the balloon must carry to it on its string."""

import numpy as np

from balloon_app.base.tick import TICK
from balloon_app.cave.level import Trial
from balloon_app.cave_game.rules import effects
from balloon_app.cave_game.rules.cavern import Cavern
from balloon_app.cave_game.rules.events import CaveEventKind
from balloon_app.cave_game.rules.frame import LanternView
from balloon_app.cave_game.rules.hero.flyer import Flyer
from balloon_app.cave_game.rules.space import in_plane, in_space, point_at
from balloon_app.cave_game.rules.trials.barrier import Barrier
from balloon_app.physics.obstacle import Sphere

THICKNESS = 0.2  # m, of the thicket
WITHER_RANGE = 0.72  # m from the lantern
LANTERN_RADIUS = 0.045  # m
LANTERN_MASS = 0.005  # kg
GRAVITY = 4.5  # m/s²
AIR_DRAG = 1.2  # 1/s, on the lantern
STRING = 0.16  # m
REEL_SPEED = 0.7  # m/s at which a longer string is taken in
PICK_UP = 0.36  # m from the balloon's centre
_LAST_REST = -0.3 + 0j  # where it is hung up, in the thicket's frame


class Bramble(Barrier):
    def __init__(self, cavern: Cavern, trial: Trial) -> None:
        super().__init__(cavern, trial)
        assert trial.lantern
        self._thicket = self.add_box(0j, THICKNESS, 3 * self.half_width)
        self.lantern = self._hook = point_at(trial.lantern)
        self._load: _CarriedLantern | None = None

    @property
    def carried(self) -> bool:
        return self._load is not None

    def perform(self, flyer: Flyer | None) -> None:
        cavern = self.cavern
        if self._load and flyer is not self._load.flyer:
            self._put_down()
        if self._load:
            self.lantern = self._load.tick()
            if abs(self.lantern - self.center) < WITHER_RANGE and cavern.rock.in_sight(
                self.lantern, self.center
            ):
                self._wither()
            return
        self.lantern += 4 * TICK * (self._hook - self.lantern)
        near = flyer is not None and abs(flyer.body.center - self._hook) < PICK_UP
        if flyer and near and not self.beaten and cavern.rock.in_sight(flyer.body.center, self._hook):
            self._load = _CarriedLantern(cavern, flyer, self._hook)
            cavern.emit(CaveEventKind.LANTERN_TAKEN, self._hook)
            cavern.effects.spray(effects.STARS, self._hook)

    def lantern_view(self) -> LanternView:
        if self._load:
            cord = self._load.string.points
        else:
            top = self.lantern + 1j * (self.cavern.rock.cast(self.lantern, 1j, 3.0) or 0.0)
            cord = np.array([in_space(top), in_space(self.lantern)])
        waiting = not (self.carried or self.beaten)
        return LanternView(in_space(self.lantern), cord.astype(np.float32), waiting, self.carried)

    def _put_down(self) -> None:
        assert self._load
        self._load.release()
        self._load = None

    def _wither(self) -> None:
        cavern = self.cavern
        self.beaten_for, self._hook = 0.0, self.placed(_LAST_REST)
        self._put_down()
        cavern.world.remove(self._thicket)
        cavern.emit(CaveEventKind.BRAMBLE_WITHER, self.center)
        for spray in (effects.LEAVES, effects.STARS):
            cavern.effects.spray(spray, self.center, 0j, 0.18)


class _CarriedLantern:
    """The lantern as a body of the solver's, on a string from the neck."""

    def __init__(self, cavern: Cavern, flyer: Flyer, place: complex) -> None:
        self.flyer, self._world = flyer, cavern.world
        self._body = self._world.add_body(
            Sphere(in_space(place), LANTERN_RADIUS, friction=0.05), LANTERN_MASS
        )
        neck = flyer.body.balloon.neck
        self.string = flyer.body.physics.tie(
            neck, self._body, max(abs(flyer.body.point(neck) - place), STRING)
        )

    def tick(self) -> complex:
        """The world has no gravity, so the lantern is given its own. Returns where it is."""
        body = self._body
        place, velocity = in_plane(body.position), in_plane(body.velocity)
        velocity -= TICK * (AIR_DRAG * velocity + 1j * GRAVITY)
        body.velocity = velocity.real, velocity.imag, -10 * float(body.position[2])
        self.string.length = max(self.string.length - REEL_SPEED * TICK, STRING)
        return place

    def release(self) -> None:
        self.string.release()
        self._world.remove(self._body)
