"""A player that has the level's map, looks at the frames, and sends the same commands as a person."""

import math
from dataclasses import dataclass

import numpy as np

from balloon_app.base.tick import TICK
from balloon_app.cave import Level
from balloon_app.cave_game.rules.autopilot.navigation import slopes_of
from balloon_app.cave_game.rules.command import FlightCommand
from balloon_app.cave_game.rules.frame import CaveFrame, HazardState, Phase
from balloon_app.cave_game.rules.game import NO_INPUT, Flight
from balloon_app.cave_game.rules.hero.flyer import MUD_SINK, RISE_SPEED, STEER_SPEED
from balloon_app.cave_game.rules.hero.regions import region_towards
from balloon_app.cave_game.rules.rock import Rock
from balloon_app.cave_game.rules.space import clamp, heading, in_plane, nearest_on
from balloon_app.mesh.skin import Skin

GLANCE_TICKS = 3  # It looks 20 times a second.
CRUISE_SPEED = 0.58  # m/s
CAREFUL_SPEED = 0.38  # m/s, near a hazard
LOOK_AHEAD = 0.36  # m along the way
CORRECTION = 1.2  # of the error in its velocity is added to what it asks for
PATIENCE = 35.0  # s without headway before it goes back to the checkpoint
FALL_GAP = 0.36  # m that it keeps from the line of a falling stalactite


@dataclass(frozen=True)
class Outcome:
    escaped: bool
    seconds: float  # of game time
    pops: int


class Autopilot:
    def __init__(self, flight: Flight) -> None:
        self._flight = flight
        self._rock = Rock(flight.level)
        self._to_exit, self._to_gas = slopes_of(flight.level)
        self._command = NO_INPUT
        self._calls = 0
        self._last: complex | None = None
        self._thirsty = False
        self._nearest, self._nearest_call = math.inf, 0  # its least cost to the exit in this life, and when
        self._holding = 0  # the region that it last reached for the rock with

    def command(self) -> FlightCommand:
        """Call once for each tick."""
        if self._calls % GLANCE_TICKS == 0:
            self._command = self._decide(self._flight.frame())
        self._calls += 1
        return self._command

    def _decide(self, frame: CaveFrame) -> FlightCommand:
        if frame.balloon is None or frame.phase == Phase.ESCAPED:
            self._last, self._nearest = None, math.inf
            return NO_INPUT
        here = in_plane(frame.position)
        velocity = 0j if self._last is None else (here - self._last) / (GLANCE_TICKS * TICK)
        self._last = here
        if self._stalled(here):
            return FlightCommand(give_up=True)
        wanted = self._dodge(frame, here, self._cruise(frame, here))
        bumps, spikes = _guard(frame, here, velocity)
        if (wall := self._shelter(frame, here)) is not None:
            wanted = wall * STEER_SPEED * (frame.grip is None)
            self._holding = self._holding if frame.grip else region_towards(wall)
            spikes.add(self._holding)
            if frame.grip:
                return FlightCommand(0.0, 0.0, frozenset(bumps), frozenset(spikes))
        asked = wanted + CORRECTION * (wanted - velocity) + 1j * MUD_SINK * frame.mud
        steer, inflate = clamp(asked.real / STEER_SPEED, -1, 1), clamp(asked.imag / RISE_SPEED, -1, 1)
        return FlightCommand(steer, inflate, frozenset(bumps), frozenset(spikes))

    def _stalled(self, here: complex) -> bool:
        if (cost := self._to_exit.cost(here)) < self._nearest:
            self._nearest, self._nearest_call = cost, self._calls
        return (self._calls - self._nearest_call) * TICK > PATIENCE

    def _cruise(self, frame: CaveFrame, here: complex) -> complex:
        """The velocity that follows the way to the exit, or to a vent if that is worth the detour."""
        to_gas = self._to_gas.cost(here)
        if frame.gas > 0.97:
            self._thirsty = False
        elif to_gas < 4 * (0.7 - frame.gas) and self._to_exit.cost(here) > 4:
            self._thirsty = True
        way = (self._to_gas if self._thirsty else self._to_exit).way(here, LOOK_AHEAD)
        offset = way[-1] - here
        hazards = [one.center for one in frame.spiders] + [one.root for one in frame.stalactites]
        wary = any(abs(in_plane(place) - here) < 0.8 for place in hazards)
        return heading(offset) * min(CAREFUL_SPEED if wary else CRUISE_SPEED, 3 * abs(offset))

    def _shelter(self, frame: CaveFrame, here: complex) -> complex | None:
        """The way to the nearest rock, if a gust is about to catch it."""
        for draught in frame.draughts:
            gusty = draught.act == HazardState.STRIKING or (
                draught.act == HazardState.WARNING and draught.progress > 0.55
            )
            if gusty and not draught.steady:
                gaps = np.abs(draught.path[:, 0] + 1j * draught.path[:, 1] - here)
                if gaps.min() < draught.radius + (0.4 if frame.grip else 0.1) and gaps.argmin() > 0:
                    return -self._rock.away(here)
        return None

    def _dodge(self, frame: CaveFrame, here: complex, wanted: complex) -> complex:
        """Wait beside a stalactite that is coming down, or get out from under it."""
        for one in frame.stalactites:
            offset = here - in_plane(one.root)
            if (
                one.act in (HazardState.WARNING, HazardState.STRIKING)
                and offset.imag < 0
                and abs(offset.real) < 0.6
            ):
                side = 1.0 if offset.real > 0 else -1.0
                if (
                    self._rock.clearance(here - offset.real + side * FALL_GAP) < 0.08
                    and abs(offset.real) < 0.2
                ):
                    side = -side
                outward = 4 * (FALL_GAP - side * offset.real)
                if side * wanted.real < outward:
                    wanted = complex(side * min(outward, STEER_SPEED), 0.0)
        return wanted


