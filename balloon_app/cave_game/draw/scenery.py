"""All that never changes in a level, made ready to draw. Needs no GL, so a worker thread can build it."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from balloon_app.cave import Kind, Level, Tile
from balloon_app.cave.cells import Point
from balloon_app.cave.course.build import run_of
from balloon_app.cave.course.stonework import as_point
from balloon_app.cave.noise import value_noise
from balloon_app.cave_game.draw.sheets import (
    MARGIN,
    Role,
    Sheet,
    blurred,
    make_sheets,
)
from balloon_app.cave_game.draw.sprites import HANGING, Rows, Shape, angle_of, glows, joined, sprites
from balloon_app.cave_game.draw.themes import (
    GAS,
    GLOW_WORM,
    SUNLIGHT,
    CaveColours,
    CaveTheme,
    Inlay,
    theme_for,
)
from balloon_app.cave_game.rules.space import CELL, to_world

Floats = NDArray[np.float64]

EXIT_RADIUS = 0.36  # m, of the hole that daylight comes through
_INLAY_SIZES = {Inlay.AMMONITE: 0.15, Inlay.GEMS: 0.1, Inlay.GEODE: 0.16, Inlay.SCALLOP: 0.14}  # m
_USUAL_INLAY = 0.22  # m
_BARE_RADIUS = 2.0  # cells
_OOZE_LINK = 0.62  # cells
_SPREADING = 36  # rounds in which light seeps from cell to cell
_BEHIND = (0.0, 0.0, -0.05)  # m: where things stand, with their feet hidden by the front of the rock


@dataclass(frozen=True, eq=False)
class LevelArt:
    theme: CaveTheme
    sheets: tuple[Sheet, ...]  # nearest first
    props: dict[Shape, Rows]
    exit: Floats  # m, the middle of the hole


def build_scenery(
    level: Level, theme_name: str = "", scale: float = 1.0, bare: Sequence[Point] = ()
) -> LevelArt:
    """`scale` is that of the exit and the plants, and none of those grows near the `bare` places."""
    random = np.random.default_rng(level.seed)
    theme = theme_for(level, theme_name)
    palette = theme.colours
    sheets = make_sheets(level, _bake_light(level, palette), random, scale)
    way_out = to_world(level.finish)
    props: dict[Shape, list[Rows]] = {shape: [] for shape in Shape}
    hole = way_out - (0, 0, 0.2)
    props[Shape.DAYLIGHT].append(sprites(hole, 1.6, 1.7, 1.6, size=scale * EXIT_RADIUS, state=(theme.vista,)))
    props[Shape.RAYS].append(
        sprites(hole, 1, 1, 1, size=1.3 * scale, colour=0.1 * SUNLIGHT, state=(0.62, -1.0))
    )
    _furnish(level, palette, random, props)
    _overgrow(level, theme, random, props, scale, bare)
    _inlay(sheets[0], theme, random, props)
    _plant_the_distance(sheets[2], theme, random, props)
    dark_layers = [sheet for sheet in sheets if sheet.role == Role.LAYER and not theme.backlit]
    props[Shape.HALO] += [_glow_worms(sheet, random) for sheet in dark_layers]
    return LevelArt(theme, sheets, {shape: joined(parts) for shape, parts in props.items()}, hole)


def _bake_light(level: Level, palette: CaveColours) -> NDArray[np.floating]:
    """What glowing things cast on each cell. It seeps far through the air and little through rock."""
    lamps = {
        Kind.CRYSTAL: 1.5 * palette.crystal,
        Kind.MUSHROOM: 1.0 * palette.mushroom,
        Kind.FAIRY_LIGHT: 0.55 * GLOW_WORM,
        Kind.GAS_VENT: 0.6 * GAS,
        Kind.EXIT: 2.5 * SUNLIGHT,
    }
    walls = np.pad(level.walls, MARGIN, constant_values=True)
    sources = np.zeros((*walls.shape, 3), np.float32)
    for asset in level.assets:
        if asset.kind in lamps:
            row, column = np.add(asset.position, asset.facing) + MARGIN
            sources[row, column] += lamps[asset.kind]
    kept = np.where(walls, 0.9, 1.0).astype(np.float32)[..., None]
    light = sources = np.asarray(blurred(sources), np.float32)
    for _ in range(_SPREADING):
        light = blurred(light) * kept + sources
    return light


def _furnish(
    level: Level, palette: CaveColours, random: np.random.Generator, props: dict[Shape, list[Rows]]
) -> None:
    """The level's own ornaments."""
    for asset in level.assets:
        foot, size, seed = to_world(asset.anchor) + _BEHIND, CELL * asset.reach, random.random()
        if asset.kind in (Kind.CRYSTAL, Kind.MUSHROOM):
            shape = Shape(asset.kind.value)
            colour = palette.crystal if shape == Shape.CRYSTAL else palette.mushroom
            lean = 0.5 * angle_of(_outwards(level, np.array(asset.anchor)))
            size *= 1.45 if shape == Shape.CRYSTAL else 1.15
            colour = 0.7 * colour  # What is harmless must not outshine what is not.
            props[shape].append(
                sprites(foot, 0.85, 1.1, 0.3, angle=lean, size=size, colour=colour, seed=seed)
            )
            props[Shape.HALO].append(glows(foot + (0, 0.55 * size, 0), 1.5 * size, 0.13 * colour))
        elif asset.kind == Kind.MUD_BUBBLE:
            props[Shape.OOZE].append(_ooze(level, np.array(asset.anchor), seed))
        elif asset.kind == Kind.FAIRY_LIGHT:
            for across in (-0.09, -0.03, 0.03, 0.09):
                length = size * random.uniform(0.5, 1.5)
                props[Shape.VINE].append(_vines(foot + (across, 0, 0), length, random.random(), lit=1.0))
            props[Shape.HALO].append(glows(foot - (0, size, 0), 0.34, 0.05 * GLOW_WORM))


