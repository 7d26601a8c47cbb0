"""A balloon's record, in parts. Each part names the files that work on it, and a stage takes only its parts.

A balloon's vertices are sorted into *blocks* of LANES near neighbours; a vertex's place in that order is its
*slot*. Spare slots in the last block have no mass and no edges. Vertex data is float32 and relative to the
balloon's own float64 frame, so precision is the same anywhere and at any speed.

A *collider* is a balloon, a body or an obstacle. `collision/records.py` has the record of the other two.
"""

import numpy as np

from balloon_app.base.jit import inline
from balloon_app.base.records import (
    ADDRESS,
    MATRIX,
    VECTOR,
    Array,
    Record,
    array_at,
    array_getter,
    record_at,
    record_type,
)
from balloon_app.base.simd.access import peek, peek_number, poke
from balloon_app.base.simd.vectors import LANES, Vec3

# The mesh's `state` is float32 (blocks, FIELDS, LANES). A block's rows:
POSITION = 0  # 3 rows, m
VELOCITY = 3  # 3 rows, m/s
GRADIENT = 6  # 3 rows, dV/dx in m²: the outward normal times the vertex's area
DRAG = 9  # 3 rows, N, held for one tick
FORCE = 12  # 3 rows, N: all but the gas, during one substep
SHARE = 15  # of the balloon's inertia
INVERSE_SHARE = 16
MEMORY_PULL = 17  # 3 rows, m: shape memory pulls with the stiffness times this, turned with the balloon
PREVIOUS = 20  # 3 rows, m: POSITION as the last tick began
FIELDS = 23

# The rows of a block of the pose's `shape`:
MOMENT = 0  # 3 rows, m: the place in the rest shape times the share of the inertia
INVERSE_GIRTH = 3  # 1/m: one over the sum of the unscaled rest lengths of the vertex's edges
SHAPE_ROWS = 4

SPIKES = 6
STAYS_PER_SPIKE = 6

# ---- The parts that every collider has

# Who it is. Python sets these, but for the index.
IDENTITY = record_type(
    kind=int,  # SKIN, or a kind of solid: see `collision/records.py`
    id=int,  # rises in the order in which things joined the world
    index=int,  # among the world's balloons and bodies
    tie_count=int,
    banded=int,  # whether a band is among those
)

# The rigid part of the motion: `frame.py`. A balloon's frame sits on its centre of mass between ticks.
FRAME = record_type(
    origin=VECTOR,  # m
    velocity=VECTOR,  # m/s
    inertia=float,  # kg: skin, gas and added mass
    skin_inertia=float,  # kg: of deformation, which `stability.py` may raise above the true inertia
    rigid_give=float,  # 1/kg: 1 / inertia − 1 / skin_inertia for a balloon, and 0 for an obstacle
    nimbleness=float,  # `inertia` over the inertia that turns with it, less 1; 0 for a solid
    torsion=VECTOR,  # m²/s: what this substep's pushes have yet to add to `twist`, as a `momentum`
    gripped=float,  # the share of a soft skin that contacts have held in this substep
    twist=VECTOR,  # rad/s: a solid's spin, or the spin that a balloon's vertices have yet to take up
    spin=VECTOR,  # rad/s, as of the last tick
    turning=VECTOR,  # rad/s: the spin with this tick's twists
    momentum=VECTOR,  # m²/s: angular momentum over inertia
    inverse_tensor=MATRIX,  # 1/m²: turns `momentum` into `spin`
    start_momentum=VECTOR,  # m²/s: `momentum` as the last tick began
    radius=float,  # m: no vertex is further from the origin
    speed=float,  # m/s: no vertex is faster in the frame, before ties and contacts act
    pace=float,  # m/s: no vertex moved faster in the frame during the last substep, after they acted
    wobble=float,  # m/s: the root mean square of the speed that is not rigid, as the last tick ended
    pushed=int,  # whether a contact or a tie acted during this tick
    on_centroid=int,  # whether `forces/liquid.py` keeps the frame on the centre of its volume
)

# What it is like to touch.
SURFACE = record_type(
    friction=float,
    slipping=float,  # the share of its friction that a crushed soft skin has lost: see `pressure.py`
    bounce=float,
    grain=float,  # m: a skin's typical edge as the tick began, or a solid's least half-width
)

