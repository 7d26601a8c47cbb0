"""Small coloured meshes to build props from. Lengths are metres, and colours sRGB."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike, NDArray

from balloon_app.base.vectors import axes_round
from balloon_app.mesh.geometry import Floats
from balloon_app.render.view import linear


@dataclass(frozen=True)
class Model:
    vertices: Floats  # rows of position, normal, linear colour and gloss
    faces: NDArray[np.int64]

    def __add__(self, other: "Model") -> "Model":
        faces = np.vstack([self.faces, other.faces + len(self.vertices)])
        return Model(np.vstack([self.vertices, other.vertices]), faces)

    def at(self, position: ArrayLike, rotation: Floats | None = None) -> "Model":
        vertices, turn = self.vertices.copy(), np.eye(3) if rotation is None else rotation
        vertices[:, :3] = vertices[:, :3] @ turn.T + np.asarray(position)
        vertices[:, 3:6] = vertices[:, 3:6] @ turn.T
        return Model(vertices, self.faces)


def joined(*models: Model) -> Model:
    return sum(models[1:], models[0])


def sheet(points: Floats, colour: ArrayLike, gloss: float = 0.0, wraps: bool = False) -> Model:
    """A smooth surface through a grid of points. With `wraps`, its last column meets its first."""
    rows, columns = points.shape[:2]
    round_ = (
        np.roll(points, -1, axis=1) - np.roll(points, 1, axis=1) if wraps else np.gradient(points, axis=1)
    )
    normals = np.cross(round_, np.gradient(points, axis=0))
    vertices = np.empty((rows, columns, 10))
    vertices[..., :3], vertices[..., 6:9], vertices[..., 9] = points, linear(colour), gloss
    vertices[..., 3:6] = normals / (np.linalg.norm(normals, axis=2, keepdims=True) + 1e-30)
    row, column = np.indices((rows - 1, columns - (not wraps)))
    a, b = row * columns + column, row * columns + (column + 1) % columns
    faces = np.stack([a, b, b + columns, a, b + columns, a + columns], axis=2).reshape(-1, 3)
    return Model(vertices.reshape(-1, 10), faces)


def lathe(
    profile: ArrayLike, colour: ArrayLike, gloss: float = 0.3, sides: int = 24, ribs: ArrayLike = 1.0
) -> Model:
    """Turns (radius, height) pairs, from the bottom up, about y. `ribs` scales each side's radius."""
    pairs, angles = np.asarray(profile, dtype=np.float64), np.arange(sides) * 2 * np.pi / sides
    radii = (pairs[:, :1] + 1e-6) * np.asarray(ribs)
    points = np.stack([radii * np.sin(angles), pairs[:, 1:] + 0 * angles, radii * np.cos(angles)], axis=2)
    return sheet(points, colour, gloss, wraps=True)


def loft(sections: ArrayLike, colour: ArrayLike, gloss: float = 0.1, sides: int = 20) -> Model:
    """A smooth, closed body round level ellipses, from the bottom up: x, y, z, half width and half depth."""
    rings = np.asarray(sections, dtype=np.float64)
    rings = np.vstack([rings[0] * (1, 1, 1, 0, 0), rings, rings[-1] * (1, 1, 1, 0, 0)])
    for _ in range(2):  # Cutting corners rounds it.
        steps = np.diff(rings, axis=0)
        cuts = np.stack([rings[:-1] + steps / 4, rings[1:] - steps / 4], axis=1).reshape(-1, 5)
        rings = np.vstack([rings[0], cuts, rings[-1]])
    angles = np.arange(sides) * 2 * np.pi / sides
    x, y, z, width, depth = rings.T[..., None]
    points = [x + (width + 1e-6) * np.sin(angles), y + 0 * angles, z + (depth + 1e-6) * np.cos(angles)]
    return sheet(np.stack(points, axis=2), colour, gloss, wraps=True)


def capsule_profile(radius: float, length: float, steps: int = 5) -> Floats:
    arc = np.linspace(0, np.pi / 2, steps)
    foot = np.stack([radius * np.sin(arc), -radius * np.cos(arc)], axis=1)
    return np.vstack([foot, foot[::-1] * (1, -1) + (0, length + 1e-4)])


def upright_to(direction: Floats) -> Floats:
    """A rotation that turns y to this direction."""
    return axes_round(direction / np.linalg.norm(direction))[[1, 2, 0]].T


def rod(start: ArrayLike, end: ArrayLike, radius: float, colour: ArrayLike, gloss: float = 0.3) -> Model:
    along, stout = np.subtract(end, start, dtype=np.float64), radius > 0.008
    profile = capsule_profile(radius, float(np.linalg.norm(along)), 4 if stout else 2)
    return lathe(profile, colour, gloss, 12 if stout else 5).at(start, upright_to(along))


def ball(center: ArrayLike, radius: float, colour: ArrayLike, gloss: float = 0.1) -> Model:
    steps = 7 if radius > 0.02 else 4
    return lathe(capsule_profile(radius, 0, steps), colour, gloss, 3 * steps).at(center)


def ring(radius: float, thickness: float, colour: ArrayLike, gloss: float = 0.4, sides: int = 36) -> Model:
    arc = np.linspace(-np.pi, np.pi, 9)
    profile = np.stack([radius + thickness * np.cos(arc), thickness * np.sin(arc)], axis=1)
    return lathe(profile, colour, gloss, sides)


def puck(radius: float, height: float, colour: ArrayLike, gloss: float = 0.3) -> Model:
    """A disc with soft edges, standing on y = 0."""
    edge = min(height / 2.01, 0.012)
    half = np.array([(0, 0), (radius - 1.3 * edge, 0), (radius - edge, 0), (radius - 0.3 * edge, 0.3 * edge)])
    half = np.vstack([half, (radius, edge)])
    return lathe(np.vstack([half, half[::-1] * (1, -1) + (0, height)]), colour, gloss, 32)


def block(center: ArrayLike, size: ArrayLike, colour: ArrayLike, rounding: float = 0.012) -> Model:
    """A box with round edges: a ball, pulled apart at its three planes."""
    rises, turns = (
        np.radians(np.add.outer(np.arange(quarters) * 90, (0.01, 30, 60, 89.99)).ravel())
        for quarters in (2, 4)
    )
    rise, turn = np.meshgrid(np.array([0, *rises, np.pi]), turns, indexing="ij")
    normals = np.stack([np.sin(rise) * np.sin(turn), -np.cos(rise), np.sin(rise) * np.cos(turn)], axis=2)
    corners = np.sign(normals.round(12)) * (np.asarray(size) / 2 - rounding)
    model = sheet(normals * rounding + corners + center, colour, 0.3, wraps=True)
    model.vertices[:, 3:6] = normals.reshape(-1, 3)
    return model
