"""A toy as plain data, and back. A balloon's pose and speed are kept; a soft one's wobble is not."""

from collections.abc import Callable, Mapping
from dataclasses import asdict
from typing import Any

import numpy as np

from balloon_app.base.errors import UserError, checked_array, checked_integer, checked_number
from balloon_app.base.vectors import as_vector
from balloon_app.mesh.geometry import Floats
from balloon_app.mesh.icosphere import MAX_SUBDIVISIONS
from balloon_app.mesh.skin import REGION_COUNT, Skin
from balloon_app.mesh.texture import SkinTexture
from balloon_app.scene.attachments import Attachments
from balloon_app.scene.form import MIN_SUBDIVISIONS, SCALE_RANGE, Form
from balloon_app.scene.kinds import KINDS
from balloon_app.scene.looks import look_named
from balloon_app.scene.tuning import Tuning
from balloon_app.toy.features.cards.card import CARD, Card
from balloon_app.toy.rules import room_plan
from balloon_app.toy.rules.keeping.parts import BALLOON_PARTS, SCENE_PARTS
from balloon_app.toy.rules.keeping.snapshot import KeptBalloon, Posture, Snapshot, restore, take_snapshot
from balloon_app.toy.rules.room import MAX_BALLOONS, Room
from balloon_app.toy.rules.spatial import inside_room
from balloon_app.toy.rules.station import Station
from balloon_app.toy.rules.toy import Toy

FORMAT = "balloon-scene"
VERSION = 2
PUFFING_TICKS = (10, 240)  # at least and at most, for a model to swell from its rest shape
PUFFED = 2e-4  # of its volume a tick: it has all but stopped
FURTHEST = 10 * room_plan.HALF_WIDTH  # m

Data = dict[str, Any]


def to_data(toy: Toy) -> Data:
    return prepare_data(toy)()


def prepare_data(toy: Toy) -> Callable[[], Data]:
    """Takes the scene now, which is quick. The slow rest may be called on any thread, while play goes on."""
    snapshot, form, look = take_snapshot(toy.rules), toy.spawner.form, toy.spawner.look
    heading = {"format": FORMAT, "version": VERSION, "scene": toy.scene.name, "look": look and str(look)}
    heading |= {"score": toy.rules.score, "best": toy.rules.best}
    heading["card"] = (card := toy.room.options.get(CARD)) and asdict(card)

    def finish() -> Data:
        attachments, balloons = Attachments(), snapshot.balloons.values()
        forms = [form, *(kept.form for kept in balloons)]
        models = list(dict.fromkeys(one.model for one in forms if one.model))
        return {
            **heading,
            **_form_data(form, models),
            "selected": snapshot.selected,
            "balloons": [_balloon_data(kept, models, attachments) for kept in balloons],
            "models": [_model_data(model, attachments) for model in models],
            "parts": _parts_data(SCENE_PARTS, snapshot.parts, attachments),
            "attachments": attachments.texts(),
        }

    return finish


def from_data(data: Any) -> Toy:
    if not isinstance(data, dict) or data.get("format") != FORMAT:
        raise UserError("it is not a Balloon scene")
    version = data.get("version")
    if isinstance(version, int) and version > VERSION:
        raise UserError(
            f"it was saved by a newer Balloon (scene version {version}; this one reads up to {VERSION})"
        )
    try:
        return _restore(_migrated(data) if checked_integer("version", version, 1, VERSION) == 1 else data)
    except KeyError as error:
        raise UserError(f"it is damaged: {error} is missing") from None
    except (TypeError, ValueError, OverflowError) as error:
        raise UserError(f"it is damaged: {error}") from None


def _migrated(old: Data) -> Data:
    """Version 1 had only soft balloons, and spelt its models out."""
    attachments = Attachments()
    plain = {"stuff": "wobbly", "scale": 1, "station": None, "points": None, "parts": {}}
    balloons = [{**entry, **plain, "identity": number} for number, entry in enumerate(old["balloons"], 1)]
    models = [Skin(entry["vertices"], entry["faces"], entry["colours"]) for entry in old["models"]]
    return old | {
        "scale": 1,
        "selected": next((entry["identity"] for entry in balloons if _flag(entry, "selected")), None),
        "balloons": balloons,
        "models": [_model_data(model, attachments) for model in models],
        "parts": {},
        "attachments": attachments.texts(),
    }


