"""Keepy-uppy: count the hits until a balloon lands."""

from __future__ import annotations

from typing import TYPE_CHECKING

from balloon_app.balloon.colours import COLOURS
from balloon_app.balloon.events import EventKind
from balloon_app.balloon.looks import LOOKS
from balloon_app.base.vectors import Ray
from balloon_app.mesh.geometry import Floats
from balloon_app.toy.rules.balloons.spec import BalloonSpec
from balloon_app.toy.rules.scenes.scene import SceneRules, ToyScene
from balloon_app.toy.rules.spatial import UP, across
from balloon_app.toy.rules.tools.poke import TAP_TICKS, Poke
from balloon_app.toy.rules.tools.tool import Tool, ToolPress

if TYPE_CHECKING:
    from balloon_app.toy.rules.balloons.toy_balloon import ToyBalloon
    from balloon_app.toy.rules.playroom import Playroom

CENTRING = 3.0  # 1/s²: keeps the game in one plane, where it is easy to aim
BAT_SPEED = 1.9  # m/s, upward


class Bat(Poke):
    """A poke that knocks the balloon up, once a press, and does not hold it."""

    def __init__(self, playroom: Playroom, tool: str, focus: Floats, hits: list[ToyBalloon]) -> None:
        super().__init__(playroom, tool, focus)
        self._hits, self._batted = hits, False

    def act(self, ray: Ray) -> None:
        if self._batted and (self._balloon is None or self._pressed >= TAP_TICKS // 2):
            self._withdraw()
        else:
            super().act(ray)

    def lift(self) -> None:
        self._withdraw()

    def _touch(self, balloon: ToyBalloon, point: Floats, vertex: int, ray: Ray) -> None:
        super()._touch(balloon, point, vertex, ray)
        if not self._batted:
            away = across(ray, balloon.center) / balloon.radius
            wanted = (UP + 0.7 * (away - UP * away[1])) * BAT_SPEED
            balloon.body.apply_impulse((wanted - balloon.velocity) * balloon.body.inertia)
            self._hits.append(balloon)
        self._batted = True

    def _steady(self, balloon: ToyBalloon) -> None:
        self._meet_push(balloon, 1.0)


class Rally(SceneRules):
    def start(self) -> None:
        self.score = 0
        self._hits: list[ToyBalloon] = []  # of this tick

    def press(self, tool: Tool, focus: Floats) -> ToolPress:
        if tool.press is Poke:
            return Bat(self.playroom, tool.name, focus, self._hits)
        return super().press(tool, focus)

    def tick(self) -> None:
        playroom = self.playroom
        grounded = {contact.balloon for contact in playroom.contacts if contact.other is playroom.floor}
        for balloon in playroom.balloons:
            balloon.force[2] -= balloon.body.inertia * CENTRING * (balloon.center[2] + balloon.velocity[2])
            if balloon in self._hits:
                self.score += 1
                self.best = max(self.best, self.score)
                playroom.events.append(balloon.event(EventKind.SCORE, self.score / 20))
            elif self.score and balloon.body in grounded and balloon.velocity[1] < 0:
                self.score = 0
                playroom.events.append(balloon.event(EventKind.DROP))
        if not playroom.balloons:
            self.score = 0
        self._hits.clear()


SCENE = ToyScene(
    "keepy-uppy",
    "Keepy-uppy",
    order=40,
    hint="Tap the balloon to keep it off the floor",
    look=LOOKS["latex"],
    balloons=(BalloonSpec((0.0, 1.5, 0.0), COLOURS["yellow"]),),
    view=((0.0, 0.85, 0.0), 1.2),
    rules=Rally,
    tool="poke",  # A game must not begin with the pin in hand.
    scored=True,
)
