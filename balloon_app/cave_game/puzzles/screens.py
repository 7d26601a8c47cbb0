"""What floats over a puzzle room, and the rooms' tiles on the title screen."""

import math

import numpy as np

from balloon_app.cave_game.draw.renderer import on_screen
from balloon_app.cave_game.draw.themes import THEMES
from balloon_app.cave_game.progress import Progress
from balloon_app.cave_game.puzzles.rules.puzzle import Control, PuzzleView
from balloon_app.cave_game.puzzles.rules.room import Room, Size, rooms
from balloon_app.cave_game.rules.frame import Phase
from balloon_app.cave_game.rules.hero.regions import BUMP_REACH, DIRECTIONS, SPIKE_REACH
from balloon_app.cave_game.screens import style
from balloon_app.cave_game.screens.hud import BAR
from balloon_app.cave_game.screens.menu import Choice, Menu, solved_count
from balloon_app.cave_game.screens.status import CaveAction, CaveStatus, Device, RoomAction
from balloon_app.shell.input.keys import REGION_ACTIONS
from balloon_app.ui import theme
from balloon_app.ui.canvas import Canvas, Rect
from balloon_app.ui.inputs import Point
from balloon_app.ui.theme import MARGIN

# Each control: what it does, its actions in the keymap or its key, its mouse button, and its pad's.
_CONTROLS = {
    "bump": ("One side's bump", REGION_ACTIONS, "Right click", "Either stick"),
    "spike": ("A spike instead", ("Shift",), "Left click", "LB"),
    "size": ("Swell and shrink", ("inflate", "deflate"), "Wheel", "RT LT"),
    "keep": ("Keep held sides, or drop all", ("plain",), "Long press", "A"),
    "rewind": ("Rewind three seconds", ("pop",), "", "X"),
    "restart": ("Start again", ("reset",), "", "Y"),
    "hint": ("Hint", ("let_go",), "", "B"),
}
CONTROLS_NOTE = "Mouse: left is the spike towards the pointer, and right the bump. A long press keeps it up."
COLUMNS = 4  # of tiles
_SIZE_RADII = {Size.LIMP: 6.0, Size.USUAL: 8.0, Size.LARGE: 10.5}  # points
_NOTICES = {Control.HINT: "Hint", Control.AUTOPILOT: "Autopilot", Control.REWIND: "Rewinding"}
_TILE = theme.packed((0.09, 0.08, 0.17))
BARS = MARGIN + BAR  # points at the top and at the bottom, which a room keeps clear of
_STUCK_SECONDS = 45.0  # after which the hint is pointed out
_ROW = 36.0  # points high, at the bottom


def _labels(control: str, status: CaveStatus, device: Device) -> tuple[str, ...]:
    _, actions, mouse, pad = _CONTROLS[control]
    if device == Device.PAD:
        return tuple(pad.split()) if control == "size" else (pad,)
    if device == Device.MOUSE and mouse:
        return (mouse,)
    return tuple(action if action == "Shift" else status.keymap.label(action) for action in actions)


def control_rows(status: CaveStatus) -> list[tuple[str, tuple[str, ...], str]]:
    """For the list of controls: what each does, its keys, and its place on the pad."""
    return [
        (meaning, _labels(control, status, Device.KEYS), ", ".join(_labels(control, status, Device.PAD)))
        for control, (meaning, *_) in _CONTROLS.items()
    ]


def overlay(ui: Canvas, status: CaveStatus, puzzle: PuzzleView) -> list[CaveAction]:
    """The room's line at the top, the controls at the bottom, and the six sides' keys round the balloon."""
    if status.frame.phase != Phase.ESCAPED:
        _side_keys(ui, status, puzzle)
    _heading(ui, status, puzzle.room)
    y = ui.window.h - MARGIN - _ROW / 2
    actions, left = _buttons(ui, status, y)
    _legend(ui, status, puzzle, y, left)
    if puzzle.control == Control.WAITING:
        go_on = "Right" if status.device == Device.PAD else status.keymap.label("right")
        actions += [RoomAction.GO_ON] * _notice(ui, "Your move, or let it run", (go_on,))
    elif notice := "Recording" if status.recording else _NOTICES.get(puzzle.control):
        _notice(ui, notice, ())
    elif puzzle.spilled:
        keys = _labels("rewind", status, status.device)
        actions += [RoomAction.REWIND] * _notice(ui, "Dropped it! Rewind", keys)
    return actions


