"""Many balloons of one skin, which are read and blown on with no Python for each."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike

from balloon_app.mesh.skin import Skin
from balloon_app.physics.balloon import Balloon
from balloon_app.physics.contact import Contact, contacts_in
from balloon_app.physics.kernels.crowd import blow_crowd, read_crowd
from balloon_app.physics.layout import layout_of
from balloon_app.physics.storage import addresses_of
from balloon_app.physics.world import World


class Crowd:
    """`surfaces`, `centers` and `velocities` are as of the last `observe`, in the order of `balloons`."""

    def __init__(self, world: World, skin: Skin, balloons: Sequence[Balloon]) -> None:
        self.balloons, self._world, self._slots = list(balloons), world, layout_of(skin).slot_of
        self._addresses = addresses_of(balloon._collider.storage for balloon in balloons)
        self._ids = np.array([balloon._collider.record["identity"]["id"] for balloon in balloons])
        self.observe()

    def observe(self) -> None:
        count = len(self.balloons)
        self.surfaces = np.empty((count, len(self._slots), 2, 3), np.float32)  # positions and normals
        motions = np.empty((count, 2, 3))
        read_crowd(self._addresses, self._slots, self.surfaces, motions)
        self.centers, self.velocities = motions[:, 0], motions[:, 1]

    def blow(self, winds: ArrayLike) -> None:
        """Set each one's own wind, in m/s."""
        blow_crowd(
            self._addresses, np.array(np.broadcast_to(winds, (len(self.balloons), 3)), np.float64, order="C")
        )

    def remove(self, index: int) -> None:
        self._world.remove(self.balloons.pop(index))
        self._addresses = np.delete(self._addresses, index)
        self.observe()

    def contacts_of_others(self) -> list[Contact]:
        """The last tick's contacts in which none of the crowd took part."""
        solver = self._world._solver
        reports = solver.reports
        ours = np.isin(reports["first"], self._ids) | np.isin(reports["second"], self._ids)
        return list(contacts_in(reports[~ours], solver.things))
