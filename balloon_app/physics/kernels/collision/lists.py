"""A balloon's scratch lists, and a world's obstacles, as arrays and records."""

import numpy as np

from balloon_app.base.jit import inline
from balloon_app.physics.kernels.addresses import array_at, array_getter, record_at
from balloon_app.physics.kernels.collision.records import OBSTACLE, PAIR
from balloon_app.physics.kernels.fields import Array, Record


@inline
def obstacle_at(obstacles: Array, index: int) -> Record:
    """`obstacles` holds addresses."""
    return record_at(obstacles[index], OBSTACLE)


@array_getter
def bounds_of(balloon: Record) -> Array:
    return array_at(balloon.nearby.bounds, (balloon.mesh.block_count, 7), np.float64)


@array_getter
def shortlist_of(balloon: Record) -> Array:
    return array_at(balloon.nearby.shortlist, balloon.mesh.block_count, np.int32)


@array_getter
def exposed_of(balloon: Record) -> Array:
    return array_at(balloon.nearby.exposed, balloon.mesh.vertex_count, np.int32)


@array_getter
def pairs_of(balloon: Record) -> Array:
    return array_at(balloon.nearby.pairs, balloon.mesh.vertex_count, PAIR)
