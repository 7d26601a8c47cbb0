"""Cracks, both the cave's own short cuts and those across the route. The rock and the skin do the work."""

from balloon_app.cave import Kind, Level
from balloon_app.cave.level import TrialKind
from balloon_app.cave_game.rules.cavern import Cavern
from balloon_app.cave_game.rules.events import CaveEventKind
from balloon_app.cave_game.rules.hero.flyer import Flyer
from balloon_app.cave_game.rules.space import CELL, heading, point_at

THROUGH = 0.2  # m past its throat


def cracks_of(level: Level) -> list[tuple[complex, complex]]:
    """Each one's throat, and the way through it towards the exit."""
    cracks = []
    for asset in level.assets:
        if asset.kind == Kind.SQUEEZE:
            near, far = map(point_at, asset.path)
            way = heading(far - near)
            cracks.append((near + way * ((point_at(asset.position) - near) / way).real, way))
    built = [trial for trial in level.trials if trial.kind == TrialKind.SQUEEZE]
    return cracks + [(point_at(trial.position), point_at(trial.heading) / CELL) for trial in built]


class Crack:
    """Notices when the balloon has gone right through, either way."""

    def __init__(self, cavern: Cavern, throat: complex, way: complex) -> None:
        self._cavern, self.throat, self.way = cavern, throat, way
        self.passed = False
        self._came_from = 0  # -1 or 1, while the balloon is near
        self._entered = False

    def tick(self, flyer: Flyer | None) -> None:
        here = (flyer.body.center - self.throat) / self.way if flyer else 9 + 0j
        if abs(here) > 0.8:
            self._came_from, self._entered = 0, False
        elif abs(here.real) < THROUGH:
            self._entered |= abs(here) < 0.12
        else:
            side = 1 if here.real > 0 else -1
            if self._entered and side == -self._came_from:
                self.passed = True
                self._cavern.emit(CaveEventKind.SQUEEZED, self.throat)
            self._came_from, self._entered = side, False
