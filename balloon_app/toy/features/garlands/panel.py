"""The Garland tool's panel, beside the wall: what to build, its colours, the wall, and what to buy."""

import math
from collections.abc import Iterator
from dataclasses import replace
from typing import Any, cast, get_args

import numpy as np

from balloon_app.toy.features.garlands import design as designs
from balloon_app.toy.features.garlands import edits
from balloon_app.toy.features.garlands.choices import Designing, Measure, Tab, TypedLength
from balloon_app.toy.features.garlands.design import Kind, Piece
from balloon_app.toy.features.garlands.edits import ChangeBalloon, ChangeDesign, ChangePiece
from balloon_app.toy.features.garlands.lengths import length_shown
from balloon_app.toy.features.garlands.palettes import FINISHES, PALETTES, Finish, Swatch, colour_name
from balloon_app.toy.features.garlands.status import DesignStatus
from balloon_app.toy.features.garlands.tools import GARLAND, TYPING
from balloon_app.toy.panels.actions import PanelAction, SaveList, StartScene
from balloon_app.toy.panels.colour_picker import colour_picker
from balloon_app.toy.panels.status import PanelStatus
from balloon_app.toy.panels.tool_options import ToolOptions, text_option_field
from balloon_app.toy.rules.command import SetOption
from balloon_app.ui import theme, widgets
from balloon_app.ui.canvas import Canvas, Rect
from balloon_app.ui.inputs import Intent

Actions = Iterator[PanelAction]

WIDTH, HEIGHT = 256.0, 258.0  # points, as are the next
_ROW, _GAP, _LINE = 27.0, 6.0, 22.0
_LIST_TOP = 74.0  # the tabs and the buttons above the list
_SIZES = (5, 9, 11, 16, 24)  # inches
_ICONS: dict[Kind, str] = {
    "garland": "O5.5 17.5 3.8 O7.6 9.6 4.2 O15 6 3.8 O20.4 10.4 2.2 O12.6 13.4 1.6",
    "arch": "O4 19 2.4 O4 13.6 2.4 O5.6 8.4 2.4 O9.4 4.6 2.4 O14.6 4.6 2.4 "
    "O18.4 8.4 2.4 O20 13.6 2.4 O20 19 2.4",
    "column": "O9 19 2.8 O15 19 2.8 O9 13.2 2.8 O15 13.2 2.8 O12 5.8 3.8",
    "pearls": "M2.5 21.5 C6 8 18 8 21.5 21.5 O4 11 2.5 O12 5.5 2.7 O20 11 2.5",
    "bouquet": "O12 5 3.4 O5.6 9.4 3.2 O18.4 9.4 3.2 M12 8.6 L12 21 M6.8 12.6 L12 21 L17.2 12.6 O12 21.4 1 F",
}


def _choose(chosen: Designing, **changes: Any) -> SetOption:
    return SetOption(replace(chosen, **changes))


def _draw(ui: Canvas, status: PanelStatus, box: Rect) -> Actions:
    state, column = cast(DesignStatus, status.of_tool), widgets.Column(box)
    chosen = state.chosen
    if bool(chosen.typing) != (status.tool == TYPING.name):
        yield Intent(TYPING.name if chosen.typing else GARLAND.name)
    if not state.bare:
        _prose(ui, column, "This scene has its own things on the wall. Decorations need a bare one.")
        if widgets.button(ui, "Go to a bare wall", column.row(34)):
            yield StartScene("balloon")
    elif state.balloon:
        yield from _one_balloon(ui, column, state, *state.balloon)
    else:
        if tab := widgets.tabs(ui, "garland", column.row(26, 9), get_args(Tab), chosen.tab):
            yield _choose(chosen, tab=tab, typing="", mark=None)
        yield from _TABS[chosen.tab](ui, column, state, status)


def _prose(ui: Canvas, column: widgets.Column, text: str) -> None:
    prose = widgets.Prose(ui, (text,), 15, WIDTH)
    row = column.row(prose.height, _GAP)
    prose.draw((row.x, row.y), theme.MUTED)


def _labelled(ui: Canvas, column: widgets.Column, label: str) -> Rect:
    row = column.row(_ROW, _GAP)
    ui.text(label, (row.x, row.center[1]), size=16)
    return row._replace(x=row.x + 58, w=row.w - 58)


def _titled_choice(ui: Canvas, name: str, row: Rect, options: tuple[str, ...], chosen: str) -> str | None:
    titles = {option.title() or "None": option for option in options}
    title = widgets.choice(ui, name, row, list(titles), chosen.title() or "None")
    return None if title is None else titles[title]


# Build