# What contacts and ties have done to it: `collision/contacts.py`, `pinch.py` and `rebound.py`.
PUSHES = record_type(
    support=float,  # N·s, from obstacles and from what rests on them, during the last tick
    grounded=int,  # whether it can support others: it has support, and no tie presses it against them
    braced=float,  # N·s, from obstacles alone, during the last tick
    lag=VECTOR,  # m/s: what pushes have added to its vertices' mean velocity, and not yet to the frame's
    heading=VECTOR,  # m/s: what its centre of mass is expected to move with in this substep
    pushes=VECTOR,  # N·s: the sum of this substep's impulses
    taken=VECTOR,  # N·s: what rebounds have taken back during this substep
    pushing=float,  # N·s: the sum of the sizes of this substep's impulses
    pinch=float,  # N·s: how much of the last substep's pushes on a skin was met by opposite ones
    pinched=float,  # N·s: the sum of `pinch` over this tick
    cushioned=float,  # N·s: the part of `pushing` that came from partitions, which toss no frame
    foreseen=VECTOR,  # N·s: the part of `pushes` that partitions can count on in the next substep
    awaited=VECTOR,  # N: what is yet to come of that, in this substep
    wedging=float,  # N·s from partitions that other pushes or a hold have met, during this tick
    last_wedging=float,  # the same, during the last
    arrival=VECTOR,  # m/s, along the normal, with which a taut skin came into the bounce that it is in
    rebounding=int,  # whether that bounce has turned
    bouncing=int,  # whether it went on during this tick
    pinned=float,  # the share of a skin that solids held back in this substep
    heaviness=float,  # Contacts take a pinched frame to be this many times as heavy.
    parts=int,  # A pinched skin's contacts are solved in this many interleaved parts.
)

# Its contact pairs with itself and with obstacles, during one tick: `collision/pairs.py`.
SURROUNDINGS = record_type(
    pairs=ADDRESS,
    pair_count=int,
    scan_travel=float,  # m that it may go before other obstacles can matter
    fold_travel=float,  # m that its vertices may close before it can touch itself
)

# Its place in the rounds of one tick: `pacing.py`.
PACING = record_type(
    substeps=int,  # that it needs, for its stiffness and its speed
    kick=int,  # rounds from one of its substeps to the next
    drift=int,  # rounds from one of its moves to the next
    adapts=int,  # whether it takes fewer substeps while nothing shakes it
    touched=int,  # whether something may touch it during this tick
    blow=float,  # m/s, with which it would
    wedged=int,  # whether it is a taut real skin that its neighbours press hard, and have for a while
    bearable=float,  # m/s: a soft skin firms for a faster blow
)

# Whether it rests: `sleep.py` and `islands.py`.
SLEEP = record_type(
    calm=int,  # ticks for which it has stayed where it was; set it to 0 to wake it
    asleep=int,
    piled=int,  # whether it rests on or against other things that are themselves held up
    points=ADDRESS,  # float32 (blocks, 3, LANES): the vertices as the calm began
    origin=VECTOR,  # m, as the calm began
    moles=float,  # as the calm began
    speed=float,  # m/s, as the last tick ended
    gaining=int,  # whether the speed has risen in every tick of the calm
    own_hash=int,  # of its own record and the environment
    obstacle_hash=int,  # of the obstacles near it
    neighbour_hash=int,  # of the ids of the balloons and bodies near it
    nudged=int,  # ticks for which it is kept awake to see if a push moves it, without waking others
    imbalance=VECTOR,  # N by which the push of its partitions has changed since it fell asleep
    # While it stands in for a tick, as a wall for neighbours that are awake:
    awake_hash=int,  # of their ids
    usual_hash=int,  # `awake_hash` when the next was measured
    usual_push=VECTOR,  # N·s from them in a tick
    kept=VECTOR,  # its `skin_inertia`, `rigid_give` and `support`
)

COLLIDER_PARTS = {
    "identity": IDENTITY,
    "frame": FRAME,
    "surface": SURFACE,
    "contact": PUSHES,
    "surroundings": SURROUNDINGS,
    "pacing": PACING,
    "sleep": SLEEP,
}

# ---- A balloon's skin

# The ring of edges round each vertex runs anticlockwise, with one row per step round a block's rings.
MESH = record_type(
    vertex_count=int,
    block_count=int,
    state=ADDRESS,
    rows=ADDRESS,  # int32 (blocks, 2): each block's first and end row
    neighbours=ADDRESS,  # int32 (rows, LANES): slots. A short ring repeats its first.
    offsets=ADDRESS,  # `neighbours` times POINT_BYTES
    span_rows=ADDRESS,  # `rows` and `offsets` again, for a span of blocks at a time: see `laws/walk.py`
    span_offsets=ADDRESS,
    next_balloon=ADDRESS,  # in an island that is too large for the cache, or 0: see `fetching.py`
    next_state=ADDRESS,
    rest_size=float,  # m: the square root of the area at rest
    spacing=float,  # m: a typical edge, now
)

