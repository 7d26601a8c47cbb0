"""One balloon in the toy: its body, how it is dressed, and what is being done to it."""

import math
from collections import deque

import numpy as np
from numpy.typing import ArrayLike

from balloon_app.base.tick import TICK
from balloon_app.mesh.geometry import Floats
from balloon_app.mesh.regions import SPIKE_HEIGHT, TAPER_HEIGHT, neck_vertex
from balloon_app.physics.balloon import INFLATION_RANGE, Balloon
from balloon_app.physics.material import ROOM_TEMPERATURE
from balloon_app.physics.tether import String
from balloon_app.toy.rules.balloons.form import Form
from balloon_app.toy.rules.balloons.tuning import Tuning
from balloon_app.toy.rules.events import Event, EventKind
from balloon_app.toy.rules.frame import BalloonView, Colour, Look, StringView, Touch
from balloon_app.toy.rules.spatial import as_vector, inside_room, norm
from balloon_app.toy.rules.status import BalloonStatus

LOOSE_STRING = 0.55  # m
TOUCH_MEMORY = 2.0  # s
MOST_TOUCHES = 8
QUIET_OVERFILL = 0.6  # s of inflating at the limit before the warning starts...
WARNED_OVERFILL = 3.0  # s ...and from then to the burst
TAPERS = {Look.LATEX: 1.0, Look.FOIL: 0.35}


