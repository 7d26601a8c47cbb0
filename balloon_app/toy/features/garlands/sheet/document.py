"""The whole plan as a PDF, from values that never change, so on any thread."""

from collections import Counter
from collections.abc import Sequence
from string import ascii_uppercase

from balloon_app.scene.definition import BalloonDef
from balloon_app.toy.features.garlands.design import Design
from balloon_app.toy.features.garlands.sheet import front_page
from balloon_app.toy.features.garlands.sheet.build_pages import counted, draw_piece
from balloon_app.toy.features.garlands.sheet.elevation import Elevation
from balloon_app.toy.features.garlands.sheet.paper import Paper
from balloon_app.toy.features.garlands.sheet.recipes import recipe
from balloon_app.toy.features.garlands.shopping import Line

LONGEST_WORDS = 60  # characters of the foil words that are quoted under the title
_PLURALS = {"arch": "arches", "pearls": "strings of pearls"}


def as_pdf(
    design: Design,
    balloons: Sequence[dict[int, BalloonDef]],
    lines: Sequence[Line],
    view: Elevation,
    words: str,
) -> bytes:
    """`balloons` are those of each piece, and `words` what the foil letters spell."""
    title, count = _title(design), len(design.pieces)
    tags = [_tag(place) if count > 1 else "" for place in range(count)]
    paper = Paper(title, design.metric)
    paper.bookmark("Picture and list")
    front_page.draw_title(paper, title, _summary(design, lines, words))
    rows = front_page.list_rows(lines)
    front_page.draw_picture(paper, view, tags, design.metric, len(rows))
    front_page.draw_list(paper, rows)
    paper.y -= 18
    for piece, own, tag, extent in zip(design.pieces, balloons, tags, view.pieces, strict=True):
        if own:
            draw_piece(paper, recipe(piece, own, design.metric), tag, extent, design.metric)
    return paper.finished()


def _title(design: Design) -> str:
    """Such as "Arch and 2 columns"."""
    kinds = Counter(piece.kind for piece in design.pieces)
    names = [f"{n} {_PLURALS.get(kind, kind + 's')}" if n > 1 else kind for kind, n in kinds.items()]
    *others, last = names or ["foil words"]
    return (f"{', '.join(others)} and {last}" if others else last).capitalize()


def _summary(design: Design, lines: Sequence[Line], words: str) -> str:
    balloons = [line for line in lines if line.inches]
    colours = len({line.colour for line in balloons})
    facts = [f"{counted(sum(line.count for line in balloons), 'balloon')} in {counted(colours, 'colour')}"]
    if design.hours and any(piece.floats for piece in design.pieces):
        facts.append(f"shown {round(design.hours, 1):g} h after filling")
    if words:
        facts.append(f"“{words[:LONGEST_WORDS]}{'…' * (len(words) > LONGEST_WORDS)}”")
    return "  ·  ".join(facts)


def _tag(place: int) -> str:
    """A to Z, and then AA and on. Numbers are for clusters."""
    rounds, letter = divmod(place, len(ascii_uppercase))
    return (ascii_uppercase[rounds - 1] if rounds else "") + ascii_uppercase[letter]
