"""The furniture: solids that go where they are put, and push balloons on their way."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike

from balloon_app.base.tick import TICK
from balloon_app.base.vectors import as_vector, at_most
from balloon_app.mesh.geometry import Floats
from balloon_app.physics.obstacle import Box, Obstacle, Sphere
from balloon_app.scene.debris.ledges import Ledge
from balloon_app.toy.rules import prop_sizes

CARRYING_SPEED = 3.0  # m/s
SINKING_SPEED = 0.7  # m/s, once it is let go

HOOKS = {
    "table": tuple((x, prop_sizes.TABLE[1], z) for x, z in prop_sizes.TABLE_LEGS),
    "stool": ((0, prop_sizes.STOOL[1], 0),),
    "cactus": ((0, 0.13, 0.105),),
    "fan": ((0, prop_sizes.FAN_HEIGHT, prop_sizes.FAN_RADIUS),),
    "hoop": (prop_sizes.HOOP_MOUNT, 2 * prop_sizes.HOOP_CENTER - prop_sizes.HOOP_MOUNT),
}
_TOPS = {
    "table": Ledge((0, prop_sizes.TABLE[1], 0), (prop_sizes.TABLE[0] / 2, prop_sizes.TABLE[2] / 2)),
    "stool": Ledge((0, prop_sizes.STOOL[1], 0), (prop_sizes.STOOL[0],) * 2, round=True),
    "fan": Ledge((0, prop_sizes.FAN_HEIGHT + 0.04, 0), (prop_sizes.FAN_RADIUS,) * 2, round=True),
    "cactus": Ledge((0, 0.14, 0), (0.1, 0.1), round=True),
}


class Furniture:
    """`radius` and `height` are those of a cylinder that holds its foot, in m.

    Strings are tied to its `hooks`, which are in m from its foot, by their names in a tie.
    """

    def __init__(self, name: str, solids: Sequence[Obstacle], radius: float, height: float) -> None:
        self.name, self.solids, self.radius, self.height = name, tuple(solids), radius, height
        self.hooks = {f"{name} {number}": np.array(hook) for number, hook in enumerate(HOOKS[name], 1)}
        self._offsets = [np.array(solid.position) for solid in solids]
        self.position = self.before = self.goal = np.zeros(3)
        self.held = False

    @property
    def ledge(self) -> Ledge | None:
        """Its top, if that is level."""
        top = _TOPS.get(self.name)
        return top and top._replace(top=as_vector(self.position + top.top))

    def put(self, position: Floats) -> None:
        """Its solids must be out of the world, or they would sweep there."""
        self.before = self.goal = position
        self._move(position)

    def tick(self) -> None:
        self.before = self.position
        step = at_most(self.goal - self.position, CARRYING_SPEED * TICK)
        if not self.held:
            step = np.maximum(step, (-1, -SINKING_SPEED * TICK, -1))
        if np.abs(step).max() > 1e-9:
            self._move(self.position + step)

    def _move(self, position: Floats) -> None:
        self.position = position
        for solid, offset in zip(self.solids, self._offsets, strict=True):
            solid.position = position + offset


def _post(x: float, z: float, height: float, width: float = 0.036) -> Box:
    return Box((x, height / 2, z), (width, height, width), friction=0.1)


def _slab(top: float, size: ArrayLike, turn: float = 0.0) -> Box:
    width, depth = np.asarray(size)
    return Box(
        (0, top - prop_sizes.TOP / 2, 0),
        (width, prop_sizes.TOP, depth),
        rotation=prop_sizes.spun(turn),
        friction=0.2,
    )


def _disc(top: float, radius: float) -> list[Box]:
    """Three slabs across each other make a fair circle."""
    return [_slab(top, (1.8 * radius, 1.04 * radius), turn) for turn in np.arange(3) * np.pi / 3]


def _hoop() -> list[Obstacle]:
    count, radius = 10, prop_sizes.HOOP_RADIUS
    turns = [prop_sizes.HOOP_TURN @ prop_sizes.spun(2 * np.pi * index / count) for index in range(count)]
    size = (2 * np.pi * radius / count, 0.032, 0.032)
    rim = [
        Box(prop_sizes.HOOP_CENTER + turn[:, 2] * radius, size, rotation=turn, friction=0.02)
        for turn in turns
    ]
    return [*rim, _post(0, 0, prop_sizes.HOOP_MOUNT[1], 0.028), _slab(prop_sizes.TOP, (0.22, 0.22))]


def make_pieces() -> dict[str, Furniture]:
    """At the origin. The cactus's spheres are its prickly parts."""
    width, height, depth = prop_sizes.TABLE
    seat, seat_height = prop_sizes.STOOL
    prickles = [
        Sphere(np.add(start, np.subtract(end, start) * share), radius + 0.012)
        for start, end, radius in prop_sizes.CACTUS_LIMBS[::2]
        for share in ((0.2, 0.6, 1.0) if radius > 0.05 else (0.0, 1.0))
    ]
    table = [_slab(height, (width, depth)), *(_post(x, z, height) for x, z in prop_sizes.TABLE_LEGS)]
    stool = [
        *_disc(seat_height, seat),
        *(_post(0.9 * x, 0.9 * z, seat_height) for x, z in prop_sizes.STOOL_LEGS),
    ]
    fan = [
        *_disc(prop_sizes.FAN_HEIGHT + 0.04, prop_sizes.FAN_RADIUS),
        _post(0, 0, prop_sizes.FAN_HEIGHT, 0.08),
    ]
    pieces = (
        Furniture("table", table, 0.4, height),
        Furniture("stool", stool, seat, seat_height),
        Furniture("cactus", [_post(0, 0, 0.15, 0.17), *prickles], 0.14, 0.53),
        Furniture("fan", fan, prop_sizes.FAN_RADIUS, prop_sizes.FAN_HEIGHT + 0.05),
        Furniture("hoop", _hoop(), 0.13, prop_sizes.HOOP_MOUNT[1]),
    )
    return {piece.name: piece for piece in pieces}
