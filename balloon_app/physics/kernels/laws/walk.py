"""What every law does besides its own forces, as it walks the ring round each vertex of a span of blocks.

A law is a kernel `(balloon, ahead)`. It works on `ahead`, the positions a moment from now, which damps the
skin in proportion to its rate of stretch. Each vertex visits its own ring, so every edge or face is worked
out more than once but nothing is scattered.
"""

import math

import numpy as np

from balloon_app.base.jit import inline
from balloon_app.base.native import widen
from balloon_app.base.records import Record, array_at
from balloon_app.base.simd.access import read
from balloon_app.base.simd.spans import SPAN, load3_rows, load_rows, splat_span, store3_rows
from balloon_app.base.simd.vectors import Lanes, Vec3, dot, total, vec3, xyz
from balloon_app.physics.kernels.fetching import fetch_block
from balloon_app.physics.kernels.state import DRAG, FIELDS, FORCE, GRADIENT, INVERSE_SHARE, POSITION, VELOCITY

TINY_SQUARED = 1e-24  # m²: keeps the direction of a collapsed edge finite
TRIANGLE_PACKING = 2 / math.sqrt(3)  # edge² over area per vertex, for equilateral triangles

Scales = tuple[Lanes, Lanes, Lanes, Vec3]
Sums = tuple[Lanes, Lanes, Vec3]
Blocks = tuple[int, int]  # the first row of each in the state


@inline
def begin_walk(membrane: Record, air: Record) -> tuple[Scales, Sums]:
    stiffness = splat_span(membrane.stiffness * membrane.firmness)
    scales = (
        splat_span(membrane.look_ahead),
        stiffness,
        splat_span(air.drag_scale),
        splat_span(read(air.head)),
    )
    return scales, (splat_span(0), splat_span(0), splat_span(vec3(0, 0, 0)))


@inline
def span_count(mesh: Record) -> int:
    return int(mesh.block_count + SPAN - 1) // SPAN


@inline
def _field(state: int, blocks: Blocks, field: int) -> Vec3:
    return load3_rows(state, blocks[0] + field, blocks[1] + field)


@inline
def begin_ring(mesh: Record, span: int, scales: Scales) -> tuple[Blocks, Vec3, int, int]:
    """Returns the span's blocks, their positions ahead, and the first and end row of its rings."""
    blocks = SPAN * span * FIELDS, min(SPAN * span + 1, mesh.block_count - 1) * FIELDS
    here = _field(mesh.state, blocks, POSITION) + _field(mesh.state, blocks, VELOCITY) * scales[0]
    for block in range(SPAN * span, SPAN * (span + 1)):
        fetch_block(mesh, block, False)
    rows = array_at(mesh.span_rows, (span + 1, 2), np.int32)
    return blocks, here, widen(rows[span, 0]), widen(rows[span, 1])


@inline
def end_ring(
    state: int, blocks: Blocks, here: Vec3, pull: Vec3, fan: Vec3, scales: Scales, sums: Sums
) -> Sums:
    """`pull` is the skin's force over its stiffness, and `fan` the sum of the ring's cross products."""
    _, stiffness, drag_scale, head = scales
    (first, second), (volume, lost, rates) = blocks, sums
    gradient = fan * (1 / 6)
    force = pull * stiffness + _field(state, blocks, DRAG) * drag_scale + gradient * dot(head, here)
    store3_rows(state, first + FORCE, second + FORCE, force)
    store3_rows(state, first + GRADIENT, second + GRADIENT, gradient)

    # Kahan's sum: air is so stiff that float32 noise in the volume would show as a shiver.
    term = dot(here, gradient) - lost
    grown = volume + term
    weighted = gradient * load_rows(state, first + INVERSE_SHARE, second + INVERSE_SHARE)
    rates += vec3(
        dot(gradient, _field(state, blocks, VELOCITY)), dot(weighted, force), dot(weighted, gradient)
    )
    return grown, (grown - volume) - term, rates


@inline
def end_walk(mesh: Record, gas: Record, pressure: Record, sums: Sums) -> None:
    volume, lost, rates = sums
    gas.volume = (total(volume) - total(lost)) / 3
    pressure.growth, pressure.squeeze, area_squared = xyz(total(rates))
    gas.area = math.sqrt(area_squared)
    mesh.spacing = math.sqrt(TRIANGLE_PACKING * gas.area / mesh.vertex_count)
