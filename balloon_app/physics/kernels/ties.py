"""Grabs, strings and bands: a patch of skin held at, within some length of, or drawn to a point."""

import math

import numpy as np

from balloon_app.base.jit import inline, lean_kernel, stage
from balloon_app.base.records import (
    ADDRESS,
    VECTOR,
    Array,
    Record,
    array_at,
    call_linked,
    record_at,
    record_type,
)
from balloon_app.base.simd.access import at_most, direction, length, read, write
from balloon_app.base.simd.vectors import Vec3, cross, dot, vec3
from balloon_app.base.tick import TICK
from balloon_app.physics.kernels.collision.contacts import feel_push
from balloon_app.physics.kernels.collision.records import SKIN, WORKSPACE, collider_at, solid_at
from balloon_app.physics.kernels.collision.shapes import comes_within, distance_to, locate, to_local, to_world
from balloon_app.physics.kernels.impulses import (
    add_velocity,
    feel_torque,
    frame_give,
    frame_velocity,
    inverse_mass,
    push_frame,
)
from balloon_app.physics.kernels.state import ENVIRONMENT, POSITION, VELOCITY, balloon_at, get

STRING_POINTS = 20

GRIP = record_type(slot=int, weight=float)
TIE_END = record_type(
    holder=ADDRESS,  # a COLLIDER; 0 for a point in the world
    grips=ADDRESS,  # GRIP: a patch of skin; its middle comes first
    grip_count=int,
    offset=VECTOR,  # m: from a patch's mean to its middle vertex, or from a body's centre in its own axes
    lag=VECTOR,  # m/s, with which a patch's offset follows its middle vertex during this tick
    # In this substep:
    arm=VECTOR,  # m, from its holder's origin
    give=float,  # 1/kg, of its vertices
)
TIE = record_type(
    near=TIE_END,
    far=TIE_END,
    target=VECTOR,  # m: the far end, if nothing holds it
    last_target=VECTOR,  # m, in the last tick
    drift=VECTOR,  # m/s, with which it goes from the one to the other
    net=ADDRESS,  # the NET of a string that meets others; else 0
    length=float,  # m; 0 for a grab
    paid_out=float,  # m: what a string allows as this tick ends, while it is wound in to its length
    winding=float,  # m/s
    tied=int,  # whether it pulls; a cut string dangles
    stiffness=float,  # N/m of a band; 0 for what does not stretch
    damping=float,  # N·s/m, likewise
    tension=float,  # N, over the last tick
    tossing=float,  # 1/s²: the tension that its net asked of it, times its give, over its length
    taut=int,  # whether it pulled when its net was last solved
    # In this substep:
    along=VECTOR,  # from the near end to the far
    wanted=float,  # m/s by which it must be shortened
    give=float,  # 1/kg, of both ends
    points=(np.float64, (STRING_POINTS, 3)),  # m: a string's shape
    previous=(np.float64, (STRING_POINTS, 3)),  # m: its shape one substep ago
)
# Strings that meet, which `nets.py` solves when the first of their pairs comes up in a substep.
NET = record_type(
    strands=ADDRESS,
    count=int,
    meetings=ADDRESS,
    meeting_count=int,
    matrix=ADDRESS,  # float64
    factors=ADDRESS,  # float64
    size=int,  # of each of those two
    solved_time=float,  # the workspace's `time` and `part` when it was last solved
    solved_part=int,
)

CLOSING_RATE = 45.0  # 1/s: quick, yet slow enough to smooth a hand that moves once a tick
TOP_SPEED = 25.0  # m/s
OFFSET_RATE = 12.0  # 1/s, at which the patch's mean gives way so that its middle vertex meets the target
OFFSET_PLAY = 0.03  # edges by which it may miss the end of a string
LONGEST_LEVER = 0.05  # rest sizes
# A grab pulls with at most the larger of these, or a target beyond a wall would stretch a skin without end.
STRETCH_LIMIT = 0.5  # rest sizes, times the springs' stiffness
LIFT_LIMIT = 40.0  # m/s², times the inertia

