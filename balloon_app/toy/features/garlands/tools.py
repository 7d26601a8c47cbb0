"""The Garland tool. Its rules need the solver, so they are loaded when it is first in hand."""

from __future__ import annotations

from dataclasses import replace
from typing import TYPE_CHECKING

from balloon_app.base.errors import UserError
from balloon_app.base.vectors import Ray
from balloon_app.mesh.geometry import Floats
from balloon_app.toy.features.garlands.choices import TypedLength
from balloon_app.toy.features.garlands.edits import HangPhoto, RemoveBalloon, builder_of, tell_refusal
from balloon_app.toy.rules.tool import Tool, ToolPress

if TYPE_CHECKING:
    from balloon_app.toy.features.garlands.rules.press import Gesture
    from balloon_app.toy.rules.room import Room


class DesignPress(ToolPress):
    gesture: Gesture | None = None

    def act(self, ray: Ray) -> None:
        from balloon_app.toy.features.garlands.rules.press import gesture_at

        self.gesture = self.gesture or gesture_at(self, ray)
        self.gesture.follow(ray)

    def lift(self) -> None:
        try:
            if self.gesture:
                self.gesture.finish()
        except UserError as error:
            tell_refusal(self.room, error)


def _guides(room: Room, ray: Ray, press: ToolPress | None) -> Floats:
    from balloon_app.toy.features.garlands.rules.press import resting_marks

    if isinstance(press, DesignPress) and press.gesture:
        return press.gesture.shown(ray)
    return resting_marks(room, ray)


def _in_hand(room: Room) -> None:
    builder_of(room).stage.designing = True


def _status(room: Room) -> object:
    from balloon_app.toy.features.garlands.status import status_of

    return status_of(room)


GARLAND = Tool(
    "garland",
    "Garland",
    order=170,
    key="",
    icon="O5.5 17.5 3.8 O7.6 9.6 4.2 O15 6 3.8 O20.4 10.4 2.2 O12.6 13.4 1.6 P3 21",
    tip="Garlands, arches and bouquets",
    press=DesignPress,
    hint="Draw a line on the wall",
    hint_suits=lambda status: not status.piece and status.chosen.tab != "Wall",
    needs_balloon=False,
    traces=True,
    door="make",
    guides=_guides,
    each_tick=_in_hand,
    on_photo=HangPhoto,
    wants_pictures=True,
    on_delete=RemoveBalloon(),
    status=_status,
    marks_selection=False,
    frames_itself=True,
)
TYPING = replace(GARLAND, name="garland_length", under="garland", hint="", text_option=TypedLength)
TOOL = (GARLAND, TYPING)
