"""A place for balloons: gravity, air, obstacles and time."""

import copy
from collections import deque
from collections.abc import Callable
from typing import Any

import numba
import numpy as np
from numpy.typing import ArrayLike

from balloon_app.base.errors import checked_array, checked_integer, checked_number
from balloon_app.base.jit import compile_progress
from balloon_app.mesh.checks import MAX_COORDINATE
from balloon_app.mesh.skin import Skin
from balloon_app.physics.arena import Arena
from balloon_app.physics.attributes import MAX_SPEED, Absent, VectorField
from balloon_app.physics.balloon import INFLATION_RANGE, Balloon
from balloon_app.physics.contact import Contact, TickContacts
from balloon_app.physics.kernels import state
from balloon_app.physics.layout import layout_of
from balloon_app.physics.material import AIR_DENSITY, AIR_PRESSURE, MATERIALS, Material
from balloon_app.physics.obstacle import Obstacle, Plane, Scenery
from balloon_app.physics.soft_body import SoftBody

MAX_GRAVITY = 1000.0  # m/s²
MAX_THREADS = 1024
MAX_TICKS = 10**9
MAX_WORLD_VERTICES = 8_000_000
COMPILED_FUNCTIONS = 110  # about; only the progress bar depends on it
CONTACT_HISTORY = 600  # ticks of one `step` whose contacts are kept


class World:
    """SI units, y up. `floor=None` leaves out the floor, and `air=False` makes a vacuum.

    `threads` caps the cores that balloons are spread over, and never changes the result. The default is
    numba's: every core, or NUMBA_NUM_THREADS.
    """

    gravity = VectorField("gravity", MAX_GRAVITY, "m/s²", "In m/s².")
    wind = VectorField("wind", MAX_SPEED, "m/s", "The velocity of the air, in m/s.")
    floor, air, threads = Absent(), Absent(), Absent()

    def __init__(
        self,
        gravity: ArrayLike = (0, -9.81, 0),
        floor: float | None = 0.0,
        air: bool = True,
        *,
        threads: int | None = None,
    ) -> None:
        if not isinstance(air, bool | np.bool_):
            raise ValueError(f"air must be True or False, not {air!r}")
        self._air = bool(air)
        self._weather = np.zeros(1, state.WEATHER)
        self._record = self._weather[0]
        self._record["density"], self._record["pressure"] = air * AIR_DENSITY, air * AIR_PRESSURE
        self.gravity = gravity
        self._threads = checked_integer(
            "threads", vars(numba.config)["NUMBA_NUM_THREADS"] if threads is None else threads, 1, MAX_THREADS
        )
        self._balloons: dict[Balloon, SoftBody] = {}
        self._scenery = Scenery()
        self._arena: Arena | None = None
        self._contacts: deque[TickContacts] = deque(maxlen=CONTACT_HISTORY)
        if floor is not None:
            height = checked_number("floor", floor, -MAX_COORDINATE, MAX_COORDINATE, "m")
            self.add_obstacle(Plane((0, height, 0), (0, 1, 0)))

    @property
    def balloons(self) -> tuple[Balloon, ...]:
        return tuple(self._balloons)

    @property
    def obstacles(self) -> tuple[Obstacle, ...]:
        """In the order added. The floor, if there is one, comes first."""
        return tuple(self._scenery.obstacles)

    @property
    def contacts(self) -> list[Contact]:
        """One event per touching pair per tick of the last `step`, for up to its last 600 ticks."""
        return [contact for tick in self._contacts for contact in tick]

    def add(
        self,
        skin: Skin,
        material: Material = MATERIALS["latex"],
        position: ArrayLike = (0, 1, 0),
        velocity: ArrayLike = (0, 0, 0),
        *,
        inflation: float = 1.0,
    ) -> Balloon:
        """Add a balloon with its skin's origin at `position`."""
        for name, value, kind in (("skin", skin, Skin), ("material", material, Material)):
            if not isinstance(value, kind):
                raise ValueError(f"{name} must be a {kind.__name__}, not {value!r}")
        vertices = len(skin.vertices) + sum(len(balloon.skin.vertices) for balloon in self._balloons)
        checked_integer("the number of vertices in a world", vertices, 0, MAX_WORLD_VERTICES)
        position = checked_array("position", position, (3,), MAX_COORDINATE, "m")
        velocity = checked_array("velocity", velocity, (3,), MAX_SPEED, "m/s")
        inflation = checked_number("inflation", inflation, *INFLATION_RANGE)
        body = SoftBody(layout_of(skin))
        balloon = Balloon(body, material, self._air, position, velocity, inflation)
        self._balloons[balloon] = body
        self._arena = None
        return balloon

    def add_obstacle(self, obstacle: Obstacle) -> None:
        if not isinstance(obstacle, Obstacle):
            raise ValueError(f"obstacle must be a Plane, Sphere, Box or DistanceField, not {obstacle!r}")
        self._scenery.add(obstacle)
        self._arena = None

    def remove(self, thing: Balloon | Obstacle) -> None:
        """Take out a balloon, which keeps its last state, or an obstacle."""
        if isinstance(thing, Balloon) and thing in self._balloons:
            del self._balloons[thing]
        elif isinstance(thing, Obstacle) and thing in self._scenery.obstacles:
            self._scenery.remove(thing)
        else:
            raise ValueError(f"the thing to remove must be in this world, but {thing!r} is not")
        self._arena = None

    def step(self, ticks: int = 1) -> None:
        """Advance by whole ticks of 1/60 s."""
        ticks = checked_integer("ticks", ticks, 0, MAX_TICKS)
        self._contacts.clear()
        if self._arena is None and self._balloons:
            obstacles = self._scenery.in_solving_order()
            self._arena = Arena(list(self._balloons.values()), list(obstacles.values()))
            self._cast = self.balloons, tuple(obstacles)  # what the arena's indices stand for
        for _ in range(ticks):
            if self._arena:
                self._arena.step(self._weather, self._threads)
                self._contacts.append(TickContacts(self._arena, *self._cast))
            self._scenery.end_tick()

    def __getstate__(self) -> dict[str, Any]:
        """A copy lies at other addresses, so it makes an arena of its own."""
        return vars(self) | {"_arena": None, "_contacts": deque(maxlen=CONTACT_HISTORY)}

    def __setstate__(self, saved: dict[str, Any]) -> None:
        vars(self).update(saved)
        self._record = self._weather[0]

    def __copy__(self) -> "World":
        """Two worlds cannot share balloons."""
        return copy.deepcopy(self)


def compile_kernels(report: Callable[[float], None]) -> None:
    """Compile the solver, or load it from the cache, reporting the share that is done."""
    with compile_progress(COMPILED_FUNCTIONS, report):
        world = World()
        world.add(Skin.icosphere(2)).tie(0, None, 1.0)
        world.step()
