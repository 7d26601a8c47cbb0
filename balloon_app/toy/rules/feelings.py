"""What a balloon with a face makes of the pointer, the pump and the pin."""

import numpy as np

from balloon_app.base.vectors import as_vector, norm
from balloon_app.scene.events import EventKind
from balloon_app.scene.face import Feelings
from balloon_app.toy.rules.command import Command
from balloon_app.toy.rules.room import Room
from balloon_app.toy.rules.spatial import across
from balloon_app.toy.rules.toy_balloon import ToyBalloon

POINTER_AHEAD = 2.4  # reaches from the centre towards the viewer: where the pointer seems to be
PIN_DISTANCES = (1.15, 3.5)  # reaches, at which the pin is terrifying, and only worrying
SWOLLEN = (1.45, 2.3)  # sizes at which the strain starts to show, and is greatest
SHRUNKEN = (0.5, 0.8)  # sizes at which it is all but asleep, and awake
PUMPING_STRAIN = 0.55
FLYING = (1.2, 2.2)  # m/s at which it starts to enjoy the ride, and whoops
BUMP = 0.5  # the strength of a knock at which it flinches


def feel(room: Room, command: Command) -> None:
    """After the tick's events are known."""
    for balloon in room.balloons:
        if balloon.decoration.face:
            _feel(room, balloon, command)


def _feel(room: Room, balloon: ToyBalloon, command: Command) -> None:
    heard = {event.name: event.strength for event in room.events if event.source == balloon.key}
    character, watching, fear = balloon.character, None, 0.0
    if ray := command.pointer:
        aside, reach = across(ray, balloon.center), balloon.size * balloon.form.reach
        watching = as_vector(balloon.center - aside - np.array(ray.direction) * POINTER_AHEAD * reach)
        if "pin" in (command.tool, command.in_hand):
            fear = float(np.interp(norm(aside) / reach, PIN_DISTANCES, (1.0, 0.55)))
    tap = balloon.kind.sounds.get(EventKind.TAP, EventKind.TAP)
    touched = balloon is room.selected and command.tool
    if EventKind.POP in {event.name for event in room.events} or heard.get(tap, 0) >= BUMP:
        character.flinch()
    if touched == "poke" and (tap in heard or EventKind.RUB in heard):
        character.tickle()
    if character.bursts_out_laughing:
        room.events.append(balloon.event(EventKind.GIGGLE))
    swollen = float(np.interp(balloon.size, SWOLLEN, (0, 1)))
    character.feelings = Feelings(
        watching,
        joy=float(np.interp(norm(balloon.velocity), FLYING, (0, 1))),
        drowsiness=1.0 if balloon.kind.limp else float(np.interp(balloon.size, SHRUNKEN, (1, 0))),
        fear=fear,
        strain=swollen + PUMPING_STRAIN * (EventKind.INFLATE in heard),
        wince=max(3 * balloon.warning, touched == "pinch"),
    )
