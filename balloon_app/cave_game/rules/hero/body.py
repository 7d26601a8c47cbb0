"""The player's soft body on the solver, held in the plane and the right way up."""

import math
from dataclasses import replace

import numpy as np

from balloon_app.balloon.arithmetic import gyration, turn_back
from balloon_app.balloon.colours import Colour
from balloon_app.balloon.dressed import DressedBalloon
from balloon_app.balloon.look import Look
from balloon_app.cave_game.rules.rock import Rock
from balloon_app.cave_game.rules.space import Points, in_plane, in_space
from balloon_app.mesh.geometry import enclosed_volume
from balloon_app.mesh.skin import Skin
from balloon_app.physics.material import AIR_DENSITY, MATERIALS, Material
from balloon_app.physics.world import World

SUBDIVISIONS = 3  # 642 vertices: round at the size that it is seen
MATERIAL = replace(MATERIALS["latex"], stiffness=1.6, damping=5.0, bounce=0.45, friction=0.1)
FIRST_SCALE = 0.4  # A new balloon swells from this.
MODEL_SIZE = 1.1  # of the ball's radius, to a model's furthest point in the plane
RIGHTING_RATE = 14.0  # rad/s
PLANE_RATE = 8.0  # rad/s
FEELER = 1.6  # radii from the rock beyond which contacts are not worth listing


def player_skin(model: Skin | None, radius: float) -> Skin:
    """The ball, or a model at a size that fits wherever the ball does."""
    if model is None:
        return Skin.icosphere(SUBDIVISIONS, radius)
    offsets = model.vertices - model.vertices.mean(axis=0)
    return Skin(
        offsets * (MODEL_SIZE * radius / np.hypot(*offsets[:, :2].T).max()), model.faces, model.colours
    )


def _material(skin: Skin, radius: float) -> Material:
    """A model holds less air than the ball. A heavier skin makes up for it, which saves substeps."""
    missing = 4 / 3 * math.pi * radius**3 - enclosed_volume(skin.vertices, skin.faces)
    return replace(MATERIAL, mass=MATERIAL.mass + AIR_DENSITY * max(missing, 0.0))


class PlanarBody:
    def __init__(
        self, skin: Skin, radius: float, rock: Rock, place: complex, key: int, look: Look, colour: Colour
    ) -> None:
        self._world = World(gravity=(0, 0, 0), floor=None, threads=1)
        self._rock = rock
        self._world.add_obstacle(rock.obstacle())
        middle = np.array(in_space(place)) - FIRST_SCALE * skin.vertices.mean(axis=0)
        self.balloon = self._world.add(skin, _material(skin, radius), middle, inflation=FIRST_SCALE)
        self.dressed = DressedBalloon(key, self.balloon, radius, look, colour)
        offsets = skin.vertices - skin.vertices.mean(axis=0)
        self._gyration = gyration(skin.vertices)
        self._spans = np.linalg.norm(offsets, axis=1)
        self._observe()

    def step(self, acceleration: complex, lean: float) -> complex | None:
        """One tick, tilted anticlockwise by `lean` radians. Returns the point where it touched rock."""
        balloon, rotation = self.balloon, self.dressed.rotation
        back = -PLANE_RATE * (PLANE_RATE * self.dressed.center[2] + 2 * balloon.velocity[2])
        balloon.force = balloon.inertia * np.array([acceleration.real, acceleration.imag, back])
        turn = turn_back(rotation)
        turn[2] += lean
        righting = RIGHTING_RATE * (RIGHTING_RATE * turn - 1.8 * balloon.angular_velocity)  # rad/s²
        tensor = rotation @ self._gyration @ rotation.T
        balloon.torque = balloon.inertia * balloon.scale**2 * (tensor @ righting)
        self._world.step()
        self.dressed.observe()
        self._observe()
        contacts = self._world.contacts if self._rock.clearance(self.center) < FEELER * self.radius else ()
        return in_plane(contacts[0].position) if contacts else None

    def push(self, change: complex) -> None:
        """Change the velocity at once, by this many m/s."""
        self.balloon.apply_impulse(in_space(change * self.balloon.inertia))
        self.velocity += change

    def outline(self) -> Points:
        """The skin as it is seen from the side, with bumps and spikes left out."""
        positions = self.dressed.positions
        offsets = positions - self.dressed.center
        plain = np.linalg.norm(offsets, axis=1) < 1.12 * self.balloon.scale * self._spans
        return positions[plain, 0] + 1j * positions[plain, 1]

    def touch(self, point: complex, strength: float) -> None:
        self.dressed.touch(in_space(point), strength)

    def _observe(self) -> None:
        dressed = self.dressed
        self.center, self.velocity = in_plane(dressed.center), in_plane(dressed.velocity)
        self.radius = dressed.radius
