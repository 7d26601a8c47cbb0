"""Skins: the closed triangle meshes that balloons are made of."""
