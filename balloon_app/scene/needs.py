"""What a control may need of a balloon. Whatever cannot meet a need says why."""

from collections.abc import Mapping
from enum import Enum, auto


class Need(Enum):
    BALLOON = auto()  # any at all
    SPACE = auto()  # in the room, for one more
    GAS = auto()  # to choose air or helium
    FILLING = auto()
    EMPTYING = auto()
    KNOT = auto()  # to open, or to tie a string to
    SHAPING = auto()  # bumps, spikes and sculpting
    MATERIAL = auto()  # to be made of something else
    TUNING = auto()  # the lab's sliders
    MEMORY = auto()  # of a model's shape
    MODEL = auto()  # to stand on another side
    RESIZING = auto()


Refusals = Mapping[Need, str]  # the needs that are not met, each with its reason in the player's words
