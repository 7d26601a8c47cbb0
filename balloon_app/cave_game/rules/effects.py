"""Particles and scraps. They have a random stream of their own, and never change what happens in play."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from balloon_app.base.tick import TICK
from balloon_app.base.vectors import Bounds
from balloon_app.cave_game.rules.space import in_plane, in_space
from balloon_app.scene.colours import COLOURS, Colour
from balloon_app.scene.debris.particles import ParticleKind, Particles
from balloon_app.scene.debris.scraps import TornSkin
from balloon_app.scene.frame import BalloonView, ScrapView

SCRAP_SECONDS = 1.25
# Scraps pass in front of the rock, so they keep to a band round the pop, this far below and above it.
SCRAP_BAND = (-1.65, 0.35)  # m

_FLAKE = ParticleKind(shape="confetti", fading=0.25, spin=(11, 11))
_SPARK = ParticleKind(shape="sparks", fading=0.6, spin=(22, 22))

GOLD = ((1.0, 0.78, 0.25), (1.0, 0.92, 0.6), (1.0, 0.6, 0.2))


@dataclass(frozen=True)
class Spray:
    colours: tuple[Colour, ...]
    count: int
    speed: tuple[float, float]  # m/s, least and most
    size: tuple[float, float]  # m
    life: tuple[float, float]  # s
    gravity: float = 0.0  # m/s², downward
    drag: float = 3.0  # 1/s
    glows: bool = False  # a spark, rather than a flake

    @cached_property
    def kind(self) -> ParticleKind:
        kind = replace(_SPARK if self.glows else _FLAKE, size=self.size, life=self.life)
        return replace(kind, gravity=self.gravity, drag=self.drag)


CONFETTI = Spray(tuple(COLOURS.values()), 130, (0.5, 3.6), (0.008, 0.014), (1.2, 2.2), 2.2, 5.5)
GRIT = Spray(((0.55, 0.5, 0.47), (0.38, 0.34, 0.33)), 6, (0.05, 0.5), (0.005, 0.011), (0.4, 0.8), 3.5, 2.0)
SHARDS = Spray(((0.8, 0.42, 0.35), (0.5, 0.4, 0.38)), 36, (0.4, 1.8), (0.008, 0.022), (0.5, 1.0), 5.0, 1.5)
MUD = Spray(((0.36, 0.28, 0.18), (0.48, 0.39, 0.26)), 34, (0.3, 1.3), (0.008, 0.018), (0.5, 0.9), 4.5, 2.0)
MUD_DRIP = replace(MUD, count=1, speed=(0.0, 0.15))
PUFF = Spray(((0.75, 0.85, 0.95),), 16, (0.2, 0.9), (0.01, 0.022), (0.25, 0.55), 0.0, 5.0, True)
JET = Spray(((0.6, 1.0, 0.85), (0.9, 1.0, 1.0)), 5, (0.1, 0.5), (0.012, 0.03), (0.25, 0.6), 0.0, 3.0, True)
STEAM = replace(PUFF, count=70, speed=(0.3, 2.2), size=(0.02, 0.045), life=(0.4, 1.0))
SILK = Spray(((0.9, 0.95, 1.0),), 40, (0.2, 1.2), (0.005, 0.011), (0.6, 1.3), 0.8, 3.5)
LEAVES = Spray(((0.3, 0.12, 0.35), (0.5, 0.2, 0.3)), 45, (0.2, 1.1), (0.008, 0.016), (0.8, 1.6), 1.2, 3.5)
GAS = Spray(((0.45, 1.0, 0.8),), 1, (0.02, 0.15), (0.008, 0.018), (0.3, 0.6), -0.3, 3.0, True)
STARS = Spray(GOLD, 22, (0.6, 1.6), (0.012, 0.024), (0.3, 0.6), 0.0, 5.0, True)
GLIMMER = replace(STARS, colours=((0.85, 1.0, 0.45), (1.0, 1.0, 0.8)), speed=(0.3, 1.0))
SPLASH = Spray(((0.55, 0.8, 1.0),), 5, (0.15, 0.45), (0.005, 0.009), (0.25, 0.45), 3.5, 1.0, True)
SPRAY = Spray(((0.85, 0.97, 1.0), (0.5, 0.85, 0.95)), 22, (0.3, 1.1), (0.006, 0.013), (0.35, 0.7), 4.5, 1.0)
SPUME = replace(SPRAY, count=2)
# A checkpoint: a ring no wider than its flower's light, and a few embers.
BLOOM = (
    Spray(GOLD[1:2], 18, (1.6, 1.7), (0.016, 0.022), (0.5, 0.6), 0.0, 4.5, True),
    Spray(GOLD, 14, (0.2, 0.8), (0.01, 0.02), (0.9, 1.6), -0.4, 3.0, True),
)
# The exit: a fast ring, a slower fountain inside it, and embers that hang in the air.
FANFARE = (
    Spray(GOLD[1:2], 80, (3.3, 3.5), (0.018, 0.028), (0.7, 0.9), 0.0, 3.8, True),
    Spray(GOLD, 130, (0.6, 2.7), (0.012, 0.032), (1.0, 1.9), 0.9, 2.8, True),
    Spray((*GOLD, (1.0, 1.0, 1.0)), 50, (0.2, 1.5), (0.008, 0.02), (2.0, 3.4), -0.25, 2.5, True),
)


class Effects:
    def __init__(self, seed: int) -> None:
        self._random = np.random.default_rng(seed)
        self.particles = Particles(self._random)
        self._torn: TornSkin | None = None
        self._torn_age = 0.0  # s
        self.shake = 0.0

    def spray(self, spray: Spray, point: complex, drift: complex = 0j, spread: float = 0.0) -> None:
        """Throw particles every way in the plane, from a ring of radius `spread`."""
        count, uniform = spray.count, self._random.uniform
        angles = uniform(0, 2 * np.pi, count)
        outward = np.column_stack([np.cos(angles), np.sin(angles), uniform(-0.15, 0.3, count)])
        velocities = outward * uniform(*spray.speed, (count, 1)) + in_space(drift)
        colours = np.array(spray.colours)[self._random.integers(len(spray.colours), size=count)]
        self.particles.add(spray.kind, outward * spread + in_space(point), velocities, colours)

    def jolt(self, strength: float) -> None:
        self.shake = max(self.shake, strength)

    def burst(self, view: BalloonView, vertex: int, drift: complex) -> None:
        """Tear the balloon open from this vertex."""
        low, high = (view.center[1] + offset for offset in SCRAP_BAND)
        band = Bounds((-np.inf, low, -np.inf), (np.inf, high, np.inf))
        self._torn = TornSkin(view, vertex, np.array(in_space(drift)), band, self._random)
        self._torn_age = 0.0
        self.spray(CONFETTI, in_plane(view.center), drift + 0.6j, 0.5 * view.radius)
        self.jolt(1.0)

    def tick(self) -> None:
        self.shake = max(self.shake - 2.5 * TICK, 0.0)
        if self._torn:
            self._torn.tick()
            self._torn_age += TICK
            if self._torn_age > SCRAP_SECONDS:
                self._torn = None
        self.particles.tick()

    def scraps(self, blend: float) -> tuple[ScrapView, ...]:
        return (self._torn.view(blend),) if self._torn else ()
