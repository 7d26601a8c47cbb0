"""Runs one of our modules as a second process, for work that would hold the GIL and stall the window."""

import os
import subprocess
import sys
from pathlib import Path
from typing import Any, BinaryIO

_PACKAGE_HOME = Path(__file__).parents[2]  # Run elsewhere, `-m` would import any stray .py file there.


def start_worker(module: str) -> "subprocess.Popen[bytes]":
    command = [sys.executable, "-m", module]
    # In a group of its own, it does not hear Ctrl+C: the window decides what is finished.
    apart: dict[str, Any] = {"process_group": 0}
    if sys.platform == "win32":
        apart = {"creationflags": subprocess.CREATE_NEW_PROCESS_GROUP}
    return subprocess.Popen(
        command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, cwd=_PACKAGE_HOME, **apart
    )


def become_worker(urgent: bool = False) -> tuple[BinaryIO, BinaryIO]:
    """The pipes from and to the window. Whatever a library prints goes to stderr."""
    if hasattr(os, "nice") and not urgent:
        os.nice(5)
    answers, sys.stdout = sys.stdout.buffer, sys.stderr
    return sys.stdin.buffer, answers
