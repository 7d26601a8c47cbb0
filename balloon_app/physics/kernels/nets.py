"""Strings that meet on a balloon or a body, solved together.

A knot is a patch of skin, far lighter than the load that passes through it from one string to the next.
Taken in turn, strings would toss it between them, stretch, and feed the swinging. So a net's pulls are
found at once, from one sparse matrix.
"""

import math

import numpy as np

from balloon_app.base.jit import inline, lean_kernel, stage
from balloon_app.base.records import Array, Record, array_at, array_getter, record_at, record_type
from balloon_app.base.simd.access import length, read
from balloon_app.base.simd.vectors import Vec3, cross, dot
from balloon_app.base.tick import TICK
from balloon_app.physics.kernels.collision.records import collider_at
from balloon_app.physics.kernels.impulses import spin_from, spin_give
from balloon_app.physics.kernels.ties import NET, TIE, measure_string, prepare_tie, pull_string

SOFTNESS = 1e-5  # of its own give, added so that strings which do the same job share the load
SLACK = 1e-6  # m/s
MOST_GUESSES = 8  # at which strings are taut
WHIPPING = 1.0  # lengths that a pull may toss a knot in a substep; much more, and a chain would zigzag

# A row of the matrix is kept from its first column that is not 0, up to the diagonal.
STRAND = record_type(
    tie=int,  # its address
    first=int,  # column
    start=int,  # where column 0 would lie among the entries
    taut=int,
    pull=float,  # N·s
    surplus=float,  # m/s by which the pulls shorten it more than it needs
)
# Two ends on one holder. An end is 0 for the near one and 1 for the far; `one` is the later strand.
MEETING = record_type(one=int, one_end=int, other=int, other_end=int, overlap=float)  # 0..1, of their patches


@array_getter
def _strands(net: Record) -> Array:
    return array_at(net.strands, net.count, STRAND)


@inline
def _end_of(address: int, far: int) -> tuple[int, Vec3, float, Vec3]:
    """Of a tie: the holder, the arm and the give, and the way in which the string pulls that end."""
    tie = record_at(address, TIE)
    end = tie.far if far else tie.near
    return end.holder, read(end.arm), end.give, read(tie.along) * (1 - 2 * far)


@inline
def _coupling(strands: Array, meeting: Record) -> float:
    """The speed at which 1 N·s on one string shortens the other."""
    holder, arm, own, way = _end_of(strands[meeting.one].tie, meeting.one_end)
    _, other_arm, other, other_way = _end_of(strands[meeting.other].tie, meeting.other_end)
    frame = collider_at(holder).frame
    give = (meeting.overlap * math.sqrt(own * other) + frame.rigid_give) * dot(way, other_way)
    if frame.rigid_give > 0:
        give += spin_give(frame) * dot(spin_from(frame, cross(arm, way)), cross(other_arm, other_way))
    return float(give)


@stage
def _solve_taut(net: Record) -> None:
    """Give each taut string just what it needs, by LDLᵀ. The diagonal of the factors holds 1 / D."""
    strands = _strands(net)
    matrix, factors = array_at(net.matrix, net.size, np.float64), array_at(net.factors, net.size, np.float64)
    for i in range(net.count):
        row = strands[i]
        row.pull = 0.0
        if not row.taut:
            continue
        for j in range(row.first, i):
            entry, above = 0.0, strands[j]
            if above.taut:
                entry = matrix[row.start + j]
                for k in range(max(row.first, above.first), j):
                    entry -= factors[row.start + k] * factors[above.start + k]
            factors[row.start + j] = entry
        pivot, row.pull = matrix[row.start + i], record_at(row.tie, TIE).wanted
        for j in range(row.first, i):
            if strands[j].taut:
                entry = factors[row.start + j]
                factors[row.start + j] = factor = entry * factors[strands[j].start + j]
                pivot, row.pull = pivot - entry * factor, row.pull - factor * strands[j].pull
        factors[row.start + i] = 1 / max(pivot, SOFTNESS * matrix[row.start + i])
    for i in range(net.count):
        if strands[i].taut:
            strands[i].pull *= factors[strands[i].start + i]
    for i in range(net.count - 1, -1, -1):
        for j in range(strands[i].first, i if strands[i].taut else 0):
            strands[j].pull -= factors[strands[i].start + j] * strands[i].pull


@stage
def _guess_again(net: Record) -> bool:
    """Slacken strings that would push, and tighten those that would stretch. Returns whether any did."""
    strands, matrix, changed = _strands(net), array_at(net.matrix, net.size, np.float64), False
    for i in range(net.count):
        row = strands[i]
        row.surplus = -record_at(row.tie, TIE).wanted
        for j in range(row.first, i):
            row.surplus += matrix[row.start + j] * strands[j].pull
            strands[j].surplus += matrix[row.start + j] * row.pull
    for i in range(net.count):
        row = strands[i]
        if row.pull < 0 if row.taut else row.surplus < -SLACK:
            row.taut, changed = not row.taut, True
    return changed


@inline
def _sleeps(tie: Record) -> bool:
    far = tie.far.holder if tie.far.holder else tie.near.holder
    return bool(collider_at(tie.near.holder).sleep.asleep and collider_at(far).sleep.asleep)


@inline
def _measure(net: Record, work: Record) -> bool:
    """Returns whether any string is about to stretch."""
    strands, stretching = _strands(net), False
    for i in range(net.count):
        tie = record_at(strands[i].tie, TIE)
        tie.wanted, tie.give = -math.inf, 1.0
        if not _sleeps(tie):
            prepare_tie(tie, work)
            measure_string(tie, work, np.bool_(False))
        strands[i].taut = tie.wanted > 0 or (tie.taut and tie.wanted * work.h > -0.1 * tie.length)
        stretching |= tie.wanted > 0
    return stretching


@lean_kernel
def pull_net(net_address: int, work: Record) -> None:
    net = record_at(net_address, NET)
    if not _measure(net, work):
        return
    strands, matrix = _strands(net), array_at(net.matrix, net.size, np.float64)
    for entry in range(net.size):
        matrix[entry] = 0.0
    for i in range(net.count):
        matrix[strands[i].start + i] = record_at(strands[i].tie, TIE).give * (1 + SOFTNESS)
    for meeting in array_at(net.meetings, net.meeting_count, MEETING):
        one, other = record_at(strands[meeting.one].tie, TIE), record_at(strands[meeting.other].tie, TIE)
        if one.wanted + other.wanted > -math.inf:
            matrix[strands[meeting.one].start + meeting.other] += _coupling(strands, meeting)
    for _ in range(MOST_GUESSES):
        _solve_taut(net)
        if not _guess_again(net):
            break
    toss = 0.0
    for i in range(net.count):
        tie = record_at(strands[i].tie, TIE)
        own = strands[i].pull * tie.give / tie.length if strands[i].pull > 0 else 0.0
        toss, tie.tossing, tie.taut = max(toss, own), tie.tossing + own / TICK, own > 0
    share = min(WHIPPING / (toss * work.h + 1e-30), 1.0)  # Until it has more substeps, it yields.
    for i in range(net.count):
        if 0 < strands[i].pull < math.inf:
            tie = record_at(strands[i].tie, TIE)
            pull_string(tie, np.bool_(False), strands[i].pull * share)
            for end in (tie.near, tie.far):
                if end.holder:  # What passes through a knot does not pinch the balloon.
                    contact = collider_at(end.holder).contact
                    contact.pushing = length(read(contact.pushes))
