"""The twisting scene's card: the guides, the pump and the hands."""

from collections.abc import Iterator

from balloon_app.scene.needs import Need
from balloon_app.toy.features.twisting import actions
from balloon_app.toy.features.twisting.guide import Guide, guides
from balloon_app.toy.panels.actions import PanelAction
from balloon_app.toy.panels.status import PanelStatus
from balloon_app.toy.panels.tool_options import ToolOptions
from balloon_app.toy.rules.command import SimpleAction
from balloon_app.ui import theme, widgets
from balloon_app.ui.canvas import Canvas, Rect
from balloon_app.ui.inputs import Intent

_ROW, _GAP = 32.0, 5.0  # points


def _card(ui: Canvas, status: PanelStatus, box: Rect) -> Iterator[PanelAction]:
    state = (
        status.toy.of_scene if isinstance(status.toy.of_scene, actions.TwistStatus) else actions.TwistStatus()
    )
    offered: dict[str, Guide | None] = {guide.title: guide for guide in guides().values()}
    offered["My own"] = None
    if state.guide not in offered.values():
        offered["From file"] = state.guide
    chosen = next(title for title, guide in offered.items() if guide == state.guide)
    if title := widgets.choice(ui, "guide", box._replace(h=_ROW), list(offered), chosen):
        yield actions.ChooseGuide(offered[title])
    refusals = status.toy.refusals
    no_pump = "" if state.can_pump else "Only a balloon with no twist in it can be pumped"
    buttons: list[
        tuple[str, PanelAction, bool, str]
    ] = [  # label, action, whether wanted, and why it is dimmed
        ("Pump", actions.PumpUp(), state.wanted == "pump", no_pump),
        ("Add balloon", actions.AddLongBalloon(), state.wanted == "add", refusals.get(Need.SPACE, "")),
        ("Stand it up", actions.StandUp(), False, refusals.get(Need.BALLOON, "")),
        (
            "Undo",
            SimpleAction.UNDO,
            state.wanted == "undo",
            "" if status.toy.can_undo else "There is nothing to undo",
        ),
        ("Stop" if state.showing else "Show me", actions.ShowMe(), False, ""),
    ]
    cells = widgets.split(Rect(box.x, box.bottom - _ROW, box.w, _ROW), len(buttons), _GAP)
    for (label, action, wanted, refusal), cell in zip(buttons, cells, strict=True):
        if wanted:
            ui.rect(cell.inset(-3), theme.SUN, 13)
        if widgets.button(ui, label, cell, name=f"twist {label}", refusal=refusal) and not refusal:
            yield action


def _way_back(ui: Canvas, status: PanelStatus, box: Rect) -> Iterator[PanelAction]:
    twist, stand = widgets.split(box, 2, _GAP)
    if widgets.button(ui, "Twist", twist, tip="Go on twisting, or make another. This one is kept"):
        yield Intent("twist")
        yield actions.PickUp()
    if widgets.button(ui, "Stand it up", stand):
        yield actions.StandUp()


OPTIONS = (ToolOptions("twist", 500, 2 * _ROW + 7, _card), ToolOptions("twist scene", 210, _ROW, _way_back))
