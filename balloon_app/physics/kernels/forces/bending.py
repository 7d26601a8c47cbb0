"""A slack skin's resistance to bending, without which it would crumple as finely as its mesh.

The energy is the rigidity times the integral of |∇²x|² / 2. Under any real tension it is too small to matter.
"""

from balloon_app.base.jit import inline, lean_kernel
from balloon_app.base.records import Record
from balloon_app.base.simd.access import gather_at, load, load3, scatter, store3
from balloon_app.base.simd.vectors import LANES, Vec3, splat, vec3
from balloon_app.physics.kernels.state import FIELDS, FORCE, INVERSE_SHARE, POSITION, VELOCITY, ring_rows


@inline
def _laplacian(balloon: Record, points: int, here: Vec3, first: int, end: int) -> Vec3:
    rings, weights, summed = balloon.mesh.offsets, balloon.form.bending_weights, splat(vec3(0, 0, 0))
    for ring in range(first, end):
        summed += (gather_at(points, rings, ring) - here) * load(weights, ring)
    return summed


@lean_kernel
def resist_bending(balloon: Record, ahead: int, h: float) -> None:
    state, rows, curvatures = balloon.mesh.state, ring_rows(balloon), balloon.form.curvatures
    look_ahead = splat(balloon.film.look_ahead)
    for block in range(balloon.mesh.block_count):
        row = block * FIELDS
        here = load3(state, row + POSITION) + load3(state, row + VELOCITY) * look_ahead
        curvature = _laplacian(balloon, ahead, here, rows[block, 0], rows[block, 1]) * load(
            state, row + INVERSE_SHARE
        )
        scatter(curvatures, block * LANES, curvature)
        store3(state, row + FORCE, curvature)
    kick = splat(h * balloon.form.bending / balloon.frame.skin_inertia)
    for block in range(balloon.mesh.block_count):
        row = block * FIELDS
        force = _laplacian(balloon, curvatures, load3(state, row + FORCE), rows[block, 0], rows[block, 1])
        velocity = load3(state, row + VELOCITY) - force * (kick * load(state, row + INVERSE_SHARE))
        store3(state, row + VELOCITY, velocity)
        scatter(ahead, block * LANES, load3(state, row + POSITION) + velocity * look_ahead)
