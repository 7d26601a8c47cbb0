"""Per-vertex and per-face work for drawing a skin. Plain scalar loops, so that they compile quickly.

`vertices` has one row of VERTEX_COLUMNS floats for each vertex, as shaders/balloon/skin.vert reads it.
"""

import math

import numpy as np
from numpy.typing import NDArray

from balloon_app.base.jit import inline, kernel

Floats = NDArray[np.float32]
Indices = NDArray[np.int32]

POSITION, NORMAL, STRETCH, HOLLOW, HOME, COVERAGE, SEAM, PAINT = 0, 3, 6, 7, 8, 11, 12, 15
VERTEX_COLUMNS = 18
TINY = 1e-30

# The corners of an outline's quads: how far along the edge, and whether on the faded side.
STRAIGHT_CORNERS = np.array([(0.0, 0), (1, 0), (0, 1), (1, 1)])
BOWED_CORNERS = np.vstack(
    [
        [(0, 0), (1, 0), (1 / 3, 0), (2 / 3, 0)],  # fills the bow
        *((STRAIGHT_CORNERS + np.array([third, 0])) / (3, 1) for third in range(3)),
    ]
)
LEAST_BOW = 0.25  # px


@inline
def _face_vector(vertices: Floats, a: int, b: int, c: int) -> tuple[float, float, float]:
    """Its normal times twice its area."""
    x, y, z = vertices[a, 0], vertices[a, 1], vertices[a, 2]
    ux, uy, uz = vertices[b, 0] - x, vertices[b, 1] - y, vertices[b, 2] - z
    wx, wy, wz = vertices[c, 0] - x, vertices[c, 1] - y, vertices[c, 2] - z
    return uy * wz - uz * wy, uz * wx - ux * wz, ux * wy - uy * wx


@kernel
def measure_faces(vertices: Floats, faces: Indices, areas: Floats) -> None:
    """Fill in each vertex's normal and share of the area."""
    for v in range(len(areas)):
        areas[v] = vertices[v, NORMAL] = vertices[v, NORMAL + 1] = vertices[v, NORMAL + 2] = 0.0
    for f in range(len(faces)):
        x, y, z = _face_vector(vertices, faces[f, 0], faces[f, 1], faces[f, 2])
        doubled_area = math.sqrt(x * x + y * y + z * z)
        # Faces count alike, whatever their size: by area, a spike's long faces would streak its foot.
        weight = 1 / (doubled_area + TINY)
        for corner in range(3):
            v = faces[f, corner]
            vertices[v, NORMAL] += x * weight
            vertices[v, NORMAL + 1] += y * weight
            vertices[v, NORMAL + 2] += z * weight
            areas[v] += doubled_area / 6
    for v in range(len(areas)):
        x, y, z = vertices[v, NORMAL], vertices[v, NORMAL + 1], vertices[v, NORMAL + 2]
        weight = 1 / math.sqrt(x * x + y * y + z * z + TINY)
        for axis in range(3):
            vertices[v, NORMAL + axis] *= weight


@kernel
def measure_skin(vertices: Floats, rings: Indices, areas: Floats, rest_areas: Floats, radius: float) -> None:
    """Fill in each vertex's stretch, and how hollow the skin is there: -1 on a sphere of this radius."""
    for v in range(len(rings)):
        rise = spread = TINY
        for slot in range(rings.shape[1]):
            other = rings[v, slot]
            for axis in range(3):
                step = vertices[other, axis] - vertices[v, axis]
                rise += step * vertices[v, NORMAL + axis]
                spread += step * step
        vertices[v, HOLLOW] = 2 * radius * rise / spread
        vertices[v, STRETCH] = math.sqrt(areas[v] / rest_areas[v])


@kernel
def relax(vertices: Floats, rings: Indices, normals: bool, scratch: Floats) -> None:
    """Average stretch and hollowness over each vertex's ring, and perhaps its normal. `scratch` is (n, 5)."""
    share = np.float32(1 / (rings.shape[1] + 1))
    for v in range(len(rings)):
        x, y, z = vertices[v, NORMAL], vertices[v, NORMAL + 1], vertices[v, NORMAL + 2]
        stretch, hollow = vertices[v, STRETCH], vertices[v, HOLLOW]
        for slot in range(rings.shape[1]):
            o = rings[v, slot]
            x, y, z = x + vertices[o, NORMAL], y + vertices[o, NORMAL + 1], z + vertices[o, NORMAL + 2]
            stretch, hollow = stretch + vertices[o, STRETCH], hollow + vertices[o, HOLLOW]
        scratch[v, 0], scratch[v, 1], scratch[v, 2], scratch[v, 3], scratch[v, 4] = x, y, z, stretch, hollow
    for v in range(len(rings)):
        for column in range(NORMAL if normals else STRETCH, HOLLOW + 1):
            vertices[v, column] = scratch[v, column - NORMAL] * share


@kernel
def split_edges(vertices: Floats, hinges: Indices, out: Floats) -> None:
    """Write a vertex for the middle of each edge, on the cubic that the normals at its ends describe."""
    for h in range(len(hinges)):
        a, b = hinges[h, 0], hinges[h, 1]
        for column in range(VERTEX_COLUMNS):
            out[h, column] = np.float32(0.5) * (vertices[a, column] + vertices[b, column])
        leaving = arriving = 0.0
        for axis in range(3):
            leaving += (vertices[b, axis] - vertices[a, axis]) * vertices[a, NORMAL + axis]
            arriving += (vertices[b, axis] - vertices[a, axis]) * vertices[b, NORMAL + axis]
        for axis in range(3):
            out[h, axis] += (arriving * vertices[b, NORMAL + axis] - leaving * vertices[a, NORMAL + axis]) / 8


