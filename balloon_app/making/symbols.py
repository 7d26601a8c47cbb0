"""Shapes that are built in: those that a photo goes on, and a heart and a star, which few fonts have."""

import numpy as np

from balloon_app.base.text import HEARTS, STARS
from balloon_app.making import outline
from balloon_app.making.outline import Shape

_TURNS = np.linspace(0, 2 * np.pi, 240, endpoint=False)


def disc() -> Shape:
    return [np.column_stack([np.cos(_TURNS), np.sin(_TURNS)])]


def heart(parting: float, tip: float) -> Shape:
    """About 2 wide. Its lobes' centres are `parting` from the middle, and its tip is this far below."""
    lobes = [0.6 * disc()[0] + (side, 0.36) for side in (-parting, parting)]
    t = np.linspace(0, 1, 13)[1:, None]
    side = (
        (1 - t) ** 2 * (0, -tip) + 2 * t * (1 - t) * (parting + 0.17, -0.47) + t**2 * (parting + 0.49, 0.01)
    )
    point = np.vstack([(0, -tip), side, side[::-1] * (-1, 1)])
    return outline.rounded(outline.union(lobes, [point]), 0.2, 0.06)


def _star() -> Shape:
    turns, radii = np.arange(10) * np.pi / 5, np.tile((1.0, 0.5), 5)
    return outline.rounded([np.column_stack([-np.sin(turns), np.cos(turns)]) * radii[:, None]], 0.11, 0.06)


def symbol(character: str) -> Shape | None:
    """As it should look when it is full: a little taller than a capital, from x = 0."""
    if character not in (*HEARTS, *STARS):
        return None
    shape = heart(0.52, 1.05) if character in HEARTS else _star()
    low, high = outline.bounds(shape)
    return [(ring - low) * (1.1 / (high - low)[1]) - (0, 0.04) for ring in shape]
