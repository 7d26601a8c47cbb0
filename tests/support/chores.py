"""Functions for a worker to call."""

import time
from pathlib import Path

from balloon_app.base.files import WriteError
from balloon_app.base.worker import report


def wait_for(signal: Path, then: Path | None = None):
    report(0.5)
    while not signal.exists():
        time.sleep(0.01)
    if then:
        then.touch()


def refuse():
    raise WriteError("a.gif", "the disk is full")
