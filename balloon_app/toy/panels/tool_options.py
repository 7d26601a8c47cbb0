"""The card that shows above the toolbar, or beside the room, while a tool is in hand."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field, replace

from balloon_app.toy.panels.actions import PanelAction
from balloon_app.toy.panels.status import PanelStatus
from balloon_app.toy.rules.command import SetOption
from balloon_app.toy.rules.options import TextOption
from balloon_app.ui.canvas import Canvas, Rect
from balloon_app.ui.text_field import text_field

PADDING = 12.0  # points
_TOP_BAR = 66.0


@dataclass(frozen=True)
class ToolOptions:
    name: str  # the tool's; or "NAME scene", for the tools that have none in that scene
    width: float  # points inside the card's margins; the narrowest window has room for 530
    height: float
    draw: Callable[[Canvas, PanelStatus, Rect], Iterator[PanelAction]]
    order: float = 0
    # All that `draw` takes from the status. While that stays the same, the card is not laid out again.
    reads: Callable[[PanelStatus], object] | None = None
    # With this, the card stands at the left of the window, and scrolls if it is given less than this height.
    side_height: Callable[[PanelStatus], float] | None = None


@dataclass(frozen=True)
class _Shown:
    read: object
    status: PanelStatus = field(compare=False)


def options_card(ui: Canvas, options: ToolOptions, status: PanelStatus, box: Rect) -> Iterable[PanelAction]:
    if options.reads is None or status.popup:
        # Its popups must lie on top, and a kept picture lies beneath all.
        return _card(ui, options, _Shown(None, status), box)
    return ui.keep(_card, options, _Shown(options.reads(status), status), box)


def _card(ui: Canvas, options: ToolOptions, shown: _Shown, box: Rect) -> Iterator[PanelAction]:
    height = options.side_height(shown.status) + 2 * PADDING if options.side_height else 0
    with ui.panel("options", box, height=height) as page:
        yield from options.draw(ui, shown.status, page.inset(PADDING))


def text_option_field(ui: Canvas, box: Rect, entry: TextOption, prompt: str) -> Iterator[PanelAction]:
    if pointed := text_field(ui, "text", box, entry.text, entry.caret, entry.anchor, prompt):
        yield SetOption(replace(entry, cursor=pointed[0], anchor=pointed[1]))


def above(ui: Canvas, options: Rect) -> Rect:
    """What can be seen of the room, between the top bar and the card of these options."""
    return Rect(0, _TOP_BAR, ui.window.w, options.y - PADDING - _TOP_BAR)
