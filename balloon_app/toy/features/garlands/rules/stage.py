"""The hall that decorations stand in, what else is shown there, and the view of it."""

from dataclasses import replace

import numpy as np

from balloon_app.base.vectors import as_vector
from balloon_app.mesh.geometry import Floats
from balloon_app.toy.features.cards.rules.banner import Banner
from balloon_app.toy.features.cards.rules.setting import clear_stage, outline_points
from balloon_app.toy.features.cards.stage_view import fitted
from balloon_app.toy.features.garlands.design import PERSON_HEIGHT, Design, Piece
from balloon_app.toy.features.garlands.rules.crowding import planned
from balloon_app.toy.features.garlands.rules.plans import plan_of
from balloon_app.toy.rules import room_plan
from balloon_app.toy.rules.frame import HallView, PropView, Scenery
from balloon_app.toy.rules.room import Room

PERSON_HALF_WIDTH = 0.3  # m
PERSON_DEPTH = room_plan.HALL.low[2] + 0.45  # m
# m of wall to each side and upwards that is shown, at least, while a design is made.
DRAWING_ROOM = (1.9, 2.6)
FILL = 0.9  # of the picture


def corners_of(piece: Piece) -> Floats:
    """The lowest and the highest of the box that it is planned to fill."""
    plan = plan_of(piece)
    pears = planned([member.definition for member in plan.members.values()])
    reaches = pears.widths[:, None] / 2
    points = np.vstack([pears.heads - reaches, pears.heads + reaches, plan.line.points[[0, -1]]])
    return np.array([points.min(axis=0), points.max(axis=0)])


class Stage:
    def __init__(self, room: Room) -> None:
        self._room = room
        self.designing = False  # whether the tool is in hand during this tick
        self.person: Floats | None = None  # where the figure stands
        self._corners = np.zeros((0, 3))  # of the pieces, and of whatever else is held in place
        self._props: tuple[PropView, ...] = ()
        self._framed: object = None  # what the view was last chosen for

    @property
    def open(self) -> bool:
        return self._room.bounds == room_plan.HALL

    @property
    def span(self) -> tuple[float, float]:
        """The least and the greatest x of the pieces."""
        return float(self._corners[:, 0].min()), float(self._corners[:, 0].max())

    @property
    def words(self) -> Floats | None:
        """The lowest and the highest corner of the foil words, if there are any."""
        letters = self._room.balloons.found(self._room.parts[Banner].identities)
        points = np.vstack([np.zeros((0, 3)), *map(outline_points, letters)])
        return np.array([points.min(axis=0), points.max(axis=0)]) if letters else None

    def clear(self) -> None:
        """The opening ball makes way."""
        clear_stage(self._room)

    def follow(self, design: Design) -> None:
        if design.pieces or design.wall:
            self._room.resize(room_plan.HALL)
        self._corners = np.reshape([corners_of(piece) for piece in design.pieces], (-1, 3))
        right = self._corners[:, 0].max(initial=1.1 if design.wall or not design.pieces else -np.inf)
        self.person = np.array([right + 1.5 * PERSON_HALF_WIDTH, 0, PERSON_DEPTH]) if design.person else None
        feet = {"arch": [0, -1], "column": [0]}
        bases = (point for one in design.pieces for point in plan_of(one).line.points[feet.get(one.kind, [])])
        self._props = tuple(PropView("base", point) for point in bases)
        if self.person is not None:
            self._props += (PropView("person", self.person),)
        self._framed = None

    def close(self) -> None:
        if self.open:
            self._room.resize(room_plan.BOUNDS)
            self._room.view, self._room.subjects, self._framed = None, np.zeros((0, 4)), None

    def tick(self, design: Design) -> None:
        room, designing, self.designing = self._room, self.designing, False
        if not (design.pieces or design.wall or (designing and room.has_bare_wall)):
            return self.close()
        if not self.open:
            room.resize(room_plan.HALL)
            self.follow(design)
        others = (room.balloons.column("stem") == 0).sum()
        if self._framed != (given := (designing, room.aspect, others)):
            self._framed = given
            self.frame(design, designing)

    def frame(self, design: Design, designing: bool = False) -> None:
        room, wall = self._room, room_plan.HALL.low[2]
        rows = room.balloons.rows
        held = (rows["hold"] > 0) & (rows["stem"] == 0)
        reaches = rows["usual_reach"][held, None]
        points = [self._corners, rows["hold_position"][held] - reaches, rows["hold_position"][held] + reaches]
        if hero := room.hero:
            points.append(room_plan.HOME + np.outer((-1, 1), (1, 1, 1)) * hero.extent)
        if self.person is not None:
            points.append(self.person + [(-PERSON_HALF_WIDTH, 0, 0), (PERSON_HALF_WIDTH, PERSON_HEIGHT, 0)])
        if design.wall:
            left, bottom, right, top = design.wall.edges
            points.append(np.array([(left, bottom, wall), (right, top, wall)]))
        elif designing or not design.pieces:
            half, top = DRAWING_ROOM
            points.append(np.array([(-half, 0, wall), (half, top, wall)]))
        shown = np.vstack(points)
        sphere = fitted(shown, room.aspect, fill=FILL)
        # The front of a piece looks further out than its back, and would slip under the panel.
        fronts = np.column_stack([self._corners[::2, :2], self._corners[1::2, 2]])
        room.view = as_vector(sphere[:3]), float(sphere[3])
        room.subjects = np.insert(np.vstack([shown, fronts]), 3, 0.03, axis=1)

    def dress(self, scenery: Scenery, design: Design, weights: list[PropView]) -> Scenery:
        if not self.open:
            return scenery
        hall = HallView(design.wall.photo, design.wall.edges) if design.wall else HallView()
        return replace(scenery, hall=hall, props=(*scenery.props, *self._props, *weights))
