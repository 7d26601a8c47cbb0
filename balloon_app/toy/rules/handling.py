"""What keys and buttons do to the balloon last touched."""

from dataclasses import replace

import numpy as np

from balloon_app.base.tick import TICK
from balloon_app.mesh.skin import REGION_COUNT
from balloon_app.scene.balloon import LiveBalloon
from balloon_app.scene.definition import Posture
from balloon_app.scene.events import EventKind
from balloon_app.scene.kinds import KINDS
from balloon_app.scene.looks import DEFAULT_LOOK, LOOKS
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
from balloon_app.toy.rules.room import Room

RISEN = 1.3  # of its reach: the least from a remade balloon's centre to the floor or a wall
INFLATING_RATE = 0.6  # 1/s, of the logarithm of the size
NOTCH = 0.07  # of the logarithm of the size
PUFF_TICKS = 9  # for which a notch of the wheel is heard


def handle(room: Room, balloon: LiveBalloon, action: Action) -> None:
    match action:
        case SetRegion(region, bump, spike):
            _shape(room, balloon, region, bump, spike)
        case ToggleRegion(region, spike):
            height = float(balloon.regions[region][spike] < 0.5)
            _shape(room, balloon, region, height * (not spike), height * spike)
        case SimpleAction.PLAIN:
            for region in range(REGION_COUNT):
                _shape(room, balloon, region, 0.0, 0.0)
        case SetLook(look):
            balloon.look = look
        case SetColour(colour):
            balloon.change(colour=colour, painted=False)
        case SetHelium(helium):
            balloon.helium = helium
        case SetKind(kind):
            change_kind(room, balloon, kind)
        case SetTuning(tuning):
            balloon.tuning = tuning
        case SimpleAction.POP:
            room.pop(balloon)
        case SimpleAction.LET_GO:
            let_go.let_go(balloon)
        case SimpleAction.TOGGLE_STRING:
            room.toggle_string(balloon)


def change_kind(room: Room, balloon: LiveBalloon, name: str) -> None:
    """It starts again at the usual size, with all that it wears."""
    if balloon.kind.name == name:
        return
    balloon, look = room.refined(balloon), balloon.look
    if KINDS[name].look or look.name == balloon.kind.look:
        look = LOOKS.get(KINDS[name].look, DEFAULT_LOOK)
    posture = Posture(room.inside(balloon.center, RISEN * balloon.form.reach), balloon.rotation)
    form = replace(balloon.form, pear=False)  # Only latex is sold in that shape.
    made = room.balloons.remake(
        balloon, form=form, kind=name, look=look, inflation=1.0, hole_area=None, hole=None, posture=posture
    )
    room.events.append(made.event(EventKind.APPEAR))


def _shape(room: Room, balloon: LiveBalloon, region: int, bump: float, spike: float) -> None:
    old_bump, old_spike = balloon.regions[region]
    if (bump, spike) == (old_bump, old_spike):
        return
    balloon = room.refined(balloon)
    balloon.regions = (*balloon.regions[:region], (bump, spike), *balloon.regions[region + 1 :])
    tip = balloon.positions[balloon.physics.skin.region_centers[region]]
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
        elif blowing < 0 and balloon.inflation > balloon.kind.inflation_range[0]:
            room.events.append(balloon.event(EventKind.DEFLATE, -blowing))
