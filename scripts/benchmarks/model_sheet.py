"""Inflate every model in a folder. Prints a table, and draws each model, its skin, and the skin settled."""

import argparse
import os
import tempfile
import time
from pathlib import Path

import numpy as np
from PIL import Image, ImageDraw, ImageFont
from scipy.spatial.transform import Rotation

from balloon_app import Skin, World
from balloon_app.base.errors import UserError
from balloon_app.base.files import atomic_write
from balloon_app.making.formats.reading import read_parts, unwrapped
from balloon_app.making.formats.references import Folder
from balloon_app.making.shaping.cloud import colours_near, sample
from balloon_app.making.shaping.visible import visible
from balloon_app.making.shaping.wrap import corner_angles, count_crossings
from balloon_app.mesh import MODEL_SUFFIXES
from balloon_app.mesh.geometry import Floats, Indices, edge_lengths, face_vectors, fitted, unit_rows
from balloon_app.scene.kinds.wobbly import soft_material
from balloon_app.scene.tuning import Tuning

SIZE = 0.3  # m
TILE = 210  # pixels
CAPTION = 22  # pixels
MODELS_ACROSS = 3
SETTLING_TICKS = 180
VIEW = Rotation.from_euler("yx", (-30, 22), degrees=True)
LIGHT = unit_rows(np.array([-0.4, 0.6, 0.7]))
PAPER, INK, BARE = (246, 244, 240), (40, 40, 48), (0.93, 0.5, 0.42)
COLUMNS = (
    "Model",
    "Faces",
    "Seconds",
    "Vertices",
    "Handles",
    "1% angle",
    "Edges / mean",
    "Crossings",
    "Distance",
    "Settled RMS",
)


