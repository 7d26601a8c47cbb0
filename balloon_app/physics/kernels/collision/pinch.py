"""A stiff skin that is pushed from opposite sides.

Its frame is far lighter than the vertices in contact (see `stability`), so it flees from the first few
contacts of one side before the rest can push, and is tossed back by the other side.
"""

import math

from balloon_app.base.jit import inline, stage
from balloon_app.base.tick import TICK
from balloon_app.physics.kernels.fields import Record
from balloon_app.physics.kernels.simd.access import length, read

TOSS_LIMIT = 0.003  # grains per substep
MOST_PARTS = 24.0
FALSE_WEIGHT = 0.02  # of the pinch: what a heavier frame may add to the load that the contacts bear
STEADYING = 1.5  # Heaviness grows by this factor a tick at most, so that a passing blow meets the true mass.


@stage
def plan_pinch(balloon: Record) -> None:
    """Once a tick, from the pinch as the last one ended.

    Held against an obstacle, it has no momentum to keep, so contacts may take its frame to be heavier. For
    whatever toss is left, its meetings take turns, each with a part of its contacts, so that the pushes meet.
    """
    frame, nearby, h = balloon.frame, balloon.nearby, TICK / balloon.film.substeps
    ratio, held = frame.skin_inertia / frame.inertia, min(nearby.pinch / h, nearby.braced / TICK)
    weight = (length(read(balloon.load.acceleration)) + 0.1) * frame.inertia
    wanted = max(min(FALSE_WEIGHT * held / weight, 4 * ratio), 1.0)
    if not 0.5 * wanted < nearby.heaviness < 1.5 * wanted or wanted == 1:
        nearby.heaviness = min(wanted, max(nearby.heaviness, 1.0) * STEADYING)
    toss = frame.rigid_give / nearby.heaviness * nearby.pinch * h
    wanted = min(toss / (TOSS_LIMIT * nearby.grain + 1e-30), ratio / nearby.heaviness, MOST_PARTS)
    if not wanted <= nearby.parts < 3 * wanted:
        nearby.parts = max(math.ceil(wanted), 1)
    nearby.braced = 0.0


@inline
def steady_frame(balloon: Record) -> None:
    """Before each substep's contacts."""
    frame = balloon.frame
    frame.rigid_give = (1 / frame.inertia - 1 / frame.skin_inertia) / balloon.nearby.heaviness
