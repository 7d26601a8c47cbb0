"""Ink, stickers, prints, faces and sculpting."""
