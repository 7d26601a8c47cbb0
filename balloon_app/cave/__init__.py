"""From a painted sample to a level. docs/cave-generator.md describes the stages and the data."""

from balloon_app.cave.carve.surface import Tile
from balloon_app.cave.generate import generate_level
from balloon_app.cave.level import Asset, Kind, Level
from balloon_app.cave.wfc.collapse import wave_function_collapse
from balloon_app.cave.wfc.sample import CAVES

__all__ = ["CAVES", "Asset", "Kind", "Level", "Tile", "generate_level", "wave_function_collapse"]
