"""Keeps the solver's strings in step with the ties that balloons' definitions name."""

from __future__ import annotations

from dataclasses import replace

import numpy as np

from balloon_app.base.vectors import Vector, norm
from balloon_app.mesh.regions import neck_vertex
from balloon_app.physics.balloon import Balloon
from balloon_app.physics.body import Body
from balloon_app.physics.ties import Anchor, String
from balloon_app.scene.definition import LOOSE_STRING, TieDef, TieEnd

SLACK = 1.08  # times the distance, for a tie that names no length
SHORTEST = 0.01  # m


class Ties:
    def __init__(self) -> None:
        self.props: dict[str, tuple[Body, Vector]] = {}  # what a tie may name, and the point in its own axes
        self.strings: dict[
            int, list[tuple[TieDef, String]]
        ] = {}  # by the identity of the balloon that has them
        self.awaiting: set[int] = set()  # balloons with a tie to one that is not there yet
        self._balloons: dict[int, Balloon] = {}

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

        A string that is only cut keeps its shape, and so falls from where it hung.
        """
        old, fitted, strings = self.strings.pop(identity, []), [], []
        self.awaiting.discard(identity)
        for tie in ties:
            if isinstance(tie.far, TieEnd) and tie.far.balloon not in self._balloons:
                self.awaiting.add(identity)
                fitted.append(tie)
                continue
            same = next((pair for pair in old if tie in (pair[0], replace(pair[0], far=None))), None)
            if same:
                old.remove(same)
                string = same[1]
                if tie != same[0]:
                    string.anchor = None
            else:
                string = self._tie(self._balloons[identity], tie)
            fitted.append(replace(tie, length=string.length))
            strings.append((fitted[-1], string))
        for _, string in old:
            string.release()
        if strings:
            self.strings[identity] = strings
        return tuple(fitted)

    def _tie(self, balloon: Balloon, tie: TieDef) -> String:
        vertex, anchor = _vertex(balloon, tie.vertex), self._anchor(tie.far)
        string = balloon.tie(vertex, anchor, tie.length or LOOSE_STRING)
        if tie.length is not None:
            return string
        reach = SLACK * norm(np.subtract(*string.points[[0, -1]]))
        string.release()
        return balloon.tie(
            vertex, anchor, max(reach, SHORTEST if isinstance(tie.far, TieEnd) else LOOSE_STRING)
        )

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
