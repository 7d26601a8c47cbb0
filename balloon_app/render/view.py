"""What every pass needs to know about one picture: the point of view and the main light."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike, NDArray

from balloon_app.base.vectors import norm
from balloon_app.render.camera import FAR, NEAR, Camera, world_to_clip
from balloon_app.render.gpu import Uniforms, uniform_bytes


@dataclass(frozen=True)
class View:
    matrix: NDArray[np.float64]  # from the world to clip space, for row vectors
    eye: NDArray[np.float64]  # m
    axes: NDArray[np.float64]  # rows: right, up, backward
    half_view: tuple[float, float]  # m, of what is seen one metre ahead
    size: tuple[int, int]  # px
    time: float  # s
    light_direction: NDArray[np.float64]  # unit, towards the light
    daylight: float = 1.0  # scales all light but the balloons' own

    @classmethod
    def through(
        cls,
        camera: Camera,
        size: tuple[int, int],
        time: float,
        light: NDArray[np.float64],
        daylight: float = 1.0,
    ) -> "View":
        eye, axes, half_view = camera.eye, camera.axes, camera.half_view(size[0] / size[1])
        return cls(
            world_to_clip(eye, axes, half_view, NEAR, FAR), eye, axes, half_view, size, time, light, daylight
        )

    @property
    def pixel_angle(self) -> float:
        """The width in metres of a pixel one metre ahead."""
        return 2 * self.half_view[1] / self.size[1]

    def nominal_pixel(self, point: NDArray[np.float64]) -> float:
        """Metres at `point` that fill a 720th of the picture's shorter side."""
        return 2 * min(self.half_view) / 720 * norm(point - self.eye)

    @cached_property
    def uniforms(self) -> Uniforms:
        """The values that shaders/common/view.glsl declares."""
        axes = uniform_bytes(self.axes)
        return {
            "world_to_clip": uniform_bytes(self.matrix),
            "eye": uniform_bytes(self.eye),
            "eye_right": axes[:12],
            "eye_up": axes[12:24],
            "eye_back": axes[24:],
            "light_direction": uniform_bytes(self.light_direction),
            "half_view": self.half_view,
            "pixel_angle": self.pixel_angle,
            "time": self.time % 3600,  # Float32 would make animation stutter after some hours.
            "daylight": self.daylight,
        }


def linear(colour: ArrayLike) -> NDArray[np.float64]:
    """From sRGB to linear light."""
    encoded = np.asarray(colour, dtype=np.float64)
    return np.where(encoded < 0.04045, encoded / 12.92, ((encoded + 0.055) / 1.055) ** 2.4)
