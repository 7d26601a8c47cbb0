"""How much of a skin lies against the other thing of a pair."""

from balloon_app.base.jit import inline, stage
from balloon_app.base.records import Record
from balloon_app.base.simd.access import direction, load3, peek, read
from balloon_app.base.simd.vectors import LANES, Vec3, dot, if_less, splat, total
from balloon_app.physics.kernels.collision.contacts import contact_of
from balloon_app.physics.kernels.collision.records import SKIN, collider_at, solid_at
from balloon_app.physics.kernels.collision.shapes import distance_to, locate, to_local
from balloon_app.physics.kernels.state import FIELDS, GRADIENT, POSITION, balloon_at

TOUCHING = 0.01  # grains
_GRADIENT = (GRADIENT - POSITION) * LANES


@inline
def _on_flat(mesh: Record, normal: Vec3, height: float) -> float:
    """Of the vertices that lie more than `height` under the origin."""
    areas = splat(0)
    for block in range(mesh.block_count):
        row = block * FIELDS
        facing = dot(load3(mesh.state, row + GRADIENT), normal)
        areas -= if_less(dot(load3(mesh.state, row + POSITION), normal), -height, facing, 0)
    return max(total(areas), 0.0)


@stage
def contact_area(pair: Record, work: Record) -> float:
    """In m²: each vertex that touches counts for its share of the skin."""
    if pair.partitioned > 0:
        return float(pair.area)
    balloon, other = balloon_at(pair.first), collider_at(pair.second)
    near, area = TOUCHING * balloon.surface.grain, 0.0
    apart = read(balloon.frame.origin) - read(other.frame.origin)
    if other.identity.kind != SKIN:
        solid = solid_at(pair.second)
        locate(solid, read(balloon.frame.origin), work)
        apart = read(work.apart)
        if pair.count == 0:
            height = distance_to(solid, to_local(work.axes, apart))[0]
            return _on_flat(balloon.mesh, direction(read(pair.push)), height - near)
    for number in range(pair.count):
        contact = contact_of(pair, number)
        if abs(contact.weights[0]) == 1:
            position, normal = apart - read(pair.listed_apart), read(contact.normal)
            for place in range(contact.count):
                position += peek(contact.vertices[place], 0) * contact.weights[place]
            if dot(position, normal) + contact.offset < near:
                area += abs(dot(peek(contact.vertices[0], _GRADIENT), normal))
    return area / 2 if other.identity.kind == SKIN else area
