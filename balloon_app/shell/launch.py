"""What the command line asks of the window or of an offline render. Light to import."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from balloon_app.base.errors import UserError
from balloon_app.making.pictures.fitting import Fit

Report = Callable[[float], None]  # is told what share of some slow work is done


class BadFlag(UserError):
    """A flag's value is out of range."""


class NoDisplay(UserError):
    """There is nowhere to open a window."""


@dataclass(frozen=True)
class Launch:
    """None leaves the choice to the settings, the scene or the screen."""

    scene: str | None = None
    saved: Path | None = None  # a scene file, in place of a named scene
    model: Path | None = None
    picture: Path | None = None  # in place of a model
    text: str = ""
    font: str = ""  # a file or a name
    line_sizes: tuple[float, ...] = ()
    line_colours: tuple[tuple[float, float, float], ...] = ()
    template: str = ""
    card: Mapping[str, Any] = field(default_factory=dict)  # choices for a card, by the names of its fields
    decor: Any = None  # an Order for a garland or the like
    fit: Fit = field(default_factory=Fit)  # of the picture on its balloon
    colour: tuple[float, float, float] | None = None  # sRGB
    printed: Path | None = None  # a picture to print on a balloon
    up: str = "y"  # the model's upward axis
    look: str | None = None
    subdivisions: int = 4
    size: tuple[int, int] | None = None
    quality: str | None = None
    output: Path | None = None
    mute: bool = False

    @property
    def composed(self) -> bool:
        """Whether it asks for more than a scene and a model."""
        return bool(self.text or self.picture or self.printed or self.colour or self.template)
