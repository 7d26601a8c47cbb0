"""Medals, and the stickers that they unlock."""

import math

import numpy as np

from balloon_app.cave_game.rules.records import Medal, medals_for, par_seconds
from balloon_app.cave_game.screens import style
from balloon_app.cave_game.screens.status import CaveStatus
from balloon_app.scene.decor.art import sticker_image
from balloon_app.scene.decor.stickers import STICKERS
from balloon_app.ui import theme
from balloon_app.ui.canvas import Canvas, Rect
from balloon_app.ui.inputs import Point
from balloon_app.ui.theme import MARGIN

FIRST_MEDAL, MEDAL_GAP = 0.8, 0.35  # s into the results, and between one and the next
_BRONZE = theme.packed((0.55, 0.3, 0.08))
_RIM = theme.packed((1.0, 0.93, 0.62))
_RIBBONS = {
    Medal.TIME: theme.packed((0.25, 0.55, 1.0)),
    Medal.FIREFLIES: theme.packed((0.35, 0.78, 0.35)),
    Medal.NO_POPS: theme.packed((0.95, 0.3, 0.35)),
}


def medal(ui: Canvas, kind: Medal, center: Point, radius: float, won: bool) -> None:
    x, y = center
    if won and radius > 20:
        for side in (-1, 1):
            tail = np.array([(0.0, 0.3), (0.62, 0.2), (0.95, 1.25), (0.42, 1.42)])[::side] * (side, 1)
            ui.polygon(tail * radius + center, _RIBBONS[kind])
    ui.disc(center, radius, _RIM if won else style.FAINT)
    ui.disc(center, 0.86 * radius, style.GOLD if won else style.GLASS)
    ink = _BRONZE if won else theme.faded(style.DIM, 0.5)
    if kind == Medal.TIME:
        ui.disc(center, 0.56 * radius, ink)
        ui.disc(center, 0.44 * radius, _RIM if won else style.DEEP)
        ui.line([(x, y - 0.34 * radius), center, (x + 0.24 * radius, y + 0.14 * radius)], ink, 0.1 * radius)
    elif kind == Medal.FIREFLIES:
        style.firefly(ui, (x, y + 0.04 * radius), 0.6 * radius, ink, theme.faded(ink, 0.55))
    else:
        style.balloon(ui, (x, y - 0.08 * radius), 0.46 * radius, ink)


def medals(ui: Canvas, status: CaveStatus, box: Rect) -> None:
    """This flight's, which drop in one by one."""
    frame, level, size = status.frame, status.level, box.h / 136
    won = medals_for(level, round(frame.seconds, 2), len(frame.followers), frame.pops)
    before = status.earlier.medals.get(status.name, frozenset())
    captions = {
        Medal.TIME: f"Within {style.clock(par_seconds(level))[:-2]}",
        Medal.FIREFLIES: f"{len(frame.followers)} of {len(level.fireflies)} fireflies",
        Medal.NO_POPS: style.count(frame.pops, "pop").capitalize(),
    }
    for slot, kind in enumerate(Medal):
        x, age = box.x + box.w * (slot + 0.5) / 3, status.screen_time - FIRST_MEDAL - MEDAL_GAP * slot
        shown = kind in won and age > 0
        bounce = 0.6 * math.exp(-7 * age) * math.cos(16 * age) if shown else 0.0
        medal(ui, kind, (x, box.y + 40 * size), 33 * size * (1 + bounce), shown)
        ui.text(captions[kind], (x, box.y + 101 * size), style.PALE if shown else style.DIM, 16 * size, 0.5)
        if kind in before and kind not in won:
            ui.text("won before", (x, box.y + 120 * size), style.DIM, 14 * size, 0.5)
        elif shown and kind not in before and not status.piloted:
            ui.text("New!", (x, box.y + 120 * size), style.GAS, 16 * size, 0.5, display=True)


def unlocked(before: int, after: int) -> list[str]:
    """The stickers that came with the medals between these two counts."""
    return [name for name, needed in STICKERS.items() if before < needed <= after]


def new_sticker(ui: Canvas, status: CaveStatus, left: float) -> None:
    """In the corner, to the right of `left`: what this flight has unlocked, or else what comes next."""
    count, age = status.progress.medal_count, status.screen_time - FIRST_MEDAL - 3 * MEDAL_GAP
    names = unlocked(status.earlier.medal_count, count)
    coming = min(((needed, name) for name, needed in STICKERS.items() if needed > count), default=None)
    if names:
        words = f"New {'stickers' if names[1:] else 'sticker'} for the toy!"
    elif coming and count > status.earlier.medal_count:
        names, words = [coming[1]], f"{style.count(coming[0] - count, 'more medal')} to unlock this"
    else:
        return
    width = ui.measure(words, 19)[0] + 64 * len(names) + 44
    box = Rect(
        ui.window.w - MARGIN - width, ui.window.h - MARGIN - 80 + 110 * math.exp(-8 * max(age, 0)), width, 80
    )
    if box.x > left:
        ui.rect(box, style.DEEP, 24)
        for slot, name in enumerate(names):
            ui.picture(name, (box.x + 44 + 64 * slot, box.center[1]), 60, theme.WHITE, sticker_image)
        ui.text(words, (box.right - 22, box.center[1]), style.PALE, 19, 1)
