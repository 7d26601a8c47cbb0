"""A scene's own things: its furniture, its crowd or its apparatus."""

from typing import Any

from balloon_app.base.errors import checked_array
from balloon_app.scene.attachments import Attachments
from balloon_app.toy.rules.keeping.part import ScenePart
from balloon_app.toy.rules.scene import SceneRules, Setup

_LARGEST = 1e9


def _put(rules: SceneRules, setup: Setup | None) -> None:
    if setup:
        rules.set_up(setup)


def _write(setup: Setup, _: Attachments) -> Any:
    return {"choices": list(setup.choices), "poses": setup.poses.ravel().tolist()}


def _read(data: Any, _: Attachments) -> Setup:
    choices, poses = (checked_array(name, data[name], (-1,), _LARGEST) for name in ("choices", "poses"))
    return Setup(tuple(choices.tolist()), poses)


SCENE_PART = ScenePart("setup", 50, lambda rules: rules.setup, _put, _write, _read)
