"""A place for balloons: gravity, air, obstacles and time."""

import copy
import math
from collections import deque
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any

import numba
import numpy as np
from numpy.typing import ArrayLike

from balloon_app.base.errors import checked_array, checked_integer, checked_number
from balloon_app.base.jit import compile_progress
from balloon_app.base.records import Record
from balloon_app.base.tick import TICKS_PER_SECOND, Ticker
from balloon_app.mesh.checks import MAX_COORDINATE
from balloon_app.mesh.skin import Skin
from balloon_app.physics import aging
from balloon_app.physics.attributes import MAX_FORCE, MAX_SPEED, Absent, VectorField, checked_rotations
from balloon_app.physics.balloon import INFLATION_RANGE, Balloon, check_material
from balloon_app.physics.balloon_collider import BalloonCollider
from balloon_app.physics.body import Body, Shape
from balloon_app.physics.contact import Burst, Contact, contacts_in
from balloon_app.physics.hold import Hold
from balloon_app.physics.kernels import bulk, state
from balloon_app.physics.latex import DIAMETER_RANGE, SUBDIVISION_RANGE, latex
from balloon_app.physics.laws.real import RealLaw, RealMaterial
from balloon_app.physics.layout import layout_of
from balloon_app.physics.material import AIR_DENSITY, AIR_PRESSURE, MATERIALS, Material
from balloon_app.physics.obstacle import Obstacle, Plane
from balloon_app.physics.openings import Pipe
from balloon_app.physics.raycast import Hit, first_hit
from balloon_app.physics.solver import Solver
from balloon_app.physics.storage import Storage
from balloon_app.physics.world_state import WorldState

MAX_GRAVITY = 1000.0  # m/s²
MAX_AIR_PRESSURE = 1e7  # Pa
MAX_THREADS = 1024
MAX_TICKS = 10**9
MAX_WORLD_VERTICES = 8_000_000
COMPILED_FUNCTIONS = 110  # about; only the progress bar depends on it
CONTACT_HISTORY = 600  # ticks of one `step` whose contacts are kept
_NO_VECTORS, _NO_MATRICES = np.zeros((0, 3)), np.zeros((0, 3, 3))


