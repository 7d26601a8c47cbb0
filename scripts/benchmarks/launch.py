"""Time the `balloon` command to the first poke: on a first start, and on a later one.

Needs a display; `xvfb-run` will do.
"""

import argparse
import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from measuring import print_heading, print_machine, print_row

ROOT = Path(__file__).resolve().parents[2]
CACHES = ("NUMBA_CACHE_DIR", "BALLOON_CACHE_DIR", "BALLOON_CONFIG_DIR", "MESA_SHADER_CACHE_DIR")
IMPORTS = "import numba, moderngl_window; print(flush=True)"  # what any program of this kind waits for
# The real command, driven through glfw alone. The title drops "loading" once the toy's first frame is shown.
# The middle of the window is then pressed, and the clock stops when the next frame has been drawn.
POKE = """
from balloon_app.cli import main
import glfw, moderngl
def press(window, title):
    glfw.set_window_title, glfw.swap_buffers = lambda *_: None, finish
    x, y = (side / 2 for side in glfw.get_window_size(window))
    glfw.get_cursor_pos = lambda window: (x, y)
    glfw.set_cursor_pos_callback(window, None)(window, x, y)
    glfw.set_mouse_button_callback(window, None)(window, glfw.MOUSE_BUTTON_LEFT, glfw.PRESS, 0)
def finish(window):
    moderngl.get_context().finish()
    print(flush=True)
    glfw.set_window_should_close(window, True)
glfw.set_window_title = press
main([])
"""


def seconds_to_first_line(code: str, checkout: Path, caches: Path) -> float:
    environment = os.environ | {name: str(caches / name) for name in CACHES} | {"PYTHONPATH": str(checkout)}
    environment.pop("PYTHONDONTWRITEBYTECODE", None)  # Without bytecode, no start is warm.
    command, pipe = [sys.executable, "-c", code], subprocess.PIPE
    started = time.perf_counter()
    with subprocess.Popen(command, cwd=checkout, env=environment, stdout=pipe, stderr=pipe) as process:
        assert process.stdout
        line = process.stdout.readline()
        seconds = time.perf_counter() - started
        _, errors = process.communicate()
    if not line:
        sys.exit(errors.decode())
    return seconds


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--beside", type=Path, metavar="FOLDER", help="another checkout, to run in turn")
    parser.add_argument(
        "--repeats", type=int, choices=range(1, 100), default=7, metavar="N", help="of a later start"
    )
    options = parser.parse_args()
    checkouts = [ROOT, *([options.beside.resolve()] if options.beside else [])]
    print_machine()
    with tempfile.TemporaryDirectory() as folder:
        setups = [(checkout, Path(folder, str(index))) for index, checkout in enumerate(checkouts)]
        firsts = [seconds_to_first_line(POKE, *setup) for setup in setups]
        starts = [(IMPORTS, *setups[0]), *((POKE, *setup) for setup in setups)]
        runs = [[seconds_to_first_line(*start) for start in starts] for _ in range(options.repeats)]
    imports, *laters = map(statistics.median, zip(*runs, strict=True))
    print_heading("Checkout", "First start, s", "A later start, s", f"Over the imports' {imports:.2f} s")
    for checkout, first, later in zip(checkouts, firsts, laters, strict=True):
        print_row(checkout.name, f"{first:.1f}", f"{later:.2f}", f"{later / imports:.1f}×")


if __name__ == "__main__":
    main()
