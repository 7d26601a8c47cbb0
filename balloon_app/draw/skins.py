"""Kernels that turn the positions of skins into their state: normals, stretch and hollows."""

import math

import numpy as np
from numpy.typing import NDArray

from balloon_app.base.jit import inline, lean_kernel, stage
from balloon_app.base.records import Record
from balloon_app.base.simd.access import load, read, store, write
from balloon_app.base.simd.vectors import Lanes, Vec3, cross, dot, if_less, splat, total, vec3, xyz
from balloon_app.draw.records import HOLLOW, LINE_VERTICES, NORMAL, STRETCH, Meshes, Records
from balloon_app.draw.topology import LOBES, Floats, Indices

Unsigned = NDArray[np.uint32]
TINY = 1e-30
GRAINY_ABOVE = 100  # vertices. On a coarser skin, smoothing would spread a dent over half of the balloon.
DENTED_ABOVE = 1.0  # hollowness
# Columns of the state, as masks: the position; what is smoothed once; and what is smoothed again and again.
_POSITION_LANES = np.array([(1, 1, 1, 0, 0, 0, 0, 0)], np.float32)
_SMOOTHED_LANES = np.array([(0, 0, 0, 1, 1, 1, 1, 1), (0, 0, 0, 1, 0, 0, 0, 1)], np.float32)


@lean_kernel
def shape_skins(
    rows: Records,
    meshes: Meshes,
    vertices: Floats,
    earlier: Floats,
    blend: float,
    state: Floats,
    areas: Floats,
    scratch: Floats,
) -> None:
    """Bring the state of every balloon up to date. One whose vertices have not changed is skipped."""
    for index in range(len(rows)):
        row = rows[index]
        same = row.revision == row.shaped_revision and row.funnel == row.shaped_funnel
        if row.given or (same and row.settled):
            continue
        row.shaped_revision, row.shaped_funnel, row.changed = row.revision, row.funnel, True
        mesh = meshes.records[row.mesh]
        own = slice(row.first_vertex, row.first_vertex + mesh.vertices)
        at_rest = slice(mesh.first_vertex, mesh.first_vertex + mesh.vertices)
        _place(row, vertices[row.start :], earlier[row.start :], blend, meshes.funnels[at_rest], state[own])
        measure_faces(state[own], meshes.faces[mesh.first_face : mesh.first_face + mesh.faces], areas[own])
        rings, rest_areas = meshes.rings[at_rest], meshes.rest_areas[at_rest]
        measure_skin(state[own], rings, mesh.ring_width, areas[own], rest_areas, row.radius, scratch)


@stage
def _place(row: Record, now: Floats, before: Floats, blend: float, funnel: Floats, state: Floats) -> None:
    """Between the two ticks, and drawn out towards the neck."""
    outward, moved = read(now[row.neck]) * row.funnel, 0.0
    for v in range(len(state)):
        step = read(now[v]) - read(before[v])
        write(state[v], read(now[v]) - step * (1 - blend) + outward * funnel[v])
        moved += dot(step, step)
    row.settled = moved == 0


@inline
def face_vector(state: Floats, face: Unsigned) -> Vec3:
    """Its normal times twice its area."""
    corner = read(state[face[0]])
    return cross(read(state[face[1]]) - corner, read(state[face[2]]) - corner)


@inline
def normal_at(state: Floats, vertex: int) -> Vec3:
    """Unit length or, once smoothed, a little less."""
    return vec3(state[vertex, NORMAL], state[vertex, NORMAL + 1], state[vertex, NORMAL + 2])


@lean_kernel
def measure_faces(state: Floats, faces: Unsigned, areas: Floats) -> None:
    """Fill in each vertex's normal and share of the area."""
    for v in range(len(state)):
        areas[v] = state[v, NORMAL] = state[v, NORMAL + 1] = state[v, NORMAL + 2] = 0.0
    for f in range(len(faces)):
        x, y, z = xyz(face_vector(state, faces[f]))
        doubled_area = math.sqrt(np.float32(x * x + y * y + z * z + TINY))
        # Faces count alike, whatever their size: by area, a spike's long faces would streak its foot.
        weight, area = np.float32(1) / doubled_area, doubled_area * np.float32(1 / 6)
        for corner in range(3):
            v = faces[f, corner]
            state[v, NORMAL] += np.float32(x) * weight
            state[v, NORMAL + 1] += np.float32(y) * weight
            state[v, NORMAL + 2] += np.float32(z) * weight
            areas[v] += area
    for v in range(len(state)):
        normal = normal_at(state, v)
        write(state[v, NORMAL:], normal * (np.float32(1) / math.sqrt(np.float32(dot(normal, normal) + TINY))))


