"""Draws the cave game: `scenery.build_scenery` needs no GL, and `renderer.CaveRenderer` draws it."""
