"""Ways for contents to leave a balloon: a pipe to another, and a vent."""

from balloon_app.base.errors import checked_number
from balloon_app.physics.balloon_collider import BalloonCollider
from balloon_app.physics.kernels.state import OPENING
from balloon_app.physics.storage import Storage

AREA_RANGE = (0.0, 10.0)  # m²


class Opening:
    """Flow through it follows Bernoulli's law."""

    def __init__(self, collider: BalloonCollider, area: float, other: BalloonCollider | None) -> None:
        self._collider, self._storage = collider, Storage(OPENING)
        self.area = area
        collider.open(self._storage, other)

    @property
    def area(self) -> float:
        """In m². Set it to turn a tap; 0 shuts it."""
        return float(self._storage.record["area"])

    @area.setter
    def area(self, area: float) -> None:
        self._storage.record["area"] = checked_number("area", area, *AREA_RANGE, "m²")
        self._collider.wake()

    @property
    def flow(self) -> float:
        """In m³/s, out of the first balloon."""
        return float(self._storage.record["flow"])

    def release(self) -> None:
        """Close it for good."""
        self._collider.close(self._storage)


class Pipe(Opening):
    """Made by `World.connect`. It carries contents, but holds nothing in place."""


class Vent(Opening):
    """Made by `Balloon.vent`. Nothing comes in by it."""

    def __init__(self, collider: BalloonCollider, area: float, vertex: int) -> None:
        super().__init__(collider, area, None)
        self._storage.record["slot"] = collider.layout.slot_of[vertex]

    @property
    def thrust(self) -> float:
        """In N."""
        return float(self._storage.record["thrust"])
