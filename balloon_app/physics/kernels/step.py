"""One tick of a world."""

import math

from balloon_app.base.jit import lean_kernel, stage
from balloon_app.base.tick import TICK
from balloon_app.physics.kernels.addresses import record_at
from balloon_app.physics.kernels.collision.lists import (
    obstacle_at,
)
from balloon_app.physics.kernels.collision.neighbours import find_pairs, meet_neighbours
from balloon_app.physics.kernels.collision.obstacles import (
    bound_blocks,
    find_exposed,
    find_obstacles,
    meet_obstacles,
)
from balloon_app.physics.kernels.collision.records import (
    PLANE,
    Meetings,
)
from balloon_app.physics.kernels.collision.response import absorb_rebound
from balloon_app.physics.kernels.fields import Array, Record
from balloon_app.physics.kernels.forces.flow import opening_of
from balloon_app.physics.kernels.frame import top_speed
from balloon_app.physics.kernels.simd.access import length, read
from balloon_app.physics.kernels.skin import accelerate, begin_tick, end_tick, move
from balloon_app.physics.kernels.state import (
    BALLOON,
    balloon_at,
)
from balloon_app.physics.kernels.ties import pull_tie, tie_of

CONTACT_MARGIN = 0.25  # spacings that a vertex may travel before the lists of contacts are made again
THRASHING = 0.5  # spacings per substep, within the frame
TRAVEL_LIMIT = 0.5  # spacings per substep, near anything that is not flat
MAX_HURRIED_SUBSTEPS = 200


@stage
def _leader(balloons: Array, index: int) -> int:
    while balloon_at(balloons, index).nearby.island != index:
        index = balloon_at(balloons, index).nearby.island
    return index


@stage
def _join(balloons: Array, index: int, other_index: int) -> None:
    ours, theirs = _leader(balloons, index), _leader(balloons, other_index)
    balloon_at(balloons, max(ours, theirs)).nearby.island = min(ours, theirs)


@stage
def _reach(balloon: Record) -> float:
    return balloon.frame.radius + balloon.mesh.spacing + balloon.frame.speed * TICK


@lean_kernel
def find_islands(balloons: Array, members: Array, starts: Array) -> int:
    """Group the balloons that may touch this tick. Island i is members[starts[i]:starts[i + 1]]."""
    for index in range(len(balloons)):
        balloon = balloon_at(balloons, index)
        balloon.nearby.island = balloon.nearby.index = index
        for other_index in range(index):
            other = balloon_at(balloons, other_index)
            closing = length(read(balloon.frame.velocity) - read(other.frame.velocity)) * TICK
            if (
                length(read(balloon.frame.origin) - read(other.frame.origin))
                < _reach(balloon) + _reach(other) + closing
            ):
                _join(balloons, index, other_index)
    for index in range(len(balloons)):
        balloon = balloon_at(balloons, index)
        for number in range(balloon.gas.opening_count):
            piped = opening_of(balloon, number).other
            if piped:
                _join(balloons, index, record_at(piped, BALLOON).nearby.index)
    for index in range(len(balloons)):
        balloon = balloon_at(balloons, index)
        balloon.nearby.island = _leader(balloons, index)
    count = filled = starts[0] = 0
    for leader in range(len(balloons)):
        if balloon_at(balloons, leader).nearby.island == leader:
            for index in range(leader, len(balloons)):
                if balloon_at(balloons, index).nearby.island == leader:
                    members[filled] = index
                    filled += 1
            count += 1
            starts[count] = filled
    return count


@stage
def _count_substeps(balloons: Array, members: Array, obstacles: Array) -> int:
    """Enough for the stiffest member, and for the fastest not to skip past a vertex or a corner."""
    curved = len(members) > 1 or (len(obstacles) > 0 and obstacle_at(obstacles, 0).kind != PLANE)
    substeps = 1
    for index in members:
        balloon = balloon_at(balloons, index)
        # A thrashing skin has edges so long that the gas stiffens it past the bound, and keeps it going.
        thrashing = balloon.frame.speed * TICK > THRASHING * balloon.mesh.spacing * balloon.film.substeps
        substeps = max(substeps, 2 * balloon.film.substeps if thrashing else balloon.film.substeps)
        if curved:
            hurried = top_speed(balloon) * TICK / (TRAVEL_LIMIT * balloon.mesh.spacing + 1e-12)
            substeps = max(substeps, math.ceil(min(hurried, MAX_HURRIED_SUBSTEPS)))
    return substeps


