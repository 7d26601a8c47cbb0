"""An independent check of a level's promises. It reads the level's public data and shares no code with it.

The balloon is a true disc, moved on a grid of half cells. Rock is both the walls' squares and the smooth
outlines, whichever is nearer, and distances to it come from a k-d tree rather than the level's own field.
"""

import numpy as np
from scipy import ndimage, sparse
from scipy.sparse import csgraph
from scipy.spatial import KDTree

FINE = 2  # grid points to a cell
SAFE = 5.9  # cells round the start and each checkpoint that nothing may strike
MOST_GAS_RANGE = 60.0  # cells
HAZARDS = ("stalactite", "mud_bubble", "spider")
FACING = {"stalactite": (1, 0), "spider": (1, 0), "mud_bubble": (-1, 0)}


def along(points, step=0.1):
    """Points close together along a polyline."""
    points = np.asarray(points, float)
    length = np.r_[0, np.cumsum(np.linalg.norm(np.diff(points, axis=0), axis=1))]
    stops = np.linspace(0, length[-1], int(length[-1] / step) + 2)
    return np.column_stack([np.interp(stops, length, axis) for axis in points.T])


def hazard_body(asset):
    """Points along the middle of what is always in the way."""
    anchor, facing = np.array(asset.anchor), np.array(asset.facing)
    if asset.kind == "stalactite":
        return along([anchor, anchor + asset.reach * facing])
    if asset.kind == "spider":
        return along(np.array(asset.path) + asset.radius * facing)
    return along([anchor, asset.position])


def hazard_sweep(asset):
    """Points along everywhere that it can strike."""
    tops = np.array(asset.path or [asset.anchor])
    return np.concatenate([along([top, top + asset.reach * np.array(asset.facing)]) for top in tops])


class SiteFinder:
    def __init__(self, level):
        self.level = level
        # On this grid the nearest point of a wall's square is itself a grid point, so this is exact.
        shape = np.array(level.walls.shape) * FINE - 1
        squares = np.zeros(shape, bool)
        squares[::FINE, ::FINE] = level.walls
        to_squares = ndimage.distance_transform_edt(~ndimage.binary_dilation(squares, np.ones((3, 3)))) / FINE
        self.outline = KDTree(np.concatenate([along(loop) for loop in level.outlines]))
        self.hazards = [asset for asset in level.assets if asset.kind in HAZARDS]
        self.room = np.zeros(shape)
        self.room[to_squares > 0] = np.minimum(
            to_squares[to_squares > 0], self.clearance(np.argwhere(to_squares > 0) / FINE)
        )

    def clearance(self, points):
        """To the outlines and the hazards' bodies; exact up to three cells."""
        room = self.outline.query(points, distance_upper_bound=3)[0]
        for kind in HAZARDS:
            if same := [asset for asset in self.hazards if asset.kind == kind]:
                tree = KDTree(np.concatenate([hazard_body(asset) for asset in same]))
                room = np.minimum(room, tree.query(points, distance_upper_bound=4)[0] - same[0].radius)
        return room

    def reachable(self, radius):
        labels, _ = ndimage.label(self.room >= radius)
        return (labels == labels[fine(self.level.start)]) & (labels > 0)


def fine(place):
    return round(place[0] * FINE), round(place[1] * FINE)


def flights(region, sources):
    """The shortest flight within a region from any of the source points to each of its points."""
    number = np.full(region.shape, -1)
    number[region] = np.arange(region.sum())
    edges = []
    for step in ((0, 1), (1, 0), (1, 1), (1, -1)):
        other = np.roll(number, step, (0, 1))
        both = region & (other >= 0)
        edges.append((np.full(both.sum(), np.hypot(*step) / FINE), number[both], other[both]))
    weights, first, second = (np.concatenate(part) for part in zip(*edges, strict=True))
    graph = sparse.csr_array((weights, (first, second)), shape=(region.sum(),) * 2)
    result = np.full(region.shape, np.inf)
    result[region] = csgraph.dijkstra(graph, directed=False, indices=number[sources & region], min_only=True)
    return result


