"""Ink as GL textures, brought up to date tile by tile, and the uniforms that draw it."""

import moderngl
import numpy as np

from balloon_app.mesh.geometry import Indices
from balloon_app.mesh.texture import SkinTexture
from balloon_app.render.gpu import Owner, Uniforms
from balloon_app.scene.decor.decoration import Mark, Stamp
from balloon_app.scene.decor.tiles import TILE, TileGrid, changed_boxes, tile_grid
from balloon_app.scene.frame import Appearance

TILES_ACROSS = 64
INDEX_WIDTH = 2048  # texels
INK_DEFINES = {"TILE": TILE, "TILES_ACROSS": TILES_ACROSS, "INDEX_WIDTH": INDEX_WIDTH}
INK_UNITS = {"ink_tiles": 6, "ink_index": 7}  # texture units that no surroundings use
PRINT_HAZE = 0.3  # rad: a sharp window's panes would hide white words, or pass for part of a photo
TILES_A_FRAME, MOST_FRAMES = 32, 12  # for inking a large mark, which would stall one frame
SPARE_SHEETS = 3  # kept after their last use, as for undoing a pop


class InkSheet(Owner):
    """One skin's ink. Only tiles that have had ink take up room; slot 0 is clear, and stands for the rest."""

    def __init__(self, ctx: moderngl.Context, grid: TileGrid) -> None:
        super().__init__(ctx)
        self.grid = grid
        self.marks: tuple[Mark, ...] = ()
        self.texture: SkinTexture | None = None
        self.drawer = 0  # the key of the balloon that last changed it
        self._slots = np.zeros((-(-6 * int(grid.counts.prod()) // INDEX_WIDTH), INDEX_WIDTH), np.uint16)
        self._used = 1
        self._stale, self._pace = np.zeros(0, np.int64), TILES_A_FRAME
        self._texels = np.zeros((1, TILE, TILES_ACROSS, TILE, 4), np.uint8)
        self._send(np.zeros(1, np.int64), afresh=True)

    def shows(self, balloon: Appearance) -> bool:
        return self.texture is balloon.texture and self.marks == balloon.decoration.marks

    def update(self, balloon: Appearance) -> None:
        """Note which tiles differ on this balloon. `catch_up` inks them."""
        if self.texture is balloon.texture:
            stale = self.grid.touched(changed_boxes(self.marks, balloon.decoration.marks))
        else:
            stale = np.arange(len(self.grid.keys))
        self.marks, self.texture, self.drawer = balloon.decoration.marks, balloon.texture, balloon.key
        self._stale = np.union1d(self._stale, stale)
        self._pace = max(TILES_A_FRAME, -(-len(self._stale) // MOST_FRAMES))

    def catch_up(self, at_once: bool) -> None:
        if not len(self._stale):
            return
        stale, self._stale = np.split(self._stale, [len(self._stale) if at_once else self._pace])
        grid, rows, slots, used = self.grid, len(self._texels), self._slots.reshape(-1), self._used
        for tiles, texels in grid.inked(stale, self.marks, self.texture):
            keys = grid.keys[tiles]
            fresh = keys[(slots[keys] == 0) & texels.reshape(len(keys), -1).any(axis=1)]
            slots[fresh] = self._used + np.arange(len(fresh))
            self._used += len(fresh)
            while self._used > len(self._texels) * TILES_ACROSS:
                self._texels = np.concatenate([self._texels, np.zeros_like(self._texels[:16])])
            self._texels[slots[keys] // TILES_ACROSS, :, slots[keys] % TILES_ACROSS] = texels
        if self._used > used:
            self._index.write(self._slots)
        self._send(np.unique(slots[grid.keys[stale]] // TILES_ACROSS), afresh=len(self._texels) > rows)

    def _send(self, rows: Indices, afresh: bool) -> None:
        width = TILE * TILES_ACROSS
        if afresh:
            self.release()
            self._atlas = self.texture_of((width, TILE * len(self._texels)))
            self._index = self.texture_of((INDEX_WIDTH, len(self._slots)), 1, "u2")
            self._index.filter = moderngl.NEAREST, moderngl.NEAREST
            self._index.write(self._slots)
        for row in range(len(self._texels)) if afresh else rows.tolist():
            self._atlas.write(self._texels[row], (0, TILE * row, width, TILE))
        self._atlas.build_mipmaps(max_level=TILE.bit_length() - 1)

    def use(self) -> None:
        self._atlas.use(INK_UNITS["ink_tiles"])
        self._index.use(INK_UNITS["ink_index"])


class InkSheets:
    """Balloons and scraps with the same skin and marks share a sheet."""

    def __init__(self, ctx: moderngl.Context) -> None:
        self._ctx = ctx
        self._spare: list[InkSheet] = []
        self._in_use: list[InkSheet] = []

    def begin(self) -> None:
        """Call this before asking anew for every sheet that is still wanted."""
        while len(self._spare) > SPARE_SHEETS:
            self._spare.pop(0).release()
        self._spare, self._in_use = self._spare + self._in_use, []

    def sheet_of(self, balloon: Appearance) -> InkSheet:
        fitting = [sheet for sheet in self._in_use + self._spare if sheet.grid.home.skin is balloon.skin]
        sheet = next((sheet for sheet in fitting if sheet.shows(balloon)), None)
        if sheet is None:
            own = (sheet for sheet in fitting if sheet.drawer == balloon.key and sheet in self._spare)
            sheet = next(own, None) or InkSheet(self._ctx, tile_grid(balloon.skin))
            sheet.update(balloon)
        if sheet not in self._in_use:
            self._in_use.append(sheet)
            self._spare = [other for other in self._spare if other is not sheet]
        return sheet

    def catch_up(self, at_once: bool) -> None:
        for sheet in self._in_use:
            sheet.catch_up(at_once)

    def release(self) -> None:
        for sheet in self._in_use + self._spare:
            sheet.release()
        self._spare, self._in_use = [], []


def _has_print(balloon: Appearance) -> bool:
    stamped = any(isinstance(mark, Stamp) for mark in balloon.decoration.marks)
    return stamped or bool(balloon.texture and balloon.texture.partial)


def ink_uniforms(balloon: Appearance, sheet: InkSheet) -> Uniforms:
    """For shaders/balloon/ink.glsl."""
    return {
        "ink_grid": (*sheet.grid.corner, 1 / sheet.grid.cell),
        "ink_cells": tuple(sheet.grid.counts.tolist()),
        # A model's texture would hide all that glows.
        "ink_cover": 0.0 if balloon.texture and balloon.look.glows else balloon.look.ink_cover,
        "ink_haze": PRINT_HAZE * _has_print(balloon),
    }
