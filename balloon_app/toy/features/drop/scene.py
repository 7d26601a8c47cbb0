"""A net on the ceiling lets 300 balloons go."""

from balloon_app.scene.looks import LOOKS
from balloon_app.toy.rules import room_plan
from balloon_app.toy.rules.scene import ToyScene, rules_from

SCENE = ToyScene(
    "drop",
    "Balloon drop",
    order=32,
    blurb="300 at once",
    tips=(
        "Here they come! Drag through them",
        "Blow them about with the fan",
        "Sweep the pin through them. Start again to fill the net",
    ),
    look=LOOKS["latex"],
    balloons=(),
    view=room_plan.STAGE,
    misses_turn_view=False,
    has_regions=False,
    rules=rules_from("drop.rules", "Dropping"),
    tool="poke",
    seconds=9.0,
)
