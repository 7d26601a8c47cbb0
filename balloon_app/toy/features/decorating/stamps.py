"""Put a sticker, words, a photo, a face or a colour on a balloon. Until the button is let go, it slides."""

from __future__ import annotations

from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any

import numpy as np

from balloon_app.base.vectors import Ray, as_vector, norm
from balloon_app.scene.decor.art import photo_of, refusal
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
from balloon_app.toy.features.decorating.rules import Kit, SkinPress, between
from balloon_app.toy.rules.command import Edit
from balloon_app.toy.rules.tool import Tool

if TYPE_CHECKING:
    from balloon_app.toy.rules.toy_balloon import ToyBalloon

REACHES = (0.12, 0.95)  # half the width of a stamp, in the skin's slimness
FACE_REACHES = (0.4, 1.25)
SLIDING = 0.004  # rad that the pointer must move before a stamp follows


def _art(tool: str, options: dict[str, Any]) -> Art | None:
    kit = Kit.of(options)
    if tool == "sticker":
        return Sticker(kit.sticker)
    if tool == "lettering":
        return None if refusal(kit.lettering) else Lettering(kit.lettering, kit.ink)
    if tool == "photo" and kit.photo:
        if options.get("print", (None,))[0] is not kit.photo:
            options["print"] = kit.photo, photo_of(kit.photo)
        return options["print"][1]
    return None


def _reach(tool: str, balloon: ToyBalloon, options: dict[str, Any]) -> float:
    share = getattr(Kit.of(options), f"{tool}_size")
    return home_skin(balloon.skin).slimness * between(FACE_REACHES if tool == "face" else REACHES, share)


def _resized(footprint: Footprint, reach: float) -> Footprint:
    axes = np.array([footprint.right, footprint.up])
    return Footprint(footprint.center, *map(as_vector, axes * reach / np.sqrt(norm(np.cross(*axes)))))


@dataclass(frozen=True)
class Restamp(Edit):
    """Give the size that is now chosen to the face, or to the last mark if this tool would make the same."""

    tool: str

    @property
    def gesture(self) -> object:
        return self

    def apply(self, rules: Any) -> None:
        balloon, options = rules.room.selected, rules.room.options
        if balloon is None:
            return
        decoration, reach = balloon.decoration, _reach(self.tool, balloon, options)
        if self.tool == "face" and decoration.face:
            balloon.decoration = replace(decoration, face=_resized(decoration.face, reach))
        match decoration.marks:
            case (*under, Stamp(art, footprint)) if art == _art(self.tool, options):
                balloon.decoration = replace(
                    decoration, marks=(*under, Stamp(art, _resized(footprint, reach)))
                )


class Stamper(SkinPress):
    def begin(self, balloon: ToyBalloon, ray: Ray) -> None:
        self._under, self._aim = balloon.decoration, np.zeros(3)
        self.room.events.append(balloon.event(EventKind.TAP, 0.3))

    def work(self, balloon: ToyBalloon, ray: Ray) -> None:
        if norm(ray.direction - self._aim) > SLIDING and (spot := self.spot_on(balloon, ray)):
            self._aim = np.array(ray.direction)
            balloon.decoration = self._with(
                spot.footprint(ray, _reach(self.tool, balloon, self.room.options))
            )

    def _with(self, footprint: Footprint) -> Decoration:
        if self.tool == "face":
            return replace(self._under, face=footprint)
        art = _art(self.tool, self.room.options)
        room = len(self._under.marks) < MOST_MARKS
        return self._under.with_mark(Stamp(art, footprint)) if art and room else self._under


class Chooser(SkinPress):
    """Only selects, so that the colour picker knows its balloon."""


def _tab(name: str, order: float, icon: str, tip: str, hint: str, **more: Any) -> Tool:
    more = {"label": name.title(), "press": Stamper, **more}
    return Tool(name, order=order, key="", icon=icon, tip=tip, hint=hint, door="make", under="marker", **more)


TOOL = (
    _tab(
        "sticker",
        131,
        "M21 12 C21 7 17 3 12 3 C7 3 3 7 3 12 C3 17 7 21 12 21 Z M21 12 C15 11 11 15 12 21",
        "Stickers",
        "Choose a sticker, and click a balloon",
    ),
    _tab(
        "lettering",
        132,
        "M4.5 7.5 L4.5 4.5 L19.5 4.5 L19.5 7.5 M12 4.5 L12 20 M8.5 20 L15.5 20",
        "Print words on it",
        "Type, and click a balloon to print the words on it",
        label="Print",
        text_option="lettering",
    ),
    _tab(
        "photo",
        133,
        "M3 4.5 L21 4.5 L21 19.5 L3 19.5 Z M3 17 L9 11 L14 16 L17 13 L21 17 O16 8.8 0.7 F",
        "Print a photo on it",
        "Choose a photo, and click a balloon to print it",
        picture_option="photo",
    ),
    _tab(
        "face",
        134,
        "O12 12 9.4 O8.8 9.8 0.6 F O15.2 9.8 0.6 F M8 14.2 C9.5 17.6 14.5 17.6 16 14.2",
        "Put its face anywhere",
        "Click a balloon where its face should be",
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
