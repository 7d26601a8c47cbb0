"""Shader files, and ownership of GL objects."""

import re
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from typing import Any, Protocol, TypeVar

import moderngl
import numpy as np
from numpy.typing import NDArray

from balloon_app.base.resources import SHADERS

Uniforms = Mapping[str, Any]
PREMULTIPLIED = (moderngl.ONE, moderngl.ONE_MINUS_SRC_ALPHA)
_GL_BACK, _GL_COLOR_ATTACHMENT0 = 0x0405, 0x8CE0
_INCLUDE = re.compile(r"^#include (\S+)$", re.MULTILINE)


class Releasable(Protocol):
    def release(self) -> None: ...


Owned = TypeVar("Owned", bound=Releasable)


def shader_source(name: str, defines: Mapping[str, object]) -> str:
    """A file from shaders/, with each `#include "file"` or `#include DEFINED_NAME` put in once.

    Defines that are text name files to include; the rest become macros.
    """
    seen = set()

    def expanded(file: str) -> str:
        if file in seen:
            return ""
        seen.add(file)
        text = (SHADERS / file).read_text(encoding="utf-8")
        return _INCLUDE.sub(lambda found: expanded(str(defines.get(found[1], found[1].strip('"')))), text)

    version, body = expanded(name).split("\n", 1)
    macros = [f"#define {key} {value}" for key, value in defines.items() if not isinstance(value, str)]
    return "\n".join([version, *macros, body])


def set_uniforms(program: moderngl.Program, uniforms: Uniforms) -> None:
    """Set those that the program has: compilers drop the ones that a variant does not use."""
    for name, value in uniforms.items():
        uniform = program.get(name, None)
        if isinstance(uniform, moderngl.Uniform):
            if isinstance(value, np.ndarray):
                uniform.write(value.astype(np.float32, copy=False).tobytes())
            else:
                uniform.value = value


def refill(buffer: moderngl.Buffer, data: NDArray[Any]) -> None:
    """Replace a buffer's contents without waiting for draws that still read the old ones."""
    # Drivers recycle storage whose size stays the same.
    buffer.orphan(buffer.size if data.nbytes <= buffer.size else data.nbytes * 3 // 2)
    if data.size:
        buffer.write(np.ascontiguousarray(data))


def read_rgba(source: moderngl.Framebuffer, size: tuple[int, int]) -> bytes:
    """Its pixels, bottom row first. It may be the window's."""
    # moderngl counts from GL_COLOR_ATTACHMENT0, which is an error in a window: that has only a back buffer.
    attachment = 0 if source.glo else _GL_BACK - _GL_COLOR_ATTACHMENT0
    return source.read((0, 0, *size), 4, attachment)


@contextmanager
def keeping_framebuffer(ctx: moderngl.Context) -> Iterator[None]:
    """Put back the framebuffer in use. moderngl rebinds the last one used at times, even once it is freed."""
    in_use = ctx.fbo
    try:
        yield
    finally:
        if in_use is not None and not isinstance(in_use.mglo, moderngl.InvalidObject):
            in_use.use()


class Owner:
    """Keeps GL objects, and other owners, so that one call frees them all."""

    def __init__(self, ctx: moderngl.Context) -> None:
        self.ctx = ctx
        self._owned: list[Releasable] = []

    def own(self, thing: Owned) -> Owned:
        self._owned.append(thing)
        return thing

    def release(self) -> None:
        while self._owned:
            self._owned.pop().release()

    def program(self, vertex: str, fragment: str, **defines: object) -> moderngl.Program:
        return self.own(self.ctx.program(shader_source(vertex, defines), shader_source(fragment, defines)))

    def vertex_array(
        self,
        program: moderngl.Program,
        vertices: moderngl.Buffer,
        layout: str,
        names: Iterable[str],
        indices: moderngl.Buffer | None = None,
    ) -> moderngl.VertexArray:
        """Binds the attributes that the program has: drivers differ in which unused ones they drop."""
        return self.own(
            self.ctx.vertex_array(program, [(vertices, layout, *names)], indices, skip_errors=True)
        )

    def stream(self) -> moderngl.Buffer:
        """A buffer to `refill` on every frame."""
        return self.own(self.ctx.buffer(reserve=16, dynamic=True))

    def texture_of(self, size: tuple[int, int], components: int = 4, dtype: str = "f1") -> moderngl.Texture:
        texture = self.own(self.ctx.texture(size, components, dtype=dtype))
        texture.repeat_x = texture.repeat_y = False
        return texture

    def screen_filler(self, fragment: str, **defines: object) -> moderngl.VertexArray:
        """Runs a fragment shader over the whole viewport."""
        filler = self.own(self.ctx.vertex_array(self.program("common/screen.vert", fragment, **defines), []))
        filler.vertices = 3
        return filler


class Quads(Owner):
    """One quad for each row of an array. The vertex shader reads a row as vec4s named a, b, c and d."""

    def __init__(self, ctx: moderngl.Context, name: str, columns: int, **defines: object) -> None:
        super().__init__(ctx)
        self._program = self.program(f"{name}.vert", f"{name}.frag", **defines)
        self._rows = self.stream()
        names = "abcd"[: columns // 4]
        layout = " ".join("4f" for _ in names) + "/i"
        self._array = self.vertex_array(self._program, self._rows, layout, names)

    def draw(self, rows: NDArray[Any], uniforms: Uniforms) -> None:
        if len(rows):
            refill(self._rows, rows.astype(np.float32, copy=False))
            set_uniforms(self._program, uniforms)
            self._array.render(moderngl.TRIANGLE_STRIP, vertices=4, instances=len(rows))
