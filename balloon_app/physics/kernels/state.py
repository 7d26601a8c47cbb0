"""What every kernel knows of a balloon. `collision/records.py` describes what it may meet.

A balloon's vertices are sorted into *blocks* of LANES near neighbours; a vertex's place in that order is its
*slot*. Spare slots in the last block have no mass and no edges. Vertex data is float32 and relative to the
balloon's own float64 frame, so precision is the same anywhere and at any speed.
"""

import numpy as np

from balloon_app.base.jit import inline
from balloon_app.physics.kernels.addresses import array_at, array_getter, record_at
from balloon_app.physics.kernels.collision.records import NEARBY
from balloon_app.physics.kernels.fields import ADDRESS, MATRIX, VECTOR, Array, Record, record_type
from balloon_app.physics.kernels.simd.access import peek, peek_number, poke
from balloon_app.physics.kernels.simd.vectors import LANES, Vec3

# A balloon's `state` is float32 (blocks, FIELDS, LANES). A block's rows:
POSITION = 0  # 3 rows, m
VELOCITY = 3  # 3 rows, m/s
GRADIENT = 6  # 3 rows, dV/dx in m²: the outward normal times the vertex's area
DRAG = 9  # 3 rows, N, held for one tick
SHARE = 12  # of the balloon's inertia
INVERSE_SHARE = 13
NEAREST_SLOT = 14  # of the nearest vertex of another balloon; -1 for none
NEAREST_OWNER = 15  # that balloon's index
NEAREST_SQUARED = 16  # m², the squared distance to it
# Only for a skin that is no sphere:
RECALL = 17  # 3 rows, m: shape memory pulls with the stiffness times this, turned with the balloon
REST_POSITION = 20  # 3 rows, m
REST_NORMAL = 23  # 3 rows
FIELDS = 26

SPIKES = 6
STAYS = 6  # per spike

# The rigid part of the motion. It sits on the centre of mass between ticks.
FRAME = record_type(
    origin=VECTOR,  # m
    velocity=VECTOR,  # m/s
    inertia=float,  # kg: skin, gas and added mass
    spin=VECTOR,  # rad/s
    momentum=VECTOR,  # m²/s: angular momentum over inertia
    inverse_tensor=MATRIX,  # 1/m²: turns `momentum` into `spin`
    rolling=VECTOR,  # m²/s: `momentum` as the last tick began
    radius=float,  # m: no vertex is further from the origin
    speed=float,  # m/s: no vertex is faster in the frame
    pushed=int,  # whether a contact or a tie acted during this tick
)

# The ring of edges round each vertex runs anticlockwise, with one row per step round a block's rings.
MESH = record_type(
    vertex_count=int,
    block_count=int,
    state=ADDRESS,
    rows=ADDRESS,  # int32 (blocks, 2): each block's first and end row
    neighbours=ADDRESS,  # int32 (rows, LANES): slots. A short ring repeats its first.
    rest_size=float,  # m: the square root of the area at rest
    spacing=float,  # m: a typical edge, now
)

# How the skin resists stretching.
FILM = record_type(
    table=ADDRESS,  # float32 (rows, 2, LANES): each edge's relative stiffness, 0 for padding, and rest length
    stiffness=float,  # N/m, of a spring of weight 1
    scale=float,  # of the rest lengths
    look_ahead=float,  # s: each spring's damping over its stiffness
    damping=float,  # 1/s
    substeps=int,  # the fewest that are stable
)

GAS = record_type(
    nrt=float,  # J
    pressure_limit=float,  # Pa·m: the greatest overpressure times √area
    volume=float,  # m³
    overpressure=float,  # Pa
)

# What keeps a form that the film and the gas alone would lose.
FORM = record_type(
    spike_slots=(np.int64, (SPIKES, 1 + STAYS)),  # a tip, then the stays' feet
    stay_lengths=(np.float64, (SPIKES, STAYS)),  # m, before `scale`; 0 while there is no spike
    memory=float,  # of the stiffness: the pull towards the centre that RECALL balances
    recall=float,  # 0..1, of the whole effect of shape memory
    turn=MATRIX,  # rows: where shape memory takes the rest shape's axes to point
)

# What acts from outside, other than contact.
LOAD = record_type(
    mass=float,  # kg: skin and gas
    wind=VECTOR,  # m/s, added to the world's
    force=VECTOR,  # N
    torque=VECTOR,  # N·m
    acceleration=VECTOR,  # m/s², of the frame during this tick
    mean_drag=VECTOR,  # m/s²: the part of `acceleration` that is drag
    drag_scale=float,
)

BALLOON = record_type(frame=FRAME, mesh=MESH, film=FILM, gas=GAS, form=FORM, load=LOAD, nearby=NEARBY)

WEATHER = record_type(gravity=VECTOR, wind=VECTOR, density=float, pressure=float)


@inline
def balloon_at(balloons: Array, index: int) -> Record:
    """`balloons` holds addresses."""
    return record_at(balloons[index], BALLOON)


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