WINDING_SPEED = 2.0  # m/s at which a string is shortened, at the least
WINDING_RATE = 5.0  # 1/s, of the length that is left to wind in, where that is faster
RECOVERY_RATE = 300.0  # 1/s, at which a string takes back what it has let out
TOSSES = 5.0  # substeps for each radian of the fastest swing that a net's tension gives a knot
KNOT_PLAY = 1.004  # of the length: past this the knot's own vertex is held, and not only its patch
STRING_SUBSTEPS = 4
STRING_PASSES = 3
SHORT_STRING = 0.3  # m: a shorter one sags too little to need more than one pass
STRING_DRAG = 5.0  # 1/s
STRING_RADIUS = 0.002  # m


@inline
def _lever(end: Record) -> Vec3:
    """As much of a patch's offset as turns with the balloon. A knot that is dragged far out is no lever."""
    return at_most(read(end.offset), LONGEST_LEVER * balloon_at(end.holder).mesh.rest_size)


@stage
def _end_state(tie: Record, end: Record, knot: bool | np.bool_) -> tuple[Vec3, Vec3, Vec3, float]:
    """Its position, velocity and arm, and its vertices' give. With `knot`, only the middle vertex counts."""
    arm = velocity = vec3(0, 0, 0)
    if not end.holder:
        return read(tie.target), velocity, arm, 0.0
    frame, give = collider_at(end.holder).frame, 0.0
    if collider_at(end.holder).identity.kind == SKIN:
        balloon = balloon_at(end.holder)
        for grip in array_at(end.grips, 1 if knot else end.grip_count, GRIP):
            weight = 1.0 if knot else grip.weight
            arm += get(balloon.mesh.state, grip.slot, POSITION) * weight
            velocity += get(balloon.mesh.state, grip.slot, VELOCITY) * weight
            give += inverse_mass(balloon.frame, balloon.mesh, grip.slot) * weight**2
        if not knot:
            arm += read(end.offset)
            velocity += cross(read(frame.turning), _lever(end))
    else:
        arm = to_world(solid_at(end.holder).axes, read(end.offset))
    return read(frame.origin) + arm, velocity + frame_velocity(frame, arm), arm, give


@stage
def _push_end(end: Record, knot: bool | np.bool_, arm: Vec3, impulse: Vec3) -> None:
    collider = collider_at(end.holder)
    feel_push(collider.identity, collider.frame, collider.contact, impulse, 0.0)
    push_frame(collider.frame, arm, impulse)
    if collider.identity.kind == SKIN:
        balloon = balloon_at(end.holder)
        for grip in array_at(end.grips, 1 if knot else end.grip_count, GRIP):
            share = (1.0 if knot else grip.weight) * inverse_mass(balloon.frame, balloon.mesh, grip.slot)
            add_velocity(balloon.mesh.state, grip.slot, impulse * share)
        frame = balloon.frame
        feel_torque(frame, cross(at_most(arm, balloon.undo.radius), impulse), 0.0)
        if not knot:  # The pull acts at the knot, and the vertices took it at their mean.
            write(frame.torsion, read(frame.torsion) + cross(_lever(end), impulse) / frame.skin_inertia)


@inline
def _pull_grab(tie: Record, h: float) -> float:
    position, velocity, arm, give = _end_state(tie, tie.near, np.bool_(False))
    balloon = balloon_at(tie.near.holder)
    change = at_most((read(tie.target) - position) * min(CLOSING_RATE, 0.5 / h), TOP_SPEED) - velocity
    strength = max(
        STRETCH_LIMIT * balloon.membrane.stiffness * balloon.membrane.firmness * balloon.mesh.rest_size,
        LIFT_LIMIT * balloon.frame.inertia,
    )
    impulse = at_most(change / (give + frame_give(balloon.frame, arm, direction(change))), strength * h)
    _push_end(tie.near, np.bool_(False), arm, impulse)
    _anchor(tie, impulse)
    return length(impulse)


@stage
def measure_string(tie: Record, work: Record, knot: bool | np.bool_) -> None:
    """Find what would leave the ends no further apart than the string allows, by the end of the substep."""
    here, velocity, arm, tie.near.give = _end_state(tie, tie.near, knot)
    there, far_velocity, far_arm, tie.far.give = _end_state(tie, tie.far, knot)
    left, h = TICK - work.time, work.h
    if not tie.far.holder:
        there, far_velocity = there - read(tie.drift) * left, read(tie.drift)
    allowed = (tie.paid_out + tie.winding * left) * (KNOT_PLAY if knot else 1.0)
    over = max(length(there - here) - allowed, 0.0)
    allowed += over - min(over * min(RECOVERY_RATE, 0.5 / h) + tie.winding, TOP_SPEED) * h
    span, along = there - here + (far_velocity - velocity) * h, direction(there - here)
    ahead = dot(span, along)
    tie.wanted = (ahead - math.sqrt(max(allowed**2 - dot(span, span) + ahead**2, 0.0))) / h
    tie.give = tie.near.give + tie.far.give + frame_give(collider_at(tie.near.holder).frame, arm, along)
    if tie.far.holder:
        tie.give += frame_give(collider_at(tie.far.holder).frame, far_arm, along)
    write(tie.along, along)
    write(tie.near.arm, arm)
    write(tie.far.arm, far_arm)


