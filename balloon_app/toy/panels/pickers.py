"""The two cards that open above the toolbar: material, look and colour, and shape."""

from collections.abc import Iterator
from dataclasses import replace

from balloon_app.mesh.shapes import SHAPES, plain_shape
from balloon_app.scene.kinds import OFFERED
from balloon_app.scene.looks import LOOKS
from balloon_app.toy.panels import colour_picker
from balloon_app.toy.panels.actions import PanelAction
from balloon_app.toy.panels.status import PanelStatus
from balloon_app.toy.rules.command import SetColour, SetKind, SetLook, SetSkin, SetTuning, SimpleAction
from balloon_app.ui import theme, widgets
from balloon_app.ui.canvas import Canvas, Rect
from balloon_app.ui.inputs import Intent

HEIGHT = 266.0  # points, of the taller
_SHAPES_HEIGHT = 174.0
_WIDTH = 324.0
_CLEAR = 0.22  # of the window's height, from its middle: the balloon that is being changed stays in view


def _place(ui: Canvas, name: str, toolbar: Rect, height: float) -> Rect:
    rise = ui.ease(f"popup {name}", 1, start=0)
    beside = min(ui.window.center[0] + _CLEAR * ui.window.h, ui.window.w - theme.MARGIN - _WIDTH)
    return Rect(max(toolbar.right - _WIDTH, beside), toolbar.y - height - 10 * rise, _WIDTH, height)


def looks(ui: Canvas, status: PanelStatus, toolbar: Rect) -> Iterator[PanelAction]:
    def section(action: str, title: str, height: float, note: str = "") -> Rect:
        row = column.row(22, 6)
        widgets.heading(ui, title, row)
        ui.text(note, (row.right - 32, row.center[1]), theme.MUTED, 15, 1)
        widgets.keycap(ui, status.keymap.label(action), (row.right, row.center[1]), 1)
        return column.row(height, 10)

    balloon = status.toy.balloon
    with ui.panel("look card", _place(ui, "looks", toolbar, HEIGHT), raised=True) as page:
        column = widgets.Column(page.inset(14))
        row = section("stuff", "Made of", 54, "how it moves, sounds and pops")
        for kind, cell in zip(OFFERED, widgets.split(row, len(OFFERED), 5), strict=True):
            on = balloon is not None and balloon.kind == kind.name
            press = widgets.icon_button(ui, f"stuff {kind.name}", cell, kind.icon, on=on, label=kind.label)
            if press.hovered:
                widgets.tooltip(ui, page, kind.hint)
            if press.clicked:
                yield SetKind(kind.name)
        row = section("look", "Look", 34, "only its surface")
        for look, cell in zip(LOOKS.values(), widgets.split(row, len(LOOKS), 5), strict=True):
            on = balloon is not None and balloon.look == look
            if widgets.button(ui, look.label, cell, on, f"look {look.label}", look.hint):
                yield SetLook(look)
        box = section("colour", "Colour", colour_picker.HEIGHT)
        shown = balloon.colour if balloon and not balloon.painted else None
        if colour := colour_picker.colour_picker(ui, box, shown):
            yield SetColour(colour)


def shapes(ui: Canvas, status: PanelStatus, toolbar: Rect) -> Iterator[PanelAction]:
    balloon = status.toy.balloon
    with ui.panel("shape card", _place(ui, "shapes", toolbar, _SHAPES_HEIGHT), raised=True) as page:
        column = widgets.Column(page.inset(14))
        names = ("ball", *SHAPES)
        for name, cell in zip(names, widgets.split(column.row(54, 16), len(names), 4), strict=True):
            if widgets.icon_button(ui, f"shape {name}", cell, name, label=name.title()).clicked:
                yield SetSkin(plain_shape(name) if name in SHAPES else None)
        row = column.row(28, 16)
        if balloon and balloon.form.model:
            memory, press = widgets.slider(ui, "Shape memory", row, balloon.tuning.memory, 104)
            if press.held and memory != balloon.tuning.memory:
                yield SetTuning(replace(balloon.tuning, memory=memory))
        else:
            ui.text("Or drop any 3D model on the window.", row.center, theme.MUTED, 16, 0.5)
        cells = widgets.split(column.row(32), 2 if balloon and balloon.form.model else 1, 5)
        if widgets.button(ui, "Open a model…", cells[0]):
            yield Intent("open")
        if len(cells) > 1 and widgets.button(ui, "Turn upright", cells[1]):
            yield SimpleAction.TURN_UPRIGHT
