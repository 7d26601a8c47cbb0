"""The pinch, the pin, the fan and the scissors."""

import math

import numpy as np

from balloon_app.balloon.arithmetic import as_vector, at_most, norm, unit
from balloon_app.balloon.events import Event, EventKind
from balloon_app.base.tick import TICK
from balloon_app.base.vectors import Ray
from balloon_app.mesh.geometry import Floats
from balloon_app.physics.tether import Grab
from balloon_app.toy.rules.balloons.hover import pull_towards
from balloon_app.toy.rules.balloons.toy_balloon import Piece
from balloon_app.toy.rules.command import Tool
from balloon_app.toy.rules.spatial import UP, inside_room, on_plane
from balloon_app.toy.rules.tools.poke import Poke
from balloon_app.toy.rules.tools.press import Press

PINCH_LIFT = 0.12  # radii towards the viewer, so that a pinch shows before it moves
PINCH_LEASH = 0.35  # radii that the body gives before it slips and follows the hand
PINCH_RATE = 13.0  # rad/s

PIN_TICKS = 10  # between two pops, so that one press does not run through a whole row
FAN_SPEED = 4.5  # m/s
SCISSORS_REACH = 0.012  # rad


class Pinch(Press):
    _grab: Grab | None = None

    def act(self, ray: Ray) -> None:
        if self._grab is None:
            if (picked := self.stage.pick(ray)) is None:
                return
            piece, point, vertex = picked
            self._piece = self.stage.selected = piece
            self._grab, self._anchor, self._forward = (
                piece.body.grab(vertex),
                piece.center,
                np.array(ray.direction),
            )
            self._plane = point - self._forward * (PINCH_LIFT * piece.radius)
            self.stage.events.append(piece.event(EventKind.TAP, 0.25, point))
            piece.touch(point, 0.5)
        piece = self._piece
        if piece not in self.stage.pieces:
            self.pointer = None
            return
        target = inside_room(on_plane(ray, self._plane, self._forward), 0.03)
        pulling = (norm(target - piece.center) - norm(self._grab.target - piece.center)) / piece.radius / TICK
        if pulling > 0.5:
            self.stage.events.append(piece.event(EventKind.RUB, min(pulling / 20, 0.5), target))
        self._grab.target = target
        # A balloon is so light that it would follow without stretching, so it clings a little to where it is.
        self._anchor = piece.center + at_most(self._anchor - piece.center, PINCH_LEASH * piece.radius)
        pull_towards(piece, self._anchor, PINCH_RATE, 0.15, 40.0)
        piece.spin_up(-6.0 * piece.body.angular_velocity)
        piece.held = True
        self._show(target, self._forward, 0.15 * piece.radius)

    def lift(self) -> None:
        if self._grab:
            self._grab.release()


class Pin(Press):
    _ready_at = 0

    def act(self, ray: Ray) -> None:
        direction = np.array(ray.direction)
        picked = self.stage.pick(ray)
        self._show(picked[1] if picked else on_plane(ray, self.focus, direction), direction, 0.02)
        if picked and self.ticks >= self._ready_at:
            self.stage.pop(picked[0], picked[2])
            self._ready_at = self.ticks + PIN_TICKS


class Fan(Press):
    """Stands under the pointer, a little in front of the focus, and turns towards the nearest balloon."""

    def act(self, ray: Ray) -> None:
        forward = np.array(ray.direction)
        position = inside_room(on_plane(ray, self.focus - 0.25 * forward, forward), 0.05)
        nearest = min(self.stage.pieces, key=lambda piece: norm(piece.center - position), default=None)
        aim = unit(unit(nearest.center - position) + 0.35 * UP) if nearest else forward
        self._direction: Floats = unit(self._direction + 0.1 * aim) if self.ticks else aim
        self._show(position, self._direction, 0.08)
        self.stage.events.append(Event(EventKind.FAN, as_vector(position)))
        for piece in self.stage.pieces:
            offset = piece.center - position
            spread = max(float(unit(offset) @ self._direction), 0.0) ** 3 / (1 + (norm(offset) / 0.9) ** 2)
            gust = np.sin(np.array([7.1, 5.3, 6.2]) * self.ticks * TICK + piece.key)
            piece.body.wind = (self._direction + 0.3 * gust) * (FAN_SPEED * spread)
            piece.spin_up(np.roll(gust, 1) * (12.0 * spread))

    def lift(self) -> None:
        for piece in self.stage.pieces:
            piece.body.wind = (0, 0, 0)


class Scissors(Press):
    def act(self, ray: Ray) -> None:
        if not self.ticks:
            self._last = ray
            if picked := self.stage.pick(ray):
                self.stage.selected = picked[0]
                self.stage.toggle_string(picked[0])
                self._spared: Piece | None = picked[0]
            else:
                self._spared = None
        for piece in self.stage.pieces:
            if (
                piece.string
                and piece.tied
                and piece is not self._spared
                and self._crosses(ray, piece.string.points)
            ):
                self.stage.toggle_string(piece)
        self._last = ray

    def _crosses(self, ray: Ray, points: Floats) -> bool:
        """Whether the pointer came near the string on its way here since the last tick."""
        start, end = np.array(self._last.direction), np.array(ray.direction)
        sweep = np.linspace(start, end, 2 + math.ceil(norm(end - start) / SCISSORS_REACH))
        sights = np.linspace(points[:-1], points[1:], 4, endpoint=False).reshape(-1, 3) - ray.origin
        cosines = (sights / np.linalg.norm(sights, axis=1, keepdims=True)) @ (
            sweep.T / np.linalg.norm(sweep, axis=1)
        )
        return bool(cosines.max() > math.cos(SCISSORS_REACH))


PRESSES: dict[Tool, type[Press]] = {
    Tool.POKE: Poke,
    Tool.PINCH: Pinch,
    Tool.PIN: Pin,
    Tool.FAN: Fan,
    Tool.STRING: Scissors,
}
