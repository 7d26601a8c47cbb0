"""Breaks words into lines, and sets ornaments above or beside them, so that all is as large as it can be."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import accumulate

import numpy as np

from balloon_app.toy.features.cards.rules.banner import LETTER_HEIGHT, Banner, Piece, Place
from balloon_app.toy.rules import room_plan

MIDDLE = (0.0, 1.0, -0.45)  # m
LARGEST = (2 * room_plan.HALF_WIDTH - 0.3, room_plan.HEIGHT - 0.1)  # m
LINE_GAP = 0.036  # m, between the lowest tail of one line and the highest accent of the next
KERNING = 0.008  # m: letters that touched would jostle
GAP = 0.06  # m, round an ornament
_MOST_ABREAST = 6
_BREAK_COST = 0.04  # A line more must make it larger by this share.

Line = list[int]  # of letters, by their index
Plan = tuple[list[Place], Place]  # each piece's bottom left, and the size of the whole


def laid_out(banner: Banner) -> Banner:
    """With every piece in its slot."""
    letters, pieces = banner.letters, (*banner.letters, *banner.ornaments)

    def cost(plan: Plan) -> tuple[float, float]:
        width, height = plan[1]
        overflow = max(width / LARGEST[0], height / LARGEST[1], 1.0)
        lines = height / (LETTER_HEIGHT + LINE_GAP)
        return overflow, max(width / banner.aspect, height) * (1 + _BREAK_COST * lines)

    best = min(_plans(letters, banner.ornaments), key=cost)
    if cost(best)[0] > 1:  # There are more lines than the room holds, so they are run together.
        run_on = tuple(replace(piece, character=piece.character.replace("\n", " ")) for piece in letters)
        best = min(best, *_plans(run_on, banner.ornaments), key=cost)
    places, (width, height) = best
    left, bottom = MIDDLE[0] - width / 2, max(MIDDLE[1] - height / 2, 0.05)
    slots = [
        replace(piece, slot=(left + x, bottom + y)) for piece, (x, y) in zip(pieces, places, strict=True)
    ]
    return replace(banner, letters=tuple(slots[: len(letters)]), ornaments=tuple(slots[len(letters) :]))


def _plans(letters: tuple[Piece, ...], ornaments: tuple[Piece, ...]) -> list[Plan]:
    widths = np.arange(LARGEST[0], LETTER_HEIGHT, -LETTER_HEIGHT / 2)
    breakings = {str(lines): lines for width in widths if (lines := _lines(letters, width))}
    blocks = [_block(letters, lines) for lines in breakings.values()]
    counts = range(min(len(ornaments), _MOST_ABREAST), 0, -1)
    above = [_above(block, ornaments, abreast) for block in blocks for abreast in counts]
    return above + [_beside(block, ornaments) for block in blocks]


def _width(letters: tuple[Piece, ...], line: Line) -> float:
    """Without the spaces that it ends in."""
    inked = [at for at, index in enumerate(line) if not letters[index].character.isspace()]
    return sum(letters[index].size[0] + KERNING for index in line[: inked[-1] + 1]) if inked else 0.0


def _lines(letters: tuple[Piece, ...], width: float) -> list[Line] | None:
    """None if a word is too long for this width, unless no line could be wider."""
    lines: list[Line] = [[]]
    ends = list(accumulate((piece.size[0] + KERNING for piece in letters), initial=0.0))
    for index, piece in enumerate(letters):
        line = lines[-1]
        line.append(index)
        if piece.character == "\n":
            lines.append([])
        elif ends[index + 1] - ends[line[0]] > width and len(line) > 1 and not piece.character.isspace():
            breaks = [at + 1 for at, other in enumerate(line[:-1]) if letters[other].character in (" ", "-")]
            if not breaks and width < LARGEST[0]:
                return None
            cut = max(breaks, default=len(line) - 1)
            lines[-1:] = line[:cut], line[cut:]
    return lines


def _row(pieces: Sequence[Piece], gap: float) -> Plan:
    """Side by side, with their middles level."""
    *starts, end = accumulate((piece.size[0] + gap for piece in pieces), initial=0.0)
    tallest = max((piece.size[1] for piece in pieces), default=0.0)
    places = [(x, (tallest - piece.size[1]) / 2) for x, piece in zip(starts, pieces, strict=True)]
    return places, (end - gap, tallest)


def _stacked(plans: Sequence[Plan], gap: float) -> Plan:
    """From the top down, centred. One that has no height takes no room."""
    whole = max(width for _, (width, _) in plans)
    drops = list(accumulate(height and height + gap for _, (_, height) in plans))
    places = [
        (x + (whole - width) / 2, y + drops[-1] - drop)
        for (own, (width, _)), drop in zip(plans, drops, strict=True)
        for x, y in own
    ]
    return places, (whole, max(drops[-1] - gap, 0.0))


def _block(letters: tuple[Piece, ...], lines: list[Line]) -> Plan:
    plans: list[Plan] = []
    for line in lines:
        pieces, width = [letters[index] for index in line], _width(letters, line)
        below, above = (max((piece.overhang[side] for piece in pieces), default=0.0) for side in (0, 1))
        places = [(x, below) for x, _ in _row(pieces, KERNING)[0]]
        plans.append((places, (width, width and below + LETTER_HEIGHT + above)))
    return _stacked(plans, LINE_GAP)


def _above(block: Plan, ornaments: tuple[Piece, ...], abreast: int) -> Plan:
    """In rows of this many. Of several rows, half go below."""
    rows = [_row(ornaments[at : at + abreast], GAP) for at in range(0, len(ornaments), abreast)]
    upper = (len(rows) + 1) // 2
    places, size = _stacked([*rows[:upper], block, *rows[upper:]], GAP)
    start = sum(len(own) for own, _ in rows[:upper])
    end = start + len(block[0])
    return places[start:end] + places[:start] + places[end:], size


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
