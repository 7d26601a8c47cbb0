"""Building decorations in a test."""

from dataclasses import replace

import numpy as np
from support.solver_checks import overlap, winding
from trimesh.triangles import closest_point

from balloon_app.toy.features.garlands import starters
from balloon_app.toy.features.garlands.composing import settle
from balloon_app.toy.features.garlands.design import Piece
from balloon_app.toy.features.garlands.rules.builder import Builder
from balloon_app.toy.rules.toy import Toy


def piece(kind="garland", width=None, height=None, **changes):
    like = replace(starters.starter(kind, Piece()), **changes)
    return replace(starters.starter(kind, like, width, height), **changes)


def planned(*pieces):
    """Only those that float have been blown up."""
    toy = Toy(subdivisions=3)
    for one in pieces:
        Builder.of(toy.room).put(one)
    return toy


def built(*pieces):
    settle(toy := planned(*pieces))
    return toy


def pieces_of(toy):
    return Builder.of(toy.room).design.pieces


def deepest_crossing(toy):
    """In m, of any vertex into another balloon."""
    balloons = toy.room.balloons
    state = balloons.state
    near = np.linalg.norm(state.centers[:, None] - state.centers, axis=2) < np.add.outer(*[state.reaches] * 2)
    deepest = 0.0
    for one, other in np.argwhere(near & ~np.eye(len(near), dtype=bool)):
        points, host = balloons[one].positions, balloons[other].physics
        if overlap(balloons[one].physics, host) > 0:
            close = np.linalg.norm(points - host.center, axis=1) < state.reaches[other]
            triangles = host.positions[host.skin.faces]
            for point in (point for point in points[close] if winding(point, host) > 0.5):
                nearest = closest_point(triangles, np.tile(point, (len(triangles), 1)))
                deepest = max(deepest, np.linalg.norm(nearest - point, axis=1).min())
    return deepest
