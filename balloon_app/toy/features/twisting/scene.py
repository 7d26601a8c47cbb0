"""Twist a long balloon into an animal."""

from balloon_app.scene.definition import BalloonDef
from balloon_app.scene.looks import LOOKS
from balloon_app.toy.features.twisting.actions import ShowIfUntouched
from balloon_app.toy.features.twisting.tools import TOOL
from balloon_app.toy.rules import room_plan
from balloon_app.toy.rules.scene import ToyScene, rules_from

SCENE = ToyScene(
    "twist",
    "Twist",
    order=25,
    icon=TOOL.icon,
    blurb="Make a balloon dog",
    balloons=(BalloonDef(look=LOOKS["latex"]).at(room_plan.HOME),),
    view=(room_plan.HOME, 0.45),
    rules=rules_from("twisting.rules.twisting", "TwistRules"),
    topics=("pump", "twist", "lock", "guide", "figures", "dog"),
    tool=TOOL.name,
    takes_models=False,
    has_regions=False,
    showpiece=ShowIfUntouched(),
    seconds=17.0,
)
