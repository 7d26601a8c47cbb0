"""What a pop leaves behind: scraps, confetti and sparks. None of it acts on the balloons."""

import numpy as np
from numpy.typing import ArrayLike, NDArray

from balloon_app.balloon.colours import COLOURS, Colour
from balloon_app.balloon.particles import CONFETTI, SPARKS, Particles
from balloon_app.balloon.scraps import TornSkin
from balloon_app.balloon.views import BALLOON_RADIUS, BalloonView, ScrapView
from balloon_app.toy.rules import room

MAX_TORN_SKINS = 10
MAX_TORN_VERTICES = 24_000  # in all but the newest skin
CONFETTI_PER_POP = 190  # at the usual size
SPARKS_PER_POP = 160  # from one that glows
SPARKS_PER_TOUCH = 22  # at full strength


class Debris:
    """Has a random stream of its own, so that cosmetics never change what happens in play."""

    def __init__(self, seed: int = 0) -> None:
        self._random = np.random.default_rng(seed)
        self._skins: list[TornSkin] = []
        self._confetti = Particles(CONFETTI, room.BOUNDS, self._random)
        self._sparks = Particles(SPARKS, room.BOUNDS, self._random)

    def burst(self, view: BalloonView, vertex: int, velocities: ArrayLike) -> None:
        """Tear a balloon open from this vertex. `velocities` are its vertices', in m/s."""
        drift = np.asarray(velocities, dtype=np.float64).reshape(-1, 3).mean(axis=0)
        while self._skins and (
            len(self._skins) >= MAX_TORN_SKINS
            or sum(skin.vertex_count for skin in self._skins) > MAX_TORN_VERTICES
        ):
            del self._skins[0]
        self._skins.append(TornSkin(view, vertex, drift, room.BOUNDS, self._random))

        size = view.radius / BALLOON_RADIUS
        count = round(SPARKS_PER_POP if view.look.glows else CONFETTI_PER_POP * min(size, 2.0))
        offsets = view.positions[self._random.integers(len(view.positions), size=count)] - view.center
        offsets *= self._random.uniform(0.15, 0.8, (count, 1))
        blast = offsets / view.radius * (3.9 * size**0.5) + drift + (0.0, 0.8, 0.0)
        if view.look.glows:
            self._sparks.add(offsets + view.center, blast, self._glints(view.colour, count))
        else:
            colours = self._random.choice(np.array([*COLOURS.values(), (1.0, 0.97, 0.9)]), count)
            self._confetti.add(
                offsets + view.center, blast, colours * self._random.uniform(0.93, 1, (count, 3))
            )

    def spark(self, position: ArrayLike, strength: float, colour: Colour) -> None:
        """A puff of sparks. `strength` is 0..1, and even the weakest gives one."""
        strength = min(max(strength, 0.0), 1.0)
        count = max(round(SPARKS_PER_TOUCH * strength), 1)
        velocities = self._random.normal(0, 0.15 + 0.6 * strength, (count, 3))
        self._sparks.add(np.tile(position, (count, 1)), velocities, self._glints(colour, count))

    def tick(self) -> None:
        """Advance by 1/60 s."""
        for skin in self._skins:
            skin.tick()
        self._skins = [skin for skin in self._skins if not skin.gone]
        self._confetti.tick()
        self._sparks.tick()

    def scraps(self, blend: float = 1.0) -> tuple[ScrapView, ...]:
        """`blend` runs from 0, the tick before the last, to 1, the last."""
        return tuple(skin.view(blend) for skin in self._skins)

    def confetti(self, blend: float = 1.0) -> NDArray[np.float32]:
        rows, left = self._confetti.rows(blend)
        rows[:, 6] *= np.minimum(8 * left, 1)
        return rows

    def sparks(self, blend: float = 1.0) -> NDArray[np.float32]:
        rows, left = self._sparks.rows(blend)
        rows[:, 7] = left * (0.75 + 0.25 * np.sin(rows[:, 7]))
        return rows

    def _glints(self, colour: Colour, count: int) -> NDArray[np.float64]:
        """Colours between this one and white."""
        return 1 - (1 - np.array(colour)) * self._random.uniform(0.3, 1.0, (count, 1))
