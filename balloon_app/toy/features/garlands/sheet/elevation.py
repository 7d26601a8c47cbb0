"""A picture of the decorations from straight ahead, and where their measurements lie in it."""

import math
from dataclasses import replace
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
from PIL import Image

from balloon_app.base.vectors import as_vector
from balloon_app.mesh.geometry import Floats
from balloon_app.render.camera import FIELD_OF_VIEW, START_PITCH, Camera
from balloon_app.scene.frame import NO_PARTICLES
from balloon_app.toy.features.cards.rules.banner import Banner
from balloon_app.toy.features.garlands.design import PERSON_HEIGHT, Piece
from balloon_app.toy.features.garlands.rules.builder import Builder
from balloon_app.toy.features.garlands.rules.plans import WEIGHT_SIZE, plan_of, weight_name
from balloon_app.toy.features.garlands.rules.stage import PERSON_HALF_WIDTH, corners_of
from balloon_app.toy.features.garlands.shopping import design_of
from balloon_app.toy.rules.frame import NO_SCENERY
from balloon_app.toy.rules.room import Room
from balloon_app.toy.rules.toy import Toy

if TYPE_CHECKING:
    from balloon_app.toy.draw.renderer import Renderer

# From far off, what is near and what is far are nearly to one scale.
STANDING_BACK, DISTANCES = 4.0, (8.0, 45.0)  # times the size of what is shown; and the least and most m
PITCH = math.radians(4)
ASPECTS = (1.5, 3.2)  # the picture's width over its height
MARGIN = 1.16
ON_THE_FLOOR = 0.15  # m: a garland that comes this low is measured from the floor


class Extent(NamedTuple):
    """Of one thing in the picture."""

    width: float  # m
    height: float
    above_floor: float
    # Its leftmost, rightmost, lowest and highest points, from (0, 0) at the bottom left of the picture to 1.
    ends: Floats


class Elevation(NamedTuple):
    picture: Image.Image
    pieces: tuple[Extent, ...]  # in the design's order
    words: Extent | None
    whole: Extent  # of those together
    person: Extent | None


class _Lens(Camera):
    """It stands at any distance, and takes in just as much as it is told to."""

    def __init__(self, focus: Floats, distance: float) -> None:
        super().__init__()
        self._focus, self._focus_radius = as_vector(focus), distance * math.sin(FIELD_OF_VIEW / 2)
        self.orbit(0, PITCH - START_PITCH)
        self.half = (1.0, 1.0)

    def half_view(self, aspect: float) -> tuple[float, float]:
        return self.half

    def seen(self, points: Floats) -> Floats:
        """From -1 to 1, rightwards and upwards."""
        ways = (points - self.eye) @ self.axes.T
        return np.asarray(ways[:, :2] / -ways[:, 2:] / self.half)


def elevation(toy: Toy, renderer: "Renderer", pixels: int) -> Elevation:
    """Of a room with a piece or words in it. The picture is this many pixels wide."""
    room, frame = toy.room, toy.frame()
    pieces = [_points_of(room, piece) for piece in design_of(room).pieces]
    letters = [one.positions for one in room.balloons.found(room.parts[Banner].identities)]
    words = np.vstack(letters) if letters else None
    feet = Builder.of(room).stage.person if pieces else None
    outline = [(PERSON_HALF_WIDTH, 0, 0), (-PERSON_HALF_WIDTH, 0, 0), (0, PERSON_HEIGHT, 0)]
    person = None if feet is None else feet + outline

    whole = np.vstack([*pieces, *letters])
    shown = whole if person is None else np.vstack([whole, person])
    low, high = shown.min(axis=0) * (1, not pieces, 1), shown.max(axis=0)
    size = float((high - low).max())
    distance = np.clip(STANDING_BACK * size, *DISTANCES) if frame.scenery.hall else 1.5 * size
    camera = _Lens((low + high) / 2, float(distance))
    across, upward = MARGIN * abs(camera.seen(np.vstack([shown, low]))).max(axis=0)
    height = max(round(pixels / float(np.clip(across / upward, *ASPECTS))), 1)
    across = float(max(across, upward * pixels / height))
    camera.half = across, across * height / pixels

    def extent(points: Floats) -> Extent:
        places = (camera.seen(points) + 1) / 2
        ends = [places[:, 0].argmin(), places[:, 0].argmax(), points[:, 1].argmin(), places[:, 1].argmax()]
        wide, tall, _ = np.ptp(points, axis=0).tolist()
        return Extent(wide, tall, float(points[:, 1].min()), places[ends])

    scenery = replace(frame.scenery, cords=NO_SCENERY.cords)  # A tool's handles are among them.
    tidy = replace(frame, pointer=None, scraps=(), particles=NO_PARTICLES, scenery=scenery)
    return Elevation(
        renderer.capture(tidy, camera, (pixels, height)),
        tuple(map(extent, pieces)),
        None if words is None else extent(words),
        extent(whole),
        None if person is None else extent(person),
    )


def _points_of(room: Room, piece: Piece) -> Floats:
    """Its skins as they lie, and its feet if it stands on the floor."""
    builder = Builder.of(room)
    parts = [one.positions for one in builder.balloons_of(piece)]
    points = np.vstack([*parts, corners_of(piece)] if piece.due or not parts else parts)
    if weight := builder.weights.places.get(weight_name(piece)):  # It may have been moved, or lifted off.
        return np.vstack([np.subtract(weight, (0, WEIGHT_SIZE[1] / 2, 0)), points])
    if piece.kind != "garland":
        return np.vstack(
            [plan_of(piece).line.points[[0, -1]] * (1, 0, 1), points.clip((-np.inf, 0, -np.inf))]
        )
    lowest = points[points[:, 1].argmin()]
    return np.vstack([lowest * (1, 0, 1), points]) if lowest[1] < ON_THE_FLOOR else points
