"""A toy as plain data, and back. A balloon's pose and speed are kept; its wobble is not."""

from dataclasses import asdict
from typing import Any

import numpy as np

from balloon_app.balloon.arithmetic import as_vector
from balloon_app.balloon.looks import look_named
from balloon_app.base.errors import UserError, checked_array, checked_integer, checked_number
from balloon_app.mesh.icosphere import MAX_SUBDIVISIONS
from balloon_app.mesh.skin import REGION_COUNT, Skin
from balloon_app.toy.rules import room
from balloon_app.toy.rules.balloons.form import MIN_SUBDIVISIONS, Form
from balloon_app.toy.rules.balloons.let_go import LIMP_FILL
from balloon_app.toy.rules.balloons.spec import BalloonSpec
from balloon_app.toy.rules.balloons.toy_balloon import ToyBalloon
from balloon_app.toy.rules.balloons.tuning import Tuning
from balloon_app.toy.rules.playroom import MAX_BALLOONS, Playroom
from balloon_app.toy.rules.spatial import inside_room
from balloon_app.toy.rules.toy import Toy

FORMAT = "balloon-scene"
VERSION = 1
PUFFING_TICKS = (10, 240)  # at least and at most, for a model to swell from its rest shape
PUFFED = 2e-4  # of its volume a tick: it has all but stopped
FURTHEST = 10 * room.HALF_WIDTH  # m


def to_data(toy: Toy) -> dict[str, Any]:
    forms = [toy.spawner.form, *(balloon.form for balloon in toy.playroom.balloons)]
    models = list(dict.fromkeys(form.model for form in forms if form.model))
    return {
        "format": FORMAT,
        "version": VERSION,
        "scene": toy.scene.name,
        "look": toy.spawner.look and str(toy.spawner.look),
        **_form_data(toy.spawner.form, models),
        "score": toy.rules.score,
        "best": toy.rules.best,
        "balloons": [_balloon_data(toy.playroom, balloon, models) for balloon in toy.playroom.balloons],
        "models": [_model_data(model) for model in models],
    }


def from_data(data: Any) -> Toy:
    if not isinstance(data, dict) or data.get("format") != FORMAT:
        raise UserError("it is not a Balloon scene")
    version = data.get("version")
    if isinstance(version, int) and version > VERSION:
        raise UserError(
            f"it was saved by a newer Balloon (scene version {version}; this one reads up to {VERSION})"
        )
    try:
        checked_integer("version", version, 1, VERSION)
        return _restore(data)
    except KeyError as error:
        raise UserError(f"it is damaged: {error} is missing") from None
    except (TypeError, ValueError) as error:
        raise UserError(f"it is damaged: {error}") from None


def _model_data(model: Skin) -> dict[str, Any]:
    return {
        "vertices": model.vertices.round(7).tolist(),
        "faces": model.faces.tolist(),
        "colours": None if model.colours is None else model.colours.round(4).tolist(),
    }


def _form_data(form: Form, models: list[Skin]) -> dict[str, Any]:
    return {"subdivisions": form.subdivisions, "model": models.index(form.model) if form.model else None}


def _balloon_data(playroom: Playroom, balloon: ToyBalloon, models: list[Skin]) -> dict[str, Any]:
    body, string = balloon.body, balloon.string
    anchor = string.anchor if string else None
    return {
        **_form_data(balloon.form, models),
        "look": str(balloon.look),
        "colour": list(balloon.colour),
        "painted": balloon.painted,
        "helium": balloon.helium,
        "tuning": asdict(balloon.tuning),
        "inflation": body.inflation,
        "regions": [list(region) for region in body.regions],
        "center": balloon.center.tolist(),
        "velocity": balloon.velocity.tolist(),
        "rotation": balloon.rotation.tolist(),
        "string": string and {"length": string.length, "anchor": None if anchor is None else anchor.tolist()},
        "open_neck": balloon.jet,
        "limp": balloon.limp,
        "hovers": balloon is playroom.hero,
        "selected": balloon is playroom.selected,
    }