def _build(ui: Canvas, column: widgets.Column, state: DesignStatus, status: PanelStatus) -> Actions:
    for (kind, icon), cell in zip(
        _ICONS.items(), widgets.split(column.row(50, _GAP), len(_ICONS)), strict=True
    ):
        if widgets.icon_button(ui, f"add {kind}", cell, icon, "Add one", label=kind.title()).clicked:
            yield edits.AddPiece(kind)
    piece = state.piece or state.chosen.like
    if state.piece:
        yield from _heading(ui, column.row(_ROW, _GAP), piece)
        yield from _measures(ui, column.row(_ROW + 3, _GAP), state, status)
    else:
        _prose(
            ui, column, "Draw a line on the wall, and a garland inflates along it. Or add a piece from above."
        )
    offered = sorted({*_SIZES, *piece.sizes})
    for size, cell in zip(
        offered, widgets.split(_labelled(ui, column, "Inches"), len(offered), 4), strict=True
    ):
        on, sinks = size in piece.sizes, piece.floats and size < designs.SMALLEST_FLOATING
        refusal = "That size does not float" if sinks and not on else ""
        if widgets.button(ui, str(size), cell, on, f"size {size}", refusal=refusal) and not refusal:
            sizes = tuple(sorted({*piece.sizes} ^ {size}))[: designs.MOST_SIZES]
            yield ChangePiece({"sizes": sizes or piece.sizes})
    if piece.kind in ("garland", "bouquet"):
        shown = piece.fullness if state.chosen.fullness is None else state.chosen.fullness
        fullness, press = widgets.slider(ui, "Fullness", column.row(_ROW - 3, 2), shown, 54)
        if press.held:
            yield _choose(state.chosen, fullness=None if press.ended else fullness)
        if press.ended:
            yield ChangePiece({"fullness": fullness})
    if piece.kind in ("arch", "column", "bouquet"):
        row = _labelled(ui, column, "Foil")
        if (topper := _titled_choice(ui, "topper", row, designs.TOPPERS, piece.topper)) is not None:
            yield ChangePiece({"topper": topper})
    if piece.kind == "bouquet":
        low, high = np.log(designs.WEIGHT_RANGE)
        share = min((math.log(state.grams) - low) / (high - low), 1.0)
        wanted, press = widgets.slider(ui, "Weight", _reading(ui, column, f"{state.grams:.0f} g"), share, 54)
        if press.held:
            yield ChangePiece({"weight": float(f"{math.exp(low + wanted * (high - low)):.2g}")})
    if piece.floats:
        hours = state.design.hours
        row = _reading(ui, column, f"{hours:.0f} h")
        wanted, press = widgets.slider(ui, "Later", row, hours / designs.LATEST_HOUR, 54)
        if press.held and (later := float(round(wanted * designs.LATEST_HOUR))) != hours:
            yield ChangeDesign({"hours": later})
    if state.piece and piece.kind != "bouquet":
        _prose(ui, column, "Drag its yellow handles. Click a balloon to change only that one.")


def _reading(ui: Canvas, column: widgets.Column, text: str) -> Rect:
    """The rest of a row that ends in this."""
    row = column.row(_ROW - 3, 2)
    ui.text(text, (row.right, row.center[1]), theme.MUTED, 15, 1)
    return row._replace(w=row.w - 46)


def _heading(ui: Canvas, row: Rect, piece: Piece) -> Actions:
    widgets.heading(ui, f"{piece.kind.title()} of {len(piece.members) + len(piece.due)}", row)
    shuffle, remove = widgets.split(row._replace(x=row.right - 132, w=132), 2, 4)
    if widgets.button(ui, "Shuffle", shuffle, tip="The same piece, put together anew"):
        yield ChangePiece({"seed": piece.seed % 10**9 + 1})
    if widgets.button(ui, "Remove", remove, name="remove piece"):
        yield edits.RemovePiece()


def _measures(ui: Canvas, row: Rect, state: DesignStatus, status: PanelStatus) -> Actions:
    assert state.piece
    measures: dict[Measure, float] = {"width": state.piece.width, "height": state.piece.height}
    if state.piece.kind == "garland":
        measures = {"length": state.length}
    elif len(state.piece.handles) == 2:
        del measures["width"]
    for (measure, length), cell in zip(measures.items(), widgets.split(row, len(measures), 8), strict=True):
        indent = 58 if len(measures) == 1 else 38
        label = measure.title() if len(measures) == 1 else {"width": "Wide", "height": "High"}[measure]
        ui.text(label, (cell.x, cell.center[1]), size=16)
        field = cell._replace(x=cell.x + indent, w=cell.w - indent)
        yield from _length_field(ui, field, measure, length_shown(length, state.design.metric), state, status)


