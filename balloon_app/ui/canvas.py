"""A surface to draw controls on, measured in points. It scales them to whole pixels, so they stay sharp."""

import math
from collections.abc import Callable, Hashable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any, NamedTuple, TypeVar, TypeVarTuple, cast

import moderngl
import numpy as np
from numpy.typing import ArrayLike
from PIL import Image
from slimgui import imgui

from balloon_app.base.resources import font_file
from balloon_app.ui import icons, theme
from balloon_app.ui.backend import Backend, CachedLayer
from balloon_app.ui.inputs import Click, Move, Point, Wheel

SHADOW_BLUR = 10.0  # points
SHADOW_DROP = 3.0  # points
SHADOW_COLOUR = theme.faded(theme.SHADOW, 0.2)

_AT_REST = 0.004  # an eased value this near its target is there
_ROOMY = (900, 500)  # points: smaller windows shrink the controls
_TIGHT = (584, 440)  # points: down to this the controls rearrange, and below it they shrink again
_VAST = (1500, 850)  # points: larger windows enlarge them
_FIXED = (
    imgui.WindowFlags.NO_TITLE_BAR
    | imgui.WindowFlags.NO_RESIZE
    | imgui.WindowFlags.NO_MOVE
    | imgui.WindowFlags.NO_SCROLLBAR
    | imgui.WindowFlags.NO_BACKGROUND
    | imgui.WindowFlags.NO_NAV
)
_AT_THE_BACK = imgui.WindowFlags.NO_BRING_TO_FRONT_ON_FOCUS | imgui.WindowFlags.NO_FOCUS_ON_APPEARING
_EITHER_BUTTON = imgui.ButtonFlags.MOUSE_BUTTON_LEFT | imgui.ButtonFlags.MOUSE_BUTTON_RIGHT


class Rect(NamedTuple):
    x: float
    y: float
    w: float
    h: float

    @classmethod
    def around(cls, center: Point, w: float, h: float) -> "Rect":
        return cls(center[0] - w / 2, center[1] - h / 2, w, h)

    @property
    def right(self) -> float:
        return self.x + self.w

    @property
    def bottom(self) -> float:
        return self.y + self.h

    @property
    def center(self) -> Point:
        return self.x + self.w / 2, self.y + self.h / 2

    def inset(self, by: float) -> "Rect":
        return Rect(self.x + by, self.y + by, self.w - 2 * by, self.h - 2 * by)

    def holds(self, point: Point) -> bool:
        return self.x <= point[0] < self.right and self.y <= point[1] < self.bottom


class ControlState(NamedTuple):
    hovered: bool
    began: bool
    held: bool  # from the frame of the press to the frame of the release, both included
    ended: bool
    clicked: bool
    glow: float  # 0..1, easing after `hovered`


class _Panel(NamedTuple):
    name: str
    box: Rect
    height: float
    flags: imgui.WindowFlags


@dataclass
class _Kept:
    """What one call by way of `Canvas.keep` did, to be done again."""

    arguments: tuple[Any, ...]
    result: Any = None
    at_rest: bool = True  # nothing in it was touched, eased or timed
    panels: list[_Panel] = field(default_factory=list)
    spots: dict[str, Point] = field(default_factory=dict)
    eased: dict[str, float] = field(default_factory=dict)
    pens: list[imgui.DrawList] = field(default_factory=list)  # its panels', until the end of their frame
    pictures: list[CachedLayer] | None = None  # made once it has been the same twice running

    def holds(self, point: Point) -> bool:
        """With a point to spare, as panels are rounded to whole pixels."""
        x, y = point
        return any(
            -1 <= x - box.x <= box.w + 1 and -1 <= y - box.y <= box.h + 1 for _, box, _, _ in self.panels
        )


Arguments = TypeVarTuple("Arguments")
Result = TypeVar("Result")


def fitting_scale(size: tuple[int, int], density: float) -> float:
    """Pixels per point for a window of this many pixels."""
    roomy, tight, vast = (min(size[0] / w, size[1] / h) for w, h in (_ROOMY, _TIGHT, _VAST))
    return max(min(density, roomy), min(0.72 * density, tight), vast, 0.2)


