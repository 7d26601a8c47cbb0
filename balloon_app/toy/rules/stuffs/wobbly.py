"""A skin far softer than rubber, so that its wobble can be seen."""

from balloon_app.base.vectors import Vector
from balloon_app.mesh.geometry import Floats
from balloon_app.physics.material import ROOM_TEMPERATURE
from balloon_app.physics.world import World
from balloon_app.toy.rules.balloons.form import Form
from balloon_app.toy.rules.balloons.tuning import Tuning
from balloon_app.toy.rules.stuffs.stuff import Stuff

LIMP_FILL = 0.25


class WobblyStuff(Stuff):
    name, order = "wobbly", 10
    keeps_points = False

    def __init__(self, world: World, form: Form, position: Vector, inflation: float) -> None:
        self.body = world.add(form.skin, position=position, inflation=inflation)

    def refill(self, helium: bool, tuning: Tuning) -> None:
        self.body.material = tuning.material(helium)

    @property
    def inflation(self) -> float:
        return self.body.inflation

    @inflation.setter
    def inflation(self, inflation: float) -> None:
        self.body.inflation = inflation

    @property
    def size(self) -> float:
        return float(self.body.scale * (self.body.material.temperature / ROOM_TEMPERATURE) ** (1 / 3))

    @property
    def limp(self) -> bool:
        return self.body.fill < 1

    @limp.setter
    def limp(self, limp: bool) -> None:
        self.body.fill = LIMP_FILL if limp else 1.0

    def calm_shape(self) -> Floats:
        return self.body.rest_shape * (self.size / self.body.scale)

    def taper(self, amount: float) -> None:
        self.body.taper = amount


STUFF = WobblyStuff
