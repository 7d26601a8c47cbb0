"""Put a sticker, words, a photo, a face or a colour on a balloon. Until the button is let go, it slides."""

from __future__ import annotations

from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any, ClassVar

import numpy as np

from balloon_app.base.vectors import Ray, as_vector, norm
from balloon_app.scene.decor.art import refusal
from balloon_app.scene.decor.decoration import (
    MOST_MARKS,
    Art,
    Decoration,
    Footprint,
    Lettering,
    Stamp,
    Sticker,
)
from balloon_app.scene.decor.home import home_skin
from balloon_app.scene.events import EventKind
from balloon_app.toy.features.decorating.rules import Kit, PrintedPhoto, PrintedWords, SkinPress, between
from balloon_app.toy.rules.command import Edit
from balloon_app.toy.rules.options import TypedStore
from balloon_app.toy.rules.tool import Tool

if TYPE_CHECKING:
    from balloon_app.scene.balloon import LiveBalloon

REACHES = (0.12, 0.95)  # half the width of a stamp, in the skin's slimness
FACE_REACHES = (0.4, 1.25)
SLIDING = 0.004  # rad that the pointer must move before a stamp follows


def _resized(footprint: Footprint, reach: float) -> Footprint:
    axes = np.array([footprint.right, footprint.up])
    return Footprint(footprint.center, *map(as_vector, axes * reach / np.sqrt(norm(np.cross(*axes)))))


class Stamper(SkinPress):
    size_field: ClassVar[str]  # of the Kit
    reaches: ClassVar = REACHES

    @staticmethod
    def art(options: TypedStore) -> Art | None:
        return None

    @classmethod
    def reach(cls, balloon: LiveBalloon, options: TypedStore) -> float:
        return home_skin(balloon.skin).slimness * between(cls.reaches, getattr(options[Kit], cls.size_field))

    @classmethod
    def resized(cls, decoration: Decoration, reach: float, options: TypedStore) -> Decoration:
        """With its last mark at this size, if this tool would make the same."""
        match decoration.marks:
            case (*under, Stamp(art, footprint)) if art == cls.art(options):
                return replace(decoration, marks=(*under, Stamp(art, _resized(footprint, reach))))
        return decoration

    def begin(self, balloon: LiveBalloon, ray: Ray) -> None:
        self._under, self._aim = balloon.decoration, np.zeros(3)
        self.room.events.append(balloon.event(EventKind.TAP, 0.3))

    def work(self, balloon: LiveBalloon, ray: Ray) -> None:
        if norm(ray.direction - self._aim) > SLIDING and (spot := self.spot_on(balloon, ray)):
            self._aim = np.array(ray.direction)
            balloon.decoration = self._with(spot.footprint(ray, self.reach(balloon, self.room.options)))

    def _with(self, footprint: Footprint) -> Decoration:
        art, has_room = self.art(self.room.options), len(self._under.marks) < MOST_MARKS
        return self._under.with_mark(Stamp(art, footprint)) if art and has_room else self._under


class StickerStamper(Stamper):
    size_field = "sticker_size"

    @staticmethod
    def art(options: TypedStore) -> Art:
        return Sticker(options[Kit].sticker)


class WordsStamper(Stamper):
    size_field = "lettering_size"

    @staticmethod
    def art(options: TypedStore) -> Art | None:
        text = options[PrintedWords].text
        return None if refusal(text) else Lettering(text, options[Kit].ink)


class PhotoStamper(Stamper):
    size_field = "photo_size"

    @staticmethod
    def art(options: TypedStore) -> Art | None:
        return options[PrintedPhoto].art


class FaceStamper(Stamper):
    size_field, reaches = "face_size", FACE_REACHES

    @classmethod
    def resized(cls, decoration: Decoration, reach: float, options: TypedStore) -> Decoration:
        return replace(decoration, face=decoration.face and _resized(decoration.face, reach))

    def _with(self, footprint: Footprint) -> Decoration:
        return replace(self._under, face=footprint)


@dataclass(frozen=True)
class Restamp(Edit):
    """Give the size that is now chosen to what this stamper last put on."""

    stamper: type[Stamper]

    @property
    def gesture(self) -> object:
        return self

    def apply(self, rules: Any) -> None:
        if balloon := rules.room.selected:
            reach = self.stamper.reach(balloon, rules.room.options)
            balloon.decoration = self.stamper.resized(balloon.decoration, reach, rules.room.options)


class Chooser(SkinPress):
    """Only selects, so that the colour picker knows its balloon."""


def _tab(name: str, order: float, icon: str, tip: str, hint: str, **more: Any) -> Tool:
    more = {"label": name.title(), **more}
    return Tool(name, order=order, key="", icon=icon, tip=tip, hint=hint, door="make", under="marker", **more)


TOOL = (
    _tab(
        "sticker",
        131,
        "M21 12 C21 7 17 3 12 3 C7 3 3 7 3 12 C3 17 7 21 12 21 Z M21 12 C15 11 11 15 12 21",
        "Stickers",
        "Choose a sticker, and click a balloon",
        press=StickerStamper,
    ),
    _tab(
        "lettering",
        132,
        "M4.5 7.5 L4.5 4.5 L19.5 4.5 L19.5 7.5 M12 4.5 L12 20 M8.5 20 L15.5 20",
        "Print words on it",
        "Type, and click a balloon to print the words on it",
        label="Print",
        press=WordsStamper,
        text_option=PrintedWords,
    ),
    _tab(
        "photo",
        133,
        "M3 4.5 L21 4.5 L21 19.5 L3 19.5 Z M3 17 L9 11 L14 16 L17 13 L21 17 O16 8.8 0.7 F",
        "Print a photo on it",
        "Choose a photo, and click a balloon to print it",
        press=PhotoStamper,
        picture_option=PrintedPhoto,
        wants_pictures=True,
    ),
    _tab(
        "face",
        134,
        "O12 12 9.4 O8.8 9.8 0.6 F O15.2 9.8 0.6 F M8 14.2 C9.5 17.6 14.5 17.6 16 14.2",
        "Put its face anywhere",
        "Click a balloon where its face should be",
        press=FaceStamper,
    ),
    _tab(
        "dye",
        135,
        "M12 2.8 C15 7 19 10.6 19 14.6 C19 23.6 5 23.6 5 14.6 C5 10.6 9 7 12 2.8 Z M8.6 14.6 "
        "C8.6 16.4 9.8 17.6 11.4 17.8",
        "Give it any colour",
        "Click a balloon, and choose its colour",
        label="Colour",
        press=Chooser,
    ),
)
