"""Solid shapes. Pass one to `World.add_obstacle`, or to `World.add_body` to give it mass."""

import math

import numpy as np
from numpy.typing import ArrayLike

from balloon_app.base.errors import checked_array, checked_integer, checked_number
from balloon_app.base.records import Record
from balloon_app.base.tick import TICK
from balloon_app.mesh.checks import MAX_COORDINATE, checked_corners
from balloon_app.mesh.geometry import Floats
from balloon_app.physics.attributes import reading_of
from balloon_app.physics.collider import Collider
from balloon_app.physics.kernels.collision import records
from balloon_app.physics.material import RANGES

SIZE_RANGE = (1e-4, 1e5)  # m
MAX_SAMPLES = 1 << 26
MAX_FACES = 5_000_000
JUMP_SPEED = 50.0  # m/s: an obstacle that is moved faster than this jumps instead of sweeping
JUMP_ARM = 1.0  # m: a turn's speed is taken no further out than this
FRICTION = 0.6


def _turn_between(start: Floats, end: Floats) -> Floats:
    """The axis times the angle; infinite if one is a mirror image, or they are all but half a turn apart."""
    turn = end @ start.T
    axis = np.array([turn[2, 1] - turn[1, 2], turn[0, 2] - turn[2, 0], turn[1, 0] - turn[0, 1]]) / 2
    sine, cosine = float(np.linalg.norm(axis)), (np.trace(turn) - 1) / 2
    if cosine < -0.999 or np.linalg.det(turn) < 0:
        return np.full(3, math.inf)
    return axis * (math.atan2(sine, cosine) / sine) if sine > 1e-12 else np.zeros(3)


class Solid(Collider):
    """An obstacle is swept to where it was last put, over one tick. A body is there at once."""

    def __init__(self, kind: int) -> None:
        super().__init__(records.SOLID)
        self.record["identity"]["kind"], self.record["axes"], self.frame["skin_inertia"] = kind, np.eye(3), 1
        self._goal: tuple[Floats, Floats] | None = None

    @property
    def pose(self) -> tuple[Floats, Floats]:
        return self._goal or (self.frame["origin"], self.record["axes"].T)

    def move_to(self, position: Floats, rotation: Floats) -> None:
        self._goal, frame = (position.copy(), rotation.copy()), self.frame
        self.wake()
        if self.registry and not frame["rigid_give"]:
            velocity = (position - frame["origin"]) / TICK
            spin = _turn_between(self.record["axes"].T, rotation) / TICK
            if (
                max(np.linalg.norm(velocity), np.linalg.norm(spin) * min(frame["radius"], JUMP_ARM))
                <= JUMP_SPEED
            ):
                frame["velocity"], frame["twist"] = velocity, spin
                return
        self.arrive()

    def arrive(self) -> None:
        if self._goal:
            self.frame["origin"], self.record["axes"], self._goal = self._goal[0], self._goal[1].T, None
        if not self.frame["rigid_give"]:
            self.frame["velocity"] = self.frame["twist"] = 0


class Obstacle:
    """Friction between two things is the geometric mean of their coefficients."""

    def __init__(self, kind: int, position: ArrayLike, friction: float) -> None:
        self._collider = Solid(kind)
        self._record["surface"]["friction"] = checked_number("friction", friction, *RANGES["friction"])
        self._record["frame"]["radius"] = math.inf
        self.position = position

    @property
    def id(self) -> int:
        """Its number in its world, which nothing else there has or had. It is 0 until it is added."""
        return self._collider.id

    @property
    def position(self) -> Floats:
        """Set it to move the obstacle there over the next tick, pushing things on its way."""
        return reading_of(self._collider.pose[0])

    @position.setter
    def position(self, position: ArrayLike) -> None:
        self._collider.move_to(
            checked_array("position", position, (3,), MAX_COORDINATE, "m"), self._collider.pose[1]
        )

    @property
    def rotation(self) -> Floats:
        """The 3×3 matrix that turns it about `position`. Setting it sweeps the obstacle round."""
        return reading_of(self._collider.pose[1])

    @rotation.setter
    def rotation(self, rotation: ArrayLike) -> None:
        turn = checked_array("rotation", rotation, (3, 3), 1.001)
        if np.abs(turn @ turn.T - np.eye(3)).max() > 1.01e-3:
            raise ValueError(f"rotation must have rows of length 1 at right angles, not {turn.tolist()}")
        self._collider.move_to(self._collider.pose[0], turn)

    @property
    def friction(self) -> float:
        return float(self._record["surface"]["friction"])

    @property
    def _record(self) -> Record:
        return self._collider.record

    def __repr__(self) -> str:
        return f"<{type(self).__name__} at {self.position.round(3).tolist()}>"


