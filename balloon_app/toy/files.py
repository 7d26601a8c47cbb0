"""The files that the toy writes and opens: skins and scenes."""

import json
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from balloon_app.base import codec
from balloon_app.base.errors import UserError
from balloon_app.scene.frame import BalloonView
from balloon_app.shell.launch import Launch, Report
from balloon_app.shell.models import Tell, load_model, tell_terminal

if TYPE_CHECKING:
    from balloon_app.toy.rules.toy import Toy

SCENE_SUFFIX, GUIDE_SUFFIX = ".json", ".toml"
SCENE_LIMIT = 128 * 2**20  # bytes
SKIN_SUFFIXES = (".obj", ".stl", ".glb")


def write_skin(path: Path, *balloons: BalloonView) -> None:
    """Ink and a model's own colours go into OBJ at the vertices and GLB in full; a plain colour into GLB."""
    from balloon_app.making.export import write_mesh
    from balloon_app.toy.figure_mesh import joined_colours, joined_mesh, joined_texture, with_beads

    glb, parts = path.suffix.lower() == ".glb", with_beads(balloons)
    coloured = glb or any(one.painted or one.decoration.marks or one.ends for one in balloons)
    colours = joined_colours(parts) if coloured else None
    write_mesh(path, *joined_mesh(parts), colours, texture=joined_texture(parts) if glb else None)


def write_for_printing(path: Path, *balloons: BalloonView) -> None:
    """As slicers expect it: in millimetres, with z up, standing on the middle of the bed."""
    from balloon_app.making.export import write_mesh
    from balloon_app.toy.figure_mesh import joined_mesh, with_beads

    points, faces = joined_mesh(with_beads(balloons))
    middle = np.mean([one.center for one in balloons], axis=0)
    points = (points - middle)[:, (0, 2, 1)] * (1, -1, 1)
    write_mesh(path, points - (0, 0, points[:, 2].min()), faces, millimetres=True)


def selected_balloons(toy: "Toy") -> list[BalloonView]:
    """The one last touched, with the rest of its group."""
    chosen = toy.room.selected
    if chosen is None:
        raise UserError("There is no balloon to export")
    arrays = toy.room.balloons.arrays()
    return [arrays[one.row] for one in toy.room.balloons.group_of(chosen)]


def write_scene(path: Path, data: dict[str, Any]) -> None:
    path.write_text(json.dumps(data, separators=(",", ":")) + "\n", encoding="utf-8")


def read_scene(path: Path) -> codec.Table:
    from balloon_app.toy.scene_file import FORMAT, VERSION

    return codec.read_json(path, FORMAT, VERSION, SCENE_LIMIT)


def open_guide(path: Path) -> "Toy":
    from balloon_app.toy.features.twisting.actions import ChooseGuide
    from balloon_app.toy.features.twisting.guide import read_guide
    from balloon_app.toy.rules.toy import Toy

    choice, toy = ChooseGuide(read_guide(path)), Toy("twist")
    choice.apply(toy.rules)
    return toy


def open_scene(path: Path) -> "Toy":
    """A saved one, or the twisting scene with a guide."""
    from balloon_app.toy.scene_file import from_data

    if path.suffix.lower() == GUIDE_SUFFIX:
        return open_guide(path)
    return from_data(read_scene(path), path)


def make_toy(
    launch: Launch,
    default_scene: str = "balloon",
    report: Report = lambda done: None,
    tell: Tell = tell_terminal,
) -> "Toy":
    from balloon_app.toy.features.cards.card import Card
    from balloon_app.toy.features.cards.rules.banner import LINE_SIZES
    from balloon_app.toy.rules.toy import Toy

    if launch.saved:
        toy = open_scene(launch.saved)
    else:
        model = load_model(launch, report, tell)
        toy = Toy(launch.scene or default_scene, launch.look, launch.subdivisions, model)
    if launch.decor and not launch.line_sizes:  # Beside decorations, letters are of the size that shops sell.
        launch = replace(launch, line_sizes=(LINE_SIZES[1],) * len(launch.text.splitlines()))
    if launch.composed or launch.card:
        from balloon_app.toy.features.cards.composing import chosen_card, compose

        if launch.composed:
            compose(toy, launch, report, tell)
        if launch.card:
            Card.put(toy.rules, chosen_card(toy.room.options[Card], launch))
    if launch.decor:
        from balloon_app.toy.features.garlands.composing import decorate

        decorate(toy, launch.decor, tell)
    return toy
