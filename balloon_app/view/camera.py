"""Where a world is seen from, and how that is found for whatever is in it."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from balloon_app.base.errors import checked_array, checked_number
from balloon_app.mesh.checks import MAX_COORDINATE
from balloon_app.mesh.geometry import Floats, unit_rows
from balloon_app.physics.balloon import Balloon
from balloon_app.physics.body import Body

Size = tuple[int, int]  # px

HALF_VIEW = math.tan(math.radians(15))  # m that are seen to each side, one metre ahead, on the shorter side
FILL = 0.84  # of the picture, by what is framed
DISTANCE_RANGE = (1e-4, 1e7)  # m
# These are in radii of the subject: a ball that holds all the balloons, bodies and strings.
SETTING_REACH = 10.0  # An obstacle is framed too, unless that would take more room than this.
FLOOR_REACH = 8.0  # the same for the floor
FOLLOW_BEYOND = 12.0  # A clip's camera stands still, unless the subject travels further than this.
STEADYING = 0.25  # s over which a camera that follows is smoothed


@dataclass(frozen=True, eq=False)
class Camera:
    """It looks at `target` from `distance` metres. Either one that is left out is fitted to the world.

    `target` is a point, or a balloon or a body to follow. At an `azimuth` of 0 degrees the camera is on the
    side of +z, and at 90 of +x. `elevation` is degrees above the level.
    """

    target: ArrayLike | Balloon | Body | None = None
    distance: float | None = None
    azimuth: float = 20.0
    elevation: float = 12.0

    def __post_init__(self) -> None:
        checked: dict[str, object] = {
            "azimuth": checked_number("azimuth", self.azimuth, -1e6, 1e6, "degrees"),
            "elevation": checked_number("elevation", self.elevation, -90, 90, "degrees"),
        }
        if self.distance is not None:
            checked["distance"] = checked_number("distance", self.distance, *DISTANCE_RANGE, "m")
        if not isinstance(self.target, Balloon | Body | None):
            checked["target"] = checked_array("target", self.target, (3,), 10 * MAX_COORDINATE, "m")
        vars(self).update(checked)


class Layout(NamedTuple):
    """What there is to frame at one moment, as points in the world."""

    subject: Floats  # on the balloons, bodies and strings
    obstacles: Floats  # (n, 8, 3): the corners of each that has any
    floor: float | None
    target: Floats | None  # the camera's own, if it has one


class Pose(NamedTuple):
    """A camera with nothing left to fit."""

    target: Floats
    distance: float
    azimuth: float
    elevation: float

    @property
    def axes(self) -> Floats:
        return _axes(self.azimuth, self.elevation)

    @property
    def eye(self) -> Floats:
        return np.asarray(self.target + self.distance * self.axes[2])

    def direction(self, pixel: tuple[float, float], size: Size) -> Floats:
        """The line of sight through a pixel, counted from the top left."""
        aside = (2 * np.divide(pixel, size) - 1) * half_view(size) * (1, -1)
        return unit_rows(np.append(aside, -1) @ self.axes)

    def sees(self, points: Floats, size: Size) -> bool:
        """Whether they are all in the picture."""
        seen = (points - self.eye) @ self.axes.T
        return bool((np.abs(seen[:, :2]) <= -seen[:, 2:] * half_view(size)).all())


def half_view(size: Size) -> tuple[float, float]:
    return HALF_VIEW * size[0] / min(size), HALF_VIEW * size[1] / min(size)


def middle_of(points: Floats) -> Floats:
    return np.asarray((points.min(axis=0) + points.max(axis=0)) / 2)


def radius_of(points: Floats) -> float:
    """Half of their longest side."""
    return float(np.ptp(points, axis=0).max()) / 2


def frame(layout: Layout, camera: Camera, size: Size, fill: float = FILL) -> Pose:
    return frame_clip([layout], camera, size, 1.0, fill)[0]


def frame_clip(
    layouts: Sequence[Layout], camera: Camera, size: Size, rate: float, fill: float = FILL
) -> list[Pose]:
    """A pose for each moment, of which there are `rate` in a second."""
    shown = [layout for layout in layouts if len(layout.subject)]
    path = np.zeros((len(layouts), 3))  # by which the camera is carried along
    if layouts[0].target is not None:
        path = np.array([layout.target for layout in layouts])
    elif shown:
        middles = np.array([middle_of(layout.subject) for layout in shown])
        if radius_of(middles) > FOLLOW_BEYOND * max(radius_of(layout.subject) for layout in shown):
            moments = [moment for moment, layout in enumerate(layouts) if len(layout.subject)]
            filled = [np.interp(range(len(layouts)), moments, along) for along in middles.T]
            path = _smoothed(np.column_stack(filled), round(STEADYING * rate))

    if np.ptp(path, axis=0).any():
        points = np.vstack([layout.subject - at for layout, at in zip(layouts, path, strict=True)])
        points = np.vstack([1.5 * points, np.zeros((1, 3))])  # with room round it, to see it move by
    else:
        points = _with_setting(np.vstack([layout.subject for layout in layouts]), layouts) - path[0]
    axes, centred = _axes(camera.azimuth, camera.elevation), layouts[0].target is not None
    target, distance = _fitted(points @ axes.T, fill * np.array(half_view(size)), centred)
    distance = camera.distance or float(np.clip(distance, *DISTANCE_RANGE))
    return [Pose(at + target @ axes, distance, camera.azimuth, camera.elevation) for at in path]


def _axes(azimuth: float, elevation: float) -> Floats:
    """Rows: right, up and backward."""
    turn, rise = math.radians(azimuth), math.radians(elevation)
    right = np.array([math.cos(turn), 0.0, -math.sin(turn)])
    back = np.array([math.sin(turn) * math.cos(rise), math.sin(rise), math.cos(turn) * math.cos(rise)])
    return np.array([right, np.cross(back, right), back])


def _smoothed(path: Floats, reach: int) -> Floats:
    padded = np.pad(path, ((reach, reach), (0, 0)), "reflect", reflect_type="odd")
    weights = np.hanning(2 * reach + 3)[1:-1]
    return np.column_stack([np.convolve(along, weights / weights.sum(), "valid") for along in padded.T])


def _with_setting(subject: Floats, layouts: Sequence[Layout]) -> Floats:
    """Add the obstacles and the floor that can be shown without making the subject a speck."""
    boxes = np.concatenate([layout.obstacles for layout in (layouts[0], layouts[-1])])
    floor = layouts[0].floor
    if not len(subject):
        bare = np.array([(-1, 0, -1), (1, 1, 1)]) + (0, floor or 0.0, 0)
        return boxes.reshape(-1, 3) if len(boxes) else bare
    middle, radius = middle_of(subject), radius_of(subject)
    near = np.ptp(np.hstack([boxes, np.broadcast_to(middle, boxes.shape)]), axis=1).max(axis=1, initial=0)
    points = np.vstack([subject, *boxes[near < 2 * SETTING_REACH * radius]])
    if floor is not None and 0 < middle[1] - floor < FLOOR_REACH * radius:
        points = np.vstack([points, subject * (1, 0, 1) + (0, floor, 0)])
    return points


def _fitted(points: Floats, slopes: Floats, centred: bool) -> tuple[Floats, float]:
    """The target and the least distance that show all these points. Both are along the camera's axes.

    `slopes` are those of the picture's sides. A `centred` camera must look at the origin.
    """
    across, leeway = points[:, :2], points[:, 2:] * slopes
    high, low = (across + leeway).max(axis=0), (across - leeway).min(axis=0)
    if centred:
        return np.zeros(3), float((np.maximum(high, -low) / slopes).max())
    depth = middle_of(points)[2]
    return np.append((high + low) / 2, depth), float(((high - low) / (2 * slopes)).max() - depth)
