"""The unseen hands that keep a balloon in the middle of the view and the right way up."""

import numpy as np

from balloon_app.balloon.arithmetic import at_most, turn_back, unit
from balloon_app.mesh.geometry import Floats
from balloon_app.toy.rules import room
from balloon_app.toy.rules.balloons.toy_balloon import Piece
from balloon_app.toy.rules.spatial import UP

GRAVITY = 9.81  # m/s²
HOMING_RATE = 2.4  # rad/s
HOMING_LIMIT = 3.0  # m/s²: gentle enough for a throw or the fan to win for a while
RIGHTING_RATE = 3.0  # rad/s
FLOOR_CLEARANCE = 0.1  # m
FALLEN_LEAN = 0.15  # of the usual turn
KNOT_RATE = 3.0  # rad/s, of the swing that the knot's weight gives


def home_of(piece: Piece) -> Floats:
    x, y, z = room.HOME
    return np.array([x, min(max(y, piece.extent + FLOOR_CLEARANCE), room.HEIGHT / 2), z])


def pull_towards(piece: Piece, point: Floats, rate: float, damping_ratio: float, limit: float) -> None:
    """Carry the balloon's weight, and draw it to a point by a damped spring."""
    acceleration = rate**2 * (point - piece.center) - 2 * damping_ratio * rate * piece.velocity
    piece.force += piece.body.inertia * at_most(acceleration, limit) + UP * (
        GRAVITY * piece.body.apparent_mass
    )


def face_viewer(piece: Piece) -> None:
    spin = piece.body.angular_velocity
    piece.spin_up(RIGHTING_RATE * (RIGHTING_RATE * turn_back(piece.rotation) - 1.8 * spin))


def hover(piece: Piece) -> None:
    face_viewer(piece)
    if not piece.held:
        pull_towards(piece, home_of(piece), HOMING_RATE, 0.8, HOMING_LIMIT)


def hang_from_knot(piece: Piece) -> None:
    """The knot is the heavy end: it hangs down in the air, and a fallen balloon lies on its side."""
    x, _, z = unit(piece.center - piece.positions[piece.neck])
    lean = np.array([-z, 0, x]) * (1.0 if piece.center[1] > 2 * piece.radius else FALLEN_LEAN)
    piece.spin_up(KNOT_RATE * (KNOT_RATE * lean - 0.5 * piece.body.angular_velocity))
