"""Kernels that decide how finely to draw each row, and list the frame's draw calls and their instances.

An instance is four integers. The first is 4 times its row, plus 0 for the skin or 1 or 2 for an end. For
a piece of outline the rest are vertices: a face that the outline crosses, or an edge that it follows and -1.
"""

import math

import numpy as np
from numpy.typing import NDArray

from balloon_app.base.jit import inline, lean_kernel, stage
from balloon_app.base.records import Record
from balloon_app.base.simd.access import length, read
from balloon_app.base.simd.vectors import Vec3, dot, vec3, xyz
from balloon_app.draw.knots import TWIST
from balloon_app.draw.records import BLENDED, ENDS, OPAQUE, WATER, Lens, Meshes, Records
from balloon_app.draw.skins import TINY, Unsigned, face_vector, normal_at
from balloon_app.draw.table import pixels_in_a_metre
from balloon_app.draw.topology import Floats, Indices

Integers = NDArray[np.int64]

# The columns of a draw call, and its kinds. The batch of an end or an outline is a row's `trim_batch`.
KIND, BATCH, CUTS, SIDE, FIRST, COUNT = range(6)
SKIN, END, OUTLINE = range(3)  # For an end, CUTS is its shape; for an outline, the pieces of each strip.

LEVELS = (1, 2, 3, 4, 6, 8, 12, 16)  # of cuts. Each that is used is a template to keep.
ANY_SKIN_FACES = 1280  # A coarse skin may be drawn with this many, however large its crowd.
CROWD_FACET_PIXELS = 0.25  # the least that the budget's limit is in a crowd
NEAREST_FACET = 30.0  # px: a balloon that brushes the lens claims no more of its crowd's faces than for this
OUTLINE_FACET_PIXELS = 0.15
MOST_OUTLINE_PIECES = 8
SORT_ABOVE = 80.0  # px of radius, from which a bump is worth seeing through a round latex balloon
KNOT_REACH = 0.06  # m beyond the skin, plus half a radius


@lean_kernel
def choose_detail(
    rows: Records,
    table: Records,
    meshes: Records,
    lens: Lens,
    facet_pixels: float,
    most_faces: int,
    finest_faces: int,
    batch_cuts: Integers,
    keys: Integers,
) -> None:
    """Set each row's `cuts` and `side`, and write a key that sorts the rows into their order of drawing.

    A skin may have `most_faces`. Those of a crowd pool theirs, so that a large one can have up to
    `finest_faces`. `batch_cuts` is a zero for each batch, to work in.
    """
    share, pool, wanted = max(most_faces, ANY_SKIN_FACES), 0, 0.0
    for index in range(len(rows)):
        row = rows[index]
        row.facet_pixels, row.side = row.facet * pixels_in_a_metre(row, lens), 0
        row.cuts = _in_sight(row, lens)
        pool += row.crowded * share
        wanted += row.crowded * row.cuts * meshes[row.mesh].faces * min(row.facet_pixels, NEAREST_FACET)
    # A facet strays a quarter as far with four times the faces. Rounding up to a level about doubles them.
    crowd_limit = max(facet_pixels, CROWD_FACET_PIXELS, 2 * wanted / max(pool, 1))
    for index in range(len(rows)):
        row = rows[index]
        if not row.cuts:
            continue
        mesh, pixels = meshes[row.mesh], pixels_in_a_metre(row, lens)
        limit, allowed = (crowd_limit, finest_faces) if row.crowded else (facet_pixels, share)
        for finer in LEVELS:
            if mesh.faces * finer * finer <= allowed and row.facet_pixels > limit * row.cuts * row.cuts:
                row.cuts = finer
        if row.buried and crowd_limit > CROWD_FACET_PIXELS:  # What peeps out is often a bit of its outline.
            row.cuts = (row.cuts + 1) // 2
        batch_cuts[row.batch] = max(batch_cuts[row.batch], row.cuts)
        bumpy = row.dented and row.radius * pixels > SORT_ABOVE and not row.crowded
        if row.see_through and (bumpy or not mesh.round):
            row.side = _side_seen(table[index].rotation, read(lens.eye) - read(row.center))
    for index in range(len(rows)):
        row = rows[index]
        # A few balloons are cheaper as one call than with fewer faces. So are any that go in order of depth.
        if row.cuts and (row.layer != OPAQUE or not row.crowded):
            row.cuts = batch_cuts[row.batch]
        keys[index] = _sort_key(row, length(read(row.center) - read(lens.eye)))


