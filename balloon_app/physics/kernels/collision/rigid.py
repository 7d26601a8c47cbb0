"""A body against an obstacle or another body. Points are in the second's axes."""

import math

from balloon_app.base.jit import inline, lean_kernel, stage
from balloon_app.base.records import Record
from balloon_app.base.simd.access import direction, length, read, write
from balloon_app.base.simd.vectors import Vec3, cross, dot, vec3, xyz
from balloon_app.physics.kernels.collision.contacts import add_contact, contact_of, solve_contacts
from balloon_app.physics.kernels.collision.records import BOX, FIELD, SPHERE, solid_at
from balloon_app.physics.kernels.collision.shapes import distance_to, to_local, to_world

TOLERANCE = 1e-5  # m/s
MOST_SAMPLES = 12  # along each side of a box, against a field
FACE_BIAS = (
    0.02  # grains by which two edges must do better than a side, so that a resting box keeps its contacts
)
GROUNDED = 0.7  # the cosine within which a push goes straight into what a body stands on
MASS_RATIO = 2.0  # A body on the ground feels no more than this many times its own mass lying on it.

Triple = tuple[Vec3, Vec3, Vec3]


@stage
def _add(pair: Record, work: Record, point: Vec3, normal: Vec3, gap: float) -> None:
    if gap < work.margin:
        add_contact(pair, to_world(work.axes, point) - read(work.apart), to_world(work.axes, normal), gap)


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


@stage
def _list_rigid(pair: Record, work: Record) -> None:
    body, solid = solid_at(pair.first), solid_at(pair.second)
    center = to_local(work.axes, read(work.apart))
    gap, normal = distance_to(solid, center)
    if gap - body.frame.radius > work.margin:
        return
    if body.identity.kind == SPHERE:
        _add(pair, work, center - normal * body.size[0], normal, gap - body.size[0])
        return
    if solid.identity.kind == SPHERE:
        gap, normal = distance_to(body, to_local(body.axes, read(work.apart) * -1))
        normal = to_local(work.axes, to_world(body.axes, normal)) * -1
        _add(pair, work, normal * solid.size[0], normal, gap - solid.size[0])
        return
    sides = (
        to_local(work.axes, read(body.axes[0])) * body.size[0],
        to_local(work.axes, read(body.axes[1])) * body.size[1],
        to_local(work.axes, read(body.axes[2])) * body.size[2],
    )
    if solid.identity.kind == BOX:
        _list_boxes(pair, work, center, sides)
    else:
        _list_samples(pair, work, center, sides)


@inline
def _set_motion(frame: Record, give: float, velocity: Vec3, twist: Vec3) -> None:
    frame.rigid_give = give
    write(frame.velocity, velocity)
    write(frame.twist, twist)


@inline
def _bears(pair: Record, lower: Record, sign: float) -> bool:
    """Whether the other body pushes this one straight into what it stands on."""
    ground = read(lower.ground)
    return dot(ground, read(contact_of(pair, 0).normal)) * sign > GROUNDED * length(ground)


@lean_kernel
def collide_rigid(pair: Record, work: Record) -> None:
    body, other = solid_at(pair.first), solid_at(pair.second)
    pair.count = 0
    write(pair.listed_apart, read(work.apart))
    _list_rigid(pair, work)
    if pair.count == 0:
        return
    if other.frame.rigid_give == 0:
        write(body.new_ground, read(body.new_ground) + solve_contacts(pair, work, TOLERANCE))
        return
    # A light body would let a heavy one sink through it to the ground, so it then counts as ground itself.
    for lower, upper, sign in ((other, body, 1.0), (body, other, -1.0)):
        if _bears(pair, lower, sign):
            frame, give = lower.frame, lower.frame.rigid_give
            frame.rigid_give = min(give, MASS_RATIO * upper.frame.rigid_give)
            push = solve_contacts(pair, work, TOLERANCE)
            velocity, twist = read(frame.velocity), read(frame.twist)
            _set_motion(frame, 0.0, read(lower.contact.heading), read(lower.last_twist))
            push += solve_contacts(pair, work, TOLERANCE)
            _set_motion(frame, give, velocity, twist)
            write(upper.new_ground, read(upper.new_ground) + push * sign)
            return
    solve_contacts(pair, work, TOLERANCE)
