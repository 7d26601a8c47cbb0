"""Small things that fly through the air and touch no balloon: confetti, sparks and drops of water."""

import copy
import math
from dataclasses import dataclass
from typing import Literal

import numpy as np
from numpy.typing import ArrayLike, NDArray

from balloon_app.base.tick import TICK
from balloon_app.base.vectors import Bounds, Floats
from balloon_app.scene.debris.ledges import Ledge, Ledges, heights_under
from balloon_app.scene.frame import NO_PARTICLES, ParticleArrays

GRAVITY = 9.81  # m/s²
CLEARANCE = 0.002  # m kept from the floor and walls
MOST = {"confetti": 900, "sparks": 700, "drops": 1900}  # alive at once; the oldest make way
SOAKING = 0.12  # s in which a drop that has landed is gone
SHUTTER = 0.005  # s of its path that a drop is drawn along, in play
UNBOUNDED = Bounds((-math.inf,) * 3, (math.inf,) * 3)

Span = tuple[float, float]  # least and most; each particle draws its own value


@dataclass(frozen=True, kw_only=True)
class ParticleKind:
    shape: Literal["confetti", "sparks", "drops"]  # the field of ParticleArrays that it is drawn from
    size: Span = (0.0, 0.0)  # m
    life: Span = (0.0, 0.0)  # s. A drop lives until it has landed and soaked away.
    fading: float = 0.0  # the share of its life, at the end, over which it dwindles or dims
    spin: Span = (0.0, 0.0)  # rad/s, of tumbling or twinkling
    gravity: float = 0.0  # m/s²
    drag: float = 0.0  # 1/s
    fall: float = 0.0  # m/s at which it sinks like a leaf, once drag has slowed it
    flutter: float = 0.0  # m/s of swaying from side to side meanwhile


CONFETTI = ParticleKind(
    shape="confetti",
    size=(0.005, 0.008),
    life=(7, 9),
    fading=0.125,
    spin=(7, 17),
    drag=6.5,
    fall=0.27,
    flutter=0.3,
)
SPARKS = ParticleKind(
    shape="sparks",
    size=(0.005, 0.014),
    life=(0.6, 1.7),
    fading=1,
    spin=(8, 25),
    drag=4.5,
    fall=-0.06,
    flutter=0.1,
)
DROPS = ParticleKind(shape="drops", size=(0.003, 0.009), gravity=GRAVITY)

# Columns of a particle's state. The first eight are a row of ParticleArrays.confetti.
_POSITION, _COLOUR, _SIZE, _ANGLE, _VELOCITY = slice(0, 3), slice(3, 6), 6, 7, slice(8, 11)
_SPIN, _HEADING, _GRAVITY, _DRAG, _FALL, _FLUTTER = range(11, 17)
# In s: its age, which is negative while it waits; the ages at which it stops and ends; how long it fades for.
_AGE, _FLIGHT, _LIFE, _FADING = range(17, 21)


def clear_of(bounds: Bounds) -> tuple[Floats, Floats]:
    """The lowest and highest corners that debris may reach."""
    return np.add(bounds.low, CLEARANCE), np.subtract(bounds.high, CLEARANCE)


def fall_time(heights: ArrayLike, rises: ArrayLike) -> Floats:
    """Seconds to the floor, from these metres above it and these m/s upwards."""
    rises = np.asarray(rises, dtype=np.float64)
    return np.asarray((rises + np.sqrt(np.square(rises) + 2 * GRAVITY * np.maximum(heights, 0))) / GRAVITY)


def landing(start: Floats, velocity: Floats, ledges: Ledges, below: float = 0.0) -> Ledge | None:
    """The first ledge that a thrown thing comes down on. It reaches `below` m under `start`."""
    for ledge in sorted(ledges, key=lambda ledge: -ledge.top[1]):
        if start[1] > ledge.top[1]:
            arrival = thrown(start, velocity, fall_time(start[1] - below - ledge.top[1], velocity[1]))
            if not ledge.beyond(arrival).any():
                return ledge
    return None


def thrown(starts: Floats, velocities: Floats, seconds: ArrayLike) -> Floats:
    ages = np.asarray(seconds, dtype=np.float64)[..., None]
    return starts + (velocities + ages * (0, -GRAVITY / 2, 0)) * ages


