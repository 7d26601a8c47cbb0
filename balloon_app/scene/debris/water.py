"""Water that a balloon has let out. It is no fluid: each part flies freely, on a path that is known at once.

The body falls into the floor. Meanwhile rings leave its foot, the first fastest and steepest. Together they
are the splash's crown, and where they land and stop they are the puddle.
"""

from functools import cache

import numpy as np

from balloon_app.base.vectors import Bounds, Floats
from balloon_app.mesh.geometry import Indices, unit_rows
from balloon_app.scene.debris.ledges import Ledge, Ledges
from balloon_app.scene.debris.particles import DROPS, GRAVITY, Particles, clear_of, fall_time, landing, thrown
from balloon_app.scene.frame import BalloonView, ScrapView
from balloon_app.scene.looks import Look

WATER = Look("water", "", transmission=1.0, knot_size=0)
TINT = (0.62, 0.85, 1.0)
SPREADING, CROWN = 0.8, 0.62  # of the speed of the fall: the first ring's along the floor, and upwards
FASTEST = 3.6  # m/s; a harder landing throws it no further
FLOOR_DRAG = 5.5  # 1/s
RIPPLE, RIPPLE_SECONDS = 0.12, 0.3  # radii a second, and for how long: the rubber drags on it as it leaves
PUDDLE = 0.004  # m deep
DRY_SECONDS, DRYING_SECONDS = 3.5, 1.5
DROP_COUNT, DROP_RADII = 420, (0.0012, 0.0055)  # m
RUN_OFF = 1.2  # m down for each m that water would have spread past an edge
DRIP_COUNT, DRIP_SECONDS = 260, 0.45  # The second is their mean wait.
SHEET = 0.25  # the depth that shaders/looks/water.glsl takes for a film; 1 is a body
RINGS, SPOKES, FINGERS = 14, 132, 22

_BEARINGS = np.arange(SPOKES) * 2 * np.pi / SPOKES
_OUTWARD = np.stack([np.cos(_BEARINGS), 0 * _BEARINGS, np.sin(_BEARINGS)], axis=1)
_OUTER = 1 - np.linspace(1, 0, RINGS)[:, None] ** 1.6  # 0 at the middle and 1 at the rim, where rings crowd


@cache
def _disc_faces() -> Indices:
    """From the middle outwards, which is the order to blend them in."""
    ring, spoke = np.meshgrid(np.arange(RINGS - 1) * SPOKES, np.arange(SPOKES), indexing="ij")
    a, b = ring + spoke, ring + (spoke + 1) % SPOKES
    return np.stack([a, b, b + SPOKES, a, b + SPOKES, a + SPOKES], axis=2).reshape(-1, 3)


def _lobes(random: np.random.Generator) -> Floats:
    """The radius of an uneven puddle at each bearing, about 1."""
    waves = np.sin(_BEARINGS[:, None] * (2, 3, 5, 8, 13) + random.uniform(0, 7, 5))
    return 1 + waves @ (0.07, 0.08, 0.06, 0.04, 0.02)


def water_view(points: Floats, faces: Indices, depths: Floats, foam: Floats) -> ScrapView:
    """The shader reads the depth from the stretch, and foam from how white the colour is."""
    colours = (TINT + foam.reshape(-1, 1) * np.subtract(1, TINT)).astype(np.float32)
    stretches = (1 + depths.ravel()).astype(np.float32)
    return ScrapView(
        points.reshape(-1, 3).astype(np.float32), faces, WATER, TINT, colours, stretches=stretches
    )


def _run_off(points: Floats, ledge: Ledge | None, hanging: float) -> Floats:
    """What has spread past a ledge's edge falls from it. `hanging` is the share that has yet to drip."""
    if ledge is None:
        return points
    beyond = ledge.beyond(points)
    points = points - (1 - 0.3 * hanging) * beyond
    points[..., 1] = np.maximum(points[..., 1] - RUN_OFF * hanging * np.linalg.norm(beyond, axis=-1), PUDDLE)
    return points


