"""Groups the balloons and bodies that can affect one another during a tick, and lays out their pairs.

A *mover* is a balloon or a body, and a *link* two movers that are tied or may touch. The movers that are
awake, and the sleepers that they lean on, are the *members*, sorted by island. A *place* is a position in
that order.
"""

from balloon_app.base.jit import inline, lean_kernel, stage
from balloon_app.base.records import Array, record_at
from balloon_app.physics.kernels.collision.records import PAIR, SKIN, collider_at
from balloon_app.physics.kernels.forces.flow import opening_of
from balloon_app.physics.kernels.sleep import begin_standing, calm_ticks, fall_asleep, mix
from balloon_app.physics.kernels.state import balloon_at

# The columns of a link between two movers. PLACE is where its pair is solved; -1 for with the earlier one.
FIRST, SECOND, TIE, PLACE, NET, LINK_COLUMNS = range(6)
# Of an island, which fills a cache line, and of a batch. START and END are places.
START, END, BATCH_START, BATCH_END, CLAIMED, DONE, WHOLE = range(7)
ISLAND_COLUMNS = 8
# NEEDS: how many of its round's batches must be done before it. FEWEST and MOST: the substeps of its members.
NEEDS, FEWEST, MOST, BATCH_COLUMNS = range(2, 6)
# Of the scratch that has a row for each mover.
STEPS, _LEADER, _HASH, _SIZE, _RESTLESS, _HELD, _PIPED, _ISLAND, MOVER_COLUMNS = range(9)
# A mover's STEPS are its links from the nearest that is not calm. Further than AWAKE it sleeps.
AWAKE, STANDING, FAR = 2, 3, 4
BODY_WORK = 2000  # vertex-substeps that a body is worth
_PAIR_BYTES = PAIR.itemsize


@stage
def _leader(table: Array, index: int) -> int:
    while table[index, _LEADER] != index:
        table[index, _LEADER] = table[table[index, _LEADER], _LEADER]
        index = table[index, _LEADER]
    return index


@inline
def _join(table: Array, index: int, other: int) -> None:
    ours, theirs = _leader(table, index), _leader(table, other)
    table[max(ours, theirs), _LEADER] = min(ours, theirs)


@inline
def _count_steps(movers: Array, links: Array, table: Array) -> None:
    """A body is never a wall, so it wakes rather than stand. A wedged skin is nearly one, so it stands."""
    changed = True
    while changed:
        changed = False
        for number in range(len(links)):
            for side in range(2):
                near, far = links[number, FIRST + side], links[number, SECOND - side]
                steps = table[near, STEPS] + 1
                if steps >= table[far, STEPS]:
                    continue
                if steps == STANDING and collider_at(movers[far]).identity.kind != SKIN:
                    steps = AWAKE
                if collider_at(movers[far]).pacing.wedged:
                    steps = max(steps, STANDING)
                if steps < table[far, STEPS]:
                    table[far, STEPS], changed = steps, True


@inline
def _keep_waking_links(movers: Array, links: Array, table: Array) -> int:
    """Move those with an end that is awake to the front, and count them."""
    kept = 0
    for number in range(len(links)):
        first, second = links[number, FIRST], links[number, SECOND]
        if min(table[first, STEPS], table[second, STEPS]) > AWAKE:
            continue
        for near, far in ((first, second), (second, first)):
            if table[near, STEPS] == STANDING:
                collider_at(movers[near]).sleep.awake_hash += mix(collider_at(movers[far]).identity.id)
        for column in range(LINK_COLUMNS):
            links[kept, column] = links[number, column]
        kept += 1
    return kept


