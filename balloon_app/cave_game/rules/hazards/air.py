"""Moving air: the vents' plumes, gusts along the route, and the breath that rises through a crack."""

import numpy as np

from balloon_app.cave import Asset
from balloon_app.cave_game.rules.campaign import Topic
from balloon_app.cave_game.rules.cavern import Cavern
from balloon_app.cave_game.rules.events import CaveEventKind
from balloon_app.cave_game.rules.frame import DraughtView, HazardState, VentView
from balloon_app.cave_game.rules.hazards.hazard import Actor
from balloon_app.cave_game.rules.hero.flyer import Flyer
from balloon_app.cave_game.rules.space import CELL, Floats, Points, clamp, in_space, point_at

PLUME_SPEED = 0.85  # m/s at the mouth, fading to nothing at its reach
PLUME_WIDTH = 0.26  # m each side

GUST_SPEED = (1.25, 1.65)  # m/s at difficulty 0 and 1: more than the balloon can fly against
CALM_SECONDS = (2.2, 1.4)
STIR_SECONDS = 1.2
GUST_SECONDS = 2.2
STIR_STRENGTH = 0.12  # of a gust
CRACK_SPEED = 1.25  # m/s: it lifts a deflated balloon
EDGE = 0.2  # m over which a draught fades at its sides and ends


class GasVent:
    def __init__(self, cavern: Cavern, index: int, asset: Asset) -> None:
        self._cavern, self._index = cavern, index
        self.mouth, self._direction = point_at(asset.anchor), point_at(asset.facing) / CELL
        self._middle, self._radius = point_at(asset.position), asset.radius * CELL
        self._reach = asset.reach * CELL
        self._refilling = False

    def tick(self, flyer: Flyer | None) -> complex:
        """Returns the wind that the balloon feels."""
        self._refilling = False
        self._cavern.emit(CaveEventKind.VENT, self.mouth, source=self._index)
        if flyer is None:
            return 0j
        center = flyer.body.center
        local = (center - self.mouth) / self._direction  # along the plume, and across it
        in_plume = 0 < local.real < self._reach and abs(local.imag) < PLUME_WIDTH
        near = abs(center - self._middle) < self._radius + flyer.body.radius
        if not (
            (in_plume or near) and self._cavern.rock.in_sight(center, self.mouth + self._direction * CELL)
        ):
            return 0j
        self._refilling = flyer.refill()
        strength = (1 - local.real / self._reach) * (1 - (local.imag / PLUME_WIDTH) ** 2) if in_plume else 0
        return self._direction * PLUME_SPEED * strength

    def view(self) -> VentView:
        mouth, direction = in_space(self.mouth), in_space(self._direction)
        return VentView(self._index, mouth, direction, self._reach, self._refilling)


class Draught(Actor):
    """Wind along a path, out to `radii` from it. It comes in gusts unless it is `steady`."""

    def __init__(self, cavern: Cavern, index: int, path: Points, radii: Floats, steady: bool = False) -> None:
        super().__init__(cavern)
        self._index, self.path, self._radii, self.steady = index, path, radii, steady
        self.middle = complex(path[len(path) // 2])
        self._bound = float(np.abs(path - self.middle).max() + radii.max())
        steps = np.gradient(path)
        self._ways = steps / np.abs(steps)
        self._drawn = np.column_stack([path.real, path.imag, np.zeros(len(path))]).astype(np.float32)
        if steady:
            self.begin(HazardState.STRIKING)
        else:
            self.begin(HazardState.IDLE, cavern.random.uniform(0.5, 4.0))

    @property
    def strength(self) -> float:
        if self.steady:
            return 0.5
        if self.act == HazardState.STRIKING:
            return max(clamp(min(self.elapsed, self.duration - self.elapsed) / 0.3), STIR_STRENGTH)
        return STIR_STRENGTH * self.progress if self.act == HazardState.WARNING else 0.0

    @property
    def speed(self) -> float:
        return CRACK_SPEED if self.steady else self.cavern.scaled(GUST_SPEED) * self.strength

    def tick(self) -> None:
        cavern = self.cavern
        finished = self.advance()
        if self.act == HazardState.IDLE and Topic.GUSTS in cavern.held_back:
            return
        if finished and self.act == HazardState.IDLE:
            self.begin(HazardState.WARNING, STIR_SECONDS)
            cavern.emit(CaveEventKind.GUST_WARNING, self._nearest(cavern.listener), source=self._index)
        elif finished and self.act == HazardState.WARNING:
            self.begin(HazardState.STRIKING, GUST_SECONDS)
        elif finished:
            self.begin(HazardState.IDLE, cavern.scaled(CALM_SECONDS))
        if self.strength and cavern.near(self.middle):
            cavern.emit(
                CaveEventKind.DRAUGHT, self._nearest(cavern.listener), self.strength, source=self._index
            )

    def flow(self, point: complex) -> complex:
        """The way that it blows here, at length 1 in the thick of it and 0 outside."""
        if abs(point - self.middle) > self._bound:
            return 0j
        nearest = int(np.abs(self.path - point).argmin())
        offset = complex((point - self.path[nearest]) / self._ways[nearest])
        beyond = abs(offset.real) if nearest in (0, len(self.path) - 1) else 0.0
        inside = clamp((self._radii[nearest] - abs(offset.imag)) / EDGE) * clamp(1 - beyond / EDGE)
        return complex(self._ways[nearest] * inside)

    def view(self) -> DraughtView:
        radius = float(self._radii.mean()) - EDGE
        return DraughtView(self._drawn, radius, self.strength, self.act, self.progress, self.steady)

    def _nearest(self, point: complex) -> complex:
        return complex(self.path[np.abs(self.path - point).argmin()])
