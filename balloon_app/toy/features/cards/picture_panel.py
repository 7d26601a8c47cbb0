"""Opening a picture, the shape that it goes on, and a proof on which its cut or its crop is changed."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import lru_cache

import numpy as np
from PIL import Image

from balloon_app.making.pictures.fitting import (
    BRUSH,
    MOST_POINTS,
    MOST_STROKES,
    ZOOM_RANGE,
    Blank,
    Box,
    Fit,
    Stroke,
    cropped,
)
from balloon_app.toy.features.cards.patterns import Proof, veiled
from balloon_app.toy.features.cards.rules.prints import BlankChoice, Source
from balloon_app.toy.panels.actions import PanelAction, Refit
from balloon_app.toy.panels.status import PanelStatus
from balloon_app.toy.panels.tool_options import ToolOptions, above
from balloon_app.toy.rules.command import SetOption
from balloon_app.ui import theme, widgets
from balloon_app.ui.canvas import Canvas, Rect
from balloon_app.ui.inputs import Intent

Actions = Iterator[PanelAction]

_BLANKS: dict[Blank, tuple[str, str]] = {
    "outline": ("dog", "Cut round a drawing. A photo goes on a round balloon"),
    "round": ("ball", "Print it on a round balloon"),
    "heart": ("heart", "Print it on a heart"),
}
_PROOF_SIDES = (150.0, 320.0)  # points, at least and at most
_CONTROLS = 62.0  # points, beneath the proof


@dataclass(frozen=True)
class Brush:
    keeps: bool = False
    tracing: bool = False  # whether a photo, which has no outline, is to be given one


@dataclass(frozen=True)
class Dragged:
    """A crop as it is being changed, until the balloon has caught up."""

    fit: Fit | None = None


def _draw(ui: Canvas, status: PanelStatus, box: Rect) -> Actions:
    label = "Inflating…" if status.studio.cutting else "Choose a picture…"
    if widgets.button(ui, label, box._replace(w=160), True, "choose picture"):
        yield Intent("open")
    source, proof = status.of_tool, status.studio.proof
    assert source is None or isinstance(source, Source)
    chosen = source.fit.blank if source else status.toy.options[BlankChoice].shape
    cells = widgets.split(Rect(box.x + 172, box.y, box.w - 172, box.h), len(_BLANKS), 4)
    for (blank, (icon, tip)), cell in zip(_BLANKS.items(), cells, strict=True):
        press = widgets.icon_button(
            ui, f"blank {blank}", cell, icon, tip, on=blank == chosen, label=blank.title()
        )
        if press.clicked:
            yield SetOption(BlankChoice(blank))
            if source and blank != chosen:
                yield Refit(replace(source, fit=replace(source.fit, blank=blank)))
    if source and isinstance(proof, Proof):
        room = above(ui, box).inset(theme.MARGIN / 2)
        side = float(np.clip(min(room.h - _CONTROLS - 20, room.w / 4), *_PROOF_SIDES))
        width, height = max(side, 220) + 20, side + _CONTROLS + 20
        with ui.panel("proof", Rect(theme.MARGIN, room.center[1] - height / 2, width, height)) as page:
            sheet = Rect(page.center[0] - side / 2, page.y + 10, side, side)
            column = widgets.Column(Rect(page.x + 10, sheet.bottom + 5, page.w - 20, _CONTROLS))
            is_cropped = proof.window and not (status.toy.options[Brush].tracing and chosen == "outline")
            yield from (_crop if is_cropped else _cut)(ui, status, source, proof, sheet, column)


def _cut(
    ui: Canvas, status: PanelStatus, source: Source, proof: Proof, sheet: Rect, column: widgets.Column
) -> Actions:
    brush, fit = status.toy.options[Brush], source.fit
    zoom = sheet.w / max(proof.picture.size)
    box = Rect.around(sheet.center, zoom * proof.picture.width, zoom * proof.picture.height)
    ui.image("proof", proof.picture, box)
    press = ui.press("proof", sheet)
    if press.held:
        trail = np.clip(ui.trail[:MOST_POINTS], box[:2], (box.right, box.bottom))
        colour = theme.faded(theme.TEAL if brush.keeps else theme.ACCENT, 0.8)
        ui.line(trail, colour, BRUSH * sheet.w)
        ui.disc(tuple(trail[-1]), BRUSH * sheet.w / 2, colour)
        if press.ended and len(fit.strokes) < MOST_STROKES:
            stroke = Stroke(brush.keeps, tuple(map(tuple, ((trail - box[:2]) / box[2:]).round(4).tolist())))
            yield Refit(replace(source, fit=replace(fit, strokes=(*fit.strokes, stroke))))
    hint = "Draw round what is missing" if brush.keeps else "Draw across what should go"
    ui.text(hint, column.row(22, 3).center, theme.MUTED, 15, 0.5)
    cells = widgets.split(column.row(30), 3, 5)
    for label, keeps, cell in zip(("Cut off", "Keep"), (False, True), cells, strict=False):
        if widgets.button(ui, label, cell, brush.keeps == keeps):
            yield SetOption(replace(brush, keeps=keeps))
    if widgets.button(ui, "Reset", cells[2], tip="Forget the strokes"):
        yield SetOption(Brush())
        if fit.strokes:
            yield Refit(replace(source, fit=replace(fit, strokes=())))


def _crop(
    ui: Canvas, status: PanelStatus, source: Source, proof: Proof, sheet: Rect, column: widgets.Column
) -> Actions:
    dragged, size = status.toy.options[Dragged].fit, proof.picture.size
    press = ui.press("proof", sheet)
    fit = dragged or source.fit
    if press.held:
        left, top, right, bottom = source.fit.view(size)
        moved = np.subtract(ui.trail[-1], ui.trail[0]) / sheet.w * (right - left, bottom - top)
        x, y = ((left + right, top + bottom) / np.array(2) - moved).clip(0, 1).round(4).tolist()
        fit = replace(fit, middle=(x, y))
    least, most = ZOOM_RANGE
    share, slid = widgets.slider(
        ui, "Zoom", column.row(24, 2), np.log(fit.zoom / least) / np.log(most / least), 40
    )
    if slid.held:
        left, top, right, bottom = fit.view(size)
        zoom = round(least * (most / least) ** share, 2)
        fit = replace(fit, zoom=zoom, middle=((left + right) / 2, (top + bottom) / 2))
    row = column.row(30)
    if fit.blank != "outline":
        ui.text("Drag the photo to move it", row.center, theme.MUTED, 15, 0.5)
    elif widgets.button(ui, "Cut round it by hand", row, tip="Or drag the photo to move it"):
        yield SetOption(Brush(keeps=True, tracing=True))
    ui.image("proof", _framed(proof, fit.view(size)), sheet)
    if press.ended or slid.ended:
        yield Refit(replace(source, fit=fit))
    busy = press.held or slid.held or status.studio.cutting
    yield SetOption(Dragged(fit if busy and fit != source.fit else None))


@lru_cache(maxsize=1)
def _framed(proof: Proof, view: Box) -> Image.Image:
    assert proof.window
    return veiled(cropped(proof.picture, view, proof.window.width).convert("RGBA"), proof.window)


OPTIONS = ToolOptions("picture", 364, 52, _draw)