class Piece:
    def __init__(
        self, key: int, body: Balloon, form: Form, look: Look, colour: Colour, helium: bool, tuning: Tuning
    ) -> None:
        self.key, self.body, self.form, self.colour = key, body, form, colour
        self.painted = body.skin.colours is not None  # until a colour is chosen
        self.neck = neck_vertex(body.skin)
        self.string: String | None = None
        self.overfilled = 0.0  # s of inflating at the limit
        self.jet: float | None = None  # m², the open neck's area, once it is let go
        self.held = False  # by a tool, which then takes over from hovering
        self.force = np.zeros(3)  # N; the rules add to these two during a tick
        self.torque = np.zeros(3)  # N·m
        self._touches: deque[tuple[int, float, float]] = deque(maxlen=MOST_TOUCHES)
        self._age = 0.0  # s
        self._rotation: Floats | None = None  # worked out at most once a tick
        self.refill(helium, tuning)
        self.dress(look)
        self.observe(jumped=True)

    def refill(self, helium: bool, tuning: Tuning) -> None:
        self.helium, self.tuning = helium, tuning
        self.body.material = tuning.material(helium)

    def dress(self, look: Look) -> None:
        self.look = look
        self.body.taper = 0.0 if self.form.model else TAPERS.get(look, 0.0)
        if self.string and not self.tied and look != Look.LATEX:
            self.drop_string()

    @property
    def rotation(self) -> Floats:
        if self._rotation is None:
            self._rotation = self.body.rotation
        return self._rotation

    @property
    def size(self) -> float:
        """The radius over the usual radius."""
        return self.body.scale * (self.body.material.temperature / ROOM_TEMPERATURE) ** (1 / 3)

    @property
    def radius(self) -> float:
        return self.size * self.form.radius

    @property
    def extent(self) -> float:
        """About how far the furthest point will be from the centre, in m."""
        raised = max(SPIKE_HEIGHT * (spike + bump / 2) for bump, spike in self.body.regions)
        return self.size * self.form.reach * (1 + max(raised, 1.4 * TAPER_HEIGHT * self.body.taper))

    @property
    def warning(self) -> float:
        """0..1; it bursts at 1."""
        return min(max((self.overfilled - QUIET_OVERFILL) / WARNED_OVERFILL, 0.0), 1.0)

    @property
    def limp(self) -> bool:
        return self.body.fill < 1

    @property
    def tied(self) -> bool:
        return self.string is not None and self.string.anchor is not None

    def spin_up(self, acceleration: Floats) -> None:
        """Add the torque that gives this many rad/s²."""
        tensor = self.form.gyration
        if self.form.model:  # A ball's is the same however it is turned.
            tensor = self.rotation @ tensor @ self.rotation.T
        self.torque += self.body.inertia * self.size**2 * (tensor @ acceleration)

    def inflate(self, growth: float) -> None:
        """Multiply the inflation by e^growth, within its range. Blowing into an open neck knots it."""
        if growth > 0:
            self.jet, self.body.fill = None, 1.0
        low, high = INFLATION_RANGE
        self.body.inflation = min(max(self.body.inflation * math.exp(min(max(growth, -9), 9)), low), high)

    def attach_string(self, anchor: ArrayLike | None, length: float = LOOSE_STRING) -> None:
        self.drop_string()
        self.string = self.body.tie(self.neck, anchor, length)
        self._strings = (self.string.points,) * 2

    def tie_to(self, anchor: Floats | None = None) -> None:
        """Tie it, with a little slack, to this point or to the floor below."""
        knot = self.positions[self.neck]
        anchor = inside_room((knot[0], 0, knot[2]), 0) if anchor is None else anchor
        self.attach_string(anchor, max(1.08 * norm(knot - anchor), LOOSE_STRING))

    def drop_string(self) -> None:
        if self.string:
            self.string.release()
        self.string = None

    def touch(self, point: Floats, strength: float) -> None:
        self._touches.append((self.vertex_near(point), self._age, strength))

    def vertex_near(self, point: Floats) -> int:
        offsets = self.positions - point
        return int(np.argmin(np.einsum("ij,ij->i", offsets, offsets)))

    def event(self, name: EventKind, strength: float = 1.0, at: Floats | None = None) -> Event:
        position = as_vector(self.center if at is None else at)
        return Event(name, position, min(max(strength, 0.0), 1.0), self.size, self.key)

    def commit_forces(self) -> None:
        self.body.force, self.body.torque = self.force, self.torque
        self.force[:] = self.torque[:] = 0
        self.held = False

    def observe(self, jumped: bool = False) -> None:
        """Read the body after a tick, and keep the state before it to draw between the two."""
        body = self.body
        self.positions, self.center, self.velocity = body.positions, body.center, body.velocity
        self._rotation = None
        pose = (self.positions.astype(np.float32), self.center, self.radius)
        self._poses: tuple[tuple[np.ndarray, Floats, float], ...] = (pose if jumped else self._poses[1], pose)
        if self.string:
            self._strings = (self._strings[1], self.string.points)
        self._age += TICK

    def view(self, blend: float, selected: bool = False) -> BalloonView:
        (old_points, old_center, old_radius), (points, center, radius) = self._poses
        now = self._age - (1 - blend) * TICK
        return BalloonView(
            key=self.key,
            skin=self.body.skin,
            positions=old_points + (points - old_points) * np.float32(blend),
            rest_lengths=self.body.rest_lengths,
            center=as_vector(old_center + (center - old_center) * blend),
            radius=old_radius + (radius - old_radius) * blend,
            rotation=self.rotation,
            neck=self.neck,
            look=self.look,
            colour=self.colour,
            inflation=self.body.scale,
            pressure=self.body.overpressure,
            warning=self.warning,
            open_neck=self.jet is not None,
            touches=tuple(
                Touch(vertex, max(now - when, 0.0), strength)
                for vertex, when, strength in self._touches
                if now - when < TOUCH_MEMORY
            ),
            selected=selected,
            painted=self.painted,
        )

    def string_view(self, blend: float) -> StringView:
        old, new = self._strings
        return StringView((old + (new - old) * blend).astype(np.float32), self.tied)

    def status(self) -> BalloonStatus:
        body = self.body
        return BalloonStatus(
            self.key,
            body.regions,
            body.inflation,
            self.warning,
            body.overpressure,
            body.volume,
            self.helium,
            self.tied,
            self.look,
            self.colour,
            self.tuning,
            body.material,
            self.form.model is not None,
            self.limp,
        )
