"""Per-texel work for inking a skin.

Texels come in groups that lie close together. `spots` is (groups, texels, 6): a place in home space, and the
skin's normal there. `ink` is (groups, texels, 4): premultiplied sRGB and alpha.
"""

import math

import numpy as np
from numpy.typing import NDArray

from balloon_app.base.jit import inline, kernel
from balloon_app.mesh.geometry import Floats, Indices
from balloon_app.mesh.texture import Pixels

Singles = NDArray[np.float32]
STAMP_DEPTH = (-1.3, 0.8)  # in halves of its width: how far behind and before its square a stamp marks


@kernel
def find_faces(
    corners: Floats, axes: Indices, runs: Indices, listed: Indices, grid: Floats, faces: Indices, side: int
) -> tuple[Indices, Singles]:
    """For each texel of some tiles, the face that it shows or is nearest to, and its weights on that.

    A tile covers a unit square from its corner, seen along its axis, and its run of `listed` names its faces.
    """
    found = np.empty((len(axes), side * side), np.int64)
    weights = np.empty((len(axes), side * side, 3), np.float32)
    planes = np.empty((len(listed), 6))
    for tile in range(len(axes)):
        first, last = runs[tile, 0], runs[tile, 1]
        u, v = (axes[tile] + 1) % 3, (axes[tile] + 2) % 3
        for n in range(first, last):
            a, b, c = faces[listed[n], 0], faces[listed[n], 1], faces[listed[n], 2]
            bx, by = grid[b, u] - grid[a, u], grid[b, v] - grid[a, v]
            cx, cy = grid[c, u] - grid[a, u], grid[c, v] - grid[a, v]
            area = bx * cy - by * cx
            planes[n, 0], planes[n, 1] = grid[a, u] - corners[tile, u], grid[a, v] - corners[tile, v]
            planes[n, 2], planes[n, 3], planes[n, 4], planes[n, 5] = (
                cy / area,
                -cx / area,
                -by / area,
                bx / area,
            )
        best = first
        for row in range(side):
            for column in range(side):
                texel, n, deepest = row * side + column, best, -math.inf
                for _ in range(last - first):  # from the last texel's face, which most often fits
                    x, y = column / (side - 1) - planes[n, 0], row / (side - 1) - planes[n, 1]
                    on_b, on_c = x * planes[n, 2] + y * planes[n, 3], x * planes[n, 4] + y * planes[n, 5]
                    depth = min(on_b, min(on_c, 1 - on_b - on_c))
                    if depth > deepest:
                        best, deepest = n, depth
                        weights[tile, texel, 0] = 1 - on_b - on_c
                        weights[tile, texel, 1], weights[tile, texel, 2] = on_b, on_c
                        if depth >= 0:
                            break
                    n = n + 1 if n + 1 < last else first
                found[tile, texel] = listed[best]
    return found, weights


@kernel
def find_spots(found: Indices, weights: Singles, corners: Singles, spots: Singles, bounds: Singles) -> None:
    """`corners` is (f, 3, 6): a spot for each corner of each face. `bounds` gets each group's box."""
    for group in range(len(found)):
        for axis in range(3):
            bounds[group, 0, axis], bounds[group, 1, axis] = math.inf, -math.inf
        for texel in range(found.shape[1]):
            face = found[group, texel]
            a, b, c = weights[group, texel, 0], weights[group, texel, 1], weights[group, texel, 2]
            for n in range(6):
                spots[group, texel, n] = (
                    a * corners[face, 0, n] + b * corners[face, 1, n] + c * corners[face, 2, n]
                )
            for axis in range(3):
                bounds[group, 0, axis] = min(bounds[group, 0, axis], spots[group, texel, axis])
                bounds[group, 1, axis] = max(bounds[group, 1, axis], spots[group, texel, axis])


@inline
def _sample(pixels: Pixels, x: float, y: float, channel: int) -> float:
    """Bilinear, where pixels' centres are whole numbers."""
    column, row = int(x), int(y)
    across, down = x - column, y - row
    above = pixels[row, column, channel] * (1 - across) + pixels[row, column + 1, channel] * across
    below = pixels[row + 1, column, channel] * (1 - across) + pixels[row + 1, column + 1, channel] * across
    return float(above + (below - above) * down)