def _heading(ui: Canvas, status: CaveStatus, room: Room) -> None:
    title, space = f"{status.journey.step + 1}  {room.title}", ui.window.w - 2 * MARGIN - 2 * (BAR + 8) - 58
    lead, width = ui.measure(title, 21, display=True)[0], ui.measure(room.line, 21)[0]
    if lead + width > space:
        title, lead = "", -14
    size = 21 * min((space + BAR) / (lead + width), 1)
    box = Rect(0, MARGIN, lead + ui.measure(room.line, size)[0] + 54, BAR)
    box = box._replace(x=max((ui.window.w - box.w) / 2, MARGIN + BAR + 8))
    style.pill(ui, box, style.DEEP)
    ui.text(title, (box.x + 20, box.center[1]), style.GOLD, 21, display=True)
    ui.text(room.line, (box.x + 34 + lead, box.center[1]), style.PALE, size)


def _side_keys(ui: Canvas, status: CaveStatus, puzzle: PuzzleView) -> None:
    """Each stands just beyond its side. They are faint once the player is under way."""
    frame, window = status.frame, (ui.window.w, ui.window.h)
    if not (balloon := frame.balloon) or puzzle.size == Size.LIMP:
        return
    middle = np.array(on_screen(frame, balloon.center, window))
    radius = on_screen(frame, (balloon.center[0] + balloon.radius, 0, 0), window)[0] - middle[0]
    idle = frame.phase == Phase.READY or puzzle.control != Control.PLAYER
    shown, keys = ui.ease("side keys", 1.0 if idle else 0.5), _labels("bump", status, Device.KEYS)
    for side, (way, (bump, spike)) in enumerate(zip(DIRECTIONS, frame.regions, strict=True)):
        reach = radius * (1 + max(bump * (BUMP_REACH - 1), spike * (SPIKE_REACH - 1))) + 19
        x, y = middle + reach * np.array((way.real, -way.imag))
        up = side in puzzle.held.bumps | puzzle.held.spikes
        if (
            up and not idle and side not in status.kept
        ):  # The skin shows it, and a key would hide what it does.
            continue
        wanted = side + 1 in puzzle.room.shows and frame.phase == Phase.READY
        size = (12 if status.device == Device.KEYS else 6) + wanted * (2 + 1.5 * math.sin(6 * ui.time))
        if side in status.kept or side in status.pointed:
            ui.disc((x, y), size + 3.5, style.GAS if side in status.kept else style.PALE)
        ui.disc((x, y), size, style.GOLD if up or wanted else theme.faded(style.GLASS, shown))
        ink = theme.INK if up or wanted else theme.faded(style.PALE, shown)
        if status.device == Device.KEYS:
            ui.text(keys[side], (x, y), ink, 16, 0.5, display=True)
        else:
            ui.disc((x, y), 2.5, ink)


def _buttons(ui: Canvas, status: CaveStatus, y: float) -> tuple[list[CaveAction], float]:
    """From the right. Returns what was clicked, and where they end on the left."""
    actions: list[CaveAction] = []
    right = ui.window.w - MARGIN
    for action in (RoomAction.HINT, RoomAction.RESTART, RoomAction.REWIND):
        keys = (
            _labels(action, status, status.device)
            if ui.window.w > 860 and status.device != Device.MOUSE
            else ()
        )
        width = _labelled_width(ui, action.title(), keys)
        box = Rect(right - width, y - _ROW / 2, width, _ROW)
        if action == RoomAction.HINT and status.screen_time > _STUCK_SECONDS:
            _beckon(ui, box)
        with ui.panel(action.title(), box, None):
            press = ui.press(action.title(), box)
            _labelled(ui, box, action.title(), keys, theme.mixed(style.DEEP, theme.INK, press.glow))
        actions += [action] * press.clicked
        right = box.x - 6
    return actions, right


def _legend(ui: Canvas, status: CaveStatus, puzzle: PuzzleView, y: float, right: float) -> None:
    """From the left, as far as there is room. What the room brings in has a golden rim."""
    x = float(MARGIN)
    for control in ("size", *(("bump",) * (status.device != Device.KEYS)), "spike", "keep"):
        keys, name = _labels(control, status, status.device), "" if control == "size" else control.title()
        box = Rect(x, y - _ROW / 2, _labelled_width(ui, name, keys) + 68 * (not name), _ROW)
        if box.right > right:
            return
        hinted = control == "spike" and puzzle.control == Control.HINT and puzzle.held.spikes
        if hinted or (control in puzzle.room.shows and status.frame.phase == Phase.READY):
            _beckon(ui, box)
        _labelled(ui, box, name, keys, style.DEEP)
        for slot, (size, radius) in enumerate(_SIZE_RADII.items() if not name else ()):
            colour = style.GOLD if size == puzzle.size else theme.faded(style.DIM, 0.45)
            middle = box.right - 72 + (0, 23, 49)[slot]
            if size == Size.LIMP:
                ui.rect(Rect.around((middle, y + 2), 2.6 * radius, 1.3 * radius), colour, radius)
            else:
                ui.disc((middle, y), radius, colour)
        x = box.right + 6


def _beckon(ui: Canvas, box: Rect) -> None:
    style.pill(ui, box.inset(-2.5 - math.sin(6 * ui.time)), style.GOLD)


