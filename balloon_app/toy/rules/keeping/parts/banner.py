"""The banner's text and layout. Its letters are kept as any balloons are."""

import unicodedata
from dataclasses import asdict
from typing import Any

from balloon_app.base.errors import checked_array, checked_integer, checked_number
from balloon_app.scene.attachments import Attachments
from balloon_app.toy.features.cards.rules.banner import TEXT, Banner, Piece
from balloon_app.toy.rules import room_plan
from balloon_app.toy.rules.keeping.part import ScenePart
from balloon_app.toy.rules.scene import SceneRules

_MOST_PIECES = 1000


def _take(rules: SceneRules) -> Banner | None:
    return None if rules.room.banner == Banner() else rules.room.banner


def _put(rules: SceneRules, banner: Banner | None) -> None:
    rules.room.banner = banner = banner or Banner()
    rules.room.options[TEXT] = "".join(banner.characters)


def _read_pieces(entries: Any) -> tuple[Piece, ...]:
    checked_integer("the number of a banner's pieces", len(entries), 0, _MOST_PIECES)
    pieces = []
    for entry in entries:
        if not isinstance(entry["character"], str):
            raise ValueError(f"character must be text, not {entry['character']!r:.40}")
        size, slot, rest, overhang = (
            tuple(checked_array(name, entry[name], (2,), 100 * room_plan.HALF_WIDTH, "m").tolist())
            for name in ("size", "slot", "rest", "overhang")
        )
        identities = tuple(checked_integer("identity", number, 1, 10**9) for number in entry["identities"])
        pieces.append(
            Piece(identities, size, unicodedata.normalize("NFC", entry["character"]), slot, rest, overhang)
        )
    return tuple(pieces)


def _read(data: Any, _: Attachments) -> Banner:
    colours = checked_array("a banner's colours", data["colours"], (-1, 3), 1).clip(0).tolist()
    return Banner(
        _read_pieces(data["letters"]),
        _read_pieces(data["ornaments"]),
        tuple(map(tuple, colours)),
        checked_number("aspect", data["aspect"], 1e-3, 1e3),
    )


SCENE_PART = ScenePart("banner", 10, _take, _put, lambda banner, _: asdict(banner), _read)
