"""The ways that this project compiles code."""

import hashlib
import inspect
import itertools
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
from numba.core import event
from numba.extending import intrinsic

Function = TypeVar("Function", bound=Callable[..., Any])

_njit: Any = numba.njit  # Its type hints leave out some of the options below.
_COMMON = {"nogil": True, "error_model": "numpy"}
# Without numba's runtime there is no reference counting, and code that allocates does not compile.
_LEAN = {"_nrt": False, "no_cfunc_wrapper": True}


def _cached(function: Function, **options: Any) -> Function:
    try:
        return cast(Function, _njit(function, cache=True, **_COMMON, **options))
    except RuntimeError:  # No cache folder is writable: compile on every start instead.
        return cast(Function, _njit(function, **_COMMON, **options))


@cache
def _source_digest(folder: Path) -> str:
    return hashlib.sha256(b"".join(path.read_bytes() for path in sorted(folder.rglob("*.py")))).hexdigest()[
        :8
    ]


def kernel(function: Function) -> Function:
    """Compile on first call, cache on disk, and release the GIL while running."""
    return _cached(function)


def lean_kernel(function: Function) -> Function:
    """A kernel that cannot allocate, and that may call stages from any file of its `kernels` package."""
    # numba names the cache after the function and notices edits to that function's file only.
    folders = Path(inspect.getfile(function)).parents
    home = next((folder for folder in folders[:3] if folder.name == "kernels"), folders[0])
    function.__qualname__ += "_" + _source_digest(home)
    return _cached(function, **_LEAN)


def stage(function: Function) -> Function:
    """A part of a lean kernel. Python cannot call it."""
    return cast(Function, _njit(function, no_cpython_wrapper=True, **_COMMON, **_LEAN))


def inline(function: Function) -> Function:
    """A stage that is small enough to copy into each caller."""
    return cast(Function, _njit(function, no_cpython_wrapper=True, forceinline=True, **_COMMON, **_LEAN))


def primitive(function: Callable[..., Any]) -> Any:
    """An operation written in LLVM IR. Callers leave out the first argument, as with numba's `intrinsic`."""
    return intrinsic(function)


@contextmanager
def compile_progress(expected: int, report: Callable[[float], None]) -> Iterator[None]:
    """Report 0..1 as numba finishes each of about `expected` functions, and 1 at the end."""
    finished = itertools.count(1)

    class Counter(event.Listener):
        def on_start(self, _: Any) -> None:
            pass

        def on_end(self, _: Any) -> None:
            report(min(next(finished) / expected, 0.99))

    with event.install_listener("numba:compile", Counter()):
        yield
    report(1.0)
