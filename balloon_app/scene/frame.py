"""A balloon, its string and its scraps at one instant, as plain data to draw. Metres, in world space."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from balloon_app.base.vectors import Vector
from balloon_app.mesh.skin import Skin
from balloon_app.mesh.texture import SkinTexture
from balloon_app.scene.colours import Colour
from balloon_app.scene.decor.decoration import BARE, Decoration
from balloon_app.scene.face import CONTENT, Expression
from balloon_app.scene.looks import Look

Points = NDArray[np.float32]  # (n, 3)
BALLOON_RADIUS = 0.15  # m, of the usual balloon at normal inflation
USUAL_STRETCH = 3.0  # of its rubber there, over the unstretched


@dataclass(frozen=True)
class Touch:
    vertex: int
    age: float  # s
    strength: float  # 0..1


@dataclass(frozen=True)
class TubeEnd:
    """Where the rubber of a long balloon is gathered: into its knot, or into a twist."""

    vertex: int
    knotted: bool = False


@dataclass(frozen=True)
class BalloonView:
    key: int  # never reused within a toy or a flight
    skin: Skin  # the same object for as long as the balloon lives
    positions: Points
    rest_lengths: NDArray[np.float64]  # in the order of skin.edges
    center: Vector
    radius: float  # of a sphere of the same volume, without bumps and spikes
    rotation: NDArray[np.float64]  # (3, 3), from the skin's axes to the world's
    neck: int  # the vertex that carries the knot
    look: Look
    colour: Colour
    inflation: float = 1.0  # the radius over its usual one, as far as it has eased
    pressure: float = 0.0  # Pa above the outside
    warning: float = 0.0  # 0..1; it bursts at 1
    slack: float = 0.0  # 0..1: how far from holding a shape it is
    funnel: float = 0.0  # 0..1: how much of a neck is drawn on a skin that its gas has made a ball
    liquid: bool = False  # full of water
    open_neck: bool = False  # let go: there is no knot
    touches: tuple[Touch, ...] = ()  # the last two seconds' worth, newest last
    selected: bool = False  # last touched, and one of several
    painted: bool = False  # show the skin's own colours and texture in place of `colour`
    decoration: Decoration = BARE
    expression: Expression = CONTENT  # of its face, if it has one
    ends: tuple[TubeEnd, ...] = ()  # in place of the knot at `neck`

    @property
    def texture(self) -> SkinTexture | None:
        """A print that leaves some of the skin bare stays on, whatever colour that is."""
        texture = self.skin.texture
        return texture if texture and (self.painted or texture.partial) else None


@dataclass(frozen=True)
class StringView:
    points: Points  # from the knot outwards
    tied: bool  # whether the far end is fixed


@dataclass(frozen=True)
class ScrapView:
    """The torn skin of one popped balloon."""

    positions: Points
    faces: NDArray[np.integer]
    look: Look
    colour: Colour
    colours: NDArray[np.float32] | None = None  # sRGB for each vertex, in place of `colour`
    whole: BalloonView | None = None  # the balloon as it burst, whose ink and face the scraps carry
    rest: NDArray[np.float64] | None = None  # with `whole`: where each vertex lies on whole.skin
    normals: Points | None = None  # None: its faces'
    stretches: Points | None = None  # of each vertex: 1 at normal inflation
    neck: int = 0  # with `whole`: the vertex that carries the knot
    parted: Points | None = None  # for a close-up: 0..1, how far a crack has opened at each vertex
    size: float = 1.0  # 0..1: they dwindle at the last
