"""Shadows and glow on the room, drawn small into a buffer that the room's art is multiplied by.

Its colour scales the light that comes from all round, and its alpha the light from the window.
"""

from collections.abc import Sequence
from functools import cache
from typing import Any, NamedTuple

import moderngl
import numpy as np
from numpy.typing import NDArray

from balloon_app.draw import kernels
from balloon_app.draw.painter import DrawnSkin
from balloon_app.render.gpu import Owner, Quads, Uniforms
from balloon_app.render.view import View, axes_round
from balloon_app.toy.draw import room

TILE = 48  # texels along each side of one body's shadow
BLUR_STEPS = 16  # to a texel
MAX_SHADOWS = 64
TILE_UNIT = 4
PENUMBRA = 0.022  # m of blur for each metre that a shadow is thrown
CONTACT_REACH = 5.0  # radii within which a balloon darkens a wall
SCENERY_REACH = 2.6  # the same for props and crowds, which are many
# Light from all round is taken to come rather from the viewer's side, so that a hovering balloon's soft
# shadow lies in view behind it and not below the picture's edge. A ball moves by this times its gap.
FLOOR_SLANT = np.array([0.15, -0.68, -1.8])
MAX_SLANTED_GAP = 0.28  # m
GLOW_REACH = 16.0  # radii within which an orb lights a wall
NIGHT = np.array([0.05, 0.065, 0.16])  # what is left of the light from all round while an orb shines
LIT_FACES = (1, 2, 4)  # the right wall, the floor and the back wall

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
        self._tiles = self.texture_of((TILE, TILE * MAX_SHADOWS), 1)
        self._near = self.own(Quads(ctx, "room/shade_near", 12))
        self._cast = self.own(Quads(ctx, "room/shade_cast", 12, TILE_COUNT=MAX_SHADOWS))
        self._light_axes = axes_round(room.SUN)

    def draw(
        self,
        bodies: Sequence[DrawnSkin],
        view: View,
        target: moderngl.Framebuffer,
        uniforms: Uniforms,
        balls: NDArray[np.float64],
        silhouettes: Sequence[Silhouette],
    ) -> None:
        """`balls` and `silhouettes` are the scenery's."""
        target.use()
        red, green, blue = 0.5 * (NIGHT + (1 - NIGHT) * view.daylight)
        target.clear(red, green, blue, 0.04 + 0.96 * view.daylight)
        self.ctx.enable_only(moderngl.BLEND)
        self.ctx.blend_func = MULTIPLY
        solid = [body for body in bodies if not (body.look.glows and body.radius)]
        self._near.draw(
            np.vstack([_near_rows(_balls_of(solid), CONTACT_REACH), _near_rows(balls, SCENERY_REACH)]),
            {**uniforms, "glowing": 0.0},
        )
        self.ctx.blend_func = ADD_COLOUR_MULTIPLY_ALPHA
        self._tiles.use(TILE_UNIT)
        casting = {**uniforms, "tiles": TILE_UNIT, "light_axes": self._light_axes}
        self._cast.draw(self._cast_rows(solid[-MAX_SHADOWS:]), casting)
        self._cast.draw(self._silhouette_rows(silhouettes), casting)
        self.ctx.blend_func = SCREEN_COLOUR
        orbs = [body for body in bodies if body.look.glows]
        share = 1 / max(len(orbs), 1)
        self._near.draw(_near_rows(_balls_of(orbs), GLOW_REACH * share**0.25), {**uniforms, "glowing": share})

    def _silhouette_rows(self, silhouettes: Sequence[Silhouette]) -> NDArray[np.float64]:
        if silhouettes:
            tiles = np.vstack([one.tile for one in silhouettes])
            self._tiles.write(tiles, viewport=(0, 0, TILE, len(tiles)))
        return np.array(
            [
                (*one.middle, one.reach, index, 0, 0, 0, face, 0, 0, 0, 0)
                for index, one in enumerate(silhouettes)
                for face in LIT_FACES
            ]
        )

    def _cast_rows(self, bodies: Sequence[DrawnSkin]) -> NDArray[np.float64]:
        """Picture each body as the light sees it, and list a quad for each face that it may fall on."""
        if not bodies:
            return np.zeros((0, 12))
        tiles = np.zeros((len(bodies), TILE, TILE), np.float32)
        centers = np.array([body.center for body in bodies])
        throws = ((centers - np.where(room.SUN > 0, room.LOW, room.HIGH)) / room.SUN).min(axis=1)
        axes, blurs, rows = self._light_axes.astype(np.float32), [], np.zeros((len(bodies), 12))
        for body, throw, tile, row in zip(bodies, throws.tolist(), tiles, rows, strict=True):
            surface = body.surface
            grain = surface.topology.rest_edge * (body.balloon.inflation if body.balloon else 0.0)
            blur, layers = max(PENUMBRA * throw, 0.5 * grain, 0.003), 2 if body.radius else 1
            row[:3] = fit = kernels.splat_shadow(
                surface.vertices, surface.areas, axes, 3 * blur, layers, tile
            )
            row[4:7] = body.colour * body.look.transmission
            blurs.append(_blurring(round(BLUR_STEPS * max(blur * TILE / (2 * fit[2]), 0.7))))
        rows[:, 3], rows[:, 8] = np.arange(len(bodies)), throws
        rows = np.repeat(rows, len(LIT_FACES), axis=0)
        rows[:, 7] = LIT_FACES * len(bodies)
        gauss = np.array(blurs)
        texels = (np.clip(gauss @ tiles @ gauss, 0, 1) * 255).astype(np.uint8)
        self._tiles.write(texels, viewport=(0, 0, TILE, TILE * len(bodies)))
        return rows


@cache
def _blurring(width: int) -> NDArray[np.float32]:
    """The matrix that blurs a tile along one axis, by this many of BLUR_STEPS."""
    steps, sigma = np.arange(TILE, dtype=np.float32), width / BLUR_STEPS
    # Clipped, because weights much smaller than this become denormals, which are slow.
    return np.exp(-np.minimum(0.5 * ((steps[:, None] - steps) / sigma) ** 2, 25)) / (2.5066 * sigma)


def _balls(body: DrawnSkin) -> list[list[float]]:
    """Light spreads too widely for an orb's shape to matter."""
    if body.look.glows and body.radius:
        return [[*body.center, body.radius]]
    return body.balls()


def _balls_of(bodies: Sequence[DrawnSkin]) -> NDArray[np.float64]:
    return np.array(
        [(*ball, *body.colour, body.look.transmission) for body in bodies for ball in _balls(body)]
    )


def _near_rows(balls: NDArray[np.float64], reach: float) -> NDArray[np.float64]:
    """A quad for each ball and each face of the room within `reach` radii of it."""
    if not len(balls):
        return np.zeros((0, 12))
    gaps = np.stack([balls[:, :3] - room.LOW, room.HIGH - balls[:, :3]], axis=2).reshape(-1, 6)
    ball, face = np.nonzero(gaps < reach * balls[:, 3:4])
    rows = np.zeros((len(ball), 12))
    rows[:, :8], rows[:, 8], rows[:, 9] = balls[ball], face, reach * balls[ball, 3]
    floor = face == room.FACES.index("floor")
    rows[floor, :3] += np.outer(np.clip(rows[floor, 1] - rows[floor, 3], 0, MAX_SLANTED_GAP), FLOOR_SLANT)
    return rows
