"""Groups the balloons and bodies that can affect one another during a tick, and lays out their meetings."""

from balloon_app.base.jit import inline, lean_kernel, stage
from balloon_app.base.records import Array, record_at
from balloon_app.physics.kernels.collision.records import MEETING, SKIN, collider_at
from balloon_app.physics.kernels.forces.flow import opening_of
from balloon_app.physics.kernels.sleep import CALM_TICKS, fall_asleep, mix
from balloon_app.physics.kernels.state import balloon_at

# The columns of a link between two movers. PLACE is where its meeting is solved; -1 for with the earlier one.
FIRST, SECOND, TIE, PLACE, LINK_COLUMNS = range(5)
# Of an island, which fills a cache line, and of a batch. START and END are places.
START, END, BATCH_START, BATCH_END, CLAIMED, DONE, WHOLE = range(7)
ISLAND_COLUMNS = 8
NEEDS, SUBSTEPS, BATCH_COLUMNS = range(2, 5)  # NEEDS: how many of its round's batches must be done before it
# Of the scratch that has a row for each mover.
_LEADER, _STAMP, _SIZE, _RESTLESS, _HELD, _ISLAND, MOVER_COLUMNS = range(7)
BODY_WORK = 2000  # vertex-substeps that a body is worth
_MEETING_BYTES = MEETING.itemsize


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


@lean_kernel
def find_islands(
    movers: Array, links: Array, table: Array, islands: Array, members: Array, places: Array, weather: int
) -> tuple[int, int, int, int]:
    """Put calm islands to sleep, and list the members of the others, in the movers' order.

    `places` says where each mover is among the members; -1 if it sleeps. Returns the numbers of islands and
    of members, the most members in one island, and the vertex-substeps of them all.
    """
    for index in range(len(movers)):
        for column in range(MOVER_COLUMNS):
            table[index, column] = 0
        table[index, _LEADER] = collider_at(movers[index]).nearby.index = index
    for number in range(len(links)):
        first, second = links[number, FIRST], links[number, SECOND]
        _join(table, first, second)
        table[first, _STAMP] += mix(collider_at(movers[second]).nearby.serial)
        table[second, _STAMP] += mix(collider_at(movers[first]).nearby.serial)
    for index in range(len(movers)):
        if collider_at(movers[index]).nearby.kind == SKIN:
            for number in range(balloon_at(movers[index]).gas.opening_count):
                piped = opening_of(balloon_at(movers[index]), number).other
                if piped:
                    _join(table, index, collider_at(piped).nearby.index)
    for index in range(len(movers)):
        collider, leader = collider_at(movers[index]), _leader(table, index)
        nearby = collider.nearby
        if nearby.neighbour_stamp != table[index, _STAMP]:
            nearby.neighbour_stamp, nearby.calm = table[index, _STAMP], 0
        table[index, _LEADER] = leader
        table[leader, _SIZE] += 1
        table[leader, _RESTLESS] |= nearby.calm < CALM_TICKS
        table[leader, _HELD] |= nearby.support > 0  # What floats free may be drifting, however slowly.
        if nearby.kind == SKIN:
            table[leader, _HELD] |= balloon_at(movers[index]).holding.anchored
    count = filled = most = work = 0
    for index in range(len(movers)):
        leader, nearby = table[index, _LEADER], collider_at(movers[index]).nearby
        if table[leader, _HELD] and not table[leader, _RESTLESS]:
            places[index] = -1
            if not nearby.asleep:
                fall_asleep(movers[index], weather)
            continue
        if leader == index:
            for column in range(ISLAND_COLUMNS):
                islands[count, column] = filled if column <= END else 0
            table[index, _ISLAND], count = count, count + 1
            filled, most = filled + table[index, _SIZE], max(most, table[index, _SIZE])
        island = islands[table[leader, _ISLAND]]
        places[index], members[island[END]], nearby.asleep = island[END], movers[index], 0
        island[END] += 1
        if nearby.kind == SKIN:
            balloon = balloon_at(movers[index])
            island[WHOLE] |= balloon.gas.opening_count > 0  # A pipe reaches into a balloon at any distance.
            work += balloon.mesh.vertex_count * balloon.film.substeps
        else:
            work += BODY_WORK
    return count, filled, most, work


@lean_kernel
def lay_out_meetings(movers: Array, links: Array, places: Array, firsts: Array, meetings: int) -> None:
    """Sort the links by place. The meetings of place p are those from firsts[p] to firsts[p + 1]."""
    for place in range(len(firsts)):
        firsts[place] = 0
    for number in range(len(links)):
        link = links[number]
        if link[PLACE] < 0:
            link[PLACE] = min(places[link[FIRST]], places[link[SECOND]])
        if link[PLACE] >= 0:
            firsts[link[PLACE]] += 1
    for place in range(1, len(firsts)):
        firsts[place] += firsts[place - 1]
    for number in range(len(links)):  # From the back, which leaves ties, the first links, to be solved last.
        link = links[number]
        if link[PLACE] >= 0:
            firsts[link[PLACE]] -= 1
            meeting = record_at(meetings + firsts[link[PLACE]] * _MEETING_BYTES, MEETING)
            first, second = movers[link[FIRST]], movers[link[SECOND]]
            if collider_at(first).nearby.kind != SKIN and collider_at(second).nearby.kind == SKIN:
                first, second = second, first
            meeting.first, meeting.second, meeting.tie = first, second, link[TIE]
