"""Signal tools. Filters are circular, so that whatever is built from them loops without a seam."""

from collections.abc import Callable, Iterable

import numpy as np
from numpy.random import Generator
from numpy.typing import ArrayLike, NDArray
from scipy.fft import irfft, rfft, rfftfreq
from scipy.interpolate import PchipInterpolator

from balloon_app.audio.layout import RATE

Signal = NDArray[np.float64]
Response = Callable[[Signal], NDArray]  # complex gain by Hz
TAU = 2 * np.pi


def clock(seconds: float) -> Signal:
    return np.arange(round(seconds * RATE)) / RATE


def unit(signal: Signal) -> Signal:
    """Scaled to an RMS of 1."""
    return signal / np.sqrt(np.mean(signal**2))


def peaked(signal: Signal) -> Signal:
    """Scaled to a peak of 1."""
    return signal / np.abs(signal).max()


def curve(t: Signal, *points: tuple[float, float]) -> Signal:
    """A smooth line through (time, value) points, level outside them."""
    times, values = zip(*points, strict=True)
    return PchipInterpolator(times, values)(np.clip(t, times[0], times[-1]))


def struck(t: Signal, attack: float, decay: float) -> Signal:
    """An envelope from t = 0, with time constants in seconds."""
    t = np.maximum(t, 0)
    return -np.expm1(-t / attack) * np.exp(-t / decay)


def cycles(hz: Signal, *, loop: bool = False) -> Signal:
    """The phase of a changing pitch, in turns. In a loop it ends on an even number of them."""
    turns = np.cumsum(hz) / RATE
    return turns * (2 * round(turns[-1] / 2) / turns[-1]) if loop else turns


def bubble(t: Signal, hz: float, decay: float, rise: float) -> Signal:
    """A pocket of air in liquid rings, and climbs in pitch as it nears the surface."""
    return np.sin(TAU * cycles(hz * (1 + rise * np.minimum(t / decay, 4)))) * struck(t, 0.0008, decay)


def filtered(signal: Signal, *responses: Response) -> Signal:
    spectrum, hz = rfft(signal), rfftfreq(len(signal), 1 / RATE)
    for response in responses:
        spectrum *= response(hz)
    return irfft(spectrum, len(signal))


def low_pass(cutoff: float, order: int = 2) -> Response:
    return lambda hz: (1 + 1j * hz / cutoff) ** -order


def high_pass(cutoff: float, order: int = 2) -> Response:
    return lambda hz: (1j * hz / (cutoff + 1j * hz)) ** order


def resonances(peaks: Iterable[tuple[float, float, float]], floor: float = 0.0) -> Response:
    """Resonators side by side, each (Hz, Q, gain), over a flat floor."""
    listed = list(peaks)

    def response(hz: Signal) -> NDArray:
        total = np.full(len(hz), floor, complex)
        for center, q, gain in listed:
            s = 1j * hz / center
            total += gain * (s / q) / (s * s + s / q + 1)
        return total

    return response


def noise(rng: Generator, t: Signal, *responses: Response) -> Signal:
    return unit(filtered(rng.standard_normal(len(t)), *responses))


def wander(rng: Generator, t: Signal, hz: float) -> Signal:
    """A random drift with an RMS of 1 and nothing much faster than `hz`."""
    return noise(rng, t, lambda f: np.exp(-((f / hz) ** 2)) * (f > 0))


def impulses(turns: Signal, sizes: ArrayLike) -> Signal:
    """One impulse for each whole turn, placed between samples so that high rates do not alias."""
    whole = np.arange(1, int(turns[-1] + 1e-6) + 1)
    exact = np.interp(whole, turns, np.arange(len(turns)))
    nearby = np.floor(exact).astype(int)[:, None] + np.arange(-7, 9)
    offset = nearby - exact[:, None]
    shapes = np.sinc(0.85 * offset) * np.cos(offset * np.pi / 16) ** 2
    train = np.zeros(len(turns))
    np.add.at(train, nearby % len(turns), shapes * np.resize(sizes, len(whole))[:, None])
    return train


def add_at(track: Signal, seconds: float, signal: Signal) -> None:
    """Add a signal from this time on. What runs off the end comes round to the start."""
    start = round(seconds * RATE) % len(track)
    fits = min(len(signal), len(track) - start)
    track[start : start + fits] += signal[:fits]
    track[: len(signal) - fits] += signal[fits:]


def ended(signal: Signal, seconds: float = 0.04) -> Signal:
    """Faded at the end, and just enough at the start to begin from zero."""
    t = np.arange(len(signal)) / RATE
    return signal * np.minimum(t / 1e-4, 1) * np.sin(np.minimum(t[::-1] / seconds, 1) * np.pi / 2) ** 2


def room_tail(rng: Generator, t: Signal, seconds: float) -> Signal:
    """The diffuse part of a room's response. It falls 60 dB in `seconds` at 500 Hz, and faster above."""
    white, tail = rng.standard_normal(len(t)), np.zeros(len(t))
    spectrum, octave = rfft(white), np.log2(np.maximum(rfftfreq(len(t), 1 / RATE), 1) / 500)
    for band in range(-3, 6):
        share = np.maximum(1 - np.abs(octave - band), 0)
        tail += irfft(spectrum * share, len(t)) * 1e-3 ** (t / (seconds * 0.8 ** max(band, 0)))
    return tail
