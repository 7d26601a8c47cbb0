"""Sets words in lines, and ornaments above or beside them, so that all is as large as it can be.

Words on one line are broken where that helps. Once the user has broken them, each typed line stays whole, and
the letters shrink if the room is too small for that.
"""

from collections.abc import Sequence
from dataclasses import replace
from itertools import accumulate, product

import numpy as np

from balloon_app.making.text.bidi import visual_order
from balloon_app.mesh.geometry import Floats
from balloon_app.scene.form import SCALE_RANGE
from balloon_app.toy.features.cards.rules.banner import LETTER_HEIGHT, Banner, Piece, Place
from balloon_app.toy.rules import room_plan

MIDDLE = (0.0, 1.0, -0.45)  # m
LARGEST = (2 * room_plan.HALF_WIDTH - 0.3, room_plan.HEIGHT - 0.1)  # m
LINE_GAP = 0.036  # m, between the lowest tail of one line and the highest accent of the next
KERNING = 0.008  # m: letters that touched would jostle
GAP = 0.06  # m, round an ornament
_MOST_ABREAST = 6
_SHRINKINGS = (1.0, 0.85, 0.7, 0.55, 0.42, 0.3, 0.0)  # The last makes every line as small as it can be.
_BREAK_COST = 0.04  # A line more must make it larger by this share.
# Beside a decoration:
_NO_BALLS = np.zeros((0, 4))
_SQUEEZINGS = (1.0, 0.85, 0.7, 0.58, 0.48)  # of its size, tried in turn
_WAYS = np.array(sorted(product(np.arange(-20, 21) / 20, repeat=2), key=lambda way: np.hypot(*way)))  # m
_CORNERS = (-LARGEST[0] / 2, 0.05), (LARGEST[0] / 2, 0.05 + LARGEST[1])  # m, within which it stays
_HALF_DEPTH = 0.3  # of a full foil piece, over its shorter side
_FURTHEST_FORWARD = room_plan.HALF_DEPTH - MIDDLE[2] - 0.3  # m

Line = list[int]  # of letters, by their index
Plan = tuple[list[Place], Place]  # each piece's bottom left, and the size of the whole


def laid_out(banner: Banner, decorations: Floats = _NO_BALLS) -> Banner:
    """With every piece in its slot, and every letter at its scale.

    `decorations` are balls, as x, y, z and radius. It takes the nearest place that is bare of them, and
    shrinks if it must. Where there is none, it stands in front of them.
    """
    whole = _centred(banner, 1.0)
    reaches = decorations[:, 3:] + GAP
    near = (decorations[:, :2] + reaches > _CORNERS[0]) & (decorations[:, :2] - reaches < _CORNERS[1])
    if not (len(balls := decorations[near.all(axis=1)]) and (banner.letters or banner.ornaments)):
        return whole
    for size in _SQUEEZINGS:
        if clear := _clear_of(whole if size == 1 else _centred(banner, size), balls):
            return clear
    thickest = max(min(piece.size) * piece.scale for piece in whole.letters + whole.ornaments)
    forward = (balls[:, 2] + balls[:, 3]).max() + GAP + _HALF_DEPTH * thickest - MIDDLE[2]
    return replace(whole, forward=round(float(np.clip(forward, 0, _FURTHEST_FORWARD)), 2))


def _centred(banner: Banner, size: float) -> Banner:
    """On a bare wall, with letters of up to this share of their chosen size."""

    def cost(plan: Plan) -> tuple[float, float]:
        width, height = plan[1]
        overflow = max(width / LARGEST[0], height / LARGEST[1], 1.0)
        lines = height / (LETTER_HEIGHT + LINE_GAP)
        return overflow, max(width / banner.aspect, height) * (1 + _BREAK_COST * lines)

    sizes = {line: size * banner.size_of(line) for line in set(banner.line_numbers)}
    for shrinking in _SHRINKINGS:
        scales = [round(max(sizes[line] * shrinking, SCALE_RANGE[0]), 3) for line in banner.line_numbers]
        letters = tuple(map(_scaled, banner.letters, scales))
        cutting = max(scales, default=1) <= 1  # Letters that were made large shrink before a word is cut.
        best = min(_plans(letters, banner.ornaments, "\n" not in banner.text, cutting), key=cost)
        if cost(best)[0] == 1:
            break
    else:  # Even the smallest letters do not fit so, and the lines are run together.
        run_on = tuple(replace(piece, character=piece.character.replace("\n", " ")) for piece in letters)
        best = min(best, *_plans(run_on, banner.ornaments, breaking=True, cutting=True), key=cost)
    places, (width, height) = best
    left, bottom = MIDDLE[0] - width / 2, max(MIDDLE[1] - height / 2, 0.05)
    slots = [(left + x, bottom + y) for x, y in places]
    placed = zip(banner.letters, slots, scales, strict=False)
    return replace(
        banner,
        forward=0.0,
        letters=tuple(replace(piece, slot=slot, scale=scale) for piece, slot, scale in placed),
        ornaments=tuple(
            replace(piece, slot=slot)
            for piece, slot in zip(banner.ornaments, slots[len(letters) :], strict=True)
        ),
    )


