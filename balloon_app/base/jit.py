"""The ways that this project compiles code."""

import itertools
import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any, TypeVar, cast

import numba
from numba.core import event
from numba.core.ccallback import CFunc
from numba.extending import intrinsic

from balloon_app.base.kernel_cache import KernelCache
from balloon_app.base.stage_compiler import StageDispatcher

Function = TypeVar("Function", bound=Callable[..., Any])

_njit: Any = numba.njit  # Its type hints leave out some of the options below.
_COMMON = {"nogil": True, "error_model": "numpy"}
# Without numba's runtime there is no reference counting, and code that allocates does not compile.
_LEAN = {"_nrt": False}


def _cached(function: Function, **options: Any) -> Function:
    dispatcher = _njit(function, no_cfunc_wrapper=True, **_COMMON, **options)
    if os.path.exists(function.__code__.co_filename):  # not one typed at a prompt
        dispatcher._cache = KernelCache(function)
    return cast(Function, dispatcher)


def kernel(function: Function) -> Function:
    """Compile on first call, cache on disk, and release the GIL while running."""
    return _cached(function)


def lean_kernel(function: Function) -> Function:
    """A kernel that cannot allocate."""
    return _cached(function, **_LEAN)


def stage(function: Function) -> Function:
    """A part of a kernel. It cannot allocate, and Python cannot call it."""
    return cast(Function, StageDispatcher(function, **_COMMON, **_LEAN))


def inline(function: Function) -> Function:
    """A stage that is small enough to copy into each caller."""
    return cast(Function, StageDispatcher(function, forceinline=True, **_COMMON, **_LEAN))


def c_function(function: Callable[..., None], *arguments: Any) -> Any:
    """Compile now, or load, a function that C can call and that never touches the interpreter."""
    compiled: Any = CFunc(function, (arguments, numba.types.void), {}, {"error_model": "numpy"})
    compiled._cache = KernelCache(function)
    compiled.compile()
    return compiled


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
