"""Holding a balloon at a place and a turn, by damped springs."""

import numpy as np
from numpy.typing import ArrayLike

from balloon_app.base.errors import checked_array
from balloon_app.mesh.checks import MAX_COORDINATE
from balloon_app.mesh.geometry import Floats
from balloon_app.physics.attributes import checked_rotations, reading_of
from balloon_app.physics.balloon_collider import BalloonCollider
from balloon_app.physics.kernels.holds import HOLD
from balloon_app.physics.spring import MAX_ACCELERATION, Spring
from balloon_app.physics.storage import Storage

SPRING = Spring.of(8.0, 1.0, 50.0)
TURN_SPRING = Spring.of(8.0, 1.0)


class Hold:
    """Made by `Balloon.hold`. Setting what it already has does not wake the balloon."""

    def __init__(
        self,
        collider: BalloonCollider,
        position: ArrayLike | None,
        rotation: ArrayLike | None,
        spring: Spring | None,
        turn_spring: Spring | None,
        carries_weight: bool,
    ) -> None:
        self._collider: BalloonCollider | None = None  # until every argument has passed
        self._storage = Storage(HOLD)
        self._springs: dict[str, Spring | None] = {"spring": None, "turn_spring": None}
        self.position, self.rotation, self.carries_weight = position, rotation, carries_weight
        self.spring, self.turn_spring = spring, turn_spring
        self._collider, self._id = collider, collider.add_hold(self)

    @property
    def id(self) -> int:
        """Its number in its world, by which `World.move_holds` can name it."""
        return self._id

    @property
    def position(self) -> Floats | None:
        """Where the balloon's centre is drawn to. With None, the spring only damps."""
        record = self._storage.record
        return reading_of(record["position"]) if record["spring"]["aimed"] else None

    @position.setter
    def position(self, position: ArrayLike | None) -> None:
        if position is not None:
            position = checked_array("position", position, (3,), MAX_COORDINATE, "m")
        self._aim("position", "spring", position)

    @property
    def rotation(self) -> Floats | None:
        """The 3×3 matrix that the balloon's `rotation` is drawn to. With None, the spring only damps."""
        record = self._storage.record
        return reading_of(record["rotation"]) if record["turn_spring"]["aimed"] else None

    @rotation.setter
    def rotation(self, rotation: ArrayLike | None) -> None:
        self._aim("rotation", "turn_spring", None if rotation is None else checked_rotations(rotation))

    @property
    def spring(self) -> Spring | None:
        """On the balloon's centre. None does nothing."""
        return self._springs["spring"]

    @spring.setter
    def spring(self, spring: Spring | None) -> None:
        self._fit("spring", spring)

    @property
    def turn_spring(self) -> Spring | None:
        """On the balloon's turn. None does nothing."""
        return self._springs["turn_spring"]

    @turn_spring.setter
    def turn_spring(self, spring: Spring | None) -> None:
        self._fit("turn_spring", spring)

    @property
    def carries_weight(self) -> bool:
        """Whether it cancels the balloon's weight or lift, so that the springs do not sag."""
        return bool(self._storage.record["carries_weight"])

    @carries_weight.setter
    def carries_weight(self, carries: bool) -> None:
        if not isinstance(carries, bool | np.bool_):
            raise ValueError(f"carries_weight must be True or False, not {carries!r}")
        if carries != self.carries_weight:
            self._storage.record["carries_weight"] = carries
            self._wake()

    def release(self) -> None:
        """Let go for good. The balloon keeps its speed."""
        if self._collider:
            self._collider.drop_hold(self)
        self._collider = None

    def _aim(self, target: str, spring: str, value: Floats | None) -> None:
        record = self._storage.record
        if value is None:
            changed = record[spring]["aimed"]
        else:
            changed = not record[spring]["aimed"] or (record[target] != value).any()
            record[target] = value
        if changed:
            record[spring]["aimed"] = value is not None
            self._wake()

    def _fit(self, name: str, spring: Spring | None) -> None:
        if not (spring is None or isinstance(spring, Spring)):
            raise ValueError(f"{name} must be a Spring or None, not {spring!r}")
        if spring != self._springs[name]:
            self._springs[name], record = spring, self._storage.record[name]
            record["stiffness"], record["damping"] = (spring.stiffness, spring.damping) if spring else (0, 0)
            record["limit"] = min(spring.limit, MAX_ACCELERATION) if spring else 0
            self._wake()

    def _wake(self) -> None:
        if self._collider:
            self._collider.end_calm()
