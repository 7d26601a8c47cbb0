"""The map of as much of the cave as has been seen."""

import math

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from balloon_app.base.vectors import Vector
from balloon_app.cave import Level
from balloon_app.cave_game.rules.frame import CaveFrame
from balloon_app.cave_game.rules.space import CELL, to_world
from balloon_app.cave_game.screens import style
from balloon_app.ui import theme
from balloon_app.ui.canvas import Canvas, Rect
from balloon_app.ui.inputs import Point

REPAINT_SECONDS = 0.2
_PASSAGE = (150, 190, 220)


def _paint(level: Level, explored: NDArray[np.bool_]) -> Image.Image:
    """Passages with a bright edge, fading out where they have not been seen."""
    room = level.distance.values
    seen = Image.fromarray(explored.astype(np.uint8) * 255).resize(
        room.shape[::-1], Image.Resampling.BILINEAR
    )
    opacity = np.clip(0.5 + 2 * room, 0, 1) * np.clip(1.3 - 0.8 * room, 0.42, 1) * np.asarray(seen)
    picture = Image.new("RGB", seen.size, _PASSAGE)
    picture.putalpha(Image.fromarray(opacity.astype(np.uint8)))
    return picture


class ExploredMap:
    def __init__(self) -> None:
        self._level: Level | None = None
        self._explored: object = None
        self._picture = Image.new("RGBA", (1, 1))
        self._painted_at = -math.inf

    def draw(
        self,
        ui: Canvas,
        room: Rect,
        level: Level,
        frame: CaveFrame,
        colour: int,
        align: Point,
        glass: float = 1.0,
    ) -> None:
        """As large as fits in `room`; `align` runs from (0, 0), its top left, to (1, 1).

        `glass` is how much its backing hides.
        """
        stale = frame.explored is not self._explored and ui.time > self._painted_at + REPAINT_SECONDS
        if stale or level is not self._level:
            self._level, self._explored, self._painted_at = level, frame.explored, ui.time
            self._picture = _paint(level, frame.explored)
        rows, columns = (side - 1 for side in level.walls.shape)
        scale = min((room.w - 12) / columns, (room.h - 12) / rows)
        width, height = columns * scale + 12, rows * scale + 12
        card = Rect(
            room.x + align[0] * (room.w - width), room.y + align[1] * (room.h - height), width, height
        )
        ui.rect(card, theme.faded(style.GLASS, glass), 14)
        page = card.inset(6)
        ui.image("cave map", self._picture, page)

        def spot(place: Vector) -> Point:
            return page.x + scale * place[0] / CELL, page.y - scale * place[1] / CELL

        def known(place: Vector) -> bool:
            return bool(frame.explored[round(-place[1] / CELL), round(place[0] / CELL)])

        dot = 1.2 + 0.55 * scale
        for vent in frame.vents:
            if known(vent.mouth):
                ui.disc(spot(vent.mouth), 0.8 * dot, style.GAS)
        for checkpoint in frame.checkpoints:
            if known(checkpoint.center):
                diamond = 2 * dot * np.array([(0, -1), (0.75, 0), (0, 1), (-0.75, 0)]) + spot(
                    checkpoint.center
                )
                ui.polygon(diamond, style.DIM if checkpoint.lit_for is None else style.GOLD)
        for firefly in frame.fireflies:  # These show through the rock, as the reason to explore.
            ui.disc(
                spot(firefly), (0.55 + 0.15 * math.sin(4 * ui.time + 9 * firefly[0])) * dot, style.FIREFLY
            )
        if frame.ghost:
            ui.disc(spot(frame.ghost[0]), 1.3 * dot, theme.faded(theme.WHITE, 0.6))
        sun = spot(tuple(to_world(level.finish)))
        ui.disc(sun, 1.4 * dot, style.PALE)
        for angle in 0.4 * ui.time + np.arange(8) * math.pi / 4:
            ui.line(np.outer((2.0, 3.0), (math.cos(angle), math.sin(angle))) * dot + sun, style.GOLD, 1.3)
        ui.disc(spot(frame.position), 1.5 * dot + 1.2, theme.WHITE)
        ui.disc(spot(frame.position), 1.5 * dot, colour)
