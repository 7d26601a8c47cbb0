"""Skins: the closed triangle meshes that balloons are made of."""

# What Skin.load reads, in any letter case.
MODEL_SUFFIXES = (".obj", ".stl", ".ply", ".off", ".glb", ".gltf", ".fbx", ".dae", ".zae", ".3mf", ".zip")
PICTURE_SUFFIXES = (
    ".png",
    ".jpg",
    ".jpeg",
    ".jfif",
    ".webp",
    ".gif",
    ".bmp",
    ".svg",
    ".heic",
    ".heif",
    ".avif",
)
