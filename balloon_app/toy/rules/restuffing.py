"""Makes a balloon of another stuff, with all that it wears."""

from dataclasses import replace

import numpy as np

from balloon_app.scene.events import EventKind
from balloon_app.scene.kinds import KINDS
from balloon_app.scene.looks import DEFAULT_LOOK, LOOKS
from balloon_app.toy.rules.keeping.snapshot import keep, remake
from balloon_app.toy.rules.room import Room
from balloon_app.toy.rules.spatial import inside_room
from balloon_app.toy.rules.toy_balloon import ToyBalloon

RISEN = 1.3  # of its reach: the least from its centre to the floor or a wall


def change_kind(room: Room, balloon: ToyBalloon, name: str) -> None:
    """It starts again at the usual size. A sewn skin can only be foil."""
    kind = KINDS[name]
    if balloon.kind.name == name or balloon.form.sewn:
        return
    look = balloon.look
    if kind.look or look.name == balloon.kind.look:
        look = LOOKS.get(kind.look, DEFAULT_LOOK)
    center = inside_room(balloon.center, RISEN * balloon.form.reach)
    posture = replace(keep(room, balloon).posture, center=center, velocity=np.zeros(3), points=None)
    made = remake(room, balloon, kind=name, look=look, inflation=1.0, jet=None, limp=False, posture=posture)
    room.events.append(made.event(EventKind.APPEAR))
