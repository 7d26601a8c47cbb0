"""Cracks that run through a stretched skin, steered and split by its stress.

In rubber a crack outruns the waves that it sets off, so the skin ahead of each tip is as it was before the
burst. A tip is fed by the strip of skin between it and its neighbours, and splits where that holds more
energy than one crack can take. So a slack skin opens along one line, and a taut one shreds into fingers.
"""

import math

import numpy as np

from balloon_app.base.jit import inline, lean_kernel, stage
from balloon_app.base.simd.access import direction, length, read, write
from balloon_app.base.simd.vectors import Vec3, cross, dot, vec3
from balloon_app.mesh.geometry import Floats, Indices

MOST_TIPS = 96
TOUGHNESS = (
    1.5  # m: a tip splits where the stress, in shear moduli, times the width of its strip exceeds this
)
NARROWEST = 4.2  # edges: no tip splits in a narrower strip, since the mesh could not show the fingers
CROWDED = 2.0  # edges: the tips of two cracks that come this near have no energy left for both
FORK = 0.33  # rad, to each side
# The most turn for each edge of travel, in rad.
REPULSION, ANISOTROPY, WAVER, OUTWARD = 0.3, 0.5, 0.09, 0.2
NEVER = 1e9

# Columns of `skin`, which has a row for each vertex and may carry more.
POINT, NORMAL, STRETCH = 0, 3, 6
# Columns of `tips`. VERTEX is -1 once a tip has stopped, and LUCK is 0..1.
HEADING, VERTEX, TRAVEL, FORKED_AT, LUCK = 0, 3, 4, 5, 6


def new_tips(random: np.random.Generator) -> Floats:
    tips = np.zeros((MOST_TIPS, LUCK + 1))
    tips[:, VERTEX], tips[:, LUCK] = -1, random.random(MOST_TIPS)
    return tips


@inline
def _normal(skin: Floats, vertex: int) -> Vec3:
    return direction(vec3(skin[vertex, NORMAL], skin[vertex, NORMAL + 1], skin[vertex, NORMAL + 2]))


@stage
def _crowding(skin: Floats, tips: Floats, tip: int, side: Vec3) -> tuple[float, float]:
    """The distances to the nearest other tips on the side that `side` points to, and on the other."""
    here = read(skin[int(tips[tip, VERTEX])])
    left = right = NEVER
    for other in range(len(tips)):
        if other != tip and tips[other, VERTEX] >= 0:
            offset = read(skin[int(tips[other, VERTEX])]) - here
            if dot(offset, side) > 0:
                left = min(left, length(offset))
            else:
                right = min(right, length(offset))
    return left, right


@stage
def _shear(skin: Floats, rings: Indices, strains: Floats, vertex: int, ahead: Vec3, side: Vec3) -> float:
    """The shear stress on a crack, over the mean stress. It is 0 straight across the greatest stress."""
    shear = total = 1e-9
    for slot in range(rings.shape[1]):
        if rings[vertex, slot] >= 0:
            way = direction(read(skin[rings[vertex, slot]]) - read(skin[vertex]))
            stress = strains[vertex, slot] ** 2
            shear, total = shear + stress * dot(way, ahead) * dot(way, side), total + stress
    return 4 * shear / total


@stage
def _advance(
    skin: Floats, rings: Indices, arrivals: Floats, vertex: int, ahead: Vec3, side: Vec3, cut: Indices
) -> int:
    """Cut to the next vertex, and slide that on to the crack's line, so that the cut has no saw teeth."""
    here, count = read(skin[vertex]), 0
    while count < rings.shape[1] and rings[vertex, count] >= 0:
        count += 1
    for slot in range(count):
        following = (slot + 1) % count
        first, second = read(skin[rings[vertex, slot]]) - here, read(skin[rings[vertex, following]]) - here
        if dot(first, side) <= 0 < dot(second, side) and dot(first + second, ahead) > 0:
            share = dot(first, side) / dot(first - second, side)
            near, far = (slot, following) if share < 0.5 else (following, slot)
            reached, beside = rings[vertex, near], rings[vertex, far]
            if arrivals[reached] == NEVER:
                for column in range(skin.shape[1]):
                    skin[reached, column] += min(share, 1 - share) * (
                        skin[beside, column] - skin[reached, column]
                    )
            cut[vertex, near] = 1
            return int(reached)
    return -1


@lean_kernel
def run_cracks(
    skin: Floats,
    rings: Indices,
    strains: Floats,
    tips: Floats,
    count: int,
    edge: float,
    reach: float,
    arrivals: Floats,
    cut: Indices,
) -> int:
    """Run the first `count` tips for up to `reach` metres, and return how many there have been.

    `strains` and `cut` are for the edges in `rings`. `arrivals` starts as NEVER, and becomes the metres that
    a crack had run when it came to each vertex.
    """
    hole = read(skin[int(tips[0, VERTEX])])
    for beat in range(1, int(2 * reach / edge)):
        for tip in range(count):
            vertex, travel, luck = int(tips[tip, VERTEX]), tips[tip, TRAVEL], tips[tip, LUCK]
            if vertex < 0 or travel > 0.5 * beat * edge:
                continue
            normal = _normal(skin, vertex)
            side = direction(cross(normal, read(tips[tip])))
            ahead = cross(side, normal)
            left, right = _crowding(skin, tips, tip, side)
            run = (travel - tips[tip, FORKED_AT]) / edge
            if min(left, right) < CROWDED * edge * (0.7 + 0.6 * luck) * min(run / 4 - 0.7, 1.0):
                tips[tip, VERTEX] = -1
                continue
            turn = REPULSION * (left - right) / (left + right) if max(left, right) < NEVER else 0.0
            turn += WAVER * math.sin((0.3 + 0.4 * luck) * travel / edge + 40 * luck)
            turn -= ANISOTROPY * _shear(skin, rings, strains, vertex, ahead, side)
            if travel:  # Behind it, round the hole, the skin is already slack.
                turn += OUTWARD * dot(direction(read(skin[vertex]) - hole), side)
            stretch = skin[vertex, STRETCH]
            width = min(left, right, 0.5 * reach) * (0.8 + 0.4 * luck)
            fed = (stretch**2 - stretch**-4) * width > TOUGHNESS
            if fed and run > 2.5 and width > NARROWEST * edge and count < len(tips):
                write(tips[count], ahead * math.cos(FORK) - side * math.sin(FORK))
                tips[count, VERTEX], tips[count, TRAVEL] = vertex, travel
                tips[count, FORKED_AT] = tips[tip, FORKED_AT] = travel
                count, turn = count + 1, FORK
            ahead = ahead * math.cos(turn) + side * math.sin(turn)
            reached = _advance(skin, rings, arrivals, vertex, ahead, cross(normal, ahead), cut)
            tips[tip, VERTEX] = -1
            if reached >= 0 and arrivals[reached] == NEVER:  # Otherwise it has run into another crack.
                write(tips[tip], ahead)
                arrivals[reached] = tips[tip, TRAVEL] = travel + length(
                    read(skin[reached]) - read(skin[vertex])
                )
                tips[tip, VERTEX] = reached
    return count
