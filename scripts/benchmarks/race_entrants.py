"""One scene, built for each solver: a sphere that floats, or drops onto a floor."""

from typing import Any, Literal

import numpy as np

from balloon_app import MATERIALS, Box, Material, Plane, Skin, World
from balloon_app.base.tick import TICK
from balloon_app.mesh.geometry import Floats

Floor = Literal["box", "plane"] | None  # With none there is no gravity either.

MASS, STIFFNESS, NRT = 1.0, 200.0, 320.0  # kg, N/m, J
CLASSIC = Material(mass=MASS, stiffness=STIFFNESS, nrt=NRT)
DROP = 0.5  # m
TOY_DROP = 0.02  # m: in air it falls so slowly that it lands about as soon
BOX_CENTER, BOX_SIZE = (0, -1, 0), (100, 2, 100)  # m
FRICTION = 0.6


def _gravity(floor: Floor) -> tuple[float, float, float]:
    return (0, -9.81 if floor else 0, 0)


def _start(skin: Skin, drop: float) -> tuple[float, float, float]:
    return (0, drop - float(skin.vertices[:, 1].min()), 0)


class Ours:
    """The classic material in a vacuum, which is all that Jolt has; or else the toy's own, in air."""

    def __init__(self, skin: Skin, floor: Floor, toy: bool = False) -> None:
        self._world = World(_gravity(floor), floor=None, air=toy, threads=1)
        if floor == "box":
            self._world.add_obstacle(Box(BOX_CENTER, BOX_SIZE, friction=FRICTION))
        elif floor == "plane":
            self._world.add_obstacle(Plane((0, 0, 0), (0, 1, 0), friction=FRICTION))
        material, drop = (MATERIALS["latex"], TOY_DROP) if toy else (CLASSIC, DROP)
        self._balloon = self._world.add(skin, material, _start(skin, drop))

    @property
    def substeps(self) -> int:
        return self._balloon.substeps

    def step(self) -> None:
        self._world.step()

    def positions(self) -> Floats:
        return self._balloon.positions


class Jolt:
    def __init__(self, skin: Skin, floor: Floor, substeps: int) -> None:
        import culverin

        self._world: Any = culverin.PhysicsWorld({"gravity": _gravity(floor), "num_threads": 0})
        if floor:
            center, size, shape = (
                (BOX_CENTER, tuple(side / 2 for side in BOX_SIZE), culverin.SHAPE_BOX)
                if floor == "box"
                else ((0, 0, 0), (0, 1, 0, 0), culverin.SHAPE_PLANE)
            )
            self._world.create_body(
                pos=center, size=size, shape=shape, motion=culverin.MOTION_STATIC, friction=FRICTION
            )
        count = len(skin.vertices)
        mesh = culverin.SoftBodySharedSettings()
        mesh.add_vertices(
            skin.vertices.astype(np.float32).tobytes(), np.full(count, count / MASS, np.float32).tobytes()
        )
        mesh.add_faces(skin.faces.astype(np.uint32).tobytes())
        mesh.create_constraints(1 / STIFFNESS, culverin.BEND_NONE)
        mesh.optimize()
        self._body = self._world.create_soft_body(
            mesh,
            _start(skin, DROP),
            (0, 0, 0, 1),
            pressure=NRT,
            vertex_radius=0.0,
            num_iterations=substeps,
            linear_damping=0.1 if floor else 10.0,
            friction=FRICTION,
        )

    def step(self) -> None:
        self._world.activate(self._body)
        self._world.step(TICK)

    def positions(self) -> Floats:
        vertices = np.asarray(self._world.get_soft_body_vertices(self._body))
        return vertices.astype(np.float64).reshape(-1, 4)[:, :3]