def _length_field(
    ui: Canvas, box: Rect, measure: Measure, shown: str, state: DesignStatus, status: PanelStatus
) -> Actions:
    if state.chosen.typing != measure:
        if widgets.button(
            ui, shown, box, name=f"type {measure}", tip="Click, type a length, and press Enter"
        ):
            yield SetOption(TypedLength(shown, anchor=0))
            yield _choose(state.chosen, typing=measure)
        return
    entry = status.toy.options[TypedLength]
    if "\n" not in entry.text:
        yield from text_option_field(ui, box, entry, "2.4 m" if state.design.metric else "6 ft 8 in")
        return
    yield _choose(state.chosen, typing="")
    if typed := entry.text.replace("\n", "").strip():
        yield edits.SetLength(measure, typed)


# Colour


def _swatch(ui: Canvas, at: tuple[float, float], radius: float, swatch: Swatch) -> None:
    ui.disc(at, radius, theme.packed(np.multiply(swatch.colour, 0.8).tolist()))
    ui.disc(at, radius - 1, theme.packed(swatch.colour) if swatch.finish != "clear" else theme.PAPER)
    if swatch.finish != "matt":
        ui.disc((at[0] - 0.3 * radius, at[1] - 0.35 * radius), 0.25 * radius, theme.faded(theme.WHITE, 0.9))


