"""A film that hardly stretches: a spring on every edge, whose strain is measured so that it can be held down.

The table's columns are 1 for an edge or 0 for padding, its length as cut, and how much of that goes into
wrinkles too fine for the mesh. Those form as the volume rises to `membrane.limit`, and then comes
the hold of a skin's filled form, if it has one.
"""

from balloon_app.base.jit import inline, lean_kernel
from balloon_app.base.records import Record
from balloon_app.base.simd.access import maximum
from balloon_app.base.simd.spans import gather_span, load_span, splat_span
from balloon_app.base.simd.vectors import cross, dot, root, total, vec3
from balloon_app.physics.kernels.laws.walk import (
    TINY_SQUARED,
    begin_ring,
    begin_walk,
    end_ring,
    end_walk,
    span_count,
)

BUCKLING = 0.15  # of its stiffness, with which an edge resists shortening: finer wrinkles take the rest
FINE = 2562  # vertices. A coarser skin's edges hide more wrinkles, and resist less, or it would ring higher.
COARSENING = 0.7  # the power of the vertex count by which they do
FORM_MEMORY = 0.25  # once it is taut. Stronger, `folds` would judge sides by the rest shape, which is flat.
FORM_FROM, FORM_OVER = 0.95, 0.2  # of `membrane.limit`
SLACKENING = 60.0  # 1/s, over LOOK_AHEAD
SLACK_FIRMING = 2.5  # the logarithm of the firmness of a slack film, unless it is pulled two ways


@inline
def _buckling(mesh: Record, membrane: Record, gas: Record, pressure: Record) -> float:
    """A slack film hardly resists at all. A mesh that did would lock into a shell, which real film cannot."""
    slack = gas.pump == 0 and gas.overpressure < 2 * pressure.suction
    membrane.slackness += (slack - membrane.slackness) * SLACKENING * membrane.look_ahead
    return min(
        BUCKLING * min(mesh.vertex_count / FINE, 1.0) ** COARSENING * (1 - membrane.slackness)
        + membrane.wrinkling / (membrane.stiffness * membrane.firmness) * membrane.slackness,
        1.0,
    )


@lean_kernel
def pull_foil(balloon: Record, ahead: int) -> None:
    mesh, membrane, gas = balloon.mesh, balloon.membrane, balloon.gas
    state, rings, table = mesh.state, mesh.span_offsets, membrane.table
    quartics = splat_span(0)
    scales, sums = begin_walk(membrane, balloon.air)
    buckling = splat_span(_buckling(mesh, membrane, gas, balloon.pressure))
    gathered = splat_span(min(max(gas.volume / membrane.limit, 0.0), 1.0) ** 2)
    if balloon.memory.inward > 0:  # Any sooner, it would pull the skin open ahead of its gas.
        taut = min(max((gas.volume / membrane.limit - FORM_FROM) / FORM_OVER, 0.0), 1.0)
        balloon.memory.strength = FORM_MEMORY * taut * (1 - membrane.slackness)
    for span in range(span_count(mesh)):
        blocks, here, first, end = begin_ring(mesh, span, scales)
        opening = gather_span(ahead, rings, first) - here
        edge, pull, fan = opening, splat_span(vec3(0, 0, 0)), splat_span(vec3(0, 0, 0))
        for ring in range(first, end):
            length = load_span(table, 3 * ring + 1) - gathered * load_span(table, 3 * ring + 2)
            strain = load_span(table, 3 * ring) * (1 - length / root(dot(edge, edge) + TINY_SQUARED))
            pull += edge * maximum(strain, strain * buckling)
            squared = strain * maximum(strain, splat_span(0))
            quartics += squared * squared
            following = gather_span(ahead, rings, ring + 1) - here if ring + 1 < end else opening
            fan += cross(edge, following)
            edge = following
        sums = end_ring(state, blocks, here, pull, fan, scales, sums)
    end_walk(mesh, gas, balloon.pressure, sums)
    # The fourth power heeds the most strained edges, yet does not jump about as the maximum would.
    strain = (total(quartics) / (6 * mesh.vertex_count)) ** 0.25
    # The creases of a slack film strain a few edges. Firming for those would freeze all of it.
    loose = membrane.slackness * (balloon.identity.tie_count < 2)
    most = max(balloon.firming.soft_strain, 0.0) + SLACK_FIRMING * balloon.firming.strain_per_e
    membrane.strain = strain - loose * max(strain - most, 0.0)
