"""From a painted sample to a level. docs/caves.md describes the stages and the data."""

from balloon_app.cave.collapse import wave_function_collapse
from balloon_app.cave.generate import generate_level
from balloon_app.cave.level import Asset, Kind, Level
from balloon_app.cave.sample import CAVES
from balloon_app.cave.surface import Tile

__all__ = ["CAVES", "Asset", "Kind", "Level", "Tile", "generate_level", "wave_function_collapse"]