# How it resists stretching: `laws/`.
MEMBRANE = record_type(
    kernel=ADDRESS,
    table=ADDRESS,  # float32 (span's rows, columns, WIDTH), as the kernel describes
    mass=float,  # kg
    stiffness=float,  # N/m, while it is at its softest
    firmness=float,  # multiplies the stiffness; see FIRMING
    scale=float,  # of the rest shape
    wrinkling=float,  # N/m, with which a wrinkled face resists compression
    limit=float,  # Gent's Jm for rubber; for foil, the volume in m³ at which it is fully gathered
    look_ahead=float,  # s: its damping over its stiffness
    # The kernel measures these.
    strain=float,
    slackness=float,  # 0..1: how far a foil has gone over to resisting compression with `wrinkling` alone
    plain=int,  # whether no face of rubber was wrinkled or locked
    tangent=float,  # the slope of the law where it is steepest, over its stiffness
)

# How `stability.py` chooses the membrane's firmness. It rises with the strain, in two stages.
FIRMING = record_type(
    soft_strain=float,  # at which the first stage begins
    working_firmness=float,  # at which the first stage ends
    hard_strain=float,  # at which the second stage begins
    most_firmness=float,  # at which the second stage ends: this gives the real stiffness
    strain_per_e=float,  # In either stage, firmness grows by a factor of e for each this much strain.
    far_radius=float,  # m: if not 0, the strain is the logarithm of the radius over this
    peak_strain=float,  # during this tick
    lasting_load=float,  # N: the recent mean of the load on the skin
)

# How `stability.py` chooses the substeps and the skin's inertia, and how `skin.py` damps a wobble.
STEPPING = record_type(
    substeps=int,
    fewest_substeps=int,
    most_substeps=int,  # while it is limp, or nothing shakes it
    most_ringing_substeps=int,  # while it is taut, and is struck, rings or is pinched
    haste=float,  # A soft skin that was struck too hard does everything this many times as fast.
    ringing=int,  # ticks for which it keeps its true inertia
    pinched=int,  # the same, after it was pushed from opposite sides
    top_mode=float,  # No mode's ω² exceeds this times the stiffness, firmness and tangent, over skin_inertia.
    peak_stiffness=float,  # N/m, during this tick
    least_inertia=float,  # kg, of deformation
    sloshing=float,  # the share of the contents and the displaced air by which that exceeds `inertia`
    damping=float,  # 1/s, of a wobble, at the least
    damping_ratio=float,  # of the slowest wobble, where that is more than `damping`
    damped_inertia=float,  # kg: `skin_inertia` as the last tick began
)

# Springs from the tip of each spike to its foot: `forces/shape_matching.py`.
STAYS = record_type(
    kernel=ADDRESS,
    any=int,  # whether there is a spike
    slots=(np.int64, (SPIKES, 1 + STAYS_PER_SPIKE)),  # a tip, then the stays' feet
    lengths=(np.float64, (SPIKES, STAYS_PER_SPIKE)),  # m, before any scale; 0 while there is no spike
)

# Shape memory: `forces/shape_matching.py`.
MEMORY = record_type(
    kernel=ADDRESS,
    strength=float,  # 0..1, of its whole effect
    inward=float,  # of the stiffness: the pull towards the centre that MEMORY_PULL balances
    turn=MATRIX,  # rows: where it takes the rest shape's axes to point
)

# A slack skin's resistance to bending: `forces/bending.py`.
BENDING = record_type(
    kernel=ADDRESS,
    stiffness=float,  # N/m: the flexural rigidity over the area; 0 for none
    taut_volume=float,  # m³: above this, bending is too small to matter...
    crease_resistance=float,  # ...unless this is set: its stiffness over the membrane's, in the finest mode
    weights=ADDRESS,  # float32 (rows, LANES): the cotangent Laplacian's
    curvatures=ADDRESS,  # float32 (slots, 4): scratch
)