@stage
def pull_string(tie: Record, knot: bool | np.bool_, pull: float) -> None:
    """With this many N·s, as it was last measured."""
    tie.tension += pull / TICK
    _push_end(tie.near, knot, read(tie.near.arm), read(tie.along) * pull)
    if tie.far.holder:
        _push_end(tie.far, knot, read(tie.far.arm), read(tie.along) * -pull)
    else:
        _anchor(tie, read(tie.along) * (0.0 if tie.net else pull))


@inline
def _anchor(tie: Record, last: Vec3) -> None:
    """Something holds it, so it may sleep, but there is nothing to roll on. `last` followed its contacts."""
    contact = collider_at(tie.near.holder).contact
    contact.support += 1e-30
    write(contact.foreseen, read(contact.foreseen) + last)


@inline
def _spring(tie: Record, work: Record) -> None:
    """Implicitly, so that any stiffness is stable."""
    here, velocity, arm, give = _end_state(tie, tie.near, np.bool_(True))
    there, far_velocity, far_arm, far_give = _end_state(tie, tie.far, np.bool_(True))
    along, h = direction(there - here), work.h
    give += far_give + frame_give(collider_at(tie.near.holder).frame, arm, along)
    give += frame_give(collider_at(tie.far.holder).frame, far_arm, along)
    drag = tie.damping + tie.stiffness * h
    force = tie.stiffness * (length(there - here) - tie.length) + drag * dot(far_velocity - velocity, along)
    pull = force * h / (1 + drag * h * give)
    _push_end(tie.near, np.bool_(True), arm, along * pull)
    _push_end(tie.far, np.bool_(True), far_arm, along * -pull)
    tie.tension = tie.tension * (work.time > 0) + pull / TICK
    # What a band squeezes is no pinch. Its pairs would take turns with the floor's, and it would walk.
    for contact in (collider_at(tie.near.holder).contact, collider_at(tie.far.holder).contact):
        contact.pushing, contact.parts = length(read(contact.pushes)), 1


@stage
def prepare_tie(tie: Record, work: Record) -> None:
    """Carry each offset round with its balloon. As a tick begins, also follow the anchor and length."""
    if work.part:
        return
    for end in (tie.near, tie.far):
        if end.grip_count and work.time == 0:
            lag = _end_state(tie, end, np.bool_(True))[0] - _end_state(tie, end, np.bool_(False))[0]
            if tie.length > 0:  # An offset that followed every quiver would work on its string like a winch.
                lag -= at_most(lag, OFFSET_PLAY * balloon_at(end.holder).mesh.spacing)
            write(end.lag, lag * OFFSET_RATE)
        if end.grip_count:
            rate = cross(read(collider_at(end.holder).frame.turning), _lever(end)) + read(end.lag)
            write(end.offset, read(end.offset) + rate * work.h)
    if work.time > 0:
        return
    moved = read(tie.target) - read(tie.last_target) if tie.paid_out < math.inf else vec3(0, 0, 0)
    write(tie.drift, at_most(moved / TICK, TOP_SPEED))
    write(tie.last_target, read(tie.target))
    span = _end_state(tie, tie.far, np.bool_(True))[0] - _end_state(tie, tie.near, np.bool_(True))[0]
    left = max(min(tie.paid_out, length(span)) - tie.length, 0.0)
    tie.winding = min(max(WINDING_SPEED, WINDING_RATE * left), left / TICK, TOP_SPEED)
    tie.paid_out, tie.tension, tie.tossing = tie.length + left - tie.winding * TICK, 0.0, 0.0


