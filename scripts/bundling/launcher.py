"""The app's entry point: `balloon`, set to use the kernels and the libraries that it carries."""

import ctypes
import os
import sys
from contextlib import redirect_stderr
from io import StringIO
from pathlib import Path

from bundling.processor import shipped_target

ERROR_ICON = 0x10  # Windows' MB_ICONERROR


def _use_what_is_carried() -> None:
    for name in [name for name in os.environ if name.startswith("NUMBA_") and name != "NUMBA_NUM_THREADS"]:
        del os.environ[name]  # Meant for other programs, they would hide the kernels.
    os.environ.update(shipped_target())
    if sys.platform != "win32":
        # glfw's own search takes the folder's name for a pattern, and so fails if that has brackets.
        home = Path(sys._MEIPASS, "glfw")  # type: ignore[attr-defined]
        wayland = os.environ.get("WAYLAND_DISPLAY") and not os.environ.get("DISPLAY")
        folder = home if sys.platform == "darwin" else home / ("wayland" if wayland else "x11")
        os.environ["PYGLFW_LIBRARY"] = str(next(folder.glob("libglfw.*")))


def _owns_console() -> bool:
    """As after a double click on Windows. That console is hidden, so a failure would go unseen."""
    count_users = ctypes.windll.kernel32.GetConsoleProcessList  # type: ignore[attr-defined]
    return bool(sys.stderr and sys.stderr.isatty() and count_users((ctypes.c_ulong * 1)(), 1) == 1)


def _run() -> int:
    from balloon_app.cli import main

    if sys.argv[1:] == ["--self-check"]:
        from bundling.tour import check

        os._exit(check())  # Abruptly, as the next cave may still be growing on a thread.
    if sys.platform == "win32" and _owns_console():
        with redirect_stderr(StringIO()) as said:
            status = main()
        if status and said.getvalue():
            ctypes.windll.user32.MessageBoxW(None, said.getvalue().splitlines()[-1], "Balloon", ERROR_ICON)
        return status
    return main()


if __name__ == "__main__":
    _use_what_is_carried()
    sys.exit(_run())
