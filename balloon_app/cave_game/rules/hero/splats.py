"""Mud on the balloon. It sticks where it lands, and drips off."""

from balloon_app.base.tick import TICK
from balloon_app.base.vectors import Vector
from balloon_app.cave_game.rules import effects
from balloon_app.cave_game.rules.hero.body import PlanarBody
from balloon_app.scene.frame import BalloonView

MUD_WEIGHT = 1.7  # m/s²: that of a full load, over the balloon's inertia
MUD_SECONDS = 7.0  # for a full load to drip off


class Splats:
    def __init__(self, sprays: effects.Effects, body: PlanarBody) -> None:
        self._effects, self._body = sprays, body
        self._loads: dict[int, float] = {}  # by vertex
        self._ticks = 0

    @property
    def load(self) -> float:
        """0..1, of the most that the balloon can carry."""
        return min(sum(self._loads.values()), 1.0)

    def stick(self, vertex: int, load: float) -> None:
        self._loads[vertex] = self._loads.get(vertex, 0.0) + load
        total = max(sum(self._loads.values()), 1.0)
        self._loads = {where: each / total for where, each in self._loads.items()}

    def weights(self) -> dict[int, float]:
        """In N, by the vertex that carries each."""
        full = MUD_WEIGHT * self._body.physics.inertia if self._loads else 0.0
        return {vertex: full * load for vertex, load in self._loads.items()}

    def tick(self) -> None:
        self._ticks += 1
        dripped = TICK / MUD_SECONDS / max(len(self._loads), 1)
        self._loads = {vertex: load - dripped for vertex, load in self._loads.items() if load > dripped}
        for vertex in self._loads if self._ticks % 6 == 0 else ():
            self._effects.spray(effects.MUD_DRIP, self._body.point(vertex), self._body.velocity, 0.02)

    def shake_off(self) -> None:
        for vertex in self._loads:
            self._effects.spray(effects.MUD, self._body.point(vertex), 0j, 0.04)
        self._loads = {}

    def view(self, balloon: BalloonView) -> tuple[tuple[Vector, float], ...]:
        return tuple(
            (tuple(balloon.positions[vertex].tolist()), load) for vertex, load in self._loads.items()
        )
