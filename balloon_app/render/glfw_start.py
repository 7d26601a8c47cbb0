"""Starts GLFW, in a way that survives an X11 window manager that is starting or has died.

GLFW 3.4 asks the window that the root names as the manager's whether it is. If that window does not say
so yet, or is gone, GLFW forgets to put back Xlib's error handler, and aborts on an assertion as it makes a
window (https://github.com/glfw/glfw/issues/2601).
"""

import ctypes
import sys
import time
from contextlib import suppress

import glfw

from balloon_app.base.errors import UserError

TRIES, PAUSE = 20, 0.1  # s: a manager that is starting is ready well within these


def start_glfw() -> bool:
    """False if there is no display."""
    xlib = None
    if sys.platform == "linux":
        with suppress(OSError):
            xlib = ctypes.CDLL("libX11.so.6")
    if xlib is None:
        return bool(glfw.init())
    swap_handler = xlib.XSetErrorHandler
    swap_handler.argtypes, swap_handler.restype = [ctypes.c_void_p], ctypes.c_void_p
    usual = swap_handler(None)
    swap_handler(usual)
    for _ in range(TRIES):
        if not glfw.init():
            return False
        if swap_handler(usual) == usual:
            return True
        glfw.terminate()
        time.sleep(PAUSE)
    raise UserError("cannot open a window, as the window manager has stopped; start one, or log in again")
