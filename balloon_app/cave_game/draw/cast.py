"""The sprites, strokes and lamps of one frame, as they are gathered."""

import math
from collections import defaultdict

import numpy as np

from balloon_app.cave_game.draw.sprites import Rows, Shape
from balloon_app.cave_game.draw.themes import Light
from balloon_app.cave_game.rules.frame import CaveFrame
from balloon_app.render import strokes
from balloon_app.render.gpu import Uniforms
from balloon_app.render.view import View

LAMPS = 4  # as in shaders/cave/air.glsl


class Cast:
    def __init__(self, frame: CaveFrame, view: View) -> None:
        self.frame = frame
        self.sprites: dict[Shape, list[Rows]] = defaultdict(list)
        self.strokes = [np.zeros((0, strokes.COLUMNS))]
        self.bloom = (0.0, 0.0, 0.0, 0.0)  # see shaders/cave/air.glsl
        self.half_view = np.array(view.half_view) * view.eye[2]  # m
        self._lamps: list[tuple[float, ...]] = []

    @property
    def uniforms(self) -> Uniforms:
        lamps = np.zeros((LAMPS, 8))
        lamps[:, 3] = 1.0
        nearest = sorted(self._lamps, key=lambda lamp: math.dist(lamp[:2], self.frame.position[:2]))[:LAMPS]
        lamps[: len(nearest), :7] = np.reshape(nearest, (-1, 7))
        balloon = self.frame.balloon
        return {
            "lamp_places": lamps[:, :4],
            "lamp_colours": lamps[:, 4:],
            "bloom": self.bloom,
            "player": (*self.frame.position, balloon.radius if balloon else 0.0),
        }

    def shows(self, place: tuple[float, ...], reach: float) -> bool:
        return all(abs(place[i] - self.frame.focus[i]) < self.half_view[i] + reach for i in (0, 1))

    def lamp(self, place: tuple[float, ...], reach: float, colour: Light) -> None:
        self._lamps.append((place[0], place[1], 0.14, reach, *colour))
