"""Set up, then run ruff, mypy and pytest. Arguments go on to pytest."""

from __future__ import annotations

import subprocess
import sys

from environment import GRAPHICS, ROOT, TEST_TOOLS, prepare, provide, say


def main() -> int:
    python = prepare(("dev", "heic", "mp4"))
    if not provide({**GRAPHICS, **TEST_TOOLS}):
        return 1
    checks = [
        ["ruff", "check"],
        ["ruff", "format", "--check"],
        ["mypy"],
        # Each file stays on one worker, so that its fixtures (a window, a wheel) are made once.
        ["pytest", "-q", "--numprocesses=2", "--dist=loadfile", *sys.argv[1:]],
    ]
    failed = []
    for check in checks:
        say("== " + " ".join(check))
        if subprocess.call([python, "-m", *check], cwd=ROOT) != 0:
            failed.append(" ".join(check))
    if failed:
        say("Failed: " + "; ".join(failed))
    return 1 if failed else 0


if __name__ == "__main__":
    sys.exit(main())
