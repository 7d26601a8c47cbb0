"""One tick of a world."""

import math

from balloon_app.base.jit import lean_kernel, stage
from balloon_app.base.tick import TICK
from balloon_app.physics.kernels.collision.neighbours import find_pairs, meet_neighbours
from balloon_app.physics.kernels.collision.obstacles import (
    bound_blocks,
    find_exposed,
    find_obstacles,
    meet_obstacles,
)
from balloon_app.physics.kernels.collision.response import absorb_rebound
from balloon_app.physics.kernels.forces.motion import damp_and_turn, feel_air, recenter, top_speed
from balloon_app.physics.kernels.forces.shape_matching import brace_spikes, recall_shape
from balloon_app.physics.kernels.forces.springs import move, pull_springs, push_gas
from balloon_app.physics.kernels.simd.access import length, read
from balloon_app.physics.kernels.state import PLANE, Array, Nearby, Record, Scenery, Springs
from balloon_app.physics.kernels.ties import pull_tether

CONTACT_MARGIN = 0.25  # spacings that a vertex may travel before the lists of contacts are made again
THRASHING = 0.5  # spacings per substep, within the frame
TRAVEL_LIMIT = 0.5  # spacings per substep, near anything that is not flat
MAX_HURRIED_SUBSTEPS = 200


@stage
def _leader(bodies: Array, index: int) -> int:
    while bodies[index].island != index:
        index = bodies[index].island
    return index


@stage
def _reach(body: Record) -> float:
    return body.radius + body.spacing + body.speed * TICK


@lean_kernel
def find_islands(bodies: Array, members: Array, starts: Array) -> int:
    """Group the balloons that may touch this tick. Island i is members[starts[i]:starts[i + 1]]."""
    for index, body in enumerate(bodies):
        body.island = index
        for other_index in range(index):
            other = bodies[other_index]
            closing = length(read(body.velocity) - read(other.velocity)) * TICK
            if length(read(body.origin) - read(other.origin)) < _reach(body) + _reach(other) + closing:
                ours, theirs = _leader(bodies, index), _leader(bodies, other_index)
                bodies[max(ours, theirs)].island = min(ours, theirs)
    for index, body in enumerate(bodies):
        body.island = _leader(bodies, index)
    count = filled = starts[0] = 0
    for leader in range(len(bodies)):
        if bodies[leader].island == leader:
            for index in range(leader, len(bodies)):
                if bodies[index].island == leader:
                    members[filled] = index
                    filled += 1
            count += 1
            starts[count] = filled
    return count


@stage
def _count_substeps(bodies: Array, members: Array, scenery: Scenery) -> int:
    """Enough for the stiffest member, and for the fastest not to skip past a vertex or a corner."""
    curved = len(members) > 1 or (len(scenery.obstacles) > 0 and scenery.obstacles[0].kind != PLANE)
    substeps = 1
    for index in members:
        body = bodies[index]
        # A thrashing skin has edges so long that the gas stiffens it past the bound, and keeps it going.
        thrashing = body.speed * TICK > THRASHING * body.spacing * body.substeps
        substeps = max(substeps, 2 * body.substeps if thrashing else body.substeps)
        if curved:
            hurried = top_speed(body) * TICK / (TRAVEL_LIMIT * body.spacing + 1e-12)
            substeps = max(substeps, math.ceil(min(hurried, MAX_HURRIED_SUBSTEPS)))
    return substeps


@stage
def _margin(bodies: Array, members: Array, stride: float) -> float:
    """The travel for which a new list of contacts holds. `stride` is a substep's."""
    spacing = math.inf
    for index in members:
        spacing = min(spacing, bodies[index].spacing)
    return max(CONTACT_MARGIN * spacing, 2 * stride)


@stage
def _top_speeds(bodies: Array, members: Array) -> tuple[float, float]:
    """Of any vertex: past the scenery, and past the island's first balloon."""
    outer = inner = 0.0
    for index in members:
        body = bodies[index]
        outer = max(outer, top_speed(body))
        inner = max(inner, body.speed + length(read(body.velocity) - read(bodies[members[0]].velocity)))
    return outer, min(inner, outer)


