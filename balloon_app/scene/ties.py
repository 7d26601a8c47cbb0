"""Keeps the solver's strings in step with the ties that balloons' definitions name."""

from __future__ import annotations

from dataclasses import replace
from typing import TypeGuard

import numpy as np

from balloon_app.base.vectors import Vector, norm
from balloon_app.mesh.geometry import Floats
from balloon_app.mesh.regions import neck_vertex
from balloon_app.physics.balloon import Balloon
from balloon_app.physics.body import Body
from balloon_app.physics.ties import Anchor, String
from balloon_app.scene.definition import LOOSE_STRING, TieDef, TieEnd

SLACK = 1.08  # times the distance, for a tie that names no length
SHORTEST = 0.01  # m


def is_weight(far: object) -> TypeGuard[Vector]:
    """Whether the far end of a tie is on the floor, where a weight is shown."""
    return type(far) is tuple and far[1] == 0


class Ties:
    def __init__(self) -> None:
        # What a tie may name: a body and a point in its own axes, or a point in the room.
        self.props: dict[str, tuple[Body, Vector] | Vector] = {}
        # By the identity of the balloon that has them.
        self.strings: dict[int, list[tuple[TieDef, String]]] = {}
        self.awaiting: set[int] = set()  # balloons with a tie to one that is not there yet
        self._balloons: dict[int, Balloon] = {}
        self._weights: tuple[Vector, ...] | None = ()

    @property
    def weights(self) -> tuple[Vector, ...]:
        """The points of the floor that strings are tied to. It is the same tuple until a tie changes."""
        if self._weights is None:
            ends = (tie.far for strings in self.strings.values() for tie, _ in strings)
            self._weights = tuple(dict.fromkeys(end for end in ends if is_weight(end)))
        return self._weights

    def put_prop(self, prop: str, point: Vector) -> None:
        """Add a point that can be tied to, or move it with its strings."""
        self.props[prop] = point
        for strings in self.strings.values():
            for tie, string in strings:
                if tie.far == prop:
                    string.anchor = point

    def join(self, identity: int, balloon: Balloon) -> None:
        self._balloons[identity] = balloon

    def leave(self, identity: int) -> list[int]:
        """Untie a balloon. Returns the others that had a tie to it."""
        self.fit(identity, ())
        del self._balloons[identity]
        owners = [
            owner
            for owner, strings in self.strings.items()
            if any(isinstance(tie.far, TieEnd) and tie.far.balloon == identity for tie, _ in strings)
        ]
        for owner in owners:
            self.fit(owner, tuple(tie for tie, _ in self.strings[owner]))
        return owners

    def fit(self, identity: int, ties: tuple[TieDef, ...]) -> tuple[TieDef, ...]:
        """Make these a balloon's strings, and return them with their lengths filled in.

        A string that is only cut, moved or let out keeps its shape, and so goes on from where it hung.
        """
        old, fitted, strings = self.strings.pop(identity, []), [], []
        self.awaiting.discard(identity)
        for tie in ties:
            if isinstance(tie.far, TieEnd) and tie.far.balloon not in self._balloons:
                self.awaiting.add(identity)
                fitted.append(tie)
                continue
            spare = [pair for pair in old if pair[0].vertex == tie.vertex and pair[0] not in ties]
            if same := next((pair for pair in old if pair[0] == tie), spare[0] if spare else None):
                old.remove(same)
                string = same[1]
                if tie.far != same[0].far:
                    string.anchor = self._anchor(tie.far)
                string.length = tie.length or self._reach(self._balloons[identity], tie)
            else:
                balloon = self._balloons[identity]
                length = tie.length or self._reach(balloon, tie)
                string = balloon.tie(_vertex(balloon, tie.vertex), self._anchor(tie.far), length)
            fitted.append(replace(tie, length=string.length))
            strings.append((fitted[-1], string))
        for _, string in old:
            string.release()
        if strings:
            self.strings[identity] = strings
        if strings or old:
            self._weights = None
        return tuple(fitted)

    def place_of_end(self, far: Vector | TieEnd | str) -> Floats:
        if isinstance(far, TieEnd):
            other = self._balloons[far.balloon]
            return other.positions[_vertex(other, far.vertex)]
        match self._anchor(far):
            case (body, point):
                return np.asarray(body.position + body.rotation @ point)
            case point:
                return np.array(point)

    def _reach(self, balloon: Balloon, tie: TieDef) -> float:
        if tie.far is None:
            return LOOSE_STRING
        reach = SLACK * norm(balloon.positions[_vertex(balloon, tie.vertex)] - self.place_of_end(tie.far))
        return max(reach, SHORTEST if isinstance(tie.far, TieEnd) else LOOSE_STRING)

    def _anchor(self, far: Vector | TieEnd | str | None) -> Anchor:
        if isinstance(far, TieEnd):
            return self._balloons[far.balloon], _vertex(self._balloons[far.balloon], far.vertex)
        if isinstance(far, str):
            if far not in self.props:
                raise ValueError(f"there is no {far!r:.40} to tie a balloon to")
            return self.props[far]
        return far


def _vertex(balloon: Balloon, vertex: int | None) -> int:
    return neck_vertex(balloon.skin) if vertex is None else vertex
