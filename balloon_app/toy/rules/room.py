"""The room with its balloons: what every rule acts on."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace
from typing import NamedTuple, Self, cast

import numpy as np
from numpy.typing import ArrayLike

from balloon_app.base.vectors import Bounds, Vector, as_vector, unit
from balloon_app.mesh.geometry import Floats, edge_lengths
from balloon_app.mesh.regions import neck_vertex
from balloon_app.mesh.skin import Skin
from balloon_app.physics.obstacle import Obstacle, Plane
from balloon_app.physics.world import World
from balloon_app.scene.balloon import LiveBalloon
from balloon_app.scene.definition import TieDef
from balloon_app.scene.events import Event, EventKind
from balloon_app.scene.form import MIN_SUBDIVISIONS
from balloon_app.scene.frame import USUAL_STRETCH, BalloonView
from balloon_app.scene.table import BalloonTable
from balloon_app.toy.rules import room_plan
from balloon_app.toy.rules.clear_view import FreeArea
from balloon_app.toy.rules.debris import Debris
from balloon_app.toy.rules.frame import Scenery
from balloon_app.toy.rules.options import TypedStore

GRACE = 45  # ticks
REBOUND = 0.9  # m/s
ASKEW = np.array([0.0, 0.0, 0.6])  # radii, so that it does not come straight down on the same point again
TORN_SUBDIVISIONS = 2  # A coarser ball has too few edges to crack along.


class Notice(NamedTuple):
    text: str
    plain: bool


class FeatureRules:
    """Rules that a feature adds to whatever scene is playing, from when it is first used."""

    def __init__(self, room: Room) -> None:
        self.room = room

    @classmethod
    def of(cls, room: Room) -> Self:
        if cls not in room.features:
            room.features[cls] = cls(room)
        return cast(Self, room.features[cls])

    def tick(self) -> None:
        """After the tools have acted, and before the solver steps."""

    @property
    def fixtures(self) -> list[int]:
        """The identities of balloons that it keeps in place. Words and cards leave those as they are."""
        return []

    def dress(self, scenery: Scenery) -> Scenery:
        """The scene's, with whatever the feature shows beside its balloons."""
        return scenery

    def release(self) -> None:
        """The room has been cleared."""


