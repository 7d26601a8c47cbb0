"""Where ink is kept: in small square tiles that are found by a place on the skin, so a mesh needs no UVs.

Home space is cut into cells. A cell has a tile for each of the six ways, ±x, ±y and ±z, that the skin in it
mostly faces, which shows the skin as seen from that way. shaders/balloon/ink.glsl looks them up.
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import lru_cache

import numpy as np

from balloon_app.mesh.geometry import Floats, Indices
from balloon_app.mesh.skin import Skin
from balloon_app.mesh.texture import Pixels, SkinTexture
from balloon_app.scene.decor import kernels
from balloon_app.scene.decor.decoration import Mark, PenLine
from balloon_app.scene.decor.home import HomeSkin, home_skin
from balloon_app.scene.decor.inking import box_of, ink_at, overlap

TILE = 32  # texels along a side. The outer ones lie on the cell's walls, so that tiles join smoothly.
_CELLS_PER_GIRTH = 14
_MOST_CELLS = 96  # along any side of the skin
_MARGIN = 0.37  # cells round the skin: no round number, or a flat skin would lie in a wall
_SLACK = 0.06  # cells, and cosines: by how much the shader's reckoning may differ from this one
_TILES_AT_ONCE = 128


class TileGrid:
    """All the tiles that one skin can have."""

    def __init__(self, home: HomeSkin) -> None:
        self.home = home
        extent = np.ptp(home.points, axis=0)
        self.cell = max(home.girth / _CELLS_PER_GIRTH, float(extent.max()) / _MOST_CELLS)
        self.corner = home.points.min(axis=0) - _MARGIN * self.cell
        self.counts = (extent / self.cell + 2 * _MARGIN).astype(np.int64) + 1
        self.texel = self.cell / (TILE - 1)
        self._points = (home.points - self.corner) / self.cell

        faces, cells = self._cells_met()
        normals = home.face_normals[faces]
        leaning = np.abs(normals)
        pairs, axes = np.nonzero(leaning >= leaning.max(axis=1, keepdims=True) * (1 - 2 * _SLACK) + 1e-9)
        ways = 2 * axes + (normals[pairs, axes] < 0)
        keys = 6 * np.ravel_multi_index(tuple(cells[pairs].T), tuple(self.counts)) + ways
        order = np.argsort(keys, kind="stable")
        self.keys, starts = np.unique(keys[order], return_index=True)  # where the shader looks for each tile
        self._listed, self._runs = faces[pairs[order]], np.column_stack([starts, [*starts[1:], len(keys)]])
        self._cells, self._axes = cells[pairs[order[starts]]].astype(float), axes[order[starts]]
        self._boxes = self.corner + self.cell * (self._cells[:, None] + [[-0.2], [1.2]])

    def _cells_met(self) -> tuple[Indices, Indices]:
        """Pairs of a face and a cell that it may pass through."""
        corners = self._points[self.home.faces]
        low = (corners.min(axis=1) - _SLACK).astype(np.int64)
        spans = (corners.max(axis=1) + _SLACK).astype(np.int64) - low + 1
        counts = spans.prod(axis=1)
        faces = np.repeat(np.arange(len(low)), counts)
        rest, z = np.divmod(np.arange(len(faces)) - (counts.cumsum() - counts)[faces], spans[faces, 2])
        cells = low[faces] + np.column_stack([*np.divmod(rest, spans[faces, 1]), z])
        normals = self.home.face_normals[faces]
        heights = np.einsum("ij,ij->i", cells + 0.5 - corners[faces, 0], normals)
        met = np.abs(heights) < np.abs(normals).sum(axis=1) / 2 + _SLACK
        return faces[met], cells[met]

    def touched(self, boxes: Sequence[Floats]) -> Indices:
        return np.flatnonzero(np.any([overlap(self._boxes, box) for box in boxes], axis=0))

    def inked(
        self, tiles: Indices, marks: Sequence[Mark], texture: SkinTexture | None
    ) -> Iterator[tuple[Indices, Pixels]]:
        """Some of the tiles at a time, each with its (TILE, TILE, 4) texels."""
        for start in range(0, len(tiles), _TILES_AT_ONCE):
            some = tiles[start : start + _TILES_AT_ONCE]
            cells, axes, runs = self._cells[some], self._axes[some], self._runs[some]
            found = kernels.find_faces(cells, axes, runs, self._listed, self._points, self.home.faces, TILE)
            yield some, ink_at(self.home, marks, texture, *found, self.texel).reshape(-1, TILE, TILE, 4)


@lru_cache(maxsize=16)
def tile_grid(skin: Skin) -> TileGrid:
    return TileGrid(home_skin(skin))


def changed_boxes(old: Sequence[Mark], new: Sequence[Mark]) -> list[Floats]:
    """Where two sets of marks may look different. Of a line that has grown, that is only its end."""
    same = next(
        (n for n, (a, b) in enumerate(zip(old, new, strict=False)) if a != b), min(len(old), len(new))
    )
    match (*old[same:], None, *new[same:]):
        case (PenLine() as before, None, PenLine() as after) if (before.radius, before.colour) == (
            after.radius,
            after.colour,
        ) and np.array_equal(before.path, after.path[: len(before.path)]):
            return [box_of(replace(after, path=after.path[len(before.path) - 1 :]))]
    return [box_of(mark) for mark in (*old[same:], *new[same:])]
