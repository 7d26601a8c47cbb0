"""Shadows and glow on the room, drawn small into a buffer that the room's art is multiplied by.

Its colour scales the light that comes from all round, and its alpha the light from the window.
"""

from collections.abc import Sequence
from typing import Any, NamedTuple

import moderngl
import numpy as np
from numpy.typing import NDArray

from balloon_app.base.vectors import axes_round
from balloon_app.draw import shadows
from balloon_app.draw.rows import Rows
from balloon_app.draw.shadows import MOST_TILES, SORT, TILE
from balloon_app.render.gpu import Owner, Quads, Uniforms, uniform_bytes
from balloon_app.render.view import View
from balloon_app.toy.draw import room

TILE_UNIT = 4
CONTACT_REACH = 5.0  # radii within which a balloon darkens a wall
SCENERY_REACH = 2.6  # the same for props and crowds, which are many
GLOW_REACH = 16.0  # radii within which an orb lights a wall
NIGHT = (0.05, 0.065, 0.16)  # what is left of the light from all round while an orb shines
LIT_FACES = 3  # the right wall, the floor and the back wall

# Blend functions. moderngl takes separate factors for alpha, though its type stubs do not say so.
MULTIPLY = (moderngl.ZERO, moderngl.SRC_COLOR)
ADD_COLOUR_MULTIPLY_ALPHA: Any = (moderngl.ONE, moderngl.ONE, moderngl.ZERO, moderngl.SRC_ALPHA)
SCREEN_COLOUR: Any = (moderngl.ONE_MINUS_DST_COLOR, moderngl.ONE, moderngl.ZERO, moderngl.ONE)


class Silhouette(NamedTuple):
    """Something rigid, as the sun sees it."""

    middle: NDArray[np.float64]  # m
    reach: float  # m, half the tile's side
    tile: NDArray[np.uint8]


class Shade(Owner):
    def __init__(self, ctx: moderngl.Context) -> None:
        super().__init__(ctx)
        self._light_axes = axes_round(room.SUN)
        self._tiles = shadows.ShadowTiles(self._light_axes, np.where(room.SUN > 0, room.LOW, room.HIGH))
        self._balloon_tiles, self._prop_tiles = (
            self.texture_of((TILE, TILE * MOST_TILES), 1) for _ in range(2)
        )
        self._props_sent: list[int] = []
        self._near = self.own(Quads(ctx, "room/shade_near", 12, len(room.FACES)))
        self._cast = self.own(Quads(ctx, "room/shade_cast", 12, LIT_FACES, TILE_COUNT=MOST_TILES))

    def draw(
        self,
        rows: Rows,
        view: View,
        target: moderngl.Framebuffer,
        uniforms: Uniforms,
        footprints: NDArray[np.float32],
        silhouettes: Sequence[Silhouette],
        live: bool,
    ) -> None:
        """`footprints` and `silhouettes` are the props': balls like `stand_in_balls`, and tiles."""
        target.use()
        red, green, blue = (0.5 * (night + (1 - night) * view.daylight) for night in NIGHT)
        target.clear(red, green, blue, 0.04 + 0.96 * view.daylight)
        self.ctx.enable_only(moderngl.BLEND)
        self.ctx.blend_func = MULTIPLY
        solid = balls = shadows.stand_in_balls(rows)
        if rows.glowing or rows.crowded:
            solid, crowd = (balls[balls[:, SORT] == sort] for sort in (shadows.SOLID, shadows.CROWDED))
            crowd[:, 3] *= 0.8  # Their shadows overlap, and would add up to black.
            crowd[:, 7] *= 1.2
            footprints = np.vstack([footprints, crowd])
        for some, reach in ((solid, CONTACT_REACH), (footprints, SCENERY_REACH)):
            self._draw_near(some, reach, uniforms)
        self.ctx.blend_func = ADD_COLOUR_MULTIPLY_ALPHA
        casting = {**uniforms, "tiles": TILE_UNIT, "light_axes": uniform_bytes(self._light_axes)}
        self._draw_cast(self._balloon_shadows(rows, live), self._balloon_tiles, casting)
        if silhouettes:
            self._draw_cast(self._prop_shadows(silhouettes), self._prop_tiles, casting)
        if rows.glowing:
            self.ctx.blend_func = SCREEN_COLOUR
            share = 1 / np.count_nonzero(rows.records["glows"])
            self._draw_near(
                balls[balls[:, SORT] == shadows.GLOWING], GLOW_REACH * share**0.25, uniforms, share
            )

    def _draw_near(
        self, balls: NDArray[np.float32], reach: float, uniforms: Uniforms, glow: float = 0.0
    ) -> None:
        if len(balls):
            self._near.draw(balls, {**uniforms, "reach": reach, "glowing": glow})

    def _draw_cast(self, tiles: NDArray[np.float32], texture: moderngl.Texture, uniforms: Uniforms) -> None:
        texture.use(TILE_UNIT)
        self._cast.draw(tiles, uniforms)

    def _balloon_shadows(self, rows: Rows, live: bool) -> NDArray[np.float32]:
        tiles = self._tiles.update(rows, live)
        if self._tiles.changed:
            used = self._tiles.used
            self._balloon_tiles.write(self._tiles.texels[:used], (0, 0, TILE, TILE * used))
        return tiles

    def _prop_shadows(self, silhouettes: Sequence[Silhouette]) -> NDArray[np.float32]:
        if (shown := [id(one.tile) for one in silhouettes]) != self._props_sent:  # Each model keeps its tile.
            self._props_sent = shown
            self._prop_tiles.write(
                np.vstack([one.tile for one in silhouettes]), (0, 0, TILE, TILE * len(shown))
            )
        tiles = np.zeros((len(silhouettes), 12), np.float32)
        tiles[:, :4] = [(*one.middle, one.reach, index) for index, one in enumerate(silhouettes)]
        tiles[:, 7] = 1
        return tiles
