"""Lays out the map with its legend, and the stages side by side."""

import colorsys
import unicodedata
from collections import Counter

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageDraw, ImageFont

from balloon_app.cave.carve.surface import Tile
from balloon_app.cave.cells import Floats, block_counts
from balloon_app.cave.generate import Stages
from balloon_app.cave.level import Asset, Kind, Level
from balloon_app.cave.map.scenery import PAPER, Colour, paint_scenery
from balloon_app.cave.map.symbols import CORAL, CREAM, GOLD, MINT, SKY, SYMBOLS, Pen, at, draw_balloon

_MARGIN = 24  # pixels
_LEGEND_WIDTH, _LEGEND_ROW = 250, 54  # pixels
_MUTED = (150, 146, 168)
_ROCK, _SPACE = (74, 68, 88), (24, 24, 36)
_PAINTS = ((0, 0, 0), (46, 170, 84), (255, 60, 50))
_TILE_COLOURS = {
    Tile.FLOOR: (130, 220, 100),
    Tile.SLOPE: GOLD,
    Tile.CEILING: CORAL,
    Tile.OVERHANG: (214, 130, 230),
    Tile.SIDE: SKY,
    Tile.PINCH: CREAM,
}


def draw_map(level: Level, scale: int) -> Image.Image:
    """The level alone, at `scale` pixels to a cell."""
    lamps = [((float(level.start[0]), float(level.start[1])), 8.0, (200, 80, 80))]
    for asset in level.assets:
        _, _, radius, colour = SYMBOLS[asset.kind]
        floats = asset.kind in (Kind.EXIT, Kind.CHECKPOINT, Kind.DEAD_END)
        if radius:
            lamps.append((asset.position if floats else at(asset, 1.2), radius, colour))
    picture = paint_scenery(level, scale, lamps)
    pen = Pen(picture.size, scale)
    pen.dots(level.route[2:-3], 1.25, 0.19, CREAM)
    for asset in level.assets[::-1]:
        SYMBOLS[asset.kind][1](pen, asset)
    draw_balloon(pen, level.start)
    pen.finish(picture)
    return picture


