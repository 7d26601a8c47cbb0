"""The records of solids, of contacts, and of the pairs of things that have them."""

import numpy as np

from balloon_app.base.jit import inline
from balloon_app.base.records import ADDRESS, MATRIX, VECTOR, Record, record_at, record_type
from balloon_app.base.simd.vectors import LANES
from balloon_app.physics.kernels.state import COLLIDER_PARTS, PARTITION, SHORT_VECTOR

SKIN, FIELD, BOX, SPHERE, PLANE, CAPSULE = range(6)

# How the record of a balloon, a body or an obstacle begins.
COLLIDER = record_type(**COLLIDER_PARTS)

# A body or an obstacle. Its spin is `frame.twist`. An obstacle has no `rigid_give`, and stays all tick where
# the tick began, so that threads can share it.
SOLID = record_type(
    **COLLIDER_PARTS,
    axes=MATRIX,  # rows: its own axes in the world
    size=VECTOR,  # in its own axes: half of its width along each, the spacing of samples in m, or a normal
    samples=ADDRESS,  # float32: a distance field, flattened
    shape=(np.int64, (3,)),
    kernel=ADDRESS,  # adds the contacts of an edge or a face with this kind of solid
    # The rest is a body's alone. The next three are along its own axes.
    gyration=VECTOR,  # m²: its moments of inertia over its mass
    drag_areas=VECTOR,  # m², times the coefficient
    drag_moments=VECTOR,  # m⁴: likewise, against spin
    force=VECTOR,  # N
    torque=VECTOR,  # N·m
    borne=float,  # N·s with which solids have pressed on it during this substep
    kept=ADDRESS,  # its contacts in the last substep: `stacks.py`
    kept_count=int,
    last_twist=VECTOR,  # rad/s, with which it moved in the last substep
    calm_axes=MATRIX,  # `axes` as its calm began
)

# A point of one thing, which must not pass a point of another along a normal. Each is a weighted sum of
# vertices, or has none and is fixed in a solid. The second's weights are negative.
CONTACT = record_type(
    vertices=(ADDRESS, (4,)),  # of each one's place in its balloon's state
    weights=(np.float32, (4,)),
    gives=(np.float32, (4,)),  # the weight over the vertex's share of the inertia
    count=np.int32,
    normal=SHORT_VECTOR,  # out of the second
    arm=SHORT_VECTOR,  # m, from the first's origin
    offset=np.float32,  # m: the gap, less the part that the vertices' positions make
    parting=np.float32,  # m/s: an overlap is undone no faster, so that it does not explode
    pressed=np.float32,  # N·s along the normal during this substep
    rubbed=SHORT_VECTOR,  # N·s of friction during this substep
)

# A contact pair: two colliders that may touch, or are tied, during one tick. A skin comes first.
# It may be paired with itself.
PAIR = record_type(
    first=ADDRESS,
    second=ADDRESS,
    tie=ADDRESS,  # a TIE, or 0
    period=int,  # rounds from one of its substeps to the next: see `pacing.py`
    travel=float,  # m that the two may close before the contacts must be listed again
    contacts=ADDRESS,  # CONTACTs; for a skin and itself, the batches of `fold_batches.py`
    count=np.int32,
    capacity=np.int32,
    swallowed=np.int32,  # 1 if the second is a small solid inside the first; -1 before the first listing
    pressing=np.int32,  # whether the sums below have anything in them
    # Two skins that meet on a partition list blocks in place of contacts: the first's, then the second's.
    partitioned=np.int32,  # -1 before the first listing
    first_blocks=np.int32,
    blocks=np.int32,
    area=np.float32,  # m² that lie on it as the tick ends
    partition=PARTITION,
    listed_apart=VECTOR,  # m, from the second's origin to the first's, when the contacts were listed
    owed=VECTOR,  # N·s along the normals since the last `absorb_rebound`
    # Sums over the tick. The last three are weighted by the normal impulse.
    weight=float,  # N·s
    impulse=VECTOR,  # N·s on the first
    push=VECTOR,
    place=VECTOR,
    slip=float,
)

# What is reported of a pair in which an impulse passed.
REPORT = record_type(
    first=int,  # ids
    second=int,
    position=VECTOR,
    impulse=VECTOR,
    normal=SHORT_VECTOR,
    slip=np.float32,
    area=float,
)
MAX_REPORTS = 32  # obstacles per balloon and tick; any more still collide

# One thread's scratch, and the moment that it is working on.
WORKSPACE = record_type(
    h=float,  # s, of a substep
    time=float,  # s into the tick
    part=int,  # Only every `parts`-th contact is solved, from this one on: see `pinch.py`.
    parts=int,
    crowded=int,  # whether the island is too large for the cache: see `fetching.py`
    margin=float,  # m: contacts are being listed for gaps up to this
    apart=VECTOR,  # m, from the second's origin to the first's
    axes=MATRIX,  # of the second, if it is a solid
    toward=VECTOR,  # see `find_nearest`
    points=ADDRESS,  # float32 (slots, 4)
    rows=ADDRESS,  # float32 (blocks, SCRATCH_ROWS, LANES)
    # For a skin's contacts with itself:
    in_order=(np.int32, (LANES,)),  # 0, 1, 2...
    open_lanes=(np.int32, (64,)),  # where the next contact of each colour goes
    body_rows=ADDRESS,  # this substep's contacts of bodies with solids: `stacks.py`
    body_row_count=int,
    body_row_room=int,
    environment=ADDRESS,
    obstacles=ADDRESS,  # the addresses of SOLIDs
    obstacle_count=int,
    reports=ADDRESS,
    report_count=ADDRESS,  # int64, shared by all threads
    # Kernels that are compiled only for a world that needs them.
    bound_patches=ADDRESS,
    find_nearest=ADDRESS,
    collide_folds=ADDRESS,
    list_skins=ADDRESS,
    press_partition=ADDRESS,
    list_solid=ADDRESS,
    collide_rigid=ADDRESS,
    solve_bodies=ADDRESS,
    move_body=ADDRESS,
    pull_tie=ADDRESS,
    pull_net=ADDRESS,
)
SCRATCH_ROWS = 18


@inline
def collider_at(address: int) -> Record:
    return record_at(address, COLLIDER)


@inline
def solid_at(address: int) -> Record:
    return record_at(address, SOLID)
