"""Where the one-button bump and spike point."""

import cmath
import math
from collections.abc import Sequence
from typing import NamedTuple

from balloon_app.cave_game.rules.hero.body import PlanarBody
from balloon_app.cave_game.rules.rock import Rock
from balloon_app.cave_game.rules.space import along, heading

SPIKE_NOTICE, BUMP_NOTICE = 0.8, 0.42  # m from the centre, within which a threat draws the aim
ROCK_NOTICE = 2.4  # radii
_RAYS = tuple(cmath.rect(1, 2 * math.pi * ray / 24) for ray in range(24))


class Threat(NamedTuple):
    point: complex  # its nearest to the balloon
    soft: bool  # a spike deals with it
    falling: bool = False  # a bump should meet it from further off


def nearest_threat(threats: Sequence[Threat], here: complex, within: float) -> complex | None:
    near = [one.point - here for one in threats if abs(one.point - here) < within * (1 + 1.5 * one.falling)]
    return min(near, key=abs, default=None)


def spike_aim(
    body: PlanarBody, rock: Rock, threats: Sequence[Threat], steering: complex, wants_hold: bool
) -> complex:
    """At what it can burst, or at rock to hold on to, or else the way that it is steered."""
    threat = nearest_threat([one for one in threats if one.soft], body.center, SPIKE_NOTICE)
    if threat is not None:
        return threat
    in_reach = rock.clearance(body.center) < 1.5 * ROCK_NOTICE * body.radius
    return -rock.away(body.center) if wants_hold and in_reach else steering


def bump_aim(body: PlanarBody, rock: Rock, threats: Sequence[Threat], steering: complex) -> complex:
    """At what would hit it, or at the rock that best shoves it the way that it is steered."""
    if (threat := nearest_threat(threats, body.center, BUMP_NOTICE)) is not None:
        return threat
    reach = ROCK_NOTICE * body.radius
    if rock.clearance(body.center) > reach:
        return steering
    if not steering:
        return -rock.away(body.center)
    hits = [(rock.cast(body.center, ray, reach), ray) for ray in _RAYS]
    costs = [
        (far / reach + 0.15 * along(ray, heading(steering)), ray) for far, ray in hits if far is not None
    ]
    return min(costs, key=lambda cost: cost[0], default=(0.0, steering))[1]
