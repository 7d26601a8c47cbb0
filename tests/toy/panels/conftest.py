"""The toy in whole frames, with no window."""

import pytest
from support.toy_window import Player


@pytest.fixture(scope="module")
def target(ctx):
    return ctx.simple_framebuffer((1280, 720))


@pytest.fixture
def player(target, tmp_path):
    player = Player(target, tmp_path / "out")
    yield player
    player.shell.close()
