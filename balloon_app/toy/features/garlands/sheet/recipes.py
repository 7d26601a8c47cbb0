"""How a piece is built by hand: its balloons in the order in which they are tied, and the steps in words."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from balloon_app.base.vectors import Vector, as_vector
from balloon_app.scene.definition import BalloonDef
from balloon_app.toy.features.garlands import shopping
from balloon_app.toy.features.garlands.design import Piece
from balloon_app.toy.features.garlands.lengths import INCH, length_shown
from balloon_app.toy.features.garlands.rules.clusters import CLUSTER, FIRST_TUCKED
from balloon_app.toy.features.garlands.rules.plans import FOIL_REACH, TOPPER_KEY, plan_of
from balloon_app.toy.features.garlands.rules.weights import grams_of
from balloon_app.toy.features.garlands.shopping import Line

FULL = "full"  # the size of a foil balloon, which does not stretch


class Blown(NamedTuple):
    """One balloon."""

    packet: Line
    width: float  # m
    size: str  # that it is blown up to
    along: float  # m along the line
    ribbon: float  # m from its knot to the weight, in a bouquet
    center: Vector  # where it is planned to be


class Cluster(NamedTuple):
    along: float  # m
    turn: int  # eighths of a turn round a frame or a pole
    tied: list[Blown]
    tucked: list[Blown]  # into the gaps nearest to it, afterwards


class Hook(NamedTuple):
    cluster: int  # the nearest, counted from 1
    across: float  # m from the piece's left edge
    height: float  # m


class Recipe(NamedTuple):
    piece: Piece
    balloons: list[Blown]  # A floating piece's are in the order of tying.
    clusters: list[Cluster]  # A floating piece has none.
    steps: list[str]


def size_shown(width: float, metric: bool) -> str:
    """As finely as a balloon can be sized: to a centimetre, or to half an inch."""
    if metric:
        return f"{round(100 * width)} cm"
    whole, half = divmod(round(2 * width / INCH), 2)
    return f"{whole}{'½' * half} in"


def recipe(piece: Piece, balloons: dict[int, BalloonDef], metric: bool) -> Recipe:
    """`balloons` are as `shopping.balloons_of` gives them."""
    plan, blown = plan_of(piece), {}
    for key, balloon in balloons.items():
        along, planned = plan.members[key]
        foil = balloon.kind == "foil"
        width = 2 * FOIL_REACH if key == TOPPER_KEY else balloon.form.width * balloon.inflation
        blown[key] = Blown(
            shopping.packet_in(piece, key, balloon),
            width,
            FULL if foil else size_shown(width, metric),
            min(max(along, 0.0), plan.line.length),
            sum(tie.length or 0.0 for tie in balloon.ties),
            as_vector(np.asarray(planned.posture.center)),
        )
    everyone = list(blown.values())
    if piece.kind == "bouquet":
        everyone.sort(key=lambda one: -one.ribbon)
    clusters = [] if piece.floats else _clusters(piece, blown)
    return Recipe(piece, everyone, clusters, _steps(piece, clusters, blown.get(TOPPER_KEY), metric))


def hooks(recipe: Recipe) -> list[Hook]:
    """A garland's, evenly along its line."""
    line = plan_of(recipe.piece).line
    places = np.array([cluster.along for cluster in recipe.clusters])
    along = np.linspace(places[0], places[-1], shopping.hook_count(recipe.piece))
    left = min(one.center[0] - one.width / 2 for one in recipe.balloons)
    return [
        Hook(int(abs(places - own).argmin()) + 1, max(x - left, 0.0), y)
        for own, (x, y, _) in zip(along.tolist(), line.frames(along)[0].tolist(), strict=True)
    ]


def _clusters(piece: Piece, blown: dict[int, Blown]) -> list[Cluster]:
    tied: dict[int, list[Blown]] = {}
    for key in sorted(key for key in blown if key < TOPPER_KEY):
        tied.setdefault(key // CLUSTER, []).append(blown[key])
    clusters = [
        Cluster(float(np.mean([one.along for one in own])), number * (piece.kind != "garland"), own, [])
        for number, own in tied.items()
    ]
    tucked = sorted((one for key, one in blown.items() if key >= FIRST_TUCKED), key=lambda one: -one.width)
    if not clusters:  # All that were on the line have burst, so what is left is tied there instead.
        return [Cluster(one.along, 0, [one], []) for one in sorted(tucked, key=lambda one: one.along)]
    places = np.array([cluster.along for cluster in clusters])
    for one in tucked:
        clusters[abs(places - one.along).argmin()].tucked.append(one)
    return clusters


def _steps(piece: Piece, clusters: list[Cluster], topper: Blown | None, metric: bool) -> list[str]:
    def shown(length: float) -> str:
        return length_shown(length, metric)

    line, tail = plan_of(piece).line, shown(shopping.LINE_TAIL)
    cut = shown(line.length + 2 * shopping.LINE_TAIL)
    feet = shown(abs(line.points[-1, 0] - line.points[0, 0]))
    blowing = "Blow up the balloons with air, to the widths that are listed."
    pairing = "Knot them in pairs, and twist two pairs together to make each cluster."
    winding = "Wind each cluster on by its necks, an eighth of a turn on from the last, and press it home."
    filling = "Fill the balloons with helium last of all, to the widths that are listed."
    match piece.kind:
        case "garland":
            steps = [
                blowing,
                pairing,
                f"Cut {cut} of line, and leave {tail} free at each end. Wrap it round the middle of each "
                "cluster in turn, and pull that tight against the last.",
                f"Fix {shopping.hook_count(piece)} hooks where they are listed, and hang it from them.",
            ]
            if any(cluster.tucked for cluster in clusters):
                steps.append("Push the rest into the gaps, knot first, each with a glue dot.")
        case "arch":
            bending = f"Bend {shown(line.length)} of frame, and stand it on two bases {feet} apart."
            steps = [bending, blowing, pairing, f"Start at the left foot. {winding}"]
        case "column":
            standing = f"Cut the pole to {shown(line.length)}, and stand it on its base."
            steps = [standing, blowing, pairing, f"Start at the foot. {winding}"]
        case "pearls":
            steps = [
                f"Cut {cut} of line. Tie a weight of {grams_of(piece):.0f} g on at {tail} from each end.",
                filling,
                "Tie each to the line by its knot, at its distance from the left weight.",
                f"Stand the weights {feet} apart. The line finds its own curve.",
            ]
        case "bouquet":
            steps = [
                "Cut the ribbons. The lengths to cut allow for both knots.",
                filling,
                f"Tie each to its ribbon, and then to the weight of {grams_of(piece):.0f} g, longest first.",
            ]
            if grams_of(piece) < (enough := grams_of(replace(piece, weight=None))):
                steps.append(f"That weight is light for these balloons: {enough:.0f} g is safe in a draught.")
    if topper and not piece.floats:
        steps.append(f"Fill the {topper.packet.wording} until it is taut, and tie it on at the top.")
    return steps
