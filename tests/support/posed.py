"""Balloons posed by hand, and ways to look at pictures of them. No physics is involved."""

import itertools

import numpy as np

from balloon_app.mesh.geometry import edge_lengths
from balloon_app.mesh.skin import Skin, vertex_towards
from balloon_app.render.camera import Camera
from balloon_app.scene.colours import COLOURS
from balloon_app.scene.frame import BALLOON_RADIUS, BalloonArrays, BalloonView
from balloon_app.scene.looks import LOOKS
from balloon_app.toy.rules import room_plan
from balloon_app.toy.rules.frame import Frame

SIZE = (320, 240)
RADIUS = BALLOON_RADIUS
_keys = itertools.count(1)


def balloon(
    look=LOOKS["classic"], colour="red", center=room_plan.HOME, inflation=1.0, skin=None, lumps=(), **more
):
    """`lumps` are (direction, height in radii): bumps, or dents if the height is negative."""
    skin = skin or Skin.icosphere(4)
    scale = np.full(len(skin.vertices), inflation)
    for direction, height in lumps:
        gaps = np.linalg.norm(
            skin.vertices / RADIUS - np.array(direction) / np.linalg.norm(direction), axis=1
        )
        scale *= 1 + height * np.exp(-((gaps / 0.28) ** 2))
    return BalloonView(
        key=next(_keys),
        skin=skin,
        positions=(skin.vertices * scale[:, None] + center).astype(np.float32),
        rest_lengths=edge_lengths(skin.vertices, skin.edges) * inflation,
        center=tuple(center),
        radius=RADIUS * inflation,
        rotation=np.eye(3),
        neck=vertex_towards(skin, (0, -1, 0)),
        look=look,
        colour=COLOURS.get(colour, colour),
        inflation=inflation,
        **more,
    )


def ring_skin(major=0.15, minor=0.05, around=48, across=16):
    """A torus about the y axis."""
    u, v = np.meshgrid(np.arange(around), np.arange(across), indexing="ij")
    reach = major + minor * np.cos(2 * np.pi * v / across)
    angle = 2 * np.pi * u / around
    points = np.stack(
        [reach * np.cos(angle), minor * np.sin(2 * np.pi * v / across), reach * np.sin(angle)], 2
    )
    a, b, c, d = ((u + i) % around * across + (v + j) % across for i, j in ((0, 0), (1, 0), (1, 1), (0, 1)))
    return Skin(points.reshape(-1, 3), np.stack([a, b, c, a, c, d], axis=2).reshape(-1, 3))


def frame(*balloons, time=1.0, focus=room_plan.HOME, focus_radius=0.36, **more):
    return Frame(time, focus, focus_radius, BalloonArrays.of(balloons), **more)


class Shot:
    """A captured frame, as floats from 0 to 255."""

    def __init__(self, renderer, frame, orbit=(0, 0), size=SIZE, **more):
        self.camera, self.size = Camera(), size
        self.camera.follow(frame)
        self.camera.orbit(*orbit)
        self.pixels = np.asarray(renderer.capture(frame, self.camera, size, **more), dtype=float)

    def place(self, point):
        x, y = self.camera.project(tuple(point), self.size[0] / self.size[1])
        assert 0 < x < 1 and 0 < y < 1, f"{point} is out of view"
        return int(y * self.size[1]), int(x * self.size[0])

    def at(self, point, reach=1):
        """The mean colour round a point of the world."""
        row, column = self.place(point)
        return self.pixels[row - reach : row + reach + 1, column - reach : column + reach + 1].mean(
            axis=(0, 1)
        )

    def changes(self, other, least=12):
        """Which pixels differ from another shot's."""
        return np.abs(self.pixels - other.pixels).max(axis=2) > least


def on_skin(direction, center=room_plan.HOME, radius=RADIUS):
    return np.array(center) + radius * np.array(direction) / np.linalg.norm(direction)
