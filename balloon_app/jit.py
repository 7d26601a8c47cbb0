"""The one way that this project compiles a kernel."""

from collections.abc import Callable
from typing import Any, TypeVar, cast

import numba

Function = TypeVar("Function", bound=Callable[..., Any])


def _compile(function: Function, **options: Any) -> Function:
    options |= {"nogil": True, "error_model": "numpy"}
    try:
        return cast(Function, numba.njit(function, cache=True, **options))
    except RuntimeError:  # No cache folder is writable: compile on every start instead.
        return cast(Function, numba.njit(function, **options))


def kernel(function: Function) -> Function:
    """Compile on first call, cache on disk, and release the GIL while running."""
    return _compile(function)
