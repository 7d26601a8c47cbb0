"""Balloons, strings, scraps and particles at one instant, as plain data to draw. Metres, in world space."""

import itertools
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, fields, replace
from functools import cached_property
from operator import attrgetter
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from balloon_app.base.vectors import Vector
from balloon_app.mesh.geometry import Floats, Indices
from balloon_app.mesh.skin import Skin
from balloon_app.mesh.texture import SkinTexture
from balloon_app.scene.colours import Colour
from balloon_app.scene.decor.decoration import BARE, Decoration
from balloon_app.scene.face import CONTENT, Expression
from balloon_app.scene.looks import Look

Points = NDArray[np.float32]  # (..., 3)
Flags = NDArray[np.bool_]
BALLOON_RADIUS = 0.15  # m, of the usual balloon at normal inflation
USUAL_STRETCH = 3.0  # of its rubber there, over the unstretched
MOST_TOUCHES = 8  # remembered for each balloon
TOUCH_MEMORY = 2.0  # s
_fresh_revisions = itertools.count(-1, -1)  # A solver's count upwards, so these never match one.


class Touch(NamedTuple):
    vertex: int
    age: float  # s
    strength: float  # 0..1


@dataclass(frozen=True)
class TubeEnd:
    """Where the rubber of a long balloon is gathered: into its knot, or into a twist."""

    vertex: int
    knotted: bool = False


@dataclass(frozen=True, eq=False, kw_only=True)
class Appearance:
    """What seldom changes in how a balloon is drawn."""

    key: int  # never reused within a toy or a flight
    skin: Skin
    rest_lengths: Floats  # in the order of skin.edges
    neck: int  # the vertex that carries the knot
    look: Look
    painted: bool = False  # show the skin's own colours and texture in place of the balloon's colour
    decoration: Decoration = BARE
    ends: tuple[TubeEnd, ...] = ()  # in place of the knot at `neck`
    liquid: bool = False  # full of water
    open_neck: bool = False  # let go: there is no knot

    @property
    def texture(self) -> SkinTexture | None:
        """A print that leaves some of the skin bare stays on, whatever colour that is."""
        texture = self.skin.texture
        return texture if texture and (self.painted or texture.partial) else None


@dataclass(frozen=True, eq=False, kw_only=True)
class BalloonView(Appearance):
    """One row of `BalloonArrays`, for work on a single balloon, such as tearing it or exporting it."""

    positions: Points
    center: Vector
    radius: float  # of a sphere of the same volume, without bumps and spikes
    rotation: Floats  # (3, 3), from the skin's axes to the world's
    colour: Colour
    inflation: float = 1.0  # the radius over its usual one, as far as it has eased
    pressure: float = 0.0  # Pa above the outside
    warning: float = 0.0  # 0..1; it bursts at 1
    slack: float = 0.0  # 0..1: how far from holding a shape it is
    funnel: float = 0.0  # 0..1: how much of a neck is drawn on a skin that its gas has made a ball
    selected: bool = False  # last touched, and one of several
    touches: tuple[Touch, ...] = ()  # newest last
    expression: Expression = CONTENT  # of its face, if it has one


