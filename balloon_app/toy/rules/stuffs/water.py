"""A water balloon: four kilograms in a skin of real rubber."""

from typing import ClassVar

from balloon_app.balloon.events import EventKind
from balloon_app.physics.laws.rubber import Rubber
from balloon_app.physics.material import CONTENTS
from balloon_app.toy.rules.balloons.tuning import Tuning
from balloon_app.toy.rules.stuffs.latex import LatexStuff

WATER_BOMB = Rubber(shear_modulus=6e5, thickness=2.5e-4, contents="water", bounce=0.2)


class WaterStuff(LatexStuff):
    name, order = "water", 40
    label, hint = "Water", "Heavy, quivering, and it splashes"
    icon = "M12 2.5 C14.5 7 19 10.5 19 15 C19 23.5 5 23.5 5 15 C5 10.5 9.5 7 12 2.5 Z"
    inflation_range, taut_from = (0.2, 2.2), 1.18
    sounds: ClassVar = {
        EventKind.TAP: EventKind.SLOSH,
        EventKind.APPEAR: EventKind.SLOSH,
        **dict.fromkeys((EventKind.INFLATE, EventKind.DEFLATE, EventKind.FLUTTER), EventKind.POUR),
    }
    liquid = True
    limit, usual_size = 4.25, 0.66
    usual_molar_volume = CONTENTS["water"].molar_volume
    neck_area = 9e-4

    def _rubber(self, helium: bool, tuning: Tuning) -> Rubber:
        return WATER_BOMB


STUFF = WaterStuff