def _sheet(points: Floats, wet_for: float, foam: Floats) -> ScrapView:
    left = min(max(1 - (wet_for - DRY_SECONDS) / DRYING_SECONDS, 0.0), 1.0)
    middle, whole = points[0, 0], np.ones((RINGS, SPOKES))
    points = middle + (points - middle) * (0.75 + 0.25 * left)
    return water_view(points, _disc_faces(), SHEET * left * whole, foam * whole)


class Spill:
    """The contents of a burst balloon. Times are seconds since they began to fall."""

    def __init__(
        self,
        view: BalloonView,
        drift: Floats,
        bounds: Bounds,
        random: np.random.Generator,
        ledges: Ledges = (),
    ) -> None:
        self._low, self._high = clear_of(bounds)
        self.ledge = landing(np.array(view.center), drift, ledges, view.radius)
        self._low[1] += self.ledge.top[1] if self.ledge else 0.0
        self._drift, self._radius, self.faces = drift, view.radius, view.skin.faces.copy()
        self._center = center = np.array(view.center)
        self.points = center + 0.96 * (view.positions - center)
        self.normals = unit_rows(self.points - center)
        waves = np.sin(self.normals @ random.normal(0, 7, (3, 9)) + random.uniform(0, 7, 9))
        self._ripples = self.normals * waves.sum(axis=1, keepdims=True) * (RIPPLE * view.radius)

        heights = self.points[:, 1] - self._low[1]
        self.lands, self._landed = map(float, fall_time((heights.min(), heights.max()), drift[1]))
        self.speed = abs(GRAVITY * (self.lands + self._landed) / 2 - float(drift[1]))  # m/s, of the landing
        self.place = np.clip(center + drift * self.lands, self._low, self._high)
        self.place[1] = self._low[1] + PUDDLE
        self.lasts = self._landed + DRY_SECONDS + DRYING_SECONDS

        speed, lobes = min(self.speed, FASTEST), _lobes(random)
        peaks = np.repeat(random.uniform(0.3, 1, FINGERS), SPOKES // FINGERS)
        fingers = peaks * np.sin(FINGERS * _BEARINGS / 2) ** 4
        self._leaves = self.lands + (self._landed - self.lands) * (1 - _OUTER) ** 2
        self._outward = SPREADING * speed * _OUTER * lobes**_OUTER * (1 + 0.04 * fingers * _OUTER**8)
        self._upward = CROWN * speed * _OUTER**7 * (0.75 + 0.25 * lobes**3 + 0.3 * fingers * _OUTER**20)

        # Drops part from the rim, most of them from its fingers, and fly on as it slows.
        spokes = random.choice(SPOKES, DROP_COUNT, p=(fingers + 0.1) / (fingers + 0.1).sum())
        ages = 0.14 * random.random(DROP_COUNT) ** 2
        launch = _OUTWARD[spokes] * (self._outward[-1, spokes] * np.exp(-FLOOR_DRAG * ages))[:, None]
        launch[:, 1] = self._upward[-1, spokes] - GRAVITY * ages
        launch = (
            launch * random.uniform(0.6, 1.25, (DROP_COUNT, 3))
            + random.normal((0, 0.2, 0), 0.1, (DROP_COUNT, 3)) * speed
        )
        starts = self._flung(ages, 1.0, self._outward[-1, spokes], self._upward[-1, spokes], _OUTWARD[spokes])
        radii = np.interp(random.random(DROP_COUNT) ** 3, (0, 1), DROP_RADII)
        self.drops = Particles(random, bounds)  # as they are when it begins to fall
        self.drops.add(DROPS, starts, launch, sizes=radii, delays=self.lands + ages)
        self.drops.ledges = ledges

        # On a ledge, the puddle that would have spread past the edge drips off it.
        rim = self._flung(np.ones(SPOKES), 1.0, self._outward[-1], np.zeros(SPOKES), _OUTWARD)
        beyond = self.ledge.beyond(rim) if self.ledge else 0 * rim
        overflows = np.linalg.norm(beyond, axis=1)
        self.overflow = float(np.mean(overflows > 0))  # the share of its rim that does so
        if self.overflow:
            spokes = random.choice(
                SPOKES, round(DRIP_COUNT * self.overflow) + 1, p=overflows / overflows.sum()
            )
            ways, waits = unit_rows(beyond[spokes]), random.exponential(DRIP_SECONDS, len(spokes))
            starts = (rim - beyond)[spokes] + 0.006 * ways
            self.drops.add(
                DROPS, starts, ways * (0.5 * np.exp(-4 * waits))[:, None], delays=self._landed + waits
            )

    def center(self, time: float) -> Floats:
        return np.clip(
            thrown(self._center, self._drift, min(max(time, 0), self._landed)), self._low, self._high
        )

    def views(self, time: float) -> tuple[ScrapView, ...]:
        body = (self._body(max(time, 0)),) if time < self._landed else ()
        if time <= self.lands:
            return body
        ages = np.maximum(time - self._leaves, 0)
        points = self._flung(ages, _OUTER, self._outward, self._upward, _OUTWARD)
        points = _run_off(points, self.ledge, float(np.exp(-max(time - self._landed, 0) / DRIP_SECONDS)))
        churn = np.exp(-2.5 * ages) * (0.35 + 0.65 * _OUTER**6)
        return (*body, _sheet(points, time - self._landed, np.maximum(churn, 0.8 * (_OUTER == 1))))

    def _body(self, time: float) -> ScrapView:
        points = thrown(self.points + self._ripples * min(time, RIPPLE_SECONDS), self._drift, time)
        heights = np.maximum(points[:, 1] - self._low[1], 0) / self._radius
        sunk = max(time - self.lands, 0) / (self._landed - self.lands + 1e-6)
        points += (points - self.center(time)) * (1, 0, 1) * (sunk**0.5 * np.exp(-2.5 * heights))[:, None]
        depths = np.minimum(3 * heights, 1) if sunk else np.ones_like(heights)
        foam = 0.45 + 0.4 * sunk * np.exp(-heights)
        return water_view(np.clip(points, self._low, self._high), self.faces, depths, foam)

    def _flung(
        self, ages: Floats, outer: Floats | float, outward: Floats, upward: Floats, ways: Floats
    ) -> Floats:
        slid = (1 - np.exp(-FLOOR_DRAG * ages)) / FLOOR_DRAG
        points = self.place + ways * (0.45 * self._radius * outer + outward * slid)[..., None]
        points += self._drift * (0.5, 0, 0.5) * slid[..., None]
        points[..., 1] += np.maximum((upward - GRAVITY / 2 * ages) * ages, 0)
        return np.clip(points, self._low, self._high)


class Puddle:
    """Where a stream comes down."""

    def __init__(
        self, place: Floats, bounds: Bounds, random: np.random.Generator, ledge: Ledge | None = None
    ) -> None:
        (self._low, self._high), self.ledge = clear_of(bounds), ledge
        self.place = np.array([place[0], self._low[1] + PUDDLE + (ledge.top[1] if ledge else 0), place[2]])
        self._outline = _OUTWARD * (_OUTER * _lobes(random) ** _OUTER)[..., None]
        self.volume, self.fed_at = 0.0, 0.0  # m³, and s

    @property
    def radius(self) -> float:
        return float(np.sqrt(self.volume / (np.pi * PUDDLE)))

    def gone(self, time: float) -> bool:
        return time > self.fed_at + DRY_SECONDS + DRYING_SECONDS

    def view(self, time: float) -> ScrapView:
        points = _run_off(
            np.clip(self.place + self._outline * self.radius, self._low, self._high), self.ledge, 0.0
        )
        churn = 0.5 * np.exp(-2.5 * max(time - self.fed_at, 0))
        return _sheet(points, time - self.fed_at, np.maximum(churn, 0.8 * (_OUTER == 1)))
