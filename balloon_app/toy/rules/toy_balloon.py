"""One balloon in the toy: its gas, its string, and what is being done to it."""

import math
from dataclasses import replace

import numpy as np
from numpy.typing import ArrayLike

from balloon_app.base.vectors import as_vector, norm
from balloon_app.mesh.geometry import Floats
from balloon_app.mesh.regions import SPIKE_HEIGHT, TAPER_HEIGHT
from balloon_app.mesh.skin import Skin
from balloon_app.physics.ties import String
from balloon_app.scene.colours import Colour
from balloon_app.scene.dressed import DressedBalloon
from balloon_app.scene.events import Event, EventKind
from balloon_app.scene.form import Form
from balloon_app.scene.frame import BalloonView
from balloon_app.scene.kinds.kind import BalloonKind
from balloon_app.scene.looks import Look
from balloon_app.scene.tuning import Tuning
from balloon_app.toy.rules.spatial import inside_room
from balloon_app.toy.rules.station import Station
from balloon_app.toy.rules.status import BalloonStatus

LOOSE_STRING = 0.55  # m
HARD_BLOWING = 0.1  # of the usual growth, once the skin is taut


class ToyBalloon(DressedBalloon):
    def __init__(
        self,
        key: int,
        kind: BalloonKind,
        form: Form,
        look: Look,
        colour: Colour,
        helium: bool,
        tuning: Tuning,
    ) -> None:
        self.form, self.kind = form, kind
        self.identity = key  # Unlike its key, this outlasts an undo, a resizing and a saved scene.
        self.station: Station | None = None  # where it is held in place
        self.company: tuple[ToyBalloon, ...] = ()  # the figure that it is a bubble of, if any
        self.string: String | None = None
        self.warning = 0.0  # 0..1; it bursts at 1
        self.jet: float | None = None  # m², of the open neck or the rip, once it is let go or pricked
        self.bend = np.zeros(3)  # rad by which an open neck turns the jet, in the balloon's own axes
        self.held = False  # by a tool, which then takes over from hovering
        self.force = np.zeros(3)  # N; the rules add to these two during a tick
        self.torque = np.zeros(3)  # N·m
        super().__init__(key, kind.body, form.radius, look, colour)
        self.hole = self.knot  # the vertex that the jet leaves by
        self.refill(helium, tuning)
        self.dress(look)
        self.observe(jumped=True)

    def refill(self, helium: bool, tuning: Tuning) -> None:
        self.helium, self.tuning = helium and not self.kind.liquid, tuning
        self.kind.refill(helium, tuning)

    def dress(self, look: Look) -> None:
        self.look = look
        self.kind.taper(0.0 if self.form.model else look.taper)

    @property
    def skin(self) -> Skin:
        return self.kind.skin

    @property
    def size(self) -> float:
        return self.kind.size

    @property
    def extent(self) -> float:
        """About how far the furthest point will be from the centre, in m."""
        raised = max(SPIKE_HEIGHT * (spike + bump / 2) for bump, spike in self.body.regions)
        return (
            self.size
            * self.form.reach
            * (self.sculpted_reach + max(raised, 1.4 * TAPER_HEIGHT * self.body.taper))
        )

    @property
    def flying(self) -> bool:
        """Whether its jet is driving it about the room."""
        return self.jet is not None and not (self.limp or self.kind.liquid or self.kind.rip_area)

    @property
    def limp(self) -> bool:
        return self.kind.limp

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
        kind = self.kind
        now, (low, high) = kind.inflation, kind.inflation_range
        wanted = now * math.exp(min(max(growth, -9), 9))
        if growth > 0:
            kind.shut()
            self.jet, self.hole = None, self.knot
            taut = now > kind.taut_from - 1e-6
            wanted = now * (wanted / now) ** HARD_BLOWING if taut else min(wanted, kind.taut_from)
        kind.inflation = min(max(wanted, low), high)

    def open(self, vertex: int, area: float) -> None:
        """Let its contents out by a hole of `area` m²."""
        self.jet, self.hole, self.station = area, vertex, None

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

    def event(self, name: EventKind, strength: float = 1.0, at: Floats | None = None) -> Event:
        position = as_vector(self.center if at is None else at)
        return Event(
            self.kind.sounds.get(name, name), position, min(max(strength, 0.0), 1.0), self.size, self.key
        )

    def commit_forces(self) -> None:
        self.body.force, self.body.torque = self.force, self.torque
        self.force[:] = self.torque[:] = 0
        self.held = False

    def observe(self, jumped: bool = False) -> None:
        super().observe(jumped)
        if self.string:
            self._strings = (self.string.points if jumped else self._strings[1], self.string.points)

    def view(self, blend: float, selected: bool = False) -> BalloonView:
        return replace(
            super().view(blend),
            inflation=self.kind.swelling,
            warning=self.warning,
            open_neck=self.jet is not None and self.hole == self.knot,
            slack=self.kind.slack,
            funnel=self.kind.funnel,
            liquid=self.kind.liquid and not self.limp,
            selected=selected and not self.kind.ends,
            ends=self.kind.ends,
        )

    def string_points(self, blend: float) -> Floats:
        old, new = self._strings
        return old + (new - old) * blend

    def status(self) -> BalloonStatus:
        body = self.body
        return BalloonStatus(
            self.key,
            body.regions,
            self.kind.inflation,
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
            self.kind.name,
            self.station is not None,
            decoration=self.decoration,
            painted=self.painted,
        )
