"""Parsers for the values that many flags take."""

import argparse
import re
from collections.abc import Callable
from typing import TypeVar

Value = TypeVar("Value")


def number(kind: type[int] | type[float], low: float, high: float) -> Callable[[str], float]:
    def parse(text: str) -> float:
        try:
            if low <= kind(text) <= high:
                return kind(text)
        except ValueError:
            pass
        noun = "a whole number" if kind is int else "a number"
        raise argparse.ArgumentTypeError(f"must be {noun} from {low} to {high}, not {text!r}")

    return parse


def listed(
    parse: Callable[[str], Value], count: int | None = None, most: int = 60
) -> Callable[[str], tuple[Value, ...]]:
    def parse_all(text: str) -> tuple[Value, ...]:
        parts = re.split(r",(?![^(]*\))", text)  # The commas of rgb(1, 2, 3) are its own.
        if len(parts) != (count or min(len(parts), most)):
            raise argparse.ArgumentTypeError(
                f"must be {count or f'at most {most}'} values with commas between, not {text!r:.60}"
            )
        return tuple(map(parse, parts))

    return parse_all