def _labelled_width(ui: Canvas, name: str, keys: tuple[str, ...]) -> float:
    return style.keys_width(ui, keys) + ui.measure(name, 17)[0] + 28


def _labelled(ui: Canvas, box: Rect, name: str, keys: tuple[str, ...], colour: int) -> None:
    style.pill(ui, box, colour)
    style.keycaps(ui, keys, (box.x + 12, box.center[1]))
    ui.text(name, (box.x + 14 + style.keys_width(ui, keys), box.center[1]), style.PALE, 17)


def _notice(ui: Canvas, text: str, keys: tuple[str, ...]) -> bool:
    """Returns whether it was clicked."""
    width = ui.measure(text, 19, display=True)[0]
    box = Rect.around((ui.window.w / 2, MARGIN + BAR + 24), width + style.keys_width(ui, keys) + 34, 34)
    with ui.panel("notice", box, None):
        style.pill(ui, box, style.GOLD)
        ui.text(text, (box.x + 17, box.center[1]), theme.INK, 19, display=True)
        style.keycaps(ui, keys, (box.x + 24 + width, box.center[1]))
        return ui.press("notice", box).clicked


def room_tiles(ui: Canvas, menu: Menu, choices: list[Choice], progress: Progress) -> list[CaveAction]:
    """A tile for each room, and the last of the choices in the corner above them."""
    rows = math.ceil(len(rooms()) / COLUMNS)
    page = Rect.around(
        ui.window.center, min(ui.window.w - 2 * MARGIN, 940), min(ui.window.h - 2 * MARGIN, 560)
    )
    wide, tall = page.w / COLUMNS, (page.h - 56) / rows
    boxes = [
        Rect(page.x + wide * (step % COLUMNS), page.y + 56 + tall * (step // COLUMNS), wide, tall).inset(5)
        for step in range(len(rooms()))
    ]
    back = Rect(page.right - 101, page.y + 6, 96, 38)
    with ui.panel("rooms", page, None):
        actions, lit = menu.tiles(ui, [*boxes, back], choices)
        width = style.headline(ui, "Puzzle rooms", (page.x + 8, page.y + 24), 42, style.GOLD, 0)
        ui.text(solved_count(progress), (page.x + width + 24, page.y + 28), style.PALE, 19)
        on_back = lit == len(boxes)
        style.pill(ui, back, style.GOLD if on_back else style.DEEP)
        ui.text(choices[-1].label, back.center, theme.INK if on_back else style.PALE, 21, 0.5, display=True)
        for step, (box, room, choice) in enumerate(zip(boxes, rooms().values(), choices, strict=False)):
            if step == lit:
                ui.rect(box.inset(-4), style.GOLD, 19)
            ui.rect(box, _TILE, 15)
            _plan(ui, room, box._replace(h=box.h - 24).inset(6))
            y = box.bottom - 18
            width = ui.text(str(step + 1), (box.x + 12, y), style.GOLD, 18, display=True)
            ui.text(room.title, (box.x + width + 19, y), style.PALE, 18, display=True)
            if choice.note:
                ui.disc((box.right - 19, box.y + 19), 12, style.GAS)
                ui.icon("tick", (box.right - 19, box.y + 19), theme.INK, 18)
                ui.text(choice.note * (box.w > 195), (box.right - 12, y), style.DIM, 15, 1)
    return actions


def _plan(ui: Canvas, room: Room, box: Rect) -> None:
    """A little map, in the colours of its look."""
    scale = min(box.w / room.view[0], box.h / room.view[1])
    look = THEMES[room.look]
    brightest = look.colours.haze if look.backlit else look.colours.seam
    air = theme.packed(tuple(0.1 + 0.65 * np.sqrt(brightest / brightest.max())))

    def placed(points: Point | tuple[Point, ...]) -> np.ndarray:
        return box.center + (np.array(points) - np.divide(room.view, 2)) * (scale, -scale)

    for outlines, colour in ((room.air, air), (room.rock, _TILE)):
        for corners in map(placed, outlines):
            (x, y), (next_x, next_y) = corners.T, np.roll(corners, -1, axis=0).T
            ui.polygon(corners if x @ next_y > y @ next_x else corners[::-1], colour)
    for row in room.thorns:
        ui.line(placed((row.start, row.end)), style.ALARM, 2.5)
    for door in room.doors:
        ui.line(placed((door.start, door.end)), theme.INK, 2)
    for switch in (*room.buttons, *room.scales, *room.cogs):
        for radius, colour in ((9, theme.INK), (6, style.GOLD)):
            ui.disc(tuple(placed(switch.at)), radius * scale, colour)
    ui.disc(tuple(placed(room.exit)), 13 * scale, style.PALE)
    ui.disc(tuple(placed(room.start)), 13 * scale, theme.ACCENT)
