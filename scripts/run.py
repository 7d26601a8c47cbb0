"""Set up, then start the toy. Arguments go on to `balloon`. With no display, render the demo instead."""

from __future__ import annotations

import argparse
import os
import signal
import subprocess
import sys
from contextlib import ExitStack, suppress
from pathlib import Path

from environment import GRAPHICS, ROOT, prepare, provide, say

NO_DISPLAY = 3  # balloon's exit status
COMPILE = "from balloon_app.toy.precompile import compile_while_installing; compile_while_installing()"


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


def set_up(running: ExitStack) -> str:
    """Install if need be, and return the Python. Compiling then begins early, and ends with `running`."""
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)  # The libraries come without bytecode.
    compilers: list[subprocess.Popen[bytes]] = []

    def start_compiling(python: str) -> None:
        # Whatever goes wrong in it, the toy will meet again and report.
        process = subprocess.Popen(
            [python, "-c", COMPILE], bufsize=0, cwd=ROOT, stdin=subprocess.PIPE, stderr=subprocess.DEVNULL
        )
        compilers.append(running.enter_context(process))

    python = prepare(("heic", "mp4"), start_compiling)
    for compiler in compilers:
        assert compiler.stdin
        with suppress(OSError):
            compiler.stdin.write(b"installed\n")
    return python


def main() -> int:
    with ExitStack() as running:
        balloon = [set_up(running), "-m", "balloon_app"]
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