def _model_data(model: Skin, attachments: Attachments) -> Data:
    return {
        "vertices": attachments.add_array(model.vertices, "<f8"),
        "faces": attachments.add_array(model.faces, "<i4"),
        "colours": None if model.colours is None else attachments.add_array(model.colours),
        "texture": model.texture and _texture_data(model.texture, attachments),
        "filled": None if model.filled is None else attachments.add_array(model.filled),
    }


def _texture_data(texture: SkinTexture, attachments: Attachments) -> Data:
    return {"picture": attachments.add(texture.png), "uv": attachments.add_array(texture.uv)}


def _form_data(form: Form, models: list[Skin]) -> Data:
    model = models.index(form.model) if form.model else None
    return {"subdivisions": form.subdivisions, "model": model, "scale": form.scale}


def _parts_data(parts: Mapping[str, Any], values: Data, attachments: Attachments) -> Data:
    return {name: parts[name].write(value, attachments) for name, value in values.items()}


def _balloon_data(kept: KeptBalloon, models: list[Skin], attachments: Attachments) -> Data:
    posture, station = kept.posture, kept.station
    return {
        "identity": kept.identity,
        **_form_data(kept.form, models),
        "stuff": kept.kind,
        "look": str(kept.look),
        "colour": list(kept.colour),
        "painted": kept.painted,
        "helium": kept.helium,
        "tuning": asdict(kept.tuning),
        "inflation": kept.inflation,
        "regions": [list(region) for region in kept.regions],
        "center": posture.center.tolist(),
        "velocity": posture.velocity.tolist(),
        "rotation": posture.rotation.tolist(),
        "points": None if posture.points is None else attachments.add_array(posture.points),
        "string": kept.string and {"anchor": kept.string[0], "length": kept.string[1]},
        "open_neck": kept.jet,
        "limp": kept.limp,
        "hovers": kept.hovers,
        "station": station and {"center": station.position, "rotation": station.axes},
        "parts": _parts_data(BALLOON_PARTS, kept.parts, attachments),
    }


def _restore(data: Data) -> Toy:
    attachments = Attachments(data["attachments"])
    checked_integer("the number of models", len(data["models"]), 0, MAX_BALLOONS + 1)
    checked_integer("the number of balloons", len(data["balloons"]), 0, MAX_BALLOONS)
    models = [_read_model(entry, attachments) for entry in data["models"]]
    form = _read_form(data, models)
    balloons = [_read_balloon(entry, models, attachments) for entry in data["balloons"]]
    if len({kept.identity for kept in balloons}) < len(balloons):
        raise ValueError("two balloons have one identity")
    toy = Toy(str(data["scene"]).lower(), data["look"], form.subdivisions, form.model)
    toy.rules.score, toy.rules.best = (
        checked_integer(name, data[name], 0, 10**9) for name in ("score", "best")
    )
    toy.room.clear()
    parts = _read_parts(SCENE_PARTS, data["parts"], attachments)
    restore(
        toy.rules, Snapshot({kept.identity: kept for kept in balloons}, parts, data["selected"]), afresh=True
    )
    _puff_up(toy.room)
    if data.get("card"):
        toy.room.options[CARD] = Card.read(data["card"])
    if toy.room.selected:
        toy.spawner.remember(toy.room.selected)
    toy.reframe()
    return toy


def _puff_up(room: Room) -> None:
    """A model is fuller than its rest shape. Let it swell now, with every balloon held where it was saved."""
    models = [one.body for one in room.balloons if one.form.model and not one.kind.keeps_points]
    if not models:
        return
    poses = [(balloon, balloon.center, balloon.rotation, balloon.velocity) for balloon in room.balloons]
    for tick in range(PUFFING_TICKS[1]):
        volumes = [body.volume for body in models]
        room.world.step()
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


