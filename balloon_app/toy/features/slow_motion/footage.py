"""A pop as a high-speed camera would have caught it: a still for any instant, as plain data to draw."""

import math
from collections.abc import Generator, Iterator
from dataclasses import dataclass, replace

import numpy as np

from balloon_app.base.vectors import Vector, as_vector
from balloon_app.mesh.geometry import Floats, unit_rows
from balloon_app.scene.debris.water import Spill, water_view
from balloon_app.scene.frame import ParticleArrays, ScrapView
from balloon_app.toy.rules.debris import Pop

WHOLE_SECONDS, TEAR_SECONDS, SPLASH_SECONDS = 0.6, 8.0, 7.0  # of the showing: its three parts
WET_TEAR_SECONDS = 5.0  # Rubber leaves water sooner.
SLOW_START = 1.5  # Each part runs as this power of the time, since the cracks are over so soon.
AFTER_LANDING = 0.42  # s of a splash that are filmed
SHUTTER = 0.0012  # s
MARGIN = 1.5  # of the skin's reach
SPLASH_VIEW = 0.4  # m
SPECKS, PUFFS = 3000, 140  # of powder, or of spray
BARED_AT_ONCE = 400  # points
EDGE_SPEED = 0.55  # edges in a step, at which the rubber draws back from a crack


@dataclass(frozen=True)
class Exposure:
    seconds: float  # since the skin gave way
    focus: Vector
    focus_radius: float
    scraps: tuple[ScrapView, ...]
    particles: ParticleArrays
    mist: Floats  # rows of x y z, radius and brightness
    pin: tuple[Floats, Floats] | None  # its point and its head


