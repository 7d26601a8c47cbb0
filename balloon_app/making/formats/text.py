"""Text files as tables of numbers, scanned without holding the GIL."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from balloon_app.base.errors import UserError
from balloon_app.base.jit import kernel
from balloon_app.base.text import decode
from balloon_app.making.model import check_count
from balloon_app.mesh.geometry import Floats, Indices

_MAX_WORDS = 50_000_000
_MAX_LINES = 16_000_000
_KEY_LETTERS = 7
_LF, _CR, _SPACE, _HASH, _PLUS, _COMMA, _MINUS, _DOT, _SLASH, _ZERO, _NINE, _E, _BACKSLASH = (
    b"\n\r #+,-./09e\\"
)
_POWERS = np.array([float(f"1e{power}") for power in range(-308, 309)])


@dataclass(frozen=True)
class Lines:
    """The lines that hold words. A # starts a comment, and a final backslash continues a line."""

    data: bytes  # UTF-8
    numbers: Floats  # every word's value, or NaN
    seconds: NDArray[np.float32]  # the number after a word's first slash, or NaN
    firsts: Indices  # each line's first word
    lengths: Indices  # in words
    offsets: Indices  # in bytes
    keys: Indices  # the first word, in lower case

    def starting(self, word: str) -> Indices:
        return np.flatnonzero(self.keys == int.from_bytes(word.encode()[:_KEY_LETTERS]))

    def columns(self, lines: Indices, first: int, count: int, what: str) -> Floats:
        """`count` numbers from each of these lines, after skipping `first` words."""
        self.require(lines, self.lengths[lines] >= first + count, f"is cut off: {what} needs {count} numbers")
        values = self.numbers[self.firsts[lines, None] + np.arange(first, first + count)]
        self.require(lines, np.isfinite(values).all(axis=1), f"has {what} that is not {count} finite numbers")
        return values

    def require(self, lines: Indices, sound: NDArray[np.bool_], fault: str) -> None:
        if not sound.all():
            before = self.data[: self.offsets[lines[np.argmin(sound)]]]
            raise UserError(f"line {1 + max(before.count(_LF), before.count(_CR))} {fault}")

    def words(self, line: int) -> list[str]:
        start = self.offsets[line]
        return self.data[start : start + 4096].splitlines()[0].decode(errors="ignore").split()


def as_utf_8(data: bytes) -> bytes:
    """ASCII is that already, which spares two copies of a large model."""
    return data if data.isascii() else decode(data).encode()


def scan(data: bytes) -> Lines:
    data = as_utf_8(data)
    text = np.frombuffer(data, np.uint8)
    words, lines = _scan(text, _POWERS, np.empty(0), np.empty(0, np.float32), np.empty((3, 0), np.int64))
    check_count(words, "words", _MAX_WORDS)
    check_count(lines, "lines", _MAX_LINES)
    numbers, seconds, table = np.empty(words), np.empty(words, np.float32), np.empty((3, lines), np.int64)
    _scan(text, _POWERS, numbers, seconds, table)
    return Lines(data, numbers, seconds, table[0], np.diff(table[0], append=words), table[1], table[2])


@kernel
def _number(text: NDArray[np.uint8], at: int, end: int, powers: Floats) -> tuple[float, int]:
    """The number that runs from `at` to a slash or to `end`, and where it stops. A comma may be its point."""
    value, sign, power, power_sign, decimals, digits = 0.0, 1.0, 0, 1, 0, 0
    in_fraction = in_power = spoilt = False
    while at < end and text[at] != _SLASH:
        letter = text[at] | 32
        if _ZERO <= letter <= _NINE:
            if in_power:
                power = min(10 * power + letter - _ZERO, 9999)
            else:
                value = 10 * value + (letter - _ZERO)
                decimals += in_fraction
            digits += 1
        elif digits == 0 and letter == _MINUS:
            sign, power_sign = (sign, -1) if in_power else (-1.0, 1)
        elif (letter == _DOT or letter == _COMMA) and not in_fraction and not in_power:  # noqa: SIM109
            in_fraction = True
        elif letter == _E and digits > 0 and not in_power:
            in_power, digits = True, 0
        elif not (digits == 0 and letter == _PLUS) and not (letter == _COMMA and at == end - 1):
            spoilt = True
        at += 1
    power = power_sign * power - decimals
    if spoilt or digits == 0 or power > 308:
        return np.nan, at
    return sign * value * powers[max(power + 308, 0)], at


@kernel
def _scan(
    text: NDArray[np.uint8], powers: Floats, numbers: Floats, seconds: NDArray[np.float32], table: Indices
) -> tuple[int, int]:
    """Count the words and lines, and fill the arrays unless they are empty."""
    at = words = lines = int(np.int64(0))  # A literal would make numba compile _number twice.
    fresh = True
    while at < len(text):
        if text[at] <= _SPACE:
            fresh |= text[at] == _LF or text[at] == _CR
            at += 1
            continue
        if text[at] == _HASH:
            while at < len(text) and text[at] != _LF and text[at] != _CR:
                at += 1
            continue
        end, key = at, 0
        # Windows prints numbers that are not finite as 1.#INF and the like.
        while end < len(text) and text[end] > _SPACE and (text[end] != _HASH or text[end - 1] == _DOT):
            if end - at < _KEY_LETTERS:
                key = key << 8 | text[end] | 32
            end += 1
        if end == at + 1 and text[at] == _BACKSLASH:
            at = end
            while at < len(text) and text[at] <= _SPACE:
                at += 1
            continue
        if len(numbers):
            numbers[words], stop = _number(text, at, end, powers)
            seconds[words] = _number(text, stop + 1, end, powers)[0]
            if fresh:
                table[0, lines], table[1, lines], table[2, lines] = words, at, key
        words, lines, fresh, at = words + 1, lines + fresh, False, end
    return words, lines
