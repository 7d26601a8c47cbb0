"""The player's soft body on the solver, held in the plane and the right way up."""

import math
from collections.abc import Mapping
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from balloon_app.base.tick import TICK
from balloon_app.base.vectors import Floats, gyration, turn_back
from balloon_app.cave_game.rules.cavern import Cavern
from balloon_app.cave_game.rules.hero.outfit import Outfit
from balloon_app.cave_game.rules.space import CELL, Points, clamp, in_plane, in_space
from balloon_app.mesh.geometry import enclosed_volume
from balloon_app.mesh.skin import Skin
from balloon_app.physics.contact import Contact
from balloon_app.physics.material import AIR_DENSITY, MATERIALS, Material
from balloon_app.physics.obstacle import Box
from balloon_app.scene.decor.home import front_of
from balloon_app.scene.dressed import DressedBalloon

SUBDIVISIONS = 3  # 642 vertices: round at the size that it is seen
# Taut enough that the keys cannot force it through a crack, and soft enough to squash on the rock.
MATERIAL = replace(MATERIALS["latex"], stiffness=13.0, stretch=0.19, damping=7.0, bounce=0.4, friction=0.5)
MODEL_STRETCH = 0.04  # Any tauter, and a thin model would puff up out of its shape.
FIRST_SCALE = 0.4  # A new balloon swells from this.
MODEL_SIZE = 1.1  # of the ball's radius, to a model's furthest point in the plane
RIGHTING_RATE = 18.0  # rad/s
LIMP_RATE, LIMP_TILT = 5.0, 0.33  # rad/s and rad
STOP_RATE, MOST_TILT = 55.0, 0.38  # Past this, a stiffer spring stops the rock from rolling a small balloon.
PLANE_RATE = 8.0  # rad/s


def player_skin(model: Skin | None, radius: float) -> Skin:
    """The ball, or a model at a size that fits wherever the ball does."""
    if model is None:
        return Skin.icosphere(SUBDIVISIONS, radius)
    offsets = model.vertices - model.vertices.mean(axis=0)
    vertices = offsets * (MODEL_SIZE * radius / np.hypot(*offsets[:, :2].T).max())
    return Skin(vertices, model.faces, model.colours, model.texture)


def _material(skin: Skin, radius: float) -> Material:
    """A model holds less air than the ball. A heavier skin makes up for it, which saves substeps."""
    missing = 1 - enclosed_volume(skin.vertices, skin.faces) / (ball := 4 / 3 * math.pi * radius**3)
    stretch = MODEL_STRETCH if missing > 0.2 else MATERIAL.stretch
    return replace(MATERIAL, mass=MATERIAL.mass + AIR_DENSITY * ball * max(missing, 0.0), stretch=stretch)


class PlanarBody:
    def __init__(self, cavern: Cavern, skin: Skin, place: complex, key: int, outfit: Outfit) -> None:
        self._world, radius = cavern.world, cavern.level.balloon_radius * CELL
        middle = np.array(in_space(place)) - FIRST_SCALE * skin.vertices.mean(axis=0)
        self.balloon = self._world.add(skin, _material(skin, radius), middle, inflation=FIRST_SCALE)
        self.dressed = DressedBalloon(key, self.balloon, radius, outfit.look, outfit.colour)
        self.dressed.painted &= outfit.painted
        decoration = outfit.decoration  # Sculpting stays behind: it might not fit through the cave.
        self.dressed.decoration = replace(decoration, face=decoration.face or front_of(skin), pulls=())
        self._gyration = gyration(skin.vertices)
        self._observe()

    def step(self, acceleration: complex, lean: float, weights: Mapping[int, float], limp: bool) -> None:
        """One tick of the whole world, with the balloon tilted anticlockwise by `lean` radians.

        `weights`, in N, hang from vertices. A `limp` balloon lets them swing it, as far as `LIMP_TILT`.
        """
        balloon, rotation = self.balloon, self.dressed.rotation
        back = -PLANE_RATE * (PLANE_RATE * self.dressed.center[2] + 2 * balloon.velocity[2])
        inertia, spin, turn = balloon.inertia, balloon.angular_velocity, turn_back(rotation)
        weight = sum(weights.values())
        balloon.force = inertia * acceleration.real, inertia * acceleration.imag - weight, inertia * back
        righting = RIGHTING_RATE * (RIGHTING_RATE * turn - 1.8 * spin)  # rad/s²
        rate = LIMP_RATE if limp else RIGHTING_RATE
        righting[2] = rate * (rate * (turn[2] + lean) - 1.8 * spin[2])
        stop = LIMP_TILT if limp else MOST_TILT
        if beyond := turn[2] - clamp(turn[2], -stop, stop):
            righting[2] += STOP_RATE * (STOP_RATE * beyond - 0.6 * spin[2] * (spin[2] * beyond < 0))
        torque = inertia * balloon.scale**2 * (rotation @ (self._gyration @ (righting @ rotation)))
        for vertex, each in weights.items():
            torque[2] -= each * (self.point(vertex) - self.center).real
        balloon.torque = torque
        self._world.step()
        self.dressed.observe()
        self._observe()

    def contacts(self) -> list[Contact]:
        """Of the last tick. Listing them costs a tenth of a tick."""
        return [contact for contact in self._world.contacts if contact.balloon is self.balloon]

    def force_from(self, solid: Box) -> complex:
        """In N, over the last tick."""
        return sum((in_plane(one.impulse) for one in self.contacts() if one.other is solid), 0j) / TICK

    def push(self, change: complex) -> None:
        """Change the velocity at once, by this many m/s."""
        self.balloon.apply_impulse(in_space(change * self.balloon.inertia))
        self.velocity += change

    def points(self, vertices: NDArray[np.int64] | slice = slice(None)) -> Points:
        """The skin as it is seen from the side."""
        positions = self.dressed.positions[vertices]
        return positions[:, 0] + 1j * positions[:, 1]

    def point(self, vertex: int) -> complex:
        return in_plane(self.dressed.positions[vertex])

    def gaps(self, start: complex, end: complex, radii: tuple[float, float]) -> Floats:
        """From each vertex to a rod in the plane, with these radii at its ends; negative inside it."""
        offsets, span = self.points() - start, end - start
        shares = np.clip((offsets * span.conjugate()).real / (abs(span) ** 2 or 1), 0, 1)
        distances = np.hypot(np.abs(offsets - shares * span), self.dressed.positions[:, 2])
        return np.asarray(distances - (radii[0] + (radii[1] - radii[0]) * shares))

    def touch(self, point: complex, strength: float) -> None:
        self.dressed.touch(in_space(point), strength)

    def _observe(self) -> None:
        dressed = self.dressed
        self.center, self.velocity = in_plane(dressed.center), in_plane(dressed.velocity)
        self.radius = dressed.radius