class Room:
    def __init__(self) -> None:
        self.world = World()
        self.floor = self.world.obstacles[0]
        self._walls: list[Plane] = []
        self._build_walls(room_plan.BOUNDS)
        self.balloons = BalloonTable(self.world)
        self.view: tuple[Vector, float] | None = None  # a focus and a radius, if the rules choose them
        # x, y, z and radius of what that view must keep clear of the controls.
        self.subjects = np.zeros((0, 4))
        self.free_area: FreeArea | None = None  # None where there are no controls
        self.aspect = 16 / 9  # of the picture, for them to choose by
        self.has_bare_wall = True  # Otherwise the scene has its own things there, and takes no decorations.
        self.offered_tool = ""  # that the rules would put in the player's hand
        self.events: list[Event] = []  # of this tick
        self.notice: Notice | None = None  # for the player, from this tick
        self.grace = 0  # ticks after an undo or a redo in which nothing bursts by itself
        self.debris = Debris()
        self.random = np.random.default_rng(0)
        self.options = TypedStore()  # what the player has chosen for the tools
        self.parts = TypedStore()  # what features have made in any scene, such as the banner
        self.features: dict[type, FeatureRules] = {}  # by their class
        self.before_change: Callable[[], None] = lambda: None  # marks a step for undo

    def _build_walls(self, bounds: Bounds) -> None:
        (left, _, back), (right, top, front) = bounds.low, bounds.high
        for wall in self._walls:
            self.world.remove(wall)
        self.bounds = bounds
        self._walls = [
            Plane((0, top, 0), (0, -1, 0)),
            Plane((left, 0, 0), (1, 0, 0)),
            Plane((right, 0, 0), (-1, 0, 0)),
            Plane((0, 0, back), (0, 0, 1)),
            Plane((0, 0, front), (0, 0, -1)),
        ]
        for wall in self._walls:
            self.world.add_obstacle(wall)

    def resize(self, bounds: Bounds) -> None:
        """Move the walls and the ceiling. A loose balloon that they would shut out comes in with them."""
        if bounds != self.bounds:
            self._build_walls(bounds)
            self.debris.confine(bounds)
            centers = self.balloons.state.centers
            for balloon in self.balloons.where((self.inside(centers, 0) != centers).any(axis=1)):
                balloon.jump_to(self.inside(balloon.center, balloon.extent))
                if pose := balloon.held_at:
                    balloon.held_at = replace(pose, position=as_vector(balloon.center))

    def inside(self, points: ArrayLike, margin: float | Floats) -> Floats:
        """The nearest points that are `margin` m from every wall."""
        return room_plan.inside_room(points, margin, self.bounds)

    @property
    def selected(self) -> LiveBalloon | None:
        """The one last touched."""
        return self.balloons.selected

    @selected.setter
    def selected(self, balloon: LiveBalloon | None) -> None:
        self.balloons.selected = balloon

    @property
    def hero(self) -> LiveBalloon | None:
        """The one that hovers in the middle of the view whenever nothing else keeps it up."""
        return next(iter(self.balloons.where(self.balloons.column("hovers"))), None)

    @property
    def fixtures(self) -> set[int]:
        return {identity for feature in self.features.values() for identity in feature.fixtures}

    def hovers(self, balloon: LiveBalloon) -> bool:
        made = balloon.definition
        return made.hovers and not (
            made.hole_area or made.helium or made.held_at or balloon.limp or balloon.kind.liquid
        )

    def tell(self, text: str, plain: bool = False) -> None:
        """Why something was not done, unless it is `plain` news."""
        self.notice = Notice(text, plain) if text else self.notice

    def touching(self, obstacle: Obstacle) -> np.ndarray:
        """Which balloons touched it during the last step."""
        contacts, touched = self.balloons.state.contacts, np.zeros(len(self.balloons), bool)
        touched[contacts.rows[contacts.other_ids == obstacle.id]] = True
        return touched

    def clear(self) -> None:
        self.balloons.clear()
        self.options.forget_temporary()
        while self.features:
            self.features.popitem()[1].release()
        self.parts, self.debris, self.random = TypedStore(), Debris(), np.random.default_rng(0)

    def refined(self, balloon: LiveBalloon) -> LiveBalloon:
        """The same balloon, on a mesh that is fine enough to be shaped."""
        if not balloon.form.coarse:
            return balloon
        form, posture = replace(balloon.form, subdivisions=MIN_SUBDIVISIONS), balloon.described().posture
        return self.balloons.remake(balloon, form=form, posture=posture._replace(points=None))

    def pop(self, balloon: LiveBalloon, vertex: int | None = None, pinned: bool = False) -> None:
        """Tear it open from a vertex, or from high on the side that faces the viewer."""
        self.before_change()
        if not balloon.limp:
            view, kind = self.balloons.view(balloon), balloon.kind
            point = balloon.center + np.array([0.3, 0.5, 0.8]) * balloon.radius
            point = point if vertex is None else balloon.positions[vertex]
            if balloon.form.coarse:
                view = _as_fine_ball(view, balloon.form.radius)
            if kind.rip_area:  # Film stores no stretch.
                view = replace(view, inflation=1 / USUAL_STRETCH)
            start = int(np.linalg.norm(view.positions - point, axis=1).argmin())
            self.debris.burst(view, start, balloon.velocity, pinned)
            self.events.append(balloon.event(EventKind.POP, 0.2 if kind.liquid else 0.6 + 0.2 * balloon.size))
        self.balloons.remove(balloon)

    def prick(self, balloon: LiveBalloon, vertex: int, pinned: bool = False) -> None:
        """Something sharp meets it here. Rubber bursts, but film only leaks."""
        if self.grace and not pinned:  # An undo has put it back where it was about to be pricked.
            away = unit(balloon.center - balloon.positions[vertex] + ASKEW * balloon.radius)
            balloon.physics.apply_impulse((REBOUND * away - balloon.velocity) * balloon.physics.inertia)
            self.grace = GRACE
        elif not balloon.kind.rip_area:
            self.pop(balloon, vertex, pinned)
        elif not balloon.open:
            self.before_change()
            balloon.change(hole_area=balloon.kind.rip_area, hole=vertex, held_at=None)
            self.events.append(balloon.event(EventKind.TAP, 0.8, balloon.positions[vertex]))

    def toggle_string(self, balloon: LiveBalloon) -> None:
        """Cut it free, or tie it to the floor below."""
        if (string := balloon.string) and string.far:
            self.cut(balloon, string)
        elif not balloon.open:
            x, _, z = balloon.positions[balloon.neck]
            balloon.set_string(TieDef(as_vector(self.inside((x, 0, z), 0)), length=None))
            self.events.append(balloon.event(EventKind.TIE))

    def cut(self, balloon: LiveBalloon, tie: TieDef) -> None:
        balloon.ties = tuple(replace(one, far=None) if one == tie else one for one in balloon.ties)
        self.events.append(balloon.event(EventKind.SNIP))


def _as_fine_ball(view: BalloonView, usual_radius: float) -> BalloonView:
    ball = Skin.icosphere(TORN_SUBDIVISIONS, usual_radius)
    points = ball.vertices * (view.radius / usual_radius)
    return replace(
        view,
        skin=ball,
        positions=(points @ view.rotation.T + view.center).astype(np.float32),
        rest_lengths=edge_lengths(points, ball.edges),
        neck=neck_vertex(ball),
        touches=(),
    )
