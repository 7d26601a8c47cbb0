"""Time the `balloon` command to the first poke: on a first start, and on a later one.

Needs a display; `xvfb-run` will do.
"""

import argparse
import os
import shutil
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
PRESS = """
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
"""
POKE = f"from balloon_app.cli import main\n{PRESS}\nmain([])"
# As sitecustomize.py, it does the same in the window that run.py starts.
POKE_ANY_WINDOW = f"import sys\nif sys.orig_argv[1:] == ['-m', 'balloon_app']: exec({PRESS!r})"


def environment_with(caches: Path, **more: str) -> dict[str, str]:
    environment = os.environ | {name: str(caches / name) for name in CACHES} | more
    environment.pop("PYTHONDONTWRITEBYTECODE", None)  # Without bytecode, no start is warm.
    return environment


def seconds_to_first_line(command: list[str], folder: Path, environment: dict[str, str]) -> float:
    with tempfile.TemporaryFile() as errors:
        started = time.perf_counter()
        with subprocess.Popen(
            command, cwd=folder, env=environment, stdout=subprocess.PIPE, stderr=errors
        ) as run:
            assert run.stdout
            line = run.stdout.readline()
            seconds = time.perf_counter() - started
            run.communicate()
        if not line:
            errors.seek(0)
            sys.exit(errors.read().decode())
    return seconds


def start_installed(code: str, checkout: Path, caches: Path) -> float:
    environment = environment_with(caches, PYTHONPATH=str(checkout))
    return seconds_to_first_line([sys.executable, "-c", code], checkout, environment)


def start_fresh_clone(checkout: Path) -> float:
    """`python scripts/run.py` in a copy of the checkout's files, with nothing installed or downloaded."""
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        for file in subprocess.check_output(["git", "ls-files"], cwd=checkout, text=True).splitlines():
            (folder / "clone" / file).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(checkout / file, folder / "clone" / file)
        (folder / "sitecustomize.py").write_text(POKE_ANY_WINDOW)
        environment = environment_with(folder, PYTHONPATH=name, PIP_NO_CACHE_DIR="1")
        return seconds_to_first_line([sys.executable, "scripts/run.py"], folder / "clone", environment)


def start_app(program: Path, caches: Path) -> float:
    """To the toy's first frame, by the window's title. It takes xdotool."""
    started, search = time.perf_counter(), ["xdotool", "search", "--name", "^Balloon$"]
    with subprocess.Popen([program], env=environment_with(caches)) as app:
        while subprocess.call(search, stdout=subprocess.DEVNULL) != 0:
            if app.poll() is not None:
                sys.exit(f"{program} ended before it showed the toy")
            time.sleep(0.05)
        seconds = time.perf_counter() - started
        app.terminate()
    return seconds


def compare_installed(checkouts: list[Path], repeats: int) -> None:
    with tempfile.TemporaryDirectory() as folder:
        setups = [(checkout, Path(folder, str(index))) for index, checkout in enumerate(checkouts)]
        firsts = [start_installed(POKE, *setup) for setup in setups]
        starts = [(IMPORTS, *setups[0]), *((POKE, *setup) for setup in setups)]
        runs = [[start_installed(*start) for start in starts] for _ in range(repeats)]
    imports, *laters = map(statistics.median, zip(*runs, strict=True))
    print_heading("Checkout", "First start, s", "A later start, s", f"Over the imports' {imports:.2f} s")
    for checkout, first, later in zip(checkouts, firsts, laters, strict=True):
        print_row(checkout.name, f"{first:.1f}", f"{later:.2f}", f"{later / imports:.1f}×")


def compare_fresh_clones(checkouts: list[Path], repeats: int) -> None:
    runs = [[start_fresh_clone(checkout) for checkout in checkouts] for _ in range(repeats)]
    times = list(zip(*runs, strict=True))
    print_heading("Checkout", "From a fresh clone, s", "Each run", f"Over {checkouts[-1].name}")
    for checkout, each in zip(checkouts, times, strict=True):
        usual, runs_spelled = statistics.median(each), ", ".join(f"{seconds:.1f}" for seconds in each)
        print_row(checkout.name, f"{usual:.1f}", runs_spelled, f"{usual / statistics.median(times[-1]):.2f}×")


def compare_app_starts(program: Path, repeats: int) -> None:
    runs = []
    for _ in range(repeats):
        with tempfile.TemporaryDirectory() as folder:
            runs.append([start_app(program, Path(folder)) for _ in range(2)])
    first, later = map(statistics.median, zip(*runs, strict=True))
    print_heading("App", "First start, s", "A later start, s", "First over later")
    print_row(program.name, f"{first:.2f}", f"{later:.2f}", f"{first / later:.2f}×")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--beside", type=Path, metavar="FOLDER", help="another checkout, to run in turn")
    way = parser.add_mutually_exclusive_group()
    way.add_argument("--clone", action="store_true", help="time scripts/run.py, installing and all")
    way.add_argument("--app", type=Path, metavar="PROGRAM", help="time what scripts/build_app.py made")
    parser.add_argument(
        "--repeats", type=int, choices=range(1, 100), metavar="N", help="default 7, or 1 with --clone"
    )
    options = parser.parse_args()
    checkouts = [ROOT, *([options.beside.resolve()] if options.beside else [])]
    print_machine()
    if options.clone:
        compare_fresh_clones(checkouts, options.repeats or 1)
    elif options.app:
        compare_app_starts(options.app.resolve(), options.repeats or 7)
    else:
        compare_installed(checkouts, options.repeats or 7)


if __name__ == "__main__":
    main()
