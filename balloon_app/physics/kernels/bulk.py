"""Reading and setting all of a world's balloons in one call."""

import numpy as np

from balloon_app.base.jit import inline, lean_kernel
from balloon_app.base.native import reallocate, release
from balloon_app.base.records import Array, Record, array_at, record_at
from balloon_app.base.simd.access import POINT_BYTES, read, write
from balloon_app.base.simd.vectors import LANES
from balloon_app.physics.kernels.forces.gas import masses_of, turning_mass
from balloon_app.physics.kernels.holds import HOLD
from balloon_app.physics.kernels.pose import measure_skin, measure_turn
from balloon_app.physics.kernels.state import POSITION, balloon_at, get
from balloon_app.physics.kernels.ties import STRING_POINTS, TIE

# What `read_balloons` writes for each balloon, in arrays indexed by kind and then by balloon.
VECTORS = ("centers", "velocities", "angular_velocities")
MATRICES = ("rotations", "inertia_tensors")
NUMBERS = (
    "volumes",
    "overpressures",
    "moles",
    "inertias",
    "apparent_masses",
    "scales",
    "fills",
    "rest_scales",
    "reaches",
    "stretches",
    "burst_risks",
)
COUNTS = ("revisions", "shape_revisions")


def seam_risk(pose: Record, gas: Record, volume: float) -> float:
    """A foil's mean tension, by the virial theorem, over what its seam bears. Kernels call `_seam_risk`."""
    bearable = gas["area"] * pose["tearing_tension"]
    return float(1.5 * max(gas["overpressure"] * volume, 0.0) / bearable if bearable > 0 else 0.0)


_seam_risk = inline(seam_risk)


@lean_kernel
def read_balloons(
    addresses: Array,
    air_density: float,
    vectors: Array,
    matrices: Array,
    numbers: Array,
    counts: Array,
    asleep: Array,
) -> None:
    most = 0
    for address in addresses:
        most = max(most, balloon_at(address).mesh.block_count)
    scratch = reallocate(0, most * LANES * POINT_BYTES)
    for row in range(len(addresses)):
        balloon = balloon_at(addresses[row])
        frame, pose = balloon.frame, balloon.pose
        measure_turn(balloon.mesh, balloon.pose)
        measure_skin(balloon.mesh, balloon.pose, scratch)
        _, apparent_mass, inertia = masses_of(balloon.membrane, balloon.gas, air_density)
        write(vectors[0, row], read(frame.origin))
        write(vectors[1, row], read(frame.velocity))
        write(vectors[2, row], read(frame.spin))
        for axis in range(3):
            write(matrices[0, row, axis], read(pose.rotation[axis]))
            write(
                matrices[1, row, axis],
                read(pose.gyration[axis]) * turning_mass(balloon.membrane, balloon.gas),
            )
        values = (
            pose.volume,
            balloon.gas.overpressure,
            max(balloon.gas.moles + balloon.settling.moles, 0.0),
            inertia + balloon.air.broadside,
            apparent_mass,
            pose.scale,
            pose.fill,
            balloon.membrane.scale,
            pose.reach,
            pose.stretch / balloon.membrane.scale,
            pose.stretch / pose.tearing_stretch
            if pose.tearing_stretch
            else _seam_risk(pose, balloon.gas, pose.volume),
        )
        for kind in range(len(values)):
            numbers[kind, row] = values[kind]
        counts[0, row], counts[1, row] = pose.revision, pose.shape_revision
        asleep[row] = balloon.sleep.asleep != 0
    release(scratch)


@lean_kernel
def read_vertices(addresses: Array, starts: Array, known: Array, before: Array, offsets: Array) -> bool:
    """Fill `offsets`, copying from `before` the balloons whose revisions are still those in `known`.

    If they all are, it does nothing and returns False.
    """
    changed = False
    for row in range(len(addresses)):
        changed |= balloon_at(addresses[row]).pose.revision != known[row]
    for row in range(len(addresses) if changed else 0):
        balloon, start = balloon_at(addresses[row]), starts[row]
        count = balloon.mesh.vertex_count
        target = array_at(np.int64(offsets.ctypes.data) + 12 * start, 3 * count, np.float32)
        if balloon.pose.revision == known[row]:
            source = array_at(np.int64(before.ctypes.data) + 12 * start, 3 * count, np.float32)
            for index in range(3 * count):
                target[index] = source[index]
            continue
        state, slots = balloon.mesh.state, array_at(balloon.pose.slots, count, np.int64)
        for vertex in range(count):
            write(offsets[start + vertex], get(state, slots[vertex], POSITION))
    return changed


@lean_kernel
def read_strings(addresses: Array, points: Array, tied: Array) -> None:
    for row in range(len(addresses)):
        string = record_at(addresses[row], TIE)
        tied[row] = string.tied != 0
        for index in range(STRING_POINTS):
            write(points[row, index], read(string.points[index]))


@inline
def _update(triple: Record, values: Array) -> bool:
    """Returns whether it changed. Writing -0.0 over 0.0 would wake a sleeper."""
    changed = triple[0] != values[0] or triple[1] != values[1] or triple[2] != values[2]
    if changed:
        write(triple, read(values))
    return bool(changed)


@lean_kernel
def write_loads(addresses: Array, forces: Array, torques: Array, winds: Array) -> None:
    """An array with no rows leaves that load as it is."""
    for row in range(len(addresses)):
        loads = balloon_at(addresses[row]).loads
        if len(forces):
            _update(loads.force, forces[row])
        if len(torques):
            _update(loads.torque, torques[row])
        if len(winds):
            _update(loads.wind, winds[row])


@lean_kernel
def write_targets(addresses: Array, positions: Array, rotations: Array) -> None:
    """Each row of `addresses` is a HOLD and its balloon. An array with no rows leaves those targets alone."""
    for row in range(len(addresses)):
        hold, changed = record_at(addresses[row, 0], HOLD), False
        if len(positions):
            changed |= _update(hold.position, positions[row]) or not hold.spring.aimed
            hold.spring.aimed = 1
        for axis in range(3 if len(rotations) else 0):
            changed |= _update(hold.rotation[axis], rotations[row, axis]) or not hold.turn_spring.aimed
            hold.turn_spring.aimed = 1
        if changed:
            balloon_at(addresses[row, 1]).sleep.calm = 0


@lean_kernel
def write_grab_targets(addresses: Array, targets: Array) -> None:
    """Each row of `addresses` is a grab's TIE and its balloon."""
    for row in range(len(addresses)):
        if _update(record_at(addresses[row, 0], TIE).target, targets[row]):
            balloon_at(addresses[row, 1]).sleep.calm = 0
