"""What decorations add to a snapshot. Their balloons are kept as any others are."""

from dataclasses import dataclass, field
from typing import Annotated, Any

from msgspec import Meta

from balloon_app.mesh.texture import decoded
from balloon_app.scene.stored import Point
from balloon_app.toy.features.cards.card import KEPT_BACKDROP
from balloon_app.toy.features.garlands.design import MOST_PIECES, Design
from balloon_app.toy.features.garlands.rules import plans
from balloon_app.toy.features.garlands.rules.builder import Builder
from balloon_app.toy.rules import room_plan
from balloon_app.toy.rules.scene import Part, SceneRules


@dataclass(frozen=True)
class Decor(Part):
    name, comes_first, bounds = "decor", True, room_plan.HALL

    design: Design
    # Where they lie.
    weights: Annotated[dict[str, Point], Meta(max_length=MOST_PIECES)] = field(compare=False)

    @classmethod
    def take(cls, rules: SceneRules) -> "Decor | None":
        builder = rules.room.features.get(Builder)
        if not isinstance(builder, Builder) or builder.design == Design():
            return None
        return cls(builder.design, builder.weights.places)

    @classmethod
    def put(cls, rules: SceneRules, part: "Decor | None") -> None:
        if part or Builder in rules.room.features:
            Builder.of(rules.room).restore(*((part.design, part.weights) if part else (Design(), {})))

    @classmethod
    def from_data(cls, data: Any) -> "Decor":
        part = super().from_data(data)
        assert isinstance(part, Decor)
        if wall := part.design.wall:
            decoded(wall.photo, "JPEG", KEPT_BACKDROP, "the wall's photo")
        for piece in part.design.pieces:
            plans.check(piece, part.design.metric)
            keys = [key for key, _ in piece.members] + list(piece.due)
            if not keys or len(set(keys)) < len(keys):
                raise ValueError(f"piece {piece.number} must have balloons, each with a key of its own")
        identities = [identity for piece in part.design.pieces for _, identity in piece.members]
        if len(set(identities)) < len(identities):
            raise ValueError("a balloon has two places in the decorations")
        plans.check_together(part.design.pieces)
        return part

    @property
    def is_work(self) -> bool:
        return bool(self.design.pieces or self.design.wall)

    @property
    def title(self) -> str:
        return ", ".join(dict.fromkeys(piece.kind for piece in self.design.pieces)).capitalize()


PART = Decor
