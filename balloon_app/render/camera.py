"""A camera that orbits the frame's focus. Screen positions run from 0 to 1, from the top left."""

import math
from functools import lru_cache
from typing import Protocol

import numpy as np
from numpy.typing import NDArray
from pyrr import matrix44

from balloon_app.base.vectors import Ray, Vector

FIELD_OF_VIEW = math.radians(38)  # across the window's shorter side
START_PITCH = math.radians(6)
PITCH_RANGE = (math.radians(-60), math.radians(85))
ZOOM_PER_NOTCH = 1.12
ZOOM_RANGE = (0.45, 5.0)  # times the distance that just fits the focus
LOWEST_EYE = 0.04  # m above the floor
STOOPING, STOOP = (0.05, 0.14), math.radians(30)  # m of focus: low enough for all and for none of this pitch
CLOSE = (1.0, 1.8)  # m of focus radius, likewise
NEAR, FAR = 0.03, 60.0  # m
START_FOCUS, START_FOCUS_RADIUS = (0.0, 0.36, 0.0), 0.36  # m, until it follows a frame


class Focused(Protocol):
    """A frame: the point to look at, and the radius of the sphere round it to keep in view."""

    @property
    def focus(self) -> Vector: ...

    @property
    def focus_radius(self) -> float: ...


def world_to_clip(
    eye: NDArray[np.float64],
    axes: NDArray[np.float64],
    half_view: tuple[float, float],
    near: float,
    far: float,
) -> NDArray[np.float64]:
    """The perspective matrix, for row vectors. The rows of `axes` are right, up and backward."""
    to_eye = np.eye(4)
    to_eye[:3, :3], to_eye[3, :3] = axes.T, -(axes @ eye)
    return to_eye @ _lens(half_view, near, far)


@lru_cache(maxsize=4)
def _lens(half_view: tuple[float, float], near: float, far: float) -> NDArray[np.float64]:
    right, top = half_view[0] * near, half_view[1] * near
    return np.asarray(matrix44.create_perspective_projection_from_bounds(-right, right, -top, top, near, far))


class Camera:
    def __init__(self) -> None:
        self._posed_for: object = None
        self._focus: Vector = START_FOCUS
        self._focus_radius = START_FOCUS_RADIUS
        self.reset()

    def reset(self) -> None:
        """Undo all orbiting and zooming."""
        self._yaw, self._pitch, self._zoom = 0.0, START_PITCH, 1.0

    @property
    def moved(self) -> bool:
        """Whether there is anything for `reset` to undo."""
        return (self._yaw, self._pitch, self._zoom) != (0.0, START_PITCH, 1.0)

    def orbit(self, dx: float, dy: float) -> None:
        """Turn by these radians as if dragging the scene: +dx drags it right, +dy down."""
        self._yaw = (self._yaw - dx) % math.tau
        self._pitch = min(max(self._pitch_above_floor() + dy, PITCH_RANGE[0]), PITCH_RANGE[1]) - self._stoop()

    def zoom(self, notches: float) -> None:
        """Move in by this many wheel notches; negative moves out."""
        wanted = self._zoom * ZOOM_PER_NOTCH ** -min(max(notches, -100), 100)
        self._zoom = min(max(wanted, ZOOM_RANGE[0]), ZOOM_RANGE[1])

    def follow(self, frame: Focused) -> None:
        x, y, z = map(float, frame.focus)
        self._focus = x, y, z
        self._focus_radius = frame.focus_radius

    @property
    def focus(self) -> Vector:
        return self._focus

    @property
    def focus_radius(self) -> float:
        """As zoomed, so that another camera can follow this one."""
        return self._zoom * self._focus_radius

    @property
    def eye(self) -> NDArray[np.float64]:
        return self._pose()[0]

    @property
    def axes(self) -> NDArray[np.float64]:
        """Rows: right, up and backward."""
        return self._pose()[1]

    def _pose(self) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
        """Many ask for it in a frame, so it is kept until the camera moves. The arrays are read-only."""
        setting = self._yaw, self._pitch, self._zoom, self._focus, self._focus_radius
        if setting != self._posed_for:
            pitch = self._pitch_above_floor()
            sin_yaw, cos_yaw = math.sin(self._yaw), math.cos(self._yaw)
            sin_pitch, cos_pitch = math.sin(pitch), math.cos(pitch)
            axes = np.array(
                [
                    (cos_yaw, 0.0, -sin_yaw),
                    (-sin_yaw * sin_pitch, cos_pitch, -cos_yaw * sin_pitch),
                    (sin_yaw * cos_pitch, sin_pitch, cos_yaw * cos_pitch),
                ]
            )
            eye = self._focus + self._distance() * axes[2]
            eye.flags.writeable = axes.flags.writeable = False
            self._posed_for, self._posed = setting, (eye, axes)
        return self._posed

    def half_view(self, aspect: float) -> tuple[float, float]:
        """Half the width and height of what is seen one metre ahead."""
        half_height = math.tan(FIELD_OF_VIEW / 2) / min(aspect, 1.0)
        return half_height * aspect, half_height

    def matrix(self, aspect: float) -> NDArray[np.float64]:
        """From the world to clip space, for row vectors."""
        return world_to_clip(self.eye, self.axes, self.half_view(aspect), NEAR, FAR)

    def ray(self, x: float, y: float, aspect: float) -> Ray:
        """The line of sight through this screen position."""
        half_width, half_height = self.half_view(aspect)
        direction = np.array([(2 * x - 1) * half_width, (1 - 2 * y) * half_height, -1.0]) @ self.axes
        return Ray(tuple(self.eye.tolist()), tuple((direction / np.linalg.norm(direction)).tolist()))

    def project(self, point: Vector, aspect: float) -> tuple[float, float]:
        """Where a point shows on screen. One that is behind the camera lands far outside 0..1."""
        half_width, half_height = self.half_view(aspect)
        right, up, backward = (self.axes @ (np.asarray(point) - self.eye)).tolist()
        depth = max(-backward, 1e-6)
        return 0.5 + 0.5 * right / (depth * half_width), 0.5 - 0.5 * up / (depth * half_height)

    def _distance(self) -> float:
        return self.focus_radius / math.sin(FIELD_OF_VIEW / 2)

    def _pitch_above_floor(self) -> float:
        sine = (LOWEST_EYE - self._focus[1]) / self._distance()
        return max(min(self._pitch + self._stoop(), PITCH_RANGE[1]), math.asin(min(max(sine, -1.0), 0.99)))

    def _stoop(self) -> float:
        """What lies flat on the floor is looked down on. A wide view that is only shifted upward is not."""
        low = min(max((STOOPING[1] - self._focus[1]) / (STOOPING[1] - STOOPING[0]), 0.0), 1.0)
        low *= min(max((CLOSE[1] - self._focus_radius) / (CLOSE[1] - CLOSE[0]), 0.0), 1.0)
        return STOOP * low * low * (3 - 2 * low)
