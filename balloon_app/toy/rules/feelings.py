"""What a balloon with a face makes of the pointer, the pump and the pin."""

from collections.abc import Collection

import numpy as np

from balloon_app.base.vectors import Ray
from balloon_app.scene import face
from balloon_app.scene.events import EventKind
from balloon_app.scene.rays import across
from balloon_app.toy.rules.room import Room
from balloon_app.toy.rules.tool import Tool

POINTER_AHEAD = 2.4  # reaches from the centre towards the viewer: where the pointer seems to be
PIN_DISTANCES = (1.15, 3.5)  # reaches, at which the pin is terrifying, and only worrying
SWOLLEN = (1.45, 2.3)  # sizes at which the strain starts to show, and is greatest
SHRUNKEN = (0.5, 0.8)  # sizes at which it is all but asleep, and awake
PUMPING_STRAIN = 0.55
FLYING = (1.2, 2.2)  # m/s at which it starts to enjoy the ride, and whoops
TAPS = (EventKind.TAP, EventKind.PING, EventKind.CRINKLE, EventKind.SLOSH)
MOST_LAUGHING = 3  # that are heard to start in one tick
BUMP = 0.5  # the strength of a knock at which it flinches


def feel(room: Room, pointer: Ray | None, pressed: Tool | None, in_hand: Tool | None) -> None:
    """After the tick's events are known."""
    balloons = room.balloons
    if not len(rows := balloons.column("faced").nonzero()[0]):
        return
    faces, state, sizes = balloons.column("face"), balloons.state, balloons.sizes[rows]
    keys, centers = balloons.column("key")[rows], state.centers[rows]

    def heard(names: Collection[str], least: float = 0.0) -> np.ndarray:
        sources = [one.source for one in room.events if one.name in names and one.strength >= least]
        return (keys[:, None] == sources).any(axis=1)

    watching, fear = None, np.zeros(1)
    if pointer:
        aside, reaches = across(pointer, centers), sizes * balloons.column("usual_reach")[rows]
        watching = centers - aside - np.outer(POINTER_AHEAD * reaches, pointer.direction)
        if any(tool and tool.feels == "frightening" for tool in (pressed, in_hand)):
            fear = np.interp(np.linalg.norm(aside, axis=1) / reaches, PIN_DISTANCES, (1.0, 0.55))
    touched = keys == (room.selected.key if room.selected and pressed else 0)
    popped = any(event.name == EventKind.POP for event in room.events)
    face.flinch(faces, rows[popped | heard(TAPS, BUMP)])
    if pressed and pressed.feels == "ticklish":
        face.tickle(faces, rows[touched & heard((*TAPS, EventKind.RUB))])
    for row in rows[face.burst_out_laughing(faces)[rows]][:MOST_LAUGHING]:
        room.events.append(balloons[row].event(EventKind.GIGGLE))
    pinched = touched & bool(pressed and pressed.feels == "painful")
    feelings = face.Feelings(
        watching,
        joy=np.interp(np.linalg.norm(state.velocities[rows], axis=1), FLYING, (0, 1)),
        drowsiness=np.maximum(balloons.column("limp")[rows], np.interp(sizes, SHRUNKEN, (1, 0))),
        fear=fear,
        strain=np.interp(sizes, SWOLLEN, (0, 1)) + PUMPING_STRAIN * heard([EventKind.INFLATE]),
        wince=np.maximum(3 * balloons.column("warning")[rows], pinched),
    )
    face.feel(faces, rows, feelings)