@inline
def open_tie(pair: Record) -> int:
    """As a tick begins. Returns the substeps in which its net can follow the last tick's tension."""
    tie = record_at(pair.tie, TIE)
    if tie.net:
        record_at(tie.net, NET).solved_time = -1.0
    return math.ceil(min(TOSSES * TICK * math.sqrt(tie.tossing), 1e6)) if tie.tossing > 0 else 1


@lean_kernel
def pull_tie(pair: Record, work: Record) -> None:
    tie = record_at(pair.tie, TIE)
    if tie.net:
        net = record_at(tie.net, NET)
        if net.solved_time != work.time or net.solved_part != work.part:
            net.solved_time, net.solved_part = work.time, work.part
            call_linked(work.pull_net, tie.net, work)
    elif tie.stiffness > 0:
        if work.part == 0:
            _spring(tie, work)
    elif tie.length > 0:
        prepare_tie(tie, work)
        for turn in range(2):
            measure_string(tie, work, turn == 1)
            if tie.wanted > 0:
                pull_string(tie, turn == 1, tie.wanted / tie.give)
    elif work.part == 0:
        prepare_tie(tie, work)
        tie.tension += _pull_grab(tie, work.h) / TICK


@stage
def _tighten(string: Record, knot: Vec3, anchor: Vec3) -> None:
    points, last = string.points, STRING_POINTS - 1
    link = string.length / last
    for first in (1, 2):  # Every other link, so that none waits for the one before.
        for index in range(first, STRING_POINTS, 2):
            segment = read(points[index]) - read(points[index - 1])
            excess = (segment - at_most(segment, link)) * 0.5
            write(points[index], read(points[index]) - excess)
            write(points[index - 1], read(points[index - 1]) + excess)
    # No point is further from an end than the string between them, which keeps a long chain from stretching.
    taut_link = max(link, length(anchor - knot) / last)
    for index in range(STRING_POINTS):
        here = knot + at_most(read(points[index]) - knot, link * index)
        write(
            points[index],
            anchor + at_most(here - anchor, taut_link * (last - index)) if string.tied else here,
        )


@inline
def _swing(string: Record, environment: Record, obstacles: Array, work: Record) -> None:
    """One tick of a light chain, by Verlet's method. One that pulls is straight."""
    h, points, previous = TICK / STRING_SUBSTEPS, string.points, string.previous
    knot = _end_state(string, string.near, np.bool_(True))[0]
    anchor = _end_state(string, string.far, np.bool_(True))[0]
    if string.tied and string.tension > 0 and length(anchor - knot) > 0.99 * string.length:
        for index in range(STRING_POINTS):
            here = knot + (anchor - knot) * (index / (STRING_POINTS - 1))
            write(previous[index], here - (here - read(points[index])) / STRING_SUBSTEPS)
            write(points[index], here)
        return
    drag, wind = STRING_DRAG * h, read(environment.wind) + read(balloon_at(string.near.holder).loads.wind)
    pull = read(environment.gravity) * (h * h) + wind * (h * drag if environment.density > 0 else 0.0)
    for remaining in range(STRING_SUBSTEPS, 0, -1):
        start = read(points[0]) + (knot - read(points[0])) / remaining
        for index in range(1, STRING_POINTS):
            here = read(points[index])
            write(points[index], here + (here - read(previous[index])) * (1 - drag) + pull)
            write(previous[index], here)
        for _ in range(STRING_PASSES if string.length > SHORT_STRING else 1):
            _tighten(string, start, anchor)
        for address in obstacles:
            obstacle = solid_at(address)
            if not comes_within(
                obstacle, start, max(string.length, length(anchor - start) * string.tied) + 0.01, TICK
            ):
                continue
            locate(obstacle, vec3(0, 0, 0), work)
            for index in range(1, STRING_POINTS - string.tied):
                gap, normal = distance_to(
                    obstacle, to_local(work.axes, read(points[index]) + read(work.apart))
                )
                if gap < STRING_RADIUS:
                    write(
                        points[index],
                        read(points[index]) + to_world(work.axes, normal) * (STRING_RADIUS - gap),
                    )
                    write(previous[index], read(points[index]))


@lean_kernel
def swing_strings(strings: Array, obstacles: Array, workspace: int) -> None:
    work = record_at(workspace, WORKSPACE)
    work.time = TICK
    for address in strings:
        _swing(record_at(address, TIE), record_at(work.environment, ENVIRONMENT), obstacles, work)
