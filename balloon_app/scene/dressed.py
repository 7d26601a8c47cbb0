"""A balloon of the solver's as both modes see it: with a look, a colour and touches, drawn between ticks."""

import math
from collections import deque
from dataclasses import replace
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from balloon_app.base.tick import TICK
from balloon_app.base.vectors import as_vector, unit
from balloon_app.mesh.geometry import Floats
from balloon_app.mesh.regions import neck_vertex
from balloon_app.mesh.skin import Skin
from balloon_app.physics.balloon import Balloon
from balloon_app.physics.material import ROOM_TEMPERATURE
from balloon_app.scene.colours import Colour
from balloon_app.scene.decor.decoration import BARE, Decoration, Footprint
from balloon_app.scene.decor.home import face_place, home_skin
from balloon_app.scene.decor.sculpting import sculpted_offsets
from balloon_app.scene.face import Character
from balloon_app.scene.frame import MOST_TOUCHES, TOUCH_MEMORY, BalloonView, Points, Touch
from balloon_app.scene.knotting import knot_vertex
from balloon_app.scene.looks import Look

STARTLING = 0.6  # the strength of a touch at which a face flinches
KEEN = 1.5  # The eyes turn this much further than they need, so that it shows.


class _Pose(NamedTuple):
    points: Points
    center: Floats
    radius: float


class _Eyes(NamedTuple):
    face: Footprint
    vertex: int  # between them
    axes: Floats  # across and up


class DressedBalloon:
    """Call `observe` after each step of the world; `positions`, `center` and `velocity` are as of then."""

    def __init__(self, key: int, body: Balloon, usual_radius: float, look: Look, colour: Colour) -> None:
        self.key, self.body, self.look, self.colour = key, body, look, colour
        self.usual_radius = usual_radius  # m, of a sphere of the same volume at normal inflation
        self.painted = body.skin.colours is not None  # until a colour is chosen
        self.neck = neck_vertex(body.skin)  # underneath, where a string is tied
        self.knot = knot_vertex(body.skin)
        self.character = Character(key)
        self._decoration = BARE
        self._eyes: _Eyes | None = None
        self.sculpted_reach = 1.0  # of its furthest vertex, over what that was
        self._touches: deque[tuple[int, float, float]] = deque(maxlen=MOST_TOUCHES)
        self._age = 0.0  # s
        self._rotation: Floats | None = None
        self.observe(jumped=True)

    @property
    def skin(self) -> Skin:
        """As it is drawn and decorated."""
        return self.body.skin

    @property
    def decoration(self) -> Decoration:
        return self._decoration

    @decoration.setter
    def decoration(self, decoration: Decoration) -> None:
        if decoration.pulls != self._decoration.pulls:
            skin = self.body.skin
            offsets = sculpted_offsets(skin, decoration.pulls)
            self.body._sculpt(offsets)
            rest = skin.vertices - skin.vertices.mean(axis=0)
            before, after = (np.linalg.norm(rest + moved, axis=1).max() for moved in (0, offsets))
            self.sculpted_reach = float(after / before)
        self._decoration = decoration

    def toggle_face(self) -> None:
        face = None if self._decoration.face else face_place(self.skin)
        self.decoration = replace(self._decoration, face=face)

    @property
    def rotation(self) -> Floats:
        """Worked out at most once a tick."""
        if self._rotation is None:
            self._rotation = self.body.rotation
        return self._rotation

    @property
    def size(self) -> float:
        """The radius over the usual radius."""
        return self.body.scale * (self.body.material.temperature / ROOM_TEMPERATURE) ** (1 / 3)

    @property
    def radius(self) -> float:
        return self.size * self.usual_radius

    def vertex_near(self, point: ArrayLike) -> int:
        offsets = self.positions - np.asarray(point)
        return int(np.argmin(np.einsum("ij,ij->i", offsets, offsets)))

    def touch(self, point: ArrayLike, strength: float) -> None:
        self._touches.append((self.vertex_near(point), self._age, strength))
        if strength >= STARTLING:
            self.character.flinch()

    def observe(self, jumped: bool = False) -> None:
        """Read the body, and keep the state before to draw between the two, unless it `jumped` here."""
        body = self.body
        self.positions, self.center, self.velocity = body.positions, body.center, body.velocity
        self._rotation = None
        pose = _Pose(self.positions.astype(np.float32), self.center, self.radius)
        self._poses: tuple[_Pose, _Pose] = (pose if jumped else self._poses[1], pose)
        self._age += TICK
        if face := self._decoration.face:
            self.character.tick(self._gaze(face))

    def _gaze(self, face: Footprint) -> tuple[float, float] | None:
        watched = self.character.feelings.watching
        if watched is None:
            return None
        if self._eyes is None or self._eyes.face is not face:
            offsets = home_skin(self.skin).points - face.center
            axes = np.array([unit(np.array(axis)) for axis in (face.right, face.up)])
            self._eyes = _Eyes(face, int(np.argmin(np.einsum("ij,ij->i", offsets, offsets))), KEEN * axes)
        way = unit(watched - self.positions[self._eyes.vertex]) @ self.rotation
        x, y = (self._eyes.axes @ way).tolist()
        reach = max(math.hypot(x, y), 1.0)
        return x / reach, y / reach

    def view(self, blend: float) -> BalloonView:
        """`blend` runs from 0, the tick before the last, to 1, the last."""
        old, new = self._poses
        now = self._age - (1 - blend) * TICK
        return BalloonView(
            key=self.key,
            skin=self.skin,
            positions=old.points + (new.points - old.points) * np.float32(blend),
            rest_lengths=self.body.rest_lengths,
            center=as_vector(old.center + (new.center - old.center) * blend),
            radius=old.radius + (new.radius - old.radius) * blend,
            rotation=self.rotation,
            neck=self.knot,
            look=self.look,
            colour=self.colour,
            inflation=self.body.scale,
            pressure=self.body.overpressure,
            touches=tuple(
                Touch(vertex, max(now - when, 0.0), strength)
                for vertex, when, strength in self._touches
                if now - when < TOUCH_MEMORY
            ),
            painted=self.painted,
            decoration=self._decoration,
            expression=self.character.expression,
        )
