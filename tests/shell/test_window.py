"""The window on a real X server, when the system hands it something odd."""

import subprocess
import sys

import pytest
from support.desktop import Desktop

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="needs Xvfb")

OPEN = """
import glfw
from balloon_app.base.errors import UserError
from balloon_app.shell.window import Window
try:
    window = Window("Balloon", (64, 64))
except UserError as error:
    raise SystemExit(error)
"""
# The manager is ready by the time that GLFW is started again.
MANAGER_STARTS = """
import glfw, os
stop = glfw.terminate
glfw.terminate = lambda: (stop(), os.system("xprop -root -remove _NET_SUPPORTING_WM_CHECK"))
"""
# What libglfw does on a drop, from within its handling of events.
DROP = """
import ctypes
report = glfw._glfw.glfwSetDropCallback(window._window, glfw._GLFWdropfun(0))
poll = glfw.poll_events
glfw.poll_events = lambda: (report(window._window, 1, (ctypes.c_char_p * 1)(b"/caf\\xe9.obj")), poll())
print([bytes(event.path) for event in window.take_events() if hasattr(event, "path")])
"""
# xprop cannot write a property of the type WINDOW.
NAME_A_MANAGER_THAT_IS_GONE = """
from ctypes import *
x = CDLL("libX11.so.6")
x.XOpenDisplay.restype = c_void_p
display = c_void_p(x.XOpenDisplay(None))
name = x.XInternAtom(display, b"_NET_SUPPORTING_WM_CHECK", 0)
x.XChangeProperty(display, x.XDefaultRootWindow(display), name, 33, 32, 0, byref(c_long(0x7654321)), 1)
x.XCloseDisplay(display)
"""


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    desktop = Desktop(tmp_path_factory.mktemp("home"))
    options = {"env": desktop.env, "capture_output": True, "text": True}
    yield lambda code: subprocess.run([sys.executable, "-c", code], **options)
    desktop.close()


def test_a_dropped_name_that_is_not_utf_8_arrives_whole(run):
    done = run(OPEN + DROP)
    assert (done.stdout, done.stderr) == ("[b'/caf\\xe9.obj']\n", "")


def test_a_window_manager_that_is_starting_is_waited_for(run):
    done = run(NAME_A_MANAGER_THAT_IS_GONE + MANAGER_STARTS + OPEN)
    assert (done.returncode, done.stderr) == (0, "")


def test_a_window_manager_that_has_died_gets_one_line(run):
    done = run(NAME_A_MANAGER_THAT_IS_GONE + OPEN)
    assert (
        done.returncode == 1 and done.stderr.count("\n") == 1 and "window manager has stopped" in done.stderr
    )
