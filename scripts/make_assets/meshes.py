"""Write the icospheres and the shapes in assets/meshes/."""

from collections.abc import Callable
from functools import reduce
from pathlib import Path

import numpy as np
import trimesh
from numpy.typing import ArrayLike
from scipy.spatial.transform import Rotation

from balloon_app.base.files import atomic_write
from balloon_app.base.resources import ASSETS
from balloon_app.making.shaping.field import level_set
from balloon_app.making.shaping.remesh import remesh
from balloon_app.mesh.geometry import Floats, Indices, fitted, unit_rows
from balloon_app.mesh.icosphere import SHIPPED_SUBDIVISIONS, build_icosphere
from balloon_app.mesh.shapes import SHAPES

VERTICES = 2562
SIZE = 0.34  # m
CELL = 0.01  # The shapes are drawn about 1 long, inside GRID.
GRID = np.stack(np.meshgrid(*(np.arange(-half, half, CELL) for half in (0.62, 0.6, 0.45)), indexing="ij"), -1)

Function = Callable[[Floats], Floats]  # of points (..., 3)


def cone(points: Floats, start: ArrayLike, end: ArrayLike, radii: tuple[float, ...]) -> Floats:
    """The distance from a row of balls whose radius runs through `radii`, as a Bézier curve."""
    field = np.full(points.shape[:-1], np.inf)
    for share in np.linspace(0, 1, 40):
        curve = np.array(radii)
        while len(curve) > 1:
            curve = curve[:-1] + share * np.diff(curve)
        offsets = points - (np.multiply(start, 1 - share) + np.multiply(end, share))
        np.minimum(field, np.sqrt(np.einsum("...i,...i", offsets, offsets)) - curve[0], out=field)
    return field


def melted(fields: list[Floats], softness: float) -> Floats:
    return np.asarray(-softness * reduce(np.logaddexp, (-field / softness for field in fields)))


def blend(first: ArrayLike, second: ArrayLike, share: Floats) -> Floats:
    share = np.clip(share, 0, 1)[:, None]
    return np.asarray(np.add(first, np.subtract(second, first) * share * share * (3 - 2 * share)))


def heart(points: Floats) -> Floats:
    squashed = points * (1, 1, 1.3)
    lobes = [cone(squashed, (side * 0.235, 0.2, 0), (0, -0.42, 0), (0.26, 0.28, 0.05)) for side in (-1, 1)]
    return melted([melted(lobes, 0.02), cone(squashed, (0, -0.02, 0), (0, -0.1, 0), (0.27, 0.22))], 0.03)


def star(points: Floats) -> Floats:
    squashed = points * (1, 1, 1.25)
    tips = [(0.47 * np.sin(angle), 0.47 * np.cos(angle), 0) for angle in np.arange(5) * 0.4 * np.pi]
    return melted([cone(squashed, (0, 0, 0), tip, (0.21, 0.175, 0.06)) for tip in tips], 0.018)


def ring(points: Floats) -> Floats:
    return np.asarray(np.hypot(np.hypot(points[..., 0], points[..., 1]) - 0.345, points[..., 2]) - 0.155)


def dog(points: Floats) -> Floats:
    """Sausages that meet at three twists, turned far enough to show four legs and two ears."""
    points = np.einsum("...i,ij->...j", points, Rotation.from_euler("y", 28, degrees=True).as_matrix())

    def sausage(start: ArrayLike, end: ArrayLike, plump: float = 0.1) -> Floats:
        inset = 0.055 * unit_rows(np.subtract(end, start))
        return cone(points, np.add(start, inset), np.subtract(end, inset), (0.05, *[plump] * 6, 0.05))

    head, shoulders, hips = (-0.23, 0.2, 0.0), (-0.16, -0.09, 0.0), (0.24, -0.09, 0.0)
    parts = [
        sausage(head, (-0.54, 0.17, 0)),
        cone(points, (-0.53, 0.171, 0), (-0.575, 0.167, 0), (0.028, 0.04)),
        sausage(head, shoulders, 0.088),
        sausage(shoulders, hips),
        sausage(hips, (0.39, 0.16, 0), 0.08),
        cone(points, (0.37, 0.127, 0), (0.435, 0.27, 0), (0.034, 0.022, 0.038)),
    ]
    for side in (-1, 1):
        parts.append(sausage(head, (-0.13, 0.51, side * 0.16), 0.09))
        parts.append(sausage(shoulders, (-0.27, -0.43, side * 0.17), 0.09))
        parts.append(sausage(hips, (0.36, -0.43, side * 0.17), 0.09))
    return melted(parts, 0.009)


def ring_stripes(points: Floats) -> Floats:
    return blend((1, 0.97, 0.92), (1, 0.36, 0.33), 0.5 + np.cos(4 * np.arctan2(points[:, 1], points[:, 0])))


def rising(low: ArrayLike, high: ArrayLike) -> Function:
    return lambda points: blend(low, high, points[:, 1] + 0.5)


DESIGNS: dict[str, tuple[Function, Function]] = {
    "heart": (heart, rising((0.86, 0.07, 0.25), (1, 0.24, 0.42))),
    "star": (star, rising((1, 0.66, 0.1), (1, 0.85, 0.22))),
    "ring": (ring, ring_stripes),
    "dog": (dog, rising((0.13, 0.5, 0.95), (0.25, 0.72, 1))),
}


def write(path: Path, vertices: Floats, faces: Indices, colours: Floats | None = None) -> None:
    paint = None if colours is None else np.rint(255 * colours).astype(np.uint8)
    with atomic_write(path) as scratch:
        trimesh.Trimesh(vertices, faces, vertex_colors=paint, process=False).export(scratch, "ply")


def main() -> None:
    folder = ASSETS / "meshes"
    for subdivisions in SHIPPED_SUBDIVISIONS:
        write(folder / f"icosphere_{subdivisions}.ply", *build_icosphere(subdivisions))
    for name in SHAPES:
        shape, paint = DESIGNS[name]
        field = (shape(GRID) / CELL).astype(np.float32)
        cells, faces = remesh(field, *level_set(field), VERTICES)
        vertices = GRID[0, 0, 0] + CELL * cells
        write(folder / f"{name}.ply", fitted(vertices, SIZE), faces, paint(vertices))
    print(folder)


if __name__ == "__main__":
    main()
