"""The scene in a glTF or GLB file, posed as a viewer would first show it.

trimesh ignores skins, drops fans, misreads quantised positions, and takes linear colours for sRGB.
"""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np
from scipy.spatial.transform import Rotation

from balloon_app.base.errors import UserError
from balloon_app.making.formats.gltf_data import Document, Json
from balloon_app.making.formats.polygons import checked_indices
from balloon_app.making.formats.references import References
from balloon_app.making.model import FAINT, MAX_PARTS, Part, check_count
from balloon_app.making.paint import Texture, Wrap, is_black, to_srgb
from balloon_app.mesh.geometry import Floats, Indices

_POINTS, _TRIANGLES, _STRIP, _FAN = 0, 4, 5, 6


def read_gltf(data: bytes, files: References) -> list[Part]:
    try:
        return _read_scene(Document(data, files))
    except UserError:
        raise
    except (LookupError, TypeError, ValueError, AttributeError, OverflowError) as error:
        raise UserError(f"it is damaged: its glTF structure is not valid ({error!r:.80})") from None


def _read_scene(document: Document) -> list[Part]:
    nodes = document.json.get("nodes") or [
        {"mesh": mesh} for mesh in range(len(document.json.get("meshes", ())))
    ]
    roots = sorted(set(range(len(nodes))) - {child for node in nodes for child in node.get("children", ())})
    shown = roots
    if document.json.get("scenes"):
        shown = document.item("scenes", document.json.get("scene", 0)).get("nodes") or roots
    poses = dict(_walk(nodes, roots))
    parts: list[Part] = []
    count = 0
    hidden = dict(_walk(nodes, [index for index, node in enumerate(nodes) if _is_hidden(node)]))
    for index, pose in _walk(nodes, shown):
        node = nodes[index]
        if "mesh" not in node or index in hidden:
            continue
        mesh = document.item("meshes", node["mesh"])
        for primitive in mesh["primitives"]:
            if "POSITION" not in primitive["attributes"]:
                continue
            primitive = document.decompressed(primitive)
            vertices = _morphed(document, primitive, node.get("weights") or mesh.get("weights") or [])
            faces = _faces(document, primitive, len(vertices))
            placements = _instances(document, node)
            count += len(faces) * len(placements)
            check_count(count)
            check_count(len(parts) + len(placements), "parts", MAX_PARTS)
            if "skin" in node and "JOINTS_0" in primitive["attributes"]:
                vertices, placements = (
                    _skinned(document, primitive, node["skin"], poses, vertices),
                    [np.eye(4)],
                )
            else:
                placements = [pose @ placement for placement in placements]
            part = painted(document, primitive, vertices, faces)
            parts += [replace(part, corners=_moved(placement, part.corners)) for placement in placements]
    return parts


def _is_hidden(node: Json) -> bool:
    return not node.get("extensions", {}).get("KHR_node_visibility", {}).get("visible", True)


def _walk(nodes: list[Json], roots: list[int]) -> Iterator[tuple[int, Floats]]:
    """Each node under these roots, with its matrix in the world."""
    waiting, seen = [(root, np.eye(4)) for root in roots], 0
    while waiting:
        index, parent = waiting.pop()
        if (seen := seen + 1) > len(nodes) + MAX_PARTS:
            raise UserError("it is damaged: its nodes form a loop")
        pose = parent @ _matrix(nodes[index])
        yield index, pose
        waiting += [(child, pose) for child in nodes[index].get("children", ())]


def _matrix(node: Json) -> Floats:
    if "matrix" in node:
        return np.array(node["matrix"], float).reshape(4, 4).T
    matrix = np.eye(4)
    if any(node.get("rotation", ())):
        matrix[:3, :3] = Rotation.from_quat(node["rotation"]).as_matrix()
    matrix[:3, :3] *= node.get("scale", 1)
    matrix[:3, 3] = node.get("translation", 0)
    return matrix


def _moved(matrix: Floats, points: Floats) -> Floats:
    return np.asarray(np.einsum("...ij,...j->...i", matrix[..., :3, :3], points) + matrix[..., :3, 3])


def _instances(document: Document, node: Json) -> list[Floats]:
    attributes = node.get("extensions", {}).get("EXT_mesh_gpu_instancing", {}).get("attributes", {})
    columns = {name.lower(): document.values(index) for name, index in attributes.items()}
    count = min(map(len, columns.values()), default=1)
    check_count(count, "parts", MAX_PARTS)
    return [_matrix({name: values[row] for name, values in columns.items()}) for row in range(count)]


def _morphed(document: Document, primitive: Json, weights: list[float]) -> Floats:
    vertices = document.values(primitive["attributes"]["POSITION"])
    for weight, target in zip(weights, primitive.get("targets", ()), strict=False):
        if weight and "POSITION" in target:
            vertices += weight * document.values(target["POSITION"])
    return vertices


