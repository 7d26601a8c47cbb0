"""Frames what is being made in the part of the window that the controls leave free."""

import math
from dataclasses import replace

import numpy as np

from balloon_app.base.vectors import as_vector
from balloon_app.mesh.geometry import Floats
from balloon_app.render.camera import FIELD_OF_VIEW, Camera
from balloon_app.toy.features.cards.rules.banner import Banner, Words
from balloon_app.toy.features.cards.rules.layout import MIDDLE
from balloon_app.toy.features.cards.rules.setting import outline_points
from balloon_app.toy.rules.clear_view import FreeArea, cleared
from balloon_app.toy.rules.frame import Frame
from balloon_app.toy.rules.room import Room
from balloon_app.toy.rules.tool import Tool

FILL = 0.86  # of the free part's width or height
LEAST_HALF = 0.3  # m: the view shows at least this much to each side
SURROUND = 0.25  # m of a decoration that shows round its words
RATE = 4.0  # 1/s
LOOK_AGAIN = 0.1  # s


def fitted(
    points: Floats, aspect: float, top: float = 0.0, bottom: float = 0.0, fill: float = FILL
) -> Floats:
    """The focus and radius that show these points from the front, clear of these shares of the height."""
    low, high = points.min(axis=0), points.max(axis=0)
    half_width, half_height = Camera().half_view(aspect)
    free = max(1 - top - bottom, 0.3)
    x, y, z = np.maximum((high - low) / 2, (0.1, 0.1, 0))
    distance = max(x / half_width, y / (half_height * free)) / fill + z
    focus = (low + high) / 2 + (0, (top - bottom) * half_height * distance, 0)
    return np.array([*focus, distance * math.sin(FIELD_OF_VIEW / 2)])


def _in_the_clear(corners: Floats, aspect: float, free: FreeArea | None) -> Floats:
    if free is None:
        return fitted(corners, aspect)
    front = np.column_stack([corners[:, :2], (corners[:, 2].max(),) * 2, (0, 0)])
    sphere = fitted(corners, aspect, free.top, 1 - free.bottom)
    return cleared(sphere, front, free._replace(centred=(free.centred[0], False)))


def seen_with(frame: Frame, sphere: Floats, soft_focus: float = 1.0) -> Frame:
    return replace(frame, focus=as_vector(sphere[:3]), focus_radius=float(sphere[3]), soft_focus=soft_focus)


class StageView:
    """It takes over from the toy's own framing behind the Make door, and while all is held in place."""

    def __init__(self) -> None:
        self._goal: Floats | None = None
        self._stages = np.zeros((2, 4))  # The second follows the first, which follows the goal.
        self._share = 0.0  # of the view that is this one's
        self._soft_focus = 0.0
        # The corners of those that are held, and as of when.
        self._letters: tuple[object, list[Floats]] = (None, [])
        self._age = math.inf  # s, of the goal

    def stand_aside(self) -> None:
        self._share = self._soft_focus = 0.0

    def frame(self, frame: Frame, room: Room, tool: Tool | None, aspect: float, seconds: float) -> Frame:
        """`tool` is the one in hand if it is behind the door."""
        wanted = bool(tool or (room.balloons and room.balloons.column("hold").all()))
        step = 1 - math.exp(-2 * RATE * seconds)
        self._share += (wanted - self._share) * step
        self._soft_focus += ((wanted and bool(tool or room.parts[Banner].letters)) - self._soft_focus) * step
        own = np.array([*frame.focus, frame.focus_radius])
        if self._share < 1e-4:
            self._goal, self._stages[:], self._age = None, own, math.inf
            return frame
        self._age += seconds
        if self._goal is None or (wanted and self._age > LOOK_AGAIN):
            goal = _in_the_clear(self._points(room, tool), aspect, room.free_area)
            if self._goal is None and not self._stages.any():
                self._stages[:], self._share = goal, 1.0
            if self._goal is None or np.abs(goal - self._goal).max() > 0.02 * goal[3]:
                self._goal = goal
            self._age = 0.0
        self._stages += (np.array([self._goal, self._stages[0]]) - self._stages) * step
        sphere = self._stages[1] if wanted else own + (self._stages[1] - own) * self._share
        return seen_with(frame, sphere, self._soft_focus)

    def _points(self, room: Room, tool: Tool | None) -> Floats:
        balloons, rows = room.balloons, room.balloons.rows
        held = rows["hold"] > 0
        if self._letters[0] != (room, balloons.revision):
            outlines = [outline_points(one) for one in balloons.where(held & rows["sewn"])]
            self._letters = (
                (room, balloons.revision),
                [ends(one, axis=0) for one in outlines for ends in (np.min, np.max)],
            )
        framed = held & ~rows["sewn"] if held.any() or (tool and not tool.frames_loose_balloons) else ~held
        fixed = np.isin(rows["identity"], list(room.fixtures))
        # With all of a decoration in view, words that are being typed would be too small to read.
        close = bool(fixed.any() and tool and tool.text_option is Words and room.parts[Banner].identities)
        framed = framed & ~fixed if close else framed | fixed
        ways = (rows["hold_position"] - balloons.state.centers) * held[:, None]
        points = np.vstack([*self._letters[1], *((box + ways)[framed] for box in balloons.boxes())])
        low, high = (points.min(axis=0), points.max(axis=0)) if len(points) else np.array([MIDDLE, MIDDLE])
        spare = SURROUND if close else tool.elbow_room if tool else 0.0
        half = np.maximum((high - low) / 2, (LEAST_HALF, 0.7 * LEAST_HALF, 0)) + (spare, spare, 0)
        return (low + high) / 2 + np.array([-half, half])
