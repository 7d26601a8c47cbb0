"""The balloon that the player brings from the toy."""

from dataclasses import dataclass

from balloon_app.mesh.skin import Skin
from balloon_app.scene.colours import COLOURS, Colour
from balloon_app.scene.decor.decoration import BARE, Decoration
from balloon_app.scene.looks import DEFAULT_LOOK, Look


@dataclass(frozen=True)
class Outfit:
    look: Look = DEFAULT_LOOK
    colour: Colour = COLOURS["red"]
    skin: Skin | None = None  # a model of any size, in place of the ball
    decoration: Decoration = BARE  # A balloon with no face is given one.
    painted: bool = True  # whether a model shows its own colours


PLAIN = Outfit()
