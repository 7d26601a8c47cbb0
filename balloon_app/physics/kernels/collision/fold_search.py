"""One substep of a skin against itself.

It is searched for near vertices, whose contacts are listed, once its shape has changed by enough or a contact
has slipped. They are solved in each substep in which one could close.

A tangle is locked in by repulsion. So a skin that is seen to cross itself, and has the gas to pull
itself right, is loosened for a while: it passes through itself.
"""

import math

from balloon_app.base.jit import inline, lean_kernel, stage
from balloon_app.base.native import lowest_bit
from balloon_app.base.records import Record
from balloon_app.base.simd.access import gather_at, length, load, load3, maximum, read, store, store3
from balloon_app.base.simd.vectors import (
    LANES,
    Lanes,
    Vec3,
    cross,
    dot,
    if_less,
    root,
    splat,
    vec3,
    where_less,
)
from balloon_app.base.tick import TICK
from balloon_app.physics.kernels.collision.bounds import (
    BOUND_ROWS,
    CENTER,
    RADIUS,
    bound_at,
    bounds_in,
    bounds_near,
    enclose,
    enclose_rows,
    lay_out_points,
)
from balloon_app.physics.kernels.collision.contacts import friction_between
from balloon_app.physics.kernels.collision.fold_batches import (
    clear_batches,
    free_scratch,
    measure_batches,
    solve_batches,
)
from balloon_app.physics.kernels.collision.fold_listing import REMEMBERED, list_fans
from balloon_app.physics.kernels.collision.folds import THICKNESS, is_limp
from balloon_app.physics.kernels.collision.warp import narrowed, remember_shape
from balloon_app.physics.kernels.frame import park_spare_slots
from balloon_app.physics.kernels.state import FIELDS, POSITION, SHARE, balloon_at, ring_rows

OPPOSED = (0.2, 0.8)  # taut and limp: two parts meet only if the cosine between their normals is below this
# A search is meant to last the rest of the tick, within these margins.
LEAST_MARGIN, MOST_MARGIN = 0.2, 0.6  # grains
MEMORY_MARGIN = 0.55  # grains, at least: a skin with shape memory may have parts on the wrong side
STEADINESS = (
    0.7  # The fastest vertex soon slows or turns, and goes this share of the way that its speed says.
)
CUSHION = 0.1  # grains of the thickness that two parts may use up before they are found
SLIP = 0.45  # of its thickness, that a contact may move before all are listed again
THIN = 0.05  # grains: a thinner contact may slip as far as if it were this thick
TURN = 0.15  # rad that the skin may turn, likewise: normals do not turn with it
SLACK = 0.01  # grains: contacts are swept again while any would move something further than this in a substep
MOST_PAIRS = 30  # for each vertex: a skin that has more is scrambled
SCRAMBLED = 0.1  # crossings for each vertex
PATIENCE = 20  # ticks for which a skin may cross itself before it is loosened
LOOSENING = 30  # ticks for which it is then let pass through itself
_ROW_BYTES = 4 * LANES * BOUND_ROWS

# The addresses of the bounds on each fan, on blocks of those, and on rows of those.
Levels = tuple[int, int, int]


@inline
def _bound_block(fans: int, blocks: int, block: int, centers: Vec3, radii: Lanes) -> None:
    store3(fans, block * BOUND_ROWS + CENTER, centers)
    store(fans, block * BOUND_ROWS + RADIUS, radii)
    enclose(fans + blocks * _ROW_BYTES, block, block + 1 == blocks, centers, radii)


@inline
def _levels(fans: int, blocks: int) -> Levels:
    return fans, fans + blocks * _ROW_BYTES, enclose_rows(fans + blocks * _ROW_BYTES, blocks)


