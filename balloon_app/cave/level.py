"""A finished level. Lengths are in cells and places are (row, column), with row 0 at the top."""

from dataclasses import asdict, dataclass
from enum import StrEnum
from typing import Any

import numpy as np
from numpy.typing import NDArray

from balloon_app.cave.carve.surface import Layer
from balloon_app.cave.cells import BALLOON_RADIUS, Cell, Floats, Mask, Point
from balloon_app.cave.distance import RockDistance

FORMAT_VERSION = 1


class Kind(StrEnum):
    STALACTITE = "stalactite"
    MUD_BUBBLE = "mud_bubble"
    SPIDER = "spider"
    CHECKPOINT = "checkpoint"
    GAS_VENT = "gas_vent"
    EXIT = "exit"
    SQUEEZE = "squeeze"
    DEAD_END = "dead_end"
    FAIRY_LIGHT = "fairy_light"
    DRIP = "drip"
    CRYSTAL = "crystal"
    MUSHROOM = "mushroom"


@dataclass(frozen=True)
class Asset:
    """One thing in a level. docs/cave-generator.md explains `reach`, `radius` and `path` for each kind."""

    kind: Kind
    position: Cell  # always an open cell
    anchor: Point  # where it meets the rock, on an outline
    facing: Cell  # unit step from the anchor towards the position: (1, 0) hangs, (-1, 0) stands
    reach: float = 0.0  # how far it acts from the anchor, along `facing`
    radius: float = 0.0  # of its body, or of its zone
    path: tuple[Point, ...] = ()


class TrialKind(StrEnum):
    SQUEEZE = "squeeze"  # shrink to pass
    GEYSER = "geyser"  # swell to plug it, and be shot through its lid
    GATE = "gate"  # slip under its shelf, and swell to raise it
    HEADWIND = "headwind"  # bump off the pad, to cross against the wind
    BRAMBLE = "bramble"  # carry the lantern to it
    WEB = "web"  # dash through


@dataclass(frozen=True)
class Trial:
    """Something across the route that only a soft balloon gets past."""

    kind: TrialKind
    position: Point  # the middle of its throat
    heading: Point  # the unit step through it, towards the finish
    sides: tuple[float, float]  # to the cave's own rock, on the left and on the right of the heading
    lantern: Point | None = None  # where a bramble's hangs


@dataclass(frozen=True, eq=False, repr=False)
class Level:
    seed: int
    sample: str  # the sample's name
    difficulty: float
    walls: Mask
    hazards: Mask  # the red cells among the walls
    start: Cell
    finish: Cell
    route: Floats  # (n, 2) from start to finish, clear of rock and hazards
    to_finish: Floats  # for each cell, the shortest flight round rock and hazards; inf where there is none
    tile_cases: NDArray[np.uint8]  # marching-squares case of the square below and right of each cell's centre
    tiles: NDArray[np.uint8]  # its Tile
    outlines: tuple[Floats, ...]  # closed (n, 2) loops, with rock on the right of each step
    distance: RockDistance
    assets: tuple[Asset, ...]
    layers: tuple[Layer, ...]  # nearest first
    gas_range: float  # no place is a longer flight than this from a vent
    balloon_radius: float = BALLOON_RADIUS
    # These belong to the game's courses, and are not exported.
    trials: tuple[Trial, ...] = ()  # in the route's order
    fireflies: tuple[Point, ...] = ()
    floods: bool = False  # once the lantern of its last brambles is taken

    def __repr__(self) -> str:
        return (
            f"<Level {self.sample!r}, seed {self.seed}, size {self.walls.shape}, {len(self.assets)} assets>"
        )

    def to_dict(self) -> dict[str, Any]:
        """Plain data for `json.dumps`."""
        return {
            "format": "balloon-level",
            "version": FORMAT_VERSION,
            "seed": self.seed,
            "sample": self.sample,
            "difficulty": self.difficulty,
            "size": list(self.walls.shape),
            "balloon_radius": self.balloon_radius,
            "gas_range": self.gas_range,
            "start": list(self.start),
            "finish": list(self.finish),
            "walls": self.walls.astype(int).tolist(),
            "hazards": np.argwhere(self.hazards).tolist(),
            "assets": [
                {name: value if name == "kind" else _rounded(value) for name, value in asdict(asset).items()}
                for asset in self.assets
            ],
            "route": _rounded(self.route),
            "tile_cases": self.tile_cases.tolist(),
            "tiles": self.tiles.tolist(),
            "outlines": [_rounded(loop) for loop in self.outlines],
            "distance": {
                "samples_per_cell": self.distance.samples_per_cell,
                "values": _rounded(self.distance.values.astype(np.float64)),
            },
            "layers": [
                {
                    "depth": layer.depth,
                    "scroll": layer.scroll,
                    "outlines": [_rounded(o) for o in layer.outlines],
                }
                for layer in self.layers
            ],
        }


def _rounded(numbers: Any) -> Any:
    return np.round(numbers, 3).tolist()
