"""Balloons in flat colour: one alone, a cluster, and the map of a whole piece."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy.spatial import KDTree

from balloon_app.mesh.geometry import Floats
from balloon_app.toy.features.garlands.rules.plans import plan_of
from balloon_app.toy.features.garlands.sheet.paper import INK, MUTED, RULE, WHITE, Paper, Point, blend
from balloon_app.toy.features.garlands.sheet.recipes import Blown, Recipe
from balloon_app.toy.features.garlands.shopping import Line

STEM = 1.42  # radii from the middle of a balloon to its knot, so that four alike just touch
ELBOW_ROOM = 1.1  # widths, for balloons that are not tied together
BADGE = 5.5  # pt, the radius of a number on a map
# For each finish: the share of black in its shaded side, the share of white in its highlight, and that one's
# radius in the balloon's.
_SHEENS = {"matt": (0.09, 0.3, 0.26), "pearl": (0.1, 0.7, 0.45), "clear": (0.0, 1.0, 0.26)}
_METAL = (0.22, 0.85, 0.2)


def _outline(item: str) -> Floats | None:
    """Of a foil shape, within a radius of 1."""
    if item == "foil star":
        angles, radii = np.arange(10) * math.tau / 10, np.tile((1.1, 0.56), 5)
        return radii[:, None] * np.column_stack([np.sin(angles), np.cos(angles)])
    if item == "foil heart":
        turns = np.linspace(0, math.tau, 48, endpoint=False)
        heights = np.cos(turns[:, None] * (1, 2, 3, 4)) @ (13, -5, -2, -1) + 2.5
        return np.column_stack([np.sin(turns) ** 3, heights / 16])
    return None


def balloon(paper: Paper, packet: Line, at: Point, radius: float, knot: float | None = None) -> None:
    """`knot` is the way that its neck points, in radians."""
    colour, (x, y) = packet.swatch or WHITE, at
    edge = blend(colour, INK, 0.38)
    if (outline := _outline(packet.item)) is not None:
        return paper.shape((at + radius * outline).tolist(), colour, edge, 0.4)
    shade, shine, spread = (
        _METAL if packet.finish in ("chrome", "foil") else _SHEENS.get(packet.finish, _SHEENS["matt"])
    )
    colour = blend(colour, (0.95, 0.98, 1.0), 0.7) if packet.finish == "clear" else colour
    shaded = blend(colour, INK, shade)
    if knot is not None:
        spanned = math.acos(1 / STEM)
        corners = ((1, knot - spanned), (STEM, knot), (1, knot + spanned))
        neck = [(x + radius * far * math.cos(way), y + radius * far * math.sin(way)) for far, way in corners]
        paper.shape(neck, shaded)
    paper.disc(at, radius, shaded)
    paper.disc((x - 0.1 * radius, y + 0.1 * radius), 0.85 * radius, colour)
    paper.disc((x - 0.33 * radius, y + 0.35 * radius), spread * radius, blend(colour, WHITE, shine))
    if knot is None:
        return paper.disc(at, radius, None, edge, 0.4)
    paper.stroke(neck, edge, 0.4)
    start, sweep = math.degrees(knot + spanned), 360 - 2 * math.degrees(spanned)
    paper.canvas.arc(x - radius, y - radius, x + radius, y + radius, start, sweep)


class Group(NamedTuple):
    """A few balloons, as they are drawn together."""

    balloons: Sequence[Blown]
    places: Floats  # (n, 2) m
    knots: Sequence[float | None]

    @property
    def bounds(self) -> Floats:
        radii = np.array([[one.width / 2] for one in self.balloons])
        return np.array([(self.places - radii).min(axis=0), (self.places + radii).max(axis=0)])

    def draw(self, paper: Paper, middle: Point, scale: float) -> None:
        """`scale` is in pt/m."""
        places = (middle + scale * (self.places - self.bounds.mean(axis=0))).tolist()
        for one, place, knot in zip(self.balloons, places, self.knots, strict=True):
            balloon(paper, one.packet, place, scale * one.width / 2, knot)


def clustered(balloons: Sequence[Blown], turn: int) -> Group:
    """Seen along the line, with their knots together, and turned by so many eighths."""
    ways = math.tau * (3 / 8 - np.arange(len(balloons)) / len(balloons) - turn / 8)
    reaches = np.array([[STEM * one.width / 2] for one in balloons])
    return Group(balloons, reaches * np.column_stack([np.cos(ways), np.sin(ways)]), (ways + math.pi).tolist())


def in_rows(balloons: Sequence[Blown], width: float) -> Group:
    """Side by side, from the largest down, in rows no more than this many m wide."""
    rows: list[list[float]] = []
    for room in (ELBOW_ROOM * one.width for one in balloons):
        if not rows or sum(rows[-1]) + room > width:
            rows.append([])
        rows[-1].append(room)
    heights = np.array([max(row) for row in rows])
    places = [
        (x, -y)
        for row, y in zip(rows, heights.cumsum() - heights / 2, strict=True)
        for x in np.cumsum(row) - np.divide(row, 2) - sum(row) / 2
    ]
    return Group(balloons, np.array(places), [None] * len(places))


def map_bounds(recipe: Recipe) -> tuple[Floats, Floats]:
    """The bottom left and the top right of the piece, in m."""
    centers = np.array([one.center[:2] for one in recipe.balloons])
    radii = np.array([[one.width / 2] for one in recipe.balloons])
    line = plan_of(recipe.piece).line.points[: 1 if recipe.piece.kind == "bouquet" else None, :2]
    points = np.vstack([centers - radii, centers + radii, line])
    return points.min(axis=0), points.max(axis=0)


def piece_map(paper: Paper, recipe: Recipe, middle: Point, size: Point) -> None:
    """From the front, with the numbers of its clusters, or of its balloons if it floats."""
    low, high = map_bounds(recipe)
    scale, piece, line = float((size / (high - low)).min()), recipe.piece, plan_of(recipe.piece).line

    def placed(points: object) -> list[Point]:
        return (middle + scale * (np.reshape(np.asarray(points), (-1, 3))[:, :2] - (low + high) / 2)).tolist()

    path, centers = placed(line.points), placed([one.center for one in recipe.balloons])
    if piece.kind != "garland":
        paper.stroke([(middle[0] - size[0] / 2, path[0][1]), (middle[0] + size[0] / 2, path[0][1])], RULE, 1)
    if piece.floats:
        for ribbon in [path] if piece.kind == "pearls" else [[path[0], center] for center in centers]:
            paper.stroke(ribbon, MUTED)
        for x, y in (path[0], path[-1])[: 1 + (piece.kind == "pearls")]:
            paper.box((x - 3, y), (6, 5), INK, radius=1.5)
    for center, one in sorted(zip(centers, recipe.balloons, strict=True), key=lambda pair: pair[1].center[2]):
        balloon(paper, one.packet, center, scale * one.width / 2)
    if recipe.clusters:
        paper.stroke(path, INK, 0.9)
        centers = placed(line.frames(np.array([one.along for one in recipe.clusters]))[0])
    elif not piece.floats:
        return
    for number in _legible(centers, every=piece.kind == "bouquet"):
        paper.badge(str(number), centers[number - 1], BADGE)


def _legible(places: list[Point], every: bool) -> list[int]:
    """The numbers, from 1, of those that are labelled: all, or round numbers that stay clear of the rest."""
    spacing = float(np.median(np.linalg.norm(np.diff(places, axis=0), axis=1))) if len(places) > 1 else 0.0
    if every or not spacing:
        return list(range(1, len(places) + 1))
    step = next((step for step in (1, 2, 5, 10, 20) if step * spacing > BADGE * min(2.1 * step**0.4, 6)), 50)
    tree, hidden, shown = KDTree(places), set(), []
    for number in (1, *range(step, len(places) + 1, step)):
        if number - 1 not in hidden:
            shown.append(number)
            hidden.update(tree.query_ball_point(places[number - 1], 1.7 * BADGE))
    return shown
