"""The pictures that balloons were cut from, which are kept so that the cut or the crop can be changed."""

from dataclasses import dataclass, field
from typing import Annotated

from msgspec import Meta

from balloon_app.base.codec import Count
from balloon_app.making.pictures.fitting import Blank, Fit
from balloon_app.toy.rules.scene import Part, SceneRules


@dataclass(frozen=True)
class BlankChoice:
    shape: Blank = "outline"  # that the next picture goes on


@dataclass(frozen=True)
class Source:
    picture: bytes = field(repr=False)  # a JPEG or a PNG
    fit: Fit
    identity: Count = 0  # of its balloon


@dataclass(frozen=True)
class Prints(Part):
    name = "prints"

    sources: Annotated[tuple[Source, ...], Meta(max_length=1000)] = ()  # the latest last

    @classmethod
    def take(cls, rules: SceneRules) -> "Prints | None":
        room = rules.room
        left = tuple(one for one in room.parts[cls].sources if room.balloons.find(one.identity))
        return cls(left) if left else None

    @classmethod
    def put(cls, rules: SceneRules, part: "Prints | None") -> None:
        rules.room.parts.put(part or cls())
