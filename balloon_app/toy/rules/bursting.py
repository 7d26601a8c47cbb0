"""A skin gives way where it is stretched past its limit, whatever has stretched it."""

import numpy as np

from balloon_app.scene.events import EventKind
from balloon_app.scene.kinds.kind import WORRYING
from balloon_app.toy.rules.room import Room

CREAKING = 1e-4  # of the limit: a rise in one tick that is heard


def burst_the_overstretched(room: Room) -> None:
    """After the balloons have been observed."""
    for balloon in list(room.balloons):
        before, strains = balloon.warning, balloon.kind.strains(balloon.positions)
        if strains is None:
            balloon.warning = 0.0
            continue
        worst = int(np.argmax(strains))
        balloon.warning = min(max((float(strains[worst]) - WORRYING) / (1 - WORRYING), 0.0), 1.0)
        if balloon.warning == 1:
            room.pop(balloon, worst)
        elif balloon.warning > before + CREAKING:
            room.events.append(balloon.event(EventKind.CREAK, balloon.warning))
