"""OpenGL without a visible window."""

import sys
import warnings
from types import SimpleNamespace

import moderngl

from balloon_app.base.errors import UserError

GL_VERSION = 330
SOFTWARE_RENDERERS = ("llvmpipe", "softpipe", "swrast", "swiftshader", "software", "basic render")


def headless_context() -> moderngl.Context:
    """An OpenGL 3.3 context, made current: from EGL where there is one, else from a hidden window."""
    makers = (_egl_context, _hidden_window_context) if sys.platform == "linux" else (_hidden_window_context,)
    for make in makers:
        try:
            ctx = make()
        except Exception:  # glcontext raises nothing more specific.
            continue
        ctx.simple_framebuffer((1, 1)).use()  # Something to go back to, as there is no screen.
        return ctx
    remedy = "update the graphics driver"
    if sys.platform == "linux":
        remedy = "install Mesa (on Debian or Ubuntu: sudo apt-get install libegl1 libgl1 libgl1-mesa-dri)"
    raise UserError(f"OpenGL 3.3 is not available: {remedy}")


def release_context(ctx: moderngl.Context) -> None:
    """Free a headless context. EGL would keep one that is still current, with all its memory."""
    ctx.__exit__(None, None, None)
    ctx.release()


def is_software(ctx: moderngl.Context) -> bool:
    """Whether the CPU does this context's drawing."""
    name = str(ctx.info["GL_RENDERER"]).lower()
    return any(word in name for word in SOFTWARE_RENDERERS)


def _egl_context() -> moderngl.Context:
    return moderngl.create_context(require=GL_VERSION, standalone=True, backend="egl")  # type: ignore[arg-type]


def _hidden_window_context() -> moderngl.Context:
    import glfw

    from balloon_app.render.glfw_start import start_glfw

    with warnings.catch_warnings():
        warnings.simplefilter("ignore")  # glfw reports failure as a warning as well as by its result.
        if not start_glfw():
            raise OSError("there is no display")
        glfw.window_hint(glfw.VISIBLE, False)
        glfw.window_hint(glfw.CONTEXT_VERSION_MAJOR, 3)
        glfw.window_hint(glfw.CONTEXT_VERSION_MINOR, 3)
        glfw.window_hint(glfw.OPENGL_PROFILE, glfw.OPENGL_CORE_PROFILE)
        glfw.window_hint(glfw.OPENGL_FORWARD_COMPAT, True)
        window = glfw.create_window(16, 16, "Balloon", None, None)
        glfw.default_window_hints()
    if not window:
        raise OSError("no window has OpenGL 3.3")
    glfw.make_context_current(window)
    # moderngl's own loader needs development symlinks on Linux; glfw's works everywhere.
    loader = SimpleNamespace(
        load_opengl_function=lambda name: glfw.get_proc_address(name) or 0,
        __exit__=lambda *_: glfw.make_context_current(None),  # type: ignore[arg-type]
        release=lambda: glfw.destroy_window(window),  # Context.release calls this.
    )
    moderngl.init_context(loader)
    return moderngl.get_context()
