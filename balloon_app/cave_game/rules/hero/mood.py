"""What the balloon's face makes of things."""

from collections.abc import Sequence

from balloon_app.base.tick import TICK
from balloon_app.cave_game.rules.events import CaveEventKind
from balloon_app.cave_game.rules.hero.aiming import Threat, nearest_threat
from balloon_app.cave_game.rules.hero.flyer import Flyer
from balloon_app.cave_game.rules.space import clamp
from balloon_app.scene.events import Event
from balloon_app.scene.face import Feelings

WATCH, FRIGHT = 1.2, 0.4  # m from a threat: where it draws the eye, and where the fear is full
CHASED = 0.7  # of its full fear
_JOYS: dict[str, float] = {  # s
    CaveEventKind.CHECKPOINT: 1.5,
    CaveEventKind.FIREFLY: 0.9,
    CaveEventKind.SQUEEZED: 0.7,
    CaveEventKind.GATE_OPEN: 1.2,
    CaveEventKind.GEYSER_BLAST: 1.2,
    CaveEventKind.BRAMBLE_WITHER: 1.2,
    CaveEventKind.WEB_TEAR: 1.0,
    CaveEventKind.ESCAPE: 60.0,
}
_EFFORTS = (CaveEventKind.GATE_CLICK, CaveEventKind.WEB_TWANG, CaveEventKind.HELD_UNDER)
_EFFORT_SECONDS = 0.4


class Mood:
    def __init__(self) -> None:
        self._joy = self._effort = 0.0  # s left

    def tick(self, flyer: Flyer, threats: Sequence[Threat], events: Sequence[Event]) -> None:
        self._joy = max([self._joy - TICK, *(_JOYS.get(event.name, 0.0) for event in events)])
        self._effort = _EFFORT_SECONDS if any(one.name in _EFFORTS for one in events) else self._effort - TICK
        body, swollen = flyer.body, flyer.body.physics.scale > 1.05
        threat = nearest_threat(threats, body.center, WATCH)
        sight = body.center + (body.velocity if threat is None else threat)
        watching = threat is not None or abs(body.velocity) > 0.2
        busy = flyer.dashing or flyer.shoving or bool(flyer.limbs.grip)
        fear = 0.0 if threat is None else clamp((0.7 * WATCH - abs(threat)) / (0.7 * WATCH - FRIGHT))
        chased = any(one.name == CaveEventKind.FLOOD for one in events) and self._joy <= 0
        feelings = Feelings(
            watching=(sight.real, sight.imag, body.radius + 0.5 * (threat is None)) if watching else None,
            joy=float(self._joy > 0),
            drowsiness=float(not flyer.gas),
            fear=max(fear, CHASED * chased),
            strain=(flyer.squeezed and swollen) or self._effort > 0 or busy,
            wince=flyer.squeezed and not swollen,
        )
        body.feel(feelings)
