"""What a room is furnished with, at work. Each is built from its entry in the room's file."""

import cmath
import math
from collections.abc import Sequence

import numpy as np

from balloon_app.base.tick import TICK
from balloon_app.base.vectors import Floats
from balloon_app.cave_game.puzzles.rules import room as plan
from balloon_app.cave_game.puzzles.rules.room import Room
from balloon_app.cave_game.rules import effects
from balloon_app.cave_game.rules.cavern import Cavern
from balloon_app.cave_game.rules.events import CaveEventKind
from balloon_app.cave_game.rules.frame import DraughtView, FixtureKind, FixtureView, HazardState
from balloon_app.cave_game.rules.space import Points, clamp, heading, in_plane, in_space
from balloon_app.physics.contact import Contact
from balloon_app.physics.obstacle import Box, Sphere

DEPTH = 1.0  # m along z, so that nothing slips round a solid
WIND_EDGE = 0.1  # m over which a wind fades at its sides and ends
STIR_SECONDS = 1.0  # of warning, at the end of a calm
RESTING_SPEED, RESTING_SECONDS = 0.12, 0.8  # m/s and s, for a pebble
BUTTON_HALF_WIDTH = 0.055  # m
BUTTON_STROKE = 0.03  # m
PAN_HEIGHT = 0.16  # m above a scale's foot, within which a pebble lies in it
DOOR_THICKNESS = 0.07  # m
DOOR_SPEED = 0.6  # m/s
TOOTH_THICKNESS = 0.035  # m
COG_INERTIA = 4e-4  # kg·m²
COG_DRAG = 2e-3  # N·m·s
COG_DETENT = 1.2e-3  # N·m with which its pawl draws it to the nearest click


def _turn(way: complex) -> Floats:
    """The rotation that brings the x axis to this direction."""
    return np.array(((way.real, -way.imag, 0), (way.imag, way.real, 0), (0, 0, 1)))


class Thorns:
    def __init__(self, room: Room, entry: plan.Thorns) -> None:
        start, end = room.place(entry.start), room.place(entry.end)
        self.middle, self._way = (start + end) / 2, heading(end - start)
        self._size = abs(end - start) / 2, entry.height / 100

    def gaps(self, points: Points) -> Floats:
        """How far each point is outside the band that the thorns fill, in m."""
        local, (half_width, height) = (points - self.middle) / self._way, self._size
        return np.asarray(np.maximum(abs(local.real) - half_width, abs(local.imag - height / 2) - height / 2))

    def view(self) -> FixtureView:
        return FixtureView(FixtureKind.THORNS, in_space(self.middle), cmath.phase(self._way), self._size)


class Pebble:
    def __init__(self, cavern: Cavern, room: Room, entry: plan.Pebble) -> None:
        self._cavern, self.radius = cavern, entry.radius / 100
        self.center = self._before = room.place(entry.at)
        self._body = cavern.world.add_body(Sphere(in_space(self.center), self.radius), entry.grams / 1000)
        self.velocity, self._angle, self._home = 0j, 0.0, self.center.real
        self._slow_for = 0.0  # s

    def tick(self) -> None:
        body, before = self._body, self.velocity
        self._before, self.center = self.center, in_plane(body.position)
        self.velocity, spin = in_plane(body.velocity), body.angular_velocity[2]
        self._angle += spin * TICK
        self._slow_for = self._slow_for + TICK if abs(self.velocity) < RESTING_SPEED else 0.0
        if abs(body.position[2]) > 1e-4:  # It would roll off the balloon, towards the eye or away.
            body.position, body.velocity = in_space(self.center), in_space(self.velocity)
            body.angular_velocity = 0, 0, spin
        if (knock := abs(self.velocity - before)) > 0.6:
            self._cavern.emit(CaveEventKind.GRIP, self.center, knock / 3)

    @property
    def resting(self) -> bool:
        return self._slow_for > RESTING_SECONDS

    def stay(self) -> None:
        """Until the player starts, it does not roll from where it was put."""
        if abs(self.center.real - self._home) > 1e-3:
            self._body.position = self._home, self.center.imag, 0
            self._body.velocity = self._body.angular_velocity = 0, 0, 0

    def view(self, blend: float) -> FixtureView:
        center = self._before + (self.center - self._before) * blend
        return FixtureView(FixtureKind.PEBBLE, in_space(center), self._angle, (self.radius, self.radius))


