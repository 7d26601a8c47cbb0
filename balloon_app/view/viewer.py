"""A world that is being watched: its clock, its camera, and what keys and the mouse do."""

import math
from dataclasses import replace

import numpy as np

from balloon_app.base.tick import Ticker
from balloon_app.mesh.checks import MAX_COORDINATE
from balloon_app.mesh.geometry import unit_rows
from balloon_app.physics.obstacle import Obstacle
from balloon_app.physics.raycast import Hit, first_hit
from balloon_app.ui.inputs import Button, Click, Focus, Input, Key, Move, Point, Wheel
from balloon_app.view.camera import DISTANCE_RANGE, Size, frame, half_view, middle_of
from balloon_app.view.hand import Hand
from balloon_app.view.offline import EachTick, most_stretch
from balloon_app.view.snapshot import Reader
from balloon_app.view.stretch import top_of_scale

LONGEST_FRAME = 0.1  # s: a world that is slower than this runs in slow motion
FILL = 0.68  # of the window, by what is framed: this keeps it clear of the controls
TURN_PER_HEIGHT = 180.0  # degrees, for a drag as long as the window is high
ZOOM_PER_NOTCH = 1.15
CLICK_SLOP = 4.0  # px that the pointer may move in a click
CHASING_RATE = 4.0  # 1/s, at which the camera closes on what has left the picture
KEYS = {"Space": "pause", ".": "step", "Right": "step", "S": "stretch", "F": "frame", "Escape": "close"}


