"""What one balloon is made of: it turns the toy's few controls into those of a solver's material."""

from abc import ABC, abstractmethod
from typing import ClassVar

from balloon_app.base.vectors import Vector
from balloon_app.mesh.geometry import Floats
from balloon_app.physics.balloon import INFLATION_RANGE, Balloon
from balloon_app.physics.world import World
from balloon_app.toy.rules.balloons.form import Form
from balloon_app.toy.rules.balloons.tuning import Tuning


class Stuff(ABC):
    name: ClassVar[str]  # in saved scenes
    order: ClassVar[float]
    inflation_range: ClassVar[tuple[float, float]] = INFLATION_RANGE
    has_regions: ClassVar[bool] = True  # whether bumps and spikes can be raised
    keeps_points: ClassVar[bool] = True  # whether its shape must be saved, since `calm_shape` cannot tell it

    body: Balloon

    @abstractmethod
    def __init__(self, world: World, form: Form, position: Vector, inflation: float) -> None:
        """Add the body to the world."""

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
    def size(self) -> float:
        """Its length now, over its form's."""

    @property
    @abstractmethod
    def limp(self) -> bool:
        """Whether it is empty. It can be set."""

    @limp.setter
    @abstractmethod
    def limp(self, limp: bool) -> None: ...

    def calm_shape(self) -> Floats:
        """Its vertices with no dent or wobble, as far as that is known: upright, about its centre."""
        body = self.body
        return (body.positions - body.center) @ body.rotation

    def taper(self, amount: float) -> None:  # noqa: B027
        """Draw a ball down to its neck, if this stuff can be."""

    def tick(self) -> None:  # noqa: B027
        """Before each step of the solver."""
