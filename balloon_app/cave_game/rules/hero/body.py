"""The player's soft body on the solver, held in the plane and the right way up."""

import math
from collections import deque
from dataclasses import replace

import numpy as np

from balloon_app.base.tick import TICK
from balloon_app.cave_game.rules.rock import Rock
from balloon_app.cave_game.rules.space import Points, in_plane, in_space
from balloon_app.mesh.geometry import enclosed_volume
from balloon_app.mesh.regions import neck_vertex
from balloon_app.mesh.skin import Skin
from balloon_app.physics.material import AIR_DENSITY, MATERIALS, Material
from balloon_app.physics.world import World
from balloon_app.toy.rules.frame import BalloonView, Colour, Look, Touch
from balloon_app.toy.rules.spatial import as_vector, gyration, turn_back

SUBDIVISIONS = 3  # 642 vertices: round at the size that it is seen
MATERIAL = replace(MATERIALS["latex"], stiffness=1.6, damping=5.0, bounce=0.45, friction=0.1)
FIRST_SCALE = 0.4  # A new balloon swells from this.
MODEL_SIZE = 1.1  # of the ball's radius, to a model's furthest point in the plane
RIGHTING_RATE = 14.0  # rad/s
PLANE_RATE = 8.0  # rad/s
FEELER = 1.6  # radii from the rock beyond which contacts are not worth listing
TOUCH_MEMORY = 2.0  # s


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


class Body:
    def __init__(self, skin: Skin, radius: float, rock: Rock, place: complex, key: int) -> None:
        self._world = World(gravity=(0, 0, 0), floor=None, threads=1)
        self._rock = rock
        self._world.add_obstacle(rock.obstacle())
        middle = np.array(in_space(place)) - FIRST_SCALE * skin.vertices.mean(axis=0)
        self.balloon = self._world.add(skin, _material(skin, radius), middle, inflation=FIRST_SCALE)
        self.usual_radius, self._key, self._neck = radius, key, neck_vertex(skin)
        offsets = skin.vertices - skin.vertices.mean(axis=0)
        self._gyration = gyration(skin.vertices)
        self._spans = np.linalg.norm(offsets, axis=1)
        self._touches: deque[tuple[int, float, float]] = deque(maxlen=8)
        self._age = 0.0  # s
        self._observe()
        self._before = (self.positions, self._middle, self.radius)

    def step(self, acceleration: complex, lean: float) -> complex | None:
        """One tick, tilted anticlockwise by `lean` radians. Returns the point where it touched rock."""
        balloon = self.balloon
        back = -PLANE_RATE * (PLANE_RATE * self._middle[2] + 2 * balloon.velocity[2])
        balloon.force = balloon.inertia * np.array([acceleration.real, acceleration.imag, back])
        turn = turn_back(self.rotation)
        turn[2] += lean
        righting = RIGHTING_RATE * (RIGHTING_RATE * turn - 1.8 * balloon.angular_velocity)  # rad/s²
        tensor = self.rotation @ self._gyration @ self.rotation.T
        balloon.torque = balloon.inertia * balloon.scale**2 * (tensor @ righting)
        self._before = (self.positions, self._middle, self.radius)
        self._world.step()
        self._age += TICK
        self._observe()
        contacts = self._world.contacts if self._rock.clearance(self.center) < FEELER * self.radius else ()
        return in_plane(contacts[0].position) if contacts else None

    def push(self, change: complex) -> None:
        """Change the velocity at once, by this many m/s."""
        self.balloon.apply_impulse(in_space(change * self.balloon.inertia))
        self.velocity += change

    def outline(self) -> Points:
        """The skin as it is seen from the side, with bumps and spikes left out."""
        offsets = self.positions - self._middle
        plain = np.linalg.norm(offsets, axis=1) < 1.12 * self.balloon.scale * self._spans
        return self.positions[plain, 0] + 1j * self.positions[plain, 1]

    def vertex_near(self, point: complex) -> int:
        return int(np.linalg.norm(self.positions - in_space(point), axis=1).argmin())

    def touch(self, point: complex, strength: float) -> None:
        self._touches.append((self.vertex_near(point), self._age, strength))

    def view(self, blend: float, look: Look, colour: Colour, clean: bool) -> BalloonView:
        """A model shows its own colours for as long as it is `clean`."""
        points, middle, radius = self._before
        now = self._age - (1 - blend) * TICK
        return BalloonView(
            key=self._key,
            skin=self.balloon.skin,
            positions=(points + (self.positions - points) * blend).astype(np.float32),
            rest_lengths=self.balloon.rest_lengths,
            center=as_vector(middle + (self._middle - middle) * blend),
            radius=radius + (self.radius - radius) * blend,
            rotation=self.rotation,
            neck=self._neck,
            look=look,
            colour=colour,
            painted=clean and self.balloon.skin.colours is not None,
            inflation=self.balloon.scale,
            pressure=self.balloon.overpressure,
            touches=tuple(
                Touch(vertex, max(now - when, 0.0), strength)
                for vertex, when, strength in self._touches
                if now - when < TOUCH_MEMORY
            ),
        )

    def _observe(self) -> None:
        balloon = self.balloon
        self.positions, self.rotation, self._middle = balloon.positions, balloon.rotation, balloon.center
        self.center, self.velocity = in_plane(self._middle), in_plane(balloon.velocity)
        self.radius = self.usual_radius * balloon.scale
