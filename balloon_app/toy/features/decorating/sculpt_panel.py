"""Whether the sculptor's thumb pulls or pushes, and how wide it is."""

from collections.abc import Iterator
from dataclasses import replace

from balloon_app.scene.needs import Need
from balloon_app.toy.features.decorating.rules import Kit, Wipe
from balloon_app.toy.panels.actions import PanelAction
from balloon_app.toy.panels.status import PanelStatus
from balloon_app.toy.panels.tool_options import ToolOptions
from balloon_app.toy.rules.command import SetOption
from balloon_app.ui import theme, widgets
from balloon_app.ui.canvas import Canvas, Rect


def _draw(ui: Canvas, status: PanelStatus, box: Rect) -> Iterator[PanelAction]:
    if why := status.toy.refusals.get(Need.SHAPING):
        ui.text(why, box.center, theme.MUTED, 16, 0.5)
        return
    kit = status.toy.options[Kit]
    ways, size, smooth = widgets.split(box, 3, 12)
    if way := widgets.choice(ui, "sculpt", ways, ("Pull", "Push"), "Push" if kit.pushing else "Pull"):
        yield SetOption(replace(kit, pushing=way == "Push"))
    if (thumb := widgets.slider(ui, "Size", size, kit.thumb, 30)[0]) != kit.thumb:
        yield SetOption(replace(kit, thumb=thumb))
    if widgets.button(ui, "Smooth it all", smooth):
        yield Wipe("pulls")


OPTIONS = ToolOptions("sculpt", 420, 32, _draw)
