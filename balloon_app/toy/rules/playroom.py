"""The room with its balloons: what every rule acts on."""

import itertools

import numpy as np

from balloon_app.balloon.arithmetic import as_vector, norm
from balloon_app.balloon.events import Event, EventKind
from balloon_app.balloon.look import Look
from balloon_app.base.vectors import Ray
from balloon_app.mesh.geometry import Floats
from balloon_app.physics.contact import Contact
from balloon_app.physics.obstacle import Plane
from balloon_app.physics.world import World
from balloon_app.toy.rules import room
from balloon_app.toy.rules.balloons.form import Form
from balloon_app.toy.rules.balloons.toy_balloon import Piece
from balloon_app.toy.rules.balloons.tuning import Tuning
from balloon_app.toy.rules.debris import Debris
from balloon_app.toy.rules.scenes.scenes import Placement
from balloon_app.toy.rules.spatial import across, cast, inside_room

MAX_BALLOONS = 48
FURTHEST_REACH = 2.0  # extents: no part of a balloon that is worth picking is further from its centre

_WALLS = (
    ((0, room.HEIGHT, 0), (0, -1, 0)),
    ((-room.HALF_WIDTH, 0, 0), (1, 0, 0)),
    ((room.HALF_WIDTH, 0, 0), (-1, 0, 0)),
    ((0, 0, -room.HALF_DEPTH), (0, 0, 1)),
    ((0, 0, room.HALF_DEPTH), (0, 0, -1)),
)


class Stage:
    def __init__(self) -> None:
        self.world = World()
        self.floor = self.world.obstacles[0]
        for point, normal in _WALLS:
            self.world.add_obstacle(Plane(point, normal))
        self.pieces: list[Piece] = []
        self.selected: Piece | None = None  # the one last touched
        self.hero: Piece | None = None  # the one that hovers in the middle of the view
        self.events: list[Event] = []  # of this tick
        self.batted: list[Piece] = []  # during this tick
        self.contacts: list[Contact] = []  # of the last step
        self.debris = Debris()
        self.random = np.random.default_rng(0)
        self._keys = itertools.count(1)

    def add(self, placement: Placement, look: Look, form: Form, tuning: Tuning) -> Piece:
        body = self.world.add(form.skin, position=placement.position, inflation=placement.inflation)
        piece = Piece(next(self._keys), body, form, look, placement.colour, placement.helium, tuning)
        body.finish_easing()
        piece.observe(jumped=True)
        if placement.anchor:
            piece.tie_to(np.array(placement.anchor))
        elif look.trails_string and placement.helium:
            piece.attach_string(None)
        self.pieces.append(piece)
        self.selected = piece
        return piece

    def remove(self, piece: Piece) -> None:
        self.world.remove(piece.body)
        self.pieces.remove(piece)
        if self.hero is piece:
            self.hero = None
        if self.selected is piece:
            self.selected = self.pieces[-1] if self.pieces else None

    def reshape(self, old: Piece, form: Form) -> Piece:
        """Swap a balloon for one of another form, which grows in its place."""
        position = as_vector(inside_room(old.center, form.reach))
        piece = self.add(Placement(position, old.colour, old.helium, 0.6), old.look, form, old.tuning)
        piece.body.inflation = 1.0
        if self.hero is old:
            self.crown(piece)
        self.remove(old)
        self.events.append(piece.event(EventKind.APPEAR))
        return piece

    def clear(self) -> None:
        for piece in list(self.pieces):
            self.remove(piece)
        self.debris = Debris()
        self.random = np.random.default_rng(0)

    def pop(self, piece: Piece, vertex: int | None = None) -> None:
        """Tear it open from a vertex, or from high on the side that faces the viewer."""
        if vertex is None:
            vertex = piece.vertex_near(piece.center + np.array([0.3, 0.5, 0.8]) * piece.radius)
        if not piece.limp:
            self.debris.burst(piece.view(1.0), vertex, piece.body.velocities)
            self.events.append(piece.event(EventKind.POP, 0.6 + 0.2 * piece.size))
        self.remove(piece)

    def pick(self, ray: Ray) -> tuple[Piece, Floats, int] | None:
        """The nearest balloon along a ray, with the point and the vertex that it meets."""
        hits = [
            (piece, *hit)
            for piece in self.pieces
            if norm(across(ray, piece.center)) < FURTHEST_REACH * piece.extent
            and (hit := cast(ray, piece.positions, piece.body.skin.faces))
        ]
        return min(hits, key=lambda hit: norm(hit[1] - ray.origin), default=None)

    def toggle_string(self, piece: Piece) -> None:
        if piece.string and piece.tied:
            piece.string.anchor = None
            self.events.append(piece.event(EventKind.SNIP))
        elif piece.jet is None:
            piece.tie_to()
            self.events.append(piece.event(EventKind.TIE))

    def crown(self, piece: Piece) -> None:
        self.hero = piece
        if piece.look.trails_string and not piece.string and piece.jet is None:
            piece.attach_string(None)

    def hovers(self, piece: Piece) -> bool:
        return piece is self.hero and not piece.helium and piece.jet is None
