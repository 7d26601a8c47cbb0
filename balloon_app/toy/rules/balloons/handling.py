"""What keys and buttons do to the balloon last touched."""

import numpy as np

from balloon_app.balloon.events import EventKind
from balloon_app.base.tick import TICK
from balloon_app.mesh.skin import REGION_COUNT
from balloon_app.physics.balloon import INFLATION_RANGE
from balloon_app.toy.rules.balloons import let_go
from balloon_app.toy.rules.balloons.toy_balloon import Piece
from balloon_app.toy.rules.command import (
    Action,
    SetColour,
    SetHelium,
    SetLook,
    SetRegion,
    SetTuning,
    SimpleAction,
    ToggleRegion,
)
from balloon_app.toy.rules.playroom import Stage

INFLATING_RATE = 0.6  # 1/s, of the logarithm of the size
NOTCH = 0.07  # of the logarithm of the size
PUFF_TICKS = 9  # for which a notch of the wheel is heard


def handle(stage: Stage, piece: Piece, action: Action) -> None:
    match action:
        case SetRegion(region, bump, spike):
            _shape(stage, piece, region, bump, spike)
        case ToggleRegion(region, spike):
            height = float(piece.body.regions[region][spike] < 0.5)
            _shape(stage, piece, region, height * (not spike), height * spike)
        case SimpleAction.PLAIN:
            for region in range(REGION_COUNT):
                _shape(stage, piece, region, 0.0, 0.0)
        case SetLook(look):
            piece.dress(look)
            if piece is stage.hero:
                stage.crown(piece)
        case SetColour(colour):
            piece.colour, piece.painted = colour, False
        case SetHelium(helium):
            piece.refill(helium, piece.tuning)
        case SetTuning(tuning):
            piece.refill(piece.helium, tuning)
        case SimpleAction.POP:
            stage.pop(piece)
        case SimpleAction.LET_GO:
            let_go.let_go(piece)
        case SimpleAction.TOGGLE_STRING:
            stage.toggle_string(piece)


def _shape(stage: Stage, piece: Piece, region: int, bump: float, spike: float) -> None:
    old_bump, old_spike = piece.body.regions[region]
    piece.body.set_region(region, bump, spike)
    tip = piece.positions[piece.body.skin.region_centers[region]]
    # A drag on the hexagon sets a region on every tick; only crossing the middle is heard.
    if spike >= 0.5 > old_spike:
        stage.events.append(piece.event(EventKind.SPIKE, at=tip))
    elif bump >= 0.5 > old_bump:
        stage.events.append(piece.event(EventKind.BUMP, at=tip))
    elif max(bump, spike) < 0.5 <= max(old_bump, old_spike):
        stage.events.append(piece.event(EventKind.FLATTEN, at=tip))


class Pump:
    """Inflates and deflates, and bursts a balloon that is pumped for too long at its limit."""

    def __init__(self, stage: Stage) -> None:
        self._stage = stage
        self._puffing = 0  # ticks left; negative for deflating

    def puff(self, notches: float) -> None:
        if self._stage.selected:
            self._stage.selected.inflate(NOTCH * notches)
            self._puffing = PUFF_TICKS * int(np.sign(notches))

    def tick(self, inflate: float) -> None:
        stage, piece = self._stage, self._stage.selected
        blowing = inflate or float(np.sign(self._puffing))
        self._puffing -= int(np.sign(self._puffing))
        low, high = INFLATION_RANGE
        for other in stage.pieces:
            straining = other is piece and blowing > 0 and other.body.inflation >= high
            other.overfilled = other.overfilled + TICK if straining else max(other.overfilled - 2 * TICK, 0.0)
        if piece is None:
            return
        if inflate:
            piece.inflate(INFLATING_RATE * TICK * inflate)
        if blowing > 0:
            stage.events.append(piece.event(EventKind.INFLATE, blowing))
        elif blowing < 0 and piece.body.inflation > low:
            stage.events.append(piece.event(EventKind.DEFLATE, -blowing))
        if piece.warning >= 1:
            stage.pop(piece)
        elif piece.warning:
            stage.events.append(piece.event(EventKind.CREAK, piece.warning))
