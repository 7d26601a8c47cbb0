"""Every array that the kernels share, described once.

A balloon's vertices are sorted into *blocks* of LANES near neighbours; a vertex's place in that order is its
*slot*, counted on through all the balloons of a world. Spare slots in the last block have no mass and no
springs. Vertex data is float32 and relative to the balloon's own float64 frame (`origin`, `velocity`), so
precision is the same anywhere and at any speed.
"""

from typing import Any, NamedTuple, TypeAlias

import numpy as np

from balloon_app.base.jit import inline
from balloon_app.physics.kernels.simd.access import peek, poke
from balloon_app.physics.kernels.simd.vectors import LANES, Vec3

Array: TypeAlias = Any
Record: TypeAlias = Any  # one element of a structured array

# `state` is float32 (blocks × FIELDS, LANES). A block's rows:
POSITION = 0  # 3 rows, m
VELOCITY = 3  # 3 rows, m/s
GRADIENT = 6  # 3 rows, dV/dx in m²: the outward normal times the vertex's area
DRAG = 9  # 3 rows, N, held for one tick
SHARE = 12  # of the balloon's inertia
INVERSE_SHARE = 13
NEAREST_SLOT = 14  # of the nearest vertex of another balloon; -1 for none
NEAREST_SQUARED = 15  # m², the squared distance to it
# Only for a skin that is no sphere:
RECALL = 16  # 3 rows, m: shape memory pulls with the stiffness times this, turned with the balloon
REST_POSITION = 19  # 3 rows, m
REST_NORMAL = 22  # 3 rows
FIELDS = 25

SPIKES = 6
STAYS = 6  # per spike

_VECTOR = (np.float64, (3,))


BODY = np.dtype(
    [
        # Where its data lies in the arena.
        ("vertex_count", np.int64),
        ("first_block", np.int64),
        ("block_count", np.int64),
        ("ring_row", np.int64),  # These three are its first rows in the tables of `Springs`. Balloons that
        ("weight_row", np.int64),  # are alike read the same rows, which then stay in the cache.
        ("rest_row", np.int64),
        ("first_tether", np.int64),
        ("tether_count", np.int64),
        # Set from the material, the rest shape and the controls.
        ("inertia", np.float64),  # kg: skin, gas and added mass
        ("mass", np.float64),  # kg: skin and gas
        ("stiffness", np.float64),  # N/m, of a spring of weight 1
        ("scale", np.float64),  # of the rest lengths
        ("rest_size", np.float64),  # m: the square root of the area at rest
        ("nrt", np.float64),  # J
        ("pressure_limit", np.float64),  # Pa·m: the greatest overpressure times √area
        ("look_ahead", np.float64),  # s: each spring's damping over its stiffness
        ("damping", np.float64),  # 1/s
        ("friction", np.float64),
        ("bounce", np.float64),
        ("substeps", np.int64),  # the fewest that are stable
        ("spike_slots", np.int64, (SPIKES, 1 + STAYS)),  # from the body's first: a tip, then the stays' feet
        ("stay_lengths", np.float64, (SPIKES, STAYS)),  # m, before `scale`; 0 while there is no spike
        ("memory", np.float64),  # of the stiffness: the pull towards the centre that RECALL balances
        ("recall", np.float64),  # 0..1, of the whole effect of shape memory
        ("folds", np.int64),  # whether the skin collides with itself
        ("wind", *_VECTOR),  # m/s, added to the world's
        ("force", *_VECTOR),  # N
        ("torque", *_VECTOR),  # N·m
        # The frame, which sits on the centre of mass between ticks.
        ("origin", *_VECTOR),  # m
        ("velocity", *_VECTOR),  # m/s
        # Measured.
        ("spin", *_VECTOR),  # rad/s
        ("momentum", *_VECTOR),  # m²/s: angular momentum over inertia
        ("inverse_tensor", np.float64, (3, 3)),  # 1/m²: turns `momentum` into `spin`
        ("turn", np.float64, (3, 3)),  # rows: where shape memory takes the rest shape's axes to point
        ("rolling", *_VECTOR),  # m²/s: `momentum` as the last tick began
        ("radius", np.float64),  # m: no vertex is further from the origin
        ("speed", np.float64),  # m/s: no vertex is faster in the frame
        ("volume", np.float64),  # m³
        ("spacing", np.float64),  # m: a typical edge
        ("overpressure", np.float64),  # Pa
        ("support", np.float64),  # N·s, from obstacles during the last tick
        # Scratch for one tick.
        ("acceleration", *_VECTOR),  # m/s², of the frame
        ("mean_drag", *_VECTOR),  # m/s²: the part of `acceleration` that is drag
        ("drag_scale", np.float64),
        ("island", np.int64),  # the lowest index among the balloons that it may touch, directly or not
        ("pushed", np.int64),  # whether a contact or a tether acted
        ("obstacle_count", np.int64),
        ("exposed_count", np.int64),
        ("pair_count", np.int64),
        ("touch_count", np.int64),
    ],
    align=True,
)

