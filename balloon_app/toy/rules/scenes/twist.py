"""Twist a long balloon into an animal."""

from balloon_app.balloon.looks import LOOKS
from balloon_app.toy.rules import room
from balloon_app.toy.rules.scenes.scene import ToyScene, rules_from
from balloon_app.toy.rules.tools.twist import TOOL
from balloon_app.toy.rules.twisting.actions import ShowIfUntouched

SCENE = ToyScene(
    "twist",
    "Twist",
    order=25,
    icon=TOOL.icon,
    blurb="Make a balloon dog",
    look=LOOKS["latex"],
    view=(room.HOME, 0.45),
    rules=rules_from("twisting.rules", "TwistRules"),
    tool=TOOL.name,
    takes_models=False,
    has_regions=False,
    showpiece=ShowIfUntouched(),
    seconds=17.0,
)