class Footage:
    def __init__(self, pop: Pop) -> None:
        self._pop, self._skin, self._steps = pop, pop.skin.rewound(), 0
        cut = pop.skin.cut
        self._tearing = WET_TEAR_SECONDS if pop.spill else TEAR_SECONDS
        self.seconds = WHOLE_SECONDS + self._tearing + (SPLASH_SECONDS if pop.spill else 0)  # of a showing
        self.middle = (cut.points.min(axis=0) + cut.points.max(axis=0)) / 2
        self._reach = float(np.linalg.norm(cut.points - self.middle, axis=1).max())
        hole = int(np.argmin(cut.opens))
        self.hole = cut.points[hole]
        away = self._reach * unit_rows(cut.normals[hole] + (0, 0.35, 0))
        self._pin = (self.hole - 0.02 * away, self.hole + 0.62 * away) if pop.pinned else None

        self._water_bared = np.zeros(len(pop.spill.points) if pop.spill else 0)
        self._preparing = self._prepare()

    def _prepare(self) -> Iterator[None]:
        """Work out the mist, a little at a time. None is needed while the skin is still shown whole."""
        yield from (None, None)  # The first frame asks for two stills, and has enough to do.
        pop, cut, random = self._pop, self._pop.skin.cut, np.random.default_rng(0)
        # The powder on the skin stays where the skin was, and is dragged a little the way that it left.
        faces = cut.faces[random.integers(len(cut.faces), size=SPECKS + PUFFS)]
        self._specks = np.einsum("ij,ijk->ik", random.dirichlet((1, 1, 1), len(faces)), cut.points[faces])
        self._bared, cracks = yield from self._baring(self._specks)
        flung = random.random((len(faces), 2, 1)) ** 3 * ((0.3,), (0.22 if pop.spill else 0.1,))
        ways = np.stack([unit_rows(self._specks - cracks), cut.normals[faces[:, 0]]], axis=1)
        self._drifts = self._reach * (flung * ways).sum(axis=1)
        puff = np.arange(len(faces)) < PUFFS
        self._sizes = self._reach * np.where(puff, 0.24, 0.008) * random.uniform(0.5, 1.2, len(faces))
        self._shine = np.where(puff, 0.022, 0.6 * random.random(len(faces)) ** 3 + 0.08)
        if pop.spill:
            self._water_bared, _ = yield from self._baring(pop.spill.points)

    def real_seconds(self, shown: float) -> float:
        """Since the burst, at this many seconds into the showing."""
        step, fallen = self._instant(shown)
        return step * self._skin.step_seconds + fallen

    def still(self, shown: float) -> Exposure:
        (step, fallen), pop = self._instant(shown), self._pop
        for _ in self._preparing:
            if not step:
                break
        scraps = [self._skin_at(step + fallen / self._skin.falling_step_seconds)]
        focus, radius = self.middle, MARGIN * self._reach
        if spill := pop.spill:
            scraps += spill.views(fallen) if fallen else [self._water_at(spill, step)]
            closing = _eased(fallen / (spill.lands + 0.2))
            focus = focus + (spill.center(fallen) - spill.center(0)) * (1, 0, 1)
            focus = focus + closing * (spill.place + (0, 0.35 * SPLASH_VIEW, 0) - focus)
            radius += closing * (max(SPLASH_VIEW, radius) - radius)
        particles = pop.contents.after(fallen).arrays(shutter=SHUTTER)
        mist = self._mist_at(step, fallen) if step else np.zeros((0, 5))
        seconds = self.real_seconds(shown)
        return Exposure(seconds, as_vector(focus), radius, tuple(scraps), particles, mist, self._pin)

    def _instant(self, shown: float) -> tuple[float, float]:
        """Steps of the recoil, and then seconds of the fall."""
        tearing = min(max((shown - WHOLE_SECONDS) / self._tearing, 0.0), 1.0)
        falling = max((shown - WHOLE_SECONDS - self._tearing) / SPLASH_SECONDS, 0.0)
        fall = self._pop.spill.lands + AFTER_LANDING if self._pop.spill else 0.0
        return tearing**SLOW_START * self._skin.snap_steps, falling**SLOW_START * fall

    def _skin_at(self, step: float) -> ScrapView:
        wanted = math.ceil(step)
        if wanted < self._steps:
            self._skin, self._steps = self._skin.rewound(), 0
        for steps in filter(None, (max(wanted - self._steps - 1, 0), min(wanted - self._steps, 1))):
            self._skin.run(steps)
        self._steps = wanted
        return self._skin.close_up(1 + step - wanted)

    def _baring(self, points: Floats) -> Generator[None, None, tuple[Floats, Floats]]:
        """About the step at which the rubber leaves each point, and the crack that it comes from."""
        yield
        cut, opens = self._skin.cut, self._skin.opening_steps
        cracked = np.flatnonzero(opens < self._skin.snap_steps)
        cracked = cracked[:: 1 + len(cracked) * len(points) // 400_000]
        cracks, bared, sources = cut.points[cracked], [], []
        for start in range(0, len(points), BARED_AT_ONCE):
            yield
            some = points[start : start + BARED_AT_ONCE]
            squares = (
                np.square(some).sum(axis=1)[:, None] + np.square(cracks).sum(axis=1) - 2 * some @ cracks.T
            )
            steps = opens[cracked] + np.sqrt(np.abs(squares)) / (EDGE_SPEED * cut.edge)
            bared.append(steps.min(axis=1))
            sources.append(cracks[steps.argmin(axis=1)])
        return np.concatenate(bared), np.concatenate(sources)

    def _mist_at(self, step: float, fallen: float) -> Floats:
        ages = (step - self._bared) / self._skin.snap_steps
        points = self._specks + self._drifts * (1.6 * np.sqrt(np.maximum(ages, 0)) + 12 * fallen)[:, None]
        shine = self._shine * np.clip(9 * ages, 0, 1) * (1 - _eased(fallen / 0.12))
        return np.column_stack([points, self._sizes, shine])[shine > 0]

    def _water_at(self, spill: Spill, step: float) -> ScrapView:
        """Glassy under the rubber, and ruffled where that has just been dragged over it."""
        body = spill.views(0)[0]
        ages = np.maximum(step - self._water_bared, 0) / self._skin.snap_steps
        settled = _eased(step / self._skin.snap_steps) ** 4
        foam = 0.45 * (1 - np.exp(-12 * ages)) + 6 * ages * np.exp(-7 * ages) * (1 - settled)
        return replace(body, colours=water_view(spill.points, spill.faces, ages, foam).colours)


def _eased(share: float) -> float:
    share = min(share, 1.0)
    return share * share * (3 - 2 * share)
