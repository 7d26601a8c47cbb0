"""The hidden window, which is the only headless context on Windows and macOS."""

import subprocess
import sys
from contextlib import ExitStack, closing

from support.desktop import Desktop

SCRIPT = """
from balloon_app.render.context import _hidden_window_context
for red in (1.0, 0.0):
    ctx = _hidden_window_context()
    target = ctx.simple_framebuffer((1, 1))
    target.clear(red, 1.0, 0.0)
    assert target.read() == bytes([255 * int(red), 255, 0]) and ctx.error == "GL_NO_ERROR"
    ctx.release()
"""


def test_a_hidden_window_s_context_can_be_released_and_made_again(tmp_path):
    with ExitStack() as stack:
        env = stack.enter_context(closing(Desktop(tmp_path))).env if sys.platform == "linux" else None
        assert subprocess.call([sys.executable, "-c", SCRIPT], env=env) == 0