def _flag(entry: Data, name: str) -> bool:
    if not isinstance(entry[name], bool):
        raise ValueError(f"{name} must be true or false, not {entry[name]!r:.40}")
    return bool(entry[name])


def _read_point(entry: Data, name: str) -> Floats:
    return inside_room(checked_array(name, entry[name], (3,), FURTHEST, "m"), 0)


def _read_rotation(entry: Data) -> Floats:
    rotation = checked_array("rotation", entry["rotation"], (3, 3), 1.001)
    if not np.allclose(rotation @ rotation.T, np.eye(3), atol=0.01) or np.linalg.det(rotation) < 0:
        raise ValueError("rotation must be a rotation matrix")
    return rotation


def _read_model(entry: Data, attachments: Attachments) -> Skin:
    vertices = attachments.array(entry["vertices"], 3, "<f8")
    return Skin(
        checked_array("a model's vertices", vertices, (-1, 3), room_plan.HEIGHT, "m"),
        attachments.array(entry["faces"], 3, "<i4"),
        None if entry["colours"] is None else attachments.array(entry["colours"], 3),
        _read_texture(entry["texture"], attachments) if entry.get("texture") else None,
        None if entry.get("filled") is None else attachments.array(entry["filled"], 3),
    )


def _read_texture(entry: Data, attachments: Attachments) -> SkinTexture:
    uv = attachments.array(entry["uv"], 6).astype(np.float32).reshape(-1, 3, 2)
    return SkinTexture.of_png(attachments.content(entry["picture"]), uv)


def _read_form(entry: Data, models: list[Skin]) -> Form:
    subdivisions = checked_integer("subdivisions", entry["subdivisions"], MIN_SUBDIVISIONS, MAX_SUBDIVISIONS)
    index = entry["model"]
    model = None if index is None else models[checked_integer("model", index, 0, len(models) - 1)]
    return Form(subdivisions, model, scale=checked_number("scale", entry["scale"], *SCALE_RANGE))


def _read_parts(parts: Mapping[str, Any], data: Data, attachments: Attachments) -> Data:
    if unknown := dict(data).keys() - parts.keys():
        raise ValueError(f"{min(unknown)!r:.40} is nothing that a scene holds")
    return {name: parts[name].read(data[name], attachments) for name in data}


def _read_balloon(entry: Data, models: list[Skin], attachments: Attachments) -> KeptBalloon:
    form, kind = _read_form(entry, models), str(entry["stuff"]).lower()
    if kind not in KINDS:
        raise ValueError(f"stuff must be one of {', '.join(KINDS)}, not {kind!r:.40}")
    red, green, blue = (checked_number("colour", channel, 0, 1) for channel in entry["colour"])
    regions = checked_array("regions", entry["regions"], (REGION_COUNT, 2), 1)
    string, station, points, jet = (entry[name] for name in ("string", "station", "points", "open_neck"))
    if points is not None:
        points = checked_array("points", attachments.array(points, 3), (-1, 3), FURTHEST, "m")
    if string:
        anchor = None if string["anchor"] is None else as_vector(_read_point(string, "anchor"))
        string = anchor, string["length"]
    velocity = checked_array("velocity", entry["velocity"], (3,), 200, "m/s")
    return KeptBalloon(
        identity=checked_integer("identity", entry["identity"], 1, 10**9),
        form=form,
        kind=kind,
        look=look_named(entry["look"]),
        colour=(red, green, blue),
        painted=_flag(entry, "painted"),
        helium=_flag(entry, "helium"),
        tuning=Tuning(**entry["tuning"]),
        inflation=checked_number("inflation", entry["inflation"], *KINDS[kind].inflation_range),
        regions=tuple(map(tuple, regions.tolist())),
        string=string or None,
        jet=None if jet is None else checked_number("open_neck", jet, 1e-6, 1e-2, "m²"),
        limp=_flag(entry, "limp"),
        hovers=_flag(entry, "hovers"),
        station=Station.at(_read_point(station, "center"), _read_rotation(station)) if station else None,
        parts=_read_parts(BALLOON_PARTS, entry["parts"], attachments),
        posture=Posture(_read_point(entry, "center"), _read_rotation(entry), velocity, points),
    )
