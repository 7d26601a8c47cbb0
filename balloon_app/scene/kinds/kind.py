"""What one balloon is made of: it turns the toy's few controls into those of a solver's material."""

import math
from abc import ABC, abstractmethod
from collections.abc import Mapping
from typing import ClassVar, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from balloon_app.mesh.geometry import Floats, edge_lengths
from balloon_app.mesh.skin import Skin
from balloon_app.physics.balloon import INFLATION_RANGE, Balloon
from balloon_app.physics.world import World
from balloon_app.scene.events import EventKind
from balloon_app.scene.form import Form
from balloon_app.scene.needs import Need, Refusals
from balloon_app.scene.tuning import Tuning

WORRYING = 0.875  # of the stretch at which a skin tears: the warning starts


class Sizing(NamedTuple):
    """How a balloon's size, its length over its form's, follows from the solver's state."""

    per_scale: float = 0.0  # of a soft skin's rest lengths
    per_length: float = 0.0  # 1/m, of the cube root of its volume
    least: float = 0.0


class Limits(NamedTuple):
    """A balloon is far from bursting unless it is past one of these."""

    size: float = math.inf
    risk: float = math.inf  # the solver's `burst_risk`
    overpressure: float = math.inf  # Pa


class BalloonKind(ABC):
    name: ClassVar[str]  # in saved scenes
    label: ClassVar[str] = ""  # in the picker, which offers only those that have one
    hint: ClassVar[str] = ""
    look: ClassVar[str] = ""  # that it takes when it is chosen, if any
    inflation_range: ClassVar[tuple[float, float]] = INFLATION_RANGE
    gauge_range: ClassVar[tuple[float, float]] = INFLATION_RANGE  # at which the gauge shows empty and full
    taut_from: ClassVar[float] = INFLATION_RANGE[1]  # Beyond this inflation it is hard to blow.
    sounds: ClassVar[Mapping[EventKind, EventKind]] = {}  # what is heard in place of the usual
    neck_area: ClassVar[float] = 0.9e-4  # m², at the usual size
    rip_area: ClassVar[float] = 0.0  # m² of the hole that a point makes; 0 if that bursts it
    soft: ClassVar[bool] = False  # A finger sinks in without pushing it away.
    dent: ClassVar[float] = 0.36  # radii that a finger goes in
    liquid: ClassVar[bool] = False
    hangs: ClassVar[bool] = True  # whether the weight of its knot turns it
    refusals: ClassVar[Refusals] = {}
    conserves_gas: ClassVar[bool] = False  # Gas that flows in or out changes its inflation.
    keeps_points: ClassVar[bool] = True  # whether its shape must be saved, since `calm_shape` cannot tell it

    physics: Balloon
    limits = Limits()

    @abstractmethod
    def __init__(self, world: World, form: Form, position: ArrayLike, inflation: float) -> None:
        """Add its skin to the world."""

    @abstractmethod
    def refill(self, helium: bool, tuning: Tuning) -> None: ...

    @property
    @abstractmethod
    def inflation(self) -> float:
        """What it is heading for, within `inflation_range`; 1 is the usual. It can be set."""

    @inflation.setter
    @abstractmethod
    def inflation(self, inflation: float) -> None: ...

    @property
    @abstractmethod
    def sizing(self) -> Sizing: ...

    @property
    def skin(self) -> Skin:
        """As it is drawn: the solver's, at the usual size."""
        return self.physics.skin

    @property
    def floppy_below(self) -> float:
        """The inflation below which it no longer holds a shape."""
        return 0.0

    @property
    def has_regions(self) -> bool:
        """Whether bumps and spikes can be raised."""
        return Need.SHAPING not in self.refusals

    @property
    def cause_of_burst(self) -> str:
        """For the player, if they could not tell by looking."""
        return ""

    @property
    def limp(self) -> bool:
        return self.inflation < self.floppy_below

    @property
    def slack(self) -> float:
        """The share of what the unstretched skin would hold that is missing."""
        return 1 - (self.inflation / self.floppy_below) ** 3 if self.limp else 0.0

    @property
    def drawn_neck(self) -> float:
        """0..1: how much of a neck is drawn on it, once its gas has made it a ball."""
        return 0.0

    def calm_shape(self) -> Floats:
        """Its vertices with no dent or wobble, as far as that is known: upright, about its centre."""
        return (self.physics.positions - self.physics.center) @ self.physics.rotation

    def taper(self, amount: float) -> None:  # noqa: B027
        """Draw a ball down to its neck, if this stuff can be."""

    def settle(self) -> None:
        """Stand a new one in the shape that it is heading for."""
        self.physics.finish_easing()

    def suit(self, points: Floats) -> None:  # noqa: B027
        """A new one is about to be given this shape, which may be of a moment when it was still filling."""

    def age(self, hours: float) -> None:  # noqa: B027
        """Make it as it will be this long after it was blown up, if it changes within a day."""

    def blow_up(self) -> None:  # noqa: B027
        """Fill slowly enough to be watched, if it starts flat."""

    @property
    def busy(self) -> bool:
        """Whether `tick` has work to do."""
        return False

    def tick(self) -> None:  # noqa: B027
        """Before each step of the solver, while it is `busy`."""

    def strains(self, positions: Floats, size: float) -> Floats | None:
        """Each vertex's stretch over that at which it tears; None if all are far from that."""
        return None

    def vent(self, vertex: int, area: float) -> float:
        """Let a tick's worth out by a hole of `area` m², and be driven by it. Returns the thrust in N."""
        return 0.0

    def shut(self) -> None:  # noqa: B027
        """Close that hole."""

    def _stretches(self, positions: Floats) -> Floats:
        """At each vertex: its edges' lengths over their rest lengths."""
        edges = self.physics.skin.edges
        now, rest = (
            np.bincount(edges.ravel(), np.repeat(lengths, 2))
            for lengths in (edge_lengths(positions, edges), self.physics.rest_lengths)
        )
        return np.asarray(now / rest, dtype=np.float64)
