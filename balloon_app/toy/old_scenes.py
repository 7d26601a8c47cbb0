"""Brings the data of a scene that an earlier release saved up to the present version."""

from collections.abc import Iterator
from contextlib import contextmanager

import msgspec
import numpy as np

from balloon_app.base.codec import Table
from balloon_app.mesh.skin import Skin
from balloon_app.scene.colours import COLOURS
from balloon_app.scene.stored import Writer

_FURNITURE = ("table", "stool", "cactus", "fan", "hoop")
_BASKET_STRINGS = (0.42, 0.3, 0.54)  # m
_DYES = (*COLOURS.values(), (0.98, 0.96, 0.92))
_EXPERIMENTS = ("rubber-curve", "two-balloons", "vacuum-jar", "hot-and-cold", "lifting")
_ADDED_TO_BALLOONS = {"tapers": True, "hole": None, "group": 0}


def upgraded(data: Table) -> Table:
    with _reporting_damage():
        if data["version"] == 1:
            data = _from_version_1(data)
        return _from_version_2(data) if data["version"] == 2 else data


@contextmanager
def _reporting_damage() -> Iterator[None]:
    """Fields are checked once they are in their present places, so until then they may be anything."""
    try:
        yield
    except KeyError as error:
        raise ValueError(f"{error} is missing") from None
    except (TypeError, AttributeError, IndexError, OverflowError) as error:
        raise ValueError(str(error)) from None


def _from_version_1(old: Table) -> Table:
    """It had only soft balloons, and spelt its models out."""
    writer, plain = Writer(), {"stuff": "wobbly", "scale": 1, "station": None, "points": None, "parts": {}}
    balloons = [{**entry, **plain, "identity": number} for number, entry in enumerate(old["balloons"], 1)]
    for entry in balloons:
        if entry["limp"] and entry["inflation"] > 0.39:
            entry["inflation"] = 0.2
    models = [writer.model(Skin(one["vertices"], one["faces"], one["colours"])) for one in old["models"]]
    return old | {
        "version": 2,
        "scale": 1,
        "selected": next((entry["identity"] for entry in balloons if entry["selected"]), None),
        "balloons": balloons,
        "models": msgspec.to_builtins(models),
        "parts": {},
        "attachments": writer.attachments,
    }


def _from_version_2(old: Table) -> Table:
    """A balloon had one string at most, and a scene's own things were two lists of numbers."""
    balloons, parts = [_balloon(entry) for entry in old["balloons"]], dict(old["parts"])
    if setup := parts.pop("setup", None):
        scene, choices, poses = old["scene"].lower(), setup["choices"], setup["poses"]
        if scene == "playroom":
            parts["furniture"] = _furniture(choices, poses, balloons)
        elif scene == "drop":
            parts["net"] = {"opened": choices[0] > 0}
            balloons = [*_dropped(choices[1:], poses, balloons), *balloons]
        elif scene in _EXPERIMENTS:
            parts["experiment"] = {"automatic": choices[0] > 0, "setting": choices[1]}
    return {"card": None, **old, "version": 3, "balloons": balloons, "parts": parts}


def _balloon(old: Table) -> Table:
    string = old["string"]
    return (
        old
        | _ADDED_TO_BALLOONS
        | {
            "kind": old["stuff"],
            "decoration": old["parts"].get("decoration"),
            "hole_area": old["open_neck"],
            "held_at": old["station"],
            "ties": [{"length": string["length"], "point": string["anchor"]}] if string else [],
        }
    )


def _furniture(choices: list[float], poses: list[float], balloons: list[Table]) -> Table:
    """The balloons that were listed as tied to the basket are given their ties."""
    count = 2 * len(_FURNITURE)
    for place, identity in enumerate(choices[count + 2 :]):
        for balloon in balloons:
            if balloon["identity"] == identity:
                balloon["ties"] = [{"length": _BASKET_STRINGS[place % 3], "prop": "basket"}]
    return {
        "places": {name: choices[2 * index : 2 * index + 2] for index, name in enumerate(_FURNITURE)},
        "fan_on": bool(choices[count]),
        "basket_moves": int(choices[count + 1]),
        "basket": poses[:3],
        "charges": [[int(who), charge] for who, charge in zip(poses[3::2], poses[4::2], strict=False)],
    }


def _dropped(dyes: list[float], centers: list[float], others: list[Table]) -> list[Table]:
    """They were only a colour and a place each."""
    first = max((entry["identity"] for entry in others), default=0) + 1
    alike = _ADDED_TO_BALLOONS | dict.fromkeys(("model", "decoration", "hole_area", "held_at", "points"))
    alike |= dict.fromkeys(("helium", "painted", "hovers"), False)
    alike |= {"subdivisions": 1, "scale": 0.092 / 0.15, "kind": "wobbly", "look": "latex", "inflation": 1}
    alike |= {"tuning": {}, "regions": [[0, 0]] * 6, "ties": [], "velocity": [0, 0, 0]}
    alike |= {"rotation": np.eye(3).tolist()}
    return [
        alike
        | {"identity": first + at, "colour": _DYES[int(dye) % len(_DYES)], "center": centers[3 * at :][:3]}
        for at, dye in enumerate(dyes)
    ]
