"""The lab with one balloon, and its experiments, each ready to run."""

from dataclasses import replace

from balloon_app.scene.colours import COLOURS, METALS
from balloon_app.scene.definition import BalloonDef, TieDef
from balloon_app.scene.frame import BALLOON_RADIUS
from balloon_app.scene.looks import LOOKS
from balloon_app.toy.rules import room_plan
from balloon_app.toy.rules.prop_sizes import NOZZLE_HEIGHT, PIPE_REACH
from balloon_app.toy.rules.scene import ToyScene, rules_from

_LATEX = BalloonDef(kind="latex", look=LOOKS["latex"])
_BALL = replace(_LATEX, tapers=False)  # The theory is a ball's.
_LAB = ToyScene(
    "lab",
    "Lab",
    order=50,
    blurb="Real latex, in real units",
    balloons=(replace(_LATEX, colour=COLOURS["teal"]).at(room_plan.HOME),),
    opens_lab=True,
    topics=("size", "sliders", "material"),
)


AIM, RADIUS = 0.45, 0.6  # of the view, in heights
WIDEST = 0.38  # m to each side


def _on_nozzle(colour: str, inflation: float, x: float = 0.0) -> BalloonDef:
    position = (x, NOZZLE_HEIGHT + BALLOON_RADIUS * inflation, 0.0)
    return replace(_BALL, colour=COLOURS[colour], inflation=inflation).at(position)


_LIFTER = replace(_BALL, colour=COLOURS["orange"], helium=True, inflation=0.8).at((0.0, 0.82, 0.0))
_PAIR = (_on_nozzle("red", 0.68, -PIPE_REACH), _on_nozzle("blue", 1.0, PIPE_REACH))
_LEFT_OVER = tuple(
    replace(balloon, helium=True, ties=(TieDef((x, 0.0, 0.0), 0.5),)).at((x, 0.65, 0.0))
    for balloon, x in (
        (BalloonDef(kind="foil", look=LOOKS["foil"], colour=METALS["gold"]), 0.22),
        (replace(_BALL, colour=COLOURS["violet"], inflation=0.8), -0.2),
    )
)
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
    ("morning-after", "The morning after", "Where the helium goes", "MorningAfter", _LEFT_OVER, 0.95),
)
SCENE = (_LAB,) + tuple(
    ToyScene(
        name,
        title,
        order=60 + index,
        icon="lab",
        blurb=blurb,
        balloons=balloons,
        view=((0.0, AIM * height, 0.0), RADIUS * height),
        rules=rules_from("lab.rules", rules),
        landmarks=((0, 0, 0.25, 0), (0, height, 0, 0), (-WIDEST, 0.2, 0, 0), (WIDEST, 0.2, 0, 0)),
        topics=("experiment", "disturb", "readings"),
        tool="poke",
        opens_lab=True,
        takes_models=False,
        has_regions=False,
        seconds=12.0,
    )
    for index, (name, title, blurb, rules, balloons, height) in enumerate(_EXPERIMENTS)
)
