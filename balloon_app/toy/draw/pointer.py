"""A light sign of the tool being pressed, which leaves what it does to the balloon in view."""

import numpy as np

from balloon_app.base.vectors import axes_round, unit
from balloon_app.render.strokes import NO_STROKES, Rows, path, segments
from balloon_app.render.view import View
from balloon_app.toy.draw import hands
from balloon_app.toy.rules.frame import PointerView
from balloon_app.toy.rules.tool import BreezeSign, FanSign, HandSign, RingSign, RodSign, Sign
from balloon_app.toy.tools import TOOLS

WHITE = (1.0, 1.0, 1.0)
WISPS, WISP_POINTS = 12, 10
BREEZE_LENGTH = 0.8  # m
BREEZE_RATE = 1.7  # trips that a wisp makes in a second
_WISPS, _ALONG = np.arange(WISPS)[:, None], np.linspace(0, 1, WISP_POINTS)
_WISP_SPREADS, _WISP_WIDTHS = 0.45 + 0.55 * (_WISPS * 0.37 % 1), 0.0022 * np.sin(np.pi * _ALONG**2)


def lift(pointer: PointerView) -> float:
    """Metres to bring the sign forward in the depth test: a breeze goes behind things, a ring never does."""
    return 0.0 if BreezeSign() in TOOLS[pointer.tool].signs else 0.5


def tool_strokes(pointer: PointerView, view: View) -> Rows:
    rows = [_strokes(sign, pointer, view) for sign in TOOLS[pointer.tool].signs]
    return np.concatenate([NO_STROKES, *rows])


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
    axes = axes_round(unit(np.array(pointer.direction)))
    trips, progress = np.divmod(time * BREEZE_RATE + _WISPS * 0.618, 1.0)
    travel = 0.8 * progress**1.5 + (0.1 + 0.1 * progress) * _ALONG
    across = np.exp(1j * (2.4 * _WISPS + 1.3 * trips + 3.4 * travel)) * (0.35 + 1.2 * travel) * _WISP_SPREADS
    local = np.empty((*travel.shape, 3))
    local[..., 0], local[..., 1], local[..., 2] = across.real, across.imag, travel
    points = local @ (axes * [[pointer.radius], [pointer.radius], [BREEZE_LENGTH]]) + pointer.position
    colours = np.ones((WISPS, 1, 4))
    colours[..., 3] = 0.8 * np.sin(np.pi * progress)
    return segments(points[:, :-1], points[:, 1:], _WISP_WIDTHS[:-1], _WISP_WIDTHS[1:], colours)