def _colour(ui: Canvas, column: widgets.Column, state: DesignStatus, status: PanelStatus) -> Actions:
    piece, chosen = state.piece or state.chosen.like, state.chosen
    cells = [cell for _ in range(2) for cell in widgets.split(column.row(_ROW, 4), len(PALETTES) // 2, 4)]
    for (name, palette), cell in zip(PALETTES.items(), cells, strict=True):
        press = ui.press(f"palette {name}", cell)
        lit = theme.SUN if palette == piece.palette else theme.mixed(theme.WELL, theme.LINE, press.glow)
        ui.rect(cell, lit, 10)
        for x, swatch in zip(np.linspace(cell.x + 12, cell.right - 12, len(palette)), palette, strict=True):
            _swatch(ui, (x, cell.center[1]), 8.5, swatch)
        if press.hovered:
            widgets.tooltip(ui, cell, name.title())
        if press.clicked:
            yield ChangePiece({"palette": palette}, afresh=True)
    column.row(1)
    palette, at = piece.palette, min(chosen.swatch, len(piece.palette) - 1)
    *cells, fewer, more = widgets.split(column.row(_ROW, _GAP), designs.MOST_COLOURS + 2)
    for index, (swatch, cell) in enumerate(zip(palette, cells, strict=False)):
        press = ui.press(f"swatch {index}", cell)
        if index == at:
            ui.disc(cell.center, 13.5, theme.ACCENT)
            ui.disc(cell.center, 11.5, theme.PAPER)
        _swatch(ui, cell.center, 10 + press.glow, swatch)
        if press.hovered:
            widgets.tooltip(ui, cell, f"{swatch.finish} {colour_name(swatch.colour)}".capitalize())
        if press.clicked:
            yield _choose(chosen, swatch=index)
    last, full = (
        "It is the only colour" * (len(palette) == 1),
        "The palette is full" * (len(palette) == len(cells)),
    )
    if (
        widgets.icon_button(ui, "fewer", fewer, "minus", "Drop this colour", refusal=last).clicked
        and not last
    ):
        yield ChangePiece({"palette": palette[:at] + palette[at + 1 :]})
    if widgets.icon_button(ui, "more", more, "plus", "Add a colour", refusal=full).clicked and not full:
        yield ChangePiece({"palette": (*palette, palette[at])})
        yield _choose(chosen, swatch=len(palette))
    if swatch_chosen := _swatch_editor(ui, column, palette[at]):
        yield ChangePiece({"palette": (*palette[:at], swatch_chosen, *palette[at + 1 :])})
    patterns = designs.PATTERNS[piece.kind]
    if patterns[1:] and (pattern := _titled_choice(ui, "pattern", column.row(_ROW), patterns, piece.pattern)):
        yield ChangePiece({"pattern": pattern}, afresh=True)


def _swatch_editor(ui: Canvas, column: widgets.Column, swatch: Swatch) -> Swatch | None:
    colour = colour_picker(ui, column.row(46, _GAP), swatch.colour)
    finish = _titled_choice(ui, "finish", column.row(_ROW, _GAP), FINISHES, swatch.finish)
    return (
        Swatch(colour or swatch.colour, cast(Finish, finish or swatch.finish)) if colour or finish else None
    )


def _one_balloon(
    ui: Canvas, column: widgets.Column, state: DesignStatus, swatch: Swatch, inches: int
) -> Actions:
    row = column.row(30, _GAP)
    widgets.heading(ui, "This balloon", row)
    if widgets.button(ui, "Done", row._replace(x=row.right - 64, w=64)):
        yield _choose(state.chosen, key=None)
    _prose(
        ui, column, f"{f'{inches}-inch {swatch.finish}' if inches else 'Foil,'} {colour_name(swatch.colour)}"
    )
    if state.piece:
        cells = widgets.split(column.row(_ROW, _GAP), designs.MOST_COLOURS)
        for index, (own, cell) in enumerate(zip(state.piece.palette, cells, strict=False)):
            press = ui.press(f"own swatch {index}", cell)
            _swatch(ui, cell.center, 12 + press.glow, own)
            if press.clicked:
                yield ChangeBalloon({"swatch": own})
    if changed := _swatch_editor(ui, column, swatch):
        yield ChangeBalloon({"swatch": changed})
    floats = state.piece and state.piece.floats
    sizes = [str(size) for size in _SIZES if size >= designs.SMALLEST_FLOATING or not floats]
    if inches and (size := widgets.choice(ui, "inches", _labelled(ui, column, "Inches"), sizes, str(inches))):
        yield ChangeBalloon({"inches": int(size)})
    if widgets.button(ui, "Take it away", column.row(_ROW)):
        yield edits.RemoveBalloon()


# Wall


def _wall(ui: Canvas, column: widgets.Column, state: DesignStatus, status: PanelStatus) -> Actions:
    design = state.design
    photo, bare = widgets.split(column.row(_ROW + 3, _GAP), 2, 5)
    if widgets.button(ui, "Your photo…", photo, bool(design.wall), tip="Or drop one on the window"):
        yield Intent("open")
    if widgets.button(ui, "Plain wall", bare, not design.wall) and design.wall:
        yield ChangeDesign({"wall": None})
    if not design.wall:
        _prose(ui, column, "Take a photo of the real wall, square on, and design on it.")
    elif state.chosen.mark:
        _prose(ui, column, "How long is that? Type it, and press Enter.")
        yield from _length_field(ui, _labelled(ui, column, "Length"), "mark", "Type it", state, status)
    else:
        across = length_shown(design.wall.width, design.metric)
        _prose(ui, column, "Drag along something whose length you know, such as a door.")
        _prose(ui, column, "Click where the wall meets the floor.")
        _prose(ui, column, f"The photo is now {across} across.")
    units = ("Feet", "Metres")
    if unit := widgets.choice(ui, "units", _labelled(ui, column, "Units"), units, units[design.metric]):
        yield ChangeDesign({"metric": unit == "Metres"})
    shows = ("Hidden", length_shown(designs.PERSON_HEIGHT, design.metric))
    if show := widgets.choice(ui, "person", _labelled(ui, column, "Person"), shows, shows[design.person]):
        yield ChangeDesign({"person": show == shows[1]})


# Buy


def _buy(ui: Canvas, column: widgets.Column, state: DesignStatus, status: PanelStatus) -> Actions:
    refusal = "" if state.design.pieces else "Build something first"
    formats = {
        "Save as CSV": (".csv", "For a spreadsheet"),
        "Save as PDF": (".pdf", "To print, with the plan"),
    }
    for (label, (suffix, tip)), cell in zip(
        formats.items(), widgets.split(column.row(30, 9), 2, 5), strict=True
    ):
        if widgets.button(ui, label, cell, tip=tip, refusal=refusal) and not refusal:
            yield SaveList(suffix)
    for line in state.lines if state.design.pieces else ():
        row = column.row(_LINE)
        middle = row.center[1]
        if line.swatch:
            _swatch(ui, (row.x + 8, middle), 8, Swatch(line.swatch))
        ui.text(widgets.fitting_start(ui, line.wording, row.w - 92, 15), (row.x + 22, middle), size=15)
        ui.text(f"{line.count:g}", (row.right - 34, middle), size=15, align=1)
        ui.text(f"+{line.spare:g}" if line.spare else "", (row.right - 2, middle), theme.MUTED, 15, 1)
    if state.design.pieces:
        ui.text("+ is 10% spare", (WIDTH + column.row(_LINE).x, column.y - _LINE / 2), theme.MUTED, 15, 1)


def _height(status: PanelStatus) -> float:
    state = cast(DesignStatus, status.of_tool)
    if state.chosen.tab == "Buy" and not state.balloon:
        return max(_LIST_TOP + _LINE * (len(state.lines) + 1), HEIGHT)
    return HEIGHT + 48 * bool(state.piece and state.piece.kind == "bouquet" and state.chosen.tab == "Build")


def _read(status: PanelStatus) -> object:
    return status.of_tool, status.tool, (entry := status.toy.options[TypedLength]), entry.caret, entry.anchor


_TABS = {"Build": _build, "Colour": _colour, "Wall": _wall, "Buy": _buy}
OPTIONS = tuple(
    ToolOptions(tool.name, WIDTH, HEIGHT, _draw, reads=_read, side_height=_height)
    for tool in (GARLAND, TYPING)
)
