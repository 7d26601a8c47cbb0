"""One file for each scene, which sets SCENE. A feature keeps its own in scene.py.

`balloon --help` and the empty window wait for these files, so they must not load the solver.
"""

from balloon_app.base.registry import collect
from balloon_app.toy.rules.scene import ToyScene

SCENES: dict[str, ToyScene] = collect("SCENE", "toy.scenes.*", "toy.features.*.scene")
