"""A place that a balloon is held in. It gives when it is poked, and drifts back."""

from dataclasses import dataclass

import numpy as np

from balloon_app.base.vectors import Vector, as_vector
from balloon_app.mesh.geometry import Floats


@dataclass(frozen=True)
class Station:
    position: Vector  # of the balloon's centre
    axes: tuple[Vector, ...] = ((1.0, 0.0, 0.0), (0.0, 1.0, 0.0), (0.0, 0.0, 1.0))  # its rotation's rows

    @staticmethod
    def at(position: Floats, rotation: Floats) -> "Station":
        return Station(as_vector(position), tuple(map(as_vector, rotation)))

    @property
    def rotation(self) -> Floats:
        return np.array(self.axes)
