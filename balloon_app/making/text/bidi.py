"""The order of text that mixes directions, by Unicode's bidirectional algorithm (UAX 9), rule by rule.

Embeddings, overrides and isolates are ignored, as they are invisible and cannot be typed. The marks LRM,
RLM and ALM are obeyed.
"""

import unicodedata
from collections.abc import Sequence
from itertools import groupby

_NUMBERS = ("EN", "AN")
_IGNORED = ("BN", "NSM", "LRE", "RLE", "LRO", "RLO", "PDF", "LRI", "RLI", "FSI", "PDI")


def levels(line: str) -> list[int]:
    """For each code point of one line. An odd level reads from right to left."""
    kinds = [unicodedata.bidirectional(one) or "L" for one in line]
    base = "R" if is_right_to_left(line) else "L"
    _resolve_weak(kinds, base)
    _resolve_brackets(line, kinds, base)
    _resolve_neutral(kinds, base)
    by_kind = {"R": 1, "L": 2 * (base == "R"), "EN": 2, "AN": 2}  # I1, I2
    inked = len(line.rstrip())
    return [by_kind[kind] for kind in kinds[:inked]] + [by_kind[base]] * (len(line) - inked)  # L1


def is_right_to_left(line: str) -> bool:
    """P2: by its first letter."""
    strong = (kind for one in line if (kind := unicodedata.bidirectional(one)) in ("L", "R", "AL"))
    return next(strong, "L") != "L"


def visual_order(levels: Sequence[int]) -> list[int]:
    """L2: the indices of things with these levels, from left to right."""
    order = list(range(len(levels)))
    for level in range(max(levels, default=0), 0, -1):
        runs = groupby(order, [own >= level for own in levels].__getitem__)
        order = [index for deep, run in runs for index in list(run)[:: -1 if deep else 1]]
    return order


def _runs(kinds: list[str], wanted: Sequence[str], edge: str) -> list[tuple[int, int, str, str]]:
    """Each run of the wanted kinds: its start and end, and the kinds before and after it."""
    found, start, padded = [], 0, [edge, *kinds, edge]
    for is_wanted, run in groupby(kinds, wanted.__contains__):
        end = start + len(list(run))
        if is_wanted:
            found.append((start, end, padded[start], padded[end + 1]))
        start = end
    return found


def _resolve_weak(kinds: list[str], base: str) -> None:
    strong = base
    for index, kind in enumerate(kinds):
        if kind in _IGNORED:  # W1
            kinds[index] = kinds[index - 1] if index else base
        elif kind in ("L", "R", "AL"):
            strong, kinds[index] = kind, kind.replace("AL", "R")  # W3
        elif kind == "EN" and strong == "AL":  # W2
            kinds[index] = "AN"
    for start, end, before, after in _runs(kinds, ("ES", "CS"), base):  # W4
        if end - start == 1 and before == after and before in _NUMBERS[: 1 + (kinds[start] == "CS")]:
            kinds[start] = before
    for start, end, before, after in _runs(kinds, ("ET",), base):  # W5
        if "EN" in (before, after):
            kinds[start:end] = ["EN"] * (end - start)
    strong = base
    for index, kind in enumerate(kinds):
        if kind in ("L", "R"):
            strong = kind
        elif kind == "EN" and strong == "L":  # W7
            kinds[index] = "L"
        elif kind not in _NUMBERS:  # W6
            kinds[index] = "ON"


def _direction(kind: str) -> str:
    return "R" if kind in _NUMBERS else kind


def _resolve_brackets(line: str, kinds: list[str], base: str) -> None:
    """N0: both of a pair face the same way."""
    pairs, opened = [], []
    for index, one in enumerate(line):
        name = unicodedata.name(one, "") if unicodedata.mirrored(one) else ""
        if unicodedata.category(one) == "Ps":
            opened.append((name.replace("LEFT", "RIGHT"), index))
        elif matching := [depth for depth, (closer, _) in enumerate(opened) if name and closer == name]:
            pairs.append((opened[matching[-1]][1], index))
            del opened[matching[-1] :]
    for start, end in sorted(pairs):
        if inside := set(map(_direction, kinds[start:end])) - {"ON"}:
            before = next((_direction(kind) for kind in kinds[:start][::-1] if kind != "ON"), base)
            kinds[start] = kinds[end] = base if base in inside else before


def _resolve_neutral(kinds: list[str], base: str) -> None:
    """N1, N2."""
    for start, end, before, after in _runs(kinds, ("ON",), base):
        agreed = _direction(before) == _direction(after)
        kinds[start:end] = [_direction(before) if agreed else base] * (end - start)
