"""The first thing along a ray. It passes out of whatever it starts in."""

import math
from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from balloon_app.mesh.geometry import Floats, unit_rows
from balloon_app.mesh.raycast import face_hit
from balloon_app.physics.balloon import Balloon
from balloon_app.physics.body import Body
from balloon_app.physics.obstacle import Box, Capsule, DistanceField, Obstacle, Plane, Sphere

FIELD_STEP = 0.25  # spacings between the samples that are taken along a ray

Entry = tuple[float, Floats] | None  # the distance, and the outward normal


@dataclass(frozen=True, eq=False)
class Hit:
    """Made by `World.raycast`."""

    thing: Balloon | Body | Obstacle
    position: Floats  # m
    normal: Floats  # outward, of length 1
    distance: float  # m


def first_hit(
    things: Iterable[Balloon | Body | Obstacle], origin: Floats, direction: Floats, reach: float
) -> Hit | None:
    """`direction` has length 1."""
    hit = None
    for thing in things:
        if isinstance(thing, Balloon):
            entry = _enter_balloon(thing, origin, direction, reach)
        else:
            entry = _enter_solid(thing.shape if isinstance(thing, Body) else thing, origin, direction)
        if entry and 0 <= entry[0] <= reach:
            reach = float(entry[0])
            hit = Hit(thing, origin + reach * direction, entry[1], reach)
    return hit


def _span_in_ball(offset: Floats, direction: Floats, radius: float) -> tuple[float, float] | None:
    along = -float(offset @ direction)
    aside = offset + along * direction
    inside = radius**2 - float(aside @ aside)
    return (along - math.sqrt(inside), along + math.sqrt(inside)) if inside >= 0 else None


def _spans_in_slabs(start: Floats, direction: Floats, low: Floats, high: Floats) -> tuple[Floats, Floats]:
    """For each axis, where the ray enters and leaves the space between two planes."""
    rate = np.where(np.abs(direction) < 1e-30, 1e-30, direction)
    ends = (low - start) / rate, (high - start) / rate
    return np.minimum(*ends), np.maximum(*ends)


def _enter_balloon(balloon: Balloon, origin: Floats, direction: Floats, reach: float) -> Entry:
    span = _span_in_ball(origin - balloon.center, direction, balloon._collider.radius() * 1.001)
    if not span or span[0] > reach or span[1] < 0:
        return None
    points, faces = balloon.positions, balloon.skin.faces
    if (hit := face_hit(origin, direction, points, faces)) is None:
        return None
    a, b, c = points[faces[hit.face]]
    return hit.distance, unit_rows(np.cross(b - a, c - a))


def _enter_solid(solid: Obstacle, origin: Floats, direction: Floats) -> Entry:
    offset, turn = origin - solid.position, np.asarray(solid.rotation)
    if isinstance(solid, Plane):
        closing = -float(direction @ solid.normal)
        return (float(offset @ solid.normal) / closing, np.array(solid.normal)) if closing > 0 else None
    if isinstance(solid, Sphere):
        span = _span_in_ball(offset, direction, solid.radius)
        return (span[0], unit_rows(offset + span[0] * direction)) if span else None
    start, heading = offset @ turn, direction @ turn
    if isinstance(solid, Capsule):
        entry = _enter_capsule(solid, start, heading)
        return (entry[0], turn @ entry[1]) if entry else None
    if isinstance(solid, Box):
        enters, leaves = _spans_in_slabs(start, heading, solid.size / -2, solid.size / 2)
        axis = enters.argmax()
        return (
            (enters[axis], turn[:, axis] * -np.sign(heading[axis])) if enters[axis] <= leaves.min() else None
        )
    assert isinstance(solid, DistanceField)
    entry = _enter_grid(solid._collider.storage["samples"], start / solid.spacing, heading)
    return (entry[0] * solid.spacing, turn @ entry[1]) if entry else None


def _enter_capsule(capsule: Capsule, start: Floats, heading: Floats) -> Entry:
    """In its own axes. It is two balls and the tube between them."""
    radius, up = capsule.radius, np.eye(3)[1]
    half, speed = capsule.length / 2 - radius, math.hypot(heading[0], heading[2])
    spans = [_span_in_ball(start + side * half * up, heading, radius) for side in (-1, 1)]
    enters = [span[0] for span in spans if span]
    if speed > 1e-12 and (span := _span_in_ball(start * (1 - up), heading * (1 - up) / speed, radius)):
        enters += [span[0] / speed] if abs(start[1] + span[0] / speed * heading[1]) <= half else []
    if not enters:
        return None
    point = start + min(enters) * heading
    return min(enters), unit_rows(point - up * np.clip(point[1], -half, half))


def _enter_grid(grid: Floats, start: Floats, heading: Floats) -> Entry:
    """In cells. A 2D grid runs on for ever along z."""
    from scipy.ndimage import map_coordinates  # Late, because it would slow every start.

    def sample(points: Floats) -> Floats:
        return np.asarray(map_coordinates(grid, points.T, np.float64, order=1, mode="nearest"))

    start, heading = start[: grid.ndim], heading[: grid.ndim]
    enters, leaves = _spans_in_slabs(start, heading, np.zeros(grid.ndim), np.array(grid.shape) - 1.0)
    near, far, speed = max(enters.max(), 0.0), leaves.min(), np.linalg.norm(heading)
    if near > far or speed < 1e-9:
        return None
    distances = np.linspace(near, far, math.ceil((far - near) * speed / FIELD_STEP) + 2)
    values = sample(start + distances[:, None] * heading)
    if near > 0 and values[0] < 0:  # The solid is cut off by the grid's edge.
        return near, np.eye(3)[enters.argmax()] * -np.sign(heading[enters.argmax()])
    crossings = np.flatnonzero((values[:-1] >= 0) & (values[1:] < 0))
    if not len(crossings):
        return None
    pair = slice(crossings[0], crossings[0] + 2)
    distance = float(np.interp(0, -values[pair], distances[pair]))
    point, steps = start + distance * heading, FIELD_STEP * np.eye(grid.ndim)
    return distance, unit_rows(np.pad(sample(point + steps) - sample(point - steps), (0, 3 - grid.ndim)))
