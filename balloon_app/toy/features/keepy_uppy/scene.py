"""Keepy-uppy: count the hits until a balloon lands."""

from __future__ import annotations

import math
from dataclasses import replace
from typing import TYPE_CHECKING

import numpy as np

from balloon_app.base.tick import TICK
from balloon_app.base.vectors import UP, Ray
from balloon_app.mesh.geometry import Floats
from balloon_app.physics.spring import Spring
from balloon_app.scene.colours import COLOURS
from balloon_app.scene.definition import BalloonDef
from balloon_app.scene.events import EventKind
from balloon_app.scene.looks import LOOKS
from balloon_app.scene.rays import across
from balloon_app.toy.rules import room_plan
from balloon_app.toy.rules.cloth import Cloth
from balloon_app.toy.rules.frame import Scenery
from balloon_app.toy.rules.scene import SceneRules, ToyScene
from balloon_app.toy.rules.tool import Tool, ToolPress
from balloon_app.toy.tools.poke import TAP_TICKS, Poke

if TYPE_CHECKING:
    from balloon_app.physics.hold import Hold
    from balloon_app.scene.balloon import LiveBalloon
    from balloon_app.toy.rules.room import Room

CENTRING = 3.0  # 1/s²: keeps the game in one plane, where it is easy to aim
BAT_SPEED = 1.9  # m/s, upward
SERVE = (0.0, 0.85, 0.0)  # m, where the balloon waits for the first tap
SERVING = Spring.of(2.0, 0.9, limit=3.0)
NEWS_TIME, RESULT_TIME = 2.5, 30.0  # s
WIND_PERIOD = 9.0  # s, from left to right and back
WISPS = 14
# At each score: the news, the colour of a balloon that joins, and the wind from then on in m/s.
MILESTONES = {
    5: ("Five! Here comes a breeze", "", 0.5),
    10: ("Ten! Now keep two up", "pink", 0.5),
    20: ("Twenty! The wind is rising", "", 0.9),
    30: ("Thirty! Three balloons", "blue", 0.9),
    50: ("Fifty! Hold on to your hat", "", 1.4),
    75: ("Seventy-five! Four balloons", "green", 1.4),
    100: ("A hundred! Five, in a gale", "violet", 1.9),
}


