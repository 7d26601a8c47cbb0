"""Contacts, as events."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from balloon_app.mesh.geometry import Floats
from balloon_app.physics.arena import Arena
from balloon_app.physics.balloon import Balloon
from balloon_app.physics.kernels.collision.records import TOUCH
from balloon_app.physics.obstacle import Obstacle


@dataclass(frozen=True, eq=False)
class Contact:
    """All that passed between a balloon and one other thing during one tick."""

    balloon: Balloon
    other: Balloon | Obstacle
    position: Floats  # m, the centre of pressure
    impulse: Floats  # N·s on `balloon`, with friction; another balloon received the opposite
    slip: float  # m/s at which the two surfaces slid


class TickContacts:
    """A copy of one tick's raw records, which become `Contact`s only if someone asks."""

    def __init__(self, arena: Arena, balloons: Sequence[Balloon], obstacles: Sequence[Obstacle]) -> None:
        self._balloons, self._obstacles = balloons, obstacles
        self._counts, self._bytes = arena.touches()

    def __iter__(self) -> Iterator[Contact]:
        if not self._bytes.size:
            return
        table = self._bytes.view(TOUCH)
        listed = np.arange(table.shape[1]) < self._counts[:, None]
        foreign = table["other"] != np.arange(len(self._counts))[:, None]
        owners, places = np.nonzero(listed & foreign & (table["weight"] > 0))
        touches = table[owners, places]
        # Each of two balloons holds half of their contact; the pair is reported once, from the older one.
        swapped = (touches["other"] >= 0) & (touches["other"] < owners)
        pairs = np.stack([owners, touches["other"]], axis=1)
        pairs, merged = np.unique(
            np.where(swapped[:, None], pairs[:, ::-1], pairs), axis=0, return_inverse=True
        )
        impulses = np.where(swapped[:, None], -touches["impulse"], touches["impulse"])
        sums = np.zeros((len(pairs), 8))
        np.add.at(
            sums,
            merged.ravel(),
            np.column_stack([impulses, touches["position_sum"], touches["slip_sum"], touches["weight"]]),
        )
        means = sums[:, 3:7] / sums[:, 7:]
        for (index, other), impulse, mean in zip(pairs.tolist(), sums[:, :3], means, strict=True):
            met = self._balloons[other] if other >= 0 else self._obstacles[-1 - other]
            yield Contact(self._balloons[index], met, mean[:3], impulse, float(mean[3]))
