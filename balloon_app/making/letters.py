"""A character as the pattern of a foil letter."""

from functools import lru_cache
from itertools import combinations
from typing import NamedTuple

import numpy as np
from scipy.spatial import KDTree, Voronoi

from balloon_app.base.errors import UserError, checked_integer, checked_number
from balloon_app.base.text import characters
from balloon_app.making import outline
from balloon_app.making.fonts import Font, FontPath, typeface
from balloon_app.making.outline import Shape
from balloon_app.making.pattern import cut_pattern
from balloon_app.making.symbols import symbol
from balloon_app.mesh.checks import SIZE_RANGE, VERTEX_RANGE
from balloon_app.mesh.geometry import Floats, MeshArrays

# Lengths are in heights of an inflated capital.
_STROKE = 0.27  # the width of a capital's stroke
_THINNEST = 0.15  # of a stroke in a crowded character
_SLIMMEST = 0.11  # where gaps narrow it from both sides
_CROWDING = 0.72  # the most of its box that a character's strokes may cover
_ACCENT = 0.14  # the width of an accent's stroke
_DOT = 0.24
_WIDENING = 1.1  # of the swelling, for each gap between strokes that stand side by side
_GAP = 0.11  # the least between two strokes
_HOLE = 0.035  # by which the smallest hole reaches further each way than that
_PARALLEL, _FORK = 0.7, 1.05  # of the swelling: strokes that are closer than this merge
_ACCENT_GAP = 0.06
_FILLET, _LARGEST_FILLET = 0.05, 0.015  # a radius and an area
_TAB = 0.1  # the width of what holds a dot or an accent on
_SPACING = 0.07  # between letters
_SPACE = 0.45
_SAMPLING = 0.02
_EDGE = 0.068  # of the skin, unless a number of vertices is asked for
_FEWEST_VERTICES = 200
_MAX_ACCENTS = 3


class Letter(NamedTuple):
    """In metres. Left to inflate where it is, it stands on y = 0 and fills x from 0 to `advance`."""

    mesh: MeshArrays | None  # None for a space
    advance: float


def letter(character: str, height: float, font: FontPath = None, vertices: int | None = None) -> Letter:
    height = checked_number("height", height, *SIZE_RANGE, "m")
    if vertices is not None:
        vertices = checked_integer("vertices", vertices, _FEWEST_VERTICES, VERTEX_RANGE[1])
    found = characters(character) if isinstance(character, str) else []
    if len(found) != 1 or len(found[0]) > 1 + _MAX_ACCENTS:
        raise ValueError(f"character must be one character, not {character!r:.60}")
    mesh, advance = _unit_letter(found[0], typeface(font), vertices)
    if mesh and mesh.filled is not None:
        mesh = mesh._replace(vertices=mesh.vertices * height, filled=mesh.filled * height)
    return Letter(mesh, advance * height)


@lru_cache(maxsize=256)
def _unit_letter(character: str, face: Font, vertices: int | None) -> Letter:
    solid = symbol(character)
    drawn = solid or ([] if character.isspace() else face.shape(character))
    if not drawn:
        return Letter(None, _SPACE)
    try:
        wanted = (
            [ring + (_SPACING / 2, 0) for ring in solid] if solid else inflated_outline(drawn, face.stroke)
        )
        mesh = cut_pattern(wanted, _EDGE, vertices)
    except UserError as error:
        raise UserError(f"cannot make a balloon of {character!r}: {error}") from None
    return Letter(mesh, float(outline.bounds(wanted)[1][0]) + _SPACING / 2)


def inflated_outline(drawn: Shape, stroke: float) -> Shape:
    """How a character should look once it is full: fat and round, with open gaps, in one piece.

    `stroke` is the width of the font's own strokes.
    """
    swell = max(_STROKE - stroke, 0) / 2
    low, high = outline.bounds(drawn)
    abreast = sum(abs(ring - np.roll(ring, 1, axis=0))[:, 1].sum() for ring in drawn) / (2 * (high - low)[1])
    scale = 1 - 2 * swell + swell * np.array([_WIDENING * max(abreast - 1, 1), 0])
    parts = outline.parts([ring * scale + (0, swell) for ring in drawn])
    largest = outline.area(parts[0])
    shape = _parted([_fattened(part, outline.area(part) < largest / 3) for part in parts], parts)
    shape = outline.union(shape, outline.stroked(outline.bridges(shape, _SAMPLING), _TAB))
    return [ring + (_SPACING / 2 - outline.bounds(shape)[0][0], 0) for ring in shape]


