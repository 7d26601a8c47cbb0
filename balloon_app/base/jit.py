"""The ways that this project compiles code."""

import itertools
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any, TypeVar, cast

import numba
from numba.core import event
from numba.core.ccallback import CFunc
from numba.extending import intrinsic

from balloon_app.base.kernel_cache import cache_for
from balloon_app.base.stage_compiler import KernelDispatcher, LeanCompiler, StageDispatcher, claiming

Function = TypeVar("Function", bound=Callable[..., Any])

_COMMON: dict[str, Any] = {"nogil": True, "error_model": "numpy"}
# Without numba's runtime there is no reference counting, and code that allocates does not compile.
_LEAN = {"_nrt": False}


def kernel(function: Function) -> Function:
    """Compile on first call, cache on disk, and release the GIL while running."""
    return cast(Function, KernelDispatcher(function, **_COMMON))


def lean_kernel(function: Function) -> Function:
    """A kernel that cannot allocate."""
    return cast(Function, KernelDispatcher(function, LeanCompiler, **_COMMON, **_LEAN))


def stage(function: Function) -> Function:
    """A part of a kernel. It cannot allocate, and Python cannot call it."""
    return cast(Function, StageDispatcher(function, **_COMMON, **_LEAN))


def inline(function: Function) -> Function:
    """A stage that is small enough to copy into each caller."""
    return cast(Function, StageDispatcher(function, forceinline=True, **_COMMON, **_LEAN))


def c_function(function: Callable[..., None], *arguments: Any) -> Any:
    """Compile now, or load, a function that C can call and that never touches the interpreter."""
    compiled: Any = CFunc(function, (arguments, numba.types.void), {}, {"error_model": "numpy"})
    compiled._cache = cache_for(function)
    with claiming(compiled._cache, compiled._sig, compiled._targetdescr.target_context):
        compiled.compile()
    return compiled


def primitive(function: Callable[..., Any]) -> Any:
    """An operation written in LLVM IR. Callers leave out the first argument, as with numba's `intrinsic`."""
    return intrinsic(function)


def is_uncompiled_kernel(thing: Any) -> bool:
    """Whether it is a kernel that the cache holds in no form."""
    return isinstance(thing, KernelDispatcher) and thing._cache.is_empty()  # type: ignore[attr-defined]


@contextmanager
def on_compile(notify: Callable[[], object]) -> Iterator[None]:
    """Call `notify` as numba begins each function that it found in no cache."""

    class Notifier(event.Listener):
        def on_start(self, _: Any) -> None:
            notify()

        def on_end(self, _: Any) -> None:
            pass

    with event.install_listener("numba:compile", Notifier()):
        yield


@contextmanager
def compile_progress(expected: int, report: Callable[[float], None]) -> Iterator[None]:
    """Report 0..1 as numba comes to each of about `expected` functions, and 1 at the end."""
    begun = itertools.count()
    with on_compile(lambda: report(min(next(begun) / expected, 0.99))):
        yield
    report(1.0)
