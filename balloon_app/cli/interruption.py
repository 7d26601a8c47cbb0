"""Ctrl+C, at any moment, ends the program with one line."""

import os
import signal
import sys
from collections.abc import Callable
from contextlib import ExitStack, suppress

INTERRUPTED = 130


def interruptible(run: Callable[[], int]) -> int:
    """A request to terminate counts as Ctrl+C, so that half-written files are cleared away."""
    asked = False
    usual_hook = sys.unraisablehook

    def interrupt(*_: object) -> None:
        nonlocal asked
        asked = True
        raise KeyboardInterrupt

    def swallowed(unraisable: "sys.UnraisableHookArgs") -> None:
        """It landed in a finaliser or in a callback from C, which cannot pass it on."""
        if asked:
            os._exit(_say_so())
        usual_hook(unraisable)

    with ExitStack() as restore:
        with suppress(ValueError):  # Only the main thread may do this.
            for request in (signal.SIGINT, signal.SIGTERM):
                restore.callback(signal.signal, request, signal.signal(request, interrupt))
        sys.unraisablehook = swallowed
        restore.callback(setattr, sys, "unraisablehook", usual_hook)
        try:
            return run()
        except BaseException:
            if not asked:  # Inside an import, a library may have turned it into any other error.
                raise
            return _say_so()


def _say_so() -> int:
    print("balloon: interrupted", file=sys.stderr, flush=True)
    return INTERRUPTED