class Plane(Obstacle):
    """Solid on the side that `normal` points away from."""

    def __init__(self, position: ArrayLike, normal: ArrayLike, *, friction: float = FRICTION) -> None:
        super().__init__(records.PLANE, position, friction)
        direction = checked_array("normal", normal, (3,), MAX_COORDINATE)
        size = checked_number(
            "the normal's length", float(np.linalg.norm(direction)), 1e-9, 2 * MAX_COORDINATE
        )
        self._record["size"] = direction / size

    @property
    def normal(self) -> Floats:
        """Of length 1. `rotation` turns it."""
        return reading_of(self._collider.pose[1] @ self._record["size"])


class Sphere(Obstacle):
    def __init__(self, position: ArrayLike, radius: float, *, friction: float = FRICTION) -> None:
        super().__init__(records.SPHERE, position, friction)
        radius = checked_number("radius", radius, *SIZE_RANGE, "m")
        self._record["size"] = self._record["frame"]["radius"] = self._record["surface"]["grain"] = radius

    @property
    def radius(self) -> float:
        return float(self._record["size"][0])


class Capsule(Obstacle):
    """A rod with round ends, along its own y axis. `length` is from one tip to the other."""

    def __init__(
        self,
        position: ArrayLike,
        radius: float,
        length: float,
        *,
        rotation: ArrayLike | None = None,
        friction: float = FRICTION,
    ) -> None:
        super().__init__(records.CAPSULE, position, friction)
        radius = checked_number("radius", radius, SIZE_RANGE[0], SIZE_RANGE[1] / 2, "m")
        length = checked_number("length", length, 2 * radius, SIZE_RANGE[1], "m")
        self._record["size"], self._record["frame"]["radius"] = (radius, length / 2, radius), length / 2
        self._record["surface"]["grain"] = radius
        if rotation is not None:
            self.rotation = rotation

    @property
    def radius(self) -> float:
        return float(self._record["size"][0])

    @property
    def length(self) -> float:
        return 2 * float(self._record["size"][1])


class Box(Obstacle):
    """`size` is the whole length of each side; the 3×3 matrix `rotation` turns it about its centre."""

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
        self._record["surface"]["grain"] = (
            checked_number("the shortest side", float(sides.min()), *SIZE_RANGE, "m") / 2
        )
        self._record["size"], self._record["frame"]["radius"] = sides / 2, np.linalg.norm(sides) / 2
        if rotation is not None:
            self.rotation = rotation

    @property
    def size(self) -> Floats:
        return reading_of(2 * self._record["size"])


class DistanceField(Obstacle):
    """Any solid, as a grid of signed distances in metres, negative inside.

    `distances[i, j, k]` is the distance at `position + spacing * (i, j, k)`. A 2D grid, `distances[i, j]`, is
    a solid that runs on for ever along z. Nothing is solid beyond the grid.
    """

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
        self._collider.storage["samples"] = grid.astype(np.float32)

    @staticmethod
    def from_mesh(
        vertices: ArrayLike, faces: ArrayLike, spacing: float = 0.02, *, friction: float = FRICTION
    ) -> "DistanceField":
        """A level's triangles. Closed pieces are solid; an open sheet is `spacing` thick on each side."""
        from balloon_app.making.distance_grid import distance_grid, grid_shape  # Late: it loads trimesh.

        points = checked_array("vertices", vertices, (-1, 3), MAX_COORDINATE, "m")
        used, triangles = np.unique(checked_corners(faces, len(points)), return_inverse=True)
        checked_integer("the number of faces", triangles.size // 3, 1, MAX_FACES)
        spacing = checked_number("spacing", spacing, *SIZE_RANGE, "m")
        if (samples := math.prod(grid_shape(points[used], spacing))) > MAX_SAMPLES:
            raise ValueError(
                f"spacing must be larger: {spacing:g} m takes {samples:,} of {MAX_SAMPLES:,} distances"
            )
        return DistanceField(
            *distance_grid(points[used], triangles.reshape(-1, 3), spacing), spacing, friction=friction
        )

    @property
    def distances(self) -> Floats:
        """A copy, to the precision of float32."""
        return reading_of(self._collider.storage["samples"].astype(np.float64))

    @property
    def spacing(self) -> float:
        return float(self._record["size"][0])
