"""Paints a level's rock, backdrop and lamplight."""

import zlib
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageDraw, ImageFilter

from balloon_app.cave.cells import Floats, Point
from balloon_app.cave.level import Level
from balloon_app.cave.noise import value_noise

Colour = tuple[int, int, int]
Pixels = NDArray[np.float32]

PAPER = (17, 16, 24)


@dataclass(frozen=True)
class Palette:
    rock: Colour
    moss: Colour
    haze: Colour


_PALETTES = {
    "grotto": Palette(rock=(150, 112, 88), moss=(138, 190, 84), haze=(40, 118, 132)),
    "galleries": Palette(rock=(178, 112, 70), moss=(240, 196, 110), haze=(84, 76, 142)),
    "chasms": Palette(rock=(104, 116, 152), moss=(196, 232, 248), haze=(44, 104, 170)),
    "warren": Palette(rock=(134, 92, 122), moss=(110, 214, 170), haze=(46, 116, 100)),
}


def paint_scenery(level: Level, scale: int, lamps: list[tuple[Point, float, Colour]]) -> Image.Image:
    """`scale` pixels to a cell. Each lamp is a place, a radius in cells and a colour."""
    shared = list(_PALETTES.values())[zlib.crc32(level.sample.encode(errors="replace")) % len(_PALETTES)]
    palette = _PALETTES.get(level.sample, shared)
    size = (level.walls.shape[1] * scale, level.walls.shape[0] * scale)
    samples = level.distance.samples_per_cell
    padded = Image.fromarray(np.pad(level.distance.values, 1, mode="edge"))
    inset = 1.5 - samples / 2  # the picture starts half a cell before the first sample
    box = (inset, inset, padded.width - inset, padded.height - inset)
    distance = np.asarray(padded.resize(size, Image.Resampling.BICUBIC, box))

    air = (
        _backdrop(level, palette, size, scale) * (1 - 0.6 * np.exp(-np.maximum(distance, 0) / 1.1))[..., None]
    )
    rock = _rock(level, palette, distance, scale)
    light = _lamplight(lamps, distance.shape, scale)
    air += 0.55 * light
    rock += light * rock / 190
    picture = _mix(rock, air, distance * scale + 0.5)
    return Image.fromarray(np.clip(picture, 0, 255).astype(np.uint8))


def _mix(under: Pixels, over: Pixels | Colour, share: Pixels | Floats) -> Pixels:
    return under + (np.asarray(over, np.float32) - under) * np.clip(share, 0, 1).astype(np.float32)[..., None]


def _backdrop(level: Level, palette: Palette, size: tuple[int, int], scale: int) -> Pixels:
    image = Image.new("RGB", size, palette.haze)
    for layer, shade in zip(level.layers[::-1], (0.9, 0.78, 0.66), strict=True):
        mask = Image.new("L", size, 255)
        pen = ImageDraw.Draw(mask)
        # Bigger loops first: holes in the wall, then the islands inside them.
        for area, loop in sorted(
            ((_area(loop), loop) for loop in layer.outlines), key=lambda pair: -abs(pair[0])
        ):
            pen.polygon(((loop[:, ::-1] + 0.5) * scale).ravel().tolist(), fill=255 * (area > 0))
        colour = tuple(int(channel * shade) for channel in palette.haze)
        image.paste(colour, mask=mask.filter(ImageFilter.GaussianBlur(0.6 + scale * layer.depth / 300)))
    return np.asarray(image, np.float32)


def _area(loop: Floats) -> float:
    """Positive round rock, negative round space."""
    return float(loop[:-1, 1] @ loop[1:, 0] - loop[:-1, 0] @ loop[1:, 1]) / 2


def _rock(level: Level, palette: Palette, distance: Pixels, scale: int) -> Pixels:
    random = np.random.default_rng(level.seed)

    def noise(tall: float, wide: float) -> Floats:
        return value_noise(distance.shape, (tall * scale, wide * scale), random)

    depth = np.maximum(-distance, 0)
    grain = noise(0.45, 0.8)
    rows = np.arange(len(distance))[:, None] / scale
    strata = (rows + 3.5 * noise(30, 22) + 0.35 * noise(3, 3)) / 1.7
    beds = random.uniform(0.84, 1.12, 64)[np.floor(strata).astype(int) % 64] - 0.12 * (strata % 1) ** 3
    # The rock darkens in terraces away from the cave.
    rough = depth + 0.5 * noise(2.2, 2.6) + 0.14 * grain
    terraces = sum(
        share * np.clip((edge - rough) * scale, 0, 1) for edge, share in ((1.3, 0.2), (2.8, 0.14), (5, 0.09))
    )
    upward = -np.gradient(distance, axis=0) * scale  # 1 on floors, -1 on ceilings
    rim = np.exp(-depth / 0.45) * (0.2 + 0.22 * upward)
    shade = (0.27 + terraces + rim) * beds + 0.018 * grain
    rock = (shade[..., None] * palette.rock + np.multiply(PAPER, 0.5)).astype(np.float32)
    moss = (0.62 + 0.25 * grain) * np.clip(2.2 * upward - 0.9, 0, 1) - 0.06
    return _mix(rock, palette.moss, 0.85 * np.clip((moss - depth) * scale, 0, 1))


def _lamplight(lamps: list[tuple[Point, float, Colour]], shape: tuple[int, ...], scale: int) -> Pixels:
    light = np.zeros((*shape, 3), np.float32)
    for place, radius, colour in lamps:
        centre, reach = (np.add(place, 0.5) * scale), radius * scale
        top, left = np.maximum(centre - reach, 0).astype(int)
        bottom, right = np.minimum(centre + reach, shape).astype(int)
        away = (
            np.hypot(np.arange(top, bottom)[:, None] - centre[0], np.arange(left, right) - centre[1]) / reach
        )
        light[top:bottom, left:right] += (np.maximum(1 - away, 0) ** 2.4)[..., None] * colour
    return light
