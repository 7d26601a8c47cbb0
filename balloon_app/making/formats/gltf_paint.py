"""The colour and opacity of a glTF primitive."""

import numpy as np

from balloon_app.making.formats.gltf_data import Document, Json
from balloon_app.making.model import FAINT, Part
from balloon_app.making.paint import Texture, Wrap, is_black, to_srgb
from balloon_app.mesh.geometry import Floats, Indices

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
