"""A body against an obstacle or another body. Points are in the second's axes."""

import math

from balloon_app.base.jit import inline, lean_kernel, stage
from balloon_app.base.records import Record
from balloon_app.base.simd.access import direction, length, read
from balloon_app.base.simd.vectors import Vec3, cross, dot, vec3, xyz
from balloon_app.physics.kernels.collision.records import BOX, CAPSULE, FIELD, PLANE, SPHERE, solid_at
from balloon_app.physics.kernels.collision.shapes import distance_to, to_local, to_world
from balloon_app.physics.kernels.collision.stacks import add_row

MOST_SAMPLES = 12  # along each side of a box, against a field
FACE_BIAS = (
    0.02  # grains by which two edges must do better than a side, so that a resting box keeps its contacts
)
LEVEL = 0.01  # the slope within which a capsule lies along a solid
BISECTIONS = 18

Triple = tuple[Vec3, Vec3, Vec3]


@stage
def _add(pair: Record, work: Record, point: Vec3, normal: Vec3, gap: float) -> None:
    if gap < work.margin:
        pair.count += 1
        add_row(pair, work, to_world(work.axes, point) - read(work.apart), to_world(work.axes, normal), gap)


@inline
def _width(sides: Triple, axis: Vec3) -> float:
    """Half of a box's, along an axis. `sides` run from its centre to the middles of three of its sides."""
    return abs(dot(sides[0], axis)) + abs(dot(sides[1], axis)) + abs(dot(sides[2], axis))


@stage
def _side_facing(center: Vec3, sides: Triple, axis: Vec3) -> Triple:
    """The middle of the side that looks most along an axis, and the ways from there to two of its edges."""
    best = 0
    for number in range(1, 3):
        if abs(dot(direction(sides[number]), axis)) > abs(dot(direction(sides[best]), axis)):
            best = number
    middle = center + sides[best] * math.copysign(1.0, dot(sides[best], axis))
    return middle, sides[(best + 1) % 3], sides[(best + 2) % 3]


@stage
def _clip_sides(pair: Record, work: Record, base: Triple, top: Triple, up: Vec3, sign: float) -> None:
    """Contacts at the corners of the part of the side `top` that lies over the side `base`."""
    facing = cross(top[1], top[2])
    for number in range(4):
        one, other = (1.0, 1.0, -1.0, -1.0)[number], (1.0, -1.0, -1.0, 1.0)[number]
        start = top[0] + top[1] * one + top[2] * other
        edge, enters, leaves = top[0] + top[1] * other - top[2] * one - start, 0.0, 1.0
        for way in (base[1], base[2]):
            at, rate = dot(start - base[0], way) / dot(way, way), dot(edge, way) / dot(way, way)
            rate = math.copysign(max(abs(rate), 1e-12), rate)
            low, high = (-1.0001 - at) / rate, (1.0001 - at) / rate
            enters, leaves = max(enters, min(low, high)), min(leaves, max(low, high))
        for end in range(2 if leaves < 1 else 1):
            point = start + edge * (leaves if end else enters)
            if enters <= leaves:
                _add(pair, work, point, up * sign, dot(point - base[0], up))
        corner = base[0] + base[1] * one + base[2] * other
        gap = dot(top[0] - corner, facing) / dot(up, facing)
        offset = corner + up * gap - top[0]
        if abs(dot(offset, top[1])) < dot(top[1], top[1]) and abs(dot(offset, top[2])) < dot(top[2], top[2]):
            _add(pair, work, corner, up * sign, gap)


