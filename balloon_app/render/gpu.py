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
_STALE_RUN = re.compile(b"\1+")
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


def uniform_bytes(array: NDArray[Any]) -> bytes:
    """What `set_uniforms` makes of an array. One that many programs read is quicker converted once."""
    return array.astype(np.float32, copy=False).tobytes()


def set_uniforms(program: moderngl.Program, uniforms: Uniforms) -> None:
    """Set those that have changed and that the program has: compilers drop what a variant does not use."""
    if type(program.extra) is not dict:  # For each name, its uniform and the value that it holds.
        members = {name: program[name] for name in program}
        program.extra = {name: [one, None] for name, one in members.items() if type(one) is moderngl.Uniform}
    known = program.extra
    for name in known.keys() & uniforms.keys():
        held, value = known[name], uniforms[name]
        if type(value) is np.ndarray:
            value = uniform_bytes(value)
        if value != held[1]:
            held[1] = value
            if type(value) is bytes:
                held[0].write(value)
            else:
                held[0].value = value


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


def _used_part(
    program: moderngl.Program, buffer: moderngl.Buffer, layout: str, names: Iterable[str]
) -> tuple[Any, ...]:
    # moderngl's own `skip_errors` would bind a missing attribute to gl_InstanceID, which is a GL error.
    formats, per_instance, _ = layout.partition("/i")
    used = {name: program.get(name, None) is not None for name in names}
    parts = [
        part if used[name] else f"{part.removesuffix('f')}x4"
        for part, name in zip(formats.split(), used, strict=True)
    ]
    return buffer, " ".join(parts) + per_instance, *filter(used.get, used)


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
        *more: tuple[moderngl.Buffer, str, Iterable[str]],
    ) -> moderngl.VertexArray:
        """Binds the float attributes that the program has: drivers differ in which unused ones they drop."""
        contents = [_used_part(program, *source) for source in ((vertices, layout, names), *more)]
        return self.own(self.ctx.vertex_array(program, contents, indices))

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


class DataTexture(Owner):
    """An array of shape (lines, width, 4), float32 or int32, for shaders to read with texelFetch.

    Only the lines that have changed are sent to GL.
    """

    _MOST_WRITES = 8  # Changes that are more scattered than this are sent as one block.
    _FEW_LINES = 64  # Up to this many are quicker sent whole than compared one by one.

    def __init__(self, ctx: moderngl.Context) -> None:
        super().__init__(ctx)
        self._texture: moderngl.Texture | None = None
        self._height = 0
        self._sent = b""

    def write(self, lines: NDArray[Any], stale: NDArray[np.bool_] | None = None) -> None:
        """`stale` marks the lines that have changed, and is cleared. Without it, they are compared."""
        count, width, _ = lines.shape
        if stale is None:
            before, self._sent = self._sent, lines.tobytes()
            marks = b"" if before == self._sent else b"\1" * count
            if marks and count > self._FEW_LINES and len(before) == len(self._sent):
                old, new = (np.frombuffer(data, np.int64).reshape(count, -1) for data in (before, self._sent))
                marks = (old != new).any(axis=1).tobytes()
        else:
            marks = stale.tobytes()
            stale.fill(False)
        if count > self._height or not self._texture:
            self.release()
            self._height, marks = 1 << max(count - 1, 1).bit_length(), b"\1" * count
            self._texture = self.texture_of((width, self._height), 4, f"{lines.dtype.kind}4")
            self._texture.filter = moderngl.NEAREST, moderngl.NEAREST
        runs = [run.span() for run in _STALE_RUN.finditer(marks)]
        for first, end in runs if len(runs) <= self._MOST_WRITES else [(runs[0][0], runs[-1][1])]:
            self._texture.write(lines[first:end], (0, first, width, end - first))

    def use(self, unit: int) -> None:
        if self._texture:
            self._texture.use(unit)


class Quads(Owner):
    """One quad for each row of an array, or `copies` of them.

    The vertex shader reads a row as vec4s named a, b, c and d, and tells copies apart by QUAD_COPY.
    """

    def __init__(
        self, ctx: moderngl.Context, name: str, columns: int, copies: int = 1, **defines: object
    ) -> None:
        super().__init__(ctx)
        self._program = self.program(f"{name}.vert", f"{name}.frag", **defines)
        self._rows = self.stream()
        names = "abcd"[: columns // 4]
        layout = " ".join("4f" for _ in names) + "/i"
        corners = 4 * np.arange(copies)[:, None] + (0, 1, 2, 2, 1, 3)
        indices = self.own(ctx.buffer(corners.astype(np.int32)))
        self._array = self.vertex_array(self._program, self._rows, layout, names, indices)

    def draw(self, rows: NDArray[Any], uniforms: Uniforms) -> None:
        if len(rows):
            refill(self._rows, rows.astype(np.float32, copy=False))
            set_uniforms(self._program, uniforms)
            self._array.render(moderngl.TRIANGLES, instances=len(rows))
