"""What every law does besides its own forces, as it walks the ring round each of eight vertices.

A law is a kernel `(balloon, ahead)`. It works on `ahead`, the positions a moment from now, which damps the
skin in proportion to its rate of stretch. Each vertex visits its own ring, so every edge or face is worked
out more than once but nothing is scattered.
"""

import math

from balloon_app.base.jit import inline
from balloon_app.base.records import Record
from balloon_app.base.simd.access import load, load3, read, store3
from balloon_app.base.simd.vectors import Lanes, Vec3, dot, splat, total, vec3, xyz
from balloon_app.physics.kernels.state import DRAG, FORCE, GRADIENT, INVERSE_SHARE, POSITION, VELOCITY

TINY_SQUARED = 1e-24  # m²: keeps the direction of a collapsed edge finite
TRIANGLE_PACKING = 2 / math.sqrt(3)  # edge² over area per vertex, for equilateral triangles

Scales = tuple[Lanes, Lanes, Lanes, Vec3]
Sums = tuple[Lanes, Lanes, Vec3]


@inline
def begin_walk(membrane: Record, air: Record) -> tuple[Scales, Sums]:
    stiffness = splat(membrane.stiffness * membrane.firmness)
    scales = (splat(membrane.look_ahead), stiffness, splat(air.drag_scale), splat(read(air.head)))
    return scales, (splat(0), splat(0), splat(vec3(0, 0, 0)))


@inline
def position_ahead(state: int, row: int, scales: Scales) -> Vec3:
    return load3(state, row + POSITION) + load3(state, row + VELOCITY) * scales[0]


@inline
def end_ring(state: int, row: int, here: Vec3, pull: Vec3, fan: Vec3, scales: Scales, sums: Sums) -> Sums:
    """`pull` is the skin's force over its stiffness, and `fan` the sum of the ring's cross products."""
    _, stiffness, drag_scale, head = scales
    volume, lost, rates = sums
    gradient = fan * (1 / 6)
    force = pull * stiffness + load3(state, row + DRAG) * drag_scale + gradient * dot(head, here)
    store3(state, row + FORCE, force)
    store3(state, row + GRADIENT, gradient)

    # Kahan's sum: air is so stiff that float32 noise in the volume would show as a shiver.
    term = dot(here, gradient) - lost
    grown = volume + term
    weighted = gradient * load(state, row + INVERSE_SHARE)
    rates += vec3(dot(gradient, load3(state, row + VELOCITY)), dot(weighted, force), dot(weighted, gradient))
    return grown, (grown - volume) - term, rates


@inline
def end_walk(mesh: Record, gas: Record, pressure: Record, sums: Sums) -> None:
    volume, lost, rates = sums
    gas.volume = (total(volume) - total(lost)) / 3
    pressure.growth, pressure.squeeze, area_squared = xyz(total(rates))
    gas.area = math.sqrt(area_squared)
    mesh.spacing = math.sqrt(TRIANGLE_PACKING * gas.area / mesh.vertex_count)
