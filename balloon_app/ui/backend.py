"""Draws imgui's triangles with moderngl, and owns the textures that they use.

Smooth edges take thousands of slivers, which software GL draws slowly. So a panel that is the same as in the
last frame is kept as a picture, and costs two triangles from then on.
"""

import ctypes
from typing import Any, NamedTuple

import moderngl
import numpy as np
from PIL import Image
from slimgui import imgui

from balloon_app.base.resources import SHADERS

Area = tuple[int, int, int, int]  # left, top, width, height

_VERTEX = np.dtype([("position", "f4", 2), ("uv", "f4", 2), ("tint", "u4")])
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


class _CachedLayer(NamedTuple):
    framebuffer: moderngl.Framebuffer
    texture: int  # with premultiplied alpha
    quad: _DrawList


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
            [(self._vertices, "2f 2f 4f1", "position", "uv", "tint")],
            self._indices,
            imgui.INDEX_SIZE,
        )
        self._textures: dict[int, moderngl.Texture] = {}
        self._cached: dict[_DrawList, _CachedLayer | None] = {}  # the last frame's layers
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

    def draw(self, data: imgui.DrawData, target: moderngl.Framebuffer, size: tuple[int, int]) -> None:
        for atlas in data.textures or ():
            self._update_fonts(atlas)
        self._ctx.enable_only(moderngl.BLEND)
        window = (0, 0, *size)
        before, self._cached = self._cached, {}
        for layer in (_DrawList.of(found) for found in data.commands_lists if found.idx_buffer_size):
            cached = (before.pop(layer) or self._cache(layer, window)) if layer in before else None
            self._cached[layer] = cached
            if cached:
                self._paint(cached.quad, target, window, moderngl.ONE)
            else:
                self._paint(layer, target, window)
        self._release_cached(before)
        self._ctx.enable_only(moderngl.NOTHING)
        self._ctx.blend_func = moderngl.DEFAULT_BLENDING

    def _paint(
        self, layer: _DrawList, target: moderngl.Framebuffer, view: Area, weight: int = moderngl.SRC_ALPHA
    ) -> None:
        """`view` is the part of the window that `target` covers."""
        x, y, width, height = self._program["view"] = view
        target.use()
        target.viewport = (0, 0, width, height)
        self._ctx.blend_func = (
            weight,
            moderngl.ONE_MINUS_SRC_ALPHA,
            moderngl.ONE,
            moderngl.ONE_MINUS_SRC_ALPHA,
        )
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

    def _cache(self, layer: _DrawList, window: Area) -> _CachedLayer | None:
        """A picture of the layer, if one would be quicker to draw."""
        points = np.frombuffer(layer.vertices, _VERTEX)["position"]
        left, top = np.floor(points.min(axis=0)).clip(0, window[2:]).astype(int).tolist()
        right, bottom = np.ceil(points.max(axis=0)).clip(0, window[2:]).astype(int).tolist()
        size = (right - left, bottom - top)
        if not 0 < size[0] * size[1] < _PIXELS_PER_VERTEX * len(points):
            return None
        name = self._add(size, None)
        self._textures[name].filter = moderngl.NEAREST, moderngl.NEAREST
        framebuffer = self._ctx.framebuffer(self._textures[name])
        framebuffer.clear()
        self._paint(layer, framebuffer, (left, top, *size))
        corners = [((x, y), (x == right, y == top), 0xFFFFFFFF) for y in (top, bottom) for x in (left, right)]
        indices = np.array([0, 1, 2, 2, 1, 3], f"u{imgui.INDEX_SIZE}").tobytes()
        quad = _DrawList(
            np.array(corners, _VERTEX).tobytes(), indices, ((name, (left, top, right, bottom), 6, 0),)
        )
        return _CachedLayer(framebuffer, name, quad)

    def _release_cached(self, layers: dict[_DrawList, _CachedLayer | None]) -> None:
        for cached in filter(None, layers.values()):
            cached.framebuffer.release()
            self.remove_texture(cached.texture)

    def release(self) -> None:
        self._release_cached(self._cached)
        things: list[Any] = [self._array, self._vertices, self._indices, self._program]
        for thing in (*things, *self._textures.values()):
            thing.release()
