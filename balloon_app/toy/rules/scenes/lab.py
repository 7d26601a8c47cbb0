"""One balloon, with the lab open."""

from balloon_app.balloon.colours import COLOURS
from balloon_app.toy.rules.balloons.spec import BalloonSpec
from balloon_app.toy.rules.scenes.scene import ToyScene

SCENE = ToyScene("lab", "Lab", order=50, balloons=(BalloonSpec(colour=COLOURS["teal"]),), opens_lab=True)
