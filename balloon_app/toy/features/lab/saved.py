"""Where an experiment's control stands."""

from dataclasses import dataclass
from typing import Annotated

from balloon_app.base.codec import between
from balloon_app.toy.rules.scene import Part


@dataclass(frozen=True)
class Control(Part):
    name = "experiment"

    automatic: bool
    setting: Annotated[float, between(0, 1)]


PART = Control