def _clear_of(banner: Banner, balls: Floats) -> Banner | None:
    """Moved by the least that gets it off these, if it can be."""
    pieces = banner.letters + banner.ornaments
    lows = np.array([piece.slot for piece in pieces])
    low, high = lows.min(axis=0), (lows + [np.multiply(one.size, one.scale) for one in pieces]).max(axis=0)
    ways = _WAYS[((low + _WAYS >= _CORNERS[0]) & (high + _WAYS <= _CORNERS[1])).all(axis=1) | ~_WAYS.any(1)]
    places = balls[:, :2] - ways[:, None]
    free = (np.linalg.norm(places - places.clip(low, high), axis=2) > balls[:, 3] + GAP).all(axis=1)
    if not free.any():
        return None
    x, y = ways[free.argmax()].tolist()
    letters, ornaments = (
        tuple(replace(piece, slot=(piece.slot[0] + x, piece.slot[1] + y)) for piece in own)
        for own in (banner.letters, banner.ornaments)
    )
    return replace(banner, letters=letters, ornaments=ornaments)


def _scaled(piece: Piece, scale: float) -> Piece:
    (width, height), (below, above) = piece.size, piece.overhang
    return replace(piece, size=(scale * width, scale * height), overhang=(scale * below, scale * above))


def _plans(
    letters: tuple[Piece, ...], ornaments: tuple[Piece, ...], breaking: bool, cutting: bool
) -> list[Plan]:
    widths = [*(np.arange(LARGEST[0], LETTER_HEIGHT, -LETTER_HEIGHT / 2) if breaking else ()), np.inf]
    breakings = {str(lines): lines for width in widths if (lines := _lines(letters, width, cutting))}
    blocks = [_block(letters, lines) for lines in breakings.values()]
    counts = range(min(len(ornaments), _MOST_ABREAST), 0, -1)
    above = [_above(block, ornaments, abreast) for block in blocks for abreast in counts]
    return above + [_beside(block, ornaments) for block in blocks]


def _lines(letters: tuple[Piece, ...], width: float, cutting: bool) -> list[Line] | None:
    """None if a word is too long for this width. With `cutting`, it is cut if no line could be wider."""
    lines: list[Line] = [[]]
    ends = list(accumulate((piece.size[0] + KERNING for piece in letters), initial=0.0))
    for index, piece in enumerate(letters):
        line = lines[-1]
        line.append(index)
        if piece.character == "\n":
            lines.append([])
        elif ends[index + 1] - ends[line[0]] > width and len(line) > 1 and not piece.character.isspace():
            breaks = [at + 1 for at, other in enumerate(line[:-1]) if letters[other].character in (" ", "-")]
            if not breaks and (width < LARGEST[0] or not cutting):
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
        pieces = [letters[index] for index in line]
        inked = pieces[
            : max((at + 1 for at, one in enumerate(pieces) if not one.character.isspace()), default=0)
        ]
        below, above = (max((piece.overhang[side] for piece in inked), default=0.0) for side in (0, 1))
        order = visual_order([piece.level for piece in inked])
        starts, (width, height) = _row([inked[at] for at in order], KERNING)
        places = [(x, below) for _, (x, _) in sorted(zip(order, starts, strict=True))]
        places += [(width, below)] * (len(pieces) - len(inked))
        plans.append((places, (max(width, 0.0), height and below + height + above)))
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