@lean_kernel
def find_islands(
    movers: Array, links: Array, table: Array, islands: Array, members: Array, places: Array, environment: int
) -> tuple[int, int, int, int, int]:
    """Put to sleep what is calm among calm neighbours, and list the members, in the movers' order.

    `places` says where each mover is among the members; -1 if it is none. Returns the numbers of islands,
    of members and of their links, the most members in one island, and the vertex-substeps of them all.
    """
    for index in range(len(movers)):
        for column in range(MOVER_COLUMNS):
            table[index, column] = 0
        table[index, _LEADER] = collider_at(movers[index]).identity.index = index
    for number in range(len(links)):
        first, second = links[number, FIRST], links[number, SECOND]
        _join(table, first, second)
        table[first, _HASH] += mix(collider_at(movers[second]).identity.id)
        table[second, _HASH] += mix(collider_at(movers[first]).identity.id)
    for index in range(len(movers)):
        if collider_at(movers[index]).identity.kind == SKIN:
            for number in range(balloon_at(movers[index]).openings.count):
                piped = opening_of(balloon_at(movers[index]).openings, number).other
                if piped:
                    _join(table, index, collider_at(piped).identity.index)
                    table[index, _PIPED] = 1
    for index in range(len(movers)):
        collider, leader = collider_at(movers[index]), _leader(table, index)
        if collider.sleep.neighbour_hash != table[index, _HASH]:
            collider.sleep.neighbour_hash, table[leader, _RESTLESS] = table[index, _HASH], 1
            if collider.pacing.wedged:  # If that matters to it, it will move at once.
                collider.sleep.nudged = calm_ticks(collider)
            else:
                collider.sleep.calm = 0
        table[index, _LEADER] = leader
        table[leader, _PIPED] |= table[index, _PIPED]
        table[leader, _RESTLESS] |= collider.sleep.calm < calm_ticks(collider)
        # What floats free may be drifting, however slowly.
        table[leader, _HELD] |= collider.contact.support > 0
        if collider.identity.kind == SKIN:
            table[leader, _HELD] |= balloon_at(movers[index]).holding.anchored
    for index in range(len(movers)):
        island, sleep = table[table[index, _LEADER]], collider_at(movers[index]).sleep
        restless = sleep.calm < calm_ticks(collider_at(movers[index]))
        restless |= not island[_HELD] or island[_PIPED] * island[_RESTLESS] > 0
        sleep.nudged = max(sleep.nudged - 1, 0) * island[_RESTLESS]
        table[index, STEPS], sleep.awake_hash = 0 if restless else AWAKE if sleep.nudged else FAR, 0
    _count_steps(movers, links, table)
    link_count = _keep_waking_links(movers, links, table)
    for index in range(len(movers)):
        table[table[index, _LEADER], _SIZE] += table[index, STEPS] <= STANDING
    count = filled = most = work = 0
    for index in range(len(movers)):
        collider, leader, steps = collider_at(movers[index]), table[index, _LEADER], table[index, STEPS]
        if leader == index and table[index, _SIZE]:
            for column in range(ISLAND_COLUMNS):
                islands[count, column] = filled if column <= END else 0
            table[index, _ISLAND], count = count, count + 1
            filled, most = filled + table[index, _SIZE], max(most, table[index, _SIZE])
        if steps > AWAKE and not collider.sleep.asleep:
            fall_asleep(movers[index], environment)
        if steps != STANDING:
            collider.sleep.usual_hash = 0
        if steps > STANDING:
            places[index] = -1
            continue
        island = islands[table[leader, _ISLAND]]
        places[index], members[island[END]] = island[END], movers[index]
        island[END] += 1
        if steps == STANDING:
            begin_standing(collider)
            continue
        collider.sleep.asleep = 0
        if collider.identity.kind == SKIN:
            balloon = balloon_at(movers[index])
            island[WHOLE] |= balloon.openings.count > 0  # A pipe reaches into a balloon at any distance.
            work += balloon.mesh.vertex_count * balloon.stepping.substeps
        else:
            work += BODY_WORK
    for number in range(link_count):  # A stack of bodies is solved all at once.
        first, second = links[number, FIRST], links[number, SECOND]
        kinds = collider_at(movers[first]).identity.kind, collider_at(movers[second]).identity.kind
        if first != second and SKIN not in kinds and not links[number, TIE]:
            islands[table[table[first, _LEADER], _ISLAND], WHOLE] = 1
    return count, filled, link_count, most, work


@lean_kernel
def lay_out_pairs(movers: Array, links: Array, places: Array, firsts: Array, pairs: int) -> None:
    """Sort the links by place. The pairs of place p are those from firsts[p] to firsts[p + 1]."""
    for place in range(len(firsts)):
        firsts[place] = 0
    for number in range(len(links)):
        link = links[number]
        if link[PLACE] < 0:
            link[PLACE] = min(places[link[FIRST]], places[link[SECOND]])
        firsts[link[PLACE]] += 1
    for place in range(1, len(firsts)):
        firsts[place] += firsts[place - 1]
    for number in range(len(links)):  # From the back, which leaves ties, the first links, to be solved last.
        link = links[number]
        firsts[link[PLACE]] -= 1
        pair = record_at(pairs + firsts[link[PLACE]] * _PAIR_BYTES, PAIR)
        first, second = movers[link[FIRST]], movers[link[SECOND]]
        if collider_at(first).identity.kind != SKIN and collider_at(second).identity.kind == SKIN:
            first, second = second, first
        pair.first, pair.second, pair.tie = first, second, link[TIE]
