"""One balloon, with the lab open."""

from balloon_app.balloon.colours import COLOURS
from balloon_app.balloon.looks import LOOKS
from balloon_app.toy.rules.balloons.spec import BalloonSpec
from balloon_app.toy.rules.scenes.scene import ToyScene

SCENE = ToyScene(
    "lab",
    "Lab",
    order=50,
    blurb="Real latex, in real units",
    look=LOOKS["latex"],
    balloons=(BalloonSpec(colour=COLOURS["teal"], stuff="latex"),),
    opens_lab=True,
)
