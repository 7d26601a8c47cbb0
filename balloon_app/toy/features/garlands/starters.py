"""A piece of each kind as it first appears, and the same at another size or with a handle moved."""

from dataclasses import replace

import numpy as np
from numpy.typing import ArrayLike

from balloon_app.mesh.geometry import Floats
from balloon_app.toy.features.garlands.design import PATTERNS, WIDEST, Kind, Piece, Place
from balloon_app.toy.features.garlands.lengths import FOOT, INCH
from balloon_app.toy.features.garlands.rules.clusters import line_sizes

USUAL_SIZES: dict[Kind, tuple[float, float]] = {  # m: the width and the height
    "garland": (8 * FOOT, 7 * FOOT),
    "arch": (9 * FOOT, 8 * FOOT),
    "column": (0.0, 6 * FOOT),
    "pearls": (10 * FOOT, 7.5 * FOOT),
    "bouquet": (0.0, 6.5 * FOOT),
}
LARGEST_USUAL = 16  # inches: with larger balloons, an arch, pearls or a bouquet starts larger
GAP = 0.1  # m between two pieces
HUNG_AT = 1.75  # m, for a garland that only goes across
WAVE, WAVELENGTH = 0.11, 2.3  # m, of its line


def places(points: ArrayLike) -> tuple[Place, ...]:
    return tuple((x, y) for x, y in np.asarray(points, float).round(4).tolist())


def starter(kind: Kind, like: Piece, width: float | None = None, height: float | None = None) -> Piece:
    """Of these outside measurements, in the middle of the wall, and with the colours of another piece.

    A garland with only a width goes across. With a height, it goes up from the floor and then across.
    """
    sizes = like.sizes if like.kind == kind else Piece.sizes if kind == "garland" else (11,)
    growth = 1.0 if kind in ("garland", "column") else max(max(sizes) / LARGEST_USUAL, 1.0)
    usual_width, usual_height = (growth * length for length in USUAL_SIZES[kind])
    half, top = (width or usual_width) / 2, height or usual_height
    if kind == "garland":
        handles = _garland(2 * half, None if width and not height else top, line_sizes(sizes)[0] * INCH)
    elif kind in ("arch", "pearls"):
        handles = places([(-half, 0), (0, top), (half, 0)])
    else:
        handles = places([(0, 0), (0, top)])
    topper = like.topper if like.kind == kind else "star" if kind == "bouquet" else ""
    pattern = like.pattern if like.kind == kind else PATTERNS[kind][0]
    weight = like.weight if like.kind == kind else None
    return Piece(kind, handles, 0.0, sizes, like.palette, pattern, like.fullness, like.seed, topper, weight)


def _garland(width: float, height: float | None, usual: float) -> tuple[Place, ...]:
    right = max(width / 2 - 0.55 * usual, width / 4)
    if height is None:
        xs = np.linspace(-right, right, min(round(4 * width / WAVELENGTH), 60) + 2)
        return places(
            np.column_stack([xs, HUNG_AT - WAVE * min(width, 1) * np.sin(2 * np.pi * xs / WAVELENGTH)])
        )
    left, top = -max(width / 2 - 1.4 * usual, 0), max(height - 1.4 * usual, 0.7 * height)
    bend = min(0.55, (right - left) / 2, top / 2)
    ys = np.linspace(0.3 * bend, top - bend, min(round((top - bend) / 0.8), 8) + 1)
    xs = np.linspace(left + bend, right, min(round((right - left - bend) / 0.7), 48) + 1)
    up = [(left + 0.5 * WAVE * (1 - (-1) ** (len(ys) - 1 - step)), y) for step, y in enumerate(ys)]
    return places(
        up + [(x, top - 0.5 * WAVE * (1 - (-1) ** step) * min(bend, 1)) for step, x in enumerate(xs)]
    )


def round_words(kind: Kind, like: Piece, low: Floats, high: Floats) -> Piece:
    """One that frames words with these corners, or else stands beside them."""
    sizes = starter(kind, like).sizes
    usual = line_sizes(sizes)[0] * INCH
    middle, half = (low[0] + high[0]) / 2, (high[0] - low[0]) / 2
    if kind == "garland":  # Up the left, over the top, and a little way down the right.
        left, right, top = middle - half - 2.5 * usual, middle + half + 2.0 * usual, high[1] + 2.0 * usual
        bottom, bend = max(low[1] - 1.6 * usual, 0.7 * usual), 1.3 * usual
        over = [(x, top) for x in np.linspace(left + bend, right - bend, round(half / 0.45) + 2)]
        handles = [
            (left + bend / 2, bottom),
            (left, bottom + bend),
            (left, top - bend),
            *over,
            (right, top - bend),
        ]
        return replace(starter(kind, like), handles=places(handles))
    if kind in ("arch", "pearls"):
        width = max(2 * half + 8 * usual, 6 * usual)
        return shifted(starter(kind, like, width, high[1] + 0.2 * width + 2.5 * usual), middle)
    return shifted(starter(kind, like), middle - half - 2.2 * usual)


def shifted(piece: Piece, by: float) -> Piece:
    return replace(piece, handles=places(np.add(piece.handles, (by, 0))))


def beside(piece: Piece, span: tuple[float, float]) -> Piece:
    """Clear of what reaches from one x to another, on the side that keeps the whole nearer the middle."""
    half = (
        piece.width / 2 + (0.1 if piece.kind in ("arch", "pearls") else 1.6) * max(piece.sizes) * INCH + GAP
    )
    return shifted(piece, span[0] - half if -span[0] <= span[1] + 0.1 else span[1] + half)


def scaled(piece: Piece, across: float = 1.0, upward: float = 1.0) -> Piece:
    """About its middle. What stands on the floor stays there."""
    handles = np.array(piece.handles)
    low, high = handles.min(axis=0), handles.max(axis=0)
    fixed = np.array([(low[0] + high[0]) / 2, low[1] if low[1] < 0.6 else (low[1] + high[1]) / 2])
    return replace(piece, handles=places(((handles - fixed) * (across, upward) + fixed).clip((-np.inf, 0))))


def with_handle_at(piece: Piece, number: int, place: ArrayLike) -> Piece:
    """An arch's foot changes its width. Its top, like that of a column, carries it and changes its height."""
    handles = np.array(piece.handles)
    x, y = np.clip(place, (-WIDEST / 2, 0), (WIDEST / 2, np.inf))
    if piece.kind == "garland":
        handles[number] = x, y
    elif len(handles) == 3 and number != 1:
        handles[number, 0] = x
        handles[1, 0] = handles[::2, 0].mean()
    else:
        handles[:, 0] += x - handles[number, 0]
        handles[1, 1] = y if number else handles[1, 1]
    return replace(piece, handles=places(handles))
