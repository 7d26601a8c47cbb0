"""What a balloon is, as a value that never changes. Scenes, undo, copies, files and the cave pass this."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from balloon_app.base.vectors import Vector, as_vector
from balloon_app.mesh.geometry import Floats
from balloon_app.mesh.skin import REGION_COUNT
from balloon_app.scene.colours import COLOURS, Colour
from balloon_app.scene.decor.decoration import BARE, Decoration
from balloon_app.scene.form import Form
from balloon_app.scene.looks import DEFAULT_LOOK, Look
from balloon_app.scene.tuning import Tuning

MAX_BALLOONS = 2000  # in one scene
LOOSE_STRING = 0.55  # m
Regions = tuple[tuple[float, float], ...]  # (bump, spike), anticlockwise from the right
FLAT_REGIONS: Regions = ((0.0, 0.0),) * REGION_COUNT
USUAL_FORM, USUAL_TUNING = Form(), Tuning()


@dataclass(frozen=True)
class Pose:
    position: Vector  # m, of the balloon's centre
    axes: tuple[Vector, ...] = ((1.0, 0.0, 0.0), (0.0, 1.0, 0.0), (0.0, 0.0, 1.0))  # its rotation's rows

    @staticmethod
    def at(position: Floats, rotation: Floats) -> Pose:
        return Pose(as_vector(position), tuple(map(as_vector, rotation)))

    @property
    def rotation(self) -> Floats:
        return np.array(self.axes)


class Posture(NamedTuple):
    """How a balloon happens to lie."""

    center: ArrayLike = (0.0, 1.0, 0.0)  # m
    rotation: Floats | None = None  # None stands the skin upright, with its origin at `center`
    velocity: ArrayLike = (0.0, 0.0, 0.0)  # m/s
    points: Floats | None = None  # m from the centre; without them the skin takes its calm shape


class TieEnd(NamedTuple):
    """A point of another balloon."""

    balloon: int  # its identity
    vertex: int | None = None  # None is its neck


@dataclass(frozen=True)
class TieDef:
    """A string from the balloon that has it to a point, another balloon, a named prop, or nothing."""

    far: Vector | TieEnd | str | None = None
    length: float | None = LOOSE_STRING  # m; None reaches with a little slack
    vertex: int | None = None  # None is the neck


@dataclass(frozen=True, kw_only=True)
class BalloonDef:
    """Two are equal if they are made alike, however they happen to lie."""

    identity: int = 0  # It outlasts an undo, a resizing and a saved scene. With 0, it is given a new one.
    form: Form = USUAL_FORM
    kind: str = "wobbly"  # see kinds/; a sewn skin is always foil
    tuning: Tuning = USUAL_TUNING
    helium: bool = False
    inflation: float = 1.0
    regions: Regions = FLAT_REGIONS
    tapers: bool = True  # whether its look may draw a ball down to a neck
    look: Look = DEFAULT_LOOK
    colour: Colour = COLOURS["red"]
    painted: bool = True  # whether a model shows its own colours, if it has any
    decoration: Decoration = BARE
    hole_area: float | None = None  # m², of the open neck or the rip, once it is let go or pricked
    hole: int | None = None  # the vertex of a rip; None is the knot
    hovers: bool = False  # in the middle of the view
    held_at: Pose | None = None  # It gives when it is poked, and drifts back.
    stem: float = 0.0  # m down its axis from there, to the point that its knot is tied to; 0 if it is not
    hours: float = 0.0  # since it was blown up, for real latex
    ties: tuple[TieDef, ...] = ()
    group: int = 0  # Balloons that share any number but 0 are moved, copied and exported as one.
    posture: Posture = field(default=Posture(), compare=False)

    def at(self, center: ArrayLike) -> BalloonDef:
        """The same, upright and at rest here."""
        return replace(self, posture=Posture(center))

    def copied(self, identities: Mapping[int, int], by: Floats) -> BalloonDef:
        """One of several that are copied together and moved `by` m. `identities` maps old ones to new.

        Ties among the copies are kept. A string to anything else dangles.
        """
        ties = []
        for tie in self.ties:
            if not isinstance(tie.far, TieEnd):
                ties.append(replace(tie, far=None))
            elif tie.far.balloon in identities:
                ties.append(replace(tie, far=tie.far._replace(balloon=identities[tie.far.balloon])))
        held_at = self.held_at
        return replace(
            self,
            identity=identities[self.identity],
            hovers=False,
            held_at=held_at and replace(held_at, position=as_vector(by + held_at.position)),
            ties=tuple(ties),
            group=self.group and min(identities.values()),
            posture=self.posture._replace(center=np.add(by, self.posture.center)),
        )


PLAIN = BalloonDef()
