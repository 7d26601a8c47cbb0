"""The unseen hands that keep a balloon in the middle of the view and the right way up."""

from __future__ import annotations

import math
from typing import TYPE_CHECKING

import numpy as np

from balloon_app.base.vectors import at_most, turn_back, unit
from balloon_app.mesh.geometry import Floats
from balloon_app.toy.rules import room_plan
from balloon_app.toy.rules.spatial import UP
from balloon_app.toy.rules.station import Station

if TYPE_CHECKING:
    from balloon_app.toy.rules.toy_balloon import ToyBalloon

GRAVITY = 9.81  # m/s²
HOMING_RATE = 2.4  # rad/s
HOMING_LIMIT = 3.0  # m/s²: gentle enough for a throw or the fan to win for a while
RIGHTING_RATE = 3.0  # rad/s
STATION_RATE = 5.0  # rad/s
STATION_LIMIT = 12.0  # m/s²
IN_PLACE, DETOUR = 0.03, 0.14  # m
FLOOR_CLEARANCE = 0.1  # m
FALLEN_LEAN = 0.15  # of the usual turn
KNOT_RATE = 3.0  # rad/s, of the swing that the knot's weight gives
TOPPLING_RATE = 11.0  # rad/s
LYING = np.array([(0.8, -0.6, 0), (0, 0, 1), (-0.6, -0.8, 0)])  # face up, with the neck to the front right


def home_of(balloon: ToyBalloon) -> Floats:
    x, y, z = room_plan.HOME
    return np.array([x, min(max(y, balloon.extent + FLOOR_CLEARANCE), room_plan.HEIGHT / 2), z])


def pull_towards(balloon: ToyBalloon, point: Floats, rate: float, damping_ratio: float, limit: float) -> None:
    """Carry the balloon's weight, and draw it to a point by a damped spring."""
    acceleration = rate**2 * (point - balloon.center) - 2 * damping_ratio * rate * balloon.velocity
    balloon.force += balloon.body.inertia * at_most(acceleration, limit) + UP * (
        GRAVITY * balloon.body.apparent_mass
    )


def face_viewer(balloon: ToyBalloon) -> None:
    spin = balloon.body.angular_velocity
    balloon.spin_up(RIGHTING_RATE * (RIGHTING_RATE * turn_back(balloon.rotation) - 1.8 * spin))


def hover(balloon: ToyBalloon) -> None:
    face_viewer(balloon)
    if not balloon.held:
        pull_towards(balloon, home_of(balloon), HOMING_RATE, 0.8, HOMING_LIMIT)


def keep_station(balloon: ToyBalloon, station: Station) -> None:
    turn = turn_back(balloon.rotation @ station.rotation.T)
    balloon.spin_up(STATION_RATE * (STATION_RATE * turn - 1.5 * balloon.body.angular_velocity))
    if not balloon.held:
        place = np.array(station.position)
        if balloon.form.sewn:  # One that is astray comes round in front, or it could stay wedged in a word.
            astray = math.dist(place[:2], balloon.center[:2]) + math.hypot(*turn) * balloon.radius
            place[2] += min(max(2 * (astray - IN_PLACE), 0.0), DETOUR)
        pull_towards(balloon, place, STATION_RATE, 0.75, STATION_LIMIT)


def topple(balloon: ToyBalloon) -> None:
    """One that sinks from upright would land on its knot and hide it, so it is turned over as it falls."""
    if balloon.velocity[1] < -0.03:
        turn = turn_back(balloon.rotation @ LYING.T)
        balloon.spin_up(TOPPLING_RATE * (TOPPLING_RATE * turn - 1.4 * balloon.body.angular_velocity))


def hang_from_knot(balloon: ToyBalloon) -> None:
    """The knot is the heavy end: it hangs down in the air, and a fallen balloon lies on its side."""
    if not balloon.kind.hangs:
        return
    if balloon.limp:
        topple(balloon)
        return
    x, _, z = unit(balloon.center - balloon.positions[balloon.neck])
    lean = np.array([-z, 0, x]) * (1.0 if balloon.center[1] > 2 * balloon.radius else FALLEN_LEAN)
    balloon.spin_up(KNOT_RATE * (KNOT_RATE * lean - 0.5 * balloon.body.angular_velocity))