def _ooze(level: Level, middle: Floats, seed: float) -> Rows:
    """A heap that follows the rock's outline for three links each way."""
    angles = []
    for side in (-1, 1):
        place = middle
        for _ in range(3):
            x, y, _ = _outwards(level, place)
            ahead = place + side * _OOZE_LINK * np.array([x, y])
            x, y, _ = _outwards(level, ahead)
            ahead -= level.distance.at(ahead) * np.array([-y, x])
            down, across = ahead - place
            angles.append(np.arctan2(-down, across))
            place = ahead
    size, left, right = CELL * _OOZE_LINK, angles[:3], tuple(angles[3:])
    return sprites(to_world(middle), 3.8, 3.5, 3.8, size=size, colour=left, seed=seed, state=right)


def _overgrow(
    level: Level,
    theme: CaveTheme,
    random: np.random.Generator,
    props: dict[Shape, list[Rows]],
    scale: float,
    bare: Sequence[Point],
) -> None:
    """Plants and grass along floor tiles and creepers under ceiling tiles, in patches."""
    points = np.concatenate([loop[:-1] for loop in level.outlines])
    tiles = level.tiles[tuple(points.astype(int).T)]
    lushness = 0.5 + 0.5 * np.sin(0.55 * points[:, 1] + 2 * np.sin(0.31 * points[:, 0]))
    outwards = _outwards(level, points)
    fertile = (
        np.linalg.norm(points[:, None] - np.reshape(bare, (-1, 2)), axis=2).min(axis=1, initial=np.inf)
        > _BARE_RADIUS
    )

    grassy = fertile & np.isin(tiles, (Tile.FLOOR, Tile.SLOPE)) & (outwards[:, 1] > 0.55)
    grassy &= level.distance.at(points) > -0.3  # not under a trial's stone
    planted = grassy & (random.random(len(points)) < 0.08 + 0.14 * lushness)
    planted &= level.distance.at(points - np.array([2.5, 0])) > 1.2
    for place in _kept_clear(level):
        planted &= np.linalg.norm(points - place, axis=1) > 2.5
    sizes = scale * random.uniform(0.17, 0.36, int(planted.sum()))
    props[Shape.PLANT].append(_plants(to_world(points[planted]) + _BEHIND, sizes, theme, random))
    grassy &= random.random(len(points)) < theme.grass * (0.25 + 0.55 * lushness)
    count = int(grassy.sum())
    props[Shape.TUFT].append(
        sprites(
            to_world(points[grassy]) + _BEHIND,
            0.8,
            1.05,
            0.25,
            angle=0.5 * angle_of(outwards[grassy]),
            size=scale * (0.06 + 0.09 * lushness[grassy] * random.random(count)),
            seed=random.random(count),
        )
    )

    draped = fertile & np.isin(tiles, (Tile.CEILING, Tile.OVERHANG)) & (outwards[:, 1] < -0.5)
    draped &= random.random(len(points)) < 0.4 * theme.grass * lushness**2
    draped &= level.distance.at(points + np.array([3.0, 0])) > 1.2
    for asset in level.assets:  # Nothing may hide a hazard.
        if asset.kind in (Kind.STALACTITE, Kind.SPIDER):
            draped &= np.linalg.norm(points - asset.anchor, axis=1) > 2
    count = int(draped.sum())
    lengths = scale * (0.1 + 0.42 * random.random(count) ** 2)
    props[Shape.VINE].append(
        _vines(to_world(points[draped]) + _BEHIND, lengths, random.random(count), lit=0.0)
    )