def draw_map_with_legend(level: Level) -> Image.Image:
    rows, columns = level.walls.shape
    chart = draw_map(
        level, int(np.clip(min(1056 / (rows * columns) ** 0.5, 1800 / max(rows, columns)), 3, 20))
    )
    legend = _legend(level)
    size = (chart.width + legend.width + 3 * _MARGIN, max(chart.height, legend.height) + 2 * _MARGIN)
    sheet = Image.new("RGB", size, PAPER)
    _paste_rounded(sheet, chart, _MARGIN, (size[1] - chart.height) // 2)
    sheet.paste(legend, (chart.width + 2 * _MARGIN, _MARGIN))
    return sheet


def _legend(level: Level) -> Image.Image:
    top, scale = 130, 11
    legend = Image.new("RGB", (_LEGEND_WIDTH, top + _LEGEND_ROW * (len(SYMBOLS) + 2)), PAPER)
    # The built-in font has no accents.
    title = unicodedata.normalize("NFKD", level.sample).encode("ascii", "ignore").decode()
    title = " ".join(title.replace("_", " ").split()).capitalize() or "Cave"
    _write(legend, (4, 24), title if len(title) <= 20 else title[:18] + "...", 38 if len(title) < 12 else 22)
    rows, columns = level.walls.shape
    _write(legend, (4, 66), f"Seed {level.seed}", 17, _MUTED)
    _write(legend, (4, 90), f"{columns} x {rows} cells, difficulty {level.difficulty:.2g}", 17, _MUTED)

    counts = Counter(asset.kind for asset in level.assets)
    flight = np.linalg.norm(np.diff(level.route, axis=0), axis=1).sum()
    entries = [("Start", ""), ("Route", f"{flight:.0f} cells")]
    entries += [(label, str(counts[kind])) for kind, (label, *_) in SYMBOLS.items()]
    middles = [top + _LEGEND_ROW * (index + 0.5) for index in range(len(entries))]
    for middle, (label, count) in zip(middles, entries, strict=True):
        ImageDraw.Draw(legend).rounded_rectangle((4, middle - 25, 58, middle + 25), 9, (33, 38, 56))
        _write(legend, (72, middle), label, 19)
        _write(legend, (_LEGEND_WIDTH - 4, middle), count, 17, _MUTED, "rm")

    pen = Pen(legend.size, scale)
    start, route, *others = (middle / scale - 0.5 for middle in middles)
    column = 31 / scale - 0.5
    draw_balloon(pen, (start - 0.7, column))
    pen.dots(
        [(route + 1, column - 1.6), (route - 0.2, column - 0.4), (route - 1, column + 2)], 1.25, 0.19, CREAM
    )
    for row, (kind, (_, draw, *_)) in zip(others, SYMBOLS.items(), strict=True):
        down = 1 if kind in (Kind.STALACTITE, Kind.SPIDER, Kind.FAIRY_LIGHT, Kind.DRIP) else -1
        reach = 2.2 if kind in (Kind.CRYSTAL, Kind.MUSHROOM, Kind.GAS_VENT) else 2.8
        ends = ((row, column - 1.6), (row, column + 1.6))
        anchor = (row - 1.35 * down, column)
        draw(pen, Asset(kind, (row, column), anchor, (down, 0), reach, 0.5, ends))  # type: ignore[arg-type]
    pen.finish(legend)
    return legend


def draw_stages(stages: Stages) -> Image.Image:
    """Eight panels, from the sample to the finished map."""
    level = stages.level
    rows, columns = level.walls.shape
    scale = max(400 // max(rows, columns), 1)
    size = (columns * scale, rows * scale)

    def cells(indices: NDArray[np.generic], colours: list[Colour] | tuple[Colour, ...]) -> Image.Image:
        return Image.fromarray(np.array(colours, np.uint8)[indices.astype(int)]).resize(
            size, Image.Resampling.NEAREST
        )

    def lined(picture: Image.Image, lines: list[Floats], colour: Colour, width: float) -> Image.Image:
        pen = Pen(size, scale)
        for points in lines:
            pen.line(points, colour, width)
        pen.finish(picture)
        return picture

    count = int(stages.rooms.max())
    hues = [colorsys.hsv_to_rgb(0.618 * room % 1, 0.5, 215) for room in range(count)]
    rooms = np.zeros_like(stages.rooms)
    for room in range(1, count + 1):
        rooms[block_counts(stages.rooms == room) > 0] = room
    tiles = [_TILE_COLOURS.get(tile, _ROCK if tile is Tile.ROCK else _SPACE) for tile in Tile]
    squeezes = [np.array(asset.path) for asset in level.assets if asset.kind is Kind.SQUEEZE]
    routed = lined(cells(level.walls, (_SPACE, _ROCK)), [level.route], GOLD, 0.7)
    panels = {
        "Sample": _sample_panel(stages.sample, size),
        "1  Wave function collapse": cells(stages.collapsed, _PAINTS),
        f"2  Rooms: {count}": cells(rooms, [_ROCK, *((int(r), int(g), int(b)) for r, g, b in hues)]),
        f"3  Tunnels: {stages.joining.capitalize()}": lined(
            cells(stages.joined, (_SPACE, _ROCK)), stages.tunnels, MINT, 0.7
        ),
        "4  Route and squeezes": lined(routed, squeezes, (255, 128, 200), 0.7),
        "5  Wall tiles": cells(np.pad(level.tiles, (0, 1), mode="edge"), tiles),
        "5  Outlines and distance": lined(_distance_panel(level, size), list(level.outlines), CREAM, 0.3),
        "6, 7  Assets and backdrop": draw_map(level, 2 * scale).reduce(2),
    }
    wide, tall = max(size[0], 250) + 16, size[1] + 48
    sheet = Image.new("RGB", (4 * wide + 16, 2 * tall + 16), PAPER)
    for index, (title, panel) in enumerate(panels.items()):
        left, top = 16 + index % 4 * wide, index // 4 * tall
        _write(sheet, (left + 2, top + 28), title, 19)
        _paste_rounded(sheet, panel, left, top + 48)
    return sheet


def _sample_panel(sample: NDArray[np.integer], size: tuple[int, int]) -> Image.Image:
    image = Image.fromarray(np.array(_PAINTS, np.uint8)[sample])
    zoom = min(size[0] / image.width, size[1] / image.height)
    return image.resize(
        (max(int(image.width * zoom), 1), max(int(image.height * zoom), 1)), Image.Resampling.NEAREST
    )


def _distance_panel(level: Level, size: tuple[int, int]) -> Image.Image:
    distance = np.asarray(Image.fromarray(level.distance.values).resize(size, Image.Resampling.BILINEAR))
    bands = 0.3 + 0.1 * np.minimum(np.floor(np.abs(distance)), 7)
    colours = np.where(distance[..., None] > 0, (90, 190, 255), (200, 130, 90)) * bands[..., None]
    return Image.fromarray(colours.astype(np.uint8))


def _write(
    image: Image.Image,
    place: tuple[float, float],
    text: str,
    size: int,
    colour: Colour = CREAM,
    anchor: str = "lm",
) -> None:
    ImageDraw.Draw(image).text(place, text, colour, ImageFont.load_default(size), anchor)


def _paste_rounded(sheet: Image.Image, picture: Image.Image, left: int, top: int) -> None:
    mask = Image.new("L", (2 * picture.width, 2 * picture.height))
    ImageDraw.Draw(mask).rounded_rectangle((0, 0, mask.width - 1, mask.height - 1), 20, 255)
    sheet.paste(picture, (left, top), mask.reduce(2))
