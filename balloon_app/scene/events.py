"""What happened during a tick. Sound and the window react to these."""

from dataclasses import dataclass
from enum import StrEnum

from balloon_app.base.vectors import Vector


class EventKind(StrEnum):
    # Emitted once.
    TAP = "tap"  # hit by a finger, a wall or another balloon
    PING = "ping"  # a tap on real latex...
    CRINKLE = "crinkle"  # ...on foil...
    SLOSH = "slosh"  # ...and on a water balloon
    SPLASH = "splash"  # its water lands
    POP = "pop"
    BUMP = "bump"
    SPIKE = "spike"
    FLATTEN = "flatten"  # a bump or spike goes down
    APPEAR = "appear"  # a new balloon
    TIE = "tie"
    SNIP = "snip"
    GIGGLE = "giggle"  # a balloon with a face, after a poke
    SCORE = "score"  # the keepy-uppy count goes up
    DROP = "drop"  # the keepy-uppy run ends

    # Emitted on every tick for as long as they last.
    RUB = "rub"
    INFLATE = "inflate"
    DEFLATE = "deflate"
    CREAK = "creak"  # about to burst
    FLUTTER = "flutter"  # let go
    HISS = "hiss"  # foil leaks
    POUR = "pour"  # water runs in or out
    HUM = "hum"  # an orb exists
    FAN = "fan"


@dataclass(frozen=True)
class Event:
    name: StrEnum  # an EventKind, or one of the cave game's own
    position: Vector  # m
    strength: float = 1.0  # 0..1; for a tap, in proportion to its impulse
    size: float = 1.0  # the balloon's radius over the usual radius: 0.4..2.5
    source: int = 0  # the balloon's key, which tells lasting events apart; 0 for none
