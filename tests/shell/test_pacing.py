"""How often frames are drawn, and how well, on machines that are made up."""

import itertools
import math

import pytest

from balloon_app.render.quality import Quality
from balloon_app.shell.mode import SHORTEST_FRAME, Activity, frame_interval
from balloon_app.shell.quality_governor import QualityGovernor


def qualities(cost, start, seconds):
    """Each quality in turn, on a machine where a frame takes `cost(quality, time)`."""
    governor, quality, time, seen = QualityGovernor(), start, 0.0, []
    while time < seconds:
        time += (frame := max(cost(quality, time), 1 / 60))
        if governor.wants_sample(frame):
            quality = governor.judge(quality, (3840, 2160), cost(quality, time))
        seen.append(quality)
    return [str(quality) for quality, _ in itertools.groupby(seen)]


def machine(low, medium, high):
    return lambda quality, time: {"low": low, "medium": medium, "high": high}[quality] / 1000


@pytest.mark.parametrize(
    ("costs", "start", "wanted"),
    [
        ((0.3, 1, 4), "high", "high"),
        ((2, 9, 35), "high", "high medium"),
        ((8, 30, 120), "high", "high medium low"),
        ((0.3, 1, 4), "low", "low medium high"),
    ],
)
def test_it_settles_in_seconds_on_the_best_quality_that_keeps_up(costs, start, wanted):
    for seconds in (3, 100):
        assert qualities(machine(*costs), Quality(start), seconds) == wanted.split()


def test_a_stall_changes_nothing_and_a_long_load_is_recovered_from():
    def loaded_for(seconds):
        return lambda quality, time: machine(0.5, 2, 8)(quality, time) * (5 if 5 < time < 5 + seconds else 1)

    assert qualities(loaded_for(0.25), Quality.HIGH, 100) == ["high"]
    assert qualities(loaded_for(10), Quality.HIGH, 100) == ["high", "medium", "high"]


def test_a_level_that_looks_affordable_and_is_not_is_tried_ever_more_seldom():
    assert qualities(machine(2, 20, 80), Quality.LOW, 600).count("medium") == 4


def test_frames_come_flat_out_only_while_there_is_something_to_see():
    def rate(activity, focused=True, since_input=9, needs=math.inf):
        return 1 / frame_interval(activity, focused, since_input, needs)

    assert rate(Activity.PAUSED) == 0 < rate(Activity.STILL) < rate(Activity.MOVING, focused=False) < 30
    flat_out = [rate(Activity.MOVING), rate(Activity.PAUSED, since_input=0), rate(Activity.PAUSED, needs=0)]
    assert flat_out == [1 / SHORTEST_FRAME] * 3
