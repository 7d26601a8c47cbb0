"""Lays out everything that floats over the toy."""

from collections.abc import Generator, Iterator

import numpy as np

from balloon_app.base.registry import collect
from balloon_app.render.camera import Camera
from balloon_app.scene.kinds import KINDS
from balloon_app.scene.needs import Need
from balloon_app.toy.features.cards import card_panel as card
from balloon_app.toy.features.lab.panel import Lab
from balloon_app.toy.features.slow_motion.replay import offer_replay
from balloon_app.toy.panels import hexagon, make_bar, menus, pickers, toolbar
from balloon_app.toy.panels.actions import HoldPump, PanelAction, ResetView
from balloon_app.toy.panels.browser import Browser
from balloon_app.toy.panels.coach import Coach
from balloon_app.toy.panels.gallery import Gallery
from balloon_app.toy.panels.help import Help
from balloon_app.toy.panels.status import PanelStatus
from balloon_app.toy.panels.tool_options import PADDING, ToolOptions, options_card
from balloon_app.toy.rules.clear_view import FreeArea
from balloon_app.toy.rules.frame import Frame
from balloon_app.toy.scenes import SCENES
from balloon_app.toy.tools import TOOLS
from balloon_app.ui import theme, widgets
from balloon_app.ui.canvas import Canvas, Rect
from balloon_app.ui.inputs import Intent
from balloon_app.ui.notices import banner
from balloon_app.ui.theme import MARGIN

TOOL_OPTIONS: dict[str, ToolOptions] = collect("OPTIONS", "toy.features.*.*panel")
_BELOW_BAR = MARGIN + menus.BAR_HEIGHT + 10
_BREATH = 6.0  # points between a control and what is kept clear of it
_OFFER = 58.0  # points: the side of Replay and of Reset view
_SHORTEST_GAUGE = 100.0  # points
NARROWEST_SLOT = 300.0  # points: with less between the corners, a hint goes beneath them
PICKERS = {"looks": pickers.materials, "shapes": pickers.shapes}


def hides_play(frame: Frame, camera: Camera, window: Rect, box: Rect) -> bool:
    """Whether anything drawn in `box` would lie over a balloon, a mark or the foot of a prop."""
    balloons, scenery = frame.balloons, frame.scenery
    counts = np.diff(balloons.starts, append=len(balloons.vertices))
    skins = balloons.vertices + balloons.centers.repeat(counts, axis=0)
    points = np.vstack([skins, scenery.cords[:, :3], *(prop.position for prop in scenery.props)])
    matrix = camera.matrix(window.w / window.h)
    x, y, _, depth = (points @ matrix[:3] + matrix[3]).T
    x, y, near = (1 + x / depth) * window.w / 2, (1 - y / depth) * window.h / 2, box.inset(-_BREATH)
    return bool(np.any((depth > 0) & (near.x < x) & (x < near.right) & (near.y < y) & (y < near.bottom)))


