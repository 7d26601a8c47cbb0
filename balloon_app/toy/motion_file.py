"""Frames of the toy as the tracks of a GLB."""

from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path

import numpy as np
from PIL import Image

from balloon_app.base.errors import UserError
from balloon_app.making.motion import MAX_BYTES, Track, write_motion
from balloon_app.scene.decor.baking import baked_colours, baked_skin_texture
from balloon_app.scene.frame import BalloonView, Points
from balloon_app.toy.rules.frame import Frame

# How metallic and how rough each look is.
_SURFACES = {
    "foil": (1.0, 0.22),
    "chrome": (1.0, 0.12),
    "pearl": (0.3, 0.3),
    "matt": (0.0, 0.55),
    "clear": (0.0, 0.08),
}
_USUAL_SURFACE = (0.0, 0.35)
PRINTED_METAL = 0.4  # at most, so that the print shows
CLEAR_OPACITY = 0.25


def write_frames(path: Path, frames: Iterable[Frame], rate: float) -> None:
    """Each balloon is there for as long as it lives. Scraps, strings and confetti are left out."""
    lives: dict[int, tuple[int, BalloonView, list[Points]]] = {}
    held = 0  # bytes
    for number, frame in enumerate(frames):
        for view in frame.balloons:
            lives.setdefault(view.key, (number, view, []))[2].append(view.positions)
            held += view.positions.nbytes
        if held > MAX_BYTES:
            raise UserError(f"the motion would take more than {MAX_BYTES >> 20} MB: lower --seconds")
    if not lives:
        raise UserError("there is no balloon to write the motion of")
    write_motion(path, [_track(*life) for life in lives.values()], rate)


def _track(start: int, view: BalloonView, positions: list[Points]) -> Track:
    (metallic, roughness), texture = _SURFACES.get(view.look.name, _USUAL_SURFACE), baked_skin_texture(view)
    track = Track(
        np.array(positions),
        view.skin.faces,
        metallic=min(metallic, PRINTED_METAL) if texture else metallic,
        roughness=roughness,
        opacity=CLEAR_OPACITY if view.look.glassy else 1.0,
        start=start,
        name=f"balloon {view.key}",
    )
    if texture:
        return replace(track, texture=Image.fromarray(texture.pixels), uv=texture.uv)
    return replace(track, colours=baked_colours(view) if view.painted else view.colour)
