"""Text in any script as glyphs in order: for balloons to be cut from, or as plain type."""
