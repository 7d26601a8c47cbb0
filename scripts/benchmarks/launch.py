"""Time the `balloon` command to the toy's first frame. Needs a display; `xvfb-run` will do."""

import argparse
import os
import statistics
import subprocess
import sys
import tempfile
import time

from measuring import print_heading, print_machine, print_row

IMPORTS = "import numba, moderngl_window; print(flush=True)"  # what any program of this kind waits for
# The real command. The window's title drops "loading" once the toy's first frame has been shown.
LAUNCH = """
from balloon_app.cli import main
import glfw, moderngl
def retitle(window, title):
    moderngl.get_context().finish()
    print(flush=True)
    glfw.set_window_should_close(window, True)
glfw.set_window_title = retitle
main([])
"""


def seconds_to_first_line(code: str) -> float:
    started = time.perf_counter()
    with subprocess.Popen(
        [sys.executable, "-c", code], stdout=subprocess.PIPE, stderr=subprocess.PIPE
    ) as process:
        assert process.stdout
        line = process.stdout.readline()
        seconds = time.perf_counter() - started
        _, errors = process.communicate()
    if not line:
        sys.exit(errors.decode())
    return seconds


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--repeats", type=int, choices=range(1, 100), default=9, metavar="N")
    repeats = parser.parse_args().repeats
    print_machine()
    with tempfile.TemporaryDirectory() as config:
        os.environ["BALLOON_CONFIG_DIR"] = config
        os.environ.pop("PYTHONDONTWRITEBYTECODE", None)  # Without bytecode, no launch is warm.
        seconds_to_first_line(LAUNCH)  # Fills the caches.
        runs = [(seconds_to_first_line(IMPORTS), seconds_to_first_line(LAUNCH)) for _ in range(repeats)]
    imports, launched = map(statistics.median, zip(*runs, strict=True))
    print_heading("A later start, s", "Importing numba and moderngl-window, s", "Ratio")
    print_row(f"{launched:.2f}", f"{imports:.2f}", f"{launched / imports:.1f}×")


if __name__ == "__main__":
    main()
