"""A balloon that is let go: the gas that leaves its neck drives it."""

import math

import numpy as np

from balloon_app.balloon.arithmetic import unit
from balloon_app.balloon.events import EventKind
from balloon_app.balloon.views import BALLOON_RADIUS
from balloon_app.base.tick import TICK
from balloon_app.physics.material import AIR_DENSITY, HELIUM_DENSITY
from balloon_app.toy.rules.balloons.toy_balloon import ToyBalloon
from balloon_app.toy.rules.playroom import Playroom
from balloon_app.toy.rules.spatial import inside_room

NECK_AREA = 0.9e-4  # m², at the usual size
# Real rubber's, falling as it slackens. The solver's skin is far softer, so that its wobble can be seen.
RUBBER_PRESSURE = 1300.0  # Pa
FLAP = 0.6  # rad, by which the flapping neck turns the jet aside
FLAP_RATES = np.array([5.3, 3.1, 7.1])  # rad/s
LEVERAGE = 0.12  # The floppy neck passes on only this much of its torque.
SPIN_DRAG = 5.0  # 1/s
CURL = 32.0  # rad/s²: a neck is never straight, so the flight loops, now one way and now the other
GLANCING = 70.0  # rad/s², with which a wall turns the nose aside


def let_go(balloon: ToyBalloon) -> None:
    if balloon.jet is None:
        balloon.drop_string()
        balloon.station = None
        balloon.jet = NECK_AREA * (balloon.radius / BALLOON_RADIUS) ** 2


def fly(playroom: Playroom, balloon: ToyBalloon, neck_area: float, time: float) -> None:
    body, stuff, smallest = balloon.body, balloon.stuff, balloon.stuff.inflation_range[0]
    if stuff.inflation <= smallest:
        stuff.limp = True
        return
    tautness = min(stuff.inflation, 1.0) ** 2
    density = HELIUM_DENSITY if balloon.helium else AIR_DENSITY
    speed = math.sqrt(2 * RUBBER_PRESSURE * tautness / density)  # Bernoulli
    flow = neck_area * speed  # m³/s
    usual_volume = 4 / 3 * math.pi * balloon.form.radius**3
    stuff.inflation = max(math.cbrt(stuff.inflation**3 - flow * TICK / usual_volume), smallest)

    neck = balloon.positions[balloon.neck] - balloon.center
    nose = -unit(neck)
    flapping = FLAP * np.sin(FLAP_RATES * time + balloon.key)
    thrust = unit(nose + flapping) * (density * flow * speed)
    away = unit(inside_room(balloon.center, balloon.extent + 0.15) - balloon.center)
    balloon.force += thrust
    balloon.torque += LEVERAGE * np.cross(neck, thrust)
    turning = GLANCING * unit(np.cross(nose + 0.3 * flapping, away)) * (nose @ away < 0.3)
    turning[2] += CURL * math.sin(1.7 * time + balloon.key)
    balloon.spin_up(turning - SPIN_DRAG * body.angular_velocity)
    playroom.events.append(
        balloon.event(EventKind.FLUTTER, 0.4 + 0.6 * tautness, balloon.positions[balloon.neck])
    )
