"""Holds the patch first pressed: stretches, carries and throws."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np

from balloon_app.base.tick import TICK
from balloon_app.base.vectors import Ray, at_most, norm, unit
from balloon_app.physics.spring import Spring
from balloon_app.scene.events import EventKind
from balloon_app.scene.rays import on_plane
from balloon_app.toy.rules.tool import HandSign, Tool, ToolPress

if TYPE_CHECKING:
    from balloon_app.physics.ties import Grab

PINCH_LIFT = 0.12  # radii towards the viewer, so that a pinch shows before it moves
PINCH_LEASH = 0.35  # radii that the body gives before it slips and follows the hand
CLINGING = Spring.of(13.0, 0.15, limit=40.0)
CUPPING = Spring.of(13.0, 0.9, limit=40.0)
SPIN_DAMPING = 16.0  # 1/s
_FIST = (
    "M6.8 13 L6.8 8 C6.8 5.6 10.2 5.6 10.2 7.6 C10.2 4.6 13.6 4.6 13.6 7.2 C13.6 5 17 5 17 8 "
    "C17 6.4 20.2 6.6 20.2 9.2 L20.2 13.5 C20.2 18 17.5 20.5 13 20.5 C8 20.5 3.4 18 3.4 13.2 "
    "C3.4 11 5 10.2 6.8 10.2 Z"
)


class Pinch(ToolPress):
    _grab: Grab | None = None

    def act(self, ray: Ray) -> None:
        if self._grab is None:
            if (picked := self.room.balloons.pick(ray)) is None:
                return
            balloon, point, vertex = picked
            self._balloon = self.room.selected = balloon
            self._grab, self._anchor, self._forward = (
                balloon.physics.grab(vertex),
                balloon.center,
                np.array(ray.direction),
            )
            self._plane = point - self._forward * (PINCH_LIFT * balloon.radius)
            self._reach = point - balloon.center
            self.room.events.append(balloon.event(EventKind.TAP, 0.25, point))
            balloon.touch(point, 0.5)
        balloon = self._balloon
        if balloon not in self.room.balloons:
            self.pointer = None
            return
        target = self.room.inside(on_plane(ray, self._plane, self._forward), 0.03)
        pulling = (
            (norm(target - balloon.center) - norm(self._grab.target - balloon.center)) / balloon.radius / TICK
        )
        if pulling > 0.5:
            self.room.events.append(balloon.event(EventKind.RUB, min(pulling / 20, 0.5), target))
        leash = PINCH_LEASH * balloon.radius
        if balloon.kind.liquid:  # Its weight would tear it from a pinch, so the hand carries it too.
            self._anchor, patch = target - self._reach, balloon.center + self._reach
            target = patch + at_most(target - patch, leash)
        else:  # It is so light that it would follow without stretching, so it clings a little to where it is.
            self._anchor = balloon.center + at_most(self._anchor - balloon.center, leash)
        self._grab.target, spring = target, CUPPING if balloon.kind.liquid else CLINGING
        (self._grip or self._carry([balloon], spring, SPIN_DAMPING)).aim(self._anchor)
        self._show(target, unit(balloon.center - target), 0.15 * balloon.radius)

    def lift(self) -> None:
        if self._grab:
            self._grab.release()


TOOL = Tool(
    "pinch",
    "Pinch",
    order=20,
    key="I",
    icon=_FIST + " M10.2 7.6 L10.2 10 M13.6 7.2 L13.6 10 M17 8 L17 10.2",
    tip="Stretch, carry and throw",
    press=Pinch,
    feels="painful",
    rough=True,
    hint="Drag the balloon to stretch it, then throw it",
    signs=(HandSign(pinching=True),),
)