@stage
def _margin(balloons: Array, members: Array, stride: float) -> float:
    """The travel for which a new list of contacts holds. `stride` is a substep's."""
    spacing = math.inf
    for index in members:
        spacing = min(spacing, balloon_at(balloons, index).mesh.spacing)
    return max(CONTACT_MARGIN * spacing, 2 * stride)


@stage
def _top_speeds(balloons: Array, members: Array) -> tuple[float, float]:
    """Of any vertex: past the scenery, and past the island's first balloon."""
    outer = inner = 0.0
    for index in members:
        balloon = balloon_at(balloons, index)
        outer = max(outer, top_speed(balloon))
        inner = max(
            inner,
            balloon.frame.speed
            + length(read(balloon.frame.velocity) - read(balloon_at(balloons, members[0]).frame.velocity)),
        )
    return outer, min(inner, outer)


@stage
def _list_obstacles(
    balloons: Array, members: Array, obstacles: Array, meetings: Meetings, margin: float, time: float
) -> None:
    for index in members:
        balloon = balloon_at(balloons, index)
        balloon.nearby.exposed_count = 0
        find_obstacles(balloon, index, obstacles, meetings, margin, time)
        if balloon.nearby.obstacle_count:
            bound_blocks(balloon)
            find_exposed(balloon, index, obstacles, meetings, margin, time)


@stage
def _list_neighbours(balloons: Array, members: Array, meetings: Meetings, margin: float) -> None:
    if len(members) == 1 and not balloon_at(balloons, members[0]).nearby.folds:
        balloon_at(balloons, members[0]).nearby.pair_count = 0
        return
    for index in members:
        bound_blocks(balloon_at(balloons, index))
    find_pairs(balloons, members, meetings.touches, 2 * margin)


@stage
def _accelerate(balloon: Record, ahead: int, h: float) -> None:
    accelerate(balloon, ahead, h)
    for number in range(balloon.nearby.tie_count):
        tie = tie_of(balloon, number)
        if tie.tied:
            pull_tie(balloon, tie, h)


@lean_kernel
def step_islands(
    balloons: Array,
    obstacles: Array,
    meetings: Meetings,
    weather: Record,
    all_members: Array,
    starts: Array,
    ahead: int,
    worker: int,
    workers: int,
) -> None:
    """Advance every `workers`-th island. Islands share no data, so threads cannot change the result."""
    for island in range(worker, len(starts) - 1, workers):
        members = all_members[starts[island] : starts[island + 1]]
        for index in members:
            balloon = balloon_at(balloons, index)
            begin_tick(balloon, weather)
            balloon.nearby.touch_count = 0
            balloon.nearby.support = 0.0

        substeps = _count_substeps(balloons, members, obstacles)
        h = TICK / substeps
        # The travel left before each list is stale. Skins that fly together keep their list of pairs.
        to_obstacles = to_neighbours = -1.0
        for index in members:
            move(balloon_at(balloons, index), ahead, 0.0)
            _accelerate(balloon_at(balloons, index), ahead, h)
        for substep in range(substeps):
            outer, inner = _top_speeds(balloons, members)
            if outer * h > to_obstacles:
                to_obstacles = _margin(balloons, members, outer * h)
                _list_obstacles(balloons, members, obstacles, meetings, to_obstacles, substep * h)
            if inner * h > to_neighbours:
                to_neighbours = _margin(balloons, members, inner * h)
                _list_neighbours(balloons, members, meetings, to_neighbours)
            to_obstacles -= outer * h
            to_neighbours -= inner * h
            for index in members:
                meet_neighbours(balloons, index, meetings.touches[index], h)
            # A balloon goes straight on into its next substep, while it is still in the cache.
            for index in members:
                meet_obstacles(balloon_at(balloons, index), index, obstacles, meetings, substep * h, h)
                move(balloon_at(balloons, index), ahead, h)
                if substep + 1 < substeps:
                    _accelerate(balloon_at(balloons, index), ahead, h)

        for index in members:
            end_tick(balloon_at(balloons, index), weather)
        for index in members:
            absorb_rebound(balloons, index, meetings.touches[index], obstacles)


@lean_kernel
def count_work(balloons: Array) -> int:
    """The vertex-substeps of one tick."""
    work = 0
    for index in range(len(balloons)):
        balloon = balloon_at(balloons, index)
        work += balloon.mesh.vertex_count * balloon.film.substeps
    return work


@lean_kernel
def count_touches(balloons: Array, counts: Array) -> int:
    """Fill in how many things each balloon met, and return the most."""
    most = 0
    for index in range(len(balloons)):
        counts[index] = balloon_at(balloons, index).nearby.touch_count
        most = max(most, counts[index])
    return most
