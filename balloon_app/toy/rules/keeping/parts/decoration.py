"""A balloon's ink, face and sculpting."""

from typing import Any

from balloon_app.scene.attachments import Attachments
from balloon_app.scene.decor.decoration import BARE, Decoration
from balloon_app.scene.decor.stored import decoration_data, decoration_from
from balloon_app.toy.rules.keeping.part import BalloonPart
from balloon_app.toy.rules.toy_balloon import ToyBalloon


def _take(balloon: ToyBalloon) -> Decoration | None:
    return None if balloon.decoration == BARE else balloon.decoration


def _put(balloon: ToyBalloon, decoration: Decoration | None) -> None:
    balloon.decoration = decoration or BARE


def _write(decoration: Decoration, attachments: Attachments) -> Any:
    return decoration_data(decoration, attachments.add)


def _read(data: Any, attachments: Attachments) -> Decoration:
    return decoration_from(data, attachments.content)


BALLOON_PART = BalloonPart("decoration", 10, _take, _put, _write, _read)
