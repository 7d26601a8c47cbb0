"""The unseen hands that hold the work up, flat to the viewer and level, and spread the bubbles at each twist.

They are gentle forces, and know nothing of what is being made.
"""

import math
from collections.abc import Collection, Mapping
from typing import NamedTuple

import numpy as np

from balloon_app.base.vectors import Vector, as_vector, at_most, norm, unit
from balloon_app.mesh.geometry import Floats
from balloon_app.scene.tube import SWOLLEN_RADIUS
from balloon_app.toy.features.twisting.rules.figure import Figure, Joint, Tip, tips_of
from balloon_app.toy.features.twisting.rules.ties import Bubbles
from balloon_app.toy.rules.hover import GRAVITY
from balloon_app.toy.rules.spatial import UP, inside_room
from balloon_app.toy.rules.toy_balloon import ToyBalloon

HEIGHT = 0.5  # m, of the middle of the work
CLEARANCE = 0.2  # m, of the lowest above the floor
SPACING = 0.1  # m between two things that are held
DAMPING = 14.0  # 1/s, of motion and of spin
CARRYING, FLATTENING, LEVELLING, FACING = 70.0, 600.0, 90.0, 150.0  # 1/s²
SPREADING = 4e-4  # N·m
STRONGEST = 20.0  # m/s², of carrying
LONG = 0.34  # m
_DEPTH = np.array([0.0, 0.0, 1.0])
_FLAT = 1 - _DEPTH


class Handling(NamedTuple):
    folding: Collection[int]  # the bubbles that are being folded, which are left to that
    rise: float | None  # rad, of the last balloon from its knot to its tail; None keeps the work level
    bent: ToyBalloon | None


def free_place(balloons: Collection[ToyBalloon]) -> Vector:
    """For a new balloon: beneath the others if there is room, or else above them."""
    if not balloons:
        return 0.0, HEIGHT, 0.0
    heights = np.concatenate([balloon.positions[:, 1] for balloon in balloons])
    low, high = heights.min() - SPACING, heights.max() + SPACING
    return as_vector(inside_room((0, low if low > SPACING else high, 0), SWOLLEN_RADIUS))


def hold(figure: Figure, bubbles: Bubbles, handling: Handling) -> None:
    """Things that are apart are held one above another."""
    depths = {
        tip.bubble: side * SWOLLEN_RADIUS
        for limb in figure.limbs
        for tip, side in zip(_back_to_front(limb, bubbles), (-1, 1), strict=True)
    }
    points = [np.vstack([bubbles[one].positions for one in group]) for group in figure.groups]
    boxes = [(each.min(axis=0), each.max(axis=0)) for each in points]
    stack = sum(high[1] - low[1] + SPACING for low, high in boxes) - SPACING
    top = max(HEIGHT + stack / 2, stack + CLEARANCE)
    for number in sorted(range(len(boxes)), key=lambda number: -boxes[number][0][1] - boxes[number][1][1]):
        group, (low, high) = figure.groups[number], boxes[number]
        home = UP * (top - (high[1] - low[1]) / 2)
        top -= high[1] - low[1] + SPACING
        for one in group:
            bubbles[one].force += UP * (GRAVITY * bubbles[one].body.apparent_mass)
        if not (handling.bent and handling.bent.identity in group):
            tilt = 0.0 if set(group) & set(handling.folding) else _tilt(figure, group, bubbles, handling.rise)
            _carry([bubbles[one] for one in group], home - (low + high) / 2 * _FLAT, tilt, depths)
    for joint in figure.joints:
        tips = tips_of(joint)
        if tips[1:] and joint not in figure.limbs and not any(tip.bubble in handling.folding for tip in tips):
            _spread(figure, tips, bubbles, depths.keys())


def _carry(members: list[ToyBalloon], way: Floats, tilt: float, depths: Mapping[int, float]) -> None:
    """Along `way`, whose z is the plane to lie in, and each bubble at its own depth from that."""
    inertias = np.array([one.body.inertia for one in members])
    centers, velocities = (
        np.array([one.center for one in members]),
        np.array([one.velocity for one in members]),
    )
    turn = -LEVELLING * min(max(tilt, -1), 1)
    arms = centers - inertias @ centers / inertias.sum()
    pulls = at_most(CARRYING * way * _FLAT, STRONGEST) + turn * arms[:, (1, 0, 2)] * (-1, 1, 0)
    pulls -= DAMPING * velocities * (1, 1, 2)
    sunk = way[2] + np.array([depths.get(one.identity, 0.0) for one in members]) - centers[:, 2]
    pulls[:, 2] += FLATTENING * sunk.clip(-0.05, 0.05)
    for bubble, force in zip(members, pulls * inertias[:, None], strict=True):
        bubble.force += force
        (ax, _, fx), (ay, _, fy), (az, _, _) = bubble.rotation.tolist()  # of its axis, and of its front
        spin = np.array([FACING * fy - FLATTENING * az * ay, FLATTENING * az * ax - FACING * fx, turn])
        bubble.spin_up(spin - DAMPING * bubble.body.angular_velocity)


def _back_to_front(limb: Joint, bubbles: Bubbles) -> list[Tip]:
    return sorted(tips_of(limb), key=lambda tip: round(bubbles[tip.bubble].center[2] / SWOLLEN_RADIUS))


def _spread(figure: Figure, tips: list[Tip], bubbles: Bubbles, paired: Collection[int]) -> None:
    """Each way out of a joint turns from the others. A pair is one way, and so is a loop."""
    ways = [unit((bubbles[tip.bubble].center - _place(tip, bubbles)) * _FLAT) for tip in tips]
    goals = [figure.joint_of(tip.opposite) for tip in tips]
    shares = [0.5 if tip.bubble in paired or tip.opposite in tips else 1.0 for tip in tips]
    for tip, way, goal in zip(tips, ways, goals, strict=True):
        push = sum(
            share * (way[1] * other[0] - way[0] * other[1]) / (1.6 - way @ other)
            for other, other_goal, share, other_tip in zip(ways, goals, shares, tips, strict=True)
            if other_tip.bubble != tip.bubble and not (other_goal is goal and tip.bubble in paired)
        )
        bubbles[tip.bubble].torque += _DEPTH * (SPREADING * min(max(2 * push, -1), 1))


def _tilt(figure: Figure, group: list[int], bubbles: Bubbles, rise: float | None) -> float:
    """In rad: of what follows the last lock while that is long; else of the ground under the last limbs."""
    strand = [strand for strand in figure.strands if strand[0] in group][-1]
    locked = [one for one in strand if figure.joint_of(Tip(one, 0))[1:] and rise is None]
    line = bubbles[strand[-1]].positions[-1] - bubbles[(locked or strand[:1])[-1]].positions[0]
    limbs = [tips_of(limb)[0] for limb in figure.limbs if limb[0][0].bubble in group][-2:]
    if rise is None and norm(line) < LONG and len(limbs) == 2:
        front, back = (_place(tip, bubbles) for tip in limbs)
        line, leg = back - front, _place(limbs[1].opposite, bubbles) - back
        line *= math.copysign(1, line[0] * leg[1] - line[1] * leg[0])
    return math.remainder(math.atan2(line[1], line[0]) - (rise or 0.0), math.tau)


def _place(tip: Tip, bubbles: Bubbles) -> Floats:
    return bubbles[tip.bubble].positions[-tip.end]
