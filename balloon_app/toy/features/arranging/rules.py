"""Carrying, turning, resizing, copying, deleting and holding the balloon last touched, with its group."""

from __future__ import annotations

from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, ClassVar

import numpy as np

from balloon_app.base.vectors import Ray, Vector, as_vector, norm, rotations_by
from balloon_app.mesh.geometry import Floats
from balloon_app.physics.spring import Spring
from balloon_app.scene.definition import Pose
from balloon_app.scene.events import EventKind
from balloon_app.scene.needs import Need
from balloon_app.scene.rays import on_plane
from balloon_app.toy.features.cards.rules.banner import Banner
from balloon_app.toy.rules import room_plan
from balloon_app.toy.rules.command import Edit
from balloon_app.toy.rules.scene import SceneRules
from balloon_app.toy.rules.tool import ToolPress

if TYPE_CHECKING:
    from balloon_app.scene.balloon import LiveBalloon
    from balloon_app.toy.rules.room import Room

LARGEST_REACH = 0.4 * room_plan.HEIGHT  # m
COPY_GAP = 0.03  # m
CARRYING = Spring.of(16.0, 0.9, limit=60.0)
CLICK = 0.008  # m: a press that moves less only selects


@dataclass(frozen=True)
class Arranging:
    together: bool = False  # whether a letter takes the others with it


def hold(room: Room, balloon: LiveBalloon) -> Pose:
    """Where it is held, which is where it is now if it was not. One that hovered stays upright."""
    if balloon.held_at is None:
        balloon.held_at = Pose.at(balloon.center, np.eye(3) if room.hovers(balloon) else balloon.rotation)
    return balloon.held_at


def _pluck(room: Room, balloon: LiveBalloon) -> None:
    """Untie one of a garland and bring it to the front. Its knot would drag it through its neighbours."""
    (lows, highs), pose = room.balloons.boxes(), hold(room, balloon)
    before = ((lows < highs[balloon.row]) & (highs > lows[balloon.row]))[:, :2].all(axis=1)
    place = room.inside((*balloon.center[:2], highs[before, 2].max() + balloon.extent), balloon.extent)
    balloon.change(held_at=replace(pose, position=as_vector(place)), stem=0.0)
    balloon.jump_to(place)


def _move(room: Room, balloons: list[LiveBalloon], by: Floats) -> Floats:
    """Returns where they are now held. They stop together at a wall."""
    for balloon in balloons:
        if balloon.definition.stem:
            _pluck(room, balloon)
    poses = [hold(room, balloon) for balloon in balloons]
    places = np.array([pose.position for pose in poses]) + by
    overshoots = room.inside(places, 0.05) - places
    places += overshoots.max(axis=0).clip(min=0) + overshoots.min(axis=0).clip(max=0)
    for balloon, pose, place in zip(balloons, poses, places, strict=True):
        balloon.held_at = replace(pose, position=as_vector(place))
    return places


class Carry(ToolPress):
    _carried: tuple[int, ...] = ()  # identities
    _moving = False

    def act(self, ray: Ray) -> None:
        room = self.room
        if not self._carried:
            if (picked := room.balloons.pick(ray)) is None:
                return
            room.selected, self._point, _ = picked
            words = room.parts[Banner].identities if room.options[Arranging].together else []
            group = [one.identity for one in room.balloons.group_of(picked.balloon)]
            self._carried = tuple(words if picked.balloon.identity in words else group)
            # Along the wall that is faced most nearly, so that a banner stays flat.
            self._forward = np.round(np.array(ray.direction) / np.abs(ray.direction).max() * 0.51)
        point = on_plane(ray, self._point, self._forward)
        self._moving |= norm(point - self._point) > CLICK
        if self._moving and (carried := room.balloons.found(self._carried)):
            grip = self._grip if self._grip and self._grip.balloons == tuple(carried) else None
            (grip or self._carry(carried, CARRYING, 0.0)).aim(_move(room, carried, point - self._point))
            self._point = point
        self._show(point, self._forward, 0.02)