@inline
def _bound_fans(mesh: Record, work: Record) -> tuple[Levels, Levels]:
    """Round each vertex's half of its edges, and round its normal."""
    state, rings, blocks = mesh.state, ring_rows(mesh), mesh.block_count
    places = free_scratch(mesh, work)
    normals = places + (blocks + blocks // 4 + 2) * _ROW_BYTES
    for block in range(blocks):
        here, longest, area = load3(state, block * FIELDS + POSITION), splat(0), splat(1e-30)
        last, outward = gather_at(work.points, mesh.offsets, rings[block, 1] - 1) - here, splat(vec3(0, 0, 0))
        for ring in range(rings[block, 0], rings[block, 1]):
            edge = gather_at(work.points, mesh.offsets, ring) - here
            face, last, longest = cross(last, edge), edge, maximum(longest, dot(edge, edge))
            outward, area = outward + face, area + root(dot(face, face))
        radii = if_less(0, load(state, block * FIELDS + SHARE), root(longest) * 0.5, 0)
        _bound_block(places, blocks, block, here, radii)
        # A crumpled fan's normal comes out short, so that it faces no way for certain.
        _bound_block(normals, blocks, block, outward * (1 / area), splat(0))
    return _levels(places, blocks), _levels(normals, blocks)


@inline
def _facing(normals: int, row: int, normal: Vec3, cosine: float) -> int:
    """A bit for each of a row's bounds that may hold a normal whose cosine with this one is less."""
    centers, spreads = bounds_in(normals, row)
    return where_less(dot(centers, normal) - spreads, cosine)


@inline
def _unstretched_grain(balloon: Record) -> float:
    """A soft skin that is squashed wide grows no thicker, or it would push against what squashes it."""
    mesh = balloon.mesh
    most = math.inf if balloon.pressure.real else 1.2 * mesh.rest_size / math.sqrt(mesh.vertex_count)
    return float(min(balloon.surface.grain, most))


@inline
def _list_blocks(
    pair: Record, work: Record, places: int, normals: int, block: int, other: int, opposed: float
) -> int:
    """Those of a block's vertices that are near an earlier one's, or its own. Returns the number of pairs."""
    balloon, found = balloon_at(pair.first), 0
    grain, (centers, radii) = _unstretched_grain(balloon), bounds_in(places, other)
    for slot in range(block * LANES, min((block + 1) * LANES, balloon.mesh.vertex_count)):
        (center, radius), normal = bound_at(places, slot), bound_at(normals, slot)[0]
        # Two fans touch along a line that is at right angles to both.
        reach = (radii + radius) * (radii + radius) + work.margin**2
        near = where_less(dot(centers - center, centers - center), reach)
        near &= _facing(normals, other, normal, opposed) & ((1 << min(slot - other * LANES, LANES)) - 1)
        while near:
            hub, near, found = other * LANES + lowest_bit(near), near & (near - 1), found + 1
            thickness = THICKNESS * min(2 * radius, 2 * bound_at(places, hub)[1], grain)
            list_fans(pair, work, slot, hub, thickness, radius, dot(normal, bound_at(normals, hub)[0]))
    return found


@stage
def _search(pair: Record, work: Record, opposed: float) -> bool:
    """List all that is nearer than `work.margin`, from `work.points`. Returns False if it gave up."""
    mesh, found = balloon_at(pair.first).mesh, 0
    places, normals = _bound_fans(mesh, work)
    for block in range(mesh.block_count):
        (center, radius), (normal, spread) = bound_at(places[1], block), bound_at(normals[1], block)
        radius, cosine = radius + work.margin, opposed + spread
        for top in range((block >> 6) + 1):
            rows = bounds_near(places[2], top, (block >> 3) + 1, center, radius)
            rows &= _facing(normals[2], top, normal, cosine)
            while rows:
                row, rows = top * LANES + lowest_bit(rows), rows & (rows - 1)
                others = bounds_near(places[1], row, block + 1, center, radius)
                others &= _facing(normals[1], row, normal, cosine)
                while others:
                    other, others = row * LANES + lowest_bit(others), others & (others - 1)
                    found += _list_blocks(pair, work, places[0], normals[0], block, other, opposed)
        if found > MOST_PAIRS * mesh.vertex_count:
            return False
    return True


@inline
def _list_again(pair: Record, work: Record, stride: float, limp: bool, checking: bool) -> None:
    balloon = balloon_at(pair.first)
    folds, grain = balloon.folds, balloon.surface.grain
    least = MEMORY_MARGIN if balloon.memory.strength > REMEMBERED else LEAST_MARGIN
    lasting = STEADINESS * stride * (TICK - work.time) / work.h
    margin = max(1.3 * stride, least * grain, min(lasting, MOST_MARGIN * grain))
    work.margin = folds.searched_reach = margin + THICKNESS * grain
    folds.checking, folds.crossings, folds.crossed, folds.creased, folds.turned = checking, 0, 0, 0, 0.0
    clear_batches(pair, balloon.mesh, work)
    folds.folded = _search(pair, work, OPPOSED[int(limp)])
    remember_shape(balloon.mesh, folds)
    pair.travel = margin + CUSHION * grain - stride
    if not folds.folded:
        pair.count, pair.travel = 0, math.inf
    folds.listed = pair.count > 0
    if checking:
        if folds.loosened <= 1:
            folds.scrambled = folds.crossings > SCRAMBLED * balloon.mesh.vertex_count
        folds.crossed |= folds.scrambled
        folds.tangled = folds.tangled + 1 if folds.crossed else max(folds.tangled - 1, 0)
        if folds.tangled > PATIENCE or (folds.crossed and folds.loosened):  # The last loose tick is a trial.
            folds.tangled, folds.loosened, pair.count = 0, LOOSENING, 0


@inline
def _has_changed(pair: Record, work: Record, stride: float) -> bool:
    """Whether, in this substep, its shape may come to differ too much from the one that was searched."""
    balloon = balloon_at(pair.first)
    folds = balloon.folds
    if stride > pair.travel and folds.folded:
        park_spare_slots(balloon.mesh)
        pair.travel = narrowed(balloon.mesh, folds, folds.searched_reach)
        pair.travel -= (THICKNESS - CUSHION) * balloon.surface.grain
    pair.travel -= stride
    folds.turned += length(read(balloon.frame.turning)) * work.h
    return bool(not pair.travel > 0 or (pair.count > 0 and folds.turned > TURN))


@lean_kernel
def collide_folds(pair: Record, work: Record) -> None:
    balloon = balloon_at(pair.first)
    frame, mesh, folds, grain = balloon.frame, balloon.mesh, balloon.folds, balloon.surface.grain
    limp, stride, opening = is_limp(balloon), 2 * frame.speed * work.h, pair.swallowed < 0
    if limp:
        folds.tangled = folds.loosened = 0
    elif balloon.gas.volume < 0:
        folds.loosened = max(folds.loosened, PATIENCE)
    if folds.loosened > 1 and (folds.scrambled or balloon.memory.strength <= REMEMBERED):
        folds.folded, pair.travel = 0, -1.0
        return
    # Contacts last for one tick, but a search that found none may hold for many.
    stale, pair.swallowed = opening and folds.listed + folds.tangled + folds.loosened > 0, 0
    if work.part == 0 and not stale:
        stale = _has_changed(pair, work, stride)
        folds.clearance -= stride
    if not (stale or (pair.count and folds.clearance < 0)):
        return
    park_spare_slots(mesh)
    lay_out_points(mesh, work)
    if not stale:
        folds.clearance, slip = measure_batches(pair, work, THIN * grain)
        stale = slip > SLIP
    if stale:
        _list_again(pair, work, stride, limp, opening and not limp)
        folds.clearance = measure_batches(pair, work, THIN * grain)[0]
    folds.clearance -= stride
    if folds.clearance < 0:
        tolerance = SLACK * grain / work.h
        fastest = 2 * (frame.speed + frame.pace) + tolerance  # Contacts and ties add to its speed.
        solve_batches(
            pair, mesh, work, friction_between(balloon.surface, balloon.surface), fastest, tolerance
        )