def _kept_clear(level: Level) -> list[Point]:
    """Where no plant may stand in front of something that matters."""
    kinds = (Kind.MUD_BUBBLE, Kind.GAS_VENT, Kind.CHECKPOINT)
    runs = [as_point(place) for trial in level.trials for place in run_of(trial).tolist()]
    return [asset.anchor for asset in level.assets if asset.kind in kinds] + runs


def _plants(feet: Floats, sizes: Floats, theme: CaveTheme, random: np.random.Generator) -> Rows:
    colours = np.array(theme.foliage)[random.integers(2, size=len(feet))]
    seeds = random.random(len(feet))
    return sprites(feet, 0.8, 1.1, 0.15, size=sizes, colour=colours, seed=seeds, state=(theme.plant,))


def _inlay(
    front: Sheet, theme: CaveTheme, random: np.random.Generator, props: dict[Shape, list[Rows]]
) -> None:
    """Gems, fossils and paintings, too deep in the rock to be taken for anything that matters."""
    inside = front.vertices[..., 3]
    places = _scattered(front, (inside > 0.45) & (inside < 1.6), 1.3, random)
    count = len(places)
    kinds = np.resize(theme.inlays, count)  # in turn, so that neighbours differ
    sizes = np.array([_INLAY_SIZES.get(kind, _USUAL_INLAY) for kind in kinds])
    props[Shape.INLAY].append(
        sprites(
            places,
            1.1,
            1.1,
            1.1,
            angle=random.uniform(-1, 1, count) * np.where(kinds >= Inlay.HAND, 0.35, np.pi),
            size=sizes * random.uniform(0.7, 1.3, count),
            colour=theme.colours.crystal,
            seed=random.random(count),
            state=(kinds,),
        )
    )


def _plant_the_distance(
    layer: Sheet, theme: CaveTheme, random: np.random.Generator, props: dict[Shape, list[Rows]]
) -> None:
    """Giant plants on a layer's ledges, where the haze half hides them."""
    inside, upward = layer.vertices[..., 3], layer.vertices[..., 7]
    feet = _scattered(layer, (inside > 0.03) & (inside < 0.16) & (upward > 0.25), 0.7, random)
    props[Shape.PLANT].append(_plants(feet, random.uniform(0.5, 1.0, len(feet)), theme, random))


def _scattered(
    sheet: Sheet, allowed: NDArray[np.bool_], spacing: float, random: np.random.Generator
) -> Floats:
    """Some of the allowed vertices: one in each block of a chequerboard, so that no two are close."""
    found = random.permutation(np.argwhere(allowed))
    blocks = (found * (sheet.step / (spacing / 2))).astype(int)
    chosen = (blocks[:, 0] % 2 == 0) & ((blocks[:, 1] + blocks[:, 0] // 2) % 3 == 0)
    rows, columns = found[chosen][np.unique(blocks[chosen] @ (1 << 20, 1), return_index=True)[1]].T
    return np.column_stack(
        [
            columns * sheet.step - sheet.margin,
            sheet.margin - rows * sheet.step,
            sheet.vertices[rows, columns, 2],
        ]
    )


def _glow_worms(layer: Sheet, random: np.random.Generator) -> Rows:
    """Constellations on the overhangs of a distant layer."""
    inside, upward = layer.vertices[..., 3], layer.vertices[..., 7]
    colonies = value_noise(inside.shape, (9.0, 9.0), random) > 0.25
    rows, columns = np.nonzero(colonies & (inside > 0) & (inside < 0.25) & (upward < -0.15))
    places = np.stack([columns, -rows, 0 * rows], axis=1) + random.uniform(-0.5, 0.5, (len(rows), 3))
    places = places * layer.step + (-layer.margin, layer.margin, 0.1 - layer.depth)
    colours = np.outer(random.random(len(rows)) ** 2 / (2 + 0.8 * layer.depth), GLOW_WORM)
    return glows(places, 0.016 + 0.005 * layer.depth, colours, 0.35)


def _vines(roots: Floats, length: Floats | float, seed: Floats | float, lit: float) -> Rows:
    return sprites(
        roots, 0.085, length + 0.06, 0.1, angle=HANGING, colour=GLOW_WORM, seed=seed, state=(length, lit)
    )


def _outwards(level: Level, points: Floats) -> Floats:
    """Unit vectors in the world, away from the rock at (..., 2) rows and columns."""
    slopes = [level.distance.at(points + step) - level.distance.at(points - step) for step in 0.5 * np.eye(2)]
    directions = to_world(np.stack(slopes, axis=-1))
    return directions / (np.linalg.norm(directions, axis=-1, keepdims=True) + 1e-9)