@dataclass(frozen=True, eq=False)
class BalloonArrays:
    """All the balloons of a frame, one to a row. Indexing or iterating gives a `BalloonView` of a row.

    The fields of `BalloonView` say what the arrays of the same name mean. Arrays are C-contiguous, and
    float64 unless said. They are only read, so a frame may share them with the frames before and after.
    """

    # A painter sorts balloons into draw calls again whenever this is a new tuple, so keep it while it holds.
    appearances: tuple[Appearance, ...]
    centers: Floats  # (n, 3), already blended
    radii: Floats  # (n,), already blended
    rotations: Floats  # (n, 3, 3)
    colours: Floats  # (n, 3), sRGB
    inflations: Floats
    rest_scales: Floats  # what each appearance's `rest_lengths` are multiplied by
    pressures: Floats
    warnings: Floats
    slacks: Floats
    funnels: Floats
    selected: Flags
    # (n, MOST_TOUCHES, 3): the fields of `Touch`, in any order of age. A slot is empty if its strength is 0,
    # or its age is TOUCH_MEMORY or more.
    touches: Floats
    expressions: Floats  # (n, 16): the fields of `Expression`
    revisions: Indices  # int64: changes whenever a row's `vertices` do. A painter skips a row that keeps it.
    starts: Indices  # int64: the first of each row's vertices
    vertices: Points  # float32: of all the balloons at the last tick, each from its balloon's centre
    earlier_vertices: Points  # the same at the tick before, with the same `starts`
    blend: float = 1.0  # from 0, `earlier_vertices`, to 1, `vertices`

    @classmethod
    def of(cls, views: Sequence[BalloonView]) -> "BalloonArrays":
        def column(name: str, *shape: int) -> Floats:
            return np.array([getattr(view, name) for view in views], np.float64).reshape(-1, *shape)

        touches = np.zeros((len(views), MOST_TOUCHES, 3))
        for slots, view in zip(touches, views, strict=True):
            if recent := view.touches[-MOST_TOUCHES:]:
                slots[: len(recent)] = recent
        counts = np.array([len(view.positions) for view in views], np.int64)
        vertices = np.concatenate(
            [np.zeros((0, 3)), *(view.positions - np.array(view.center) for view in views)], dtype=np.float32
        )
        return cls(
            appearances=tuple(views),
            centers=column("center", 3),
            radii=column("radius"),
            rotations=column("rotation", 3, 3),
            colours=column("colour", 3),
            inflations=column("inflation"),
            rest_scales=np.ones(len(views)),
            pressures=column("pressure"),
            warnings=column("warning"),
            slacks=column("slack"),
            funnels=column("funnel"),
            selected=column("selected") > 0,
            touches=touches,
            expressions=column("expression", len(CONTENT)),
            revisions=np.full(len(views), next(_fresh_revisions), np.int64),
            starts=counts.cumsum() - counts,
            vertices=vertices,
            earlier_vertices=vertices,
        )

    def __len__(self) -> int:
        return len(self.appearances)

    def __iter__(self) -> Iterator[BalloonView]:
        return map(self.__getitem__, range(len(self)))

    def __getitem__(self, row: int) -> BalloonView:
        appearance = self.appearances[row]
        kept = {field.name: getattr(appearance, field.name) for field in fields(Appearance)}
        kept["rest_lengths"] = appearance.rest_lengths * self.rest_scales[row]
        touches = (
            Touch(int(vertex), age, strength)
            for vertex, age, strength in self.touches[row].tolist()
            if strength > 0 and age < TOUCH_MEMORY
        )
        return BalloonView(
            **kept,
            positions=self.positions(row),
            center=tuple(self.centers[row].tolist()),
            radius=float(self.radii[row]),
            rotation=self.rotations[row].copy(),
            colour=tuple(self.colours[row].tolist()),
            inflation=float(self.inflations[row]),
            pressure=float(self.pressures[row]),
            warning=float(self.warnings[row]),
            slack=float(self.slacks[row]),
            funnel=float(self.funnels[row]),
            selected=bool(self.selected[row]),
            touches=tuple(sorted(touches, key=lambda touch: -touch.age)),
            expression=Expression(*self.expressions[row].tolist()),
        )

    @cached_property
    def glowing(self) -> int:
        """How many have a look that glows."""
        return sum(map(attrgetter("look.glows"), self.appearances))

    @property
    def animated(self) -> bool:
        """Whether any is drawn changing though it lies still: it glows, throbs or ripples."""
        touched = (self.touches[..., 2] > 0) & (self.touches[..., 1] < TOUCH_MEMORY)
        return bool(self.warnings.any() or touched.any() or self.glowing)

    def positions(self, row: int) -> Points:
        """One balloon's vertices in the world."""
        own = slice(self.starts[row], self.starts[row] + len(self.appearances[row].skin.vertices))
        before, now = self.earlier_vertices[own], self.vertices[own]
        return (now - (now - before) * np.float32(1 - self.blend) + self.centers[row]).astype(np.float32)

    def unselected(self) -> "BalloonArrays":
        return replace(self, selected=np.zeros(len(self), bool))

    def scaled(self, scales: ArrayLike) -> "BalloonArrays":
        """Each row drawn this many times its size, about its centre."""
        counts = [len(appearance.skin.vertices) for appearance in self.appearances]
        scales = np.asarray(scales, np.float64)
        factors = np.ones((len(self.vertices), 1), np.float32)
        for row in np.flatnonzero(scales != 1):
            factors[self.starts[row] :][: counts[row]] = scales[row]
        return replace(
            self,
            radii=self.radii * scales,
            revisions=np.where(scales == 1, self.revisions, next(_fresh_revisions)),
            vertices=self.vertices * factors,
            earlier_vertices=self.earlier_vertices * factors,
        )


NO_BALLOONS = BalloonArrays.of(())


@dataclass(frozen=True, eq=False)
class StringArrays:
    """Strings with one number of points, one to a row."""

    points: Points  # (m, points, 3), from the knot outwards
    tied: Flags  # (m,): whether the far end is fixed

    @classmethod
    def of(cls, strings: Sequence[ArrayLike], tied: ArrayLike) -> "StringArrays":
        """`tied` is one flag, or one for each string."""
        points = np.array(strings, np.float32) if len(strings) else np.zeros((0, 2, 3), np.float32)
        return cls(points, np.full(len(points), tied, bool))

    def __len__(self) -> int:
        return len(self.points)


NO_STRINGS = StringArrays.of((), False)


_NO_ROWS = np.zeros((0, 8), np.float32)


class ParticleArrays(NamedTuple):
    """Each has rows of eight float32 numbers."""

    confetti: Points = _NO_ROWS  # x y z, r g b (sRGB), size, and the angle that it has tumbled through
    sparks: Points = _NO_ROWS  # the same, but for its brightness in place of the angle
    drops: Points = _NO_ROWS  # x y z, the x y z of its tail, its radius, and a spare

    def plus(self, other: "ParticleArrays") -> "ParticleArrays":
        if other is NO_PARTICLES:
            return self
        return ParticleArrays(*map(np.concatenate, zip(self, other, strict=True)))


NO_PARTICLES = ParticleArrays()


@dataclass(frozen=True)
class ScrapView:
    """The torn skin of one popped balloon."""

    positions: Points
    faces: NDArray[np.integer]
    look: Look
    colour: Colour
    colours: NDArray[np.float32] | None = None  # sRGB for each vertex, in place of `colour`
    whole: BalloonView | None = None  # the balloon as it burst, whose ink and face the scraps carry
    rest: Floats | None = None  # with `whole`: where each vertex lies on whole.skin
    normals: Points | None = None  # None: its faces'
    stretches: Points | None = None  # of each vertex: 1 at normal inflation
    neck: int = 0  # with `whole`: the vertex that carries the knot
    parted: Points | None = None  # for a close-up: 0..1, how far a crack has opened at each vertex
    size: float = 1.0  # 0..1: they dwindle at the last
