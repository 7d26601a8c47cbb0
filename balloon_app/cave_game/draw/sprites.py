"""Rows for shaders/cave/sprite.vert: flat things whose shader paints them as if they were round."""

from enum import StrEnum

import numpy as np
from numpy.typing import ArrayLike, NDArray

Rows = NDArray[np.float32]
COLUMNS = 16
HANGING = np.pi  # the angle of what hangs from a ceiling


class Shape(StrEnum):
    """Each is painted by shaders/cave/shapes/NAME.glsl, which says what its `state` holds."""

    DAYLIGHT = "daylight"
    VINE = "vine"
    CRYSTAL = "crystal"
    MUSHROOM = "mushroom"
    TUFT = "tuft"
    INLAY = "inlay"
    VENT = "vent"
    LANTERN = "lantern"
    STALACTITE = "stalactite"
    MUD = "mud"
    OOZE = "ooze"
    SPIDER = "spider"
    HALO = "halo"
    GLOW = "glow"
    RAYS = "rays"
    PLANT = "plant"
    NOZZLE = "nozzle"
    GATE = "gate"
    DRUM = "drum"
    GALE = "gale"
    BRAMBLE = "bramble"
    WEB = "web"
    LAMP = "lamp"
    GHOST = "ghost"
    FIREFLY = "firefly"
    PEBBLE = "pebble"
    BUTTON = "button"
    SCALE = "scale"
    COG = "cog"
    DOOR = "door"
    FOLLOWER = "follower"
    GUIDE = "guide"
    MOTE = "mote"
    WATER = "water"


def sprites(
    places: ArrayLike,
    half_width: ArrayLike,
    above: ArrayLike,
    below: ArrayLike,
    *,
    angle: ArrayLike = 0.0,
    size: ArrayLike = 1.0,
    colour: ArrayLike = 1.0,
    seed: ArrayLike = 0.0,
    state: tuple[ArrayLike, ...] = (),
) -> Rows:
    """One row for each place. A sprite covers `half_width` to each side of it, and `above` and `below` it.

    Those are in units of `size` metres, in a frame that is turned anticlockwise by `angle`.
    """
    places = np.reshape(places, (-1, 3))
    rows = np.zeros((len(places), COLUMNS), np.float32)
    rows[:, :3], rows[:, 8:11], rows[:, 11] = places, colour, seed
    for column, values in enumerate((angle, half_width, above, below, size), 3):
        rows[:, column] = values
    for column, values in enumerate(state, 12):
        rows[:, column] = values
    return rows


def glows(
    places: ArrayLike, radius: ArrayLike, colour: ArrayLike, core: ArrayLike = 0.0, dye: float = 0.0
) -> Rows:
    """Soft light in the air, with a bright point in the middle that is `core` of its radius.

    With a `dye` of 1 it keeps its colour even against bright air.
    """
    return sprites(places, 1, 1, 1, size=radius, colour=colour, state=(core, dye))


def joined(parts: list[Rows]) -> Rows:
    return np.concatenate([np.zeros((0, COLUMNS), np.float32), *parts])


def angle_of(direction: ArrayLike) -> NDArray[np.float64]:
    """The angle that points a sprite's top along (..., 3) directions."""
    towards = np.asarray(direction, np.float64)
    return np.arctan2(-towards[..., 0], towards[..., 1])