class World:
    """SI units, y up. `floor=None` leaves out the floor, and `air=False` makes a vacuum.

    `threads` caps the cores that balloons are spread over, and never changes the result. The default is
    numba's: every core, or NUMBA_NUM_THREADS.
    """

    gravity = VectorField("gravity", MAX_GRAVITY, "m/s²", "In m/s².")
    wind = VectorField("wind", MAX_SPEED, "m/s", "The velocity of the air, in m/s.")
    if not TYPE_CHECKING:
        air, threads = Absent("set `air_pressure`"), Absent()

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
        self._environment = Storage(state.ENVIRONMENT)
        self._solver = Solver(self._environment)
        self.air_pressure = AIR_PRESSURE if air else 0.0
        self.gravity = gravity
        self._threads = checked_integer(
            "threads", vars(numba.config)["NUMBA_NUM_THREADS"] if threads is None else threads, 1, MAX_THREADS
        )
        self._balloons: dict[Balloon, None] = {}
        self._solids: dict[Obstacle | Body, None] = {}
        self._contacts: deque[tuple[Any, dict[int, Any]]] = deque(maxlen=CONTACT_HISTORY)
        self._bursting, self._bursts = False, list[Burst]()
        self._ticks, self._ticker = 0, Ticker(longest_frame=math.inf)
        self._floor: Plane | None = None
        if floor is not None:
            height = checked_number("floor", floor, -MAX_COORDINATE, MAX_COORDINATE, "m")
            self._floor = Plane((0, height, 0), (0, 1, 0))
            self.add_obstacle(self._floor)

    @property
    def floor(self) -> float | None:
        """Its height in m, or None if there is none. It is the first of `obstacles`, and is moved as one."""
        return float(self._floor.position[1]) if self._floor and self._floor in self._solids else None

    @property
    def time(self) -> float:
        """The seconds that have been simulated: the number of ticks over 60."""
        return self._ticks / TICKS_PER_SECOND

    @property
    def air_pressure(self) -> float:
        """In Pa. The air's density follows at once, and balloons feel the change over most of a second."""
        return float(self._record["pressure"])

    @air_pressure.setter
    def air_pressure(self, pressure: float) -> None:
        pressure = checked_number("air_pressure", pressure, 0, MAX_AIR_PRESSURE, "Pa")
        self._record["pressure"], self._record["density"] = pressure, AIR_DENSITY * pressure / AIR_PRESSURE
        self._solver.outdate_state()

    @property
    def balloons(self) -> tuple[Balloon, ...]:
        return tuple(self._balloons)

    @property
    def obstacles(self) -> tuple[Obstacle, ...]:
        """In the order added. The floor, if there is one, comes first."""
        return tuple(solid for solid in self._solids if isinstance(solid, Obstacle))

    @property
    def bodies(self) -> tuple[Body, ...]:
        return tuple(solid for solid in self._solids if isinstance(solid, Body))

    @property
    def contacts(self) -> list[Contact]:
        """One event per touching pair per tick of the last `step`, for up to its last 600 ticks."""
        return [contact for tick in self._contacts for contact in contacts_in(*tick)]

    @property
    def bursting(self) -> bool:
        """Whether a balloon whose `burst_risk` reaches 1 is taken out of the world. At first none is."""
        return self._bursting

    @bursting.setter
    def bursting(self, bursting: bool) -> None:
        if not isinstance(bursting, bool | np.bool_):
            raise ValueError(f"bursting must be True or False, not {bursting!r}")
        self._bursting = bool(bursting)

    @property
    def bursts(self) -> list[Burst]:
        """Those of the last `step`."""
        return list(self._bursts)

    @property
    def state(self) -> WorldState:
        """Every balloon, string and contact as arrays. It is the same object until the world changes."""
        return self._solver.state()

    def set_loads(
        self,
        forces: ArrayLike | None = None,
        torques: ArrayLike | None = None,
        winds: ArrayLike | None = None,
    ) -> None:
        """Set every balloon's `force`, `torque` and `wind`, by rows of `balloons`. None changes nothing."""
        shape = len(self._balloons), 3
        bulk.write_loads(
            self._solver.reader().addresses,
            _NO_VECTORS if forces is None else checked_array("forces", forces, shape, MAX_FORCE, "N"),
            _NO_VECTORS if torques is None else checked_array("torques", torques, shape, MAX_FORCE, "N·m"),
            _NO_VECTORS if winds is None else checked_array("winds", winds, shape, MAX_SPEED, "m/s"),
        )

    def move_holds(
        self,
        holds: Sequence[Hold] | ArrayLike,
        positions: ArrayLike | None = None,
        rotations: ArrayLike | None = None,
    ) -> None:
        """Set the `position` and `rotation` of many holds. None leaves those targets as they are.

        `holds` may be an array of their ids, which takes no Python for each.
        """
        if isinstance(holds, Sequence):
            holds = np.array([self._id_of(hold) for hold in holds] or np.zeros(0, np.int64))
        if not (isinstance(holds, np.ndarray) and holds.ndim == 1 and holds.dtype.kind in "iu"):
            raise ValueError(f"holds must be a list of holds, or an array of their ids, not {holds!r:.60}")
        shape = len(holds), 3
        bulk.write_targets(
            self._solver.find_holds(holds),
            _NO_VECTORS
            if positions is None
            else checked_array("positions", positions, shape, MAX_COORDINATE, "m"),
            _NO_MATRICES if rotations is None else checked_rotations(rotations, "rotations", shape[:1]),
        )

    def move_grabs(self, ids: ArrayLike, targets: ArrayLike) -> None:
        """Set the `target` of many grabs, which are named by their ids."""
        ids = np.asarray(ids)
        if ids.ndim != 1 or (ids.size and ids.dtype.kind not in "iu"):
            raise ValueError(f"ids must be a list of grabs' ids, not {ids!r:.60}")
        targets = checked_array("targets", targets, (len(ids), 3), MAX_COORDINATE, "m")
        bulk.write_grab_targets(self._solver.find_grabs(ids), targets)

    def _id_of(self, hold: object) -> object:
        if not isinstance(hold, Hold):
            return hold
        if not self._solver.has_hold(hold):
            raise ValueError(f"holds must be of this world and not released, but id {hold.id} is not")
        return hold.id

    def add(
        self,
        skin: Skin,
        material: Material | RealMaterial = MATERIALS["latex"],
        position: ArrayLike = (0, 1, 0),
        velocity: ArrayLike = (0, 0, 0),
        *,
        inflation: float = 1.0,
        rotation: ArrayLike | None = None,
    ) -> Balloon:
        """Add a balloon with its skin's origin at `position`, turned about that by the matrix `rotation`."""
        if not isinstance(skin, Skin):
            raise ValueError(f"skin must be a Skin, not {skin!r}")
        check_material(material, layout_of(skin))
        vertices = len(skin.vertices) + self._solver.vertex_count
        checked_integer("the number of vertices in a world", vertices, 0, MAX_WORLD_VERTICES)
        position = checked_array("position", position, (3,), MAX_COORDINATE, "m")
        velocity = checked_array("velocity", velocity, (3,), MAX_SPEED, "m/s")
        inflation = checked_number("inflation", inflation, *INFLATION_RANGE)
        turn = None if rotation is None else checked_rotations(rotation)
        collider = BalloonCollider(layout_of(skin), self._environment)
        balloon = Balloon(collider, material, position, velocity, inflation, turn)
        self._balloons[balloon] = None
        self._solver.add(balloon)
        return balloon

    def add_latex(
        self,
        diameter: float,
        contents: str = "air",
        position: ArrayLike = (0, 1, 0),
        velocity: ArrayLike = (0, 0, 0),
        *,
        rotation: ArrayLike | None = None,
        subdivisions: int = 3,
    ) -> Balloon:
        """Add a pear-shaped balloon of `Rubber`, blown up to this width in m. Its centre is at `position`."""
        diameter = checked_number("diameter", diameter, *DIAMETER_RANGE, "m")
        made = latex(diameter, contents, checked_integer("subdivisions", subdivisions, *SUBDIVISION_RANGE))
        if contents == "water":
            raise ValueError("contents must be air or helium: this much water would burst it")
        balloon = self.add(made.skin, made.rubber, position, velocity, rotation=rotation)
        assert isinstance(balloon._law, RealLaw)
        blown = made.blown - balloon._collider.shares @ made.blown
        blown = blown if rotation is None else blown @ checked_rotations(rotation).T
        balloon._law.blow_up(blown + np.asarray(position, float), made.overpressure)
        return balloon

    def age(self, hours: float) -> None:
        """Let gas pass through the skins of real materials for this long. Nothing is stepped."""
        if hours := checked_number("hours", hours, 0, aging.MAX_HOURS):
            for balloon in self._balloons:
                balloon.age(hours)

    def connect(self, first: Balloon, second: Balloon, area: float) -> Pipe:
        """Join two balloons of real materials by a pipe whose narrowest part is `area` m²."""
        if first is second or not all(
            isinstance(end, Balloon) and end in self._balloons for end in (first, second)
        ):
            raise ValueError(f"a pipe must join two balloons of this world, not {first!r} and {second!r}")
        return first._pipe_to(second, area)

    def add_obstacle(self, obstacle: Obstacle) -> None:
        if not isinstance(obstacle, Obstacle):
            raise ValueError(
                f"obstacle must be a Plane, Sphere, Capsule, Box or DistanceField, not {obstacle!r}"
            )
        if obstacle._collider.registry:
            raise ValueError("obstacle must not be in a world already")
        obstacle._collider.frame["rigid_give"] = 0  # It may have been a body's shape.
        obstacle._collider.set("surface", bounce=0)
        obstacle._collider.arrive()
        self._solids[obstacle] = None
        self._solver.add(obstacle)

    def add_body(self, shape: Shape, mass: float, *, bounce: float = 0.0) -> Body:
        """Let a box, a sphere or a capsule of this mass, in kg, fall, push and be pushed."""
        if not isinstance(shape, Shape):
            raise ValueError(f"shape must be a Box, a Sphere or a Capsule, not {shape!r}")
        if shape._collider.registry:
            raise ValueError("shape must not be in a world already")
        body = Body(shape, mass, bounce)
        self._solids[body] = None
        self._solver.add(body)
        return body

    def remove(self, thing: Balloon | Body | Obstacle) -> None:
        """Take out a balloon or a body, which keeps its last state, or an obstacle. Strings to it are cut."""
        if not self._solver.contains(thing):
            raise ValueError(f"the thing to remove must be in this world, but {thing!r} is not")
        if isinstance(thing, Balloon):
            del self._balloons[thing]
            thing._collider.remove()
        else:
            del self._solids[thing]
        self._solver.remove(thing)

    def step(self, ticks: int = 1) -> None:
        """Advance by whole ticks of 1/60 s."""
        ticks = checked_integer("ticks", ticks, 0, MAX_TICKS)
        self._contacts.clear()
        self._bursts.clear()
        for _ in range(ticks):
            self._solver.step(self._threads)
            self._contacts.append((self._solver.reports, self._solver.things))
            self._ticks += 1
            if self._bursting:
                self._burst()

    def _burst(self) -> None:
        for id_ in self.state.ids[self.state.burst_risks >= 1].tolist():
            balloon = self._solver.things[id_]
            vertex = int(balloon.burst_risks.argmax())
            self._bursts.append(Burst(balloon, vertex, balloon.positions[vertex]))
            self.remove(balloon)

    def advance(self, seconds: float) -> float:
        """Step by the whole ticks that are due. Returns the part of one that is left, for `positions_at`."""
        due = self._ticker.advance(checked_number("seconds", seconds, 0, MAX_TICKS / TICKS_PER_SECOND, "s"))
        self.step(due)
        return self._ticker.blend

    def raycast(self, origin: ArrayLike, direction: ArrayLike, reach: float = MAX_COORDINATE) -> Hit | None:
        """The first balloon, body or obstacle that a ray enters within `reach` metres."""
        start = checked_array("origin", origin, (3,), MAX_COORDINATE, "m")
        heading = checked_array("direction", direction, (3,), MAX_COORDINATE)
        size = checked_number(
            "the direction's length", float(np.linalg.norm(heading)), 1e-12, 2 * MAX_COORDINATE
        )
        reach = checked_number("reach", reach, 0, MAX_COORDINATE, "m")
        return first_hit([*self._solids, *self._balloons], start, heading / size, reach)

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"_contacts": deque(maxlen=CONTACT_HISTORY)}

    @property
    def _record(self) -> Record:
        return self._environment.record

    def __copy__(self) -> "World":
        """Two worlds cannot share balloons."""
        return copy.deepcopy(self)


def compile_kernels(report: Callable[[float], None]) -> None:
    """Compile the solver, or load it from the cache, reporting the share that is done."""
    with compile_progress(COMPILED_FUNCTIONS, report):
        world = World()
        ball = Skin.icosphere(2)
        balloon = world.add(Skin(ball.vertices * (1, 0.5, 1), ball.faces))
        balloon.set_region(0, spike=1)
        balloon.tie(0, None, 1.0)
        world.move_holds([balloon.hold(None)])
        world.move_grabs([], _NO_VECTORS)
        world.set_loads()
        world.step()
        _ = world.state
