"""How a feature has its own state undone, copied and saved.

A part's value never changes once it is taken, and is compared with ==. None means that there is nothing to
keep. `write` runs on another thread. `read` raises ValueError, TypeError or KeyError for damaged data.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Generic, TypeVar

from balloon_app.scene.attachments import Attachments
from balloon_app.toy.rules.scene import SceneRules
from balloon_app.toy.rules.toy_balloon import ToyBalloon

Value = TypeVar("Value")


@dataclass(frozen=True)
class BalloonPart(Generic[Value]):
    name: str  # its key in a saved scene
    order: float  # in which parts are put back
    take: Callable[[ToyBalloon], Value | None]
    put: Callable[[ToyBalloon, Value | None], None]
    write: Callable[[Value, Attachments], Any]  # as JSON's plain data
    read: Callable[[Any, Attachments], Value]


@dataclass(frozen=True)
class ScenePart(Generic[Value]):
    """It is put back after the balloons, and names them by their `identity`."""

    name: str
    order: float
    take: Callable[[SceneRules], Value | None]
    put: Callable[[SceneRules, Value | None], None]
    write: Callable[[Value, Attachments], Any]
    read: Callable[[Any, Attachments], Value]
    binds_balloons: bool = False  # Undoing a change to it also makes every balloon anew, posed as it was.
