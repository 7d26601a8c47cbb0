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
LIME = _light("d0ff28")  # fireflies that are still to be gathered, and nothing else
AMBER = _light("ffc060")  # those that follow
GUIDE = _light("f0f4ff")
GLOW_WORM = _light("58b8ff")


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


class Vista(IntEnum):
    """The exit, by what lies beyond it. As in shaders/cave/shapes/daylight.glsl."""

    MEADOW = 0
    SEASHORE = 1
    DESERT = 2
    SNOWFIELD = 3
    MOONRISE = 4
    SUNRISE = 5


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
    vista: Vista
    foliage: tuple[Light, Light]
    mote: Light
    drift: tuple[float, float]  # m/s, of the motes
    slabs: tuple[float, float]  # how much wider and taller than usual the rock's are
    inlays: tuple[Inlay, ...]
    grass: float  # how thickly it grows, 0..1; creepers too
    # Rock and air never meet in lightness: either dark rock stands against bright air, or the reverse.
    backlit: bool = True
    brightness: float = 1.0  # of the light on the rock
    ripples: float = 0.0  # of light off water, on the rock
    beams: float = 0.4  # of light in the air

    @property
    def uniforms(self) -> Uniforms:
        weather = self.brightness, self.ripples, self.beams
        return {
            **self.colours.uniforms,
            "weather": weather,
            "slabs": self.slabs,
            "backlit": float(self.backlit),
        }


def _theme(
    name: str,
    codes: str,
    plant: Plant,
    vista: Vista,
    drift: tuple[float, float],
    slabs: tuple[float, float],
    inlays: str,
    *,
    backlit: bool,
    grass: float,
    **light: float,
) -> CaveTheme:
    *colours, leaf, other_leaf, mote = map(_light, codes.split())
    kinds = tuple(Inlay[word.upper()] for word in inlays.split())
    return CaveTheme(
        name,
        CaveColours(*colours),
        plant,
        vista,
        (leaf, other_leaf),
        mote,
        drift,
        slabs,
        kinds,
        grass,
        backlit,
        **light,
    )


# The codes are those of CaveColours, then two of foliage, and the motes'.
THEMES = {
    theme.name: theme
    for theme in (
        _theme(
            "moss",
            "7c583c 403428 60a838 348070 60a888 e0f0c0 58b8ff d890c8 287838 58a038 286030",
            Plant.FERN,
            Vista.MEADOW,
            (0.02, 0.0),
            (1.0, 1.0),
            "ammonite frond gems dragonfly",
            backlit=True,
            grass=1.0,
            brightness=0.8,
            beams=0.9,
        ),
        _theme(
            "coral",
            "40587c 282c58 f0d8a8 1878a8 28a0c8 90f0f0 60f0e0 c8a0f0 ff88b8 b890ff a8f0ff",
            Plant.CORAL,
            Vista.SEASHORE,
            (0.0, 0.16),
            (0.72, 1.15),
            "fish starfish ammonite scallop",
            backlit=True,
            grass=0.0,
            brightness=0.8,
            ripples=0.8,
            beams=0.7,
        ),
        _theme(
            "amber",
            "f8c880 d07c48 f8e8b0 100c20 2c2040 785060 50e8e0 c8b070 58a868 88b050 ffd890",
            Plant.PALM,
            Vista.DESERT,
            (0.14, -0.01),
            (1.9, 0.62),
            "hand deer geode sun balloon",
            backlit=False,
            grass=0.45,
            brightness=1.25,
            beams=1.3,
        ),
        _theme(
            "ice",
            "c0dcf8 80a0e0 f8fcff 060e2c 10265c 3868a8 a0e0ff 90b8e8 206860 286078 ffffff",
            Plant.FIR,
            Vista.SNOWFIELD,
            (-0.08, -0.2),
            (0.6, 2.6),
            "snowflake gems fish snowflake geode",
            backlit=False,
            grass=0.0,
            brightness=1.25,
            beams=0.5,
        ),
        _theme(
            "spore",
            "b8a0f0 8070d0 40d0a0 080418 240c50 6028a0 b070ff 50d8c0 60d8ff e078ff 90ffe0",
            Plant.GLOWBELL,
            Vista.MOONRISE,
            (0.02, 0.05),
            (0.6, 0.65),
            "lichen geode dragonfly gems",
            backlit=False,
            grass=0.7,
            brightness=1.4,
            beams=0.0,
        ),
        _theme(
            "dawn",
            "645070 342c48 70a058 8878a8 d09890 ffd898 ffc870 d8b8d0 ffa8c8 fff0f0 ffd8e8",
            Plant.BLOSSOM,
            Vista.SUNRISE,
            (0.12, -0.1),
            (1.3, 1.6),
            "birds sun frond balloon",
            backlit=True,
            grass=0.8,
            brightness=0.8,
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