@lean_kernel
def measure_skin(
    state: Floats,
    rings: Unsigned,
    width: int,
    areas: Floats,
    rest_areas: Floats,
    radius: float,
    scratch: Floats,
) -> None:
    """Fill in each vertex's stretch and hollowness, and smooth out the mesh's grain. Normals come first."""
    for v in range(len(state)):
        here = load(state, v)
        steps = squares = splat(0.0)
        for slot in range(width):
            step = load(state, rings[v, slot]) - here
            steps, squares = steps + step, squares + step * step
        store(scratch, v, steps * load(_POSITION_LANES, 0))
        spread = total(squares * load(_POSITION_LANES, 0))
        scratch[v, HOLLOW] = 2 * radius / (spread + TINY)
    for v in range(len(state)):
        state[v, HOLLOW] = scratch[v, HOLLOW] * dot(read(scratch[v]), normal_at(state, v))
        state[v, STRETCH] = math.sqrt(areas[v] / rest_areas[v])
    if len(state) > GRAINY_ABOVE:
        for repeat in range(1 + min(len(state) // 1000, 4)):
            _smooth(state, rings, width, load(_SMOOTHED_LANES, min(repeat, 1)), scratch)


@stage
def _smooth(state: Floats, rings: Unsigned, width: int, chosen: Lanes, scratch: Floats) -> None:
    """Average the `chosen` columns over each vertex and its ring."""
    for v in range(len(state)):
        summed = here = load(state, v)
        for slot in range(width):
            summed += load(state, rings[v, slot])
        store(scratch, v, if_less(0.0, chosen, summed * (1 / (width + 1)), here))
    for v in range(len(state)):
        store(state, v, load(scratch, v))


@lean_kernel
def split_edges(state: Floats, hinges: Indices, middles: Floats) -> None:
    """Write a vertex for the middle of each edge, on the cubic that the normals at its ends describe."""
    for h in range(len(hinges)):
        a, b = hinges[h, 0], hinges[h, 1]
        store(middles, h, (load(state, a) + load(state, b)) * 0.5)
        edge, first, last = read(state[b]) - read(state[a]), normal_at(state, a), normal_at(state, b)
        write(middles[h], read(middles[h]) + (last * dot(edge, last) - first * dot(edge, first)) / 8)


@lean_kernel
def survey(
    rows: Records, meshes: Meshes, state: Floats, areas: Floats, frame: int, stale_lines: NDArray[np.bool_]
) -> None:
    """Sum up the rows whose state has changed, and mark the lines of its texture that hold them."""
    for index in range(len(rows)):
        row = rows[index]
        if not row.changed:
            continue
        row.changed, row.version = False, frame
        mesh = meshes.records[row.mesh]
        first, last = row.first_vertex, row.first_vertex + mesh.vertices
        for line in range(first // LINE_VERTICES, (last - 1) // LINE_VERTICES + 1):
            stale_lines[line] = True
        _measure_bends(row, mesh, state[first:last])
        if not (row.loose or mesh.round):
            _fit_lobes(row.lobes, meshes.lobes[mesh.first_vertex :], state[first:last], areas[first:last])


@stage
def _measure_bends(row: Record, mesh: Record, state: Floats) -> None:
    furthest = sharpest = bends = hollowest = 0.0
    for v in range(len(state)):
        bend = abs(state[v, HOLLOW]) * state[v, STRETCH] * state[v, STRETCH]
        furthest = max(furthest, dot(read(state[v]), read(state[v])))
        sharpest, bends, hollowest = max(sharpest, bend), bends + bend, max(hollowest, state[v, HOLLOW])
    # One balloon's sharpest bend is worth more faces. The neck of each in a crowd is not.
    bend = bends / len(state) if row.crowded else sharpest
    row.facet = 0.0 if row.given else bend * mesh.rest_edge * mesh.rest_edge / (8 * row.radius + TINY)
    row.extent, row.dented = math.sqrt(furthest), hollowest > DENTED_ABOVE


@stage
def _fit_lobes(balls: NDArray[np.float64], lobes: Indices, state: Floats, areas: Floats) -> None:
    for lobe in range(LOBES):
        balls[lobe, 0] = balls[lobe, 1] = balls[lobe, 2] = balls[lobe, 3] = 0.0
    for v in range(len(state)):
        ball = balls[lobes[v]]
        write(ball, read(ball) + read(state[v]) * areas[v])
        ball[3] += areas[v]
    for lobe in range(LOBES):
        ball = balls[lobe]
        write(ball, read(ball) / (ball[3] + TINY))
        ball[3] = math.sqrt(ball[3] / (4 * math.pi))
