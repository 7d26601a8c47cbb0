"""The flat paints of a small JPEG, as they were before it was saved.

JPEG smears each pixel's colour over its neighbours, which hides a lone red one. But the file says how
coarsely it rounded each DCT coefficient (a "wave" below). So look for the few paints, and each pixel's paint,
that would round to it. Pillow's decoded pixels lose nearly every lone hazard, even at quality 95.
"""

import warnings
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from PIL.JpegImagePlugin import JpegImageFile
from scipy.cluster.vq import kmeans2, vq
from scipy.fft import dct
from scipy.special import softmax

from balloon_app.cave.cells import Floats, Integers

_TO_YCC = np.array([[0.299, 0.587, 0.114], [-0.168736, -0.331264, 0.5], [0.5, -0.418688, -0.081312]])
# First guesses, from dark to pale.
_REDS = np.array([(90, 0, 0), (160, 15, 15), (245, 15, 15), (255, 90, 80), (255, 165, 165)]) @ _TO_YCC.T
_TRUST = np.array([1, 0.4, 0.4])  # in a decoded pixel's Y, Cb and Cr
_FLAT_MISFIT = 0.3  # for each pixel; rounding alone leaves about 0.1
_MOST_PAINTS = 5
_RED_GAIN, _OTHER_GAIN = 0.05, 0.3  # the share of the misfit that one more paint must explain; reds are few
_LEAST_CONTRAST = 22.0  # of 255, between two paints
_LEAST_REDNESS = 20.0  # Cr
_TEMPERATURES = np.geomspace(15, 0.1, 24)  # the annealing schedule, in units of misfit
_RELAXATION = 0.3  # the share of each step that is taken; all pixels move at once, and more would overshoot
_NOISE = 2.0  # of 255: what decoding adds to a wave, however finely it was rounded
_BLOCK = 8  # samples


class _Painting(NamedTuple):
    misfit: float
    paints: Floats  # (paints, 3) Y, Cb, Cr
    chosen: Integers  # each pixel's paint


class _Channel:
    """One of Y, Cb and Cr, as the waves that the file stores."""

    def __init__(self, pixels: Floats, shrink: tuple[int, int], steps: list[int]) -> None:
        (self.down, undo_down), (self.across, undo_across) = map(_to_waves, pixels.shape, shrink)
        self.waves = undo_down @ pixels @ undo_across.T
        blocks = np.floor_divide(self.waves.shape, _BLOCK)
        self.weights = np.tile(1 / (np.reshape(steps, (_BLOCK, _BLOCK)) ** 2 + _NOISE**2), blocks)
        self.stiffness = self.down.T**2 @ self.weights @ self.across**2

    def encode(self, pixels: Floats) -> Floats:
        return self.down @ pixels @ self.across.T

    def slope(self, pixels: Floats) -> Floats:
        """Half the derivative of the misfit by each pixel."""
        return self.down.T @ (self.weights * (self.encode(pixels) - self.waves)) @ self.across


