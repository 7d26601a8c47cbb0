"""The player's soft body on the solver, held in the plane and the right way up."""

import math
from collections.abc import Mapping
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from balloon_app.base.tick import TICK
from balloon_app.base.vectors import Floats, gyration, turn_back
from balloon_app.cave_game.rules.cavern import Cavern
from balloon_app.cave_game.rules.hero.filling import filled_out
from balloon_app.cave_game.rules.space import CELL, Points, clamp, in_plane, in_space
from balloon_app.mesh.geometry import enclosed_volume
from balloon_app.mesh.skin import Skin
from balloon_app.physics.contact import Contact
from balloon_app.physics.material import AIR_DENSITY, MATERIALS, Material
from balloon_app.physics.obstacle import Box
from balloon_app.scene import face
from balloon_app.scene.decor.home import front_of
from balloon_app.scene.definition import BalloonDef
from balloon_app.scene.face import Feelings
from balloon_app.scene.form import Form
from balloon_app.scene.frame import BALLOON_RADIUS, BalloonView
from balloon_app.scene.tuning import Tuning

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


def player_form(model: Skin | None, radius: float) -> Form:
    """The ball, or a model at a size that fits wherever the ball does."""
    if model is None:
        return Form(SUBDIVISIONS, scale=radius / BALLOON_RADIUS)
    offsets = model.vertices - model.vertices.mean(axis=0)
    vertices = offsets * (MODEL_SIZE * radius / np.hypot(*offsets[:, :2].T).max())
    return Form(SUBDIVISIONS, Skin(vertices, model.faces, model.colours, model.texture))


def for_flying(outfit: BalloonDef, radius: float) -> BalloonDef:
    """The looks of the balloon that is brought from the toy. Its sculpting might not fit through the cave."""
    outfit = filled_out(outfit)
    form, decoration = player_form(outfit.form.model, radius), outfit.decoration
    return BalloonDef(
        form=form,
        tuning=Tuning(memory=1.0),
        inflation=FIRST_SCALE,
        tapers=False,
        look=outfit.look,
        colour=outfit.colour,
        painted=outfit.painted,
        decoration=replace(decoration, face=decoration.face or front_of(form.skin), pulls=()),
    )


def _material(skin: Skin, radius: float) -> Material:
    """A model holds less air than the ball. A heavier skin makes up for it, which saves substeps."""
    missing = 1 - enclosed_volume(skin.vertices, skin.faces) / (ball := 4 / 3 * math.pi * radius**3)
    stretch = MODEL_STRETCH if missing > 0.2 else MATERIAL.stretch
    return replace(MATERIAL, mass=MATERIAL.mass + AIR_DENSITY * ball * max(missing, 0.0), stretch=stretch)


class PlanarBody:
    def __init__(self, cavern: Cavern, definition: BalloonDef, place: complex) -> None:
        self._balloons, self.usual_radius = cavern.balloons, cavern.level.balloon_radius * CELL
        skin = definition.form.skin
        self.balloon = self._balloons.add(
            definition.at(in_space(place) - FIRST_SCALE * skin.vertices.mean(axis=0))
        )
        self.physics = self.balloon.physics
        self.physics.material = self.material = _material(skin, self.usual_radius)
        self._gyration = gyration(skin.vertices)
        self._observe()

    def step(self, acceleration: complex, lean: float, weights: Mapping[int, float], limp: bool) -> None:
        """One tick of the whole world, with the balloon tilted anticlockwise by `lean` radians.

        `weights`, in N, hang from vertices. A `limp` balloon lets them swing it, as far as `LIMP_TILT`.
        """
        balloon, rotation = self.physics, self.balloon.rotation
        back = -PLANE_RATE * (PLANE_RATE * self.balloon.center[2] + 2 * balloon.velocity[2])
        spin, turn = balloon.angular_velocity, turn_back(rotation)
        weight = sum(weights.values())
        push = balloon.mass_matrix @ (acceleration.real, acceleration.imag, back)
        self.balloon.force = push - (0, weight, 0)
        righting = RIGHTING_RATE * (RIGHTING_RATE * turn - 1.8 * spin)  # rad/s²
        rate = LIMP_RATE if limp else RIGHTING_RATE
        righting[2] = rate * (rate * (turn[2] + lean) - 1.8 * spin[2])
        stop = LIMP_TILT if limp else MOST_TILT
        if beyond := turn[2] - clamp(turn[2], -stop, stop):
            righting[2] += STOP_RATE * (STOP_RATE * beyond - 0.6 * spin[2] * (spin[2] * beyond < 0))
        if weights:  # They turn it as they would if all of its inertia turned.
            gyration = balloon.scale**2 * (rotation[2] @ self._gyration @ rotation[2])
            moment = sum(each * (self.point(vertex) - self.center).real for vertex, each in weights.items())
            righting[2] -= moment / (balloon.inertia * gyration)
        self.balloon.torque = self._balloons.state.inertia_tensors[self.balloon.row] @ righting
        self.coast()

    def coast(self) -> None:
        """One tick of the whole world, with no steering."""
        self._balloons.step()
        self._observe()

    def contacts(self) -> list[Contact]:
        """Of the last tick. Listing them costs a tenth of a tick."""
        return [contact for contact in self._balloons.world.contacts if contact.balloon is self.physics]

    def force_from(self, solid: Box) -> complex:
        """In N, over the last tick."""
        return sum((in_plane(one.impulse) for one in self.contacts() if one.other is solid), 0j) / TICK

    def push(self, change: complex) -> None:
        """Change the velocity at once, by this many m/s."""
        self.physics.apply_impulse(self.physics.mass_matrix @ in_space(change))
        self.velocity += change

    def points(self, vertices: NDArray[np.int64] | slice = slice(None)) -> Points:
        """The skin as it is seen from the side."""
        positions = self.balloon.positions[vertices]
        return positions[:, 0] + 1j * positions[:, 1]

    def point(self, vertex: int) -> complex:
        return in_plane(self.balloon.positions[vertex])

    def gaps(self, start: complex, end: complex, radii: tuple[float, float]) -> Floats:
        """From each vertex to a rod in the plane, with these radii at its ends; negative inside it."""
        offsets, span = self.points() - start, end - start
        shares = np.clip((offsets * span.conjugate()).real / (abs(span) ** 2 or 1), 0, 1)
        distances = np.hypot(np.abs(offsets - shares * span), self.balloon.positions[:, 2])
        return np.asarray(distances - (radii[0] + (radii[1] - radii[0]) * shares))

    def touch(self, point: complex, strength: float) -> None:
        self.balloon.touch(in_space(point), strength)

    def _observe(self) -> None:
        self.center, self.velocity = in_plane(self.physics.center), in_plane(self.physics.velocity)
        self.radius = self.physics.scale * self.usual_radius

    def view(self, blend: float) -> BalloonView:
        view = self._balloons.arrays(blend)[self.balloon.row]
        return replace(view, radius=view.radius * self.usual_radius / self.balloon.form.radius)

    def feel(self, feelings: Feelings) -> None:
        face.feel(self._balloons.column("face"), self.balloon.row, feelings)
