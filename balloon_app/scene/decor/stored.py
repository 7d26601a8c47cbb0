"""A decoration as data that JSON can hold, and back. Photos are kept apart, as the bytes of WebP files."""

from collections.abc import Callable
from dataclasses import asdict
from typing import Any

import numpy as np

from balloon_app.base.errors import checked_array, checked_integer, checked_number
from balloon_app.base.vectors import Vector, as_vector
from balloon_app.scene.colours import Colour
from balloon_app.scene.decor.art import art_pixels
from balloon_app.scene.decor.decoration import (
    MOST_MARKS,
    MOST_PULLS,
    Art,
    Decoration,
    Footprint,
    Lettering,
    Mark,
    PenLine,
    Photo,
    Pull,
    Stamp,
    Sticker,
)

_FURTHEST = 100.0  # radii
_SMALLEST = 1e-4


def decoration_data(decoration: Decoration, attach: Callable[[bytes], int]) -> dict[str, Any]:
    """`attach` keeps a photo, and returns its number."""
    return {
        "marks": [_mark_data(mark, attach) for mark in decoration.marks],
        "face": decoration.face and asdict(decoration.face),
        "pulls": [asdict(pull) for pull in decoration.pulls],
    }


def decoration_from(data: Any, attached: Callable[[object], bytes]) -> Decoration:
    """Damage raises KeyError, TypeError or ValueError."""
    checked_integer("the number of marks", len(data["marks"]), 0, MOST_MARKS)
    checked_integer("the number of pulls", len(data["pulls"]), 0, MOST_PULLS)
    return Decoration(
        tuple(_mark(entry, attached) for entry in data["marks"]),
        None if data["face"] is None else _footprint(data["face"]),
        tuple(_pull(entry) for entry in data["pulls"]),
    )


def _mark_data(mark: Mark, attach: Callable[[bytes], int]) -> dict[str, Any]:
    if isinstance(mark, PenLine):
        path = mark.path.astype(float).round(5).reshape(-1, 6).tolist()
        return {"path": path, "radius": mark.radius, "colour": mark.colour}
    art: dict[str, Any]
    match mark.art:
        case Sticker(name):
            art = {"sticker": name}
        case Lettering(text, colour):
            art = {"text": text, "colour": colour}
        case Photo(data):
            art = {"picture": attach(data)}
    return art | asdict(mark.footprint)


def _mark(entry: dict[str, Any], attached: Callable[[object], bytes]) -> Mark:
    if "path" in entry:
        path = checked_array("a line's path", entry["path"], (-1, 6), _FURTHEST).reshape(-1, 2, 3)
        colour = None if entry["colour"] is None else _colour(entry)
        return PenLine(path.astype(np.float32), _radius(entry), colour)
    art: Art
    if "sticker" in entry:
        art = Sticker(str(entry["sticker"]))
    elif "text" in entry:
        art = Lettering(str(entry["text"]), _colour(entry))
    else:
        art = Photo(attached(entry["picture"]))
    art_pixels(art)  # Refuse now what could not be drawn later.
    return Stamp(art, _footprint(entry))


def _footprint(entry: dict[str, Any]) -> Footprint:
    footprint = Footprint(*_vectors(entry, "center", "right", "up"))
    if np.linalg.norm(np.cross(footprint.right, footprint.up)) < _SMALLEST**2:
        raise ValueError("right and up must span a square")
    return footprint


def _pull(entry: dict[str, Any]) -> Pull:
    center, normal, offset = _vectors(entry, "center", "normal", "offset")
    return Pull(center, normal, offset, _radius(entry))


def _vectors(entry: dict[str, Any], *names: str) -> list[Vector]:
    return [as_vector(checked_array(name, entry[name], (3,), _FURTHEST)) for name in names]


def _radius(entry: dict[str, Any]) -> float:
    return checked_number("radius", entry["radius"], _SMALLEST, _FURTHEST)


def _colour(entry: dict[str, Any]) -> Colour:
    red, green, blue = (checked_number("colour", channel, 0, 1) for channel in entry["colour"])
    return red, green, blue
