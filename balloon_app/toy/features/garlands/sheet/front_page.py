"""The picture with its measurements, and the list of what to buy."""

from collections.abc import Sequence
from itertools import zip_longest
from typing import NamedTuple

import numpy as np

from balloon_app.mesh.geometry import Floats
from balloon_app.toy.features.garlands.lengths import length_shown
from balloon_app.toy.features.garlands.sheet import drawings
from balloon_app.toy.features.garlands.sheet.elevation import Elevation, Extent
from balloon_app.toy.features.garlands.sheet.paper import (
    ACCENT,
    BODY,
    COLUMN_HEAD,
    HEADING,
    HEADING_HEIGHT,
    INK,
    MIDDLE,
    MUTED,
    QUIET,
    RIGHT,
    ROW,
    SMALL_STRONG,
    STRONG,
    TITLE,
    WHITE,
    Paper,
    width_of,
)
from balloon_app.toy.features.garlands.shopping import LATEX, Line

PICTURE_HEIGHTS = (230.0, 342.0)  # pt. Within these, it shrinks to keep the list on its page.
LANE = 15.0  # pt from one dimension line to the next
MOST_MEASURED = 6  # More things are measured as one. The page of each piece has its measurements too.
GUTTER = 18.0  # pt between the list's columns
SHORT_LIST = 15  # rows, which fit under the tallest picture
TOTAL = "in all"
FIGURE = 29.0  # pt, the width of a column of numbers
BELOW, LEFT_SIDE, RIGHT_SIDE = range(3)

Cell = Line | str | None  # of the list: a line, the head of a table, or a gap


class Dimension(NamedTuple):
    label: str
    side: int
    ends: Floats  # (2, 2), as shares of the picture
    faint: bool = False

    @property
    def axis(self) -> int:
        return int(self.side != BELOW)


def draw_title(paper: Paper, title: str, summary: str) -> None:
    paper.text(title, (paper.left, paper.y - 10), TITLE, within=paper.width)
    paper.text(summary, (paper.left, paper.y - 34), QUIET._replace(size=10.5), within=paper.width)
    paper.y -= 50


def draw_picture(paper: Paper, view: Elevation, tags: Sequence[str], metric: bool, rows: int) -> None:
    """`tags` tell the pieces apart. They are empty if there is only one. A list of `rows` is to follow."""
    lanes = _in_lanes(_dimensions(view, tags, metric))
    below, left, right = (LANE * len(side) + 3 * bool(side) for side in lanes)
    width = paper.width - left - right
    size = np.array([width, width * view.picture.height / view.picture.width])
    free = paper.unfilled - below - HEADING_HEIGHT - ROW * (rows + 0.5)
    size *= min(np.clip(free, *PICTURE_HEIGHTS) / size[1], 1)
    corner = np.array([paper.left + left + (width - size[0]) / 2, paper.y - size[1]])
    paper.photo(view.picture, corner.tolist(), size.tolist())
    for side, edge, outward in (
        (BELOW, corner[1], -1),
        (LEFT_SIDE, corner[0], -1),
        (RIGHT_SIDE, corner[0] + size[0], 1),
    ):
        for number, lane in enumerate(lanes[side]):
            for one in lane:
                _draw_dimension(paper, one, corner + size * one.ends, edge + outward * (11 + LANE * number))
    for tag, extent in zip(tags, view.pieces, strict=True):
        if tag:
            paper.badge(tag, (corner + size * extent.ends[3] + (0, 8)).tolist(), 6, ACCENT)
    paper.y -= size[1] + below + 6


def _dimensions(view: Elevation, tags: Sequence[str], metric: bool) -> list[Dimension]:
    things: list[tuple[str, Extent]] = [*zip(tags, view.pieces, strict=True)]
    things += [("Words" * bool(things), view.words)] if view.words else []
    things, found = things if len(things) <= MOST_MEASURED else [("", view.whole)], []
    for tag, extent in things:
        name = f"{tag}: " * bool(tag)
        side = LEFT_SIDE if len(things) == 1 or extent.ends[:2, 0].mean() < 0.5 else RIGHT_SIDE
        found.append(Dimension(name + length_shown(extent.width, metric), BELOW, extent.ends[:2]))
        found.append(Dimension(name + length_shown(extent.height, metric), side, extent.ends[2:]))
    if person := view.person:
        found.append(Dimension(length_shown(person.height, metric), RIGHT_SIDE, person.ends[2:], faint=True))
    return found


def _in_lanes(dimensions: list[Dimension]) -> list[list[list[Dimension]]]:
    """For each side, those that share each lane. The shortest lie nearest, so that fewest lines cross."""

    def span(one: Dimension) -> tuple[float, float]:
        """With its label, which may be the longer."""
        start, end = one.ends[:, one.axis].tolist()
        half = max(abs(end - start), (width_of(one.label, SMALL_STRONG) + 8) / (140 if one.axis else 380)) / 2
        return (start + end) / 2 - half, (start + end) / 2 + half

    sides: list[list[list[Dimension]]] = [[], [], []]
    for one in sorted(dimensions, key=lambda one: np.ptp(one.ends[:, one.axis])):
        (start, end), lanes = span(one), sides[one.side]
        free = (lane for lane in lanes if all(high < start or low > end for low, high in map(span, lane)))
        if lane := next(free, None):
            lane.append(one)
        else:
            lanes.append([one])
    return sides


