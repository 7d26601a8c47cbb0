"""The levels, in order, and the endless mode that follows them."""

from dataclasses import dataclass, replace
from enum import StrEnum

import numpy as np

from balloon_app.cave import CAVES, Kind, Level, generate_level
from balloon_app.cave.course.build import make_course
from balloon_app.cave.level import TrialKind
from balloon_app.cave.wfc.sample import Sample

SQUEEZE, GEYSER, GATE, HEADWIND, BRAMBLE, WEB = TrialKind


class Topic(StrEnum):
    """What a cave of the campaign may bring in, besides its trial."""

    FLYING = "flying"
    SHARP = "sharp"  # that stalactites pop
    GAS = "gas"
    FIREFLIES = "fireflies"
    MUD = "mud"
    FALLING = "falling"  # stalactites
    SPIDERS = "spiders"
    GUSTS = "gusts"


_ASSETS = {Topic.MUD: Kind.MUD_BUBBLE, Topic.SPIDERS: Kind.SPIDER}


@dataclass(frozen=True)
class Chapter:
    """The recipe for one level. The same chapter always gives the same level."""

    title: str
    seed: int
    sample: Sample | None = None
    size: tuple[int, int] = (96, 96)
    difficulty: float = 0.5
    trials: tuple[TrialKind, ...] = ()  # the first comes first on the route
    any_of: int | None = None  # how many of those to take, in any order
    teaches: tuple[Topic, ...] = ()
    spares: tuple[Topic, ...] = ()  # left out, for a later cave to teach
    theme: str = ""  # its colours, plants and music; by default, those that go with its sample
    ending: bool = False  # it ends in a flood, and its exit leads to the open sky

    def generate(self) -> Level:
        """Safe on a worker thread."""
        level = generate_level(self.seed, self.size, self.sample, difficulty=self.difficulty)
        without = [_ASSETS[topic] for topic in self.spares if topic in _ASSETS]
        return replace(make_course(level, self.trials, without, self.any_of), floods=self.ending)


# Each seed gives a level that leads upward, with a squeeze, and a first trial that has no way round.
# Choose them afresh after a change to the generator.
CAMPAIGN = (
    Chapter(
        "First Breath",
        332,
        "grotto",
        (56, 96),
        0.0,
        (SQUEEZE,),
        teaches=(Topic.FLYING, Topic.SHARP, Topic.GAS, Topic.FIREFLIES, Topic.MUD),
        spares=(Topic.FALLING, Topic.SPIDERS, Topic.GUSTS),
        theme="moss",
    ),
    Chapter(
        "The Grotto",
        16,
        "grotto",
        (80, 104),
        0.2,
        (GEYSER, SQUEEZE, GEYSER),
        teaches=(Topic.FALLING,),
        spares=(Topic.SPIDERS, Topic.GUSTS),
        theme="coral",
    ),
    Chapter(
        "The Galleries",
        26,
        "galleries",
        (88, 120),
        0.4,
        (GATE, SQUEEZE, GATE, GEYSER),
        teaches=(Topic.SPIDERS,),
        spares=(Topic.GUSTS,),
        theme="amber",
    ),
    Chapter(
        "The Chasms",
        32,
        "chasms",
        (120, 104),
        0.6,
        (HEADWIND, SQUEEZE, GATE, HEADWIND, GEYSER),
        teaches=(Topic.GUSTS,),
        theme="ice",
    ),
    Chapter(
        "The Warren",
        16,
        "warren",
        (112, 120),
        0.8,
        (BRAMBLE, SQUEEZE, BRAMBLE, HEADWIND, GATE),
        theme="spore",
    ),
    Chapter(
        "The Long Climb",
        23,
        "chasms",
        (176, 96),
        1.0,
        (WEB, SQUEEZE, BRAMBLE, GATE, HEADWIND, GEYSER, WEB),
        theme="dawn",
        ending=True,
    ),
)


def _shuffled(seed: int) -> tuple[TrialKind, ...]:
    kinds = tuple(TrialKind)
    return tuple(kinds[index] for index in np.random.default_rng(seed).permutation(len(kinds)))


def single(seed: int, sample: Sample | None = None) -> Chapter:
    """The level that `balloon cave --seed N` plays, in the cave that `balloon level --seed N` draws."""
    return Chapter(f"Seed {seed}", seed, sample, trials=_shuffled(seed), any_of=3)


def endless(seed: int, depth: int, sample: Sample | None = None) -> Chapter:
    """Level `depth`, counted from 0, of the endless run that starts from this seed."""
    own_seed = (seed + 7919 * depth) % 2**64
    side, difficulty = min(72 + 8 * depth, 128), min(0.3 + 0.1 * depth, 1.0)
    cave = CAVES[(seed + depth) % len(CAVES)] if sample is None else sample
    theme, title = CAMPAIGN[(seed + depth) % len(CAMPAIGN)].theme, f"Cave {depth + 1}"
    trials = _shuffled(own_seed)
    return Chapter(title, own_seed, cave, (side, side), difficulty, trials, 2 + depth // 2, theme=theme)
