"""The words in which the kernels' records are described."""

from typing import Any, TypeAlias

import numpy as np

Array: TypeAlias = Any
Record: TypeAlias = Any  # one element of a structured array

VECTOR = (np.float64, (3,))
MATRIX = (np.float64, (3, 3))
ADDRESS = np.int64


def record_type(**fields: Any) -> np.dtype[np.void]:
    return np.dtype(list(fields.items()), align=True)
