"""Ties, moves, lets out and cuts strings. What a press does depends on where it begins."""

from __future__ import annotations

import math
from dataclasses import replace
from typing import TYPE_CHECKING, Any

import numpy as np

from balloon_app.base.vectors import Ray, Vector, as_vector, norm
from balloon_app.mesh.geometry import Floats
from balloon_app.render.strokes import Rows
from balloon_app.scene.definition import TieDef, TieEnd
from balloon_app.scene.events import EventKind
from balloon_app.scene.needs import Need
from balloon_app.scene.rays import across, on_plane
from balloon_app.toy.rules import marks, room_plan
from balloon_app.toy.rules.tool import Tool, ToolPress

if TYPE_CHECKING:
    from balloon_app.scene.balloon import LiveBalloon
    from balloon_app.toy.rules.room import Room

# These are in rad, as the player sees them.
SCISSORS_REACH = 0.012
HANDLE_REACH, SNAP = 0.02, 0.035  # within which a press takes a handle, and an end lands on a hook
DRAGGED = 0.015  # A press that moves less is a click.
HANDLE_RADIUS = 0.0055

HIDDEN = 0.1  # m behind a balloon's skin, from which a handle cannot be taken
LENGTHS = (0.05, 3.0)  # m
WEIGHT_MARGIN = 0.06  # m from a wall
MOST_LINKS = 16  # from one balloon to others

End = Vector | TieEnd | str


