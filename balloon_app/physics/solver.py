"""Hands a world's balloons, bodies and obstacles to the kernels, on as many threads as pay."""

from concurrent.futures import ThreadPoolExecutor
from functools import cache, partial
from typing import Any, cast

import numpy as np
from numpy.typing import NDArray

from balloon_app.physics.balloon_collider import BalloonCollider
from balloon_app.physics.collider import Collider, Registry
from balloon_app.physics.kernels.collision.records import MAX_REPORTS, REPORT
from balloon_app.physics.kernels.islands import LINK_COLUMNS, NET
from balloon_app.physics.kernels.sleep import wake_changed
from balloon_app.physics.kernels.step import step_islands
from balloon_app.physics.kernels.ties import swing_strings
from balloon_app.physics.nets import weave
from balloon_app.physics.obstacle import Solid
from balloon_app.physics.plan import Plan
from balloon_app.physics.storage import Storage, addresses_of
from balloon_app.physics.ties import Grab, String, untie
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


def _id_table(rows: list[tuple[int, int, int]]) -> NDArray[np.int64]:
    """Each row is an id and two addresses. The last is past every id, so that any search ends on a row."""
    return np.array([*sorted(rows), (np.iinfo(np.int64).max, 0, 0)], np.int64)


def _look_up(table: NDArray[np.int64], ids: NDArray[np.int64], name: str) -> NDArray[np.int64]:
    found = table[table[:, 0].searchsorted(ids)]
    if (missing := (found[:, 0] != ids) | (found[:, 1] == 0)).any():
        raise ValueError(f"{name} must be of this world and not released, but id {ids[missing][0]} is not")
    return np.ascontiguousarray(found[:, 1:])