class ToyControls:
    def __init__(self) -> None:
        self.slot: Rect | None = None  # for a hint or a toast
        self.free_area: FreeArea | None = None
        self._right = 0.0  # points: where the controls at the right begin
        self.preview_room = (320.0, 320.0)  # px
        self._hexagon = hexagon.Hexagon()
        self._coach = Coach()
        self._lab = Lab()
        self._help = Help()
        self._browser = Browser()
        self._gallery = Gallery()

    def draw(self, ui: Canvas, status: PanelStatus) -> list[PanelAction]:
        self.slot = None
        if status.popup != "help":
            self._help.close()
        match status.popup:
            case "help":
                return list(self._help.draw(ui, status))
            case "open":
                return list(self._browser.draw(ui, status))
            case "settings":  # The shell draws that sheet.
                return []
        return list(self._draw_round_the_edge(ui, status))

    def _draw_round_the_edge(self, ui: Canvas, status: PanelStatus) -> Iterator[PanelAction]:
        window = ui.window
        room = yield from menus.top_bar(ui, status)
        making = TOOLS[status.tool].door == "make"
        bar = yield from (self._make_bar if making else self._play_bar)(ui, status)
        top_edge = yield from self._options(ui, status, bar)
        if TOOLS[status.tool].covers_room:
            area = Rect(MARGIN, _BELOW_BAR, window.w - 2 * MARGIN, bar.y - 10 - _BELOW_BAR)
            _, _, width, height = card.preview_room(area)
            self.preview_room = width * ui.scale, height * ui.scale
            yield from card.draw(ui, status, area)
        elif not status.popup:
            yield from self._offers(ui, status)
        left = Lab.WIDTH + MARGIN if status.lab_open else 0.0
        if status.lab_open and status.popup != "menu":
            floor = bar.y - 10 if bar.x < Lab.WIDTH + 2 * MARGIN else window.h - MARGIN
            yield from self._lab.draw(ui, status, Rect(MARGIN, _BELOW_BAR, Lab.WIDTH, floor - _BELOW_BAR))
        options = TOOL_OPTIONS.get(status.tool)
        if options and options.side_height and status.popup != "menu" and not status.lab_open:
            height = min(options.side_height(status) + 2 * PADDING, bar.y - 8 - _BELOW_BAR)
            box = Rect(MARGIN, _BELOW_BAR, options.width + 2 * PADDING, height)
            yield from options_card(ui, options, status, box)
            left = box.right
        if room.w < NARROWEST_SLOT:
            room = Rect(left + MARGIN, _BELOW_BAR, window.w - left - 2 * MARGIN, 40)
        self.slot, top = room, max(_BELOW_BAR, room.bottom + 10)
        if status.toy.score is not None:
            self._score(ui, box := Rect(left + MARGIN, top, 132, 88), status.toy.score, status.toy.best or 0)
            left = box.right
        right = self._right
        if status.popup == "menu":
            yield from menus.main_menu(ui, status, self._gallery, _BELOW_BAR)
        elif picker := PICKERS.get(status.popup):
            right = pickers.left_edge(ui)
            yield from picker(ui, status, bar)
        words, said_to = self._coach.words(status, ui.time), status.toasts_bottom
        if (words := ui.displaced_tip or words) and not status.toasting:
            progress = status.inflating[1] if status.inflating else None
            said_to = ui.keep(banner, room, words, progress, bool(ui.displaced_tip))
        self.free_area = FreeArea(
            (left + _BREATH) / window.w,
            max(top - 10 + _BREATH, said_to) / window.h,
            (right - _BREATH) / window.w,
            (top_edge - _BREATH) / window.h,
            window.w / window.h,
            centred=(
                status.lab_open or TOOLS[status.tool].frames_itself or status.popup in PICKERS,
                top_edge < bar.y,
            ),
        )

    def _offers(self, ui: Canvas, status: PanelStatus) -> Iterator[PanelAction]:
        """Buttons that come and go. Their place is always kept free, so the view does not move for them."""
        box = Rect(ui.window.w - MARGIN - _OFFER, _BELOW_BAR, _OFFER, _OFFER)
        if status.view_moved:
            with ui.panel("view", box):
                if widgets.button(ui, "Reset\n view", box.inset(5), name="Reset view"):
                    yield ResetView()
            beside = box._replace(x=box.x - 8 - _OFFER)
            box = beside if beside.x >= self._right else box._replace(y=box.bottom + 8)
        key, new = status.keymap.label("replay"), "replay" not in status.tried
        if status.toy.just_popped and not status.lab_open and offer_replay(ui, box, key, new):
            yield Intent("replay")

    def _play_bar(self, ui: Canvas, status: PanelStatus) -> Generator[PanelAction, None, Rect]:
        window = ui.window
        balloon = status.toy.balloon
        colour = theme.on_paper(balloon.colour) if balloon else theme.LINE

        # The toolbar is centred if it can be, else left of the hexagon, else beneath it.
        shape = Rect(
            window.w - MARGIN - hexagon.WIDTH,
            window.h - MARGIN - hexagon.HEIGHT,
            hexagon.WIDTH,
            hexagon.HEIGHT,
        )
        width = min(toolbar.WIDTH, window.w - 2 * MARGIN)
        bar = Rect(
            (window.w - width) / 2,
            window.h - MARGIN - toolbar.HEIGHT,
            width,
            toolbar.HEIGHT,
        )
        shapeable = SCENES[status.toy.scene].has_regions
        if not shapeable:
            beside = bar.right < window.w - 46 - 2 * MARGIN  # The gauge then stands level with the toolbar.
            shape = Rect(window.w, bar.bottom + 10 if beside else bar.y, 0, 0)
        elif shape.x < width + 2 * MARGIN:
            shape = shape._replace(y=bar.y - 10 - shape.h)
        else:
            bar = bar._replace(x=min(bar.x, shape.x - MARGIN - bar.w))
        spare = shape.y - 10 - _BELOW_BAR  # In a tiny window the gauge needs the offers' place too.
        height = min(180.0, max(spare - 8 - _OFFER, min(spare, _SHORTEST_GAUGE)))
        gauge = Rect(window.w - MARGIN - 46, shape.y - 10 - height, 46, height)

        self._right = shape.x if shapeable and shape.bottom > bar.y else window.w - MARGIN - _OFFER
        refusals = status.toy.refusals
        yield from toolbar.draw(ui, status, bar, colour)
        if status.popup:  # It lies where the hexagon and the gauge would be.
            return bar
        regions = balloon.regions if balloon else ((0.0, 0.0),) * 6
        if shapeable:
            yield from ui.keep(
                self._hexagon.draw, shape, regions, colour, status.keymap, refusals.get(Need.SHAPING, "")
            )
        low, high = KINDS[balloon.kind].gauge_range if balloon else (0, 1)
        level, warning = (
            (min(max((balloon.inflation - low) / (high - low), 0), 1), balloon.warning) if balloon else (0, 0)
        )
        stuck = refusals.get(Need.FILLING, ""), refusals.get(Need.EMPTYING, "")
        if rate := ui.keep(hexagon.gauge, gauge, round(level, 3), warning, colour, status.keymap, stuck):
            yield HoldPump(rate)
        return bar

    def _make_bar(self, ui: Canvas, status: PanelStatus) -> Generator[PanelAction, None, Rect]:
        window = ui.window
        width = min(make_bar.WIDTH, window.w - 2 * MARGIN)
        bar = Rect((window.w - width) / 2, window.h - MARGIN - toolbar.HEIGHT, width, toolbar.HEIGHT)
        self._right = window.w - MARGIN - _OFFER
        yield from make_bar.draw(ui, status, bar)
        return bar

    def _options(self, ui: Canvas, status: PanelStatus, bar: Rect) -> Generator[PanelAction, None, float]:
        """Returns the top of what lies along the bottom of the window."""
        options = TOOL_OPTIONS.get(status.tool)
        if options is None and TOOLS[status.tool].door != "make":
            options = TOOL_OPTIONS.get(f"{status.toy.scene} scene")
        if options is None or options.side_height or status.popup in PICKERS:
            return bar.y
        width, height = (
            min(options.width + 2 * PADDING, ui.window.w - 2 * MARGIN),
            options.height + 2 * PADDING,
        )
        rise = ui.ease(f"options {status.tool}", 1, start=0)
        box = Rect(max(bar.center[0] - width / 2, MARGIN), bar.y - height - 8 * rise, width, height)
        yield from options_card(ui, options, status, box)
        return bar.y - height - 8

    def _score(self, ui: Canvas, box: Rect, score: int, best: int) -> None:
        ui.card(box, 22)
        thump = 1 - ui.ease(f"score {score}", 1, start=0)
        colour = theme.mixed(theme.INK, theme.ACCENT, 3 * thump)
        ui.text(str(score), (box.center[0], box.y + 35 - 8 * thump), colour, 58, 0.5, display=True)
        ui.text(f"Best {best}", (box.center[0], box.bottom - 17), theme.MUTED, 16, 0.5)
