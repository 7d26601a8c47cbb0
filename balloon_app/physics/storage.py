"""The memory that one balloon, obstacle or tie shares with the kernels."""

from collections.abc import Iterable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from balloon_app.base.native import CACHE_LINE
from balloon_app.base.records import Record


def aligned(array: NDArray[Any]) -> NDArray[Any]:
    """The array, or a copy of it, laid so that no row of lanes straddles two cache lines."""
    if array.flags.c_contiguous and array.ctypes.data % CACHE_LINE == 0:
        return array
    memory = np.empty(array.nbytes + CACHE_LINE, np.uint8)
    start = -memory.ctypes.data % CACHE_LINE
    moved: NDArray[Any] = memory[start : start + array.nbytes].view(array.dtype).reshape(array.shape)
    moved[...] = array
    return moved


class Storage:
    """A record, and the arrays whose addresses it holds. `storage["mesh.state"]` is one such array."""

    def __init__(self, dtype: np.dtype[np.void]) -> None:
        self.__setstate__((np.zeros(1, dtype), {}))

    def __getitem__(self, field: str) -> NDArray[Any]:
        return self._arrays[field]

    def __setitem__(self, field: str, array: NDArray[Any]) -> None:
        self._arrays[field] = array = aligned(array)
        part, _, name = field.rpartition(".")
        (self.record[part] if part else self.record)[name] = array.ctypes.data

    def __getstate__(self) -> tuple[NDArray[np.void], dict[str, NDArray[Any]]]:
        return self._memory, self._arrays

    def __setstate__(self, saved: tuple[NDArray[np.void], dict[str, NDArray[Any]]]) -> None:
        self._memory, self._arrays = saved[0].copy(), dict(saved[1])
        self.record: Record = self._memory[0]
        self.address: int = self._memory.ctypes.data
        for field, array in saved[1].items():
            self[field] = array


def addresses_of(storages: Iterable[Storage]) -> NDArray[np.int64]:
    return np.array([storage.address for storage in storages], np.int64)