class Wind:
    def __init__(self, cavern: Cavern, room: Room, entry: plan.Wind) -> None:
        self._cavern, self._entry = cavern, entry
        self._start, self._end = room.place(entry.start), room.place(entry.end)
        self.steady = not entry.calm
        self.state, self._strength, self._stirring = HazardState.IDLE, 0.0, 0.0

    def tick(self, time: float) -> None:
        entry, before, middle = self._entry, self.state, (self._start + self._end) / 2
        into_gust = time % (entry.calm + entry.gust) - entry.calm if entry.calm else entry.gust / 2
        self._strength = clamp(min(into_gust, entry.gust - into_gust) / 0.3)
        self._stirring = clamp(1 + into_gust / STIR_SECONDS) * (into_gust < 0.3)
        stirring = HazardState.WARNING if into_gust > -STIR_SECONDS else HazardState.IDLE
        self.state = HazardState.STRIKING if into_gust >= 0 else stirring
        if self.state == HazardState.WARNING != before:
            self._cavern.emit(CaveEventKind.GUST_WARNING, middle)
        if self._strength:
            loudness = 0.4 if self.steady else self._strength
            self._cavern.emit(CaveEventKind.DRAUGHT, middle, loudness, source=self.steady)

    def at(self, point: complex) -> complex:
        """The air's velocity."""
        span = self._end - self._start
        local = (point - self._start) / heading(span)
        inside = min(local.real, abs(span) - local.real, self._entry.width / 200 - abs(local.imag))
        return heading(span) * self._entry.speed * self._strength * clamp(0.5 + inside / WIND_EDGE)

    def wisps(self) -> DraughtView:
        path = np.linspace(in_space(self._start), in_space(self._end), 2, dtype=np.float32)
        strength = min(self._entry.speed / 3, 1.0) if self.steady else self._strength
        return DraughtView(path, self._entry.width / 200, strength, self.state, 1.0, self.steady)

    def view(self) -> FixtureView:
        """A gust's streaks, which flicker in as it comes."""
        middle, span = (self._start + self._end) / 2, self._end - self._start
        size, shown = (self._entry.width / 200, abs(span)), max(self._strength, 0.35 * self._stirring)
        return FixtureView(FixtureKind.GUST, in_space(middle), cmath.phase(span * 1j), size, shown)


class Switch:
    """One of the things that must all be on for a door to open."""

    kind: FixtureKind
    size: tuple[float, float]

    def __init__(self, cavern: Cavern, room: Room, entry: plan.Switch) -> None:
        self.cavern, self.place, self.door = cavern, room.place(entry.at), entry.door
        door, corners = room.doors[entry.door - 1], [entry.at, *entry.wire]
        corners.append(min(door.start, door.end, key=lambda end: math.dist(end, corners[-1])))
        self._wire = tuple(in_space(room.place(corner)) for corner in corners)
        self.angle = self.travel = 0.0
        self.on = False

    def tick(self, skin: Points, contacts: Sequence[Contact], pebbles: Sequence[Pebble]) -> None:
        self.move(skin, contacts, pebbles)
        was_on, self.on = self.on, self.travel >= (0.6 if self.on else 1.0)
        if self.on and not was_on:
            self.cavern.emit(CaveEventKind.GATE_CLICK, self.place)

    def move(self, skin: Points, contacts: Sequence[Contact], pebbles: Sequence[Pebble]) -> None:
        """Set `travel`."""
        raise NotImplementedError

    def view(self, charge: float) -> FixtureView:
        """`charge` is how near its door is to opening."""
        lit = max(charge, 0.01) if self.on or charge == 1 else 0.0
        return FixtureView(
            self.kind, in_space(self.place), self.angle, self.size, self.travel, lit, self._wire
        )


class Button(Switch):
    """So light that it gives way to the skin without pushing back."""

    kind = FixtureKind.BUTTON

    def __init__(self, cavern: Cavern, room: Room, entry: plan.Button) -> None:
        super().__init__(cavern, room, entry)
        self.angle, self.size = math.radians(entry.facing - 90), (BUTTON_HALF_WIDTH, entry.height / 100)

    def move(self, skin: Points, contacts: Sequence[Contact], pebbles: Sequence[Pebble]) -> None:
        local = (skin - self.place) / cmath.rect(1, self.angle)
        over = local.imag[(abs(local.real) < BUTTON_HALF_WIDTH) & (local.imag > -BUTTON_STROKE)]
        pressed = (self.size[1] - over.min(initial=np.inf)) / BUTTON_STROKE
        self.travel = clamp(max(pressed, self.travel - 6 * TICK))


