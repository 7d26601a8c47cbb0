"""A real X server with a window manager, and the product running on it, driven with xdotool."""

import os
import queue
import subprocess
import sys
import threading
import time
from contextlib import contextmanager
from pathlib import Path

import numpy as np
from PIL import ImageGrab

PATIENCE = 60  # s; only a failing test waits this long
COMPILE_PATIENCE = 400  # s, for cold kernels on a busy machine
SCREEN = (800, 600)


def wait_for(condition, patience=PATIENCE):
    """The first true value that `condition` gives."""
    deadline = time.monotonic() + patience
    while not (value := condition()):
        assert time.monotonic() < deadline, "waited in vain"
        time.sleep(0.03)
    return value


def without_display():
    return {name: value for name, value in os.environ.items() if name not in ("DISPLAY", "WAYLAND_DISPLAY")}


class Desktop:
    def __init__(self, home, screen=SCREEN):
        quiet = {"stderr": subprocess.DEVNULL}
        command = ["Xvfb", "-displayfd", "1", "-noreset", "-screen", "0", "{}x{}x24".format(*screen)]
        self._server = subprocess.Popen(command, stdout=subprocess.PIPE, text=True, **quiet)
        self.display = ":" + self._server.stdout.readline().strip()
        self.env = without_display() | {"DISPLAY": self.display, "BALLOON_CONFIG_DIR": str(home / "config")}
        self.env["MESA_DEBUG"] = "1"  # Mesa then prints each GL error.
        own = {"HOME": str(home), "XDG_CONFIG_HOME": str(home), "XDG_CACHE_HOME": str(home)}
        self._manager = subprocess.Popen(["openbox"], env=self.env | own, stdout=subprocess.DEVNULL, **quiet)
        wait_for(lambda: self.xdotool("get_num_desktops"))
        probe = ["xprop", "-root", "_NET_SUPPORTING_WM_CHECK"]  # Openbox sets it last.
        wait_for(lambda: b"window id" in subprocess.check_output(probe, env=self.env))

    def xdotool(self, words):
        done = subprocess.run(
            ["xdotool", *words.split()], env=self.env, capture_output=True, timeout=PATIENCE
        )
        return done.stdout.decode().strip()

    @contextmanager
    def scaled(self, percent):
        """For the programs that start meanwhile."""
        xprop, name = ["xprop", "-root"], "RESOURCE_MANAGER"
        setting = f"Xft.dpi: {96 * percent // 100}"
        subprocess.run([*xprop, "-f", name, "8s", "-set", name, setting], env=self.env, check=True)
        try:
            yield
        finally:
            subprocess.run([*xprop, "-remove", name], env=self.env, check=True)

    def close(self):
        for process in (self._manager, self._server):
            process.terminate()
            process.communicate()


class App:
    """`balloon` in a window."""

    def __init__(self, desktop, output, *arguments, env=None, command=(sys.executable, "-m", "balloon_app")):
        self.desktop = desktop
        self.process = subprocess.Popen(
            [*command, "--output", str(output), *arguments],
            env=desktop.env | (env or {}),
            cwd=output.parent,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
        )
        self.said, self._saved = [], queue.Queue()
        self._listener = threading.Thread(target=self._listen, daemon=True)
        self._listener.start()
        self.window = self.wait_for(lambda: desktop.xdotool(f"search --onlyvisible --pid {self.process.pid}"))
        self.focus()

    def _listen(self):
        for line in self.process.stdout:
            self.said.append(line.strip())
            if line.startswith("Saved "):
                self._saved.put(Path(line.removeprefix("Saved ").strip()))

    def wait_for(self, condition, patience=PATIENCE):
        def while_alive():
            assert self.process.poll() is None, "\n".join(self.said[-50:])
            return condition()

        return wait_for(while_alive, patience)

    def loaded(self):
        self.wait_for(lambda: self.title == "Balloon", COMPILE_PATIENCE)
        return self

    def do(self, words):
        """Run xdotool; WINDOW stands for ours."""
        return self.desktop.xdotool(words.replace("WINDOW", self.window))

    def focus(self):
        self.wait_for(lambda: self.do("windowactivate WINDOW getwindowfocus") == self.window)

    def point(self, x, y, then=""):
        self.do(f"mousemove --window WINDOW {round(x)} {round(y)} {then}")

    @property
    def title(self):
        return self.do("getwindowname WINDOW")

    @property
    def size(self):
        found = dict(line.split("=") for line in self.do("getwindowgeometry --shell WINDOW").split())
        return int(found["WIDTH"]), int(found["HEIGHT"])

    def screen(self):
        return ImageGrab.grab(xdisplay=self.desktop.display)

    def saved(self, key=""):
        """Press a key, and return the file that the window then says it has written."""
        if key:
            self.do(f"key {key}")
        self.wait_for(self._saved.qsize)
        return self._saved.get()

    def skin(self):
        """The balloon's vertices, exported with O."""
        lines = self.saved("o").read_text().splitlines()
        return np.array([line.split()[1:] for line in lines if line.startswith("v ")], float)

    def exit_status(self):
        status = self.process.wait(PATIENCE)
        self._listener.join()
        return status

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.process.kill()
        self.exit_status()
        self.process.stdout.close()
        errors = {line for line in self.said if "User error: GL_" in line}
        assert not errors, errors
