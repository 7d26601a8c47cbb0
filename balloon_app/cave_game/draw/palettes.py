"""The colours of each kind of cave, in linear light."""

import zlib
from dataclasses import dataclass, fields

import numpy as np
from numpy.typing import NDArray

from balloon_app.render.gpu import Uniforms
from balloon_app.render.view import linear

Light = NDArray[np.float64]


def _light(code: str) -> Light:
    return linear(np.frombuffer(bytes.fromhex(code), np.uint8) / 255)


# Things that matter to play have the same colour in every cave.
GOLD = _light("ffb84a")  # checkpoints
GAS = _light("5cffc0")  # vents
SUNLIGHT = _light("fff0c8")  # the exit
FAIRY = _light("e4ff9a")


@dataclass(frozen=True, eq=False)
class CaveColours:
    rock: Light
    seam: Light  # the rock's other strata
    moss: Light
    gloom: Light  # the air in shadow
    haze: Light  # the air far off
    gleam: Light  # the air where daylight leaks in
    crystal: Light
    mushroom: Light

    @property
    def uniforms(self) -> Uniforms:
        return {f"{field.name}_colour": getattr(self, field.name) for field in fields(self)}


def _palette(codes: str) -> CaveColours:
    return CaveColours(*map(_light, codes.split()))


PALETTES = {
    "grotto": _palette("a88468 7c6c78 86c440 0a2236 1a7484 8ce8d0 58b8ff ff7ad0"),
    "galleries": _palette("d09864 a46850 c8b840 101e28 3c6454 f0e098 50e8e0 ff9040"),
    "chasms": _palette("8890b0 686490 70d0c8 0a1234 2850a4 98d0ff c080ff 60e0ff"),
    "warren": _palette("987888 70608c 58c890 160c30 5c3494 f0a0e0 70b0ff 70ffd0"),
}


def palette_for(sample: str) -> CaveColours:
    """A painted cave borrows one, by its name."""
    choices = list(PALETTES.values())
    return PALETTES.get(sample) or choices[zlib.crc32(sample.encode(errors="replace")) % len(choices)]
