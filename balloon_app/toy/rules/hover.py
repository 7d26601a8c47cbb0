"""What keeps a balloon in the middle of the view, and the others the right way up."""

import numpy as np

from balloon_app.base.vectors import turn_back
from balloon_app.mesh.geometry import Floats
from balloon_app.physics.hold import Hold
from balloon_app.physics.spring import Spring
from balloon_app.scene.balloon import LiveBalloon
from balloon_app.scene.kinds.foil import FoilKind
from balloon_app.scene.table import BalloonTable
from balloon_app.toy.rules import room_plan
from balloon_app.toy.rules.room import Room

HOMING = Spring.of(2.4, 0.8, limit=3.0)  # gentle enough for a throw or the fan to win for a while
RIGHTING = Spring.of(3.0, 0.9)
FLOOR_CLEARANCE = 0.1  # m
KNOT_RATE = 3.0  # rad/s, of the swing that the knot's weight gives
FALLEN_LEAN = 0.15  # of the usual turn
UNNOTICED_TURN = 0.05  # rad/s²: the knot's torque follows no smaller change, or a balloon could never sleep
TOPPLING_RATE = 11.0  # rad/s
SINKING = 0.03  # m/s
LYING = np.array([(0.8, -0.6, 0), (0, 0, 1), (-0.6, -0.8, 0)])  # face up, with the neck to the front right


def home_of(balloon: LiveBalloon) -> Floats:
    x, y, z = room_plan.HOME
    return np.array([x, min(max(y, balloon.extent + FLOOR_CLEARANCE), room_plan.HEIGHT / 2), z])


class Hover:
    def __init__(self) -> None:
        self.balloon: LiveBalloon | None = None  # the one that is hovering
        self._hold: Hold | None = None

    def tick(self, room: Room) -> None:
        balloon = hero if (hero := room.hero) and room.hovers(hero) else None
        if balloon is not self.balloon:
            if self._hold:
                self._hold.release()
            self.balloon = balloon
            self._hold = balloon.physics.hold(None, np.eye(3), turn_spring=RIGHTING) if balloon else None
        if balloon and self._hold:
            self._hold.position, self._hold.spring = home_of(balloon), None if balloon.gripped else HOMING


def turn_loose_balloons(balloons: BalloonTable, hovering: LiveBalloon | None) -> None:
    """The knot is the heavy end, so it hangs down. One that sinks empty is turned over, to show it."""
    rows = balloons.rows
    loose = rows["hold"] == 0
    if hovering:
        loose[hovering.row] = False
    if not loose.any():
        return
    hangs = loose & rows["hangs"] & ~rows["open"]
    _hang_from_knots(balloons, hangs & ~rows["limp"])
    empty = (hangs & rows["limp"]) | (rows["open"] & ~rows["flying"])
    empty &= rows["kind"] != FoilKind.name  # The air lays a flat sheet down by itself.
    if len(sinking := (empty & (balloons.state.velocities[:, 1] < -SINKING)).nonzero()[0]):
        turns = turn_back(balloons.state.rotations[sinking] @ LYING.T)
        spins = balloons.state.angular_velocities[sinking]
        balloons.spin_up(sinking, TOPPLING_RATE * (TOPPLING_RATE * turns - 1.4 * spins))


def _hang_from_knots(balloons: BalloonTable, hanging: np.ndarray) -> None:
    state, rows = balloons.state, balloons.rows
    if not state.asleep.all():
        necks = state.offsets[state.starts[:-1] + rows["neck"]]
        lengths = np.sqrt(np.einsum("ij,ij->i", necks, necks)) + 1e-12
        # A balloon on the floor lies on its side.
        shares = np.where(state.centers[:, 1] > 2 * balloons.radii, 1.0, FALLEN_LEAN) / lengths
        leans = necks[:, ::-1] * (1, 0, -1) * shares[:, None]
        turns = KNOT_RATE * (KNOT_RATE * leans - 0.5 * state.angular_velocities)
        changed = (abs(turns - rows["knot_turn"]).max(axis=1) > UNNOTICED_TURN).nonzero()[0]
        rows["knot_turn"][changed] = turns[changed]
        rows["knot_torque"][changed] = np.einsum("nij,nj->ni", state.inertia_tensors[changed], turns[changed])
    rows["torque"] += rows["knot_torque"] * hanging[:, None]