@kernel
def stamp(spots: Singles, groups: Indices, to_art: Floats, pixels: Pixels, ink: Pixels) -> None:
    """The rows of `to_art` give a place's column, row and depth, and then how far a normal faces the art."""
    for group in groups:
        for texel in range(spots.shape[1]):
            x, y, depth, facing = to_art[0, 3], to_art[1, 3], to_art[2, 3], 0.0
            for axis in range(3):
                x += to_art[0, axis] * spots[group, texel, axis]
                y += to_art[1, axis] * spots[group, texel, axis]
                depth += to_art[2, axis] * spots[group, texel, axis]
                facing += to_art[3, axis] * spots[group, texel, 3 + axis]
            share = min(min(20 * facing, 1.0), 20 * min(depth - STAMP_DEPTH[0], STAMP_DEPTH[1] - depth))
            if share > 0 and 0 <= x < pixels.shape[1] - 1 and 0 <= y < pixels.shape[0] - 1:
                left = 1 - share * _sample(pixels, x, y, 3) / 255
                for channel in range(4):
                    over = share * _sample(pixels, x, y, channel)
                    ink[group, texel, channel] = min(over + left * ink[group, texel, channel] + 0.5, 255.0)


@kernel
def draw_line(
    spots: Singles, bounds: Singles, groups: Indices, path: Singles, nib: Floats, ink: Pixels
) -> None:
    """`nib` is what the line leaves in `ink`, then its radius, and the width of its edge."""
    reach = nib[4] + nib[5]
    gaps = np.empty(spots.shape[1])
    for group in groups:
        for texel in range(len(gaps)):
            gaps[texel] = reach * reach
        for start in range(max(len(path) - 1, 1)):
            end, near = min(start + 1, len(path) - 1), True
            for axis in range(3):
                near &= min(path[start, 0, axis], path[end, 0, axis]) - reach < bounds[group, 1, axis]
                near &= max(path[start, 0, axis], path[end, 0, axis]) + reach > bounds[group, 0, axis]
            for texel in range(len(gaps) if near else 0):
                along = length = away = facing = 0.0
                for axis in range(3):
                    step = path[end, 0, axis] - path[start, 0, axis]
                    offset = spots[group, texel, axis] - path[start, 0, axis]
                    along, length, away = along + step * offset, length + step * step, away + offset * offset
                    facing += path[start, 1, axis] * spots[group, texel, 3 + axis]
                if facing > -0.3:  # not the far side of a thin part
                    share = min(max(along / (length + 1e-20), 0.0), 1.0)
                    gaps[texel] = min(gaps[texel], max(away - share * (2 * along - share * length), 0.0))
        for texel in range(len(gaps)):
            share = min(0.5 + (nib[4] - math.sqrt(gaps[texel])) / nib[5], 1.0)
            for channel in range(4 if share > 0 else 0):
                ink[group, texel, channel] = (
                    share * nib[channel] + (1 - share) * ink[group, texel, channel] + 0.5
                )


@kernel
def underlay(found: Indices, weights: Singles, uv: Singles, pixels: Pixels, ink: Pixels) -> None:
    """Put a skin's own texture beneath the ink."""
    rows, columns = pixels.shape[0], pixels.shape[1]
    for group in range(len(found)):
        for texel in range(found.shape[1]):
            x = y = total = 0.0
            for corner in range(3):
                weight = max(weights[group, texel, corner], 0.0)
                x += weight * uv[found[group, texel], corner, 0]
                y += weight * uv[found[group, texel], corner, 1]
                total += weight
            x = min(max(x / total * columns - 0.5, 0.0), columns - 1.001)
            y = min(max(y / total * rows - 0.5, 0.0), rows - 1.001)
            left = 1 - ink[group, texel, 3] / 255
            if pixels.shape[2] == 4:
                left *= _sample(pixels, x, y, 3) / 255
            for channel in range(4):
                under = left * (_sample(pixels, x, y, channel) if channel < 3 else 255.0)
                ink[group, texel, channel] = min(ink[group, texel, channel] + under + 0.5, 255.0)
