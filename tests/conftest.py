import moderngl
import pytest
from hypothesis import settings
from hypothesis.internal.conjecture import providers
from support.fonts import write_fonts
from support.wine import UNDER_WINE

from balloon_app.render.context import headless_context
from balloon_app.render.quality import Quality
from balloon_app.toy.draw.renderer import Renderer

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=25)
settings.load_profile("seeded")
# Hypothesis also draws numbers from whatever modules are loaded, so examples would follow the tests' order.
providers.is_local_module_file = lambda path: False


@pytest.fixture(autouse=True, scope="session")
def private_folders(tmp_path_factory):
    """Keeps the tests away from the real settings, model cache and fonts."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("BALLOON_CONFIG_DIR", str(tmp_path_factory.mktemp("config")))
        patch.setenv("BALLOON_CACHE_DIR", str(tmp_path_factory.mktemp("cache")))
        write_fonts(fonts := tmp_path_factory.mktemp("fonts"))
        patch.setenv("BALLOON_FONT_DIRS", str(fonts))
        yield


@pytest.fixture(autouse=True)
def config(tmp_path, monkeypatch):
    """Each test, and each process that it starts, begins with no settings..."""
    monkeypatch.setenv("BALLOON_CONFIG_DIR", str(tmp_path / "config"))
    return tmp_path / "config"


@pytest.fixture(autouse=True)
def cache_folder(tmp_path_factory, monkeypatch):
    """...and no cached models."""
    folder = tmp_path_factory.mktemp("cache")
    monkeypatch.setenv("BALLOON_CACHE_DIR", str(folder))
    return folder


@pytest.fixture(autouse=True)
def strict_gl(request, monkeypatch):
    """Any GL error fails the test, and so does a blit of depth, which only some drivers forgive."""
    blit = moderngl.Context.copy_framebuffer

    def colour_only_blit(ctx, target, source):
        assert source.depth_attachment is None, "a blit of depth needs the window's own depth format"
        blit(ctx, target, source)

    monkeypatch.setattr(moderngl.Context, "copy_framebuffer", colour_only_blit)
    context = request.getfixturevalue("ctx") if "ctx" in request.fixturenames else None
    yield
    assert context is None or context.error == "GL_NO_ERROR"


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


@pytest.hookimpl(wrapper=True)
def pytest_runtest_call():
    try:
        return (yield)
    except ImportError as error:
        if UNDER_WINE and "resvg" in str(error):
            pytest.skip("resvg needs bcryptprimitives.dll, which Wine 8 lacks")
        raise
