"""What floats over the cave in flight: gas, the clock, the six regions and the lessons."""

import math
from collections.abc import Sequence

from balloon_app.cave_game.journey import Journey
from balloon_app.cave_game.rules.frame import CaveFrame, Prompt
from balloon_app.cave_game.screens import style
from balloon_app.shell.input.keys import REGION_ACTIONS, Keymap
from balloon_app.ui import portrait, theme
from balloon_app.ui.canvas import Canvas, Rect
from balloon_app.ui.theme import MARGIN

BAR = 40.0  # points high
HEXAGON_RADIUS = 66.0  # points
_NAME_SECONDS = 3.2  # that a level's name shows
_CHECKPOINT_SECONDS = 2.2


def gas(ui: Canvas, left: float, frame: CaveFrame) -> None:
    box = Rect(left, MARGIN, min(220.0, ui.window.w / 2 - left - 66), BAR)
    style.pill(ui, box)
    alarm = ui.ease("gas low", frame.gas_low) * (0.65 + 0.35 * math.sin(9 * ui.time))
    colour = theme.mixed(style.GAS, style.ALARM, 2 * alarm)
    ui.text("Gas", (box.x + 16, box.center[1]), theme.mixed(style.PALE, style.ALARM, alarm), 19, display=True)
    track = Rect(box.x + 56, box.center[1] - 7, box.w - 70, 14)
    style.pill(ui, track, theme.mixed(style.FAINT, style.ALARM, 0.3 * alarm))
    if (width := track.w * ui.ease("gas", frame.gas)) > 1:
        ui.rect(track._replace(w=width), colour, 7)
        ui.rect(Rect(track.x + 5, track.y + 3, max(width - 10, 0), 3), theme.faded(theme.WHITE, 0.5), 1.5)
    if any(vent.refilling for vent in frame.vents):
        ui.disc(
            (track.x + width, box.center[1]), 9 + 2 * math.sin(12 * ui.time), theme.faded(theme.WHITE, 0.5)
        )


def timer(ui: Canvas, frame: CaveFrame) -> None:
    text = style.clock(frame.seconds)
    box = Rect.around((ui.window.w / 2, MARGIN + BAR / 2), 13.0 * len(text) + 28, BAR)
    style.pill(ui, box)
    x = box.center[0] - sum(13 if mark.isdigit() else 7 for mark in text) / 2
    for mark in text:  # Each in a box of its own, or the clock would jiggle.
        width = 13 if mark.isdigit() else 7
        ui.text(mark, (x + width / 2, box.center[1]), style.PALE, 24, 0.5, display=True)
        x += width
    if frame.pops:
        ui.text(style.count(frame.pops, "pop"), (box.center[0], box.bottom + 13), style.PALE, 16, 0.5)


def regions(ui: Canvas, frame: CaveFrame, colour: int, keymap: Keymap | None) -> None:
    """The balloon's shape, ringed by its keys, or by dots for a gamepad."""
    x, y = center = (ui.window.w - MARGIN - HEXAGON_RADIUS, ui.window.h - MARGIN - HEXAGON_RADIUS)
    ui.disc(center, HEXAGON_RADIUS, style.GLASS)
    ui.polygon((portrait.outline(center, frame.regions) - center) * 0.86 + center, colour)
    ui.disc((x - 7, y - 7), 4, theme.faded(theme.WHITE, 0.6))
    wanted = frame.prompt.region if frame.prompt and not frame.prompt.done else None
    for region, (bump, spike) in enumerate(frame.regions):
        at = (x + 48 * math.cos(region * math.pi / 3), y - 48 * math.sin(region * math.pi / 3))
        fill = theme.mixed(theme.mixed(style.FAINT, style.GAS, bump), style.PALE, spike)
        if region == wanted:
            ui.disc(at, 15 + 2 * math.sin(7 * ui.time), style.GOLD)
        ui.disc(at, 12 if keymap else 7, fill)
        key = keymap.label(REGION_ACTIONS[region]) if keymap else ""
        ink = theme.INK if max(bump, spike) > 0.5 or region == wanted else style.PALE
        ui.text(key, at, ink, 16 if len(key) < 3 else 9, 0.5)


def prompt(ui: Canvas, lesson: Prompt, keys: Sequence[str]) -> None:
    """At the bottom, clear of the hexagon."""
    room = ui.window.w - 3 * MARGIN - 2 * HEXAGON_RADIUS
    lead = 30 if lesson.done else style.keys_width(ui, keys) + 6 * bool(keys)
    wrap = max(room - lead - 44, 60)
    width, height = ui.measure(lesson.text, 21, wrap=wrap)
    shown = ui.ease(f"lesson {lesson.text}", 1, start=0)
    box = Rect(0, ui.window.h - MARGIN - height - 24 - 22 * shown, width + lead + 44, height + 24)
    box = box._replace(x=min((ui.window.w - box.w) / 2, MARGIN + room - box.w))
    ui.rect(box, theme.faded(style.DEEP, 0.9 * shown), 23)
    if lesson.done:
        ui.icon("tick", (box.x + 31, box.center[1]), style.GAS, 24)
    else:
        style.keycaps(ui, keys, (box.x + 22, box.center[1]))
    colour = theme.faded(style.GAS if lesson.done else style.PALE, shown)
    ui.text(lesson.text, (box.x + 22 + lead, box.center[1]), colour, 21, wrap=wrap)


def announcements(ui: Canvas, journey: Journey, frame: CaveFrame, seconds: float) -> None:
    """The level's name as it begins, and each checkpoint as it lights."""
    x, y = ui.window.w / 2, 0.21 * ui.window.h
    ages = [checkpoint.lit_for for checkpoint in frame.checkpoints if checkpoint.lit_for is not None]
    if seconds < _NAME_SECONDS:
        shown = min(seconds - 0.25, _NAME_SECONDS - seconds) / 0.4
        style.headline(ui, journey.chapter.title, (x, y), 54, theme.faded(style.PALE, shown))
        style.headline(ui, journey.caption, (x, y + 40), 21, theme.faded(style.GOLD, shown))
    elif ages and (age := min(ages)) < _CHECKPOINT_SECONDS:
        shown = min(age / 0.15, (_CHECKPOINT_SECONDS - age) / 0.5)
        rise = 22 * math.exp(-6 * age) * math.cos(11 * age)
        style.headline(ui, "Checkpoint", (x, y + rise), 44, theme.faded(style.PALE, shown))
