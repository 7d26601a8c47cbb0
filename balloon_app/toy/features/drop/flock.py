"""The dropped balloons: whole bodies in the solver, with none of the rules that cost Python for each."""

import itertools

import numpy as np

from balloon_app.base.vectors import Ray, as_vector
from balloon_app.mesh.geometry import Floats
from balloon_app.mesh.regions import neck_vertex
from balloon_app.mesh.skin import Skin
from balloon_app.physics.crowd import Crowd
from balloon_app.physics.material import Material
from balloon_app.scene.colours import COLOURS, Colour
from balloon_app.scene.events import Event, EventKind
from balloon_app.scene.form import MIN_SUBDIVISIONS, Form
from balloon_app.scene.frame import BALLOON_RADIUS, BalloonView
from balloon_app.scene.looks import LOOKS
from balloon_app.scene.tuning import Tuning
from balloon_app.toy.rules.room import Room
from balloon_app.toy.rules.scenery import CrowdView
from balloon_app.toy.rules.spatial import across
from balloon_app.toy.rules.spec import BalloonSpec

RADIUS = 0.092  # m
SIZE = RADIUS / BALLOON_RADIUS
# A pile takes the substeps of its finest skin, and most of its time in contact. It is drawn finer than this.
SKIN, TORN_SKIN = Skin.icosphere(1, RADIUS), Skin.icosphere(2, RADIUS)
MATERIAL = Material(mass=0.0008, stiffness=0.6, bounce=0.5, friction=0.3)
PALETTE = np.array([*COLOURS.values(), (0.98, 0.96, 0.92)])
QUIETEST_KNOCK, LOUDEST_KNOCK = 0.1, 0.8  # m/s of change in one tick
KNOCK_TICKS = 3  # Only the hardest knock of this many ticks is heard.
_keys = itertools.count(-1, -1)  # for scraps; the toy's own balloons count upwards


class Flock:
    def __init__(self, room: Room, centers: Floats, dyes: Floats) -> None:
        """`dyes` are places in the palette."""
        self._room, self.dyes = room, dyes.astype(int) % len(PALETTE)
        turns = np.linalg.qr(np.random.default_rng(0).normal(size=(len(centers), 3, 3)))[0]
        balloons = [room.world.add(SKIN, MATERIAL, center) for center in centers]
        for balloon, center, turn in zip(balloons, centers, turns, strict=True):
            points = SKIN.vertices @ (turn * np.linalg.det(turn))
            balloon.set_state(points + center, 0 * points)
        self.crowd = Crowd(room.world, SKIN, balloons)
        self._before = self.crowd.surfaces
        self._knock, self._ticks = Event(EventKind.TAP, (0, 0, 0), 0.0), 0

    def observe(self) -> None:
        crowd = self.crowd
        self._before, velocities = crowd.surfaces, crowd.velocities
        crowd.observe()
        knocks = np.linalg.norm(crowd.velocities - velocities, axis=1)
        strength = float(np.interp(knocks.max(initial=0), (QUIETEST_KNOCK, LOUDEST_KNOCK), (0, 1)))
        if strength > self._knock.strength:
            self._knock = Event(EventKind.TAP, as_vector(crowd.centers[knocks.argmax()]), strength, SIZE)
        self._ticks += 1
        if self._ticks % KNOCK_TICKS == 0 and self._knock.strength:
            self._room.events.append(self._knock)
            self._knock = Event(EventKind.TAP, (0, 0, 0), 0.0)

    def view(self, blend: float) -> CrowdView:
        crowd = self.crowd
        surfaces = crowd.surfaces - self._before
        surfaces *= np.float32(blend)
        surfaces += self._before
        return CrowdView(SKIN, RADIUS, surfaces, crowd.centers, PALETTE[self.dyes])

    def pick(self, ray: Ray) -> int | None:
        """The nearest one along a ray."""
        centers = self.crowd.centers
        met = np.flatnonzero(np.linalg.norm(across(ray, centers), axis=1) < RADIUS)
        return int(met[np.argmin(centers[met] @ ray.direction)]) if len(met) else None

    def pop(self, index: int, ray: Ray) -> None:
        balloon, room = self.crowd.balloons[index], self._room
        center, rotation = as_vector(balloon.center), balloon.rotation
        positions = TORN_SKIN.vertices @ rotation.T + center
        view = BalloonView(
            key=next(_keys),
            skin=TORN_SKIN,
            positions=positions.astype(np.float32),
            rest_lengths=np.linalg.norm(np.subtract(*TORN_SKIN.vertices[TORN_SKIN.edges.T]), axis=1),
            center=center,
            radius=RADIUS,
            rotation=rotation,
            neck=neck_vertex(TORN_SKIN),
            look=LOOKS["latex"],
            colour=self._colour(index),
        )
        room.debris.burst(view, int(np.argmin(positions @ ray.direction)), balloon.velocity)
        room.events.append(Event(EventKind.POP, center, 0.6, SIZE))
        self._remove(index)

    def single_out(self, index: int) -> None:
        """Make it one of the toy's own balloons, which every tool can work on."""
        spec = BalloonSpec(as_vector(self.crowd.centers[index]), self._colour(index), inflation=SIZE)
        self._remove(index)
        self._room.add(spec, LOOKS["latex"], Form(MIN_SUBDIVISIONS), Tuning())

    def clear(self) -> None:
        for balloon in self.crowd.balloons:
            self._room.world.remove(balloon)

    def _colour(self, index: int) -> Colour:
        return as_vector(PALETTE[self.dyes[index]])

    def _remove(self, index: int) -> None:
        self.crowd.remove(index)
        self.dyes, self._before = np.delete(self.dyes, index), np.delete(self._before, index, axis=0)
