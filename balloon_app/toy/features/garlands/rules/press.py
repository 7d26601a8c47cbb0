"""A press of the Garland tool: it draws a line, drags a handle, picks a balloon, or marks the photo."""

from dataclasses import replace

import numpy as np

from balloon_app.base.errors import UserError
from balloon_app.base.vectors import Ray, as_vector, axes_round, unit
from balloon_app.mesh.geometry import Floats
from balloon_app.physics.spring import Spring
from balloon_app.render.strokes import NO_STROKES, Rows
from balloon_app.scene.rays import across, on_plane
from balloon_app.toy.features.garlands import starters
from balloon_app.toy.features.garlands.choices import Designing, TypedLength
from balloon_app.toy.features.garlands.design import MOST_HANDLES, TALLEST, WIDEST, Piece
from balloon_app.toy.features.garlands.edits import choose, tell_refusal
from balloon_app.toy.features.garlands.rules import line, plans
from balloon_app.toy.features.garlands.rules.builder import Builder
from balloon_app.toy.features.garlands.rules.line import FORWARD
from balloon_app.toy.features.garlands.rules.weights import foot_of, weight_name
from balloon_app.toy.rules import marks
from balloon_app.toy.rules.room import Room
from balloon_app.toy.rules.room_plan import HALL
from balloon_app.toy.rules.tool import ToolPress

FOLLOWING = Spring.of(18.0, 0.9, limit=120.0)
FOLLOWING_SPIN_DAMPING = 6.0  # 1/s
# In rad, as they look from the eye.
CLICK = 0.012  # A press that moves less draws nothing.
HANDLE_RADIUS, HANDLE_REACH, LINE_WIDTH = 0.0085, 0.028, 0.0024
STROKE_SMOOTHING = 0.1  # m between the points of a drawn line that count
OVER = 0.35  # of their way from the eye, at which marks are drawn, so that no balloon hides them


def _place(ray: Ray, depth: float) -> Floats:
    return on_plane(ray, FORWARD * depth, -FORWARD)[:2]


def _handles(piece: Piece) -> Floats:
    return np.insert(piece.handles, 2, plans.line_of(piece).points[0, 2], axis=1)


def _misses(ray: Ray, points: Floats) -> Floats:
    return np.linalg.norm(across(ray, points), axis=1) / np.linalg.norm(points - ray.origin, axis=1)


class Gesture:
    """What one press turns out to be."""

    def __init__(self, press: ToolPress) -> None:
        self.press, self.room, self.builder = press, press.room, Builder.of(press.room)

    def follow(self, ray: Ray) -> None:
        raise NotImplementedError

    def finish(self) -> None:
        raise NotImplementedError

    def shown(self, ray: Ray) -> Rows:
        raise NotImplementedError

    def pick(self, ray: Ray) -> None:
        """A click chooses a balloon and its piece."""
        picked = self.room.balloons.pick(ray)
        self.room.selected = picked.balloon if picked else None
        if place := picked and self.builder.place_of(picked.balloon):
            return choose(self.room, number=place[0].number, key=place[1])
        return choose(self.room, key=None)


def gesture_at(press: ToolPress, ray: Ray) -> Gesture:
    builder, chosen = Builder.of(press.room), press.room.options[Designing]
    choose(press.room, typing="")
    if chosen.tab == "Wall" and builder.design.wall and not builder.clicked:
        return Marking(press, ray, HALL.low[2])
    piece = chosen.piece_in(builder.design)
    shows_handles = chosen.tab == "Build" and not builder.clicked
    if piece and shows_handles and (misses := _misses(ray, _handles(piece))).min() < HANDLE_REACH:
        return Dragging(press, ray, piece, int(misses.argmin()))
    like = starters.starter("garland", piece or chosen.like)
    return Drawing(press, ray, plans.line_of(like).points[0, 2], like)


