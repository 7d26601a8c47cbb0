"""Hands a world's balloons, bodies and obstacles to the kernels, on as many threads as pay."""

from concurrent.futures import ThreadPoolExecutor
from functools import cache, partial
from typing import Any, cast

import numpy as np
from numpy.typing import NDArray

from balloon_app.physics.collider import Collider, Noticeboard
from balloon_app.physics.kernels.collision.records import MAX_REPORTS, REPORT
from balloon_app.physics.kernels.islands import LINK_COLUMNS
from balloon_app.physics.kernels.sleep import rouse
from balloon_app.physics.kernels.step import step_islands
from balloon_app.physics.kernels.ties import swing_strings
from balloon_app.physics.obstacle import Solid
from balloon_app.physics.plan import Plan
from balloon_app.physics.soft_body import SoftBody
from balloon_app.physics.storage import Storage, addresses_of
from balloon_app.physics.ties import String, untie
from balloon_app.physics.workspaces import Workspaces
from balloon_app.physics.world_state import StateReader, WorldState, frozen

WORK_PER_THREAD = 40_000  # vertex-substeps: with less, waking a thread costs more than it saves
WORK_PER_MOVER = 1500  # what each costs besides, which is nearly all for a coarse balloon in a pile


@cache
def _pool() -> ThreadPoolExecutor:
    return ThreadPoolExecutor(thread_name_prefix="balloon-solver")


def warm_up_step() -> None:
    """Compile or load the largest kernel alone, by giving it no islands. A world would come to it last."""
    table, column = np.empty((0, 1), np.int64), np.empty(0, np.int64)
    step_islands(table, table, column, column, 0, 0)


