import pytest

from balloon_app.render.context import headless_context
from balloon_app.render.quality import Quality
from balloon_app.render.renderer import Renderer


@pytest.fixture(scope="module")
def ctx():
    context = headless_context()
    yield context
    context.release()


@pytest.fixture(scope="module")
def renderer(ctx):
    made = Renderer(ctx, Quality.LOW)
    yield made
    made.release()