def _guard(frame: CaveFrame, here: complex, velocity: complex) -> tuple[set[int], set[int]]:
    """A bump towards each stalactite that is too near, and a spike towards each spider and bubble."""
    assert frame.balloon
    radius, soon = frame.balloon.radius, here + 0.15 * velocity
    bumps, spikes = set(), set()
    for one in frame.stalactites:
        root, falling = in_plane(one.root), one.act == HazardState.STRIKING
        point = nearest_on(root, root - 1j * one.length, soon)
        coming = falling and abs((point - soon).real) < radius + 0.07 and point.imag > here.imag
        if one.act != HazardState.RECOVERING and (coming or abs(point - soon) < radius + 0.08):
            bumps.add(region_towards(point - here))
    for spider in frame.spiders:
        offset = in_plane(spider.center) - here
        dropping = spider.act == HazardState.STRIKING or (
            spider.act == HazardState.WARNING and spider.progress > 0.8
        )
        coming = dropping and offset.imag > 0 and abs(offset.real) < 2.2 * radius + spider.radius
        if spider.act != HazardState.KNOCKED and (coming or abs(offset) < 2.6 * radius + spider.radius):
            spikes.add(region_towards(complex(offset.real, min(offset.imag, 2 * radius))))
    for mud in frame.muds:
        offset = in_plane(mud.center) - here
        if mud.radius and abs(offset) < 2.6 * radius + mud.radius:
            spikes.add(region_towards(offset))
    return bumps, spikes


def fly(level: Level, skin: Skin | None = None, limit: float = 600.0) -> Outcome:
    """Let the autopilot play a level, for at most `limit` seconds of game time."""
    flight = Flight(level, skin=skin)
    pilot = Autopilot(flight)
    for _ in range(round(limit / TICK)):
        flight.tick(pilot.command())
        if flight.phase == Phase.ESCAPED:
            break
    return Outcome(flight.phase == Phase.ESCAPED, round(flight.seconds, 2), flight.pops)
