"""Offers the work that was left unsaved."""

from collections.abc import Iterator

from balloon_app.toy.panels.actions import AnswerOffer, PanelAction
from balloon_app.ui import widgets
from balloon_app.ui.canvas import Canvas, Rect


def draw(ui: Canvas, top: float) -> Iterator[PanelAction]:
    with ui.panel("offer", Rect(ui.window.center[0] - 262, top, 524, 54)) as box:
        ui.text("You left something unsaved.", (box.x + 18, box.center[1]), size=18, display=True)
        if widgets.button(ui, "Carry on", Rect(box.right - 230, box.y + 10, 94, 34), True):
            yield AnswerOffer("open")
        if widgets.button(ui, "Discard", Rect(box.right - 130, box.y + 10, 80, 34)):
            yield AnswerOffer("discard")
        if widgets.icon_button(
            ui, "offer later", Rect(box.right - 44, box.y + 10, 34, 34), "close", "Not now"
        ).clicked:
            yield AnswerOffer("later")
