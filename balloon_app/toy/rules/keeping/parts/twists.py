"""What is twisted and locked to what. The bubbles themselves are kept like any other balloons."""

from typing import Any

from balloon_app.base.errors import checked_integer
from balloon_app.scene.attachments import Attachments
from balloon_app.toy.features.twisting.guide import guide_data, guide_from
from balloon_app.toy.features.twisting.rules.figure import Figure, Tip
from balloon_app.toy.features.twisting.rules.progress import KeepsTwists, Twists
from balloon_app.toy.rules.keeping.part import ScenePart
from balloon_app.toy.rules.scene import SceneRules


def _take(rules: SceneRules) -> Twists | None:
    return rules.twists() if isinstance(rules, KeepsTwists) else None


def _put(rules: SceneRules, twists: Twists | None) -> None:
    if twists and isinstance(rules, KeepsTwists):
        rules.resume(twists)


def _write(twists: Twists, attachments: Attachments) -> Any:
    return {
        "joints": (twists.unfolded or twists.figure).joints,
        "folding": twists.folding,
        "guide": twists.guide and guide_data(twists.guide),
        "holding": twists.holding,
        "finished": twists.finished,
    }


def _tip(pair: Any) -> Tip:
    bubble, end = pair
    return Tip(checked_integer("a bubble", bubble, 1, 10**9), checked_integer("a bubble's end", end, 0, 1))


def _read(data: Any, attachments: Attachments) -> Twists:
    figure = Figure(tuple(tuple(tuple(map(_tip, twist)) for twist in joint) for joint in data["joints"]))
    figure.check()
    guide = None if data["guide"] is None else guide_from(data["guide"])
    folding = None if data["folding"] is None else tuple(map(_tip, data["folding"]))
    if folding is not None and len(folding) != 2:
        raise ValueError("a fold must be between two twists")
    return Twists(figure, guide, bool(data["holding"]), bool(data["finished"]), folding, figure)


SCENE_PART = ScenePart("twists", 20, _take, _put, _write, _read, binds_balloons=True)