class Stroke(Gesture):
    def __init__(self, press: ToolPress, ray: Ray, depth: float) -> None:
        super().__init__(press)
        self._first, self._depth, self._moved = ray, depth, False
        self._places = [_place(ray, depth)]

    def follow(self, ray: Ray) -> None:
        self._moved |= bool(np.linalg.norm(np.subtract(ray.direction, self._first.direction)) > CLICK)
        if ((place := _place(ray, self._depth)) != self._places[-1]).any():
            self._places.append(place)


class Drawing(Stroke):
    def __init__(self, press: ToolPress, ray: Ray, depth: float, like: Piece) -> None:
        super().__init__(press, ray, depth)
        self._like = like

    def finish(self) -> None:
        if not self._moved:
            return self.pick(self._first)
        places = np.clip(self._places, (-WIDEST / 2, 0), (WIDEST / 2, TALLEST))
        smooth = line.resampled(places, STROKE_SMOOTHING)
        spacing = max(line.HANDLE_SPACING, STROKE_SMOOTHING * len(smooth) / (MOST_HANDLES - 2))
        piece = self.builder.put(
            replace(self._like, handles=starters.places(line.resampled(smooth, spacing)))
        )
        return choose(self.room, number=piece.number, key=None)

    def shown(self, ray: Ray) -> Rows:
        return (
            _path(ray, np.insert(self._places, 2, self._depth, axis=1), marks.SUN)
            if self._moved
            else NO_STROKES
        )


class Marking(Stroke):
    """A drag marks a known length, and a click the foot of the wall."""

    def finish(self) -> None:
        design, ends = self.builder.design, starters.places([self._places[0], self._places[-1]])
        if self._moved and ends[0] != ends[1]:
            self.room.options.put(TypedLength())
            choose(self.room, mark=ends, typing="mark")
        elif wall := design.wall:
            floor = float(np.clip(wall.floor + ends[0][1] * wall.aspect / wall.width, 0, 0.9))
            self.builder.change(replace(design, wall=replace(wall, floor=floor)))
            choose(self.room, mark=None)

    def shown(self, ray: Ray) -> Rows:
        return _ruler(ray, np.array([self._places[0], self._places[-1]]))


class Dragging(Gesture):
    """The balloons are untied and follow the line loosely, so that a sharp bend crushes none."""

    def __init__(self, press: ToolPress, ray: Ray, piece: Piece, handle: int) -> None:
        super().__init__(press)
        self._start = self._piece = self.builder.as_it_is(piece)
        self._handle, self._line = handle, plans.plan_of(piece).line
        self._depth = self._line.points[0, 2]
        self._offset = piece.handles[handle] - _place(ray, self._depth)
        self._first, self._untied = ray, False

    def follow(self, ray: Ray) -> None:
        moved = starters.with_handle_at(self._start, self._handle, _place(ray, self._depth) + self._offset)
        try:
            plans.check(moved, self.builder.design.metric)
        except UserError as error:
            return tell_refusal(self.room, error)
        if not self._untied and np.allclose(moved.handles, self._start.handles, rtol=0, atol=0.01):
            return None
        if not self._untied:
            self._untie()
        self._piece, self._line = moved, plans.line_of(moved)
        return self._move_weights() if moved.floats else self._lead()

    def _untie(self) -> None:
        builder, balloons = self.builder, self.room.balloons
        self._untied, builder.dragged = True, self._start.number
        rows, self._along, positions, rotations = builder.rows_of(self._start)
        self._carried = [balloons[row] for row in rows.tolist()]
        self._identities, self._length = balloons.column("identity")[rows], self._line.length
        roots, frames = self._line.frames(self._along)
        self._ways = np.einsum("nij,ni->nj", frames, positions - roots)
        self._turns = frames.transpose(0, 2, 1) @ rotations
        for balloon in self._carried:
            balloon.change(stem=0.0)
        self._grip = balloons.grip(self._carried, FOLLOWING, Spring(0, FOLLOWING_SPIN_DAMPING))

    def _lead(self) -> None:
        balloons = self.room.balloons
        stretch = 1.0 if self._piece.kind == "garland" else self._line.length / self._length
        roots, frames = self._line.frames(self._along * stretch)
        positions = self.room.inside(roots + np.einsum("nij,nj->ni", frames, self._ways), 0.05)
        self._grip.aim(positions)
        _, rows, ours = np.intersect1d(balloons.column("identity"), self._identities, return_indices=True)
        held = balloons.column("hold")[rows] > 0
        balloons.lead(rows[held], positions[ours[held]], (frames @ self._turns)[ours[held]])

    def _move_weights(self) -> None:
        if self._piece.kind == "bouquet":
            return self.builder.weights.follow(
                self.builder.design, {weight_name(self._piece): foot_of(self._piece)}
            )
        pearls = self.builder.balloons_of(self._start)
        for balloon, end in zip(pearls[:1] + pearls[-1:], (0, -1), strict=False):
            if ties := list(balloon.ties):
                ties[end] = replace(ties[end], far=as_vector(self._line.points[end]))
                balloon.ties = tuple(ties)
        return None

    def finish(self) -> None:
        if not self._untied:
            self.pick(self._first)
            return
        self._grip.release()
        try:
            if now := self.builder.design.piece(self._start.number):  # Some may have burst on the way.
                self._retie(self.builder.as_it_is(now))
        finally:
            self.builder.dragged = None

    def _retie(self, piece: Piece) -> None:
        try:
            self.builder.put(replace(piece, handles=self._piece.handles), afresh=piece.floats)
        except UserError:
            self.builder.put(piece, afresh=piece.floats)
            raise

    def shown(self, ray: Ray) -> Rows:
        handles = np.insert(self._piece.handles, 2, self._depth, axis=1)
        return np.vstack([_path(ray, self._line.points[::4], marks.WHITE), _dots(ray, handles)])