def coverage(alpha: ArrayLike) -> Image.Image:
    """A white sprite with this alpha, 0..1."""
    mask = Image.fromarray((255 * np.clip(alpha, 0, 1)).round().astype(np.uint8))
    white = Image.new("L", mask.size, 255)
    return Image.merge("RGBA", (white, white, white, mask))


def shadow_at(distance: ArrayLike, blur: float) -> Image.Image:
    """The soft shadow of a shape, from each pixel's signed distance to it."""
    depth = np.clip(0.5 - np.asarray(distance) / (2 * blur), 0, 1)
    return coverage(depth**2 * (3 - 2 * depth))


class Canvas:
    def __init__(self, ctx: moderngl.Context) -> None:
        self._context = imgui.create_context()
        imgui.set_current_context(self._context)
        self._io = imgui.get_io()
        self._io.ini_filename = None
        self._io.config_mac_osx_behaviors = False
        style = imgui.get_style()
        style.window_padding, style.window_min_size, style.window_border_size = (0, 0), (1, 1), 0
        files = font_file("SourceSansPro-Semibold"), font_file("FredokaOne-Regular")
        self._fonts = [self._io.fonts.add_font_from_memory_ttf(file.read_bytes()) for file in files]
        self._backend = Backend(ctx)
        self._sprites: dict[Hashable, int] = {}
        self._images: dict[str, tuple[Image.Image, int]] = {}
        self._eased: dict[str, float] = {}
        self._eased_before: dict[str, float] = {}
        self._panels: list[Rect] = []
        self._kept: dict[Hashable, _Kept] = {}
        self._kept_before: dict[Hashable, _Kept] = {}
        self._keeping = _Kept(())  # what is being noted; outside `keep`, for nobody
        self.spots: dict[str, Point] = {}  # the middle of each control in the last frame, in pixels
        self.scale = 1.0
        self.window = Rect(0, 0, 1, 1)
        self._time = 0.0
        self.easing = False  # whether anything in the last frame was still on its way
        self.trail: list[Point] = []  # all of the latest drag, however slow its frames were
        self._dragging = False
        self.shift = False  # whether Shift was down for the latest click
        self.would_hide: Callable[[Rect], bool] | None = None  # the play; a mode sets it in each frame
        # The text and key of a tooltip that would, for the mode to show elsewhere.
        self.displaced_tip: tuple[str, ...] = ()
        self._displaced_before: tuple[str, ...] = ()

    @property
    def time(self) -> float:
        """In s."""
        self._keeping.at_rest = False
        return self._time

    @property
    def cramped(self) -> bool:
        """Whether the window is too small for controls."""
        return self.window.w < _TIGHT[0] - 1 or self.window.h < _TIGHT[1] - 1

    # Input

    def covers(self, pixel: Point) -> bool:
        """Whether a control was drawn at this pixel in the last frame."""
        point = (pixel[0] / self.scale, pixel[1] / self.scale)
        return any(panel.holds(point) for panel in self._panels)

    def handle(self, event: Move | Click | Wheel) -> None:
        if isinstance(event, Wheel):
            self._io.add_mouse_wheel_event(0, event.notches)
            return
        self._io.add_mouse_pos_event(*event.at)
        if isinstance(event, Click) and event.down:
            self.trail = []
        if self._dragging or isinstance(event, Click):
            self.trail.append((event.at[0] / self.scale, event.at[1] / self.scale))
        if isinstance(event, Click):
            self._dragging = event.down
            self._io.add_mouse_button_event(event.button, event.down)
            self.shift = event.shift if event.down else self.shift

    @property
    def pointer(self) -> Point:
        x, y = self._io.mouse_pos
        return x / self.scale, y / self.scale

    @property
    def right_button(self) -> bool:
        return self._io.mouse_down[1]

    def press(self, name: str, box: Rect) -> ControlState:
        """Make `box` a control. Call it inside a panel."""
        (left, top), (right, bottom) = self._corners(box)
        self.spots[name] = self._keeping.spots[name] = ((left + right) / 2, (top + bottom) / 2)
        imgui.set_cursor_screen_pos((left, top))
        clicked = imgui.invisible_button(name, (max(right - left, 1), max(bottom - top, 1)), _EITHER_BUTTON)
        hovered, ended = imgui.is_item_hovered(), imgui.is_item_deactivated()
        held = imgui.is_item_active() or ended
        self._keeping.at_rest &= not (hovered or held)
        return ControlState(
            hovered, imgui.is_item_activated(), held, ended, clicked, self.ease(name, hovered or held)
        )

    def displaces(self, tip: tuple[str, ...], box: Rect) -> bool:
        """Whether a tooltip must not lie here. One that has moved stays away, so as not to flicker."""
        if self.would_hide and (tip == self._displaced_before or self.would_hide(box)):
            self.displaced_tip = tip
        return self.displaced_tip == tip

    def ease(self, name: str, target: float, start: float | None = None) -> float:
        """A value that follows `target` smoothly for as long as it is asked for in every frame."""
        value = self._eased_before.get(name, target if start is None else start)
        value += (target - value) * (1 - math.exp(-16 * self._io.delta_time))
        self._eased[name] = self._keeping.eased[name] = value = (
            target if abs(target - value) < _AT_REST else value
        )
        if value != target:
            self.easing, self._keeping.at_rest = True, False
        return value

    # Frames and layers

    @contextmanager
    def frame(
        self, target: moderngl.Framebuffer, size: tuple[int, int], scale: float, seconds: float
    ) -> Iterator[None]:
        if scale != self.scale:
            for sprite in self._sprites.values():
                self._backend.remove_texture(sprite)
            self._sprites.clear()
        window = Rect(0, 0, size[0] / scale, size[1] / scale)
        if (scale, window) != (self.scale, self.window):
            self._forget(self._kept)
        self.scale, self.window, self._time, self.easing = scale, window, self._time + seconds, False
        self._kept_before, self._kept, self._keeping = self._kept, {}, _Kept(())
        self._eased_before, self._eased, self._panels, self.spots = self._eased, {}, [], {}
        self._displaced_before, self.displaced_tip, self.would_hide = self.displaced_tip, (), None
        imgui.set_current_context(self._context)
        self._io.display_size, self._io.delta_time = size, max(seconds, 1e-4)
        imgui.new_frame()
        self._pen = imgui.get_background_draw_list()
        yield
        imgui.render()
        pictures = [picture for kept in self._kept.values() for picture in kept.pictures or ()]
        self._backend.draw(imgui.get_draw_data(), target, size, pictures)
        self._forget(self._kept_before)
        for kept in self._kept.values():
            if kept.pens:
                kept.pictures = [picture for pen in kept.pens if (picture := self._backend.cache(pen, size))]
                kept.pens = []

    def keep(self, draw: Callable[["Canvas", *Arguments], Result], *arguments: *Arguments) -> Result:
        """Call `draw(self, *arguments)`, or show a picture of it if it would only draw the same again.

        `draw` must draw in panels alone, and depend only on its arguments and on what it asks of the canvas.
        It is called as usual while the pointer is on it, or while it eases anything or reads the time.
        A picture lies beneath all else. A generator's actions are returned as a list.
        """
        pointer, before = self.pointer, self._kept_before.get(draw)
        same = before is not None and before.at_rest and before.arguments == arguments
        if before and same and before.pictures is not None and not before.holds(pointer):
            self._kept[draw] = self._kept_before.pop(draw)
            self.spots |= before.spots
            self._eased |= before.eased
            for panel in before.panels:  # imgui must know where they are, to pass on a sudden click.
                self._panels.append(panel.box)
                self._begin(panel)
                imgui.end()
            return cast(Result, before.result)
        outer, kept = self._keeping, _Kept(arguments)
        self._keeping = self._kept[draw] = kept
        kept.result = draw(self, *arguments)
        if isinstance(kept.result, Iterator):
            kept.result = list(kept.result)
        self._keeping = outer
        kept.at_rest &= not kept.holds(pointer)
        if not (same and kept.at_rest):
            kept.pens = []
        return cast(Result, kept.result)

    def _forget(self, calls: dict[Hashable, _Kept]) -> None:
        while calls:
            for picture in calls.popitem()[1].pictures or ():
                picture.release()

    @contextmanager
    def on_top(self) -> Iterator[None]:
        before, self._pen = self._pen, imgui.get_foreground_draw_list()
        yield
        self._pen = before

    @contextmanager
    def panel(
        self,
        name: str,
        box: Rect,
        radius: float | None = 18,
        height: float = 0,
        raised: bool = False,
        passive: bool = False,
    ) -> Iterator[Rect]:
        """A card (bare if `radius` is None) that takes the pointer, unless it is `passive`.

        Yields the box to draw in, which scrolls if `height` is more than fits.
        """
        flags = _FIXED if raised else _FIXED | _AT_THE_BACK
        panel = _Panel(name, box, height, flags | imgui.WindowFlags.NO_INPUTS if passive else flags)
        self._begin(panel)
        before, self._pen = self._pen, imgui.get_window_draw_list()
        self._keeping.pens.append(self._pen)
        if not passive:
            self._panels.append(box)
            self._keeping.panels.append(panel)
        self._pen.push_clip_rect_full_screen()
        if radius is not None:
            self.card(box, radius)
        scroll = imgui.get_scroll_y() / self.scale
        if scrolls := height > box.h + 1:
            self._scroll_bar(name, box, height, scroll)
            self._pen.push_clip_rect(*self._corners(box.inset(4)))
        yield Rect(box.x, box.y - scroll, box.w, max(height, box.h))
        for _ in range(1 + scrolls):
            self._pen.pop_clip_rect()
        self._pen = before
        imgui.end()

    def _begin(self, panel: _Panel) -> None:
        (left, top), (right, bottom) = self._corners(panel.box)
        imgui.set_next_window_pos((left, top))
        imgui.set_next_window_size((right - left, bottom - top))
        imgui.set_next_window_content_size((1, max(1, math.floor(panel.height * self.scale) - 1)))
        imgui.begin(panel.name, flags=panel.flags)

    def _scroll_bar(self, name: str, box: Rect, height: float, scroll: float) -> None:
        track = Rect(box.right - 14, box.y + 16, 14, box.h - 32)
        if self.press(f"{name} scroll", track).held:
            imgui.set_scroll_y(((self.pointer[1] - track.y) / track.h * height - box.h / 2) * self.scale)
        thumb = Rect(track.x + 5, track.y + track.h * scroll / height, 5, track.h * box.h / height)
        self.rect(thumb, theme.LINE, 2.5)

    def release(self) -> None:
        self._forget(self._kept)
        self._backend.release()
        imgui.destroy_context(self._context)

    # Shapes

    def _corners(self, box: Rect) -> tuple[Point, Point]:
        x, y, w, h = box
        scale = self.scale
        return (round(x * scale), round(y * scale)), (round((x + w) * scale), round((y + h) * scale))

    def rect(self, box: Rect, colour: int, radius: float = 0) -> None:
        self._pen.add_rect_filled(*self._corners(box), colour, radius * self.scale)

    def disc(self, center: Point, radius: float, colour: int) -> None:
        self._pen.add_circle_filled(
            (center[0] * self.scale, center[1] * self.scale), radius * self.scale, colour
        )

    def line(self, points: ArrayLike, colour: int, width: float = 1.0) -> None:
        pixels = np.asarray(points, np.float32) * np.float32(self.scale)
        self._pen.add_polyline(pixels, colour, imgui.DrawFlags.NONE, width * self.scale)

    def polygon(self, clockwise: ArrayLike, colour: int) -> None:
        self._pen.add_concave_poly_filled(np.asarray(clockwise, np.float32) * np.float32(self.scale), colour)

    def _sprite(self, name: Hashable, paint: Callable[[], Image.Image]) -> int:
        if name not in self._sprites:
            self._sprites[name] = self._backend.add_texture(paint())
        return self._sprites[name]

    def picture(
        self, name: str, center: Point, size: float, colour: int, paint: Callable[[str, int], Image.Image]
    ) -> None:
        """A square sprite, tinted. `paint(name, pixels)` is called once for each size."""
        pixels = max(1, round(size * self.scale))
        left, top = (round(value * self.scale - pixels / 2) for value in center)
        sprite = self._sprite((name, pixels, paint), lambda: paint(name, pixels))
        self._pen.add_image(sprite, (left, top), (left + pixels, top + pixels), col=colour)

    def image(self, name: str, image: Image.Image, box: Rect) -> None:
        """Stretch an RGBA image over `box`. It is sent to GL again whenever it is a new object."""
        shown, texture = self._images.get(name, (None, 0))
        if shown is not image:
            if shown is not None:
                self._backend.remove_texture(texture)
            texture = self._backend.add_texture(image)
            self._images[name] = (image, texture)
        self._pen.add_image(texture, *self._corners(box))

    def icon(self, name: str, center: Point, colour: int = theme.INK, size: float = 24) -> None:
        self.picture(name, center, size, colour, icons.icon)

    def card(self, box: Rect, radius: float, colour: int = theme.PAPER) -> None:
        """A rounded rectangle with a soft shadow. Only the shadow's rim is drawn, to spare software GL."""

        def round_shadow() -> Image.Image:
            axis = np.linspace(-reach, reach, 64)
            return shadow_at(np.hypot(axis, axis[:, None]) - radius, SHADOW_BLUR)

        reach = radius + SHADOW_BLUR
        sprite = self._sprite(("shadow", radius), round_shadow)
        shadow = box._replace(y=box.y + SHADOW_DROP)
        (x0, y0), (x3, y3) = self._corners(shadow.inset(-SHADOW_BLUR))
        (x1, y1), (x2, y2) = self._corners(shadow.inset(radius))
        tint = theme.faded(SHADOW_COLOUR, (colour >> 24) / 255)
        for left, right, u0, u1 in _thirds((x0, x1, x2, x3)):
            for top, bottom, v0, v1 in _thirds((y0, y1, y2, y3)):
                if u0 != u1 or v0 != v1:
                    self._pen.add_image(sprite, (left, top), (right, bottom), (u0, v0), (u1, v1), tint)
        self.rect(box, colour, radius)

    # Text

    def measure(self, text: str, size: float = 17, display: bool = False, wrap: float = 0) -> Point:
        imgui.push_font(self._fonts[display], max(1, round(size * self.scale)))
        width, height = imgui.calc_text_size(_printable(text), False, wrap * self.scale or -1.0)
        imgui.pop_font()
        return width / self.scale, height / self.scale

    def text(
        self,
        text: str,
        at: Point,
        colour: int = theme.INK,
        size: float = 17,
        align: float = 0.0,
        display: bool = False,
        wrap: float = 0,
    ) -> float:
        """Draw text centred on at's height, and return its width.

        `align` is 0 for left, 0.5 for middle and 1 for right. `display` picks the round, heavy typeface.
        """
        width, height = self.measure(text, size, display, wrap)
        corner = (
            int((at[0] - align * width) * self.scale + 0.5),
            int((at[1] - height / 2) * self.scale + 0.5),
        )
        pixels = max(1, round(size * self.scale))
        self._pen.add_text(self._fonts[display], pixels, corner, colour, _printable(text), wrap * self.scale)
        return width


def _thirds(edges: Sequence[float]) -> Iterator[tuple[float, float, float, float]]:
    """Slices of a round sprite that stretch it between its two halves."""
    return zip(edges, edges[1:], (0.0, 0.5, 0.5), (0.5, 0.5, 1.0), strict=False)


def _printable(text: str) -> str:
    """A file's name may hold bytes that are not Unicode."""
    return text if text.isascii() else text.encode(errors="replace").decode()