@stage
def _list_boxes(pair: Record, work: Record, center: Vec3, sides: Triple) -> None:
    """By the axis that best separates them."""
    box, other, zero = solid_at(pair.first), solid_at(pair.second), vec3(0, 0, 0)
    theirs = (vec3(other.size[0], 0, 0), vec3(0, other.size[1], 0), vec3(0, 0, other.size[2]))
    bias = FACE_BIAS * min(box.surface.grain, other.surface.grain)
    best, widest, normal = 0, -math.inf, zero
    for number in range(15):
        axis = direction(theirs[number % 3] if number < 3 else sides[number % 3])
        if number >= 6:
            axis = cross(axis, direction(theirs[number // 3 - 2]))
            if length(axis) < 0.01:
                continue
        axis = direction(axis) * math.copysign(1.0, dot(axis, center))
        gap = dot(center, axis) - _width(sides, axis) - _width(theirs, axis)
        if gap > widest + (bias if number >= 6 > best else 0.01 * bias):
            best, widest, normal = number, gap, axis
    if widest > work.margin:
        return
    upper, lower = _side_facing(center, sides, normal * -1), _side_facing(zero, theirs, normal)
    if best < 3:
        _clip_sides(pair, work, lower, upper, normal, 1.0)
    elif best < 6:
        _clip_sides(pair, work, upper, lower, normal * -1, -1.0)
    if best >= 6 or pair.count == 0:
        ours, across, point, start = sides[best % 3], theirs[max(best // 3 - 2, 0)], center, zero
        for number in range(3):
            point -= sides[number] * math.copysign(1.0, dot(sides[number], normal))
            start += theirs[number] * math.copysign(1.0, dot(theirs[number], normal))
        if best >= 6:
            beside = cross(across, normal)
            point += ours * (dot(start - point, beside) / dot(ours, beside))
        elif best >= 3:
            point = start
        _add(pair, work, point, normal, widest)


@inline
def _list_samples(pair: Record, work: Record, center: Vec3, sides: Triple) -> None:
    """A box's corners against a plane, or points all over it against a field."""
    box, solid = solid_at(pair.first), solid_at(pair.second)
    fineness = 2 / solid.size[0] if solid.identity.kind == FIELD else 0.0
    x, y, z = xyz(read(box.size) * fineness)
    rows = min(int(x) + 1, MOST_SAMPLES)
    columns = min(int(y) + 1, MOST_SAMPLES)
    layers = min(int(z) + 1, MOST_SAMPLES)
    for i in range(rows + 1):
        for j in range(columns + 1):
            for k in range(0, layers + 1, layers if 0 < i < rows and 0 < j < columns else 1):
                point = center + sides[0] * (2 * i / rows - 1) + sides[1] * (2 * j / columns - 1)
                point += sides[2] * (2 * k / layers - 1)
                gap, normal = distance_to(solid, point)
                _add(pair, work, point, normal, gap)


@inline
def _add_ball(pair: Record, work: Record, center: Vec3, reversed_: bool) -> None:
    """For a ball that is part of the first or, if `reversed_`, of the second."""
    body, solid = solid_at(pair.first), solid_at(pair.second)
    gap, normal = _from_other(pair, work, center, reversed_)
    radius = solid.size[0] if reversed_ else body.size[0]
    _add(pair, work, center - normal * radius, normal * (-1.0 if reversed_ else 1.0), gap - radius)


@stage
def _from_other(pair: Record, work: Record, point: Vec3, reversed_: bool) -> tuple[float, Vec3]:
    """The distance and the normal from the second or, if `reversed_`, from the first."""
    if not reversed_:
        return distance_to(solid_at(pair.second), point)
    body = solid_at(pair.first)
    gap, normal = distance_to(body, to_local(body.axes, to_world(work.axes, point) - read(work.apart)))
    return gap, to_local(work.axes, to_world(body.axes, normal))


@stage
def _list_capsule(pair: Record, work: Record, center: Vec3, spine: Vec3, reversed_: bool) -> None:
    """As balls along its spine: at the caps, and at each end of any stretch that lies nearest the other."""
    capsule = solid_at(pair.second if reversed_ else pair.first)
    other = solid_at(pair.first if reversed_ else pair.second)
    balls = 1
    if other.identity.kind == FIELD:
        balls = min(int(2 * length(spine) / other.size[0]) + 1, MOST_SAMPLES**2)
    for number in range(balls + 1):
        _add_ball(pair, work, center + spine * (2 * number / balls - 1), reversed_)
    if other.identity.kind in (FIELD, PLANE):
        return
    last = math.inf
    for slope in (-LEVEL, LEVEL):  # The distance from a convex solid falls and then rises along a line.
        along, stride = 0.0, 0.5
        for _ in range(BISECTIONS):
            normal = _from_other(pair, work, center + spine * along, reversed_)[1]
            along, stride = along - math.copysign(stride, dot(normal, direction(spine)) - slope), stride / 2
        if abs(along) < 1 - 4 * stride and abs(along - last) * length(spine) > 0.2 * capsule.size[0]:
            _add_ball(pair, work, center + spine * along, reversed_)
            last = along


@lean_kernel
def collide_rigid(pair: Record, work: Record) -> None:
    """List the contacts of this substep, for `solve_bodies`."""
    body, solid = solid_at(pair.first), solid_at(pair.second)
    center, zero = to_local(work.axes, read(work.apart)), vec3(0, 0, 0)
    pair.count = 0
    if distance_to(solid, center)[0] - body.frame.radius > work.margin:
        return
    sides = (
        to_local(work.axes, read(body.axes[0])) * body.size[0],
        to_local(work.axes, read(body.axes[1])) * body.size[1],
        to_local(work.axes, read(body.axes[2])) * body.size[2],
    )
    if body.identity.kind == SPHERE or solid.identity.kind == SPHERE:
        reversed_ = body.identity.kind != SPHERE
        _add_ball(pair, work, zero if reversed_ else center, reversed_)
    elif body.identity.kind == CAPSULE or solid.identity.kind == CAPSULE:
        reversed_ = body.identity.kind != CAPSULE
        spine = sides[1] * (1 - body.size[0] / body.size[1])
        spine = vec3(0, solid.size[1] - solid.size[0], 0) if reversed_ else spine
        _list_capsule(pair, work, zero if reversed_ else center, spine, reversed_)
    elif solid.identity.kind == BOX:
        _list_boxes(pair, work, center, sides)
    else:
        _list_samples(pair, work, center, sides)
