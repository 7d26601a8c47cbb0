"""Smooth random fields."""

from statistics import NormalDist

import numpy as np

from balloon_app.cave.cells import Floats, Mask

_SHORTEST_WAVE = 9.0  # cells; finer detail is left to the 3×3 patterns
_CHAMBER_WAVE = 24.0  # cells; shorter waves are toned down, as their chambers barely hold the balloon
_LONGEST_WAVE = 56.0  # cells; longer waves would leave half a level solid


def noise_like(mask: Mask, shape: tuple[int, ...], random: np.random.Generator) -> Floats:
    """A field with blobs of the mask's size and slant, above 0 as often as the mask is set."""
    share = float(mask.mean())
    power = np.abs(np.fft.fft2(mask - share)) ** 2
    for axis in (0, 1):  # a small sample's few sharp peaks would rule the cave into a lattice
        power = 1.5 * power + np.roll(power, 1, axis) + np.roll(power, -1, axis)
    down, across = np.fft.fftfreq(shape[0]), np.fft.rfftfreq(shape[1])
    nearest = np.ix_(
        *(np.rint(f * side).astype(int) for f, side in zip((down, across), mask.shape, strict=True))
    )
    frequency = np.hypot(down[:, None], across)
    band = np.exp(-((frequency * _SHORTEST_WAVE) ** 4)) * np.minimum(frequency * _LONGEST_WAVE, 1) ** 3
    band /= np.maximum(frequency * _CHAMBER_WAVE, 1)
    phases = np.exp(2j * np.pi * random.random(frequency.shape))
    field = np.fft.irfft2(np.sqrt(power[nearest]) * band * phases, shape)
    if field.std() < 1e-9:
        return np.zeros(shape)
    return np.clip(field / field.std() + NormalDist().inv_cdf(share), -2, 2)


def value_noise(shape: tuple[int, ...], cell: tuple[float, float], random: np.random.Generator) -> Floats:
    """Smooth noise in -1..1, with features `cell` = (tall, wide) cells in size."""
    field = random.uniform(-1, 1, (int(shape[0] / cell[0]) + 2, int(shape[1] / cell[1]) + 2))
    for axis in (1, 0):
        along = np.arange(shape[axis]) / cell[axis]
        before = along.astype(int)
        part = along - before
        ease = part * part * (3 - 2 * part)
        low = field.take(before, axis)
        field = low + (field.take(before + 1, axis) - low) * (ease if axis else ease[:, None])
    return field