def _fattened(part: Shape, minor: bool) -> Shape:
    low, high = outline.bounds(part)
    stroke, length = outline.stroke_width(part), outline.perimeter(part) / 2
    if outline.area(part) > 0.6 * (high - low).max() ** 2:
        return outline.grown(part, max(_DOT - (high - low).max(), 0) / 2)
    roomy = _CROWDING * np.prod(high - low + _STROKE - stroke) / length
    width = _ACCENT if minor else np.clip(roomy, _THINNEST, _STROKE)
    swell = max(width - stroke, _SAMPLING) / 2
    shape = outline.without(outline.grown(part, swell), outline.stroked(_gaps(part, swell), _GAP))
    radius = min(0.3 * width, swell)
    core = outline.grown(part, max(_SLIMMEST - stroke, 0) / 2)  # No gap may cut a stroke through.
    return _filleted(outline.union(core, outline.grown(outline.grown(shape, -radius), radius)))


def _filleted(shape: Shape) -> Shape:
    """With round inner corners, for a sharp one creases by chance. No hole or passage is filled."""
    closed = outline.grown(outline.grown(shape, _FILLET), -_FILLET - _SAMPLING / 10)
    for fillet in outline.parts(outline.without(closed, shape)):
        more = outline.union(shape, outline.grown(fillet, _SAMPLING / 10))
        if len(more) == len(shape) and outline.area(fillet) < _LARGEST_FILLET:
            shape = more
    return shape


def _gaps(part: Shape, swell: float) -> list[Floats]:
    """Lines midway between strokes that face each other and would touch: pieces of the medial axis."""
    points = outline.rim_points(part, _SAMPLING)
    cells = Voronoi(points, qhull_options="Qbb QJ")
    ends = np.array(cells.ridge_vertices)
    finite = (ends >= 0).all(axis=1)
    lines, sides = cells.vertices[ends[finite]], points[cells.ridge_points[finite]]
    clearance = np.linalg.norm(lines - sides[:, :1], axis=2)
    across = np.linalg.norm(sides[:, 0] - sides[:, 1], axis=1) / 2
    facing = across / clearance.max(axis=1)  # 1 between parallel strokes
    least = np.where(facing > 0.993, _PARALLEL, _FORK) * swell
    near = (facing > 0.9) & (across > least) & (across < swell + _GAP / 2)
    lines = lines[near][~outline.contains(part, lines[near].mean(axis=1))]
    # A hole stays open at its widest, however small it is.
    for hole in part[1:]:
        inside = cells.vertices[outline.contains([hole], cells.vertices)]
        if len(inside):
            widest = inside[KDTree(points).query(inside)[0].argmax()]
            lines = np.concatenate([lines, widest + _HOLE * np.array([[(0, -1), (0, 1)], [(-1, 0), (1, 0)]])])
    return list(lines)


def _parted(fat: list[Shape], thin: list[Shape]) -> Shape:
    """Fattened parts, moved clear of each other. A much larger one stays put."""
    rims, cores = ([outline.rim_points(part, _SAMPLING) for part in parts] for parts in (fat, thin))
    moves = np.zeros((len(fat), 2))
    for _ in range(3):
        for first, second in combinations(range(len(fat)), 2):
            gaps, nearest = KDTree(cores[first] + moves[first]).query(cores[second] + moves[second])
            if gaps.min() > _STROKE + _ACCENT_GAP:
                continue
            close = gaps < gaps.min() + _SAMPLING
            away = (
                (cores[second][close] - cores[first][nearest[close]]).mean(axis=0)
                + moves[second]
                - moves[first]
            )
            swells = sum(KDTree(cores[index]).query(rims[index])[0].mean() for index in (first, second))
            if np.linalg.norm(away) > gaps.min() / 2:  # Otherwise one surrounds the other.
                push = away / np.linalg.norm(away) * max(swells + _ACCENT_GAP - gaps.min(), 0)
                share = 0.5 if outline.area(fat[first]) < 2 * outline.area(fat[second]) else 0.0
                moves[first] -= share * push
                moves[second] += (1 - share) * push
    return outline.union(*([ring + move for ring in part] for part, move in zip(fat, moves, strict=True)))
