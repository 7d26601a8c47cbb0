"""What keys and buttons do to the balloon last touched."""

import numpy as np

from balloon_app.base.tick import TICK
from balloon_app.mesh.skin import REGION_COUNT
from balloon_app.scene.events import EventKind
from balloon_app.toy.rules import let_go
from balloon_app.toy.rules.command import (
    Action,
    SetColour,
    SetHelium,
    SetKind,
    SetLook,
    SetRegion,
    SetTuning,
    SimpleAction,
    ToggleRegion,
)
from balloon_app.toy.rules.restuffing import change_kind
from balloon_app.toy.rules.room import Room
from balloon_app.toy.rules.toy_balloon import ToyBalloon

INFLATING_RATE = 0.6  # 1/s, of the logarithm of the size
NOTCH = 0.07  # of the logarithm of the size
PUFF_TICKS = 9  # for which a notch of the wheel is heard


def handle(room: Room, balloon: ToyBalloon, action: Action) -> None:
    match action:
        case SetRegion(region, bump, spike):
            _shape(room, balloon, region, bump, spike)
        case ToggleRegion(region, spike):
            height = float(balloon.body.regions[region][spike] < 0.5)
            _shape(room, balloon, region, height * (not spike), height * spike)
        case SimpleAction.PLAIN:
            for region in range(REGION_COUNT):
                _shape(room, balloon, region, 0.0, 0.0)
        case SetLook(look):
            balloon.dress(look)
        case SetColour(colour):
            balloon.colour, balloon.painted = colour, False
        case SetHelium(helium):
            balloon.refill(helium, balloon.tuning)
        case SetKind(kind):
            change_kind(room, balloon, kind)
        case SetTuning(tuning):
            balloon.refill(balloon.helium, tuning)
        case SimpleAction.POP:
            room.pop(balloon)
        case SimpleAction.LET_GO:
            let_go.let_go(balloon)
        case SimpleAction.TOGGLE_STRING:
            room.toggle_string(balloon)


def _shape(room: Room, balloon: ToyBalloon, region: int, bump: float, spike: float) -> None:
    if not balloon.kind.has_regions:
        return
    old_bump, old_spike = balloon.body.regions[region]
    balloon.body.set_region(region, bump, spike)
    tip = balloon.positions[balloon.body.skin.region_centers[region]]
    # A drag on the hexagon sets a region on every tick; only crossing the middle is heard.
    if spike >= 0.5 > old_spike:
        room.events.append(balloon.event(EventKind.SPIKE, at=tip))
    elif bump >= 0.5 > old_bump:
        room.events.append(balloon.event(EventKind.BUMP, at=tip))
    elif max(bump, spike) < 0.5 <= max(old_bump, old_spike):
        room.events.append(balloon.event(EventKind.FLATTEN, at=tip))


class Inflater:
    """Inflates and deflates the balloon last touched."""

    def __init__(self, room: Room) -> None:
        self._room = room
        self._puffing = 0  # ticks left; negative for deflating

    def puff(self, notches: float) -> None:
        if self._room.selected:
            self._room.selected.inflate(NOTCH * notches)
            self._puffing = PUFF_TICKS * int(np.sign(notches))

    def tick(self, inflate: float) -> None:
        room, balloon = self._room, self._room.selected
        blowing = inflate or float(np.sign(self._puffing))
        self._puffing -= int(np.sign(self._puffing))
        if balloon is None:
            return
        if inflate:
            balloon.inflate(INFLATING_RATE * TICK * inflate)
        if blowing > 0:
            room.events.append(balloon.event(EventKind.INFLATE, blowing))
        elif blowing < 0 and balloon.kind.inflation > balloon.kind.inflation_range[0]:
            room.events.append(balloon.event(EventKind.DEFLATE, -blowing))
