"""How far the twisting has got, as a value to undo and save. Light to import."""

from abc import ABC, abstractmethod
from dataclasses import dataclass, field

from balloon_app.toy.features.twisting.guide import Guide
from balloon_app.toy.features.twisting.rules.figure import Figure, Tip
from balloon_app.toy.rules.scene import SceneRules


@dataclass(frozen=True)
class Twists:
    figure: Figure
    guide: Guide | None
    holding: bool = field(compare=False)
    finished: bool = field(compare=False)
    # The figure has this lock already, but its two twists are still on their way to each other.
    folding: tuple[Tip, Tip] | None = field(default=None, compare=False)
    unfolded: Figure | None = field(default=None, compare=False)


class KeepsTwists(SceneRules, ABC):
    @abstractmethod
    def twists(self) -> Twists: ...

    @abstractmethod
    def resume(self, twists: Twists) -> None:
        """The bubbles have just been put back, by an undo or from a file."""
