"""How often to draw: flat out while something happens, and seldom or never while nothing does."""

import math

from balloon_app.shell.mode import Activity

SHORTEST_FRAME = 1 / 250  # s; holds the pace where the driver ignores vertical sync
UNFOCUSED_FRAME = 1 / 20  # s
STILL_FRAME = 1 / 6  # s; under LONGEST_FRAME, so that no time is dropped
AFTER_INPUT = 0.4  # s at the full rate, in which the controls settle


def frame_interval(activity: Activity, focused: bool, since_input: float, needs: float) -> float:
    """Seconds from one frame to the next, unless input comes first. The shell itself `needs` no more."""
    if since_input < AFTER_INPUT:
        wanted = 0.0
    elif activity == Activity.PAUSED:
        wanted = math.inf
    elif activity == Activity.STILL:
        wanted = STILL_FRAME
    else:
        wanted = 0.0 if focused else UNFOCUSED_FRAME
    return max(min(wanted, needs), SHORTEST_FRAME)