def _draw_dimension(paper: Paper, dimension: Dimension, ends: Floats, level: float) -> None:
    """Between two points, on a line at this y if it is a width, or at this x if it is a height."""
    canvas, colour = paper.canvas, MUTED if dimension.faint else ACCENT
    canvas.saveState()
    if dimension.axis:  # Turned on its side, a height is drawn as a width is.
        canvas.rotate(90)
        ends, level = ends[:, ::-1] * (1, -1), -level
    for x, y in ends.tolist():
        outward = 1 if level > y else -1
        canvas.setDash(1.5, 1.5)
        paper.stroke([(x, y + 2 * outward), (x, level + 3 * outward)], colour, 0.4)
        canvas.setDash()
        paper.stroke([(x - 2.2, level - 2.2), (x + 2.2, level + 2.2)], colour, 1)
    (start, end), width = ends[:, 0].tolist(), width_of(dimension.label, SMALL_STRONG) + 6
    paper.stroke([(start, level), (end, level)], colour, 0.6)
    if width + 6 > abs(end - start):  # There is no room for it on the line.
        level += outward * LANE / 2
    paper.box(((start + end - width) / 2, level - 4), (width, 8), WHITE)
    paper.text(dimension.label, ((start + end) / 2, level), SMALL_STRONG._replace(colour=colour), MIDDLE)
    canvas.restoreState()


def list_rows(lines: Sequence[Line]) -> list[tuple[Cell, Cell]]:
    """Two columns: the balloons, and then all else. A long list of balloons runs on into the second."""
    balloons = [line for line in lines if line.inches]
    total = Line(TOTAL, count=sum(one.count for one in balloons), spare=sum(one.spare for one in balloons))
    left: list[Cell] = ["BALLOONS", *balloons, total]
    right: list[Cell] = ["SUPPLIES", *lines[len(balloons) :]] if len(lines) > len(balloons) else []
    if len(left) > max(SHORT_LIST, len(right) + 6):
        split = (len(left) + len(right) + 3) // 2
        left, right = left[:split], ["BALLOONS", *left[split:], None, *right]
    return list(zip_longest(left, right))


def draw_list(paper: Paper, rows: Sequence[tuple[Cell, Cell]]) -> None:
    width = (paper.width - GUTTER) / 2
    lefts = paper.left, paper.right - width
    paper.heading("What to buy", "Spare is 10%, rounded up. Sizes are as on the packet.", HEADING)
    for row in rows:
        if paper.make_room(ROW):
            for left, cell in zip(lefts, row, strict=True):
                if isinstance(cell, Line):
                    _draw_heads(paper, "CONTINUED", left, left + width)
            paper.y -= ROW
        for left, cell in zip(lefts, row, strict=True):
            if isinstance(cell, Line):
                _draw_line(paper, cell, left, left + width)
            elif cell:
                _draw_heads(paper, cell, left, left + width)
        paper.y -= ROW


def _draw_heads(paper: Paper, name: str, left: float, right: float) -> None:
    y = paper.y - ROW / 2
    paper.text(name, (left, y), COLUMN_HEAD)
    for place, head in enumerate(("BUY", "SPARE", "NEED")):
        paper.text(head, (right - place * FIGURE, y), COLUMN_HEAD, RIGHT)
    paper.stroke([(left, paper.y - ROW), (right, paper.y - ROW)], INK, 0.7)


def _draw_line(paper: Paper, line: Line, left: float, right: float) -> None:
    y, end, is_total = paper.y - ROW / 2, right - 3 * FIGURE, line.item == TOTAL
    if is_total:
        paper.stroke([(left, paper.y), (right, paper.y)], INK, 0.7)
        paper.text(line.wording, (left, y), STRONG)
    else:
        paper.tick_box((left + 4, y))
        paper.stroke([(left, paper.y - ROW), (right, paper.y - ROW)])
    if line.inches:
        drawings.balloon(paper, line, (left + 20, y), 5.2)
        paper.text(f"{line.inches} in", (left + 51, y), BODY, RIGHT)
        name = line.shade if line.item == LATEX else f"{line.shade} {line.item}"
        gas = "" if line.contents == "air" else line.contents
        paper.text(name, (left + 59, y), BODY, within=end - left - 63 - width_of(gas, QUIET))
        paper.text(gas, (end, y), QUIET, RIGHT)
    elif not is_total:
        paper.text(line.wording, (left + 14, y), BODY, within=end - left - 10)
    figures = ((f"{line.count + line.spare:,}", STRONG), (f"{line.spare:,}" if line.spare else "–", QUIET))
    for place, (figure, style) in enumerate((*figures, (f"{line.count:,}", BODY))):
        paper.text(figure, (right - place * FIGURE, y), style, RIGHT, FIGURE - 3)
