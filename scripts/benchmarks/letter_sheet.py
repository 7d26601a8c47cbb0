"""Inflate characters with the solver and draw them as the toy does, to judge them by eye."""

import argparse
from pathlib import Path

import numpy as np
from PIL import Image
from scipy.spatial.transform import Rotation

from balloon_app import Foil, Skin, World
from balloon_app.base.files import atomic_write
from balloon_app.mesh.geometry import edge_lengths
from balloon_app.render.camera import Camera
from balloon_app.render.context import headless_context
from balloon_app.render.quality import Quality
from balloon_app.scene.colours import METALS, Colour
from balloon_app.scene.frame import BalloonArrays, BalloonView
from balloon_app.scene.looks import LOOKS
from balloon_app.toy.draw.renderer import Renderer
from balloon_app.toy.features.cards.backdrops import backed
from balloon_app.toy.features.cards.card import BACKDROPS
from balloon_app.toy.rules.frame import Frame

EVERYTHING = (
    "ABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789abcdefghijklmnopqrstuvwxyz!?&#@%$€+-=*♥★/()'\",.:;"
    "ÅÇÉÑÖØßéïőąŁΓΔΘΛΞΣΦΨΩάβλξБДЖЗИЙЛФЦЩЫЮЯджфё"
)
TICKS = 40
CENTER = (0.0, 0.7, 0.0)  # m
VIEW_RADIUS = 0.25  # m


def inflated(skin: Skin, colour: Colour) -> BalloonView:
    """At rest, and turned back to face the eye."""
    world = World(gravity=(0, 0, 0), floor=None)
    balloon = world.add(skin, Foil())
    world.step(TICKS)
    points = balloon.positions - balloon.positions.mean(axis=0)
    points = Rotation.align_vectors(skin.vertices - skin.vertices.mean(axis=0), points)[0].apply(points)
    return BalloonView(
        key=1,
        skin=skin,
        positions=(points - (points.min(axis=0) + points.max(axis=0)) / 2 + CENTER).astype(np.float32),
        rest_lengths=edge_lengths(skin.vertices, skin.edges),
        center=CENTER,
        radius=float(np.cbrt(balloon.volume / (4 / 3 * np.pi))),
        rotation=np.eye(3),
        neck=0,
        look=LOOKS["foil"],
        colour=colour,
        painted=skin.colours is not None,
    )


def draw_sheet(skins: list[Skin], tile: int, across: int) -> Image.Image:
    renderer, camera = Renderer(headless_context(), Quality.MEDIUM), Camera()
    sheet = Image.new("RGB", (across * tile, -(-len(skins) // across) * tile))
    colours = list(METALS.values())
    for number, skin in enumerate(skins):
        row, column = divmod(number, across)
        frame = Frame(
            0.0, CENTER, VIEW_RADIUS, BalloonArrays.of([inflated(skin, colours[row % len(colours)])])
        )
        camera.follow(frame)
        picture = backed(renderer.cut_out(frame, camera, (tile, tile)), BACKDROPS["night"])
        sheet.paste(picture, (column * tile, row * tile))
    return sheet


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("text", nargs="?", default=EVERYTHING)
    parser.add_argument("-o", "--output", type=Path, required=True, help="the sheet, a .png")
    parser.add_argument("--font", type=Path)
    parser.add_argument("--tile", type=int, default=160, help="pixels")
    parser.add_argument("--across", type=int, default=13)
    parser.add_argument("--force", action="store_true", help="replace the sheet if it exists")
    options = parser.parse_args()
    if options.output.exists() and not options.force:
        parser.error(f"{options.output} exists: add --force to replace it")
    skins = [Skin.letter(character, font=options.font) for character in options.text]
    with atomic_write(options.output) as scratch:
        draw_sheet(skins, options.tile, options.across).save(scratch)


if __name__ == "__main__":
    main()
