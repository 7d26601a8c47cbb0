"""A balloon with its neck open, or with a hole. What leaves it drives it, and nothing steers."""

import numpy as np

from balloon_app.base.tick import TICK
from balloon_app.base.vectors import at_most, cross, unit
from balloon_app.scene.balloon import LiveBalloon
from balloon_app.scene.events import EventKind
from balloon_app.scene.frame import BALLOON_RADIUS
from balloon_app.toy.rules.room import Room

# The neck is a slack tube, so the jet leaves it askew: it wanders, and it lags behind a turn.
WANDER = 0.36  # rad, the standard deviation on each axis...
WANDER_TIME = 0.35  # s ...and how long it keeps one way
LAG = 0.024  # s
MOST_BEND = 1.0  # as a slope
LOUDEST = 3000.0  # Pa of thrust over the opening, which is twice the pressure
FAINTEST = 0.004  # of that
WATER_DENSITY = 998.0  # kg/m³


def let_go(balloon: LiveBalloon) -> None:
    if not balloon.open:
        size = max(balloon.radius / BALLOON_RADIUS, 0.5)
        balloon.change(hole_area=min(balloon.kind.neck_area * size**2, 1e-2), held_at=None, ties=())


def fly(room: Room, balloon: LiveBalloon) -> None:
    area = balloon.definition.hole_area
    assert area
    thrust = balloon.kind.vent(balloon.hole, area)
    balloon.follow_gas()
    if thrust < FAINTEST * LOUDEST * area and balloon.limp:
        return
    mouth = balloon.positions[balloon.hole]
    outward = unit(mouth - balloon.center)
    share = TICK / WANDER_TIME
    if not balloon.bend.any():  # It is as crooked at the start as ever.
        balloon.bend = room.random.normal(0, WANDER, 3)
    balloon.bend += room.random.normal(0, WANDER * np.sqrt(2 * share), 3) - share * balloon.bend
    bend = balloon.rotation @ balloon.bend + LAG * cross(balloon.physics.angular_velocity, outward)
    bend = unit(outward + at_most(bend - outward * (bend @ outward), MOST_BEND)) - outward
    balloon.force -= thrust * bend
    balloon.torque -= thrust * cross(mouth - balloon.center, bend)
    room.events.append(balloon.event(EventKind.FLUTTER, max(thrust / area / LOUDEST, 0.25), mouth))
    if balloon.kind.liquid:
        speed = np.sqrt(thrust / area / WATER_DENSITY)
        jet = balloon.velocity + (outward + bend) * speed
        room.debris.water.pour(mouth, jet, area * speed * TICK)
