"""The pages for one piece: its map and steps, what to blow up, and what to tie in which order."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from balloon_app.toy.features.garlands.lengths import length_shown
from balloon_app.toy.features.garlands.sheet import drawings
from balloon_app.toy.features.garlands.sheet.elevation import ON_THE_FLOOR, Extent
from balloon_app.toy.features.garlands.sheet.paper import (
    ACCENT,
    BODY,
    COLUMN_HEAD,
    HEADING,
    INK,
    NOTE,
    QUIET,
    RIGHT,
    ROW,
    RULE,
    SMALL,
    SMALL_STRONG,
    STRONG,
    TINT,
    Paper,
    Point,
    width_of,
    wrapped,
)
from balloon_app.toy.features.garlands.sheet.recipes import FULL, Blown, Hook, Recipe, hooks
from balloon_app.toy.features.garlands.shopping import RIBBON_KNOTS, Line

MAP_HEIGHT, MAP_SHARE, MAP_PADDING = 190.0, 0.54, 12.0  # pt, of the page's width, and pt
WIDE_MAP = 4.0  # width over height, past which a map takes the whole width and the steps go under it
LEADING, STEP_GAP = 12.0, 6.0  # pt
CARDS_ACROSS, CARD_GAP = 3, 6.0
CARD_HEAD, CARD_ROW, CARD_DRAWING = 17.0, 10.5, 54.0  # pt
GUTTER, PACKET_WIDTH = 16.0, 96.0  # pt
_WAYS = {"garland": "along the line", "arch": "along the frame", "column": "up the pole"}


class Card(NamedTuple):
    number: int  # of its cluster
    note: str
    entries: list[tuple[str, str]]  # what to take, and what to blow it up to
    group: drawings.Group


def draw_piece(paper: Paper, recipe: Recipe, tag: str, extent: Extent, metric: bool) -> None:
    """It shares a page only if all of it fits there, so that each piece can go to its own helper."""
    if not recipe.piece.floats:
        paper.start_page()
    _draw_overview(paper, recipe, tag, extent, metric)
    if recipe.piece.floats:
        _draw_ties(paper, recipe, metric)
    elif recipe.clusters:
        _draw_blowing(paper, recipe.balloons)
        _draw_clusters(paper, recipe, metric)
    paper.y -= 18


def counted(count: int, thing: str) -> str:
    return f"{count:,} {thing}{'s' * (count != 1)}"


def _draw_overview(paper: Paper, recipe: Recipe, tag: str, extent: Extent, metric: bool) -> None:
    low, high = drawings.map_bounds(recipe)
    aspect = float((high - low)[0] / (high - low)[1])
    wide = aspect > WIDE_MAP
    width = paper.width * (1 if wide else MAP_SHARE)
    height = min((width - 2 * MAP_PADDING) / aspect + 2 * MAP_PADDING, MAP_HEIGHT)
    left = paper.left + (0 if wide else width + GUTTER)
    steps = [wrapped(step, BODY, paper.right - left - 14) for step in recipe.steps]
    written = sum(LEADING * len(lines) + STEP_GAP for lines in steps)
    height = height if wide else max(height, written)
    whole = height + wide * (written + 10)
    paper.make_room(whole + ROW * (len(recipe.balloons) + 5))

    name = recipe.piece.kind.capitalize()
    paper.bookmark(f"{tag} {name}".strip())
    if tag:
        paper.badge(tag, (paper.left + 8, paper.y - 10), 8, ACCENT)
    paper.text(name, (paper.left + 22 * bool(tag), paper.y - 10), HEADING)
    facts = [f"{length_shown(extent.width, metric)} wide", f"{length_shown(extent.height, metric)} tall"]
    facts += [f"{length_shown(extent.above_floor, metric)} off the floor"] * (
        extent.above_floor >= ON_THE_FLOOR
    )
    facts.append(counted(len(recipe.balloons), "balloon"))
    paper.text("  ·  ".join(facts), (paper.right, paper.y - 12), QUIET, RIGHT)
    paper.y -= 26

    paper.box((paper.left, paper.y - height), (width, height), TINT, radius=6)
    middle = paper.left + width / 2, paper.y - height / 2
    drawings.piece_map(paper, recipe, middle, (width - 2 * MAP_PADDING, height - 2 * MAP_PADDING))
    y = paper.y - 7 - wide * (height + 10)
    for number, lines in enumerate(steps, 1):
        paper.text(str(number), (left, y), STRONG._replace(colour=ACCENT))
        for line in lines:
            paper.text(line, (left + 14, y), BODY)
            y -= LEADING
        y -= STEP_GAP
    paper.y -= whole


def _draw_blowing(paper: Paper, balloons: Sequence[Blown]) -> None:
    """So that each packet can be blown up at one go."""
    sizes: dict[Line, Counter[str]] = {}
    for one in sorted(balloons, key=lambda one: (one.packet.inches, one.packet.shade, one.width)):
        if one.size != FULL:
            sizes.setdefault(one.packet, Counter())[one.size] += 1
    paper.heading("Blow up", "How many to each width. Measure across the widest part.", before=2 * ROW)
    packets, half, width = list(sizes), (len(sizes) + 1) // 2, (paper.width - GUTTER) / 2
    for row in range(half):
        pair = packets[row::half]
        amounts = (",  ".join(f"{count} × {size}" for size, count in sizes[one].items()) for one in pair)
        texts = [wrapped(text, SMALL, width - PACKET_WIDTH) for text in amounts]
        paper.make_room(height := ROW + CARD_ROW * (max(map(len, texts)) - 1))
        for column, (packet, lines) in enumerate(zip(pair, texts, strict=True)):
            left, y = paper.left + column * (width + GUTTER), paper.y - ROW / 2
            paper.stroke([(left, paper.y), (left + width, paper.y)])
            drawings.balloon(paper, packet, (left + 5, y), 4.6)
            paper.text(packet.wording, (left + 14, y), SMALL_STRONG, within=PACKET_WIDTH - 18)
            for place, line in enumerate(lines):
                paper.text(line, (left + PACKET_WIDTH, y - place * CARD_ROW), SMALL)
        paper.y -= height


def _draw_clusters(paper: Paper, recipe: Recipe, metric: bool) -> None:
    """All to one scale. A garland is hung before the last of its balloons are tucked in."""
    tied = [
        Card(
            number,
            f"at {length_shown(cluster.along, metric)}",
            [(one.packet.wording, one.size) for one in cluster.tied],
            drawings.clustered(cluster.tied, cluster.turn),
        )
        for number, cluster in enumerate(recipe.clusters, 1)
    ]
    span = max(float(np.ptp(card.group.bounds, axis=0).max()) for card in tied)
    span = max([span, *(one.width for cluster in recipe.clusters for one in cluster.tucked)])
    tucked = [
        Card(number, "beside this cluster", _alike(cluster.tucked), drawings.in_rows(cluster.tucked, span))
        for number, cluster in enumerate(recipe.clusters, 1)
        if cluster.tucked
    ]
    scale, way = (CARD_DRAWING - 2) / span, _WAYS[recipe.piece.kind]
    note = f"Drawn to scale. Widths to blow to are in bold, and distances are {way}."
    _draw_cards(paper, "Tie the clusters, in this order", note, tied, scale)
    if recipe.piece.kind == "garland":
        _draw_hooks(paper, hooks(recipe), metric)
    _draw_cards(paper, "Tuck these into the gaps", "Largest first, where they can be seen.", tucked, scale)


def _alike(balloons: Sequence[Blown]) -> list[tuple[str, str]]:
    counts = Counter((one.packet.wording, one.size) for one in balloons)
    return [(wording + f" × {count}" * (count > 1), size) for (wording, size), count in counts.items()]


def _card_columns(paper: Paper) -> tuple[list[float], float]:
    """The left of each, and their width."""
    step = (paper.width + CARD_GAP) / CARDS_ACROSS
    return [paper.left + column * step for column in range(CARDS_ACROSS)], step - CARD_GAP


def _draw_cards(paper: Paper, heading: str, note: str, cards: Sequence[Card], scale: float) -> None:
    lefts, width = _card_columns(paper)
    for start in range(0, len(cards), CARDS_ACROSS):
        row = cards[start : start + CARDS_ACROSS]
        height = 5 + max(
            max(CARD_HEAD + CARD_ROW * len(one.entries), scale * float(np.ptp(one.group.bounds[:, 1])) + 3)
            for one in row
        )
        if not start or paper.make_room(height):
            paper.heading(heading + ", continued" * bool(start), note, before=height)
        for left, card in zip(lefts, row, strict=False):
            _draw_card(paper, card, left, (width, height), scale)
        paper.y -= height + CARD_GAP


def _draw_card(paper: Paper, card: Card, left: float, size: Point, scale: float) -> None:
    top, right, start = paper.y, left + size[0] - 6, left + CARD_DRAWING + 8
    paper.box((left, top - size[1]), size, None, RULE, 5)
    card.group.draw(paper, (left + 4 + CARD_DRAWING / 2, top - size[1] / 2), scale)
    paper.badge(str(card.number), (start + 6, top - 10))
    paper.text(card.note, (start + 16, top - 10), NOTE)
    paper.tick_box((right - 3.5, top - 10))
    for place, (wording, blown_to) in enumerate(card.entries):
        y = top - CARD_HEAD - CARD_ROW * (place + 0.6)
        paper.text(wording, (start, y), SMALL, within=right - start - width_of(blown_to, SMALL_STRONG) - 4)
        paper.text(blown_to, (right, y), SMALL_STRONG, RIGHT)


def _draw_hooks(paper: Paper, places: Sequence[Hook], metric: bool) -> None:
    note = "A hook behind each of these clusters, measured from the garland's left edge and from the floor."
    lefts, width = _card_columns(paper)
    for start in range(0, len(places), CARDS_ACROSS):
        if not start or paper.make_room(ROW):
            paper.heading("Hang it" + ", continued" * bool(start), note, before=2 * ROW)
        for left, hook in zip(lefts, places[start:], strict=False):
            y, across = paper.y - ROW / 2, length_shown(hook.across, metric)
            paper.stroke([(left, paper.y), (left + width, paper.y)])
            paper.badge(str(hook.cluster), (left + 6, y), drawings.BADGE)
            paper.text(f"{across} across, {length_shown(hook.height, metric)} up", (left + 17, y), SMALL)
            paper.tick_box((left + width - 9.5, y))
        paper.y -= ROW


def _draw_ties(paper: Paper, recipe: Recipe, metric: bool) -> None:
    """Pearls by their places on the line, and a bouquet by its ribbons."""
    pearls = recipe.piece.kind == "pearls"
    heads = ("FROM THE LAST", "FROM THE WEIGHT") if pearls else ("CUT THE RIBBON", "KNOT TO KNOT")
    columns = [paper.right - 90 * place for place in (2, 1, 0)]
    scale, last = (ROW - 3) / max(one.packet.inches or 1 for one in recipe.balloons), 0.0
    paper.heading("Tie them on, in this order", "", before=3 * ROW)
    for number, one in enumerate(recipe.balloons, 1):
        if paper.make_room(ROW) or number == 1:
            paper.text("BALLOON", (paper.left, paper.y - ROW / 2), COLUMN_HEAD)
            for x, head in zip(columns, ("BLOW UP TO", *heads), strict=True):
                paper.text(head, (x, paper.y - ROW / 2), COLUMN_HEAD, RIGHT)
            paper.y -= ROW
            paper.stroke([(paper.left, paper.y), (paper.right, paper.y)], INK, 0.7)
        y = paper.y - ROW / 2
        paper.tick_box((paper.left + 4, y))
        paper.badge(str(number), (paper.left + 20, y), drawings.BADGE)
        drawings.balloon(paper, one.packet, (paper.left + 38, y), scale * (one.packet.inches or 1) / 2)
        paper.text(one.packet.wording, (paper.left + 50, y), BODY, within=columns[0] - paper.left - 100)
        lengths = (one.along - last, one.along) if pearls else (one.ribbon + RIBBON_KNOTS, one.ribbon)
        figures = (one.size, *(length_shown(length, metric) for length in lengths))
        for x, figure, style in zip(columns, figures, (BODY, BODY, STRONG), strict=True):
            paper.text(figure, (x, y), style, RIGHT)
        paper.y, last = paper.y - ROW, one.along
        paper.stroke([(paper.left, paper.y), (paper.right, paper.y)])