class Arrangement(Edit):
    need: ClassVar[Need] = Need.BALLOON

    def apply(self, rules: SceneRules) -> None:
        if balloon := rules.room.selected:
            self.arrange(rules, balloon, rules.room.balloons.group_of(balloon))

    def arrange(self, rules: SceneRules, balloon: LiveBalloon, group: list[LiveBalloon]) -> None:
        raise NotImplementedError


@dataclass(frozen=True)
class TurnBalloon(Arrangement):
    axis: Vector
    angle: float  # rad, anticlockwise

    def arrange(self, rules: SceneRules, balloon: LiveBalloon, group: list[LiveBalloon]) -> None:
        turn, pivot = rotations_by(self.angle * np.array(self.axis)), hold(rules.room, balloon).position
        for one in group:
            pose = hold(rules.room, one)
            one.held_at = Pose.at(turn @ np.subtract(pose.position, pivot) + pivot, turn @ pose.rotation)


@dataclass(frozen=True)
class NudgeBalloon(Arrangement):
    by: Vector  # m

    def arrange(self, rules: SceneRules, balloon: LiveBalloon, group: list[LiveBalloon]) -> None:
        _move(rules.room, group, np.array(self.by))


@dataclass(frozen=True)
class ResizeBalloon(Arrangement):
    need = Need.RESIZING

    factor: float

    @property
    def gesture(self) -> object:
        return ResizeBalloon

    def arrange(self, rules: SceneRules, balloon: LiveBalloon, group: list[LiveBalloon]) -> None:
        form, posture = balloon.form, balloon.described().posture
        least, most = form.scale_range
        largest = min(most, form.scale * max(LARGEST_REACH / balloon.extent, 1))
        scale = min(max(form.scale * self.factor, least), largest)
        if scale != form.scale:
            points = None if posture.points is None else posture.points * (scale / form.scale)
            rules.room.balloons.remake(
                balloon, form=replace(form, scale=scale), posture=posture._replace(points=points)
            )


class CopyBalloon(Arrangement):
    def arrange(self, rules: SceneRules, balloon: LiveBalloon, group: list[LiveBalloon]) -> None:
        room, balloons = rules.room, rules.room.balloons
        if not balloons.has_room(len(group)):
            room.tell("The room is full")
            return
        for one in group:
            hold(room, one)
        lows, highs = (corners[[one.row for one in group]] for corners in balloons.boxes())
        low, high = lows.min(axis=0), highs.max(axis=0)
        ways = [
            way * times * step
            for times in (1, 2, 3)
            for step in np.diag(high - low + COPY_GAP)
            for way in (1, -1)
        ]
        others = balloons.state.offsets + balloons.state.centers.repeat(
            np.diff(balloons.state.starts), axis=0
        )

        def crowding(by: Floats) -> float:
            outside = np.any(room.inside([low + by, high + by], -0.01) != [low + by, high + by])
            return (
                np.inf if outside else float(((others > low + by) & (others < high + by)).all(axis=1).sum())
            )

        copies = balloons.copy(group, min(ways, key=crowding))
        rules.copied({one.identity: copy.identity for one, copy in zip(group, copies, strict=True)})
        room.selected = copy = copies[group.index(balloon)]
        room.events.append(copy.event(EventKind.APPEAR))


class DeleteBalloon(Arrangement):
    def arrange(self, rules: SceneRules, balloon: LiveBalloon, group: list[LiveBalloon]) -> None:
        rules.room.events.append(balloon.event(EventKind.FLATTEN))
        rules.room.balloons.remove(balloon)


class ToggleHold(Arrangement):
    def arrange(self, rules: SceneRules, balloon: LiveBalloon, group: list[LiveBalloon]) -> None:
        held = balloon.held_at is not None
        rules.room.events.append(balloon.event(EventKind.SNIP if held else EventKind.TIE))
        for one in group:
            one.held_at = None if held else hold(rules.room, one)
