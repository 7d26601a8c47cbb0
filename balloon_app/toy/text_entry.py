"""What typing, pasting and the cursor keys do to a short text."""

import re
import unicodedata
from dataclasses import replace
from itertools import accumulate
from typing import TypeVar

from balloon_app.base.text import graphemes, visible
from balloon_app.making.text.bidi import is_right_to_left
from balloon_app.toy.rules.options import TextOption
from balloon_app.ui.inputs import TextKey

Entry = TypeVar("Entry", bound=TextOption)

CODE_POINTS = 12  # for each character that there is room for: accents and emoji take several
_WORD = re.compile(r"\S+")


def tidied(text: str) -> str:
    """With accents composed, one kind of line end and of breaking space, and no control codes."""
    lines = "\n".join((text + ".").splitlines())[:-1]
    spaced = re.sub(r"[^\S\n\xa0]", " ", lines)
    return unicodedata.normalize("NFC", re.sub(r"[\0-\t\v-\x1f\x7f-\x9f\ud800-\udfff\ufeff]", "", spaced))


def length(text: str) -> int:
    return sum(map(bool, map(visible, graphemes(text))))


def typed(entry: Entry, keys: str) -> tuple[Entry, str]:
    """With these keys in place of its selection, and what the player should be told."""
    if keys == "\b":
        return pressed(entry, TextKey("backspace")), ""
    (start, end), most = entry.selection, entry.most_characters
    before, after = entry.text[:start], entry.text[end:]
    whole = graphemes(tidied(keys[: CODE_POINTS * most + 1]))
    room = most - length(before + after)
    added = whole[: max(room + 1, 1)]  # One may join the character before it.
    while added and not _fits(before + "".join(added) + after, most):
        added.pop()
    text, cursor = tidied(before + "".join(added) + after), len(tidied(before + "".join(added)))
    problem = "" if added == whole else f"There is room for {most} characters"
    return replace(entry, text=text, cursor=cursor, anchor=None), problem


def _fits(text: str, most: int) -> bool:
    return length(text) <= most and len(text) <= CODE_POINTS * most


def without(entry: Entry, unwanted: str) -> Entry:
    """With the cursor where it was among the rest."""
    kept = ["" if one == unwanted else one for one in graphemes(entry.text)]
    text = tidied("".join(kept) if "" in kept else entry.text.replace(unwanted, ""))
    return replace(entry, text=text, cursor=len(entry.text[: entry.caret].replace(unwanted, "")), anchor=None)


def pressed(entry: Entry, key: TextKey) -> Entry:
    start, end = entry.selection
    if key.name == "all":
        return replace(entry, anchor=0, cursor=len(entry.text))
    if key.name in ("backspace", "delete", "cut"):
        if start == end and key.name != "cut":
            start, end = sorted((start, _step(entry, key.name == "delete", key.by_word)))
        return replace(entry, text=tidied(entry.text[:start] + entry.text[end:]), cursor=start, anchor=None)
    if key.name == "copy":
        return entry
    anchor = entry.caret if entry.anchor is None else entry.anchor
    return replace(entry, cursor=_moved(entry, key), anchor=anchor if key.selects else None)


def _moved(entry: TextOption, key: TextKey) -> int:
    lines, row, (start, end) = entry.text.split("\n"), entry.line, entry.selection
    begins = list(accumulate((len(line) + 1 for line in lines), initial=0))
    if key.name in ("left", "right"):
        forward = (key.name == "right") != is_right_to_left(lines[row])
        return (
            (start, end)[forward] if start < end and not key.selects else _step(entry, forward, key.by_word)
        )
    if key.name in ("home", "end"):
        edges = (0, len(entry.text)) if key.by_word else (begins[row], begins[row + 1] - 1)
        return edges[key.name == "end"]
    column, row = (
        len(graphemes(entry.text[begins[row] : entry.caret])),
        row + (1 if key.name == "down" else -1),
    )
    if not 0 <= row < len(lines):
        return 0 if row < 0 else len(entry.text)
    return begins[row] + len("".join(graphemes(lines[row])[:column]))


def _step(entry: TextOption, forward: bool, by_word: bool) -> int:
    """The next place for the cursor, in the order of reading or against it."""
    stops = list(accumulate(map(len, graphemes(entry.text))))
    if by_word:
        stops = [word.span()[forward] for word in _WORD.finditer(entry.text)]
    if forward:
        return min((stop for stop in stops if stop > entry.caret), default=len(entry.text))
    return max((stop for stop in stops if stop < entry.caret), default=0)
