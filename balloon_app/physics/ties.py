"""Ways to hold a balloon: a pinch, a string and a band."""

import math
from typing import Any

import numpy as np

from balloon_app.base.errors import checked_array, checked_integer, checked_number
from balloon_app.base.records import Record
from balloon_app.base.tick import TICK
from balloon_app.mesh.checks import MAX_COORDINATE
from balloon_app.mesh.geometry import Floats
from balloon_app.physics.attributes import reading_of
from balloon_app.physics.balloon_collider import BalloonCollider
from balloon_app.physics.body import Body
from balloon_app.physics.collider import Collider
from balloon_app.physics.kernels.ties import CLOSING_RATE, GRIP, STRING_POINTS, TIE, TOP_SPEED
from balloon_app.physics.storage import Storage

PATCH_RADIUS = 0.075  # √areas: about a quarter of a sphere's radius
STRING_LENGTH_RANGE = (0.01, 1000.0)  # m
BAND_LENGTH_RANGE = (0.0, 1000.0)  # m
BAND_STIFFNESS_RANGE = (1e-6, 1e6)  # N/m

# A point; a body; a body and a point in its own axes; or a balloon and a vertex. None leaves the end loose.
Anchor = Any
SkinPoint = tuple[BalloonCollider, int]  # a vertex of a balloon


class Tie:
    """A patch of skin, weighted towards its middle. It pulls until it is released."""

    _LEAST_PATCH = 0.0  # edges, of its radius on a soft skin

    def __init__(self, collider: BalloonCollider, vertex: int) -> None:
        self._storage, self._vertex = Storage(TIE), vertex
        self._near = collider
        self._far: Collider | None = None
        self._id = 0
        self._grip("near", collider, vertex)

    @property
    def id(self) -> int:
        """Its number in its world, which nothing else there has or had."""
        return self._id

    @property
    def vertex(self) -> int:
        return self._vertex

    @property
    def tension(self) -> float:
        """The force that it pulled with during the last tick, in N."""
        return float(self._record["tension"])

    def release(self) -> None:
        """Let go for good. The balloon keeps its speed."""
        self._record["tension"] = 0
        if registry := self._near.registry:
            for end in self._ends():
                if self in registry.ties.get(end, ()):
                    registry.ties[end].remove(self)
                    self._count(end)

    @property
    def _record(self) -> Record:
        return self._storage.record

    def _ends(self) -> list[Collider]:
        return [self._near, self._far] if self._far and self._far is not self._near else [self._near]

    def _fasten(self) -> None:
        if registry := self._near.registry:
            self._id = self._id or registry.new_id()
            for end in self._ends():
                registry.ties.setdefault(end, []).append(self)
                self._count(end)

    @staticmethod
    def _count(end: Collider) -> None:
        assert end.registry
        end.record["identity"]["tie_count"], end.registry.ties_changed = len(end.registry.ties[end]), True
        end.record["identity"]["banded"] = any(isinstance(tie, Band) for tie in end.registry.ties[end])
        end.wake()

    def _aim(self, target: Floats) -> None:
        if not np.array_equal(target, self._record["target"]):
            self._record["target"] = target
            self._near.end_calm()

    def _grip(self, end: str, collider: BalloonCollider, vertex: int) -> None:
        layout = collider.layout
        distances = np.linalg.norm(layout.skin.vertices - layout.skin.vertices[vertex], axis=1)
        edge = 0.0 if collider.record["pressure"]["real"] else np.partition(distances, 3)[3]
        across = distances / max(PATCH_RADIUS * math.sqrt(layout.area), self._LEAST_PATCH * edge)
        across[vertex] = -1e-9  # First, even if another vertex lies on it.
        patch = np.argsort(across, kind="stable")[: np.count_nonzero(across < 1)]
        weights = (1 - across[patch] ** 2) ** 2 * layout.even.shares[patch]
        grips = np.zeros(len(patch), GRIP)
        grips["slot"], grips["weight"] = layout.slot_of[patch], weights / weights.sum()
        self._storage[f"{end}.grips"], self._record[end]["grip_count"] = grips, len(patch)
        positions = collider.positions()
        self._record[end]["offset"] = positions[vertex] - grips["weight"] @ positions[patch]


class Grab(Tie):
    """Made by `Balloon.grab`."""

    CLOSING_RATE = CLOSING_RATE  # 1/s: the vertex moves at this times its way to the target

    def __init__(self, collider: BalloonCollider, vertex: int, slack: float = 0.0) -> None:
        super().__init__(collider, vertex)
        self._record["length"] = checked_number("slack", slack, 0, STRING_LENGTH_RANGE[1], "m")
        self._record["target"], self._record["tied"] = collider.positions()[vertex], True
        self._record["paid_out"] = math.inf
        self._fasten()

    @property
    def target(self) -> Floats:
        """Where the pinched vertex is pulled to."""
        return reading_of(self._record["target"])

    @target.setter
    def target(self, target: Any) -> None:
        self._aim(checked_array("target", target, (3,), MAX_COORDINATE, "m"))
        self._record["paid_out"] = math.inf  # One with slack is then wound in, and not snatched.


