"""The two cards that open above the toolbar: material, finish and colour, and shape."""

from collections.abc import Iterator
from dataclasses import replace

from balloon_app.mesh.shapes import SHAPES, plain_shape
from balloon_app.scene.kinds import KINDS, OFFERED
from balloon_app.scene.looks import LOOKS
from balloon_app.scene.needs import Need
from balloon_app.toy.panels import colour_picker
from balloon_app.toy.panels.actions import PanelAction
from balloon_app.toy.panels.pictures import picture
from balloon_app.toy.panels.status import PanelStatus
from balloon_app.toy.rules.command import SetColour, SetKind, SetLook, SetSkin, SetTuning, SimpleAction
from balloon_app.ui import theme, widgets
from balloon_app.ui.canvas import Canvas, Rect
from balloon_app.ui.inputs import Intent

_MATERIALS_HEIGHT, _SHAPES_HEIGHT = 345.0, 174.0  # points
_WIDTH = 340.0
_CLEAR = 0.22  # of the window's height, from its middle: the balloon that is being changed stays in view


def left_edge(ui: Canvas) -> float:
    return min(ui.window.center[0] + _CLEAR * ui.window.h, ui.window.w - theme.MARGIN - _WIDTH)


def _place(ui: Canvas, name: str, toolbar: Rect, height: float) -> Rect:
    rise = ui.ease(f"popup {name}", 1, start=0)
    return Rect(left_edge(ui), toolbar.y - height - 10 * rise, _WIDTH, height)


def materials(ui: Canvas, status: PanelStatus, toolbar: Rect) -> Iterator[PanelAction]:
    def section(action: str, title: str, height: float, gap: float = 8) -> Rect:
        row = column.row(22, 2)
        widgets.heading(ui, title, row)
        widgets.keycap(ui, status.keymap.label(action), (row.right, row.center[1]), 1)
        return column.row(height, gap)

    balloon, refusals = status.toy.balloon, status.toy.refusals
    refusal = refusals.get(Need.MATERIAL, "")
    with ui.panel("look card", _place(ui, "looks", toolbar, _MATERIALS_HEIGHT), raised=True) as page:
        column = widgets.Column(page.inset(14))
        note = KINDS[balloon.kind].hint if balloon else ""
        for kind, cell in zip(
            OFFERED, widgets.split(section("stuff", "Made of", 98, 2), len(OFFERED), 3), strict=True
        ):
            on = balloon is not None and balloon.kind == kind.name
            press = ui.press(f"stuff {kind.name}", cell)
            ui.rect(cell, theme.SUN if on else theme.mixed(theme.PAPER, theme.LINE, press.glow), 13)
            if image := picture("materials", kind.name):
                ui.image(f"material {kind.name}", image, cell._replace(h=cell.w).inset(4 - 1.5 * press.glow))
            ui.text(kind.label, (cell.center[0], cell.bottom - 13), size=16, align=0.5, display=True)
            if refusal and not on:
                ui.rect(cell, theme.faded(theme.PAPER, widgets.VEIL), 13)
            note = kind.hint if press.hovered else note
            if press.clicked and not on:
                yield SetKind(kind.name)
        row = column.row(20, 4)
        ui.text(refusal or note, row.center, theme.MUTED, 15, 0.5)
        lines = [section("look", "Finish", 30, 5), column.row(30, 8)]
        cells = [cell for line in lines for cell in widgets.split(line, -(-len(LOOKS) // len(lines)), 5)]
        for look, cell in zip(LOOKS.values(), cells, strict=False):
            on = balloon is not None and balloon.look == look
            if widgets.button(
                ui, look.label, cell, on, f"look {look.name}", look.hint, refusals.get(Need.BALLOON, "")
            ):
                yield SetLook(look)
        box = section("colour", "Colour", colour_picker.HEIGHT)
        shown = balloon.colour if balloon and not balloon.painted else None
        if colour := colour_picker.colour_picker(ui, box, shown):
            yield SetColour(colour)


def shapes(ui: Canvas, status: PanelStatus, toolbar: Rect) -> Iterator[PanelAction]:
    balloon, refusals = status.toy.balloon, status.toy.refusals
    with ui.panel("shape card", _place(ui, "shapes", toolbar, _SHAPES_HEIGHT), raised=True) as page:
        column = widgets.Column(page.inset(14))
        names = ("ball", *SHAPES)
        for name, cell in zip(names, widgets.split(column.row(54, 16), len(names), 4), strict=True):
            if widgets.icon_button(ui, f"shape {name}", cell, name, label=name.title()).clicked:
                yield SetSkin(plain_shape(name) if name in SHAPES else None)
        row = column.row(28, 16)
        if balloon and balloon.form.model:
            memory, press = widgets.slider(
                ui, "Shape memory", row, balloon.tuning.memory, 104, refusals.get(Need.MEMORY, "")
            )
            if press.held and memory != balloon.tuning.memory:
                yield SetTuning(replace(balloon.tuning, memory=memory))
        else:
            ui.text("Or drop any 3D model on the window.", row.center, theme.MUTED, 16, 0.5)
        cells = widgets.split(column.row(32), 2 if balloon and balloon.form.model else 1, 5)
        if widgets.button(ui, "Open a model…", cells[0]):
            yield Intent("open")
        if len(cells) > 1 and widgets.button(
            ui, "Turn upright", cells[1], refusal=refusals.get(Need.MODEL, "")
        ):
            yield SimpleAction.TURN_UPRIGHT
