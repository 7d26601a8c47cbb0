"""When a skin may touch itself. `fold_search.py` finds where, and `fold_batches.py` keeps it apart."""

import math

from balloon_app.base.jit import inline
from balloon_app.base.records import Record
from balloon_app.base.simd.access import load, load3, minimum
from balloon_app.base.simd.vectors import dot, if_less, largest, splat
from balloon_app.physics.kernels.collision.bounds import unit
from balloon_app.physics.kernels.state import FIELDS, GRADIENT, POSITION, SHARE

THICKNESS = 0.15  # of a face's size: what a vertex keeps from it


@inline
def open_travel(balloon: Record) -> float:
    """How far its vertices can close before it could touch itself, if it all faces outward."""
    surface, mesh, folds = balloon.surface, balloon.mesh, balloon.folds
    if is_limp(balloon) or (folds.folded and folds.creased):  # A tight crease can hide between the normals.
        return 0.0
    state, least = mesh.state, splat(math.inf)
    for block in range(mesh.block_count):
        row = block * FIELDS
        height = dot(load3(state, row + POSITION), unit(load3(state, row + GRADIENT)))
        least = if_less(0, load(state, row + SHARE), minimum(least, height), least)
    return -largest(0 - least) - THICKNESS * surface.grain


@inline
def is_limp(balloon: Record) -> bool:
    gas, pressure, bending = balloon.gas, balloon.pressure, balloon.bending
    if not pressure.real:
        return bool(balloon.folds.limp)
    unfilled = bending.stiffness > 0 and gas.mass <= gas.density * bending.taut_volume
    return bool(unfilled or abs(gas.overpressure) < 2 * pressure.suction)