@inline
def _in_sight(row: Record, lens: Lens) -> bool:
    offset, reach = read(row.center) - read(lens.eye), row.extent + 0.5 * row.radius + KNOT_REACH
    depth = -dot(offset, read(lens.axes[2]))
    across = abs(dot(offset, read(lens.axes[0]))) - depth * lens.half_width - reach * (1 + lens.half_width)
    up = abs(dot(offset, read(lens.axes[1]))) - depth * lens.half_height - reach * (1 + lens.half_height)
    return bool(across < 0 and up < 0)


@inline
def _side_seen(own_axes: Floats, to_eye: Vec3) -> int:
    side, most = 1, 0.0
    for axis in range(3):
        along = dot(read(own_axes[axis]), to_eye)
        if abs(along) > most:
            side, most = 1 + 2 * axis + (along < 0), abs(along)
    return side


@inline
def _sort_key(row: Record, distance: float) -> int:
    """What is opaque goes near to far, so that hidden pixels are not shaded. What blends goes far to near."""
    depth = int(2**28 * distance / (1 + distance)) if row.cuts else 0
    if row.layer == BLENDED:
        within = 2**28 - depth
    elif row.layer == WATER:
        within = row.batch
    else:
        within = (row.batch * 32 + LEVELS[-1] - row.cuts) * 2**28 + depth
    return int(row.layer * 2**56 + within)


@lean_kernel
def list_calls(
    rows: Records,
    table: Records,
    meshes: Meshes,
    state: Floats,
    lens: Lens,
    order: Integers,
    trim_batches: int,
    facing: Floats,
    instances: Indices,
    calls: Integers,
) -> tuple[int, int]:
    """Return how many calls and instances were written. `facing` is room for a number for each face.

    What is opaque comes first, and hides much. Ends come before the skins that they show through. Outlines
    come last, to blend with all that is behind them.
    """
    count, listed = _list_skins(rows, order, False, instances, calls, 0, 0)
    for batch in range(trim_batches):
        for shape in range(TWIST + 1):
            for index in range(len(rows)):
                row = rows[index]
                for end in range(ENDS):
                    if row.cuts and row.trim_batch == batch and row.drawn_ends[end] == shape:
                        count = _extend(calls, count, END, batch, shape, 0, listed, 1)
                        listed = _add(instances, listed, 4 * index + 1 + end, 0, 0, 0)
    count, listed = _list_skins(rows, order, True, instances, calls, count, listed)
    for batch in range(trim_batches):
        first, facet_pixels = listed, 0.0
        for index in range(len(rows)):
            row = rows[index]
            if row.cuts and row.trim_batch == batch and not row.crowded:
                listed = _outline(index, row, table[index], meshes, state, lens, facing, instances, listed)
                facet_pixels = max(facet_pixels, row.facet_pixels)
        if listed > first:
            pieces = 1 + int(min(math.sqrt(facet_pixels / OUTLINE_FACET_PIXELS), MOST_OUTLINE_PIECES - 1))
            count = _extend(calls, count, OUTLINE, batch, pieces, 0, first, listed - first)
    return count, listed


@stage
def _list_skins(
    rows: Records,
    order: Integers,
    blended: bool,
    instances: Indices,
    calls: Integers,
    count: int,
    listed: int,
) -> tuple[int, int]:
    for place in range(len(order)):
        row = rows[order[place]]
        if row.cuts and (row.layer >= BLENDED) == blended:
            count = _extend(calls, count, SKIN, row.batch, row.cuts, row.side, listed, 1)
            listed = _add(instances, listed, 4 * order[place], 0, 0, 0)
    return count, listed


