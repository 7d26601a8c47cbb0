"""What the tools do to the furniture."""

from typing import Protocol

import numpy as np

from balloon_app.base.vectors import Ray, at_most, norm, unit
from balloon_app.mesh.geometry import Floats
from balloon_app.scene.events import EventKind
from balloon_app.toy.features.playroom.pieces import Furniture
from balloon_app.toy.rules.basket import Basket
from balloon_app.toy.rules.room import Room
from balloon_app.toy.rules.spatial import UP, inside_room, on_plane
from balloon_app.toy.rules.tool import ToolPress
from balloon_app.toy.tools.pinch import Pinch
from balloon_app.toy.tools.string import Stringing

SLIDING_GAIN = 3.0  # m away from the viewer for each metre that the pointer rises
CLICK = (15, 0.02)  # ticks and m: a shorter press is a click
LANE_REACH = 0.4  # m of carrying that bring a balloon e times nearer to the lane, at z = 0
BASKET_RATE = 14.0  # 1/s


class Furnishing(Protocol):
    room: Room
    basket: Basket
    basket_moves: int
    fan_on: bool

    def free_place(self, piece: Furniture, wanted: Floats) -> Floats: ...


class MoveFurniture(ToolPress):
    """Poke slides a piece over the floor, and pinch lifts it. With no piece, it carries the basket."""

    def __init__(
        self, rules: Furnishing, tool: str, piece: Furniture | None, point: Floats, ray: Ray
    ) -> None:
        super().__init__(rules.room, tool, point)
        self._rules, self._piece = rules, piece
        self._forward = unit(np.array(ray.direction) * (1, 0, 1))
        self._start = piece.position if piece else np.array(rules.basket.body.position)
        self._furthest = 0.0

    def act(self, ray: Ray) -> None:
        pull = on_plane(ray, self.focus, self._forward) - self.focus
        self._furthest = max(self._furthest, norm(pull))
        if piece := self._piece:
            if self.tool == "poke":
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
    """As the string tool, but what it ties goes to the basket."""

    def __init__(self, rules: Furnishing, tool: str, focus: Floats) -> None:
        super().__init__(rules.room, tool, focus)
        self._basket = rules.basket
        self._tying = False

    def act(self, ray: Ray) -> None:
        basket, room = self._basket, self.room
        if not self.ticks and (picked := room.pick(ray)):
            balloon = room.selected = picked[0]
            self._tying, tied = True, balloon.identity in basket.tied
            basket.tied.remove(balloon.identity) if tied else basket.tied.append(balloon.identity)
            room.events.append(balloon.event(EventKind.SNIP if tied else EventKind.TIE))
        if self._tying:
            return
        self._last = self._last if self.ticks else ray
        for balloon in room.balloons:
            string = basket.string_of(balloon.body)
            if string and balloon.identity in basket.tied and self._crosses(ray, string.points):
                basket.tied.remove(balloon.identity)
                room.events.append(balloon.event(EventKind.SNIP))
        super().act(ray)
