"""Holds: damped springs on a balloon's place, in every substep, and on its turn, once a tick.

Springs are per unit inertia, so one rule serves both. A balloon's holds are summed, and solved as one.
"""

import math

import numpy as np

from balloon_app.base.jit import inline, stage
from balloon_app.base.records import MATRIX, VECTOR, Record, array_at, record_at, record_type
from balloon_app.base.simd.access import at_most, direction, length, read, write
from balloon_app.base.simd.vectors import Vec3, cross, dot, vec3, xyz
from balloon_app.base.tick import TICK
from balloon_app.physics.kernels.forces.air import times
from balloon_app.physics.kernels.impulses import spin_from, spin_inertia
from balloon_app.physics.kernels.pose import measure_turn

TOP_SPEED = 1000.0  # m/s: a hold drives a balloon no faster, however stiff it is and however far its target

SPRING = record_type(
    stiffness=VECTOR,  # 1/s², along the world's axes
    damping=VECTOR,  # 1/s
    limit=float,  # m/s² or rad/s²
    aimed=int,  # whether it has a target; if not, only its damping acts
)
HOLD = record_type(position=VECTOR, rotation=MATRIX, spring=SPRING, turn_spring=SPRING, carries_weight=int)


@inline
def _hold_of(holding: Record, number: int) -> Record:
    return record_at(array_at(holding.holds, holding.count, np.int64)[number], HOLD)


@stage
def _turn_between(start: Record, end: Record) -> Vec3:
    """The axis times the angle of the shortest turn from one rotation matrix to another."""
    x, y, z = read(start[0]), read(start[1]), read(start[2])
    p, q, r = read(end[0]), read(end[1]), read(end[2])
    axis = vec3(dot(r, y) - dot(q, z), dot(p, z) - dot(r, x), dot(q, x) - dot(p, y)) * 0.5
    sine, cosine = length(axis), (dot(p, x) + dot(q, y) + dot(r, z) - 1) / 2
    if cosine < 0 and sine < 1e-4:  # Half a turn: the rows of the turn less the identity lie across its axis.
        a = vec3(dot(p, x) - 1, dot(p, y), dot(p, z))
        b = vec3(dot(q, x), dot(q, y) - 1, dot(q, z))
        c = vec3(dot(r, x), dot(r, y), dot(r, z) - 1)
        axis = cross(a, b)
        for other in (cross(b, c), cross(c, a)):
            axis = other if dot(other, other) > dot(axis, axis) else axis
    return direction(axis) * math.atan2(sine, cosine)


@inline
def _resistance(stiffness: float, damping: float, h: float) -> float:
    """One plus the part of a step's damping that is taken at the step's end.

    Half is the most accurate. More is taken where half would overshoot, or would let the energy rise.
    """
    whole = damping * h
    return 1 + whole - min(whole / 2, math.sqrt(max(2 * whole - stiffness * h * h, 0.0)), 1.0)


@stage
def _change(
    frame: Record,
    holding: Record,
    pose: Record,
    turning: bool | np.bool_,
    velocity: Vec3,
    outside: Vec3,
    h: float,
) -> Vec3:
    """The velocity or spin that the holds add in a step of h, while `outside` accelerates the balloon too."""
    pull = stiffnesses = dampings = vec3(0, 0, 0)
    limit = 0.0
    for number in range(holding.count):
        hold = _hold_of(holding, number)
        spring, way = hold.turn_spring if turning else hold.spring, vec3(0, 0, 0)
        if spring.aimed and turning:
            way = _turn_between(pose.rotation, hold.rotation)
        elif spring.aimed:
            way = read(hold.position) - read(frame.origin)
        stiffness = read(spring.stiffness) * spring.aimed
        # With less damping than this, a step could add energy. A spring that is at its limit needs more.
        limited = length(stiffness * way) + length(stiffness * velocity) * h > spring.limit
        x, y, z = xyz(stiffness * (h if limited else h / 2))
        damping = vec3(max(spring.damping[0], x), max(spring.damping[1], y), max(spring.damping[2], z))
        wanted = stiffness * way - damping * velocity
        share = spring.limit / length(wanted) if length(wanted) > spring.limit else 1.0
        pull += wanted * share
        stiffnesses += stiffness * share
        dampings += damping * share
        limit += spring.limit
    (kx, ky, kz), (cx, cy, cz) = xyz(stiffnesses), xyz(dampings)
    resistance = vec3(_resistance(kx, cx, h), _resistance(ky, cy, h), _resistance(kz, cz, h))
    return at_most((pull + outside) / resistance - outside, limit) * h


