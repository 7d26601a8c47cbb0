"""The springs of a hold. Importing this loads no kernel, so tools can name theirs as constants."""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np

from balloon_app.base.errors import checked_number

MAX_RATE = 1e4  # rad/s
MAX_DAMPING_RATIO = 50.0
MAX_ACCELERATION = 1e9  # m/s² or rad/s²: no limit, in effect

PerAxis = float | tuple[float, float, float]


def _per_axis(name: str, value: Any, most: float, unit: str) -> PerAxis:
    if not isinstance(value, tuple | list) and np.ndim(value) == 0:
        return checked_number(name, value, 0, most, unit)
    if len(value) != 3:
        raise ValueError(f"{name} must be one number or three, not {value!r}")
    x, y, z = (checked_number(name, part, 0, most, unit) for part in value)
    return x, y, z


@dataclass(frozen=True)
class Spring:
    """Per unit inertia, so it acts alike on any balloon: acceleration = stiffness × way − damping × speed.

    The stiffness and the damping are each a number, or three along the world's axes.
    """

    stiffness: PerAxis  # 1/s²
    damping: PerAxis  # 1/s
    limit: float = math.inf  # m/s² or rad/s², on the acceleration

    def __post_init__(self) -> None:
        most_damping = 2 * MAX_DAMPING_RATIO * MAX_RATE
        object.__setattr__(self, "stiffness", _per_axis("stiffness", self.stiffness, MAX_RATE**2, "1/s²"))
        object.__setattr__(self, "damping", _per_axis("damping", self.damping, most_damping, "1/s"))
        if not (isinstance(self.limit, float) and self.limit == math.inf):
            object.__setattr__(self, "limit", checked_number("limit", self.limit, 0, MAX_ACCELERATION))

    @staticmethod
    def of(rate: float, damping_ratio: float = 1.0, limit: float = math.inf) -> "Spring":
        """Undamped, it would swing at `rate` rad/s. At a ratio of 1 it just does not overshoot."""
        rate = checked_number("rate", rate, 0, MAX_RATE, "rad/s")
        ratio = checked_number("damping_ratio", damping_ratio, 0, MAX_DAMPING_RATIO)
        return Spring(rate**2, 2 * ratio * rate, limit)
