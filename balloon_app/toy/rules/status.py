"""What the on-screen controls show."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from balloon_app.physics.material import Material
from balloon_app.scene.colours import METALS, Colour
from balloon_app.scene.decor.decoration import BARE, Decoration
from balloon_app.scene.looks import Look
from balloon_app.scene.tuning import Tuning
from balloon_app.toy.features.lab.readings import Readings


@dataclass(frozen=True)
class BalloonStatus:
    key: int
    regions: tuple[tuple[float, float], ...]  # (bump, spike), anticlockwise from the right
    inflation: float
    warning: float  # 0..1; it bursts at 1
    pressure: float  # Pa above the outside
    volume: float  # m³
    helium: bool
    tied: bool
    look: Look
    colour: Colour
    tuning: Tuning
    material: Material
    model: bool = False  # it is not the plain ball
    limp: bool = False
    kind: str = "wobbly"
    stationed: bool = False  # held in place
    decoration: Decoration = BARE
    painted: bool = False  # it shows its model's own colours


@dataclass(frozen=True)
class WordsStatus:
    colours: tuple[Colour, ...] = (METALS["gold"],)
    free: bool = False
    slack: bool = False


@dataclass(frozen=True)
class Status:
    scene: str
    balloon_count: int
    balloon: BalloonStatus | None  # the one last touched
    score: int | None = None
    best: int | None = None
    caption: str = ""
    options: Mapping[str, Any] = field(default_factory=dict)  # the tools'
    can_undo: bool = False
    can_redo: bool = False
    words: WordsStatus = WordsStatus()
    readings: Readings | None = None  # of an experiment
    just_popped: bool = False  # so a replay is on offer
