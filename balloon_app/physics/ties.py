"""Ways to hold a balloon: a pinch and a string."""

import math

import numpy as np
from numpy.typing import ArrayLike

from balloon_app.base.errors import checked_array, checked_number
from balloon_app.mesh.checks import MAX_COORDINATE
from balloon_app.mesh.geometry import Floats
from balloon_app.physics.attributes import VectorField
from balloon_app.physics.kernels.collision.records import GRIP, STRING_POINTS, TIE
from balloon_app.physics.kernels.fields import Record
from balloon_app.physics.soft_body import SoftBody
from balloon_app.physics.storage import Storage

PATCH_RADIUS = 0.075  # √areas: about a quarter of a sphere's radius
STRING_LENGTH_RANGE = (0.01, 1000.0)  # m


class Tie:
    """A patch of skin, weighted towards its middle. It pulls until it is released."""

    def __init__(self, body: SoftBody, vertex: int, target: Floats, length: float) -> None:
        layout = body.layout
        distances = np.linalg.norm(layout.skin.vertices - layout.skin.vertices[vertex], axis=1)
        across = distances / (PATCH_RADIUS * math.sqrt(layout.area))
        patch = np.argsort(across, kind="stable")[: np.count_nonzero(across < 1)]
        weights = (1 - across[patch] ** 2) ** 2 * layout.even.shares[patch]
        grips = np.zeros(len(patch), GRIP)
        grips["slot"], grips["weight"] = layout.slot_of[patch], weights / weights.sum()
        self._storage = Storage(TIE)
        self._storage["grips"] = grips
        self._record["grip_count"], self._record["target"], self._record["length"] = (
            len(patch),
            target,
            length,
        )
        self._record["tied"] = True
        self._body = body
        body.fasten(self._storage)

    @property
    def _record(self) -> Record:
        return self._storage.record

    def release(self) -> None:
        """Let go for good. The balloon keeps its speed."""
        self._body.unfasten(self._storage)


class Grab(Tie):
    """Made by `Balloon.grab`."""

    target = VectorField("target", MAX_COORDINATE, "m", "Where the pinched vertex is pulled to.")

    def __init__(self, body: SoftBody, vertex: int, position: Floats) -> None:
        super().__init__(body, vertex, position, length=0.0)


class String(Tie):
    """Made by `Balloon.tie`. It pulls only when taut, and is too light to weigh the balloon down."""

    def __init__(
        self,
        body: SoftBody,
        vertex: int,
        knot: Floats,
        anchor: ArrayLike | None,
        length: float,
    ) -> None:
        length = checked_number("length", length, *STRING_LENGTH_RANGE, "m")
        end = knot - (0, length, 0) if anchor is None else _checked_anchor(anchor)
        super().__init__(body, vertex, end, length)
        self._record["tied"] = anchor is not None
        along = np.linspace(0, 1, STRING_POINTS)[:, None]
        # A slight bow gives a slack, upright string a side to fall to.
        points = knot + along * (end - knot) + np.sin(np.pi * along) * (0.01 * length, 0, 0)
        self._record["points"] = self._record["previous"] = points

    @property
    def length(self) -> float:
        return float(self._record["length"])

    @property
    def anchor(self) -> Floats | None:
        """Where the far end is tied. Set it to move that end, or to None to cut it free."""
        return self._record["target"].copy() if self._record["tied"] else None

    @anchor.setter
    def anchor(self, anchor: ArrayLike | None) -> None:
        if anchor is not None:
            self._record["target"] = _checked_anchor(anchor)
        self._record["tied"] = anchor is not None

    @property
    def points(self) -> Floats:
        """The string's shape, from the balloon to the far end."""
        return self._record["points"].copy()


def _checked_anchor(anchor: ArrayLike) -> Floats:
    return checked_array("anchor", anchor, (3,), MAX_COORDINATE, "m")
