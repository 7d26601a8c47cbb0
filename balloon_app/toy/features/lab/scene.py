"""The lab with one balloon, and its experiments, each ready to run."""

from balloon_app.scene.colours import COLOURS
from balloon_app.scene.frame import BALLOON_RADIUS
from balloon_app.scene.looks import LOOKS
from balloon_app.toy.rules.prop_sizes import NOZZLE_HEIGHT, PIPE_REACH
from balloon_app.toy.rules.scene import ToyScene, rules_from
from balloon_app.toy.rules.spec import BalloonSpec

_LAB = ToyScene(
    "lab",
    "Lab",
    order=50,
    blurb="Real latex, in real units",
    look=LOOKS["latex"],
    balloons=(BalloonSpec(colour=COLOURS["teal"], kind="latex"),),
    opens_lab=True,
)


# In heights: the view looks to the left, to leave room for the lab, and low, to clear the toolbar.
ASIDE, AIM, RADIUS = -0.28, 0.42, 0.7


def _on_nozzle(colour: str, inflation: float, x: float = 0.0) -> BalloonSpec:
    position = (x, NOZZLE_HEIGHT + BALLOON_RADIUS * inflation, 0.0)
    return BalloonSpec(position, COLOURS[colour], inflation=inflation, kind="latex")


_LIFTER = BalloonSpec((0.0, 0.82, 0.0), COLOURS["orange"], helium=True, inflation=0.8, kind="latex")
_PAIR = (_on_nozzle("red", 0.68, -PIPE_REACH), _on_nozzle("blue", 1.0, PIPE_REACH))
# Name, title, blurb, rules, balloons, and the height that must be in view.
_EXPERIMENTS = (
    (
        "rubber-curve",
        "The rubber curve",
        "Why the first puff is hard",
        "RubberCurve",
        (_on_nozzle("red", 0.345),),
        0.74,
    ),
    ("two-balloons", "Two balloons", "Joined by a tap", "TwoBalloons", _PAIR, 0.6),
    ("vacuum-jar", "The vacuum jar", "Boyle's law", "VacuumJar", (_on_nozzle("pink", 0.5),), 0.66),
    ("hot-and-cold", "Hot and cold", "Charles's law", "HotAndCold", (_on_nozzle("green", 1.0),), 0.62),
    ("lifting", "Lifting a load", "How much helium?", "LiftingALoad", (_LIFTER,), 1.8),
)
SCENE = (_LAB,) + tuple(
    ToyScene(
        name,
        title,
        order=60 + index,
        icon="lab",
        blurb=blurb,
        look=LOOKS["latex"],
        balloons=balloons,
        view=((ASIDE * height, AIM * height, 0.0), RADIUS * height),
        rules=rules_from("lab.rules", rules),
        tool="poke",
        opens_lab=True,
        takes_models=False,
        has_regions=False,
        seconds=12.0,
    )
    for index, (name, title, blurb, rules, balloons, height) in enumerate(_EXPERIMENTS)
)