class Particles:
    """Particles of any kinds. Give it a random stream of its own, so that they never change the play."""

    def __init__(self, random: np.random.Generator, bounds: Bounds = UNBOUNDED) -> None:
        self._random = random
        self.confine(bounds)
        self.ledges: Ledges = ()
        self.states: dict[
            str, tuple[Floats, Floats]
        ] = {}  # each shape's state before the last tick, and after

    def confine(self, bounds: Bounds) -> None:
        self._low, self._high = clear_of(bounds)

    def add(
        self,
        kind: ParticleKind,
        positions: ArrayLike,
        velocities: Floats,
        colours: ArrayLike = 1.0,
        sizes: Floats | None = None,
        delays: ArrayLike = 0.0,
    ) -> None:
        """One for each velocity. Colours are sRGB. Each waits unseen for its delay, in s."""
        new, turn = np.zeros((len(velocities), _FADING + 1)), (0, math.tau)
        new[:, _POSITION] = np.clip(positions, self._low, self._high)
        new[:, _VELOCITY], new[:, _COLOUR], new[:, _AGE] = velocities, colours, np.negative(delays)
        for column, span in {
            _SIZE: kind.size,
            _SPIN: kind.spin,
            _LIFE: kind.life,
            _ANGLE: turn,
            _HEADING: turn,
        }.items():
            new[:, column] = self._random.uniform(*span, len(new))
        if sizes is not None:
            new[:, _SIZE] = sizes
        new[:, _GRAVITY : _FLUTTER + 1] = kind.gravity, kind.drag, kind.fall, kind.flutter
        new[:, _FLIGHT], new[:, _FADING] = new[:, _LIFE], max(kind.fading, 1e-9) * new[:, _LIFE]
        if kind.shape == "drops":
            new[:, _FLIGHT] = fall_time(new[:, 1] - self._low[1], velocities[:, 1])
            new[:, _LIFE], new[:, _FADING] = new[:, _FLIGHT] + SOAKING, SOAKING
        self._append(kind.shape, new)

    def join(self, other: "Particles", delay: float = 0.0) -> None:
        """Add copies of another's particles, to set off this many seconds from now."""
        for shape, (_, state) in other.states.items():
            new = state.copy()
            new[:, _AGE] -= delay
            self._append(shape, new)

    def _append(self, shape: str, new: Floats) -> None:
        before, now = self.states.get(shape, (new[:0], new[:0]))
        self.states[shape] = np.vstack([before, new])[-MOST[shape] :], np.vstack([now, new])[-MOST[shape] :]

    def positions(self, shape: str) -> Floats:
        """Write to them to move the particles."""
        return self.states[shape][1][:, _POSITION]

    def tick(self, held: NDArray[np.bool_] | None = None) -> None:
        """Those that are `held` stay as they are. That is for particles of one shape that last for ever."""
        for shape, (_, state) in list(self.states.items()):
            alive = state[:, _AGE] + TICK < state[:, _LIFE]
            state = state if alive.all() else state[alive]
            self.states[shape] = (
                state,
                self._advanced(state, TICK if held is None else np.where(held, 0, TICK)),
            )
            if not len(state):
                del self.states[shape]

    def after(self, seconds: float) -> "Particles":
        """A copy, moved on in one step. That is exact for drops, which feel no drag, however long it is."""
        later = copy.copy(self)
        moved = {shape: self._advanced(state, seconds) for shape, (_, state) in self.states.items()}
        later.states = {shape: (state, state) for shape, state in moved.items()}
        return later

    def _advanced(self, before: Floats, seconds: float | Floats) -> Floats:
        state = before.copy()
        state[:, _AGE] += seconds
        flown = np.minimum(state[:, _AGE], state[:, _FLIGHT]) - np.maximum(before[:, _AGE], 0)
        velocities, angles, rising = state[:, _VELOCITY], state[:, _ANGLE], state[:, _VELOCITY.start + 1]
        floors = self._low[1] + (heights_under(state[:, _POSITION], self.ledges) if self.ledges else 0.0)
        aloft = (state[:, 1] > floors) | (rising > 0) | (state[:, _FALL] < 0)
        flown = np.maximum(flown, 0) * aloft
        # A falling leaf sways once for every two turns, and drops fastest when edge on.
        sway = state[:, _FLUTTER] * np.sin(0.5 * angles)
        fall = state[:, _FALL] * (0.6 + state[:, _SPIN] / 30) * (1 - 0.4 * np.cos(2 * angles))
        carried = np.stack(
            [sway * np.cos(state[:, _HEADING]), -fall, sway * np.sin(state[:, _HEADING])], axis=1
        )
        velocities += (carried - velocities) * (state[:, _DRAG] * flown)[:, None]
        moved, gained = state[:, _POSITION] + velocities * flown[:, None], state[:, _GRAVITY] * flown
        moved[:, 1] -= gained * flown / 2
        rising -= gained
        if self.ledges:
            moved[:, 1] = np.maximum(moved[:, 1], floors)
            # A drop's flight ends where it lands.
            wet = (moved[:, 1] == floors) & (gained > 0) & (rising < 0)
            state[wet, _FLIGHT] = np.minimum(state[wet, _FLIGHT], state[wet, _AGE])
            state[wet, _LIFE] = state[wet, _FLIGHT] + SOAKING
        state[:, _POSITION] = np.minimum(np.maximum(moved, self._low), self._high)
        velocities *= (aloft & (state[:, _AGE] < state[:, _FLIGHT]))[:, None]
        angles += state[:, _SPIN] * flown
        return state

    def arrays(self, blend: float = 1.0, shutter: float = SHUTTER) -> ParticleArrays:
        """`blend` runs from 0, the tick before the last, to 1, the last."""
        shown = {}
        for shape, (before, now) in self.states.items():
            state = now - (now - before) * (1 - blend)
            begun = state[:, _AGE] >= 0
            state = state if begun.all() else state[begun]
            rows = shown[shape] = state[:, : _ANGLE + 1].astype(np.float32)
            left = np.clip((state[:, _LIFE] - state[:, _AGE]) / state[:, _FADING], 0, 1)
            if shape == "sparks":
                rows[:, _ANGLE] = left * (0.75 + 0.25 * np.sin(rows[:, _ANGLE]))
            else:
                rows[:, _SIZE] *= left
            if shape == "drops":
                tails = state[:, _POSITION] - state[:, _VELOCITY] * np.minimum(state[:, _AGE, None], shutter)
                rows[:, _COLOUR] = np.clip(tails, self._low, self._high)
        return NO_PARTICLES._replace(**shown) if shown else NO_PARTICLES
