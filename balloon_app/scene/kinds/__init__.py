"""What a balloon can be made of."""

from balloon_app.scene.kinds.bubble import BubbleKind
from balloon_app.scene.kinds.foil import FoilKind
from balloon_app.scene.kinds.kind import BalloonKind
from balloon_app.scene.kinds.latex import LatexKind, WaterKind
from balloon_app.scene.kinds.wobbly import WobblyKind

OFFERED: list[type[BalloonKind]] = [WobblyKind, LatexKind, FoilKind, WaterKind]  # in the picker
KINDS: dict[str, type[BalloonKind]] = {kind.name: kind for kind in OFFERED} | {BubbleKind.name: BubbleKind}