@kernel
def feather_outline(
    vertices: Floats, hinges: Indices, facing: Floats, eye: Floats, pixel_angle: float, out: Floats
) -> int:
    """Write quads along the outline: a strip one pixel wide that fades outwards. Return the vertex count.

    This gives exact coverage for a few hundred triangles, where multisampling doubles a software frame.
    An edge that would show as a facet is also bowed out to the curve that its normals describe.
    A row of `hinges` is an edge's two ends and the faces to its left and right (-1: none).
    """
    count = 0
    for h in range(len(hinges)):
        left_seen = facing[hinges[h, 2]] > 0
        if hinges[h, 3] >= 0 and left_seen == (facing[hinges[h, 3]] > 0):
            continue
        a, b = hinges[h, 0], hinges[h, 1]
        ux, uy, uz = eye[0] - vertices[a, 0], eye[1] - vertices[a, 1], eye[2] - vertices[a, 2]
        wx, wy, wz = eye[0] - vertices[b, 0], eye[1] - vertices[b, 1], eye[2] - vertices[b, 2]
        x, y, z = uy * wz - uz * wy, uz * wx - ux * wz, ux * wy - uy * wx
        pixel = pixel_angle * math.sqrt(ux * ux + uy * uy + uz * uz + TINY)
        outward = (pixel if left_seen else -pixel) / math.sqrt(x * x + y * y + z * z + TINY)
        bow = 0.0  # px
        for axis in range(3):
            turn = vertices[b, NORMAL + axis] - vertices[a, NORMAL + axis]
            bow += turn * (vertices[b, axis] - vertices[a, axis]) / (8 * pixel)
        corners = BOWED_CORNERS if bow > LEAST_BOW and hinges[h, 3] >= 0 else STRAIGHT_CORNERS
        if count + len(corners) > len(out):
            break
        for corner in range(len(corners)):
            along, outside = corners[corner, 0], corners[corner, 1]
            for column in range(VERTEX_COLUMNS):
                out[count, column] = vertices[a, column] * (1 - along) + vertices[b, column] * along
            shift = (outside + 4 * along * (1 - along) * bow) * outward
            out[count, 0] += x * shift
            out[count, 1] += y * shift
            out[count, 2] += z * shift
            out[count, COVERAGE] = 1 - outside
            count += 1
    return count


@kernel
def list_seen_faces(
    vertices: Floats, faces: Indices, eye: Floats, two_sided: bool, base: int, facing: Floats, out: Indices
) -> int:
    """Copy the faces that the eye sees, adding `base` to their indices, and return how many there are.

    `facing` gets a number for each face that is positive if the eye sees its outside.
    """
    count = 0
    for f in range(len(faces)):
        a, b, c = faces[f, 0], faces[f, 1], faces[f, 2]
        x, y, z = _face_vector(vertices, a, b, c)
        facing[f] = (
            x * (eye[0] - vertices[a, 0]) + y * (eye[1] - vertices[a, 1]) + z * (eye[2] - vertices[a, 2])
        )
        out[count, 0], out[count, 1], out[count, 2] = a + base, b + base, c + base
        count += two_sided | (facing[f] > 0)
    return count


@kernel
def splat_shadow(
    vertices: Floats, areas: Floats, axes: Floats, margin: float, layers: int, tile: Floats
) -> tuple[float, float, float]:
    """Add each vertex's area, as the light sees it, to the four texels round it.

    The rows of `axes` are the tile's two, then the way to the light. The tile is fitted round the vertices
    with `margin` to spare; its middle and half its side are returned, all in m.
    """
    left = bottom = math.inf
    right = top = -math.inf
    for v in range(len(areas)):
        x = axes[0, 0] * vertices[v, 0] + axes[0, 1] * vertices[v, 1] + axes[0, 2] * vertices[v, 2]
        y = axes[1, 0] * vertices[v, 0] + axes[1, 1] * vertices[v, 1] + axes[1, 2] * vertices[v, 2]
        left, right, bottom, top = min(left, x), max(right, x), min(bottom, y), max(top, y)
    middle_x, middle_y = (left + right) / 2, (bottom + top) / 2
    reach = 0.54 * max(right - left, top - bottom) + margin
    per_metre, last = len(tile) / (2 * reach), len(tile) - 1.001
    for v in range(len(areas)):
        x, y, weight = -middle_x, -middle_y, 0.0
        for axis in range(3):
            x += axes[0, axis] * vertices[v, axis]
            y += axes[1, axis] * vertices[v, axis]
            weight += axes[2, axis] * vertices[v, NORMAL + axis]
        x, y = x * per_metre + (len(tile) - 1) / 2, y * per_metre + (len(tile) - 1) / 2
        if 0 <= x < last and 0 <= y < last:
            column, row = int(x), int(y)
            across, up = x - column, y - row
            area = abs(weight) * areas[v] * per_metre * per_metre / layers
            tile[row, column] += area * (1 - across) * (1 - up)
            tile[row, column + 1] += area * across * (1 - up)
            tile[row + 1, column] += area * (1 - across) * up
            tile[row + 1, column + 1] += area * across * up
    return middle_x, middle_y, reach
