"""Where the ears are."""

import math
from dataclasses import dataclass

from balloon_app.base.errors import checked_array

Vector = tuple[float, float, float]

WORLD_LIMIT = 1e9  # m


@dataclass(frozen=True)
class Listener:
    """A head that stays level, with y up. `forward` may have any length."""

    position: Vector = (0.0, 0.5, 1.5)  # m
    forward: Vector = (0.0, 0.0, -1.0)

    def __post_init__(self) -> None:
        for name in ("position", "forward"):
            vector = checked_array(name, getattr(self, name), (3,), WORLD_LIMIT, "m")
            object.__setattr__(self, name, tuple(vector.tolist()))

    def axes(self) -> tuple[Vector, Vector]:
        """Unit vectors ahead and to the right. Looking straight up or down, right is +x."""
        x, y, z = self.forward
        length, level = math.hypot(x, y, z), math.hypot(x, z)
        forward = (x / length, y / length, z / length) if length else (0.0, 0.0, -1.0)
        return forward, (-z / level, 0.0, x / level) if level else (1.0, 0.0, 0.0)
