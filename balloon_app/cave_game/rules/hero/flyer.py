"""How the balloon answers the player: steering, lift, gas and the dash."""

import math
from collections.abc import Sequence
from dataclasses import replace

from balloon_app.base.tick import TICK
from balloon_app.cave_game.rules import effects
from balloon_app.cave_game.rules.cavern import Cavern
from balloon_app.cave_game.rules.command import FlightCommand
from balloon_app.cave_game.rules.events import CaveEventKind
from balloon_app.cave_game.rules.hero.aiming import Threat
from balloon_app.cave_game.rules.hero.body import PlanarBody
from balloon_app.cave_game.rules.hero.limbs import Limbs
from balloon_app.cave_game.rules.hero.shove import Shove
from balloon_app.cave_game.rules.hero.splats import Splats
from balloon_app.cave_game.rules.space import along, clamp, heading, in_plane
from balloon_app.mesh.skin import REGION_COUNT
from balloon_app.scene.definition import BalloonDef
from balloon_app.scene.events import EventKind
from balloon_app.scene.frame import BalloonView

# The velocity through the air closes on what the keys ask for, at a rate.
STEER_SPEED = 0.74  # m/s
RISE_SPEED = 0.62  # m/s
SINK_SPEED = 0.62  # m/s
DRIVEN_RATE = 5.0  # 1/s, with a key held
COASTING_RATE = 3.0  # 1/s
LEAN = 0.13  # rad, into a full steer
MOST_LEAN = 0.4  # rad
GLIDE_DRAG = 0.03  # of the air's hold is left on a balloon that has been thrown...
GLIDE_FADE = 0.15  # s: ...until this long before the glide ends
SHOVE_GLIDE = 0.65  # s

LARGEST, SMALLEST = 1.28, 0.6  # inflation, with Up and with Down held
EARLY_LIFT = 0.6  # of the lift comes with the key, and the rest as the size follows
MOST_SQUASH = 1.3  # radius over half the gap: Up swells it no further inside a crack
SNUG = 0.92  # the same with Up let go, so that it does not wedge itself on the way out
UPHILL_SINK = 0.15  # of Down is left while it is steered up a slope, which it would otherwise slide down

DASH_SPEED, DASH_RATE = 2.3, 12.0  # m/s and 1/s
DASH_SECONDS, DASH_REST = 0.42, 0.3  # s
DASH_GAS = 0.16  # of a tank
DASH_SIZE = 0.86  # the inflation that it drops to

CLIMB_SECONDS = 11.0  # of Up in a full tank
REGION_SECONDS = 26.0  # of one bump or spike in a full tank
REFILL_SECONDS = 1.0
LOW_GAS = 0.25
LAST_BREATH = 0.35  # of Up still works on an empty tank, so that nowhere is a trap

FEELER = 1.6  # radii from the rock beyond which contacts are not worth listing
QUIETEST_TAP, LOUDEST_TAP = 0.15, 1.6  # m/s
QUIETEST_RUB = 0.3  # m/s


