"""What a balloon may meet or be held by, and what came of it."""

from typing import NamedTuple

import numpy as np

from balloon_app.physics.kernels.fields import ADDRESS, MATRIX, VECTOR, Array, record_type

FIELD, BOX, SPHERE, PLANE = range(4)  # Solved in this order, so that floors have the last word.

OBSTACLE = record_type(
    kind=int,
    friction=float,
    position=VECTOR,  # m, at the start of the tick: a centre, a point on a plane, or sample 0
    velocity=VECTOR,  # m/s
    size=VECTOR,  # m: half of each side; a radius; or the spacing of samples
    axes=MATRIX,  # rows: a box's axes; the first is a plane's normal
    samples=ADDRESS,  # float32: a distance field, flattened
    shape=(np.int64, (3,)),
)

STRING_POINTS = 20

GRIP = record_type(slot=int, weight=float)
TIE = record_type(
    grips=ADDRESS,  # GRIP: a patch of skin; its middle comes first
    grip_count=int,
    target=VECTOR,  # m
    length=float,  # m; 0 for a grab
    tied=int,  # whether it pulls; a cut string dangles
    offset=VECTOR,  # m, from the patch's mean to its middle vertex
    points=(np.float64, (STRING_POINTS, 3)),  # m: a string's shape...
    previous=(np.float64, (STRING_POINTS, 3)),  # ...and its shape one substep ago
)

# A vertex, and the vertex of another balloon whose tangent plane it must not cross.
PAIR = record_type(
    slot=np.int32,
    other_slot=np.int32,
    other=np.int32,
    touch=np.int32,
    normal=VECTOR,
    friction=float,
)

# What one balloon received from one other thing during a tick. Sums are weighted by the normal impulse.
TOUCH = record_type(
    other=int,  # a balloon's index, or -1 - an obstacle's index
    weight=float,  # N·s
    impulse=VECTOR,  # N·s
    push=VECTOR,  # N·s, without friction
    position_sum=VECTOR,
    slip_sum=float,
)
MAX_TOUCHES = 32  # reported per balloon and tick; any more still collide

# A balloon's own part in contact.
NEARBY = record_type(
    friction=float,
    bounce=float,
    folds=int,  # whether the skin collides with itself
    support=float,  # N·s, from obstacles during the last tick
    ties=ADDRESS,  # the addresses of TIEs
    tie_count=int,
    # Scratch for one tick.
    index=int,  # among the balloons of its world
    island=int,  # the lowest index among the balloons that it may touch, directly or not
    bounds=ADDRESS,  # float64 (blocks, 7): a sphere round each block, in world space, and its mean normal
    shortlist=ADDRESS,  # int32 (blocks,)
    exposed=ADDRESS,  # int32 (slots,): slots near obstacles
    pairs=ADDRESS,  # PAIR (slots,)
    obstacle_count=int,
    exposed_count=int,
    pair_count=int,
    touch_count=int,
)


class Meetings(NamedTuple):
    """Scratch with a row for each balloon of a world."""

    obstacles: Array  # int32 (balloons, obstacles, 2): an obstacle that is near, and its TOUCH
    touches: Array  # TOUCH (balloons, MAX_TOUCHES + 1); the last takes the overflow
