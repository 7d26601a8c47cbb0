"""Draw the cave samples in assets/caves/. Each wraps round. classic.png is not one of them."""

from collections.abc import Callable

import numpy as np
from PIL import Image
from scipy import ndimage

from balloon_app.base.files import atomic_write
from balloon_app.base.resources import ASSETS
from balloon_app.cave.cells import EMPTY, HAZARD, WALL, Floats, Mask

SIDE = 64  # cells
COLOURS = {EMPTY: (0, 0, 0), WALL: (0, 255, 0), HAZARD: (255, 0, 0)}


def offsets(row: float, column: float) -> tuple[Floats, Floats]:
    """How far each cell lies below and to the right of a point, the short way round."""
    down, across = np.mgrid[:SIDE, :SIDE]
    return (down - row + SIDE / 2) % SIDE - SIDE / 2, (across - column + SIDE / 2) % SIDE - SIDE / 2


def chamber(row: float, column: float, tall: float, wide: float, slant: float = 0, flat: float = 1) -> Floats:
    """Roughly the depth in cells inside an ellipse with these half-axes. `flat` above 1 levels its floor."""
    down, across = offsets(row, column)
    down, across = (
        down * np.cos(slant) - across * np.sin(slant),
        down * np.sin(slant) + across * np.cos(slant),
    )
    return (1 - np.hypot(np.where(down > 0, down * flat, down) / tall, across / wide)) * min(tall, wide)


def roughness(grain: tuple[float, float], random: np.random.Generator) -> Floats:
    field = ndimage.gaussian_filter(random.standard_normal((SIDE, SIDE)), grain, mode="wrap")
    return field / field.std()


def grotto(random: np.random.Generator) -> Mask:
    """Big domed chambers."""
    domes = [(14, 15, 13, 14), (27, 47, 14, 14), (47, 17, 13, 13), (56, 47, 7, 10)]
    shapes = [chamber(*dome, flat=1.2) for dome in domes]
    return np.max(shapes, axis=0) + 0.9 * roughness((0.9, 0.9), random) > 0


def galleries(random: np.random.Generator) -> Mask:
    """Long, low halls with level floors and toothed ceilings, one above another."""
    halls = [(11, 20, 9, 30), (32, 50, 9, 29), (53, 10, 9, 30)]
    shapes = [chamber(*hall, flat=2.2) for hall in halls]
    return np.max(shapes, axis=0) + 0.75 * roughness((1.1, 0.9), random) > 0


def chasms(random: np.random.Generator) -> Mask:
    """Tall shafts with ledges, and crawls between them."""
    shafts = [
        (22, 8, 24, 5.5, 0.08),
        (48, 25, 22, 5, -0.1),
        (14, 40, 21, 5.5, 0.05),
        (46, 56, 23, 4.5, -0.06),
    ]
    crawls = [(36, 16, 1.6, 7, 0.1), (29, 48, 1.8, 7, -0.1)]
    return (
        np.max([chamber(*shape) for shape in shafts + crawls], axis=0) + 0.7 * roughness((1.5, 2), random) > 0
    )


def warren(random: np.random.Generator) -> Mask:
    """Many small, slanting pockets."""
    shapes = []
    for row in range(4):
        for column in range(3):
            down, across = random.uniform(-2, 2, 2)
            slant = random.choice((-0.7, 0.7))
            place = (16 * row + down, (column + row % 2 / 2) * SIDE / 3 + across)
            shapes.append(chamber(*place, random.uniform(4, 5), random.uniform(7, 10), slant))
    return np.max(shapes, axis=0) + 0.4 * roughness((1.5, 1.5), random) > 0


def paint(space: Mask, ceilings: float, floors: float, random: np.random.Generator) -> Image.Image:
    """Colour a cave, with red on these shares of its ceilings and floors."""
    space = ndimage.median_filter(space, 3, mode="wrap")
    cells = np.where(space, EMPTY, WALL)
    for step, share in ((-1, ceilings), (1, floors)):
        exposed = ~space & np.roll(space, step, 0) & np.roll(space, 2 * step, 0)
        cells[exposed & (random.random(cells.shape) < share)] = HAZARD
    return Image.fromarray(np.array([COLOURS[kind] for kind in sorted(COLOURS)], np.uint8)[cells])


CAVES: list[tuple[Callable[[np.random.Generator], Mask], float, float]] = [
    (grotto, 0.3, 0.1),
    (galleries, 0.24, 0.06),
    (chasms, 0.4, 0.12),
    (warren, 0.22, 0.12),
]


def main() -> None:
    for seed, (draw, ceilings, floors) in enumerate(CAVES):
        random = np.random.default_rng(seed)
        path = ASSETS / "caves" / f"{draw.__name__}.png"
        with atomic_write(path) as scratch:
            paint(draw(random), ceilings, floors, random).save(scratch, optimize=True)
        print(path)


if __name__ == "__main__":
    main()