class Bat(Poke):
    """A poke that knocks the balloon up, once a press, and does not hold it."""

    def __init__(self, room: Room, tool: str, focus: Floats, hits: list[LiveBalloon]) -> None:
        super().__init__(room, tool, focus)
        self._hits, self._batted = hits, False

    def act(self, ray: Ray) -> None:
        if self._batted and (self._balloon is None or self._pressed >= TAP_TICKS // 2):
            self._withdraw()
        else:
            super().act(ray)

    def lift(self) -> None:
        self._withdraw()

    def _touch(self, balloon: LiveBalloon, point: Floats, vertex: int, ray: Ray) -> None:
        super()._touch(balloon, point, vertex, ray)
        if not self._batted:
            away = across(ray, balloon.center) / balloon.radius
            wanted = (UP + 0.7 * (away - UP * away[1])) * BAT_SPEED
            balloon.physics.apply_impulse(balloon.physics.mass_matrix @ (wanted - balloon.velocity))
            if not (balloon.helium or balloon.held_at):  # One that cannot fall takes no keeping up.
                self._hits.append(balloon)
        self._batted = True

    def _steady(self, balloon: LiveBalloon) -> None:
        self._meet_push(balloon, 1.0)


class Rally(SceneRules):
    def start(self) -> None:
        self.score = 0
        self._hits: list[LiveBalloon] = []  # of this tick
        self._joined: list[int] = []  # the identities of the balloons that this run has brought
        self._seconds = self._wind = self._drift = (
            0.0  # s, m/s at its strongest, and m that the air has moved
        )
        self._news = ("", 0.0)  # and when it ends
        self._cloth = Cloth()
        self._serve: tuple[LiveBalloon, Hold] | None = None
        self._record = False  # whether this run has beaten the best

    @property
    def caption(self) -> str:
        return self._news[0] if self._seconds < self._news[1] else ""

    def press(self, tool: Tool, focus: Floats, ray: Ray) -> ToolPress:
        if tool.press is Poke:
            return Bat(self.room, tool.name, focus, self._hits)
        return super().press(tool, focus, ray)

    def tick(self) -> None:
        balloons = self.room.balloons
        state = balloons.state
        self._blow()
        balloons.column("force")[:, 2] -= state.inertias * CENTRING * (state.centers + state.velocities)[:, 2]
        landed = balloons.where(self.room.touching(self.room.floor) & (state.velocities[:, 1] < 0))
        hits, self._hits[:] = [balloon for balloon in self._hits if balloon in balloons], []
        for balloon in hits:
            self._count(balloon)
        if self.score and (lost := next((balloon for balloon in landed if balloon not in hits), None)):
            self.room.events.append(lost.event(EventKind.DROP))
            self._end_run()
        if not balloons:
            self._end_run()
        first = balloons[0] if balloons and not self.score else None
        self._hold_for_serve(
            first if first and not (first.gripped or first.open or first.kind.liquid) else None
        )

    def _hold_for_serve(self, balloon: LiveBalloon | None) -> None:
        if self._serve and self._serve[0] is not balloon:
            self._serve[1].release()
            self._serve = None
        if balloon and not self._serve:
            self._serve = balloon, balloon.physics.hold(SERVE, spring=SERVING, turn_spring=None)

    def _count(self, balloon: LiveBalloon) -> None:
        room = self.room
        self.score += 1
        if self.score == 1:
            self._news = ("", 0.0)
        self._record |= self.score > self.best > 0
        self.best = max(self.best, self.score)
        room.events.append(balloon.event(EventKind.SCORE, self.score / 20))
        if self.score in MILESTONES:
            news, colour, _ = MILESTONES[self.score]
            self._news = news, self._seconds + NEWS_TIME
            room.debris.celebrate(balloon.center)
            if colour:
                like = BalloonDef(form=balloon.form, look=balloon.look, tuning=balloon.tuning, inflation=0.4)
                place = -math.copysign(0.5, balloon.center[0]), 1.8, 0.0
                joining = room.balloons.add(replace(like, colour=COLOURS[colour]).at(place))
                joining.inflation = 1.0
                self._joined.append(joining.identity)
                room.events.append(joining.event(EventKind.APPEAR))

    def _end_run(self) -> None:
        if self._record:
            self._news = f"A new best: {self.score}! Tap it to go again", self._seconds + RESULT_TIME
        elif self.score:
            self._news = f"You scored {self.score}. Tap it to go again", self._seconds + RESULT_TIME
        for balloon in self.room.balloons.found(self._joined):
            if len(self.room.balloons) > 1:
                self.room.pop(balloon)
        self.score, self._joined, self._record = 0, [], False

    def _blow(self) -> None:
        wanted = max((wind for score, (_, _, wind) in MILESTONES.items() if score <= self.score), default=0.0)
        self._seconds += TICK
        self._wind += min(max(wanted - self._wind, -TICK), TICK)
        self._drift += self._breeze * TICK
        self.room.world.wind = (self._breeze, 0, 0)
        self._cloth.tick(lambda points: 0 * points + (self._breeze, 0, 0.4 * self._breeze))

    @property
    def _breeze(self) -> float:
        return self._wind * math.sin(math.tau * self._seconds / WIND_PERIOD)

    def scenery(self, blend: float) -> Scenery:
        """Wisps that show the wind."""
        wisps = np.arange(WISPS if self._wind else 0)[:, None]
        x = (0.618 * 3 * wisps + 1.5 * self._drift) % 3 - 1.5 - np.linspace(0, 0.3, 7) * self._breeze
        y = 0.3 + 1.4 * (wisps / WISPS) + 0.03 * np.sin(6 * x + wisps)
        points = np.stack([x, y, 0 * x - 0.3, 0 * x + np.linspace(0.005, 0.001, 7)], axis=2)
        ink = np.ones((len(wisps), 6, 4))
        ink[..., 3] = 0.7 * min(2 * abs(self._breeze), 1) * np.clip(3 * (1.5 - np.abs(x[:, :1])), 0, 1)
        cords = np.concatenate([points[:, :-1], points[:, 1:], ink], axis=2).reshape(-1, 12)
        return Scenery(cloth=self._cloth.view(), cords=cords)


SCENE = ToyScene(
    "keepy-uppy",
    "Keepy-uppy",
    order=40,
    blurb="Keep it off the floor",
    hint="Tap the balloon to start, then keep it off the floor",
    balloons=(BalloonDef(look=LOOKS["latex"], colour=COLOURS["yellow"]).at(SERVE),),
    view=room_plan.STAGE,
    landmarks=room_plan.corners(front=0.2),
    topics=("bat", "more", "size"),
    misses_turn_view=False,
    has_regions=False,
    rules=Rally,
    tool="poke",  # A game must not begin with the pin in hand.
    scored=True,
)