# The faces, in patches of LANES near neighbours: `collision/bounds.py`.
PATCHES = record_type(
    count=int,
    faces=ADDRESS,  # int32 (patches, 3, LANES): slots
    bounds=ADDRESS,  # float32 (rows of patches, BOUND_ROWS, LANES)
    longest=float,  # m: the longest edge when the bounds were made
    drift=float,  # m that any vertex may have moved in the frame since the bounds were made
    partitions=ADDRESS,  # KEPT_PARTITIONS of PARTITION: those that it pressed on as the last tick ended
)

# A plane on which two skins meet: `collision/partitions.py`.
SHORT_VECTOR = (np.float32, (3,))
PARTITION = record_type(
    other=int,  # the id of the second; 0 for none
    normal=SHORT_VECTOR,  # towards the first
    tilt=SHORT_VECTOR,  # what the next substep adds to the normal
    force=SHORT_VECTOR,  # N on the first, in the last substep
    urging=np.float32,  # m/s that it asks for besides, since a tie takes that much back from its vertices
)
KEPT_PARTITIONS = 12

# Where it touches itself: `collision/folds.py` and `fold_*.py`.
FOLDS = record_type(
    limp=int,  # whether a soft skin lacks the gas to pull itself out of a tangle
    rest=ADDRESS,  # float32 (slots, 6): position and normal in the rest shape
    fans=ADDRESS,  # int32: see `Layout.fans`
    searched=ADDRESS,  # float32 (blocks, 3, LANES): the shape in which it was last searched
    searched_reach=float,  # m, to which it was last searched
    folded=int,  # whether those two are up to date
    # As it was last searched:
    listed=int,  # whether it had any contacts
    checking=int,  # whether crossings were looked for
    creased=int,  # whether any vertex lay against a face
    crossings=int,  # of an edge through a face, if so
    crossed=int,  # whether any was one that shape memory cannot undo
    turned=float,  # rad that it has turned since then
    clearance=float,  # m that its vertices may close before a contact can act
    tangled=int,  # ticks for which the skin has been seen to cross itself
    scrambled=int,  # whether it did so too often for shape memory to sort out
    loosened=int,  # ticks for which it may still pass through itself
)

# ---- What a balloon holds

# The contents, which may also be a liquid: `forces/gas.py`.
GAS = record_type(
    moles=float,
    mass=float,  # kg
    temperature=float,  # K
    outside=float,  # Pa, of the air round it
    molar_mass=float,  # kg/mol, of what is blown in
    molar_volume=float,  # m³/mol of a liquid; 0 for a gas
    pump=float,  # Pa: if not 0, contents are blown in up to this overpressure
    # The kernels measure these.
    volume=float,  # m³
    area=float,  # m², about
    density=float,  # kg/m³
    overpressure=float,  # Pa
    peak_overpressure=float,  # Pa, during this tick
    compliance=float,  # m³/Pa, over one substep
)

# A liquid's answer to what pushes the skin: `forces/liquid.py`.
LIQUID = record_type(kernel=ADDRESS, head=VECTOR)  # Pa/m, from the last substep's pushes

# Changes to the contents that are under way: `forces/gas.py`.
SETTLING = record_type(
    time_left=float,  # s
    moles=float,  # yet to be added
    temperature=float,  # K, to be reached
    outside=float,  # Pa, to be reached
)

# How `pressure.py` finds each substep's overpressure, and keeps it within what is stable.
PRESSURE = record_type(
    real=int,  # whether the material is a real one, whose contents are always given the pressure they need
    squeezed=int,  # whether something pressed on the skin during the last tick
    limit=float,  # Pa·m: the overpressure that `top_mode` allows for, times √area
    allowance=float,  # Pa: a higher overpressure, for which the skin has been given inertia
    suction=float,  # Pa: the most that the contents may fall below the outside
    growth=float,  # m³/s
    squeeze=float,  # kg·m³/s²: the volume's acceleration with no overpressure, times skin_inertia
    expected=float,  # m³ that the substep would end with, but for contact
    blocked=float,  # m³: the recent mean of the volume less `expected`
    blocked_at=float,  # Pa: the recent mean of the overpressure
)

# Its pipes and vents: `forces/flow.py`.
OPENINGS = record_type(kernel=ADDRESS, count=int, addresses=ADDRESS)
OPENING = record_type(
    other=ADDRESS,  # the BALLOON that a pipe leads to; 0 for a vent
    slot=int,  # of a vent
    area=float,  # m²
    flow=float,  # m³/s, outward
    thrust=float,  # N
)

# ---- What acts on a balloon from outside, other than contact

