"""What a pop leaves behind: scraps, confetti, sparks and water. None of it acts on the balloons."""

from collections import deque
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from balloon_app.base.tick import TICK
from balloon_app.base.vectors import Bounds
from balloon_app.mesh.geometry import Floats
from balloon_app.scene.colours import COLOURS, Colour
from balloon_app.scene.debris.particles import CONFETTI, SPARKS, Particles
from balloon_app.scene.debris.scraps import TornSkin
from balloon_app.scene.debris.water import Spill
from balloon_app.scene.events import Event
from balloon_app.scene.frame import BALLOON_RADIUS, BalloonView, ScrapView
from balloon_app.toy.rules import room_plan
from balloon_app.toy.rules.spills import Spills

# Those that burst in one tick, such as a banner's letters, are a volley. It does not count against itself.
MAX_TORN_SKINS = 10
MAX_TORN_VERTICES = 24_000  # in all but the newest skin
MOST_WAITING = 4  # Skins are torn in turn, and this many may wait. Any more leave only confetti.
LARGEST_VOLLEY = 64
BUSY = 4000  # moving vertices, for each tick that the next skin waits
WATCHED = 1.6  # s for which the newest scraps are worth keeping in view
SPLASH_REACH = 0.3  # m round where water lands that are worth keeping in view
FRESH = 30.0  # s for which a replay is offered
CONFETTI_PER_POP = 190  # at the usual size
SPARKS_PER_POP = 160  # from one that glows
SPARKS_PER_TOUCH = 22  # at full strength


class Pop(NamedTuple):
    """The instant of a burst, for a replay."""

    skin: TornSkin
    contents: Particles  # that were inside it, or that its water will throw
    spill: Spill | None
    pinned: bool


class _Burst(NamedTuple):
    """One that waits its turn to be torn."""

    view: BalloonView
    vertex: int
    drift: Floats  # m/s
    contents: Particles
    spill: Spill | None
    pinned: bool
    volley: int  # the tick


