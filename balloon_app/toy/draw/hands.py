"""A gloved hand and a little fan, drawn with strokes."""

import math
from functools import cache

import numpy as np

from balloon_app.base.vectors import axes_round, unit
from balloon_app.mesh.geometry import Indices
from balloon_app.render.strokes import Rows, placed, segments
from balloon_app.render.view import View
from balloon_app.toy.rules.frame import PointerView

GLOVE, STITCHING = (1.0, 0.99, 0.97, 1.0), (0.62, 0.58, 0.68, 1.0)
SHADE = (0.6, 0.55, 0.64, 1.0)  # what a colour is multiplied by at the outline
LAYERS = 10
_STEPS = np.linspace(0, 1, LAYERS)[:, None, None]
_THINNING, _SHADING = 0.8 * _STEPS**1.6, np.add(SHADE, np.subtract(1, SHADE) * _STEPS**0.7)
YELLOW, TEAL, PALE = (1.0, 0.76, 0.28, 1.0), (0.12, 0.64, 0.61, 1.0), (0.62, 0.9, 0.86, 1.0)

# In finger radii, back from the fingertip and towards the thumb: two ends, each with its radius.
# Each group is shaded as one, and lies over those before it.
_HAND = (
    (GLOVE, [(5.6, -4.6, 0.95, 8.2, -4.1, 1.1)]),
    (GLOVE, [(4.9, -3.25, 1.0, 8.0, -3.0, 1.1)]),
    (GLOVE, [(4.5, -1.75, 1.05, 7.6, -1.6, 1.1)]),
    (GLOVE, [(1.0, 0, 1.0, 6.8, 0, 1.15), (8.6, -1.9, 2.9, 9.6, -1.7, 2.8), (6.2, 2.2, 1.0, 9.2, 0.5, 1.4)]),
    (YELLOW, [(12.4, 0.2, 1.0, 12.4, -3.6, 1.0)]),
)
_PINCHING = (
    (GLOVE, [(4.4, -4.9, 0.9, 8.2, -4.1, 1.1)]),
    (GLOVE, [(3.0, -3.7, 1.0, 5.2, -3.9, 1.05), (5.2, -3.9, 1.05, 8.0, -3.0, 1.1)]),
    (GLOVE, [(0.7, 1.0, 1.0, 4.2, 2.2, 1.1), (4.2, 2.2, 1.1, 8.6, 0.2, 1.5)]),
    (
        GLOVE,
        [
            (0.6, -0.9, 1.0, 3.4, -2.5, 1.05),
            (3.4, -2.5, 1.05, 7.4, -1.9, 1.15),
            (8.6, -1.9, 2.9, 9.6, -1.7, 2.8),
        ],
    ),
    _HAND[-1],
)
_STITCHES = np.array([(8.0, -0.6, 10.2, -0.8), (7.8, -1.8, 10.3, -1.8), (8.0, -3.0, 10.2, -2.8)])
FINGER = 0.37  # of the radius of the ball that presses
PINCHING_FINGER = 0.0125  # m
FAN_TURNS = 31.0  # rad/s
_GUARD = np.array(
    [(1.05 * math.cos(turn), 1.05 * math.sin(turn), 0) for turn in np.linspace(0, math.tau, 33)]
)
_GUARD_PIECES = np.stack([_GUARD[:-1], _GUARD[1:]], axis=1)


def _rounded(starts: Rows, ends: Rows, radii: Rows, colour: tuple[float, ...], light: Rows) -> Rows:
    """Rods that look round: ever paler and thinner strokes, each a little further along `light`."""
    first, last = (radius[:, None] * _THINNING * light for radius in radii)
    widths, end_widths = (radius * (1 - _THINNING[..., 0]) for radius in radii)
    return segments(starts + first, ends + last, widths, end_widths, _SHADING * colour)


def _towards_light(view: View) -> Rows:
    return (view.axes[1] - view.axes[0] / 2) * 0.42


@cache
def _hand_strokes(pinching: bool) -> Rows:
    """In finger radii. The third axis of each point stands for the way to the light."""
    rows, flat = [], np.eye(2, 3)
    for colour, group in _PINCHING if pinching else _HAND:
        parts = np.array(group)
        rows.append(
            _rounded(parts[:, :2] @ flat, parts[:, 3:5] @ flat, parts[:, 2::3].T, colour, np.eye(3)[2])
        )
    return np.vstack(
        [*rows, segments(_STITCHES[:, :2] @ flat, _STITCHES[:, 2:] @ flat, 0.09, 0.09, STITCHING)]
    )


def hand(pointer: PointerView, view: View, pinching: bool) -> Rows:
    """It reaches in against the push, and from the lower right where that is straight at the viewer."""
    push, size = np.array(pointer.direction), PINCHING_FINGER if pinching else FINGER * pointer.radius
    tip = pointer.position + push * (0 if pinching else pointer.radius)
    x, y = unit(np.array([0.45, -0.4]) - 1.6 * view.axes[:2] @ push)
    axes = size * np.array([*(np.array([(x, y), (-y, x)]) @ view.axes[:2]), _towards_light(view)])
    return placed(_hand_strokes(pinching), tip, axes, size)


@cache
def _fan_rods() -> tuple[Rows, Indices]:
    """The fan's strokes, with each end at its shift towards the light, along x; and each one's rod.

    In fan radii. The rods are the handle, the motor, three blades, the guard's pieces and the hub.
    """
    parts = [(1, 0.17, 0.21, YELLOW), (1, 0.34, 0.3, YELLOW), (3, 0.08, 0.3, PALE)]
    parts += [(len(_GUARD) - 1, 0.09, 0.09, TEAL), (1, 0.17, 0.17, TEAL)]
    rows, rods, first = [], [], 0
    for count, *radii, colour in parts:
        origins = np.zeros((count, 3))
        rows.append(_rounded(origins, origins, np.array(radii)[:, None], colour, np.eye(3)[0]))
        rods.append(np.tile(first + np.arange(count), LAYERS))
        first += count
    return np.vstack(rows), np.concatenate(rods)


def fan(pointer: PointerView, view: View) -> Rows:
    """A motor on a handle, behind three blades in a ring."""
    radius, aim = 0.62 * pointer.radius, np.array(pointer.direction)
    # Turned a little to the viewer, so that its blades are never edge on.
    axes = axes_round(unit(aim + math.copysign(0.8, aim @ view.axes[2] + 0.6) * view.axes[2]))
    facing = float(axes[2] @ view.axes[2])
    turns = [FAN_TURNS * view.time + blade * math.tau / 3 for blade in range(3)]
    blades = [
        [(reach * math.cos(turn), reach * math.sin(turn), 0) for reach in (0.1, 0.62)] for turn in turns
    ]
    body = [[(0, 0, -0.6), (0, 0, -0.6)], [(0, 0, -0.6), (0, 0, 0)]]
    ends = np.concatenate([body + blades, _GUARD_PIECES, [[(0, 0, 0), (0, 0, 0.1)]]]) @ axes
    ends[0, 1, 1] -= 2.1  # The handle hangs straight down.
    strokes, rods = _fan_rods()
    rows = strokes.copy().reshape(-1, 3, 4)
    rows[2 * LAYERS : 5 * LAYERS, 1] *= 0.5 + 0.5 * abs(facing)  # Blades look narrower from the side.
    rows[:, :2, :3] = pointer.position + radius * (ends[rods] + rows[:, :2, :1] * _towards_light(view))
    rows[:, :2, 3] *= radius
    return np.roll(rows, 0 if facing > 0 else -2 * LAYERS, axis=0).reshape(len(strokes), -1)