class Scale(Switch):
    kind = FixtureKind.SCALE

    def __init__(self, cavern: Cavern, room: Room, entry: plan.Scale) -> None:
        super().__init__(cavern, room, entry)
        self.size = entry.width / 200, PAN_HEIGHT

    def move(self, skin: Points, contacts: Sequence[Contact], pebbles: Sequence[Pebble]) -> None:
        offsets = [pebble.center - self.place for pebble in pebbles]
        loaded = any(abs(one.real) < self.size[0] and 0 < one.imag < PAN_HEIGHT for one in offsets)
        self.travel = clamp(self.travel + (3 if loaded else -3) * TICK)


class Cog(Switch):
    """The solver finds the push on its teeth. It turns either way, until it is fully wound."""

    kind = FixtureKind.COG

    def __init__(self, cavern: Cavern, room: Room, entry: plan.Cog) -> None:
        super().__init__(cavern, room, entry)
        self.size, self._clicks = (entry.radius / 100, entry.teeth), entry.clicks
        self.angle = self._first_angle = math.radians(entry.angle)
        self._pitch, self._spin, self._click = math.tau / entry.teeth, 0.0, 0
        self._teeth = [
            Box(middle, (self.size[0], TOOTH_THICKNESS, DEPTH), rotation=turn, friction=0.05)
            for middle, turn in self._poses()
        ]
        for tooth in self._teeth:
            cavern.world.add_obstacle(tooth)

    def _poses(self) -> list[tuple[Floats, Floats]]:
        ways = [cmath.rect(1, self.angle + self._pitch * tooth) for tooth in range(int(self.size[1]))]
        return [(np.array(in_space(self.place + way * self.size[0] / 2)), _turn(way)) for way in ways]

    def move(self, skin: Points, contacts: Sequence[Contact], pebbles: Sequence[Pebble]) -> None:
        push = sum(
            ((in_plane(one.position) - self.place).conjugate() * -in_plane(one.impulse)).imag
            for one in contacts
            if one.other in self._teeth
        )
        clicks = (self.angle - self._first_angle) / self._pitch
        pawl = -COG_DETENT * clamp(5 * (clicks - round(clicks)), -1, 1)
        self._spin = (self._spin * COG_INERTIA + push + pawl * TICK) / (COG_INERTIA + COG_DRAG * TICK)
        if abs(self._spin) > 1e-3:
            self.angle += self._spin * TICK
            for tooth, (middle, turn) in zip(self._teeth, self._poses(), strict=True):
                tooth.position, tooth.rotation = middle, turn
        if round(clicks) != self._click:
            self._click = round(clicks)
            self.cavern.emit(CaveEventKind.GATE_CLICK, self.place, 0.3 + 0.7 * self.travel)
        if clicks * self._clicks < -0.5 * abs(self._clicks):  # Turned backwards from slack, it winds nothing.
            self._first_angle += round(clicks) * self._pitch
            self._click = 0
        self.travel = 1.0 if self.on else clamp(self._click / self._clicks)


class Door:
    def __init__(self, cavern: Cavern, room: Room, entry: plan.Door, switches: Sequence[Switch]) -> None:
        self._cavern, self._seconds, self.switches = cavern, max(entry.seconds, TICK), switches
        self._start = room.place(entry.start)
        self._span = room.place(entry.end) - self._start
        self.charge = self._travel = 0.0
        size, turn = (abs(self._span), DOOR_THICKNESS, DEPTH), _turn(heading(self._span))
        self._box = Box(in_space(self._middle), size, rotation=turn, friction=0.02)
        cavern.world.add_obstacle(self._box)

    @property
    def open(self) -> bool:
        """From the moment that it starts to move."""
        return self.charge == 1

    @property
    def _middle(self) -> complex:
        return self._start + (0.5 - self._travel) * self._span

    def tick(self) -> None:
        cavern = self._cavern
        if not self.open:
            on = all(switch.on for switch in self.switches)
            self.charge = clamp(self.charge + (1 if on else -3) * TICK / self._seconds)
            if self.open:
                cavern.emit(CaveEventKind.GATE_OPEN, self._middle)
                cavern.effects.spray(effects.STARS, self._middle)
                cavern.effects.jolt(0.2)
        elif self._travel < 1:
            self._travel = min(self._travel + DOOR_SPEED * TICK / abs(self._span), 1.0)
            self._box.position = in_space(self._middle)
            if self._travel == 1:
                cavern.world.remove(self._box)

    def view(self) -> FixtureView:
        angle, size = cmath.phase(self._span / 1j), (DOOR_THICKNESS / 2, abs(self._span))
        return FixtureView(FixtureKind.DOOR, in_space(self._start), angle, size, self._travel, self.charge)
