"""All the water that is loose in the room: spills from burst balloons, and streams from open ones."""

from collections import deque
from typing import NamedTuple

import numpy as np

from balloon_app.base.tick import TICK
from balloon_app.base.vectors import as_vector, norm
from balloon_app.mesh.geometry import Floats
from balloon_app.scene.debris.ledges import Ledge
from balloon_app.scene.debris.particles import DROPS, Particles, fall_time, landing, thrown
from balloon_app.scene.debris.scraps import SNAP_TICKS
from balloon_app.scene.debris.water import Puddle, Spill
from balloon_app.scene.events import Event, EventKind
from balloon_app.scene.frame import BalloonView, ScrapView
from balloon_app.toy.rules import room_plan
from balloon_app.toy.rules.room_plan import inside_room

MOST_SPILLS, MOST_PUDDLES = 3, 5
LOUDEST_SPLASH = 3.5  # m/s
STREAM = 10  # drops in a tick
MOST_LANDINGS = 24
WET_SECONDS = 14.0  # in which a thing dries
WET_REACH = 0.3  # m round where water lands, for a litre
OVERFLOW_TICKS = 40
JOINING = 0.2  # m beyond its edge, from which a stream feeds a puddle


class _Trickle(NamedTuple):
    lands: float  # s
    place: Floats
    volume: float  # m³
    ledge: Ledge | None = None


class Spills:
    def __init__(self, random: np.random.Generator, particles: Particles) -> None:
        self._random, self._particles, self._time = random, particles, 0.0
        self._spills: deque[tuple[float, Spill]] = deque(maxlen=MOST_SPILLS)  # and when each begins to fall
        self.bounds = room_plan.BOUNDS
        self._puddles: list[Puddle] = []
        self._falling: list[_Trickle] = []
        self._landings: deque[_Trickle] = deque(maxlen=MOST_LANDINGS)  # and so what is wet

    def spill(self, view: BalloonView, drift: Floats) -> Spill:
        """It keeps its shape while the rubber leaves it."""
        spill = Spill(view, drift, self.bounds, self._random, self._particles.ledges)
        start, volume = self._time + SNAP_TICKS * TICK, 4 / 3 * np.pi * view.radius**3
        self._spills.append((start, spill))
        self._landings.append(_Trickle(start + spill.lands, spill.place, volume))
        if spill.overflow:  # It gathers on the floor beneath.
            first = start + spill.lands + float(fall_time(spill.place[1], 0))
            share = 0.5 * spill.overflow * volume / OVERFLOW_TICKS
            self._falling += [
                _Trickle(first + tick * TICK, spill.place * (1, 0, 1), share)
                for tick in range(OVERFLOW_TICKS)
            ]
        self._particles.join(spill.drops, SNAP_TICKS * TICK)
        return spill

    def pour(self, mouth: Floats, velocity: Floats, volume: float) -> None:
        """A tick's worth of a stream: `volume` m³."""
        velocities = velocity + self._random.normal(0, 0.025 * norm(velocity), (STREAM, 3))
        self._particles.add(DROPS, mouth, velocities, delays=np.linspace(0, TICK, STREAM, endpoint=False))
        ledge = landing(mouth, velocity, self._particles.ledges)
        flight = float(fall_time(mouth[1] - (ledge.top[1] if ledge else 0), velocity[1]))
        place = inside_room(thrown(mouth, velocity, flight), 0, self.bounds)
        self._falling.append(_Trickle(self._time + flight, place, volume, ledge))
        if not self._landings or self._landings[-1].lands < self._time:
            self._landings.append(self._falling[-1])

    @property
    def anything_wet(self) -> bool:
        return bool(self._landings)

    def wetness(self, feet: Floats, radii: Floats) -> Floats:
        """0..1, of things that stand at these points and reach so many m to each side."""
        wetness = np.zeros(len(feet))
        for lands, place, volume, _ in self._landings:
            if lands <= self._time:
                reach = WET_REACH * np.cbrt(1000 * volume)
                near = np.hypot(*(feet - place)[:, ::2].T) < radii + reach
                near &= feet[:, 1] < place[1] + reach
                wetness = np.maximum(wetness, near * min(2 * (1 - (self._time - lands) / WET_SECONDS), 1))
        return wetness

    def tick(self) -> list[Event]:
        self._time = now = self._time + TICK
        while self._landings and self._landings[0].lands < now - WET_SECONDS:
            self._landings.popleft()
        for _, place, volume, ledge in [part for part in self._falling if part.lands <= now]:
            gaps = [
                norm(place - one.place) - one.radius if one.ledge == ledge else np.inf
                for one in self._puddles
            ]
            if min(gaps, default=np.inf) > JOINING and len(gaps) < MOST_PUDDLES:
                self._puddles.append(Puddle(place, self.bounds, self._random, ledge))
                gaps.append(0.0)
            puddle = self._puddles[int(np.argmin(gaps))]
            puddle.volume, puddle.fed_at = puddle.volume + volume, now
        self._falling = [part for part in self._falling if part.lands > now]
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
