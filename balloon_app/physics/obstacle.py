"""Solid things for balloons to collide with. Pass one to `World.add_obstacle`."""

import numpy as np
from numpy.typing import ArrayLike

from balloon_app.base.errors import checked_array, checked_integer, checked_number
from balloon_app.base.tick import TICK
from balloon_app.mesh.checks import MAX_COORDINATE
from balloon_app.mesh.geometry import Floats
from balloon_app.physics.attributes import Absent, reading_of
from balloon_app.physics.kernels.collision import records
from balloon_app.physics.kernels.fields import Record
from balloon_app.physics.material import RANGES
from balloon_app.physics.storage import Storage

SIZE_RANGE = (1e-4, 1e5)  # m
MAX_SAMPLES = 1 << 26
JUMP_SPEED = 50.0  # m/s: an obstacle that is moved faster than this jumps instead of sweeping
FRICTION = 0.6


class Obstacle:
    """Friction against a balloon is the geometric mean of the two coefficients."""

    friction = Absent()

    def __init__(self, kind: int, position: ArrayLike, friction: float) -> None:
        self._storage = Storage(records.OBSTACLE)
        self._record["kind"] = kind
        self._record["friction"] = checked_number("friction", friction, *RANGES["friction"])
        self._placed = False
        self.position = position

    @property
    def position(self) -> Floats:
        """Set it to move the obstacle there over the next tick, pushing balloons on its way."""
        return reading_of(self._goal)

    @position.setter
    def position(self, position: ArrayLike) -> None:
        self._goal = checked_array("position", position, (3,), MAX_COORDINATE, "m")
        velocity = (self._goal - self._record["position"]) / TICK
        self._moving = self._placed and bool(np.linalg.norm(velocity) <= JUMP_SPEED)
        if self._moving:
            self._record["velocity"] = velocity
        else:
            self._arrive()

    @property
    def _record(self) -> Record:
        return self._storage.record

    def _arrive(self) -> None:
        self._record["position"], self._record["velocity"] = self._goal, 0
        self._moving = False


class Scenery:
    """The obstacles of one world."""

    def __init__(self) -> None:
        self.obstacles: list[Obstacle] = []

    def add(self, obstacle: Obstacle) -> None:
        if obstacle._placed:
            raise ValueError("obstacle must not be in a world already")
        obstacle._placed = True
        self.obstacles.append(obstacle)

    def remove(self, obstacle: Obstacle) -> None:
        self.obstacles.remove(obstacle)
        obstacle._placed = False
        obstacle._arrive()

    def in_solving_order(self) -> dict[Obstacle, Storage]:
        return {each: each._storage for each in sorted(self.obstacles, key=lambda each: each._record["kind"])}

    def end_tick(self) -> None:
        for obstacle in self.obstacles:
            if obstacle._moving:
                obstacle._arrive()


class Plane(Obstacle):
    """Solid on the side that `normal` points away from."""

    normal = Absent()

    def __init__(self, position: ArrayLike, normal: ArrayLike, *, friction: float = FRICTION) -> None:
        super().__init__(records.PLANE, position, friction)
        direction = checked_array("normal", normal, (3,), MAX_COORDINATE)
        size = checked_number(
            "the normal's length", float(np.linalg.norm(direction)), 1e-9, 2 * MAX_COORDINATE
        )
        self._record["axes"][0] = direction / size


class Sphere(Obstacle):
    radius = Absent()

    def __init__(self, position: ArrayLike, radius: float, *, friction: float = FRICTION) -> None:
        super().__init__(records.SPHERE, position, friction)
        self._record["size"] = checked_number("radius", radius, *SIZE_RANGE, "m")


class Box(Obstacle):
    """`size` is the whole length of each side; the 3×3 matrix `rotation` turns it about its centre."""

    size, rotation = Absent(), Absent()

    def __init__(
        self,
        position: ArrayLike,
        size: ArrayLike,
        *,
        rotation: ArrayLike | None = None,
        friction: float = FRICTION,
    ) -> None:
        super().__init__(records.BOX, position, friction)
        sides = checked_array("size", size, (3,), SIZE_RANGE[1], "m")
        checked_number("the shortest side", float(sides.min()), *SIZE_RANGE, "m")
        turn = np.eye(3) if rotation is None else checked_array("rotation", rotation, (3, 3), 1.001)
        if not np.allclose(turn @ turn.T, np.eye(3), atol=1e-3):
            raise ValueError(f"rotation must have rows of length 1 at right angles, not {turn.tolist()}")
        self._record["size"], self._record["axes"] = sides / 2, turn.T


class DistanceField(Obstacle):
    """Any solid, as a grid of signed distances in metres, negative inside.

    `distances[i, j, k]` is the distance at `position + spacing * (i, j, k)`. A 2D grid, `distances[i, j]`, is
    a solid that runs on for ever along z. Nothing is solid beyond the grid.
    """

    distances, spacing = Absent(), Absent()

    def __init__(
        self, distances: ArrayLike, position: ArrayLike, spacing: float, *, friction: float = FRICTION
    ) -> None:
        super().__init__(records.FIELD, position, friction)
        checked_integer("the number of distances", int(np.size(distances)), 4, MAX_SAMPLES)
        grid = checked_array(
            "distances", distances, (-1,) * (2 if np.ndim(distances) == 2 else 3), MAX_COORDINATE, "m"
        )
        checked_integer("the shortest side of distances", min(grid.shape), 2, MAX_SAMPLES)
        self._record["size"] = checked_number("spacing", spacing, *SIZE_RANGE, "m")
        self._record["shape"] = (*grid.shape, 1)[:3]
        self._storage["samples"] = grid.astype(np.float32).ravel()
