"""What balloons hide from the light, for any surroundings to throw shadows with."""

import math

import numpy as np
from numpy.typing import ArrayLike, NDArray

from balloon_app.base.jit import lean_kernel, stage
from balloon_app.base.records import Record
from balloon_app.base.simd.access import read, write
from balloon_app.base.simd.vectors import dot, xyz
from balloon_app.draw.records import Records
from balloon_app.draw.rows import Rows
from balloon_app.draw.skins import normal_at
from balloon_app.draw.topology import LOBES, Floats

TILE = 48  # texels along each side of one row's shadow
MOST_TILES = 64
PENUMBRA = 0.022  # m of blur for each metre that a shadow is thrown
TURNS = 3  # In play, with many tiles, each is redrawn in one frame of this many. It follows its row in all.
MANY_TILES = 8
CROWD_TINT = 0.15  # of the colour in a lone balloon's shadow. A crowd's overlap, and their colours add up.
_MOST_TAPS = 12  # texels to each side that a blur reaches
_PAD = TILE * _MOST_TAPS
_TILE_RECORD = np.dtype([("row", int), ("version", int), ("blur", float), ("fit", float, 3)])

# Columns of `stand_in_balls`, after the centre, radius, linear colour and the share of light let through.
# One of the next three; how many balls stand in for the same row; and the share of the light that it stops.
SORT, SHARING, COVER = 8, 9, 10
SOLID, CROWDED, GLOWING = range(3)


def stand_in_balls(rows: Rows, lobed_glow: bool = False) -> Floats:
    """Balls that have about the shape of the balloons, for soft shadows and glow.

    Light spreads too widely for a glowing shape to matter, so it is one ball unless `lobed_glow` is set.
    """
    balls = np.zeros((LOBES * len(rows.records), 12), np.float32)
    return balls[: _list_balls(rows.records, rows.table, rows.meshes.records, lobed_glow, balls)]


@lean_kernel
def _list_balls(rows: Records, table: Records, meshes: Records, lobed_glow: bool, balls: Floats) -> int:
    count = 0
    for index in range(len(rows)):
        row = rows[index]
        lobed = not (row.loose or meshes[row.mesh].round) and (lobed_glow or not row.glows)
        for lobe in range(LOBES if lobed else 1):
            ball = balls[count]
            write(ball, read(row.center) + read(row.lobes[lobe]) * (1.0 if lobed else 0.0))
            write(ball[4:], read(table[index].colour))
            ball[3], ball[7] = row.lobes[lobe, 3] if lobed else row.ball_radius, row.transmission
            ball[SORT] = GLOWING if row.glows else CROWDED if row.crowded else SOLID
            ball[SHARING], ball[COVER] = LOBES if lobed else 1, table[index].presence[1, 3]
            count += ball[3] > 0
    return count


class ShadowTiles:
    """A small, blurred picture of each row as the light sees it. One that lies still keeps its picture.

    The balloons of a crowd have none, and throw the shadows of balls. What glows throws no shadow.
    """

    def __init__(self, light_axes: NDArray[np.float64], corner: ArrayLike) -> None:
        """The rows of `light_axes` are a tile's two, and then the way to the light.

        Shadows fall on the three planes along the world's axes that meet at `corner`. Any may be at infinity.
        """
        self.texels = np.zeros((MOST_TILES, TILE, TILE), np.uint8)
        self.used = 0  # of those tiles
        self.changed = False  # whether `texels` did, in the last update
        self._axes = np.array(light_axes, np.float64)
        self._corner = np.array(corner, np.float64)
        self._arrangement = self._turn = 0
        self._tiles = np.zeros(MOST_TILES, _TILE_RECORD)
        self._work = np.zeros((2, TILE * TILE + 2 * _PAD), np.float32)

    def update(self, rows: Rows, live: bool = False) -> Floats:
        """Returns a row for each shadow: its middle along the light's axes, half its side, and its tile's
        number, or -1 for a ball; the linear colour that it lets through, and the share of the light that it
        stops; and the metres that it is thrown, the share of a ball's half side that is blurred, and zeros.
        """
        found = np.zeros((len(rows.records), 12), np.float32)
        arrays = rows.records, rows.table, rows.meshes.records, rows.state, rows.areas
        hurried = live and rows.arrangement == self._arrangement and len(rows.records) > MANY_TILES
        self._arrangement, self._turn = rows.arrangement, (self._turn + 1) % TURNS
        count, self.used, self.changed = _update_tiles(
            *arrays,
            self._turn if hurried else -1,
            self._corner,
            self._axes,
            self._tiles,
            self._work,
            self.texels,
            found,
        )
        return found[:count]


