"""A balloon's colour and ink as other programs take them. The face is drawn by a shader, and is left out."""

from collections.abc import Iterable

import numpy as np
from PIL import Image

from balloon_app.mesh.geometry import Floats, Indices
from balloon_app.mesh.skin import Skin
from balloon_app.mesh.texture import Pixels, SkinTexture, baked_texture
from balloon_app.scene.decor.art import photo_of
from balloon_app.scene.decor.decoration import PenLine, Stamp
from balloon_app.scene.decor.home import front_of, home_skin
from balloon_app.scene.decor.inking import ink_at
from balloon_app.scene.decor.tiles import tile_grid
from balloon_app.scene.frame import BalloonView


def baked_colours(balloon: BalloonView) -> Floats:
    """(n, 3) sRGB from 0 to 1, at the vertices."""
    skin, plain = balloon.skin, _plain_colours(balloon)
    if not balloon.decoration.marks:
        return plain
    faces, corners = np.divmod(np.unique(skin.faces, return_index=True)[1][:, None], 3)
    weights = np.eye(3, dtype=np.float32)[corners]
    ink = (
        ink_at(home_skin(skin), balloon.decoration.marks, None, faces, weights, _spacing(skin, 1))[:, 0] / 255
    )
    return np.asarray(np.clip(plain * (1 - ink[:, 3:]) + ink[:, :3], 0, 1))


def baked_skin_texture(balloon: BalloonView) -> SkinTexture | None:
    """None if `baked_colours` holds all that there is."""
    skin, marks = balloon.skin, balloon.decoration.marks
    if not marks:
        return balloon.texture and _opaque(balloon.texture, balloon)
    plain = 255 * _plain_colours(balloon)[skin.faces]

    def colours_at(faces: Indices, weights: Floats) -> Pixels:
        found = np.repeat(faces[:, None], len(weights), axis=1)
        each = np.tile(weights.astype(np.float32), (len(faces), 1, 1))
        ink = ink_at(home_skin(skin), marks, balloon.texture, found, each, _spacing(skin, len(weights)))
        mixed = (weights @ plain[faces]) * (1 - ink[..., 3:] / 255) + ink[..., :3]
        return np.asarray(np.clip(mixed + 0.5, 0, 255), np.uint8)

    return baked_texture(len(skin.faces), colours_at)


def _opaque(texture: SkinTexture, balloon: BalloonView) -> SkinTexture:
    if not texture.partial:
        return texture
    pixels, alpha = texture.pixels[..., :3], texture.pixels[..., 3:] / np.float32(255)
    if not balloon.painted:
        pixels = np.rint(alpha * pixels + (1 - alpha) * 255 * np.array(balloon.colour, np.float32))
    return SkinTexture(pixels.astype(np.uint8), texture.uv)


def _plain_colours(balloon: BalloonView) -> Floats:
    own = balloon.skin.colours if balloon.painted else None
    return np.broadcast_to(balloon.colour if own is None else own, balloon.skin.vertices.shape)


def _spacing(skin: Skin, samples_per_face: int) -> float:
    return home_skin(skin).girth * float(np.sqrt(4 * np.pi / (len(skin.faces) * samples_per_face)))


def ready_to_decorate(skins: Iterable[Skin]) -> None:
    """Work out what a first face and a first mark on these skins need, which is kept for when they come."""
    for skin in skins:
        _ = tile_grid(skin), home_skin(skin).front, home_skin(skin).corner_spots


def warm_up_ink() -> None:
    """Compile or load the kernels, so that the first mark does not wait. Needs no GL."""
    skin = Skin.icosphere(0)
    line = PenLine(np.ones((1, 2, 3), np.float32), 10.0, None)
    stamp = Stamp(photo_of(Image.new("RGBA", (1, 1))), front_of(skin, 50))
    texture = SkinTexture(np.zeros((2, 2, 3), np.uint8), np.zeros((len(skin.faces), 3, 2), np.float32))
    next(tile_grid(skin).inked(np.arange(1), (line, stamp), texture))
