"""Errors that name their cause, and the checks that raise them."""

import math
import numbers

import numpy as np
from numpy.typing import ArrayLike, NDArray


class UserError(ValueError):
    """A problem that the user can fix. The command line and the window show it as one line."""


def checked_number(name: str, value: object, low: float, high: float, unit: str = "") -> float:
    """Return `value` as a float if it lies in [low, high]."""
    try:
        number = float(value) if isinstance(value, numbers.Real) else math.nan
    except OverflowError:
        number = math.inf
    if not (low <= number <= high and math.isfinite(number)):
        raise ValueError(
            f"{name} must be a number from {low:g} to {high:g} {unit}".rstrip() + f", not {value!r}"
        )
    return number


def checked_integer(name: str, value: object, low: int, high: int) -> int:
    """Return `value` as an int if it is a whole number in [low, high]."""
    if isinstance(value, bool) or not isinstance(value, numbers.Integral) or not low <= int(value) <= high:
        raise ValueError(f"{name} must be a whole number from {low} to {high}, not {value!r}")
    return int(value)


def _spelled(shape: tuple[int, ...]) -> str:
    return str(shape).replace("-1", "n")


def checked_array(
    name: str, value: ArrayLike, shape: tuple[int, ...], limit: float, unit: str = ""
) -> NDArray[np.float64]:
    """Return a float64 copy of `value` if it has this shape (-1: any length) and stays within ±limit."""
    try:
        array = np.array(value, dtype=np.float64, order="C")
    except (TypeError, ValueError, OverflowError):
        raise ValueError(f"{name} must be numbers of shape {_spelled(shape)}, not {value!r:.60}") from None
    if array.ndim != len(shape) or any(
        want not in (-1, got) for want, got in zip(shape, array.shape, strict=True)
    ):
        raise ValueError(f"{name} must have shape {_spelled(shape)}, not {array.shape}")
    if array.size and not np.abs(array).max() <= limit:
        outside = ~(np.abs(array) <= limit)
        allowed = f"from {-limit:g} to {limit:g} {unit}".rstrip()
        raise ValueError(f"{name} must hold numbers {allowed}, not {array[outside][0]}")
    return array
