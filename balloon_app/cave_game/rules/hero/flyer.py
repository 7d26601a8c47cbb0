"""How the balloon answers the player: steering, lift, gas, shoving and holding on."""

import cmath
import math
from dataclasses import replace

from balloon_app.balloon.colours import Colour
from balloon_app.balloon.events import EventKind
from balloon_app.balloon.look import Look
from balloon_app.balloon.views import BalloonView
from balloon_app.base.tick import TICK
from balloon_app.cave_game.rules import effects
from balloon_app.cave_game.rules.cavern import Cavern
from balloon_app.cave_game.rules.command import FlightCommand
from balloon_app.cave_game.rules.events import CaveEventKind
from balloon_app.cave_game.rules.hero.body import PlanarBody
from balloon_app.cave_game.rules.hero.regions import BUMP_REACH, DIRECTIONS, SPIKE_REACH, Region, wishes
from balloon_app.cave_game.rules.space import CELL, along, clamp, heading
from balloon_app.mesh.skin import REGION_COUNT, Skin

# The velocity through the air closes on what the keys ask for, at a rate.
STEER_SPEED = 0.74  # m/s
RISE_SPEED = 0.62  # m/s
SINK_SPEED = 0.62  # m/s
DRIVEN_RATE = 5.0  # 1/s, with a key held
COASTING_RATE = 3.0  # 1/s
LEAN = 0.13  # rad, into a full steer

LARGEST, SMALLEST = 1.28, 0.6  # inflation, with Up and with Down held
EARLY_LIFT = 0.6  # of the lift comes with the key, and the rest as the size follows
MOST_SQUASH = 1.3  # radius over half the gap: it swells no further inside a crack
PINCHED = (1.0, 0.9)  # half the gap over the radius: where two walls begin to hold it, and hold it fast
CREEP = 0.08  # of its speed is left where the crack gets no tighter
PINCH_BRAKE = 2.0  # times the air's own
FORESIGHT = 0.45  # radii ahead at which it feels a crack

CLIMB_SECONDS = 11.0  # of Up in a full tank
REGION_SECONDS = 26.0  # of one bump or spike in a full tank
REFILL_SECONDS = 1.0
LOW_GAS = 0.25
LAST_BREATH = 0.35  # of Up still works on an empty tank, so that nowhere is a trap

MUD_SINK = 0.42  # m/s, under a full load
MUD_DRAG = 0.25  # of the steering is lost
MUD_SECONDS = 7.0  # for a full load to drip off
MUD_COLOUR = (0.36, 0.23, 0.11)

SHOVE_SPEED = 1.75  # m/s
SHOVE_SLACK = 0.3  # radii beyond a bump from which it finds the rock
SHOVE_GLIDE = 0.45  # s in which the air slows it less
SHOVE_REST = 0.5  # s before the same bump shoves again
FAN = tuple(cmath.rect(1, math.radians(angle)) for angle in (0, -16, 16, -32, 32))  # where a region feels
GRIP_SLACK = 0.6  # radii beyond a spike's tip from which it draws itself to the rock
GRIP_RATE = 9.0  # 1/s
GRIP_SWAY = 0.16  # of the wind still moves a balloon that is holding on

QUIETEST_TAP, LOUDEST_TAP = 0.15, 1.6  # m/s
QUIETEST_RUB = 0.3  # m/s


