"""A player that has the level's map, looks at the frames, and sends the same commands as a person."""

import cmath
import math
from collections.abc import Collection
from dataclasses import dataclass, replace

import numpy as np

from balloon_app.base.tick import TICK
from balloon_app.cave import Level
from balloon_app.cave_game.rules.autopilot.manoeuvres import Observation, past_trial, through_crack
from balloon_app.cave_game.rules.autopilot.navigation import CostField, NavigationMap
from balloon_app.cave_game.rules.campaign import Topic
from balloon_app.cave_game.rules.command import FlightCommand
from balloon_app.cave_game.rules.frame import CaveFrame, HazardState, Phase
from balloon_app.cave_game.rules.game import NO_INPUT, Flight
from balloon_app.cave_game.rules.hero.flyer import STEER_SPEED
from balloon_app.cave_game.rules.records import TICKS_EACH
from balloon_app.cave_game.rules.rock import Rock
from balloon_app.cave_game.rules.space import along, heading, in_plane, nearest_on, point_at
from balloon_app.cave_game.rules.trials.cracks import cracks_of
from balloon_app.mesh.skin import Skin
from balloon_app.scene.definition import BalloonDef
from balloon_app.scene.form import Form

DECISION_TICKS = 3  # It looks 20 times a second.
CRUISE_SPEED = 0.58  # m/s
CAREFUL_SPEED = 0.38  # m/s, near a hazard
LOOK_AHEAD = 0.36  # m along the way
TRIAL_RANGE = 0.75  # m from which it lines up for a crack or a trial
DETOUR = 1.7  # m of easy flight that it will go for a firefly
DETOUR_PATIENCE = 1.0  # s without headway before it leaves one be
PATIENCE = 35.0  # s without headway before it goes back to the checkpoint
LONGEST_HALT = 4.0  # s: longer is a fault. A gust and its warning last 3.4, and it must stop and start.
SNAG_SECONDS, SNAG_RANGE = 1.2, 0.06  # s and m: straining for so long and moving less, it is caught
BACKING_SECONDS, BACKING_TURN = 1.1, 2.2  # s, and rad from the way that it wants to go
AFLOAT = 0.17  # m from its middle down to water
FALL_GAP = 0.36  # m that it keeps from the line of a falling stalactite


@dataclass(frozen=True)
class Outcome:
    escaped: bool
    seconds: float  # of game time
    pops: int
    squeezes: int
    fireflies: int


class _Headway:
    """The nearest that it has been to a goal, and when."""

    def __init__(self) -> None:
        self._least, self._time = math.inf, math.inf

    def lacking(self, cost: float, time: float) -> float:
        """For how many seconds it has come no nearer."""
        if cost < self._least or time < self._time:
            self._least, self._time = cost, time
        return time - self._time


class _Snag:
    """Notices that something holds it, such as its lantern under a ledge, and backs off to try afresh."""

    def __init__(self) -> None:
        self._place, self._since = 0j, 0.0
        self._backing, self._until = 0j, 0.0
        self._upward = False

    def freed(self, now: Observation, command: FlightCommand) -> FlightCommand:
        """It backs upward the first time, and then each way in turn. Straining at a trial is no snag."""
        time, keys = now.frame.time, complex(command.steer, command.inflate)
        if time < self._until:
            return replace(now.flying(self._backing), bump=command.bump, spike=command.spike)
        at_work = any(one.strain > 0 and one.beaten_for is None for one in now.frame.trials)
        if abs(now.here - self._place) > SNAG_RANGE or abs(keys) < 0.5 or at_work:
            self._place, self._since = now.here, time
        elif time - self._since > SNAG_SECONDS:
            self._upward = not self._upward
            turn = math.copysign(BACKING_TURN, keys.real if self._upward else -keys.real)
            self._backing = cmath.rect(CRUISE_SPEED, turn) * heading(keys)
            self._since = self._until = time + BACKING_SECONDS
        return command


