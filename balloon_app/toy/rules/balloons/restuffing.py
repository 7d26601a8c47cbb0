"""Makes a balloon of another stuff, with all that it wears."""

from dataclasses import replace

import numpy as np

from balloon_app.balloon.events import EventKind
from balloon_app.balloon.looks import DEFAULT_LOOK, LOOKS
from balloon_app.toy.rules.balloons.toy_balloon import ToyBalloon
from balloon_app.toy.rules.keeping.snapshot import keep, remake
from balloon_app.toy.rules.playroom import Playroom
from balloon_app.toy.rules.spatial import inside_room
from balloon_app.toy.rules.stuffs import STUFFS

RISEN = 1.3  # of its reach: the least from its centre to the floor or a wall


def restuff(playroom: Playroom, balloon: ToyBalloon, name: str) -> None:
    """It starts again at the usual size. A sewn skin can only be foil."""
    stuff = STUFFS[name]
    if balloon.stuff.name == name or balloon.form.sewn:
        return
    look = balloon.look
    if stuff.look or look.name == balloon.stuff.look:
        look = LOOKS.get(stuff.look, DEFAULT_LOOK)
    center = inside_room(balloon.center, RISEN * balloon.form.reach)
    posture = replace(keep(playroom, balloon).posture, center=center, velocity=np.zeros(3), points=None)
    made = remake(
        playroom, balloon, stuff=name, look=look, inflation=1.0, jet=None, limp=False, posture=posture
    )
    playroom.events.append(made.event(EventKind.APPEAR))