class Arena:
    """Balloons and bodies are *movers*. A tick takes Python time only for those that were changed."""

    def __init__(self, weather: Storage) -> None:
        self._weather, self._board = weather, Noticeboard()
        self.things: dict[int, Any] = {}  # what users hold, by serial number; a removal makes a new dict
        self.reports = np.zeros(0, REPORT)  # of the last tick
        self.vertex_count = 0
        self._reader: StateReader | None = None
        self._copied = False
        self._movers: list[Collider] = []
        self._serials = np.zeros(0, np.int64)
        self._sizes = np.zeros(0, np.int64)  # each mover's vertices; 0 for a body
        self._obstacles: list[Solid] = []
        self._addresses: NDArray[np.int64] | None = None
        self._scenery: NDArray[np.int64] | None = None
        self._plan, self._workspaces = Plan(), Workspaces()
        self._reseated = True

    def add(self, thing: Any) -> None:
        collider: Collider = thing._body
        serial = collider.record["nearby"]["serial"] = self._board.new_id()
        self.things[serial], collider.board = thing, self._board
        collider.wake()
        if isinstance(collider, Solid) and not collider.frame["rigid_give"]:
            self._obstacles.append(collider)
            self._scenery = None
            return
        self._movers.append(collider)
        self._serials = np.append(self._serials, serial)
        self._sizes = np.append(
            self._sizes, len(collider.layout.vertex_at) if isinstance(collider, SoftBody) else 0
        )
        self._reader = None
        if self._addresses is not None:
            self._addresses = np.append(self._addresses, collider.storage.address)
            self._workspaces.expect(collider)
        self.vertex_count += len(collider.layout.vertex_at) if isinstance(collider, SoftBody) else 0

    def holds(self, thing: object) -> bool:
        collider = getattr(thing, "_body", None)
        return (
            isinstance(collider, Collider) and self.things.get(collider.record["nearby"]["serial"]) is thing
        )

    def remove(self, thing: Any) -> None:
        collider: Collider = thing._body
        serial = int(collider.record["nearby"]["serial"])
        untie(collider)
        self._board.ties.pop(collider, None)
        self._board.changed.pop(collider, None)
        self.things, collider.board = self.things.copy(), None
        del self.things[serial]
        self.reports = self.reports[(self.reports["first"] != serial) & (self.reports["second"] != serial)]
        self.outdate_state()
        if isinstance(collider, Solid) and not collider.frame["rigid_give"]:
            self._obstacles.remove(collider)
            collider.arrive()
            self._scenery = None
            return
        index = int(np.searchsorted(self._serials, serial))
        del self._movers[index]
        self._sizes, self._reader = np.delete(self._sizes, index), None
        self._serials, self._reseated = np.delete(self._serials, index), True
        if self._addresses is not None:
            self._addresses = np.delete(self._addresses, index)
        self._board.retied |= bool(self._board.ties)  # Their links hold indices.
        self.vertex_count -= len(collider.layout.vertex_at) if isinstance(collider, SoftBody) else 0

    def step(self, threads: int) -> None:
        changed = list(
            dict.fromkeys(self._movers) | self._board.changed if self._copied else self._board.changed
        )
        self._copied, self._board.state = False, None
        unfinished = [collider for collider in changed if collider.prepare()]
        self._board.changed.clear()
        if self._movers:
            self._step_movers(threads)
        else:
            self.reports = self.reports[:0]
        for collider in changed:
            if isinstance(collider, Solid):
                collider.arrive()
        for collider in unfinished:
            collider.wake()

    def state(self) -> WorldState:
        board = self._board
        if board.state is None:
            board.state = self.reader().read(
                self._weather.record["density"], self._string_table, self.reports
            )
        return cast(WorldState, board.state)

    def outdate_state(self) -> None:
        self._board.state = None

    def reader(self) -> StateReader:
        addresses, _ = self._find_addresses()
        if self._reader is None:
            balloons = self._sizes > 0
            self._reader = StateReader(self._serials[balloons], addresses[balloons], self._sizes[balloons])
        return self._reader

    def has_hold(self, hold: Any) -> bool:
        return self._board.holds.get(hold.id) is hold

    def find_holds(self, ids: NDArray[np.int64]) -> NDArray[np.int64]:
        """For each id, the addresses of the hold and of its balloon."""
        board = self._board
        if board.hold_table is None:
            rows = [
                (id_, hold._storage.address, hold._body.storage.address) for id_, hold in board.holds.items()
            ]
            board.hold_table = np.array([*rows, (np.iinfo(np.int64).max, 0, 0)], np.int64)
        found = board.hold_table[board.hold_table[:, 0].searchsorted(ids)]
        if (missing := (found[:, 0] != ids) | (found[:, 1] == 0)).any():
            raise ValueError(f"holds must be of this world and not released, but id {ids[missing][0]} is not")
        return np.ascontiguousarray(found[:, 1:])

    def _step_movers(self, threads: int) -> None:
        movers, scenery = self._find_addresses()
        plan, weather, workspaces = self._plan, self._weather.address, self._workspaces
        if rouse(movers, scenery, self._stamps, weather) or self._reseated:
            plan.make(movers, self._links, weather)
            work = plan.work + WORK_PER_MOVER * len(plan.members)
            workers = max(min(threads, plan.tasks, work // WORK_PER_THREAD), 1)
            most = plan.link_count + len(plan.members) * min(len(scenery), MAX_REPORTS)
            ours, *theirs = workspaces.ready(workers, weather, scenery, most)
            advance = partial(
                step_islands, plan.islands, plan.batches, plan.members, plan.firsts, plan.meetings
            )
            others = [_pool().submit(advance, workspace) for workspace in theirs]
            try:
                advance(ours)
            finally:
                for other in others:
                    other.result()
            self.reports, self._reseated = workspaces.reports(self._of_sleepers()), False
        if len(self._strings):
            swing_strings(self._strings, scenery, workspaces.ready(1, weather, scenery, 0)[0])

    def _of_sleepers(self) -> NDArray[np.void]:
        """What was reported of the balloons that slept through this tick holds still."""
        if len(self._plan.members) == len(self._movers):
            return self.reports[:0]
        serials = self.reports["first"]
        indices = np.searchsorted(self._serials, serials).clip(max=len(self._serials) - 1)
        return self.reports[(self._serials[indices] == serials) & (self._plan.places[indices] < 0)]

    def _find_addresses(self) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
        if self._addresses is None:
            self._addresses = addresses_of(mover.storage for mover in self._movers)
            for mover in self._movers:
                self._workspaces.expect(mover)
        if self._scenery is None:
            self._scenery = addresses_of(obstacle.storage for obstacle in self._obstacles)
            self._stamps = np.zeros_like(self._scenery)
            for obstacle in self._obstacles:
                self._workspaces.expect(obstacle)
        if self._board.retied:
            self._link_ties()
        return self._addresses, self._scenery

    def _link_ties(self) -> None:
        ties = [tie for end, listed in self._board.ties.items() for tie in listed if tie._near is end]
        pulling = [tie for tie in ties if tie._record["tied"]]
        strings = sorted(
            (tie.id, tie._near.id, tie._storage.address) for tie in ties if isinstance(tie, String)
        )
        self._string_table = frozen(np.array(strings, np.int64).reshape(-1, 3).T.copy())
        self._strings = self._string_table[2].copy()
        self._links = np.full((len(pulling), LINK_COLUMNS), -1)
        for tie in ties:
            tie._record["near"]["holder"] = tie._near.storage.address
            tie._record["far"]["holder"] = tie._far.storage.address if tie._far else 0
        for link, tie in zip(self._links, pulling, strict=True):
            serials = [end.record["nearby"]["serial"] for end in (tie._near, tie._far or tie._near)]
            link[:3] = *np.searchsorted(self._serials, serials), tie._storage.address
        if pulling:
            self._workspaces.expect_ties()
        self._board.retied = False

    def __getstate__(self) -> dict[str, Any]:
        """A copy lies at other addresses."""
        return vars(self) | {"_plan": None, "_workspaces": None, "_reader": None}

    def __setstate__(self, saved: dict[str, Any]) -> None:
        vars(self).update(saved, _addresses=None, _scenery=None, _reseated=True, _copied=True)
        self._plan, self._workspaces = Plan(), Workspaces()
