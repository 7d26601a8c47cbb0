"""The balloon never nears the edge of the view."""

from itertools import pairwise

import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st

from balloon_app.base.tick import TICK
from balloon_app.cave_game.rules.camera import FollowingCamera
from balloon_app.cave_game.rules.campaign import CAMPAIGN
from balloon_app.cave_game.rules.frame import VIEW_RADIUS
from balloon_app.cave_game.rules.space import points_at

LEVEL = CAMPAIGN[0].generate()  # Its last shaft leads straight up to the exit, which draws the view.
ROUTE = points_at(LEVEL.route)
MARKS = np.concatenate([[0], np.abs(np.diff(ROUTE)).cumsum()])
SWOLLEN = 0.2  # m


@settings(max_examples=25, deadline=None, derandomize=True)
@given(st.floats(0, 1), st.lists(st.floats(-5, 5), min_size=1, max_size=8))
def test_at_any_speed_up_to_a_geysers_the_balloon_is_well_inside_the_view(start, speeds):
    flown = np.clip(start * MARKS[-1] + TICK * np.repeat([0, *speeds, 0.6], 40).cumsum(), 0, MARKS[-1])
    places = np.interp(flown, MARKS, ROUTE).tolist()
    camera = FollowingCamera(LEVEL, places[0])
    for last, place in pairwise(places):
        camera.follow(place, (place - last) / TICK)
        offset = place - camera.focus
        assert abs(offset.imag) + SWOLLEN < 0.65 * VIEW_RADIUS
        assert abs(offset.real) + SWOLLEN < 0.9 * VIEW_RADIUS, "even in a window that is taller than wide"
        assert abs(camera.focus - camera.focus_at(0)) < 6 * TICK, "and it never jumps"
