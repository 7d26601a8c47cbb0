"""A file as a skin. A model is read, sampled, wrapped and painted; a picture is cut out and sewn."""

import os
from collections.abc import Callable
from pathlib import Path

import numpy as np

from balloon_app.base.errors import UserError, checked_integer, checked_number
from balloon_app.making import cache
from balloon_app.making.formats.names import name_problem
from balloon_app.making.formats.references import Folder, read_file
from balloon_app.mesh import PICTURE_SUFFIXES
from balloon_app.mesh.checks import SIZE_RANGE, VERTEX_RANGE
from balloon_app.mesh.geometry import MeshArrays, fitted

_UPRIGHT = {"y": np.eye(3), "z": np.array([(1, 0, 0), (0, 0, -1), (0, 1, 0)])}


def load_model(
    path: str | os.PathLike[str],
    vertices: int,
    size: float,
    up: str,
    progress: Callable[[float], object] | None,
) -> tuple[MeshArrays, list[str]]:
    """The skin, and what the user should be told of it, such as colour that was left out."""
    vertices = checked_integer("vertices", vertices, *VERTEX_RANGE)
    size = checked_number("size", size, *SIZE_RANGE, "m")
    if not isinstance(up, str) or up.lower() not in _UPRIGHT:
        raise ValueError(f"up must be 'y' or 'z', not {up!r}")
    if not isinstance(path, str | os.PathLike):
        raise ValueError(f"path must be the name of a file, not {path!r:.60}")
    if progress is not None and not callable(progress):
        raise ValueError(f"progress must be a function or None, not {progress!r:.60}")
    report = progress or (lambda _: None)
    report(0.0)
    try:
        skin, notes = _unit_skin(Path(path), vertices, report)
    except UserError as error:
        raise UserError(f"cannot inflate {path}: {error}") from None
    except MemoryError:
        raise UserError(f"cannot inflate {path}: there is not enough memory") from None
    report(1.0)
    turn = _UPRIGHT["y" if Path(path).suffix.lower() in PICTURE_SUFFIXES else up.lower()]
    placed = skin._replace(vertices=fitted(skin.vertices @ turn, size))
    if skin.filled is not None:  # A picture's skin is centred and of unit size already.
        placed = placed._replace(filled=skin.filled * size)
    return placed, [f"{Path(path).name}: {note}" for note in notes]


def _unit_skin(path: Path, count: int, report: Callable[[float], object]) -> tuple[MeshArrays, list[str]]:
    if problem := name_problem(path.name):
        raise UserError(problem)
    suffix = path.suffix.lower()
    data = read_file(path)
    if suffix in PICTURE_SUFFIXES:
        from balloon_app.making.pictures.printing import printed_skin

        printed = printed_skin(data, suffix, count, 1.0)
        return printed.mesh, printed.notes
    entry = cache.entry_path(data, suffix, count)
    if known := cache.recall(entry, Folder(path.parent)):
        return known

    # Late, so that a model from the cache does not wait for scipy and numba.
    from balloon_app.making.formats.reading import read_parts, unwrapped
    from balloon_app.making.shaping.cloud import colours_near, sample
    from balloon_app.making.shaping.texturing import texture_near
    from balloon_app.making.shaping.visible import visible
    from balloon_app.making.shaping.wrap import wrap

    report(0.05)
    folder = Folder(path.parent)
    suffix, data, files = unwrapped(suffix, data, folder)
    with np.errstate(all="ignore"):
        parts = visible(read_parts(suffix, data, files))
    del data
    report(0.15)
    cloud = sample(parts)
    report(0.25)
    vertices, faces = wrap(cloud, count, lambda share: report(0.25 + 0.7 * share))
    colours = colours_near(cloud, parts, vertices)
    texture = None if colours is None else texture_near(cloud, parts, vertices, faces)
    skin = MeshArrays(vertices, faces, colours, texture)
    cache.remember(entry, folder, skin, files.notes())
    return skin, files.notes()
