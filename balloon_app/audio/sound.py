"""One entry of the sound bank, and the checks on what a person may write in it."""

import difflib
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

from balloon_app.audio.buses import BUSES
from balloon_app.audio.layout import VOICES
from balloon_app.base.errors import checked_integer, checked_number


@dataclass(frozen=True)
class Sound:
    """docs/sound.md describes each setting."""

    files: tuple[Path, ...] = ()
    bus: str = "effects"
    gain: float = 0.0  # dB
    pitch: tuple[float, float] = (0.0, 0.0)  # semitones
    voices: int = 8
    priority: int = 50
    positional: bool = True
    near: float = 1.5  # m
    range: float = 30.0  # m
    reverb: float = 1.0
    loop: bool = False
    fade: tuple[float, float] = (0.03, 0.12)  # s, in and out
    random_start: bool = False
    every: tuple[float, float] = (2.0, 6.0)  # s
    size_pitch: float = 0.0
    strength_gain: float = 1.0
    strength_pitch: float = 0.0  # semitones
    strength_tone: float = 0.0  # octaves


MUSIC = Sound(bus="music", voices=2, priority=100, positional=False, reverb=0, loop=True, fade=(2.5, 2.5))


def suggestion(word: str, known: Iterable[str]) -> str:
    close = difflib.get_close_matches(word, list(known), n=1)
    return f" (did you mean {close[0]}?)" if close else ""


def _number(name: str, value: object, low: float, high: float, unit: str = "") -> float:
    if isinstance(value, bool) or (isinstance(value, int) and value.bit_length() > 64):
        value = str(value).lower()  # Python would count true as 1, and cannot make a float of the other.
    return checked_number(name, value, low, high, unit)


def _pair(name: str, value: object, low: float, high: float, unit: str) -> tuple[float, float]:
    values = value if isinstance(value, list) else [value, value]
    if len(values) != 2:
        raise ValueError(f"{name} must be one number or a list of two, not {value!r:.60}")
    return _number(name, values[0], low, high, unit), _number(name, values[1], low, high, unit)


def _flag(name: str, value: object) -> bool:
    if not isinstance(value, bool):
        raise ValueError(f"{name} must be true or false, not {value!r:.60}")
    return value


def _bus(name: str, value: object) -> str:
    if not isinstance(value, str) or value.lower() not in BUSES:
        raise ValueError(f"{name} must be one of {', '.join(BUSES)}, not {value!r:.60}")
    return value.lower()


CHECKS: dict[str, Callable[[str, Any], Any]] = {
    "bus": _bus,
    "gain": partial(_number, low=-80, high=24, unit="dB"),
    "pitch": partial(_pair, low=-24, high=24, unit="semitones"),
    "voices": partial(checked_integer, low=1, high=VOICES),
    "priority": partial(checked_integer, low=0, high=100),
    "positional": _flag,
    "near": partial(_number, low=0.01, high=10_000, unit="m"),
    "range": partial(_number, low=0.01, high=10_000, unit="m"),
    "reverb": partial(_number, low=0, high=4),
    "loop": _flag,
    "fade": partial(_pair, low=0, high=30, unit="s"),
    "random_start": _flag,
    "every": partial(_pair, low=0.05, high=3600, unit="s"),
    "size_pitch": partial(_number, low=-2, high=2),
    "strength_gain": partial(_number, low=0, high=4),
    "strength_pitch": partial(_number, low=-24, high=24, unit="semitones"),
    "strength_tone": partial(_number, low=0, high=6, unit="octaves"),
}


def checked_setting(name: str, value: object) -> Any:
    """The value as a Sound holds it. Any setting but `files`."""
    if name not in CHECKS:
        raise ValueError(f"{name!r:.60} is not a setting{suggestion(name, [*CHECKS, 'files'])}")
    return CHECKS[name](name, value)
