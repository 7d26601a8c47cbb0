"""All the input for one tick of the cave game, the same from a player, the autopilot or a test."""

from dataclasses import dataclass


@dataclass(frozen=True)
class FlightCommand:
    """All are held states: a bump or spike stays up for as long as its key is down.

    Regions are numbered as in the toy: 0 faces right, and the rest follow anticlockwise, 60° apart.
    """

    steer: float = 0.0  # -1 (left)..1 (right)
    inflate: float = 0.0  # -1 (Down: shrink and sink)..1 (Up: swell and rise)
    bumps: frozenset[int] = frozenset()
    spikes: frozenset[int] = frozenset()  # a spike wins over a bump on the same region
    give_up: bool = False  # pop, and go back to the checkpoint; once for each press
    bump: bool = False  # one that aims itself
    spike: bool = False  # one that aims itself; it wins over `bump`
    dash: bool = False  # let the neck go; once for each press
    aim: complex = 0j  # x + iy: where to point a bump, spike or dash, or 0 to leave that to the game
