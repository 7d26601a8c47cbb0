"""The skins that come with the toy. scripts/make_assets/meshes.py makes them."""

from functools import cache
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from balloon_app.mesh.skin import Skin

SHAPES = ("heart", "star", "ring", "dog")


@cache
def load_shape(name: str) -> "Skin":
    """One of SHAPES: 2,562 vertices, 0.34 m on its longest side, facing +z."""
    from balloon_app.mesh.shipped import read_shipped
    from balloon_app.mesh.skin import Skin

    if name not in SHAPES:
        raise ValueError(f"the shape must be one of {', '.join(SHAPES)}, not {name!r}")
    return Skin(*read_shipped(name))


@cache
def plain_shape(name: str) -> "Skin":
    """Without the colours of its file, so that it takes the balloon's."""
    from balloon_app.mesh.skin import Skin

    return Skin(load_shape(name).vertices, load_shape(name).faces)