@stage
def _list_obstacles(
    bodies: Array, members: Array, state: Array, scenery: Scenery, nearby: Nearby, margin: float, time: float
) -> None:
    for index in members:
        body = bodies[index]
        body.exposed_count = 0
        find_obstacles(body, index, state, scenery, nearby, margin, time)
        if body.obstacle_count:
            bound_blocks(body, state, nearby.bounds)
            find_exposed(body, index, state, scenery, nearby, margin, time)


@stage
def _list_neighbours(bodies: Array, members: Array, state: Array, nearby: Nearby, margin: float) -> None:
    if len(members) == 1 and not bodies[members[0]].folds:
        bodies[members[0]].pair_count = 0
        return
    for index in members:
        bound_blocks(bodies[index], state, nearby.bounds)
    find_pairs(bodies, members, state, nearby, 2 * margin)


@stage
def _accelerate(
    body: Record,
    state: Array,
    ahead: Array,
    springs: Springs,
    tethers: Array,
    grips: Array,
    weather: Record,
    h: float,
) -> None:
    if body.recall > 0:
        recall_shape(body, state, ahead, h)
    free_volume, give = pull_springs(body, state, ahead, springs, h)
    push_gas(body, state, weather.pressure, free_volume, give, h)
    brace_spikes(body, state, h)
    for tether in tethers[body.first_tether : body.first_tether + body.tether_count]:
        if tether.tied:
            pull_tether(body, state, tether, grips, h)


@lean_kernel
def step_islands(
    bodies: Array,
    state: Array,
    springs: Springs,
    scenery: Scenery,
    nearby: Nearby,
    tethers: Array,
    grips: Array,
    weathers: Array,
    all_members: Array,
    starts: Array,
    ahead: Array,
    worker: int,
    workers: int,
) -> None:
    """Advance every `workers`-th island. Islands share no data, so threads cannot change the result."""
    weather = weathers[0]
    for island in range(worker, len(starts) - 1, workers):
        members = all_members[starts[island] : starts[island + 1]]
        for index in members:
            body = bodies[index]
            damp_and_turn(body, state)
            feel_air(body, state, weather)
            body.pushed = body.touch_count = 0
            body.support = 0.0

        substeps = _count_substeps(bodies, members, scenery)
        h = TICK / substeps
        # The travel left before each list is stale. Skins that fly together keep their list of pairs.
        to_obstacles = to_neighbours = -1.0
        for index in members:
            move(bodies[index], state, ahead, 0.0)
            _accelerate(bodies[index], state, ahead, springs, tethers, grips, weather, h)
        for substep in range(substeps):
            outer, inner = _top_speeds(bodies, members)
            if outer * h > to_obstacles:
                to_obstacles = _margin(bodies, members, outer * h)
                _list_obstacles(bodies, members, state, scenery, nearby, to_obstacles, substep * h)
            if inner * h > to_neighbours:
                to_neighbours = _margin(bodies, members, inner * h)
                _list_neighbours(bodies, members, state, nearby, to_neighbours)
            to_obstacles -= outer * h
            to_neighbours -= inner * h
            for index in members:
                meet_neighbours(bodies, index, state, nearby.pairs, nearby.touches[index], h)
            # A body goes straight on into its next substep, while it is still in the cache.
            for index in members:
                meet_obstacles(bodies[index], index, state, springs, scenery, nearby, substep * h, h)
                move(bodies[index], state, ahead, h)
                if substep + 1 < substeps:
                    _accelerate(bodies[index], state, ahead, springs, tethers, grips, weather, h)

        for index in members:
            recenter(bodies[index], state)
        for index in members:
            absorb_rebound(bodies, index, nearby.touches[index], scenery.obstacles)


@lean_kernel
def measure(bodies: Array, state: Array) -> None:
    """Bring the measured fields up to date after the state was set from outside."""
    for body in bodies:
        body.pushed = 1
        recenter(body, state)
