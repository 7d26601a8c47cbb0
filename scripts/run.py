"""Set up, then start the toy. Arguments go on to `balloon`. With no display, render the demo instead."""

from __future__ import annotations

import argparse
import subprocess
import sys
from pathlib import Path

from environment import GRAPHICS, prepare, provide, say

NO_DISPLAY = 3  # balloon's exit status


def render_demo(balloon: list[str], arguments: list[str]) -> int:
    parser = argparse.ArgumentParser(add_help=False)
    parser.add_argument("--output", type=Path, default=Path("output"))
    options, rest = parser.parse_known_args(arguments)
    clip, number = options.output / "demo.gif", 1
    while clip.exists():
        number += 1
        clip = options.output / f"demo-{number}.gif"
    say(f"There is no display, so the demo goes to {clip} instead.")
    return subprocess.call([*balloon, "render", "-o", str(clip), *rest])


def main() -> int:
    balloon = [prepare(), "-m", "balloon_app"]
    provide(GRAPHICS)  # If this fails, still try: not every command needs OpenGL.
    status = subprocess.call([*balloon, *sys.argv[1:]])
    return render_demo(balloon, sys.argv[1:]) if status == NO_DISPLAY else status


if __name__ == "__main__":
    try:
        sys.exit(main())
    except KeyboardInterrupt:
        sys.exit(130)