@lean_kernel
def _update_tiles(
    rows: Records,
    table: Records,
    meshes: Records,
    state: Floats,
    areas: Floats,
    turn: int,
    corner: NDArray[np.float64],
    axes: NDArray[np.float64],
    tiles: Records,
    work: Floats,
    texels: NDArray[np.uint8],
    found: Floats,
) -> tuple[int, int, bool]:
    count, used, changed = 0, 0, False
    for index in range(len(rows)):
        row = rows[index]
        if (row.glows and row.ball_radius > 0) or (used == MOST_TILES and not row.crowded):
            continue
        mesh, out = meshes[row.mesh], found[count]
        grain = 0.0 if row.loose else mesh.rest_edge * row.inflation
        x, y, z = xyz((read(row.center) - read(corner)) / read(axes[2]))
        throw = min(x, y, z)
        blur = max(PENUMBRA * throw, 0.5 * grain, 0.003)
        out[0], out[1] = dot(read(axes[0]), read(row.center)), dot(read(axes[1]), read(row.center))
        out[7], out[8], count = table[index].presence[1, 3] ** 0.5, throw, count + 1
        passed = read(table[index].colour) * row.transmission
        if row.crowded:
            out[2], out[3], out[9] = row.radius + 1.5 * blur, -1, 3 * blur / (row.radius + 1.5 * blur)
            write(out[4:], passed * CROWD_TINT)
            continue
        tile = tiles[used]
        due = (tile.version != row.version or tile.blur != blur) and (turn < 0 or used % TURNS == turn)
        if due or tile.row != index:
            tile.row, tile.version, tile.blur, changed = index, row.version, blur, True
            own = slice(row.first_vertex, row.first_vertex + mesh.vertices)
            _splat(state[own], areas[own], axes, 1 if row.loose else 2, tile, work[0])
            _blur(work, max(blur * TILE / (2 * tile.fit[2]), 0.7), texels[used])
        out[0], out[1], out[2], out[3] = out[0] + tile.fit[0], out[1] + tile.fit[1], tile.fit[2], used
        write(out[4:], passed)
        used += 1
    return count, used, changed


@stage
def _splat(
    state: Floats, areas: Floats, axes: NDArray[np.float64], layers: int, tile: Record, padded: Floats
) -> None:
    """Fit the tile round the vertices, and add the area of each to the four texels round it.

    The light passes through `layers` of the skin, which together count as one.
    """
    across, up, light = read(axes[0]), read(axes[1]), read(axes[2])
    left = bottom = math.inf
    right = top = -math.inf
    for v in range(len(state)):
        x, y = dot(across, read(state[v])), dot(up, read(state[v]))
        left, right, bottom, top = min(left, x), max(right, x), min(bottom, y), max(top, y)
    middle_x, middle_y = (left + right) / 2, (bottom + top) / 2
    reach = 0.54 * max(right - left, top - bottom) + 3 * tile.blur
    tile.fit[0], tile.fit[1], tile.fit[2] = middle_x, middle_y, reach
    for texel in range(len(padded)):
        padded[texel] = 0.0
    per_metre = TILE / (2 * reach)
    per_area = per_metre * per_metre / layers
    for v in range(len(state)):
        x = (dot(across, read(state[v])) - middle_x) * per_metre + (TILE - 1) / 2
        y = (dot(up, read(state[v])) - middle_y) * per_metre + (TILE - 1) / 2
        if 0 <= x < TILE - 1 and 0 <= y < TILE - 1:
            area = abs(dot(light, normal_at(state, v))) * areas[v] * per_area
            near = padded[_PAD + TILE * int(y) + int(x) :]
            x, y = x - int(x), y - int(y)
            near[0] += area * (1 - x) * (1 - y)
            near[1] += area * x * (1 - y)
            near[TILE] += area * (1 - x) * y
            near[TILE + 1] += area * x * y


@stage
def _blur(work: Floats, sigma: float, texels: NDArray[np.uint8]) -> None:
    """A Gaussian blur of work[0], by `sigma` texels.

    The tile is taken as one long line, which vectorises. Its margins are clear, so nothing wraps round.
    """
    taps = min(int(3 * sigma), _MOST_TAPS)
    for axis in range(2):
        source, target = work[axis], work[1 - axis, _PAD:]
        for texel in range(TILE * TILE):
            target[texel] = 0.0
        for tap in range(-taps, taps + 1):
            weight = np.float32(math.exp(-0.5 * tap * tap / (sigma * sigma)) / (2.5066 * sigma))
            shifted = source[_PAD + tap * (TILE if axis else 1) :]
            for texel in range(TILE * TILE):
                target[texel] += weight * shifted[texel]
    for y in range(TILE):
        line = work[0, _PAD + TILE * y :]
        for x in range(TILE):
            texels[y, x] = np.int32(np.float32(255) * min(line[x], np.float32(1)))
