"""A kept panel is not laid out again, yet looks and behaves as if it were."""

import numpy as np
import pytest

from balloon_app.ui import widgets
from balloon_app.ui.canvas import Canvas, Rect
from balloon_app.ui.inputs import Button, Click, Move

SIZE, BOX = (200, 120), Rect(20, 20, 140, 50)


class Screen:
    def __init__(self, ctx):
        self.ui, self.target, self.layouts = Canvas(ctx), ctx.simple_framebuffer(SIZE), 0

    def panel(self, ui, label, timed):
        self.layouts += 1
        with ui.panel("panel", BOX):
            if widgets.button(ui, f"{ui.time:.2f}" if timed else label, BOX.inset(8), name="button"):
                yield label

    def frames(self, count, label="Go", timed=False, scale=1.0):
        """Returns the actions, and how often the panel was laid out."""
        self.layouts, actions = 0, []
        for _ in range(count):
            self.target.clear(0.2, 0.5, 0.5)
            with self.ui.frame(self.target, SIZE, scale, 1 / 60):
                actions += self.ui.keep(self.panel, label, timed)
        return actions, self.layouts

    @property
    def pixels(self):
        return np.frombuffer(self.target.read(), np.uint8).astype(int)


@pytest.fixture
def screen(ctx):
    made = Screen(ctx)
    yield made
    made.ui.release()


def test_an_unchanged_panel_is_a_picture_of_itself(screen):
    screen.frames(1)
    laid_out = screen.pixels
    assert screen.frames(10) == ([], 1)
    assert np.abs(screen.pixels - laid_out).max() <= 2
    assert screen.ui.covers(BOX.center) and screen.ui.spots["button"] == BOX.center


@pytest.mark.parametrize("change", [{"label": "Stop"}, {"scale": 1.2}, {"timed": True}], ids=str)
def test_it_is_laid_out_again_as_soon_as_it_would_differ(screen, change):
    screen.frames(5)
    before = screen.pixels
    assert screen.frames(1, **change)[1] == 1 and np.abs(screen.pixels - before).max() > 50
    assert screen.frames(10, **change)[1] == (10 if "timed" in change else 1)


def test_a_click_that_comes_with_no_move_before_it_counts_once(screen):
    screen.frames(5)
    resting = screen.pixels
    for event in (Click(BOX.center, Button.LEFT, True), Click(BOX.center, Button.LEFT, False)):
        screen.ui.handle(event)
    assert screen.frames(20) == (["Go"], 20)
    screen.ui.handle(Move((190, 110)))
    assert screen.frames(40)[0] == [] and screen.frames(5)[1] == 0
    assert np.array_equal(screen.pixels, resting)  # It was not kept while its glow was still fading.
