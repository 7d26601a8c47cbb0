"""The files that the toy writes and opens: skins and scenes."""

import json
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from balloon_app.balloon.views import BalloonView
from balloon_app.base.errors import UserError
from balloon_app.base.text import read_text
from balloon_app.shell.launch import Launch, Report
from balloon_app.shell.models import Tell, load_model, tell_terminal

if TYPE_CHECKING:
    from balloon_app.toy.rules.toy import Toy

SCENE_SUFFIX = ".json"
SCENE_LIMIT = 128 * 2**20  # bytes
SKIN_SUFFIXES = (".obj", ".stl", ".glb")


def write_skin(path: Path, balloon: BalloonView) -> None:
    """Ink and a model's own colours go into OBJ at the vertices and GLB in full; a plain colour into GLB."""
    from balloon_app.balloon.decor.baking import baked_colours, baked_skin_texture
    from balloon_app.making.export import write_mesh

    glb = path.suffix.lower() == ".glb"
    colours = baked_colours(balloon) if glb or balloon.painted or balloon.decoration.marks else None
    texture = baked_skin_texture(balloon) if glb else None
    write_mesh(path, balloon.positions, balloon.skin.faces, colours, texture=texture)


def write_for_printing(path: Path, balloon: BalloonView) -> None:
    """As slicers expect it: in millimetres, with z up, standing on the middle of the bed."""
    from balloon_app.making.export import write_mesh

    points = (balloon.positions - balloon.center)[:, (0, 2, 1)] * (1, -1, 1)
    write_mesh(path, points - (0, 0, points[:, 2].min()), balloon.skin.faces, millimetres=True)


def selected_balloon(toy: "Toy") -> BalloonView:
    chosen = toy.status().balloon
    if chosen is None:
        raise UserError("There is no balloon to export")
    view = next(view for view in toy.frame().balloons if view.key == chosen.key)
    return replace(view, positions=view.positions.copy())


def write_scene(path: Path, data: dict[str, Any]) -> None:
    path.write_text(json.dumps(data, separators=(",", ":")) + "\n", encoding="utf-8")


def read_scene(path: Path) -> dict[str, Any]:
    text = read_text(path, SCENE_LIMIT)
    try:
        data = json.loads(text)
    except (ValueError, RecursionError) as error:
        raise UserError(f"{path} is damaged, or is not a saved scene ({error})") from None
    if not isinstance(data, dict):
        raise UserError(f"{path} is not a saved scene")
    return data


def open_scene(path: Path) -> "Toy":
    from balloon_app.toy.rules.saving import from_data

    data = read_scene(path)
    try:
        return from_data(data)
    except UserError as error:
        raise UserError(f"{path}: {error}") from None


def make_toy(
    launch: Launch,
    default_scene: str = "balloon",
    report: Report = lambda done: None,
    tell: Tell = tell_terminal,
) -> "Toy":
    from balloon_app.toy.rules.toy import Toy

    if launch.saved:
        return open_scene(launch.saved)
    toy = Toy(
        launch.scene or default_scene, launch.look, launch.subdivisions, load_model(launch, report, tell)
    )
    if launch.composed:
        from balloon_app.toy.studio.composing import compose

        compose(toy, launch, report, tell)
    return toy
