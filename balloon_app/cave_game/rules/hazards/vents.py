"""Gas vents, which refill the balloon and blow it along their plumes."""

from balloon_app.cave import Asset
from balloon_app.cave_game.rules.cavern import Cavern
from balloon_app.cave_game.rules.events import CaveEventKind
from balloon_app.cave_game.rules.frame import VentView
from balloon_app.cave_game.rules.hero.flyer import Flyer
from balloon_app.cave_game.rules.space import CELL, in_space, point_at

PLUME_SPEED = 0.85  # m/s at the mouth, fading to nothing at its reach
PLUME_WIDTH = 0.26  # m each side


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
