"""Turning and zooming the view with the mouse, keys or a stick."""

from collections import Counter

from balloon_app.base.tick import LONGEST_FRAME
from balloon_app.base.vectors import Ray
from balloon_app.render.camera import Camera
from balloon_app.shell.mode import Size
from balloon_app.ui.inputs import Focus, Input, Intent, Move, Point, Turn, Wheel

TURN_PER_HEIGHT = 2.6  # radians for a drag as long as the window is high
KEY_TURN_SPEED = 0.6  # window heights of drag a second


class ViewControl:
    def __init__(self, camera: Camera) -> None:
        self.size = (1, 1)  # px
        self.dragged_from: Point | None = None  # while a drag turns the view
        self._camera = camera
        self._keys: Counter[str] = Counter()  # which of "left" and "right" are held

    def ray(self, at: Point) -> Ray:
        width, height = self.size
        return self._camera.ray(at[0] / width, at[1] / height, width / height)

    def handle(self, event: Input) -> None:
        match event:
            case Move(at) if start := self.dragged_from:
                self._turn((at[0] - start[0]) / self.size[1], (at[1] - start[1]) / self.size[1])
                self.dragged_from = at
            case Turn(by):
                self._turn(*by)
            case Wheel(notches, ctrl=True):
                self._camera.zoom(notches)
            case Intent("left" | "right"):
                self._keys[event.name] = event.down
            case Focus(gained=False):
                self.dragged_from = None
                self._keys.clear()

    def update(self, seconds: float, size: Size) -> None:
        self.size = size
        if way := self._keys["right"] - self._keys["left"]:
            self._turn(KEY_TURN_SPEED * way * min(seconds, LONGEST_FRAME), 0)

    def _turn(self, dx: float, dy: float) -> None:
        self._camera.orbit(TURN_PER_HEIGHT * dx, TURN_PER_HEIGHT * dy)
