"""The room with its balloons: what every rule acts on."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

import numpy as np

from balloon_app.base.vectors import Ray, Vector, as_vector, norm
from balloon_app.mesh.geometry import Floats
from balloon_app.physics.contact import Contact
from balloon_app.physics.obstacle import Plane
from balloon_app.physics.world import World
from balloon_app.scene.events import Event, EventKind
from balloon_app.scene.form import Form
from balloon_app.scene.frame import USUAL_STRETCH
from balloon_app.scene.kinds import KINDS
from balloon_app.scene.looks import Look
from balloon_app.scene.tuning import Tuning
from balloon_app.toy.features.cards.rules.banner import TEXT, Banner
from balloon_app.toy.rules import room_plan
from balloon_app.toy.rules.debris import Debris
from balloon_app.toy.rules.spatial import across, cast, inside_room
from balloon_app.toy.rules.spec import BalloonSpec
from balloon_app.toy.rules.toy_balloon import ToyBalloon

MAX_BALLOONS = 300
FURTHEST_REACH = 2.0  # extents: no part of a balloon that is worth picking is further from its centre

_WALLS = (
    ((0, room_plan.HEIGHT, 0), (0, -1, 0)),
    ((-room_plan.HALF_WIDTH, 0, 0), (1, 0, 0)),
    ((room_plan.HALF_WIDTH, 0, 0), (-1, 0, 0)),
    ((0, 0, -room_plan.HALF_DEPTH), (0, 0, 1)),
    ((0, 0, room_plan.HALF_DEPTH), (0, 0, -1)),
)


class Room:
    def __init__(self) -> None:
        self.world = World()
        self.floor = self.world.obstacles[0]
        for point, normal in _WALLS:
            self.world.add_obstacle(Plane(point, normal))
        self.balloons: list[ToyBalloon] = []
        self.selected: ToyBalloon | None = None  # the one last touched
        self.hero: ToyBalloon | None = None  # the one that hovers in the middle of the view
        self.view: tuple[Vector, float] | None = None  # a focus and a radius, if the rules choose them
        self.aspect = 16 / 9  # of the picture, for them to choose by
        self.offered_tool = ""  # that the rules would put in the player's hand
        self.events: list[Event] = []  # of this tick
        self.contacts: list[Contact] = []  # of the last step
        self.debris = Debris()
        self.random = np.random.default_rng(0)
        self.options: dict[str, Any] = {}  # what the player has chosen for the tools
        self.banner = Banner()
        self.before_change: Callable[[], None] = lambda: None  # marks a step for undo
        self._last_key = 0

    def find(self, identity: object) -> ToyBalloon | None:
        return next((balloon for balloon in self.balloons if balloon.identity == identity), None)

    def claim(self, identity: int) -> int:
        """No new balloon will be given this identity."""
        self._last_key = max(self._last_key, identity)
        return identity

    def add(self, spec: BalloonSpec, look: Look, form: Form, tuning: Tuning) -> ToyBalloon:
        kind = KINDS["foil" if form.sewn else spec.kind](self.world, form, spec.position, spec.inflation)
        self._last_key += 1
        balloon = ToyBalloon(self._last_key, kind, form, look, spec.colour, spec.helium, tuning)
        kind.body.finish_easing()
        balloon.observe(jumped=True)
        if spec.anchor:
            balloon.tie_to(np.array(spec.anchor))
        elif look.trails_string and spec.helium:
            balloon.attach_string(None)
        self.balloons.append(balloon)
        self.selected = balloon
        return balloon

    def remove(self, balloon: ToyBalloon) -> None:
        self.world.remove(balloon.body)
        self.balloons.remove(balloon)
        if self.hero is balloon:
            self.hero = None
        if self.selected is balloon:
            self.selected = self.balloons[-1] if self.balloons else None

    def reshape(self, old: ToyBalloon, form: Form) -> ToyBalloon:
        """Swap a balloon for one of another form, which grows in its place."""
        position = as_vector(inside_room(old.center, form.reach))
        balloon = self.add(
            BalloonSpec(position, old.colour, old.helium, 0.6, kind=old.kind.name),
            old.look,
            form,
            old.tuning,
        )
        balloon.kind.inflation, balloon.station = 1.0, old.station
        if old.decoration.face:
            balloon.toggle_face()
        if self.hero is old:
            self.crown(balloon)
        self.remove(old)
        self.events.append(balloon.event(EventKind.APPEAR))
        return balloon

    def clear(self) -> None:
        for balloon in list(self.balloons):
            self.remove(balloon)
        self.banner, self.options[TEXT] = Banner(), ""
        self.debris = Debris()
        self.random = np.random.default_rng(0)

    def pop(self, balloon: ToyBalloon, vertex: int | None = None, pinned: bool = False) -> None:
        """Tear it open from a vertex, or from high on the side that faces the viewer."""
        self.before_change()
        if vertex is None:
            vertex = balloon.vertex_near(balloon.center + np.array([0.3, 0.5, 0.8]) * balloon.radius)
        if not balloon.limp:
            view, kind = balloon.view(1.0), balloon.kind
            if kind.rip_area:  # Film stores no stretch.
                view = replace(view, inflation=1 / USUAL_STRETCH)
            self.debris.burst(view, vertex, balloon.velocity, pinned)
            self.events.append(balloon.event(EventKind.POP, 0.2 if kind.liquid else 0.6 + 0.2 * balloon.size))
        self.remove(balloon)

    def prick(self, balloon: ToyBalloon, vertex: int, pinned: bool = False) -> None:
        """Something sharp meets it here. Rubber bursts, but film only leaks."""
        if not balloon.kind.rip_area:
            self.pop(balloon, vertex, pinned)
        elif balloon.jet is None:
            self.before_change()
            balloon.open(vertex, balloon.kind.rip_area)
            self.events.append(balloon.event(EventKind.TAP, 0.8, balloon.positions[vertex]))

    def pick(self, ray: Ray) -> tuple[ToyBalloon, Floats, int] | None:
        """The nearest balloon along a ray, with the point and the vertex that it meets."""
        hits = [
            (balloon, *hit)
            for balloon in self.balloons
            if norm(across(ray, balloon.center)) < FURTHEST_REACH * balloon.extent
            and (hit := cast(ray, balloon.positions, balloon.body.skin.faces))
        ]
        return min(hits, key=lambda hit: norm(hit[1] - ray.origin), default=None)

    def toggle_string(self, balloon: ToyBalloon) -> None:
        if balloon.string and balloon.tied:
            balloon.string.anchor = None
            self.events.append(balloon.event(EventKind.SNIP))
        elif balloon.jet is None:
            balloon.tie_to()
            self.events.append(balloon.event(EventKind.TIE))

    def crown(self, balloon: ToyBalloon) -> None:
        self.hero = balloon

    def hovers(self, balloon: ToyBalloon) -> bool:
        return (
            balloon is self.hero
            and balloon.jet is None
            and not (balloon.helium or balloon.station or balloon.limp)
        )
