"""How a piece makes room for what is there already, and closes up where a balloon has gone."""

from collections.abc import Collection, Sequence
from dataclasses import replace

import numpy as np

from balloon_app.mesh.geometry import Floats, Indices, unit_rows
from balloon_app.scene.definition import BalloonDef, Pose
from balloon_app.scene.table import BalloonTable
from balloon_app.toy.features.garlands.design import Piece
from balloon_app.toy.features.garlands.rules import packing
from balloon_app.toy.features.garlands.rules.clusters import LOW
from balloon_app.toy.features.garlands.rules.packing import CENTRE, KNOT, NECK, Pears
from balloon_app.toy.features.garlands.rules.plans import Member, plan_of
from balloon_app.toy.rules.room_plan import HALL

STEP_FORWARD = 0.1  # m
PRESSING, CLEAR = 0.04, -0.05  # widths too tight that a garland may be against another piece, and any other
STUCK = -0.25  # likewise, within which a glue dot holds two together
CLOSING = 0.42  # of the hole's radius, by which the nearest neighbours move into it
CLOSING_REACH = 1.1  # times the hole's width beyond them, where that has faded to nothing


def _pears(centers: Floats, axes: Floats, widths: Floats) -> Pears:
    return Pears(centers + CENTRE * widths[:, None] * axes, axes, widths)


def planned(definitions: Sequence[BalloonDef]) -> Pears:
    """Foil counts as a pear of its width."""
    centers = np.reshape([one.posture.center for one in definitions], (-1, 3))
    rotations = [np.eye(3) if one.posture.rotation is None else one.posture.rotation for one in definitions]
    widths = [
        one.form.width * one.inflation if one.form.pear else 2.4 * one.form.radius for one in definitions
    ]
    return _pears(centers, np.reshape(rotations, (-1, 3, 3))[:, :, 1], np.array(widths))


def _held(balloons: BalloonTable, rows: Indices) -> Pears:
    cells = balloons.rows[rows]
    widths = np.where(cells["stem"] > 0, cells["stem"] / (KNOT - CENTRE), 2 * balloons.radii[rows])
    held = cells["hold"][:, None] > 0
    centers = np.where(held, cells["hold_position"], balloons.state.centers[rows])
    return _pears(centers, np.where(held, cells["hold_rotation"][:, :, 1], (0, 1, 0)), widths)


def fitted_in(
    piece: Piece, balloons: BalloonTable, own: Collection[int], coming: Sequence[BalloonDef]
) -> tuple[Piece, dict[int, Member]]:
    """A garland leaves out what would not fit among the others. Any other piece stands in front of them."""
    rows = balloons.rows
    fixed = ((rows["hold"] > 0) | rows["tied"]) & ~np.isin(rows["identity"], list(own))
    others = _held(balloons, fixed.nonzero()[0]).plus(planned(coming))
    count = len(others.widths)
    stood = piece.forward if piece.members or piece.due else None
    piece = replace(piece, forward=0.0)
    members = plan_of(piece).members
    ours = planned([member.definition for member in members.values()])

    def blocked(forward: float, slack: float) -> set[int]:
        moved = ours._replace(heads=ours.heads + (0, 0, forward))
        pairs = packing.clashes(others.plus(moved), slack)
        return set((pairs[(pairs[:, 0] < count) & (pairs[:, 1] >= count), 1] - count).tolist())

    if not (count and members):
        return piece, members
    if piece.kind == "garland":
        left_out = blocked(0.0, PRESSING)
        return piece, {key: one for place, (key, one) in enumerate(members.items()) if place not in left_out}
    steps = np.arange(0, HALL.high[2] - HALL.low[2], STEP_FORWARD).round(2).tolist()
    # Where it already stands, a garland may since have been pressed up against it.
    free = (step for step in steps if not blocked(step, packing.CRUSHED if step == stood else CLEAR))
    piece = replace(piece, forward=next(free, steps[-1]))
    return piece, plan_of(piece).members


def close_gaps(balloons: BalloonTable, rows: Indices, holes: Sequence[BalloonDef]) -> None:
    """The necks of the neighbours were stretched, and draw them into the space."""
    rows = rows[balloons.column("stem")[rows] > 0]
    for hole, width in zip(*planned(holes)[::2], strict=True):
        pears = _held(balloons, rows)
        gaps = np.linalg.norm(hole - pears.heads, axis=1) - (width + pears.widths) / 2
        near = (gaps < CLOSING_REACH * width + pears.widths.max(initial=0)).nonzero()[0]
        pears, shares = pears.only(near), (1 - gaps[near] / (CLOSING_REACH * width)).clip(0, 1) ** 2
        if not shares.any():
            continue
        roots = pears.heads - pears.axes * (KNOT + NECK) * pears.widths[:, None]
        ways = unit_rows(hole - pears.heads) * (CLOSING * width / 2 * shares)[:, None]
        closed = packing.relaxed(pears._replace(heads=pears.heads + ways), roots + ways / 2, LOW, shares > 0)
        for row, head, axis, own in zip(
            rows[near][shares > 0].tolist(), *closed.only(shares > 0), strict=True
        ):
            balloon = balloons[row]
            assert balloon.held_at
            rotation = packing.turned_to(balloon.held_at.rotation, axis)
            balloon.held_at = Pose.at(head - CENTRE * own * axis, rotation)


def unsupported(balloons: BalloonTable, rows: Indices, tucked: np.ndarray) -> Indices:
    """Those that were `tucked` into gaps, and are stuck to none on the line, even through one another."""
    from scipy.sparse import coo_array, csgraph  # Late: the first screen does not need it.

    pairs = packing.clashes(_held(balloons, rows), STUCK)
    groups = csgraph.connected_components(coo_array((np.ones(len(pairs)), pairs.T), (len(rows),) * 2))[1]
    return rows[~np.isin(groups, groups[~tucked])]
