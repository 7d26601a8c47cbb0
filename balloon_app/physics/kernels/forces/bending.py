"""A slack skin's resistance to bending, without which it would crumple as finely as its mesh.

The energy is the rigidity times the integral of |∇²x|² / 2. Under any real tension it is too small to matter,
unless a rubber asks for enough of it to round off its creases.
"""

from balloon_app.base.jit import inline, lean_kernel
from balloon_app.base.records import Record
from balloon_app.base.simd.access import gather_at, load, load3, scatter, store3
from balloon_app.base.simd.vectors import LANES, Vec3, splat, vec3
from balloon_app.physics.kernels.state import FIELDS, FORCE, INVERSE_SHARE, POSITION, VELOCITY, ring_rows


@inline
def _laplacian(mesh: Record, bending: Record, points: int, here: Vec3, first: int, end: int) -> Vec3:
    rings, weights, summed = mesh.offsets, bending.weights, splat(vec3(0, 0, 0))
    for ring in range(first, end):
        summed += (gather_at(points, rings, ring) - here) * load(weights, ring)
    return summed


@lean_kernel
def resist_bending(balloon: Record, ahead: int, h: float) -> None:
    mesh, bending = balloon.mesh, balloon.bending
    state, rows, curvatures = mesh.state, ring_rows(mesh), bending.curvatures
    look_ahead = splat(balloon.membrane.look_ahead)
    for block in range(mesh.block_count):
        row = block * FIELDS
        here = load3(state, row + POSITION) + load3(state, row + VELOCITY) * look_ahead
        curvature = _laplacian(mesh, bending, ahead, here, rows[block, 0], rows[block, 1]) * load(
            state, row + INVERSE_SHARE
        )
        scatter(curvatures, block * LANES, curvature)
        store3(state, row + FORCE, curvature)
    kick = splat(h * bending.stiffness / balloon.frame.skin_inertia)
    for block in range(mesh.block_count):
        row = block * FIELDS
        force = _laplacian(
            mesh, bending, curvatures, load3(state, row + FORCE), rows[block, 0], rows[block, 1]
        )
        velocity = load3(state, row + VELOCITY) - force * (kick * load(state, row + INVERSE_SHARE))
        store3(state, row + VELOCITY, velocity)
        scatter(ahead, block * LANES, load3(state, row + POSITION) + velocity * look_ahead)