@stage
def _extend(
    calls: Integers, count: int, kind: int, batch: int, cuts: int, side: int, first: int, more: int
) -> int:
    """Add instances to the last call if it is of their sort, or else to a new one. Return the count."""
    last = calls[max(count - 1, 0)]
    if count and last[KIND] == kind and last[BATCH] == batch and last[CUTS] == cuts and last[SIDE] == side:
        last[COUNT] += more
        return count
    call = calls[count]
    call[KIND], call[BATCH], call[CUTS], call[SIDE] = kind, batch, cuts, side
    call[FIRST], call[COUNT] = first, more
    return count + 1


@inline
def _add(instances: Indices, listed: int, part: int, a: int, b: int, c: int) -> int:
    instances[listed, 0], instances[listed, 1], instances[listed, 2], instances[listed, 3] = part, a, b, c
    return listed + 1


@stage
def _outline(
    index: int,
    row: Record,
    entry: Record,
    meshes: Meshes,
    state: Floats,
    lens: Lens,
    facing: Floats,
    instances: Indices,
    listed: int,
) -> int:
    """List the outlines of a row's skin and ends.

    A strip is drawn along each that fades out over one pixel. That gives exact coverage for a few hundred
    triangles, where multisampling doubles a software frame.
    """
    for part in range(1 + ENDS):
        shape = row.drawn_ends[part - 1] if part else row.mesh
        if shape < 0:
            continue
        mesh, placing = meshes.records[shape], entry.parts[part]
        own = state[int(placing[3, 0]) :][: mesh.vertices]
        faces = meshes.faces[mesh.first_face :][: mesh.faces]
        eye = _unplaced(read(lens.eye), placing)
        if part or row.given:
            hinges = meshes.hinges[mesh.first_hinge :][: mesh.hinges]
            listed = _flat_outline(4 * index + part, own, faces, hinges, eye, facing, instances, listed)
        else:
            listed = _curved_outline(4 * index, own, faces, eye, facing, instances, listed)
    return listed


@inline
def _unplaced(point: Vec3, placing: Floats) -> Vec3:
    """From the world to a part's own axes. Its matrix only turns, scales and moves."""
    x, y, z = xyz(point - vec3(placing[0, 3], placing[1, 3], placing[2, 3]))
    turned = read(placing[0]) * x + read(placing[1]) * y + read(placing[2]) * z
    return turned / (dot(read(placing[0]), read(placing[0])) + TINY)


@stage
def _curved_outline(
    part: int, state: Floats, faces: Unsigned, eye: Vec3, facing: Floats, instances: Indices, listed: int
) -> int:
    """The faces across which the normal turns away from the eye, each from its odd corner out."""
    for v in range(len(state)):
        facing[v] = dot(normal_at(state, v), eye - read(state[v]))
    for f in range(len(faces)):
        a, b, c = faces[f, 0], faces[f, 1], faces[f, 2]
        seen_a, seen_b, seen_c = facing[a] > 0, facing[b] > 0, facing[c] > 0
        if (seen_a != seen_b) | (seen_a != seen_c):
            if seen_a == seen_b:
                a, b, c = c, a, b
            elif seen_a == seen_c:
                a, b, c = b, c, a
            listed = _add(instances, listed, part, a, b, c)
    return listed


@stage
def _flat_outline(
    part: int,
    state: Floats,
    faces: Unsigned,
    hinges: Indices,
    eye: Vec3,
    facing: Floats,
    instances: Indices,
    listed: int,
) -> int:
    """Torn edges, and those between a face that is seen and one that is not. The mesh is on their left."""
    for f in range(len(faces)):
        facing[f] = dot(face_vector(state, faces[f]), eye - read(state[faces[f, 0]]))
    for h in range(len(hinges)):
        a, b, left_seen = hinges[h, 0], hinges[h, 1], facing[hinges[h, 2]] > 0
        if hinges[h, 3] < 0 or left_seen != (facing[hinges[h, 3]] > 0):
            listed = _add(instances, listed, part, a if left_seen else b, b if left_seen else a, -1)
    return listed
