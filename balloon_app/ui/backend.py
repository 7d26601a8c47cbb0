"""Draws imgui's triangles with moderngl, and owns the textures that they use.

Smooth edges take thousands of slivers, which software GL draws slowly. So a panel that is the same as in the
last frame is kept as a picture, and costs two triangles from then on.
"""

import ctypes
from collections.abc import Iterable
from typing import Any, NamedTuple

import moderngl
import numpy as np
from PIL import Image
from slimgui import imgui

from balloon_app.base.resources import SHADERS
from balloon_app.render.gpu import PREMULTIPLIED, keeping_framebuffer, set_uniforms

Area = tuple[int, int, int, int]  # left, top, width, height

_VERTEX = np.dtype([("position", "f4", 2), ("uv", "f4", 2), ("tint", "u4")])
_LAYOUT = ("2f 2f 4f1", "position", "uv", "tint")
_PIXELS_PER_VERTEX = 600  # in a layer sparser than this, the triangles cost less than a picture would


class _DrawList(NamedTuple):
    vertices: bytes
    indices: bytes
    commands: tuple[tuple[int, tuple[float, ...], int, int], ...]  # texture, clip, index count, first index

    @classmethod
    def of(cls, layer: Any) -> "_DrawList":
        return cls(
            ctypes.string_at(layer.vtx_buffer_data, layer.vtx_buffer_size * imgui.VERTEX_SIZE),
            ctypes.string_at(layer.idx_buffer_data, layer.idx_buffer_size * imgui.INDEX_SIZE),
            tuple(
                (command.tex_ref.get_tex_id(), command.clip_rect, command.elem_count, command.idx_offset)
                for command in layer.commands
                if command.elem_count
            ),
        )


class CachedLayer(NamedTuple):
    texture: moderngl.Texture  # with premultiplied alpha
    corners: moderngl.Buffer
    quad: moderngl.VertexArray

    def release(self) -> None:
        for part in self:
            part.release()


