"""What the hazards share: a cycle of timed states, and the ways of touching the balloon."""

import math
from enum import Enum, auto

from balloon_app.base.tick import TICK
from balloon_app.cave_game.rules import effects
from balloon_app.cave_game.rules.cavern import Cavern
from balloon_app.cave_game.rules.events import CaveEventKind
from balloon_app.cave_game.rules.frame import HazardState
from balloon_app.cave_game.rules.hero.flyer import Flyer
from balloon_app.cave_game.rules.hero.regions import SPIKE_REACH
from balloon_app.cave_game.rules.space import clamp, heading, nearest_on

WARNING_SECONDS = (1.0, 0.7)  # at difficulty 0 and 1
FORGIVEN_OVERLAP = 0.008  # m that a hazard may overlap the skin before it counts
TOUCH_MARGIN = 0.02  # m from a bump or spike at which it counts already: the mesh is coarser than it looks
REBOUND_SPEED = 0.9  # m/s, off a cushioned hazard
CUSHION_REST = 0.3  # s for which a bump lies flat after taking a blow
CUSHION_GRACE = 0.42  # s in which that hazard cannot strike again: a held bump is back by then


class Touch(Enum):
    SKIN = auto()
    BUMP = auto()
    SPIKE = auto()


class StateMachine:
    """Goes from one timed state to the next."""

    def __init__(self, cavern: Cavern) -> None:
        self.cavern = cavern
        self.begin(HazardState.IDLE)

    def begin(self, state: HazardState, seconds: float = math.inf) -> None:
        self.state, self.elapsed, self.duration = state, 0.0, seconds

    def advance(self) -> bool:
        """Let a tick pass. Returns whether the state has run its time."""
        self.elapsed += TICK
        return self.elapsed >= self.duration

    @property
    def progress(self) -> float:
        return clamp(self.elapsed / self.duration) if self.duration else 1.0


class Hazard(StateMachine):
    def __init__(self, cavern: Cavern, index: int, home: complex) -> None:
        super().__init__(cavern)
        self.index, self.home = index, home
        self.place = self.last_place = home
        self._grace = 0.0  # s

    def tick(self, flyer: Flyer | None) -> None:
        self.last_place = self.place
        self._grace = max(self._grace - TICK, 0.0)
        self.perform(self.advance(), flyer)

    def perform(self, finished: bool, flyer: Flyer | None) -> None:
        raise NotImplementedError

    def place_at(self, blend: float) -> complex:
        return self.last_place + (self.place - self.last_place) * blend

    def warn(self, signal: CaveEventKind) -> None:
        self.begin(HazardState.WARNING, self.cavern.scaled(WARNING_SECONDS))
        self.cavern.emit(signal, self.place, source=self.index)

    def sees_below(self, flyer: Flyer | None, eye: complex, across: float, depth: float) -> bool:
        """Is the balloon in plain sight, within this many m to either side and below?"""
        if flyer is None:
            return False
        offset = flyer.body.center - eye
        near = abs(offset.real) < across and -depth < offset.imag < flyer.body.radius
        return near and self.cavern.rock.in_sight(flyer.body.center, eye)

    def touching(
        self, flyer: Flyer, start: complex, end: complex, radii: tuple[float, float], spikes: bool = True
    ) -> tuple[Touch, int] | None:
        """What part of the balloon's skin, if any, touches a rod with these radii at its ends, and where."""
        body = flyer.body
        distance = abs(nearest_on(start, end, body.center) - body.center)
        if distance > SPIKE_REACH * body.radius + max(radii) + 2 * TOUCH_MARGIN or self._grace:
            return None
        gaps = body.gaps(start, end, radii)
        parts = [(Touch.SPIKE, one.spike_vertices) for one in flyer.regions if one.spiked and spikes]
        parts += [(Touch.BUMP, one.bump_vertices) for one in flyer.regions if one.bumped]
        for part, vertices in parts:
            if gaps[vertex := int(vertices[gaps[vertices].argmin()])] < TOUCH_MARGIN:
                return part, vertex
        touched = gaps.min() < -FORGIVEN_OVERLAP or distance < 0.5 * body.radius
        return (Touch.SKIN, int(gaps.argmin())) if touched else None

    def cushion(self, flyer: Flyer, vertex: int) -> None:
        """The bump takes the blow, and lies flat for a moment."""
        point = flyer.body.point(vertex)
        offset = point - flyer.body.center
        for region in flyer.regions:
            if vertex in region.bump_vertices:
                region.limp = CUSHION_REST
        flyer.knock(-heading(offset), REBOUND_SPEED)
        flyer.body.touch(point, 0.8)
        flyer.emit(CaveEventKind.CUSHION, 1.0, point)
        self._grace = CUSHION_GRACE
        self.cavern.effects.spray(effects.STARS, point)
        self.cavern.effects.jolt(0.35)