@inline
def _weathervane(frame: Record, holding: Record, air: Record) -> Vec3:
    """N·m on a skin that is not round, and is free to turn.

    A spring pulls in proportion to the inertia along it, so what it stores depends on how the skin is turned.
    Without this torque, a skin that turned as it swung could gain energy.
    """
    torque, swing, tensor = vec3(0, 0, 0), 0.0, frame.inverse_tensor
    for number in range(holding.count):
        hold = _hold_of(holding, number)
        way = (read(hold.position) - read(frame.origin)) * hold.spring.aimed
        pull = at_most(read(hold.spring.stiffness) * way, hold.spring.limit)
        torque += cross(way, times(air.extra_mass, pull))
        swing += length(way) * length(pull) * air.broadside
    # Where it would swing too fast for a tick to follow, it is held back.
    swing *= (tensor[0, 0] + tensor[1, 1] + tensor[2, 2]) * TICK**2 / spin_inertia(frame)
    return torque / max(swing, 1.0)


@stage
def begin_holding(balloon: Record, weight_torque: Vec3) -> Vec3:
    """As a tick begins. Returns the holds' torque in N·m.

    `weight_torque` is that of a lopsided weight or lift. A hold that carries it and sets the turn cancels it.
    """
    holding, frame, pose = balloon.holding, balloon.frame, balloon.pose
    balanced = turned = False
    holding.anchored = holding.carried = 0
    for number in range(holding.count):
        hold = _hold_of(holding, number)
        holding.carried |= hold.carries_weight
        balanced |= hold.carries_weight * hold.turn_spring.aimed * hold.turn_spring.limit > 0
        turned |= hold.turn_spring.limit > 0
        holding.anchored |= hold.spring.aimed * length(read(hold.spring.stiffness)) > 0
    if not turned:
        return _weathervane(frame, holding, balloon.air) if balloon.air.flatness > 0 else vec3(0, 0, 0)
    measure_turn(balloon.mesh, pose)
    outside = read(balloon.loads.torque) + weight_torque * (0.0 if balanced else 1.0)
    spin, spinning_up = read(frame.spin), spin_from(frame, outside) / spin_inertia(frame)
    change = _change(frame, holding, pose, np.bool_(True), spin, spinning_up, TICK)
    rows = pose.gyration
    momentum = vec3(dot(read(rows[0]), change), dot(read(rows[1]), change), dot(read(rows[2]), change))
    return momentum * (spin_inertia(frame) / TICK) - weight_torque * (1.0 if balanced else 0.0)


@stage
def pull_holds(balloon: Record, h: float) -> None:
    """One substep, before the frame gains the tick's steady acceleration."""
    holding = balloon.holding
    frame = balloon.frame
    velocity = read(frame.velocity) + read(balloon.contact.lag)
    outside = read(balloon.loads.acceleration) + read(balloon.contact.awaited) / frame.inertia
    change = _change(frame, holding, balloon.pose, np.bool_(False), velocity, outside, h)
    if length(velocity + change) > TOP_SPEED:
        change = at_most(velocity + change, max(length(velocity), TOP_SPEED)) - velocity
    write(frame.velocity, read(frame.velocity) + change)
    write(holding.pull, change * (frame.inertia / h))
    write(holding.force, read(holding.force) + change * (frame.inertia / TICK))
