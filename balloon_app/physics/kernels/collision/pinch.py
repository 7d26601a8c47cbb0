"""A stiff skin that is pushed from opposite sides.

Its frame is far lighter than the vertices in contact (see `stability`), so it flees from the first few
contacts of one side before the rest can push, and is tossed back by the other side.
"""

import math

from balloon_app.base.jit import inline, stage
from balloon_app.base.records import Record
from balloon_app.base.simd.access import length, read
from balloon_app.base.tick import TICK

TOSS_LIMIT, HARDEST_TOSS = 0.003, 0.02  # grains per substep
MOST_PARTS = 24.0
LIGHT = 2.0  # times the balloon's inertia: a skin that deforms with less does not toss its frame
FALSE_WEIGHT = 0.02  # of the pinch: what a heavier frame may add to the load that the contacts bear
STEADYING = 1.5  # Heaviness grows by this factor a tick at most, so that a passing blow meets the true mass.


@inline
def _rigid_give(frame: Record, contact: Record) -> float:
    return max(1 / (frame.inertia * contact.heaviness) - 1 / frame.skin_inertia, 0.0)


@stage
def plan_pinch(balloon: Record) -> None:
    """Once a tick, from the pinch as the last one ended.

    Held against an obstacle, it has no momentum to keep, so contacts may take its frame to be heavier. For
    whatever toss is left, its pairs take turns, each with a part of its contacts, so that the pushes meet.
    """
    contact = balloon.contact
    frame, h = balloon.frame, TICK / balloon.stepping.substeps
    ratio, held = frame.skin_inertia / frame.inertia, min(contact.pinch / h, contact.braced / TICK)
    weight = (length(read(balloon.loads.acceleration)) + 0.1) * frame.inertia
    wanted = max(min(FALSE_WEIGHT * held / weight, 4 * ratio), 1.0)
    if not 0.5 * wanted < contact.heaviness < 1.5 * wanted or wanted == 1:
        contact.heaviness = min(wanted, max(contact.heaviness, 1.0) * STEADYING)
    toss = _rigid_give(frame, contact) * contact.pinch * h
    wanted = min(toss / (TOSS_LIMIT * balloon.surface.grain + 1e-30), ratio / contact.heaviness, MOST_PARTS)
    if ratio < LIGHT:
        contact.parts = 1
    elif not wanted <= contact.parts < 3 * wanted:
        contact.parts = max(math.ceil(wanted), 1)
    contact.braced = 0.0


@inline
def steady_frame(frame: Record, surface: Record, contact: Record, h: float) -> None:
    """Before each substep's contacts. A sudden crush cannot wait for the next plan."""
    if contact.pinch > 0 and (contact.grounded or contact.braced > 0):
        needed = contact.pinch * h / (frame.inertia * HARDEST_TOSS * surface.grain)
        contact.heaviness = max(contact.heaviness, needed)
    frame.rigid_give = _rigid_give(frame, contact)
