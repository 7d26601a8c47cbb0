"""All the water that is loose in the room: spills from burst balloons, and streams from open ones."""

from collections import deque

import numpy as np

from balloon_app.base.tick import TICK
from balloon_app.base.vectors import as_vector, norm
from balloon_app.mesh.geometry import Floats
from balloon_app.scene.debris.particles import DROPS, Particles, fall_time, thrown
from balloon_app.scene.debris.scraps import SNAP_TICKS
from balloon_app.scene.debris.water import Puddle, Spill
from balloon_app.scene.events import Event, EventKind
from balloon_app.scene.frame import BalloonView, ScrapView
from balloon_app.toy.rules import room_plan
from balloon_app.toy.rules.room_plan import inside_room

MOST_SPILLS, MOST_PUDDLES = 3, 5
LOUDEST_SPLASH = 3.5  # m/s
STREAM = 10  # drops in a tick
JOINING = 0.2  # m beyond its edge, from which a stream feeds a puddle


class Spills:
    def __init__(self, random: np.random.Generator, particles: Particles) -> None:
        self._random, self._particles, self._time = random, particles, 0.0
        self._spills: deque[tuple[float, Spill]] = deque(maxlen=MOST_SPILLS)  # and when each begins to fall
        self._puddles: list[Puddle] = []
        self._falling: list[tuple[float, Floats, float]] = []  # when, where and how many m³ of stream land

    def spill(self, view: BalloonView, drift: Floats) -> Spill:
        """It keeps its shape while the rubber leaves it."""
        spill = Spill(view, drift, room_plan.BOUNDS, self._random)
        self._spills.append((self._time + SNAP_TICKS * TICK, spill))
        self._particles.join(spill.drops, SNAP_TICKS * TICK)
        return spill

    def pour(self, mouth: Floats, velocity: Floats, volume: float) -> None:
        """A tick's worth of a stream: `volume` m³."""
        velocities = velocity + self._random.normal(0, 0.025 * norm(velocity), (STREAM, 3))
        self._particles.add(DROPS, mouth, velocities, delays=np.linspace(0, TICK, STREAM, endpoint=False))
        flight = float(fall_time(mouth[1], velocity[1]))
        self._falling.append((self._time + flight, inside_room(thrown(mouth, velocity, flight), 0), volume))

    def tick(self) -> list[Event]:
        self._time = now = self._time + TICK
        for _, place, volume in [part for part in self._falling if part[0] <= now]:
            gaps = [norm(place - one.place) - one.radius for one in self._puddles]
            if min(gaps, default=np.inf) > JOINING and len(gaps) < MOST_PUDDLES:
                self._puddles.append(Puddle(place, room_plan.BOUNDS, self._random))
                gaps.append(0.0)
            puddle = self._puddles[int(np.argmin(gaps))]
            puddle.volume, puddle.fed_at = puddle.volume + volume, now
        self._falling = [part for part in self._falling if part[0] > now]
        self._puddles = [one for one in self._puddles if not one.gone(now)]
        while self._spills and now > self._spills[0][0] + self._spills[0][1].lasts:
            self._spills.popleft()
        return [
            Event(EventKind.SPLASH, as_vector(spill.place), min(spill.speed / LOUDEST_SPLASH, 1.0))
            for start, spill in self._spills
            if now - TICK <= start + spill.lands < now
        ]

    def views(self, blend: float) -> list[ScrapView]:
        time = self._time - (1 - blend) * TICK
        views = [puddle.view(time) for puddle in self._puddles]
        return views + [view for start, spill in self._spills for view in spill.views(time - start)]
