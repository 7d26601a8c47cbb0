"""Checked attributes that live in a record which the kernels read."""

from typing import Any

from numpy.typing import ArrayLike

from balloon_app.errors import checked_array
from balloon_app.mesh.geometry import Floats

MAX_SPEED = 1000.0  # m/s


class VectorField:
    """Three numbers in the owner's `_record`, refused unless they lie within ±limit."""

    def __init__(self, field: str, limit: float, unit: str, doc: str) -> None:
        self._field, self._limit, self._unit = field, limit, unit
        self.__doc__ = doc

    def __get__(self, owner: Any, kind: type | None = None) -> Floats:
        if owner is None:
            return self  # type: ignore[return-value]
        value = owner._record[self._field].copy()
        value.flags.writeable = False  # Writing to one element of a copy would silently do nothing.
        return value

    def __set__(self, owner: Any, value: ArrayLike) -> None:
        owner._record[self._field] = checked_array(self._field, value, (3,), self._limit, self._unit)