def _skinned(
    document: Document, primitive: Json, index: int, poses: dict[int, Floats], vertices: Floats
) -> Floats:
    skin = document.item("skins", index)
    bones = np.array([poses[joint] for joint in skin["joints"]])
    if "inverseBindMatrices" in skin:
        bones = (
            bones
            @ document.values(skin["inverseBindMatrices"]).reshape(-1, 4, 4).swapaxes(1, 2)[: len(bones)]
        )
    joints, weights = (document.values(primitive["attributes"][name]) for name in ("JOINTS_0", "WEIGHTS_0"))
    weights[weights.sum(axis=1) == 0, 0] = 1
    weights /= weights.sum(axis=1, keepdims=True)
    return np.sum(
        [weights[:, [k]] * _moved(bones[joints[:, k].astype(int)], vertices) for k in range(4)], axis=0
    )


def _faces(document: Document, primitive: Json, vertex_count: int) -> Indices:
    """Triangles, or points as (n, 1). Lines give none."""
    order = np.arange(vertex_count)
    if "indices" in primitive:
        order = checked_indices(document.values(primitive["indices"]).ravel(), vertex_count)
    mode = primitive.get("mode", _TRIANGLES)
    if mode in (_STRIP, _FAN) and len(order) > 2:
        first = order[:-2] if mode == _STRIP else np.full(len(order) - 2, order[0])
        return np.stack([first, order[1:-1], order[2:]], axis=1)
    if mode == _POINTS:
        return order[:, None]
    return order[: len(order) // 3 * 3 if mode == _TRIANGLES else 0].reshape(-1, 3)


_WRAPS = {33071: Wrap.CLAMP, 33648: Wrap.MIRROR}


def painted(document: Document, primitive: Json, vertices: Floats, faces: Indices) -> Part:
    attributes, material = primitive["attributes"], document.optional("materials", primitive.get("material"))
    modern = material.get("pbrMetallicRoughness", {})
    older = material.get("extensions", {}).get("KHR_materials_pbrSpecularGlossiness", {})
    factor = modern.get("baseColorFactor") or older.get("diffuseFactor")
    chosen = modern.get("baseColorTexture") or older.get("diffuseTexture")
    linear = None if factor is None else np.array(factor, float)[:3].reshape(3)
    opacity: Floats | float = float([*(factor or ()), 1, 1, 1, 1][3])
    if "COLOR_0" in attributes:
        tints = document.values(attributes["COLOR_0"])[faces]
        linear = tints[..., [0, 1, 2]] * (1 if linear is None else linear)
        opacity = opacity * tints[..., 3:] if tints.shape[-1] == 4 else opacity
    uv, texture = _texture(document, attributes, chosen)
    mode = material.get("alphaMode")
    stencil = texture if mode in ("BLEND", "MASK") else None
    # Scans and other unlit models are often black, with all their colour in the glow.
    glow = material.get("emissiveFactor")
    if glow and any(glow) and (is_black(factor) or not (factor or chosen or linear is not None)):
        linear = np.array(glow, float).reshape(3)
        glow_uv, texture = _texture(document, attributes, material.get("emissiveTexture"))
        uv = uv if glow_uv is None else glow_uv
    return Part(
        vertices[faces],
        None if linear is None else to_srgb(linear),
        None if uv is None else uv[faces],
        texture,
        opacity if mode in ("BLEND", "MASK") else 1.0,
        stencil,
        float(material.get("alphaCutoff", 0.5)) if mode == "MASK" else FAINT,
    )


def _texture(document: Document, attributes: Json, use: Json | None) -> tuple[Floats | None, Texture | None]:
    """Each vertex's place on a material's texture, and the texture."""
    if not use:
        return None, None
    change = use.get("extensions", {}).get("KHR_texture_transform", {})
    channel = f"TEXCOORD_{change.get('texCoord', use.get('texCoord', 0))}"
    texture = document.optional("textures", use.get("index"))
    picture = document.picture(texture)
    if picture is None or channel not in attributes:
        document.files.lose("a texture has no picture, or no places on its mesh")
        return None, None
    cosine, sine = np.cos(change.get("rotation", 0)), np.sin(change.get("rotation", 0))
    turned = np.array([[cosine, sine], [-sine, cosine]]) * change.get("scale", 1)
    mapping = np.column_stack([turned, change.get("offset", (0, 0))]).astype(float)
    sampler = document.optional("samplers", texture.get("sampler"))
    across, down = (_WRAPS.get(sampler.get(name, 0), Wrap.REPEAT) for name in ("wrapS", "wrapT"))
    return document.values(attributes[channel])[:, [0, 1]], Texture(picture, mapping, (across, down))
