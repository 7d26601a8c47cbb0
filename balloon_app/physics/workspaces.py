"""Each thread's scratch, and the kernels that it may call. A kernel is compiled once a world needs it."""

from collections.abc import Callable
from functools import cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from balloon_app.base.records import address_of
from balloon_app.base.simd.vectors import LANES
from balloon_app.physics.collider import Collider
from balloon_app.physics.kernels.bodies import move_body
from balloon_app.physics.kernels.collision import records, tips
from balloon_app.physics.kernels.collision.bounds import bound_patches
from balloon_app.physics.kernels.collision.fold_search import collide_folds
from balloon_app.physics.kernels.collision.nearest import find_nearest
from balloon_app.physics.kernels.collision.partitions import press_partition
from balloon_app.physics.kernels.collision.rigid import collide_rigid
from balloon_app.physics.kernels.collision.skins import list_skins
from balloon_app.physics.kernels.collision.solids import list_solid
from balloon_app.physics.kernels.collision.stacks import solve_bodies
from balloon_app.physics.kernels.nets import pull_net
from balloon_app.physics.kernels.state import BALLOON
from balloon_app.physics.kernels.ties import pull_tie
from balloon_app.physics.storage import Storage

_PAIR, _WORK, _BALLOON, _SOLID = (
    np.zeros(1, kind)[0] for kind in (records.PAIR, records.WORKSPACE, BALLOON, records.SOLID)
)
_TIPS = {
    records.SPHERE: tips.add_round_contacts,
    records.CAPSULE: tips.add_round_contacts,
    records.BOX: tips.add_box_contacts,
    records.FIELD: tips.add_field_contacts,
}
_ARGUMENTS: dict[Callable[..., None], tuple[Any, ...]] = {
    bound_patches: (_BALLOON, _WORK),
    find_nearest: (_BALLOON, _WORK, 0, 0.0, 0.0),
    move_body: (_SOLID, _WORK, 0.0, 0.0),
    solve_bodies: (_WORK,),
    pull_net: (0, _WORK),
    **dict.fromkeys(_TIPS.values(), (_PAIR, _WORK, 0, 0, 0)),
}


@cache
def _address(kernel: Callable[..., None]) -> int:
    return address_of(kernel, *_ARGUMENTS.get(kernel, (_PAIR, _WORK)))


class Workspaces:
    def __init__(self) -> None:
        self._storages: list[Storage] = []
        self._kernels: dict[str, Callable[..., None]] = {}
        self._solids: list[Collider] = []  # that have yet to be given their kernel
        self._blocks, self._skins = 1, 0
        self._count, self._reports = np.zeros(1, np.int64), np.zeros(0, np.uint8)
        self._obstacle_addresses: NDArray[np.int64] | None = None

    def expect(self, collider: Collider) -> None:
        """Be ready for this one from the next tick on."""
        kind = collider.record["identity"]["kind"]
        if kind == records.SKIN:
            if (blocks := int(collider.record["mesh"]["block_count"])) > self._blocks:
                self._blocks, self._storages = blocks, []
            self._skins += 1
            self._need(collide_folds=collide_folds)
            if self._skins > 1:
                self._need(bound_patches=bound_patches, find_nearest=find_nearest)
                self._need(list_skins=list_skins, press_partition=press_partition)
        elif kind != records.PLANE:
            self._solids.append(collider)
            self._need(bound_patches=bound_patches, list_solid=list_solid)
            if collider.frame["rigid_give"]:
                self._need(collide_rigid=collide_rigid, solve_bodies=solve_bodies, move_body=move_body)

    def expect_ties(self, nets: bool) -> None:
        self._need(pull_tie=pull_tie)
        if nets:
            self._need(pull_net=pull_net)

    def ready(
        self, threads: int, environment: int, obstacles: NDArray[np.int64], most_reports: int
    ) -> list[int]:
        """The addresses of a WORKSPACE for each thread."""
        while self._solids:
            record = self._solids[-1].record
            record["kernel"] = _address(_TIPS[record["identity"]["kind"]])
            self._solids.pop()
        if most_reports * records.REPORT.itemsize > len(self._reports):
            self._reports, self._obstacle_addresses = (
                np.empty(2 * most_reports * records.REPORT.itemsize, np.uint8),
                None,
            )
        while len(self._storages) < threads:
            self._storages.append(storage := Storage(records.WORKSPACE))
            storage["points"] = np.zeros(((self._blocks + 1) * LANES, 4), np.float32)
            storage["rows"] = np.zeros((self._blocks + 2, records.SCRATCH_ROWS, LANES), np.float32)
            self._obstacle_addresses = None
        if obstacles is not self._obstacle_addresses:
            for storage in self._storages:
                record = storage.record
                record["environment"], record["obstacles"], record["obstacle_count"] = (
                    environment,
                    obstacles.ctypes.data,
                    len(obstacles),
                )
                record["reports"], record["report_count"] = self._reports.ctypes.data, self._count.ctypes.data
                for name, kernel in self._kernels.items():
                    record[name] = _address(kernel)
            self._obstacle_addresses = obstacles
        self._count[0] = 0
        return [storage.address for storage in self._storages[:threads]]

    def reports(self, others: NDArray[np.void]) -> NDArray[np.void]:
        """What the threads reported, with some more. Plain bytes copy many times faster than records."""
        fresh = self._reports[: self._count[0] * records.REPORT.itemsize]
        return np.concatenate([fresh, others.view(np.uint8)]).view(records.REPORT)

    def _need(self, **kernels: Callable[..., None]) -> None:
        if kernels.keys() - self._kernels.keys():
            self._kernels, self._obstacle_addresses = self._kernels | kernels, None
