"""What floats over the cave in flight: gas, the clock, fireflies, the buttons and the lessons."""

import math
from collections.abc import Callable, Sequence

import numpy as np

from balloon_app.cave_game.draw.renderer import on_screen
from balloon_app.cave_game.journey import Journey
from balloon_app.cave_game.rules.frame import CaveFrame, Prompt
from balloon_app.cave_game.screens import style
from balloon_app.ui import portrait, theme
from balloon_app.ui.canvas import Canvas, Rect
from balloon_app.ui.theme import MARGIN

BAR = 40.0  # points high
BUTTON = 54.0  # points wide, each of the three
_NAME_SECONDS = 3.2  # that a level's name shows
_CHECKPOINT_SECONDS = 2.2
_RING_ARCS = np.pi / 2 * (np.arange(4)[:, None] + np.linspace(0, 0.62, 7))  # rad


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


def timer(ui: Canvas, frame: CaveFrame, par: int | None) -> None:
    """`par` is the time for a medal, if that is worth showing."""
    text = style.clock(frame.seconds)
    box = Rect.around((ui.window.w / 2, MARGIN + BAR / 2), 13.0 * len(text) + 28, BAR)
    style.pill(ui, box)
    x = box.center[0] - sum(13 if mark.isdigit() else 7 for mark in text) / 2
    for mark in text:  # Each in a box of its own, or the clock would jiggle.
        width = 13 if mark.isdigit() else 7
        ui.text(mark, (x + width / 2, box.center[1]), style.PALE, 24, 0.5, display=True)
        x += width
    notes = [f"Medal within {style.clock(par)[:-2]}"] if par and frame.seconds <= par else []
    if words := "  ·  ".join(notes + [style.count(frame.pops, "pop")] * bool(frame.pops)):
        tag = Rect.around((box.center[0], box.bottom + 16), ui.measure(words, 16)[0] + 20, 24)
        style.pill(ui, tag)
        ui.text(words, tag.center, style.PALE, 16, 0.5)


def fireflies(ui: Canvas, frame: CaveFrame) -> None:
    found, text = len(frame.followers), f"{len(frame.followers)} of {len(frame.followers + frame.fireflies)}"
    if not (found or frame.fireflies):
        return
    box = Rect(MARGIN, MARGIN + BAR + 8, ui.measure(text, 18, display=True)[0] + 50, 32)
    style.pill(ui, box)
    swell = 6 * max(found - ui.ease("fireflies", found), 0)
    style.firefly(
        ui, (box.x + 20, box.center[1]), 10 + min(swell, 6), style.FIREFLY, theme.faded(style.PALE, 0.5)
    )
    ui.text(
        text, (box.x + 37, box.center[1]), style.PALE if frame.fireflies else style.FIREFLY, 18, display=True
    )


def buttons(ui: Canvas, frame: CaveFrame, labels: Callable[[str], Sequence[str]]) -> None:
    """The bump, the spike and the dash, each with its key. One lights while it is in use."""
    bump, spike = (max(heights) for heights in zip(*frame.regions, strict=True))
    dash = float(bool(frame.balloon and frame.balloon.open_neck))
    wanted = frame.prompt.controls if frame.prompt and not frame.prompt.done else ()
    for slot, (name, use) in enumerate((("bump", bump), ("spike", spike), ("dash", dash))):
        box = Rect(
            ui.window.w - MARGIN - (3 - slot) * (BUTTON + 4) + 4, ui.window.h - MARGIN - 88, BUTTON, 88
        )
        if name in wanted:
            ui.rect(box.inset(-2.5 - math.sin(7 * ui.time)), style.GOLD, 17)
        ui.rect(box, style.DEEP if name in wanted else style.GLASS, 14)
        colour, (x, y) = theme.mixed(style.DIM, style.GAS, use), (box.center[0], box.y + 22)
        shape = [(float(name == "bump"), float(name == "spike"))] + [(0.0, 0.0)] * 5
        middle = (x + (5 if name == "dash" else -3), y)
        ui.polygon((portrait.outline(middle, shape) - middle) * 0.5 + middle, colour)
        for line in (-6, 0, 6) if name == "dash" else ():
            ui.line([(x - 19 + abs(line) / 2, y + line), (x - 9, y + line)], colour, 2)
        ui.text(name.title(), (x, box.y + 47), colour, 15, 0.5)
        keys = labels(name)
        style.keycaps(ui, keys, (x + 2 - style.keys_width(ui, keys) / 2, box.y + 71))


def prompt(ui: Canvas, frame: CaveFrame, lesson: Prompt, keys: Sequence[str]) -> None:
    """At the bottom, clear of the buttons, with a ring round what it tells of."""
    room = ui.window.w - 3 * MARGIN - 3 * (BUTTON + 4)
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
    if lesson.subject:
        middle = on_screen(frame, lesson.subject, (ui.window.w, ui.window.h))
        radius = 0.095 * ui.window.h * (1.6 - 0.6 * shown + 0.04 * math.sin(6 * ui.time))
        for arc in _RING_ARCS + 0.8 * ui.time:
            points = radius * np.column_stack([np.cos(arc), np.sin(arc)]) + middle
            for width, tint in ((6.5, theme.SHADOW), (3.5, style.GOLD)):
                ui.line(points, theme.faded(tint, shown), width)


def hides_danger(ui: Canvas, box: Rect, frame: CaveFrame) -> bool:
    """Whether something that pops the balloon lies behind this part of the window."""
    tips = [(one.root[0], one.root[1] - one.length, 0.0) for one in frame.stalactites if one.length]
    places = [*tips, *(spider.center for spider in frame.spiders)]
    return any(box.holds(on_screen(frame, place, (ui.window.w, ui.window.h))) for place in places)


def announcements(ui: Canvas, journey: Journey, frame: CaveFrame, seconds: float) -> None:
    """The level's name as it begins, and each checkpoint as it lights."""
    x, y = ui.window.w / 2, 0.21 * ui.window.h
    ages = [checkpoint.lit_for for checkpoint in frame.checkpoints if checkpoint.lit_for is not None]
    if seconds < _NAME_SECONDS:
        shown = min(seconds - 0.25, _NAME_SECONDS - seconds) / 0.4
        style.headline(ui, journey.title, (x, y), 54, theme.faded(style.PALE, shown))
        style.headline(ui, journey.caption, (x, y + 40), 21, theme.faded(style.GOLD, shown))
    elif ages and (age := min(ages)) < _CHECKPOINT_SECONDS:
        shown = min(age / 0.15, (_CHECKPOINT_SECONDS - age) / 0.5)
        rise = 22 * math.exp(-6 * age) * math.cos(11 * age)
        style.headline(ui, "Checkpoint", (x, y + rise), 44, theme.faded(style.PALE, shown))
