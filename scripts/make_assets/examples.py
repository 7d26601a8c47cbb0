"""Run the code in docs/examples.md, and draw where each example ends. Needs the `benchmark` extra."""

import re
from pathlib import Path
from typing import Any

import numpy as np
import trimesh
from matplotlib.collections import PolyCollection
from matplotlib.colors import to_rgb
from matplotlib.figure import Figure
from scipy.spatial.transform import Rotation

from balloon_app import Box
from balloon_app.mesh.geometry import Floats, Indices, face_vectors, unit_rows

DOCS = Path(__file__).resolve().parents[2] / "docs"
VIEW = Rotation.from_euler("yx", (-20, 14), degrees=True)
LIGHT = unit_rows(np.array([-0.4, 0.7, 0.6]))
PAPER, WOOD = "#f6f0e6", "#c9975b"
COLOURS = ("#e4405f", "#f5b53d", "#3fa7d6", "#59b36b", "#9b6bd3")


class Sketch:
    """Each thing is drawn over those before it."""

    def __init__(self) -> None:
        self._figure = Figure(figsize=(6, 3.6), facecolor=PAPER)
        self._axes = self._figure.add_axes((0, 0, 1, 1), aspect="equal")
        self._axes.set_axis_off()

    def mesh(self, vertices: Floats, faces: Indices, colour: str, strength: float = 1.0) -> None:
        seen = VIEW.apply(np.array(vertices))
        normals = unit_rows(face_vectors(seen, faces))
        order = [face for face in np.argsort(seen[faces, 2].mean(axis=1)) if normals[face, 2] > 0]
        shades = np.outer(0.72 + 0.28 * normals[order] @ LIGHT, to_rgb(colour))
        shades = strength * shades + (1 - strength) * np.array(to_rgb(PAPER))
        self._axes.add_collection(PolyCollection(seen[faces[order], :2], color=shades, linewidths=0.3))

    def box(self, box: Box) -> None:
        mesh = trimesh.creation.box(box.size)
        self.mesh(mesh.vertices @ box.rotation.T + box.position, mesh.faces, WOOD)

    def line(self, points: Floats) -> None:
        self._axes.plot(*VIEW.apply(points)[:, :2].T, color="#555", linewidth=0.7, zorder=0)

    def trail(self, poses: list[Floats], faces: Indices) -> None:
        for pose, strength in zip(poses, np.linspace(0.25, 1, len(poses)), strict=True):
            self.mesh(pose, faces, COLOURS[0], strength)

    def save(self, name: str) -> None:
        self._axes.autoscale_view()
        self._figure.savefig(DOCS / "images" / f"example-{name}.png", dpi=90)


def bunch(sketch: Sketch, made: dict[str, Any]) -> None:
    sketch.box(made["basket"].shape)
    for string in made["strings"]:
        sketch.line(string.points)
    balloons = sorted(made["world"].balloons, key=lambda balloon: VIEW.apply(balloon.center)[2])
    for balloon, colour in zip(balloons, COLOURS, strict=True):
        sketch.mesh(balloon.positions, balloon.skin.faces, colour)


def level(sketch: Sketch, made: dict[str, Any]) -> None:
    for step in made["steps"]:
        sketch.mesh(step.vertices, step.faces, WOOD)
    sketch.trail(made["trail"], made["skin"].faces)


def loop(sketch: Sketch, made: dict[str, Any]) -> None:
    sketch.trail(made["trail"], made["skin"].faces)
    sketch.box(made["paddle"])


def main() -> None:
    made: dict[str, Any] = {}
    examples = re.findall(r"```python\n(.*?)```", (DOCS / "examples.md").read_text("utf-8"), re.DOTALL)
    for code, draw in zip(examples, (bunch, level, loop), strict=True):
        exec(code, made)
        sketch = Sketch()
        draw(sketch, made)
        sketch.save(draw.__name__)


if __name__ == "__main__":
    main()
