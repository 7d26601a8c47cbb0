"""What water does to the balloon, summed over the vertices of its skin."""

from dataclasses import dataclass

import numpy as np

from balloon_app.base.tick import TICK
from balloon_app.cave_game.rules.flood.basins import Water
from balloon_app.cave_game.rules.hero.body import PlanarBody
from balloon_app.mesh.geometry import volume_gradient

# The skin is tens of times softer than rubber. Water is lighter in proportion, or it would flatten it.
DENSITY = 25.0  # kg/m³
GRAVITY = 4.5  # m/s², as for the lantern and the drips
DRAG_COEFFICIENT = 0.5  # a ball's, on a quarter of the wetted area
WAVE_DRAG = 1.2  # m/s: it stills a slow bobbing, which loses its energy to waves


@dataclass(frozen=True)
class Immersion:
    lift: complex = 0j  # N, from the pressure. Where the surface slopes, so does this.
    drag: complex = 0j  # N
    wetted: float = 0.0  # of the skin's area
    slip: complex = 0j  # m/s, of the balloon through the water


def immersion(water: Water, body: PlanarBody) -> Immersion:
    sounding = water.at(body.points())
    depths, flows = sounding.depths, sounding.flows
    if depths.max() <= 0:
        return Immersion()
    outward = volume_gradient(body.balloon.positions.astype(np.float64), body.physics.skin.faces)  # m²
    x, y, _ = -DENSITY * GRAVITY * np.maximum(depths, 0) @ outward
    areas = np.linalg.norm(outward, axis=1)
    wet = areas * (depths > 0)
    slip = complex(body.velocity - wet @ flows / wet.sum())
    resistance = 0.5 * DENSITY * DRAG_COEFFICIENT * wet.sum() / 4 * (abs(slip) + WAVE_DRAG)  # N·s/m
    resistance /= 1 + resistance * TICK / body.physics.inertia  # No tick may do more than stop the slip.
    return Immersion(complex(x, y), complex(-resistance * slip), float(wet.sum() / areas.sum()), slip)
