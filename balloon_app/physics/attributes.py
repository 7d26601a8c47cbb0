"""Attributes that refuse what would otherwise fail in silence."""

from typing import Any, NoReturn

import numpy as np
from numpy.typing import ArrayLike

from balloon_app.base.errors import checked_array
from balloon_app.mesh.geometry import Floats

MAX_SPEED = 1000.0  # m/s
MAX_FORCE = 1e6  # N, and N·m
_IDENTITY = np.eye(3)


class _Reading(np.ndarray[Any, np.dtype[np.float64]]):
    """`thing.vector += change` makes a new array, which Python then assigns."""

    __iadd__: Any = np.ndarray.__add__
    __isub__: Any = np.ndarray.__sub__
    __imul__: Any = np.ndarray.__mul__
    __itruediv__: Any = np.ndarray.__truediv__

    def __array_wrap__(self, array: Any, context: Any = None, return_scalar: bool = False) -> Any:
        return array[()] if return_scalar else np.asarray(array)

    def __repr__(self) -> str:
        return repr(np.asarray(self))


def reading_of(vector: Floats) -> Floats:
    """A read-only copy, because writing to one element of a copy would silently do nothing."""
    reading = vector.copy().view(_Reading)
    reading.flags.writeable = False
    return reading


def checked_rotations(value: ArrayLike, name: str = "rotation", count: tuple[int, ...] = ()) -> Floats:
    """A rotation matrix, or a stack of `count` of them."""
    turns = checked_array(name, value, (*count, 3, 3), 1.001)
    if turns.size and np.abs(turns @ turns.swapaxes(-1, -2) - _IDENTITY).max() > 1.01e-3:
        raise ValueError(f"{name} must have rows of length 1 at right angles, not {turns.tolist()!r:.200}")
    if (np.linalg.det(turns) < 0).any():
        raise ValueError(f"{name} must turn and not mirror, but has a negative determinant")
    return turns


class Absent:
    """A name that one might expect to set."""

    def __init__(self, advice: str = "it is given once, when the object is made") -> None:
        self._advice = advice

    def __set_name__(self, kind: type, name: str) -> None:
        self._name = name

    def __get__(self, owner: Any, kind: type | None = None) -> Any:
        return self if owner is None else self.__set__(owner, None)

    def __set__(self, owner: Any, value: object) -> NoReturn:
        raise AttributeError(f"a {type(owner).__name__} has no `{self._name}` to read or set: {self._advice}")


class VectorField:
    """Three numbers in the owner's `_record`, refused unless they lie within ±limit."""

    def __init__(self, field: str, limit: float, unit: str, doc: str) -> None:
        self._field, self._limit, self._unit = field, limit, unit
        self.__doc__ = doc

    def __get__(self, owner: Any, kind: type | None = None) -> Floats:
        if owner is None:
            return self  # type: ignore[return-value]
        return reading_of(owner._record[self._field])

    def __set__(self, owner: Any, value: ArrayLike) -> None:
        owner._record[self._field] = checked_array(self._field, value, (3,), self._limit, self._unit)