def _over(ray: Ray, points: Floats) -> tuple[Floats, Floats]:
    """The points, brought towards the eye, and how far from it they then are."""
    ways = (points - ray.origin) * OVER
    return ways + ray.origin, np.linalg.norm(ways, axis=1)


def _path(ray: Ray, points: Floats, colour: tuple[float, ...]) -> Rows:
    points, distances = _over(ray, points)
    widths = LINE_WIDTH * distances[1:]
    return marks.outlined(points[:-1], points[1:], widths, colour, 0.5 * widths)


def _dots(ray: Ray, points: Floats) -> Rows:
    """The one under the pointer swells."""
    swollen, (points, distances) = _misses(ray, points) < HANDLE_REACH, _over(ray, points)
    radii = HANDLE_RADIUS * distances
    return marks.outlined(points, points, radii * (1 + 0.4 * swollen), marks.SUN, 0.25 * radii)


def _ruler(ray: Ray, ends: Floats) -> Rows:
    points = np.insert(ends, 2, HALL.low[2], axis=1)
    return np.vstack([_path(ray, points, marks.SUN), _dots(ray, points)])


def resting_marks(room: Room, ray: Ray) -> Rows:
    """The chosen balloon or piece's handles or, on the photo, the floor and the marked length."""
    design, chosen, balloon = Builder.of(room).design, room.options[Designing], Builder.of(room).clicked
    if chosen.tab == "Wall" and design.wall and not balloon:
        floor = np.array([(side, 0, HALL.low[2]) for side in design.wall.edges[::2]])
        ruler = _ruler(ray, np.array(chosen.mark)) if chosen.mark else NO_STROKES
        return np.vstack([_path(ray, floor, marks.WHITE), ruler])
    if balloon:
        turns = np.linspace(0, 2 * np.pi, 49)
        circle = (
            np.column_stack([np.cos(turns), np.sin(turns)])
            @ axes_round(unit(balloon.center - ray.origin))[:2]
        )
        return _path(ray, balloon.positions.mean(axis=0) + 1.1 * balloon.radius * circle, marks.SUN)
    piece = chosen.piece_in(design)
    if piece is None or chosen.tab != "Build":
        return NO_STROKES
    return _dots(ray, np.insert(piece.handles, 2, plans.plan_of(piece).line.points[0, 2], axis=1))