class Flyer:
    """One life of the player's balloon."""

    def __init__(
        self, cavern: Cavern, skin: Skin, place: complex, key: int, look: Look, colour: Colour
    ) -> None:
        self._cavern, self._key = cavern, key
        self.body = PlanarBody(
            skin, cavern.level.balloon_radius * CELL, cavern.rock, place, key, look, colour
        )
        self.regions = [Region(direction) for direction in DIRECTIONS]
        self.gas = 1.0
        self.mud = 0.0
        self.grip: tuple[Region, complex] | None = None  # the spike, and the point of rock that it holds
        self.burst_at: complex | None = None  # A hazard sets this to pop it.
        self.pinch = 0.0  # 0..1: how fast two walls hold it
        self._ticks = 0
        self._glide = 0.0  # s
        self._since_touch = 1.0  # s
        self.emit(EventKind.APPEAR)

    def tick(self, command: FlightCommand, wind: complex, stirring: bool) -> None:
        """`wind` is the air's velocity here; `stirring` says that a gust is blowing or about to."""
        self._ticks += 1
        steer = clamp(command.steer, -1, 1)
        inflate = clamp(command.inflate, -1, 1 if self.gas else LAST_BREATH)
        room, room_ahead = self._room(0j), self._room(complex(steer, inflate) + wind)
        self._breathe(inflate, room, room_ahead)
        self._feel_pinch(room, room_ahead)
        self._shape(command)
        self._shove()
        self._hold_on(stirring or not (steer or inflate))
        self._shed_mud()
        acceleration = self._pull(wind) if self.grip else self._drive(steer, inflate, wind)
        velocity = self.body.velocity
        self._feel_rock(self.body.step(acceleration, 0.0 if self.grip else -LEAN * steer), velocity)

    def emit(self, name: CaveEventKind | EventKind, strength: float = 1.0, at: complex | None = None) -> None:
        point = self.body.center if at is None else at
        self._cavern.emit(name, point, strength, self.body.balloon.scale, self._key)

    def view(self, blend: float) -> BalloonView:
        """Mud cakes it, and hides a model's own colours."""
        view, caked = self.body.dressed.view(blend), 0.85 * math.sqrt(self.mud)
        red, green, blue = (
            own + (mud - own) * caked for own, mud in zip(view.colour, MUD_COLOUR, strict=True)
        )
        return replace(view, colour=(red, green, blue), painted=view.painted and self.mud < 0.3)

    def refill(self) -> bool:
        """A tick over a vent. Returns whether the tank had room."""
        if self.gas > 0.99:
            self.gas = 1.0
            return False
        self.gas = min(self.gas + TICK / REFILL_SECONDS, 1.0)
        self.emit(CaveEventKind.REFILL, self.gas)
        if self.gas > 0.99:
            self.emit(CaveEventKind.GAS_FULL)
        self._cavern.effects.spray(effects.GAS, self.body.center, self.body.velocity, 1.15 * self.body.radius)
        return True

    def knock(self, direction: complex, speed: float) -> None:
        """Send it this way at no less than this speed."""
        self.body.push(direction * max(speed - along(self.body.velocity, direction), 0.0))
        self.grip = None

    def _room(self, direction: complex) -> float:
        """The largest inflation that fits a little way off in this direction, or just here for none."""
        body = self.body
        point = body.center + (FORESIGHT * body.radius * heading(direction) if direction else 0)
        return (
            self._cavern.rock.half_gap(point, LARGEST * body.dressed.usual_radius) / body.dressed.usual_radius
        )

    def _feel_pinch(self, room: float, room_ahead: float) -> None:
        """The skin could ooze through any crack, so two walls hold it unless it is backing out."""
        fit = min(room, room_ahead) / self.body.balloon.scale
        self.pinch = clamp((PINCHED[0] - fit) / (PINCHED[0] - PINCHED[1]))
        if room_ahead > 1.03 * room:
            self.pinch = 0.0
        elif room_ahead > 0.98 * room:
            self.pinch *= 1 - CREEP

    def _breathe(self, inflate: float, room: float, room_ahead: float) -> None:
        body = self.body
        size = 1 + inflate * (LARGEST - 1 if inflate > 0 else 1 - SMALLEST)
        size = max(min(size, max(min(room, room_ahead), 1.0), MOST_SQUASH * room), SMALLEST)
        if size != body.balloon.inflation:
            body.balloon.inflation = size
        if inflate > 0:
            self.emit(EventKind.INFLATE, 0.6 * inflate)
        elif inflate < 0 and body.balloon.scale > size + 0.02:
            self.emit(EventKind.DEFLATE, -0.6 * inflate)
        raised = sum(region.raised is not None for region in self.regions)
        before = self.gas
        self.gas = max(before - TICK * (max(inflate, 0) / CLIMB_SECONDS + raised / REGION_SECONDS), 0.0)
        if self.gas < LOW_GAS <= before:
            self.emit(CaveEventKind.GAS_LOW)

    def _shape(self, command: FlightCommand) -> None:
        asked = wishes(command, self.regions, REGION_COUNT if self.gas else 1)
        for index, (region, wanted) in enumerate(zip(self.regions, asked, strict=True)):
            if region.ask(wanted):
                raised = region.raised
                self.body.balloon.set_region(index, raised == EventKind.BUMP, raised == EventKind.SPIKE)
                self.emit(raised or EventKind.FLATTEN, 0.7)

    def _rock_within(self, region: Region, radii: float) -> complex | None:
        """The nearest rock that a region can reach, straight ahead of it or a little to one side."""
        body, rock = self.body, self._cavern.rock
        if rock.clearance(body.center) > radii * body.radius:
            return None
        ways = [region.direction * turn for turn in FAN]
        hits = [(rock.cast(body.center, way, radii * body.radius), way) for way in ways]
        return min(
            (body.center + way * distance for distance, way in hits if distance is not None),
            key=lambda point: abs(point - body.center),
            default=None,
        )

    def _shove(self) -> None:
        self._glide = max(self._glide - TICK, 0.0)
        for region in self.regions:
            ready = region.raised == EventKind.BUMP and region.bumped and not region.spent
            reach = 1 + (BUMP_REACH - 1) * region.bump + SHOVE_SLACK
            if ready and (wall := self._rock_within(region, reach)) is not None:
                away = heading(self._cavern.rock.away(self.body.center) - region.direction)
                self.knock(away, SHOVE_SPEED)
                region.spent, self._glide = SHOVE_REST, SHOVE_GLIDE
                self.emit(CaveEventKind.SHOVE, 1.0, wall)
                self._cavern.effects.spray(effects.PUFF, wall, 0.4 * away)
                if self.mud:
                    self._cavern.effects.spray(effects.MUD, self.body.center, 0j, self.body.radius)
                    self.mud = 0.0

    def _hold_on(self, willing: bool) -> None:
        if self.grip and not (willing and self.grip[0].raised == EventKind.SPIKE):
            self.grip = None
        for region in self.regions if willing and not self.grip else ():
            ready = region.raised == EventKind.SPIKE and region.spiked
            if ready and (hold := self._rock_within(region, SPIKE_REACH + GRIP_SLACK)) is not None:
                self.grip = region, hold
                self.emit(CaveEventKind.GRIP, 1.0, hold)
                self._cavern.effects.spray(effects.GRIT, hold, -0.4 * region.direction)
                return

    def _shed_mud(self) -> None:
        if self.mud:
            self.mud = max(self.mud - TICK / MUD_SECONDS, 0.0)
            if self._ticks % 5 == 0:
                below = self.body.center - 0.8j * self.body.radius
                self._cavern.effects.spray(
                    effects.MUD_DRIP, below, self.body.velocity, 0.3 * self.body.radius
                )

    def _drive(self, steer: float, inflate: float, wind: complex) -> complex:
        """The acceleration of free flight."""
        swollen = clamp((self.body.balloon.scale - 1) / (LARGEST - 1 if inflate > 0 else SMALLEST - 1))
        lift = EARLY_LIFT * inflate + (1 - EARLY_LIFT) * math.copysign(min(swollen, abs(inflate)), inflate)
        wanted = complex(
            steer * STEER_SPEED * (1 - MUD_DRAG * self.mud),
            lift * (RISE_SPEED if lift > 0 else SINK_SPEED) - MUD_SINK * self.mud,
        )
        lack = (wanted + wind) * (1 - self.pinch) - self.body.velocity
        lack *= 1 - 0.75 * self._glide / SHOVE_GLIDE + PINCH_BRAKE * self.pinch
        across, up = (COASTING_RATE + (DRIVEN_RATE - COASTING_RATE) * abs(key) for key in (steer, inflate))
        return complex(across * lack.real, up * lack.imag)

    def _pull(self, wind: complex) -> complex:
        """The acceleration that keeps the spike's tip on its hold."""
        assert self.grip
        region, hold = self.grip
        place = hold - region.direction * self.body.radius * (SPIKE_REACH - 0.12)
        lack = 0.5 * GRIP_RATE * (place - self.body.center) + GRIP_SWAY * wind - self.body.velocity
        return 2 * GRIP_RATE * lack

    def _feel_rock(self, point: complex | None, velocity: complex) -> None:
        self._since_touch += TICK
        if point is None:
            return
        inward = heading(point - self.body.center)
        closing, sliding = along(velocity, inward), abs(along(velocity, inward * 1j))
        if self._since_touch > 0.12 and closing > QUIETEST_TAP:
            self.emit(EventKind.TAP, closing / LOUDEST_TAP, point)
            self.body.touch(point, clamp(closing / LOUDEST_TAP))
            if closing > 0.5:
                self._cavern.effects.spray(effects.GRIT, point, -0.2 * inward)
        elif sliding > QUIETEST_RUB:
            self.emit(EventKind.RUB, 0.3 * sliding, point)
        self._since_touch = 0.0