def faults(level):
    """What is wrong with a level, in words. Empty if nothing is."""
    walls, radius = level.walls, level.balloon_radius
    if not (walls[[0, -1]].all() and walls[:, [0, -1]].all()):
        return ["not enclosed"]
    finder = SiteFinder(level)
    reachable = finder.reachable(radius)
    if not reachable[fine(level.finish)]:
        return ["the balloon cannot reach the finish"]
    found = []
    if finder.clearance(along(level.route, 0.3)).min() < radius + 0.2:
        found.append("the route is not clear")
    if not np.allclose(level.route[[0, -1]], [level.start, level.finish]):
        found.append("the route does not join start and finish")

    def of_kind(kind):
        return [asset for asset in level.assets if asset.kind == kind]

    for kind in ("checkpoint", "exit", "gas_vent"):
        if not of_kind(kind):
            found.append(f"no {kind}")
    for place in [level.start] + [asset.position for asset in of_kind("checkpoint")]:
        if not reachable[fine(place)]:
            found.append(f"the balloon does not fit at {place}")
        for hazard in finder.hazards:
            if np.linalg.norm(hazard_sweep(hazard) - place, axis=1).min() - hazard.radius < SAFE:
                found.append(f"{hazard.kind} at {hazard.position} threatens {place}")

    points = np.argwhere(reachable)
    tree = KDTree(points / FINE)
    in_gas = np.zeros_like(reachable)
    for asset in of_kind("gas_vent") + of_kind("dead_end"):
        near = points[tree.query_ball_point(asset.position, asset.radius)]
        in_gas[tuple(near.T)] |= asset.kind == "gas_vent"
        if not len(near):
            found.append(f"{asset.kind} at {asset.position} cannot be reached")
    if in_gas.any():
        to_gas = flights(reachable, in_gas)
        if not to_gas[reachable].max() <= level.gas_range <= MOST_GAS_RANGE:
            found.append(
                f"gas is {to_gas[reachable].max():.0f} cells away; the level says {level.gas_range:.0f}"
            )
        found += [
            f"no vent for the dead end at {a.position}"
            for a in of_kind("dead_end")
            if to_gas[fine(a.position)] > 28
        ]

    for squeeze in of_kind("squeeze"):
        if not 0.6 * radius <= finder.clearance(along(squeeze.path)).min() < radius:
            found.append(f"the squeeze at {squeeze.position} is too wide or too tight")
    return found + [fault for asset in level.assets for fault in mounting_faults(finder, asset)]


def mounting_faults(finder, asset):
    walls, name = finder.level.walls, f"{asset.kind} at {asset.position}"
    offset = np.subtract(asset.position, asset.anchor)
    if walls[asset.position]:
        yield f"{name} is inside rock"
    if finder.outline.query(asset.anchor)[0] > 0.2 or not np.allclose(
        offset / np.linalg.norm(offset), asset.facing
    ):
        yield f"{name} is not fixed to the rock"
    mounted = asset.kind not in ("checkpoint", "exit", "dead_end", "squeeze")
    if mounted and not walls[tuple(np.subtract(asset.position, asset.facing))]:
        yield f"{name} floats"
    if asset.facing != FACING.get(asset.kind, asset.facing):
        yield f"{name} faces the wrong way"
    if (
        asset.kind in ("stalactite", "mud_bubble")
        and not finder.level.hazards[tuple(np.subtract(asset.position, asset.facing))]
    ):
        yield f"{name} is not on a red cell"
    if (
        asset.reach > 2
        and walls[tuple(np.rint(asset.anchor + (asset.reach - 1) * np.array(asset.facing)).astype(int))]
    ):
        yield f"{name} reaches into rock"
