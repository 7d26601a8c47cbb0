"""Level surfaces above the floor, such as a table's top, on which debris lands."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from balloon_app.base.vectors import Floats, Vector

Points = NDArray[np.floating]
SUNK = 0.02  # m beneath a ledge's top, from which a thing counts as being under it


class Ledge(NamedTuple):
    top: Vector  # m, its middle
    half: tuple[float, float]  # m, along x and z
    round: bool = False

    def beyond(self, points: Floats) -> Floats:
        """The level way from its edge to each point. It is zero for those that are over it or under it."""
        offsets = (points - self.top) * (1, 0, 1)
        if self.round:
            distances = np.linalg.norm(offsets, axis=-1, keepdims=True)
            return offsets * np.maximum(1 - self.half[0] / (distances + 1e-12), 0)
        reach = np.array([self.half[0], 0, self.half[1]])
        return offsets - np.clip(offsets, -reach, reach)

    def catches(self, points: Points) -> NDArray[np.bool_]:
        x, z = (points[..., 0] - self.top[0]) / self.half[0], (points[..., 2] - self.top[2]) / self.half[1]
        over = x * x + z * z < 1 if self.round else np.maximum(abs(x), abs(z)) < 1
        return over & (points[..., 1] > self.top[1] - SUNK)


Ledges = tuple[Ledge, ...]


def heights_under(points: Points, ledges: Ledges) -> Floats:
    """Above the floor, in m, of what each point would come down on."""
    heights = np.zeros(points.shape[:-1])
    for ledge in ledges:
        heights = np.maximum(heights, ledge.top[1] * ledge.catches(points))
    return heights
