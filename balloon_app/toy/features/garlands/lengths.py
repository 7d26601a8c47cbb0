"""Lengths as people type and read them."""

import re

from balloon_app.base.errors import UserError

INCH, FOOT = 0.0254, 0.3048  # m
_UNITS = {
    **dict.fromkeys(("m", "metre", "metres", "meter", "meters"), 1.0),
    **dict.fromkeys(("cm", "centimetre", "centimetres", "centimeter", "centimeters"), 0.01),
    "mm": 0.001,
    **dict.fromkeys(("ft", "foot", "feet", "'", "’", "′"), FOOT),
    **dict.fromkeys(("in", "inch", "inches", '"', "''", "”", "″"), INCH),
}
_PART = r"(\d{1,6}(?:\.\d{1,9}|,\d{1,2})?|\.\d{1,9})\s*([a-z]+|''|['\"’′”″])?"
_LENGTH = re.compile(rf"{_PART}(?:(?<![\d.,])[\s-]*{_PART})?")


def length_typed(text: str, unit: float | None = None) -> float:
    """In m, from such as 8ft, 5' 6", 1.8 m or 1,8 m. A bare number is in `unit`, if there is one."""
    match = _LENGTH.fullmatch(text.strip().lower())
    first, name, second, second_name = match.groups() if match else (None,) * 4
    size = _UNITS.get(name) if name else None if second else unit
    lesser = {FOOT: INCH, 1.0: 0.01}.get(size or 0)
    if not (first and size) or (
        second and not (lesser and _UNITS.get(second_name or "", not second_name and lesser) == lesser)
    ):
        raise UserError(f"a length must be like 8ft, 5ft 6in or 1.8m, not {text!r:.40}")
    return _number(first) * size + (_number(second) * lesser if second and lesser else 0)


def _number(digits: str) -> float:
    return float(digits.replace(",", "."))


def is_metric(text: str) -> bool:
    """Of a length that `length_typed` takes."""
    return "m" in text.lower()


def length_shown(length: float, metric: bool) -> str:
    if metric:
        return f"{length:.2f}".rstrip("0").rstrip(".") + " m"
    feet, inches = divmod(round(length / INCH), 12)
    return " ".join([f"{feet} ft"] * bool(feet) + [f"{inches} in"] * bool(inches or not feet))
