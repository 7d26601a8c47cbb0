"""One file for each thing that a feature keeps, which sets BALLOON_PART or SCENE_PART."""

from typing import Any

from balloon_app.base.registry import collect
from balloon_app.toy.rules.keeping.part import BalloonPart, ScenePart

BALLOON_PARTS: dict[str, BalloonPart[Any]] = collect("BALLOON_PART", "toy.rules.keeping.parts.*")
SCENE_PARTS: dict[str, ScenePart[Any]] = collect("SCENE_PART", "toy.rules.keeping.parts.*")
