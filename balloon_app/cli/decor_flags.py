"""The flags that ask for a garland, an arch, a column, pearls or a bouquet."""

import argparse
import re
import unicodedata
from collections.abc import Callable
from typing import TypeVar

from balloon_app.base.errors import UserError
from balloon_app.cli.values import listed, number
from balloon_app.shell.launch import BadFlag
from balloon_app.toy.features.garlands import design, lengths
from balloon_app.toy.features.garlands.order import Order
from balloon_app.toy.features.garlands.palettes import PALETTES, Swatch, swatch_named

Value = TypeVar("Value")
_CHOICES = ("sizes", "palette", "pattern", "fullness", "seed", "topper", "weight")  # fields of a Piece
_PATTERNS = {pattern.replace("é", "e"): pattern for some in design.PATTERNS.values() for pattern in some}
_FOR_KINDS = {
    "width": ("garland", "arch", "pearls"),
    "fullness": ("garland", "bouquet"),
    "topper": ("arch", "column", "bouquet"),
    "weight": ("bouquet",),
}


def _told(parse: Callable[[str], Value], text: str) -> Value:
    try:
        return parse(text)
    except UserError as error:
        raise argparse.ArgumentTypeError(str(error)) from None


def _length(most: float) -> Callable[[str], tuple[float, bool]]:
    def parse(text: str) -> tuple[float, bool]:
        length, metric = _told(lengths.length_typed, text), lengths.is_metric(text)
        if not 0 < length <= most:
            limit = lengths.length_shown(most, metric)
            raise argparse.ArgumentTypeError(f"must be more than nothing and at most {limit}, not {text!r}")
        return length, metric

    return parse


def _sizes(text: str) -> tuple[int, ...]:
    inches = number(int, *design.SIZE_RANGE)
    sizes = listed(lambda part: inches(re.sub(r'(?i)\s*(in|inch|")\s*$', "", part)), most=design.MOST_SIZES)(
        text
    )
    return tuple(sorted(set(map(int, sizes))))


def _palette(text: str) -> tuple[Swatch, ...]:
    named = PALETTES.get(text.strip().lower())
    return named or listed(lambda part: _told(swatch_named, part), most=design.MOST_COLOURS)(text)


def _unaccented(text: str) -> str:
    return unicodedata.normalize("NFC", text).lower().replace("é", "e")


def add_decor_arguments(group: "argparse._ArgumentGroup") -> None:
    add = group.add_argument
    add("--decor", type=str.lower, choices=design.KINDS, help="a piece to build")
    add("--width", type=_length(design.WIDEST), metavar="LENGTH", help="on the outside, such as 8ft or 2.4m")
    add(
        "--height", type=_length(design.TALLEST), metavar="LENGTH", help="a garland then rises from the floor"
    )
    add("--sizes", type=_sizes, metavar="A,B", help="in inches, such as 5,11,16")
    add(
        "--palette",
        type=_palette,
        metavar="A,B",
        help=f"such as blush,pearl-white,gold; or {', '.join(PALETTES)}",
    )
    add("--pattern", type=_unaccented, choices=list(_PATTERNS), help="of the colours")
    add(
        "--fullness",
        type=number(float, 0, 1),
        metavar="F",
        help="of a garland or a bouquet, 0 to 1 (default 0.5)",
    )
    add("--topper", type=str.lower, choices=[name or "none" for name in design.TOPPERS], help="of foil")
    add("--weight", type=number(float, *design.WEIGHT_RANGE), metavar="GRAMS", help="of a bouquet")
    add(
        "--seed",
        type=number(int, 0, 10**9),
        metavar="N",
        help="the same one gives the same design (default 1)",
    )


def order_from(args: argparse.Namespace) -> Order | None:
    given = {
        name: value
        for name in ("width", "height", *_CHOICES)
        if (value := getattr(args, name, None)) is not None
    }
    if (kind := getattr(args, "decor", None)) is None:
        if given and hasattr(args, "decor"):
            raise BadFlag(f"--{next(iter(given))} goes with --decor")
        return None
    for name in given.keys() & _FOR_KINDS.keys():
        if kind not in _FOR_KINDS[name]:
            raise BadFlag(f"--{name} goes with --decor {' or '.join(_FOR_KINDS[name])}, not {kind}")
    if "pattern" in given:
        given["pattern"] = _PATTERNS[given["pattern"]]
        if given["pattern"] not in design.PATTERNS[kind]:
            raise BadFlag(f"--pattern must be {' or '.join(design.PATTERNS[kind])} for --decor {kind}")
    if given.get("topper") == "none":
        given["topper"] = ""
    (width, metric_width), (height, metric_height) = (
        given.pop(name, (None, False)) for name in ("width", "height")
    )
    return Order(kind, width, height, metric_width or metric_height, given)
