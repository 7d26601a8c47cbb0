"""A rigid box, sphere or capsule with mass."""

import math

import numpy as np
from numpy.typing import ArrayLike

from balloon_app.base.errors import checked_array, checked_number
from balloon_app.base.records import Record
from balloon_app.mesh.checks import MAX_COORDINATE
from balloon_app.mesh.geometry import Floats
from balloon_app.physics.attributes import MAX_FORCE, MAX_SPEED, VectorField, reading_of
from balloon_app.physics.kernels.collision.stacks import KEPT, KEPT_CONTACTS
from balloon_app.physics.kernels.forces.air import SLEEK_SKIN_DRAG
from balloon_app.physics.material import RANGES
from balloon_app.physics.obstacle import Box, Capsule, Sphere

MASS_RANGE = (1e-6, 1e6)  # kg
MAX_SPIN = 1000.0  # rad/s
BALL_DRAG, FLAT_DRAG, ROD_DRAG = 0.47, 1.1, 1.1  # coefficients, on the area that faces the flow

Shape = Box | Sphere | Capsule


def _coefficients(shape: Shape) -> tuple[ArrayLike, ArrayLike, ArrayLike]:
    """Its record's `gyration`, `drag_areas` and `drag_moments`."""
    if isinstance(shape, Box):
        squares = np.array(shape.size) ** 2 / 12
        areas = FLAT_DRAG * shape.size.prod() / shape.size
        moments = np.roll(areas, 1) * np.roll(squares, 2) + np.roll(areas, 2) * np.roll(squares, 1)
        return np.roll(squares, 1) + np.roll(squares, 2), areas, moments
    radius = shape.radius
    straight = shape.length - 2 * radius if isinstance(shape, Capsule) else 0.0
    caps = 4 * radius / (4 * radius + 3 * straight)  # of the mass
    axial = radius**2 * (0.4 * caps + 0.5 * (1 - caps))
    across = caps * (0.4 * radius**2 + straight**2 / 4 + 3 * straight * radius / 8)
    across += (1 - caps) * (radius**2 / 4 + straight**2 / 12)
    end_on, side = BALL_DRAG * math.pi * radius**2, ROD_DRAG * 2 * radius * straight
    rubbing = SLEEK_SKIN_DRAG * 2 * math.pi * radius**3 * (4 / 3 * radius + straight)
    swinging = rubbing + (side / 12 + end_on / 4) * straight**2
    return (across, axial, across), (end_on + side, end_on, end_on + side), (swinging, rubbing, swinging)


class Body:
    """Made by `World.add_body`. It is evenly dense, and feels gravity, drag and the world's wind."""

    force = VectorField("force", MAX_FORCE, "N", "A steady force at its centre, in N.")
    torque = VectorField("torque", MAX_FORCE, "N·m", "A steady torque, in N·m.")

    def __init__(self, shape: Shape, mass: float, bounce: float) -> None:
        self._shape, self._collider = shape, shape._collider
        bounce = checked_number("bounce", bounce, *RANGES["bounce"])
        self.mass, self.bounce = mass, bounce
        record = self._record
        record["gyration"], record["drag_areas"], record["drag_moments"] = _coefficients(shape)
        record["force"] = record["torque"] = record["kept_count"] = 0
        self._collider.storage["kept"] = np.zeros(KEPT_CONTACTS, KEPT)

    @property
    def id(self) -> int:
        """Its number in its world, which nothing else there has or had."""
        return self._collider.id

    @property
    def shape(self) -> Shape:
        """It moves with the body, and has its size and friction."""
        return self._shape

    @property
    def mass(self) -> float:
        """In kg, as scales would read it: the lift of the air that it displaces is not taken off again."""
        return float(self._collider.frame["inertia"])

    @mass.setter
    def mass(self, mass: float) -> None:
        mass = checked_number("mass", mass, *MASS_RANGE, "kg")
        self._collider.frame["inertia"], self._collider.frame["rigid_give"] = mass, 1 / mass

    @property
    def bounce(self) -> float:
        """The speed out of a blow on a solid over the speed in. Between two bodies the larger counts."""
        return float(self._record["surface"]["bounce"])

    @bounce.setter
    def bounce(self, bounce: float) -> None:
        self._record["surface"]["bounce"] = checked_number("bounce", bounce, *RANGES["bounce"])

    @property
    def position(self) -> Floats:
        """Of its centre. Setting it puts the body there at once."""
        return self._shape.position

    @position.setter
    def position(self, position: ArrayLike) -> None:
        self._shape.position = position

    @property
    def rotation(self) -> Floats:
        """The 3×3 matrix that turns it about its centre."""
        return self._shape.rotation

    @rotation.setter
    def rotation(self, rotation: ArrayLike) -> None:
        self._shape.rotation = rotation

    @property
    def velocity(self) -> Floats:
        return reading_of(self._collider.frame["velocity"])

    @velocity.setter
    def velocity(self, velocity: ArrayLike) -> None:
        self._collider.frame["velocity"] = checked_array("velocity", velocity, (3,), MAX_SPEED, "m/s")

    @property
    def angular_velocity(self) -> Floats:
        """In rad/s."""
        return reading_of(self._collider.frame["twist"])

    @angular_velocity.setter
    def angular_velocity(self, spin: ArrayLike) -> None:
        self._collider.frame["twist"] = checked_array("angular_velocity", spin, (3,), MAX_SPIN, "rad/s")

    def apply_impulse(self, impulse: ArrayLike, point: ArrayLike | None = None) -> None:
        """Add this momentum, in N·s, at a point in the world, or else at its centre."""
        change = checked_array("impulse", impulse, (3,), MAX_SPEED * self.mass, "N·s") / self.mass
        if point is not None:
            arm = checked_array("point", point, (3,), MAX_COORDINATE, "m") - self.position
            turn = self.rotation @ (np.cross(arm, change) @ self.rotation / self._record["gyration"])
            self._collider.frame["twist"] += turn
        self._collider.frame["velocity"] += change

    @property
    def _record(self) -> Record:
        return self._collider.record

    def __repr__(self) -> str:
        return f"<Body of {self.mass:g} kg at {self.position.round(3).tolist()}>"
