"""The map's symbol for each kind of asset."""

import math
from collections.abc import Callable, Iterable

import numpy as np
from PIL import Image, ImageDraw

from balloon_app.cave.cells import BALLOON_RADIUS, Floats, Point
from balloon_app.cave.level import Asset, Kind
from balloon_app.cave.map.scenery import Colour

GOLD, MINT, CORAL, LILAC = (255, 208, 92), (120, 245, 205), (255, 112, 96), (206, 160, 255)
CREAM, SKY, PINK, INK = (250, 240, 218), (150, 210, 255), (255, 128, 200), (20, 14, 26)


class Pen:
    """Draws in cells, as (row, column), on a clear sheet that is shrunk to smooth the edges."""

    def __init__(self, size: tuple[int, int], scale: float) -> None:
        self._detail = 3 if max(size) < 1400 else 2
        self._scale = scale * self._detail
        self._sheet = Image.new("RGBA", (size[0] * self._detail, size[1] * self._detail))
        self._draw = ImageDraw.Draw(self._sheet)

    def _pixels(self, points: Iterable[Point] | Floats) -> list[float]:
        return ((np.array(list(points))[:, ::-1] + 0.5) * self._scale).ravel().tolist()

    def line(self, points: Iterable[Point] | Floats, colour: Colour, width: float, alpha: int = 255) -> None:
        self._draw.line(self._pixels(points), (*colour, alpha), max(round(width * self._scale), 1), "curve")

    def shape(self, points: Iterable[Point], colour: Colour, alpha: int = 255) -> None:
        self._draw.polygon(self._pixels(points), (*colour, alpha))

    def disc(self, centre: Point | Floats, radius: float, colour: Colour, alpha: int = 255) -> None:
        self._draw.circle(self._pixels([(centre[0], centre[1])]), radius * self._scale, (*colour, alpha))

    def ring(self, centre: Point, radius: float, colour: Colour, width: float, alpha: int = 255) -> None:
        thickness = max(round(width * self._scale), 1)
        self._draw.circle(self._pixels([centre]), radius * self._scale, None, (*colour, alpha), thickness)

    def dots(self, path: Iterable[Point] | Floats, spacing: float, radius: float, colour: Colour) -> None:
        points = np.array(list(path))
        along = np.r_[0, np.cumsum(np.linalg.norm(np.diff(points, axis=0), axis=1))]
        for stop in np.arange(0, along[-1] + 1e-6, spacing):
            self.disc(
                (np.interp(stop, along, points[:, 0]), np.interp(stop, along, points[:, 1])), radius, colour
            )

    def finish(self, picture: Image.Image) -> None:
        sheet = self._sheet.reduce(self._detail)
        picture.paste(sheet, mask=sheet)


def at(asset: Asset, out: float, aside: float = 0.0) -> Point:
    """A point some way out from the anchor along the facing, and to one side."""
    down, across = asset.facing
    return asset.anchor[0] + out * down + aside * across, asset.anchor[1] + out * across + aside * down


def _outline(asset: Asset, *points: Point) -> list[Point]:
    return [at(asset, *point) for point in points]


def draw_balloon(pen: Pen, centre: Point) -> None:
    row, column = centre
    size = BALLOON_RADIUS
    pen.line([(row + size + t, column + 0.2 * math.sin(4 * t)) for t in np.linspace(0, 1.5, 9)], CREAM, 0.1)
    pen.shape(
        [(row + size - 0.2, column), (row + size + 0.4, column - 0.3), (row + size + 0.4, column + 0.3)],
        CORAL,
    )
    pen.disc(centre, size, (226, 44, 70))
    pen.disc((row - 0.13, column - 0.11), 0.82 * size, (255, 78, 96))
    pen.disc((row - 0.5, column - 0.45), 0.27, (255, 226, 226))


def _stalactite(pen: Pen, asset: Asset) -> None:
    half = asset.radius + 0.15
    pen.shape(_outline(asset, (-0.3, -half), (asset.reach, 0), (-0.3, half)), (208, 70, 66))
    pen.shape(_outline(asset, (-0.3, -half), (asset.reach, 0), (-0.3, 0)), (255, 146, 122))


def _mud_bubble(pen: Pen, asset: Asset) -> None:
    mud, shine = (196, 128, 58), (250, 208, 140)
    pen.shape(_outline(asset, (-0.4, -0.9), (0.15, -1.2), (0.4, 0), (0.15, 1.2), (-0.4, 0.9)), (140, 84, 40))
    for out, aside, radius in ((0.6, 0.1, 0.62), (1.8, -0.3, 0.38), (2.7, 0.15, 0.24)):
        pen.disc(at(asset, out, aside), radius, mud)
        pen.disc(at(asset, out + radius / 3, aside + radius / 3), radius / 3.5, shine)


def _spider(pen: Pen, asset: Asset) -> None:
    hang = max(0.45 * asset.reach, 1.8)
    pen.line(_outline(asset, (0, 0), (hang, 0)), CREAM, 0.08, 200)
    for colour, extra in ((CORAL, 0.13), (INK, 0.0)):
        for side in (-1, 1):
            for knee, foot in ((-0.6, -1.0), (-0.25, -0.2), (0.2, 0.6), (0.6, 1.2)):
                leg = (hang, 0), (hang + knee, 0.8 * side), (hang + foot, (1.3 - 0.4 * abs(foot)) * side)
                pen.line(_outline(asset, *leg), colour, 0.04 + extra)
        pen.disc(at(asset, hang - 0.15), 0.5 + extra, colour)
        pen.disc(at(asset, hang + 0.45), 0.28 + extra, colour)
    pen.disc(at(asset, hang - 0.15), 0.17, CORAL)


