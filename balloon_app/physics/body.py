"""A rigid box or sphere with mass."""

from numpy.typing import ArrayLike

from balloon_app.base.errors import checked_array, checked_number
from balloon_app.mesh.geometry import Floats
from balloon_app.physics.attributes import MAX_SPEED, reading_of
from balloon_app.physics.obstacle import Box, Sphere

MASS_RANGE = (1e-6, 1e6)  # kg
MAX_SPIN = 1000.0  # rad/s


class Body:
    """Made by `World.add_body`. It is evenly dense, and feels gravity but not the air."""

    def __init__(self, shape: Box | Sphere, mass: float) -> None:
        self._shape, self._collider = shape, shape._collider
        self.mass = mass

    @property
    def id(self) -> int:
        """Its number in its world, which nothing else there has or had."""
        return self._collider.id

    @property
    def shape(self) -> Box | Sphere:
        """It moves with the body, and has its size and friction."""
        return self._shape

    @property
    def mass(self) -> float:
        """In kg."""
        return float(self._collider.frame["inertia"])

    @mass.setter
    def mass(self, mass: float) -> None:
        mass = checked_number("mass", mass, *MASS_RANGE, "kg")
        self._collider.frame["inertia"], self._collider.frame["rigid_give"] = mass, 1 / mass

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

    def apply_impulse(self, impulse: ArrayLike) -> None:
        """Add this momentum, in N·s, at its centre."""
        change = checked_array("impulse", impulse, (3,), MAX_SPEED * self.mass, "N·s") / self.mass
        self._collider.frame["velocity"] += change

    def __repr__(self) -> str:
        return f"<Body of {self.mass:g} kg at {self.position.round(3).tolist()}>"