def draw(corners: Floats, colours: Floats | None) -> Image.Image:
    """Flat-shaded triangles, or points, from back to front. The model is 1 long."""
    corners = VIEW.apply(corners.reshape(-1, 3)).reshape(corners.shape)
    tints = np.broadcast_to(BARE if colours is None else colours, (len(corners), 3))
    if corners.shape[1] == 1:
        corners = corners + 0.008 * np.array([(-1, -1, 0), (1, -1, 0), (0, 1, 0)])
    normals = unit_rows(face_vectors(corners.reshape(-1, 3), np.arange(corners.size // 3).reshape(-1, 3)))
    light = 0.35 + 0.65 * np.clip(normals @ LIGHT * np.sign(normals[:, 2]), 0, 1)
    fills = (255 * tints * light[:, None]).astype(int).tolist()
    places = (TILE * (1 + corners[..., :2] * (1.3, -1.3))).reshape(-1, 6).tolist()
    picture = Image.new("RGB", (2 * TILE, 2 * TILE), PAPER)
    pen = ImageDraw.Draw(picture)
    for face in np.argsort(corners[..., 2].mean(axis=1)):
        pen.polygon(places[face], tuple(fills[face]))
    return picture.reduce(2)


def draw_skin(vertices: Floats, faces: Indices, colours: Floats | None) -> Image.Image:
    return draw(vertices[faces] / SIZE, None if colours is None else colours[faces].mean(axis=1))


def split_large(corners: Floats, longest: float = 0.06) -> Floats:
    """Halve long triangles, which sorting by depth would draw wrongly."""
    done = []
    while corners.shape[1] == 3 and 0 < len(corners) < 200_000:
        sides = np.linalg.norm(np.roll(corners, -1, axis=1) - corners, axis=2)
        large = sides.max(axis=1) > longest
        done.append(corners[~large])
        order = (sides[large].argmax(axis=1)[:, None] + np.arange(3)) % 3
        a, b, c = np.take_along_axis(corners[large], order[..., None], axis=1).swapaxes(0, 1)
        corners = np.concatenate(
            [np.stack([a, (a + b) / 2, c], axis=1), np.stack([(a + b) / 2, b, c], axis=1)]
        )
    return np.concatenate([*done, corners])


def settle(skin: Skin) -> Floats:
    """The skin in the toy's own material, moved and turned back onto its first shape."""
    world = World(gravity=(0, 0, 0), floor=None)
    balloon = world.add(skin, soft_material(Tuning()))
    world.step(SETTLING_TICKS)
    middle, settled = skin.vertices.mean(axis=0), balloon.positions - balloon.positions.mean(axis=0)
    return np.asarray(Rotation.align_vectors(skin.vertices - middle, settled)[0].apply(settled) + middle)


def examine(path: Path, vertices: int, settling: bool) -> tuple[list[str], list[Image.Image]]:
    started = time.process_time()
    skin = Skin.load(path, vertices, SIZE)
    seconds = time.process_time() - started
    parts = visible(read_parts(*unwrapped(path.suffix.lower(), path.read_bytes(), Folder(path.parent))))
    cloud, source = sample(parts), np.concatenate([part.corners for part in parts])
    shown = split_large(fitted(source.reshape(-1, 3), 1).reshape(source.shape))
    tiles = [
        draw(shown, colours_near(cloud, parts, shown.mean(axis=1))),
        draw_skin(skin.vertices, skin.faces, skin.colours),
    ]
    change = "–"
    if settling:
        settled = settle(skin)
        tiles.append(draw_skin(settled, skin.faces, skin.colours))
        change = f"{np.sqrt(((settled - skin.vertices) ** 2).sum(axis=1).mean()) / SIZE:.1%}"
    lengths = edge_lengths(skin.vertices, skin.edges)
    return [
        f"{len(source):,}" + (" points" if cloud.gap else ""),
        f"{seconds:.1f}",
        f"{len(skin.vertices):,}",
        str(1 - (len(skin.vertices) - len(skin.edges) + len(skin.faces)) // 2),
        f"{np.quantile(corner_angles(skin.vertices, skin.faces), 0.01):.0f}°",
        f"{lengths.min() / lengths.mean():.2f}–{lengths.max() / lengths.mean():.2f}",
        str(count_crossings(skin.vertices, skin.faces)),
        f"{np.median(cloud.distances(skin.vertices / SIZE)):.1%}",
        change,
    ], tiles


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("-o", "--output", type=Path, required=True, help="the contact sheet, a .png")
    parser.add_argument("--vertices", type=int, default=2562)
    parser.add_argument("--no-settling", action="store_true", help="leave out the solver")
    parser.add_argument("--force", action="store_true", help="replace the sheet if it exists")
    options = parser.parse_args()
    paths = sorted(path for path in options.folder.glob("*") if path.suffix.lower() in MODEL_SUFFIXES)
    if not paths:
        parser.error(f"there are no models in {options.folder}")
    if options.output.exists() and not options.force:
        parser.error(f"{options.output} exists: add --force to replace it")

    width, height = 3 * TILE, TILE + CAPTION
    sheet = Image.new("RGB", (MODELS_ACROSS * width, -(-len(paths) // MODELS_ACROSS) * height), PAPER)
    print("| " + " | ".join(COLUMNS) + " |\n" + "|---" * len(COLUMNS) + "|")
    with tempfile.TemporaryDirectory() as empty_cache:
        os.environ["BALLOON_CACHE_DIR"] = empty_cache
        for number, path in enumerate(paths):
            try:
                cells, tiles = examine(path, options.vertices, not options.no_settling)
            except UserError as error:
                cells, tiles = [str(error)], []
            print("| " + " | ".join([path.name, *cells]) + " |", flush=True)
            left, top = number % MODELS_ACROSS * width, number // MODELS_ACROSS * height
            for column, tile in enumerate(tiles):
                sheet.paste(tile, (left + column * TILE, top + CAPTION))
            caption = path.name if tiles else f"{path.name}: refused"
            ImageDraw.Draw(sheet).text((left + 8, top + 4), caption, INK, ImageFont.load_default(15))
    with atomic_write(options.output) as scratch:
        sheet.save(scratch)


if __name__ == "__main__":
    main()
