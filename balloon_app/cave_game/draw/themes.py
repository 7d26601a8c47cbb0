"""What tells one cave from another: its colours, in linear light, its plants, and what drifts in its air."""

from dataclasses import dataclass, fields
from enum import IntEnum

import numpy as np
from numpy.typing import NDArray

from balloon_app.cave import Level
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


class Plant(IntEnum):
    """As in shaders/cave/shapes/plant.glsl."""

    FERN = 0
    CORAL = 1
    PALM = 2
    FIR = 3
    GLOWBELL = 4
    BLOSSOM = 5


class Inlay(IntEnum):
    """As in shaders/cave/shapes/inlay.glsl. Those from `HAND` on are painted, and stand upright."""

    AMMONITE = 0
    GEMS = 1
    GEODE = 2
    FISH = 3
    FROND = 4
    DRAGONFLY = 5
    STARFISH = 6
    SCALLOP = 7
    SNOWFLAKE = 8
    LICHEN = 9
    HAND = 10
    DEER = 11
    SUN = 12
    BALLOON = 13
    BIRDS = 14


@dataclass(frozen=True, eq=False)
class CaveTheme:
    name: str  # also that of its music
    colours: CaveColours
    plant: Plant
    foliage: tuple[Light, Light]
    mote: Light
    drift: tuple[float, float]  # m/s, of the motes
    slabs: tuple[float, float]  # how much wider and taller than usual the rock's are
    inlays: tuple[Inlay, ...]
    grass: float  # how thickly it grows, 0..1; creepers too
    brightness: float = 1.0
    ripples: float = 0.0  # of light off water, on the rock
    beams: float = 0.4  # of light in the air

    @property
    def uniforms(self) -> Uniforms:
        weather = self.brightness, self.ripples, self.beams
        return {**self.colours.uniforms, "weather": weather, "slabs": self.slabs}


def _theme(
    name: str,
    codes: str,
    plant: Plant,
    drift: tuple[float, float],
    slabs: tuple[float, float],
    inlays: str,
    **light: float,
) -> CaveTheme:
    *colours, leaf, other_leaf, mote = map(_light, codes.split())
    kinds = tuple(Inlay[word.upper()] for word in inlays.split())
    return CaveTheme(
        name, CaveColours(*colours), plant, (leaf, other_leaf), mote, drift, slabs, kinds, **light
    )


# The codes are those of CaveColours, then two of foliage, and the motes'.
THEMES = {
    theme.name: theme
    for theme in (
        _theme(
            "moss",
            "b89470 7c7868 86c440 0c2a2a 2a8468 d8f0a0 58b8ff d890c8 58c048 a8d840 f4f8b0",
            Plant.FERN,
            (0.02, 0.0),
            (1.0, 1.0),
            "ammonite frond gems dragonfly",
            grass=1.0,
            brightness=1.1,
            beams=0.9,
        ),
        _theme(
            "coral",
            "68a8b0 486c98 f0d8a8 04203c 0c78a8 70f0f0 60f0e0 c8a0f0 ff88b8 b890ff a8f0ff",
            Plant.CORAL,
            (0.0, 0.16),
            (0.72, 1.15),
            "fish starfish ammonite scallop",
            grass=0.0,
            ripples=0.8,
            beams=0.7,
        ),
        _theme(
            "amber",
            "f0c078 b86840 f0d890 140e14 58382c f0c078 50e8e0 c8b070 58a868 88b050 ffd890",
            Plant.PALM,
            (0.14, -0.01),
            (1.9, 0.62),
            "hand deer geode sun balloon",
            grass=0.45,
            beams=1.3,
        ),
        _theme(
            "ice",
            "98b0e0 6070b0 f0f8ff 0c1840 3868c0 c8e8ff a0e0ff 90b8e8 206860 286078 ffffff",
            Plant.FIR,
            (-0.08, -0.2),
            (0.6, 2.6),
            "snowflake gems fish snowflake geode",
            grass=0.0,
            beams=0.3,
        ),
        _theme(
            "spore",
            "886898 584880 40b090 0c061c 381c68 a060d0 b070ff 50d8c0 60d8ff e078ff 90ffe0",
            Plant.GLOWBELL,
            (0.02, 0.05),
            (0.6, 0.65),
            "lichen geode dragonfly gems",
            grass=0.7,
            brightness=0.75,
            beams=0.0,
        ),
        _theme(
            "dawn",
            "b09098 70607c 90b868 2c1430 b05870 ffd0a8 ffc870 d8b8d0 ffa8c8 fff0f0 ffb8d0",
            Plant.BLOSSOM,
            (0.12, -0.1),
            (1.3, 1.6),
            "birds sun frond balloon",
            grass=0.8,
            brightness=1.1,
            beams=1.1,
        ),
    )
}
_BY_SAMPLE = {
    "grotto": ("moss", "coral"),
    "galleries": ("amber",),
    "chasms": ("ice", "dawn"),
    "warren": ("spore",),
}


def theme_for(level: Level, name: str = "") -> CaveTheme:
    """With no name, one that suits its sample. A painted cave may have any."""
    choices = _BY_SAMPLE.get(level.sample, tuple(THEMES))
    return THEMES[name or choices[level.seed // len(_BY_SAMPLE) % len(choices)]]
