"""Skins from models; their cache; export."""