# Steady loads: `skin.py`.
LOADS = record_type(
    apparent_mass=float,  # kg: skin and contents less the displaced air
    wind=VECTOR,  # m/s, added to the world's
    force=VECTOR,  # N
    torque=VECTOR,  # N·m
    acceleration=VECTOR,  # m/s², of the frame during this tick
)

# Drag, and the change of pressure with height: `forces/air.py`.
AIR = record_type(
    drag=VECTOR,  # N, during this tick
    drag_scale=float,  # multiplies each vertex's DRAG
    shaped=int,  # whether its shape is followed. A soft ball counts as one, however it wobbles.
    flatness=float,  # 0 for a skin that is round enough to count as a ball, and 1 for a flat sheet
    broadside=float,  # kg by which the inertia is more than a ball's, in the direction in which it is most
    extra_mass=MATRIX,  # kg: its added mass, less that of a ball of its volume
    extra_give=MATRIX,  # 1/kg: what that adds to 1 / inertia
    hydrostatic=float,  # 1 if the overpressure changes with height, or 0
    head=VECTOR,  # Pa/m: the gradient of the overpressure
    felt_gravity=VECTOR,  # m/s²: gravity less its recent acceleration, but for contacts and ties
)

# Its holds: `holds.py`.
HOLDING = record_type(
    holds=ADDRESS,  # the addresses of HOLDs
    count=int,
    carried=int,  # whether one carries its weight
    anchored=int,  # whether one draws it to a point, so that it may sleep in mid-air
    force=VECTOR,  # N, the mean over the last tick
    pull=VECTOR,  # N, in the last substep
)

# ---- What is kept about a balloon

# How it was as the tick began, in case that must be undone: `undo.py`.
UNDO = record_type(
    origin=VECTOR,  # m
    radius=float,  # m
    moles=float,
    mass=float,  # kg, of the contents
    count=int,  # of the ticks that were undone
)

# What `pose.py` measures, and keeps until the vertices change. Measuring wakes nobody.
POSE = record_type(
    revision=int,  # rises whenever the vertices or the rest shape change
    shape_revision=int,  # rises whenever the unscaled rest lengths change
    shape=ADDRESS,  # float32 (blocks, SHAPE_ROWS, LANES)
    real_edges=ADDRESS,  # float32 (rows, LANES): 1 for an edge of a ring, and 0 for padding
    slots=ADDRESS,  # int64: each vertex's
    scale=float,  # how far `inflation` has got
    fill=float,  # how far `fill` has got
    tearing_stretch=float,  # at which rubber tears; 0 for other skins
    tearing_tension=float,  # N/m, at which a foil's seam gives way; 0 for other skins
    turn_revision=int,  # at which the next three were measured
    rotation=MATRIX,
    gyration=MATRIX,  # m²: the inertia tensor over the inertia
    reach=float,  # m, from the centre to the furthest vertex
    skin_revision=int,  # at which the next two were measured
    volume=float,  # m³
    stretch=float,  # the largest at any vertex, from the unscaled rest lengths
)

BALLOON = record_type(
    **COLLIDER_PARTS,
    mesh=MESH,
    membrane=MEMBRANE,
    firming=FIRMING,
    stepping=STEPPING,
    gas=GAS,
    liquid=LIQUID,
    settling=SETTLING,
    pressure=PRESSURE,
    openings=OPENINGS,
    loads=LOADS,
    air=AIR,
    holding=HOLDING,
    memory=MEMORY,
    bending=BENDING,
    patches=PATCHES,
    folds=FOLDS,
    undo=UNDO,
    pose=POSE,
    stays=STAYS,
)

ENVIRONMENT = record_type(gravity=VECTOR, wind=VECTOR, density=float, pressure=float)


@inline
def balloon_at(address: int) -> Record:
    return record_at(address, BALLOON)


@array_getter
def ring_rows(mesh: Record) -> Array:
    return array_at(mesh.rows, (mesh.block_count, 2), np.int32)


@inline
def flat_index(slot: int, field: int) -> int:
    return ((slot >> 3) * FIELDS + field) * LANES + (slot & 7)


@inline
def get(state: int, slot: int, field: int) -> Vec3:
    return peek(state, flat_index(slot, field))


@inline
def put(state: int, slot: int, field: int, vector: Vec3) -> None:
    poke(state, flat_index(slot, field), vector)


@inline
def get_number(state: int, slot: int, field: int) -> float:
    return peek_number(state, flat_index(slot, field))