class Debris:
    """Has a random stream of its own, so that cosmetics never change what happens in play."""

    def __init__(self, seed: int = 0) -> None:
        self._random = np.random.default_rng(seed)
        self._skins: list[TornSkin] = []
        self._waiting: deque[_Burst] = deque(maxlen=LARGEST_VOLLEY)
        self._ticks = 0
        self._volley: tuple[int, int] = (-1, 0)  # that is being torn, and how many of its skins have been
        self._since_tear = WATCHED  # s
        self.last_pop: Pop | None = None
        self.particles = Particles(self._random)
        self.water = Spills(self._random, self.particles)
        self.confine(room_plan.BOUNDS)

    def confine(self, bounds: Bounds) -> None:
        """To a room of this size."""
        self._bounds = self.water.bounds = bounds
        self.particles.confine(bounds)

    def burst(self, view: BalloonView, vertex: int, velocities: ArrayLike, pinned: bool = False) -> None:
        """Tear a balloon open from this vertex. `velocities` are its vertices', in m/s."""
        drift = np.asarray(velocities, dtype=np.float64).reshape(-1, 3).mean(axis=0)
        spill = self.water.spill(view, drift) if view.liquid else None
        contents = spill.drops if spill else self._scatter(view, drift)
        self._waiting.append(_Burst(view, vertex, drift, contents, spill, pinned, self._ticks))
        earlier = self._waiting[0].volley
        if len(self._waiting) > MOST_WAITING and earlier not in (self._ticks, self._waiting[1].volley):
            self._waiting.popleft()
        self._tear()

    def _scatter(self, view: BalloonView, drift: Floats) -> Particles:
        """Throw out what was inside, and return it as it was there."""
        size = view.radius / BALLOON_RADIUS
        count = max(round(SPARKS_PER_POP if view.look.glows else CONFETTI_PER_POP * min(size, 2.0)), 1)
        offsets = view.positions[self._random.integers(len(view.positions), size=count)] - view.center
        offsets *= self._random.uniform(0.15, 0.8, (count, 1))
        blast = offsets / view.radius * (3.9 * size**0.5) + drift + (0.0, 0.8, 0.0)
        contents = Particles(self._random, self._bounds)
        if view.look.glows:
            contents.add(SPARKS, offsets + view.center, blast, self._glints(view.colour, count))
        else:
            colours = self._random.choice(np.array([*COLOURS.values(), (1.0, 0.97, 0.9)]), count)
            contents.add(
                CONFETTI, offsets + view.center, blast, colours * self._random.uniform(0.93, 1, (count, 3))
            )
        self.particles.join(contents)
        return contents

    @property
    def just_popped(self) -> bool:
        return self.last_pop is not None and self._since_tear < FRESH

    @property
    def focus(self) -> tuple[Floats, float] | None:
        """The centre and radius of a ball that holds most of the newest scraps, until they have landed."""
        if self._since_tear >= WATCHED or not self._skins:
            return None
        if self.last_pop and self.last_pop.spill:
            return self.last_pop.spill.place + (0, 0.1, 0), SPLASH_REACH
        points = self._skins[-1].view(1.0).positions[::16].astype(np.float64)
        return points.mean(axis=0), 1.5 * float(np.linalg.norm(points.std(axis=0)))

    def _tear(self) -> None:
        """The next in turn, if it is time: the more skins are moving, the longer it waits."""
        if not self._waiting:
            return
        moving = [skin.vertex_count for skin in self._skins if skin.moving]
        torn = self._volley[1] if self._volley[0] == self._waiting[0].volley else 0
        if self._since_tear < (0.5 + (sum(moving) // BUSY if torn else len(moving) // 2)) * TICK:
            return
        view, vertex, drift, contents, spill, pinned, volley = self._waiting.popleft()
        self._volley = volley, torn + 1
        while self._skins and (
            len(self._skins) >= max(MAX_TORN_SKINS, torn + 1)
            or sum(skin.vertex_count for skin in self._skins) > MAX_TORN_VERTICES
        ):
            del self._skins[0]
        self._skins.append(TornSkin(view, vertex, drift, self._bounds, self._random))
        self.last_pop, self._since_tear = Pop(self._skins[-1], contents, spill, pinned), 0.0

    def celebrate(self, position: ArrayLike) -> None:
        """A fountain of confetti."""
        velocities = self._random.normal((0, 2.5, 0), 1.8, (CONFETTI_PER_POP, 3))
        colours = self._random.choice(np.array(list(COLOURS.values())), CONFETTI_PER_POP)
        shades = self._random.uniform(0.93, 1, colours.shape)
        self.particles.add(CONFETTI, position, velocities, colours * shades)

    def spark(self, position: ArrayLike, strength: float, colour: Colour) -> None:
        """A puff of sparks. `strength` is 0..1, and even the weakest gives one."""
        strength = min(max(strength, 0.0), 1.0)
        count = max(round(SPARKS_PER_TOUCH * strength), 1)
        velocities = self._random.normal(0, 0.15 + 0.6 * strength, (count, 3))
        self.particles.add(SPARKS, position, velocities, self._glints(colour, count))

    def tick(self) -> list[Event]:
        """Advance by 1/60 s, and return what is heard."""
        self._tear()
        self._ticks, self._since_tear = self._ticks + 1, self._since_tear + TICK
        for skin in self._skins:
            skin.tick(self.particles.ledges)
        self._skins = [skin for skin in self._skins if not skin.gone]
        self.particles.tick()
        return self.water.tick()

    def scraps(self, blend: float = 1.0) -> tuple[ScrapView, ...]:
        """`blend` runs from 0, the tick before the last, to 1, the last."""
        whole = (
            ScrapView(
                view.positions,
                view.skin.faces,
                view.look,
                view.colour,
                None,
                view,
                view.skin.vertices,
                neck=view.neck,
            )
            for view, *_ in self._waiting
        )
        return (
            *(skin.view(blend) for skin in self._skins),
            *self.water.views(blend),
            *whole,
        )

    def _glints(self, colour: Colour, count: int) -> NDArray[np.float64]:
        """Colours between this one and white."""
        return 1 - (1 - np.array(colour)) * self._random.uniform(0.3, 1.0, (count, 1))