def _to_waves(length: int, shrink: int) -> tuple[Floats, Floats]:
    """Matrices to a line's waves: from the pixels that were saved, and from those that a decoder gives."""
    count = -(-length // shrink)
    padded = -(-count // _BLOCK) * _BLOCK
    averaged = (
        np.eye(length)[np.minimum(np.arange(padded * shrink), length - 1)]
        .reshape(padded, shrink, -1)
        .mean(axis=1)
    )
    places = (np.arange(length) + 0.5) / shrink - 0.5
    stretch = np.stack([np.interp(places, np.arange(count), sample) for sample in np.eye(count)], axis=1)
    restored = np.linalg.pinv(stretch)[np.minimum(np.arange(padded), count - 1)]
    waves = np.kron(np.eye(padded // _BLOCK), dct(np.eye(_BLOCK), norm="ortho", axis=0))
    return waves @ averaged, waves @ restored


def flat_paints(image: JpegImageFile) -> NDArray[np.uint8]:
    """(rows, columns, 3) RGB, of a three-channel image that is not loaded yet.

    One that was not painted in a few flat colours comes back as it is.
    """
    image.draft("YCbCr", None)
    pixels = np.asarray(image, np.float64) - (0, 128, 128)
    _, wide, tall, _ = image.layer[0]
    channels = [
        _Channel(pixels[..., index], (tall // down, wide // across), image.quantization[table])
        for index, (_, across, down, table) in enumerate(image.layer)
    ]
    best = _remix(channels, np.zeros(pixels.shape[:2], np.int64))
    while len(best.paints) < _MOST_PAINTS:
        trials = [_split(channels, best, pixels)]
        if len(best.paints) > 1 and not _has_red(best):
            trials += [_fit(channels, best.paints, best.chosen, red) for red in _REDS]
        better = [trial for trial in trials if len(trial.paints) > len(best.paints) and _beats(trial, best)]
        if not better:
            break
        best = min(better, key=lambda trial: trial.misfit)
    # An early paint may only have stood in for a later one.
    while len(best.paints) > 3:
        trials = [_without(channels, best, paint) for paint in range(len(best.paints))]
        simpler = min(trials, key=lambda trial: trial.misfit)
        if _beats(best, simpler):
            break
        best = simpler
    if best.misfit < _FLAT_MISFIT * best.chosen.size:
        pixels = best.paints[best.chosen]
    return np.clip(np.rint(pixels @ np.linalg.inv(_TO_YCC).T), 0, 255).astype(np.uint8)


def _has_red(painting: _Painting) -> bool:
    return bool(painting.paints[:, 2].max() > _LEAST_REDNESS)


def _beats(richer: _Painting, simpler: _Painting) -> bool:
    """Whether more paints are worth having."""
    paints = richer.paints
    gaps = np.linalg.norm(paints[:, None] - paints, axis=2)[np.triu_indices(len(paints), 1)]
    gain = _RED_GAIN if _has_red(richer) and not _has_red(simpler) else _OTHER_GAIN
    return bool(richer.misfit < (1 - gain) * simpler.misfit and gaps.min() > _LEAST_CONTRAST)


def _without(channels: list[_Channel], painting: _Painting, paint: int) -> _Painting:
    paints = np.delete(painting.paints, paint, axis=0)
    nearest = np.linalg.norm(painting.paints[:, None] - paints, axis=2).argmin(axis=1)
    return _fit(channels, paints, nearest[painting.chosen])


def _split(channels: list[_Channel], painting: _Painting, pixels: Floats) -> _Painting:
    """With one more paint of those that cover wide areas, which the decoded pixels show well enough."""
    red = painting.paints[:, 2] > _LEAST_REDNESS
    seen = pixels.reshape(-1, 3) * _TRUST
    paints = painting.paints[~red] * _TRUST
    distances = vq(seen, paints)[1] if len(paints) else np.ones(len(seen))
    worst = seen[np.argsort(distances)[-1 - len(seen) // 20]]
    with warnings.catch_warnings(action="ignore"):  # A cluster may end up empty.
        paints, chosen = kmeans2(seen, np.vstack([paints, worst]), minit="matrix")
    return _fit(channels, paints / _TRUST, chosen.reshape(pixels.shape[:2]), *painting.paints[red])


def _fit(channels: list[_Channel], paints: Floats, chosen: Integers, *more: Floats) -> _Painting:
    painting = _Painting(np.inf, np.vstack([paints, *more]), chosen)
    for _ in range(4):
        last, painting = painting, _remix(channels, _repaint(channels, painting.paints, painting.chosen))
        if painting.misfit > 0.97 * last.misfit:
            break
    return painting


def _remix(channels: list[_Channel], chosen: Integers) -> _Painting:
    """The best paints for these pixels, by least squares. Paints that no pixel has are dropped."""
    used = np.bincount(chosen.ravel()) > 0
    chosen = (np.cumsum(used) - 1)[chosen]
    masks = (chosen == np.arange(used.sum())[:, None, None]).astype(np.float64)
    paints, misfit = [], 0.0
    for channel in channels:
        scale = np.sqrt(channel.weights)
        columns, wanted = (
            (scale * channel.encode(masks)).reshape(len(masks), -1),
            (scale * channel.waves).ravel(),
        )
        paints.append(np.linalg.lstsq(columns @ columns.T, columns @ wanted)[0])
        misfit += np.sum((paints[-1] @ columns - wanted) ** 2)
    return _Painting(misfit, np.transpose(paints), chosen)


def _repaint(channels: list[_Channel], paints: Floats, chosen: Integers) -> Integers:
    """Each pixel's best paint, by mean-field annealing: it is a blend at first, and settles slowly."""
    stiffness = np.array([channel.stiffness for channel in channels])
    own = np.tensordot(paints**2, stiffness, 1)
    shares = (chosen == np.arange(len(paints))[:, None, None]).astype(np.float64)
    for temperature in _TEMPERATURES:
        pixels = np.tensordot(paints.T, shares, 1)
        pull = stiffness * pixels - [each.slope(plane) for each, plane in zip(channels, pixels, strict=True)]
        shares += _RELAXATION * (
            softmax((2 * np.tensordot(paints, pull, 1) - own) / temperature, axis=0) - shares
        )
    return shares.argmax(axis=0)
