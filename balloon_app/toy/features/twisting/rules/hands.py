"""The unseen hands that hold the work up, flat to the viewer and level, and spread the bubbles at each twist.

They are gentle, and know nothing of what is being made.
"""

import math
from collections.abc import Collection
from typing import NamedTuple

import numpy as np

from balloon_app.base.vectors import UP, Vector, as_vector, at_most, norm, rotations_by, unit
from balloon_app.mesh.geometry import Floats
from balloon_app.physics.spring import Spring
from balloon_app.scene.balloon import LiveBalloon
from balloon_app.scene.table import BalloonTable, Grip
from balloon_app.scene.tube import SWOLLEN_RADIUS
from balloon_app.toy.features.twisting.rules.figure import Figure, Joint, Tip, tips_of
from balloon_app.toy.features.twisting.rules.ties import Bubbles
from balloon_app.toy.rules.room_plan import inside_room

HEIGHT = 0.5  # m, of the middle of the work
CLEARANCE = 0.2  # m, of the lowest above the floor
SPACING = 0.1  # m between two things that are held
DAMPING = 14.0  # 1/s, of motion and of spin
CARRYING, FLATTENING, LEVELLING, FACING = 70.0, 600.0, 90.0, 150.0  # 1/s²
SPREADING = 4e-4  # N·m
STRONGEST = 20.0  # m/s², of carrying
LONG = 0.34  # m
SPRING = Spring((CARRYING, CARRYING, FLATTENING), (DAMPING, DAMPING, 2 * DAMPING))
TURN_SPRING = Spring(FLATTENING, DAMPING)
_DEPTH = np.array([0.0, 0.0, 1.0])
_FLAT = 1 - _DEPTH


class Handling(NamedTuple):
    folding: Collection[int]  # the bubbles that are being folded, which are left to that
    rise: float | None  # rad, of the last balloon from its knot to its tail; None keeps the work level
    bent: LiveBalloon | None


def free_place(balloons: BalloonTable) -> Vector:
    """For a new balloon: beneath whatever is held up if there is room, or else above it."""
    lows, highs = balloons.boxes() if balloons else np.zeros((2, 0, 3))
    in_the_way = (lows[:, 2] < SPACING) & (highs[:, 2] > -SPACING)
    if not (in_the_way & (highs[:, 1] > HEIGHT - SPACING)).any():
        return 0.0, HEIGHT, 0.0
    low, high = lows[in_the_way, 1].min() - SPACING, highs[in_the_way, 1].max() + SPACING
    return as_vector(inside_room((0, low if low > HEIGHT - 2 * SPACING else high, 0), SWOLLEN_RADIUS))


class Hands:
    def __init__(self, balloons: BalloonTable) -> None:
        self._balloons = balloons
        self._grips: dict[tuple[tuple[LiveBalloon, ...], bool], Grip] = {}  # by group, and whether it is bent

    def let_go(self) -> None:
        while self._grips:
            self._grips.popitem()[1].release()

    def hold(self, figure: Figure, bubbles: Bubbles, handling: Handling) -> None:
        """Things that are apart are held one above another. One that is being bent is only borne up."""
        groups = [tuple(map(bubbles.__getitem__, group)) for group in figure.groups]
        wanted = [(group, handling.bent in group) for group in groups]
        if wanted != list(self._grips):
            self.let_go()
            for group, bent in wanted:
                springs = (None, None) if bent else (SPRING, TURN_SPRING)
                self._grips[group, bent] = self._balloons.grip(group, *springs)
        depths = np.zeros(len(self._balloons))
        paired = [tip.bubble for limb in figure.limbs for tip in _back_to_front(limb, bubbles)]
        depths[[bubbles[one].row for one in paired]] = np.tile(
            (-SWOLLEN_RADIUS, SWOLLEN_RADIUS), len(figure.limbs)
        )
        lows, highs = self._balloons.boxes()
        rows = [[one.row for one in group] for group in groups]
        boxes = [(lows[own].min(axis=0), highs[own].max(axis=0)) for own in rows]
        stack = sum(high[1] - low[1] + SPACING for low, high in boxes) - SPACING
        top = max(HEIGHT + stack / 2, stack + CLEARANCE)
        for number in sorted(
            range(len(boxes)), key=lambda number: -boxes[number][0][1] - boxes[number][1][1]
        ):
            members, (low, high) = figure.groups[number], boxes[number]
            home = UP * (top - (high[1] - low[1]) / 2)
            top -= high[1] - low[1] + SPACING
            tilt = (
                0.0
                if set(members) & set(handling.folding)
                else _tilt(figure, members, bubbles, handling.rise)
            )
            way = (home - (low + high) / 2) * _FLAT
            self._grips[wanted[number]].aim(*self._targets(rows[number], way, tilt, depths))
        for joint in figure.joints:
            tips = tips_of(joint)
            if (
                tips[1:]
                and joint not in figure.limbs
                and not any(tip.bubble in handling.folding for tip in tips)
            ):
                _spread(figure, tips, bubbles, paired)

    def _targets(self, rows: list[int], way: Floats, tilt: float, depths: Floats) -> tuple[Floats, Floats]:
        """Each bubble a little along `way`, turned against the `tilt`, at its depth and flat to the viewer.

        A lesser pull than its spring's is asked for as that share of the way.
        """
        state = self._balloons.state
        centers, rotations, inertias = state.centers[rows], state.rotations[rows], state.inertias[rows]
        turn = -LEVELLING * min(max(tilt, -1), 1)
        arms = centers - inertias @ centers / inertias.sum()
        steps = at_most(way, STRONGEST / CARRYING) + turn / CARRYING * arms[:, (1, 0, 2)] * (-1, 1, 0)
        steps[:, 2] = (depths[rows] - centers[:, 2]).clip(-0.05, 0.05)
        # The components of their axes and of their fronts.
        (ax, ay, az), (fx, fy, _) = rotations[:, :, 0].T, rotations[:, :, 2].T
        facing = FACING / FLATTENING
        turns = np.column_stack([facing * fy - az * ay, az * ax - facing * fx, 0 * az + turn / FLATTENING])
        return centers + steps, rotations_by(turns) @ rotations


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