FIELD, BOX, SPHERE, PLANE = range(4)  # Solved in this order, so that floors have the last word.

OBSTACLE = np.dtype(
    [
        ("kind", np.int64),
        ("friction", np.float64),
        ("position", *_VECTOR),  # m, at the start of the tick: a centre, a point on a plane, or sample 0
        ("velocity", *_VECTOR),  # m/s
        ("size", *_VECTOR),  # m: half of each side; a radius; or the spacing of samples
        ("axes", np.float64, (3, 3)),  # rows: a box's axes; the first is a plane's normal
        ("first_sample", np.int64),
        ("shape", np.int64, (3,)),
    ],
    align=True,
)

STRING_POINTS = 20

TETHER = np.dtype(
    [
        ("first_grip", np.int64),
        ("grip_count", np.int64),
        ("target", *_VECTOR),  # m
        ("length", np.float64),  # m; 0 for a grab
        ("tied", np.int64),  # whether it pulls; a cut string dangles
        ("offset", *_VECTOR),  # m, from the patch's mean to its middle vertex
        ("points", np.float64, (STRING_POINTS, 3)),  # m: a string's shape...
        ("previous", np.float64, (STRING_POINTS, 3)),  # ...and its shape one substep ago
    ],
    align=True,
)
GRIP = np.dtype([("slot", np.int64), ("weight", np.float64)], align=True)  # a patch; its middle comes first

# A vertex, and the vertex of another balloon whose tangent plane it must not cross.
PAIR = np.dtype(
    [
        ("slot", np.int32),
        ("other_slot", np.int32),
        ("other", np.int32),
        ("touch", np.int32),
        ("normal", *_VECTOR),
        ("mass", np.float64),  # kg, reduced
        ("share", np.float64),  # of a change in their relative velocity that falls to this vertex
        ("friction", np.float64),
    ],
    align=True,
)

# What one balloon received from one other thing during a tick. Sums are weighted by the normal impulse.
TOUCH = np.dtype(
    [
        ("other", np.int64),  # a body's index, or -1 - an obstacle's index
        ("weight", np.float64),  # N·s
        ("impulse", *_VECTOR),  # N·s
        ("push", *_VECTOR),  # N·s, without friction
        ("position_sum", *_VECTOR),
        ("slip_sum", np.float64),
    ],
    align=True,
)
MAX_TOUCHES = 32  # reported per balloon and tick; any more still collide

WEATHER = np.dtype(
    [("gravity", *_VECTOR), ("wind", *_VECTOR), ("density", np.float64), ("pressure", np.float64)], align=True
)


class Springs(NamedTuple):
    """The ring of edges round each vertex, anticlockwise, one row per step round a block's rings."""

    rows: Array  # int32 (blocks, 2): each block's first and end row, from its body's first
    neighbours: Array  # int32 (rows, LANES): slots, from the body's first. Short rings repeat one...
    weights: Array  # float32 (rows, LANES): relative stiffness. ...with weight 0
    rest: Array  # float32 (rows, LANES): m, before `scale`


class Scenery(NamedTuple):
    obstacles: Array  # OBSTACLE
    samples: Array  # float32: every distance field, flattened


class Nearby(NamedTuple):
    """What may collide soon. Lists per balloon start at its first slot."""

    bounds: Array  # float64 (blocks, 7): a sphere round each block, in world space, and its mean normal
    owners: Array  # int32 (blocks,): each block's body
    shortlist: Array  # int32 (blocks,): scratch
    obstacles: Array  # int32 (bodies, obstacles, 2): an obstacle and its TOUCH
    exposed: Array  # int32 (slots,): slots near those obstacles
    pairs: Array  # PAIR (slots,)
    touches: Array  # TOUCH (bodies, MAX_TOUCHES + 1); the last takes the overflow


@inline
def blocks_of(body: Record) -> range:
    return range(body.first_block, body.first_block + body.block_count)


@inline
def flat_index(slot: int, field: int) -> int:
    return ((slot >> 3) * FIELDS + field) * LANES + (slot & 7)


@inline
def get(state: Array, slot: int, field: int) -> Vec3:
    return peek(state, flat_index(slot, field))


@inline
def put(state: Array, slot: int, field: int, vector: Vec3) -> None:
    poke(state, flat_index(slot, field), vector)


@inline
def get_number(state: Array, slot: int, field: int) -> float:
    return state[np.uint64((slot >> 3) * FIELDS + field), np.uint64(slot & 7)]
