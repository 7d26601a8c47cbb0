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
# A skin that is plump, and has no fast vertex, cannot have turned inside out in the last substep.
PLUMP = 0.1  # its volume, in radii cubed
VIOLENT = 0.3  # radii a tick
CAUTION = 3.0  # added to its haste, so that the next ticks are firmer and finer
FURTHEST = 1e5  # m, from the centre to a vertex


@stage
def _volume(mesh: Record, field: int) -> float:
    state, rows, volume = mesh.state, ring_rows(mesh), 0.0
    rings = array_at(mesh.neighbours, (rows[-1, 1], LANES), np.int32)
    for slot in range(mesh.vertex_count):
        first, end = rows[slot // LANES, 0], rows[slot // LANES, 1]
        here, last = get(state, slot, field), get(state, int(rings[end - 1, slot % LANES]), field)
        for ring in range(first, end):
            corner = get(state, int(rings[ring, slot % LANES]), field)
            volume, last = volume + dot(here, cross(last, corner)), corner
    return volume / 18


@inline
def _has_failed(frame: Record, mesh: Record, gas: Record, undo: Record) -> bool:
    sizes = length(read(frame.spin)) + frame.skin_inertia + gas.overpressure + gas.volume + gas.moles
    if not (np.isfinite(sizes + length(read(frame.velocity))) and frame.radius < FURTHEST):
        return True
    if gas.volume > PLUMP * frame.radius**3 and frame.speed * TICK < VIOLENT * frame.radius:
        return False
    # One that began inside out, as `set_state` allows, must be left to find its way back.
    return _volume(mesh, POSITION) < INSIDE_OUT * frame.radius**3 and (
        _volume(mesh, PREVIOUS) >= INSIDE_OUT * undo.radius**3
    )


@inline
def _forget_contact(contact: Record, patches: Record) -> None:
    """What contact carries from tick to tick would spoil the next one too."""
    for vector in (contact.heading, contact.pushes, contact.taken, contact.lag, contact.arrival):
        write(vector, vec3(0, 0, 0))
    for vector in (contact.foreseen, contact.awaited):
        write(vector, vec3(0, 0, 0))
    contact.cushioned = contact.wedging = contact.last_wedging = 0.0
    contact.support = contact.braced = contact.pushing = contact.pinch = contact.pinched = contact.pinned = (
        0.0
    )
    contact.heaviness, patches.drift = 1.0, np.inf


@stage
def undo_if_failed(balloon: Record) -> bool:
    """Returns whether it was needed. The balloon must then be measured again."""
    frame, mesh, gas, undo = balloon.frame, balloon.mesh, balloon.gas, balloon.undo
    if not _has_failed(frame, mesh, gas, undo):
        return False
    state, membrane, pressure = mesh.state, balloon.membrane, balloon.pressure
    zero = vec3(0, 0, 0)
    for block in range(mesh.block_count):
        row = block * FIELDS
        store3(state, row + POSITION, load3(state, row + PREVIOUS))
        store3(state, row + VELOCITY, splat(zero))
        store3(state, row + GRADIENT, splat(zero))
    write(frame.origin, read(undo.origin))
    for vector in (frame.velocity, frame.twist, frame.torsion, frame.momentum, frame.start_momentum):
        write(vector, zero)
    write(balloon.air.felt_gravity, zero)
    write(balloon.liquid.head, zero)
    write(balloon.holding.force, zero)
    write(balloon.holding.pull, zero)
    gas.moles, gas.mass = undo.moles, undo.mass
    gas.volume = gas.area = gas.overpressure = gas.peak_overpressure = pressure.allowance = 0.0
    pressure.expected = pressure.blocked = pressure.blocked_at = 0.0
    membrane.strain = balloon.firming.peak_strain = balloon.stepping.peak_stiffness = frame.rigid_give = 0.0
    balloon.surface.slipping = 0.0
    membrane.tangent, frame.skin_inertia, mesh.spacing = 1.0, frame.inertia, balloon.surface.grain
    _forget_contact(balloon.contact, balloon.patches)
    frame.on_centroid, balloon.stepping.haste = 0, balloon.stepping.haste + CAUTION
    undo.count += 1
    return True
