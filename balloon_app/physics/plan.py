"""Plans a tick: what may touch, which islands are awake, and how a large one is shared among threads."""

import numpy as np
from numpy.typing import NDArray

from balloon_app.physics.kernels import islands as table
from balloon_app.physics.kernels.collision.broad import BALL_COLUMNS, LEAF, find_neighbours, order_in_space
from balloon_app.physics.kernels.collision.records import PAIR
from balloon_app.physics.storage import aligned

Integers = NDArray[np.int64]

GROUP = 64  # movers that stay in one core's cache; an island of more than two groups is shared out
_NO_BATCHES = np.zeros((0, table.BATCH_COLUMNS), np.int64)


def _in_wide_nets(nets: Integers, low: Integers, high: Integers) -> NDArray[np.bool_]:
    """For links of these nets, between these groups: whether the net has links in more than one group."""
    wide, netted = np.zeros(len(nets), bool), np.flatnonzero((nets != 0) & (low >= 0))
    _, some, net_of = np.unique(nets[netted], return_index=True, return_inverse=True)
    home = low[netted[some]][net_of]
    wide[netted] = np.isin(net_of, net_of[(low[netted] != home) | (high[netted] != home)])
    return wide


class Plan:
    """The arguments of `step_islands`, in arrays that are kept from tick to tick."""

    def __init__(self) -> None:
        self._room = self._link_room = 0

    def make(self, movers: Integers, ties: Integers, environment: int) -> None:
        """`movers` holds addresses, and `ties` links."""
        count = len(movers)
        if count > self._room:
            self._make_room(2 * count)
        links = self._find_links(movers, ties)
        self.places = self._places[:count]
        found, filled, self.link_count, most, self.work = table.find_islands(
            movers, links, self._table, self._islands, self._members, self.places, environment
        )
        self.islands, self.members = self._islands[:found], self._members[:filled]
        links = links[: self.link_count]
        self.batches, self.tasks, places = _NO_BATCHES, found, filled
        if most > 2 * GROUP:
            sizes = self.islands[:, table.END] - self.islands[:, table.START]
            for number in np.flatnonzero((sizes > 2 * GROUP) & (self.islands[:, table.WHOLE] == 0)):
                places = self._share_out(self.islands[number], movers, links, places)
        self.firsts = np.empty(places + 1, np.int64)
        table.lay_out_pairs(movers, links, self.places, self.firsts, self.pairs)

    @property
    def sleepers(self) -> NDArray[np.bool_]:
        """For each mover."""
        return self._table[: len(self.places), table.STEPS] > table.AWAKE

    def _make_room(self, room: int) -> None:
        self._room = room
        self._balls, self._boxes = np.empty((room, BALL_COLUMNS)), np.empty((4 * room // LEAF + 2, 6))
        self._table = np.empty((room, table.MOVER_COLUMNS), np.int64)
        self._islands = aligned(np.empty((room, table.ISLAND_COLUMNS), np.int64))
        self._members, self._places, self._order = np.empty((3, room), np.int64)
        self._order = self._order[:0]

    def _find_links(self, movers: Integers, ties: Integers) -> Integers:
        if len(self._order) != len(movers):  # The last tick's order is nearly right.
            self._order = np.arange(len(movers))
        needed = len(ties)
        while True:
            if needed >= self._link_room:
                self._link_room = 2 * needed + 8
                self._links = np.empty((self._link_room, table.LINK_COLUMNS), np.int64)
                self._pairs = aligned(np.empty(self._link_room * PAIR.itemsize, np.uint8))
                self.pairs = self._pairs.ctypes.data
            self._links[: len(ties)] = ties
            if len(movers) > 1:
                needed = find_neighbours(
                    movers, self._balls, self._order, self._boxes, self._links, len(ties)
                )
            if needed <= self._link_room:
                return self._links[:needed]

    def _share_out(self, island: Integers, movers: Integers, links: Integers, next_place: int) -> int:
        """Cut an island into groups of near neighbours. The pairs between two get a place of their own.

        Those batches come first in a round, in phases within which none share a group. Nets that reach into
        several groups share one more batch, which has a phase to itself. Returns the next free place.
        """
        start, end = island[table.START], island[table.END]
        order = np.flatnonzero((start <= self.places) & (self.places < end))
        order_in_space(order, self._balls, GROUP)
        self.places[order], self.members[start:end] = np.arange(start, end), movers[order]
        group_of, groups = np.full(len(movers), -1), -(-len(order) // GROUP)
        group_of[order] = np.arange(len(order)) // GROUP
        one, other = group_of[links[:, table.FIRST]], group_of[links[:, table.SECOND]]
        low, high = np.minimum(one, other), np.maximum(one, other)
        wide = _in_wide_nets(links[:, table.NET], low, high)
        across = np.flatnonzero((low != high) | wide)
        pairs, pair_of = np.unique(np.where(wide, -1, low * groups + high)[across], return_inverse=True)
        links[across, table.PLACE] = next_place + pair_of

        used, phases = [0] * groups, []  # a bit for each phase that a group is in
        for pair in pairs.tolist():
            if pair < 0:
                used, phases = [1] * groups, [1]
                continue
            first, second = divmod(pair, groups)
            taken = used[first] | used[second]
            free = ~taken & (taken + 1)
            used[first], used[second] = used[first] | free, used[second] | free
            phases.append(free.bit_length())
        ranks, firsts = np.argsort(phases, kind="stable"), np.arange(start, end, GROUP)
        batches = np.zeros((len(pairs) + groups, table.BATCH_COLUMNS), np.int64)
        batches[:, table.START] = np.concatenate([next_place + ranks, firsts])
        batches[:, table.END] = np.concatenate([next_place + ranks + 1, np.minimum(firsts + GROUP, end)])
        in_order = np.sort(phases)
        batches[:, table.NEEDS] = np.concatenate(
            [np.searchsorted(in_order, in_order), np.full(groups, len(pairs))]
        )
        island[table.BATCH_START], island[table.BATCH_END] = (
            len(self.batches),
            len(self.batches) + len(batches),
        )
        self.batches, self.tasks = np.vstack([self.batches, batches]), self.tasks + groups - 1
        return next_place + len(pairs)
