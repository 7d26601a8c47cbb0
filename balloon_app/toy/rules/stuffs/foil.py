"""Metal film, which fills until it is taut and never grows."""

from balloon_app.base.vectors import Vector
from balloon_app.physics.laws.foil import Foil
from balloon_app.physics.world import World
from balloon_app.toy.rules.balloons.form import Form
from balloon_app.toy.rules.balloons.tuning import Tuning
from balloon_app.toy.rules.stuffs.stuff import Stuff

EMPTY = 0.4  # the least inflation; its cube is the share of the gas that is left
_FILMS = {False: Foil(), True: Foil(contents="helium")}


class FoilStuff(Stuff):
    name, order = "foil", 30
    inflation_range = (EMPTY, 1.0)
    has_regions = False

    def __init__(self, world: World, form: Form, position: Vector, inflation: float) -> None:
        self.body = world.add(form.skin, _FILMS[False], position)
        self._inflation = 1.0  # A new one pumps itself full.
        self._full_moles = 0.0

    def refill(self, helium: bool, tuning: Tuning) -> None:
        if self.body.material != _FILMS[helium]:
            self.body.material = _FILMS[helium]

    @property
    def inflation(self) -> float:
        return self._inflation

    @inflation.setter
    def inflation(self, inflation: float) -> None:
        if inflation == self._inflation:
            return
        body = self.body
        if inflation == 1:  # Only the pump can tell what the wrinkled skin holds, and new film brings one.
            film = body.material
            body.material = Tuning().material()
            body.material = film
        else:
            self._full_moles = body.moles if self._inflation == 1 else self._full_moles
            body.moles = self._full_moles * inflation**3
        self._inflation = inflation

    @property
    def size(self) -> float:
        return 1.0

    @property
    def limp(self) -> bool:
        return self._inflation <= EMPTY

    @limp.setter
    def limp(self, limp: bool) -> None:
        if limp:
            self.inflation = EMPTY


STUFF = FoilStuff
