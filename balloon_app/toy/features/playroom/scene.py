"""A room with things to play against."""

from balloon_app.scene.colours import COLOURS
from balloon_app.scene.definition import BalloonDef
from balloon_app.scene.looks import LOOKS
from balloon_app.toy.rules import room_plan
from balloon_app.toy.rules.scene import ToyScene, rules_from

SCENE = ToyScene(
    "playroom",
    "Playroom",
    order=20,
    blurb="Things to play against",
    tips=(
        "Drag the furniture about. The right button lifts it",
        "Pinch a balloon and rub it on the rug, then take it to a wall",
        "With String, drag from the orange balloon to the bear",
        "Pinch a balloon and drag it under the table",
        "Get a balloon through the hoop, and mind the cactus",
        "Click the standing fan to switch it off",
    ),
    balloons=tuple(
        BalloonDef(look=LOOKS["latex"], colour=COLOURS[colour], helium=helium).at(place)
        for colour, helium, place in (
            ("violet", True, (0.28, 0.87, 0.03)),
            ("green", True, (0.56, 0.73, 0.13)),
            ("orange", True, (-0.7, 1.5, -0.9)),
            ("blue", False, (-1.24, 0.95, 0.0)),
            ("red", False, (-0.02, 0.9, 0.1)),
        )
    ),
    view=room_plan.STAGE,
    landmarks=room_plan.corners(front=room_plan.STAGE_FRONT),
    topics=("furniture", "string", "bear", "length", "rug", "hoop"),
    misses_turn_view=False,
    has_regions=False,
    rules=rules_from("playroom.rules", "Playroom"),
    tool="poke",
)