class Backend:
    def __init__(self, ctx: moderngl.Context) -> None:
        self._ctx: Any = ctx  # Its stubs know of no blending with a separate alpha.
        self._program = ctx.program(
            vertex_shader=(SHADERS / "ui/canvas.vert").read_text("utf-8"),
            fragment_shader=(SHADERS / "ui/canvas.frag").read_text("utf-8"),
        )
        self._vertices = ctx.buffer(reserve=1, dynamic=True)
        self._indices = ctx.buffer(reserve=1, dynamic=True)
        self._array = ctx.vertex_array(
            self._program,
            [(self._vertices, *_LAYOUT)],
            self._indices,
            imgui.INDEX_SIZE,
        )
        self._textures: dict[int, moderngl.Texture] = {}
        self._cached: dict[_DrawList, CachedLayer | None] = {}  # the last frame's layers
        imgui.get_io().backend_flags |= imgui.BackendFlags.RENDERER_HAS_TEXTURES

    def add_texture(self, image: Image.Image) -> int:
        return self._add(image.size, image.tobytes())

    def _add(self, size: tuple[int, int], rgba: bytes | None) -> int:
        texture = self._ctx.texture(size, 4, rgba)
        texture.repeat_x = texture.repeat_y = False
        self._textures[texture.glo] = texture
        return texture.glo

    def remove_texture(self, name: int) -> None:
        self._textures.pop(name).release()

    def _update_fonts(self, atlas: imgui.TextureData) -> None:
        status = imgui.TextureStatus
        if atlas.status == status.WANT_CREATE:
            atlas.set_tex_id(self._add((atlas.width, atlas.height), atlas.get_pixels().tobytes()))
            atlas.set_status(status.OK)
        elif atlas.status == status.WANT_UPDATES:
            self._textures[atlas.get_tex_id()].write(atlas.get_pixels().tobytes())
            atlas.set_status(status.OK)
        elif atlas.status == status.WANT_DESTROY and atlas.unused_frames > 0:
            self.remove_texture(atlas.get_tex_id())
            atlas.set_tex_id(0)
            atlas.set_status(status.DESTROYED)

    def draw(
        self,
        data: imgui.DrawData,
        target: moderngl.Framebuffer,
        size: tuple[int, int],
        beneath: Iterable[CachedLayer],
    ) -> None:
        for atlas in data.textures or ():
            self._update_fonts(atlas)
        window = (0, 0, *size)
        before, self._cached = self._cached, {}
        for layer in (_DrawList.of(found) for found in data.commands_lists if found.idx_buffer_size):
            unchanged, cached = layer in before, before.pop(layer, None)
            if unchanged and not cached and _is_dense(layer, window):
                cached = self._cache(layer, window)
            self._cached[layer] = cached
        self._aim(target, window)
        self._show(beneath)
        for layer, picture in self._cached.items():
            if picture:
                self._show([picture])
            else:
                self._paint(layer, target, window)
        for unused in filter(None, before.values()):
            unused.release()
        self._ctx.enable_only(moderngl.NOTHING)
        self._ctx.blend_func = moderngl.DEFAULT_BLENDING

    def cache(self, pen: imgui.DrawList, size: tuple[int, int]) -> CachedLayer | None:
        """A picture of what a pen drew in this frame, or None if nothing shows. The caller releases it."""
        return self._cache(_DrawList.of(pen), (0, 0, *size)) if pen.idx_buffer_size else None

    def _aim(self, target: moderngl.Framebuffer, view: Area) -> None:
        """`view` is the part of the window that `target` covers."""
        set_uniforms(self._program, {"view": view})
        target.use()
        target.viewport = (0, 0, *view[2:])
        self._ctx.enable_only(moderngl.BLEND)

    def _show(self, pictures: Iterable[CachedLayer]) -> None:
        self._ctx.blend_func = PREMULTIPLIED
        for picture in pictures:
            picture.texture.use(0)
            picture.quad.render(moderngl.TRIANGLE_STRIP)

    def _paint(self, layer: _DrawList, target: moderngl.Framebuffer, view: Area) -> None:
        x, y, _, height = view
        self._ctx.blend_func = (moderngl.SRC_ALPHA, moderngl.ONE_MINUS_SRC_ALPHA, *PREMULTIPLIED)
        for buffer, contents in ((self._vertices, layer.vertices), (self._indices, layer.indices)):
            buffer.orphan(len(contents))
            buffer.write(contents)
        for texture, clip, count, first in layer.commands:
            left, top, right, bottom = map(round, clip)
            if right > left and bottom > top:
                target.scissor = (left - x, y + height - bottom, right - left, bottom - top)
                self._textures[texture].use(0)
                self._array.render(moderngl.TRIANGLES, count, first)
        target.scissor = None  # type: ignore[assignment]

    def _cache(self, layer: _DrawList, window: Area) -> CachedLayer | None:
        area = left, top, width, height = _area_of(layer, window)
        if not width * height:
            return None
        texture = self._ctx.texture((width, height), 4)
        texture.filter = moderngl.NEAREST, moderngl.NEAREST
        framebuffer = self._ctx.framebuffer(texture)
        with keeping_framebuffer(self._ctx):
            framebuffer.clear()
            self._aim(framebuffer, area)
            self._paint(layer, framebuffer, area)
        framebuffer.release()
        points = [
            ((left + u * width, top + (1 - v) * height), (u, v), 0xFFFFFFFF) for v in (1, 0) for u in (0, 1)
        ]
        corners = self._ctx.buffer(np.array(points, _VERTEX))
        return CachedLayer(texture, corners, self._ctx.vertex_array(self._program, [(corners, *_LAYOUT)]))

    def release(self) -> None:
        things: list[Any] = [self._array, self._vertices, self._indices, self._program]
        for thing in (*filter(None, self._cached.values()), *things, *self._textures.values()):
            thing.release()


def _area_of(layer: _DrawList, window: Area) -> Area:
    points = np.frombuffer(layer.vertices, _VERTEX)["position"]
    left, top = np.floor(points.min(axis=0)).clip(0, window[2:]).astype(int).tolist()
    right, bottom = np.ceil(points.max(axis=0)).clip(0, window[2:]).astype(int).tolist()
    return left, top, right - left, bottom - top


def _is_dense(layer: _DrawList, window: Area) -> bool:
    """Whether a picture of it would be quicker to draw than its triangles."""
    _, _, width, height = _area_of(layer, window)
    return width * height < _PIXELS_PER_VERTEX * len(layer.vertices) // _VERTEX.itemsize