class Viewer:
    def __init__(self, reader: Reader, each_tick: EachTick, size: Size, paused: bool = False) -> None:
        self.reader, self.size, self.paused, self.closed = reader, size, paused, False
        self.shot = reader.read()
        self.pose = frame(self.shot.layout, reader.camera, size, FILL)
        self.top_stretch = top_of_scale(most_stretch(self.shot))
        self.handled = False  # whether the mouse has been used on it
        self._each_tick, self._ticker, self._steps = each_tick, Ticker(LONGEST_FRAME), 0
        self._framing = True  # until the user zooms or pans
        self._chasing = False
        self._press: Click | None = None
        self._pointer: Point = (0.0, 0.0)
        self._dragged = False  # whether the press is too long a move for a click
        self._hand: Hand | None = None
        self._poking: list[Hand] = []

    def act(self, action: str) -> None:
        match action:
            case "pause":
                self.paused = not self.paused
            case "step":
                self.paused, self._steps = True, self._steps + 1
            case "stretch":
                self.reader.by_stretch, self.top_stretch = not self.reader.by_stretch, 1.0
            case "frame":
                self._framing = self._chasing = True
            case "close":
                self.closed = True

    def handle(self, event: Input) -> None:
        self.handled |= isinstance(event, Click | Wheel)
        match event:
            case Key(position, down=True):
                self.act(KEYS.get(position, ""))
            case Click(down=True) if not self._press:
                self._begin(event)
            case Click(down=False) if self._press and event.button == self._press.button:
                self._end(poke=not self._dragged)
            case Move(at) if self._press:
                self._drag(self._press, at)
            case Wheel(notches):
                distance = self.pose.distance * ZOOM_PER_NOTCH ** -min(max(notches, -50), 50)
                self.pose = self.pose._replace(distance=float(np.clip(distance, *DISTANCE_RANGE)))
                self._framing = False
            case Focus(gained=False):
                self._end(poke=False)

    def update(self, seconds: float) -> bool:
        """Let this much real time pass. Returns whether there is anything new to draw."""
        ticks, self._steps = self._steps + (0 if self.paused else self._ticker.advance(seconds)), 0
        for _ in range(ticks):
            self._tick()
        before, pose = self.shot, self.pose
        if ticks or self.reader.by_stretch != (before.stretches is not None):
            self.shot = self.reader.read()
            self.top_stretch = max(self.top_stretch, top_of_scale(most_stretch(self.shot)))
        old, new = before.layout, self.shot.layout
        if old.target is not None and new.target is not None and not self._hand:
            self.pose = self.pose._replace(target=self.pose.target + (new.target - old.target))
        elif self._chasing and not self._press and len(old.subject) == len(new.subject) > 0:
            moved = middle_of(new.subject) - middle_of(old.subject)
            self.pose = self.pose._replace(target=self.pose.target + moved)
        if self._framing and not self._press:
            self._keep_in_view(seconds)
        return self.shot is not before or not np.array_equal(self.pose.eye, pose.eye)

    def let_go(self) -> None:
        """Leave nothing of the mouse's in the world."""
        self._end(poke=False)
        while self._poking:
            self._poking.pop().release()

    def _tick(self) -> None:
        if self._each_tick:
            self._each_tick(self.reader.world)
        self._poking = [hand for hand in self._poking if hand.tick()]
        if self._hand and not self._hand.tick():
            self._end(poke=False)
        self.reader.world.step()
        self.reader.note_tick()

    def _keep_in_view(self, seconds: float) -> None:
        """The camera stands still for as long as it sees everything."""
        camera, layout, pose = self.reader.camera, self.shot.layout, self.pose
        if camera.target is None and camera.distance is None:
            self._chasing |= not pose.sees(layout.subject, self.size)
        if self._chasing:
            goal = frame(
                layout, replace(camera, azimuth=pose.azimuth, elevation=pose.elevation), self.size, FILL
            )
            share, zoom = 1 - math.exp(-CHASING_RATE * seconds), goal.distance / pose.distance
            way = goal.target - pose.target
            self.pose = pose._replace(target=pose.target + share * way, distance=pose.distance * zoom**share)
            arrived = np.linalg.norm(way) / pose.distance + abs(zoom - 1) < 0.01
            self._chasing = not (arrived and (self.paused or not self._travelling()))

    def _travelling(self) -> bool:
        """Whether any balloon would cross the picture in a few seconds."""
        return bool(np.abs(self.reader.world.state.velocities).max(initial=0) > 0.05 * self.pose.distance)

    def _begin(self, press: Click) -> None:
        self._press, self._pointer, self._dragged = press, press.at, False
        if press.button == Button.LEFT and not press.shift and (hit := self._pick(press.at)):
            self._hand = Hand(self.reader.world, hit)

    def _pick(self, at: Point) -> Hit | None:
        """Obstacles are passed through, as one that is in the way is drawn as glass."""
        world, direction = self.reader.world, self.pose.direction(at, self.size)
        hit = first_hit([*world.balloons, *world.bodies], self.pose.eye, direction, 100 * MAX_COORDINATE)
        return None if hit is None or isinstance(hit.thing, Obstacle) else hit

    def _drag(self, press: Click, at: Point) -> None:
        pose, (right, down) = self.pose, np.subtract(at, self._pointer) / self.size[1]
        self._pointer, self._dragged = at, self._dragged or math.dist(at, press.at) > CLICK_SLOP
        if self._hand:  # It stays as far from the eye as it was.
            direction, back = pose.direction(at, self.size), pose.axes[2]
            self._hand.target = pose.eye + direction * (
                (self._hand.start - pose.eye) @ back / (direction @ back)
            )
        elif press.button == Button.LEFT and not press.shift:
            elevation = min(max(pose.elevation + TURN_PER_HEIGHT * down, -89.0), 89.0)
            self.pose = pose._replace(
                azimuth=(pose.azimuth - TURN_PER_HEIGHT * right) % 360, elevation=elevation
            )
        else:
            height = 2 * pose.distance * half_view(self.size)[1]
            self.pose = pose._replace(target=pose.target + height * np.array([-right, down, 0]) @ pose.axes)
            self._framing = self._chasing = False

    def _end(self, poke: bool) -> None:
        hand, self._hand, self._press = self._hand, None, None
        if hand and poke:
            hand.poke(unit_rows(hand.start - self.pose.eye))
            self._poking.append(hand)
        elif hand:
            hand.release()