def _restore(data: dict[str, Any]) -> Toy:
    checked_integer("the number of models", len(data["models"]), 0, MAX_BALLOONS + 1)
    models = [_restore_model(entry) for entry in data["models"]]
    form = _restore_form(data, models)
    toy = Toy(str(data["scene"]).lower(), data["look"], form.subdivisions, form.model)
    toy.rules.score, toy.rules.best = (
        checked_integer(name, data[name], 0, 10**9) for name in ("score", "best")
    )
    checked_integer("the number of balloons", len(data["balloons"]), 0, MAX_BALLOONS)
    playroom = toy.playroom
    playroom.clear()
    selected = None
    for entry in data["balloons"]:
        balloon = _restore_balloon(playroom, entry, _restore_form(entry, models))
        playroom.hero = balloon if _flag(entry, "hovers") else playroom.hero
        selected = balloon if _flag(entry, "selected") else selected
    _puff_up(playroom)
    playroom.selected = selected or playroom.selected
    if playroom.selected:
        toy.spawner.remember(playroom.selected)
    toy.reframe()
    return toy


def _puff_up(playroom: Playroom) -> None:
    """A model is fuller than its rest shape. Let it swell now, with every balloon held where it was saved."""
    models = [balloon.body for balloon in playroom.balloons if balloon.form.model]
    if not models:
        return
    poses = [(balloon, balloon.center, balloon.rotation, balloon.velocity) for balloon in playroom.balloons]
    for tick in range(PUFFING_TICKS[1]):
        volumes = [body.volume for body in models]
        playroom.world.step()
        done = tick >= PUFFING_TICKS[0] and np.allclose([body.volume for body in models], volumes, PUFFED, 0)
        for balloon, center, rotation, _ in poses:
            body = balloon.body
            points = (body.positions - body.center) @ body.rotation @ rotation.T + center
            body.set_state(points, np.zeros_like(points))
        if done:
            break
    for balloon, _, _, velocity in poses:
        points = balloon.body.positions
        balloon.body.set_state(points, np.broadcast_to(velocity, points.shape))
        balloon.observe(jumped=True)


def _flag(entry: dict[str, Any], name: str) -> bool:
    if not isinstance(entry[name], bool):
        raise ValueError(f"{name} must be true or false, not {entry[name]!r:.40}")
    return bool(entry[name])


def _restore_model(entry: dict[str, Any]) -> Skin:
    vertices = checked_array("a model's vertices", entry["vertices"], (-1, 3), room.HEIGHT / 2, "m")
    return Skin(vertices, entry["faces"], entry["colours"])


def _restore_form(entry: dict[str, Any], models: list[Skin]) -> Form:
    subdivisions = checked_integer("subdivisions", entry["subdivisions"], MIN_SUBDIVISIONS, MAX_SUBDIVISIONS)
    index = entry["model"]
    return Form(
        subdivisions, None if index is None else models[checked_integer("model", index, 0, len(models) - 1)]
    )


def _restore_balloon(playroom: Playroom, entry: dict[str, Any], form: Form) -> ToyBalloon:
    center = inside_room(checked_array("center", entry["center"], (3,), FURTHEST, "m"), 0)
    red, green, blue = (checked_number("colour", channel, 0, 1) for channel in entry["colour"])
    rotation = checked_array("rotation", entry["rotation"], (3, 3), 1.001)
    if not np.allclose(rotation @ rotation.T, np.eye(3), atol=0.01) or np.linalg.det(rotation) < 0:
        raise ValueError("rotation must be a rotation matrix")
    balloon = playroom.add(
        BalloonSpec(as_vector(center), (red, green, blue), _flag(entry, "helium"), entry["inflation"]),
        look_named(entry["look"]),
        form,
        Tuning(**entry["tuning"]),
    )
    balloon.painted &= _flag(entry, "painted")
    body = balloon.body
    for region, (bump, spike) in enumerate(checked_array("regions", entry["regions"], (REGION_COUNT, 2), 1)):
        body.set_region(region, bump, spike)
    body.finish_easing()
    velocity = checked_array("velocity", entry["velocity"], (3,), 200, "m/s")
    shape = body.rest_shape * (balloon.size / body.scale)
    body.set_state(shape @ rotation.T + center, np.broadcast_to(velocity, shape.shape))
    balloon.drop_string()
    if string := entry["string"]:
        anchor = (
            None
            if string["anchor"] is None
            else inside_room(checked_array("anchor", string["anchor"], (3,), FURTHEST, "m"), 0)
        )
        balloon.attach_string(anchor, string["length"])
    if entry["open_neck"] is not None:
        balloon.jet = checked_number("open_neck", entry["open_neck"], 1e-6, 1e-2, "m²")
    if _flag(entry, "limp"):
        body.fill = LIMP_FILL
    balloon.observe(jumped=True)
    return balloon