def _handles(room: Room) -> Floats:
    """(strings, 2, 3): each one's far end, and the bead at its middle."""
    points = room.balloons.state.string_points
    return points[:, [-1, points.shape[1] // 2]]


def _hooks(room: Room) -> dict[End, Floats]:
    """The props and weights that a string can be tied to, and where they are."""
    ties = room.balloons.ties
    ends: list[End] = [*ties.props, *ties.weights]
    return {end: ties.place_of_end(end) for end in ends}


def _misses(ray: Ray, points: Floats) -> Floats:
    """In rad."""
    return np.linalg.norm(across(ray, points), axis=-1) / np.linalg.norm(points - ray.origin, axis=-1)


def _dots(points: Floats, ray: Ray, colour: tuple[float, ...], size: float = 1.0) -> Rows:
    """They are as large on the screen wherever they are. The one under the pointer swells."""
    points = marks.lifted(points, np.array(ray.origin))
    radii = HANDLE_RADIUS * size * np.linalg.norm(points - ray.origin, axis=1)
    swollen = np.where(_misses(ray, points) < HANDLE_REACH, 1.5, 1.0)
    return marks.outlined(points, points, radii * swollen, colour, 0.3 * radii)


def _show_handles(room: Room, ray: Ray, press: ToolPress | None) -> Rows:
    if isinstance(press, Stringing) and press.end_at is not None:
        hooks = np.reshape(list(_hooks(room).values()), (-1, 3))
        found = _dots(press.end_at[None], ray, marks.SUN if press.target else marks.WHITE, 1.2)
        return np.vstack([_dots(hooks, ray, marks.WHITE), found])
    ends, beads = _handles(room).swapaxes(0, 1)
    return np.vstack([_dots(ends, ray, marks.SUN), _dots(beads, ray, marks.WHITE, 0.85)])


class Stringing(ToolPress):
    """From a balloon or a string's end, it carries the end. From a bead, it changes the length.

    From anywhere else it cuts what it crosses. A click ties or unties a balloon.
    """

    def __init__(self, room: Room, tool: str, focus: Floats) -> None:
        super().__init__(room, tool, focus)
        self.end_at: Floats | None = None  # where the end that is being carried is
        self.target: End | None = None  # what it would be tied to there
        self._balloon: LiveBalloon | None = None  # that the press began on
        self._held: list[tuple[LiveBalloon, int]] = []  # with the number of a tie. A weight may hold several.
        self._bead = self._dragged = False

    def act(self, ray: Ray) -> None:
        if not self.ticks:
            self._first = self._last = ray
            self._begin(ray)
        self._held = [(one, tie) for one, tie in self._held if one in self.room.balloons and one.ties[tie:]]
        if not self._dragged and norm(np.subtract(ray.direction, self._first.direction)) > DRAGGED:
            self._dragged = True
            self._draw_from_knot()
        if not (self._held or self._balloon):
            self._cut(ray)
        elif self._held and self._dragged:
            self._let_out(ray) if self._bead else self._carry_end(ray)
        self._last = ray

    def lift(self) -> None:
        room = self.room
        held = [(one, tie) for one, tie in self._held if one in room.balloons and one.ties[tie:]]
        if isinstance(self.target, TieEnd) and not room.balloons.find(self.target.balloon):
            self.target = None
        if self.end_at is not None and held:
            self._tie_end(held, self.target or _floor_beneath(self.room, self.end_at))
        elif held and not self._dragged and (balloon := held[0][0]).ties[held[0][1]].far:
            room.cut(balloon, balloon.ties[held[0][1]])
        elif self._balloon and self._balloon in room.balloons and not self._dragged:
            self._toggle(self._balloon)
        self.end_at = None

    def _toggle(self, balloon: LiveBalloon) -> None:
        self.room.toggle_string(balloon)

    def _hook_along(self, ray: Ray) -> str | None:
        """For a scene whose props can be aimed at anywhere, and not only at their hooks."""
        return None

    def _begin(self, ray: Ray) -> None:
        room, handles = self.room, _handles(self.room)
        picked, misses = room.balloons.pick(ray), _misses(ray, handles)
        if picked:
            behind = np.linalg.norm(handles - ray.origin, axis=2) - norm(picked.point - ray.origin)
            misses[behind > HIDDEN] = np.inf
        if room.selected:  # Of several ends on one hook, its string is taken.
            misses[room.balloons.state.string_rows == room.selected.row] -= 1e-4
        if misses.min(initial=np.inf) < HANDLE_REACH:
            string, bead = divmod(int(misses.argmin()), 2)
            self._take(string, bool(bead))
            self._point: Floats = handles[string, bead]
        elif picked and Need.KNOT not in picked.balloon.refusals:
            self._balloon = room.selected = picked.balloon
            self._point = picked.balloon.center
        x, _, z = ray.direction  # It moves along the wall that is faced most nearly.
        self._forward = np.sign((x, 0.0, 0.0) if abs(x) > abs(z) else (0.0, 0.0, z))

    def _take(self, string: int, bead: bool) -> None:
        balloons = self.room.balloons
        balloon, tie = self._owner(string)
        self._held, self._bead, self._length = [(balloon, balloon.ties.index(tie))], bead, tie.length or 0.0
        self.room.selected = balloon
        if not bead and tie.far in balloons.ties.weights:
            owners = balloons.found(balloons.ties.strings)
            self._held = [
                (one, at) for one in owners for at, its in enumerate(one.ties) if its.far == tie.far
            ]

    def _owner(self, string: int) -> tuple[LiveBalloon, TieDef]:
        state = self.room.balloons.state
        balloon = self.room.balloons[state.string_rows[string]]
        return balloon, next(tie for tie, one in balloon.strings if one.id == state.string_ids[string])

    def _draw_from_knot(self) -> None:
        """The string that it has, or else a new one."""
        if (balloon := self._balloon) and balloon in self.room.balloons:
            string = balloon.string or TieDef()
            balloon.ties = (
                string,
                *[tie for tie in balloon.ties if isinstance(tie.far, TieEnd)][-MOST_LINKS:],
            )
            self._held = [(balloon, 0)]

    def _carry_end(self, ray: Ray) -> None:
        """A string that is drawn from the knot pays out. One that was taken by its end tows its balloon."""
        self.target = self._target_along(ray)
        if self.target:
            self.end_at = self.room.balloons.ties.place_of_end(self.target)
        else:
            point = on_plane(ray, self._point, self._forward)
            if point[1] < 0 < ray.origin[1]:  # The floor is in the way.
                point = point + (ray.origin - point) * (point[1] / (point[1] - ray.origin[1]))
            self.end_at = np.array(_floor_beneath(self.room, point)) + (
                0,
                np.clip(round(point[1], 6), 0, self.room.bounds.high[1]),
                0,
            )
        for balloon, tie in self._held:
            reach = max(norm(self.end_at - balloon.positions[balloon.neck]), LENGTHS[0])
            length = 1.05 * reach if self._balloon else balloon.ties[tie].length
            change_tie(balloon, tie, far=as_vector(self.end_at), length=length)

    def _target_along(self, ray: Ray) -> End | None:
        own = [balloon for balloon, _ in self._held]
        picked = self.room.balloons.pick(ray)
        if picked and picked.balloon not in own and not picked.balloon.open:
            return TieEnd(picked.balloon.identity)
        hooks = _hooks(self.room)
        carried = [one.ties[tie].far for one, tie in self._held if not self.target]
        misses = {end: float(_misses(ray, at)) for end, at in hooks.items() if end not in carried}
        nearest = min(misses, key=misses.__getitem__, default=None)
        return nearest if nearest and misses[nearest] < SNAP else self._hook_along(ray)

    def _tie_end(self, held: list[tuple[LiveBalloon, int]], far: End) -> None:
        place = self.room.balloons.ties.place_of_end(far)
        for balloon, tie in held:
            # One that is let fall to the floor reaches it.
            reach = 0.0 if self.target else norm(place - balloon.positions[balloon.neck])
            change_tie(balloon, tie, far=far, length=max(balloon.ties[tie].length or 0.0, reach))
        self.room.events.append(held[0][0].event(EventKind.TIE, at=place))

    def _let_out(self, ray: Ray) -> None:
        """The bead is half-way along, so the length changes twice as fast as it moves."""
        start, now = (on_plane(one, self._point, self._forward) for one in (self._first, ray))
        length = round(float(np.clip(self._length + 2 * (now[1] - start[1]), *LENGTHS)), 2)
        change_tie(*self._held[0], length=length)
        self.room.tell(f"{100 * length:.0f} cm of string", plain=True)

    def _cut(self, ray: Ray) -> None:
        """Each string that the pointer came near on its way here since the last tick."""
        state = self.room.balloons.state
        start, end, strings = np.array(self._last.direction), np.array(ray.direction), state.string_points
        sweep = np.linspace(start, end, 2 + math.ceil(norm(end - start) / SCISSORS_REACH))
        sights = np.linspace(strings[:, :-1], strings[:, 1:], 4, endpoint=False) - ray.origin
        sights /= np.linalg.norm(sights, axis=-1, keepdims=True)
        cosines = sights @ (sweep.T / np.linalg.norm(sweep, axis=1))
        crossed = state.string_tied & (cosines.max(axis=(0, 2, 3)) > math.cos(SCISSORS_REACH))
        for balloon, tie in [self._owner(string) for string in crossed.nonzero()[0]]:
            self.room.cut(balloon, tie)


def _floor_beneath(room: Room, point: Floats) -> Vector:
    x, _, z = room.inside(point, WEIGHT_MARGIN).tolist()
    return x, 0.0, min(z, room_plan.STAGE_FRONT)


def change_tie(balloon: LiveBalloon, number: int, **changes: Any) -> None:
    ties = balloon.ties
    balloon.ties = (*ties[:number], replace(ties[number], **changes), *ties[number + 1 :])


TOOL = Tool(
    "string",
    "String",
    order=50,
    key="Y",
    icon="M12 11.5 C7.5 9 7 2 12 2 C17 2 16.5 9 12 11.5 Z M12 11.5 "
    "C12 14.5 6.5 14 6.5 17 C6.5 20 12.5 19 11.5 16.6 "
    "C10.8 15 8.6 16.6 10.4 19.2 C12 21.4 15.5 18.6 18 22 P12 12",
    tip="Tie it to things, and cut strings",
    press=Stringing,
    need=Need.KNOT,
    guides=_show_handles,
    rough=True,
    hint="Drag from a balloon to whatever you would tie it to",
    later_hint="Drag its bead to change its length. A swipe cuts it",
    needs_balloon=False,
    always_cursor=True,
)
