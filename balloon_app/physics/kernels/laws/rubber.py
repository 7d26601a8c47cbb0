"""A Gent membrane on every face, which wrinkles instead of bearing compression.

With the principal stretches λ₁ and λ₂, a face is known by its `trace`, λ₁² + λ₂², and its `determinant`,
λ₁²·λ₂². Its stress along λ₁ is `along + across`·λ₂², and the same with the two swapped.
"""

from balloon_app.base.jit import inline, lean_kernel
from balloon_app.base.records import Record
from balloon_app.base.simd.access import maximum, minimum
from balloon_app.base.simd.spans import gather_span, load_span, splat_span
from balloon_app.base.simd.vectors import Lanes, cross, dot, if_less, largest, root, vec3, where_less
from balloon_app.physics.kernels.laws.walk import begin_ring, begin_walk, end_ring, end_walk, span_count

# The table's columns begin with a, 2b and c, of the inverse of a face's metric at rest. With A its area:
INVERSE_AREA = 3  # ac − b², which is 1 / 4A²
ALONG = 4  # 2 columns: A·(a + b) and A·(c + b)
ACROSS = 6  # A·(ac − b²)
REAL = 7  # 2 for a face. Padding is 0 throughout, and is given a stretch that takes the quick way.
COLUMNS = 8
LOCK = 0.985  # of Gent's limit: from here the stiffening goes on in a straight line, to twice the limit


@inline
def _stiffening(excess: Lanes) -> Lanes:
    """Gent's factor 1 / (1 − excess), where excess is (I₁ − 3) / Jm."""
    capped = minimum(excess, splat_span(LOCK))
    return 1 / (1 - capped) + (minimum(excess, splat_span(2)) - capped) * (1 / (1 - LOCK) ** 2)


@inline
def _squeezed(square: Lanes, wrinkling: Lanes) -> Lanes:
    """The slight stress of a direction that is too short. It rises steeply, or faces would fold away."""
    return (
        minimum(square - 1, splat_span(0))
        * wrinkling
        / maximum(square, minimum(wrinkling, splat_span(1)) + 1e-9)
    )


@inline
def _wrinkled(
    trace: Lanes, determinant: Lanes, inverse_limit: Lanes, wrinkling: Lanes
) -> tuple[Lanes, Lanes, Lanes, Lanes]:
    """Tension field theory: a direction that is shorter than it would be if left free carries no stress."""
    spread = root(maximum(trace * trace - determinant * 4, splat_span(0)))
    major, minor = (trace + spread) * 0.5, (trace - spread) * 0.5
    taut_major = maximum(major, splat_span(1))
    taut_minor = maximum(minor, 1 / root(taut_major))
    thinning = 1 / (taut_major * taut_minor)
    excess = (taut_major + taut_minor + thinning - 3) * inverse_limit
    factor, relief = _stiffening(excess), thinning * thinning
    major_stress = factor * (1 - relief * taut_minor) + _squeezed(major, wrinkling)
    minor_stress = factor * (1 - relief * taut_major) + _squeezed(minor, wrinkling)
    across = (minor_stress - major_stress) / (spread + 1e-4 * trace + 1e-12)
    return major_stress - across * minor, across, excess, relief * taut_major


@inline
def _walk(balloon: Record, ahead: int, plain: bool) -> bool:
    """Returns whether every face was `plain`: neither wrinkled nor locked. Assuming so is quicker."""
    mesh, membrane = balloon.mesh, balloon.membrane
    state, rings, table = mesh.state, mesh.span_offsets, membrane.table
    inverse_limit = splat_span(1 / membrane.limit)
    most_excess = splat_span(0)
    most_slack = most_spread = most_wrinkled = splat_span(0)
    wrinkling = splat_span(membrane.wrinkling / (membrane.stiffness * membrane.firmness))
    scales, sums = begin_walk(membrane, balloon.air)
    for span in range(span_count(mesh)):
        blocks, here, first, end = begin_ring(mesh, span, scales)
        opening = gather_span(ahead, rings, first) - here
        edge, pull, fan = opening, splat_span(vec3(0, 0, 0)), splat_span(vec3(0, 0, 0))
        ee, carried = dot(edge, edge), splat_span(0)  # what the last face pulls with along `edge`
        for ring in range(first, end):
            following = gather_span(ahead, rings, ring + 1) - here if ring + 1 < end else opening
            row, ef, ff = COLUMNS * ring, dot(edge, following), dot(following, following)
            padding = 2 - load_span(table, row + REAL)
            trace = padding + ee * load_span(table, row) + ef * load_span(table, row + 1)
            trace += ff * load_span(table, row + 2)
            determinant = (ee * ff - ef * ef) * load_span(table, row + INVERSE_AREA) + padding * 1e6
            wrinkled = maximum(trace - determinant - 1, 2 - trace)  # above 0 if λ₂ < 1
            if not plain and where_less(0, wrinkled):
                along, across, excess, slack = _wrinkled(trace, determinant, inverse_limit, wrinkling)
                excess, slack = if_less(0, padding, 0, excess), if_less(0, padding, 0, slack)
            else:
                slack = 1 / determinant
                excess = (trace + slack - 3) * inverse_limit
                along = 1 / (1 - excess) if plain else _stiffening(excess)
                across = 0 - along * slack * slack
            most_excess, most_slack = maximum(most_excess, excess), maximum(most_slack, slack)
            most_spread = maximum(most_spread, trace * trace - determinant * 4)
            most_wrinkled = maximum(most_wrinkled, wrinkled)
            across *= load_span(table, row + ACROSS)
            pull += edge * (carried + along * load_span(table, row + ALONG) + across * (ff - ef))
            carried = along * load_span(table, row + ALONG + 1) + across * (ee - ef)
            fan += cross(edge, following)
            edge, ee = following, ff
        pull += opening * carried
        sums = end_ring(state, blocks, here, pull, fan, scales, sums)
    end_walk(mesh, balloon.gas, balloon.pressure, sums)

    # The greatest second derivative of any face's energy, over the modulus.
    worst = largest(most_excess)
    factor, steepest = largest(_stiffening(most_excess)), 1 / (1 - min(worst, LOCK))
    # A wave stretches the skin only along its own way, so it meets λ₁² and not the whole trace.
    whole = min(worst, 2.0) + 3 / membrane.limit
    major = min((whole + largest(most_spread) ** 0.5 / membrane.limit) / 2, whole)
    membrane.tangent = factor * (1 + 5 * largest(most_slack)) + 2 * steepest**2 * major
    membrane.strain = (worst * membrane.limit / 3) ** 0.5  # as for a pull one way
    return bool(largest(most_wrinkled) <= 0 and worst < LOCK)


@lean_kernel
def pull_rubber(balloon: Record, ahead: int) -> None:
    membrane = balloon.membrane
    if not (membrane.plain and _walk(balloon, ahead, True)):
        membrane.plain = _walk(balloon, ahead, False)
