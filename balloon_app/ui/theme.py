"""The palette, packed as imgui wants it."""

from collections.abc import Sequence


def packed(colour: Sequence[float], alpha: float = 1.0) -> int:
    """From sRGB, 0..1."""
    return int.from_bytes(bytes(round(255 * part) for part in (*colour, alpha)), "little")


def unpacked(colour: int) -> tuple[float, float, float, float]:
    red, green, blue, alpha = (part / 255 for part in colour.to_bytes(4, "little"))
    return red, green, blue, alpha


def _hex(code: str) -> int:
    return int.from_bytes(bytes.fromhex(code + "ff"), "little")


def faded(colour: int, alpha: float) -> int:
    return colour & 0xFFFFFF | round((colour >> 24) * min(max(alpha, 0), 1)) << 24


def mixed(start: int, end: int, amount: float) -> int:
    if amount <= 0 or amount >= 1:
        return start if amount <= 0 else end
    parts = zip(start.to_bytes(4, "little"), end.to_bytes(4, "little"), strict=True)
    return int.from_bytes(bytes(round(a + (b - a) * amount) for a, b in parts), "little")


PAPER = _hex("fffaf2")  # cards
WELL = _hex("f3e9dc")  # tracks, keys and hovered things
LINE = _hex("dfd0bf")
INK = _hex("3d3050")
MUTED = _hex("7d7088")
ACCENT = _hex("ee4a5a")
TEAL = _hex("1fa39b")
SUN = _hex("ffc247")
WHITE = _hex("ffffff")
SHADOW = _hex("2a1838")

MARGIN = 14.0  # points between the controls and the window's edge


def on_paper(colour: Sequence[float]) -> int:
    """Packed, and greyed if it is too pale to show on a card."""
    return mixed(packed(colour), MUTED, 1.3 * (min(colour) - 0.6))
