"""Turning, resizing, copying, deleting and holding the balloon last touched."""

from dataclasses import dataclass, replace

import numpy as np
from pyrr import matrix33

from balloon_app.base.vectors import Vector, as_vector
from balloon_app.scene.events import EventKind
from balloon_app.scene.form import SCALE_RANGE
from balloon_app.toy.features.cards.rules.setting import shift
from balloon_app.toy.rules import room_plan
from balloon_app.toy.rules.command import Edit
from balloon_app.toy.rules.keeping.snapshot import bring_back, keep, remake
from balloon_app.toy.rules.room import MAX_BALLOONS, Room
from balloon_app.toy.rules.scene import SceneRules
from balloon_app.toy.rules.spatial import inside_room
from balloon_app.toy.rules.station import Station
from balloon_app.toy.rules.toy_balloon import ToyBalloon

LARGEST_REACH = 0.4 * room_plan.HEIGHT  # m
COPY_GAP = 0.03  # m


def hold(room: Room, balloon: ToyBalloon) -> Station:
    """Its station, which is where it is now if it had none. One that hovered stays upright."""
    if balloon.station is None:
        rotation = np.eye(3) if room.hovers(balloon) else balloon.rotation
        balloon.station = Station.at(balloon.center, rotation)
    return balloon.station


class Arrangement(Edit):
    def apply(self, rules: SceneRules) -> None:
        if balloon := rules.room.selected:
            self.arrange(rules.room, balloon)

    def arrange(self, room: Room, balloon: ToyBalloon) -> None:
        raise NotImplementedError


@dataclass(frozen=True)
class TurnBalloon(Arrangement):
    axis: Vector
    angle: float  # rad, anticlockwise

    def arrange(self, room: Room, balloon: ToyBalloon) -> None:
        station = hold(room, balloon)
        turn = np.asarray(matrix33.create_from_axis_rotation(np.array(self.axis, float), self.angle)).T
        balloon.station = Station.at(np.array(station.position), turn @ station.rotation)


@dataclass(frozen=True)
class NudgeBalloon(Arrangement):
    by: Vector  # m

    def arrange(self, room: Room, balloon: ToyBalloon) -> None:
        hold(room, balloon)
        shift(balloon, np.array(self.by))


@dataclass(frozen=True)
class ResizeBalloon(Arrangement):
    factor: float

    @property
    def gesture(self) -> object:
        return ResizeBalloon

    def arrange(self, room: Room, balloon: ToyBalloon) -> None:
        form, posture = balloon.form, keep(room, balloon).posture
        largest = min(SCALE_RANGE[1], form.scale * max(LARGEST_REACH / balloon.extent, 1))
        scale = min(max(form.scale * self.factor, SCALE_RANGE[0]), largest)
        if scale != form.scale:
            points = None if posture.points is None else posture.points * (scale / form.scale)
            remake(room, balloon, form=replace(form, scale=scale), posture=replace(posture, points=points))


class CopyBalloon(Arrangement):
    def arrange(self, room: Room, balloon: ToyBalloon) -> None:
        if len(room.balloons) >= MAX_BALLOONS:
            return
        station = hold(room, balloon)
        kept = keep(room, balloon)
        steps = np.diag(np.ptp(balloon.positions, axis=0) + COPY_GAP)
        ways = [way * times * step for times in (1, 2, 3) for step in steps for way in (1, -1)]
        others = np.vstack([one.positions for one in room.balloons])
        low, high = balloon.positions.min(axis=0), balloon.positions.max(axis=0)

        def crowding(by: np.ndarray) -> float:
            outside = np.any(inside_room([low + by, high + by], -0.01) != [low + by, high + by])
            return (
                np.inf if outside else float(((others > low + by) & (others < high + by)).all(axis=1).sum())
            )

        by = min(ways, key=crowding)
        copy = replace(
            kept,
            identity=None,
            hovers=False,
            string=kept.string and (None, kept.string[1]),
            station=replace(station, position=as_vector(balloon.center + by)),
            posture=replace(kept.posture, center=balloon.center + by),
        )
        room.events.append(bring_back(room, copy).event(EventKind.APPEAR))


class DeleteBalloon(Arrangement):
    def arrange(self, room: Room, balloon: ToyBalloon) -> None:
        room.events.append(balloon.event(EventKind.FLATTEN))
        room.remove(balloon)


class ToggleHold(Arrangement):
    def arrange(self, room: Room, balloon: ToyBalloon) -> None:
        room.events.append(balloon.event(EventKind.SNIP if balloon.station else EventKind.TIE))
        balloon.station = None if balloon.station else hold(room, balloon)
