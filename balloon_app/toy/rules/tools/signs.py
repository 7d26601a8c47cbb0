"""The light marks that show where a pressed tool acts, as data for toy/draw/pointer.py."""

from dataclasses import dataclass

from balloon_app.base.vectors import Vector


@dataclass(frozen=True)
class RingSign:
    """A white circle that faces the viewer."""

    opacity: float
    pixels: float | None = None  # of radius; None for the radius that the press shows


@dataclass(frozen=True)
class RodSign:
    """A line with round ends, which is a ball if they coincide. Its axes are the view's: right, up, back."""

    start: Vector  # m from where the press acts
    end: Vector
    radii: tuple[float, float]  # m
    colour: tuple[float, float, float, float]  # sRGB and opacity


@dataclass(frozen=True)
class BreezeSign:
    """Wisps that blow the way that the press points."""


@dataclass(frozen=True)
class HandSign:
    """A gloved hand, whose fingertip is at the far side of the ball that the press shows."""

    pinching: bool = False  # Its finger and thumb meet at that ball's middle instead.


@dataclass(frozen=True)
class FanSign:
    """A fan that faces the way that the press points."""


Sign = RingSign | RodSign | BreezeSign | HandSign | FanSign
