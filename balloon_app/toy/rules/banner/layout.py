"""Breaks words into lines, and sets ornaments above or beside them, so that all is as large as it can be."""

from dataclasses import replace
from itertools import accumulate

import numpy as np

from balloon_app.toy.rules import room
from balloon_app.toy.rules.banner.banner import LETTER_HEIGHT, Banner, Piece, Place

MIDDLE = (0.0, 1.0, -0.45)  # m
LARGEST = (2 * room.HALF_WIDTH - 0.3, room.HEIGHT - 0.1)  # m
LEADING = 1.36 * LETTER_HEIGHT
KERNING = 0.008  # m: letters that touched would jostle
GAP = 0.06  # m, round an ornament
_BREAK_COST = 0.04  # A line more must make it larger by this share.

Line = list[int]  # of letters, by their index
Plan = tuple[list[Place], Place]  # each piece's bottom left, and the size of the whole


def laid_out(banner: Banner) -> Banner:
    """With every piece in its slot."""
    letters, pieces = banner.letters, (*banner.letters, *banner.ornaments)

    def cost(plan: Plan) -> tuple[float, float]:
        width, height = plan[1]
        overflow = max(width / LARGEST[0], height / LARGEST[1], 1.0)
        return overflow, max(width / banner.aspect, height) * (1 + _BREAK_COST * height / LEADING)

    widths = np.arange(LARGEST[0], LETTER_HEIGHT, -LETTER_HEIGHT / 2)
    breakings = {str(lines): lines for width in widths if (lines := _lines(letters, width))}
    blocks = [_block(letters, lines) for lines in breakings.values()]
    plans = [plan(block, banner.ornaments) for block in blocks for plan in (_above, _beside)]
    places, (width, height) = min(plans, key=cost)
    left, bottom = MIDDLE[0] - width / 2, max(MIDDLE[1] - height / 2, 0.05)
    slots = [
        replace(piece, slot=(left + x, bottom + y)) for piece, (x, y) in zip(pieces, places, strict=True)
    ]
    return replace(banner, letters=tuple(slots[: len(letters)]), ornaments=tuple(slots[len(letters) :]))


def _width(letters: tuple[Piece, ...], line: Line) -> float:
    """Without the spaces that it ends in."""
    inked = [at for at, index in enumerate(line) if not letters[index].character.isspace()]
    return sum(letters[index].size[0] + KERNING for index in line[: inked[-1] + 1]) if inked else 0.0


def _lines(letters: tuple[Piece, ...], width: float) -> list[Line] | None:
    """None if a word is too long for this width, unless no line could be wider."""
    lines: list[Line] = [[]]
    for index, piece in enumerate(letters):
        line = lines[-1]
        line.append(index)
        if piece.character == "\n":
            lines.append([])
        elif _width(letters, line) > width and len(line) > 1:
            breaks = [at + 1 for at, other in enumerate(line[:-1]) if letters[other].character in (" ", "-")]
            if not breaks and width < LARGEST[0]:
                return None
            cut = max(breaks, default=len(line) - 1)
            lines[-1:] = line[:cut], line[cut:]
    return lines


def _block(letters: tuple[Piece, ...], lines: list[Line]) -> Plan:
    widths = [_width(letters, line) for line in lines]
    inked = [row for row, width in enumerate(widths) if width]
    if not inked:
        return [(0.0, 0.0)] * len(letters), (0.0, 0.0)
    # A run of empty lines takes no room that the room lacks.
    rows = list(accumulate(bool(width) for width in widths))
    places = []
    for line, width, row in zip(lines, widths, rows, strict=True):
        starts = accumulate((letters[index].size[0] + KERNING for index in line), initial=0.0)
        places += [((max(widths) - width) / 2 + x, (rows[-1] - row) * LEADING) for x in starts][:-1]
    return places, (max(widths), (len(inked) - 1) * LEADING + LETTER_HEIGHT)


def _above(block: Plan, ornaments: tuple[Piece, ...]) -> Plan:
    if not ornaments:
        return block
    places, (width, height) = block
    starts = list(accumulate((piece.size[0] + GAP for piece in ornaments), initial=0.0))
    row, tallest = starts.pop() - GAP, max(piece.size[1] for piece in ornaments)
    whole, floor = max(width, row), height and height + 1.5 * GAP
    return [
        *((x + (whole - width) / 2, y) for x, y in places),
        *(
            (x + (whole - row) / 2, floor + (tallest - piece.size[1]) / 2)
            for x, piece in zip(starts, ornaments, strict=True)
        ),
    ], (whole, floor + tallest)


def _beside(block: Plan, ornaments: tuple[Piece, ...]) -> Plan:
    """To the left and to the right by turns."""
    places, (width, height) = block
    tallest = max([height, *(piece.size[1] for piece in ornaments)])
    places, left, right = [(x, y + (tallest - height) / 2) for x, y in places], 0.0, width
    for index, piece in enumerate(ornaments):
        y = (tallest - piece.size[1]) / 2
        if index % 2:
            places.append((right + GAP, y))
            right += GAP + piece.size[0]
        else:
            left -= GAP + piece.size[0]
            places.append((left, y))
    return [(x - left, y) for x, y in places], (right - left, tallest)
