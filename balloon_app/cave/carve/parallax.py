"""Stage 7: walls of rock behind the level, with holes that show the next one."""

from dataclasses import dataclass

import numpy as np

from balloon_app.cave.carve.surface import trace
from balloon_app.cave.cells import Floats, Mask
from balloon_app.cave.noise import value_noise

# Cells behind the level, how far it scrolls for each cell the camera moves, and the width of its pillars.
_LAYERS = ((6.0, 0.8, 8.0), (16.0, 0.6, 6.5), (36.0, 0.4, 5.0))


@dataclass(frozen=True, eq=False)
class Layer:
    """A backdrop the size of the level. A 3D camera needs `depth`; a flat one needs `scroll`."""

    depth: float
    scroll: float
    rock: Mask
    outlines: tuple[Floats, ...]


def make_layers(shape: tuple[int, ...], random: np.random.Generator) -> tuple[Layer, ...]:
    """Nearest first."""
    layers = []
    for depth, scroll, width in _LAYERS:
        field = value_noise(shape, (1.5 * width, width), random) - 0.08
        field += 0.45 * value_noise(
            shape, (1.3 * width, 1.7), random
        )  # tall, thin noise hangs like dripstone
        field[[0, -1]] = field[:, [0, -1]] = 1.0
        layers.append(Layer(depth, scroll, field > 0, trace(field)))
    return tuple(layers)