def _checkpoint(pen: Pen, asset: Asset) -> None:
    row, column = asset.position
    pen.line([asset.anchor, asset.position], (170, 132, 70), 0.18)
    pen.ring(asset.position, 1.6, GOLD, 0.14)
    for size, colour in ((1.1, GOLD), (0.55, (255, 252, 232))):
        wide = 0.75 * size
        pen.shape(
            [(row - size, column), (row, column + wide), (row + size, column), (row, column - wide)], colour
        )


def _gas_vent(pen: Pen, asset: Asset) -> None:
    for step, out in enumerate(np.arange(1.3, min(max(asset.reach, 2.2), 3.4), 0.8)):
        pen.line(_outline(asset, (out, -0.55), (out + 0.4, 0), (out, 0.55)), MINT, 0.19, 255 - 75 * step)
    pen.shape(_outline(asset, (-0.35, -1.0), (0.75, -0.42), (0.75, 0.42), (-0.35, 1.0)), (44, 150, 132))
    pen.line(_outline(asset, (0.75, -0.5), (0.75, 0.5)), MINT, 0.26)


def _exit(pen: Pen, asset: Asset) -> None:
    row, column = asset.position
    for angle in np.arange(12) * math.tau / 12:
        pen.line([(row + r * math.sin(angle), column + r * math.cos(angle)) for r in (1.5, 2.1)], CREAM, 0.2)
    pen.disc(asset.position, 1.1, (255, 255, 244))


def _squeeze(pen: Pen, asset: Asset) -> None:
    ends = np.array(asset.path)
    pen.line(ends, PINK, 0.16)
    for tip, tail in (ends, ends[::-1]):
        down, across = 0.7 * (tail - tip) / np.linalg.norm(tail - tip)
        barbs = [(tip[0] + down + side * across, tip[1] + across + side * down) for side in (-0.65, 0.65)]
        pen.shape([(tip[0] - down / 3, tip[1] - across / 3), *barbs], PINK)


def _dead_end(pen: Pen, asset: Asset) -> None:
    row, column = asset.position
    pen.ring(asset.position, 1.05, LILAC, 0.15)
    for slant in (-0.42, 0.42):
        pen.line([(row - 0.42, column - slant), (row + 0.42, column + slant)], LILAC, 0.18)


def _fairy_light(pen: Pen, asset: Asset) -> None:
    for aside, share in ((-0.4, 0.55), (0.0, 1.0), (0.45, 0.72)):
        pen.line(_outline(asset, (0, aside), (share * asset.reach, aside)), (200, 255, 190), 0.05, 110)
        pen.disc(at(asset, share * asset.reach, aside), 0.15, (226, 255, 190))


def _drip(pen: Pen, asset: Asset) -> None:
    for out in (0.8, 2.0):
        pen.shape(_outline(asset, (out - 0.45, 0), (out, -0.17), (out, 0.17)), SKY)
        pen.disc(at(asset, out), 0.18, SKY)


def _crystal(pen: Pen, asset: Asset) -> None:
    for lean, share, colour in (
        (-0.6, 0.65, (96, 160, 240)),
        (0.6, 0.55, (96, 160, 240)),
        (0.05, 1, (176, 224, 255)),
    ):
        tall = share * asset.reach
        shard = (
            (-0.25, -0.15),
            (0.7 * tall, 0.75 * lean - 0.24),
            (tall, lean),
            (0.7 * tall, 0.75 * lean + 0.24),
        )
        pen.shape(_outline(asset, *shard, (-0.25, 0.15)), colour)


def _mushroom(pen: Pen, asset: Asset) -> None:
    for aside, size in ((0.5, 0.55 * asset.reach), (-0.15, asset.reach)):
        pen.line(_outline(asset, (-0.25, aside), (0.65 * size, aside)), (226, 214, 200), 0.16 * size)
        cap = [
            (size * (0.6 + 0.4 * math.sin(a)), aside + 0.48 * size * math.cos(a))
            for a in np.linspace(0, np.pi, 9)
        ]
        pen.shape(_outline(asset, *cap), (214, 150, 226))


# Label, drawing, and the radius and colour of its light. In the legend's order.
SYMBOLS: dict[Kind, tuple[str, Callable[[Pen, Asset], None], float, Colour]] = {
    Kind.EXIT: ("Exit", _exit, 13.0, (330, 310, 240)),
    Kind.CHECKPOINT: ("Checkpoint", _checkpoint, 10.0, (290, 200, 70)),
    Kind.GAS_VENT: ("Gas vent", _gas_vent, 4.5, (50, 170, 130)),
    Kind.SQUEEZE: ("Squeeze", _squeeze, 0.0, INK),
    Kind.DEAD_END: ("Dead end", _dead_end, 4.0, (80, 50, 130)),
    Kind.STALACTITE: ("Stalactite", _stalactite, 3.0, (130, 30, 20)),
    Kind.MUD_BUBBLE: ("Mud bubbles", _mud_bubble, 0.0, INK),
    Kind.SPIDER: ("Spider", _spider, 0.0, INK),
    Kind.FAIRY_LIGHT: ("Fairy lights", _fairy_light, 3.8, (130, 170, 90)),
    Kind.DRIP: ("Drip", _drip, 0.0, INK),
    Kind.CRYSTAL: ("Crystal", _crystal, 3.5, (70, 130, 220)),
    Kind.MUSHROOM: ("Mushroom", _mushroom, 2.5, (120, 60, 140)),
}