class Autopilot:
    def __init__(self, flight: Flight) -> None:
        self._flight = flight
        self._rock = Rock(flight.level)
        self._map, self._cracks = NavigationMap(flight.level), cracks_of(flight.level)
        self._to_exit, self._to_gas = self._map.to_exit, self._map.to_gas
        self._fireflies = [point_at(home) for home in flight.level.fireflies]  # that it has not yet tried for
        trials = flight.level.trials
        self._lanterns = [(point_at(one.lantern), point_at(one.position)) for one in trials if one.lantern]
        self._fetching: complex | None = None  # the hook of a lantern
        self._gathering: complex | None = None  # the home of a firefly
        self._to_goal, self._snag = _Headway(), _Snag()
        self._command = NO_INPUT
        self._calls = 0
        self._last: complex | None = None
        self._needs_gas = False
        self._in_this_life = _Headway()

    def command(self) -> FlightCommand:
        """Call once for each tick."""
        if self._calls % DECISION_TICKS == 0:
            self._command = self._decide(self._flight.frame())
        self._calls += 1
        return self._command

    def _decide(self, frame: CaveFrame) -> FlightCommand:
        if frame.balloon is None or frame.phase == Phase.ESCAPED:
            self._last, self._in_this_life = None, _Headway()
            return NO_INPUT
        here = in_plane(frame.position)
        velocity = 0j if self._last is None else (here - self._last) / (DECISION_TICKS * TICK)
        self._last = here
        if self._in_this_life.lacking(self._to_exit.cost(here), frame.time) > PATIENCE:
            return FlightCommand(give_up=True)
        now, field = Observation(frame, here, velocity), self._detour(frame, here) or self._to_exit
        if (wall := self._shelter(frame, here)) is not None:
            self._snag = _Snag()
            keys = NO_INPUT if frame.grip else now.flying(wall * STEER_SPEED)
            return replace(keys, spike=True, aim=0j if frame.grip else wall)
        command = self._manoeuvre(now) if field is self._to_exit else None
        if command is None:
            wanted = self._dodge(frame, here, self._cruise(frame, here, field))
            command = _guarded(now.flying(wanted), frame, here, velocity)
        if frame.water and frame.water.at(np.array([here])).depths[0] > -AFLOAT:
            return replace(command, inflate=max(command.inflate, 0.0))  # There is no diving.
        return self._snag.freed(now, command)

    def _detour(self, frame: CaveFrame, here: complex) -> CostField | None:
        """The way to a vent, a lantern or a firefly, if one is worth the detour."""
        to_gas = self._to_gas.cost(here)
        if frame.gas > 0.97 or to_gas > 30:
            self._needs_gas = False
        elif to_gas < 4 * (0.7 - frame.gas) + 2 * (frame.gas < 0.05) and self._to_exit.cost(here) > 4:
            self._needs_gas = True
        if self._needs_gas:
            return self._to_gas
        waiting = [in_plane(one.center) for one in frame.lanterns if one.waiting]
        for hook, door in self._lanterns:
            due = self._to_exit.cost(door) < self._to_exit.cost(here) < self._to_exit.cost(hook) + 1.5
            left = any(abs(one - hook) < 0.3 for one in waiting)
            if left and (self._fetching == hook or (due and self._map.to(hook).cost(here) < 30)):
                self._fetching = hook
                return self._map.to(hook)
        self._fetching = None
        return self._to_firefly(frame, here)

    def _to_firefly(self, frame: CaveFrame, here: complex) -> CostField | None:
        """It keeps to one until it has it or gives it up for good: two goals in turn would hold it still."""

        def waits(home: complex) -> bool:
            return any(abs(in_plane(one) - home) < 0.1 for one in frame.fireflies)

        if (home := self._gathering) is not None:
            field = self._map.to(home)
            if waits(home) and self._to_goal.lacking(field.cost(here), frame.time) < DETOUR_PATIENCE:
                return field
        self._gathering = None
        for home in self._fireflies:
            if (
                abs(home - here) < DETOUR
                and waits(home)
                and self._map.to(home, 3 * DETOUR).cost(here) < DETOUR
            ):
                self._fireflies.remove(home)
                self._gathering, self._to_goal = home, _Headway()
                return self._map.to(home)
        return None

    def _manoeuvre(self, now: Observation) -> FlightCommand | None:
        """For a crack or a trial that its way leads through."""
        places = [throat for throat, _ in self._cracks] + [in_plane(one.center) for one in now.frame.trials]
        if all(abs(place - now.here) >= TRIAL_RANGE for place in places):
            return None
        ahead = self._to_exit.way(now.here, 1.6 * TRIAL_RANGE)
        for throat, way in self._cracks:
            if abs(throat - now.here) < TRIAL_RANGE:
                way *= math.copysign(1, along(ahead[-1] - now.here, way))
                gap = self._rock.half_gap(now.here, 0.17)
                leaving = abs(throat - now.here) < 0.3 and gap < 0.15
                coming = along(throat - now.here, way) > 0 and min(abs(one - throat) for one in ahead) < 0.12
                if leaving or coming:
                    return through_crack(now, throat, way, tight=gap < 0.16)
        for trial in now.frame.trials:
            center = in_plane(trial.center)
            on_the_way = (
                abs(center - now.here) < TRIAL_RANGE and min(abs(one - center) for one in ahead) < 0.4
            )
            in_front = center - 0.25 * in_plane(trial.heading)
            if on_the_way and self._rock.in_sight(now.here, in_front) and (command := past_trial(now, trial)):
                return command
        return None

    def _cruise(self, frame: CaveFrame, here: complex, field: CostField) -> complex:
        """The velocity that follows a way."""
        way = field.way(here, LOOK_AHEAD)
        offset = way[-1] - here
        hazards = [one.center for one in frame.spiders] + [one.root for one in frame.stalactites]
        wary = any(abs(in_plane(place) - here) < 0.8 for place in hazards)
        return heading(offset) * min(CAREFUL_SPEED if wary else CRUISE_SPEED, 3 * abs(offset))

    def _shelter(self, frame: CaveFrame, here: complex) -> complex | None:
        """The way to the nearest rock, if a gust is about to catch it."""
        for draught in frame.draughts:
            gusty = draught.state == HazardState.STRIKING or (
                draught.state == HazardState.WARNING and draught.progress > 0.55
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
                one.state in (HazardState.WARNING, HazardState.STRIKING)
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


def _guarded(command: FlightCommand, frame: CaveFrame, here: complex, velocity: complex) -> FlightCommand:
    """With a bump for a stalactite that is too near, or a spike for a spider or a bubble."""
    assert frame.balloon
    radius, soon = frame.balloon.radius, here + 0.15 * velocity
    for one in frame.stalactites:
        root, falling = in_plane(one.root), one.state == HazardState.STRIKING
        point = nearest_on(root, root - 1j * one.length, soon)
        coming = falling and abs((point - soon).real) < radius + 0.07 and point.imag > here.imag
        if one.state != HazardState.RECOVERING and (coming or abs(point - soon) < radius + 0.08):
            return replace(command, bump=True)
    for spider in frame.spiders:
        offset = in_plane(spider.center) - here
        dropping = spider.state == HazardState.STRIKING or (
            spider.state == HazardState.WARNING and spider.progress > 0.8
        )
        coming = dropping and offset.imag > 0 and abs(offset.real) < 2.2 * radius + spider.radius
        if spider.state != HazardState.KNOCKED and (coming or abs(offset) < 2.6 * radius + spider.radius):
            return replace(command, spike=True)
    for mud in frame.muds:
        offset = in_plane(mud.center) - here
        if mud.state == HazardState.STRIKING and abs(offset) < 2.6 * radius + mud.radius:
            return replace(command, spike=True)
    return command


def fly(
    level: Level, skin: Skin | None = None, limit: float = 600.0, spares: Collection[Topic] = ()
) -> Outcome:
    """Let the autopilot play a level, for at most `limit` seconds of game time."""
    return fly_out(Flight(level, spares=spares, outfit=BalloonDef(form=Form(model=skin))), limit)


def fly_out(flight: Flight, limit: float = 600.0) -> Outcome:
    pilot = Autopilot(flight)
    for _ in range(round(limit / TICK)):
        flight.tick(pilot.command())
        if flight.phase == Phase.ESCAPED:
            break
    escaped = flight.phase == Phase.ESCAPED
    return Outcome(escaped, round(flight.seconds, 2), flight.pops, flight.squeezes, flight.fireflies)


def longest_halt(flight: Flight) -> float:
    """The most seconds for which the balloon stayed within its own radius of one place."""
    assert flight.ghost
    places = np.array([complex(x, y) for x, y, _ in flight.ghost.marks])  # cm
    stays = (np.argmax([*(np.abs(places[i:] - place) > 15), True]) - 1 for i, place in enumerate(places))
    return float(max(stays)) * TICKS_EACH * TICK