class Solver:
    """Balloons and bodies are *movers*. A tick takes Python time only for those that were changed."""

    def __init__(self, environment: Storage) -> None:
        self._environment, self._registry = environment, Registry()
        self.things: dict[int, Any] = {}  # what users hold, by id; a removal makes a new dict
        self.reports = np.zeros(0, REPORT)  # of the last tick
        self._reader: StateReader | None = None
        self._copied = False
        self._movers: list[Collider] = []
        self._ids = np.zeros(0, np.int64)
        self._sizes = np.zeros(0, np.int64)  # each mover's vertices; 0 for a body
        self._obstacles: list[Solid] = []
        self._addresses: NDArray[np.int64] | None = None
        self._obstacle_addresses: NDArray[np.int64] | None = None
        self._plan, self._workspaces = Plan(), Workspaces()
        self._replan = True

    @property
    def vertex_count(self) -> int:
        return int(self._sizes.sum())

    def add(self, thing: Any) -> None:
        collider: Collider = thing._collider
        id_ = collider.record["identity"]["id"] = self._registry.new_id()
        self.things[id_], collider.registry = thing, self._registry
        collider.wake()
        if isinstance(collider, Solid) and not collider.frame["rigid_give"]:
            self._obstacles.append(collider)
            self._obstacle_addresses = None
            return
        self._movers.append(collider)
        self._ids = np.append(self._ids, id_)
        size = len(collider.layout.vertex_at) if isinstance(collider, BalloonCollider) else 0
        self._sizes, self._reader = np.append(self._sizes, size), None
        if self._addresses is not None:
            self._addresses = np.append(self._addresses, collider.storage.address)
            self._workspaces.expect(collider)

    def contains(self, thing: object) -> bool:
        collider = getattr(thing, "_collider", None)
        return isinstance(collider, Collider) and self.things.get(collider.id) is thing

    def remove(self, thing: Any) -> None:
        collider: Collider = thing._collider
        id_ = collider.id
        untie(collider)
        self._registry.ties.pop(collider, None)
        self._registry.changed.pop(collider, None)
        self.things, collider.registry = self.things.copy(), None
        del self.things[id_]
        self.reports = self.reports[(self.reports["first"] != id_) & (self.reports["second"] != id_)]
        self.outdate_state()
        if isinstance(collider, Solid) and not collider.frame["rigid_give"]:
            self._obstacles.remove(collider)
            collider.arrive()
            self._obstacle_addresses = None
            return
        index = int(np.searchsorted(self._ids, id_))
        del self._movers[index]
        self._sizes, self._reader = np.delete(self._sizes, index), None
        self._ids, self._replan = np.delete(self._ids, index), True
        if self._addresses is not None:
            self._addresses = np.delete(self._addresses, index)
        self._registry.ties_changed |= bool(self._registry.ties)  # Their links hold indices.

    def step(self, threads: int) -> None:
        changed = list(
            dict.fromkeys(self._movers) | self._registry.changed if self._copied else self._registry.changed
        )
        self._copied, self._registry.state = False, None
        unfinished = [collider for collider in changed if collider.prepare()]
        self._registry.changed.clear()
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
        registry = self._registry
        if registry.state is None:
            registry.state = self.reader().read(
                self._environment.record["density"], self._string_table, self.reports
            )
        return cast(WorldState, registry.state)

    def outdate_state(self) -> None:
        self._registry.state = None

    def reader(self) -> StateReader:
        addresses, _ = self._find_addresses()
        if self._reader is None:
            balloons = self._sizes > 0
            self._reader = StateReader(self._ids[balloons], addresses[balloons], self._sizes[balloons])
        return self._reader

    def has_hold(self, hold: Any) -> bool:
        return self._registry.holds.get(hold.id) is hold

    def find_holds(self, ids: NDArray[np.int64]) -> NDArray[np.int64]:
        """For each id, the addresses of the hold and of its balloon."""
        registry = self._registry
        if registry.hold_table is None:
            rows = [
                (id_, hold._storage.address, hold._collider.storage.address)
                for id_, hold in registry.holds.items()
            ]
            registry.hold_table = _id_table(rows)
        return _look_up(registry.hold_table, ids, "holds")

    def find_grabs(self, ids: NDArray[np.int64]) -> NDArray[np.int64]:
        """For each id, the addresses of the grab and of its balloon."""
        self._find_addresses()
        return _look_up(self._grab_table, ids, "grabs")

    def _step_movers(self, threads: int) -> None:
        movers, obstacles = self._find_addresses()
        plan, environment, workspaces = self._plan, self._environment.address, self._workspaces
        if wake_changed(movers, obstacles, self._hashes, environment) or self._replan:
            plan.make(movers, self._links, environment)
            work = plan.work + WORK_PER_MOVER * len(plan.members)
            workers = max(min(threads, plan.tasks, work // WORK_PER_THREAD), 1)
            most = plan.link_count + len(plan.members) * min(len(obstacles), MAX_REPORTS)
            ours, *theirs = workspaces.ready(workers, environment, obstacles, most)
            advance = partial(step_islands, plan.islands, plan.batches, plan.members, plan.firsts, plan.pairs)
            others = [_pool().submit(advance, workspace) for workspace in theirs]
            try:
                advance(ours)
            finally:
                for other in others:
                    other.result()
            self.reports, self._replan = workspaces.reports(self._of_sleepers()), False
        if len(self._strings):
            swing_strings(self._strings, obstacles, workspaces.ready(1, environment, obstacles, 0)[0])

    def _of_sleepers(self) -> NDArray[np.void]:
        """What was reported of pairs that slept through this tick is still true."""
        sleepers = self._plan.sleepers
        if not sleepers.any():
            return self.reports[:0]
        awake = np.append(self._ids[~sleepers], np.iinfo(np.int64).max)
        firsts, seconds = self.reports["first"], self.reports["second"]
        kept = (awake[awake.searchsorted(firsts)] != firsts) & (awake[awake.searchsorted(seconds)] != seconds)
        return self.reports[kept]

    def _find_addresses(self) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
        if self._addresses is None:
            self._addresses = addresses_of(mover.storage for mover in self._movers)
            for mover in self._movers:
                self._workspaces.expect(mover)
        if self._obstacle_addresses is None:
            self._obstacle_addresses = addresses_of(obstacle.storage for obstacle in self._obstacles)
            self._hashes = np.zeros_like(self._obstacle_addresses)
            for obstacle in self._obstacles:
                self._workspaces.expect(obstacle)
        if self._registry.ties_changed:
            self._link_ties()
        return self._addresses, self._obstacle_addresses

    def _link_ties(self) -> None:
        ties = [tie for end, listed in self._registry.ties.items() for tie in listed if tie._near is end]
        pulling = [tie for tie in ties if tie._record["tied"]]
        strings = sorted(
            (tie.id, tie._near.id, tie._storage.address) for tie in ties if isinstance(tie, String)
        )
        self._string_table = frozen(np.array(strings, np.int64).reshape(-1, 3).T.copy())
        self._strings = self._string_table[2].copy()
        self._grab_table = _id_table(
            [
                (tie.id, tie._storage.address, tie._near.storage.address)
                for tie in ties
                if isinstance(tie, Grab)
            ]
        )
        self._links = np.full((len(pulling), LINK_COLUMNS), -1)
        for tie in ties:
            tie._record["near"]["holder"] = tie._near.storage.address
            tie._record["far"]["holder"] = tie._far.storage.address if tie._far else 0
        for link, tie in zip(self._links, pulling, strict=True):
            ids = [end.id for end in (tie._near, tie._far or tie._near)]
            link[:3] = *np.searchsorted(self._ids, ids), tie._storage.address
        self._nets = weave(
            sorted((tie for tie in pulling if isinstance(tie, String)), key=lambda tie: tie.id)
        )
        self._links[:, NET] = [tie._record["net"] for tie in pulling]
        if pulling:
            self._workspaces.expect_ties(bool(self._nets))
        self._registry.ties_changed = False

    def __getstate__(self) -> dict[str, Any]:
        """A copy lies at other addresses."""
        return vars(self) | {"_plan": None, "_workspaces": None, "_reader": None, "_nets": []}

    def __setstate__(self, saved: dict[str, Any]) -> None:
        vars(self).update(saved, _addresses=None, _obstacle_addresses=None, _replan=True, _copied=True)
        self._plan, self._workspaces = Plan(), Workspaces()
