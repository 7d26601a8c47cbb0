"""What is twisted and locked to what. The bubbles themselves are kept like any other balloons."""

from dataclasses import dataclass, field
from typing import Annotated, Any

from msgspec import Struct

from balloon_app.base import codec
from balloon_app.toy.features.twisting.guide import Guide, guide_data, guide_from
from balloon_app.toy.features.twisting.rules.figure import Figure, Tip, tips_of
from balloon_app.toy.rules.scene import Part

StoredTip = tuple[codec.Count, Annotated[int, codec.between(0, 1)]]


class StoredTwists(Struct):
    joints: list[list[list[StoredTip]]]
    folding: tuple[StoredTip, StoredTip] | None
    guide: codec.Table | None
    holding: bool
    finished: bool
    aside: list[codec.Count] = []


@dataclass(frozen=True)
class Twists(Part):
    name, order, binds_balloons = "twists", 20, True

    figure: Figure
    guide: Guide | None
    aside: frozenset[int]  # the bubbles of the figures that have been put aside
    holding: bool = field(compare=False)
    finished: bool = field(compare=False)
    # The figure has this lock already, but its two twists are still on their way to each other.
    folding: tuple[Tip, Tip] | None = field(default=None, compare=False)
    unfolded: Figure | None = field(default=None, compare=False)

    @property
    def is_work(self) -> bool:
        return any(len(tips_of(joint)) > 1 for joint in self.figure.joints)

    @property
    def title(self) -> str:
        return self.guide.title if self.guide else ""

    def to_data(self) -> StoredTwists:
        joints = [
            [list[StoredTip](twist) for twist in joint] for joint in (self.unfolded or self.figure).joints
        ]
        guide = guide_data(self.guide) if self.guide else None
        return StoredTwists(joints, self.folding, guide, self.holding, self.finished, sorted(self.aside))

    @classmethod
    def from_data(cls, data: Any) -> "Twists":
        stored = codec.convert(data, StoredTwists, cls.name)
        figure = Figure(
            tuple(tuple(tuple(map(Tip._make, twist)) for twist in joint) for joint in stored.joints)
        )
        figure.check()
        guide = None if stored.guide is None else guide_from(stored.guide)
        folding = stored.folding and (Tip(*stored.folding[0]), Tip(*stored.folding[1]))
        aside = frozenset(stored.aside)
        if any(len({one in aside for one in group}) > 1 for group in figure.groups):
            raise ValueError("a figure must be put aside whole")
        return Twists(figure, guide, aside, stored.holding, stored.finished, folding, figure)


PART = Twists
