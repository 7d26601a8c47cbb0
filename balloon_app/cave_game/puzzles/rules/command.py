"""All the input for one tick of a puzzle room, the same from a player, a hint or a test."""

from dataclasses import dataclass


@dataclass(frozen=True)
class PuzzleCommand:
    """Sides are numbered as in the toy: 0 faces right, and the rest follow anticlockwise, 60° apart."""

    bumps: frozenset[int] = frozenset()  # held up
    spikes: frozenset[int] = frozenset()  # held up; a spike wins over a bump on the same side
    resize: int = 0  # sizes up or down, on this tick


NO_COMMAND = PuzzleCommand()
