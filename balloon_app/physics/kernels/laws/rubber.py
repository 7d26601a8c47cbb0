"""A Gent membrane on every face, which wrinkles instead of bearing compression.

With the principal stretches λ₁ and λ₂, a face is known by its `trace`, λ₁² + λ₂², and its `determinant`,
λ₁²·λ₂². Its stress along λ₁ is `along + across`·λ₂², and the same with the two swapped. The table's columns
are the inverse of the face's metric at rest, as a, b, c, and its area at rest, which is 0 for padding.
"""

from balloon_app.base.jit import inline, lean_kernel
from balloon_app.base.records import Record
from balloon_app.base.simd.access import gather_at, load, maximum, minimum
from balloon_app.base.simd.vectors import Lanes, cross, dot, if_less, largest, root, splat, vec3, where_less
from balloon_app.physics.kernels.laws.walk import begin_walk, end_ring, end_walk, position_ahead
from balloon_app.physics.kernels.state import FIELDS, ring_rows

LOCK = 0.985  # of Gent's limit: from here the stiffening goes on in a straight line, to twice the limit


@inline
def _stiffening(excess: Lanes) -> Lanes:
    """Gent's factor 1 / (1 − excess), where excess is (I₁ − 3) / Jm."""
    capped = minimum(excess, splat(LOCK))
    return 1 / (1 - capped) + (minimum(excess, splat(2)) - capped) * (1 / (1 - LOCK) ** 2)


@inline
def _squeezed(square: Lanes, wrinkling: Lanes) -> Lanes:
    """The slight stress of a direction that is too short. It rises steeply, or faces would fold away."""
    return minimum(square - 1, splat(0)) * wrinkling / maximum(square, minimum(wrinkling, splat(1)) + 1e-9)


@inline
def _wrinkled(
    trace: Lanes, determinant: Lanes, inverse_limit: Lanes, wrinkling: Lanes
) -> tuple[Lanes, Lanes, Lanes, Lanes]:
    """Tension field theory: a direction that is shorter than it would be if left free carries no stress."""
    spread = root(maximum(trace * trace - determinant * 4, splat(0)))
    major, minor = (trace + spread) * 0.5, (trace - spread) * 0.5
    taut_major = maximum(major, splat(1))
    taut_minor = maximum(minor, 1 / root(taut_major))
    thinning = 1 / (taut_major * taut_minor)
    excess = (taut_major + taut_minor + thinning - 3) * inverse_limit
    factor, relief = _stiffening(excess), thinning * thinning
    major_stress = factor * (1 - relief * taut_minor) + _squeezed(major, wrinkling)
    minor_stress = factor * (1 - relief * taut_major) + _squeezed(minor, wrinkling)
    across = (minor_stress - major_stress) / (spread + 1e-4 * trace + 1e-12)
    return major_stress - across * minor, across, excess, relief * taut_major


@lean_kernel
def pull_rubber(balloon: Record, ahead: int) -> None:
    mesh, membrane = balloon.mesh, balloon.membrane
    state, rings, table = mesh.state, mesh.offsets, membrane.table
    rows, inverse_limit = ring_rows(mesh), splat(1 / membrane.limit)
    most_excess = splat(0)
    most_slack = most_spread = splat(0)
    wrinkling = splat(membrane.wrinkling / (membrane.stiffness * membrane.firmness))
    scales, sums = begin_walk(membrane, balloon.air)
    for block in range(mesh.block_count):
        here = position_ahead(state, block * FIELDS, scales)
        first, end = rows[block, 0], rows[block, 1]
        opening = gather_at(ahead, rings, first) - here
        edge, pull, fan = opening, splat(vec3(0, 0, 0)), splat(vec3(0, 0, 0))
        ee = dot(edge, edge)
        for ring in range(first, end):
            following = gather_at(ahead, rings, ring + 1) - here if ring + 1 < end else opening
            a, b, c = load(table, 4 * ring), load(table, 4 * ring + 1), load(table, 4 * ring + 2)
            area = load(table, 4 * ring + 3)
            normal = cross(edge, following)
            inverse_area_squared = a * c - b * b
            ef, ff = dot(edge, following), dot(following, following)
            # Padding is given a stretch that takes the quick way.
            trace = if_less(0, area, a * ee + b * (ef + ef) + c * ff, 8)
            determinant = if_less(0, area, inverse_area_squared * dot(normal, normal), 16)
            if where_less(minimum(determinant + 1 - trace, trace - 2), 0):  # λ₂ < 1
                along, across, excess, slack = _wrinkled(trace, determinant, inverse_limit, wrinkling)
            else:
                slack = 1 / determinant
                excess = (trace + slack - 3) * inverse_limit
                along = _stiffening(excess)
                across = 0 - along * slack * slack
            most_excess = maximum(most_excess, if_less(0, area, excess, 0))
            most_slack = maximum(most_slack, slack)
            most_spread = maximum(most_spread, trace * trace - determinant * 4)
            along, across = along * area, across * area * inverse_area_squared
            pull += edge * (along * (a + b) + across * (ff - ef))
            pull += following * (along * (c + b) + across * (ee - ef))
            fan += normal
            edge, ee = following, ff
        sums = end_ring(state, block * FIELDS, here, pull, fan, scales, sums)
    end_walk(mesh, balloon.gas, balloon.pressure, sums)

    # The greatest second derivative of any face's energy, over the modulus.
    worst = largest(most_excess)
    factor, steepest = largest(_stiffening(most_excess)), 1 / (1 - min(worst, LOCK))
    # A wave stretches the skin only along its own way, so it meets λ₁² and not the whole trace.
    whole = min(worst, 2.0) + 3 / membrane.limit
    major = min((whole + largest(most_spread) ** 0.5 / membrane.limit) / 2, whole)
    membrane.tangent = factor * (1 + 5 * largest(most_slack)) + 2 * steepest**2 * major
    membrane.strain = (worst * membrane.limit / 3) ** 0.5  # as for a pull one way
