"""Asking for memory before it is needed, in an island that is too large for a core's cache.

Every round goes through all of its balloons, and each lies in memory of its own. Waiting for that would take
twice as long as the work.
"""

import numpy as np

from balloon_app.base.jit import inline, stage
from balloon_app.base.native import CACHE_LINE, prefetch
from balloon_app.base.records import Array, Record, array_at, record_at
from balloon_app.base.simd.vectors import LANES
from balloon_app.physics.kernels.collision.records import COLLIDER, PAIR, SKIN, collider_at
from balloon_app.physics.kernels.state import (
    BALLOON,
    FIELDS,
    FRAME,
    GRADIENT,
    IDENTITY,
    MEMORY_PULL,
    SHARE,
    balloon_at,
)

_ROW_BYTES, _PAIR_BYTES = 4 * LANES, PAIR.itemsize
_COLLIDER_BYTES = COLLIDER.itemsize + 32  # with where a skin's state is
_FRAME_BYTES = IDENTITY.itemsize + FRAME.itemsize  # all that is read of two that are apart
_BALLOON_BYTES = BALLOON.itemsize
_PIECE = 128  # bytes of a record, for each block: a skin of 162 vertices thus has all that a substep reads


@inline
def fetch_block(mesh: Record, block: int, whole: bool) -> None:
    """Part of the next balloon, while this block is worked on. A substep does not need a `whole` block."""
    if mesh.next_balloon:
        prefetch(mesh.next_balloon + min(block * _PIECE, _BALLOON_BYTES), _PIECE - CACHE_LINE)
        rows = FIELDS if whole else MEMORY_PULL
        prefetch(mesh.next_state + block * FIELDS * _ROW_BYTES, rows * _ROW_BYTES)


@stage
def fetch_members(members: Array, place: int, end: int) -> None:
    """Before the member at this place. Those from `end` on may be another thread's."""
    if place + 2 < end:
        prefetch(members[place + 2], _COLLIDER_BYTES)
    if place + 1 < end:
        this, following = collider_at(members[place]), collider_at(members[place + 1])
        prefetch(following.surroundings.pairs, following.surroundings.pair_count * _PAIR_BYTES)
        if this.identity.kind == SKIN and following.identity.kind == SKIN and not following.sleep.asleep:
            mesh, balloon = balloon_at(members[place]).mesh, balloon_at(members[place + 1])
            mesh.next_balloon, mesh.next_state = members[place + 1], balloon.mesh.state


@stage
def fetch_pairs(pairs: int, number: int, end: int, opened: bool) -> None:
    """Before the pair of this number. Each step needs what the one before it asked for."""
    prefetch(pairs + (number + 4) * _PAIR_BYTES, _PAIR_BYTES)
    if number + 2 < end:
        pair = record_at(pairs + (number + 2) * _PAIR_BYTES, PAIR)
        idle = opened and pair.count + pair.blocks == 0
        if pair.first != record_at(pairs + (number + 1) * _PAIR_BYTES, PAIR).first:
            prefetch(pair.first, _COLLIDER_BYTES)
        prefetch(pair.second, _FRAME_BYTES if idle else _COLLIDER_BYTES)
        prefetch(pair.contacts, 1)
    if number + 1 < end and opened:
        pair = record_at(pairs + (number + 1) * _PAIR_BYTES, PAIR)
        for listed, row in enumerate(array_at(pair.contacts, pair.blocks, np.int32)):
            state = balloon_at(pair.first if listed < pair.first_blocks else pair.second).mesh.state
            prefetch(state + row * _ROW_BYTES, GRADIENT * _ROW_BYTES)
            prefetch(state + (row + SHARE) * _ROW_BYTES, 1)
