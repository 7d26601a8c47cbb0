"""A net on the ceiling lets 300 balloons go."""

from balloon_app.balloon.colours import METALS
from balloon_app.balloon.looks import LOOKS
from balloon_app.toy.rules import room
from balloon_app.toy.rules.balloons.spec import BalloonSpec
from balloon_app.toy.rules.scenes.scene import ToyScene, rules_from

SCENE = ToyScene(
    "drop",
    "Balloon drop",
    order=32,
    blurb="300 at once",
    hint="Drag through them. Then try the fan and the pin",
    hint_until=("pin", "fan"),
    look=LOOKS["latex"],
    balloons=(BalloonSpec((0.0, 1.72, 0.52), METALS["gold"], inflation=0.9, look=LOOKS["foil"]),),
    view=room.STAGE,
    rules=rules_from("drop.rules", "Dropping"),
    tool="poke",
)