class String(Tie):
    """Made by `Balloon.tie`. It pulls only when taut, and is too light to weigh the balloon down."""

    # Each contact would knock a soft knot of one vertex about, and its strings would work to put it back.
    _LEAST_PATCH = 1.35

    def __init__(self, collider: BalloonCollider, vertex: int, anchor: Anchor, length: float) -> None:
        super().__init__(collider, vertex)
        knot = collider.positions()[vertex]
        self._record["length"] = length = checked_number("length", length, *STRING_LENGTH_RANGE, "m")
        end = self._tie_to(anchor)
        end = knot - (0, length, 0) if end is None else end
        along = np.linspace(0, 1, STRING_POINTS)[:, None]
        # A slight bow gives a slack, upright string a side to fall to.
        points = knot + along * (end - knot) + np.sin(np.pi * along) * (0.01 * length, 0, 0)
        self._record["points"] = self._record["previous"] = points
        self._fasten()

    @property
    def length(self) -> float:
        """In m. Set shorter than it reaches, the string is wound in within about a second."""
        return float(self._record["length"])

    @length.setter
    def length(self, length: float) -> None:
        length = checked_number("length", length, *STRING_LENGTH_RANGE, "m")
        if length != self.length:
            self._record["length"] = length
            self._near.wake()

    @property
    def anchor(self) -> Anchor:
        """What the far end is tied to. Set it to move that end, or to None to cut it free."""
        if self._far:
            return self._holder
        return self._record["target"].copy() if self._record["tied"] else None

    @anchor.setter
    def anchor(self, anchor: Anchor) -> None:
        if self._record["tied"] and not self._far and anchor is not None and _holder_in(anchor) is None:
            point = checked_array("anchor", anchor, (3,), MAX_COORDINATE, "m")
            if np.linalg.norm(point - self._record["target"]) > TOP_SPEED * TICK:
                self._record["paid_out"] = math.inf
            self._aim(point)
            return
        self._resolve(anchor)
        fastened = bool(self._near.registry and self in self._near.registry.ties.get(self._near, ()))
        self.release()
        self._tie_to(anchor)
        if fastened:
            self._fasten()

    @property
    def points(self) -> Floats:
        """The string's shape, from the balloon to the far end."""
        return self._record["points"].copy()

    def _resolve(self, anchor: Anchor) -> tuple[Collider | None, Any]:
        """What holds the far end, and where: a point in the world or in a body, or a vertex."""
        if (holder := _holder_in(anchor)) is None:
            return None, None if anchor is None else checked_array(
                "anchor", anchor, (3,), MAX_COORDINATE, "m"
            )
        far = holder._collider
        if not isinstance(holder, Body) and not (isinstance(far, BalloonCollider) and holder is not anchor):
            raise ValueError(f"anchor must be a point, a body or (balloon, vertex), not {anchor!r}")
        if not far.registry or far.registry is not self._near.registry:
            raise ValueError(f"anchor must be in the same world as the balloon, but {holder!r} is not")
        if isinstance(far, BalloonCollider):
            return far, checked_integer("the anchor's vertex", anchor[1], 0, len(far.layout.vertex_at) - 1)
        point = (0, 0, 0) if holder is anchor else anchor[1]
        return far, checked_array("the anchor's point", point, (3,), MAX_COORDINATE, "m")

    def _tie_to(self, anchor: Anchor) -> Floats | None:
        """Returns where that is now."""
        (self._far, where), record = self._resolve(anchor), self._record
        record["tied"], record["paid_out"], record["far"]["grip_count"] = anchor is not None, math.inf, 0
        self._holder = tuple(anchor) if isinstance(anchor, list) else anchor
        if isinstance(self._far, BalloonCollider):
            self._grip("far", self._far, where)
            return self._far.positions()[where]
        if self._far:
            record["far"]["offset"] = where
            return self._far.frame["origin"] + where @ self._far.record["axes"]
        if where is not None:
            record["target"] = where
        return where


class Band(Tie):
    """Made by `Balloon.band`: a damped spring between two skins, which pushes as well as it pulls.

    A loop of taut strings and contacts has no slack for their errors, and hums. One of bands comes to rest.
    """

    def __init__(
        self, near: SkinPoint, far: SkinPoint, length: float, stiffness: float, damping: float
    ) -> None:
        """In m, N/m and N·s/m."""
        length = checked_number("length", length, *BAND_LENGTH_RANGE, "m")
        stiffness = checked_number("stiffness", stiffness, *BAND_STIFFNESS_RANGE, "N/m")
        damping = checked_number("damping", damping, 0, BAND_STIFFNESS_RANGE[1], "N·s/m")
        super().__init__(*near)
        self._far, self._far_end, record = far[0], far, self._record
        self._grip("far", *far)
        record["tied"], record["length"] = True, length
        record["stiffness"], record["damping"] = stiffness, damping
        self._fasten()

    @property
    def points(self) -> Floats:
        """Its two ends."""
        return np.array(
            [skin.positions()[vertex] for skin, vertex in ((self._near, self._vertex), self._far_end)]
        )

    @property
    def length(self) -> float:
        """At rest, in m."""
        return float(self._record["length"])

    @length.setter
    def length(self, length: float) -> None:
        length = checked_number("length", length, *BAND_LENGTH_RANGE, "m")
        if length != self.length:
            self._record["length"] = length
            self._near.end_calm()


def _holder_in(anchor: Anchor) -> Any:
    """The balloon, body or obstacle that an anchor names, if any."""
    named = anchor[0] if isinstance(anchor, tuple | list) and len(anchor) == 2 else anchor
    return named if isinstance(getattr(named, "_collider", None), Collider) else None


def ties_on(collider: Collider) -> list[Tie]:
    return list(collider.registry.ties.get(collider, ())) if collider.registry else []


def untie(collider: Collider) -> None:
    """It leaves its world. Strings that were anchored to it are cut."""
    for tie in ties_on(collider):
        if isinstance(tie, String) and tie._near is not collider:
            tie.anchor = None
        else:
            tie.release()
