"""What the tools do to the furniture."""

from typing import Protocol

import numpy as np

from balloon_app.base.vectors import UP, Ray, at_most, norm, unit
from balloon_app.mesh.geometry import Floats
from balloon_app.scene.balloon import LiveBalloon
from balloon_app.scene.events import EventKind
from balloon_app.scene.rays import on_plane
from balloon_app.toy.features.playroom.pieces import Furniture
from balloon_app.toy.rules.basket import NAME as BASKET
from balloon_app.toy.rules.basket import Basket
from balloon_app.toy.rules.room import Room
from balloon_app.toy.rules.room_plan import inside_room
from balloon_app.toy.rules.tool import ToolPress
from balloon_app.toy.tools.pinch import Pinch
from balloon_app.toy.tools.string import End, Stringing, change_tie

SLIDING_GAIN = 3.0  # m away from the viewer for each metre that the pointer rises
CLICK = (15, 0.02)  # ticks and m: a shorter press is a click
LANE_REACH = 0.4  # m of carrying that bring a balloon e times nearer to the lane, at z = 0
BASKET_RATE = 14.0  # 1/s


class Furnished(Protocol):
    room: Room
    basket: Basket
    basket_moves: int
    fan_on: bool

    def free_place(self, piece: Furniture, wanted: Floats) -> Floats: ...

    def hook_along(self, ray: Ray) -> str | None: ...


class MoveFurniture(ToolPress):
    """Slides a piece over the floor, or `lifts` it. With no piece, it carries the basket."""

    def __init__(
        self, rules: Furnished, tool: str, piece: Furniture | None, point: Floats, ray: Ray, lifts: bool
    ) -> None:
        super().__init__(rules.room, tool, point)
        self._rules, self._piece, self._lifts = rules, piece, lifts
        self._forward = unit(np.array(ray.direction) * (1, 0, 1))
        self._start = piece.position if piece else np.array(rules.basket.body.position)
        self._furthest = 0.0

    def act(self, ray: Ray) -> None:
        pull = on_plane(ray, self.focus, self._forward) - self.focus
        self._furthest = max(self._furthest, norm(pull))
        if piece := self._piece:
            if not self._lifts:
                pull = pull + (SLIDING_GAIN * self._forward - UP) * pull[1]
            piece.held, piece.goal = True, self._rules.free_place(piece, self._start + pull)
        else:
            body = self._rules.basket.body
            body.velocity = at_most(
                (inside_room(self._start + pull, 0.05) - body.position) * BASKET_RATE, 4.0
            )
            body.angular_velocity = np.cross(body.rotation[:, 1], UP) * BASKET_RATE

    def lift(self) -> None:
        rules = self._rules
        if piece := self._piece:
            piece.held, piece.goal = False, rules.free_place(piece, piece.goal * (1, 0, 1))
            if piece.name == "fan" and self.ticks < CLICK[0] and self._furthest < CLICK[1]:
                rules.fan_on = not rules.fan_on
        else:
            rules.basket_moves += 1


class Fetch(Pinch):
    """A pointer has no depth, so the further a balloon is carried, the nearer it comes to the lane."""

    _last: Floats | None = None

    def act(self, ray: Ray) -> None:
        super().act(ray)
        if self._grab and self.pointer:
            hand = np.array(self.pointer.position)
            carried = 0.0 if self._last is None else norm((hand - self._last)[:2])
            self._plane = self._plane - (0, 0, self._balloon.center[2] * min(carried / LANE_REACH, 0.05))
            self._last = hand


class TieToBasket(Stringing):
    """As the string tool, but a click ties to the basket, and an end can be dropped anywhere on a piece."""

    def __init__(self, rules: Furnished, tool: str, focus: Floats) -> None:
        super().__init__(rules.room, tool, focus)
        self._rules, self._basket = rules, rules.basket

    def _hook_along(self, ray: Ray) -> str | None:
        return self._rules.hook_along(ray)

    def _tie_end(self, held: list[tuple[LiveBalloon, int]], far: End) -> None:
        """A string to the basket is wound in, or its balloon would lie on the ceiling and lift nothing."""
        for balloon, tie in held if far == BASKET else ():
            change_tie(balloon, tie, length=self._basket.next_length)
        super()._tie_end(held, far)

    def _toggle(self, balloon: LiveBalloon) -> None:
        if balloon.string and balloon.string.far:
            super()._toggle(balloon)
        else:
            self._basket.tie(balloon)
            self.room.events.append(balloon.event(EventKind.TIE))
