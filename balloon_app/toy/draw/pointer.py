"""A light sign of the tool being pressed, which leaves what it does to the balloon in view."""

import numpy as np

from balloon_app.render.strokes import COLUMNS, Rows, path, segments
from balloon_app.render.view import View, axes_round
from balloon_app.toy.draw import hands
from balloon_app.toy.rules.frame import PointerView
from balloon_app.toy.rules.tool import BreezeSign, FanSign, HandSign, RingSign, RodSign, Sign
from balloon_app.toy.tools import TOOLS

WHITE = (1.0, 1.0, 1.0)
WISPS, WISP_POINTS = 12, 10
BREEZE_LENGTH = 0.8  # m
BREEZE_RATE = 1.7  # trips that a wisp makes in a second


def lift(pointer: PointerView) -> float:
    """Metres to bring the sign forward in the depth test: a breeze goes behind things, a ring never does."""
    return 0.0 if BreezeSign() in TOOLS[pointer.tool].signs else 0.5


def tool_strokes(pointer: PointerView, view: View) -> Rows:
    rows = [_strokes(sign, pointer, view) for sign in TOOLS[pointer.tool].signs]
    return np.vstack(rows) if rows else np.zeros((0, COLUMNS))


def _strokes(sign: Sign, pointer: PointerView, view: View) -> Rows:
    position = np.array(pointer.position)
    match sign:
        case BreezeSign():
            return _breeze(pointer, view.time)
        case HandSign(pinching):
            return hands.hand(pointer, view, pinching)
        case FanSign():
            return hands.fan(pointer, view)
        case RodSign(start, end, radii, colour):
            return segments(position + start @ view.axes, position + end @ view.axes, *radii, colour)
        case RingSign(opacity, pixels):
            pixel = view.nominal_pixel(position)
            radius = pointer.radius if pixels is None else pixels * pixel
            angles = np.linspace(0, 2 * np.pi, 41)
            circle = position + radius * np.stack([np.cos(angles), np.sin(angles)], axis=1) @ view.axes[:2]
            return path(circle, 0.9 * pixel, (*WHITE, opacity))


def _breeze(pointer: PointerView, time: float) -> Rows:
    """Wisps that corkscrew away from the fan, spreading and fading."""
    axes = axes_round(np.array(pointer.direction) / max(float(np.linalg.norm(pointer.direction)), 1e-9))
    along, wisps = np.linspace(0, 1, WISP_POINTS), np.arange(WISPS)[:, None]
    trips, progress = np.divmod(time * BREEZE_RATE + wisps * 0.618, 1.0)
    travel = 0.8 * progress**1.5 + (0.1 + 0.1 * progress) * along
    angles = 2.4 * wisps + 1.3 * trips + 3.4 * travel
    spread = pointer.radius * (0.35 + 1.2 * travel) * (0.45 + 0.55 * (wisps * 0.37 % 1))
    local = np.stack([spread * np.cos(angles), spread * np.sin(angles), BREEZE_LENGTH * travel], axis=2)
    colours = np.stack(np.broadcast_arrays(*WHITE, 0.8 * np.sin(np.pi * progress)), axis=2)
    return path(local @ axes + pointer.position, 0.0022 * np.sin(np.pi * along**2), colours)
