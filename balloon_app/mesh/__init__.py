"""Skins: the closed triangle meshes that balloons are made of."""

MODEL_SUFFIXES = (".obj", ".stl", ".ply", ".off", ".glb", ".gltf")  # what Skin.load reads, in any letter case