class Flyer:
    """One life of the player's balloon."""

    def __init__(self, cavern: Cavern, definition: BalloonDef, place: complex) -> None:
        self._cavern, self.body = cavern, PlanarBody(cavern, definition, place)
        self.limbs = Limbs(cavern, self.body, self.emit)
        self.regions = self.limbs.regions
        self.mud = Splats(cavern.effects, self.body)
        self.gas = 1.0
        self.pierced: int | None = None  # A hazard sets this vertex to pop it.
        self.squeezed = False  # between two walls
        self.afloat = False
        self.facing = 1 + 0j  # the way that it was last steered
        self._glide = 0.0  # s
        self._shove: Shove | None = None
        self._dash, self._dash_way = -DASH_REST, 0j  # s left, and then below 0 as it rests
        self._dash_held = False
        self._since_touch = 1.0  # s
        self.emit(EventKind.APPEAR)

    @property
    def dashing(self) -> bool:
        return self._dash > 0

    def tick(
        self,
        command: FlightCommand,
        wind: complex = 0j,
        stirring: bool = False,
        threats: Sequence[Threat] = (),
        borne: complex = 0j,
    ) -> None:
        """`wind` is the air's velocity here; `stirring` says that a gust is blowing or about to.

        `borne` is the acceleration that water gives it.
        """
        steer = clamp(command.steer, -1, 1)
        inflate = clamp(command.inflate, -1, 1 if self.gas else LAST_BREATH)
        steering = complex(steer, clamp(command.inflate, -1, 1))
        self.facing = heading(steering) if steering else self.facing
        self.afloat = bool(borne)
        self._let_go(command)
        self._breathe(inflate)
        self.limbs.shape(command, threats, self.facing, stirring, REGION_COUNT if self.gas else 1)
        pull = self._shove_off()
        self.limbs.hold_on(pull is None and not self.dashing and (stirring or not steering))
        self.mud.tick()
        velocity = self.body.velocity
        pull = self.limbs.pull(wind) if pull is None else pull
        limp = bool(self.mud.load) and self.limbs.lean is None
        drive = self._drive(steer, inflate, wind) if pull is None else pull
        self.body.step(drive + borne, self._lean(steer), self.mud.weights(), limp)
        self._feel_rock(velocity)

    def emit(self, name: CaveEventKind | EventKind, strength: float = 1.0, at: complex | None = None) -> None:
        point = self.body.center if at is None else at
        self._cavern.emit(name, point, strength, self.body.physics.scale, self.body.balloon.key)

    def view(self, blend: float) -> BalloonView:
        return replace(self.body.view(blend), open_neck=self.dashing)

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
        self.limbs.grip = None

    def glide(self, seconds: float) -> None:
        """It has been thrown, and for this long the air hardly slows it."""
        self.limbs.grip, self._glide = None, max(self._glide, seconds)

    def _shove_off(self) -> complex | None:
        """The acceleration of a shove, while one lasts."""
        shove = self._shove = self._shove or self.limbs.shove()
        if shove is None:
            return None
        if (acceleration := shove.acceleration()) is None:
            self._shove = None
            self.emit(CaveEventKind.SHOVE, 1.0, shove.wall)
            self._cavern.effects.spray(effects.PUFF, shove.wall, 0.4 * shove.away)
            self.glide(SHOVE_GLIDE)
            self.mud.shake_off()
        return acceleration

    @property
    def shoving(self) -> bool:
        return self._shove is not None

    def _let_go(self, command: FlightCommand) -> None:
        self._dash -= TICK
        if command.dash and not self._dash_held and self._dash < -DASH_REST and self.gas:
            self._dash, self._dash_way = DASH_SECONDS, heading(command.aim or self.facing)
            self._cavern.effects.jolt(0.2)
        self._dash_held = command.dash
        if self.dashing:
            self.emit(EventKind.FLUTTER, 0.5 + 0.5 * self._dash / DASH_SECONDS)
            neck = self.body.point(self.body.balloon.neck)
            self._cavern.effects.spray(effects.JET, neck, -0.9 * self._dash_way - 0.2j)

    def _breathe(self, inflate: float) -> None:
        balloon = self.body.physics
        self.squeezed = self._cavern.rock.pinches(self.body.center, 1.04 * self.body.radius)
        size = 1 + inflate * (LARGEST - 1 if inflate > 0 else 1 - SMALLEST)
        size = min(size, DASH_SIZE) if self.dashing else size
        if size > balloon.inflation:
            size = clamp(self._room(inflate > 0), balloon.inflation, size)
        if size != balloon.inflation:
            balloon.inflation = size
        if inflate > 0:
            self.emit(EventKind.INFLATE, 0.6 * inflate)
        elif inflate < 0 and balloon.scale > size + 0.02:
            self.emit(EventKind.DEFLATE, -0.6 * inflate)
        raised = sum(region.raised is not None for region in self.regions)
        flow = (
            max(inflate, 0) / CLIMB_SECONDS + raised / REGION_SECONDS + self.dashing * DASH_GAS / DASH_SECONDS
        )
        before, self.gas = self.gas, max(self.gas - TICK * flow, 0.0)
        if self.gas < LOW_GAS <= before:
            self.emit(CaveEventKind.GAS_LOW)

    def _room(self, forced: bool) -> float:
        """The most that it may swell to. Unforced, it stays small enough for a crack that it is passing."""
        rock, here, usual = self._cavern.rock, self.body.center, self.body.usual_radius
        if forced:
            return MOST_SQUASH * rock.half_gap(here, usual) / usual
        places = (here + share * usual * self.facing for share in (-0.5, 0, 0.5))
        gap = min(
            (rock.half_gap(place, usual) for place in places if rock.clearance(place) > 0.04), default=0
        )
        return SNUG * gap / usual if gap < usual else 1.0

    def _lean(self, steer: float) -> float:
        """To point an aimed bump or spike; or else into the dash or the steering."""
        if self.limbs.lean is not None:
            lean = self.limbs.lean
        elif self.dashing:
            lean = -MOST_LEAN * self._dash_way.real
        else:
            lean = -LEAN * steer * (self.limbs.grip is None)
        return clamp(lean, -MOST_LEAN, MOST_LEAN)

    def _drive(self, steer: float, inflate: float, wind: complex) -> complex:
        """The acceleration of free flight."""
        braking = along(complex(steer, inflate), heading(self.body.velocity)) < -0.5
        self._glide = 0.0 if braking and self._glide < SHOVE_GLIDE - 0.4 else max(self._glide - TICK, 0.0)
        if self.dashing:
            return DASH_RATE * (DASH_SPEED * self._dash_way + wind - self.body.velocity)
        swollen = clamp((self.body.physics.scale - 1) / (LARGEST - 1 if inflate > 0 else SMALLEST - 1))
        lift = EARLY_LIFT * inflate + (1 - EARLY_LIFT) * math.copysign(min(swollen, abs(inflate)), inflate)
        if lift < 0 and self._climbing(steer):
            lift *= 1 - (1 - UPHILL_SINK) * abs(steer)
        wanted = complex(steer * STEER_SPEED, lift * (RISE_SPEED if lift > 0 else SINK_SPEED))
        lack = (wanted + wind - self.body.velocity) * (1 - (1 - GLIDE_DRAG) * clamp(self._glide / GLIDE_FADE))
        across, up = (COASTING_RATE + (DRIVEN_RATE - COASTING_RATE) * abs(key) for key in (steer, inflate))
        return complex(across * lack.real, up * lack.imag)

    def _climbing(self, steer: float) -> bool:
        """Whether it rests on ground that rises the way that it is steered."""
        if not steer or self._since_touch > 0.1:
            return False
        ground = self._cavern.rock.away(self.body.center)
        return ground.imag > 0.5 and ground.real * steer < 0

    def _feel_rock(self, velocity: complex) -> None:
        self._since_touch += TICK
        near = self._cavern.rock.clearance(self.body.center) < FEELER * self.body.radius
        if not (near and (contacts := self.body.contacts())):
            return
        point = in_plane(contacts[0].position)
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
