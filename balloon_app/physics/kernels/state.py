"""What every kernel knows of a balloon. `collision/records.py` describes what it may meet.

A balloon's vertices are sorted into *blocks* of LANES near neighbours; a vertex's place in that order is its
*slot*. Spare slots in the last block have no mass and no edges. Vertex data is float32 and relative to the
balloon's own float64 frame, so precision is the same anywhere and at any speed.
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
from balloon_app.physics.kernels.collision.nearby import NEARBY

# A balloon's `state` is float32 (blocks, FIELDS, LANES). A block's rows:
POSITION = 0  # 3 rows, m
VELOCITY = 3  # 3 rows, m/s
GRADIENT = 6  # 3 rows, dV/dx in m²: the outward normal times the vertex's area
DRAG = 9  # 3 rows, N, held for one tick
FORCE = 12  # 3 rows, N: all but the gas, during one substep
SHARE = 15  # of the balloon's inertia
INVERSE_SHARE = 16
RECALL = 17  # 3 rows, m: shape memory pulls with the stiffness times this, turned with the balloon
PREVIOUS = 20  # 3 rows, m: POSITION as the last tick began
FIELDS = 23

# The rows of a block of the pose's `shape`:
MOMENT = 0  # 3 rows, m: the place in the rest shape times the share of the inertia
INVERSE_GIRTH = 3  # 1/m: one over the sum of the unscaled rest lengths of the vertex's edges
SHAPE_ROWS = 4

SPIKES = 6
STAYS = 6  # per spike

# The rigid part of the motion. It sits on the centre of mass between ticks.
FRAME = record_type(
    origin=VECTOR,  # m
    velocity=VECTOR,  # m/s
    inertia=float,  # kg: skin, gas and added mass
    skin_inertia=float,  # kg: of deformation; see `stability`
    rigid_give=float,  # 1/kg: 1 / inertia − 1 / skin_inertia
    twist=VECTOR,  # rad/s that the vertices have yet to take up; see `impulses`
    spin=VECTOR,  # rad/s, as of the last tick
    turning=VECTOR,  # rad/s: the spin with this tick's twists
    damped_inertia=float,  # kg: `skin_inertia` as the last tick began
    momentum=VECTOR,  # m²/s: angular momentum over inertia
    inverse_tensor=MATRIX,  # 1/m²: turns `momentum` into `spin`
    rolling=VECTOR,  # m²/s: `momentum` as the last tick began
    radius=float,  # m: no vertex is further from the origin
    speed=float,  # m/s: no vertex is faster in the frame
    pace=float,  # m/s: the same as the vertices last moved, after ties and contacts
    rescues=int,  # ticks that were undone; see `rescue`
    pushed=int,  # whether a contact or a tie acted during this tick
)

# The ring of edges round each vertex runs anticlockwise, with one row per step round a block's rings.
MESH = record_type(
    vertex_count=int,
    block_count=int,
    state=ADDRESS,
    rows=ADDRESS,  # int32 (blocks, 2): each block's first and end row
    neighbours=ADDRESS,  # int32 (rows, LANES): slots. A short ring repeats its first.
    offsets=ADDRESS,  # the same, times POINT_BYTES
    rest_size=float,  # m: the square root of the area at rest
    spacing=float,  # m: a typical edge, now
)

# How the skin resists stretching. Its law sets the first part, and measures the second.
FILM = record_type(
    kernel=ADDRESS,
    table=ADDRESS,  # float32 (rows, columns, LANES), as the kernel describes
    mass=float,  # kg
    stiffness=float,  # N/m, while it is at its softest
    top_mode=float,  # No mode's ω² exceeds this times the stiffness, firmness and tangent, over skin_inertia.
    scale=float,  # of the rest shape
    wrinkling=float,  # N/m, with which a wrinkled face resists compression
    limit=float,  # Gent's Jm
    damping=float,  # 1/s, of a wobble, at the least...
    damping_ratio=float,  # ...and as a share of what would stop the slowest one
    fewest_substeps=int,
    most_substeps=int,
    least_inertia=float,  # kg, of deformation...
    sloshing=float,  # ...which is also more than the balloon's by this share of the contents
    soft_strain=float,  # Past this the skin firms...
    firming_strain=float,  # ...by a factor of e for each this much more...
    working_firmness=float,  # ...as far as this.
    hard_strain=float,  # Past this it firms again...
    most_firmness=float,  # ...up to its real stiffness.
    far_radius=float,  # m: if not 0, the strain is the logarithm of the radius over this
    strain=float,
    slackness=float,  # 0..1: how far a foil has gone over to resisting compression with `wrinkling` alone
    tangent=float,  # the slope of the law where it is steepest, over its stiffness
    # Chosen by `stability`.
    firmness=float,  # multiplies the stiffness
    substeps=int,
    look_ahead=float,  # s: the skin's damping over its stiffness
    peak_stiffness=float,  # N/m, during this tick
    peak_strain=float,
)

# The contents, which may also be a liquid.
GAS = record_type(
    moles=float,
    mass=float,  # kg
    temperature=float,  # K
    outside=float,  # Pa
    molar_mass=float,  # kg/mol, of what is blown in
    molar_volume=float,  # m³/mol of a liquid; 0 for a gas
    settling=float,  # s left in which to bring about the next three
    pending_moles=float,
    final_temperature=float,
    final_outside=float,
    pump=float,  # Pa: if not 0, contents are blown in up to this overpressure
    openings=ADDRESS,  # the addresses of OPENINGs
    opening_count=int,
    flow_kernel=ADDRESS,
    pressure_limit=float,  # Pa·m: the overpressure that `top_mode` allows for, times √area
    allowance=float,  # Pa: a higher one, for which the skin has been given inertia
    insistent=int,  # whether that is always granted, or...
    squeezed=int,  # ...only when something pressed on the skin during the last tick
    suction=float,  # Pa: the most that the contents may fall below the outside
    # Measured.
    volume=float,  # m³
    area=float,  # m², about
    growth=float,  # m³/s
    squeeze=float,  # kg·m³/s²: the volume's acceleration with no overpressure, times skin_inertia
    expected=float,  # m³ that the substep would end with, but for contact...
    blocked=float,  # ...and by how much less it has lately ended...
    blocked_at=float,  # ...at this overpressure, in Pa
    overpressure=float,  # Pa
    peak_overpressure=float,  # Pa, during this tick
    compliance=float,  # m³/Pa, over one substep
    density=float,  # kg/m³
)

# A pipe to another balloon, or a vent.
OPENING = record_type(
    other=ADDRESS,  # a BALLOON; 0 for a vent
    slot=int,  # of a vent
    area=float,  # m²
    flow=float,  # m³/s, outward
    thrust=float,  # N
)

# What keeps a form that the film and the gas alone would lose.
FORM = record_type(
    spike_slots=(np.int64, (SPIKES, 1 + STAYS)),  # a tip, then the stays' feet
    stay_lengths=(np.float64, (SPIKES, STAYS)),  # m, before `scale`; 0 while there is no spike
    spiked=int,
    stay_kernel=ADDRESS,
    recall_kernel=ADDRESS,
    bending=float,  # N/m: the flexural rigidity over the area; 0 for none
    taut_volume=float,  # m³: above this, bending is too small to matter
    bending_kernel=ADDRESS,
    bending_weights=ADDRESS,  # float32 (rows, LANES): the cotangent Laplacian's
    curvatures=ADDRESS,  # float32 (slots, 4): scratch
    memory=float,  # of the stiffness: the pull towards the centre that RECALL balances
    recall=float,  # 0..1, of the whole effect of shape memory
    turn=MATRIX,  # rows: where shape memory takes the rest shape's axes to point
)

# What acts from outside, other than contact.
LOAD = record_type(
    apparent_mass=float,  # kg: skin and contents less the displaced air
    wind=VECTOR,  # m/s, added to the world's
    force=VECTOR,  # N
    torque=VECTOR,  # N·m
    acceleration=VECTOR,  # m/s², of the frame during this tick
    hydrostatic=float,  # 1 if the overpressure changes with height, or 0
    head=VECTOR,  # Pa/m: how it changes
    felt_gravity=VECTOR,  # m/s²: gravity less the balloon's recent acceleration
    start_velocity=VECTOR,  # m/s, as the tick began...
    start_origin=VECTOR,  # ...and m...
    start_radius=float,
    start_moles=float,
    start_mass=float,  # ...and kg, of the contents
    lasting=float,  # N: the recent mean of the load on the skin
    drag=VECTOR,  # N
    drag_scale=float,
)

# Its holds: see `holds.py`.
HOLDING = record_type(
    holds=ADDRESS,  # the addresses of HOLDs
    count=int,
    carried=int,  # whether one carries its weight
    anchored=int,  # whether one draws it to a point, so that it may sleep in mid-air
    force=VECTOR,  # N, the mean over the last tick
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
    turn_revision=int,  # at which the next three were measured
    rotation=MATRIX,
    gyration=MATRIX,  # m²: the inertia tensor over the inertia
    reach=float,  # m, from the centre to the furthest vertex
    skin_revision=int,  # at which the next two were measured
    volume=float,  # m³
    stretch=float,  # the largest at any vertex, from the unscaled rest lengths
)

BALLOON = record_type(
    frame=FRAME,
    nearby=NEARBY,
    mesh=MESH,
    film=FILM,
    gas=GAS,
    form=FORM,
    load=LOAD,
    holding=HOLDING,
    pose=POSE,
)

WEATHER = record_type(gravity=VECTOR, wind=VECTOR, density=float, pressure=float)


@inline
def balloon_at(address: int) -> Record:
    return record_at(address, BALLOON)


@array_getter
def ring_rows(balloon: Record) -> Array:
    return array_at(balloon.mesh.rows, (balloon.mesh.block_count, 2), np.int32)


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
