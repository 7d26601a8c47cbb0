"""The lab's views of a balloon, as strokes: springs coloured by strain, and pressure forces as arrows."""

from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from balloon_app.draw.topology import spread_points
from balloon_app.mesh.skin import Skin
from balloon_app.render.strokes import Rows, segments
from balloon_app.render.view import View
from balloon_app.scene.frame import BalloonView, Points

# Strain (length over rest length, less one) and its sRGB colour.
STRAIN_SCALE = (
    (-0.05, (0.15, 0.45, 1.00)),
    (0.00, (0.92, 0.96, 1.00)),
    (0.04, (0.35, 0.90, 0.55)),
    (0.10, (1.00, 0.85, 0.20)),
    (0.25, (1.00, 0.22, 0.18)),
)
ARROWS = 162
ARROW_COLOUR = (1.0, 0.86, 0.30, 1.0)
HALF_ARROW_PRESSURE = 3.0  # Pa, at which an arrow has half its greatest length
LONGEST_ARROW = 0.6  # radii


def springs(balloon: BalloonView, normals: Points, view: View) -> Rows:
    """The springs on the side that the eye sees."""
    to_eye = view.eye - balloon.positions
    seen = np.einsum("ij,ij->i", normals, to_eye) > 0
    edges = balloon.skin.edges
    shown = np.flatnonzero(seen[edges[:, 0]] | seen[edges[:, 1]])
    starts, ends = balloon.positions[edges[shown, 0]], balloon.positions[edges[shown, 1]]
    strains = np.linalg.norm(ends - starts, axis=1) / balloon.rest_lengths[shown] - 1
    stops = [stop for stop, _ in STRAIN_SCALE]
    colours = np.ones((len(shown), 4))
    for channel in range(3):
        colours[:, channel] = np.interp(strains, stops, [colour[channel] for _, colour in STRAIN_SCALE])
    width = 0.055 * float(balloon.rest_lengths.mean())
    return segments(starts, ends, width, width, colours)


def pressure_arrows(balloon: BalloonView, normals: Points) -> Rows:
    """Arrows along the normals, for equal patches of skin. They lengthen with pressure, up to a limit."""
    picked = _spread_vertices(balloon.skin)
    share = balloon.pressure / (abs(balloon.pressure) + HALF_ARROW_PRESSURE)
    pushes = normals[picked] * (share * LONGEST_ARROW * balloon.radius)
    tails = balloon.positions[picked] - pushes * (share < 0)  # Suction points at the skin from outside.
    width = 0.010 * balloon.radius * min(4 * abs(share), 1.0)
    necks = tails + 0.72 * pushes
    shafts = segments(tails, necks, width, width, ARROW_COLOUR)
    return np.vstack([shafts, segments(necks, tails + pushes, 3.2 * width, 0.0, ARROW_COLOUR)])


@lru_cache(maxsize=8)
def _spread_vertices(skin: Skin) -> NDArray[np.int64]:
    return np.array(spread_points(skin.vertices, ARROWS))
