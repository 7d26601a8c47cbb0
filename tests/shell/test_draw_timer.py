"""The governor's times, on a screen that makes the first touch of each frame wait for its refresh."""

import time
from types import SimpleNamespace

import moderngl
import pytest

from balloon_app.render.quality import Quality
from balloon_app.shell.launch import Launch
from balloon_app.shell.mode import Activity
from balloon_app.shell.services import NoDesktop, Services
from balloon_app.shell.settings import Settings
from balloon_app.shell.shell import Shell

SIZE = (64, 48)


class Clock:
    """A timer query that counts what the test says was spent while it ran."""

    def __init__(self):
        self.running, self.elapsed = False, 0

    def __enter__(self):
        self.running, self.elapsed = True, 0

    def __exit__(self, *_):
        self.running = False

    def spend(self, milliseconds):
        self.elapsed += self.running * milliseconds * 10**6


def play(ctx, tmp_path, draw, window):
    """The quality after three seconds that began at `high`."""
    services = Services(ctx, NoDesktop(), Settings(), Launch(output=tmp_path))
    services.quality = Quality.HIGH
    mode = SimpleNamespace(activity=Activity.MOVING, draw=draw, draw_controls=id, release=lambda: None)
    mode.update = lambda seconds, size: mode
    shell = Shell(services, mode)
    for _ in range(60):
        window.clear()
        shell.frame((), 1 / 20, window, SIZE)
        assert window.read((0, 0, 1, 1)) == b"\xff\0\0"
    shell.close()
    return services.quality


@pytest.mark.parametrize(("cost", "wanted"), [(4, Quality.HIGH), (20, Quality.LOW), (0, Quality.HIGH)])
def test_the_wait_for_the_screen_is_not_counted_and_the_scene_is(ctx, tmp_path, monkeypatch, cost, wanted):
    clock, window, copy = Clock(), ctx.simple_framebuffer(SIZE), moderngl.Context.copy_framebuffer

    def draw(target, size):
        clock.spend(cost + 16 * (target is window))
        target.clear(1, 0, 0)

    def copy_after_the_refresh(ctx, target, source):
        clock.spend(16 * (target is window))
        copy(ctx, target, source)

    monkeypatch.setattr(moderngl.Context, "query", lambda ctx, time: clock)
    monkeypatch.setattr(moderngl.Context, "copy_framebuffer", copy_after_the_refresh)
    assert play(ctx, tmp_path, draw, window) == wanted


def test_gl_s_own_timer_sees_a_slow_scene(ctx, tmp_path):
    def draw(target, size):
        target.clear(0, 1, 0)
        ctx.finish()
        time.sleep(0.02)
        target.clear(1, 0, 0)

    assert play(ctx, tmp_path, draw, ctx.simple_framebuffer(SIZE)) == Quality.LOW
