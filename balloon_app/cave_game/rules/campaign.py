"""The levels, in order, and the endless mode that follows them."""

from dataclasses import dataclass

from balloon_app.cave import CAVES, Level, generate_level
from balloon_app.cave.wfc.sample import Sample


@dataclass(frozen=True)
class Chapter:
    """The recipe for one level. The same chapter always gives the same level."""

    title: str
    seed: int
    sample: Sample | None = None
    size: tuple[int, int] = (96, 96)
    difficulty: float = 0.5
    teaches: bool = False  # pass this to Flight
    ending: bool = False  # its exit leads to the open sky

    def generate(self) -> Level:
        """Safe on a worker thread."""
        return generate_level(self.seed, self.size, self.sample, difficulty=self.difficulty)


# Each seed gives a level that leads upward and has every kind of hazard on its route. In the first they
# come one at a time. Choose them afresh after a change to the generator.
CAMPAIGN = (
    Chapter("First Breath", 332, "grotto", (56, 96), 0.0, teaches=True),
    Chapter("The Grotto", 3, "grotto", (80, 104), 0.2),
    Chapter("The Galleries", 38, "galleries", (88, 120), 0.4),
    Chapter("The Chasms", 38, "chasms", (120, 104), 0.6),
    Chapter("The Warren", 16, "warren", (112, 120), 0.8),
    Chapter("The Long Climb", 43, "chasms", (176, 96), 1.0, ending=True),
)


def single(seed: int, sample: Sample | None = None) -> Chapter:
    """The level that `balloon cave --seed N` plays and `balloon level --seed N` draws."""
    return Chapter(f"Seed {seed}", seed, sample)


def endless(seed: int, depth: int, sample: Sample | None = None) -> Chapter:
    """Level `depth`, counted from 0, of the endless run that starts from this seed."""
    own_seed = (seed + 7919 * depth) % 2**64
    side = min(72 + 8 * depth, 128)
    cave = CAVES[(seed + depth) % len(CAVES)] if sample is None else sample
    return Chapter(f"Cave {depth + 1}", own_seed, cave, (side, side), min(0.3 + 0.1 * depth, 1.0))
