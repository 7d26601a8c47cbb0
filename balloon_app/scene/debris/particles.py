"""Small things that the air carries: confetti and sparks."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from balloon_app.base.tick import TICK
from balloon_app.base.vectors import Bounds

CLEARANCE = 0.002  # m kept from the floor and walls
Floats = NDArray[np.float64]


@dataclass(frozen=True)
class ParticleKind:
    limit: int  # alive at once; the oldest make way
    drag: float  # 1/s
    fall: float  # m/s downwards, once the air has slowed it
    flutter: float  # m/s of swaying from side to side
    size: tuple[float, float]  # m, least and most
    spin: tuple[float, float]  # rad/s
    life: tuple[float, float]  # s


CONFETTI = ParticleKind(
    900, drag=6.5, fall=0.27, flutter=0.30, size=(0.005, 0.008), spin=(7, 17), life=(7.0, 9.0)
)
SPARKS = ParticleKind(
    700, drag=4.5, fall=-0.06, flutter=0.10, size=(0.005, 0.014), spin=(8, 25), life=(0.6, 1.7)
)

# Columns of a particle's state. The first eight are a row of Frame.confetti or Frame.sparks.
POSITION, COLOUR, SIZE, ANGLE = slice(0, 3), slice(3, 6), 6, 7
VELOCITY, SPIN, HEADING, AGE, LIFE = slice(8, 11), 11, 12, 13, 14


def clear_of(bounds: Bounds) -> tuple[Floats, Floats]:
    """The lowest and highest corners that debris may reach."""
    return np.add(bounds.low, CLEARANCE), np.subtract(bounds.high, CLEARANCE)


class Particles:
    def __init__(self, kind: ParticleKind, bounds: Bounds, random: np.random.Generator) -> None:
        self._low, self._high = clear_of(bounds)
        self._kind, self._random = kind, random
        self._state = self._before = np.zeros((0, LIFE + 1))

    def add(self, positions: Floats, velocities: Floats, colours: Floats) -> None:
        kind, count = self._kind, len(positions)
        new = np.zeros((count, LIFE + 1))
        new[:, POSITION] = np.clip(positions, self._low, self._high)
        new[:, VELOCITY], new[:, COLOUR] = velocities, colours
        turn = (0, 2 * np.pi)
        for column, span in {
            SIZE: kind.size,
            SPIN: kind.spin,
            LIFE: kind.life,
            ANGLE: turn,
            HEADING: turn,
        }.items():
            new[:, column] = self._random.uniform(*span, count)
        self._state = np.vstack([self._state, new])[-kind.limit :]
        self._before = np.vstack([self._before, new])[-kind.limit :]

    def tick(self) -> None:
        if not len(self._state):
            return
        kind = self._kind
        self._before = self._state[self._state[:, AGE] + TICK < self._state[:, LIFE]]
        state = self._state = self._before.copy()
        aloft = (state[:, 1] > self._low[1]) | (state[:, VELOCITY][:, 1] > 0) | (kind.fall < 0)
        # A falling leaf sways once for every two turns, and drops fastest when edge on.
        sway = kind.flutter * np.sin(0.5 * state[:, ANGLE])
        fall = kind.fall * (0.6 + state[:, SPIN] / 30) * (1 - 0.4 * np.cos(2 * state[:, ANGLE]))
        carried = np.stack(
            [sway * np.cos(state[:, HEADING]), -fall, sway * np.sin(state[:, HEADING])], axis=1
        )
        state[:, VELOCITY] += (carried - state[:, VELOCITY]) * (kind.drag * TICK)
        state[:, VELOCITY] *= aloft[:, None]
        state[:, POSITION] = np.clip(state[:, POSITION] + state[:, VELOCITY] * TICK, self._low, self._high)
        state[:, ANGLE] += state[:, SPIN] * aloft * TICK
        state[:, AGE] += TICK

    def rows(self, blend: float) -> tuple[NDArray[np.float32], Floats]:
        """Position, colour, size and angle between the last two ticks; and the share of life left."""
        state = self._before + (self._state - self._before) * blend
        return state[:, : ANGLE + 1].astype(np.float32), 1 - state[:, AGE] / state[:, LIFE]
