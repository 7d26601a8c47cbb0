"""One file for each thing that a feature keeps, which sets BALLOON_PART or SCENE_PART."""

from typing import Any

from balloon_app.toy.rules.keeping.part import BalloonPart, ScenePart
from balloon_app.toy.rules.registry import collect

BALLOON_PARTS: dict[str, BalloonPart[Any]] = collect(__name__, "BALLOON_PART")
SCENE_PARTS: dict[str, ScenePart[Any]] = collect(__name__, "SCENE_PART")
