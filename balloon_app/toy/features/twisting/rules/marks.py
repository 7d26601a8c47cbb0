"""Lines on the balloon that show where to twist and what to lock, as rows for render/strokes.py."""

import math

import numpy as np

from balloon_app.base.vectors import Ray, axes_round, norm, unit
from balloon_app.mesh.geometry import Floats
from balloon_app.render.strokes import Rows, path
from balloon_app.scene.balloon import LiveBalloon
from balloon_app.scene.tube import SWOLLEN_RADIUS
from balloon_app.toy.features.twisting.rules.lesson import NextMove
from balloon_app.toy.features.twisting.rules.press import REACH, joint_at, station_at, twist_beside
from balloon_app.toy.features.twisting.rules.ties import point_on
from balloon_app.toy.features.twisting.rules.workbench import Workbench
from balloon_app.toy.rules.marks import SUN, WHITE, lifted, outlined

FAINT = (1.0, 1.0, 1.0, 0.55)
WIDTH = 0.0026  # m
_CIRCLE = np.exp(1j * np.linspace(0, math.tau, 25))[:, None]


def of_move(move: NextMove, eye: Floats, time: float) -> list[Rows]:
    if move.drag:
        return [arc(*move.drag, eye, time)]
    if move.bubble is None:
        return []
    arrow = pointer(point_on(move.bubble, move.station), eye, time)
    return [band(move.bubble, move.station, SUN), arrow] if move.step.twist else [arrow]


def under_pointer(bench: Workbench, ray: Ray, eye: Floats) -> list[Rows]:
    """What a press would take hold of."""
    hit = station_at(bench, ray)
    if tip := joint_at(bench, ray, REACH) or (hit and twist_beside(bench, *hit)):
        return [dot(bench.ties.position(bench.figure.joint_of(tip)), eye, 0.009, WHITE)]
    if hit:
        first, last = bench.twisting_range(hit[0])
        if first <= hit[1] <= last:
            return [band(*hit, FAINT)]
    return []


def band(bubble: LiveBalloon, station: float, colour: tuple[float, ...]) -> Rows:
    """Round the tube."""
    along = unit(point_on(bubble, station + 0.002) - point_on(bubble, station - 0.002))
    side, up, _ = axes_round(along)
    ring = _CIRCLE.real * side + _CIRCLE.imag * up
    return path(point_on(bubble, station) + 1.15 * SWOLLEN_RADIUS * ring, WIDTH, colour)


def dot(point: Floats, eye: Floats, radius: float, colour: tuple[float, ...]) -> Rows:
    at = lifted(point[None], eye)
    return outlined(at, at, radius, colour)


def pointer(point: Floats, eye: Floats, time: float) -> Rows:
    """A bobbing arrow above a point."""
    tip = point + (0, SWOLLEN_RADIUS + 0.02 + 0.006 * math.sin(6 * time), 0)
    return _arrow(lifted(np.array([tip + (0, 0.05, 0), tip]), eye), SUN)


def arc(start: Floats, goal: Floats, eye: Floats, time: float) -> Rows:
    """An arrow from one twist to another, with a bead that runs along it."""
    share = np.linspace(0, 1, 17)[:, None]
    bow = np.cross((0, 0, 1), goal - start)
    bow *= math.copysign(min(0.3, 0.09 / max(norm(bow), 1e-9)), bow[1])
    points = start + (goal - start) * share + bow * 4 * share * (1 - share)
    bead = points[min(int(time % 1.2 * 16), 16)]
    ends = [dot(end, eye, 0.009, SUN) for end in (start, goal)]
    return np.vstack([_arrow(lifted(points[1:-1], eye), SUN), *ends, dot(bead, eye, 0.006, WHITE)])


def line(start: Floats, end: Floats, eye: Floats) -> Rows:
    first, last = lifted(np.array([start, end]), eye)
    return np.vstack(
        [outlined(first, last, WIDTH, WHITE), *(dot(at, eye, 0.01, WHITE) for at in (start, end))]
    )


def _arrow(points: Floats, colour: tuple[float, ...]) -> Rows:
    back = 0.016 * unit(points[-2] - points[-1])
    barbs = points[-1] + back + np.outer((-0.9, 0.9), np.cross(back, (0, 0, 1)))
    return outlined(np.vstack([points[:-1], barbs]), np.vstack([points[1:], points[[-1, -1]]]), WIDTH, colour)
