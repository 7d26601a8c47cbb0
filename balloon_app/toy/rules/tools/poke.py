"""The fingertip."""

import numpy as np

from balloon_app.balloon.arithmetic import as_vector, at_most, norm, unit
from balloon_app.balloon.events import EventKind
from balloon_app.base.tick import TICK
from balloon_app.base.vectors import Ray
from balloon_app.mesh.geometry import Floats
from balloon_app.physics.obstacle import Sphere
from balloon_app.toy.rules.balloons.hover import pull_towards
from balloon_app.toy.rules.balloons.toy_balloon import Piece
from balloon_app.toy.rules.command import Tool
from balloon_app.toy.rules.playroom import Stage
from balloon_app.toy.rules.spatial import UP, across, cast
from balloon_app.toy.rules.tools.press import Press

FINGER_RADIUS = 0.26  # radii
FINGER_DEPTH = 0.36  # radii
FINGER_SPEED = (0.09, 0.22)  # radii per tick: inward, and across the skin
FINGER_FRICTION = 0.02
STEADYING = 0.7  # of the finger's push is met by an unseen palm; a spring takes the rest
TAP_TICKS = 12  # A shorter press bats a free balloon away.
TAP_SPEED = 1.3  # m/s
BAT_SPEED = 1.9  # m/s, upward, in keepy-uppy


def _deepest(piece: Piece, vertex: int) -> float:
    """How far the finger goes in here, in radii. In a thin part it stops short of the far side."""
    if piece.form.model is None:
        return FINGER_DEPTH
    skin, inward = piece.form.model, -piece.form.normals[vertex]
    start = skin.vertices[vertex] + 1e-4 * inward
    far_side = cast(Ray(as_vector(start), as_vector(inward)), skin.vertices, skin.faces[:, ::-1])
    return (
        min(FINGER_DEPTH, 0.55 * norm(far_side[0] - start) / piece.form.radius) if far_side else FINGER_DEPTH
    )


class Poke(Press):
    """A small sphere pressed into the balloon's rest shape, under the pointer."""

    def __init__(self, stage: Stage, tool: Tool, focus: Floats) -> None:
        super().__init__(stage, tool, focus)
        self._piece: Piece | None = None

    def act(self, ray: Ray) -> None:
        hit = self._piece and self._piece in self.stage.pieces and self._aim(self._piece, ray)
        if not hit:
            self._withdraw()
            if (picked := self.stage.pick(ray)) is None:
                return
            self._touch(*picked, ray)
            return
        assert self._piece
        self._slide(self._piece, *hit, ray)
        self._steady(self._piece)

    def lift(self) -> None:
        piece = self._piece
        if piece and self._pressed < TAP_TICKS and not self.stage.hovers(piece):
            piece.body.apply_impulse(unit(self._inward + 0.5 * UP) * (TAP_SPEED * piece.body.inertia))
        self._withdraw()

    def _aim(self, piece: Piece, ray: Ray) -> tuple[Floats, int] | None:
        # The dent itself must not move the target, so aim at the shape that the balloon would have without
        # it.
        shape = piece.body.rest_shape @ piece.rotation.T * (piece.size / piece.body.scale)
        return cast(ray, shape + piece.center, piece.body.skin.faces)

    def _touch(self, piece: Piece, point: Floats, vertex: int, ray: Ray) -> None:
        self._piece = self.stage.selected = piece
        self._anchor, self._spot, self._depth, self._pressed = piece.center, point - piece.center, 0.0, 0
        self._radius = FINGER_RADIUS * piece.radius
        self._inward = -piece.rotation @ piece.form.normals[vertex]
        self._finger = Sphere(point - self._inward * self._radius, self._radius, friction=FINGER_FRICTION)
        self.stage.world.add_obstacle(self._finger)
        self._slide(piece, point, vertex, ray)
        piece.touch(point, 0.8)
        self.stage.events.append(piece.event(EventKind.TAP, 0.55, point))
        if piece.look.glows:
            self.stage.debris.spark(point, 0.8, piece.colour)

    def _slide(self, piece: Piece, point: Floats, vertex: int, ray: Ray) -> None:
        goal = point - piece.center
        step = at_most(goal - self._spot, FINGER_SPEED[1] * piece.radius)
        # Go round the balloon, not through it.
        reach = norm(self._spot) + (norm(goal) - norm(self._spot)) * norm(step) / max(
            norm(goal - self._spot), 1e-9
        )
        self._spot = unit(self._spot + step) * reach
        normal = piece.form.normals[vertex]
        self._depth = min(self._depth + FINGER_SPEED[0], _deepest(piece, vertex))
        self._inward = unit(self._inward + 0.5 * np.array(ray.direction) - piece.rotation @ normal)
        tip = piece.center + piece.velocity * TICK + self._spot + self._inward * (self._depth * piece.radius)
        self._finger.position = tip - self._inward * self._radius
        self._pressed += 1
        self._show(self._finger.position, self._inward, self._radius)
        if (speed := norm(step) / piece.radius / TICK) > 0.3:
            self.stage.events.append(piece.event(EventKind.RUB, speed / 5, tip))
            if self._pressed % 12 == 0:
                piece.touch(tip, 0.35)
            if piece.look.glows:
                self.stage.debris.spark(piece.center + self._spot, 0.08, piece.colour)

    def _meet_push(self, piece: Piece, share: float) -> None:
        for contact in self.stage.contacts:
            if contact.other is self._finger and contact.balloon is piece.body:
                piece.force -= contact.impulse * (share / TICK)
                piece.torque -= np.cross(contact.position - piece.center, contact.impulse) * (0.9 / TICK)

    def _steady(self, piece: Piece) -> None:
        self._meet_push(piece, STEADYING)
        pull_towards(piece, self._anchor, 10.0, 0.8, 40.0)
        piece.spin_up(-8.0 * piece.body.angular_velocity)
        piece.held = True

    def _withdraw(self) -> None:
        if self._piece:
            self.stage.world.remove(self._finger)
        self._piece = self.pointer = None


class Bat(Poke):
    """The poke of keepy-uppy: it knocks the balloon up, once a press, and does not hold it."""

    batted = False

    def act(self, ray: Ray) -> None:
        if self.batted and (self._piece is None or self._pressed >= TAP_TICKS // 2):
            self._withdraw()
        else:
            super().act(ray)

    def lift(self) -> None:
        self._withdraw()

    def _touch(self, piece: Piece, point: Floats, vertex: int, ray: Ray) -> None:
        super()._touch(piece, point, vertex, ray)
        if not self.batted:
            away = across(ray, piece.center) / piece.radius
            wanted = (UP + 0.7 * (away - UP * away[1])) * BAT_SPEED
            piece.body.apply_impulse((wanted - piece.velocity) * piece.body.inertia)
            self.stage.batted.append(piece)
        self.batted = True

    def _steady(self, piece: Piece) -> None:
        self._meet_push(piece, 1.0)
