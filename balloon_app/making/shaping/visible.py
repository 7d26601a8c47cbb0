"""What a viewer would not show is not part of the shape: clear faces, cut-outs and painted shadows."""

import numpy as np

from balloon_app.making.model import Part
from balloon_app.mesh.geometry import Floats

_FINEST = 1 / 128  # of a part's size: how closely a cut-out's edge is followed
_MOST_SPLITS = 100_000  # faces, in all the parts together
_FLAT = 0.02  # of a shadow's size
_DARK = 0.25  # sRGB; a shadow is no lighter
# The four quarters of a face, by their corners, as barycentric weights.
_QUARTERS = (
    np.array([(2, 0, 0), (0, 2, 0), (0, 0, 2), (1, 1, 0), (0, 1, 1), (1, 0, 1)])[
        [(0, 3, 5), (3, 1, 4), (5, 4, 2), (3, 4, 5)], :
    ]
    / 2
)


def visible(parts: list[Part]) -> list[Part]:
    """If nothing would show, the file must mean its opacity the other way round, and all of it is kept."""
    clear = [_may_be_clear(part) for part in parts]
    solid = [part for part, see_through in zip(parts, clear, strict=True) if not see_through]
    cut = [_cut_out(part, _MOST_SPLITS // sum(clear)) for part, see in zip(parts, clear, strict=True) if see]
    cut = [part for part in cut if len(part.corners)]
    shadowy = [_is_dark_and_flat(part) for part in cut]
    solid += [part for part, suspect in zip(cut, shadowy, strict=True) if not suspect]
    if not any(shadowy) or not solid:
        return solid or cut or parts
    points = np.concatenate([part.corners[:, 0] for part in solid])
    points = points[:: 1 + len(points) // 10_000]
    return solid + [
        part for part, suspect in zip(cut, shadowy, strict=True) if suspect and _cuts(part, points)
    ]


def _may_be_clear(part: Part) -> bool:
    pixels = part.stencil.picture() if part.stencil and part.uv is not None else None
    return bool(np.min(part.opacity) < 1 or (pixels is not None and pixels[..., 3].min() < 255))


def _middles(part: Part) -> tuple[np.ndarray, Floats]:
    count = len(part.corners)
    return np.arange(count), np.broadcast_to(1 / 3, (count, 3))


def _cut_out(part: Part, splits: int) -> Part:
    """Without its clear faces. Where opacity varies across faces, the large ones are split first."""
    if part.corners.shape[1] == 3 and (part.stencil or np.shape(part.opacity)[1:2] == (3,)):
        finest = _FINEST * np.ptp(part.corners, axis=(0, 1)).max()
        while True:
            large = np.ptp(part.corners, axis=1).max(axis=1) > finest
            if not 0 < large.sum() <= splits:
                break
            splits -= large.sum()
            whole = np.broadcast_to(np.eye(3), ((~large).sum(), 3, 3))
            faces = np.concatenate([np.flatnonzero(~large), np.flatnonzero(large).repeat(4)])
            part = part.pieces(faces, np.concatenate([whole, np.tile(_QUARTERS, (large.sum(), 1, 1))]))
    hidden = part.opacity_at(*_middles(part)) < part.cutoff
    return part.pieces(np.flatnonzero(~hidden)) if hidden.any() else part


def _plane(part: Part) -> tuple[Floats, Floats, float]:
    """A point and the normal of the plane that fits best, and how far from it still counts as on it."""
    points = part.corners.reshape(-1, 3)
    middle = points.mean(axis=0)
    return (
        middle,
        np.linalg.eigh((points - middle).T @ (points - middle))[1][:, 0],
        _FLAT * np.ptp(points, axis=0).max(),
    )


def _is_dark_and_flat(part: Part) -> bool:
    paint = part.paint_at(*_middles(part))
    if paint is None or paint.mean(axis=0).max() > _DARK or not np.isfinite(part.corners**2).all():
        return False
    middle, normal, slack = _plane(part)
    return bool(np.abs((part.corners - middle) @ normal).max() <= slack)


def _cuts(part: Part, points: Floats) -> bool:
    """Whether a flat part's plane has some of the model on each side. A shadow's does not."""
    middle, normal, slack = _plane(part)
    heights = (points - middle) @ normal
    return bool(heights.min() < -slack and heights.max() > slack)
