"""The last resort, for a tick too violent to follow: the balloon stops where the tick began.

It takes such things as two strings that pull against each other at kilometres a second.
"""

import numpy as np

from balloon_app.base.jit import inline, stage
from balloon_app.base.records import Record, array_at
from balloon_app.base.simd.access import length, load3, read, store3, write
from balloon_app.base.simd.vectors import LANES, cross, dot, splat, vec3
from balloon_app.base.tick import TICK
from balloon_app.physics.kernels.state import FIELDS, GRADIENT, POSITION, PREVIOUS, VELOCITY, get, ring_rows

INSIDE_OUT = -0.005  # times the radius cubed: a volume below this is no round-off of an empty skin
VIOLENT = 0.3  # radii a tick: with no vertex this fast, the last substep cannot have turned it inside out...
PLUMP = 0.1  # ...if it held this times its radius cubed
FURTHEST = 1e5  # m, from the centre to a vertex


@stage
def _volume(balloon: Record, field: int) -> float:
    state, rows, volume = balloon.mesh.state, ring_rows(balloon), 0.0
    rings = array_at(balloon.mesh.neighbours, (rows[-1, 1], LANES), np.int32)
    for slot in range(balloon.mesh.vertex_count):
        first, end = rows[slot // LANES, 0], rows[slot // LANES, 1]
        here, last = get(state, slot, field), get(state, int(rings[end - 1, slot % LANES]), field)
        for ring in range(first, end):
            corner = get(state, int(rings[ring, slot % LANES]), field)
            volume, last = volume + dot(here, cross(last, corner)), corner
    return volume / 18


@inline
def _has_failed(balloon: Record) -> bool:
    frame, gas = balloon.frame, balloon.gas
    sizes = length(read(frame.velocity)) + length(read(frame.spin)) + frame.skin_inertia + gas.overpressure
    if not (np.isfinite(sizes + gas.volume + gas.moles) and frame.radius < FURTHEST):
        return True
    if gas.volume > PLUMP * frame.radius**3 and frame.speed * TICK < VIOLENT * frame.radius:
        return False
    # One that began inside out, as `set_state` allows, must be left to find its way back.
    return _volume(balloon, POSITION) < INSIDE_OUT * frame.radius**3 and (
        _volume(balloon, PREVIOUS) >= INSIDE_OUT * balloon.load.start_radius**3
    )


@inline
def _forget_contact(nearby: Record) -> None:
    """What contact carries from tick to tick would spoil the next one too."""
    for vector in (nearby.heading, nearby.pushes, nearby.lag):
        write(vector, vec3(0, 0, 0))
    nearby.support = nearby.braced = nearby.pushing = nearby.pinch = nearby.pinned = 0.0
    nearby.heaviness, nearby.drift = 1.0, np.inf


@stage
def rescue(balloon: Record) -> bool:
    """Returns whether it was needed. The balloon must then be measured again."""
    if not _has_failed(balloon):
        return False
    state, frame, film, gas, outer = (
        balloon.mesh.state,
        balloon.frame,
        balloon.film,
        balloon.gas,
        balloon.load,
    )
    zero = vec3(0, 0, 0)
    for block in range(balloon.mesh.block_count):
        row = block * FIELDS
        store3(state, row + POSITION, load3(state, row + PREVIOUS))
        store3(state, row + VELOCITY, splat(zero))
        store3(state, row + GRADIENT, splat(zero))
    write(frame.origin, read(outer.start_origin))
    for vector in (frame.velocity, frame.twist, frame.momentum, frame.rolling, outer.felt_gravity):
        write(vector, zero)
    write(balloon.holding.force, zero)
    gas.moles, gas.mass = outer.start_moles, outer.start_mass
    gas.volume = gas.area = gas.overpressure = gas.peak_overpressure = gas.allowance = 0.0
    gas.expected = gas.blocked = gas.blocked_at = 0.0
    film.strain = film.peak_strain = film.peak_stiffness = frame.rigid_give = 0.0
    film.tangent, frame.skin_inertia, balloon.mesh.spacing = 1.0, frame.inertia, balloon.nearby.grain
    _forget_contact(balloon.nearby)
    frame.rescues += 1
    return True
