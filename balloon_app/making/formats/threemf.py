"""3MF, through lib3mf. trimesh drops its colours, and Assimp finds nothing in a slicer's project."""

import re
import tempfile
from collections.abc import Iterator
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from balloon_app.base.errors import UserError
from balloon_app.base.optional import require
from balloon_app.making.formats.archive import members_of, unpack
from balloon_app.making.formats.references import References
from balloon_app.making.model import MAX_PARTS, Part, check_count
from balloon_app.making.paint import Texture, Wrap
from balloon_app.mesh.geometry import Floats, Indices

_WRAPS = {0: Wrap.REPEAT, 1: Wrap.MIRROR}  # by tile style


def read_3mf(data: bytes, files: References) -> list[Part]:
    require("lib3mf", "reading 3MF")
    import lib3mf

    for path, member in members_of(data).items():  # Within the limits, before lib3mf unpacks anything.
        if re.search(rb"(?:paint_color|mmu_segmentation)=", unpack(member)) and path.endswith(".model"):
            files.lose("the filaments that were painted on in a slicer are not read")
    try:
        model = lib3mf.get_wrapper().CreateModel()
        with tempfile.TemporaryDirectory() as folder:  # From memory, it takes the bytes one by one.
            (path_on_disk := Path(folder) / "model.3mf").write_bytes(data)
            model.QueryReader("3mf").ReadFromFile(str(path_on_disk))
        return _read_build(model, files)
    except lib3mf.ELib3MFException as error:
        raise UserError(
            f"it is damaged ({error!s:.120}): if a slicer opens it, export it from there as STL"
        ) from None
    except OSError as error:
        raise UserError(f"its reader could not be run ({error.strerror})") from None


def _read_build(model: Any, files: References) -> list[Part]:
    @cache
    def parts_of(number: int) -> list[Part]:
        return _mesh_parts(model, model.GetMeshObjectByID(number), files)

    parts, count, items = [], 0, model.GetBuildItems()
    while items.MoveNext():
        item = items.GetCurrent()
        for number, pose in _placed(model, item.GetObjectResource(), _matrix(item.GetObjectTransform())):
            for part in parts_of(number):
                check_count(count := count + len(part.corners))
                parts.append(replace(part, corners=part.corners @ pose[:3, :3] + pose[3, :3]))
            check_count(len(parts), "parts", MAX_PARTS)
    return parts


def _placed(model: Any, root: Any, pose: Floats) -> Iterator[tuple[int, Floats]]:
    """Each mesh's number under an object, and its matrix."""
    waiting, seen = [(root, pose)], 0
    while waiting:
        thing, pose = waiting.pop()
        check_count(seen := seen + 1, "parts", MAX_PARTS)
        if thing.IsComponentsObject():
            group = model.GetComponentsObjectByID(thing.GetUniqueResourceID())
            for component in map(group.GetComponent, range(group.GetComponentCount())):
                waiting.append((component.GetObjectResource(), _matrix(component.GetTransform()) @ pose))
        # Supports, and a slicer's modifiers, are no part of the model.
        elif thing.IsMeshObject() and thing.GetType().name == "Model":
            yield thing.GetUniqueResourceID(), pose


def _matrix(transform: Any) -> Floats:
    """For points as rows."""
    return np.column_stack([np.frombuffer(transform, np.float32).reshape(4, 3), (0, 0, 0, 1)])


def _table(records: list[Any], kind: type, width: int) -> NDArray[Any]:
    return np.frombuffer(b"".join(map(bytes, records)), kind).reshape(-1, width)


def _mesh_parts(model: Any, mesh: Any, files: References) -> list[Part]:
    """One for each group of colours."""
    check_count(mesh.GetTriangleCount())
    corners = _table(mesh.GetVertices(), np.float32, 3).astype(float)[
        _table(mesh.GetTriangleIndices(), np.uint32, 3)
    ]
    # Each row is a group, then three entries.
    properties = _table(mesh.GetAllTriangleProperties(), np.uint32, 4).astype(np.int64)
    group, entry, has_default = mesh.GetObjectLevelProperty()
    if has_default:
        properties[properties[:, 0] == 0] = group, entry, entry, entry
    return [
        _painted(
            Part(corners[properties[:, 0] == group]),
            model,
            group,
            properties[properties[:, 0] == group, 1:],
            files,
        )
        for group in np.unique(properties[:, 0]).tolist()
    ]


def _painted(part: Part, model: Any, group: int, entries: Indices, files: References) -> Part:
    """A 3MF colour's alpha is for blending layers, and CAD programs write 0 there, so it is not opacity."""
    if group == 0:
        return part
    used, places = np.unique(entries, return_inverse=True)
    match model.GetPropertyTypeByID(group).name:
        case "BaseMaterial":
            colour_of = model.GetBaseMaterialGroupByID(group).GetDisplayColor
        case "Colors":
            colour_of = model.GetColorGroupByID(group).GetColor
        case "TexCoord":
            coordinates = model.GetTexture2DGroupByID(group)
            uv = _table(list(map(coordinates.GetTex2Coord, used.tolist())), np.float64, 2)
            source = coordinates.GetTexture2D()
            attached = source.GetAttachment()
            picture = files.picture(attached.GetPath(), lambda: bytes(attached.WriteToBuffer()))
            picture()  # Now, while lib3mf still holds it.
            across, down = (_WRAPS.get(style, Wrap.CLAMP) for style in source.GetTileStyleUV())
            return replace(part, uv=uv[places], texture=Texture(picture, wraps=(across, down)))
        case _:
            files.lose("mixed and layered materials are not read")
            return part
    return replace(part, colours=_table(list(map(colour_of, used.tolist())), np.uint8, 4)[places, :3] / 255)
