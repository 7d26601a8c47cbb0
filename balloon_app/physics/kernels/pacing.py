"""How many substeps each thing takes, and how things that take different numbers meet.

An island's tick is cut into *rounds*. A skin feels its own forces every `kick` rounds, a power of two. A pair
is solved as often as the quicker of its two is kicked, and a skin moves as often as its quickest pair is
solved. So both of a pair are always at the same moment, and a fine skin costs its neighbours little.
"""

import math

from balloon_app.base.jit import inline, stage
from balloon_app.base.records import Record
from balloon_app.base.simd.access import direction, length, read
from balloon_app.base.simd.vectors import dot
from balloon_app.base.tick import TICK
from balloon_app.physics.kernels.collision.pairs import closing_speed
from balloon_app.physics.kernels.collision.records import FIELD, PLANE, SKIN, collider_at, solid_at
from balloon_app.physics.kernels.collision.shapes import distance_to, to_local, to_world
from balloon_app.physics.kernels.collision.skins import extent_of
from balloon_app.physics.kernels.impulses import frame_velocity
from balloon_app.physics.kernels.state import balloon_at
from balloon_app.physics.kernels.ties import open_tie

TRAVEL_LIMIT = 0.5  # grains that a thing may move in a substep, near anything
MOST_SUBSTEPS_FOR_SPEED = 200
HALVING = 1.55  # A skin is kicked half as often as another that needs this many times its substeps.
NEAR = 0.3  # grains


@inline
def rounds_for(fewest: int, most: int) -> int:
    """For an island whose skins need from `fewest` to `most` substeps."""
    period = 1
    while HALVING * period * fewest <= most:
        period *= 2
    return period * max(min(fewest, most), (most + period - 1) // period)


@inline
def period_of(collider: Record, rounds: int) -> int:
    """The most rounds that may lie between its kicks. A body or a wedged skin is kicked in every round."""
    period = 1
    while (
        collider.identity.kind == SKIN
        and not collider.pacing.wedged
        and rounds & period == 0
        and 2 * period * collider.pacing.substeps <= rounds
    ):
        period *= 2
    return period


@inline
def _foresee(pair: Record, closing: float) -> None:
    """Tell both whether they may touch during this tick, and how fast."""
    first, second = collider_at(pair.first), solid_at(pair.second)
    apart = read(first.frame.origin) - read(second.frame.origin)
    if second.identity.kind == SKIN:
        gap, normal = length(apart) - second.frame.radius, direction(apart)
    else:
        gap, normal = distance_to(second, to_local(second.axes, apart))
        normal = to_world(second.axes, normal)
    reach = 1.5 * closing * TICK + NEAR * first.surface.grain
    if first.identity.kind != SKIN or gap - first.frame.radius > reach:
        return
    if second.identity.kind == SKIN:
        gap = length(apart) - extent_of(balloon_at(pair.second).mesh, normal)
    if second.identity.kind != FIELD and gap - extent_of(balloon_at(pair.first).mesh, normal * -1) > reach:
        return
    drift = read(first.frame.velocity) - frame_velocity(second.frame, apart)
    speed, sliding = -dot(drift, normal), length(drift) * (second.identity.kind != PLANE)
    for address in (pair.first, pair.second):
        if collider_at(address).identity.kind == SKIN:
            balloon = balloon_at(address)
            radius = balloon.frame.radius
            # A skin that does not fill the ball round it can also be struck sideways.
            empty = max(1 - balloon.gas.volume / (4 / 3 * math.pi * radius**3), 0.0)
            speed += empty * (sliding + length(read(balloon.frame.spin)) * radius)
    for address in (pair.first, pair.second):
        collider = collider_at(address)
        if collider.identity.kind == SKIN:
            collider.pacing.touched, collider.pacing.blow = 1, max(collider.pacing.blow, speed)


@stage
def pace_pair(pair: Record) -> None:
    """Ask for the substeps in which neither of two things skips past a vertex or a corner of the other."""
    first, second = collider_at(pair.first), collider_at(pair.second)
    if pair.tie:
        awake = second if first.sleep.asleep else first
        awake.pacing.substeps = max(awake.pacing.substeps, min(open_tie(pair), MOST_SUBSTEPS_FOR_SPEED))
        return
    alike, closing = second.identity.kind == first.identity.kind, closing_speed(pair)
    grain = min(first.surface.grain, second.surface.grain) if alike else first.surface.grain
    substeps = math.ceil(min(closing * TICK / (TRAVEL_LIMIT * grain + 1e-12), MOST_SUBSTEPS_FOR_SPEED))
    first.pacing.substeps = max(first.pacing.substeps, substeps)
    if second.identity.kind == SKIN:  # An obstacle is shared among threads, and must not be written to.
        second.pacing.substeps = max(second.pacing.substeps, substeps)
    violent = closing > first.pacing.bearable or 0 < second.pacing.bearable < closing
    if violent or first.pacing.adapts or second.pacing.adapts:
        _foresee(pair, closing)
