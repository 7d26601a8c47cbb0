"""Set up, then start the toy. Arguments go on to `balloon`. With no display, render the demo instead."""

from __future__ import annotations

import argparse
import signal
import subprocess
import sys
from pathlib import Path

from environment import GRAPHICS, prepare, provide, say

NO_DISPLAY = 3  # balloon's exit status


def start(command: list[str]) -> int:
    """Let the command end in its own time, so that an interrupted recording is still saved."""
    with subprocess.Popen(command) as process:
        signal.signal(signal.SIGINT, lambda *_: None)  # The terminal sends it to both of us.
        signal.signal(signal.SIGTERM, lambda *_: process.terminate())
        return process.wait()


def render_demo(balloon: list[str], arguments: list[str]) -> int:
    parser = argparse.ArgumentParser(add_help=False)
    parser.add_argument("--output", type=Path, default=Path("output"))
    options, rest = parser.parse_known_args(arguments)
    clip, number = options.output / "demo.gif", 1
    while clip.exists():
        number += 1
        clip = options.output / f"demo-{number}.gif"
    say(f"There is no display, so the demo goes to {clip} instead.")
    return start([*balloon, "render", "-o", str(clip), *rest])


def main() -> int:
    balloon = [prepare(("heic", "mp4")), "-m", "balloon_app"]
    provide(GRAPHICS)  # If this fails, still try: not every command needs OpenGL.
    status = start([*balloon, *sys.argv[1:]])
    if status == NO_DISPLAY and sys.argv[1:2] != ["cave"]:
        return render_demo(balloon, sys.argv[1:])
    return status


if __name__ == "__main__":
    try:
        sys.exit(main())
    except KeyboardInterrupt:
        sys.exit(130)
