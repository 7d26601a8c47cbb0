"""The fingertip."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np

from balloon_app.base.tick import TICK
from balloon_app.base.vectors import UP, Ray, as_vector, at_most, axes_round, cross, norm, unit
from balloon_app.mesh.geometry import Floats
from balloon_app.physics.spring import Spring
from balloon_app.scene.events import EventKind
from balloon_app.scene.rays import cast
from balloon_app.toy.rules.tool import HandSign, Tool, ToolPress

if TYPE_CHECKING:
    from balloon_app.physics.ties import Grab
    from balloon_app.scene.balloon import LiveBalloon
    from balloon_app.toy.rules.room import Room

FINGER_RADIUS = 0.26  # radii
FINGER_SPEED = (0.09, 0.22)  # radii per tick: inward, and across the skin
FINGER_FRICTION = 0.02
STEADYING = 0.7  # of the finger's push is met by an unseen palm; a spring takes the rest
PALM = Spring.of(10.0, 0.8, limit=40.0)
PALM_SPIN_DAMPING = 20.0  # 1/s
BATTED_ALONG = (
    0.6  # of a tap's speed is given to the rest of a group too, or a tap on a dog would hardly show
)
TAP_TICKS = 12  # A shorter press bats the balloon away...
TAP_SPEED = 1.7  # m/s
TAP_MOMENTUM = 2.0  # N·s ...as far as a finger can.
TAP_SPIN = 0.5  # of the turn that the same blow would give a hard shell
_GRABS = np.array([(1, 0, 0.7), (-0.5, 0.87, 0.7), (-0.5, -0.87, 0.7)])  # sideways, and along the push
_HAND = (
    "M8.5 14 L8.5 4.2 C8.5 1.8 12 1.8 12 4.2 L12 9.6 C12 7.8 15.2 7.8 15.2 10.2 C15.2 8.6 18.2 8.8 18.2 11.2 "
    "C18.2 9.8 21 10 21 12.2 L21 15.5 C21 19.5 18.5 22 14.5 22 C11 22 9.4 20.8 7.8 18.8 L4.2 14.4 "
    "C2.8 12.4 5 10.8 6.6 12.2 Z"
)


def _deepest(balloon: LiveBalloon, vertex: int) -> float:
    """How far the finger goes in here, in radii. In a thin part it stops short of the far side."""
    dent = balloon.kind.dent
    if balloon.form.model is None or balloon.form.sewn:
        return dent
    skin, inward = balloon.form.model, -balloon.form.normals[vertex]
    start = skin.vertices[vertex] + 1e-4 * inward
    far_side = cast(Ray(as_vector(start), as_vector(inward)), skin.vertices, skin.faces[:, ::-1])
    return min(dent, 0.55 * norm(far_side[0] - start) / balloon.form.radius) if far_side else dent


class Poke(ToolPress):
    """A small sphere pressed into the balloon's rest shape, under the pointer."""

    def __init__(self, room: Room, tool: str, focus: Floats) -> None:
        super().__init__(room, tool, focus)
        self._balloon: LiveBalloon | None = None
        self._grabs: list[Grab] = []

    def act(self, ray: Ray) -> None:
        hit = self._balloon and self._balloon in self.room.balloons and self._aim(self._balloon, ray)
        if not hit:
            self._withdraw()
            if (picked := self.room.balloons.pick(ray)) is None:
                return
            self._touch(*picked, ray)
            return
        assert self._balloon
        self._slide(self._balloon, *hit, ray)
        self._steady(self._balloon)

    def lift(self) -> None:
        balloon = self._balloon
        if balloon and balloon in self.room.balloons and self._pressed < TAP_TICKS:
            inertia = balloon.physics.inertia
            kick = unit(self._inward + 0.5 * UP) * min(TAP_SPEED, TAP_MOMENTUM / inertia)
            for one in self.room.balloons.group_of(balloon):
                one.physics.apply_impulse(
                    one.physics.mass_matrix @ kick * (1 if one is balloon else BATTED_ALONG)
                )
            balloon.spin_up(cross(self._spot, kick) * (TAP_SPIN / (balloon.extent**2 * TICK)))
        self._withdraw()

    def _aim(self, balloon: LiveBalloon, ray: Ray) -> tuple[Floats, int] | None:
        """At the shape that the balloon would have without the dent, which must not move the target."""
        shape = balloon.kind.calm_shape() @ balloon.rotation.T if balloon.kind.soft else self._undented
        return cast(ray, shape + self._middle(balloon), balloon.physics.skin.faces)

    def _middle(self, balloon: LiveBalloon) -> Floats:
        """The finger follows a soft balloon. A firm one it would only chase away."""
        return balloon.center if balloon.kind.soft else self._anchor

    def _touch(self, balloon: LiveBalloon, point: Floats, vertex: int, ray: Ray) -> None:
        from balloon_app.physics.obstacle import Sphere

        self._balloon = self.room.selected = balloon
        self._anchor, self._spot, self._depth, self._pressed = balloon.center, point - balloon.center, 0.0, 0
        self._undented = balloon.positions - balloon.center
        self._radius = FINGER_RADIUS * balloon.radius
        self._inward = -balloon.rotation @ balloon.form.normals[vertex]
        self._finger = Sphere(point - self._inward * self._radius, self._radius, friction=FINGER_FRICTION)
        self.room.world.add_obstacle(self._finger)
        self._slide(balloon, point, vertex, ray)
        balloon.touch(point, 0.8)
        self.room.events.append(balloon.event(EventKind.TAP, 0.55, point))
        if balloon.look.glows:
            self.room.debris.spark(point, 0.8, balloon.colour)

    def _slide(self, balloon: LiveBalloon, point: Floats, vertex: int, ray: Ray) -> None:
        goal = point - self._middle(balloon)
        step = at_most(goal - self._spot, FINGER_SPEED[1] * balloon.radius)
        # Go round the balloon, not through it.
        reach = norm(self._spot) + (norm(goal) - norm(self._spot)) * norm(step) / max(
            norm(goal - self._spot), 1e-9
        )
        self._spot = unit(self._spot + step) * reach
        normal = balloon.form.normals[vertex]
        self._depth = min(self._depth + FINGER_SPEED[0], _deepest(balloon, vertex))
        self._inward = unit(self._inward + 0.5 * np.array(ray.direction) - balloon.rotation @ normal)
        tip = self._middle(balloon) + self._spot + self._inward * (self._depth * balloon.radius)
        tip += balloon.velocity * (TICK * balloon.kind.soft)
        self._finger.position = tip - self._inward * self._radius
        self._pressed += 1
        self._show(self._finger.position, self._inward, self._radius)
        if (speed := norm(step) / balloon.radius / TICK) > 0.3:
            self.room.events.append(balloon.event(EventKind.RUB, speed / 5, tip))
            if self._pressed % 12 == 0:
                balloon.touch(tip, 0.35)
            if balloon.look.glows:
                self.room.debris.spark(balloon.center + self._spot, 0.08, balloon.colour)

    def _meet_push(self, balloon: LiveBalloon, share: float) -> None:
        contacts = self.room.balloons.state.contacts
        pushes = (contacts.other_ids == self._finger.id) & (contacts.rows == balloon.row) & balloon.kind.soft
        for impulse, point in zip(contacts.impulses[pushes], contacts.positions[pushes], strict=True):
            balloon.force -= impulse * (share / TICK)
            balloon.torque -= cross(point - balloon.center, impulse) * (0.9 / TICK)

    def _steady(self, balloon: LiveBalloon) -> None:
        if balloon.kind.soft:
            self._meet_push(balloon, STEADYING)
            if not self._grip:
                self._carry([balloon], PALM, PALM_SPIN_DAMPING).aim(self._anchor)
            return
        if not self._grabs:  # A dent in a firm skin takes newtons, so another hand holds it from behind.
            ways = _GRABS @ axes_round(self._inward)
            self._grabs = [balloon.physics.grab(int(np.argmax(self._undented @ way))) for way in ways]
            self._carry([balloon], None, 0.0)

    def _withdraw(self) -> None:
        if self._balloon:
            self.room.world.remove(self._finger)
        while self._grabs:
            self._grabs.pop().release()
        self._let_go()
        self._balloon = self.pointer = None


TOOL = Tool(
    "poke",
    "Poke",
    order=10,
    key="K",
    icon=_HAND + " M12 9.6 L12 12 M15.2 10.2 L15.2 12.4 M18.2 11.2 L18.2 12.8 P10.2 2",
    tip="Press a fingertip into it",
    press=Poke,
    feels="ticklish",
    rough=True,
    signs=(HandSign(),),
)
