"""A skin gives way where it is stretched past its limit, whatever has stretched it."""

import numpy as np

from balloon_app.balloon.events import EventKind
from balloon_app.toy.rules.playroom import Playroom
from balloon_app.toy.rules.stuffs.stuff import WORRYING

CREAKING = 1e-4  # of the limit: a rise in one tick that is heard


def burst_the_overstretched(playroom: Playroom) -> None:
    """After the balloons have been observed."""
    for balloon in list(playroom.balloons):
        before, strains = balloon.warning, balloon.stuff.strains(balloon.positions)
        if strains is None:
            balloon.warning = 0.0
            continue
        worst = int(np.argmax(strains))
        balloon.warning = min(max((float(strains[worst]) - WORRYING) / (1 - WORRYING), 0.0), 1.0)
        if balloon.warning == 1:
            playroom.pop(balloon, worst)
        elif balloon.warning > before + CREAKING:
            playroom.events.append(balloon.event(EventKind.CREAK, balloon.warning))
