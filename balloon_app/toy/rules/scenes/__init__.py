"""One file for each scene, which sets SCENE."""

from balloon_app.toy.rules.registry import collect
from balloon_app.toy.rules.scenes.scene import ToyScene

SCENES: dict[str, ToyScene] = collect(__name__, "SCENE")
