"""The bubbles of a twisted figure as one mesh, to export."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from balloon_app.mesh.geometry import Floats, Indices
from balloon_app.mesh.skin import Skin
from balloon_app.mesh.texture import SkinTexture
from balloon_app.scene.decor.baking import baked_colours, baked_skin_texture
from balloon_app.scene.decor.decoration import BARE
from balloon_app.scene.frame import BalloonView

BEAD_RADIUS = 0.009  # m: it stands for a knot or a twist, and reaches the next, so that a print is one piece
PLAIN_WIDTH = 4  # texels for a part without ink


def with_beads(bubbles: Sequence[BalloonView]) -> list[BalloonView]:
    ends = [(bubble, bubble.positions[end.vertex]) for bubble in bubbles for end in bubble.ends]
    bead = Skin.icosphere(1, BEAD_RADIUS)
    beads = (replace(one, skin=bead, positions=bead.vertices + at, decoration=BARE) for one, at in ends)
    return [*bubbles, *beads]


def joined_mesh(parts: Sequence[BalloonView]) -> tuple[Floats, Indices]:
    starts = np.cumsum([0, *(len(part.positions) for part in parts[:-1])])
    faces = np.vstack([part.skin.faces + start for part, start in zip(parts, starts, strict=True)])
    return np.vstack([part.positions for part in parts]), faces


def joined_colours(parts: Sequence[BalloonView]) -> Floats:
    return np.vstack([baked_colours(part) for part in parts])


def joined_texture(parts: Sequence[BalloonView]) -> SkinTexture | None:
    """The parts' own, side by side. None if `joined_colours` holds all that there is."""
    found = [baked_skin_texture(part) for part in parts]
    if len(found) == 1 or not any(found):
        return found[0]
    textures = [texture or _plain(part) for texture, part in zip(found, parts, strict=True)]
    sizes = np.array([texture.pixels.shape[1::-1] for texture in textures])
    lefts, whole = np.r_[0, sizes[:-1, 0].cumsum()], (sizes[:, 0].sum(), sizes[:, 1].max())
    pixels, uv = np.zeros((*whole[::-1], 3), np.uint8), []
    for texture, (width, height), left in zip(textures, sizes, lefts, strict=True):
        pixels[:height, left : left + width] = texture.pixels
        uv.append((texture.uv * (width, height) + (left, 0)) / whole)
    return SkinTexture(pixels, np.vstack(uv).astype(np.float32))


def _plain(part: BalloonView) -> SkinTexture:
    pixels = np.full((PLAIN_WIDTH, PLAIN_WIDTH, 3), np.rint(255 * np.array(part.colour)), np.uint8)
    return SkinTexture(pixels, np.full((len(part.skin.faces), 3, 2), 0.5, np.float32))
