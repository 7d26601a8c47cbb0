"""How a balloon answers an impulse at a point.

A stiff skin's deformation has more inertia than the balloon, `skin_inertia`, so a vertex alone takes too
little of an impulse. The frame takes the rest, which keeps the rigid motion true. A vertex's velocity is its
own, plus the frame's, plus `twist` × its position.

Less turns with a balloon than moves with it, so the frame takes more of the turn. A soft skin's contacts
leave its frame alone, for speed, and it takes that part of the turn as the substep ends.

A *give* is an inverse mass: the speed that 1 N·s adds.
"""

from balloon_app.base.jit import inline
from balloon_app.base.records import Record
from balloon_app.base.simd.access import read, write
from balloon_app.base.simd.vectors import Vec3, cross, dot, vec3
from balloon_app.physics.kernels.state import INVERSE_SHARE, VELOCITY, get, get_number, put


@inline
def inverse_mass(frame: Record, mesh: Record, slot: int) -> float:
    """Of the vertex alone."""
    return get_number(mesh.state, slot, INVERSE_SHARE) / frame.skin_inertia


@inline
def add_velocity(state: int, slot: int, change: Vec3) -> None:
    put(state, slot, VELOCITY, get(state, slot, VELOCITY) + change)


@inline
def spin_from(frame: Record, momentum: Vec3) -> Vec3:
    """`momentum` is angular momentum over inertia."""
    rows = frame.inverse_tensor
    return vec3(dot(read(rows[0]), momentum), dot(read(rows[1]), momentum), dot(read(rows[2]), momentum))


@inline
def spin_inertia(frame: Record) -> float:
    """kg: times the gyration, it is the inertia tensor."""
    return float(frame.inertia / (1 + frame.nimbleness))


@inline
def spin_give(frame: Record) -> float:
    """As `rigid_give`, for a turn."""
    return max(frame.rigid_give + frame.nimbleness * (frame.rigid_give + 1 / frame.skin_inertia), 0.0)


@inline
def feel_torque(frame: Record, turn: Vec3, mass: float) -> None:
    """Keep a soft skin's angular impulse for the end of the substep. It came from holding `mass` of it."""
    if frame.rigid_give == 0 and frame.nimbleness > 0:
        write(frame.torsion, read(frame.torsion) + turn * (frame.nimbleness / frame.skin_inertia))
        frame.gripped += mass / frame.skin_inertia


@inline
def frame_velocity(frame: Record, arm: Vec3) -> Vec3:
    return read(frame.velocity) + cross(read(frame.twist), arm)


@inline
def frame_give(frame: Record, arm: Vec3, direction: Vec3) -> float:
    """The speed along a unit direction that the frame gains at `arm` from 1 N·s there."""
    if frame.rigid_give == 0:
        return 0.0
    lever = cross(arm, direction)
    return frame.rigid_give + spin_give(frame) * dot(lever, spin_from(frame, lever))


@inline
def push_frame(frame: Record, arm: Vec3, impulse: Vec3) -> None:
    if frame.rigid_give > 0:
        write(frame.velocity, read(frame.velocity) + impulse * frame.rigid_give)
        write(frame.twist, read(frame.twist) + spin_from(frame, cross(arm, impulse)) * spin_give(frame))
