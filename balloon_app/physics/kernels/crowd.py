"""Reading and setting many balloons in one call."""

from balloon_app.base.jit import lean_kernel
from balloon_app.base.records import Array
from balloon_app.base.simd.access import length, read, write
from balloon_app.physics.kernels.state import GRADIENT, POSITION, balloon_at, get


@lean_kernel
def read_crowd(addresses: Array, slots: Array, surfaces: Array, motions: Array) -> None:
    for index in range(len(addresses)):
        balloon = balloon_at(addresses[index])
        origin = read(balloon.frame.origin)
        write(motions[index, 0], origin)
        write(motions[index, 1], read(balloon.frame.velocity))
        for vertex in range(len(slots)):
            outward = get(balloon.mesh.state, slots[vertex], GRADIENT)
            write(surfaces[index, vertex, 0], origin + get(balloon.mesh.state, slots[vertex], POSITION))
            write(surfaces[index, vertex, 1], outward * (1 / (length(outward) + 1e-20)))


@lean_kernel
def blow_crowd(addresses: Array, winds: Array) -> None:
    for index in range(len(addresses)):
        write(balloon_at(addresses[index]).loads.wind, read(winds[index]))
